//! What the engine asks of a graph.

use petgraph::visit::GraphBase;
use std::hash::Hash;

pub(crate) type Cost = u64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge<N> {
    pub target: N,
    pub cost: Cost,
    /// Tells parallel edges apart; the engine only carries it.
    pub label: u32,
}

/// A batch of nodes for breadth-first search.
pub(crate) struct Nodes<N> {
    pub nodes: Vec<N>,
    /// Empty, or for each node something that the graph wants to know of the edge that led there.
    pub hints: Vec<u32>,
}

impl<N> Nodes<N> {
    pub fn new(nodes: Vec<N>) -> Self {
        Self {
            nodes,
            hints: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.hints.clear();
    }
}

/// A node that the graph cannot expand or score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault;

/// A graph with a start and goals. Only the first four methods are needed; the rest are for speed.
pub(crate) trait Space: GraphBase<NodeId: Eq + Hash + Send + Sync> + Sync {
    /// Working memory for one thread.
    type Scratch<'a>: Send
    where
        Self: 'a;

    fn scratch(&self) -> Self::Scratch<'_>;

    fn start(&self) -> Self::NodeId;

    /// Appends the edges out of `node`, always in the same order.
    fn expand<'a>(
        &'a self,
        node: Self::NodeId,
        scratch: &mut Self::Scratch<'a>,
        edges: &mut Vec<Edge<Self::NodeId>>,
    ) -> Result<(), Fault>;

    /// A goal's score; nothing for any other node.
    fn score<'a>(
        &'a self,
        node: Self::NodeId,
        scratch: &mut Self::Scratch<'a>,
    ) -> Result<Option<i64>, Fault>;

    /// Whether goals differ in score, so that the search must go on past them.
    fn ranks_goals(&self) -> bool {
        false
    }

    /// Appends for each node a cost that no path from it to a goal is below, or nothing if there
    /// is no such path.
    fn bounds<'a>(
        &'a self,
        nodes: impl Iterator<Item = Self::NodeId> + Clone,
        _scratch: &mut Self::Scratch<'a>,
        bounds: &mut Vec<Option<Cost>>,
    ) {
        bounds.extend(nodes.map(|_| Some(0)));
    }

    /// Bits that are set in a sum of two costs only if it has overflowed.
    fn overflow_bits(&self) -> Cost {
        1 << 63
    }

    /// Appends the targets of the edges out of all `parents`, in order. A fault names its node.
    ///
    /// Given hints, it may leave out an edge that is on no node's first shortest path. It may also
    /// add nodes that `fence` rules out.
    fn successors<'a>(
        &'a self,
        parents: &Nodes<Self::NodeId>,
        scratch: &mut Self::Scratch<'a>,
        children: &mut Nodes<Self::NodeId>,
    ) -> Result<(), usize> {
        let mut edges = Vec::new();
        for (index, &node) in parents.nodes.iter().enumerate() {
            self.expand(node, scratch, &mut edges)
                .map_err(|Fault| index)?;
            children
                .nodes
                .extend(edges.drain(..).map(|edge| edge.target));
        }
        Ok(())
    }

    /// False only if none of `nodes` is a goal or faulty.
    fn may_hold_goal(&self, _nodes: &[Self::NodeId]) -> bool {
        true
    }

    /// If every node has a number below some limit that is worth a flat table: that limit.
    fn dense_size(&self) -> Option<usize> {
        None
    }

    /// May set, in a clear table with a bit for each number, those of nodes that no edge leads to.
    fn fence(&self, _seen: &mut [u64]) {}

    /// A node's number. Asked only if there is a `dense_size`.
    fn number(&self, _node: Self::NodeId) -> u32 {
        0
    }

    fn numbered(&self, _number: u32) -> Self::NodeId {
        self.start()
    }
}
