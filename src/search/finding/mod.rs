//! Searches that look for some path, or for a better one, and prove nothing.
//!
//! Each can be paused and taken up again. Their nodes are a few words each, with the width known only
//! at run time, so they are compiled once for all graphs.

mod alternation;
mod beam;
mod edits;
mod neighbourhood;
mod novelty;
mod restarts;
mod ways;
mod weighted;
mod width;

pub(crate) use alternation::Alternation;
pub(crate) use beam::Beam;
pub(crate) use edits::Edits;
pub(crate) use neighbourhood::Neighbourhood;
pub(crate) use restarts::RestartingSearch;
pub(crate) use weighted::FallingWeights;
pub(crate) use width::WidthSearch;

use super::{Cost, Fault, Stop};
use std::cmp::Reverse;

/// The edges of a graph.
pub(crate) trait Explorer {
    fn starts(&self) -> Vec<Vec<u64>>;

    /// Fills in the edges out of a node.
    fn expand(&mut self, node: &[u64], successors: &mut Successors) -> Result<(), Fault>;

    /// A goal's score; nothing for any other node.
    fn score(&mut self, node: &[u64]) -> Result<Option<i64>, Fault>;
}

/// A graph, with all that can be guessed of its nodes. A faulty node is no goal, and has no edges.
pub(crate) trait Landscape {
    fn starts(&self) -> Vec<Vec<u64>>;

    fn expand(&mut self, node: &[u64], successors: &mut Successors);

    fn score(&mut self, node: &[u64]) -> Option<i64>;

    /// A guess at how far a goal is, in no particular unit.
    fn distance(&mut self, node: &[u64]) -> u64;

    /// A cost that no path from a node to a goal is below. Nothing for a dead end.
    fn bound(&mut self, node: &[u64]) -> Option<Cost>;

    /// A guess at the first objective from a node on. Nothing for a dead end.
    fn guess(&mut self, node: &[u64]) -> Option<u64>;

    /// A guess that is quicker to work out.
    fn rough_guess(&mut self, node: &[u64]) -> Option<u64>;

    /// Where goals differ in score: a guess at what one from a node would score.
    fn promise(&mut self, node: &[u64]) -> i64;

    /// Fills in the facts that hold of a node, as a bit for each.
    fn atoms(&mut self, node: &[u64], atoms: &mut Vec<u64>);

    /// Whether goals differ in score, so that a path may go on past one.
    fn ranks_goals(&self) -> bool;

    /// The best path known, from its start, as far as its nodes are in this graph.
    fn best_path(&mut self) -> Vec<Vec<u64>>;

    /// Called before each expansion, with the memory held. An error pauses the search.
    fn check(&mut self, bytes: usize) -> Result<(), Stop>;
}

/// A search that can go on from where it was paused.
pub(crate) trait Finder {
    /// Goes on until it has a path that is better than `best`, or has nothing more to try.
    fn advance(
        &mut self,
        landscape: &mut dyn Landscape,
        best: Option<Merit>,
    ) -> Result<Option<Way>, Stop>;
}

/// The nodes from a start to a goal.
pub(crate) type Way = Vec<Vec<u64>>;

/// How good a path is: its goal's score, and then its cost. The greater is the better.
pub(crate) type Merit = (i64, Reverse<Cost>);

/// The targets of some edges, one after another, with their costs and labels.
#[derive(Clone, Default)]
pub(crate) struct Successors {
    pub words: Vec<u64>,
    pub costs: Vec<Cost>,
    pub labels: Vec<u32>,
}

impl Successors {
    pub fn clear(&mut self) {
        self.words.clear();
        self.costs.clear();
        self.labels.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u64], Cost)> {
        let width = (self.words.len() / self.costs.len().max(1)).max(1);
        self.words
            .chunks_exact(width)
            .zip(self.costs.iter().copied())
    }
}

/// The cost that a path has to stay below to be of use.
fn ceiling(landscape: &dyn Landscape, best: Option<Merit>) -> Cost {
    match best {
        Some((_, Reverse(cost))) if !landscape.ranks_goals() => cost,
        _ => Cost::MAX,
    }
}
