//! The parts of a sentence that may bound the input. One that no fact covers is quoted as unread.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::Chain;
use super::Parsed;
use super::items::is_format_line;
use super::phrases::is_permission;
use super::sections::Section;
use crate::rewrite::pattern;

/// Fewer letters outside ASCII may be names or symbols.
const MIN_FOREIGN_LETTERS: usize = 10;

static PROMISE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:is|are|'s|we|also|be) guaranteed?(?:,? that)?|guarantee[ds]?,? that|(?:you|it) (?:may|can) (?:safely |be )?assumed?(?: that)?|is (?:ensured|promised) that",
    )
});
static CUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)[≤≥≠<>∈]|distinct|\bunique|are (?:all )?different|\bno (?:two|three|pair)|at least|at most|exactly (?:once|one|two)|\balways\b|\bnever\b|exceed|(?:no|not) (?:more|less|greater)|(?:is|are) (?:strictly )?(?:higher|lower|larger|smaller|greater|less) than|\bsorted|increasing|decreasing|ascending|chronological|coincide|divisible|a picture\]|\b(?:is|are) (?:correct|valid)|permutation|(?:do|does) not contain|non-?zero|power of",
    )
});
/// These say nothing that a spec does not hold to anyway.
static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:are|is)(?: always)?(?: all| an)? integers?\.?$|separators|exactly one (?:single )?space|leading zero|single spaces?|separated|line break|trailing|^for (?:each|every|all|any)\b.{0,25}$|^(?:is|are) (?:a )?(?:string|sequence)s?$|inclusive\)?\.?$|no (?:extra|other) (?:characters|spaces)|real numbers?\.?$|decimal (?:digits|places?)|are (?:two-way|bidirect\w+|undirected)(?: \w+)?\.?$|after the decimal|^the (?:size|number|length|amount) of [a-z ]+\.?$|are (?:numbered|indexed) (?:from|with|by)|(?:not|n't) contain (?:any )?spaces|won't fit|may (?:overflow|not fit)",
    )
});
/// Only a large input or answer can break these.
static ABOUT_LARGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:answer|result|total|sum|size|output)\b.*(?:fits? (?:in|into|within)\b|(?:exceeds?|at most|than|≤) (?:\d\*)?(?:10\^|2\^|\d{5}))",
    )
});
static CLAUSE_END: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r";|,? and (?:that |also )?|, (?:also|but|where|moreover|besides) | — ")
});
static VARIABLE_LAST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:\b[A-Za-z]|_\w|[}"]|(?:upp|low)ercase)$"#));
static VARIABLE_FIRST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^(?:[b-zA-Z]\b|[A-Za-z]_|"|(?:upp|low)ercase)"#));
/// What follows only says the same again.
static RESTATEMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[,(] ?(?:i\. ?e\.|that is,|in other words|(?:it|which) means)"));
/// Only an input with nothing to print can break these.
static ABOUT_OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:\w+,? ){0,6}(?:at least one|exists an?) (?:such )?(?:type[- ]\S+ )?(?:query|event|command|operation|request)\b(?: (?:of|in|with) (?:the )?(?:\S+ ){0,2}\S+?)?(?: in the input)?\.?$|answer (?:consists of at least one|is not (?:an )?empty)",
    )
});
/// A story's assumption with none of these is about its world, as that walls are thin.
static ABOUT_INPUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)guarantee|[0-9=_]|\b(?:[b-z]|no|not|all|any|each|every|one|input|answer|solution|possible|exists?|given|same|there)\b",
    )
});
/// A cue in here says when something happens, or what is counted.
static SUPPOSITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b[Ii]f [^,(]*|[^,(]* means\b|(?:number|amount) of (?:distinct|different|unique)")
});
/// A list of characters or words does not say these.
static BEYOND_CHOICES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:end|begin|start)s? with|first (?:char|digit|letter|symbol)|last (?:char|digit|letter|symbol)|exactly one|at least one|at most one|substring|palindrom|number of|permutation|distinct|unique|once|adjacent|consecutive|\bno\b",
    )
});
/// The promise that a fraction has a value modulo a prime fails on no input that chance finds.
static NOT_OF_INPUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^Pretests|the pretests|^Print |^Your output|^You should |whether it is guaranteed|irreducible fraction",
    )
});
/// A sentence of the input's section with none of these says what holds, and not what is where.
static DESCRIPTIVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)["—:]|\b(?:lines?|rows?|follow|denot|describ|descript|mean|represent|correspond|indicat|numbered|indexed|input|test|separat|print|format|stand|note|consider|see|quer|charact|type|given|then there|otherwise)"#,
    )
});
static CLAIM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:All|No|None|At least|Exactly|Either|The sum)\b|^If \w ?[=≠<≤]|^\w(?:_\S+)? (?:= |is an? |is not |is even|is odd)|(?:does|do) ?n[o']t (?:contain|have)",
    )
});
static RELATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:equal|different|same|before|after|earlier|later|inside|outside|within|overlap|intersect|cannot|must|only|not|no)\b",
    )
});
/// With these, a sentence allows, advises or explains.
static HEDGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:can|may|might|possible|allowed|please|you|we|if|suppose|shows|consists?)\b|\?$",
    )
});
/// A story promises in few ways besides a guarantee.
static STORY_PROMISE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^No (?:two|three) \w+(?: \w+)? (?:are|have|share|lie|coincide)\b|^All (?:the )?\w+ (?:are|have) (?:pairwise )?(?:distinct|different)\b",
    )
});
/// What is said of several things together does not hold of each.
static COMPOUND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:sum|product|either|neither|at least one|some|exists?)\b|\w ?[+*] ?\w+ $")
});
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[^\s]+"));

impl Parsed {
    fn clauses(&self) -> Vec<Range<usize>> {
        let text = &self.sentence.text;
        let mut start = 0;
        let mut clauses = Vec::new();
        for end in CLAUSE_END.find_iter(text) {
            // "x and y are distinct" is one clause.
            let joins_variables = end.as_str().ends_with("and ")
                && VARIABLE_LAST.is_match(&text[..end.start()])
                && VARIABLE_FIRST.is_match(&text[end.end()..]);
            if !joins_variables
                && WORD.find_iter(&text[start..end.start()]).count() > 2
                && WORD.find_iter(&text[end.end()..]).count() > 1
            {
                clauses.push(start..end.start());
                start = end.end();
            }
        }
        clauses.push(start..text.len());
        clauses
    }

    pub(super) fn clause_at(&self, byte: usize) -> Range<usize> {
        self.clauses().into_iter().find(|clause| clause.end >= byte).unwrap_or_default()
    }

    pub(super) fn is_promise(&self) -> bool {
        self.is_promise_throughout() || PROMISE.is_match(&self.sentence.text)
    }

    fn is_promise_throughout(&self) -> bool {
        let text = &self.sentence.text;
        match self.sentence.section {
            Section::Constraints => true,
            Section::Input => {
                !DESCRIPTIVE.is_match(text)
                    && (CLAIM.is_match(text)
                        || (self.chains.is_empty()
                            && RELATION.is_match(text)
                            && !HEDGE.is_match(text)))
            }
            Section::Story => STORY_PROMISE.is_match(text),
        }
    }

    /// Whether a formula has a part that was not parsed, and so may say more than was read.
    pub(super) fn has_broken_formula(&self) -> bool {
        let is_cut = |(_, span): &(Chain, Range<usize>)| {
            let rest = &self.sentence.text[span.end..];
            rest.trim_start().starts_with(['≤', '<', '^', '!'])
                || rest.starts_with(|next: char| next.is_ascii_alphanumeric())
        };
        self.sentence.section != Section::Story && self.chains.iter().any(is_cut)
    }

    pub(super) fn doubts(&self) -> Vec<Range<usize>> {
        let text = &self.sentence.text;
        let promised_from = match PROMISE.find(text) {
            Some(promise) => promise.end(),
            None if self.is_promise_throughout() || is_foreign(text) => 0,
            None if self.sentence.section == Section::Story || is_format_line(&self.tokens) => {
                return Vec::new();
            }
            None => text.len(),
        };

        let is_doubt = |clause: &Range<usize>| {
            let whole = &text[clause.clone()];
            let promised = &text[clause.start.max(promised_from).min(clause.end)..clause.end];
            let is_story = self.sentence.section == Section::Story;
            let is_cue = !is_story && CUE.is_match(&SUPPOSITION.replace_all(whole, ""));
            let is_promised = PROMISE.split(promised).any(|part| WORD.find_iter(part).count() > 2);
            let is_of_world = is_story
                && !ABOUT_INPUT.is_match(text)
                && !CUE.is_match(text)
                && !self.is_promise_throughout();
            let is_harmless =
                is_of_world || (HARMLESS.is_match(whole) && !whole.contains(['≤', '<']));
            (is_cue || is_promised) && !is_harmless && !is_permission(whole)
        };
        let mut doubts = Vec::from_iter(self.clauses().into_iter().filter(is_doubt));
        if let Some(again) = RESTATEMENT.find(text)
            && doubts.first().is_some_and(|first| first.start < again.start())
        {
            doubts.retain(|doubt| doubt.start < again.start());
            doubts.iter_mut().for_each(|doubt| doubt.end = doubt.end.min(again.start()));
        }
        doubts
    }
}

/// Which inputs can break a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exposure {
    Any,
    /// Those that are large, or have a large answer.
    Large,
    /// Those with nothing to print.
    Silent,
}

impl Exposure {
    pub(super) fn of(sentence: &str) -> Self {
        if ABOUT_OUTPUT.is_match(sentence) {
            Self::Silent
        } else if ABOUT_LARGE.is_match(sentence) {
            Self::Large
        } else {
            Self::Any
        }
    }
}

pub(crate) fn says_more_than_choices(clause: &str) -> bool {
    BEYOND_CHOICES.is_match(clause)
}

pub(super) fn is_beside_the_point(sentence: &str) -> bool {
    NOT_OF_INPUT.is_match(sentence) || !sentence.contains(char::is_alphanumeric)
}

pub(super) fn is_compound(clause: &str) -> bool {
    COMPOUND.is_match(clause)
}

/// The words in a part of a sentence that hint at a bound. Formulas are read by themselves.
pub(crate) fn cues(sentence: &str, part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let words = CUE.find_iter(sentence).filter(|cue| cue.as_str().starts_with(char::is_alphabetic));
    words.map(|cue| cue.range()).filter(move |cue| part.contains(&cue.start))
}

fn is_foreign(sentence: &str) -> bool {
    sentence.chars().filter(|letter| letter.is_alphabetic() && !letter.is_ascii()).count()
        >= MIN_FOREIGN_LETTERS
}
