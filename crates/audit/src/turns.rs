//! Mixing lists, so that any first few items are varied.

/// The first item of each list, then the second of each, and so on.
pub(crate) fn taking_turns<T>(lists: impl IntoIterator<Item = Vec<T>>) -> impl Iterator<Item = T> {
    let mut all = Vec::from_iter(lists.into_iter().flat_map(|list| list.into_iter().enumerate()));
    all.sort_by_key(|(turn, _)| *turn);
    all.into_iter().map(|(_, item)| item)
}
