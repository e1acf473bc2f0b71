//! Warnings: what is declared to no purpose, and conditions that cannot hold.

use super::Checker;
use super::rule::split_conjunction;
use super::scope::{Meaning, Progress};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::rules::*;

/// The least and the greatest value that something can have.
type Interval = (i128, i128);

const ANYTHING: Interval = (i64::MIN as i128, i64::MAX as i128);

impl Checker<'_> {
    /// Warns of unused declarations. The rules must be complete.
    pub(super) fn lint(&mut self) {
        // A plain tile that no rule names is the floor, but a puzzle needs only one floor.
        let is_drawn = |tile: usize| self.rules.tiles[tile].symbol != NONE;
        let mut has_floor =
            self.rules.spellings.iter().any(|spelling| spelling.piece.is_some() && is_drawn(spelling.tile));
        for global in &self.globals {
            let Progress::Done(Ok(meaning)) = &global.progress else { continue };
            let entry = &self.index.entries[global.entry];
            let name = quoted(&entry.name);
            let unused = |help: &str| {
                Diagnostic::new(Code::Unused, format!("the {} {name} is never used", entry.sort))
                    .label(entry.declared, "declared here")
                    .help(help)
            };
            self.diagnostics.push(match meaning {
                Meaning::Variable(id) if global.is_read && !global.is_written => {
                    let variable = &self.rules.variables[*id];
                    if variable.is_clock {
                        continue;
                    }
                    Diagnostic::new(Code::NeverSet, format!("{name} is read but never set"))
                        .label(entry.declared, "this keeps its first value for ever")
                        .help("set it in a move or a hook; for a fixed value, use `param` or `def`")
                }
                _ if global.is_read => continue,
                Meaning::Tile(id) => {
                    let tile = &self.rules.tiles[*id];
                    let acts = tile.solid || tile.enter.is_some() || tile.leave.is_some();
                    // Rules can reach a tile through `.arrow` or `.number` without naming it.
                    let speaks = symbol_arrow(tile.symbol) != 0 || symbol_number(tile.symbol).is_some();
                    if acts || speaks || !std::mem::replace(&mut has_floor, true) {
                        continue;
                    }
                    unused(
                        "it acts as plain floor; name it in a rule, give it a hook, or add its symbol to the floor's",
                    )
                }
                Meaning::Variable(_) if global.is_written => unused("it is set, but no rule or output reads it"),
                Meaning::Counter(_) if global.is_written => continue,
                Meaning::Given(id) if self.rules.givens[*id].default.is_none() => continue,
                Meaning::Constant(..) | Meaning::Enum(_) | Meaning::Kind(_) => continue,
                _ => unused("use it, or delete it"),
            });
        }
    }

    /// Warns if `condition` is false whatever the state.
    pub(super) fn guard_lint(&mut self, condition: &Expr) {
        if self.is_impossible(condition) {
            self.diagnostics.push(
                Diagnostic::new(Code::AlwaysFalse, "this condition is always false")
                    .label(condition.span, "it can never hold")
                    .help("compare it with the ranges of its variables, and look for an `and` that should be an `or`"),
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
        let mut known: Vec<((bool, usize), Interval)> = Vec::new();
        let mut narrow = |subject: &Expr, (low, high): Interval| {
            let key = match &subject.op {
                Op::Read(place) if place.indices.is_empty() => (true, place.variable),
                Op::Local(id) => (false, *id),
                _ => return false,
            };
            known.push((key, (low, high)));
            let same = known.iter().filter(|(other, _)| *other == key);
            let (low, high) = same.fold(self.interval(subject), |a, (_, b)| (a.0.max(b.0), a.1.min(b.1)));
            low > high
        };
        parts.iter().any(|part| {
            self.interval(part).1 == 0
                || match &part.op {
                    Op::Or(_) => self.is_impossible(part),
                    Op::Not(inner) => narrow(inner, (0, 0)),
                    Op::Equal(sides) => {
                        narrow(&sides[0], self.interval(&sides[1])) || narrow(&sides[1], self.interval(&sides[0]))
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
            Op::Const(value) => (i128::from(*value), i128::from(*value)),
            Op::Read(place) => match self.variables[place.variable].1.as_ref().map(|variable| &variable.domain.op) {
                Some(SetOp::Range(low, high)) => (self.interval(low).0, self.interval(high).1),
                _ => ANYTHING,
            },
            Op::Not(inner) => {
                let (low, high) = self.interval(inner);
                truth(high > 0, low <= 0)
            }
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
