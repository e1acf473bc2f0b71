//! News of a search while it runs.

use crate::model::rules::Number;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// How far a search has got.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SearchProgress<'a> {
    /// The name of the level.
    pub level: &'a str,
    /// The states that the present search has expanded. A level may take several searches.
    pub expanded: u64,
    /// The memory that it holds.
    pub bytes: usize,
    /// No solution's first objective is less than this.
    pub bound: Option<Number>,
    /// The first objective of the best solution found so far.
    pub best: Option<Number>,
    /// The time since work on the level began.
    pub elapsed: Duration,
}

/// Whoever is told of progress.
#[derive(Clone)]
pub(crate) struct Reporter(pub Arc<dyn Fn(&SearchProgress) + Send + Sync>);

impl fmt::Debug for Reporter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Reporter")
    }
}
