//! Intervals, and what the functions of a program make of them.

use super::function::{Function, LEAST};
use super::table::Table;
use crate::limits;
use crate::model::level::Board;

/// The least and the greatest that a value can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ALL: Self = Self::new(i64::MIN, i64::MAX);
    pub const TRUTH: Self = Self::new(0, 1);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// If the two have nothing in common, the value is never used, and any will do.
    pub fn within(self, other: Self) -> Self {
        let clamp = |end: i64| end.clamp(other.low, other.high);
        Self::new(clamp(self.low), clamp(self.high))
    }

    /// Its parts, in order, each with few enough values for a word to have a bit for each.
    pub fn in_words(self) -> impl Iterator<Item = Self> {
        const BITS: i64 = 62;
        let lows = (self.low..=self.high).step_by(BITS as usize);
        lows.map(move |low| Self::new(low, self.high.min(low + BITS - 1)))
    }

    /// Its value, if it has only one.
    pub fn only(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn size(self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }
}

impl Function {
    /// The interval of its values, and whether it may have none. `cells` is that of any cell.
    pub fn outcome(
        self,
        [a, b]: [Interval; 2],
        cells: Interval,
        board: &Board,
        tables: &[Table],
    ) -> (Interval, bool) {
        let corners = |combine: fn(i128, i128) -> i128| {
            let pairs = [
                (a.low, b.low),
                (a.low, b.high),
                (a.high, b.low),
                (a.high, b.high),
            ];
            let mut ends = pairs.map(|(a, b)| combine(a.into(), b.into()));
            ends.sort_unstable();
            let fit = |end: i128| end.clamp(LEAST.into(), i64::MAX.into());
            let interval = Interval::new(fit(ends[0]) as i64, fit(ends[3]) as i64);
            (interval, fit(ends[0]) != ends[0] || fit(ends[3]) != ends[3])
        };
        let up_to = |high: usize| Interval::new(0, high as i64);
        let has_none = a.low == 0 || self.cell_operands() == 2 && b.low == 0;
        let interval = match self {
            Self::Add => return corners(|a, b| a + b),
            Self::Subtract => return corners(|a, b| a - b),
            Self::Multiply => return corners(|a, b| a * b),
            Self::Divide if b.low > 0 => return corners(i128::div_euclid),
            Self::Remainder if b.low > 0 => Interval::new(0, b.high - 1),
            Self::Min => Interval::new(a.low.min(b.low), a.high.min(b.high)),
            Self::Max => Interval::new(a.low.max(b.low), a.high.max(b.high)),
            Self::Equal | Self::Unequal | Self::Contains(_) => Interval::TRUTH,
            Self::Less | Self::AtLeast => Interval::TRUTH,
            Self::And if b.low >= 0 => Interval::new(0, b.high),
            Self::Or | Self::Xor if a.low >= 0 && b.low >= 0 => Interval::new(
                0,
                (u64::MAX >> (a.high | b.high | 1).leading_zeros()) as i64,
            ),
            Self::And | Self::Or | Self::Xor | Self::ShiftLeft | Self::ShiftRight => Interval::ALL,
            Self::ClearLowest | Self::Letter | Self::Upper | Self::Arrow => Interval::ALL,
            Self::Turn | Self::Gcd => Interval::ALL,
            Self::CountOnes | Self::TrailingZeros => up_to(64),
            Self::Component => Interval::new(-4 * limits::SIDE, 4 * limits::SIDE),
            Self::Entry => up_to(board.legend.len() - 1),
            Self::Step | Self::Displace => cells,
            Self::Position(id) => up_to(tables[id.index()].values.len().max(1) - 1),
            Self::Coordinate => {
                return (up_to(board.size[b.low as usize].max(1) - 1), has_none);
            }
            Self::Distance => return (up_to(board.size.iter().sum()), has_none),
            Self::Between => return (Interval::ALL, has_none),
            _ => return (Interval::ALL, true),
        };
        (interval, false)
    }
}
