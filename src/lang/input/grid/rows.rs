//! Reads a grid that is drawn in rows and layers, and tells its rows from the lines around them.

use super::Wanted;
use super::builder::BoardBuilder;
use super::layout::Layers;
use crate::diagnostic::{Code, Diagnostic, Span, plural, quoted};
use crate::lang::input::format::{Read, Reader, leftover};
use crate::lang::input::text::Text;
use crate::lang::input::text::lines::{Line, Role};
use crate::model::rules::Side;

impl<'a> Reader<'a> {
    /// Reads the grid that begins with the line at `span`.
    pub(crate) fn drawn(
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
            if self.cursor.position.1 > 0 && !self.layout.is_row(first) && !self.rules.grid.spaced {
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
                        .all(|word| self.layout.is_row(word) && word.text.len() == 1)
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
        let first_line = self.cursor.position.0;
        let (layers, error) = self.layers(&self.layout.in_lines(wanted));
        let grid = &self.rules.grid;
        let mut builder = match error {
            Some(error) => BoardBuilder::spoiled(self.rules, span, error),
            None if grid.hex || grid.edges => {
                self.layout.lattice(&layers.concat(), wanted[0], span)
            }
            None => self.layout.assemble(&layers, wanted[0], span),
        };
        if !builder.errors.is_empty() {
            self.blame_swap(&layers, wanted, &mut builder);
            self.blame_words(&layers, &mut builder);
        }
        let lines = first_line..self.cursor.last_read() + 1;
        self.check_ignored(lines, wanted[1].is_some(), &mut builder);
        Ok(builder)
    }

    /// Whether a line is a number that cannot be a row, and so begins whatever the format reads next.
    fn is_count(&self, line: Text) -> bool {
        self.reads_fields
            && !self.rules.grid.spaced
            && is_numbers(line)
            && !self.layout.is_row(line)
    }

    /// Rows that are all as long as the grid should be high suggest that its sizes are swapped.
    fn blame_swap(&self, layers: &Layers<'a>, wanted: &Wanted, builder: &mut BoardBuilder) {
        if let [Some(width), Some(height), _] = wanted
            && width.length != height.length
            && self
                .layout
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
                && (is_short
                    || !self.layout.is_row(*first)
                        && rows().skip(1).all(|row| self.layout.is_row(row)))
        };
        let (row, label, help) = match (
            rows().next().filter(is_size),
            rows().find(|row| self.layout.is_prose(*row)),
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
            && rows().all(|other| other.span == row.span || self.layout.is_prose(other));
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
                && (self.is_count(line) || self.reads_fields && self.layout.is_prose(line))
            {
                break;
            }
            let rows = self.rows(wanted);
            error = error.or_else(|| self.layout.wrong_height(&rows, wanted[1], layers.first()));
            layers.push(rows);
        }
        // With no blank line between the layers, their number tells where each ends.
        if let ([rows], None, Some(depth)) = (&layers[..], wanted[1], depth)
            && rows.len() % depth == 0
        {
            layers = rows.chunks(rows.len() / depth).map(<[_]>::to_vec).collect();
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
                    "check the number of layers; a blank line stands between each two, or else they all have the same number of rows";
                depth.cite(
                    Diagnostic::new(Code::GridShape, message)
                        .label(last, "it ends here")
                        .help(help),
                )
            });
        (layers, error.or(short))
    }

    /// Where a space is a tile, an empty line may be a row of spaces. So a grid that stands under a
    /// title takes every line up to the next title, or to a line that is ignored.
    fn rows_under_title(&mut self) -> Option<Vec<Text<'a>>> {
        let grid = &self.rules.grid;
        let is_plain = !(grid.ragged || grid.layered || grid.hex || grid.edges);
        if !is_plain || !self.rules.space_is_tile() || self.reads_fields || self.cursor.confined {
            return None;
        }
        let is_empty = |line: &Line| matches!(line.role, Role::Kept) && line.text.text.is_empty();
        let mut first = self.cursor.position.0;
        let above = loop {
            match self.cursor.fetch(first.checked_sub(1)?)? {
                line if is_empty(&line) => first -= 1,
                line => break line.role,
            }
        };
        if !matches!(
            above,
            Role::Title {
                side: Side::Above,
                ..
            }
        ) {
            return None;
        }
        let lines = (first..).map_while(|number| self.cursor.fetch(number));
        let kept = lines.take_while(|line| matches!(line.role, Role::Kept));
        let mut rows: Vec<Text> = kept.map(|line| line.text).collect();
        while rows.pop_if(|row| row.text.is_empty()).is_some() {}
        self.cursor.position = (first + rows.len(), 0);
        self.trail.grid_end = Some(self.cursor.position);
        Some(rows)
    }

    /// Takes one or more rows: as many as are wanted, or all before the next blank line.
    fn rows(&mut self, wanted: &Wanted) -> Vec<Text<'a>> {
        if wanted[1].is_none()
            && let Some(rows) = self.rows_under_title()
        {
            return rows;
        }
        let [width, height, _] = wanted.map(|extent| extent.map(|extent| extent.length));
        let blank_is_row =
            height.is_some() && self.rules.space_is_tile() && !self.rules.grid.ragged;
        // The first blank line, where the rows end after all unless those beyond it make up the height.
        let (mut rows, mut gap) = (Vec::new(), None);
        while height != Some(rows.len())
            && let Some(row) = self.cursor.line()
        {
            if row.text.is_empty() && !blank_is_row && height.is_some() {
                gap = gap.or(Some((rows.len(), self.cursor.position)));
                self.cursor.next_line();
                continue;
            }
            let misfits = width.is_some_and(|width| width != row.trimmed().text.len());
            let ends = row.text.is_empty() && !blank_is_row
                || self.is_count(row)
                || misfits && self.layout.is_prose(row);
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
        if let Some((count, position)) = gap
            && (height != Some(rows.len())
                || self
                    .cursor
                    .line()
                    .is_some_and(|line| !line.text.is_empty() && self.layout.is_row(line)))
        {
            rows.truncate(count);
            self.cursor.position = position;
        }
        self.trail.grid_end = Some(self.cursor.position);
        rows
    }
}

pub(crate) const SKIP_IT: &str =
    "delete it, or skip such lines with `ignore \"pattern\"` in the puzzle's `input`";

pub(crate) fn is_numbers(line: Text) -> bool {
    !line.text.is_empty()
        && line
            .text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || matches!(byte, b' ' | b'\t'))
}
