//! The values of the language, as the library hands them out.

use crate::lang::syntax::{parse_decimal, tree};
use crate::model::level::Cell;
use crate::model::rules::{self, NONE, Number, Type};
use crate::reference::Instance;
use std::fmt;

/// What stands for one cell in a written grid: a character, or a whole number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(pub(super) rules::Value);

/// What a variable holds, or is indexed by.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// No cell, or no piece.
    None,
    /// A flag, or whether a set has a member.
    Bool(bool),
    /// An integer or a decimal.
    Number(Number),
    /// A symbol.
    Symbol(Symbol),
    /// A cell.
    Cell(Cell),
    /// A direction, as its offset in columns, rows and layers.
    Direction([i64; 3]),
    /// A piece, as its index in [`Position::pieces`](super::Position::pieces).
    Piece(usize),
    /// A member of an `enum`, by name.
    Member(String),
}

impl From<char> for Symbol {
    fn from(character: char) -> Self {
        Self(rules::symbol_value(tree::Symbol::Character(character)))
    }
}

impl From<i32> for Symbol {
    fn from(number: i32) -> Self {
        Self(rules::symbol_value(tree::Symbol::Number(number)))
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&rules::symbol_text(self.0))
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match rules::symbol_character(self.0) {
            Some(character) => write!(out, "{character:?}"),
            None => write!(out, "{self}"),
        }
    }
}

impl Value {
    /// `identities` gives the lasting number of each piece of the state that `value` is from.
    pub(super) fn new(
        value: rules::Value,
        of: Type,
        instance: &Instance,
        identities: &[usize],
    ) -> Self {
        match of {
            _ if value == NONE => Self::None,
            Type::Nothing => Self::None,
            Type::Bool => Self::Bool(value != 0),
            Type::Int => Self::Number(Number::new(value, false)),
            Type::Decimal => Self::Number(Number::new(value, true)),
            Type::Symbol => Self::Symbol(Symbol(value)),
            Type::Cell => Self::Cell(Cell::unpack(value)),
            Type::Direction => Self::Direction(rules::coordinates(value)),
            Type::Piece(_) => Self::Piece(identities[value as usize]),
            Type::Enum(id) => {
                Self::Member(instance.rules.enums[id].members[value as usize].clone())
            }
        }
    }
}

/// A whole number, or a decimal with up to nine places.
impl std::str::FromStr for Number {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let decimal = || parse_decimal(text).map(|billionths| Self::new(billionths, true));
        let whole = text.parse::<i64>().ok().map(Self::from);
        whole
            .or_else(decimal)
            .ok_or("write a number such as 30 or 2.5")
    }
}
