//! Where pieces are and how they move.
//!
//! Two solid pieces never share a cell, and no piece is ever on a solid tile.

use super::machine::Held;
use super::{Event, Flow, Machine, Oracle, Reason, UNKNOWN};
use crate::diagnostic::{Code, Span};
use crate::level::{Square, VOID};
use crate::limits;
use crate::rules::*;

/// One step of one piece.
#[derive(Clone, Copy)]
struct Stride {
    piece: usize,
    heading: Value,
    from: Value,
    to: Value,
    span: Span,
}

impl<'a, O: Oracle> Machine<'a, O> {
    #[inline]
    pub(super) fn entry(&mut self, cell: Value) -> Flow<u32> {
        if cell == NONE {
            Ok(VOID)
        } else {
            self.oracle.entry(self.instance.board(), cell)
        }
    }

    /// What a cell is made of. No cell at all is solid, and is no tile.
    #[inline]
    pub(super) fn square(&mut self, cell: Value) -> Flow<&'a Square> {
        Ok(&self.instance.board().legend[self.entry(cell)? as usize])
    }

    /// `cell + offset`.
    #[inline]
    pub(super) fn shift(&mut self, cell: Value, offset: Value) -> Flow<Value> {
        let instance = self.instance;
        if cell == NONE {
            return Ok(NONE);
        } else if !instance.links.is_empty()
            && let Some(&linked) = instance.links.get(&(cell, offset))
        {
            return Ok(linked);
        }
        let next = instance.board().displace(cell, offset);
        Ok(if self.entry(next)? == VOID {
            NONE
        } else {
            next
        })
    }

    /// Whether a piece is on the grid.
    pub fn is_present(&mut self, piece: usize) -> Flow<bool> {
        let kind = self.instance.pieces[piece].kind;
        if self.oracle.is_crowd(kind) {
            return Ok(self.get(piece)? != NONE);
        }
        Ok(!self.rules.kinds[kind].removable || self.counts_absent || !self.holds(piece, NONE)?)
    }

    pub(super) fn is_at(&mut self, piece: usize, cell: Value) -> Flow<bool> {
        if self.instance.pieces[piece].limbs.is_empty() {
            return self.holds(piece, cell);
        }
        Ok(self.instance.covers(piece, self.get(piece)?, cell))
    }

    pub(super) fn lies_on(&mut self, piece: usize, tile: usize) -> Flow<bool> {
        let position = self.get(piece)?;
        if position == NONE {
            return Ok(false);
        }
        for cell in self.instance.footprint(piece, position) {
            if self.square(cell)?.tile != tile {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The first piece of `kind` that covers `cell`, or `NONE`.
    pub(super) fn kind_at(&mut self, kind: usize, cell: Value) -> Flow<Value> {
        let members = self.instance.kinds[kind].clone();
        if cell == NONE {
            return Ok(NONE);
        } else if O::PARTIAL && !self.rules.kinds[kind].solid {
            // Several may be there, and it matters which is first.
            for piece in members {
                if self.is_at(piece, cell)? {
                    return Ok(piece as Value);
                }
            }
            return Ok(NONE);
        } else if let Some(piece) = self.known_at(kind, cell) {
            return Ok(piece as Value);
        } else if O::PARTIAL
            && let Some((piece, position)) = self.oracle.occupant(kind, cell, &self.slots)?
        {
            self.slots[piece] = position;
            return Ok(piece as Value);
        }
        Ok(NONE)
    }

    #[inline]
    fn known_at(&self, kind: usize, cell: Value) -> Option<usize> {
        let members = self.instance.kinds[kind].clone();
        let mut positions = self.slots[members.clone()].iter().zip(members);
        match self.rules.kinds[kind].joined {
            true => positions.find(|&(&position, piece)| {
                position >= 0 && self.instance.covers(piece, position, cell)
            }),
            false => positions.find(|&(&position, _)| position == cell),
        }
        .map(|(_, piece)| piece)
    }

    pub(super) fn any_at(&mut self, cell: Value, wanted: fn(&Kind) -> bool) -> Flow<Value> {
        for (kind, _) in self
            .rules
            .kinds
            .iter()
            .enumerate()
            .filter(|(_, kind)| wanted(kind))
        {
            let piece = self.kind_at(kind, cell)?;
            if piece != NONE {
                return Ok(piece);
            }
        }
        Ok(NONE)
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
            match self.square(cell)? {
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
                let taken = match self.trying {
                    0 => self.known_at(kind, cell).is_some(),
                    _ => self.kind_at(kind, cell)? != NONE,
                };
                if taken {
                    return self.refuse(Reason::Occupied { kind }, span, cell);
                } else if O::PARTIAL && self.slots[instance.kinds[kind].clone()].contains(&UNKNOWN)
                {
                    self.oracle.assume_vacant(kind, cell);
                }
            }
        }
        self.set(piece, position)
    }

    /// Takes a piece off the grid, and returns where it was.
    fn lift(&mut self, piece: Value, span: Span) -> Flow<Value> {
        if piece == NONE {
            return self.refuse(Reason::Absent, span, NONE);
        }
        let position = self.get(piece as usize)?;
        self.set(piece as usize, NONE).map(|()| position)
    }

    /// Lifts a piece and works out where its step leads.
    fn set_out(&mut self, piece: Value, heading: Value, span: Span) -> Flow<Stride> {
        match self.lift(piece, span)? {
            NONE => self.refuse(Reason::Absent, span, NONE),
            from => Ok(Stride {
                piece: piece as usize,
                heading,
                from,
                to: self.shift(from, heading)?,
                span,
            }),
        }
    }

    pub(super) fn step(&mut self, piece: Value, heading: Value, span: Span) -> Flow<()> {
        if piece == NONE {
            return self.refuse(Reason::Absent, span, NONE);
        } else if heading == 0 {
            return Ok(());
        } else if let Some(held) = &mut self.held {
            held.push(Held::Step {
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
    pub(super) fn release(&mut self, held: &[Held], swapping: bool) -> Flow<()> {
        let mut strides: Vec<Stride> = Vec::new();
        for &item in held {
            match item {
                Held::Assign { slot, value } => self.set(slot, value)?,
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
        strides
            .into_iter()
            .try_for_each(|stride| self.arrive(stride))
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
                let tile = self.square(cell)?.tile;
                if let Some(hook) = self.rules.tiles.get(tile).and_then(hook_of) {
                    self.events.push(Event::Hook { tile });
                    self.fire(hook, [piece as Value, cell, heading], stride.span)?;
                }
            }
        }
        Ok(())
    }

    fn fire(&mut self, hook: &Hook, arguments: [Value; 3], span: Span) -> Flow<()> {
        self.burn(8, span)?;
        if self.hooks == limits::HOOK_DEPTH {
            let help = "each step sets off a hook that steps again; break the circle";
            return self.fail(
                Code::EndlessLoop,
                "these hooks never stop setting each other off",
                span,
                help,
            );
        }
        // A hook may run inside itself, or inside an action that it calls, so locals are kept aside.
        let saved = self.stack.len();
        self.stack.extend(&self.locals);
        let lists = self.lists.clone();
        for (&local, value) in hook.locals.iter().zip(arguments) {
            self.locals[local] = value;
        }
        let outer = std::mem::replace(&mut self.here, arguments[1]);
        self.hooks += 1;
        let result = limits::with_stack(|| self.run(&hook.body));
        self.hooks -= 1;
        self.here = outer;
        self.lists = lists;
        let count = self.locals.len();
        self.locals
            .copy_from_slice(&self.stack[saved..saved + count]);
        self.stack.truncate(saved);
        result
    }

    pub(super) fn place(&mut self, piece: Value, cell: Value, span: Span) -> Flow<()> {
        let from = self.lift(piece, span)?;
        self.land(piece as usize, from, cell, span)?;
        self.events.push(Event::Moved {
            piece: piece as usize,
            from,
            to: cell,
            heading: None,
        });
        Ok(())
    }

    pub(super) fn remove(&mut self, piece: Value, span: Span) -> Flow<()> {
        let from = self.lift(piece, span)?;
        if from == NONE {
            return self.refuse(Reason::Absent, span, NONE);
        }
        self.events.push(Event::Moved {
            piece: piece as usize,
            from,
            to: NONE,
            heading: None,
        });
        Ok(())
    }
}
