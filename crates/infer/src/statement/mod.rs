//! Reading a statement by fixed rules: what is in the input, and what holds of it.
//!
//! `markup` and `paste` make plain text, and `sections` sentences. `items` finds the input's order.
//! `formula` and `phrases` find the facts, and `doubts` what else may bound the input.

mod choices;
mod doubts;
mod formula;
mod items;
mod markup;
mod paste;
mod phrases;
mod sections;
mod tokens;

use std::ops::Range;

pub(crate) use choices::Choices;
pub(crate) use doubts::{Exposure, cues, says_more_than_choices};
pub(crate) use formula::{Chain, Term};
use items::Outline;
use sections::{Section, Sentence};
pub(crate) use tokens::Name;
use tokens::Token;

use crate::item::{Item, Template};

/// More sentences than this are not read, and the first of the rest is quoted as unread.
const MAX_SENTENCES: usize = 400;
const CONDITIONS: [&str; 8] = ["if", "otherwise", "when", "means", "either", "or", "then", "such"];

/// What a problem's statement says about its input.
#[derive(Debug, Clone)]
pub struct Statement {
    pub(crate) sentences: Vec<Clauses>,
    pub(crate) items: Vec<Item>,
    pub(crate) templates: Vec<Template>,
    pub(crate) facts: Vec<Fact>,
    /// It has no raised digit, so `105` may be what a browser's copy leaves of 10⁵.
    pub(crate) is_flat: bool,
    /// Its letters and digits, if it has samples.
    with_samples: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a statement has at most {} MiB", Statement::MAX_BYTES >> 20)]
pub struct TooLong;

/// A sentence, with the parts that may bound the input.
#[derive(Debug, Clone)]
pub(crate) struct Clauses {
    pub text: String,
    pub doubts: Vec<Range<usize>>,
    /// It is unread whatever its facts say.
    pub is_broken: bool,
    pub exposure: Exposure,
}

#[derive(Debug, Clone)]
pub(crate) struct Fact {
    pub claim: Claim,
    pub sentence: usize,
    pub span: Range<usize>,
    /// The bases of the items that it may be about. With none, it may be about any.
    pub subjects: Vec<String>,
    /// It stands where the input's bounds do, or is guaranteed. Otherwise it only fills a gap.
    pub is_binding: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Claim {
    Chain(Chain),
    /// A bound in words.
    Bound {
        value: Term,
        is_upper: bool,
        is_strict: bool,
        is_absolute: bool,
        may_be_length: bool,
    },
    /// "Positive" or "non-empty".
    Least {
        value: Term,
        is_length: bool,
    },
    Length(Term),
    Multiple(Term),
    Total {
        terms: Vec<Term>,
        limit: Term,
        is_length: bool,
        is_exact: bool,
    },
    Choices(Choices),
    /// A string's first or last character.
    Edge {
        character: String,
        is_last: bool,
        is_denied: bool,
    },
    Occurs {
        character: String,
        is_once: bool,
    },
    Property(Property),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Property {
    Distinct,
    /// The numbers of one line differ.
    Unequal,
    NonZero,
    Permutation,
    Ordered,
    Even,
    Odd,
    Prime,
    Balanced,
    SameLength,
    Tree,
    Connected,
    Simple,
    Loopless,
    Acyclic,
    Directed,
    /// A path leads from the first node to the last.
    LastIsReached,
}

impl Claim {
    /// Whether it is about each value by itself.
    fn is_of_one(&self) -> bool {
        use Property::{Even, NonZero, Odd, Prime};
        matches!(
            self,
            Self::Multiple(_) | Self::Least { .. } | Self::Property(Even | Odd | Prime | NonZero)
        )
    }
}

impl Property {
    pub(crate) fn is_of_graph(self) -> bool {
        use Property::{Acyclic, Connected, Directed, LastIsReached, Loopless, Simple, Tree};
        matches!(self, Tree | Connected | Simple | Loopless | Acyclic | Directed | LastIsReached)
    }
}

struct Parsed {
    sentence: Sentence,
    tokens: Vec<Token>,
    chains: Vec<(Chain, Range<usize>)>,
}

impl Statement {
    pub const MAX_BYTES: usize = 1 << 20;

    /// Reads Markdown, LaTeX, HTML or text from a browser. The constraints alone are enough.
    pub fn read(text: &str) -> Result<Self, TooLong> {
        if text.len() > Self::MAX_BYTES {
            return Err(TooLong);
        }
        let text = markup::unwrapped(text);
        let plain = tokens::with_tags_joined(&markup::plain(&text));
        let mut sentences = sections::sentences(&plain);
        keep_telling(&mut sentences);
        let beyond = sentences.drain(MAX_SENTENCES.min(sentences.len())..).next();

        let parsed = Vec::from_iter(sentences.into_iter().map(Parsed::of));
        let mut outline = items::outline(&parsed);
        let facts = Vec::from_iter(
            parsed.iter().enumerate().flat_map(|(index, parsed)| parsed.facts(index, &outline)),
        );
        for item in &mut outline.items {
            facts.iter().for_each(|fact| fact.inform(item));
        }

        let clauses = |parsed: &Parsed| {
            let text = parsed.sentence.text.clone();
            Clauses {
                doubts: parsed.doubts(),
                is_broken: parsed.has_broken_formula(),
                exposure: Exposure::of(&text),
                text,
            }
        };
        let unread = |sentence: Sentence| Clauses {
            doubts: Vec::new(),
            is_broken: true,
            text: sentence.text,
            exposure: Exposure::Any,
        };
        let sentences = parsed.iter().map(clauses).chain(beyond.map(unread)).collect();
        Ok(Self {
            sentences,
            items: outline.items,
            templates: outline.templates,
            facts,
            is_flat: !plain.contains('^'),
            with_samples: sections::has_samples(&plain).then(|| squeezed(text.as_bytes())),
        })
    }

    /// Whether it has samples, and none of them is one of these inputs.
    pub(crate) fn has_other_samples<'i>(&self, mut inputs: impl Iterator<Item = &'i [u8]>) -> bool {
        self.with_samples
            .as_ref()
            .is_some_and(|text| !inputs.any(|input| text.contains(&squeezed(input))))
    }

    /// Whether lines of several kinds are to be expected.
    pub(crate) fn has_kinds(&self) -> bool {
        let words = ["quer", "type", "operation", "command", "event", "request", "instruction"];
        !self.templates.is_empty() || self.mentions(&words)
    }

    pub(crate) fn mentions(&self, words: &[&str]) -> bool {
        self.sentences.iter().any(|sentence| words.iter().any(|word| sentence.text.contains(word)))
    }

    /// Whether it bounds anything by a comparison.
    pub fn has_bounds(&self) -> bool {
        self.items.iter().any(|item| item.is_bounded)
    }
}

/// What is left of a sample whatever its markup.
fn squeezed(text: &[u8]) -> String {
    text.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(|&byte| char::from(byte)).collect()
}

/// Some pages have a section twice, and the story comes last, since it only fills gaps.
fn keep_telling(sentences: &mut Vec<Sentence>) {
    sentences.retain(|sentence| !doubts::is_beside_the_point(&sentence.text));
    sentences.sort_by_key(|sentence| sentence.section == Section::Story);
    let mut seen = std::collections::HashSet::new();
    sentences.retain(|sentence| {
        seen.insert(sentence.text.clone()) || sentence.section != Section::Story
    });
}

/// The comparisons of a condition that the user gives.
pub(crate) fn chains_in(condition: &str) -> Vec<Chain> {
    let text = markup::with_signs(condition);
    formula::chains(&tokens::tokens(&text)).into_iter().map(|(chain, _)| chain).collect()
}

impl Parsed {
    fn of(sentence: Sentence) -> Self {
        let tokens = tokens::tokens(&sentence.text);
        Self { chains: formula::chains(&tokens), tokens, sentence }
    }

    fn facts(&self, sentence: usize, outline: &Outline) -> Vec<Fact> {
        let is_binding = self.sentence.section != Section::Story || self.is_promise();
        let chains = self.chains.iter().filter(|(chain, span)| self.states(chain, span));
        let claims = chains.map(|(chain, span)| (Claim::Chain(chain.clone()), span.clone()));
        let fact = |(claim, span): (Claim, Range<usize>)| {
            let is_of_one = claim.is_of_one() && !matches!(claim, Claim::Least { .. });
            let nearest =
                if is_of_one { self.nearest_subject(&span, sentence, outline) } else { None };
            let subjects = nearest
                .map_or_else(|| self.subjects(&span, sentence, outline), |nearest| vec![nearest]);
            Fact { claim, sentence, span, subjects, is_binding }
        };
        let mut phrases = phrases::phrases(self);
        phrases.retain(|(claim, span)| {
            let clause = self.clause_at(span.start);
            !(claim.is_of_one()
                && doubts::is_compound(
                    &self.sentence.text[clause.start.min(span.start)..span.start],
                ))
        });
        claims.chain(phrases).map(fact).collect()
    }

    /// The `t = 1` of "if t = 1, then" states nothing.
    fn states(&self, chain: &Chain, span: &Range<usize>) -> bool {
        if self.is_range_of_index(chain, span) {
            return false;
        }
        if chain.signs.len() > 1 && chain.signs.iter().any(|&sign| sign != '=') {
            return true;
        }
        let text = &self.sentence.text;
        let is_in_brackets = text[..span.start].rfind('(') > text[..span.start].rfind(')');
        let is_conditional = self.tokens.iter().any(|token| token.is_one_of(&CONDITIONS));
        if chain.signs.contains(&'=') {
            let goes_on = text[span.end..].strip_prefix(',').is_some_and(|rest| {
                rest.trim_start().starts_with(|next: char| next.is_ascii_digit())
                    && !rest.split('(').next().unwrap_or(rest).contains(['≤', '<'])
            });
            return (self.is_promise() || is_in_brackets) && !is_conditional && !goes_on;
        }
        self.is_promise()
            || is_in_brackets
            || (!is_conditional && self.sentence.section != Section::Story)
    }

    /// As the second chain of `1 ≤ a_i ≤ 9 (1 ≤ i ≤ n)` is, even where the input has an i too.
    fn is_range_of_index(&self, chain: &Chain, span: &Range<usize>) -> bool {
        let [_, middle, _] = &chain.levels[..] else { return false };
        let [Term::Name(index)] = &middle[..] else { return false };
        let is_indexed = |(earlier, at): &(Chain, Range<usize>)| {
            at.end <= span.start
                && self.sentence.text[at.end..span.start].trim() == "("
                && earlier
                    .names()
                    .iter()
                    .any(|name| name.index.split(',').any(|part| part == index.base))
        };
        self.chains.iter().any(is_indexed)
    }

    /// The n of "n is even", or of "an even integer n".
    fn nearest_subject(
        &self,
        span: &Range<usize>,
        sentence: usize,
        outline: &Outline,
    ) -> Option<String> {
        let mut mentions = outline.mentions[sentence].iter().map(|&place| &self.tokens[place]);
        let nearest = match self.sentence.text[span.clone()].split(' ').next()? {
            "are" | "none" | "not" | "n't" => None,
            "is" | "be" => mentions.rfind(|token| token.span.end <= span.start),
            _ => mentions.find(|token| token.span.start >= span.end),
        };
        Some(nearest?.name()?.base.clone())
    }

    /// The variables of the phrase's clause, or else those of the line that it speaks of.
    fn subjects(&self, span: &Range<usize>, sentence: usize, outline: &Outline) -> Vec<String> {
        let named_within = |part: Range<usize>| {
            let tokens = outline.mentions[sentence].iter().map(|&place| &self.tokens[place]);
            let outside = tokens.filter(|token| {
                part.contains(&token.span.start) && !span.contains(&token.span.start)
            });
            Vec::from_iter(outside.filter_map(|token| Some(token.name()?.base.clone())))
        };
        let in_clause = named_within(self.clause_at(span.start));
        if !in_clause.is_empty() {
            return in_clause;
        }

        let token = self.tokens.iter().position(|token| token.span.end > span.start);
        let line = token.map_or(usize::MAX, |token| outline.lines[sentence][token]);
        if line == usize::MAX {
            return named_within(0..usize::MAX);
        }
        let latest = outline
            .items
            .iter()
            .filter_map(|item| item.line)
            .filter(|&earlier| earlier <= line)
            .max();
        let on_line = outline.items.iter().filter(|item| item.line == latest && latest.is_some());
        on_line.map(|item| item.base.clone()).collect()
    }
}

impl Fact {
    /// Gives an item what helps to find it in the samples.
    fn inform(&self, item: &mut Item) {
        match &self.claim {
            Claim::Chain(chain) if self.is_binding => {
                let is_measured = |term: &Term| matches!(term, Term::Bars(inner) if item.is(inner));
                item.is_bounded |= chain.levels.iter().flatten().any(is_measured);
                let Some(level) =
                    chain.levels.iter().position(|terms| terms.iter().any(|term| item.is(term)))
                else {
                    return;
                };
                item.is_bounded = true;
                if chain.signs.iter().all(|sign| "<≤".contains(*sign)) {
                    item.least = chain.levels[..level]
                        .iter()
                        .rev()
                        .find_map(|terms| terms[0].value())
                        .or(item.least);
                    item.most = chain.levels[level..]
                        .iter()
                        .find_map(|terms| terms[0].value())
                        .or(item.most);
                }
            }
            Claim::Choices(_) if self.is_binding && self.subjects.contains(&item.base) => {
                item.is_spelled = true
            }
            _ => {}
        }
    }
}
