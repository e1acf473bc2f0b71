//! What a puzzle prints after its last level.

use super::{Instance, Machine, Replay};
use crate::diagnostic::Diagnostic;
use crate::model::rules::{ClosingOutput, Value, Verdict};

impl ClosingOutput {
    /// What one level adds to each series. It has `solution` if it is solved, and is else unsolvable.
    pub fn values(
        &self,
        instance: &Instance,
        solution: Option<&Replay>,
    ) -> Result<Vec<Vec<Value>>, Diagnostic> {
        let verdict = solution.map_or(Verdict::Unsolvable, |_| Verdict::Solved);
        let mut values = Vec::new();
        for series in &self.series {
            let mut machine = Machine::new(instance);
            if let (Some(solution), Some(_)) = (solution, series.verdict) {
                machine.load(&solution.end);
                machine.solution = Some(solution);
            }
            let counts = series.verdict.is_none_or(|wanted| wanted == verdict);
            values.push(if counts {
                machine.members(&series.values)?
            } else {
                Vec::new()
            });
        }
        Ok(values)
    }

    /// The text, given what each level has added, in order. `blank` is an instance with no level.
    pub fn print<'v>(
        &self,
        blank: &Instance,
        levels: impl Iterator<Item = &'v Vec<Vec<Value>>> + Clone,
    ) -> Result<String, Diagnostic> {
        let mut machine = Machine::new(blank);
        for (number, series) in self.series.iter().enumerate() {
            machine.lists[series.list] = levels
                .clone()
                .flat_map(|values| &values[number])
                .copied()
                .collect();
        }
        machine.print(&self.body, None)
    }
}
