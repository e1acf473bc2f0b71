//! The open cells that no solid piece is on, as the bits of one register.
//!
//! On a small board this takes the place of the [occupancy map](super::occupancy), unless the rules ask
//! which piece is on a cell. Taking a move back is then one copy, and many cells can be
//! [tested at once](super::clauses).

use super::Lowering;
use super::operand::{Interval, Operand};
use super::set::Part;
use crate::ir::Function;
use crate::ir::program::{Array, Instruction, Register};
use crate::ir::table::TableId;

/// The bits that cells can have.
const BITS: i64 = 62;

#[derive(Clone, Copy)]
pub(super) struct Bitboard {
    /// The result of an `And` with it is only ever compared with 0.
    pub vacant: Register,
    /// What that held when the state was taken in.
    pub at_first: Register,
    /// Each cell's bit. That of `none`, or of a closed cell, is 0. If there is room, cells that are
    /// equally far apart have bits that are.
    pub bits: TableId,
    /// Code on trial may read this as if it were a map. If any is kept, a real one is needed.
    pub stand_in: Array,
}

impl Lowering<'_> {
    pub fn suits_bitboard(&self) -> bool {
        let board = self.instance.board();
        let is_open = |&index: &usize| !board.legend[board.entry_at(index) as usize].solid;
        self.is_optimised()
            && self.cells.size() <= super::loops::MOST_CELLS
            && (2..super::restless::LEAST_PIECES).contains(&(self.solid_pieces() as u64))
            && (0..board.volume())
                .filter(is_open)
                .nth(BITS as usize)
                .is_none()
    }

    pub fn new_bitboard(&mut self) -> Bitboard {
        let (open, mut bits) = (self.open_cells(), vec![0; self.cells.size() as usize]);
        let has_room = open.last().is_some_and(|last| last - open[0] < BITS);
        for (rank, &cell) in (0..).zip(&open) {
            bits[cell as usize] = 1 << if has_room { cell - open[0] } else { rank };
        }
        self.effects.shortcuts.has_bitboard = true;
        Bitboard {
            vacant: self.builder.register(),
            at_first: self.builder.register(),
            bits: self.intern(0, bits),
            stand_in: self.builder.array(2),
        }
    }

    /// The bits of the cells that a piece covers if its first is `position`, which may be `none`.
    fn bits_under(&mut self, board: Bitboard, piece: Operand, position: Operand) -> Operand {
        let mut bits = Operand::ZERO;
        for part in self.footprint(piece, position, Operand::ONE) {
            // A limb that the piece lacks is taken to be on its first cell, so the guard does not matter.
            if let Part::One { value, .. } = part {
                let bit = self.cell_bit(board, value);
                bits = self.compute(Function::Or, bits, bit);
            }
        }
        bits
    }

    fn cell_bit(&mut self, board: Bitboard, cell: Operand) -> Operand {
        let cell = self.as_cell(cell);
        self.compute_with(Function::Table(board.bits), cell, 0)
    }

    pub fn draw_bitboard(&mut self, board: Bitboard) {
        let open = self.tables[board.bits.index()].values.iter().sum();
        self.assign(board.vacant, Operand::Constant(open));
        self.builder.flush();
        for kind in self.solid_kinds() {
            self.each(&[self.all_of(kind)], &mut |lowering, piece| {
                let position = lowering.position_while_lifting(piece);
                lowering.flip_bits(board, piece, position);
            });
        }
        self.assign(board.at_first, Operand::Held(board.vacant, Interval::ALL));
    }

    /// Puts a solid piece on the bitboard, or takes it off.
    pub fn flip_bits(&mut self, board: Bitboard, piece: Operand, position: Operand) {
        let bits = self.bits_under(board, piece, position);
        if bits != Operand::ZERO {
            let right = self.register(bits);
            self.builder.emit(Instruction::Compute {
                to: board.vacant,
                function: Function::Xor,
                left: board.vacant,
                right,
                may_fault: false,
            });
        }
    }

    /// Not 0 if a cell is open, and no solid piece but `mover` is on it. Nothing if there is no bitboard.
    pub fn vacancy(&mut self, cell: Operand, mover: Option<Operand>) -> Option<Operand> {
        let board = self.bitboard_if_it_suits()?;
        let mut vacant = Operand::Held(board.vacant, Interval::ALL);
        if let Some(piece) = mover {
            let position = self.position_while_lifting(piece);
            let own = self.bits_under(board, piece, position);
            vacant = self.compute(Function::Or, vacant, own);
        }
        let bit = self.cell_bit(board, cell);
        Some(self.compute(Function::And, vacant, bit))
    }
}
