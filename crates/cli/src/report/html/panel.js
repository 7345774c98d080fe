// One student's result on one problem.

const panel = byId("details");
// A fallback font seldom makes these exactly two columns wide.
const WIDE = /([\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{1f300}-\u{1faff}\u{20000}-\u{3fffd}])/u;

/** @type {(title: string, text: ?string | undefined, isNumbered?: boolean) => void} */
function addBlock(title, text, isNumbered = false) {
  if (!text) return;
  add(panel, "h4", title);
  const box = isNumbered ? add(panel, "div", "", "numbered") : panel;
  if (isNumbered) add(box, "pre", text.split("\n").map((_, index) => index + 1).join("\n"), "frame");
  add(box, "pre", text);
}

/** @type {(rows: [string, string][][]) => void} */
function addDiff(rows) {
  if (!rows.length) return;
  const picture = add(panel, "pre");
  for (const row of rows) {
    for (const [role, text] of row) {
      const span = add(picture, "span", "", role);
      text.split(WIDE).forEach((part, index) => (index % 2 ? add(span, "span", part, "wide") : span.append(part)));
    }
    picture.append("\n");
  }
}

/** @type {(problem: Problem, result: Result, groups: Group[]) => void} */
function addScore(problem, result, groups) {
  const unrun = problem.tests.length - result.run;
  const facts = [`${result.passed} of ${problem.tests.length} tests passed`];
  if (result.run > 0 && unrun > 0) facts.push(`${unrun} not run after a failure (--all runs them)`);
  if (result.score) facts.push(`score ${result.score}${problem.countsTests ? ", one point for each test" : ""}`);
  add(panel, "p", facts.join(", "));
  if (!groups.length) return;
  const table = add(panel, "table");
  for (const group of groups) {
    const row = add(table, "tr");
    add(row, "td", group.name);
    add(row, "td", group.verdict, group.verdict);
    add(row, "td", group.score, "number");
    add(row, "td", group.note ?? "");
  }
}

/** @type {(problem: number, test: number, run: ?Run | undefined, evidence: ?Evidence | undefined) => void} */
function addTest(problem, test, run, evidence) {
  const outcome = run ? `${run[0]}, ${run[1]} ms, ${mebibytes(run[2])}` : "not run";
  add(panel, "h3", `Test ${problems[problem].tests[test]}: ${outcome}`);
  if (!evidence) return;
  add(panel, "p", evidence.reason);
  addDiff(evidence.diff);
  evidence.hints.forEach((hint) => add(panel, "p", `Hint: ${hint}`));
  if (!isFailure(run)) return;
  /** @type {TestTexts} */
  const texts = piece("test", problem, test);
  addBlock("Output", evidence.output, true);
  addBlock("Conversation", evidence.conversation);
  addBlock("Standard error", evidence.stderr);
  if (!evidence.diff.length) addBlock("The jury's answer", texts.answer, true);
  addBlock("Input", texts.input, true);
}

/** @type {(names: string[], own: (?Run)[], limit: number, chosen: number) => void} */
function addPlot(names, own, limit, chosen) {
  /** @type {(parent: Element, tag: string, attributes: Record<string, string | number>, text?: string) => Element} */
  const draw = (parent, tag, attributes, text = "") => {
    const shape = document.createElementNS(byId("blank-plot").namespaceURI, tag);
    Object.entries(attributes).forEach(([key, value]) => shape.setAttribute(key, String(value)));
    shape.textContent = text;
    return parent.appendChild(shape);
  };
  add(panel, "h3", "CPU time on each test");
  const plot = draw(panel, "svg", { id: "plot", role: "img", viewBox: "0 0 500 140" });
  const [left, right, top, bottom] = [60, 495, 12, 120];
  const ceiling = own.reduce((most, run) => Math.max(most, run?.[1] ?? 0), limit * 1.1);
  /** @type {(milliseconds: number) => number} */
  const y = (milliseconds) => bottom - (milliseconds / ceiling) * (bottom - top);
  const step = (right - left) / names.length;
  own.forEach((run, test) => {
    if (!run) return;
    const height = Math.max(bottom - y(run[1]), 2);
    const kind = test === chosen ? "chosen" : run[0];
    const bar = draw(plot, "rect", { x: left + test * step, y: bottom - height, width: step * 0.8, height, class: kind });
    draw(bar, "title", {}, `${names[test]}: ${run[1]} ms`);
  });
  for (const time of [0, limit / 2, limit]) {
    draw(plot, "line", { x1: left, x2: right, y1: y(time), y2: y(time), class: time === limit ? "limit" : "" });
    draw(plot, "text", { x: left - 6, y: y(time) + 4, "text-anchor": "end" }, `${time} ms`);
  }
  draw(plot, "text", { x: right, y: y(limit) - 4, "text-anchor": "end" }, "time limit");
  draw(plot, "text", { x: left, y: bottom + 15 }, "first test");
  draw(plot, "text", { x: right, y: bottom + 15, "text-anchor": "end" }, `test ${names.length}`);
}

/**
 * Without a test, it shows the first that failed.
 * @type {(index: number, problem: number, chosenTest?: number) => void}
 */
function showDetails(index, problem, chosenTest) {
  const [student, own] = [students[index], runs[problem][index]];
  const result = student.results[problem];
  panel.replaceChildren();
  panel.scrollTop = 0;
  add(panel, "h2", `${student.label}${problems.length > 1 ? ` on ${problems[problem].name}` : ""}: ${result.verdict}`);
  const facts = [student.id && `id ${student.id}`, student.isLate && "late", result.file && `ran ${result.file}`];
  add(panel, "p", facts.filter(Boolean).join(", "), "faint");
  [...student.notes, ...result.remarks].forEach((note) => add(panel, "p", `Note: ${note}`));
  if (result.verdict === "none") add(panel, "p", `Not judged: ${result.reason}`);
  /** @type {?Details} */
  const details = piece("details", problem, index);
  if (!details) return;
  if (result.verdict !== "none") addScore(problems[problem], result, details.groups);
  addBlock("Compiler messages", details.messages);
  const test = chosenTest ?? own.findIndex(isFailure);
  if (test >= 0) addTest(problem, test, own[test], details.evidence[test]);
  add(panel, "h3", "What the student wrote");
  details.sources.forEach(([name, text]) => addBlock(name, text, true));
  if (details.limit) addPlot(problems[problem].tests, own, details.limit, test);
}
