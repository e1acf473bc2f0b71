//! The state graph of a task that a technique has derived, with any number of starts.

use super::Move;
use crate::model::state::{CostScale, Packed};
use crate::search::{self, Cost, Distances, Edge, Fault, Space};
use crate::space::successors::{Flood, MacroMoves, StateTest, Tables, macro_moves};
use crate::task::Problem;
use crate::task::{Formula, Task};
use rustc_hash::FxHashMap;

pub(crate) struct TaskGraph {
    task: Task,
    /// Each is a code for each variable. There is at least one.
    starts: Vec<Vec<u32>>,
    goal: Formula,
    goal_test: StateTest,
    tables: Tables,
    macro_moves: Vec<MacroMoves>,
    overflow_bits: Cost,
}

impl TaskGraph {
    /// No operator may be faulty, and the goal must not be partial.
    pub fn new(task: Task, starts: Vec<Vec<u32>>, goal: Formula, costs: &CostScale) -> Self {
        let places = |walker: u32| starts.iter().map(|codes| codes[walker as usize]).collect();
        Self {
            macro_moves: macro_moves::collapse_from(&task, &goal, costs.overflow_bits, places),
            goal_test: StateTest::new(&task.layout, &goal),
            tables: Tables::new(&task),
            overflow_bits: costs.overflow_bits,
            task,
            starts,
            goal,
        }
    }

    /// The problem of its first start.
    pub fn problem<'a>(&'a self, costs: &'a CostScale) -> Problem<'a> {
        Problem {
            task: &self.task,
            goal: &self.goal,
            start: self.starts[0].clone(),
            costs,
        }
    }

    /// The words that a state needs.
    pub fn words(&self) -> usize {
        self.task.layout.words()
    }

    pub fn bytes(&self) -> usize {
        self.task.bytes() + self.starts.len() * self.starts[0].len() * 4
    }

    pub fn has_macro_moves(&self) -> bool {
        !self.macro_moves.is_empty()
    }

    pub fn describe_moves(&self) -> &'static str {
        if self.has_macro_moves() {
            "collapsed"
        } else {
            "tabled"
        }
    }

    /// The graph for states of `W` words.
    pub fn view<const W: usize>(&self) -> View<'_, W> {
        View { graph: self }
    }

    fn pack<const W: usize>(&self, codes: &[u32]) -> Packed<W> {
        Packed::from_words(&self.task.pack(codes))
    }
}

/// A task's graph of packed states.
#[derive(Clone, Copy)]
pub(crate) struct View<'g, const W: usize> {
    graph: &'g TaskGraph,
}

#[derive(Default)]
pub(crate) struct Scratch {
    operators: Vec<u32>,
    flood: Flood,
}

impl<const W: usize> View<'_, W> {
    /// Where each single move from a state leads, and its cost.
    pub fn single_moves(&self, state: Packed<W>) -> Vec<(Packed<W>, Cost)> {
        let mut moves = Vec::new();
        // No operator is faulty.
        let add = |target, cost, _| moves.push((target, cost));
        let _ = self.graph.tables.each_move(&state, &mut Vec::new(), add);
        moves
    }

    /// The single moves along a path.
    pub fn moves(&self, path: &[Packed<W>]) -> Vec<Move> {
        let mut moves = Vec::new();
        for (&from, edge) in path.iter().zip(search::edges_along(self, path)) {
            match self.graph.macro_moves.get(edge.label as usize) {
                Some(walks) => moves.extend(self.spell_out(walks, from, edge.target)),
                None => moves.push(Move::from(&edge)),
            }
        }
        moves
    }

    /// The cheapest single moves that one macro move can stand for, by Dijkstra's algorithm over
    /// the walker's places. One more place stands for the target.
    fn spell_out(&self, walks: &MacroMoves, from: Packed<W>, target: Packed<W>) -> Vec<Move> {
        let field = walks.field;
        let source = field.get(&from) as u32;
        let end = field.mask as u32 + 1;
        let mut distances = Distances::default();
        let mut arrivals = FxHashMap::default();
        distances.begin(end as usize + 1, source);
        while let Some((place, so_far)) = distances.settle().filter(|&(place, _)| place != end) {
            let mut here = from;
            field.set(&mut here, place.into());
            let arrive = |next: Packed<W>, cost: Cost, label| {
                let mut walked = from;
                field.set(&mut walked, field.get(&next));
                let to = match next {
                    _ if next == target => end,
                    _ if next == walked => field.get(&next) as u32,
                    _ => return,
                };
                if so_far + cost < distances.costs[to as usize] {
                    distances.offer(to, so_far + cost);
                    arrivals.insert(to, (place, Move { label, cost }));
                }
            };
            let _ = self.graph.tables.each_move(&here, &mut Vec::new(), arrive);
        }
        let back = std::iter::successors(arrivals.get(&end), |(place, _)| arrivals.get(place));
        let mut moves: Vec<Move> = back.map(|&(_, step)| step).collect();
        moves.reverse();
        moves
    }
}

impl<const W: usize> Space for View<'_, W> {
    type Node = Packed<W>;
    type Scratch<'a>
        = Scratch
    where
        Self: 'a;

    fn scratch(&self) -> Scratch {
        Scratch::default()
    }

    fn start(&self) -> Packed<W> {
        self.graph.pack(&self.graph.starts[0])
    }

    fn starts(&self) -> Vec<Packed<W>> {
        let starts = self.graph.starts.iter();
        starts.map(|codes| self.graph.pack(codes)).collect()
    }

    fn score(&self, state: Packed<W>, _: &mut Scratch) -> Result<Option<i64>, Fault> {
        Ok(self.graph.goal_test.holds(&state).then_some(0))
    }

    fn expand(
        &self,
        state: Packed<W>,
        scratch: &mut Scratch,
        edges: &mut Vec<Edge<Packed<W>>>,
    ) -> Result<(), Fault> {
        let TaskGraph {
            tables,
            macro_moves,
            goal_test,
            ..
        } = self.graph;
        if macro_moves.is_empty() {
            let add = |target, cost, label| {
                edges.push(Edge {
                    target,
                    cost,
                    label,
                })
            };
            return tables.each_move(&state, &mut scratch.operators, add);
        }
        for (walker, walks) in (0..).zip(macro_moves) {
            let wins = |state: &Packed<W>| goal_test.holds(state);
            walks.expand((tables, walker), &state, &mut scratch.flood, wins, edges)?;
        }
        Ok(())
    }

    fn overflow_bits(&self) -> Cost {
        self.graph.overflow_bits
    }
}
