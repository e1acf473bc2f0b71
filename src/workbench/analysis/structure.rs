//! What can be reached from where: dead ends, bottlenecks, and ways round a mechanic.

use super::explore::{LabelId, follow};
use super::{Explored, Mechanic};
use crate::diagnostic::Diagnostic;
use crate::model::rules::Value;
use crate::reference::Replay;
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::{Bfs, EdgeFiltered, EdgeRef, Reversed, VisitMap, Visitable};

impl Explored<'_> {
    /// The states from which no goal can be reached, nearest the start first.
    /// In an incomplete graph, those for which that is already certain.
    pub fn dead_ends(&self) -> Vec<NodeIndex> {
        let unexplored = self.graph.node_indices().skip(self.expanded);
        self.cut_off_from(self.goals.iter().copied().chain(unexplored))
    }

    /// Whether no dead end comes before this one. In an incomplete graph, that is certain only if
    /// each earlier state has been seen to lead to a goal.
    pub fn is_first_dead_end(&self, node: NodeIndex) -> bool {
        // Under `maximize`, a goal that has been seen may be outdone, and is then no goal.
        let knows_goals = self.instance.rules.maximize.is_none();
        let goals = self.goals.iter().copied().filter(|_| knows_goals);
        self.stop.is_none() || self.cut_off_from(goals).first() == Some(&node)
    }

    /// The states that lead to none of `targets`, in order.
    fn cut_off_from(&self, targets: impl Iterator<Item = NodeIndex>) -> Vec<NodeIndex> {
        let backwards = Reversed(&self.graph);
        let mut search = Bfs {
            stack: targets.collect(),
            discovered: backwards.visit_map(),
        };
        for &node in &search.stack {
            search.discovered.visit(node);
        }
        let mut alive = 0;
        // Once every state has been found, the edges that are left can add nothing.
        while alive + search.stack.len() < self.graph.node_count()
            && search.next(backwards).is_some()
        {
            alive += 1;
        }
        self.graph
            .node_indices()
            .filter(|node| !search.discovered.is_visited(node))
            .collect()
    }

    /// The states that every solution passes through, the start and the goal aside, each as the
    /// number of moves of `path` that reach it. `path` must be a solution that repeats no state.
    ///
    /// These are the dominators of the goals, and they all lie on `path`. Its states are opened one
    /// by one, flooding from each through the states off the path; a state cannot be avoided just
    /// when no flood has got beyond it by its turn. That is one pass and a word for each state.
    pub fn bottlenecks(&self, path: &[EdgeIndex]) -> Vec<usize> {
        const UNSEEN: u32 = u32::MAX;
        let later = path
            .iter()
            .map(|edge| self.graph.raw_edges()[edge.index()].target());
        let nodes: Vec<NodeIndex> = std::iter::once(NodeIndex::new(0)).chain(later).collect();
        // How far along the path each state is; 0 for one off it that has been flooded.
        let mut progress = vec![UNSEEN; self.graph.node_count()];
        nodes
            .iter()
            .zip(0..)
            .for_each(|(node, moves)| progress[node.index()] = moves);
        self.goals
            .iter()
            .for_each(|goal| progress[goal.index()] = path.len() as u32);
        let (mut found, mut furthest) = (Vec::new(), 0);
        for (moves, &node) in nodes.iter().enumerate().take(path.len()) {
            if moves > 0 && furthest == moves {
                found.push(moves);
            }
            let mut flood = std::collections::VecDeque::from([node]);
            while let Some(node) = flood.pop_front().filter(|_| furthest < path.len()) {
                for next in self.graph.neighbors(node) {
                    if progress[next.index()] == UNSEEN {
                        progress[next.index()] = 0;
                        flood.push_back(next);
                    }
                    furthest = furthest.max(progress[next.index()] as usize);
                }
            }
        }
        found
    }

    /// A solution of fewest moves that does not use `mechanic`, if the graph holds one.
    pub fn solution_without(&self, mechanic: Mechanic) -> Result<Option<Replay>, Diagnostic> {
        self.solution_by(|label, _| !self.uses(self.edge_label(label), mechanic))
    }

    /// A solution of fewest moves with no state that `is_shunned`, if the graph holds one.
    pub fn solution_avoiding(
        &self,
        mut is_shunned: impl FnMut(&[Value]) -> Result<bool, Diagnostic>,
    ) -> Result<Option<Replay>, Diagnostic> {
        let shunned = self
            .graph
            .node_indices()
            .map(|node| is_shunned(&self.state(node)));
        let shunned = shunned.collect::<Result<Vec<bool>, _>>()?;
        match shunned[0] {
            true => Ok(None),
            false => self.solution_by(|_, target| !shunned[target.index()]),
        }
    }

    /// A solution of fewest moves by the edges that are allowed, given their labels and targets.
    fn solution_by(
        &self,
        is_allowed: impl Fn(&LabelId, NodeIndex) -> bool,
    ) -> Result<Option<Replay>, Diagnostic> {
        let without =
            EdgeFiltered::from_fn(&self.graph, |edge| is_allowed(edge.weight(), edge.target()));
        let mut search = Bfs::new(&without, NodeIndex::new(0));
        let mut parents = vec![NodeIndex::end(); self.graph.node_count()];
        loop {
            let waiting = search.stack.len();
            let Some(mut node) = search.next(&without) else {
                return Ok(None);
            };
            search
                .stack
                .range(waiting - 1..)
                .for_each(|found| parents[found.index()] = node);
            if !self.is_goal(node) {
                continue;
            }
            let mut actions = Vec::new();
            while node.index() > 0 {
                let parent = parents[node.index()];
                let edge = self
                    .graph
                    .edges(parent)
                    .find(|edge| edge.target() == node && is_allowed(edge.weight(), node));
                actions.extend(edge.map(|edge| self.edge_label(edge.weight()).action));
                node = parent;
            }
            return follow(self.instance, actions.into_iter().rev()).map(Some);
        }
    }
}
