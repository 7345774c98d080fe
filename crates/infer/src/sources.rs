//! What a program's text shows of its input: the names that it reads into, in their order.

use std::sync::LazyLock;

use regex::Regex;

use crate::item::{Item, Sort};
use crate::rewrite::pattern;

const MAX_BYTES: usize = 64 << 10;
const MAX_ITEMS: usize = 40;
const MAX_READS: usize = 100;
/// A loop that starts this shortly before a read is taken to repeat it.
const LOOP_REACH: usize = 90;

static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[ \t]*(?://|#).*$|(?s:/\*.*?\*/)"));
static READ: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r#"scanf\s*\(\s*"(?<format>[^"]*)"\s*,(?<pointers>[^;]*)"#,
        r"cin\s*(?<streamed>>>[^;]*)",
        r"(?<unnamed>range\(int\(input\(\)\)\))",
        r"input!\s*[({](?<declared>[^})]*)",
        r"(?<targets>\*?[A-Za-z_][A-Za-z0-9_\[\], *]*?)\s*=\s*(?<call>[^=;\n][^;\n]*?(?:input|readline|\.next(?:Int|Long|Double|Line)?)\s*\(\)[^;,\n]*)",
    ];
    pattern(&forms.join("|"))
});
static TARGET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"([A-Za-z_]\w*)\s*(\[[^;]*?\]|\+\s*\w+)?(?:\.(\w+))?"));
static DECLARED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+)\s*:\s*(?:\[[^;]*;\s*(\w+))?"));
static LOOP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:for\s*\([^;]*;[^;<]*<=?|range\((?:\w+,)?|while\s*\(|(?i:rep)\(\w+,)\s*([A-Za-z_]\w*)",
    )
});

/// One program's reads.
#[derive(Debug, Clone)]
pub(crate) struct Reads {
    pub items: Vec<Item>,
    text: String,
    /// The same without its blanks.
    compact: String,
}

impl Reads {
    pub(crate) fn of(source: &[u8]) -> Self {
        let text = String::from_utf8_lossy(&source[..source.len().min(MAX_BYTES)]);
        let text = COMMENT.replace_all(&text, "").into_owned();
        let mut reads = Self { items: Vec::new(), compact: text.replace(' ', ""), text };

        let mut items = Vec::<Item>::new();
        for read in READ.captures_iter(&reads.text).take(MAX_READS) {
            for item in reads.items_of(&read) {
                if items.len() < MAX_ITEMS
                    && (item.name.is_empty() || items.iter().all(|known| known.name != item.name))
                {
                    items.push(item);
                }
            }
        }
        reads.items = items;
        reads
    }

    /// Whether the program has a word, or its first letter, as a literal.
    pub(crate) fn quotes(&self, word: &str) -> bool {
        let letter = &word[..word.ceil_char_boundary(1)];
        [word, letter].iter().any(|text| {
            self.text.contains(&format!("\"{text}\"")) || self.text.contains(&format!("'{text}'"))
        })
    }

    fn items_of(&self, read: &regex::Captures) -> Vec<Item> {
        if let Some(declared) = read.name("declared") {
            let item = |found: regex::Captures| {
                self.item(
                    &found[1],
                    found.get(2).is_some(),
                    found.get(2).map(|count| count.as_str()),
                )
            };
            return DECLARED.captures_iter(declared.as_str()).map(item).collect();
        }

        if read.name("unnamed").is_some() {
            return vec![Item::default()];
        }

        let whole = read.get_match();
        let before = &self.text
            [self.text.floor_char_boundary(whole.start().saturating_sub(LOOP_REACH))..whole.end()];
        let count = LOOP
            .captures_iter(before)
            .last()
            .and_then(|found| found.get(1))
            .map(|count| count.as_str());
        let call = read.name("call").map_or("", |call| call.as_str());
        if call.starts_with("lambda") {
            return Vec::new();
        }
        let is_list =
            call.starts_with(['[']) || call.starts_with("list(") || call.starts_with("sorted(");

        let targets = ["pointers", "streamed", "targets"]
            .into_iter()
            .find_map(|group| read.name(group))
            .map_or("", |targets| targets.as_str());
        let targets = Vec::from_iter(
            targets
                .split([',', '>'])
                .filter_map(|target| TARGET.captures(without_type(target, read))),
        );
        let formats = Vec::from_iter(
            read.name("format").iter().flat_map(|format| format.as_str().split('%').skip(1)),
        );
        let item = |(place, target): (usize, &regex::Captures)| {
            let name = target.get(3).map_or(&target[1], |field| field.as_str());
            let is_repeated = target.get(2).is_some() || (is_list && targets.len() == 1);
            let is_text = |format: &&str| format.contains(['s', 'c']);
            let sort = formats
                .get(place)
                .map(|format| if is_text(format) { Sort::Text } else { Sort::Number });
            Item { sort, ..self.item(name, is_repeated, count) }
        };
        targets
            .iter()
            .take(if formats.is_empty() { MAX_ITEMS } else { formats.len() })
            .enumerate()
            .map(item)
            .filter(|item| !["input", "_"].contains(&&*item.name))
            .collect()
    }

    /// Whether it has a branch for one value of a variable.
    fn compares(&self, name: &str, value: i64) -> bool {
        let compact = &self.compact;
        let forms = ["if", "if(", "||", "or"].map(|start| format!("{start}{name}=={value}"));
        let ends_there = |(at, form): (usize, &str)| {
            !compact[at + form.len()..].starts_with(|next: char| next.is_ascii_digit())
        };
        forms.iter().any(|form| compact.match_indices(form).any(ends_there))
    }

    fn item(&self, name: &str, is_repeated: bool, count: Option<&str>) -> Item {
        let compact = &self.compact;
        let is_compared = |(at, _): (usize, &str)| {
            !compact[..at].ends_with(|letter: char| letter.is_alphanumeric())
        };
        let is_switch = [format!("{name}=="), format!("switch({name}"), format!("match{name}")]
            .iter()
            .any(|form| compact.match_indices(form).any(is_compared))
            || compact.contains(&format!("if{name}=="));
        Item {
            name: name.to_owned(),
            base: name.to_owned(),
            is_repeated,
            counts: Vec::from_iter(count.map(str::to_owned)),
            is_switch,
            least_case: (1..=2).find(|case| self.compares(name, *case)),

            ..Item::default()
        }
    }
}

/// The `n` of Java's `int n`.
fn without_type<'t>(target: &'t str, read: &regex::Captures) -> &'t str {
    if read.name("targets").is_some() {
        target.split_whitespace().next_back().unwrap_or(target)
    } else {
        target
    }
}
