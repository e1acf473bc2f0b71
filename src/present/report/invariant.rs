//! A parity invariant, in the words of the puzzle's author.

use crate::model::rules::{Type, Value};
use crate::model::state::Source;
use crate::reference::Instance;
use crate::solve::{Fact, Invariant};

/// The terms, and the values in one term, that the text lists.
const MOST_TERMS: usize = 12;
const MOST_VALUES: usize = 8;

/// The argument as text. It ends with a line end.
pub(super) fn text(instance: &Instance, invariant: &Invariant) -> String {
    let mut text = String::from(
        "why: no move changes whether this sum is odd or even, \
         and it is odd at the start but 0 in every goal\n",
    );
    let terms = terms(instance, invariant, MOST_VALUES);
    for (index, term) in terms.iter().take(MOST_TERMS).enumerate() {
        let sign = if index == 0 { ' ' } else { '+' };
        text += &format!("  {sign} {term}\n");
    }
    if terms.len() > MOST_TERMS {
        let more = terms.len() - MOST_TERMS;
        text += &format!("  + {more} more, which `--json` lists\n");
    }
    text
}

/// The terms of the sum, each with at most so many values.
pub(super) fn terms(instance: &Instance, invariant: &Invariant, most_values: usize) -> Vec<String> {
    let exchanges = invariant.exchanged.map(|holder| {
        let things = match variable_of(instance, holder) {
            Some(id) => format!("values of `{}`", instance.rules.variables[id].name),
            None => "pieces".into(),
        };
        format!("the fewest exchanges of two {things} that would put them all in place")
    });
    let fact = |fact| format!("1 if {}", fact_text(instance, invariant, fact, most_values));
    let facts = invariant.facts.iter().map(fact);
    exchanges.into_iter().chain(facts).collect()
}

fn fact_text(instance: &Instance, invariant: &Invariant, fact: &Fact, most: usize) -> String {
    let show = |value: Value, of: Type| instance.show(value, of, &instance.start);
    let holder = fact.subject.or(invariant.exchanged);
    let variable = holder.and_then(|holder| variable_of(instance, holder));
    let of = variable.map_or(Type::Cell, |id| instance.rules.variables[id].of);
    let shown = fact.values.iter().take(most).map(|&value| show(value, of));
    let mut values: Vec<String> = shown.collect();
    if fact.values.len() > most {
        values.push(format!("{} others", fact.values.len() - most));
    }
    let values = values.join(" or ");
    match (fact.subject, variable) {
        (Some(Source::Occupancy(kind, cell)), _) => {
            let article = if fact.values == [1] { "a" } else { "no" };
            let kind = &instance.rules.kinds[kind].name;
            format!("{article} `{kind}` is at {}", show(cell, Type::Cell))
        }
        (Some(Source::Slot(slot)), Some(id)) => {
            format!("`{}` is {values}", element_name(instance, id, slot))
        }
        (Some(Source::Slot(piece)), None) => {
            let piece = show(piece as Value, Type::Piece(None));
            format!("`{piece}` is at {values}")
        }
        (_, Some(_)) => format!("the unused value is {values}"),
        (_, None) => format!("the empty cell is {values}"),
    }
}

/// The variable of the rules that something is an element of. Nothing for a piece.
fn variable_of(instance: &Instance, source: Source) -> Option<usize> {
    let Source::Slot(slot) = source else {
        return None;
    };
    let mut arrays = instance.arrays.iter();
    arrays.position(|array| array.slots.contains(&slot))
}

fn element_name(instance: &Instance, id: usize, slot: usize) -> String {
    let variable = &instance.rules.variables[id];
    let indices = instance.arrays[id].indices(slot).into_iter();
    let shown = indices
        .zip(&variable.axes)
        .map(|(index, (.., of))| instance.show(index, *of, &instance.start));
    let shown: Vec<String> = shown.collect();
    if shown.is_empty() {
        variable.name.clone()
    } else {
        format!("{}[{}]", variable.name, shown.join(", "))
    }
}
