//! Lays the rows of a grid out as a board.

use super::builder::{BoardBuilder, other_case};
use super::{Extent, too_large};
use crate::diagnostic::{Code, Diagnostic, Span, plural};
use crate::lang::input::text::Text;
use crate::lang::input::text::notes::Symbols;
use crate::limits;
use crate::model::rules::{Rules, Value};
use rustc_hash::FxHashMap;

/// The rows of each layer.
pub(crate) type Layers<'a> = Vec<Vec<Text<'a>>>;

/// A row without its indentation.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    cells: Text<'a>,
    /// The void before it.
    gap: usize,
    pub width: usize,
}

/// Makes boards of rows of text, by a puzzle's symbols and the options of its `grid`.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub rules: &'a Rules,
}

impl<'a> Layout<'a> {
    fn is_symbol(&self, character: char) -> bool {
        Symbols(self.rules).has(character)
    }

    /// Whether a line is made only of this puzzle's symbols.
    pub(crate) fn is_row(&self, line: Text) -> bool {
        !self.rules.grid.spaced
            && line
                .trimmed()
                .text
                .chars()
                .all(|character| self.is_symbol(character))
    }

    /// Whether a line looks like a title or a comment, and not like a row with a slip in it.
    pub(crate) fn is_prose(&self, line: Text) -> bool {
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

    pub(crate) fn wrong_height(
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

    pub(crate) fn measure(&self, layers: &Layers<'a>) -> Vec<Row<'a>> {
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

    pub(crate) fn assemble(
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
        builder.reserve();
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
