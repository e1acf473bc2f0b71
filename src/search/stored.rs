//! The nodes that a search has stored, for checking its result.

use super::{Ending, Searched, Space, Stop, Watch, Weight};
use super::{best_first, breadth_first, deepening, measured};

/// What a search holds when it has found a best path, or that there is none.
pub(crate) struct Stored<'a, N> {
    pub count: usize,
    /// A node by its index, which is below `count`.
    pub node: &'a dyn Fn(usize) -> N,
    /// The nodes before this index were expanded: each successor is stored too, or is a dead end.
    pub expanded: usize,
    pub contains: &'a dyn Fn(N) -> bool,
    /// Whether the search found no goal.
    pub is_exhausted: bool,
}

/// Looks at what a search has stored, before that is freed.
pub(crate) type Inspect<'a, N> = &'a mut dyn FnMut(&Stored<N>, &mut dyn Watch);

/// Searches whose stored nodes are inspected if they come to a conclusion.
pub(crate) struct Inspected<'a, N>(pub Inspect<'a, N>);

impl<N> Inspected<'_, N> {
    pub fn breadth_first(self, space: &impl Space<Node = N>, watch: &mut dyn Watch) -> Searched<N> {
        measured(|progress| breadth_first::search(space, watch, progress, self.0))
    }

    pub fn dijkstra(self, space: &impl Space<Node = N>, watch: &mut dyn Watch) -> Searched<N> {
        measured(|progress| best_first::search(space, false, None, watch, progress, self.0))
    }

    pub fn ida_star(self, space: &impl Space<Node = N>, watch: &mut dyn Watch) -> Searched<N> {
        measured(|progress| deepening::search(space, watch, progress, self.0))
    }

    pub fn a_star(
        self,
        space: &impl Space<Node = N>,
        weight: Option<Weight>,
        watch: &mut dyn Watch,
    ) -> Searched<N> {
        measured(|progress| best_first::search(space, true, weight, watch, progress, self.0))
    }
}

impl<N> Ending<N> {
    /// Whether it proves something of the cheapest path.
    pub(super) fn is_conclusive(&self) -> bool {
        matches!(
            self,
            Self::Found(_) | Self::Exhausted | Self::Stopped(Stop::GoodEnough, _)
        )
    }
}
