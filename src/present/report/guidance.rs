//! What to tell an author whose level is too slow.

use crate::diagnostic::plural;
use crate::model::state::Layout;
use crate::reference::Instance;
use crate::search::Stop;
use crate::solve::{Outcome, Stats};
use std::cmp::Reverse;

/// A search that has expanded more states than this is worth explaining.
const LONG_SEARCH: u64 = 100_000;
/// The widest parts of the state that are named.
const PARTS_NAMED: usize = 3;

/// One line on what to try after a limit has stopped a search.
pub(crate) fn next_step(instance: &Instance, outcome: &Outcome) -> Option<String> {
    let allow = match outcome.stop? {
        Stop::Time => "allow more time",
        Stop::Memory => "allow more memory",
        _ => return None,
    };
    let Some(solution) = &outcome.solution else {
        let guide = match instance.rules.guide {
            Some(_) => "make the `guide` fall more steadily on the way to the goal",
            None => "add a `guide` if the goal says little of the way there",
        };
        return Some(format!(
            "for some solution, use `--any` if you have not, {guide}, or {allow}"
        ));
    };
    let [best, bound] = [Some(solution.value(&instance.rules)), outcome.bound]
        .map(|number| number.map_or(0.0, |number| number.as_f64()));
    let proof = remedy(instance, &outcome.stats);
    Some(match best.min(bound) > 0.0 {
        true => {
            let factor = (best.max(bound) / best.min(bound) * 100.0).ceil() / 100.0;
            format!("`--within {factor}` accepts this solution; for a proof, {proof}, or {allow}")
        }
        false => format!("`--any` accepts this solution; for a proof, {proof}, or {allow}"),
    })
}

/// For a long search: what multiplies its states, and what would help.
pub(super) fn lesson(instance: &Instance, stats: &Stats) -> Option<String> {
    (stats.expanded > LONG_SEARCH).then_some(())?;
    let (rules, layout) = (&instance.rules, Layout::of_slots(instance));
    let bits = |slots: &std::ops::Range<usize>| -> u32 {
        layout.variables[slots.clone()]
            .iter()
            .map(|variable| variable.field.mask.count_ones())
            .sum()
    };
    let variables = rules
        .variables
        .iter()
        .zip(&instance.arrays)
        .map(|(variable, array)| (bits(&array.slots), format!("`{}`", variable.name)));
    let kinds = rules
        .kinds
        .iter()
        .zip(&instance.kinds)
        .map(|(kind, pieces)| {
            (
                bits(pieces),
                format!("{} of `{}`", plural(pieces.len(), "piece"), kind.name),
            )
        });
    let mut parts: Vec<(u32, String)> = variables
        .chain(kinds)
        .filter(|&(bits, _)| bits > 0)
        .collect();
    parts.sort_by_key(|&(bits, _)| Reverse(bits));
    let parts: Vec<String> = parts
        .iter()
        .take(PARTS_NAMED)
        .map(|(bits, name)| format!("{name} ({})", plural(*bits as usize, "bit")))
        .collect();
    Some(format!(
        "the states multiply with {}; to visit fewer, {}",
        parts.join(", "),
        remedy(instance, stats)
    ))
}

fn remedy(instance: &Instance, stats: &Stats) -> &'static str {
    let (rules, advice) = (&instance.rules, &instance.rules.advice);
    if !advice.dropped.is_empty() && advice.bounds.is_empty() {
        "`keep` the inherited advice that still holds"
    } else if !advice.bounds.is_empty() {
        "tighten the `bound`, or say which variables to `prefer` more or less of"
    } else if rules.maximize.is_some() {
        "state a `bound value <= …`, or say which variables to `prefer` more or less of"
    } else if stats.may_hold_errors && stats.bounds.is_empty() {
        "state a `bound`: none is derived while a move might be in error, as by leaving a range"
    } else {
        "state a `bound` on what is still to pay"
    }
}
