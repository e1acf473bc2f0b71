//! Warnings of conditions that can never hold.

use super::identity::is_foreign_symbol;
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::lang::check::declaration::split_conjunction;
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree;
use crate::model::rules::*;
use rustc_hash::FxHashMap;

/// The least and the greatest value that something can have.
type Interval = (i128, i128);

const ANYTHING: Interval = (i64::MIN as i128, i64::MAX as i128);

/// The parts of a conjunction that are compared with each other.
const MOST_COMPARED: usize = 64;

impl Checker<'_> {
    /// Warns of a `goal also` that is at odds with an earlier part of the goal.
    pub fn goal_lint(&mut self) {
        let goal = &self.rules.goal[..self.rules.goal.len().min(MOST_COMPARED)];
        let is_reported = |part: &Expr| {
            let covers = |span: Span| {
                span.file == part.span.file && span.range().contains(&part.span.start())
            };
            self.diagnostics
                .iter()
                .any(|report| report.code == Code::AlwaysFalse && report.span().is_some_and(covers))
        };
        let Some((earlier, later)) = clash(goal).filter(|(_, later)| !is_reported(later)) else {
            return;
        };
        self.diagnostics.push(
            Diagnostic::new(Code::AlwaysFalse, "this goal can never hold")
                .label(later.span, "this cannot hold")
                .label(earlier.span, "together with this")
                .help("to change an inherited goal, write `replace goal`; to have been somewhere, set a `flag` there"),
        );
    }

    /// Checks a condition that may be a plain `false` on purpose, as in `require false`.
    pub fn outright(&mut self, written: &tree::Expr) -> Checked<Expr> {
        let condition = self.condition(written)?;
        if !matches!(written.kind, tree::ExprKind::Bool(false)) {
            self.guard_lint(&condition);
        }
        Ok(condition)
    }

    /// Refuses a first value that is outside a variable's range in every level.
    pub fn fits_range(&mut self, id: usize, initial: &Expr) -> Checked<()> {
        let Some(Variable {
            name,
            domain:
                Set {
                    op: SetOp::Range(low, high),
                    span,
                },
            ..
        }) = &self.variables[id].1
        else {
            return Ok(());
        };
        let (least, most) = self.interval(initial);
        if most >= self.interval(low).0 && least <= self.interval(high).1 {
            return Ok(());
        }
        let error = Diagnostic::new(
            Code::OutOfRange,
            format!("the first value of {} is outside its range", quoted(name)),
        )
        .label(initial.span, "the first value")
        .label(*span, "the range");
        Err(self.report(error.help("widen the range, or start inside it")))
    }

    /// Warns if `condition` is false whatever the state.
    pub fn guard_lint(&mut self, condition: &Expr) {
        if self.diagnostics.len() <= 2 * crate::limits::ERRORS && self.is_impossible(condition) {
            self.diagnostics.push(
                Diagnostic::new(Code::AlwaysFalse, "this condition is always false")
                    .label(condition.span, "it can never hold")
                    .help(
                        "a variable never leaves its range, a piece is on one tile at a time and never on a solid one, and a cell's symbol is its tile's; \
                         or should an `and` be an `or`?",
                    ),
            );
        }
    }

    /// Narrows each plain variable by the parts of a conjunction, and looks for an empty range.
    fn is_impossible(&self, condition: &Expr) -> bool {
        if let Op::Or(sides) = &condition.op {
            return sides.iter().all(|side| self.is_impossible(side));
        }
        let mut parts = Vec::new();
        split_conjunction(condition.clone(), &mut parts);
        if clash(&parts[..parts.len().min(MOST_COMPARED)]).is_some() {
            return true;
        }
        let mut known: FxHashMap<(bool, usize), Interval> = FxHashMap::default();
        let mut narrow = |subject: &Expr, (low, high): Interval| {
            let key = match &subject.op {
                Op::Read(place) if place.indices.is_empty() => (true, place.variable),
                Op::Local(id) => (false, *id),
                _ => return false,
            };
            let range = known.entry(key).or_insert_with(|| self.interval(subject));
            *range = (range.0.max(low), range.1.min(high));
            let (low, high) = *range;
            low > high
        };
        parts.iter().any(|part| {
            self.interval(part).1 == 0
                || match &part.op {
                    Op::Or(_) => self.is_impossible(part),
                    Op::Not(inner) => narrow(inner, (0, 0)),
                    Op::Equal(sides) => {
                        narrow(&sides[0], self.interval(&sides[1]))
                            || narrow(&sides[1], self.interval(&sides[0]))
                    }
                    Op::Binary(order @ (Binary::Less | Binary::AtMost), sides) => {
                        let gap = i128::from(*order == Binary::Less);
                        narrow(&sides[0], (ANYTHING.0, self.interval(&sides[1]).1 - gap))
                            || narrow(&sides[1], (self.interval(&sides[0]).0 + gap, ANYTHING.1))
                    }
                    _ => narrow(part, (1, 1)),
                }
        })
    }

    fn interval(&self, expr: &Expr) -> Interval {
        let truth = |may_fail: bool, may_hold: bool| (i128::from(!may_fail), i128::from(may_hold));
        match &expr.op {
            Op::Literal(value) => (i128::from(*value), i128::from(*value)),
            Op::Read(place) => match self.variables[place.variable]
                .1
                .as_ref()
                .map(|variable| &variable.domain.op)
            {
                Some(SetOp::Range(low, high)) => (self.interval(low).0, self.interval(high).1),
                _ => ANYTHING,
            },
            Op::PieceOn(_, tile) if self.rules.tiles[*tile].is_always_solid() => (0, 0),
            Op::Not(inner) => {
                let (low, high) = self.interval(inner);
                truth(high > 0, low <= 0)
            }
            Op::Equal(sides) if is_foreign_symbol(&self.rules, sides) => (0, 0),
            Op::Equal(sides) => {
                let (a, b) = (self.interval(&sides[0]), self.interval(&sides[1]));
                truth(a != b || a.0 != a.1, a.0 <= b.1 && b.0 <= a.1)
            }
            Op::Binary(function, sides) => {
                let (a, b) = (self.interval(&sides[0]), self.interval(&sides[1]));
                match function {
                    Binary::Add => (a.0 + b.0, a.1 + b.1),
                    Binary::Subtract => (a.0 - b.1, a.1 - b.0),
                    Binary::Less => truth(a.1 >= b.0, a.0 < b.1),
                    Binary::AtMost => truth(a.1 > b.0, a.0 <= b.1),
                    _ => ANYTHING,
                }
            }
            _ => ANYTHING,
        }
    }
}

/// Two parts of a conjunction that cannot both hold, the earlier first.
fn clash(parts: &[Expr]) -> Option<(&Expr, &Expr)> {
    let mut pairs = parts
        .iter()
        .enumerate()
        .flat_map(|(index, later)| parts[..index].iter().map(move |earlier| (earlier, later)));
    pairs.find(|(earlier, later)| are_at_odds(earlier, later) || are_at_odds(later, earlier))
}

/// Whether two parts of a conjunction cannot both hold, by what they say of where something is.
fn are_at_odds(one: &Expr, other: &Expr) -> bool {
    match (&one.op, &other.op) {
        (Op::PieceOn(a, first), Op::PieceOn(b, second))
        | (Op::CellOn(a, first), Op::CellOn(b, second)) => a.is_same_as(b) && first != second,
        (Op::PieceOn(piece, _), Op::Equal(sides)) => match (&sides[0].op, &sides[1].op) {
            (Op::Position(absent), Op::Literal(NONE)) => piece.is_same_as(absent),
            _ => false,
        },
        (Op::PieceOn(a, first), Op::Not(inner)) => {
            matches!(&inner.op, Op::PieceOn(b, second) if a.is_same_as(b) && first == second)
        }
        _ => false,
    }
}
