//! `step`, `place` and `remove`, and the hooks that steps fire.

use super::operand::Operand;
use super::refusal::Cause;
use super::set::Part;
use super::{Lowering, Storage, Trace};
use crate::diagnostic::Span;
use crate::ir::Function;
use crate::ir::program::{Comparison, Instruction, Question};
use crate::model::rules::Tile;
use crate::reference::Reason;

/// One step of one piece.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub piece: Operand,
    pub heading: Operand,
    pub from: Operand,
    pub to: Operand,
}

impl<'a> Lowering<'a> {
    /// A piece that a statement is about, which is blocked if that is `none`.
    fn subject(&mut self, piece: Operand, span: Span) -> Operand {
        // The place of a piece's field is then one look-up from the action, and not two.
        let is_left_tabled = self.is_optimised() && self.interval(piece).low > 0;
        let piece = if is_left_tabled {
            piece
        } else {
            self.looked_up(piece)
        };
        self.refuse_if_zero(piece, Cause::new(Reason::Absent, span));
        self.some_piece(piece)
    }

    pub fn step(&mut self, piece: Operand, heading: Operand, span: Span) {
        let piece = self.subject(piece, span);
        self.when(heading, |lowering| {
            if lowering.held.is_some() {
                return lowering.hold_step(piece, heading, span);
            }
            let from = lowering.position(piece);
            // A piece that is off the grid steps to no cell, which blocks it too.
            if lowering.trace == Trace::Refusals {
                lowering.refuse_if_zero(from, Cause::new(Reason::Absent, span));
            }
            let to = lowering.compute(Function::Step, from, heading);
            let to = lowering.require_room(piece, to, lowering.may_steps_coincide, span);
            let from = lowering.some_cell(from);
            lowering.relocate(piece, from, to);
            lowering.arrive(Stride {
                piece,
                heading,
                from,
                to,
            });
        });
    }

    pub fn place(&mut self, piece: Operand, cell: Operand, span: Span) {
        let piece = self.subject(piece, span);
        let from = self.position(piece);
        let to = self.require_room(piece, cell, true, span);
        self.effects.placements += 1;
        self.relocate(piece, from, to);
        self.note_entered(piece, from, to);
    }

    pub fn remove(&mut self, piece: Operand, span: Span) {
        let piece = self.subject(piece, span);
        let from = self.position(piece);
        self.refuse_if_zero(from, Cause::new(Reason::Absent, span));
        let from = self.some_cell(from);
        self.effects.placements += 1;
        self.relocate(piece, from, Operand::ZERO);
    }

    /// Blocks the statement unless the piece fits at `position`, and gives that.
    /// `may_stay` is false only if the piece is surely not there now.
    pub fn require_room(
        &mut self,
        piece: Operand,
        position: Operand,
        may_stay: bool,
        span: Span,
    ) -> Operand {
        let position = self.as_cell(position);
        let has_others = self.solid_pieces() > 1;
        let asks = has_others && self.is_symbolic() && self.refuge.is_final;
        let cells = match self.storage {
            Storage::Symbolic {
                tests_limbs: false, ..
            } if asks => vec![Part::always(position)],
            _ => self.footprint(piece, position, Operand::ONE),
        };
        let may_overlap = may_stay || cells.len() > 1;
        let is_solid = self.is_solid(piece);
        self.each_part(&cells, |lowering, cell| {
            let occupied = Cause::new(Reason::Occupied { kind: 0 }, span).at(cell);
            let refuse_for = |lowering: &mut Self, obstacle: Operand, may_be_itself: bool| {
                lowering.refuse_when(
                    Cause {
                        obstacle,
                        ..occupied
                    },
                    |lowering, refused| {
                        let itself = lowering.builder.label();
                        if may_be_itself {
                            lowering.jump_if(obstacle, Comparison::Equal, piece, itself);
                        }
                        lowering.jump_unless_zero(obstacle, refused);
                        lowering.builder.bind(itself);
                    },
                );
            };
            // The bitboard and the map have the walls and the edge too.
            if is_solid == Operand::ONE && lowering.trace < Trace::Refusals {
                if let Some(vacancy) = lowering.vacancy(cell, may_overlap.then_some(piece)) {
                    return lowering.refuse_if_zero(vacancy, occupied);
                } else if let Some(entry) = lowering.mapped(cell) {
                    return refuse_for(lowering, entry, may_overlap);
                }
            }
            if lowering.trace == Trace::Refusals {
                lowering.refuse_if_zero(cell, Cause::new(Reason::Edge, span));
            }
            let is_open = lowering.is_open(cell);
            lowering.refuse_if_zero(
                is_open,
                Cause::new(Reason::Solid { tile: 0 }, span).at(cell),
            );
            if !has_others || asks {
                return;
            }
            lowering.when(is_solid, |lowering| {
                let obstacle = lowering.solid_piece_at(cell);
                refuse_for(lowering, obstacle, may_overlap);
            });
        });
        let position = self.looked_up(position);
        if asks {
            let kinds = &self.rules.kinds;
            let needs_room = self.of_piece(piece, 0, |piece| {
                (kinds[piece.kind].solid || !piece.limbs.is_empty()).into()
            });
            self.when(needs_room, |lowering| {
                let (piece, position) = (lowering.register(piece), lowering.register(position));
                let question = Question::RequireRoom { piece, position };
                lowering.builder.emit(Instruction::Ask(question));
            });
        }
        self.some_cell(position)
    }

    /// Lowers `body` for each cell that a piece covers at `here` and not at `there`.
    fn each_cell_apart(
        &mut self,
        piece: Operand,
        [here, there]: [Operand; 2],
        may_stay: bool,
        mut body: impl FnMut(&mut Self, Operand),
    ) {
        let cells = self.footprint(piece, here, Operand::ONE);
        let may_overlap = may_stay || cells.len() > 1;
        self.each_part(&cells, |lowering, cell| {
            let shared = lowering.builder.label();
            if may_overlap {
                lowering.jump_if_covers(piece, there, cell, shared);
            }
            body(lowering, cell);
            lowering.builder.bind(shared);
        });
    }

    /// An event is the number of a cell that was entered, or `-1 - tile` for a hook that fired.
    fn note(&mut self, event: Operand) {
        if let Some(events) = self.frame.events {
            self.effects.writes += 1;
            self.push(events.array, events.length, event);
        }
    }

    fn note_entered(&mut self, piece: Operand, from: Operand, to: Operand) {
        if self.frame.events.is_some() {
            self.each_cell_apart(piece, [to, from], true, Self::note);
        }
    }

    /// Fires the hooks of the cells that a step left, then of those that it entered.
    pub fn arrive(
        &mut self,
        Stride {
            piece,
            heading,
            from,
            to,
        }: Stride,
    ) {
        self.note_entered(piece, from, to);
        for (is_entering, ends) in [(false, [from, to]), (true, [to, from])] {
            let hook_of = |tile: &'a Tile| {
                if is_entering {
                    &tile.enter
                } else {
                    &tile.leave
                }
            };
            let tiles = self.rules.tiles.iter().enumerate();
            let hooks: Vec<_> = tiles
                .filter_map(|(id, tile)| Some((id, hook_of(tile).as_ref()?)))
                .collect();
            if hooks.is_empty() {
                continue;
            }
            self.each_cell_apart(piece, ends, self.may_steps_coincide, |lowering, cell| {
                let number = |tile| hooks.iter().position(|&(id, _)| id == tile);
                let fired = lowering.of_square(cell, |square| {
                    number(square.tile).map_or(0, |at| at as i64 + 1)
                });
                let (fired, end) = (lowering.looked_up(fired), lowering.builder.label());
                lowering.jump_if_zero(fired, end);
                for (number, &(tile, hook)) in (1..).zip(&hooks) {
                    let is_fired = lowering.compute_with(Function::Equal, fired, number);
                    lowering.when(is_fired, |lowering| {
                        lowering.note(Operand::Constant(-1 - tile as i64));
                        lowering.fire(hook, [piece, cell, heading]);
                    });
                }
                lowering.builder.bind(end);
            });
        }
    }
}
