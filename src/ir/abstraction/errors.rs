//! Shows that some of the rules are in error in no state at all.
//!
//! Each action is run once on a state of which only the ranges are known. If no way through it can
//! end in error, and all its loops [come to an end](super::termination), then no real run is in
//! error either.

use super::termination::loops_end;
use super::tracker::Tracker;
use super::{by_slots, possible_values};
use crate::diagnostic::Span;
use crate::ir::Effort;
use crate::model::rules::Walk;
use crate::model::state::Layout;
use crate::reference::Instance;
use std::sync::Arc;

/// The instructions that may be run for one proof.
const MOST_WORK: u64 = 1 << 22;

/// A part of the rules.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// With all that they set off, and with `never`.
    Moves,
    /// With what is maximised.
    Goal,
    Never,
}

/// False if it cannot be shown. `layout` has one variable for each slot.
pub(crate) fn is_error_free(instance: &Arc<Instance>, layout: &Layout, part: Part) -> bool {
    prove_error_free(instance, layout, part).is_ok()
}

/// The same. A failure gives the rule that might be in error, if one is to blame.
pub(crate) fn prove_error_free(
    instance: &Arc<Instance>,
    layout: &Layout,
    part: Part,
) -> Result<(), Option<Span>> {
    let rules = &instance.rules;
    let code = match part {
        Part::Moves => Walk::of_moves(rules),
        Part::Goal => Walk::of_exprs(
            rules,
            rules
                .goal
                .iter()
                .chain(rules.maximize.iter().map(|(value, _)| value)),
        ),
        Part::Never => Walk::of_exprs(rules, &rules.never),
    };
    if !loops_end(instance, code) {
        return Err(None);
    }
    let target = by_slots(instance, Effort::UNMETERED);
    let (program, inputs) = match part {
        Part::Moves => (
            target.one_move(true),
            (0..instance.actions.len() as i64)
                .map(|action| vec![action])
                .collect(),
        ),
        Part::Goal => (target.score(), vec![Vec::new()]),
        Part::Never => (target.permit(), vec![Vec::new()]),
    };
    let mut tracker = Tracker::new(program, &possible_values(instance, layout));
    let holds = inputs.iter().all(|input| {
        tracker.run(input, None).is_ok() && !tracker.may_fault && tracker.work < MOST_WORK
    });
    holds.then_some(()).ok_or(tracker.suspect)
}
