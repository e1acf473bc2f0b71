//! Going through the members of a set: unrolled where that is short, and otherwise in a loop.

use super::Lowering;
use super::operand::{Interval, Operand};
use super::set::Part;
use crate::ir::Function;
use crate::ir::program::Comparison;
use crate::model::rules::{Binders, Expr, Set, SetOp};

pub(super) type Body<'b, 'a> = &'b mut dyn FnMut(&mut Lowering<'a>, Operand);

/// A set variable with more possible members than this is walked by the bits that are set.
const FEW_BITS: usize = 4;
/// So few instructions are no longer than a loop would be.
const LEAST_ROOM: usize = 16;

/// With fewer pieces of a kind, it is as quick to look at each.
const MANY_PIECES: usize = 8;
/// A loop over pieces that unrolls to so few instructions needs no short cut.
pub(super) const FOLDED_LOOP: usize = 64;
/// Loops over pieces are not looked into on a larger board.
pub(super) const MOST_CELLS: u64 = 1 << 14;

/// Whether it matters in which order the turns of a loop are taken, errors aside.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    Listed,
    Any,
}

impl<'a> Lowering<'a> {
    /// Lowers `body` for each choice of the binders that passes their filter.
    pub fn each_choice(&mut self, binders: &'a Binders, body: &mut dyn FnMut(&mut Self)) {
        self.each_binding(&binders.bound, binders.filter.as_ref(), body);
    }

    /// The same, where the order does not matter.
    pub fn each_choice_in_any_order(
        &mut self,
        binders: &'a Binders,
        body: &mut dyn FnMut(&mut Self),
    ) {
        self.each_binding_in(Order::Any, &binders.bound, binders.filter.as_ref(), body);
    }

    pub fn each_binding(
        &mut self,
        bound: &'a [(usize, Set)],
        filter: Option<&'a Expr>,
        body: &mut dyn FnMut(&mut Self),
    ) {
        self.each_binding_in(Order::Listed, bound, filter, body);
    }

    fn each_binding_in(
        &mut self,
        order: Order,
        bound: &'a [(usize, Set)],
        filter: Option<&'a Expr>,
        body: &mut dyn FnMut(&mut Self),
    ) {
        let [(local, set), inner @ ..] = bound else {
            let skip = self.builder.label();
            if let Some(filter) = filter {
                self.branch(filter, false, skip);
            }
            if self.builder.is_reachable() {
                body(self);
            }
            return self.builder.bind(skip);
        };
        let turn: Body = &mut |lowering, member| {
            lowering.with_local(*local, member, |lowering| {
                lowering.each_binding_in(order, inner, filter, body);
            });
        };
        self.scope(|lowering| {
            let end = lowering.builder.label();
            lowering.jump_if_idle(set, turn, end);
            if lowering.each_piece_that_matters(set, order, turn).is_none() {
                let parts = lowering.members(set);
                lowering.each_as_listed(&parts, turn);
            }
            lowering.builder.bind(end);
        });
    }

    /// Goes through a kind of piece without looking at each, if the occupancy map allows that.
    fn each_piece_that_matters(
        &mut self,
        set: &Set,
        order: Order,
        body: Body<'_, 'a>,
    ) -> Option<()> {
        let SetOp::Pieces(Some(kind)) = set.op else {
            return None;
        };
        let suits = self.is_optimised()
            && self.rules.kinds[kind].solid
            && self.instance.kinds[kind].len() >= MANY_PIECES
            && self.are_single_cells(Some(kind))
            && self.cells.size() <= MOST_CELLS
            && self.builder.is_reachable()
            && !self.is_out_of_work();
        suits.then_some(())?;
        // Where most turns fold away, the rest are quicker than any look-up.
        let (part, relocations) = (self.pieces(kind)?, self.effects.relocations);
        let folded = |lowering: &mut Self| {
            lowering
                .unroll(&[part], body)
                .filter(|()| lowering.effects.relocations == relocations)
        };
        self.attempt(FOLDED_LOOP, folded)
            .or_else(|| {
                self.attempt(usize::MAX, |lowering| {
                    lowering.each_nearby(kind, order, body)
                })
            })
            .or_else(|| self.attempt(usize::MAX, |lowering| lowering.each_restless(kind, body)))
    }

    /// Like [`Self::each`], but a body that puts pieces on the grid, takes them off or assigns to
    /// the list does not change which are members.
    fn each_as_listed(&mut self, parts: &[Part], body: Body<'_, 'a>) {
        let has_pieces = parts.iter().any(|part| matches!(part, Part::Present(_)));
        let has_list = parts.iter().any(|part| self.is_list_variable(part));
        if !has_pieces && !has_list {
            return self.each(parts, body);
        }
        let (placements, list_writes) = (self.effects.placements, self.list_writes);
        let as_they_come = self.attempt(usize::MAX, |lowering| {
            lowering.each(parts, body);
            let has_changed = has_pieces && lowering.effects.placements != placements
                || has_list && lowering.list_writes != list_writes;
            (!has_changed).then_some(())
        });
        if as_they_come.is_none() {
            let listed = self.gather_members(|lowering, list| lowering.append_all(list, parts));
            self.each(&listed, body);
        }
    }

    pub fn each(&mut self, parts: &[Part], body: Body<'_, 'a>) {
        if !self.builder.is_reachable() {
            return;
        }
        let count = parts
            .iter()
            .try_fold(0_u64, |count, &part| count.checked_add(self.turns(part)?));
        let is_unrolled = match count {
            Some(0 | 1) => self.unroll(parts, body).is_some(),
            Some(count) if count <= self.effort.work.saturating_sub(self.work) => {
                let room = self.room;
                // The loops in the body share what one turn has.
                self.room = room / count as usize / 2;
                let unrolled = self.attempt(room.max(LEAST_ROOM), |lowering| {
                    lowering.unroll(
                        parts,
                        &mut |lowering, member| match lowering.is_out_of_work() {
                            true => lowering.builder.abandon(),
                            false => body(lowering, member),
                        },
                    )
                });
                self.room = room;
                unrolled.is_some()
            }
            _ => false,
        };
        if !is_unrolled {
            self.each_in_loop(parts, body);
        }
    }

    /// How many times the body would be lowered for a part, if that can be unrolled.
    pub fn turns(&self, part: Part) -> Option<u64> {
        match part {
            Part::One { .. } => Some(1),
            Part::List(list) => Some(self.tables[list.index()].values.len() as u64),
            Part::Range(Operand::Constant(first), Operand::Constant(last)) => {
                Some(if first > last {
                    0
                } else {
                    Interval::new(first, last).size()
                })
            }
            Part::Present(pieces) => Some(pieces.size()),
            Part::Row(row) => Some(self.capacity(row) as u64),
            Part::Bits { members, .. } => {
                let count = self.tables[members.index()].values.len();
                (count <= FEW_BITS).then_some(count as u64)
            }
            Part::Range(..) | Part::Buffer { .. } => None,
        }
    }

    pub fn unroll(&mut self, parts: &[Part], body: Body<'_, 'a>) -> Option<()> {
        for &part in parts {
            for turn in 0..self.turns(part)? {
                if !self.builder.is_reachable() {
                    return Some(());
                }
                self.work += 1;
                self.visit(part, Operand::Constant(turn as i64), body);
            }
        }
        Some(())
    }

    /// Lowers `body` for one turn of a part, counted from 0.
    pub fn visit(&mut self, part: Part, turn: Operand, body: Body<'_, 'a>) {
        self.scope(|lowering| {
            let (guard, value) = match part {
                Part::One { guard, value } => (guard, value),
                Part::Row(row) => match turn {
                    Operand::Constant(place) => lowering.row_member(row, place as usize),
                    _ => (Operand::ONE, lowering.defer()),
                },
                Part::List(list) => (
                    Operand::ONE,
                    lowering.compute_with(Function::Table(list), turn, 0),
                ),
                Part::Range(first, _) => {
                    (Operand::ONE, lowering.compute(Function::Add, first, turn))
                }
                Part::Present(pieces) => {
                    let piece = lowering.compute_with(Function::Add, turn, pieces.low);
                    let position = lowering.position(piece);
                    return lowering.when(position, |lowering| {
                        let cell = lowering.some_cell(position);
                        lowering.with_located(&[(piece, cell)], |lowering| body(lowering, piece));
                    });
                }
                Part::Bits { bits, members } => {
                    let shifted = lowering.compute(Function::ShiftRight, bits, turn);
                    let is_set = lowering.compute_with(Function::And, shifted, 1);
                    (
                        is_set,
                        lowering.compute_with(Function::Table(members), turn, 0),
                    )
                }
                Part::Buffer { array, values, .. } => {
                    (Operand::ONE, lowering.load(array, turn, values))
                }
            };
            lowering.when(guard, |lowering| body(lowering, value));
        });
    }

    /// Lowers `body` once, in a loop.
    pub fn each_in_loop(&mut self, parts: &[Part], body: Body<'_, 'a>) {
        let part = match *parts {
            [only] if !matches!(only, Part::Row(_)) => only,
            _ => self.buffered(parts),
        };
        let turns = match part {
            Part::Range(first, last) => return self.count_up(first, last, body),
            Part::Bits { bits, members } => {
                return self.each_set_bit(bits, &mut |lowering, bit| {
                    let last = lowering.tables[members.index()].last();
                    let bit = lowering.narrow(bit, Interval::new(0, last));
                    let member = lowering.compute_with(Function::Table(members), bit, 0);
                    body(lowering, member);
                });
            }
            Part::Buffer { length, .. } => length,
            _ => Operand::Constant(self.turns(part).unwrap_or(0) as i64),
        };
        let last = self.compute_with(Function::Subtract, turns, 1);
        self.count_up(Operand::ZERO, last, &mut |lowering, turn| {
            lowering.visit(part, turn, body)
        });
    }

    /// A loop through the numbers from `first` to `last`.
    pub fn count_up(&mut self, first: Operand, last: Operand, body: Body<'_, 'a>) {
        let end = self.builder.label();
        let last = self.looked_up(last);
        self.jump_if(last, Comparison::Less, first, end);
        if self.builder.is_reachable() {
            let last = self.confine(
                last,
                Interval::new(i64::MIN, i64::MAX - 1),
                self.exits.defer,
            );
            let values = Interval::new(self.interval(first).low, self.interval(last).high);
            // Where the most turns are few, that many are counted.
            let turns = match values.size() {
                few @ ..=256 => Operand::Constant(few as i64),
                _ => self.compute(Function::Subtract, last, first),
            };
            if values.size() > 256 || self.nesting.loops >= self.unmetered_depth {
                self.burn(turns);
            }
            let counter = self.variable(first);
            self.repeat(|lowering, again| {
                lowering.scope(|lowering| body(lowering, Operand::held(counter, values)));
                lowering.update(counter, values, Function::Add, Operand::ONE);
                let next = lowering.peek(counter, Interval::ALL);
                lowering.jump_if(last, Comparison::AtLeast, next, again);
            });
        }
        self.builder.bind(end);
    }

    fn each_set_bit(&mut self, bits: Operand, body: Body<'_, 'a>) {
        self.when(bits, |lowering| {
            let turns = lowering.compute_with(Function::CountOnes, bits, 0);
            lowering.burn(turns);
            let left = lowering.variable(bits);
            let remaining = Operand::Held(left, Interval::ALL);
            lowering.repeat(|lowering, again| {
                lowering.scope(|lowering| {
                    let bit = lowering.compute_with(Function::TrailingZeros, remaining, 0);
                    body(lowering, bit);
                });
                lowering.update(left, Interval::ALL, Function::ClearLowest, Operand::ZERO);
                lowering.jump_unless_zero(remaining, again);
            });
        });
    }

    /// Lowers the body of a loop, which goes round again by jumping to the label that it is given.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Self, crate::ir::program::Label)) {
        if !self.builder.is_reachable() {
            return;
        }
        let again = self.builder.label();
        self.builder.bind_entry(again);
        self.nesting.loops += 1;
        body(self, again);
        self.nesting.loops -= 1;
    }
}
