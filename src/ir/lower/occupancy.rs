//! Where pieces are, and which piece is on a cell.
//!
//! With more than a few solid pieces, a program keeps an occupancy map while it runs: for each
//! cell, the solid piece on it. Changes to the map can be [taken back](super::trail). If the rules ask
//! only whether cells are free, a [bitboard](super::bitboard) may do instead.

use super::bitboard::Bitboard;
use super::operand::{Interval, Operand};
use super::set::Part;
use super::trail::TRAIL;
use super::{Lowering, Storage};
use crate::ir::Function;
use crate::ir::program::{Array, Comparison, Instruction, Label, Question, Register};
use crate::ir::table::TableId;
use crate::model::level::Piece;

/// With so few solid pieces it is quicker to look at each.
const FEW_PIECES: usize = 3;
/// In the map, for `none` and for a solid tile.
const CLOSED: i64 = -1;

#[derive(Default)]
pub(super) enum Occupancy {
    #[default]
    Unused,
    /// The program has turned out to need this, and will be lowered again.
    Wanted(Form),
    Map(Map),
    Bitboard(Bitboard),
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Map,
    Bitboard,
}

#[derive(Clone, Copy)]
pub(super) struct Map {
    pub cells: Array,
    /// The map with no piece on it.
    empty: TableId,
    /// For each change, a cell and what it held.
    pub trail: Array,
    pub length: Register,
    /// Where turns are taken back by drawing it again: whether a piece has moved since it was drawn.
    pub is_disturbed: Register,
}

impl Occupancy {
    pub fn is_wanted(&self) -> bool {
        matches!(self, Self::Wanted(_))
    }

    pub fn is_kept(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Bitboard(_))
    }

    pub fn bitboard(&self) -> Option<Bitboard> {
        match self {
            Self::Bitboard(board) => Some(*board),
            _ => None,
        }
    }

    pub fn is_in(&self, array: Array) -> bool {
        self.map().is_some_and(|map| map.cells == array)
    }

    pub fn map(&self) -> Option<Map> {
        match self {
            Self::Map(map) => Some(*map),
            _ => None,
        }
    }

    pub fn preset(&self) -> Option<(Array, TableId)> {
        self.map().map(|map| (map.cells, map.empty))
    }
}

impl<'a> Lowering<'a> {
    /// What the code that has been lowered needs, and does not have.
    pub fn wanted_occupancy(&self) -> Option<Form> {
        match self.occupancy {
            Occupancy::Wanted(form) => Some(form),
            Occupancy::Bitboard(Bitboard { stand_in, .. }) => {
                let reads_map = |instruction: &Instruction| matches!(*instruction, Instruction::Load { array, .. } if array == stand_in);
                self.builder.code.iter().any(reads_map).then_some(Form::Map)
            }
            _ => None,
        }
    }

    pub fn keep_occupancy(&mut self, form: Form) {
        self.occupancy = match form {
            Form::Map => Occupancy::Map(self.new_map()),
            Form::Bitboard => Occupancy::Bitboard(self.new_bitboard()),
        };
    }

    /// The bitboard, if there is one. If there could be, it is asked for.
    pub fn bitboard_if_it_suits(&mut self) -> Option<Bitboard> {
        if matches!(self.occupancy, Occupancy::Unused) && self.suits_bitboard() {
            self.occupancy = Occupancy::Wanted(Form::Bitboard);
        }
        self.occupancy.bitboard()
    }

    fn new_map(&mut self) -> Map {
        let board = self.instance.board();
        let is_solid = |index| board.legend[board.entry_at(index) as usize].solid;
        let cells = (0..board.volume()).map(|index| if is_solid(index) { CLOSED } else { 0 });
        Map {
            empty: self.intern(0, [CLOSED].into_iter().chain(cells).collect()),
            cells: self.builder.array(board.volume() + 1),
            trail: self.builder.array(TRAIL),
            length: self.builder.register(),
            is_disturbed: self.builder.register(),
        }
    }

    /// The cells that a piece can be on, in order.
    pub fn open_cells(&self) -> Vec<i64> {
        let board = self.instance.board();
        let is_open = |&index: &usize| !board.legend[board.entry_at(index) as usize].solid;
        (0..board.volume())
            .filter(is_open)
            .map(|index| index as i64 + 1)
            .collect()
    }

    /// The bit that stands for a piece among some, or 0 for any other entry of the map.
    pub fn bit_of(&mut self, piece: Operand, among: Interval) -> Operand {
        self.look_up(piece, |number| match number as i64 {
            number if (among.low..=among.high).contains(&number) => 1 << (number - among.low),
            _ => 0,
        })
    }

    /// Whether each piece of a kind, or of any kind, covers one cell.
    pub fn are_single_cells(&self, kind: Option<usize>) -> bool {
        let all = &self.instance.pieces[..];
        let pieces = kind.map_or(all, |kind| &all[self.instance.kinds[kind].clone()]);
        pieces.iter().all(|piece| piece.limbs.is_empty())
    }

    pub fn solid_kinds(&self) -> impl Iterator<Item = usize> + use<'a> {
        let (kinds, members) = (&self.rules.kinds, &self.instance.kinds);
        (0..kinds.len()).filter(move |&kind| kinds[kind].solid && !members[kind].is_empty())
    }

    pub fn solid_pieces(&self) -> usize {
        self.solid_kinds()
            .map(|kind| self.instance.kinds[kind].len())
            .sum()
    }

    /// What the map holds for a cell, if there is a map: a piece, 0, or less for a closed cell.
    pub fn mapped(&mut self, cell: Operand) -> Option<Operand> {
        let Some(map) = self.occupancy.map() else {
            let suits = matches!(self.storage, Storage::Packed(_))
                && self.cells.size() <= self.effort.table_size
                && self.solid_pieces() > FEW_PIECES;
            if suits && !self.occupancy.is_wanted() {
                self.occupancy = Occupancy::Wanted(Form::Map);
            }
            return None;
        };
        Some(self.load(
            map.cells,
            cell,
            Interval::new(CLOSED, self.pieces_of(None).high),
        ))
    }

    /// The same, for code that may be rolled back, and so should not yet take a bitboard's place.
    pub fn mapped_on_trial(&mut self, cell: Operand) -> Option<Operand> {
        let Some(Bitboard {
            stand_in: array, ..
        }) = self.occupancy.bitboard()
        else {
            return self.mapped(cell);
        };
        let (index, entries) = (
            self.register(cell),
            Interval::new(CLOSED, self.pieces_of(None).high),
        );
        Some(self.produce(entries, |to| Instruction::Load { to, array, index }))
    }

    /// Puts the solid pieces of the state on the map, or takes them off it.
    pub fn draw_occupancy(&mut self, is_drawn: bool) {
        if let Some(board) = self.occupancy.bitboard().filter(|_| is_drawn) {
            return self.draw_bitboard(board);
        }
        let Some(map) = self.occupancy.map() else {
            return;
        };
        self.assign(map.length, Operand::ZERO);
        self.assign(map.is_disturbed, Operand::ZERO);
        for kind in self.solid_kinds() {
            self.each(&[self.all_of(kind)], &mut |lowering, piece| {
                let position = lowering.position_while_lifting(piece);
                // A piece that is off the grid is drawn on `none`, which takes no branch.
                let cells = lowering.footprint(piece, position, Operand::ONE);
                let entry = if is_drawn { piece } else { Operand::ZERO };
                lowering.each_part(&cells, |lowering, cell| {
                    lowering.store(map.cells, cell, entry)
                });
            });
        }
        self.store(map.cells, Operand::ZERO, Operand::Constant(CLOSED));
    }

    pub fn all_of(&self, kind: usize) -> Part {
        let pieces = self.pieces_of(Some(kind));
        Part::Range(
            Operand::Constant(pieces.low),
            Operand::Constant(pieces.high),
        )
    }

    /// Lowers `body` for each cell of a footprint.
    pub fn each_part(&mut self, parts: &[Part], mut body: impl FnMut(&mut Self, Operand)) {
        for &part in parts {
            self.each(&[part], &mut body);
        }
    }

    /// Moves a piece between two places, either of which may be `none`. There is room for it.
    pub fn relocate(&mut self, piece: Operand, from: Operand, to: Operand) {
        self.effects.relocations += 1;
        self.note_moved(self.interval(piece));
        if let Some(board) = self.occupancy.bitboard().filter(|_| self.is_change_seen()) {
            let is_solid = self.is_solid(piece);
            self.when(is_solid, |lowering| {
                lowering.flip_bits(board, piece, from);
                lowering.flip_bits(board, piece, to);
            });
        } else if let Some(map) = self.occupancy.map().filter(|_| self.is_change_seen()) {
            let is_solid = self.is_solid(piece);
            self.when(is_solid, |lowering| {
                for (position, old, new) in
                    [(from, piece, Operand::ZERO), (to, Operand::ZERO, piece)]
                {
                    let cells = lowering.footprint(piece, position, position);
                    lowering.each_part(&cells, |lowering, cell| {
                        let cell = lowering.looked_up(cell);
                        lowering.note_on_trail(cell, old);
                        lowering.store(map.cells, cell, new);
                        lowering.wake_onlookers(cell);
                    });
                }
                let piece = lowering.as_piece(piece);
                lowering.wake_piece(piece);
            });
        }
        let piece = self.some_piece(piece);
        self.write(piece, 1, to);
    }

    /// An operand that is a piece or `none`, with its interval to match.
    pub fn as_piece(&mut self, piece: Operand) -> Operand {
        self.narrow(piece, Interval::new(0, self.pieces_of(None).high))
    }

    /// The same, for one that is known not to be `none`.
    pub fn some_piece(&mut self, piece: Operand) -> Operand {
        self.narrow(piece, Interval::new(1, self.pieces_of(None).high.max(1)))
    }

    /// What `attribute` gives for a piece, or `of_none`.
    pub fn of_piece(
        &mut self,
        piece: Operand,
        of_none: i64,
        attribute: impl Fn(&Piece) -> i64,
    ) -> Operand {
        let (pieces, piece) = (&self.instance.pieces, self.as_piece(piece));
        self.look_up(piece, |number| {
            number
                .checked_sub(1)
                .map_or(of_none, |index| attribute(&pieces[index]))
        })
    }

    pub fn is_solid(&mut self, piece: Operand) -> Operand {
        let kinds = &self.rules.kinds;
        self.of_piece(piece, 0, |piece| kinds[piece.kind].solid.into())
    }

    fn is_removable(&mut self, piece: Operand) -> Operand {
        let kinds = &self.rules.kinds;
        self.of_piece(piece, 1, |piece| kinds[piece.kind].removable.into())
    }

    /// Not 0 if a piece is on the grid.
    pub fn presence(&mut self, piece: Operand) -> Operand {
        match self.is_removable(piece) {
            Operand::ZERO => Operand::ONE,
            _ => self.position(piece),
        }
    }

    /// The first cell of a piece, or `none`.
    pub fn position(&mut self, piece: Operand) -> Operand {
        let position = self.position_while_lifting(piece);
        match self.is_removable(piece) {
            Operand::ZERO => self.some_cell(position),
            _ => position,
        }
    }

    /// A cell that is known not to be `none`.
    pub fn some_cell(&mut self, cell: Operand) -> Operand {
        self.narrow(cell, Interval::new(1, self.cells.high.max(1)))
    }

    /// The same, in the middle of a `together`, when any piece may be off the grid.
    pub fn position_while_lifting(&mut self, piece: Operand) -> Operand {
        let piece = self.as_piece(piece);
        if !self.is_symbolic() {
            return self
                .located_cell(piece)
                .unwrap_or_else(|| self.read_code(piece, 1));
        }
        self.or_zero(|lowering, absent| {
            lowering.jump_if_zero(piece, absent);
            let slot = lowering.compute_with(Function::Subtract, piece, 1);
            lowering.ask_for(slot, lowering.cells)
        })
    }

    /// The cells that a piece covers if its first is `position`, and none at all if `guard` is 0.
    pub fn footprint(&mut self, piece: Operand, position: Operand, guard: Operand) -> Vec<Part> {
        let mut parts = vec![Part::One {
            guard,
            value: position,
        }];
        let limbs = self.of_piece(piece, 0, |piece| piece.limbs.len() as i64);
        for limb in 0..self.interval(limbs).high as usize {
            let offset = self.of_piece(piece, 0, |piece| {
                piece.limbs.get(limb).copied().unwrap_or(0)
            });
            let has_limb = self.compute_with(Function::AtLeast, limbs, limb as i64 + 1);
            let is_placed = self.compute_with(Function::Unequal, guard, 0);
            parts.push(Part::One {
                guard: self.compute(Function::Min, has_limb, is_placed),
                value: self.compute(Function::Displace, position, offset),
            });
        }
        parts
    }

    /// Jumps if a piece whose first cell is `position` would cover `cell`, which is not `none`.
    pub fn jump_if_covers(
        &mut self,
        piece: Operand,
        position: Operand,
        cell: Operand,
        target: Label,
    ) {
        let covered = self.footprint(piece, position, Operand::ONE);
        self.each_part(&covered, |lowering, part| {
            lowering.jump_if(part, Comparison::Equal, cell, target)
        });
    }

    pub fn jump_unless_covers(&mut self, piece: Operand, cell: Operand, elsewhere: Label) {
        let covered = self.builder.label();
        self.jump_if_zero(cell, elsewhere);
        let position = self.position(piece);
        self.jump_if_covers(piece, position, cell, covered);
        self.builder.jump(elsewhere);
        self.builder.bind(covered);
    }

    pub fn lies_on(&mut self, piece: Operand, tile: usize) -> Operand {
        let position = self.position(piece);
        let covered = self.footprint(piece, position, Operand::ONE);
        if covered.len() == 1 {
            return self.is_tile(position, tile);
        }
        self.or_zero(|lowering, off| {
            lowering.each_part(&covered, |lowering, cell| {
                let is_on = lowering.is_tile(cell, tile);
                lowering.jump_if_zero(is_on, off);
            });
            Operand::ONE
        })
    }

    /// The first piece of a kind, or of any kind, that covers a cell; or `none`.
    pub fn piece_at(&mut self, kind: Option<usize>, cell: Operand) -> Operand {
        let kinds = kind.map_or(0..self.rules.kinds.len(), |kind| kind..kind + 1);
        self.first_at(kinds.collect(), cell)
    }

    pub fn solid_piece_at(&mut self, cell: Operand) -> Operand {
        self.first_at(self.solid_kinds().collect(), cell)
    }

    fn first_at(&mut self, mut kinds: Vec<usize>, cell: Operand) -> Operand {
        kinds.retain(|&kind| !self.instance.kinds[kind].is_empty());
        let count: usize = kinds
            .iter()
            .map(|&kind| self.instance.kinds[kind].len())
            .sum();
        if count > 1
            && kinds.iter().all(|&kind| self.rules.kinds[kind].solid)
            && let Some(entry) = self.mapped(cell)
        {
            let piece = self.compute_with(Function::Max, entry, 0);
            let pieces = &self.instance.pieces;
            let is_wanted = |number: usize| number > 0 && kinds.contains(&pieces[number - 1].kind);
            return self.look_up(
                piece,
                |number| if is_wanted(number) { number as i64 } else { 0 },
            );
        }
        let (mut merge, vacant) = (self.begin_merge(), self.builder.label());
        let cell = self.looked_up(cell);
        self.jump_if_zero(cell, vacant);
        for kind in kinds {
            if self.is_symbolic() && self.rules.kinds[kind].solid {
                let (pieces, kind, cell) =
                    (self.pieces_of(Some(kind)), kind as u32, self.register(cell));
                let question = |to| Instruction::Ask(Question::Occupant { to, kind, cell });
                let piece = self.produce(Interval::new(0, pieces.high), question);
                self.when(piece, |lowering| lowering.deliver(&mut merge, piece));
                continue;
            }
            self.each(&[self.all_of(kind)], &mut |lowering, piece| {
                let (covered, next) = (lowering.builder.label(), lowering.builder.label());
                let position = lowering.position_while_lifting(piece);
                lowering.jump_if_covers(piece, position, cell, covered);
                lowering.builder.jump(next);
                lowering.builder.bind(covered);
                lowering.deliver(&mut merge, piece);
                lowering.builder.bind(next);
            });
        }
        self.builder.bind(vacant);
        self.deliver(&mut merge, Operand::ZERO);
        self.end_merge(merge)
    }

    pub fn is_free(&mut self, cell: Operand) -> Operand {
        if let Some(vacancy) = self.vacancy(cell, None) {
            return self.compute_with(Function::Unequal, vacancy, 0);
        } else if let Some(entry) = self.mapped(cell) {
            return self.compute_with(Function::Equal, entry, 0);
        }
        self.or_zero(|lowering, closed| {
            let is_open = lowering.is_open(cell);
            lowering.jump_if_zero(is_open, closed);
            let occupant = lowering.solid_piece_at(cell);
            lowering.jump_unless_zero(occupant, closed);
            Operand::ONE
        })
    }
}
