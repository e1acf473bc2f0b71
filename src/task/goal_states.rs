//! Lists the states that meet a goal.
//!
//! The list holds every goal that play can reach, and perhaps some that it cannot. Only states
//! that no play could lead to are left out: those with two solid pieces on one cell, or with
//! another number of some kind of piece than operators can leave.

use crate::model::rules::{NONE, Value};
use crate::model::state::Source;
use crate::task::Problem;
use crate::task::{Task, fixed};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most choices that are tried, and the most goals that are worth searching from.
const MOST_CHOICES: usize = 1 << 18;
const MOST_GOALS: usize = 1 << 12;
/// The most variables, since each takes a frame on the stack.
const MOST_VARIABLES: usize = 1 << 10;

/// Each goal as a code for each variable. Nothing if there are too many.
pub(super) fn list(problem: &Problem) -> Option<Vec<Vec<u32>>> {
    let task = problem.task;
    if problem.start.len() > MOST_VARIABLES {
        return None;
    }
    let variables = 0..problem.start.len() as u32;
    let mut choices: Vec<_> = variables
        .map(|variable| (variable, problem.goal_codes(variable)))
        .collect();
    choices.sort_by_key(|(_, codes)| codes.len());
    let mut tallies = FxHashMap::default();
    for (variable, _) in &choices {
        if let Source::Occupancy(kind, _) = task.layout.variables[*variable as usize].source {
            let tally = tallies.entry(kind).or_insert_with(|| Tally {
                unplaced: keeps_count(task, kind).then(|| problem.members(kind)),
                undecided: 0,
            });
            tally.undecided += 1;
        }
    }
    let mut lister = Lister {
        problem,
        state: problem.start.clone(),
        taken: FxHashSet::default(),
        tallies,
        choices_left: MOST_CHOICES,
        goals: Vec::new(),
    };
    lister.choose(&choices)?;
    Some(lister.goals)
}

/// Whether every operator fills as many cells of a kind's bitset as it empties.
fn keeps_count(task: &Task, kind: usize) -> bool {
    task.operators.iter().all(|operator| {
        let mut change = 0;
        for effect in task.effects(operator) {
            let source = task.layout.variables[effect.variable as usize].source;
            if matches!(source, Source::Occupancy(other, _) if other == kind) {
                let Some(before) = fixed(task.conditions(operator), effect.variable) else {
                    return false;
                };
                change += i64::from(effect.code) - i64::from(before);
            }
        }
        change == 0
    })
}

/// The cell on which a variable with this code puts a solid piece, if any.
pub(super) fn solid_cell(task: &Task, variable: u32, code: u32) -> Option<Value> {
    match task.layout.variables[variable as usize].source {
        Source::Occupancy(_, cell) => (code == 1).then_some(cell),
        _ if task.exclusive[variable as usize] => {
            Some(task.value(variable, code)).filter(|&cell| cell != NONE)
        }
        _ => None,
    }
}

/// How far the choices have got with one occupancy bitset.
#[derive(Clone, Copy)]
struct Tally {
    /// The members that still need a cell, if their number is known.
    unplaced: Option<usize>,
    undecided: usize,
}

impl Tally {
    /// The tally once another cell has this code, if the members can then all be placed.
    fn after(self, code: u32) -> Option<Self> {
        let undecided = self.undecided - 1;
        let unplaced = match self.unplaced {
            Some(count) => Some(count.checked_sub(code as usize)?),
            None => None,
        };
        (unplaced <= Some(undecided)).then_some(Self {
            unplaced,
            undecided,
        })
    }
}

struct Lister<'a> {
    problem: &'a Problem<'a>,
    state: Vec<u32>,
    /// The cells that the choices so far put solid pieces on.
    taken: FxHashSet<Value>,
    tallies: FxHashMap<usize, Tally>,
    choices_left: usize,
    goals: Vec<Vec<u32>>,
}

impl Lister<'_> {
    /// Tries each code for the first variable of `choices`, and then the rest.
    fn choose(&mut self, choices: &[(u32, Vec<u32>)]) -> Option<()> {
        let task = self.problem.task;
        let Some(((variable, codes), rest)) = choices.split_first() else {
            if self
                .problem
                .goal
                .holds(|variable| self.state[variable as usize])
            {
                self.goals.push(self.state.clone());
            }
            return (self.goals.len() <= MOST_GOALS).then_some(());
        };
        let tally = match task.layout.variables[*variable as usize].source {
            Source::Occupancy(kind, _) => Some((kind, self.tallies[&kind])),
            _ => None,
        };
        for &code in codes {
            self.choices_left = self.choices_left.checked_sub(1)?;
            if let Some((kind, before)) = tally {
                let Some(after) = before.after(code) else {
                    continue;
                };
                self.tallies.insert(kind, after);
            }
            let cell = solid_cell(task, *variable, code);
            if cell.is_some_and(|cell| !self.taken.insert(cell)) {
                continue;
            }
            self.state[*variable as usize] = code;
            self.choose(rest)?;
            if let Some(cell) = cell {
                self.taken.remove(&cell);
            }
        }
        self.tallies.extend(tally);
        Some(())
    }
}
