//! The costs in a pattern database. Reading them is mostly waiting for memory, so they are kept small.

use crate::search::prefetch;

/// The entry of a state from which no goal can be reached. Larger costs are cut to just below it.
pub(super) const DEAD_END: u16 = u16::MAX;

/// A cost for each abstract state: one byte each, for as long as they all fit.
pub(super) enum Entries {
    /// Each cost plus 1, so that a table of zeros is all dead ends.
    Narrow(Vec<u8>),
    Wide(Vec<u16>),
}

fn widened(entry: u8) -> u16 {
    u16::from(entry).wrapping_sub(1)
}

impl Entries {
    pub fn dead_ends(size: usize) -> Self {
        Self::Narrow(vec![0; size])
    }

    pub fn has_room_for(&self, cost: u16) -> bool {
        cost < u8::MAX.into() || matches!(self, Self::Wide(_))
    }

    pub fn into_wide(self) -> Vec<u16> {
        match self {
            Self::Narrow(entries) => entries.into_iter().map(widened).collect(),
            Self::Wide(entries) => entries,
        }
    }

    /// There must be [room](Self::has_room_for) for `cost`.
    #[inline(always)]
    pub fn set(&mut self, state: u32, cost: u16) {
        match self {
            Self::Narrow(entries) => entries[state as usize] = cost as u8 + 1,
            Self::Wide(entries) => entries[state as usize] = cost,
        }
    }

    #[inline(always)]
    pub fn get(&self, state: u32) -> u16 {
        match self {
            Self::Narrow(entries) => widened(entries[state as usize]),
            Self::Wide(entries) => entries[state as usize],
        }
    }

    /// Starts loading an entry that will soon be needed.
    #[inline(always)]
    pub fn warm(&self, state: u32) {
        match self {
            Self::Narrow(entries) => prefetch(&entries[state as usize]),
            Self::Wide(entries) => prefetch(&entries[state as usize]),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Narrow(entries) => entries.len(),
            Self::Wide(entries) => 2 * entries.len(),
        }
    }
}
