//! Checks a verdict against the reference evaluator.
//!
//! Replaying a solution shows that it is one. That there is none better, or none at all, rests on
//! the compiled graph and the heuristics. So some of the states that the search stored are given to
//! the reference, which must find the same goal test and the same moves. The heuristic must not
//! overestimate along those moves, and the search must not have lost any of them.
//!
//! The sample depends only on counts, so it is the same on every run.

mod comparison;
mod reference;
mod searched;
#[cfg(test)]
mod tests;

use crate::diagnostic::Diagnostic;
use crate::model::state::{Packed, with_width};
use crate::search::{self, Cost, Edge, Progress, Space, Stop, Stored, Table, Watch};
use crate::space::{CompiledLevel, StateGraph};
use comparison::Comparison;
pub(crate) use searched::OVERESTIMATE;
use searched::{FALLS_FOLLOWED, check_stored, estimates};

/// The sample may cost one move of the reference for so many stored states.
const STORED_PER_MOVE: usize = 16;
/// The states in the smallest sample. A solution is replayed too, so it needs fewer.
const LEAST_IF_SOLVED: usize = 1;
const LEAST_IF_UNSOLVABLE: usize = 8;
/// A search that stores no more states than this has them all checked.
const FEW: usize = 16;
/// The work that a sample may take beyond its smallest, in moves and rounds of loops.
const LEAST_WORK: u64 = 1 << 12;
/// The states of a walk, when every stored state is asked for and the method has none.
const LONG_WALK: usize = 1 << 14;

/// Why a verdict does not stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Disagreement(&'static str),
    Stopped(Stop),
}

type Checked = Result<(), Failure>;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    holds.then_some(()).ok_or(Failure::Disagreement(otherwise))
}

/// The audit of one search.
pub(crate) struct Audit {
    /// Whether every stored state is checked, and not only a sample.
    is_complete: bool,
    /// How many states have been checked.
    pub states: u64,
    /// Whether the compiled moves and goal have been compared with the reference.
    pub has_met_reference: bool,
    pub result: Checked,
    /// The report, if a claim of the author's is to blame for the result.
    pub breach: Option<Diagnostic>,
}

/// How many states are checked. Each is checked whole, and the `least` whatever that takes. No
/// other is begun once the reference has done so much `work`.
#[derive(Clone, Copy)]
struct Sample {
    size: usize,
    least: usize,
    work: u64,
}

impl Sample {
    /// The middle of each of some equal stretches of the stored states.
    fn indices(self, stored: usize) -> impl Iterator<Item = usize> {
        let middle =
            move |place: usize| (2 * place + 1) as u128 * stored as u128 / (2 * self.size) as u128;
        (0..self.size).map(move |place| middle(place) as usize)
    }
}

impl Audit {
    pub fn new(is_complete: bool) -> Self {
        Self {
            is_complete,
            states: 0,
            has_met_reference: false,
            result: Ok(()),
            breach: None,
        }
    }

    /// Checks the states that a search of `searched` has stored. That space is `graph`, perhaps
    /// with a heuristic, fewer edges, or one state for each class of mirror images.
    pub fn stored<const W: usize, S: Space<Node = Packed<W>>>(
        &mut self,
        graph: StateGraph<W>,
        searched: &S,
        stored: &Stored<Packed<W>>,
        watch: &mut dyn Watch,
    ) {
        self.has_met_reference = true;
        let mut comparison = Comparison::new(&graph);
        let mut scratch = searched.scratch();
        if stored.count == 0 {
            return self.dead_start(searched, |node| comparison.check(node).map(drop));
        }
        let sample = self.sample(
            graph.0.instance.actions.len(),
            stored.count,
            stored.is_exhausted,
        );
        for (place, index) in sample.indices(stored.count).enumerate() {
            if place >= sample.least && comparison.reference.work > sample.work {
                break;
            }
            let node = (stored.node)(index);
            let checked = self.keep_to_limits(watch).and_then(|()| {
                comparison.check(node)?;
                check_stored(searched, &mut scratch, stored, index)
            });
            if !self.record(checked) {
                break;
            }
        }
    }

    /// The same for a space whose states are not those of the level, so that the reference has no say.
    pub fn stored_apart<S: Space>(
        &mut self,
        searched: &S,
        stored: &Stored<S::Node>,
        watch: &mut dyn Watch,
    ) {
        if stored.count == 0 {
            return self.dead_start(searched, |_| Ok(()));
        }
        let mut scratch = searched.scratch();
        for index in self
            .sample(1, stored.count, stored.is_exhausted)
            .indices(stored.count)
        {
            let checked = self
                .keep_to_limits(watch)
                .and_then(|()| check_stored(searched, &mut scratch, stored, index));
            if !self.record(checked) {
                break;
            }
        }
    }

    /// Checks a sample of so many states of a method that has no space to show. `check` is given the
    /// index of each in turn, and says what is wrong there.
    pub fn each(
        &mut self,
        count: usize,
        watch: &mut dyn Watch,
        mut check: impl FnMut(usize) -> Result<(), &'static str>,
    ) {
        for index in self.sample(1, count, true).indices(count) {
            let checked = self
                .keep_to_limits(watch)
                .and_then(|()| check(index).map_err(Failure::Disagreement));
            if !self.record(checked) {
                break;
            }
        }
    }

    /// A heuristic has called the start a dead end, so no goal may be among the nearest states.
    fn dead_start<S: Space>(&mut self, searched: &S, mut compare: impl FnMut(S::Node) -> Checked) {
        let (mut scratch, mut edges) = (searched.scratch(), Vec::new());
        let mut nearest = Table::new();
        searched
            .starts()
            .into_iter()
            .for_each(|start| _ = nearest.insert(start));
        for index in 0..FALLS_FOLLOWED {
            let Some(&node) = nearest.nodes.get(index) else {
                break;
            };
            let is_goal = matches!(searched.score(node, &mut scratch), Ok(Some(_)));
            let compared = if index < LEAST_IF_UNSOLVABLE {
                compare(node)
            } else {
                Ok(())
            };
            if !self.record(compared.and(require(!is_goal, OVERESTIMATE))) {
                break;
            }
            if searched.expand(node, &mut scratch, &mut edges).is_ok() {
                edges
                    .iter()
                    .for_each(|edge| _ = nearest.insert(edge.target));
            }
            edges.clear();
        }
    }

    /// Checks that the heuristic is nowhere above what is left of a solution's cost.
    pub fn solution<S: Space>(&mut self, searched: &S, path: &[S::Node]) {
        let estimates = estimates(searched, &mut searched.scratch(), path);
        if self.result.is_err() || estimates.iter().all(|&estimate| estimate == Some(0)) {
            return;
        }
        let edges = search::edges_along(searched, path);
        let mut left: Cost = edges.iter().map(|edge| edge.cost).sum();
        let costs = edges.iter().map(|edge| edge.cost).chain([0]);
        let is_admissible = estimates.iter().zip(costs).all(|(estimate, cost)| {
            let holds = estimate.is_some_and(|estimate| estimate <= left);
            left -= cost;
            holds
        });
        self.result = require(is_admissible, OVERESTIMATE);
    }

    /// Checks the states of a seeded random walk. This is for a method that stores no states of
    /// the level's own graph, and so rests only on the compiled moves and goal.
    pub fn walk(&mut self, level: &CompiledLevel, stored: usize, watch: &mut dyn Watch) {
        with_width!(level.layout().words(), W => self.walk_and(StateGraph::<W>(level), stored, watch, |_, _| Ok(())));
    }

    /// The same, and each move of the walk must be undone by one that `moves_back` gives, at no
    /// greater cost.
    pub fn reversed<const W: usize>(
        &mut self,
        level: &CompiledLevel,
        moves_back: impl Fn(Packed<W>) -> Vec<(Packed<W>, Cost)>,
        stored: usize,
        watch: &mut dyn Watch,
    ) {
        let level = level.without_walks();
        self.walk_and(StateGraph::<W>(&level), stored, watch, |from, edge| {
            let undoes = |&(target, cost): &(Packed<W>, Cost)| target == from && cost <= edge.cost;
            let is_undone = edge.target == from || moves_back(edge.target).iter().any(undoes);
            require(is_undone, "the reversed moves leave one out")
        });
    }

    fn walk_and<const W: usize>(
        &mut self,
        graph: StateGraph<W>,
        stored: usize,
        watch: &mut dyn Watch,
        check_edge: impl Fn(Packed<W>, &Edge<Packed<W>>) -> Checked,
    ) {
        self.has_met_reference = true;
        let sample = self.sample(graph.0.instance.actions.len(), stored.max(FEW + 1), true);
        let length = if self.is_complete {
            stored.max(LONG_WALK)
        } else {
            sample.size
        };
        let mut random = fastrand::Rng::with_seed(0);
        let mut comparison = Comparison::new(&graph);
        let mut node = Space::start(&graph);
        for step in 0..length {
            if step >= LEAST_IF_SOLVED && comparison.reference.work > sample.work {
                break;
            }
            let checked = self.keep_to_limits(watch).and_then(|()| {
                comparison.check(node)?;
                comparison
                    .edges
                    .iter()
                    .try_for_each(|edge| check_edge(node, edge))
            });
            if !self.record(checked) {
                break;
            }
            let next = random.choice(&comparison.edges);
            node = next.map_or_else(|| Space::start(&graph), |edge| edge.target);
        }
    }

    /// The sample of a search that has stored so many states, with so many actions in each.
    fn sample(&self, actions: usize, stored: usize, is_unsolvable: bool) -> Sample {
        if self.is_complete || stored <= FEW {
            return Sample {
                size: stored,
                least: stored,
                work: u64::MAX,
            };
        }
        let least = match is_unsolvable {
            true => LEAST_IF_UNSOLVABLE,
            false => LEAST_IF_SOLVED,
        };
        let affordable = stored / STORED_PER_MOVE / actions.max(1);
        Sample {
            size: affordable.min(stored.isqrt() / 8).max(least),
            least,
            work: LEAST_WORK + stored as u64 / 4,
        }
    }

    /// A sample is brief, and a verdict is not given up for it.
    fn keep_to_limits(&self, watch: &mut dyn Watch) -> Checked {
        match self.is_complete {
            true => watch.check(&Progress::default()).map_err(Failure::Stopped),
            false => Ok(()),
        }
    }

    /// Counts one state, and says whether all is well so far.
    fn record(&mut self, checked: Checked) -> bool {
        self.states += 1;
        self.result = self.result.and(checked);
        self.result.is_ok()
    }
}
