//! The guarantees that statements give in words.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::choices::choices;
use super::formula::{Term, term_at};
use super::tokens::Name;
use super::{Claim, Parsed, Property};
use crate::rewrite::pattern;
use regex::Captures;

const AT_MOST: &str = r"(?:(?:does|do|will|would|can|should) ?n[o']t|won't|never|not) exceed(?:s|ing)?|(?:no|not) (?:be )?(?:more|greater|larger|longer|bigger) than|at most|up to|less than or equal to|(?:is |are )?bounded by|≤";
const AT_LEAST: &str =
    r"at least|(?:no|not) (?:less|fewer|smaller|shorter) than|greater than or equal to";

static PROPERTIES: LazyLock<Vec<(Regex, Property)>> = LazyLock::new(|| {
    let phrases = [
        (
            r"(?:are|be|all|pairwise|mutually) (?:all )?(?:pairwise )?(?:distinct|different|unique)| and (?:pairwise )?distinct\b|each \w+ is (?:distinct|unique)|\bunique (?:name|id|identifier)\b|\b(?:distinct|different|unique) (?:\S+ ){0,2}(?:integers|numbers|strings|points|words|names)|(?:at|in|have|has) (?:pairwise )?(?:distinct|different) \w+s\b|at most one .{1,30} (?:at|in) (?:each|every|any)|no two .{1,60}(?:same|equal|coincide|identical|share|match)|(?:not|n't) (?:coincide|repeat)|no (?:duplicate|repeat)\w*|(?:occurs?|appears?|listed|given|mentioned|described)\b.{0,30}(?:at most|no more than|exactly|only) once|(?:not|n't|no)\b.{0,40}(?:twice|more than once)",
            Property::Distinct,
        ),
        (
            r"(?:pair of|two|three) (?:distinct|different) (?:\S+ )?(?:integers|numbers)",
            Property::Unequal,
        ),
        (
            r"(?:is|are) (?:all )?non-?zero|non-?zero (?:integer|number)|none of (?:them|these\b.{0,12}) (?:is|equals|is equal to) (?:0|zero)\b|(?:not|n't) (?:have|contain) (?:any )?zeroe?s",
            Property::NonZero,
        ),
        (
            r"contains (?:the \w+ )?1, ?(?:2, ?)?…, ?\w+ exactly once|permutation|each (?:integer|number) from 1 to \w+ (?:occurs|appears)",
            Property::Permutation,
        ),
        (
            r"\bsorted|non-? ?(?:de|in)creasing|(?:in|de)creasing|(?:a|de)scending|chronological|from (?:the )?(?:smallest|lowest|largest|highest) to|(?:positions|coordinates)\b.{0,40}left to right",
            Property::Ordered,
        ),
        (
            r"(?:strictly|\bis|\bare|\ban?) (?:in|de)creasing|\b(?:in|an|the) (?:(?:in|de)creasing|ascending) order",
            Property::Distinct,
        ),
        (
            r"(?:is|are|be) (?:always )?(?:an )?even\b|\beven (?:positive )?(?:integer|number)",
            Property::Even,
        ),
        (
            r"(?:is|are|be) (?:always )?(?:an )?odd\b|\bodd (?:positive )?(?:integer|number)",
            Property::Odd,
        ),
        (r"(?:is|are) (?:a )?prime|prime (?:integer|number)", Property::Prime),
        (
            r"(?:correct|regular|balanced|valid) (?:bracket|parenthes[ei]s) (?:sequence|string)",
            Property::Balanced,
        ),
        (r"\btrees?\b", Property::Tree),
        (
            r"(?:is|be|a|simple|undirected|and) (?:weakly )?connected\b[^ ]?(?: [^bwt]|$)|(?:reach|get|travel|go|move|path|way|route)\w*\b.{0,50}(?:any|every|each|all) (?:other|two|pair)|from (?:any|every|each) .{0,40}(?:any|every) other|reach(?:ed|able) from (?:any|every|each)",
            Property::Connected,
        ),
        (
            r"\bsimple\b.{0,30}graph|graph is simple|\(\w_\{?i\}?, ?\w_\{?i\}?\) ?≠|connects? the same (?:pair|two)|connected by at most one|at most one \w+ between|(?:multi|multiple|parallel|duplicate|repeated|double)[ -]?(?:edges|roads|arcs)|(?:at most|more than) one (?:\w+ )?(?:edge|road|arc|link|route|connection)|(?:pair|edge|road)\b.{0,50}(?:at most|more than) once",
            Property::Simple,
        ),
        (r"(?:self-? ?)?loops|(?:to|with) itself", Property::Loopless),
        (r"(?:equal|same) lengths?|lengths .{0,30} (?:equal|same)\b[^ ]", Property::SameLength),
        (r"forest\b[^ ]|acyclic|(?:no|n't|not)\b.{0,30}cycles?|\bDAG\b", Property::Acyclic),
        (r"\bdirected|one-way|\boriented", Property::Directed),
        (
            r"(?:reach|get|travel|go|path|way|route)\w*\b.{0,40}\b1\b.{0,30}\b[nN]\b|\b[nN]\b.{0,30}reach\w*.{0,30}\b1\b",
            Property::LastIsReached,
        ),
    ];
    phrases.map(|(source, property)| (pattern(&format!("(?i){source}")), property)).into()
});

/// "There may be multiple edges" promises nothing.
static PERMISSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)may not be|not (?:necessar|guarantee|have to|need)|n't (?:necessar|have to)|(?:may|might|can|could) (?:also )?(?:be|contain|have|coincide|repeat|exist|occur|appear|exceed)\b|are allowed|arbitrary|any order|possibly",
    )
});
/// "The number of distinct values" promises nothing either.
static COUNTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:number of|many|(?:most|least|exactly) \S+) $"));
/// A story may ask for what it does not promise.
static GOAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:task|whether|wants? to|[Dd]etermine|[Pp]rint)\b"));
static BOUND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?<range>between|from|of length|range (?:of |from )?\[?)|(?<most>{AT_MOST})|(?<least>{AT_LEAST})|(?<below>(?:less|smaller) than)|(?<above>greater than)"
    ))
});
static SIGN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?<zero>non-? ?negative)|(?<one>positive|natural)|non-? ?empty|(?:not|n't) (?:be )?empty",
    )
});
static TOTAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?:[Ss]ums?|[Tt]otal)\b(?<what>.{{1,140}}?)(?:(?<bound>{AT_MOST}|(?<strict>less than))|(?:equals?|is equal|is exactly)(?: to)?)"
    ))
});
static LENGTH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:length(?: of \S+)?(?: is| equal to| equals| exactly)?|(?:consist\w*|string|word) of(?: exactly)?) ",
    )
});
static MULTIPLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:is|are) (?:divisible by|a multiple of|multiples of)"));
static OCCURRENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(at least|exactly) (?:one|once)[^"]{0,40}"(.)"|"(.)"[^"]{0,40}(at least|exactly) once"#,
    )
});
static EDGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?:(?:first|(?<last>last)) (?:character|digit|letter|symbol)(?: (?:of|in) (?:the )?(?:\w+ )?\S+)? (?:is guaranteed to be|is|equals|does)|(?:starts|begins|(?<ends>ends)) with)(?<not> ?n[o']t| different from)?(?: always)?(?: equals?)?(?: to)?(?: an?| the)?(?: character| letter| digit)? (?:"(?<quoted>[^"\\])"|(?<digit>\d)|zero)(?:\.?$|;|,? and )"#,
    )
});
static OF_LENGTH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[Ll]ength|size|long\b|characters|letters|symbols|digits"));

type Found = Vec<(Claim, Range<usize>)>;

pub(super) fn phrases(parsed: &Parsed) -> Found {
    let text = &parsed.sentence.text;
    let mut found = totals(parsed);
    for (phrase, property) in PROPERTIES.iter() {
        let is_promise = |span: &Range<usize>| {
            let is_goal = *property == Property::Connected
                && !parsed.is_promise()
                && GOAL.is_match(&text[..span.start]);
            !is_goal
                && !is_permission(&text[parsed.clause_at(span.start)])
                && !COUNTED.is_match(&text[..span.start])
        };
        let spans = phrase.find_iter(text).map(|found| found.range()).filter(is_promise);
        found.extend(spans.map(|span| (Claim::Property(*property), span)));
    }

    // Two distinct numbers on each line may come again on another.
    if let Some((_, within_line)) =
        found.iter().find(|(claim, _)| matches!(claim, Claim::Property(Property::Unequal))).cloned()
    {
        found.retain(|(claim, span)| {
            !matches!(claim, Claim::Property(Property::Distinct))
                || !within_line.contains(&span.start)
        });
    }

    if !found.iter().any(|(claim, _)| matches!(claim, Claim::Total { .. })) {
        found.extend(bounds(parsed));
    }
    for phrase in LENGTH.find_iter(text) {
        let Some((length, end)) = term_at(&parsed.tokens, phrase.end()) else { continue };
        if text[end..].starts_with(" to ") {
            continue;
        }
        if phrase.as_str().starts_with("length")
            || OF_LENGTH.is_match(&text[end..text.floor_char_boundary(end + 40)])
        {
            found.push((Claim::Length(length), phrase.start()..end));
        }
    }
    for phrase in MULTIPLE.find_iter(text) {
        found.extend(
            term_at(&parsed.tokens, phrase.end())
                .map(|(by, end)| (Claim::Multiple(by), phrase.start()..end)),
        );
    }
    // It would hold to just one of the characters.
    let lists_characters = text.contains("each of") || text.contains("\", \"");
    for phrase in OCCURRENCE.captures_iter(text).filter(|_| !lists_characters) {
        let (whole, parts) =
            (phrase.get_match(), phrase.iter().skip(1).flatten().map(|part| part.as_str()));
        let character = parts.min_by_key(|part| part.len()).unwrap_or_default().to_owned();
        found.push((
            Claim::Occurs { character, is_once: whole.as_str().contains("exactly") },
            whole.range(),
        ));
    }
    found.extend(EDGE.captures_iter(text).filter_map(|phrase| edge(&phrase)));
    found.extend(choices(parsed));
    found
}

pub(super) fn is_permission(clause: &str) -> bool {
    PERMISSION.is_match(clause) && !clause.contains("can be reached")
}

/// Such as "the first digit is not 0".
fn edge(phrase: &Captures) -> Option<(Claim, Range<usize>)> {
    let has = |group| phrase.name(group).is_some();
    let character =
        phrase.name("quoted").or(phrase.name("digit")).map_or("0", |found| found.as_str());
    let claim = Claim::Edge {
        character: character.to_owned(),
        is_last: has("last") || has("ends"),
        is_denied: has("not"),
    };
    character.is_ascii().then(|| (claim, phrase.get_match().range()))
}

fn bounds(parsed: &Parsed) -> Found {
    let text = &parsed.sentence.text;
    let mut found = Found::new();
    let mut add = |value: Term, is_upper, is_strict, span: Range<usize>| {
        let around = &text[text.floor_char_boundary(span.start.saturating_sub(50))
            ..text.floor_char_boundary(span.end + 30)];
        let is_absolute = around.contains("absolute") || around.contains("modul");
        found.push((
            Claim::Bound {
                value,
                is_upper,
                is_strict,
                is_absolute,
                may_be_length: OF_LENGTH.is_match(text),
            },
            span,
        ));
    };

    for phrase in BOUND.captures_iter(text) {
        let start = phrase.get_match().start();
        let is_one = text[phrase.get_match().end()..].starts_with(" one ")
            && OF_LENGTH.is_match(&text[start..]);
        let one = is_one.then(|| (Term::Number("1".to_owned()), phrase.get_match().end() + 4));
        let Some((value, end)) = term_at(&parsed.tokens, phrase.get_match().end()).or(one) else {
            continue;
        };
        let is = |group| phrase.name(group).is_some();
        if &phrase[0] == "≤" {
            continue;
        } else if !is("range") {
            add(value, is("most") || is("below"), is("below") || is("above"), start..end);
        } else if let Some(word) = [" and ", " to ", " through ", ",", ";"]
            .iter()
            .find(|word| text[end..].starts_with(**word))
            && let Some((high, end)) = term_at(&parsed.tokens, end + word.len())
        {
            add(value, false, false, start..end);
            add(high, true, false, start..end);
        }
    }

    for phrase in SIGN.captures_iter(text) {
        let is_number = phrase.name("zero").or(phrase.name("one")).is_some();
        let value = Term::Number(if phrase.name("zero").is_some() { "0" } else { "1" }.to_owned());
        found.push((
            Claim::Least { value, is_length: !is_number || text.to_lowercase().contains("length") },
            phrase.get_match().range(),
        ));
    }
    found
}

/// Such as "the sum of n over all test cases does not exceed 2*10^{5}".
fn totals(parsed: &Parsed) -> Found {
    let mut found = Found::new();
    for phrase in TOTAL.captures_iter(&parsed.sentence.text) {
        let whole = phrase.get_match();
        let (Some(what), Some((limit, end))) =
            (phrase.name("what"), term_at(&parsed.tokens, whole.end()))
        else {
            continue;
        };
        let limit = match (phrase.name("strict"), limit.value()) {
            (None, _) => limit,
            (Some(_), Some(value)) => Term::Number((value - 1.0).to_string()),
            (Some(_), None) => continue,
        };
        let is_length = what.as_str().contains("length");

        let mut terms = Vec::new();
        let mut next = what.start();
        while let Some(token) = parsed
            .tokens
            .iter()
            .find(|token| token.span.start >= next && token.span.end <= what.end())
        {
            let is_variable = |name: &&Name| {
                name.base.len() == 1
                    || !name.index.is_empty()
                    || name.base.chars().all(|letter| "nmhwNMHW".contains(letter))
            };
            let term = term_at(&parsed.tokens, next).filter(|(term, _)| {
                !term.names().is_empty() && term.names().iter().all(is_variable)
            });
            next = term.as_ref().map_or(token.span.end, |(_, end)| *end);
            let is_article = parsed.sentence.text[token.span.start..].starts_with("a s")
                || parsed.sentence.text[token.span.start..].starts_with("a t");
            terms.extend(term.map(|(term, _)| term).filter(|_| !is_article));
        }
        found.push((
            Claim::Total { terms, limit, is_length, is_exact: phrase.name("bound").is_none() },
            whole.start()..end,
        ));
    }
    found
}
