//! The exact costs of the states nearest to the goal, found by a search backwards from it.
//!
//! Every state that is nearer than the **radius** is in the table, so any other costs at least the
//! radius. A* with this heuristic is a bidirectional search: it need only get as far as the edge
//! of the table, and then goes straight to the goal (Dillenburg and Nelson, 1994).

use super::backward::Backward;
use super::databases;
use crate::model::state::{Packed, with_width};
use crate::solve::guided::Heuristic;
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};

use crate::search::{Cost, Progress, Space, Stop, Watch, add_costs};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Builds a perimeter of one of the sizes in the tuning.
pub(super) struct Surround {
    pub rung: usize,
}

struct Perimeter {
    /// The words in a state.
    words: usize,
    /// By the words of a state.
    costs: FxHashMap<Box<[u64]>, Cost>,
    /// Nothing if the table holds every state from which a goal can be reached.
    radius: Option<Cost>,
    bytes: usize,
}

impl Technique for Surround {
    fn name(&self) -> &'static str {
        "perimeter"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::Forward,
            Property::Grounded,
            Property::Whole,
            Property::SingleMoves,
            Property::FreeChoice,
        ]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        let level = plan.level();
        let applies = level.layout().varying() > 1
            && (self.rung == 0 || plan.guidance().heuristic::<Perimeter>().is_some())
            && situation.levels_sharing_tables() == 1;
        let smaller: usize = situation.tuning.perimeters[..self.rung].iter().sum();
        applies.then(|| databases::price_of_rung(1, plan, situation) + 4 * smaller as u64)
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let backward = plan.problem().and_then(|problem| Backward::new(&problem));
        // Macro moves pass over states.
        let Some(Backward { graph, .. }) =
            backward.filter(|backward| !backward.graph.has_macro_moves())
        else {
            return Ok(Improvement::None);
        };
        let (words, states) = (
            graph.words(),
            context.situation.tuning.perimeters[self.rung],
        );
        let perimeter = with_width!(words, W => Perimeter::new(&graph.view::<W>(), words, states, context.monitor))?;
        let start = plan.start();
        let others = plan
            .guidance()
            .heuristics()
            .iter()
            .map(|other| other.height(&start));
        let is_highest = others.max() < Some(perimeter.estimate(&start).unwrap_or(Cost::MAX));
        Ok(Improvement::heuristic(is_highest.then_some(perimeter)))
    }
}

impl Perimeter {
    /// Runs Dijkstra's algorithm until it has met about `most` states. The starts of `reversed`
    /// must be all the goals, and its edges all the single moves, backwards.
    fn new<const W: usize>(
        reversed: &impl Space<Node = Packed<W>>,
        words: usize,
        most: usize,
        watch: &mut dyn Watch,
    ) -> Result<Self, Stop> {
        let entry_bytes = 64 + 2 * size_of::<Packed<W>>();
        let mut costs = FxHashMap::<Box<[u64]>, Cost>::default();
        let mut open = BTreeMap::from([(0, reversed.starts())]);
        costs.extend(open[&0].iter().map(|goal| (goal.0[..words].into(), 0)));
        let mut scratch = reversed.scratch();
        let mut edges = Vec::new();
        let mut radius = None;
        'search: while let Some((cost, nearest)) = open.pop_first() {
            for state in nearest {
                if costs.len() > most || cost & reversed.overflow_bits() != 0 {
                    radius = Some(cost);
                    break 'search;
                } else if costs[&state.0[..words]] < cost {
                    continue;
                }
                watch.check(&Progress {
                    bytes: costs.len() * entry_bytes,
                    ..Progress::default()
                })?;
                // No reversed operator is faulty.
                let _ = reversed.expand(state, &mut scratch, &mut edges);
                for edge in edges.drain(..) {
                    let cost = add_costs(cost, edge.cost, reversed.overflow_bits());
                    if costs
                        .get(&edge.target.0[..words])
                        .is_none_or(|&old| cost < old)
                    {
                        costs.insert(edge.target.0[..words].into(), cost);
                        open.entry(cost).or_default().push(edge.target);
                    }
                }
            }
        }
        let bytes = costs.len() * entry_bytes;
        costs.retain(|_, cost| radius.is_none_or(|radius| *cost <= radius));
        Ok(Self {
            words,
            costs,
            radius,
            bytes,
        })
    }
}

impl Heuristic for Perimeter {
    #[inline]
    fn estimate(&self, state: &[u64]) -> Option<Cost> {
        self.costs
            .get(&state[..self.words])
            .copied()
            .or(self.radius)
    }

    fn describe(&self) -> Vec<String> {
        vec!["perimeter".into()]
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}
