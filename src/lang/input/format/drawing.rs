//! The steps that change the grid in hand: `put` and `repeat grid`.

use super::{Read, Reader};
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::lang::input::grid::builder::{BoardBuilder, Mark};
use crate::lang::input::grid::{lengths, too_large};
use crate::lang::syntax::tree::Symbol;
use crate::limits;
use crate::model::rules::*;
use std::sync::Arc;

impl<'a> Reader<'a> {
    /// The grid in hand: the last one read, or else the one that the puzzle declares.
    pub(crate) fn builder(&mut self, declared: Option<Span>) -> Read<&mut BoardBuilder<'a>> {
        // While the board has two owners, changing it would copy it.
        self.scope.instance.level.board = Arc::clone(&self.scope.no_board);
        if let Some(builder) = self.draft.builder.take() {
            return Ok(self.draft.builder.insert(builder));
        }
        let rules = self.rules;
        let span = self.draft.opening.unwrap_or_else(|| self.cursor.last());
        if rules.grid.size.is_empty() {
            return Err(Diagnostic::new(Code::MissingValue, "there is no grid yet")
                .label(span, "with the input read up to here")
                .label(declared.unwrap_or(rules.span), "this needs one")
                .help("read or make a grid first, as in `grid 8 by 8 of '.'`"));
        }
        let size = lengths(&self.extents(rules.grid.size.iter().map(Some), span)?);
        let floor = rules.tiles.iter().position(|tile| !tile.solid).unwrap_or(0);
        let mut builder = BoardBuilder::new(rules, size, span);
        builder.fill_with(floor);
        self.draft.is_implied = true;
        Ok(self.draft.builder.insert(builder))
    }

    /// Lets expressions see the grid in hand. Says whether it was read well enough to be seen.
    pub(crate) fn show_grid(&mut self, declared: Option<Span>) -> Read<bool> {
        self.scope.has_seen_grid = true;
        Ok(self.builder(declared)?.errors.is_empty())
    }

    /// The symbol that is meant, which some tile or piece is written with.
    pub(crate) fn cell_symbol(&self, written: &CellSymbol) -> Read<Value> {
        let value = self.evaluate(&written.value)?;
        let (candidates, text) = if written.is_number {
            let number = i32::try_from(value)
                .ok()
                .map(Symbol::Number)
                .map(symbol_value);
            let digit = (0..=9).contains(&value).then(|| '0' as Value + value);
            ([number, digit], value.to_string())
        } else {
            ([Some(value), None], symbol_text(value))
        };
        let known = candidates
            .into_iter()
            .flatten()
            .find(|&symbol| self.rules.spelling(symbol).is_some());
        known.ok_or_else(|| {
            Diagnostic::new(
                Code::UnknownSymbol,
                format!("no tile or piece is written {}", quoted(&text)),
            )
            .label(
                self.scope
                    .origin(&written.value)
                    .unwrap_or(self.cursor.last()),
                "read from here",
            )
            .label(written.value.span, "written in the grid here")
            .help("mend the input, or give that symbol to a tile or a piece")
        })
    }

    pub(crate) fn put(
        &mut self,
        symbol: &CellSymbol,
        place: &[Expr],
        declared: Option<Span>,
    ) -> Read<()> {
        let coordinates: Vec<Value> = place
            .iter()
            .map(|expr| self.evaluate(expr))
            .collect::<Read<_>>()?;
        let symbol = self.cell_symbol(symbol);
        let span = self.cursor.last();
        let builder = self.builder(declared)?;
        let result = symbol.and_then(|symbol| {
            builder.put_at(&coordinates, symbol, span).map_err(|error| {
                declared
                    .into_iter()
                    .fold(error, |error, span| error.label(span, "placed here"))
            })
        });
        // A grid that could not be read has no size to be outside of.
        if builder.board.volume() > 0 && builder.errors.len() < limits::ERRORS {
            builder.errors.extend(result.err());
        }
        Ok(())
    }

    pub(crate) fn repeat_grid(&mut self, counts: &[Expr], declared: Option<Span>) -> Read<()> {
        let span = self.cursor.last();
        let counts = lengths(&self.extents(counts.iter().map(Some), span)?);
        let builder = self.builder(declared)?;
        let size = [0, 1, 2].map(|axis| builder.board.size[axis].saturating_mul(counts[axis]));
        let volume = size
            .iter()
            .fold(1_usize, |volume, &side| volume.saturating_mul(side));
        if size.iter().any(|&side| side as u64 > limits::SIDE as u64) || volume > limits::CELLS {
            let error = too_large(builder.span);
            builder.errors.push(
                declared
                    .into_iter()
                    .fold(error, |error, span| error.label(span, "repeated here")),
            );
        } else if builder.errors.is_empty() {
            builder.repeat_to(size);
        }
        Ok(())
    }
}

impl BoardBuilder<'_> {
    fn put_at(&mut self, coordinates: &[Value], symbol: Value, span: Span) -> Read<()> {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            coordinates
                .get(axis)
                .map_or(0, |&part| part.clamp(-1, limits::SIDE))
        });
        let Some(index) = self.board.index(point(x, y, z)) else {
            let cell: Vec<String> = coordinates.iter().map(Value::to_string).collect();
            let size = self.board.size.map(|side| side.to_string());
            let message = format!("({}) is outside the grid", cell.join(", "));
            return Err(Diagnostic::new(Code::UnexpectedInput, message)
                .label(span, "read from here")
                .help(format!(
                    "the grid is {}, and coordinates count from 0",
                    size[..cell.len()].join(" by ")
                )));
        };
        let is_piece = |spelling: &Spelling| spelling.piece.is_some();
        // A grid that is made full of pieces is there to be written over.
        let is_taken = |first: &&Mark| Some(first.symbol) != self.fill && is_piece(&first.spelling);
        if let Some(first) = self.marks.get(&index).filter(is_taken)
            && self.rules.spelling(symbol).is_some_and(is_piece)
        {
            return Err(
                Diagnostic::new(Code::UnexpectedInput, "two pieces are put on one cell")
                    .label(span, "the second")
                    .label(first.span, "the first")
                    .help("give each piece a cell of its own"),
            );
        }
        self.put(index, symbol, span);
        Arc::make_mut(&mut self.board).forget_lists();
        Ok(())
    }

    /// Makes the board `size` large by laying copies of it side by side. A single `piece` stays in
    /// the first copy.
    fn repeat_to(&mut self, size: [usize; 3]) {
        let pattern = Arc::clone(&self.board);
        let marks = std::mem::take(&mut self.marks);
        let board = Arc::make_mut(&mut self.board);
        board.size = size;
        board.forget_lists();
        let volume = board.volume();
        board.extend_to(volume, crate::model::level::VOID);
        let mut marked = Vec::new();
        for index in 0..volume {
            let cell = board.cell(index);
            let parts = coordinates(cell);
            let [x, y, z] = [0, 1, 2].map(|axis| parts[axis] % pattern.size[axis] as Value);
            let Some(original) = pattern.index(point(x, y, z)) else {
                continue;
            };
            board.set(index, pattern.entry_at(original));
            // One mark past the limit is enough to have it reported.
            if let Some(mark) = marks
                .get(&original)
                .filter(|_| marked.len() <= limits::MARKS)
            {
                marked.push((index, mark, cell == point(x, y, z)));
            }
        }
        self.pieces = None;
        for (index, mark, is_first_copy) in marked {
            let is_single = mark
                .spelling
                .piece
                .is_some_and(|(kind, _)| !self.rules.kinds[kind].many);
            let tile_symbol = self.rules.tiles[mark.spelling.tile].symbol;
            let symbol = if is_single && !is_first_copy {
                tile_symbol
            } else {
                mark.symbol
            };
            self.put(index, symbol, mark.span);
        }
    }
}
