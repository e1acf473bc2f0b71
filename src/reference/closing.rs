//! What a puzzle prints after its last level.

use super::{Instance, Machine, Replay};
use crate::diagnostic::Diagnostic;
use crate::model::rules::{ClosingOutput, Value, Verdict};

impl Instance {
    /// What this level adds to each series. It has `solution` if it is solved, and is else unsolvable.
    pub fn closing_values(
        &self,
        output: &ClosingOutput,
        solution: Option<&Replay>,
    ) -> Result<Vec<Vec<Value>>, Diagnostic> {
        let verdict = solution.map_or(Verdict::Unsolvable, |_| Verdict::Solved);
        let mut values = Vec::new();
        for series in &output.series {
            let mut machine = Machine::new(self);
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

    /// The text, given what each level has added, in order. This instance needs no level.
    pub fn closing_text<'v>(
        &self,
        output: &ClosingOutput,
        levels: impl Iterator<Item = &'v Vec<Vec<Value>>> + Clone,
    ) -> Result<String, Diagnostic> {
        let mut machine = Machine::new(self);
        for (number, series) in output.series.iter().enumerate() {
            machine.lists[series.list] = levels
                .clone()
                .flat_map(|values| &values[number])
                .copied()
                .collect();
        }
        machine.print(&output.body, None)
    }
}
