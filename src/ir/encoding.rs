//! How a program writes values.
//!
//! Cells and pieces are numbered from 1, in order, and `none` is 0, so that each can index a
//! table. Every other value is written as the typed rules write it.

use crate::model::level::{Board, VOID};
use crate::model::rules::{COST, MOVES, NONE, Type, Value, point};
use crate::reference::Instance;

#[inline]
pub(crate) fn encode(board: &Board, value: Value, of: Type) -> i64 {
    match of {
        Type::Cell | Type::Piece(_) | Type::Nothing if value == NONE => 0,
        Type::Cell => board.index(value).map_or(0, |index| index as i64 + 1),
        Type::Piece(_) => value + 1,
        _ => value,
    }
}

#[inline]
pub(crate) fn decode(board: &Board, number: i64, of: Type) -> Value {
    match of {
        Type::Cell | Type::Piece(_) | Type::Nothing if number == 0 => NONE,
        Type::Cell => cell_of(board, number),
        Type::Piece(_) => number - 1,
        _ => number,
    }
}

/// The cell that has this number, which is not 0. Narrow division is much the quicker.
#[inline]
pub(super) fn cell_of(board: &Board, number: i64) -> Value {
    let index = number as u32 - 1;
    let [width, height, depth] = board.size.map(|side| side as u32);
    let (row, x) = (index / width, index % width);
    let (z, y) = if depth == 1 {
        (0, row)
    } else {
        (row / height, row % height)
    };
    point(x.into(), y.into(), z.into())
}

/// The number of a cell, or 0 if the board has no such cell.
#[inline]
pub(super) fn number_of(board: &Board, cell: Value) -> i64 {
    match board.index(cell) {
        Some(index) if board.entry_at(index) != VOID => index as i64 + 1,
        _ => 0,
    }
}

/// What a move adds to each counter, from the output of its program.
pub(crate) fn tally(instance: &Instance, output: &[i64]) -> Vec<Value> {
    let counters = &instance.rules.counters;
    let mut tally = vec![0; counters.len()];
    (tally[MOVES], tally[COST]) = (1, 1);
    let charged = (0..counters.len()).filter(|&counter| counters[counter].is_charged);
    for (counter, &total) in charged.zip(output.iter().skip(1)) {
        tally[counter] = total;
    }
    tally
}
