//! What may change in a grid.

use super::Generate;
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::model::level::{Outline, SymbolGrid};
use crate::model::rules::{NONE, Rules, Value, symbol_text};

/// What a symbol says of its cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Contents {
    pub tile: usize,
    /// How the cell is written with no piece on it; `NONE` if it cannot be.
    pub bare: Value,
    /// The kind of the piece on it, and the symbol by which that piece is known.
    pub piece: Option<(usize, Value)>,
}

/// Takes symbols apart and puts them together, in the spellings that one grid uses.
pub(super) struct Speller<'a> {
    pub rules: &'a Rules,
    /// For each tile: the symbol that the grid uses most for it, or else its first.
    bare: Vec<Value>,
    /// The tile that is left where something is taken away.
    pub background: Contents,
}

impl<'a> Speller<'a> {
    pub fn new(rules: &'a Rules, grid: &SymbolGrid) -> Self {
        let mut symbols = grid.symbols.clone();
        symbols.sort_unstable();
        let mut runs: Vec<&[Value]> = symbols.chunk_by(|a, b| a == b).collect();
        runs.sort_by_key(|run| run.len());
        let mut bare: Vec<Value> = rules.tiles.iter().map(|tile| tile.symbol).collect();
        let mut counts = vec![0; rules.tiles.len()];
        for run in runs {
            let Some(spelling) = rules.spelling(run[0]) else {
                continue;
            };
            counts[spelling.tile] += run.len();
            if spelling.piece.is_none() {
                bare[spelling.tile] = run[0];
            }
        }
        let plainness = |&id: &usize| {
            let tile = &rules.tiles[id];
            (
                !tile.solid,
                !rules.goal_needs.tiles.contains(&id),
                !tile.has_hook(),
                counts[id],
            )
        };
        let tile = (0..rules.tiles.len())
            .rev()
            .max_by_key(plainness)
            .unwrap_or(0);
        let background = Contents {
            tile,
            bare: bare[tile],
            piece: None,
        };
        Self {
            rules,
            bare,
            background,
        }
    }

    /// Nothing for what is no cell.
    pub fn contents(&self, symbol: Value) -> Option<Contents> {
        let spelling = self.rules.spelling(symbol)?;
        Some(Contents {
            tile: spelling.tile,
            bare: if spelling.piece.is_some() {
                self.bare[spelling.tile]
            } else {
                symbol
            },
            piece: spelling
                .piece
                .map(|(kind, known_as)| (kind, known_as + symbol - spelling.first)),
        })
    }

    /// Nothing if the puzzle has no symbol for it.
    pub fn symbol(&self, contents: Contents) -> Option<Value> {
        match contents.piece {
            None => Some(contents.bare).filter(|&symbol| symbol != NONE),
            Some((kind, glyph)) => self.rules.piece_symbol(kind, glyph, contents.tile),
        }
    }

    /// Puts a piece, or none, on a cell. Nothing if the puzzle has no symbol for that.
    pub fn place(
        &self,
        grid: &mut SymbolGrid,
        cell: usize,
        piece: Option<(usize, Value)>,
    ) -> Option<()> {
        grid.symbols[cell] = self.symbol(Contents {
            piece,
            ..self.contents(grid.symbols[cell])?
        })?;
        Some(())
    }

    pub fn piece_at(&self, grid: &SymbolGrid, cell: usize) -> Option<(usize, Value)> {
        self.contents(grid.symbols[cell])?.piece
    }

    /// The cells of the piece that stands on `cell`; none if no piece does.
    pub fn body(&self, grid: &SymbolGrid, cell: usize) -> Vec<usize> {
        match self.piece_at(grid, cell) {
            None => Vec::new(),
            Some(piece) if self.rules.kinds[piece.0].joined => (0..grid.symbols.len())
                .filter(|&other| self.piece_at(grid, other) == Some(piece))
                .collect(),
            Some(_) => vec![cell],
        }
    }

    /// The symbols of each tile whose number is free: those in the grid, or else the tile's first.
    fn usual_palette(&self, grid: &SymbolGrid) -> Vec<Value> {
        let is_free = |tile: usize| {
            let is_counted = self.rules.tiles[tile]
                .quota
                .is_some_and(|quota| quota.least == quota.most);
            tile == self.background.tile
                || !is_counted && !self.rules.goal_needs.tiles.contains(&tile)
        };
        let symbols = grid.symbols.iter().chain(&self.bare);
        let tiles = symbols.filter_map(|&symbol| self.contents(symbol));
        let free = tiles.filter(|contents| is_free(contents.tile) && contents.bare != NONE);
        free.map(|contents| contents.bare).collect()
    }
}

pub(super) struct Leeway<'a> {
    pub speller: Speller<'a>,
    /// The cells that may change, in order.
    pub cells: Vec<usize>,
    /// The symbols that may be written over one another. All else keeps its number.
    pub palette: Vec<Value>,
    /// Under `grid edges`: the places between cells that may change, and the walls that may go there.
    pub edges: Vec<usize>,
    pub walls: Vec<Value>,
}

impl<'a> Leeway<'a> {
    /// An error points at `level`.
    pub fn new(
        rules: &'a Rules,
        grid: &SymbolGrid,
        brief: &Generate,
        level: Span,
    ) -> Result<Self, Diagnostic> {
        let refusal = |message: String, help: String| {
            Diagnostic::new(Code::NothingToChange, message)
                .label(level, "in this level")
                .help(help)
        };
        let symbols = |written: &str| {
            rules.symbols_written(written).map_err(|unknown| {
                let message = format!("{} is not a symbol of this puzzle", quoted(&unknown));
                let examples: Vec<String> = rules
                    .spellings
                    .iter()
                    .take(2)
                    .map(|spelling| symbol_text(spelling.first))
                    .collect();
                let example = examples.join(if rules.grid.spaced { " " } else { "" });
                refusal(
                    message,
                    format!(
                        "write the symbols as a row of a grid would have them, as in \"{example}\""
                    ),
                )
            })
        };
        let speller = Speller::new(rules, grid);
        let kept = symbols(&brief.keep)?;
        let mut palette = match &brief.symbols {
            None => speller.usual_palette(grid),
            Some(written) => symbols(written)?,
        };
        palette.extend(speller.symbol(speller.background));
        palette.retain(|symbol| !kept.contains(symbol));
        palette.sort_unstable();
        palette.dedup();

        let mut cells = Vec::new();
        for cell in &brief.cells {
            cells.push(grid.index([cell.x, cell.y, cell.z]).ok_or_else(|| {
                let [width, height, _] = grid.size;
                let layer = if cell.z > 0 {
                    format!(",{}", cell.z)
                } else {
                    String::new()
                };
                let message = format!(
                    "the cell ({},{}{layer}) is outside the grid",
                    cell.x, cell.y
                );
                refusal(
                    message,
                    format!("the grid is {width} by {height}, and coordinates count from 0"),
                )
            })?);
        }
        if brief.cells.is_empty() {
            let outline = Outline::new(rules, grid);
            let is_inside = |cell: &usize| {
                !outline.is_outside[*cell] && outline.wall().binary_search(cell).is_err()
            };
            cells.extend((0..grid.symbols.len()).filter(is_inside));
        }
        cells.retain(|&cell| !kept.contains(&grid.symbols[cell]));
        cells.sort_unstable();
        cells.dedup();
        let (mut edges, mut walls) = (Vec::new(), Vec::new());
        if rules.grid.edges {
            let is_wall = |symbol: &mut Value| {
                speller
                    .contents(*symbol)
                    .is_some_and(|contents| rules.tiles[contents.tile].is_always_solid())
            };
            walls.extend(palette.extract_if(.., is_wall));
            edges.extend(cells.iter().filter(|&&cell| grid.evenness(cell) == 1));
            cells.retain(|&cell| grid.evenness(cell) == 0);
        }
        cells.retain(|&cell| grid.symbols[cell] != NONE);
        if cells.is_empty() {
            return Err(refusal(
                "no cell of this level may change".into(),
                "choose more cells, or keep fewer symbols".into(),
            ));
        }
        Ok(Self {
            speller,
            cells,
            palette,
            edges,
            walls,
        })
    }

    pub fn may_change(&self, cell: usize) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }
}

impl Rules {
    /// The symbols of a text that is written as a row of a grid. A failure gives one that is unknown.
    fn symbols_written(&self, row: &str) -> Result<Vec<Value>, String> {
        let cells: Vec<&str> = match self.grid.spaced {
            true => row.split_whitespace().collect(),
            false => row.split_inclusive(|_| true).collect(),
        };
        let cells = cells
            .into_iter()
            .filter(|&cell| cell != " " || self.space_is_tile());
        cells
            .map(|cell| self.symbol_written(cell).ok_or_else(|| cell.into()))
            .collect()
    }
}
