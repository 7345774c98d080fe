//! Tokens and lines that a regular expression describes.

use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::Dice;

const MAX_NESTING: u32 = 32;
const MAX_COMPILED_BYTES: usize = 2 << 20;
/// How often `*` and `+` repeat at most, when generating.
const MOST_REPETITIONS: u32 = 100;
/// After this many steps, every repetition takes its least, so that nested ones end.
const STEPS: usize = 20_000;
const MAX_OTHER_CHARACTERS: usize = 256;

/// ASCII characters, the simplest first. Never empty.
pub type Alphabet = Vec<u8>;

#[derive(Debug, Clone)]
pub struct Pattern {
    matcher: Regex,
    tree: Node,
    /// The ASCII characters of each class.
    classes: Vec<Alphabet>,
    /// It takes the rest of its line.
    pub holds_blanks: bool,
    /// A short match of simple characters.
    pub simplest: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Drawing {
    /// How far a repetition may go beyond its least.
    pub size: u32,
    /// Whether it always goes that far.
    pub longest: bool,
    /// How many of a class's first characters are used.
    pub variety: usize,
}

impl Pattern {
    /// Only a pattern that `ends_line` can match a blank. The error is the reason.
    pub fn new(source: &str, ends_line: bool) -> Result<Self, String> {
        // `\d` and `\w` mean ASCII in a contest, unless the pattern itself goes beyond it.
        let mut parser = ParserBuilder::new();
        parser.unicode(!source.is_ascii()).utf8(false).nest_limit(MAX_NESTING);
        let syntax = parser.build().parse(source).map_err(|error| {
            let cause = match &error {
                regex_syntax::Error::Parse(error) => error.kind().to_string(),
                regex_syntax::Error::Translate(error) => error.kind().to_string(),
                other => other.to_string(),
            };
            let advice = if source.contains('{') {
                "; its counts are constants such as `{1,9}`, unlike those of `[a-z]{1..n}`"
            } else {
                ""
            };
            format!("this regular expression cannot be read: {cause}{advice}")
        })?;

        let matcher = RegexBuilder::new(&format!("^(?:{syntax})$"))
            .size_limit(MAX_COMPILED_BYTES)
            .build()
            .map_err(
                |_| "this regular expression is too large; for a long string write `[a-z]{1..1e6}`",
            )?;
        let mut classes = Vec::new();
        let mut literals = Vec::new();
        collect(&syntax, &mut classes, &mut literals);
        if literals.iter().any(|&byte| byte.is_ascii_whitespace() && (byte != b' ' || !ends_line)) {
            return Err(
                "a pattern matches within one line, and holds blanks only if it comes last on it"
                    .to_owned(),
            );
        }

        let holds_blanks =
            ends_line && classes.iter().chain([&literals]).any(|set| set.contains(&b' '));
        classes.iter_mut().for_each(|class| class.retain(|&byte| byte != b' '));
        let mut pattern =
            Self { matcher, tree: Node::of(&syntax), classes, holds_blanks, simplest: Vec::new() };
        let drawing = Drawing { size: 0, longest: false, variety: 1 };
        let tries = (0..16).map(|stream| pattern.draw(&mut Dice::new(0, stream), drawing));
        pattern.simplest = tries.min_by_key(|text| (text.len(), text.clone())).unwrap_or_default();
        Ok(pattern)
    }

    /// The alphabet and the lengths, if this is no more than `[set]{least,most}` of visible ASCII.
    pub(crate) fn as_plain_string(source: &str) -> Option<(Alphabet, u32, u32)> {
        let syntax = ParserBuilder::new().unicode(false).build().parse(source).ok()?;
        let HirKind::Repetition(repetition) = syntax.kind() else { return None };
        let HirKind::Class(class) = repetition.sub.kind() else { return None };
        let is_visible = |(first, last): (char, char)| first > ' ' && last <= '~';
        let ranges = ranges(class);
        (!ranges.is_empty() && ranges.into_iter().all(is_visible)).then_some((
            printable(class),
            repetition.min,
            repetition.max?,
        ))
    }

    /// For the whole of a text.
    pub fn source(&self) -> &str {
        self.matcher.as_str()
    }

    pub fn matches(&self, text: &[u8]) -> bool {
        self.matcher.is_match(text)
    }

    /// What a character of a match might be replaced by, the simplest first.
    pub fn class_of(&self, character: u8) -> Option<&[u8]> {
        self.classes.iter().find(|class| class.contains(&character)).map(Vec::as_slice)
    }

    /// A text that matches, unless an anchor or an empty class is in the way.
    pub fn draw(&self, dice: &mut Dice, drawing: Drawing) -> Vec<u8> {
        let mut pen = Pen { dice, drawing, blanks: self.holds_blanks, steps: 0, text: Vec::new() };
        pen.write(&self.tree);
        pen.text
    }
}

/// A pattern as it is drawn.
#[derive(Debug, Clone)]
enum Node {
    Literal(Vec<u8>),
    OneOf { choices: Vec<char>, has_blank: bool },
    All(Vec<Node>),
    Either(Vec<Node>),
    Repeated { part: Box<Node>, least: u32, room: u32 },
}

impl Node {
    fn of(syntax: &Hir) -> Self {
        match syntax.kind() {
            HirKind::Empty | HirKind::Look(_) => Self::All(Vec::new()),
            HirKind::Literal(literal) => Self::Literal(literal.0.to_vec()),
            HirKind::Class(class) => Self::one_of(class),
            HirKind::Capture(capture) => Self::of(&capture.sub),
            HirKind::Concat(parts) => Self::All(parts.iter().map(Self::of).collect()),
            HirKind::Alternation(choices) => Self::Either(choices.iter().map(Self::of).collect()),
            HirKind::Repetition(repetition) => Self::Repeated {
                part: Self::of(&repetition.sub).into(),
                least: repetition.min,
                room: repetition.max.map_or(MOST_REPETITIONS, |most| most - repetition.min),
            },
        }
    }

    fn one_of(class: &Class) -> Self {
        let mut choices: Vec<char> = printable(class).into_iter().map(char::from).collect();
        let has_blank = choices.pop_if(|last| *last == ' ').is_some();
        if let Class::Unicode(_) = class {
            // Of a class as wide as `.` or `\w`, only ASCII is drawn.
            let others =
                ranges(class).into_iter().flat_map(|(first, last)| first.max('\u{80}')..=last);
            let others: Vec<_> = others.take(MAX_OTHER_CHARACTERS + 1).collect();
            if others.len() <= MAX_OTHER_CHARACTERS || choices.is_empty() {
                choices.extend(others);
            }
        }
        Self::OneOf { choices, has_blank }
    }
}

struct Pen<'a> {
    dice: &'a mut Dice,
    drawing: Drawing,
    blanks: bool,
    steps: usize,
    text: Vec<u8>,
}

impl Pen<'_> {
    fn write(&mut self, node: &Node) {
        self.steps += 1;
        match node {
            Node::Literal(bytes) => self.text.extend_from_slice(bytes),
            Node::OneOf { choices, has_blank } => self.write_one_of(choices, *has_blank),
            Node::All(parts) => parts.iter().for_each(|part| self.write(part)),
            Node::Either(choices) => {
                let choice = self.dice.below(choices.len());
                self.write(&choices[choice]);
            }
            Node::Repeated { part, least, room } => {
                let room = if self.steps < STEPS { self.drawing.size.min(*room) } else { 0 };
                // An optional part is a choice, and no size.
                let is_full = self.drawing.longest && room > 1;
                let more = if is_full { room } else { self.dice.below(room as usize + 1) as u32 };
                (0..least + more).for_each(|_| self.write(part));
            }
        }
    }

    fn write_one_of(&mut self, choices: &[char], has_blank: bool) {
        let choices = &choices[..choices.len().min(self.drawing.variety)];
        let is_within_text = self.text.last().is_some_and(|&last| last != b' ');
        if self.blanks
            && has_blank
            && (choices.is_empty() || (is_within_text && self.dice.chance(15)))
        {
            self.text.push(b' ');
        } else if !choices.is_empty() {
            self.text.extend(self.dice.pick(choices).encode_utf8(&mut [0; 4]).bytes());
        }
    }
}

fn ranges(class: &Class) -> Vec<(char, char)> {
    match class {
        Class::Unicode(class) => class.iter().map(|range| (range.start(), range.end())).collect(),
        Class::Bytes(class) => {
            class.iter().map(|range| (range.start().into(), range.end().into())).collect()
        }
    }
}

/// Its printable ASCII characters: letters first, then digits, signs and the blank.
fn printable(class: &Class) -> Alphabet {
    let within = |(first, last): (char, char)| first.max(' ')..=last.min('~');
    let mut alphabet: Alphabet =
        ranges(class).into_iter().flat_map(within).map(|one| one as u8).collect();
    alphabet.sort_by_key(|&character| simplicity(character));
    alphabet
}

/// Lower for the characters that a person reads more easily.
pub fn simplicity(character: u8) -> u32 {
    let group = match character {
        b'a'..=b'z' => 0,
        b'A'..=b'Z' => 1,
        b'0'..=b'9' => 2,
        b' ' => 4,
        _ => 3,
    };
    group << 8 | u32::from(character)
}

fn collect(syntax: &Hir, classes: &mut Vec<Alphabet>, literals: &mut Vec<u8>) {
    match syntax.kind() {
        HirKind::Literal(literal) => literals.extend_from_slice(&literal.0),
        HirKind::Class(class) => classes.push(printable(class)),
        kind => kind.subs().iter().for_each(|part| collect(part, classes, literals)),
    }
}
