//! Shortest paths on any `petgraph` graph. Nothing here knows of grids, tiles or syntax.
//!
//! Every algorithm gives the same path on every run and at any number of threads: what it does
//! next depends only on counts of nodes.

mod adapter;
mod best_first;
mod breadth_first;
mod budget;
mod deepening;
mod distances;
mod expansion;
pub(crate) mod finding;
pub(crate) mod lookahead;
mod open;
pub(crate) mod pareto;
mod pool;
mod prefault;
mod prefetch;
mod radix;
mod reached;
mod registry;
mod slots;
mod space;
mod spread;
mod stored;
mod table;
mod visited;
mod wave;

pub use adapter::{Search, Shortest};
pub(crate) use budget::Budget;
pub(crate) use distances::{Distances, UNREACHED};
pub(crate) use open::Weight;
pub(crate) use prefetch::prefetch;
pub(crate) use registry::Registry;
pub(crate) use space::{Cost, Edge, Fault, Nodes, Space, add_costs};
pub(crate) use spread::{fill_tables, spread};
pub(crate) use stored::{Inspected, Stored};
pub(crate) use table::Table;

/// About the most memory that the successors of one batch take. No account is kept of it.
const BATCH_BYTES: usize = 2 << 20;

/// A way to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Breadth-first search. Every edge must cost the same.
    Bfs,
    /// Dijkstra's algorithm.
    Dijkstra,
    /// A*: Dijkstra's algorithm, guided by a lower bound on the cost to go.
    AStar,
    /// Iterative-deepening A*, which needs little memory.
    IdaStar,
}

impl Algorithm {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Bfs => "bfs",
            Self::Dijkstra => "dijkstra",
            Self::AStar => "astar",
            Self::IdaStar => "idastar",
        }
    }
}

/// Why a search was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Time,
    Memory,
    Interrupt,
    /// The caller's limit on states was reached.
    States,
    /// It used up the states that it was allowed, so that another way can be tried.
    Budget,
    /// A solution is in hand that is as good as was asked for.
    GoodEnough,
    /// The cost of the cheapest path does not fit.
    Overflow,
}

/// How far a search has got.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    pub expanded: u64,
    pub stored: u64,
    /// The nodes that were estimated, and left for later without being stored.
    pub deferred: u64,
    /// The memory that it holds, and is about to take.
    pub bytes: usize,
    /// No solution costs less.
    pub bound: Cost,
    /// No goal scores more, but perhaps one that the watch has in hand.
    pub promise: Option<i64>,
}

/// Watches over a search.
pub(crate) trait Watch {
    /// Called before each batch of nodes.
    fn check(&mut self, progress: &Progress) -> Result<(), Stop>;

    /// The cost of a solution that is already in hand. Only cheaper ones need be looked for.
    fn ceiling(&self) -> Cost {
        Cost::MAX
    }

    /// How good the best solution in hand is.
    fn incumbent(&self) -> Option<finding::Merit> {
        None
    }

    /// How many more threads the search may use for the next batch.
    fn spare_threads(&self) -> usize {
        0
    }
}

/// For work that is too short to need limits.
pub(crate) struct Unwatched;

impl Watch for Unwatched {
    fn check(&mut self, _: &Progress) -> Result<(), Stop> {
        Ok(())
    }
}

/// The nodes from the start to some node.
pub(crate) type Path<N> = Vec<N>;

pub(crate) enum Ending<N> {
    /// A cheapest path to a goal of the best score.
    Found(Path<N>),
    /// No goal can be reached.
    Exhausted,
    /// The best path so far, if any.
    Stopped(Stop, Option<Path<N>>),
    /// The path to a [`Fault`].
    Faulted(Path<N>),
}

impl<N> Ending<N> {
    /// The same ending, with its path in other terms.
    pub fn map<M>(self, convert: impl FnOnce(Path<N>) -> Path<M>) -> Ending<M> {
        match self {
            Self::Found(path) => Ending::Found(convert(path)),
            Self::Exhausted => Ending::Exhausted,
            Self::Stopped(stop, path) => Ending::Stopped(stop, path.map(convert)),
            Self::Faulted(path) => Ending::Faulted(convert(path)),
        }
    }
}

/// How a search ended, and how far it had got.
pub(crate) type Searched<N> = (Ending<N>, Progress);

/// Runs one algorithm.
pub(crate) fn run<S: Space>(
    space: &S,
    algorithm: Algorithm,
    watch: &mut dyn Watch,
) -> Searched<S::Node> {
    match algorithm {
        Algorithm::Bfs => breadth_first(space, watch),
        Algorithm::Dijkstra => dijkstra(space, watch),
        Algorithm::AStar => a_star(space, watch),
        Algorithm::IdaStar => ida_star(space, watch),
    }
}

pub(crate) fn breadth_first<S: Space>(space: &S, watch: &mut dyn Watch) -> Searched<S::Node> {
    Inspected(&mut |_, _| {}).breadth_first(space, watch)
}

pub(crate) fn dijkstra<S: Space>(space: &S, watch: &mut dyn Watch) -> Searched<S::Node> {
    Inspected(&mut |_, _| {}).dijkstra(space, watch)
}

pub(crate) fn a_star<S: Space>(space: &S, watch: &mut dyn Watch) -> Searched<S::Node> {
    weighted_a_star(space, None, watch)
}

/// With a weight, a path that is found need not be cheapest, but is within that factor of the bound.
pub(crate) fn weighted_a_star<S: Space>(
    space: &S,
    weight: Option<Weight>,
    watch: &mut dyn Watch,
) -> Searched<S::Node> {
    Inspected(&mut |_, _| {}).a_star(space, weight, watch)
}

pub(crate) fn ida_star<S: Space>(space: &S, watch: &mut dyn Watch) -> Searched<S::Node> {
    Inspected(&mut |_, _| {}).ida_star(space, watch)
}

fn measured<N>(search: impl FnOnce(&mut Progress) -> Ending<N>) -> Searched<N> {
    let mut progress = Progress::default();
    (search(&mut progress), progress)
}

/// The first of the cheapest edges between each two nodes of a path.
pub(crate) fn edges_along<S: Space>(space: &S, path: &[S::Node]) -> Vec<Edge<S::Node>> {
    let (mut scratch, mut edges) = (space.scratch(), Vec::new());
    let cheapest = |pair: &[S::Node]| {
        edges.clear();
        space.expand(pair[0], &mut scratch, &mut edges).ok()?;
        edges
            .iter()
            .filter(|edge| edge.target == pair[1])
            .min_by_key(|edge| edge.cost)
            .copied()
    };
    path.windows(2).map_while(cheapest).collect()
}
