//! Searches from the goals to the start.
//!
//! An operator is reversed by exchanging what it changes with what that was before. A path in the
//! reversed task, read from its end, is then a sequence of real moves at the same cost; and every
//! solution is such a path, since the goals that play can reach are all [listed](super::goal_states).
//! The reversed task is a task like any other, so it gets macro moves, heuristics and symmetries
//! of its own. In Sokoban it pulls the crates, and meets far fewer dead ends in some levels.
//!
//! The operators and the goal must be the whole of the rules, and no pieces may be sorted.

use super::goal_states::{self, solid_cell};
use super::task_graph::{Move, TaskGraph};
use super::{Guidance, Guided};
use crate::model::rules::Value;
use crate::model::state::{CostScale, with_width};
use crate::search::{self, Searched, Stop, Watch};
use crate::solve::heuristics::{Perimeter, Problem};
use crate::task::{Formula, Literal, Operator, Task, allow, fixed};
use rustc_hash::FxHashMap;

/// The most operators that are reversed, and the most literals that the result may hold.
const MOST_OPERATORS: usize = 1 << 17;
const MOST_LITERALS: usize = 1 << 22;

/// A problem, reversed.
pub(crate) struct Backward {
    pub graph: TaskGraph,
    /// The operator that each reversed one undoes.
    origins: Vec<u32>,
}

impl Backward {
    /// Nothing if the goals or the reversed operators are too many.
    pub fn new(problem: &Problem) -> Option<Self> {
        let task = problem.task;
        if !task.groups.is_empty() || task.operators.len() > MOST_OPERATORS {
            return None;
        }
        let goals = goal_states::list(problem).filter(|goals| !goals.is_empty())?;
        let mut reverser = Reverser::new(task);
        for index in 0..task.operators.len() {
            reverser.add(index)?;
        }
        let at_start =
            |(variable, &code): (usize, &u32)| vec![vec![Literal::is(variable, code.into())]];
        let start = Formula {
            clauses: problem.start.iter().enumerate().map(at_start).collect(),
            is_partial: false,
        };
        Some(Self {
            graph: TaskGraph::new(reverser.reversed, goals, start, problem.costs),
            origins: reverser.origins,
        })
    }

    /// The problem that its heuristics are derived from.
    pub fn problem<'a>(&'a self, costs: &'a CostScale) -> Problem<'a> {
        self.graph.problem(costs)
    }

    /// Runs A* from the goals, and gives the moves in the order of play.
    pub fn search(&self, guidance: &Guidance, watch: &mut dyn Watch) -> Searched<Move> {
        with_width!(self.graph.words(), W => {
            let space = self.graph.view::<W>();
            let guided = Guided { space, guidance };
            let (ending, progress) = search::weighted_a_star(&guided, guidance.weight, watch);
            let moves = |path| self.forwards(space.moves(&guided.real_path(path)));
            (ending.map(moves), progress)
        })
    }

    /// The costs of about `states` states nearest to the goals. Nothing if it has macro moves, which
    /// pass over states.
    pub fn perimeter(
        &self,
        states: usize,
        watch: &mut dyn Watch,
    ) -> Result<Option<Perimeter>, Stop> {
        if self.graph.has_macro_moves() {
            return Ok(None);
        }
        with_width!(self.graph.words(), W => Perimeter::new(&self.graph.view::<W>(), states, watch))
            .map(Some)
    }

    /// The real moves that some reversed ones stand for.
    fn forwards(&self, moves: Vec<Move>) -> Vec<Move> {
        let real = |step: Move| Move {
            label: self.origins[step.label as usize],
            ..step
        };
        moves.into_iter().rev().map(real).collect()
    }
}

struct Reverser<'a> {
    task: &'a Task,
    /// For each cell, every way for a solid piece to be on it.
    occupants: FxHashMap<Value, Vec<Literal>>,
    reversed: Task,
    origins: Vec<u32>,
}

impl<'a> Reverser<'a> {
    fn new(task: &'a Task) -> Self {
        let mut occupants: FxHashMap<Value, Vec<Literal>> = FxHashMap::default();
        for variable in 0..task.layout.variables.len() as u32 {
            for code in 0..task.size(variable) {
                if let Some(cell) = solid_cell(task, variable, code) {
                    let literal = Literal::is(variable as usize, code.into());
                    occupants.entry(cell).or_default().push(literal);
                }
            }
        }
        Self {
            task,
            occupants,
            reversed: task.without_operators(),
            origins: Vec::new(),
        }
    }

    /// Adds the reverses of one operator. Nothing if they are too many.
    fn add(&mut self, index: usize) -> Option<()> {
        let task = self.task;
        let operator = &task.operators[index];
        let conditions = task.conditions(operator);
        // A variable that is set without being read could have had any code before.
        let mut befores = vec![Vec::new()];
        for effect in task.effects(operator) {
            let codes = match fixed(conditions, effect.variable) {
                Some(code) => code..code + 1,
                None => 0..task.size(effect.variable),
            };
            if befores.len() * codes.len() + self.origins.len() > MOST_OPERATORS {
                return None;
            }
            let earlier = std::mem::take(&mut befores);
            for code in codes.filter(|&code| allow(conditions, effect.variable, code)) {
                let literal = [Literal { code, ..*effect }];
                befores.extend(earlier.iter().map(|rest| [rest, &literal[..]].concat()));
            }
        }
        for mut before in befores {
            let Some(after) = self.after(operator, &before) else {
                continue;
            };
            before.retain(|literal| !after.contains(literal));
            if !before.is_empty() {
                self.reversed.push(operator, &after, &before);
                self.origins.push(index as u32);
            }
        }
        (self.reversed.literals.len() <= MOST_LITERALS).then_some(())
    }

    /// All that is known to hold after an operator, given what it changed. Nothing if that cannot hold.
    fn after(&self, operator: &Operator, before: &[Literal]) -> Option<Vec<Literal>> {
        let task = self.task;
        let effects = task.effects(operator);
        let mut known = task.conditions(operator).to_vec();
        // Where a solid piece was, no other was. If another came there, the effects say so.
        let cell = |literal: &Literal| solid_cell(task, literal.variable, literal.code);
        let is_left_empty = |left: &Value| !effects.iter().any(|own| cell(own) == Some(*left));
        for left in before.iter().filter_map(cell).filter(is_left_empty) {
            known.extend(self.occupants[&left].iter().map(|&occupant| Literal {
                equal: false,
                ..occupant
            }));
        }
        known.retain(|literal| fixed(effects, literal.variable).is_none());
        known.extend(effects);
        task.conjunction(known)
    }
}
