//! Exact counts of any size.

use std::fmt;

const DIGITS: usize = 18;
const BASE: u64 = 10_u64.pow(DIGITS as u32);

/// A natural number, or infinity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    /// Digits in base 10¹⁸, the lowest first, with no zero on top.
    Finite(Vec<u64>),
    Infinite,
}

impl Count {
    pub const ZERO: Self = Self::Finite(Vec::new());

    pub fn one() -> Self {
        Self::Finite(vec![1])
    }

    pub fn add(&mut self, other: &Self) {
        let (Self::Finite(sum), Self::Finite(more)) = (&mut *self, other) else {
            *self = Self::Infinite;
            return;
        };
        sum.resize(sum.len().max(more.len()), 0);
        let mut carry = 0;
        for (place, digit) in sum.iter_mut().enumerate() {
            let total = *digit + more.get(place).unwrap_or(&0) + carry;
            (*digit, carry) = (total % BASE, total / BASE);
        }
        sum.extend(Some(carry).filter(|&carry| carry > 0));
    }

    /// The count, if every reader of JSON can hold it exactly.
    pub fn small(&self) -> Option<u64> {
        match self {
            Self::Finite(digits) if digits.len() <= 1 => {
                Some(digits.iter().sum()).filter(|&count| count <= 1 << 53)
            }
            _ => None,
        }
    }

    /// A number if it is small, and otherwise a string: its digits, or "infinite".
    pub fn to_json(&self) -> serde_json::Value {
        self.small()
            .map_or_else(|| self.to_string().into(), Into::into)
    }

    /// "1 best solution", "infinitely many best solutions".
    pub fn of(&self, noun: &str) -> String {
        match self {
            Self::Infinite => format!("infinitely many {noun}s"),
            _ => format!(
                "{self} {noun}{}",
                if self.small() == Some(1) { "" } else { "s" }
            ),
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self::Finite(digits) = self else {
            return out.write_str("infinite");
        };
        write!(out, "{}", digits.last().unwrap_or(&0))?;
        digits
            .iter()
            .rev()
            .skip(1)
            .try_for_each(|digit| write!(out, "{digit:0DIGITS$}"))
    }
}
