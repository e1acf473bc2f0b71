//! Exact counts of any size.

use num_bigint::BigUint;
use serde::{Serialize, Serializer};
use std::fmt;

/// A natural number, or infinity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    Finite(BigUint),
    Infinite,
}

impl Count {
    pub const ZERO: Self = Self::Finite(BigUint::ZERO);

    pub fn one() -> Self {
        Self::Finite(1_u8.into())
    }

    pub fn add(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Finite(sum), Self::Finite(more)) => *sum += more,
            _ => *self = Self::Infinite,
        }
    }

    /// The count, if every reader of JSON can hold it exactly.
    pub fn small(&self) -> Option<u64> {
        let Self::Finite(count) = self else {
            return None;
        };
        u64::try_from(count).ok().filter(|&count| count <= 1 << 53)
    }

    /// "1 best solution", "infinitely many best solutions".
    pub fn of(&self, noun: &str) -> String {
        match self {
            Self::Infinite => format!("infinitely many {noun}s"),
            _ if self.small() == Some(1) => format!("1 {noun}"),
            _ => format!("{self} {noun}s"),
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Finite(count) => count.fmt(out),
            Self::Infinite => out.write_str("infinite"),
        }
    }
}

/// As a number if it is small, and otherwise as a string: its digits, or "infinite".
impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.small() {
            Some(count) => serializer.serialize_u64(count),
            None => serializer.collect_str(self),
        }
    }
}
