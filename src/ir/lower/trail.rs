//! Taking back changes to the occupancy map.
//!
//! Each change goes on a *trail*, which is undone from its end. But where a few pieces may each move
//! several times in a turn, it is quicker to take them all off the map and to draw them again. Only
//! what a `try` may have to take back then goes on the trail. A turn's last change is not made at all,
//! if nothing would look at it.

use super::Lowering;
use super::operand::{Interval, Operand};
use crate::ir::Function;
use crate::ir::program::{Array, Comparison};
use crate::model::rules::{Effect, Move, Statement};

/// The elements of the trail.
pub(super) const TRAIL: usize = 1 << 15;
/// The most solid pieces that are drawn again after each turn.
const MOST_REDRAWN: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Undoing {
    /// Whether a turn is taken back by drawing the map again.
    redraws: bool,
    /// Whether the code in hand may run inside a `try` that restores the map.
    is_tentative: bool,
    /// The address of a statement after which the turn never reads the map, and whether it is in hand.
    last_statement: Option<usize>,
    is_last: bool,
}

impl Lowering<'_> {
    /// Picks the way to take a turn back, once it is known whether turns have a long end.
    pub fn choose_undoing(&mut self) {
        self.undoing.redraws = self.frame.is_end_shared
            && self.occupancy.map().is_some()
            && self.solid_pieces() <= MOST_REDRAWN
            && self.are_single_cells(None);
        self.effects.shortcuts.redraws = self.undoing.redraws;
    }

    /// Notes a move's last statement, if that moves a piece and ends the turn.
    pub fn note_last_statement(&mut self, rule: &Move) {
        let rules = self.rules;
        let ends_turn = rules.after.is_empty()
            && rules.never.is_empty()
            && !rules.tiles.iter().any(|tile| tile.has_hook())
            && !self.undoing.redraws;
        let last = rule.body.last().filter(|Statement { effect, .. }| {
            ends_turn
                && matches!(
                    effect,
                    Effect::Step(..) | Effect::Place(..) | Effect::Remove(_)
                )
        });
        self.undoing.last_statement = last.map(|last| std::ptr::from_ref(last).addr());
    }

    /// Lowers a statement, knowing whether it is that one.
    pub fn with_statement(&mut self, statement: &Statement, lower: impl FnOnce(&mut Self)) {
        let address = std::ptr::from_ref(statement).addr();
        let is_last = self.undoing.last_statement == Some(address);
        let outer = std::mem::replace(&mut self.undoing.is_last, is_last);
        lower(self);
        self.undoing.is_last = outer;
    }

    /// Whether anything may look at a change to the map that is made here.
    pub fn is_change_seen(&self) -> bool {
        !self.undoing.is_last
    }

    /// Lowers `body` so that [`Self::restore_occupancy`] can take back what it does.
    pub fn tentatively<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.undoing.is_tentative, true);
        let result = body(self);
        self.undoing.is_tentative = outer;
        result
    }

    /// Notes what a cell of the map holds, before it is changed.
    pub fn note_on_trail(&mut self, cell: Operand, entry: Operand) {
        let Some(map) = self.occupancy.map() else {
            return;
        };
        if self.undoing.redraws {
            self.assign(map.is_disturbed, Operand::ONE);
        }
        if self.undoing.is_tentative || !self.undoing.redraws {
            self.push(map.trail, map.length, cell);
            self.push(map.trail, map.length, entry);
        }
    }

    /// A register from which the map can be restored, if there is a map.
    pub fn save_occupancy(&mut self) -> Operand {
        match (self.occupancy.map(), self.occupancy.bitboard()) {
            (Some(map), _) => self.copy_of(map.length, Interval::new(0, TRAIL as i64)),
            (_, Some(board)) => self.copy_of(board.vacant, Interval::ALL),
            _ => Operand::ZERO,
        }
    }

    pub fn restore_occupancy(&mut self, saved: Operand) {
        if let Some(board) = self.occupancy.bitboard() {
            return self.assign(board.vacant, saved);
        }
        let Some(map) = self.occupancy.map() else {
            return;
        };
        let (end, lengths) = (self.builder.label(), Interval::new(0, TRAIL as i64));
        let length = Operand::Held(map.length, lengths);
        self.jump_if(length, Comparison::Equal, saved, end);
        self.repeat(|lowering, again| {
            let [old, cell] = [(); 2].map(|()| {
                lowering.update(map.length, lengths, Function::Subtract, Operand::ONE);
                lowering.load(map.trail, length, Interval::ALL)
            });
            lowering.store(map.cells, cell, old);
            lowering.jump_if(length, Comparison::Unequal, saved, again);
        });
        self.builder.bind(end);
    }

    /// Makes the state as it is in `input` again, and the map to match.
    pub fn undo_turn(&mut self, input: Array) {
        if let Some(map) = self.occupancy.map().filter(|_| self.undoing.redraws) {
            // The state cannot tell: it looks the same if two like pieces changed places and were sorted.
            let is_disturbed = Operand::Held(map.is_disturbed, Interval::TRUTH);
            self.when(is_disturbed, |lowering| {
                lowering.draw_occupancy(false);
                lowering.take_input(input);
                lowering.draw_occupancy(true);
            });
            return self.take_input(input);
        }
        self.take_input(input);
        let board = self.occupancy.bitboard();
        self.restore_occupancy(board.map_or(Operand::ZERO, |board| {
            Operand::Held(board.at_first, Interval::ALL)
        }));
    }
}
