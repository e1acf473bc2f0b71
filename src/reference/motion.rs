//! Where pieces are and how they move.
//!
//! Two solid pieces never share a cell, and no piece is ever on a solid tile.

use super::{Flow, Machine, Reason};
use crate::diagnostic::{Code, Span};
use crate::limits;
use crate::model::level::{Square, VOID};
use crate::model::rules::*;

/// Something that happened during a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// A piece went from one cell to another, either of which may be `NONE`. A step has a heading.
    Moved {
        piece: usize,
        from: Value,
        to: Value,
        heading: Option<Value>,
    },
    /// A hook of this tile fired.
    Hook { tile: usize },
}

/// A step or an assignment that `together` holds back.
#[derive(Clone, Copy)]
pub(super) enum Held {
    Step {
        piece: usize,
        heading: Value,
        span: Span,
    },
    Assign {
        slot: usize,
        value: Value,
    },
}

/// One step of one piece.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    piece: usize,
    heading: Value,
    from: Value,
    to: Value,
    span: Span,
}

impl<'a> Machine<'a> {
    /// What a cell is made of. No cell at all is solid, and is no tile.
    #[inline]
    pub(super) fn square(&self, cell: Value) -> &'a Square {
        let board = self.instance.board();
        let entry = if cell == NONE {
            VOID
        } else {
            board.entry(cell)
        };
        &board.legend[entry as usize]
    }

    /// `cell + offset`.
    #[inline]
    pub(super) fn shift(&self, cell: Value, offset: Value) -> Value {
        let (board, links) = (self.instance.board(), &self.instance.links);
        if cell == NONE {
            return NONE;
        } else if let Some(&linked) = links.get(&(cell, offset)) {
            return linked;
        }
        let next = board.displace(cell, offset);
        if board.entry(next) == VOID {
            NONE
        } else {
            next
        }
    }

    /// Whether a piece is on the grid.
    pub fn is_present(&self, piece: usize) -> bool {
        let kind = self.instance.pieces[piece].kind;
        !self.rules.kinds[kind].removable || self.counts_absent || self.slots[piece] != NONE
    }

    pub(super) fn is_at(&self, piece: usize, cell: Value) -> bool {
        self.instance.covers(piece, self.slots[piece], cell)
    }

    pub(super) fn lies_on(&self, piece: usize, tile: usize) -> bool {
        let position = self.slots[piece];
        let is_on = |cell| self.square(cell).tile == tile;
        position != NONE && self.instance.footprint(piece, position).all(is_on)
    }

    /// The first piece of `kind` that covers `cell`, or `NONE`.
    pub(super) fn kind_at(&self, kind: usize, cell: Value) -> Value {
        let mut members = self.instance.kinds[kind].clone();
        let found = members.find(|&piece| cell != NONE && self.is_at(piece, cell));
        found.map_or(NONE, |piece| piece as Value)
    }

    pub(super) fn any_at(&self, cell: Value, wanted: fn(&Kind) -> bool) -> Value {
        let kinds = self.rules.kinds.iter().enumerate();
        let mut pieces = kinds
            .filter(|(_, kind)| wanted(kind))
            .map(|(kind, _)| self.kind_at(kind, cell));
        pieces.find(|&piece| piece != NONE).unwrap_or(NONE)
    }

    /// Puts down a piece that has been lifted off the grid, if there is room for it. If nothing has
    /// moved since it was lifted `from` somewhere, the cells that it had there are known to be clear.
    pub(super) fn land(
        &mut self,
        piece: usize,
        from: Value,
        position: Value,
        span: Span,
    ) -> Flow<()> {
        let (instance, kinds) = (self.instance, &self.rules.kinds);
        if position == NONE {
            return self.refuse(Reason::Edge, span, NONE);
        }
        for cell in instance
            .footprint(piece, position)
            .filter(|&cell| !instance.covers(piece, from, cell))
        {
            match self.square(cell) {
                Square {
                    tile: usize::MAX, ..
                } => return self.refuse(Reason::Edge, span, NONE),
                &Square {
                    solid: true, tile, ..
                } => return self.refuse(Reason::Solid { tile }, span, cell),
                _ if !kinds[instance.pieces[piece].kind].solid => continue,
                _ => {}
            }
            for kind in (0..kinds.len()).filter(|&kind| kinds[kind].solid) {
                if self.kind_at(kind, cell) != NONE {
                    return self.refuse(Reason::Occupied { kind }, span, cell);
                }
            }
        }
        self.set(piece, position);
        Ok(())
    }

    /// Takes a piece off the grid, and returns where it was.
    fn lift(&mut self, piece: Value, span: Span) -> Flow<Value> {
        if piece == NONE {
            return self.refuse(Reason::Absent, span, NONE);
        }
        let position = self.slots[piece as usize];
        self.set(piece as usize, NONE);
        Ok(position)
    }

    /// Lifts a piece and works out where its step leads.
    fn set_out(&mut self, piece: Value, heading: Value, span: Span) -> Flow<Stride> {
        match self.lift(piece, span)? {
            NONE => self.refuse(Reason::Absent, span, NONE),
            from => Ok(Stride {
                piece: piece as usize,
                heading,
                from,
                to: self.shift(from, heading),
                span,
            }),
        }
    }

    pub(super) fn step(&mut self, piece: Value, heading: Value, span: Span) -> Flow<()> {
        if piece == NONE {
            return self.refuse(Reason::Absent, span, NONE);
        } else if heading == 0 {
            return Ok(());
        } else if self.together.is_some() {
            self.held.push(Held::Step {
                piece: piece as usize,
                heading,
                span,
            });
            return Ok(());
        }
        let stride = self.set_out(piece, heading, span)?;
        self.land(stride.piece, stride.from, stride.to, span)?;
        self.arrive(stride)
    }

    /// Carries out all that a `together` held back: assignments, then steps, then their hooks.
    pub(super) fn release(&mut self, swapping: bool) -> Flow<()> {
        let mut strides = std::mem::take(&mut self.strides);
        strides.clear();
        let result = self.release_with(&mut strides, swapping);
        self.strides = strides;
        result
    }

    fn release_with(&mut self, strides: &mut Vec<Stride>, swapping: bool) -> Flow<()> {
        for index in 0..self.held.len() {
            match self.held[index] {
                Held::Assign { slot, value } => self.set(slot, value),
                Held::Step { piece, span, .. }
                    if strides.iter().any(|stride| stride.piece == piece) =>
                {
                    return self.fail(
                        Code::Misplaced,
                        "one piece steps twice in a `together`",
                        span,
                        "add the two directions, and step once",
                    );
                }
                Held::Step {
                    piece,
                    heading,
                    span,
                } => strides.push(self.set_out(piece as Value, heading, span)?),
            }
        }
        let (instance, kinds) = (self.instance, &self.rules.kinds);
        let displaces = |a: &Stride, b: &Stride| {
            let overlaps = instance
                .footprint(a.piece, a.to)
                .any(|cell| instance.covers(b.piece, b.from, cell));
            overlaps && kinds[instance.pieces[a.piece].kind].solid
        };
        for (index, stride) in strides.iter().enumerate() {
            self.land(stride.piece, NONE, stride.to, stride.span)?;
            let passes = |other: &Stride| {
                other.heading != stride.heading
                    && displaces(stride, other)
                    && displaces(other, stride)
            };
            if !swapping && strides[..index].iter().any(passes) {
                return self.refuse(Reason::Swap, stride.span, stride.to);
            }
        }
        strides.iter().try_for_each(|&stride| self.arrive(stride))
    }

    /// Fires the hooks of the cells that a step left, then of those that it entered.
    fn arrive(&mut self, stride: Stride) -> Flow<()> {
        let (
            instance,
            Stride {
                piece,
                heading,
                from,
                to,
                ..
            },
        ) = (self.instance, stride);
        self.events.push(Event::Moved {
            piece,
            from,
            to,
            heading: Some(heading),
        });
        self.tell_motion(piece, [from, to], "steps", stride.span);
        for (entering, here, there) in [(false, from, to), (true, to, from)] {
            let hook_of = |tile: &'a Tile| {
                if entering {
                    tile.enter.as_ref()
                } else {
                    tile.leave.as_ref()
                }
            };
            if !self.rules.tiles.iter().any(|tile| hook_of(tile).is_some()) {
                continue;
            }
            for cell in instance
                .footprint(piece, here)
                .filter(|&cell| !instance.covers(piece, there, cell))
            {
                let tile = self.square(cell).tile;
                if let Some(hook) = self.rules.tiles.get(tile).and_then(hook_of) {
                    self.events.push(Event::Hook { tile });
                    self.tell(self.rules.tiles[tile].span, |machine| {
                        let now = instance
                            .square_in(&machine.slots, cell)
                            .map_or(tile, |square| square.tile);
                        let (name, cell) = (
                            &machine.rules.tiles[now].name,
                            instance.show(cell, Type::Cell, &[]),
                        );
                        format!(
                            "`on {}` of {name} at {cell}",
                            if entering { "enter" } else { "leave" }
                        )
                    });
                    self.fire(hook, [piece as Value, cell, heading], stride.span)?;
                }
            }
        }
        Ok(())
    }

    fn fire(&mut self, hook: &Hook, arguments: [Value; 3], span: Span) -> Flow<()> {
        self.burn(8, span)?;
        // A hook that begins again inside itself, with nothing changed, would do so for ever.
        let call = (std::ptr::from_ref(hook).addr(), arguments);
        let is_circle = (self.hook_landmark.as_ref())
            .is_some_and(|(earlier, slots)| *earlier == call && *slots == self.slots);
        if is_circle || self.hooks == limits::HOOK_DEPTH {
            let help = "each step sets off a hook that steps again; break the circle";
            return self.fail(
                Code::EndlessLoop,
                "these hooks never stop setting each other off",
                span,
                help,
            );
        }
        // A hook may run inside itself, or inside an action that it calls, so locals are kept aside.
        let kept = self.keep_locals();
        for (&local, value) in hook.locals.iter().zip(arguments) {
            self.locals[local] = value;
        }
        let outer = std::mem::replace(&mut self.here, arguments[1]);
        self.hooks += 1;
        // Moving the landmark each time that the depth doubles finds a circle of any length.
        let outer_landmark = (self.hooks >= 4 && self.hooks.is_power_of_two())
            .then(|| self.hook_landmark.replace((call, self.slots.clone())));
        let result = limits::with_stack(|| self.run(&hook.body));
        if let Some(landmark) = outer_landmark {
            self.hook_landmark = landmark;
        }
        self.hooks -= 1;
        self.here = outer;
        self.restore_locals(&kept);
        self.drop_kept(kept);
        result
    }

    pub(super) fn place(&mut self, piece: Value, cell: Value, span: Span) -> Flow<()> {
        let from = self.lift(piece, span)?;
        self.land(piece as usize, from, cell, span)?;
        self.record_jump(piece as usize, [from, cell], "is placed", span);
        Ok(())
    }

    pub(super) fn remove(&mut self, piece: Value, span: Span) -> Flow<()> {
        let from = self.lift(piece, span)?;
        if from == NONE {
            return self.refuse(Reason::Absent, span, NONE);
        }
        self.record_jump(piece as usize, [from, NONE], "is removed", span);
        Ok(())
    }

    /// Records that a piece has gone from one cell to another by other means than a step.
    fn record_jump(&mut self, piece: usize, [from, to]: [Value; 2], verb: &str, span: Span) {
        self.tell_motion(piece, [from, to], verb, span);
        self.events.push(Event::Moved {
            piece,
            from,
            to,
            heading: None,
        });
    }
}
