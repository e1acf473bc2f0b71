//! A state graph with some moves, such as walking, folded away.

use super::Explored;
use crate::diagnostic::{nearest, quoted};
use crate::model::rules::Rules;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeFiltered;

/// The states in groups. Within a group, the folded moves lead from any state to any other.
pub(crate) struct Folding {
    /// The states of each group, in order. Groups are in the order of their first states.
    pub groups: Vec<Vec<NodeIndex>>,
    /// The group of each state.
    group_of: Vec<usize>,
    moves: Vec<usize>,
}

impl Folding {
    /// With no `moves`, each state is a group.
    pub fn new(explored: &Explored, moves: &[usize]) -> Self {
        let folded = EdgeFiltered::from_fn(&explored.graph, |edge| {
            let action = explored.edge_label(edge.weight()).action;
            moves.contains(&explored.instance.actions[action].rule)
        });
        let mut groups = kosaraju_scc(&folded);
        groups.iter_mut().for_each(|group| group.sort_unstable());
        groups.sort_unstable();
        let mut group_of = vec![0; explored.graph.node_count()];
        for (number, group) in groups.iter().enumerate() {
            group
                .iter()
                .for_each(|node| group_of[node.index()] = number);
        }
        Self {
            groups,
            group_of,
            moves: moves.to_vec(),
        }
    }

    /// The numbers of the moves with these names. A failure says what is wrong.
    pub fn moves_named<'a>(
        rules: &Rules,
        wanted: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<usize>, String> {
        let names: Vec<&str> = rules.moves.iter().map(|rule| rule.name.as_str()).collect();
        let unknown = |name| {
            let hint = match nearest(name, names.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("it has {}", names.join(", ")),
            };
            format!("this puzzle has no move {}; {hint}", quoted(name))
        };
        wanted
            .map(|name| {
                names
                    .iter()
                    .position(|declared| *declared == name)
                    .ok_or_else(|| unknown(name))
            })
            .collect()
    }

    pub fn group_of(&self, node: NodeIndex) -> usize {
        self.group_of[node.index()]
    }

    /// Whether an edge of the move `rule` is folded away. One that cannot be walked back is not.
    pub fn hides(&self, rule: usize, from: NodeIndex, to: NodeIndex) -> bool {
        self.moves.contains(&rule) && self.group_of(from) == self.group_of(to)
    }
}
