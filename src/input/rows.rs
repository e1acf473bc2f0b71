//! Reads a grid that is drawn in rows and layers, and tells its rows from the lines around them.

use super::builder::{BoardBuilder, other_case};
use super::grid::{Extent, Wanted, too_large};
use super::reader::{Read, Reader, leftover};
use super::text::Text;
use crate::diagnostic::{Code, Diagnostic, Span, plural, quoted};
use crate::limits;
use crate::rules::Value;
use rustc_hash::FxHashMap;

type Layers<'a> = Vec<Vec<Text<'a>>>;

/// A row without its indentation.
#[derive(Clone, Copy)]
struct Row<'a> {
    cells: Text<'a>,
    /// The void before it.
    gap: usize,
    width: usize,
}

impl<'a> Reader<'a> {
    /// Reads the grid that begins with the line at `span`.
    pub(super) fn drawn(
        &mut self,
        wanted: &Wanted,
        span: Span,
        declared: Option<Span>,
    ) -> Read<BoardBuilder<'a>> {
        if let Some(first) = self
            .cursor
            .line()
            .map(Text::trimmed)
            .filter(|_| !self.cursor.confined)
        {
            if self.cursor.position.1 > 0 && !self.is_row(first) && !self.rules.grid.spaced {
                return Err(
                    leftover(first, "this line", declared).help("the grid begins on the next line")
                );
            } else if self.is_count(first) && wanted.iter().any(Option::is_some) {
                let error = Diagnostic::new(
                    Code::UnexpectedInput,
                    format!("expected a grid, but found {}", quoted(first.text)),
                )
                .label(first.span, "this is not a row")
                .help(
                    match first
                        .words()
                        .all(|word| self.is_row(word) && word.text.len() == 1)
                    {
                        true => {
                            "if it is a row with blanks between its cells, declare `grid spaced`"
                        }
                        false => "check for a missing grid, or for a number too many",
                    },
                );
                return Err(declared
                    .into_iter()
                    .fold(error, |error, span| error.label(span, "read here")));
            }
        }
        let (layers, error) = self.layers(wanted);
        let mut builder = match error {
            Some(error) => BoardBuilder::spoiled(self.rules, span, error),
            None => self.assemble(&layers, wanted[0], span),
        };
        if !builder.errors.is_empty() {
            self.blame_swap(&layers, wanted, &mut builder);
            self.blame_words(&layers, &mut builder);
        }
        Ok(builder)
    }

    fn is_symbol(&self, character: char) -> bool {
        character == '\u{FE0F}' || self.rules.spelling(character as Value).is_some()
    }

    /// Whether a line is made only of this puzzle's symbols.
    pub(super) fn is_row(&self, line: Text) -> bool {
        !self.rules.grid.spaced
            && line
                .trimmed()
                .text
                .chars()
                .all(|character| self.is_symbol(character))
    }

    /// Whether a line looks like a title or a comment, and not like a row with a slip in it.
    pub(super) fn is_prose(&self, line: Text) -> bool {
        let line = line.trimmed().text;
        let foreign = || {
            line.chars()
                .take(200)
                .filter(|&character| !self.is_symbol(character))
        };
        let is_wrong_case = foreign()
            .all(|character| other_case(character).is_some_and(|other| self.is_symbol(other)));
        let is_word = |word: &str| word.len() > 2 && word.chars().all(char::is_alphabetic);
        let has_words = foreign().any(|character| character != ' ')
            && !self.rules.space_is_tile()
            && line
                .split_once(' ')
                .is_some_and(|(first, _)| is_word(first));
        let is_foreign =
            foreign().count() >= 3.max(line.chars().take(200).count() / 2) && !is_wrong_case;
        has_words
            || is_foreign
                && foreign()
                    .filter(|character| character.is_alphabetic())
                    .count()
                    >= 2
    }

    /// Whether a line is a number that cannot be a row, and so begins whatever the format reads next.
    fn is_count(&self, line: Text) -> bool {
        self.reads_fields && !self.rules.grid.spaced && is_numbers(line) && !self.is_row(line)
    }

    /// Rows that are all as long as the grid should be high suggest that its sizes are swapped.
    fn blame_swap(&self, layers: &Layers<'a>, wanted: &Wanted, builder: &mut BoardBuilder) {
        if let [Some(width), Some(height), _] = wanted
            && width.length != height.length
            && self
                .measure(layers)
                .iter()
                .all(|row| row.width == height.length)
            && let Some(error) = builder.errors.pop_if(|error| error.code == Code::GridShape)
        {
            builder.errors.push(error.help(
                "in `grid W by H` the width comes first; are the two sizes the other way round?",
            ));
        }
    }

    /// A line of words in a grid is one mistake, not one for each letter.
    fn blame_words(&self, layers: &Layers<'a>, builder: &mut BoardBuilder) {
        let rows = || layers.iter().flatten().copied();
        let is_size = |first: &Text| {
            let second = rows().nth(1).map_or(0, |row| row.trimmed().text.len());
            let is_short = first.trimmed().text.len() * 2 <= second
                && rows().skip(1).all(|row| row.trimmed().text.len() == second);
            !self.rules.grid.spaced
                && is_numbers(*first)
                && (is_short || !self.is_row(*first) && rows().skip(1).all(|row| self.is_row(row)))
        };
        let (row, label, help) = match (
            rows().next().filter(is_size),
            rows().find(|row| self.is_prose(*row)),
        ) {
            (Some(row), _) => (
                row,
                "it looks like a count or a size",
                "delete it, or `read` it in the puzzle's `input`",
            ),
            (None, Some(row)) => (row, "it looks like a title or a comment", SKIP_IT),
            (None, None) => return,
        };
        let error = Diagnostic::new(Code::UnknownSymbol, "this line is not a row of a grid");
        builder.errors = vec![error.label(row.trimmed().span, label).help(help)];
        builder.is_stray = !self.reads_fields
            && rows().all(|other| other.span == row.span || self.is_prose(other));
    }

    /// The rows of each layer, and the first thing wrong with their number.
    fn layers(&mut self, wanted: &Wanted) -> (Layers<'a>, Option<Diagnostic>) {
        let (mut layers, mut error): (Layers, _) = (Vec::new(), None);
        let depth = if self.rules.grid.layered {
            wanted[2].map(|depth| depth.length)
        } else {
            Some(1)
        };
        while depth != Some(layers.len()) {
            let Some(line) = self.cursor.content() else {
                break;
            };
            if !layers.is_empty()
                && (self.is_count(line) || self.reads_fields && self.is_prose(line))
            {
                break;
            }
            let rows = self.rows(wanted);
            error = error.or_else(|| self.wrong_height(&rows, wanted[1], layers.first()));
            layers.push(rows);
        }
        let short = wanted[2]
            .filter(|depth| layers.len() < depth.length)
            .map(|depth| {
                let message = format!(
                    "this grid has {}, and needs {}",
                    plural(layers.len(), "layer"),
                    depth.length
                );
                let last = layers
                    .last()
                    .and_then(|rows| rows.last())
                    .map_or(self.cursor.last(), |row| row.span);
                let help =
                    "check the number of layers, and that a blank line stands between each two";
                depth.cite(
                    Diagnostic::new(Code::GridShape, message)
                        .label(last, "it ends here")
                        .help(help),
                )
            });
        (layers, error.or(short))
    }

    fn wrong_height(
        &self,
        rows: &[Text],
        wanted: Option<Extent>,
        first: Option<&Vec<Text>>,
    ) -> Option<Diagnostic> {
        let height = wanted
            .map(|height| height.length)
            .or(first.map(Vec::len))
            .filter(|height| *height != rows.len())?;
        let what = if self.rules.grid.layered {
            "layer"
        } else {
            "grid"
        };
        let label = if rows.len() < height {
            "it ends here"
        } else {
            "one row too many"
        };
        let error = Diagnostic::new(
            Code::GridShape,
            format!(
                "this {what} has {}, and needs {height}",
                plural(rows.len(), "row")
            ),
        )
        .label(rows[rows.len().min(height + 1) - 1].span, label)
        .help("check for a missing or doubled row, or a blank line in the wrong place");
        Some(match wanted {
            Some(wanted) => wanted.cite(error),
            None => error.label(first?[0].span, format!("the first layer has {height}")),
        })
    }

    /// Takes one or more rows: as many as are wanted, or all before the next blank line.
    fn rows(&mut self, wanted: &Wanted) -> Vec<Text<'a>> {
        let [width, height, _] = wanted.map(|extent| extent.map(|extent| extent.length));
        let blank_is_row =
            height.is_some() && self.rules.space_is_tile() && !self.rules.grid.ragged;
        // The first blank line, where the rows end after all unless those beyond it make up the height.
        let (mut rows, mut gap) = (Vec::new(), None);
        while let Some(row) = self.cursor.line().filter(|_| height != Some(rows.len())) {
            if row.text.is_empty() && !blank_is_row && height.is_some() {
                gap = gap.or(Some((rows.len(), self.cursor.position)));
                self.cursor.next_line();
                continue;
            }
            let misfits = width.is_some_and(|width| width != row.trimmed().text.len());
            let ends = row.text.is_empty() && !blank_is_row
                || self.is_count(row)
                || misfits && self.is_prose(row);
            if ends && !rows.is_empty() {
                break;
            }
            rows.push(row);
            if self.cursor.confined {
                self.cursor.pass(row);
                break;
            }
            self.cursor.next_line();
        }
        let goes_on = |line: Text| !line.text.is_empty() && self.is_row(line);
        if let Some((count, position)) =
            gap.filter(|_| height != Some(rows.len()) || self.cursor.line().is_some_and(goes_on))
        {
            rows.truncate(count);
            self.cursor.position = position;
        }
        self.grid_end = Some(self.cursor.position);
        rows
    }

    fn measure(&self, layers: &Layers<'a>) -> Vec<Row<'a>> {
        let (grid, has_space) = (&self.rules.grid, self.rules.space_is_tile());
        // Where a space is a tile, only tabs can be indentation.
        let indent = |row: &Text| {
            if has_space {
                row.run(|character| character == '\t').text.len()
            } else {
                row.indent()
            }
        };
        let margin = layers.iter().flatten().map(indent).min().unwrap_or(0);
        let measure = |row: &Text<'a>| {
            let cells = if has_space {
                row.after(margin)
            } else {
                row.trimmed()
            };
            let gap = if grid.ragged && !grid.spaced && !has_space {
                row.indent() - margin
            } else {
                0
            };
            let count = if cells.text.is_ascii() && !grid.spaced {
                cells.text.len()
            } else {
                cells.cells(self.rules).count()
            };
            Row {
                cells,
                gap,
                width: gap + count,
            }
        };
        layers.iter().flatten().map(measure).collect()
    }

    fn assemble(
        &self,
        layers: &Layers<'a>,
        wanted: Option<Extent>,
        span: Span,
    ) -> BoardBuilder<'a> {
        let (grid, has_space, rows) = (
            &self.rules.grid,
            self.rules.space_is_tile(),
            self.measure(layers),
        );
        let may_be_short = grid.ragged || has_space;
        let width = match wanted {
            Some(wanted) => wanted.length,
            None if may_be_short => rows.iter().map(|row| row.width).max().unwrap_or(0),
            None => usual_width(&rows),
        };
        let size = [width, layers[0].len(), layers.len()];
        if size.iter().any(|&side| side as i64 > limits::SIDE)
            || size.iter().product::<usize>() > limits::CELLS
        {
            return BoardBuilder::spoiled(self.rules, span, too_large(span));
        } else if width == 0 {
            let error = Diagnostic::new(Code::GridShape, "this row has no cells")
                .label(span, "expected a cell");
            return BoardBuilder::spoiled(
                self.rules,
                span,
                error.help("delete the line, or write its cells"),
            );
        }
        let mut builder = BoardBuilder::new(self.rules, size, span);
        for (index, row) in rows.iter().enumerate() {
            let first = index * width;
            builder.pad(first + row.gap, None);
            if row.cells.text.is_ascii() && !grid.spaced {
                builder.push_ascii(first + row.gap, row.cells);
            } else {
                builder.pad(first + row.width, None);
                row.cells
                    .cells(self.rules)
                    .enumerate()
                    .for_each(|(at, cell)| builder.write(first + row.gap + at, cell));
            }
            // A foreign symbol explains a wrong width, and one wrong width often the next.
            if builder.errors.is_empty()
                && (row.width > width || row.width < width && !may_be_short)
            {
                builder.errors.push(wrong_width(row, &rows, width, wanted));
            }
            // Blanks at the end of a line are cells too, though editors drop them.
            let blank = (has_space && !grid.ragged).then_some(' ' as Value);
            builder.pad(first + width, blank);
            if blank
                .and_then(|blank| self.rules.spelling(blank))
                .is_some_and(|spelling| spelling.piece.is_some())
            {
                (row.width..width)
                    .for_each(|at| _ = builder.put(first + at, ' ' as Value, row.cells.span));
            }
        }
        builder
    }
}

pub(super) const SKIP_IT: &str =
    "delete it, or skip such lines with `ignore \"pattern\"` in the puzzle's `input`";

pub(super) fn is_numbers(line: Text) -> bool {
    !line.text.is_empty()
        && line
            .text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || matches!(byte, b' ' | b'\t'))
}

/// Of uneven rows, most are taken to be right, or else the earlier ones.
fn usual_width(rows: &[Row]) -> usize {
    let mut counts: FxHashMap<usize, usize> = FxHashMap::default();
    rows.iter()
        .for_each(|row| *counts.entry(row.width).or_default() += 1);
    rows.iter()
        .rev()
        .map(|row| row.width)
        .max_by_key(|width| counts[width])
        .unwrap_or(0)
}

fn wrong_width(row: &Row, rows: &[Row], width: usize, wanted: Option<Extent>) -> Diagnostic {
    let model = rows.iter().find(|other| other.width == width);
    let error = Diagnostic::new(
        Code::GridShape,
        format!(
            "this row has {}, and needs {width}",
            plural(row.width, "cell")
        ),
    )
    .label(
        row.cells.span,
        if row.width < width {
            "too short"
        } else {
            "too long"
        },
    )
    .help(match (model, wanted) {
        (None, _) => "no row has that many; check the size",
        (_, None) => "check for a missing or doubled symbol; `grid ragged` allows short rows",
        _ => "check for a missing or doubled symbol",
    });
    match (wanted, model) {
        (Some(wanted), _) => wanted.cite(error),
        (None, Some(model)) => error.label(model.cells.span, format!("this row has {width}")),
        (None, None) => error,
    }
}
