//! What every heuristic, and every other method, is derived from.

use crate::ground::{Formula, Task};
use crate::state::{CostScale, Source};

/// A task with a start and a goal.
pub(crate) struct Problem<'a> {
    pub task: &'a Task,
    pub goal: &'a Formula,
    /// The code of each variable at the start.
    pub start: Vec<u32>,
    pub costs: &'a CostScale,
}

impl Problem<'_> {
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
