// @ts-check
"use strict";

/**
 * @typedef {{reason: string, diff: [string, string][][], hints: string[], output: string[],
 *   conversation: string[], stderr: string[]}} Evidence
 * @typedef {[number, number, Evidence?]} TestResult milliseconds, KiB and the evidence
 * @typedef {{reason: ?string, messages: string[], tests: (?TestResult)[], limit: number}} Details
 */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const body = /** @type {HTMLTableSectionElement} */ (document.querySelector("tbody"));
/** @type {{inputs: Record<string, string[]>}} */
const shared = JSON.parse(byId("shared").textContent ?? "");
const testNames = [...document.querySelectorAll("th.test")].map((heading) => heading.getAttribute("title"));
const firstTestColumn = document.querySelectorAll("thead th:not(.test)").length;
const FAILURES = "td.test:not(.AC, .skipped), td.summary:is(.CE, .none)";
// A fallback font seldom makes these exactly two columns wide.
const WIDE = /([\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{1f300}-\u{1faff}\u{20000}-\u{3fffd}])/u;
/** @type {?HTMLTableCellElement} */
let current = null;

/** @type {(parent: Element, tag: string, text?: string, className?: string) => HTMLElement} */
function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

/** @type {(title: string, lines?: string[]) => void} */
function addBlock(title, lines) {
  if (!lines?.length) return;
  add(byId("details"), "h3", title);
  add(byId("details"), "pre", lines.join("\n"));
}

/** @type {(rows: [string, string][][]) => void} */
function addDiff(rows) {
  if (!rows.length) return;
  const picture = add(byId("details"), "pre");
  for (const row of rows) {
    for (const [role, text] of row) {
      const span = add(picture, "span", "", role);
      text.split(WIDE).forEach((part, index) => (index % 2 ? add(span, "span", part, "wide") : span.append(part)));
    }
    picture.append("\n");
  }
}

/** @type {(name: string, details: Details, test: number, verdict: string) => void} */
function showDetails(name, details, test, verdict) {
  const panel = byId("details");
  panel.replaceChildren();
  const result = details.tests[test];
  if (!result) {
    add(panel, "h2", test < 0 ? `${name}: ${verdict}` : `${name} on ${testNames[test]}: not run`);
    if (test < 0 && details.reason) add(panel, "p", details.reason);
    addBlock("Compiler messages", details.messages);
    return;
  }
  const [milliseconds, kib, evidence] = result;
  add(panel, "h2", `${name} on ${testNames[test]}: ${verdict}, ${milliseconds} ms, ${(kib / 1024).toFixed(1)} MiB`);
  if (!evidence) return;
  add(panel, "p", evidence.reason);
  addDiff(evidence.diff);
  evidence.hints.forEach((hint) => add(panel, "p", `Hint: ${hint}`));
  addBlock("Output", evidence.output);
  addBlock("Conversation", evidence.conversation);
  addBlock("Standard error", evidence.stderr);
  addBlock("Input", shared.inputs[test]);
}

/** @type {(name: string, details: Details, row: HTMLTableRowElement, chosen: number) => void} */
function showPlot(name, details, row, chosen) {
  const plot = byId("plot");
  /** @type {(parent: Element, tag: string, attributes: Record<string, string | number>, text?: string) => Element} */
  const draw = (parent, tag, attributes, text = "") => {
    const shape = document.createElementNS(plot.namespaceURI, tag);
    Object.entries(attributes).forEach(([key, value]) => shape.setAttribute(key, String(value)));
    shape.textContent = text;
    return parent.appendChild(shape);
  };
  const [left, right, top, bottom] = [60, 495, 12, 200];
  const ceiling = details.tests.reduce((most, result) => Math.max(most, result?.[0] ?? 0), details.limit * 1.1);
  /** @type {(milliseconds: number) => number} */
  const y = (milliseconds) => bottom - (milliseconds / ceiling) * (bottom - top);
  const step = (right - left) / testNames.length;
  byId("plot-title").textContent = `CPU time of ${name} on each test`;
  plot.replaceChildren();
  details.tests.forEach((result, test) => {
    if (!result) return;
    const height = Math.max(bottom - y(result[0]), 2);
    const kind = test === chosen ? "chosen" : (row.cells[firstTestColumn + test].textContent ?? "");
    const bar = draw(plot, "rect", { x: left + test * step, y: bottom - height, width: step * 0.8, height, class: kind });
    draw(bar, "title", {}, `${testNames[test]}: ${result[0]} ms`);
  });
  for (const time of [0, details.limit / 2, details.limit]) {
    draw(plot, "line", { x1: left, x2: right, y1: y(time), y2: y(time), class: time === details.limit ? "limit" : "" });
    draw(plot, "text", { x: left - 6, y: y(time) + 4, "text-anchor": "end" }, `${time} ms`);
  }
  draw(plot, "text", { x: right, y: y(details.limit) - 4, "text-anchor": "end" }, "time limit");
  draw(plot, "text", { x: left, y: bottom + 15 }, "first test");
  draw(plot, "text", { x: right, y: bottom + 15, "text-anchor": "end" }, `test ${testNames.length}`);
}

/** @type {(cell: ?Element | undefined, takeFocus?: boolean) => void} */
function choose(cell, takeFocus = true) {
  if (!(cell instanceof HTMLTableCellElement)) return;
  current?.removeAttribute("tabindex");
  current?.parentElement?.classList.remove("current");
  current = cell;
  cell.tabIndex = 0;
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  row.classList.add("current");
  if (takeFocus) {
    cell.focus({ preventScroll: true });
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  /** @type {Details} */
  const details = JSON.parse(row.querySelector("script")?.textContent ?? "");
  const name = row.querySelector("span")?.textContent ?? "";
  const test = cell.cellIndex - firstTestColumn;
  showDetails(name, details, test, (test < 0 ? row.cells[1] : cell).textContent ?? "");
  showPlot(name, details, row, test);
}

/** @type {(cell: HTMLTableCellElement, key: string) => ?Element | undefined} */
function target(cell, key) {
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  /** @type {(rows: number) => Element} */
  const below = (rows) => body.rows[Math.min(Math.max(row.sectionRowIndex + rows, 0), body.rows.length - 1)].cells[cell.cellIndex];
  switch (key) {
    case "ArrowLeft": return cell.previousElementSibling;
    case "ArrowRight": return cell.nextElementSibling;
    case "ArrowUp": return below(-1);
    case "ArrowDown": return below(1);
    case "PageUp": return below(-10);
    case "PageDown": return below(10);
    case "Home": return row.firstElementChild;
    case "End": return row.lastElementChild;
    case "n": case "N": {
      const failures = [...body.querySelectorAll(FAILURES)];
      return failures.find((other) => cell.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING) ?? failures[0];
    }
    default: return null;
  }
}

body.addEventListener("click", (event) => choose(/** @type {Element} */ (event.target).closest("td, th")));
document.addEventListener("keydown", (event) => {
  const isOurs = event.target === document.body || body.contains(/** @type {Node} */ (event.target));
  const next = isOurs && current && !(event.ctrlKey || event.altKey || event.metaKey) && target(current, event.key);
  if (!next) return;
  event.preventDefault();
  choose(next);
});
choose(body.querySelector(FAILURES) ?? body.querySelector("th"), false);
