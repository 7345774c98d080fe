//! Strings in which every opening bracket is closed, as `balanced` asks for.

const PAIRS: [(u8, u8); 4] = [(b'(', b')'), (b'[', b']'), (b'{', b'}'), (b'<', b'>')];

fn closing(opening: u8) -> Option<u8> {
    PAIRS.iter().find(|pair| pair.0 == opening).map(|pair| pair.1)
}

/// Whether it holds both brackets of each of its kinds, and nothing else.
pub(crate) fn is_of_pairs(alphabet: &[u8]) -> bool {
    let has_both =
        |&(opening, closing): &(u8, u8)| alphabet.contains(&opening) && alphabet.contains(&closing);
    2 * PAIRS.into_iter().filter(has_both).count() == alphabet.len()
}

pub fn is_balanced(text: &[u8]) -> bool {
    let mut awaited = Vec::new();
    for &character in text {
        match closing(character) {
            Some(closing) => awaited.push(closing),
            None if awaited.pop() == Some(character) => {}
            None => return false,
        }
    }
    awaited.is_empty()
}

/// Changes the brackets that keep a text of even length from being balanced, and no others.
pub fn balance(text: &mut [u8]) {
    let mut awaited = Vec::new();
    let length = text.len();
    for (place, character) in text.iter_mut().enumerate() {
        let wants_to_open = closing(*character).is_some() || awaited.is_empty();
        if wants_to_open && awaited.len() < length - place - 1 {
            let pair = PAIRS
                .into_iter()
                .find(|pair| pair.0 == *character || pair.1 == *character)
                .unwrap_or(PAIRS[0]);
            *character = pair.0;
            awaited.push(pair.1);
        } else if let Some(closing) = awaited.pop() {
            *character = closing;
        }
    }
}
