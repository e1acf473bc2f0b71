//! A level's grid as its author would draw it: one symbol for each cell.

use super::{Level, Wall};
use crate::model::rules::{COMPASS, NONE, Rules, Value, coordinates, symbol_text};
use unicode_width::UnicodeWidthStr;

/// A box of symbols in reading order. What is no cell is `NONE`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SymbolGrid {
    pub size: [usize; 3],
    pub symbols: Vec<Value>,
}

impl SymbolGrid {
    /// Nothing if a piece stands on a tile for which it has no symbol.
    pub fn of(rules: &Rules, level: &Level) -> Option<Self> {
        let board = &level.board;
        let tile_symbol = |index| board.legend[board.entry_at(index) as usize].symbol;
        let mut symbols: Vec<Value> = (0..board.volume()).map(tile_symbol).collect();
        for piece in level.pieces.iter() {
            let limbs = piece.limbs.iter().map(|limb| piece.cell + limb);
            for cell in std::iter::once(piece.cell).chain(limbs) {
                let tile = board.square(cell)?.tile;
                let shared = rules.legend(piece.glyph).map(|legend| legend.symbol);
                symbols[board.index(cell)?] =
                    shared.or(rules.piece_symbol(piece.kind, piece.glyph, tile))?;
            }
        }
        let cells = Self {
            size: board.size,
            symbols,
        };
        Some(if rules.grid.edges {
            cells.with_walls(rules, &board.walls)
        } else {
            cells
        })
    }

    /// The cells set apart, as `grid edges` draws them, with the walls between them.
    fn with_walls(&self, rules: &Rules, walls: &[Wall]) -> Self {
        let [width, height, _] = self.size;
        let mut drawing = self.remap([2 * width + 1, 2 * height + 1, 1], |[x, y, _]| {
            match [x % 2, y % 2] {
                [1, 1] => [x / 2, y / 2, 0],
                _ => self.size,
            }
        });
        for wall in walls {
            let [x, y, _] = coordinates(wall.cell).map(|part| 2 * part as usize + 1);
            let cell = drawing.index([x, y, 0]);
            if let Some(edge) = cell.and_then(|cell| drawing.beside(cell, coordinates(wall.side))) {
                drawing.symbols[edge] = rules.tiles[wall.tile].symbol;
            }
        }
        drawing.join_walls();
        drawing
    }

    /// Under `grid edges`: draws the corners at which walls meet, and clears the others.
    pub fn join_walls(&mut self) {
        for corner in 0..self.symbols.len() {
            if self.evenness(corner) == 2 {
                let sides = COMPASS[..4]
                    .iter()
                    .filter_map(|&(.., side)| self.beside(corner, coordinates(side)));
                let mut walls = sides
                    .map(|edge| self.symbols[edge])
                    .filter(|&symbol| symbol != NONE);
                self.symbols[corner] = walls.nth(1).unwrap_or(NONE);
            }
        }
    }

    /// Under `grid edges`: 0 for a cell, 1 for the edge between two, and 2 for a corner.
    pub fn evenness(&self, index: usize) -> usize {
        let [x, y, _] = self.coordinates(index);
        2 - x % 2 - y % 2
    }

    pub fn index(&self, [x, y, z]: [usize; 3]) -> Option<usize> {
        let [width, height, depth] = self.size;
        (x < width && y < height && z < depth).then(|| (z * height + y) * width + x)
    }

    pub fn coordinates(&self, index: usize) -> [usize; 3] {
        let [width, height, _] = self.size;
        [
            index % width,
            index / width % height,
            index / width / height,
        ]
    }

    /// The cell at `offset` from another, if that is inside the box.
    pub fn beside(&self, index: usize, offset: [i64; 3]) -> Option<usize> {
        let from = self.coordinates(index);
        // A coordinate below 0 wraps round to one far beyond the box.
        self.index([0, 1, 2].map(|axis| from[axis].wrapping_add_signed(offset[axis] as isize)))
    }

    /// A grid of `size` that takes each symbol from the cell of this one that `source` names.
    pub fn remap(&self, size: [usize; 3], source: impl Fn([usize; 3]) -> [usize; 3]) -> Self {
        let mut grid = Self {
            size,
            symbols: Vec::new(),
        };
        for index in 0..size.iter().product() {
            let from = self.index(source(grid.coordinates(index)));
            grid.symbols
                .push(from.map_or(NONE, |from| self.symbols[from]));
        }
        grid
    }

    /// Its eight turns and reflections, each layer in its own plane.
    pub fn images(&self) -> impl Iterator<Item = Self> {
        let [width, height, depth] = self.size;
        (0..8).map(move |image| {
            let [swaps, flips_x, flips_y] = [1, 2, 4].map(|bit| image & bit != 0);
            let size = if swaps {
                [height, width, depth]
            } else {
                self.size
            };
            self.remap(size, |[x, y, z]| {
                let (x, y) = if swaps { (y, x) } else { (x, y) };
                let x = if flips_x { width - 1 - x } else { x };
                let y = if flips_y { height - 1 - y } else { y };
                [x, y, z]
            })
        })
    }

    /// The smallest box that holds every cell.
    pub fn trimmed(&self) -> Self {
        let cells = || (0..self.symbols.len()).filter(|&index| self.symbols[index] != NONE);
        let along = |axis: usize| cells().map(move |index| self.coordinates(index)[axis]);
        let first = [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0));
        let size = [0, 1, 2].map(|axis| along(axis).max().map_or(0, |last| last + 1 - first[axis]));
        self.remap(size, |cell| [0, 1, 2].map(|axis| cell[axis] + first[axis]))
    }

    /// The symbols that can be seen, in reading order.
    pub fn ink(&self) -> impl Iterator<Item = Value> {
        let symbols = self.symbols.iter().copied();
        symbols.filter(|&symbol| symbol != NONE && symbol != ' ' as Value)
    }

    /// The rows, with an empty one between layers. In a `spaced` grid a blank stands between cells.
    pub fn rows(&self, spaced: bool) -> Vec<String> {
        let [width, height, _] = self.size;
        let texts: Vec<String> = self
            .symbols
            .iter()
            .map(|&symbol| cell_text(symbol))
            .collect();
        let widest = texts.iter().map(|text| text.width()).max().unwrap_or(0);
        let aligned = |text: &String| " ".repeat(widest - text.width()) + text;
        let mut rows = Vec::new();
        for (number, cells) in texts.chunks(width.max(1)).enumerate() {
            if number > 0 && number % height == 0 {
                rows.push(String::new());
            }
            let row = match spaced {
                true => cells.iter().map(aligned).collect::<Vec<_>>().join(" "),
                false => cells.concat(),
            };
            rows.push(row.trim_end_matches(' ').to_owned());
        }
        rows
    }
}

/// A control character is no puzzle's symbol, and must not be taken for the end of a row.
fn cell_text(symbol: Value) -> String {
    match symbol {
        NONE => " ".into(),
        _ => symbol_text(symbol).replace(char::is_control, "\u{FFFD}"),
    }
}

impl Rules {
    /// The symbol for a piece of `kind` that is known as `glyph`, when it stands on `tile`.
    pub fn piece_symbol(&self, kind: usize, glyph: Value, tile: usize) -> Option<Value> {
        let mut spellings = self
            .spellings
            .iter()
            .filter(|spelling| spelling.tile == tile);
        spellings.find_map(|spelling| {
            let (_, known_as) = spelling.piece.filter(|(other, _)| *other == kind)?;
            let symbol = spelling.first + glyph.checked_sub(known_as)?;
            (spelling.first..=spelling.last)
                .contains(&symbol)
                .then_some(symbol)
        })
    }
}
