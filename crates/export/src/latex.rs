//! A statement in the LaTeX that the legacy format takes.

use std::sync::LazyLock;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use regex::Regex;

/// Signs that statements use, and that the format's font lacks.
const SIGNS: [(char, &str); 20] = [
    ('≤', "\\le"),
    ('≥', "\\ge"),
    ('≠', "\\ne"),
    ('≈', "\\approx"),
    ('×', "\\times"),
    ('·', "\\cdot"),
    ('⋅', "\\cdot"),
    ('−', "-"),
    ('…', "\\ldots"),
    ('→', "\\to"),
    ('←', "\\gets"),
    ('∞', "\\infty"),
    ('∑', "\\sum"),
    ('√', "\\surd"),
    ('∈', "\\in"),
    ('⊕', "\\oplus"),
    ('π', "\\pi"),
    ('±', "\\pm"),
    ('⌊', "\\lfloor"),
    ('⌋', "\\rfloor"),
];
/// Raised and lowered characters, and the plain ones.
const SCRIPTS: [(char, &str, &str); 2] =
    [('^', "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ", "0123456789+-ni"), ('_', "₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢⱼ", "0123456789+-nij")];

/// Polygon's `\t` is an accent elsewhere, and LuaLaTeX refuses the picture sizes that Polygon wants.
pub(crate) fn from_polygon(text: &str) -> String {
    static SIZE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(natwidth|natheight|bb)\s*=[^,\]]*,?").expect("the pattern is valid")
    });
    let without_sizes = |part: &str| match part.split_once(']') {
        Some((options, rest)) => format!("{}]{rest}", SIZE.replace_all(options, "")),
        None => part.to_owned(),
    };
    const PICTURE: &str = "\\includegraphics[";
    let mut parts = text.split(PICTURE);
    let start = parts.next().unwrap_or_default().to_owned();
    parts
        .fold(start, |text, part| text + PICTURE + &without_sizes(part))
        .replace("\\t{", "\\texttt{")
}

/// With what it leaves out.
pub(crate) fn from_markdown(title: &str, markdown: &str) -> (String, Vec<&'static str>) {
    let markdown = &String::from_iter(markdown.split_inclusive('\n').map(with_bars_as_commands));
    let plain_title = title.replace(['\n', '\r'], " ");
    let mut latex =
        format!("%% plainproblemname: {plain_title}\n\\problemname{{{}}}\n\n", escaped(title));
    let mut is_verbatim = false;
    let mut is_picture = false;
    let mut has_html = false;
    let mut column = 0;
    let mut address = None;
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    for event in Parser::new_ext(markdown, options) {
        match &event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                is_verbatim = !is_verbatim
            }
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => is_picture = !is_picture,
            Event::Start(Tag::TableHead | Tag::TableRow) => column = 0,
            Event::Start(Tag::TableCell) => column += 1,
            Event::Html(html) | Event::InlineHtml(html) => has_html |= !html.starts_with("<!--"),
            _ => {}
        }

        latex += &match event {
            Event::Start(Tag::Link { dest_url, link_type, .. }) => {
                let shows_address = matches!(link_type, LinkType::Autolink | LinkType::Email);
                address = (!shows_address).then_some(dest_url);
                String::new()
            }
            Event::End(TagEnd::Link) => {
                address.take().map_or(String::new(), |url| in_brackets(&url))
            }
            Event::Start(Tag::TableCell) if column > 1 => " & ".to_owned(),
            Event::Start(tag) => opening(&tag),
            Event::End(tag) => closing(tag).to_owned(),
            Event::Text(_) if is_picture => String::new(),
            Event::Text(text) if is_verbatim => text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) => escaped(&text),
            Event::Code(text) => format!("\\texttt{{{}}}", escaped(&text)),
            Event::InlineMath(math) => format!("${}$", with_commands(&math)),
            Event::DisplayMath(math) => format!("\\[{}\\]", with_commands(&math)),
            Event::SoftBreak => "\n".to_owned(),
            Event::HardBreak => "\\newline\n".to_owned(),
            Event::Rule => "\\bigskip\n\n".to_owned(),
            _ => String::new(),
        };
    }

    let mut losses = Vec::new();
    if has_html {
        losses.push("the HTML in the statement, which is turned into LaTeX");
    }
    if markdown.contains("\\(") {
        losses.push("formulas within \\( and \\), which are text in Markdown; write them within $");
    }
    (latex.trim_end().to_owned() + "\n", losses)
}

/// In a table's row, the bars of `$|x|$` would end the cell.
fn with_bars_as_commands(line: &str) -> String {
    let mut parts = Vec::from_iter(line.split('$').map(str::to_owned));
    if line.trim_start().starts_with('|') && parts.len() % 2 == 1 {
        let is_formula = |part: &&mut String| part.trim() == **part;
        for formula in parts.iter_mut().skip(1).step_by(2).filter(is_formula) {
            *formula = formula.replace("\\|", "|").replace('|', "\\vert{}");
        }
    }
    parts.join("$")
}

fn opening(tag: &Tag) -> String {
    match tag {
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "\\section*{",
        Tag::Heading { .. } => "\\subsection*{",
        Tag::BlockQuote(_) => "\\begin{quote}\n",
        Tag::CodeBlock(_) => "\\begin{verbatim}\n",
        Tag::List(None) => "\\begin{itemize}\n",
        Tag::List(Some(_)) => "\\begin{enumerate}\n",
        Tag::Item => "\\item{} ",
        Tag::Emphasis => "\\emph{",
        Tag::Strong => "\\textbf{",
        Tag::Strikethrough => "\\sout{",
        Tag::Table(columns) => {
            return format!("\\begin{{tabular}}{{{}|}}\n\\hline\n", "|l".repeat(columns.len()));
        }
        Tag::Image { dest_url, .. } if !dest_url.contains("://") => {
            let file = dest_url.replace(['{', '}', '\\', '%'], "");
            return format!("\\includegraphics[width=0.5\\textwidth]{{{file}}}");
        }
        Tag::Image { dest_url, .. } => return in_brackets(dest_url),
        _ => "",
    }
    .to_owned()
}

/// A statement is also printed, so an address is written out.
fn in_brackets(address: &str) -> String {
    format!(" (\\texttt{{{}}})", escaped(address))
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Paragraph => "\n\n",
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
        TagEnd::CodeBlock => "\\end{verbatim}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::Item => "\n",
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => "}",
        TagEnd::TableHead | TagEnd::TableRow => " \\\\ \\hline\n",
        TagEnd::Table => "\\end{tabular}\n\n",
        _ => "",
    }
}

pub(crate) fn escaped(text: &str) -> String {
    let spelled = |next: char| match next {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{next}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' | '>' | '|' => format!("${next}$"),
        _ => command_for(next).map_or(next.to_string(), |command| format!("${command}$")),
    };
    // Two dollars in a row would start a displayed formula.
    String::from_iter(text.chars().map(|next| spelled(next).replace("\\$", "\0")))
        .replace("$$", " ")
        .replace('\0', "\\$")
}

fn with_commands(math: &str) -> String {
    math.chars()
        .map(|next| command_for(next).map_or(next.to_string(), |command| command + " "))
        .collect()
}

/// For use within a formula.
fn command_for(sign: char) -> Option<String> {
    let of_script = |(mark, small, plain): (char, &str, &str)| {
        let (_, plain) =
            small.chars().zip(plain.chars()).find(|(candidate, _)| *candidate == sign)?;
        Some(format!("{{}}{mark}{{{plain}}}"))
    };
    match SIGNS.iter().find(|(candidate, _)| *candidate == sign) {
        Some((_, command)) => Some(command.to_string()),
        None => SCRIPTS.into_iter().find_map(of_script),
    }
}
