//! Lays out the grids whose cells are drawn apart: hexagons, and cells with walls between them.

use super::builder::BoardBuilder;
use super::layout::Layout;
use super::{Extent, Wanted, too_large};
use crate::diagnostic::{Code, Diagnostic, Span, plural, quoted};
use crate::lang::input::text::Text;
use crate::limits;
use crate::model::level::Wall;
use crate::model::rules::{COMPASS, Value, coordinates, point};
use std::sync::Arc;

/// The characters of some lines, by column, less the indentation that they share.
struct Drawing<'a> {
    lines: Vec<Vec<Text<'a>>>,
    width: usize,
}

impl<'a> Drawing<'a> {
    fn new(lines: &[Text<'a>]) -> Self {
        let margin = lines.iter().map(|line| line.indent()).min().unwrap_or(0);
        let characters = |line: &Text<'a>| {
            let length = line.text.trim_end().len().max(margin);
            line.slice(margin..length).characters().collect::<Vec<_>>()
        };
        let lines: Vec<_> = lines.iter().map(characters).collect();
        let width = lines.iter().map(Vec::len).max().unwrap_or(0);
        Self { lines, width }
    }

    /// What is drawn at a place, unless that is a blank.
    fn mark(&self, x: usize, y: usize) -> Option<Text<'a>> {
        self.lines[y]
            .get(x)
            .copied()
            .filter(|mark| mark.text != " ")
    }

    /// Each mark with its column and line, in reading order.
    fn marks(&self) -> impl Iterator<Item = (usize, usize, Text<'a>)> {
        let lines = self.lines.iter().enumerate();
        lines.flat_map(move |(y, line)| {
            (0..line.len()).filter_map(move |x| Some((x, y, self.mark(x, y)?)))
        })
    }
}

impl<'a> Layout<'a> {
    /// The same size, with the lines of walls counted in its height.
    pub(crate) fn in_lines(&self, wanted: &Wanted) -> Wanted {
        let mut drawn = *wanted;
        if let (Some(height), true) = (&mut drawn[1], self.rules.grid.edges) {
            height.length = 2 * height.length + 1;
        }
        drawn
    }

    /// The grid that these lines draw, under `grid hex` or `grid edges`.
    pub(crate) fn lattice(
        &self,
        lines: &[Text<'a>],
        width: Option<Extent>,
        span: Span,
    ) -> BoardBuilder<'a> {
        let drawing = Drawing::new(lines);
        let built = if self.rules.grid.hex {
            self.hexagons(&drawing, width, span)
        } else {
            self.walled(&drawing, width, span)
        };
        built.unwrap_or_else(|error| BoardBuilder::spoiled(self.rules, span, error))
    }

    /// A board of this size on which no place is a cell yet.
    fn void_board(
        &self,
        width: usize,
        height: usize,
        span: Span,
    ) -> Result<BoardBuilder<'a>, Diagnostic> {
        if width.max(height) as i64 > limits::SIDE || width.saturating_mul(height) > limits::CELLS {
            return Err(too_large(span));
        }
        let mut builder = BoardBuilder::new(self.rules, [width, height, 1], span);
        builder.pad(width * height, None);
        Ok(builder)
    }

    fn hexagons(
        &self,
        drawing: &Drawing<'a>,
        wanted: Option<Extent>,
        span: Span,
    ) -> Result<BoardBuilder<'a>, Diagnostic> {
        let mut builder = self.void_board(drawing.width, drawing.lines.len(), span)?;
        let (parity, first) = drawing
            .marks()
            .next()
            .map_or((0, span), |(x, y, mark)| ((x + y) % 2, mark.span));
        if let Some((.., mark)) = drawing.marks().find(|(x, y, _)| (x + y) % 2 != parity) {
            return Err(Diagnostic::new(Code::GridShape, "this lies between two hexagons")
                .label(mark.span, "one column out")
                .label(first, "the first cell is here")
                .help("put one blank between the cells of a row, and shift every other row by one"));
        }
        for (y, line) in drawing.lines.iter().enumerate() {
            let is_cell = |&x: &usize| self.rules.space_is_tile() || drawing.mark(x, y).is_some();
            let columns: Vec<usize> = ((y + parity) % 2..line.len())
                .step_by(2)
                .filter(is_cell)
                .collect();
            require_width(
                columns.len(),
                wanted,
                line.last().map_or(span, |last| last.span),
            )?;
            for x in columns {
                builder.write(y * drawing.width + x, line[x]);
            }
        }
        Ok(builder)
    }

    fn walled(
        &self,
        drawing: &Drawing<'a>,
        wanted: Option<Extent>,
        span: Span,
    ) -> Result<BoardBuilder<'a>, Diagnostic> {
        let (width, height) = (drawing.width / 2, drawing.lines.len() / 2);
        if drawing.lines.len().is_multiple_of(2) || width == 0 || height == 0 {
            let end = drawing.marks().last().map_or(span, |(.., mark)| mark.span);
            return Err(Diagnostic::new(
                Code::GridShape,
                "this grid does not end with a line of walls",
            )
            .label(end, "it ends here")
            .help(HOW_WALLS_ARE_DRAWN));
        }
        require_width(width, wanted, span)?;
        let mut builder = self.void_board(width, height, span)?;
        for (x, y, mark) in drawing.marks().filter(|(x, y, _)| x % 2 == 0 || y % 2 == 0) {
            let is_corner = x % 2 == y % 2;
            if self.wall_tile(mark).is_none() && !(is_corner && mark.text == "+") {
                let message = format!(
                    "{} lies between cells, and is not a wall",
                    quoted(mark.text)
                );
                return Err(Diagnostic::new(Code::GridShape, message)
                    .label(mark.span, "expected a blank, or the symbol of a solid tile")
                    .help(HOW_WALLS_ARE_DRAWN));
            }
        }
        let mut walls = Vec::new();
        for index in 0..width * height {
            let (x, y) = (index % width, index / width);
            let line = &drawing.lines[2 * y + 1];
            match line.get(2 * x + 1) {
                Some(&mark) => builder.write(index, mark),
                // Blanks at the end of a line are cells too, though editors drop them.
                None if builder.put(index, ' ' as Value, span) => {}
                None => {
                    let end = line.last().map_or(span, |last| last.span);
                    return Err(wrong_width(x, width, end));
                }
            }
            walls.extend(self.walls_round(drawing, x, y));
        }
        Arc::make_mut(&mut builder.board).walls = walls;
        Ok(builder)
    }

    fn wall_tile(&self, mark: Text) -> Option<usize> {
        let spelling = self.rules.spelling(self.rules.symbol_written(mark.text)?)?;
        Some(spelling.tile).filter(|&tile| self.rules.tiles[tile].is_always_solid())
    }

    fn walls_round(&self, drawing: &Drawing, x: usize, y: usize) -> impl Iterator<Item = Wall> {
        let last = [drawing.width / 2 * 2, drawing.lines.len() - 1];
        COMPASS[..4].iter().filter_map(move |&(.., side)| {
            let [dx, dy, _] = coordinates(side).map(|part| part as isize);
            let place = [
                (2 * x + 1).wrapping_add_signed(dx),
                (2 * y + 1).wrapping_add_signed(dy),
            ];
            // Where the grid wraps, opposite borders are one edge.
            let twin = [0, 1].map(|axis| match place[axis] {
                at if self.rules.grid.wrap && at % last[axis] == 0 => last[axis] - at,
                at => at,
            });
            let mark = drawing
                .mark(place[0], place[1])
                .or(drawing.mark(twin[0], twin[1]))?;
            Some(Wall {
                cell: point(x as i64, y as i64, 0),
                side,
                tile: self.wall_tile(mark)?,
            })
        })
    }
}

const HOW_WALLS_ARE_DRAWN: &str = "lines of walls and lines of cells take turns, as do the columns; the first and the last are of walls";

fn require_width(found: usize, wanted: Option<Extent>, span: Span) -> Result<(), Diagnostic> {
    match wanted {
        Some(wanted) if wanted.length != found => {
            Err(wanted.cite(wrong_width(found, wanted.length, span)))
        }
        _ => Ok(()),
    }
}

fn wrong_width(found: usize, wanted: usize, span: Span) -> Diagnostic {
    let message = format!("this row has {}, and needs {wanted}", plural(found, "cell"));
    Diagnostic::new(Code::GridShape, message)
        .label(span, "in this row")
        .help("check for a missing or doubled symbol")
}
