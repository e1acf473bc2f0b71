//! The exact costs of the states nearest to the goal, found by a search backwards from it.
//!
//! Every state that is nearer than the **radius** is in the table, so any other costs at least the
//! radius. A* with this heuristic is a bidirectional search: it need only get as far as the edge
//! of the table, and then goes straight to the goal (Dillenburg and Nelson, 1994).

use crate::model::state::Packed;
use crate::search::{Cost, Progress, Space, Stop, Watch};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub(crate) struct Perimeter {
    /// By the words of a state.
    costs: FxHashMap<Box<[u64]>, Cost>,
    /// Nothing if the table holds every state from which a goal can be reached.
    radius: Option<Cost>,
    bytes: usize,
}

impl Perimeter {
    /// Runs Dijkstra's algorithm until it has met about `most` states. The starts of `reversed`
    /// must be all the goals, and its edges all the single moves, backwards.
    pub fn new<const W: usize>(
        reversed: &impl Space<Node = Packed<W>>,
        most: usize,
        watch: &mut dyn Watch,
    ) -> Result<Self, Stop> {
        let entry_bytes = 64 + 2 * size_of::<Packed<W>>();
        let mut costs = FxHashMap::<Box<[u64]>, Cost>::default();
        let mut open = BTreeMap::from([(0, reversed.starts())]);
        costs.extend(open[&0].iter().map(|goal| (goal.0.into(), 0)));
        let mut scratch = reversed.scratch();
        let mut edges = Vec::new();
        let mut radius = None;
        'search: while let Some((cost, nearest)) = open.pop_first() {
            for state in nearest {
                if costs.len() > most || cost & reversed.overflow_bits() != 0 {
                    radius = Some(cost);
                    break 'search;
                } else if costs[&state.0[..]] < cost {
                    continue;
                }
                watch.check(&Progress {
                    bytes: costs.len() * entry_bytes,
                    ..Progress::default()
                })?;
                // No reversed operator is faulty.
                let _ = reversed.expand(state, &mut scratch, &mut edges);
                for edge in edges.drain(..) {
                    let cost = cost.saturating_add(edge.cost);
                    if costs.get(&edge.target.0[..]).is_none_or(|&old| cost < old) {
                        costs.insert(edge.target.0.into(), cost);
                        open.entry(cost).or_default().push(edge.target);
                    }
                }
            }
        }
        let bytes = costs.len() * entry_bytes;
        costs.retain(|_, cost| radius.is_none_or(|radius| *cost <= radius));
        Ok(Self {
            costs,
            radius,
            bytes,
        })
    }

    #[inline]
    pub fn at<const W: usize>(&self, state: &Packed<W>) -> Option<Cost> {
        self.costs.get(&state.0[..]).copied().or(self.radius)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
