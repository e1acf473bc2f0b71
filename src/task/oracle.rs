//! The questions that symbolic execution asks about a state that is only partly known.

use crate::ir::Exit;
use crate::model::level::Board;
use crate::model::rules::{NONE, Value};

/// What a slot holds until an oracle is asked about it.
pub(crate) const UNKNOWN: Value = NONE + 1;

/// An answer, or the end of the run: `Refused` if the answers so far describe no state, and
/// `Defer` if the oracle cannot answer such a question.
pub(crate) type Answer<T> = Result<T, Exit>;

/// Answers questions about the state in which a move began.
pub(crate) trait Oracle {
    /// One of so many cases, which say nothing of the state.
    fn choose(&mut self, _cases: usize) -> Answer<usize> {
        Err(Exit::Defer)
    }

    fn value(&mut self, _slot: usize) -> Answer<Value> {
        Err(Exit::Defer)
    }

    fn equals(&mut self, _slot: usize, _value: Value) -> Answer<bool> {
        Err(Exit::Defer)
    }

    /// May take it that a slot has not this value, as the move is refused otherwise. Says whether it did.
    fn assume_differs(&mut self, _slot: usize, _value: Value) -> bool {
        false
    }

    /// Which piece of `kind` covers `cell`, among those whose slots are unknown, and where it is.
    fn occupant(
        &mut self,
        _kind: usize,
        _cell: Value,
        _slots: &[Value],
    ) -> Answer<Option<(usize, Value)>> {
        Err(Exit::Defer)
    }

    /// Takes it that none of those covers `cell`, as the move is impossible otherwise.
    fn assume_vacant(&mut self, _kind: usize, _cell: Value) {}

    /// The legend's entry for a cell that is known only by where it lies from the one piece.
    fn entry(&mut self, _board: &Board, _cell: Value) -> Answer<u32> {
        Err(Exit::Defer)
    }
}

/// Answers no question, so a run gets to its end only if it needs no unknown slot.
pub(crate) struct Ignorant;

impl Oracle for Ignorant {}
