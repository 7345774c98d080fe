//! One thing in the input, as a statement or a program names it.

#[derive(Debug, Clone, Default)]
pub(crate) struct Item {
    /// As the spec will have it. It is empty where the statement gives none.
    pub name: String,
    /// What facts call it: the name without its digits.
    pub base: String,
    /// It has an index, and so stands for many values.
    pub is_repeated: bool,
    /// The index of its first value, as the 2 of `p_2 … p_n`.
    pub first_index: Option<i64>,
    /// Items with the same number are said to share a line.
    pub line: Option<usize>,
    /// The names that are said to count it, or the rows that it stands in.
    pub counts: Vec<String>,
    pub sort: Option<Sort>,
    /// Its constant bounds.
    pub least: Option<f64>,
    pub most: Option<f64>,
    /// Some fact is about it, so it is very likely in the input.
    pub is_bounded: bool,
    /// The statement lists its characters or its words.
    pub is_spelled: bool,
    /// A program chooses what to do by it.
    pub is_switch: bool,
    /// The least value that a program has a branch for. Its author has read that it is allowed.
    pub least_case: Option<i64>,
    /// The index of the sentence that brings it in, if it comes from a statement.
    pub sentence: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sort {
    Number,
    Text,
}

/// One kind of query, as `1 l r` shows it.
#[derive(Debug, Clone)]
pub(crate) struct Template {
    pub kind: String,
    pub items: Vec<Item>,
}
