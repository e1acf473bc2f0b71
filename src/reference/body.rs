//! The pieces that a level does not draw one by one: spare ones, and the segments of bodies.

use super::{Instance, Machine};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::level::Piece;
use crate::model::rules::*;
use rustc_hash::FxHashMap;

impl Instance {
    /// A piece, then each of its segments in order, in use or not.
    pub fn parts(&self, piece: usize) -> impl Iterator<Item = usize> + use<> {
        let segments = self.segments.get(&piece).cloned().unwrap_or_default();
        std::iter::once(piece).chain(segments)
    }

    /// The piece that a segment belongs to. Any other piece is its own.
    pub fn owner(&self, part: usize) -> usize {
        self.owners.get(&part).copied().unwrap_or(part)
    }

    /// Whether a piece has a body, or is a segment of one.
    pub fn is_in_body(&self, part: usize) -> bool {
        self.segments.contains_key(&self.owner(part))
    }

    /// The value of `spare` or `grows`.
    pub(super) fn extra_pieces(&self, count: Option<&Expr>) -> Result<usize, Diagnostic> {
        let Some(count) = count else { return Ok(0) };
        let value = Machine::new(self).evaluate(count)?;
        let room = limits::SLOTS.saturating_sub(self.pieces.len());
        let error = match usize::try_from(value) {
            Ok(extra) if extra <= room => return Ok(extra),
            Ok(_) => {
                Diagnostic::new(Code::TooLarge, "this level has too many pieces").help(format!(
                    "the limit is {}, with spares and each cell of a body",
                    limits::SLOTS
                ))
            }
            Err(_) => Diagnostic::new(Code::BadStart, "a count cannot be negative")
                .help("a count is 0 or more"),
        };
        Err(error.label(count.span, format!("this is {value}")))
    }

    /// Lists the segments of each body together, from the head on, with room for it to grow.
    pub(super) fn list_segments(&mut self) -> Result<(), Diagnostic> {
        let rules = std::sync::Arc::clone(&self.rules);
        let Some(first_kind) = rules.kinds.iter().position(|kind| kind.body_of.is_some()) else {
            return Ok(());
        };
        let first = self.kinds[first_kind].start;
        let drawn = self.pieces.split_off(first);
        self.start.truncate(first);
        self.kinds[first_kind..].fill(first..first);
        for (id, kind) in rules.kinds.iter().enumerate() {
            let Some(body) = &kind.body else { continue };
            let arrows = drawn.iter().filter(|piece| piece.kind == body.segments);
            let mut trails = self.trails(arrows, kind)?;
            let begins = self.pieces.len();
            for head in self.kinds[id].clone() {
                let mut cells: Vec<Value> =
                    self.footprint(head, self.start[head]).skip(1).collect();
                let mut last = self.start[head];
                while let Some(next) = trails.remove(&last) {
                    cells.push(next);
                    last = next;
                }
                cells.resize(cells.len() + self.extra_pieces(body.growth.as_ref())?, NONE);
                self.add_segments(head, body.segments, &cells);
            }
            self.kinds[body.segments] = begins..self.pieces.len();
            if let Some(&stray) = trails.values().min() {
                let stray = self.show(stray, Type::Cell, &[]);
                return Err(broken_chain(
                    format!("the arrow at {stray} leads to no head"),
                    kind,
                ));
            }
        }
        Ok(())
    }

    /// For each cell that an arrow points at, the cell of that arrow.
    fn trails<'p>(
        &self,
        arrows: impl Iterator<Item = &'p Piece>,
        kind: &Kind,
    ) -> Result<FxHashMap<Value, Value>, Diagnostic> {
        let mut trails = FxHashMap::default();
        for arrow in arrows {
            let before = self
                .board()
                .displace(arrow.cell, symbol_arrow(arrow.symbol));
            if let Some(other) = trails.insert(before, arrow.cell) {
                let [one, other] = [arrow.cell, other].map(|cell| self.show(cell, Type::Cell, &[]));
                return Err(broken_chain(
                    format!("the arrows at {one} and {other} point at one cell"),
                    kind,
                ));
            }
        }
        Ok(trails)
    }

    fn add_segments(&mut self, head: usize, kind: usize, cells: &[Value]) {
        self.pieces[head].limbs.clear();
        let segments = self.pieces.len()..self.pieces.len() + cells.len();
        for &cell in cells {
            self.pieces.push(Piece {
                kind,
                cell,
                ..self.pieces[head].clone()
            });
        }
        self.start.extend(cells);
        self.owners
            .extend(segments.clone().map(|segment| (segment, head)));
        self.segments.insert(head, segments);
    }
}

fn broken_chain(message: String, kind: &Kind) -> Diagnostic {
    Diagnostic::new(Code::GridShape, message)
        .label(kind.span, "this is a chain")
        .help("each arrow of a body points at the cell before it, and the first at the head")
}
