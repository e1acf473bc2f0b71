//! How good a solution has to be.

use crate::model::state::CostScale;
use crate::search::{Cost, Weight};

/// A search with this weight heads almost straight for the goal.
const GREEDY: f64 = 20.0;

/// How good a solution has to be for the search to end.
///
/// A solution that is good enough, but is not proved best, has the verdict
/// [`Unknown`](crate::Verdict::Unknown).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Quality {
    /// Proved best.
    #[default]
    Best,
    /// Proved to have a first total of at most this many times the least or, under `maximize`, a
    /// value that this many times over is at least the greatest. The factor counts to
    /// three decimal places, and as 1 if it is less.
    Within(f64),
    /// Any solution.
    Any,
}

impl Quality {
    /// How to weight a heuristic so that the first solution found is good enough.
    pub(super) fn weight(self) -> Option<Weight> {
        match self {
            Self::Best => None,
            Self::Within(factor) => Some(Weight::at_most(factor.min(GREEDY))),
            Self::Any => Some(greedy()),
        }
    }

    /// The bound that shows a solution of this cost to be good enough.
    pub(super) fn bound_needed(self, cost: Cost, costs: &CostScale) -> Cost {
        let shift = costs.leading_shift();
        match self {
            Self::Best => cost,
            Self::Within(factor) => Weight::at_most(factor).divide_up(cost >> shift) << shift,
            Self::Any => 0,
        }
    }
}

pub(super) fn greedy() -> Weight {
    Weight::at_most(GREEDY)
}
