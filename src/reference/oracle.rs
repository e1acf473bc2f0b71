//! Evaluation on a state that is only partly known.
//!
//! The compiler leaves slots [`UNKNOWN`] and answers the evaluator's questions about them in
//! every possible way, to list what a move can do. On a whole state no question is ever asked.

use super::{Flow, Halt, Machine};
use crate::level::Board;
use crate::rules::{Expr, NONE, Value};

/// What a slot holds until an oracle is asked about it.
pub(crate) const UNKNOWN: Value = NONE + 1;

/// Answers questions about the state in which a move began.
pub(crate) trait Oracle {
    /// Whether any slot can be unknown.
    const PARTIAL: bool = true;

    fn value(&mut self, _slot: usize) -> Flow<Value> {
        Err(Halt::Unsupported)
    }

    fn equals(&mut self, _slot: usize, _value: Value) -> Flow<bool> {
        Err(Halt::Unsupported)
    }

    /// Which piece of `kind` covers `cell`, among those whose slots are unknown, and where it is.
    fn occupant(
        &mut self,
        _kind: usize,
        _cell: Value,
        _slots: &[Value],
    ) -> Flow<Option<(usize, Value)>> {
        Err(Halt::Unsupported)
    }

    /// Takes it that none of those covers `cell`, as the move is impossible otherwise.
    fn assume_vacant(&mut self, _kind: usize, _cell: Value) {}

    /// A cell's entry in the board's legend.
    fn entry(&mut self, board: &Board, cell: Value) -> Flow<u32> {
        Ok(board.entry(cell))
    }

    /// Whether cells are the real ones, and not only right relative to each other.
    fn knows_places(&self) -> bool {
        true
    }

    /// Whether the pieces of `kind` are known only by the cells that they cover, and so have no order.
    fn is_crowd(&self, _kind: usize) -> bool {
        false
    }
}

/// The oracle of a whole state.
pub(crate) struct Whole;

impl Oracle for Whole {
    const PARTIAL: bool = false;
}

impl<O: Oracle> Machine<'_, O> {
    /// Visits the members of a crowd that make a difference to a fold, without asking about the
    /// rest: a cell is asked about only if a member on it would not give `neutral`.
    ///
    /// They do not come in the evaluator's order, so an error is only one that some order may meet.
    pub(super) fn each_of_crowd(
        &mut self,
        (kind, local): (usize, usize),
        (filter, body, neutral): (Option<&Expr>, &Expr, Value),
        visit: &mut dyn FnMut(&mut Self) -> Flow<bool>,
    ) -> Flow<bool> {
        let (instance, board) = (self.instance, self.instance.board());
        let members = instance.kinds[kind].clone();
        let worth = |machine: &mut Self, piece: Value| {
            machine.locals[local] = piece;
            let depth = machine.stack.len();
            let value = machine.passes(filter).and_then(|passes| {
                if passes {
                    machine.eval(body)
                } else {
                    Ok(neutral)
                }
            });
            // An error for a member that is not really there is passed over, and must leave nothing behind.
            machine.stack.truncate(depth);
            value
        };
        let mut offer = |machine: &mut Self, piece: Value| {
            machine.locals[local] = piece;
            if piece != NONE && machine.passes(filter)? {
                visit(machine)
            } else {
                Ok(true)
            }
        };
        let placed: Vec<(usize, Value)> = members
            .clone()
            .map(|piece| (piece, self.slots[piece]))
            .filter(|(_, cell)| *cell >= 0)
            .collect();
        // If one of these ends the fold, the rest are still looked over for errors, as they may come before it.
        let mut is_going = true;
        for &(piece, _) in &placed {
            is_going = if is_going {
                offer(self, piece as Value)?
            } else {
                worth(self, piece as Value).map(|_| false)?
            };
        }
        let is_open = |cell: &&Value| board.square(**cell).is_some_and(|square| !square.solid);
        for &cell in board.cells_of(None).iter().filter(is_open) {
            if placed.iter().any(|(_, taken)| *taken == cell) {
                continue;
            }
            let known = members.clone().find(|&piece| self.slots[piece] == cell);
            let result = match (
                known,
                members.clone().find(|&piece| self.slots[piece] == UNKNOWN),
            ) {
                (Some(piece), _) => worth(self, piece as Value),
                (None, Some(spare)) => {
                    self.slots[spare] = cell;
                    let result = worth(self, spare as Value);
                    self.slots[spare] = UNKNOWN;
                    result
                }
                (None, None) => continue,
            };
            match result {
                Ok(value) if value == neutral || !is_going => continue,
                Ok(_) => {}
                Err(Halt::Fault) if is_going => {}
                Err(halt) => return Err(halt),
            }
            let piece = self.kind_at(kind, cell)?;
            if !offer(self, piece)? {
                return Ok(false);
            }
        }
        Ok(is_going)
    }
}
