//! A level as plain data: a board, the pieces on it, and the values that came with it.

mod board;
mod cell;
mod outline;
mod symbols;

pub(crate) use board::{Board, Cells, Square, VOID, Wall};
pub use cell::Cell;
pub(crate) use outline::Outline;
pub(crate) use symbols::SymbolGrid;

use crate::diagnostic::Span;
use crate::model::rules::Value;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// One problem to solve. Levels that share a grid share its storage.
#[derive(Clone, Debug)]
pub(crate) struct Level {
    /// Its place in the input, from 1.
    pub number: usize,
    /// Its name in the puzzle file, or else its number.
    pub name: String,
    /// Where it begins.
    pub span: Span,
    pub board: Arc<Board>,
    /// The pieces written in the grid, by kind, then by symbol, then in reading order.
    pub pieces: Arc<[Piece]>,
    /// The value of each parameter and input name. One that was not read has none.
    pub constants: Vec<Option<Datum>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Datum {
    One(Value),
    Many(Arc<Vec<Value>>),
}

impl Datum {
    pub fn values(&self) -> &[Value] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Many(values) => values,
        }
    }
}

/// A piece at the start of a level.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub kind: usize,
    /// The symbol by which rules know it, or `NONE`.
    pub symbol: Value,
    /// The symbol to draw it with. Pieces that are `alike` differ only in this.
    pub glyph: Value,
    /// Its first cell in reading order.
    pub cell: Value,
    /// From its first cell to each of the others.
    pub limbs: Vec<Value>,
}
