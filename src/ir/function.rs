//! The pure functions of a program. One definition serves for folding, for filling tables and
//! for running.

use super::encoding::{cell_of, number_of};
use super::table::{Table, TableId};
use crate::limits;
use crate::model::level::VOID;
use crate::model::rules::{self, NONE, coordinates, point};
use crate::reference::Instance;

/// The least result of arithmetic that is no overflow.
pub(crate) const LEAST: i64 = NONE + 2;

/// A function of two whole numbers. Those that need only one ignore the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    Equal,
    Unequal,
    Less,
    AtLeast,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    CountOnes,
    TrailingZeros,
    /// Clears the lowest bit that is set.
    ClearLowest,

    Divide,
    Remainder,
    Gcd,
    Lcm,
    Power,
    /// The value itself, if it is a character or a number.
    Symbol,
    Number,
    Letter,
    Upper,
    Arrow,
    /// An offset and an axis.
    Component,
    /// An offset, and 1 for a quarter turn to the left or -1 for one to the right.
    Turn,
    Combine,
    Scale,
    /// A cell's entry in the board's legend.
    Entry,
    /// A cell and an offset, following links.
    Step,
    /// A cell and an offset, on the plain grid.
    Displace,
    /// A cell and an axis.
    Coordinate,
    Between,
    Distance,
    Table(TableId),
    Contains(TableId),
    /// Where a value stands in a list, or 0 if it is not there.
    Position(TableId),
}

impl Function {
    /// Whether a processor does it in about one instruction, so that a table would not be quicker.
    pub fn is_primitive(self) -> bool {
        use Function::*;
        matches!(
            self,
            Add | Subtract | Multiply | Min | Max | Equal | Unequal | Less | AtLeast
        ) || matches!(
            self,
            And | Or | Xor | ShiftLeft | ShiftRight | CountOnes | TrailingZeros | ClearLowest
        )
    }

    /// How many of its operands, from the first, are cells.
    pub fn cell_operands(self) -> usize {
        match self {
            Self::Entry | Self::Step | Self::Displace | Self::Coordinate => 1,
            Self::Between | Self::Distance => 2,
            _ => 0,
        }
    }

    /// Its value, or nothing where the rules are in error.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64, instance: &Instance, tables: &[Table]) -> Option<i64> {
        Some(match self {
            Self::Add => fitting(a.checked_add(b))?,
            Self::Subtract => fitting(a.checked_sub(b))?,
            Self::Multiply => fitting(a.checked_mul(b))?,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::Less => (a < b).into(),
            Self::AtLeast => (a >= b).into(),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => (a as u64).wrapping_shr(b as u32) as i64,
            Self::CountOnes => a.count_ones().into(),
            Self::TrailingZeros => a.trailing_zeros().into(),
            Self::ClearLowest => a & a.wrapping_sub(1),
            Self::Step => step(instance, a, b, true),
            Self::Displace => step(instance, a, b, false),
            _ => return self.apply_compound(a, b, instance, tables),
        })
    }

    fn apply_compound(self, a: i64, b: i64, instance: &Instance, tables: &[Table]) -> Option<i64> {
        let board = instance.board();
        let gcd = || rules::gcd(a.unsigned_abs(), b.unsigned_abs()) as i64;
        let between = || (a != 0 && b != 0).then(|| cell_of(board, a) - cell_of(board, b));
        match self {
            Self::Divide => fitting(a.checked_div_euclid(b)),
            Self::Remainder => a.checked_rem_euclid(b),
            Self::Gcd => Some(gcd()),
            Self::Lcm => (a / gcd().max(1)).checked_mul(b)?.checked_abs(),
            Self::Power => fitting(a.checked_pow(b.try_into().ok()?)),
            Self::Symbol => rules::is_plain_symbol(a).then_some(a),
            Self::Number => rules::symbol_number(a),
            Self::Letter => {
                let lower = rules::symbol_character(a)
                    .and_then(|character| character.to_lowercase().next());
                Some(lower.map_or(a, |letter| letter as i64))
            }
            Self::Upper => Some(rules::symbol_upper(a)),
            Self::Arrow => Some(rules::symbol_arrow(a)),
            Self::Component => Some(coordinates(a)[b as usize]),
            Self::Turn => {
                let [x, y, z] = coordinates(a);
                Some(point(y * b, -x * b, z))
            }
            Self::Combine => offset(coordinates(a.wrapping_add(b))),
            Self::Scale => offset(coordinates(a).map(|part| part.saturating_mul(b))),
            Self::Entry if a == 0 => Some(VOID.into()),
            Self::Entry => Some(board.entry_at(a as usize - 1).into()),
            Self::Coordinate => (a != 0).then(|| coordinates(cell_of(board, a))[b as usize]),
            Self::Between => between(),
            Self::Distance => Some(coordinates(between()?).iter().map(|part| part.abs()).sum()),
            Self::Table(id) => tables[id.index()].get(a),
            Self::Contains(id) => Some(tables[id.index()].position(a).is_some().into()),
            Self::Position(id) => Some(tables[id.index()].position(a).unwrap_or(0)),
            _ => unreachable!("{self:?} has been dealt with"),
        }
    }
}

/// The number of the cell at an offset from another.
fn step(instance: &Instance, number: i64, offset: i64, follows_links: bool) -> i64 {
    if number == 0 {
        return 0;
    }
    let board = instance.board();
    let cell = cell_of(board, number);
    match follows_links
        .then(|| instance.links.get(&(cell, offset)))
        .flatten()
    {
        Some(&NONE) => 0,
        Some(&linked) => number_of(board, linked),
        None => number_of(board, board.displace(cell, offset)),
    }
}

#[inline(always)]
fn fitting(result: Option<i64>) -> Option<i64> {
    result.filter(|&value| value >= LEAST)
}

fn offset(parts @ [x, y, z]: [i64; 3]) -> Option<i64> {
    let is_short = |part: &i64| (-limits::SIDE..=limits::SIDE).contains(part);
    parts.iter().all(is_short).then(|| point(x, y, z))
}
