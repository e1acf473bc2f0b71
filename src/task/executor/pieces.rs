//! Which pieces are on a cell, from what is known or else by asking the oracle.

use super::Executor;
use crate::ir::Exit;
use crate::model::rules::Value;
use crate::task::oracle::{Answer, Oracle, UNKNOWN};

impl<O: Oracle> Executor<'_, O> {
    /// The piece of a kind that is known to cover a cell.
    pub(super) fn known_at(&self, kind: usize, cell: Value) -> Option<usize> {
        let mut members = self.instance.kinds[kind].clone();
        let is_there = |&piece: &usize| self.instance.covers(piece, self.slots[piece], cell);
        if members.len() <= self.learned.len() {
            return members.find(is_there);
        }
        // No piece is written until its first cell has been learned, so these are all that are known.
        let mut first = None;
        for &piece in self.learned.iter().chain(self.supposed.iter().flatten()) {
            if members.contains(&piece) && is_there(&piece) {
                first = Some(piece.min(first.unwrap_or(piece)));
            }
        }
        first
    }

    /// A piece of a kind of which nothing is known.
    pub(super) fn spare(&self, kind: usize) -> Option<usize> {
        let mut members = self.instance.kinds[kind].clone();
        members.find(|&piece| self.slots[piece] == UNKNOWN)
    }

    pub(super) fn occupant(&mut self, kind: usize, cell: Value) -> Answer<Option<usize>> {
        let known = self.known_at(kind, cell);
        if known.is_some() || self.spare(kind).is_none() {
            return Ok(known);
        }
        self.asking.push(self.at);
        let found = self.oracle.occupant(kind, cell, &self.slots)?;
        if let Some((piece, position)) = found {
            self.learn(piece, position);
        }
        Ok(found.map(|(piece, _)| piece))
    }

    pub(super) fn require_room(&mut self, piece: usize, position: Value) -> Answer<()> {
        let (instance, kinds) = (self.instance, &self.instance.rules.kinds);
        let (board, limbs) = (instance.board(), &instance.pieces[piece].limbs);
        let is_closed = |&limb: &Value| {
            let square = board.square(board.displace(position, limb));
            square.is_none_or(|square| square.solid)
        };
        if limbs.iter().any(is_closed) {
            return Err(Exit::Refused);
        } else if !kinds[instance.pieces[piece].kind].solid {
            return Ok(());
        }
        self.initial(piece)?;
        let from = self.slots[piece];
        for cell in instance.footprint(piece, position) {
            if instance.covers(piece, from, cell) {
                continue;
            }
            for kind in (0..kinds.len()).filter(|&kind| kinds[kind].solid) {
                if self.known_at(kind, cell).is_some() {
                    return Err(Exit::Refused);
                } else if self.spare(kind).is_some() {
                    self.oracle.assume_vacant(kind, cell);
                }
            }
        }
        Ok(())
    }
}
