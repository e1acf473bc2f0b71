//! Finds the pieces on a board that has been read, and counts them and its tiles.

use super::builder::BoardBuilder;
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::model::level::Piece;
use crate::model::rules::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

impl BoardBuilder<'_> {
    /// The pieces on a board that was read with no mistake, if they and its tiles are right in number.
    pub fn pieces(&mut self) -> Result<Arc<[Piece]>, Vec<Diagnostic>> {
        if let Some(pieces) = &self.pieces {
            return Ok(Arc::clone(pieces));
        }
        let mut errors = Vec::new();
        let mut found = self.gather(&mut errors);
        for (id, tile) in self.rules.tiles.iter().enumerate() {
            let Some(quota) = tile.quota else { continue };
            let mut spans: Vec<Span> = self
                .marks
                .values()
                .filter(|mark| mark.spelling.tile == id)
                .map(|mark| mark.span)
                .collect();
            // Cells that were filled in are written nowhere.
            if self.padding == Some(id) {
                let is_of_tile = |&index: &usize| {
                    self.board.legend[self.board.entry_at(index) as usize].tile == id
                };
                spans.resize(
                    (0..self.board.volume()).filter(is_of_tile).count(),
                    self.span,
                );
            }
            errors.extend(self.miscount(&tile.name, tile.symbol, quota, &spans));
        }
        for (id, kind) in self
            .rules
            .kinds
            .iter()
            .enumerate()
            .filter(|(_, kind)| kind.position.is_none())
        {
            let spans = found
                .iter()
                .filter(|(piece, _)| piece.kind == id)
                .map(|(_, span)| *span);
            errors.extend(kind.quota.and_then(|quota| {
                self.miscount(
                    &kind.name,
                    self.rules.first_symbol(id),
                    quota,
                    &spans.collect::<Vec<_>>(),
                )
            }));
        }
        if !errors.is_empty() {
            errors.sort_by_key(Diagnostic::span);
            return Err(errors);
        }
        found.sort_by_key(|(piece, _)| (piece.kind, piece.symbol, piece.cell));
        Ok(Arc::clone(self.pieces.insert(
            found.into_iter().map(|(piece, _)| piece).collect(),
        )))
    }

    /// For each cell of a `grouped` piece, the first cell of that piece.
    fn groups(&self) -> FxHashMap<Value, Value> {
        let identity = |cell: Value| {
            let mark = self.marks.get(&self.board.index(cell)?)?;
            let (kind, known_as) = mark.spelling.piece?;
            let glyph = known_as + mark.symbol - mark.spelling.first;
            self.rules.kinds[kind].grouped.then_some((kind, glyph))
        };
        let mut groups = FxHashMap::default();
        if !self.rules.kinds.iter().any(|kind| kind.grouped) {
            return groups;
        }
        let sides = self.rules.sides();
        for first in self.marks.keys().map(|&index| self.board.cell(index)) {
            let Some(wanted) = identity(first) else {
                continue;
            };
            let mut ahead = vec![first];
            while let Some(cell) = ahead.pop() {
                if identity(cell) == Some(wanted) && !groups.contains_key(&cell) {
                    groups.insert(cell, first);
                    ahead.extend(sides.iter().map(|side| cell + side));
                }
            }
        }
        groups
    }

    /// The pieces in reading order, each with the place of its first cell.
    fn gather(&self, errors: &mut Vec<Diagnostic>) -> Vec<(Piece, Span)> {
        let (mut found, mut joined): (Vec<(Piece, Span)>, _) = (Vec::new(), FxHashMap::default());
        let groups = self.groups();
        for (&index, mark) in &self.marks {
            let Some((kind, known_as)) = mark.spelling.piece else {
                continue;
            };
            let (cell, glyph) = (
                self.board.cell(index),
                known_as + mark.symbol - mark.spelling.first,
            );
            if let Some(legend) = self.rules.legend(mark.symbol) {
                found.extend(legend.occupants.iter().map(|&Occupant { kind, .. }| {
                    let (symbol, limbs) = (self.rules.first_symbol(kind), Vec::new());
                    (
                        Piece {
                            kind,
                            symbol,
                            glyph,
                            cell,
                            limbs,
                        },
                        mark.span,
                    )
                }));
                continue;
            }
            let declared = &self.rules.kinds[kind];
            let owner = if declared.joined {
                let key = (kind, glyph, groups.get(&cell).copied());
                *joined.entry(key).or_insert(found.len())
            } else {
                found.len()
            };
            match found.get_mut(owner) {
                Some((piece, _)) => piece.limbs.push(cell - piece.cell),
                None => {
                    let symbol = if declared.alike {
                        self.rules.first_symbol(kind)
                    } else {
                        glyph
                    };
                    found.push((
                        Piece {
                            kind,
                            symbol,
                            glyph,
                            cell,
                            limbs: Vec::new(),
                        },
                        mark.span,
                    ));
                }
            }
        }
        let must_touch = |(piece, _): &&(Piece, Span)| !self.rules.kinds[piece.kind].scattered;
        for (piece, span) in found.iter().filter(must_touch) {
            let Some(stray) = detached(&piece.limbs, self.rules)
                .and_then(|limb| self.board.index(piece.cell + limb))
            else {
                continue;
            };
            errors.push(
                Diagnostic::new(
                    Code::GridShape,
                    format!(
                        "the cells of {} do not touch",
                        quoted(&symbol_text(piece.glyph))
                    ),
                )
                .label(self.marks[&stray].span, "this cell is apart")
                .label(*span, "from this one")
                .label(
                    self.rules.kinds[piece.kind].span,
                    "each symbol of this kind is one piece",
                )
                .help(
                    "give each piece a symbol of its own, or write `grouped` or `scattered` in place of `joined`",
                ),
            );
        }
        found
    }

    fn miscount(
        &self,
        name: &str,
        symbol: Value,
        quota: Quota,
        spans: &[Span],
    ) -> Option<Diagnostic> {
        if (quota.least..=quota.most).contains(&spans.len()) {
            return None;
        }
        let wanted = match (quota.least, quota.most) {
            (least, most) if least == most => format!("exactly {least}"),
            (least, _) if spans.len() < least => format!("at least {least}"),
            (_, most) => format!("at most {most}"),
        };
        let message = match spans.len() {
            0 => format!("this level has no `{name}`"),
            count => format!("this level has {count} of `{name}`, and needs {wanted}"),
        };
        let error = Diagnostic::new(Code::WrongCount, message);
        let symbol = quoted(&symbol_text(symbol));
        let error = match spans.get(quota.most) {
            Some(&extra) => spans[..quota.most.min(1)]
                .iter()
                .fold(error.label(extra, "one too many"), |error, first| error.label(*first, "the first is here"))
                .help("take the extra ones out; if these are two levels, put a blank line between them"),
            None => {
                error.label(self.span, "in the grid that begins here").help(format!("write it in the grid as {symbol}"))
            }
        };
        Some(error.label(quota.span, format!("{wanted} in each level")))
    }
}

/// A limb that no chain of limbs joins to the first cell.
fn detached(limbs: &[Value], rules: &Rules) -> Option<Value> {
    // In reading order, nearly every limb touches an earlier one to its west, to its north or below it.
    let is_earlier = |cell: Value| cell == 0 || limbs.binary_search(&cell).is_ok();
    if limbs.iter().all(|limb| {
        [point(1, 0, 0), point(0, 1, 0), point(0, 0, 1)]
            .iter()
            .any(|step| is_earlier(limb - step))
    }) {
        return None;
    }
    let (mut apart, mut reached): (FxHashSet<Value>, _) =
        (limbs.iter().copied().collect(), vec![0]);
    let sides = rules.sides();
    while let Some(cell) = reached.pop().filter(|_| !apart.is_empty()) {
        reached.extend(
            sides
                .iter()
                .map(|side| cell + side)
                .filter(|next| apart.remove(next)),
        );
    }
    apart.into_iter().min()
}
