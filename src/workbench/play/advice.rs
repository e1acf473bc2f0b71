//! What a search says of a position in a game.

use crate::diagnostic::Diagnostic;
use crate::model::rules::{Number, Rules, Verdict};
use crate::reference::{Instance, Replay, State};
use crate::solve::Session;
use std::sync::Arc;

/// What is known of the way on from the present state.
pub(crate) enum Outlook {
    Pending,
    /// The rest of a solution.
    Plan {
        actions: Vec<usize>,
        /// Its [`score`], counted from where the search began.
        score: Vec<Number>,
        /// Whether it is proved that none is better.
        is_best: bool,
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
        Ok((verdict, Some(solution))) => Outlook::Plan {
            score: score(&instance.rules, &solution),
            actions: solution.actions,
            is_best: verdict == Verdict::Solved,
        },
        Ok((Verdict::Unsolvable, _)) => Outlook::Lost,
        Ok(_) => Outlook::Unknown,
        Err(error) => Outlook::Faulty(error),
    }
}

/// All that ranks a solution, most important first: any value to `maximize`, then each objective.
pub(super) fn score(rules: &Rules, replay: &Replay) -> Vec<Number> {
    let value = rules.maximize.as_ref().map(|_| replay.value(rules));
    let totals = rules.objectives.iter();
    let totals = totals.map(|&counter| replay.total(rules, counter));
    value.into_iter().chain(totals).collect()
}
