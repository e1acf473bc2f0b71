//! Turns told as they happened, for `verify --trace`.

use crate::diagnostic::{Sources, Span};
use crate::present::draw::{Sketch, indent};
use crate::reference::{Instance, Machine, Trace};
use serde::Serialize;
use std::fmt;

/// One move, all that happened in it, and the board after it.
#[derive(Clone, Debug, Serialize)]
pub struct TracedTurn {
    /// Its place among the moves, from 1.
    pub number: usize,
    /// The move, as `solve` prints it.
    pub label: String,
    /// What happened, in order.
    pub happenings: Vec<Happening>,
    /// How many more things happened than are listed.
    pub left_out: usize,
    /// The state after it, drawn in text. A move that is not allowed has none.
    pub picture: Option<String>,
}

/// One thing that a rule did.
#[derive(Clone, Debug, Serialize)]
pub struct Happening {
    /// The file of the rule.
    pub file: String,
    /// Its line, from 1.
    pub line: usize,
    /// How many hooks it is inside.
    pub depth: u32,
    /// What it did, as in "hero steps from (1,1) to (2,1)".
    pub text: String,
    /// Whether a `try` undid it.
    pub taken_back: bool,
}

/// Tells each of `actions` in turn, but for the first `skipped`. Only the last may be one that cannot be made.
pub(crate) fn trace(
    instance: &Instance,
    sources: &Sources,
    mut actions: impl Iterator<Item = usize>,
    skipped: usize,
) -> Vec<TracedTurn> {
    let (sketch, mut machine, mut state) = (
        Sketch::new(instance),
        Machine::new(instance),
        instance.start.clone(),
    );
    for action in actions.by_ref().take(skipped) {
        if let Ok(Ok(next)) = machine.play(&state, action) {
            state = next;
        }
    }
    let place = |span: Span| {
        let source = sources.get(span.file);
        (source.name.to_string(), source.line_of(span.start()) + 1)
    };
    let turn = |(number, action)| {
        machine.load(&state);
        let label = machine.label(action).unwrap_or_default();
        let Trace {
            happenings,
            left_out,
            ..
        } = instance.trace(&state, action);
        let happenings = happenings.into_iter().map(|happening| {
            let (file, line) = place(happening.span);
            Happening {
                file,
                line,
                depth: happening.depth,
                text: happening.text,
                taken_back: happening.is_taken_back,
            }
        });
        let picture = machine
            .play(&state, action)
            .ok()
            .and_then(Result::ok)
            .map(|next| {
                state = next;
                sketch.picture(&state)
            });
        TracedTurn {
            number,
            label,
            happenings: happenings.collect(),
            left_out,
            picture,
        }
    };
    (skipped + 1..).zip(actions).map(turn).collect()
}

impl fmt::Display for TracedTurn {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}: {}", self.number, self.label)?;
        let place = |happening: &Happening| format!("{}:{}", happening.file, happening.line);
        let width = self
            .happenings
            .iter()
            .map(|happening| place(happening).chars().count())
            .max()
            .unwrap_or(0);
        for happening in &self.happenings {
            let margin = "  ".repeat(happening.depth.min(12) as usize);
            let remark = if happening.taken_back {
                " (taken back)"
            } else {
                ""
            };
            writeln!(
                out,
                "  {:width$}  {margin}{}{remark}",
                place(happening),
                happening.text
            )?;
        }
        if self.left_out > 0 {
            writeln!(out, "  … and {} more", self.left_out)?;
        }
        out.write_str(&indent(self.picture.as_deref().unwrap_or_default(), "  "))
    }
}
