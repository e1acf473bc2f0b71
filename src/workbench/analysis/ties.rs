//! `ties first`: the answer is the first of the best solutions, as a judge may ask.

use super::{Best, Explored};
use crate::diagnostic::Diagnostic;
use crate::model::rules::Verdict;
use crate::reference::Instance;
use crate::solve::{Outcome, Session};
use std::sync::Arc;

/// Solves a level. If its rules ask for the first best solution, that is the one in the outcome; and if
/// a limit keeps it from being found, the level is not solved.
pub(crate) fn solve_with_ties(
    session: &Session,
    instance: &Arc<Instance>,
) -> Result<Outcome, Diagnostic> {
    let mut outcome = session.solve(instance)?;
    if !instance.rules.wants_first || outcome.verdict != Verdict::Solved {
        return Ok(outcome);
    }
    let explored = Explored::for_best(session, instance)?;
    if explored.stop.is_some() {
        (outcome.verdict, outcome.stop) = (Verdict::Unknown, explored.stop);
        outcome.bound = outcome
            .solution
            .as_ref()
            .map(|best| best.value(&instance.rules));
        return Ok(outcome);
    }
    let first = Best::new(&explored)?.and_then(|best| best.solutions().next());
    let missing = || instance.internal_error("a level that was solved has no best solution");
    outcome.solution = Some(first.ok_or_else(missing)??);
    Ok(outcome)
}
