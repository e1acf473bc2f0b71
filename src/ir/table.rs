//! Tables of values that are fixed for a level.

use rustc_hash::FxHashMap;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TableId(pub(super) u32);

impl TableId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A value for each of a run of whole numbers. A list is a table whose run begins at 0.
#[derive(Debug, Default)]
pub(crate) struct Table {
    /// The number that the first value belongs to.
    pub first: i64,
    pub values: Vec<i64>,
    /// The least and the greatest value.
    pub low: i64,
    pub high: i64,
    /// Where each value first stands. It is filled when first needed.
    positions: OnceLock<FxHashMap<i64, i64>>,
}

impl Table {
    pub(super) fn new(first: i64, values: Vec<i64>) -> Self {
        Self {
            first,
            low: values.iter().copied().min().unwrap_or(0),
            high: values.iter().copied().max().unwrap_or(0),
            values,
            positions: OnceLock::new(),
        }
    }

    #[inline(always)]
    pub fn get(&self, number: i64) -> Option<i64> {
        let index = usize::try_from(number.wrapping_sub(self.first)).ok()?;
        self.values.get(index).copied()
    }

    /// The number that its last value belongs to.
    pub(super) fn last(&self) -> i64 {
        self.first + (self.values.len() as i64 - 1)
    }

    pub(super) fn position(&self, value: i64) -> Option<i64> {
        let positions = self.positions.get_or_init(|| {
            let numbered = self.values.iter().enumerate().rev();
            numbered.map(|(at, &value)| (value, at as i64)).collect()
        });
        positions.get(&value).copied()
    }

    /// Whether each value is 1 more than the one before.
    pub(super) fn is_consecutive(&self) -> bool {
        let follows = |pair: &[i64]| pair[0].checked_add(1) == Some(pair[1]);
        self.values.windows(2).all(follows)
    }
}
