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
    fn score<'a>(&'a self, node: Self::NodeId, scratch: &mut Self::Scratch<'a>) -> Result<Option<i64>, Fault>;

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

    /// Appends the targets of the edges out of all `nodes`, in order. A fault names its node.
    fn successors<'a>(
        &'a self,
        nodes: &[Self::NodeId],
        scratch: &mut Self::Scratch<'a>,
        targets: &mut Vec<Self::NodeId>,
    ) -> Result<(), usize> {
        let mut edges = Vec::new();
        for (index, &node) in nodes.iter().enumerate() {
            self.expand(node, scratch, &mut edges).map_err(|Fault| index)?;
            targets.extend(edges.drain(..).map(|edge| edge.target));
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

    /// A node's number. Asked only if there is a `dense_size`.
    fn number(&self, _node: Self::NodeId) -> u32 {
        0
    }

    fn numbered(&self, _number: u32) -> Self::NodeId {
        self.start()
    }
}
