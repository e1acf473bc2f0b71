//! What the engine asks of a graph.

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

/// The sum of two costs, each a few totals side by side with one of `overflow_bits` above each.
///
/// A total that outgrows its bits stays at its overflow bit, and those below it become 0. The sum
/// then still compares rightly with every cost that fits.
#[inline(always)]
pub(crate) fn add_costs(first: Cost, second: Cost, overflow_bits: Cost) -> Cost {
    let sum = (first & !overflow_bits) + (second & !overflow_bits);
    match (sum | first | second) & overflow_bits {
        0 => sum,
        overflowed => (sum >> overflowed.ilog2() | 1) << overflowed.ilog2(),
    }
}

/// A node that the graph cannot expand or score.
///
/// It has no edges. A search ends on it only if it is cheaper than every goal that has the
/// [top score](Space::top_score). So every algorithm comes to the same ending.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault;

/// A graph with a start, costs and goals. Any `petgraph` graph can be [made one](super::Search).
///
/// That is all that the engine needs. The methods that have defaults are extras: edges in batches,
/// a heuristic, and numbers for the nodes of a dense graph.
pub(crate) trait Space: Sync {
    type Node: Copy + Eq + Hash + Send + Sync;

    /// Working memory for one thread.
    type Scratch<'a>: Send
    where
        Self: 'a;

    fn scratch(&self) -> Self::Scratch<'_>;

    fn start(&self) -> Self::Node;

    /// A goal's score; nothing for any other node.
    fn score<'a>(
        &'a self,
        node: Self::Node,
        scratch: &mut Self::Scratch<'a>,
    ) -> Result<Option<i64>, Fault>;

    /// Appends the edges out of `node`, in the same order every time.
    fn expand<'a>(
        &'a self,
        node: Self::Node,
        scratch: &mut Self::Scratch<'a>,
        edges: &mut Vec<Edge<Self::Node>>,
    ) -> Result<(), Fault>;

    /// All the nodes that a path may begin at. Only Dijkstra's algorithm and A* ask for these.
    fn starts(&self) -> Vec<Self::Node> {
        vec![self.start()]
    }

    /// Whether goals differ in score, so that the search must go on past them.
    fn ranks_goals(&self) -> bool {
        false
    }

    /// No goal scores more, so the search ends at the first that scores so much.
    fn top_score(&self) -> i64 {
        if self.ranks_goals() {
            i64::MAX
        } else {
            i64::MIN
        }
    }

    /// False only if no node is a [`Fault`].
    fn may_fault(&self) -> bool {
        true
    }

    /// Appends an admissible estimate for each node: a cost that no path from it to a goal is
    /// below. A dead end, which has no such path, may get none.
    fn heuristic<'a>(
        &'a self,
        nodes: impl Iterator<Item = Self::Node> + Clone,
        _scratch: &mut Self::Scratch<'a>,
        estimates: &mut Vec<Option<Cost>>,
    ) {
        estimates.extend(nodes.map(|_| Some(0)));
    }

    /// True only if the heuristic has no estimate for a node. It takes far less time than that.
    fn is_plainly_dead(&self, _node: Self::Node) -> bool {
        false
    }

    /// Bits that are set in a sum of two costs only if it has overflowed.
    fn overflow_bits(&self) -> Cost {
        1 << 63
    }

    /// Appends the targets of the edges out of all `parents`, in order. A fault names its node.
    ///
    /// It may leave out an edge from a node to itself and, given hints, any that is on no node's first
    /// shortest path.
    fn successors<'a>(
        &'a self,
        parents: &Nodes<Self::Node>,
        scratch: &mut Self::Scratch<'a>,
        children: &mut Nodes<Self::Node>,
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
    fn may_hold_goal<'a>(
        &'a self,
        _nodes: &[Self::Node],
        _scratch: &mut Self::Scratch<'a>,
    ) -> bool {
        true
    }

    /// If every node has a number below some limit that is worth a flat table: that limit.
    fn dense_size(&self) -> Option<usize> {
        None
    }

    /// In a dense graph that is a plain maze: what each edge adds to a node's number, in order. Every
    /// node has all these edges, but for those that lead into the [fence](Self::fence).
    fn strides(&self) -> Option<&[u32]> {
        None
    }

    /// May set, in a clear table with a bit for each number, those of nodes that no edge leads to.
    fn fence(&self, _seen: &mut [u64]) {}

    /// A node's number. Asked only if there is a `dense_size`.
    fn number(&self, _node: Self::Node) -> u32 {
        0
    }

    fn numbered(&self, _number: u32) -> Self::Node {
        self.start()
    }
}
