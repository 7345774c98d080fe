//! Whether a trace shows anything that no earlier one did.

/// Up to here, each further match of a comparison is progress, as in a string that is compared.
const EXACT_MATCHES: u64 = 24;
/// Likewise each further entry of a block, as in a loop that checks a short string's characters.
const EXACT_ENTRIES: u64 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Novelty {
    Nothing,
    /// Something happened a new number of times.
    Count,
    /// Something happened more often than ever.
    Record,
    /// Something happened for the first time.
    Code,
}

/// Of one program: for each block and each comparison's outcome, a bit for each class of counts.
#[derive(Default)]
pub(super) struct Seen {
    blocks: Vec<u64>,
    outcomes: Vec<[u64; 3]>,
}

fn add(seen: &mut u64, count: u64, exact: u64) -> Novelty {
    let Some(doublings) = count.checked_ilog2() else { return Novelty::Nothing };
    let class = if count <= exact { count } else { (exact + u64::from(doublings)).min(63) };
    let before = std::mem::replace(seen, *seen | 1 << class);
    match before {
        0 => Novelty::Code,
        _ if before >> class == 0 => Novelty::Record,
        _ if before != *seen => Novelty::Count,
        _ => Novelty::Nothing,
    }
}

impl Seen {
    pub(super) fn add_blocks(&mut self, counts: &[u64]) -> Novelty {
        self.blocks.resize(counts.len(), 0);
        let each = self
            .blocks
            .iter_mut()
            .zip(counts)
            .map(|(seen, &count)| add(seen, count, EXACT_ENTRIES));
        each.fold(Novelty::Nothing, Novelty::max)
    }

    pub(super) fn add_outcomes(
        &mut self,
        index: usize,
        [less, equal, greater]: [u64; 3],
    ) -> Novelty {
        self.outcomes.resize(self.outcomes.len().max(index + 1), [0; 3]);
        let seen = &mut self.outcomes[index];
        let unequal = add(&mut seen[0], less.min(1), 1).max(add(&mut seen[2], greater.min(1), 1));
        unequal.max(add(&mut seen[1], equal, EXACT_MATCHES))
    }
}
