//! Claims about moves that are written out: `after`, `wins` and `fails`.

use super::expected_board::first_difference;
use super::{Case, Ruling};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::rules::Aftermath;
use crate::present::draw::Sketch;
use crate::reference::Machine;
use crate::solve::Outcome;
use crate::workbench::analysis::{Ending, Reading};

impl Case<'_> {
    /// An `after`.
    pub(super) fn after(
        &self,
        text: &str,
        place: Span,
        aftermath: &Aftermath,
    ) -> Result<Ruling, Diagnostic> {
        let instance = self.instance;
        let reading = Reading::new(instance, text)?;
        if let Some(misstep) = reading.misstep(instance, text, inside_quotes(place)) {
            return Ok(Ruling::Fails(misstep));
        }
        let (end, sketch) = (&reading.replay.end, Sketch::new(instance));
        let failure = match aftermath {
            Aftermath::Condition(condition) => {
                let mut machine = Machine::new(instance);
                machine.load(end);
                let is_false = machine.evaluate(condition)? == 0;
                is_false.then(|| {
                    self.failure(
                        "the condition is false after these moves",
                        "this does not hold",
                    )
                })
            }
            Aftermath::Board(expected) => {
                let row =
                    first_difference(&instance.rules, expected, &sketch.board_text(end, |_| None));
                row.map(|row| {
                    self.failure(
                        "these moves lead to another board",
                        format!("row {row} differs"),
                    )
                })
            }
        };
        Ok(failure.map_or(Ruling::Holds, |failure| {
            Ruling::Fails(failure.note(format!("they end at\n{}", sketch.picture(end))))
        }))
    }

    /// A `wins` or a `fails`. Under `maximize` there is an outcome, and only its value wins.
    pub(super) fn moves(
        &self,
        text: &str,
        place: Span,
        should_win: bool,
        outcome: Option<&Outcome>,
    ) -> Result<Ruling, Diagnostic> {
        let (instance, reading) = (self.instance, Reading::new(self.instance, text)?);
        let (rules, replay) = (&instance.rules, &reading.replay);
        let misstep = reading.misstep(instance, text, inside_quotes(place));
        let ranked = outcome.filter(|_| rules.maximize.is_some() && reading.ending == Ending::Goal);
        let better = ranked
            .and_then(|outcome| outcome.solution.as_ref())
            .filter(|best| best.optimum > replay.optimum);
        Ok(Ruling::Fails(match (reading.ending, misstep, better) {
            // A slip of the pen must not pass for moves that fail.
            (Ending::Unknown, Some(misstep), _) => misstep,
            (_, Some(misstep), _) if should_win => misstep,
            (Ending::Short, ..) if should_win => self
                .failure("these moves do not reach the goal", "this does not hold")
                .note(
                    format!(
                        "they end at\n{}",
                        Sketch::new(instance).picture(&replay.end)
                    )
                    .trim_end(),
                ),
            (_, _, Some(best)) if should_win => {
                let finding = format!("these moves reach only the value {}", replay.value(rules));
                self.showing(
                    self.failure(&finding, "this does not hold"),
                    "the solution found",
                    best,
                )
            }
            (_, _, Some(_)) => return Ok(Ruling::Holds),
            _ if ranked.is_some_and(|outcome| outcome.stop.is_some()) => {
                return Ok(Ruling::Undecided(ranked.and_then(|outcome| outcome.stop)));
            }
            (Ending::Goal | Ending::Overrun, ..) if !should_win => self.showing(
                self.failure("these moves win", "this does not hold"),
                "the win",
                replay,
            ),
            _ => return Ok(Ruling::Holds),
        }))
    }
}

fn inside_quotes(string: Span) -> Span {
    string.part(1, string.range().len().saturating_sub(2))
}
