//! What can be told of a level's moves without listing them as operators.
//!
//! Some analyses run the level's program on abstract values in place of numbers, so that one run
//! stands for a great many states. The others read the typed rules.

mod counting;
mod dominance;
mod errors;
mod goal_distance;
mod homes;
mod known;
mod permutations;
mod ranges;
mod relaxation;
mod slice;
mod termination;
mod tracker;
mod unary;

pub(crate) use counting::moves_to_go;
pub(crate) use dominance::resources;
pub(crate) use errors::{Part, is_error_free, prove_error_free};
pub(crate) use goal_distance::{Agenda, Conjunction, agenda_distance, goal_distance};
pub(crate) use homes::Homes;
pub(crate) use permutations::{Permutation, Permutations};
pub(crate) use relaxation::{KnownMoves, Relaxation, Relaxer};
pub(crate) use slice::{Slice, slice};

use crate::ir::{Effort, Storage, Target, encode};
use crate::model::rules::{NONE, Node, Op, Type, Walk};
use crate::model::state::{Layout, Variable};
use crate::reference::{Domain, Instance};
use known::Known;
use ranges::Ranges;
use std::sync::Arc;
use tracker::Tracker;

/// The most values of a slot that are gone through one by one.
pub(crate) const MOST_VALUES: u64 = 1 << 16;

/// A value that `maximize` is above in no state, and 0 if there is no `maximize`. `layout` has one
/// variable for each slot.
pub(crate) fn top_score(instance: &Arc<Instance>, layout: &Layout) -> i64 {
    let Some((value, _)) = &instance.rules.maximize else {
        return 0;
    };
    // A range that is too tight is an error, which the search has to find. It must not cap the answer.
    let (rules, is_written) = (&instance.rules, instance.rules.written_variables());
    let is_amount =
        |id: usize| is_written[id] && matches!(rules.variables[id].of, Type::Int | Type::Decimal);
    let mut read = Walk::of_exprs(rules, [value]).filter_map(Node::op);
    if read.any(|op| matches!(op, Op::Read(place) if is_amount(place.variable)))
        && !is_error_free(instance, layout, Part::Moves)
    {
        return i64::MAX;
    }
    let program = by_slots(instance, Effort::UNMETERED).score();
    let endings = Tracker::new(program, &possible_values(instance, layout)).run(&[], None);
    let scores = endings
        .iter()
        .flatten()
        .filter_map(|ending| ending.output.first());
    let by_running = scores.map(|score| score.high).max().unwrap_or(i64::MAX);
    by_running.min(i64::try_from(Ranges::new(instance).of(value).high).unwrap_or(i64::MAX))
}

/// What to lower for, so that a program asks for each slot that it reads or writes.
fn by_slots(instance: &Arc<Instance>, effort: Effort) -> Target<'_> {
    let storage = Storage::Symbolic {
        bitsets: &[],
        is_relative: false,
        tests_limbs: true,
    };
    Target {
        instance,
        storage,
        effort,
    }
}

/// What each slot can hold in any state. `layout` has one variable for each.
fn possible_values(instance: &Instance, layout: &Layout) -> Vec<Known> {
    let board = instance.board();
    let possible = |(Variable { domain, .. }, of): (&Variable, Type)| match of {
        Type::Cell => Known::between(domain.code(NONE).is_none().into(), board.volume() as i64),
        Type::Int | Type::Decimal
            if domain.size() > MOST_VALUES
                && let Domain::Range(first, count) = **domain =>
        {
            Known::between(first, first.saturating_add_unsigned(count - 1))
        }
        _ if domain.size() > MOST_VALUES => Known::ANYTHING,
        _ => {
            let each = domain
                .values()
                .map(|value| Known::exactly(encode(board, value, of)));
            each.reduce(Known::join).unwrap_or(Known::ANYTHING)
        }
    };
    layout
        .variables
        .iter()
        .zip(instance.slot_types())
        .map(possible)
        .collect()
}
