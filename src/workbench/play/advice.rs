//! What a search says of a position in a game.

use crate::diagnostic::Diagnostic;
use crate::model::rules::{Value, Verdict};
use crate::reference::{Instance, State};
use crate::solve::Session;
use std::sync::Arc;

/// What is known of the way on from the present state.
pub(crate) enum Outlook {
    Pending,
    /// The rest of a best solution and, under `maximize`, the value that it reaches.
    Plan {
        actions: Vec<usize>,
        value: Value,
    },
    Lost,
    Unknown,
    /// The search met an error in the rules.
    Faulty(Diagnostic),
}

/// Solves a level from `start`. The session must share no tables with other levels, since those
/// are built for their true starts.
pub(crate) fn outlook(session: &Session, instance: &Instance, start: State) -> Outlook {
    let onward = Instance::new(Arc::clone(&instance.rules), instance.level.clone());
    let outcome = onward.and_then(|mut onward| {
        onward.start = start;
        session.solve(&Arc::new(onward))
    });
    match outcome.map(|outcome| (outcome.verdict, outcome.solution)) {
        Ok((Verdict::Solved, Some(solution))) => Outlook::Plan {
            actions: solution.actions,
            value: solution.optimum,
        },
        Ok((Verdict::Unsolvable, _)) => Outlook::Lost,
        Ok(_) => Outlook::Unknown,
        Err(error) => Outlook::Faulty(error),
    }
}
