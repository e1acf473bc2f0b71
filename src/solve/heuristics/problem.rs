//! What every heuristic, and every other method, is derived from.

use crate::model::state::{CostScale, Packed, Source};
use crate::task::{Formula, Literal, Task};

/// A task with a start and a goal.
pub(crate) struct Problem<'a> {
    pub task: &'a Task,
    pub goal: &'a Formula,
    /// The code of each variable at the start.
    pub start: Vec<u32>,
    pub costs: &'a CostScale,
}

impl Problem<'_> {
    /// The codes that a variable might have in a goal.
    pub fn goal_codes(&self, variable: u32) -> Vec<u32> {
        let allowed = self.goal.allowed(variable, self.task.size(variable));
        let codes = (0..).zip(allowed).filter(|&(_, is_allowed)| is_allowed);
        codes.map(|(code, _)| code).collect()
    }

    /// The start as a packed state.
    pub fn packed_start<const W: usize>(&self) -> Packed<W> {
        let mut state = Packed([0; W]);
        for (variable, &code) in self.task.layout.variables.iter().zip(&self.start) {
            variable.field.set(&mut state, code.into());
        }
        state
    }

    /// How many pieces the occupancy bitset of a kind holds at the start.
    pub fn members(&self, kind: usize) -> usize {
        let is_own = |source| matches!(source, Source::Occupancy(own, _) if own == kind);
        let variables = self.task.layout.variables.iter();
        variables
            .zip(&self.start)
            .filter(|&(variable, &code)| is_own(variable.source) && code == 1)
            .count()
    }
}

impl Formula {
    /// Whether its clauses hold in a state, given the code of each variable.
    pub(crate) fn holds(&self, code: impl Fn(u32) -> u32) -> bool {
        let is_met = |literal: &Literal| literal.admits(code(literal.variable));
        let has_cube = |cubes: &Vec<Vec<Literal>>| cubes.iter().any(|cube| cube.iter().all(is_met));
        self.clauses.iter().all(has_cube)
    }
}
