//! A problem, run backwards.
//!
//! An operator is reversed by exchanging what it changes with what that was before. A path in the
//! reversed task, read from its end, is then a sequence of real moves at the same cost; and every
//! solution is such a path, since the goals that play can reach are all [listed](super::goal_states).

use super::goal_states::{self, solid_cell};
use super::{Formula, Literal, Operator, Problem, Task, allow, fixed};
use crate::model::rules::Value;
use rustc_hash::{FxHashMap, FxHashSet};

/// The most operators that are reversed, and the most literals that the result may hold.
const MOST_OPERATORS: usize = 1 << 17;
const MOST_LITERALS: usize = 1 << 22;

pub(crate) struct Reversal {
    pub task: Task,
    /// The goals of the problem, each as a code for each variable. There is at least one.
    pub starts: Vec<Vec<u32>>,
    /// Its start.
    pub goal: Formula,
    /// The operator that each reversed one undoes.
    pub origins: Vec<u32>,
}

impl Reversal {
    /// Nothing if pieces are sorted, or if the goals or the reversed operators are too many. The
    /// operators and the goal must be the whole of the rules.
    pub fn new(problem: &Problem) -> Option<Self> {
        let task = problem.task;
        if !task.groups.is_empty() || task.operators.len() > MOST_OPERATORS {
            return None;
        }
        let starts = goal_states::list(problem).filter(|goals| !goals.is_empty())?;
        let mut reverser = Reverser::new(task);
        for index in 0..task.operators.len() {
            reverser.add(index)?;
        }
        let at_start =
            |(variable, &code): (usize, &u32)| vec![vec![Literal::is(variable, code.into())]];
        Some(Self {
            task: reverser.reversed,
            starts,
            goal: Formula {
                clauses: problem.start.iter().enumerate().map(at_start).collect(),
                is_partial: false,
            },
            origins: reverser.origins,
        })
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
        let mut left = FxHashSet::default();
        before
            .iter()
            .filter_map(cell)
            .all(|cell| left.insert(cell))
            .then_some(())?;
        let is_left_empty =
            |left: &Value| !effects.iter().any(|effect| cell(effect) == Some(*left));
        for left in before.iter().filter_map(cell).filter(is_left_empty) {
            known.extend(self.occupants[&left].iter().map(|&occupant| Literal {
                equal: false,
                ..occupant
            }));
        }
        // So no reversed move puts two on a cell, and it goes without saying that none is where one has come.
        let arrivals: Vec<Value> = effects.iter().filter_map(cell).collect();
        let is_implied = |literal: &Literal| {
            let excluded = match (literal.equal, task.size(literal.variable)) {
                (false, _) => literal.code,
                (true, 2) => 1 - literal.code,
                (true, _) => return false,
            };
            solid_cell(task, literal.variable, excluded)
                .is_some_and(|cell| arrivals.contains(&cell))
        };
        known.retain(|literal| fixed(effects, literal.variable).is_none() && !is_implied(literal));
        known.extend(effects);
        task.conjunction(known)
    }
}
