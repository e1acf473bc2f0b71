//! Goals that count or add, such as `(count c in crate: c not on target) == 0`.
//!
//! A total is as low as it can be only if each of its terms is, and likewise as high. Such a goal
//! is then one small clause for each term, just as if it had been written with `all`.

use super::survey::{Case, Cube, Surveyor};
use crate::rules::{Binary, Binders, Expr, Fold, Op, SetOp, Value};

/// A total that is compared with a constant.
struct Comparison<'r> {
    total: &'r Expr,
    constant: Value,
    /// Whether it fails if the total is higher than the constant, and if it is lower.
    is_ceiling: bool,
    is_floor: bool,
}

/// The clauses of `condition`, if it holds only when a total is at one end of its range.
pub(super) fn at_extreme(surveyor: &mut Surveyor, condition: &Expr) -> Option<Vec<Vec<Cube>>> {
    let comparison = compare(surveyor, condition)?;
    let terms: Result<Vec<_>, _> = match &comparison.total.op {
        Op::Size(set) => {
            let SetOp::Variable(id) = set.op else {
                return None;
            };
            let slots = surveyor.instance.arrays[id].slots.clone();
            slots
                .map(|slot| surveyor.outcomes(|machine| machine.get(slot).map(Some)))
                .collect()
        }
        Op::Fold(fold, binders, body) => {
            let Some(cases) = surveyor.cases(binders) else {
                return (*fold == Fold::Count)
                    .then(|| none_or_all(surveyor, &comparison, binders, body))?;
            };
            let term = |case: &Case| {
                surveyor.outcomes(|machine| {
                    if case.enter(machine)? {
                        machine.eval(body)
                    } else {
                        Ok(0)
                    }
                    .map(Some)
                })
            };
            cases.iter().map(term).collect()
        }
        _ => return None,
    };
    let terms = terms.ok()?;
    let at_end = |pick: fn(Value, Value) -> Value| {
        let (mut total, mut clauses): (Value, Vec<_>) = (0, Vec::new());
        for outcomes in &terms {
            let end = outcomes.iter().map(|(value, _)| *value).reduce(pick)?;
            total = total.checked_add(end)?;
            clauses.push(
                outcomes
                    .iter()
                    .filter(|(value, _)| *value == end)
                    .map(|(_, cube)| cube.clone())
                    .collect(),
            );
        }
        (total == comparison.constant).then_some(clauses)
    };
    let lowest = at_end(Value::min).filter(|_| comparison.is_ceiling);
    lowest.or_else(|| at_end(Value::max).filter(|_| comparison.is_floor))
}

fn compare<'r>(surveyor: &Surveyor, condition: &'r Expr) -> Option<Comparison<'r>> {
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
        let (is_ceiling, is_floor) = (is_equation || side == 0, is_equation || side == 1);
        Some(Comparison {
            total: &sides[side],
            constant: surveyor.constant(&sides[1 - side])?,
            is_ceiling,
            is_floor,
        })
    })
}

/// The same for a count whose members cannot be listed beforehand, as those of a crowd cannot.
fn none_or_all(
    surveyor: &mut Surveyor,
    comparison: &Comparison,
    binders: &Binders,
    body: &Expr,
) -> Option<Vec<Vec<Cube>>> {
    let size = match (&binders.bound[..], &binders.filter) {
        ([(_, set)], None) => surveyor.constant(&Op::Size(Box::new(set.clone())).at(set.span)),
        _ => None,
    };
    let (fold, wanted) = match comparison.constant {
        0 if comparison.is_ceiling => (Fold::Any, false),
        count if comparison.is_floor && Some(count) == size => (Fold::All, true),
        _ => return None,
    };
    let condition = Op::Fold(fold, Box::new(binders.clone()), Box::new(body.clone())).at(body.span);
    surveyor
        .clause(&Case::default(), &condition, wanted)
        .ok()
        .map(|clause| vec![clause])
}
