//! Reads the rows and layers of one grid.

use super::cursor::Text;
use super::draft::Draft;
use super::reader::{Read, Reader};
use crate::diagnostic::{Code, Diagnostic, Span, plural};
use crate::limits;
use crate::rules::{Expr, GridFormat, Value};

/// The width, height and depth that the format asks for, each with the place that says so.
type Wanted = [Option<(usize, Span)>; 3];

impl<'a> Reader<'a> {
    /// Reads a grid. A mistake inside it spoils the draft; only one that loses the place is an `Err`.
    pub(super) fn grid(&mut self, format: &GridFormat, declared: Option<Span>) -> Read<Draft<'a>> {
        let here = if format.fill.is_some() { None } else { self.cursor.content().map(|row| row.trimmed().span) };
        let span = here.unwrap_or_else(|| self.cursor.last());
        let mut wanted = self.extents(format.extents.iter().map(Option::as_ref), span)?;
        if !self.rules.grid.layered {
            wanted[2] = Some((1, span));
        }
        let size = wanted.map(|extent| extent.map_or(1, |(length, _)| length));
        if let Some(symbol) = format.fill {
            return Ok(self.filled(size, symbol, span));
        } else if here.is_none() {
            return Err(self.ends_early("a grid", declared));
        } else if format.flat {
            return self.flat(size, span, declared);
        }
        let (layers, error) = self.layers(&wanted)?;
        Ok(match error {
            Some(error) => Draft::spoiled(self.rules, span, error),
            None => self.assemble(&layers, wanted[0], span),
        })
    }

    pub(super) fn extents<'e>(&mut self, extents: impl Iterator<Item = Option<&'e Expr>>, span: Span) -> Read<Wanted> {
        let (mut wanted, mut volume) = ([None; 3], 1_usize);
        for (slot, extent) in wanted.iter_mut().zip(extents) {
            let Some(extent) = extent else { continue };
            let length = self.evaluate(extent)?;
            if length < 1 {
                return Err(Diagnostic::new(Code::GridShape, format!("a grid cannot be {length} cells across"))
                    .label(span, "the grid here")
                    .label(extent.span, format!("this is {length}"))
                    .help("a grid has at least one cell each way"));
            }
            volume = volume.saturating_mul(length as usize);
            if length > limits::SIDE || volume > limits::CELLS {
                return Err(too_large(span).label(extent.span, format!("this is {length}")));
            }
            *slot = Some((length as usize, extent.span));
        }
        Ok(wanted)
    }

    pub(super) fn filled(&self, size: [usize; 3], symbol: Value, span: Span) -> Draft<'a> {
        let mut draft = Draft::new(self.rules, size, span);
        let volume = draft.board.volume();
        draft.pad(volume, Some(symbol));
        let counted = |spelling: &crate::rules::Spelling| {
            spelling.piece.is_some() || self.rules.tiles[spelling.tile].quota.is_some()
        };
        if self.rules.spelling(symbol).is_some_and(counted) {
            (0..volume).for_each(|index| _ = draft.put(index, symbol, span));
        }
        draft
    }

    fn cells(&self, row: Text<'a>) -> Box<dyn Iterator<Item = Text<'a>> + 'a> {
        if self.rules.grid.numeric { Box::new(row.words()) } else { Box::new(row.characters()) }
    }

    fn space_is_tile(&self) -> bool {
        self.rules.spelling(' ' as Value).is_some()
    }

    /// Whether a line is made only of this puzzle's symbols.
    pub(super) fn is_row(&self, line: Text<'a>) -> bool {
        let known = |character: char| self.rules.spelling(character as Value).is_some();
        !self.rules.grid.numeric && line.trimmed().text.chars().all(known)
    }

    fn flat(&mut self, size: [usize; 3], span: Span, declared: Option<Span>) -> Read<Draft<'a>> {
        let mut draft = Draft::new(self.rules, size, span);
        let (volume, mut count) = (draft.board.volume(), 0);
        while let Some(rest) = if count < volume { self.cursor.content() } else { None } {
            let rest = if self.space_is_tile() { rest } else { rest.trimmed() };
            // A run of characters that is too long is not cut short.
            let whole = self.rules.grid.numeric || self.space_is_tile();
            let run = if whole { rest } else { rest.run(|character| !character.is_whitespace()) };
            let mut taken = run;
            for cell in self.cells(run).take(if whole { volume - count } else { usize::MAX }) {
                if count < volume {
                    draft.pad(count + 1, None);
                    draft.write(count, cell);
                }
                (count, taken) = (count + 1, if whole { cell } else { run });
            }
            self.cursor.pass(if run.text.is_empty() { rest } else { taken });
            if self.cursor.confined && !whole && run.text.len() > 1 {
                break;
            }
        }
        if count != volume {
            let error = Diagnostic::new(
                Code::GridShape,
                format!("this grid has {}, and needs {volume}", plural(count, "cell")),
            )
            .label(span, "the grid begins here")
            .help(if self.rules.grid.numeric {
                "check for a missing number, and that the size is set to match"
            } else {
                "check for a missing or doubled symbol"
            });
            return Err(declared.into_iter().fold(error, |error, span| error.label(span, "its size is set here")));
        }
        Ok(draft)
    }

    /// The rows of each layer, and the first thing wrong with their number.
    fn layers(&mut self, wanted: &Wanted) -> Read<(Vec<Vec<Text<'a>>>, Option<Diagnostic>)> {
        let (mut layers, mut error): (Vec<Vec<Text>>, _) = (Vec::new(), None);
        while wanted[2].is_none_or(|(depth, _)| layers.len() < depth) {
            let last = self.cursor.last();
            let more = self.cursor.content().is_some_and(|line| layers.is_empty() || !self.is_count(line));
            if let (false, Some((depth, span))) = (more, wanted[2]) {
                let short = Diagnostic::new(
                    Code::InputEndsEarly,
                    format!("this grid has {}, and needs {depth}", plural(layers.len(), "layer")),
                )
                .label(layers.last().and_then(|rows| rows.last()).map_or(last, |row| row.span), "it ends here")
                .label(span, format!("this is {depth}"))
                .help("check the number of layers, and that a blank line stands between each two");
                return Ok((layers, error.or(Some(short))));
            } else if !more {
                break;
            }
            let rows = self.rows(wanted[1].map(|(height, _)| height));
            let expected = wanted[1].or(layers.first().map(|first| (first.len(), first[0].span)));
            if let Some((height, span)) = expected.filter(|(height, _)| *height != rows.len()) {
                let what = if self.rules.grid.layered { "layer" } else { "grid" };
                error.get_or_insert(
                    Diagnostic::new(
                        Code::GridShape,
                        format!("this {what} has {}, and needs {height}", plural(rows.len(), "row")),
                    )
                    .label(
                        rows[rows.len().min(height + 1) - 1].span,
                        if rows.len() < height { "it ends here" } else { "one row too many" },
                    )
                    .label(
                        span,
                        if wanted[1].is_some() {
                            format!("this is {height}")
                        } else {
                            format!("the first layer has {height}")
                        },
                    )
                    .help("check for a missing row, or a blank line in the wrong place"),
                );
            }
            layers.push(rows);
        }
        Ok((layers, error))
    }

    /// Whether a line is a number that cannot be a row, and so begins whatever comes next.
    fn is_count(&self, line: Text<'a>) -> bool {
        let is_digit = |character: char| character.is_ascii_digit() || character == ' ';
        !self.rules.grid.numeric && line.trimmed().text.chars().all(is_digit) && !self.is_row(line)
    }

    /// Takes one or more rows: `height` of them, or all before the next blank line.
    fn rows(&mut self, height: Option<usize>) -> Vec<Text<'a>> {
        let mut rows = Vec::new();
        let blank_is_row = height.is_some() && self.space_is_tile() && !self.rules.grid.ragged;
        while let Some(row) = self.cursor.line().filter(|_| height != Some(rows.len())) {
            if !rows.is_empty() && (row.text.is_empty() && !blank_is_row || self.is_count(row)) {
                break;
            }
            rows.push(row);
            if self.cursor.confined {
                self.cursor.pass(row);
                break;
            }
            self.cursor.next_line();
        }
        self.grid_end = Some(self.cursor.position);
        rows
    }

    fn assemble(&self, layers: &[Vec<Text<'a>>], wanted: Option<(usize, Span)>, span: Span) -> Draft<'a> {
        let (grid, spaced) = (&self.rules.grid, self.space_is_tile());
        let margin = layers.iter().flatten().map(|row| row.indent()).min().unwrap_or(0);
        // Each row, the void before it, and its width.
        let measure = |row: &Text<'a>| {
            let (row, gap) = if spaced { (*row, 0) } else { (row.trimmed(), row.indent() - margin) };
            let gap = if grid.ragged && !grid.numeric { gap } else { 0 };
            (
                row,
                gap,
                gap + if row.text.is_ascii() && !grid.numeric { row.text.len() } else { self.cells(row).count() },
            )
        };
        let rows: Vec<(Text, usize, usize)> = layers.iter().flatten().map(measure).collect();
        let mut widths: Vec<usize> = rows.iter().map(|(.., width)| *width).collect();
        widths.sort_unstable();
        let may_be_short = grid.ragged || spaced;
        // Of uneven rows, most are taken to be right.
        let usual = if may_be_short {
            widths[widths.len() - 1]
        } else if widths.len() > 2 {
            widths[widths.len() / 2]
        } else {
            rows[0].2
        };
        let size = [wanted.map_or(usual, |(width, _)| width), layers[0].len(), layers.len()];
        if size.iter().any(|&side| side as i64 > limits::SIDE) || size.iter().product::<usize>() > limits::CELLS {
            return Draft::spoiled(self.rules, span, too_large(span));
        }
        let mut draft = Draft::new(self.rules, size, span);
        for (index, &(row, gap, width)) in rows.iter().enumerate() {
            let (first, errors) = (index * size[0], draft.errors.len());
            draft.pad(first + gap, None);
            if row.text.is_ascii() && !grid.numeric {
                draft.push_ascii(first + gap, row);
            } else {
                draft.pad(first + width, None);
                self.cells(row).enumerate().for_each(|(at, cell)| draft.write(first + gap + at, cell));
            }
            let is_explained = errors > 0 || draft.errors.len() > errors;
            if !is_explained && (width > size[0] || width < size[0] && !may_be_short) {
                let other = rows.iter().find(|other| other.2 == size[0]).map(|other| (other.0.span, "this row has"));
                let error = Diagnostic::new(
                    Code::GridShape,
                    format!("this row has {}, and needs {}", plural(width, "cell"), size[0]),
                )
                .label(row.span, if width < size[0] { "too short" } else { "too long" })
                .help("check for a missing or doubled symbol; `grid ragged` allows short rows");
                let reason = wanted.map(|(_, span)| (span, "this is")).or(other);
                draft.errors.push(
                    reason
                        .into_iter()
                        .fold(error, |error, (span, text)| error.label(span, format!("{text} {}", size[0]))),
                );
            }
            draft.pad(first + size[0], (spaced && !grid.ragged).then_some(' ' as Value));
        }
        // A line of words above a grid is one mistake, not one for each letter.
        let foreign =
            |row: Text| row.text.chars().filter(|&character| self.rules.spelling(character as Value).is_none()).count();
        let on_first_row = |error: &Diagnostic| error.span().is_some_and(|at| at.start() < rows[0].0.span.end());
        if !grid.numeric
            && foreign(rows[0].0) > 2
            && rows.len() > 1
            && draft.errors.iter().all(on_first_row)
            && foreign(rows[1].0) == 0
        {
            draft.errors = vec![
                Diagnostic::new(Code::UnknownSymbol, "this line is not a row of the grid")
                    .label(rows[0].0.span, "it looks like a title or a comment")
                    .help("delete it, or skip such lines with `ignore \"pattern\"` in the puzzle's `input`"),
            ];
        }
        draft
    }
}

fn too_large(span: Span) -> Diagnostic {
    Diagnostic::new(Code::TooLarge, "this grid is too large").label(span, "the grid here").help(format!(
        "a grid has at most {} cells along a side, and {} in all",
        limits::SIDE,
        limits::CELLS
    ))
}
