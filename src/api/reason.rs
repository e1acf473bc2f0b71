//! The limits, as the library names them.

use crate::allowance::Limit;
use crate::present::report;
use crate::search::Stop;
use std::fmt;

/// Why work ended with nothing proved. It displays in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// [`Options::time_limit`](crate::Options::time_limit) was reached.
    Time,
    /// [`Options::memory_limit`](crate::Options::memory_limit) was reached.
    Memory,
    /// [`Options::state_limit`](crate::Options::state_limit) was reached.
    States,
    /// [`Options::cancel`](crate::Options::cancel) was set.
    Interrupt,
    /// The solution is as good as [`Options::quality`](crate::Options::quality) asks.
    GoodEnough,
}

impl Reason {
    pub(super) fn of(stop: Stop) -> Self {
        match stop {
            Stop::Time => Self::Time,
            Stop::States => Self::States,
            Stop::Interrupt => Self::Interrupt,
            Stop::GoodEnough => Self::GoodEnough,
            Stop::Memory | Stop::Budget | Stop::Overflow => Self::Memory,
        }
    }

    pub(super) fn of_limit(limit: Limit) -> Self {
        Self::of(limit.into())
    }

    pub(super) fn stop(self) -> Stop {
        match self {
            Self::Time => Stop::Time,
            Self::Memory => Stop::Memory,
            Self::States => Stop::States,
            Self::Interrupt => Stop::Interrupt,
            Self::GoodEnough => Stop::GoodEnough,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(report::stop_text(Some(self.stop())))
    }
}
