//! Heuristics: lower bounds on the cost to go, derived from a task's operators or from a relaxation.
//!
//! Each is the exact cost in a simpler task that every real solution also solves. So it is
//! admissible, and a dead end there is a dead end here. They bound the first objective only, and
//! leave out faulty operators.
//!
//! To add one, give it a module and a variant of [`Heuristic`], and build it in `solve/ladder.rs`.

mod atomic;
mod backward;
mod collection;
mod databases;
mod differential;
mod entries;
mod indexer;
mod matching;
mod occupancy;
mod pattern;
mod perimeter;
mod problem;
mod regression;
mod relaxed;
mod symmetry;
mod unit;

pub(crate) use atomic::AtomicDistances;
pub(crate) use databases::{HeuristicPlan, Lookups, PatternHeuristic};
pub(crate) use differential::Differential;
pub(crate) use matching::Matching;
pub(crate) use perimeter::Perimeter;
pub(crate) use problem::Problem;
pub(crate) use relaxed::RelaxedDistances;
pub(crate) use symmetry::{Mapping, symmetries};

use crate::model::state::{Packed, with_width};
use crate::search::Cost;
use std::sync::Arc;
use unit::Unit;

/// An admissible heuristic on packed states.
#[derive(Clone)]
pub(crate) enum Heuristic {
    Atomic(Arc<AtomicDistances>),
    Databases(Arc<PatternHeuristic>),
    Matching(Arc<Matching>),
    Perimeter(Arc<Perimeter>),
    Relaxed(Arc<RelaxedDistances>),
    Differential {
        distances: Arc<Differential>,
        /// Where the goal wants the pivot.
        target: u32,
    },
}

impl Heuristic {
    /// Raises each state's estimate to this heuristic's. A dead end has none.
    #[inline]
    pub fn raise<'a, const W: usize>(
        &'a self,
        states: impl Iterator<Item = Packed<W>> + Clone,
        lookups: &mut Lookups<'a>,
        estimates: &mut [Option<Cost>],
    ) {
        match self {
            Self::Atomic(distances) => raise_each(states, estimates, |state| distances.at(state)),
            Self::Relaxed(distances) => raise_each(states, estimates, |state| distances.at(state)),
            Self::Matching(matching) => raise_each(states, estimates, |state| matching.at(state)),
            Self::Perimeter(perimeter) => {
                raise_each(states, estimates, |state| perimeter.at(state))
            }
            Self::Databases(databases) => {
                let own = databases.estimates(states, lookups);
                for (estimate, own) in estimates.iter_mut().zip(own) {
                    *estimate = estimate.and_then(|known| Some(known.max(own?)));
                }
            }
            Self::Differential { distances, target } => {
                states.clone().for_each(|state| distances.warm(&state));
                raise_each(states, estimates, |state| distances.at(state, *target));
            }
        }
    }

    /// Its estimate of a problem's start.
    pub fn at_start(&self, problem: &Problem) -> Option<Cost> {
        let mut estimate = [Some(0)];
        with_width!(problem.task.layout.words(), W => {
            let start = std::iter::once(problem.packed_start::<W>());
            self.raise(start, &mut Lookups::default(), &mut estimate);
        });
        estimate[0]
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Atomic(distances) => distances.bytes(),
            Self::Relaxed(distances) => distances.bytes(),
            Self::Databases(databases) => databases.bytes(),
            Self::Matching(matching) => matching.bytes(),
            Self::Perimeter(perimeter) => perimeter.bytes(),
            Self::Differential { distances, .. } => distances.bytes(),
        }
    }

    /// A few plain words on each of its parts, for `--stats`.
    pub fn describe(&self) -> Vec<String> {
        match self {
            Self::Atomic(_) => vec!["one-piece distances".into()],
            Self::Relaxed(_) => vec!["relaxed distances".into()],
            Self::Databases(databases) => databases.describe(),
            Self::Matching(_) => vec!["matching".into()],
            Self::Perimeter(_) => vec!["perimeter".into()],
            Self::Differential { .. } => vec!["landmarks".into()],
        }
    }
}

/// Raises estimates one state at a time. A known dead end is not asked about.
#[inline]
fn raise_each<const W: usize>(
    states: impl Iterator<Item = Packed<W>>,
    estimates: &mut [Option<Cost>],
    mut heuristic: impl FnMut(&Packed<W>) -> Option<Cost>,
) {
    for (estimate, state) in estimates.iter_mut().zip(states) {
        *estimate = estimate.and_then(|known| Some(known.max(heuristic(&state)?)));
    }
}
