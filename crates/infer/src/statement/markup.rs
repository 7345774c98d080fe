//! From HTML, Markdown and LaTeX to plain lines, in which formulas have one spelling: `1 ≤ a_{i} ≤ 2*10^{5}`.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use super::paste;
use crate::rewrite::{Rewrites, pattern};

static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"</(?:p|div|span|var|li|h[1-6]|pre|sup|sub)>|<br ?/?>"));
static PREFORMATTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<pre[^>]*>(.*?)</pre>"));

static HTML: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        (r"(?s)<script[^>]*math/tex[^>]*>(.*?)</script>", "$1"),
        (
            r"(?s)<script.*?</script>|<style.*?</style>|<!--.*?-->|<nobr.*?</nobr>|<math.*?</math>",
            "",
        ),
        (r"<img[^>]*tex-formula[^>]*>", " [a formula as a picture] "),
        (r"</?(?:i|b|em|strong)>", ""),
        (r"<sup[^>]*>([^<]*)</sup>", "^{$1}"),
        (r"<sub[^>]*>([^<]*)</sub>", "_{$1}"),
        (r"<sup[^>]*>([^<]*)</sup>", "^{$1}"),
        (r"<sub[^>]*>([^<]*)</sub>", "_{$1}"),
        (r#"<(?:code|tt|span class="tex-font-style-tt")>([^<]*)</(?:code|tt|span)>"#, "\"$1\""),
        (r"<li[^>]*>", "\n\n- "),
        (r"</?(?:p|div|h[1-6]|ul|ol|li|section|tr|center|br)(?: [^<>]*)?/?>", "\n\n"),
        (
            r#"</?(?:span|var|a|u|img|hr|font|td|th|table|tbody|code|html|head|body|title|meta|link|button)(?: [^<>]*)?/?>"#,
            "",
        ),
    ])
});

static TEX: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        (r"(?m)^```input\d*$", "\n\nExample\n\n"),
        (r"(?m)^[ \t]*%.*$|^```.*$", ""),
        (r"\\(?:sub)?section\*?\{([^{}]*)\}|\\(Input|Output)File", "\n\n$1$2\n\n"),
        (r"\\item\b", "\n\n- "),
        (r"\\(?:begin|end|hspace|vspace|label)\*?\{[^{}]*\}", ""),
        (r"\\(?:texttt|mathtt|t)\{([^{}]*)\}|\\verb\|([^|]*)\|", "\"$1$2\""),
        (r"``([^`'\n]*)''|`([^`'\n])'|`([^`\n]+)`", "\"$1$2$3\""),
        (
            r"\\(?:text|textrm|textit|textbf|emph|mathrm|mathit|mathbf|operatorname|bm|boldsymbol) ?\{([^{}]*)\}|\{\\(?:rm|it|bf) ([^{}]*)\}",
            "$1$2",
        ),
        (r"(\d)(?:\\[,; ]|\{,\}|~) ?(\d{3})", "$1$2"),
        (r"(\d)(?:\\[,; ]|\{,\}|~) ?(\d{3})", "$1$2"),
        (r"(\d) ([nmNM])(\$| ?[-+\\])", "$1$2$3"),
        (r"\\[dt]?frac ?\{((?:[^{}]|\{[^{}]*\})*)\} ?\{([^{}]*)\}", "(($1)/($2))"),
        (r"\\(?:sum|Sigma)(?:\\limits)?(?:[_^](?:\{(?:[^{}]|\{[^{}]*\})*\}|\w) ?)*", "∑ "),
        (r"\\[()\[\],;:! \\]|\$|\*\*\B|\B\*\*", ""),
        (r"\\([#%&_{}])", "$1"),
    ])
});

static COMMAND: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\([A-Za-z]+)"));

static COMPARISONS: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        (r"<=|≦|⩽", "≤"),
        (r">=|≧|⩾", "≥"),
        (r"!=|/=|<>|not ?=", "≠"),
        (r"==", "="),
        (r"[×·⋅∙∗]", "*"),
    ])
});

static FORMULAS: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        (r"(\d) ?x ?10\^", "$1*10^"),
        (r"(\d)\*\*(\d)", "$1^$2"),
        (r"[−–]", "-"),
        (r"---?\B| -- ", " — "),
        (r"∣", "|"),
        // A browser's copy of a fraction has no bar.
        (r"⌊([A-Za-z])(\d)⌋", "$1/$2"),
        (r"([-+] ?1\))2\b", "$1/2"),
        (r"⌊", "("),
        (r"⌋", ")"),
        (r"\{ ?Σ\}|Σ", "∑"),
        (r"\.\.\.+|\. \. \.|[⋯⋮]|\*\*\*|(?m:^[ \t>]*(?::|\.\.?)[ \t]*$)", "…"),
        (
            r"(\|?)([A-Za-z])_\{?1\}?\|? ?\+(?: ?\|?\w_\{?2\}?\|? ?\+)? ?… ?\+ ?\|?\w_(?:\{\w\}|\w)\|?",
            "∑ $1${2}_i$1",
        ),
        (r#"[“”«»„]|''"#, "\""),
        (r"[‘’]", "'"),
        (r#"(^|[\s(])'("?[^\s']{1,12}"?)'"#, "$1\"$2\""),
        (r#"""([^"\n]+)"""#, "\"$1\""),
        (r"[ \t~]+", " "),
        (r" ?_ ?\{ ?", "_{"),
        (r"(\w) _ (\w)", "${1}_$2"),
        (r"\b(\d{1,3})[, ](\d{3})[, ](\d{3})[, ](\d{3})\b", "$1$2$3$4"),
        (r"\b(\d{1,3})[, ](\d{3})[, ](000)\b", "$1$2$3"),
        (r"\b(\d{1,3})[, ]([05]00)\b", "$1$2"),
        (r"(\w_\{?i\}?) ?≠ ?(\w_\{?j\}?) or (\w_\{?i\}?) ?≠ ?(\w_\{?j\}?)", "($1, $3) ≠ ($2, $4)"),
        (r"([A-Za-z])\[(\w+)\]\[(\w+)\]", "${1}_{$2,$3}"),
        (r"([A-Za-z])\[([\w+\- ]+)\]", "${1}_{$2}"),
        // A range and a value beside it are one range with a gap.
        (r"\b1 ?≤ ?(\w_\{?i\}?) ?≤ ?([^\s,]+),? or \w_\{?i\}? ?= ?- ?1\b", "-1 ≤ $1 ≤ $2, $1 ≠ 0"),
        (r"\w_\{?i\}? ?= ?- ?1,? or 1 ?≤ ?(\w_\{?i\}?) ?≤ ?([\w^{}*]+)", "-1 ≤ $1 ≤ $2, $1 ≠ 0"),
        (r"\b1 ?≤ ?(\w_\{?i\}?) ?≤ ?([^\s,]+),? or \w_\{?i\}? ?= ?0\b", "0 ≤ $1 ≤ $2"),
        (r"[Nn]either (the sum .{1,80}) nor (the sum .{1,80}) exceeds", "$1 and $2 do not exceed"),
    ])
});

static QUOTE_MARKS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^(?:> ?)+"));
static RAISED: LazyLock<Regex> = LazyLock::new(|| pattern("[⁰¹²³⁴⁵⁶⁷⁸⁹]+"));
static LOWERED: LazyLock<Regex> = LazyLock::new(|| pattern("[₀-₉ᵢⱼₙₘₖ₊₋]+"));

/// With no HTML and no marks of quoted lines.
pub(super) fn unwrapped(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // AtCoder's page has the statement in Japanese first.
    let english = text.split_once("class=\"lang-en\">").map_or(&*text, |(_, rest)| rest);
    let text = if TAG.is_match(english) { without_html(english) } else { english.to_owned() };
    // Markdown that was made from HTML may have `&amp;lt;`.
    let text = html_escape::decode_html_entities(&text.replace("&amp;", "&")).into_owned();
    // Where no line is quoted, a `>` on a line of its own is a sign in a browser's copy.
    if text.contains("\n> ") { QUOTE_MARKS.replace_all(&text, "").into_owned() } else { text }
}

pub(super) fn plain(unwrapped: &str) -> String {
    let text = RAISED.replace_all(unwrapped, "^{$0}");
    let text = LOWERED.replace_all(&text, "_{$0}");
    let text = paste::rejoined(&String::from_iter(text.nfkc()));

    let text = TEX.apply(&text);
    let text = COMMAND.replace_all(&text, |command: &Captures| meaning(&command[1]).to_owned());
    paste::with_powers(paste::with_subscripts(&FORMULAS.apply(&with_signs(&text))))
}

pub(super) fn with_signs(text: &str) -> String {
    COMPARISONS.apply(text)
}

fn without_html(text: &str) -> String {
    let as_paragraphs = |block: &Captures| format!("\n\n{}\n\n", block[1].replace('\n', "\n\n"));
    HTML.apply(&PREFORMATTED.replace_all(text, as_paragraphs))
}

fn meaning(command: &str) -> &str {
    match command {
        "le" | "leq" | "leqq" | "leqslant" => "≤",
        "ge" | "geq" | "geqq" | "geqslant" => "≥",
        "lt" => "<",
        "gt" => ">",
        "ne" | "neq" => "≠",
        "times" | "cdot" => "*",
        "ldots" | "cdots" | "dots" | "vdots" | "dotsc" | "dotsb" | "ddots" => "…",
        "lvert" | "rvert" | "vert" | "mid" => "|",
        "lfloor" => "(",
        "rfloor" => ")",
        "lbrace" => "{",
        "rbrace" => "}",
        "in" => "∈",
        "ell" => "l",
        "quad" | "qquad" | "enspace" => " ",
        "left" | "right" | "displaystyle" | "rm" | "bf" | "it" | "big" | "bigl" | "bigr"
        | "noindent" => "",
        name => name,
    }
}
