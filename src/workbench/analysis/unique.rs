//! Whether the best solutions differ in the moves that count.

use super::Best;
use crate::diagnostic::Diagnostic;
use crate::reference::Machine;
use petgraph::graph::{EdgeIndex, NodeIndex};
use rustc_hash::FxHashSet;

/// The beginning of a best solution, whose counted moves so far are the first solution's.
struct Prefix {
    /// The prefix that is one move shorter, and that move.
    last: Option<(usize, EdgeIndex)>,
    node: NodeIndex,
    /// How many counted moves it has.
    matched: usize,
}

impl Best<'_> {
    /// A best solution that differs from the first in its moves of the rules `counted`, if there is
    /// one. Two moves are the same if they have one label and lead to one state.
    ///
    /// Every path in this graph can be completed to a best solution. So it is enough to follow all
    /// paths for as long as they agree with the first, and to complete one that ceases to.
    pub fn differing_in(&self, counted: &[usize]) -> Result<Option<Vec<EdgeIndex>>, Diagnostic> {
        let explored = self.explored;
        let mut machine = Machine::new(explored.instance);
        let mut identity = |edge: EdgeIndex| -> Result<Option<(String, NodeIndex)>, Diagnostic> {
            let action = explored.edge_label(&explored.graph[edge]).action;
            let is_counted = counted.contains(&explored.instance.actions[action].rule);
            let Some((from, to)) = explored.graph.edge_endpoints(edge).filter(|_| is_counted)
            else {
                return Ok(None);
            };
            machine.load(&explored.state(from));
            Ok(Some((machine.label(action)?, to)))
        };
        let mut first = Vec::new();
        for edge in self.first_path() {
            first.extend(identity(edge)?);
        }

        let mut prefixes = vec![Prefix {
            last: None,
            node: self.start,
            matched: 0,
        }];
        let mut seen = FxHashSet::default();
        let mut index = 0;
        while let Some(&Prefix { node, matched, .. }) = prefixes.get(index) {
            if self.graph[node] == 0 && matched < first.len() {
                return Ok(Some(self.complete(&prefixes, index)));
            }
            for (edge, next) in self.onward(node) {
                let made = identity(edge)?;
                let differs = made.is_some() && made.as_ref() != first.get(matched);
                let matched = matched + usize::from(made.is_some());
                if differs || seen.insert((next, matched)) {
                    prefixes.push(Prefix {
                        last: Some((index, edge)),
                        node: next,
                        matched,
                    });
                }
                if differs {
                    return Ok(Some(self.complete(&prefixes, prefixes.len() - 1)));
                }
            }
            index += 1;
        }
        Ok(None)
    }

    /// A prefix, and then the fewest moves to a goal.
    fn complete(&self, prefixes: &[Prefix], index: usize) -> Vec<EdgeIndex> {
        let back =
            std::iter::successors(prefixes[index].last, |&(before, _)| prefixes[before].last);
        let mut path: Vec<EdgeIndex> = back.map(|(_, edge)| edge).collect();
        path.reverse();
        let mut node = prefixes[index].node;
        while let Some((edge, next)) = self
            .onward(node)
            .find(|&(_, next)| self.graph[next] < self.graph[node])
        {
            path.push(edge);
            node = next;
        }
        path
    }
}
