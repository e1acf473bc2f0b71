//! The output that belongs to no verdict: for a level with a mistake, and after the last level.

use super::{Block, Set, Verdict};

/// What to print after the last level.
#[derive(Clone, Debug, Default)]
pub(crate) struct ClosingOutput {
    pub series: Vec<Series>,
    /// It sees no level, but only the lists that the series fill.
    pub body: Block,
}

/// The values that a fold over levels takes from each.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    /// The local list that gathers them.
    pub list: usize,
    /// The verdict of the levels that count, unless all do.
    pub verdict: Option<Verdict>,
    /// One value or none, as that verdict's output would see it.
    pub values: Set,
}

/// What to print for a level with a mistake in it.
#[derive(Clone, Debug)]
pub(crate) struct InvalidOutput {
    /// The local that holds the level's number.
    pub number: usize,
    pub body: Block,
}
