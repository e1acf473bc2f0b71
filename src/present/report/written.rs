//! Where the cells of a level, and the walls between them, stand in its source.

use crate::diagnostic::{Source, Sources, Span};
use crate::model::rules::{Value, coordinates};
use crate::reference::Instance;

/// How many lines that are not rows may lie between the beginning of a level and its grid.
const MOST_HEADER_LINES: usize = 8;

/// A grid that stands row for row, a character to a cell, just after the beginning of its level.
pub(super) struct WrittenGrid<'a> {
    instance: &'a Instance,
    source: &'a Source,
    /// The line of each row, and the column at which rows begin.
    rows: Vec<usize>,
    margin: usize,
}

impl<'a> WrittenGrid<'a> {
    /// Nothing if the grid is written in some other way.
    pub fn find(instance: &'a Instance, sources: &'a Sources) -> Option<Self> {
        let begins = instance.level.span;
        let source = sources.get(begins.file);
        let [_, height, depth] = instance.board().size;
        let count = match instance.rules.grid.edges {
            true => 2 * height + 1,
            false => height * depth,
        };
        let lines: Vec<usize> = (source.line_of(begins.start())..source.line_starts().len())
            .filter(|&line| !source.line(line).trim().is_empty())
            .take(count + MOST_HEADER_LINES)
            .collect();
        lines.windows(count.max(1)).find_map(|rows| {
            let first = source.line(rows[0]).chars();
            let indent = first
                .take_while(|character| character.is_whitespace())
                .count();
            let grid = |margin| Self {
                instance,
                source,
                rows: rows.to_vec(),
                margin,
            };
            (0..=indent).map(grid).find(Self::spells_the_board)
        })
    }

    fn spells_the_board(&self) -> bool {
        let (rules, board) = (&self.instance.rules, self.instance.board());
        let [width, height, depth] = board.size;
        (0..height * depth).all(|row| {
            let line = self.source.line(self.rows[self.spread(row)]);
            let characters: Vec<char> = line.chars().skip(self.margin).collect();
            (0..width).all(|x| {
                let symbol = characters.get(self.spread(x)).copied().unwrap_or(' ');
                let tile = rules
                    .spelling(symbol as Value)
                    .map(|spelling| spelling.tile);
                let square = board.square(board.cell(row * width + x));
                square.is_none_or(|square| tile == Some(square.tile))
            })
        })
    }

    /// Where a row or a column of cells is drawn, with any walls between them counted.
    fn spread(&self, place: usize) -> usize {
        match self.instance.rules.grid.edges {
            true => 2 * place + 1,
            false => place,
        }
    }

    pub fn cell(&self, cell: Value) -> Option<Span> {
        self.beside(cell, 0)
    }

    /// The character next to a cell's, on one side. Under `grid edges` that is its wall.
    pub fn beside(&self, cell: Value, side: Value) -> Option<Span> {
        let board = self.instance.board();
        let (index, width) = (board.index(cell)?, board.size[0]);
        let [dx, dy, _] = coordinates(side).map(|part| part as isize);
        let row = self.spread(index / width).checked_add_signed(dy)?;
        let column = self.spread(index % width).checked_add_signed(dx)?;
        let line = *self.rows.get(row)?;
        let mut characters = self.source.line(line).char_indices();
        let (offset, character) = characters.nth(self.margin + column)?;
        let start = self.source.line_starts()[line] + offset;
        let file = self.instance.level.span.file;
        Some(Span::new(file, start, start + character.len_utf8()))
    }
}
