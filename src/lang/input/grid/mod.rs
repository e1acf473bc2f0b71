//! Reads one grid: its size, and its cells where no line ends mark the rows.

pub(super) mod builder;
mod lattice;
pub(super) mod layout;
mod pieces;
pub(super) mod rows;

use crate::diagnostic::{Code, Diagnostic, Span, plural};
use crate::lang::input::format::{Read, Reader};
use crate::lang::input::text::Text;
use crate::limits;
use crate::model::rules::{Expr, FormatStep, GridFormat, Reading, Value};
use builder::BoardBuilder;

/// A length that the format asks for.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub length: usize,
    /// Where the format says so, and where the input does.
    declared: Span,
    read: Option<Span>,
}

impl Extent {
    /// Adds to `error` the places that ask for this length.
    pub fn cite(self, error: Diagnostic) -> Diagnostic {
        let error = self.read.into_iter().fold(error, |error, read| {
            error.label(read, "the size is given here")
        });
        error.label(self.declared, format!("this is {}", self.length))
    }
}

/// The width, height and depth that the format asks for.
pub(crate) type Wanted = [Option<Extent>; 3];

impl<'a> Reader<'a> {
    /// Reads a grid. A mistake inside it spoils the builder; only one that loses the place is an `Err`.
    pub(crate) fn grid(
        &mut self,
        format: &GridFormat,
        declared: Option<Span>,
    ) -> Read<BoardBuilder<'a>> {
        let here = if format.fill.is_some() {
            None
        } else {
            self.cursor.content().map(|row| row.trimmed().span)
        };
        if here.is_some() {
            self.draft.first_line.get_or_insert(self.cursor.position.0);
        }
        let span = here.unwrap_or_else(|| self.cursor.last());
        let wanted = self.extents(format.extents.iter().map(Option::as_ref), span)?;
        let size = lengths(&wanted);
        if let Some(symbol) = &format.fill {
            return Ok(self.filled(size, self.cell_symbol(symbol)?, span));
        } else if here.is_none() {
            return Err(self.ends_early("a grid", declared));
        } else if format.flat {
            return match self.flat_in_rows(&wanted, span) {
                Some(builder) => Ok(builder),
                None => self.flat(size, span, declared),
            };
        }
        self.drawn(&wanted, span, declared)
    }

    pub(crate) fn extents<'e>(
        &mut self,
        extents: impl Iterator<Item = Option<&'e Expr>>,
        span: Span,
    ) -> Read<Wanted> {
        let (mut wanted, mut volume) = ([None; 3], 1_usize);
        for (slot, extent) in wanted.iter_mut().zip(extents) {
            let Some(extent) = extent else { continue };
            let (length, read) = (self.evaluate(extent)?, self.scope.origin(extent));
            volume = volume.saturating_mul(length.max(1) as usize);
            let error = if length < 1 {
                Diagnostic::new(Code::GridShape, format!("a grid cannot be {length} cells across"))
                    .label(read.unwrap_or(span), "for this grid")
                    .help("a grid has at least one cell each way; if zeros end the input, use `repeat until \"0 0\"`")
            } else if length > limits::SIDE || volume > limits::CELLS {
                too_large(read.unwrap_or(span))
            } else {
                *slot = Some(Extent {
                    length: length as usize,
                    declared: extent.span,
                    read,
                });
                continue;
            };
            return Err(error.label(extent.span, format!("this is {length}")));
        }
        self.keep_to_limits(volume)?;
        Ok(wanted)
    }

    fn filled(&self, size: [usize; 3], symbol: Value, span: Span) -> BoardBuilder<'a> {
        let mut builder = BoardBuilder::new(self.rules, size, span);
        let volume = builder.board.volume();
        builder.pad(volume, Some(symbol));
        builder.fill = Some(symbol);
        let counted = |spelling: &crate::model::rules::Spelling| {
            spelling.piece.is_some() || self.rules.tiles[spelling.tile].quota.is_some()
        };
        if self.rules.spelling(symbol).is_some_and(counted) {
            (0..volume).for_each(|index| _ = builder.put(index, symbol, span));
        }
        builder
    }

    /// Whether `step` is a `maybe read` that would take a cell of the flat grid after it: the line has
    /// none to spare.
    pub(crate) fn would_rob_grid(&mut self, step: &FormatStep, next: Option<&FormatStep>) -> bool {
        let (Reading::Fields { optional: true, .. }, Some(Reading::Grid(format))) =
            (&step.reading, next.map(|next| &next.reading))
        else {
            return false;
        };
        if !format.flat || !self.cursor.confined {
            return false;
        }
        let Some(rest) = self.cursor.line().map(Text::trimmed) else {
            return false;
        };
        let begins_with_cell = rest.text.starts_with(|first| self.symbols().has(first));
        (self.rules.grid.spaced || begins_with_cell)
            && self
                .extents(format.extents.iter().map(Option::as_ref), rest.span)
                .is_ok_and(|wanted| {
                    let cells = rest.cells(self.rules).filter(|cell| cell.text != " ");
                    cells.count() <= lengths(&wanted).iter().product()
                })
    }

    /// In `each line`, reads a flat grid that has been written with a line for each row.
    fn flat_in_rows(&mut self, wanted: &Wanted, span: Span) -> Option<BoardBuilder<'a>> {
        let [width, height, depth] = lengths(wanted);
        if !self.cursor.confined || self.cursor.position.1 > 0 || depth > 1 {
            return None;
        }
        let first = self.cursor.position.0;
        let mut rows = Vec::new();
        while rows.len() < height {
            let Some(line) = self
                .cursor
                .fetch(first + rows.len())
                .map(|line| line.content())
            else {
                break;
            };
            // A row with a slip in it must not be taken for the start of the next grid.
            let cells = line.trimmed().cells(self.rules).take(width + 2).count();
            if cells == 0 || cells.abs_diff(width) > 1 || cells >= width * height {
                break;
            }
            rows.push(line);
        }
        let &[_, .., last] = &rows[..] else {
            return None;
        };
        self.cursor.position = (first + rows.len() - 1, last.text.len());
        Some(match self.layout.wrong_height(&rows, wanted[1], None) {
            Some(error) => BoardBuilder::spoiled(self.rules, span, error),
            None => self.layout.assemble(&vec![rows], wanted[0], span),
        })
    }

    fn flat(
        &mut self,
        size: [usize; 3],
        span: Span,
        declared: Option<Span>,
    ) -> Read<BoardBuilder<'a>> {
        let mut builder = BoardBuilder::new(self.rules, size, span);
        let (volume, mut count) = (builder.board.volume(), 0);
        while let Some(rest) = if count < volume {
            self.cursor.content()
        } else {
            None
        } {
            let mut rest = if self.rules.space_is_tile() {
                rest
            } else {
                rest.trimmed()
            };
            let separates = |character: char| {
                character == ','
                    && !self.rules.grid.spaced
                    && self.rules.spelling(',' as Value).is_none()
            };
            if rest.text.starts_with(separates) && self.cursor.position.1 > 0 {
                rest = rest.after(1).trimmed();
            }
            // A run of characters that is too long is not cut short.
            let whole = self.rules.grid.spaced || self.rules.space_is_tile();
            let run = if whole {
                rest
            } else {
                rest.run(|character| !matches!(character, ' ' | '\t') && !separates(character))
            };
            let mut taken = run;
            if count == 0
                && run.text.len() == volume
                && run.text.is_ascii()
                && !self.rules.grid.spaced
            {
                builder.push_ascii(0, run);
                self.cursor.pass(run);
                return Ok(builder);
            }
            for cell in run
                .cells(self.rules)
                .take(if whole { volume - count } else { usize::MAX })
            {
                if count < volume {
                    builder.pad(count + 1, None);
                    builder.write(count, cell);
                }
                (count, taken) = (count + 1, if whole { cell } else { run });
            }
            self.cursor.pass(if run.text.is_empty() {
                rest.characters().next().unwrap_or(rest)
            } else {
                taken
            });
            if self.cursor.confined && !whole && run.text.len() > 1 {
                break;
            }
        }
        if count != volume {
            let error = Diagnostic::new(
                Code::GridShape,
                format!(
                    "this grid has {}, and needs {volume}",
                    plural(count, "cell")
                ),
            )
            .label(span, "the grid begins here")
            .help(match count {
                _ if count == size[0] && self.cursor.confined => {
                    "write the whole grid on one line with nothing between its rows, or each row on a line of its own"
                }
                _ if self.rules.grid.spaced => {
                    "check for a missing cell, and that the size is set to match"
                }
                _ => "check for a missing or doubled symbol",
            });
            // A foreign symbol says more than the count that it upsets.
            let error = builder.errors.into_iter().next().unwrap_or(error);
            return Err(declared.into_iter().fold(error, |error, span| {
                error.label(span, "its size is set here")
            }));
        }
        Ok(builder)
    }
}

pub(crate) fn too_large(span: Span) -> Diagnostic {
    Diagnostic::new(Code::TooLarge, "this grid is too large")
        .label(span, "for this grid")
        .help(format!(
            "a grid has at most {} cells along a side, and {} in all",
            limits::SIDE,
            limits::CELLS
        ))
}

/// The size of a grid; a side that is not asked for is 1.
pub(crate) fn lengths(wanted: &Wanted) -> [usize; 3] {
    wanted.map(|extent| extent.map_or(1, |extent| extent.length))
}
