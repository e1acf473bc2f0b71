//! Skipping a whole loop over pieces, by a shift of the [bitboard](super::bitboard).
//!
//! A turn of `for b in block { try { step b south } }` does nothing unless the cell below is vacant. That
//! cell's bit is the same way from the piece's own wherever it is. So one shift shows whether any piece's
//! turn may do something. As for a [clause](super::clauses), this is found by running the turn's code.

use super::Lowering;
use super::bitboard::Bitboard;
use super::decision::{Decider, Decision, Ending, VACANT};
use super::fragment::Fragment;
use super::loops::Body;
use super::operand::{Interval, Operand};
use crate::ir::Function;
use crate::ir::program::Label;
use crate::model::rules::{Set, SetOp};
use std::collections::BTreeMap;

/// A longer turn is not looked into.
const LONGEST_TURN: usize = 128;
/// The pieces that there must be for each shift.
const PIECES_A_SHIFT: usize = 3;

/// For each way from a piece's bit to one that must be vacant for it to act: the bits from which that is so.
type Shifts = BTreeMap<i32, i64>;

/// Some bits of which one must be vacant if a turn is to do anything.
fn needed(decision: &Decision) -> Option<i64> {
    match decision {
        Decision::End(Ending::Through | Ending::Impossible) => Some(0),
        Decision::End(_) => None,
        Decision::Test {
            word,
            bits,
            branches,
        } => {
            let [if_clear, if_set] = branches.each_ref().map(needed);
            let if_set = match if_set {
                Some(0) => 0,
                _ if *word == VACANT => *bits,
                other => other?,
            };
            Some(if_clear? | if_set)
        }
    }
}

impl<'a> Lowering<'a> {
    /// Jumps if the bitboard shows that no turn of a loop would do anything.
    pub fn jump_if_idle(&mut self, set: &Set, body: Body<'_, 'a>, target: Label) -> Option<()> {
        let (SetOp::Pieces(Some(kind)), Some(board)) = (&set.op, self.occupancy.bitboard()) else {
            return None;
        };
        let most = self.instance.kinds[*kind].len() / PIECES_A_SHIFT;
        let suits = self.rules.kinds[*kind].solid && most > 0 && self.may_condense();
        suits.then_some(())?;
        let turn = self.any_turn(self.pieces_of(Some(*kind)), body)?;
        let shifts = self.shifts(board, &turn)?;
        (1..=most).contains(&shifts.len()).then_some(())?;

        let vacant = Operand::Held(board.vacant, Interval::ALL);
        let (taken, mut due) = (self.compute_with(Function::Xor, vacant, -1), Operand::ZERO);
        for (shift, from) in shifts {
            let pieces = self.compute_with(Function::And, taken, from);
            let [high, low] = if shift > 0 {
                [vacant, pieces]
            } else {
                [pieces, vacant]
            };
            let shifted = self.compute_with(Function::ShiftRight, high, shift.abs().into());
            let meeting = self.compute(Function::And, shifted, low);
            due = self.compute(Function::Or, due, meeting);
        }
        self.effects.shortcuts.skips_loops = true;
        self.jump_if_zero(due, target);
        Some(())
    }

    /// One turn, for any of some pieces. Its last input is the piece's cell. It reads no field of the state.
    fn any_turn(&mut self, pieces: Interval, body: Body<'_, 'a>) -> Option<Fragment> {
        let (mut turn, vacant) = (None, self.word_inputs()[0]);
        let mut lower = |lowering: &mut Self| {
            let [piece, cell] = [(); 2].map(|()| lowering.builder.temporary());
            let (start, outer) = (
                lowering.builder.code.len(),
                lowering.builder.temporaries_in_use().len(),
            );
            let piece = Operand::Held(piece, pieces);
            let location = (
                piece,
                lowering.some_cell(Operand::Held(cell, Interval::ALL)),
            );
            lowering.probing(|lowering| {
                lowering.with_located(&[location], |lowering| body(lowering, piece))
            });
            lowering.builder.flush();
            if !lowering.builder.is_abandoned() {
                turn = lowering.fragment(start, outer, &[vacant, cell]);
            }
        };
        // In a loop, all that a turn does becomes code.
        self.attempt::<()>(LONGEST_TURN, |lowering| {
            lowering.scope(|lowering| lowering.repeat(|lowering, _| lower(lowering)));
            None
        });
        turn
    }

    fn shifts(&self, board: Bitboard, turn: &Fragment) -> Option<Shifts> {
        let (mut decider, mut shifts) = (Decider::new(self, turn, 0), Shifts::new());
        let bits = (0..).zip(&self.tables[board.bits.index()].values);
        for (cell, &own) in bits.filter(|&(_, &bit)| bit != 0) {
            decider.values[1] = cell;
            let needed = needed(&decider.decide())?;
            for bit in (0..64).filter(|bit| needed >> bit & 1 == 1) {
                *shifts.entry(bit - own.trailing_zeros() as i32).or_default() |= own;
            }
        }
        Some(shifts)
    }
}
