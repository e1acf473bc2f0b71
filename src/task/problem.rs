//! A task with a start and a goal: what most techniques are derived from.

use crate::model::state::{CostScale, Source};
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

    /// The words of the start.
    pub fn packed_start(&self) -> Vec<u64> {
        self.task.pack(&self.start)
    }

    /// How many pieces the occupancy bitset of a kind holds at the start.
    pub fn members(&self, kind: usize) -> usize {
        let is_of_kind = |source| matches!(source, Source::Occupancy(other, _) if other == kind);
        let variables = self.task.layout.variables.iter();
        variables
            .zip(&self.start)
            .filter(|&(variable, &code)| is_of_kind(variable.source) && code == 1)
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
