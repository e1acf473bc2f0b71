//! The finite set of values that a slot or an index may take, numbered from 0.

use crate::model::level::Board;
use crate::model::rules::{NONE, Value};
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) enum Domain {
    /// The first value and how many there are.
    Range(Value, u64),
    /// `NONE`, then every place in the board's box.
    Places(Arc<Board>),
    /// The values and, unless they are few, the number of each.
    List(Vec<Value>, FxHashMap<Value, u64>),
}

/// So few values are quicker to go through than to hash.
const FEW: usize = 8;

impl Domain {
    /// The distinct ones of `values`, in order.
    pub fn list(values: impl IntoIterator<Item = Value>) -> Self {
        let (mut distinct, mut codes) = (Vec::new(), FxHashMap::default());
        for value in values {
            if distinct.len() == FEW && codes.is_empty() {
                codes.extend(distinct.iter().copied().zip(0..));
            }
            let next = distinct.len() as u64;
            let is_new = if codes.is_empty() {
                !distinct.contains(&value)
            } else {
                *codes.entry(value).or_insert(next) == next
            };
            distinct.extend(is_new.then_some(value));
        }
        Self::List(distinct, codes)
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Range(_, count) => *count,
            Self::Places(board) => board.volume() as u64 + 1,
            Self::List(values, _) => values.len() as u64,
        }
    }

    /// The number of `value`, if it is a member.
    #[inline]
    pub fn code(&self, value: Value) -> Option<u64> {
        match self {
            Self::Range(first, count) => {
                Some(value.abs_diff(*first)).filter(|code| value >= *first && code < count)
            }
            Self::Places(_) if value == NONE => Some(0),
            Self::Places(board) => board.index(value).map(|index| index as u64 + 1),
            Self::List(values, _) if values.len() <= FEW => values
                .iter()
                .position(|&member| member == value)
                .map(|code| code as u64),
            Self::List(_, codes) => codes.get(&value).copied(),
        }
    }

    #[inline]
    pub fn value(&self, code: u64) -> Value {
        match self {
            Self::Range(first, _) => first.wrapping_add_unsigned(code),
            Self::Places(_) if code == 0 => NONE,
            Self::Places(board) => board.cell(code as usize - 1),
            Self::List(values, _) => values[code as usize],
        }
    }

    pub fn values(&self) -> impl Iterator<Item = Value> + Clone {
        (0..self.size()).map(|code| self.value(code))
    }
}

/// Domains are equal if they have the same values, with the same numbers.
impl PartialEq for Domain {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            _ if self.size() != other.size() => false,
            (Self::Range(..), Self::Range(..)) => self.value(0) == other.value(0),
            (Self::Places(board), Self::Places(other)) => board.size == other.size,
            _ => std::ptr::eq(self, other) || self.values().eq(other.values()),
        }
    }
}

impl Eq for Domain {}

impl Hash for Domain {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.size().hash(hasher);
        self.values().take(FEW).for_each(|value| value.hash(hasher));
    }
}
