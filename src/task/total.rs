//! Goals that count or add, such as `(count c in crate: c not on target) == 0`.
//!
//! A total is as low as it can be only if each of its terms is, and likewise as high. Such a goal
//! is then one small clause for each term, just as if it had been written with `all`.

use super::outcomes::{Cube, Enumerator, Outcomes};
use crate::ir::function::LEAST;
use crate::model::rules::{Binary, Binders, Expr, Fold, Op, SetOp, Value};

type Clauses = Vec<Vec<Cube>>;

/// A total that is compared with a constant.
struct Comparison<'r> {
    total: &'r Expr,
    constant: Value,
    /// Whether it fails if the total is higher than the constant, and if it is lower.
    is_ceiling: bool,
    is_floor: bool,
}

/// The clauses of `condition`, if it holds only when a total is at one end of its range, and is in
/// error in no state.
pub(super) fn at_extreme(enumerator: &mut Enumerator, condition: &Expr) -> Option<Clauses> {
    let comparison = compare(enumerator, condition)?;
    let terms: Vec<Outcomes> = match &comparison.total.op {
        Op::Size(set) => {
            let SetOp::Variable(id) = set.op else {
                return None;
            };
            let slots = enumerator.instance.arrays[id].slots.clone();
            slots.map(|slot| enumerator.values_of(slot)).collect()
        }
        Op::Fold(fold, binders, body) => match enumerator.split(binders, body, 0) {
            Some(cases) => {
                let term =
                    |input: &Vec<i64>| enumerator.outcomes(&cases.program, input, |_| true).ok();
                cases.inputs.iter().map(term).collect::<Option<_>>()?
            }
            None if *fold == Fold::Count => {
                return none_or_all(enumerator, &comparison, binders, body);
            }
            None => return None,
        },
        _ => return None,
    };
    // If neither end overflows on the way, no sum does.
    let (lowest, highest) = (at_end(&terms, Value::min)?, at_end(&terms, Value::max)?);
    let ends = [
        (lowest, comparison.is_ceiling),
        (highest, comparison.is_floor),
    ];
    let mut sought = ends
        .into_iter()
        .filter(|((total, _), is_limit)| *is_limit && *total == comparison.constant);
    sought.next().map(|((_, clauses), _)| clauses)
}

/// The total when each term is what `pick` prefers, and the clauses that say so.
fn at_end(terms: &[Outcomes], pick: fn(Value, Value) -> Value) -> Option<(Value, Clauses)> {
    let (mut total, mut clauses): (Value, Clauses) = (0, Vec::new());
    for outcomes in terms {
        let end = outcomes.iter().map(|(value, _)| *value).reduce(pick)?;
        total = total.checked_add(end).filter(|&total| total >= LEAST)?;
        let at_end = outcomes.iter().filter(|(value, _)| *value == end);
        clauses.push(at_end.map(|(_, cube)| cube.clone()).collect());
    }
    Some((total, clauses))
}

fn compare<'r>(enumerator: &Enumerator, condition: &'r Expr) -> Option<Comparison<'r>> {
    let (sides, is_equation) = match &condition.op {
        Op::Equal(sides) => (sides, true),
        Op::Binary(Binary::AtMost, sides) => (sides, false),
        _ => return None,
    };
    let is_total = |&side: &usize| {
        matches!(
            sides[side].op,
            Op::Size(_) | Op::Fold(Fold::Count | Fold::Sum, ..)
        )
    };
    (0..2).filter(is_total).find_map(|side| {
        Some(Comparison {
            total: &sides[side],
            constant: enumerator.constant(&sides[1 - side])?,
            is_ceiling: is_equation || side == 0,
            is_floor: is_equation || side == 1,
        })
    })
}

/// The same for a count whose members cannot be listed beforehand, as those of a bitset cannot.
fn none_or_all(
    enumerator: &mut Enumerator,
    comparison: &Comparison,
    binders: &Binders,
    body: &Expr,
) -> Option<Clauses> {
    let size = match (&binders.bound[..], &binders.filter) {
        ([(_, set)], None) => enumerator.constant(&Op::Size(Box::new(set.clone())).at(set.span)),
        _ => None,
    };
    let (fold, wanted) = match comparison.constant {
        0 if comparison.is_ceiling => (Fold::Any, false),
        count if comparison.is_floor && Some(count) == size => (Fold::All, true),
        _ => return None,
    };
    let condition = Op::Fold(fold, Box::new(binders.clone()), Box::new(body.clone()));
    let whole = enumerator.whole(&condition.at(body.span));
    // These stop at the first member that decides them, where a count goes on and may meet an error.
    if whole.program.may_fault() && !enumerator.is_bitset(binders) {
        return None;
    }
    let clause = enumerator.clause(&whole.program, &[], wanted).ok()?;
    Some(vec![clause])
}
