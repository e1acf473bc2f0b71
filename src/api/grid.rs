//! A grid of symbols, from which a level is made.

use super::{Cell, Symbol};
use crate::model::level::SymbolGrid;
use crate::model::rules::{NONE, symbol_character};
use std::fmt;

/// A level's drawing: one of the puzzle's symbols in each cell. It displays as its rows.
///
/// ```
/// use daedal::{Grid, Options, Puzzle};
///
/// let mut grid = Grid::new(6, 3, '#');
/// for (x, symbol) in [(1, '@'), (2, ' '), (3, '$'), (4, '.')] {
///     grid.set((x, 1), symbol);
/// }
/// assert_eq!(grid.to_string(), "######\n#@ $.#\n######\n");
///
/// let level = Puzzle::shipped("sokoban").unwrap().level(&grid)?;
/// assert_eq!(level.solve(&Options::default())?.moves(), ["r", "R"]);
/// assert_eq!(level.grid(), Some(grid));
/// # Ok::<(), daedal::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Grid(pub(super) SymbolGrid);

impl Grid {
    /// A grid of one layer, full of `symbol`.
    pub fn new(width: usize, height: usize, symbol: impl Into<Symbol>) -> Self {
        Self::with_layers(width, height, 1, symbol)
    }

    /// A grid for a puzzle that declares `grid 3d`, full of `symbol`.
    pub fn with_layers(
        width: usize,
        height: usize,
        layers: usize,
        symbol: impl Into<Symbol>,
    ) -> Self {
        let volume = width.saturating_mul(height).saturating_mul(layers);
        Self(SymbolGrid {
            size: [width, height, layers],
            symbols: vec![symbol.into().0; volume],
        })
    }

    /// How many columns, rows and layers it has.
    pub fn size(&self) -> [usize; 3] {
        self.0.size
    }

    /// The symbol in a cell; nothing beyond the edge, or past the end of a short row.
    pub fn get(&self, cell: impl Into<Cell>) -> Option<Symbol> {
        let symbol = self.0.symbols[self.0.index(cell.into().parts())?];
        (symbol != NONE).then_some(Symbol(symbol))
    }

    /// Writes a symbol in a cell.
    ///
    /// # Panics
    ///
    /// If the cell is outside the grid.
    pub fn set(&mut self, cell: impl Into<Cell>, symbol: impl Into<Symbol>) {
        let cell = cell.into();
        let Some(index) = self.0.index(cell.parts()) else {
            panic!("{cell:?} is outside a grid of size {:?}", self.size());
        };
        self.0.symbols[index] = symbol.into().0;
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_number = |&symbol: &_| symbol != NONE && symbol_character(symbol).is_none();
        let rows = self.0.rows(self.0.symbols.iter().any(is_number));
        rows.iter().try_for_each(|row| writeln!(out, "{row}"))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Grid({:?})", self.to_string())
    }
}
