//! Finds moves that no level ever allows.

use super::{Explored, Mechanic};
use crate::diagnostic::{Code, Diagnostic};
use crate::reference::Instance;
use crate::search::Stop;
use crate::solve::Session;
use std::sync::Arc;

/// The states of each level that are looked through for a move: a few of all, then more.
const SURVEYS: [usize; 2] = [1_000, 200_000];

/// Warns of those of the moves `suspects` that are legal in no state of any of `instances`.
/// It says nothing unless every level could be explored to its end.
pub(crate) fn never_applied(
    session: &Session,
    instances: &[Arc<Instance>],
    mut suspects: Vec<usize>,
) -> Vec<Diagnostic> {
    let mut unfinished: Vec<&Arc<Instance>> = instances.iter().collect();
    for most_states in SURVEYS {
        for instance in std::mem::take(&mut unfinished) {
            if suspects.is_empty() {
                return Vec::new();
            }
            let Ok(explored) = Explored::new(session, instance, most_states) else {
                return Vec::new();
            };
            suspects.retain(|&rule| !explored.ever_uses(Mechanic::Move(rule)));
            match explored.stop {
                None => {}
                Some(Stop::Budget) if most_states == SURVEYS[0] => unfinished.push(instance),
                Some(_) => return Vec::new(),
            }
        }
    }
    let rules = instances.first().map(|instance| &instance.rules);
    let warning = |rule: usize| {
        let rule = &rules?.moves[rule];
        let warning = Diagnostic::new(
            Code::NeverApplied,
            format!("the move `{}` never applies in any level", rule.name),
        )
        .label(
            rule.span,
            "it is refused in every state that play can reach",
        )
        .help("look for a mistake in its conditions, add a level that needs it, or delete it");
        Some(warning)
    };
    suspects.into_iter().filter_map(warning).collect()
}
