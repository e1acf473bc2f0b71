//! The part of a level that never changes: which tile lies where.

use crate::model::rules::{NONE, Value, coordinates, point};
use serde::{Deserialize, Serialize};
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

/// What one cell is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Square {
    pub tile: usize,
    pub symbol: Value,
    pub solid: bool,
}

/// A wall on one side of a cell. One between two cells is listed for both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Wall {
    pub cell: Value,
    /// The direction that it blocks.
    pub side: Value,
    pub tile: usize,
}

/// The entry of the legend for what is no cell at all: beyond the edge, or past a ragged row.
pub(crate) const VOID: u32 = 0;

/// For each cell in reading order, its entry in the legend.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Cells {
    Narrow(Vec<u8>),
    Wide(Vec<u32>),
}

/// A box of cells. A puzzle with no grid has an empty one.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Board {
    pub size: [usize; 3],
    pub wrap: bool,
    pub legend: Vec<Square>,
    pub cells: Cells,
    /// Under `grid edges`, each side of a cell that has a wall.
    pub walls: Vec<Wall>,
    lists: CellLists,
}

/// The cells of each tile and, last, all cells. Each is listed when first asked for, so only their
/// number is stored with a board.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "usize", into = "usize")]
struct CellLists(Vec<OnceLock<Vec<Value>>>);

/// They follow from the rest of the board.
impl Hash for CellLists {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl From<usize> for CellLists {
    fn from(count: usize) -> Self {
        Self(vec![OnceLock::new(); count])
    }
}

impl From<CellLists> for usize {
    fn from(lists: CellLists) -> Self {
        lists.0.len()
    }
}

impl Board {
    pub fn empty(tiles: usize, wrap: bool) -> Self {
        let legend = vec![Square {
            tile: usize::MAX,
            symbol: NONE,
            solid: true,
        }];
        Self {
            size: [0; 3],
            wrap,
            legend,
            cells: Cells::Narrow(Vec::new()),
            walls: Vec::new(),
            lists: CellLists::from(tiles + 1),
        }
    }

    pub fn volume(&self) -> usize {
        self.size.iter().product()
    }

    /// Adds an entry to the legend, and returns its number.
    pub fn introduce(&mut self, square: Square) -> u32 {
        if let (Cells::Narrow(cells), 256) = (&self.cells, self.legend.len()) {
            self.cells = Cells::Wide(cells.iter().map(|&entry| entry.into()).collect());
        }
        self.legend.push(square);
        self.legend.len() as u32 - 1
    }

    /// Makes the list of cells `length` long, filling with `entry`.
    pub fn extend_to(&mut self, length: usize, entry: u32) {
        match &mut self.cells {
            Cells::Narrow(cells) => cells.resize(length, entry as u8),
            Cells::Wide(cells) => cells.resize(length, entry),
        }
    }

    pub fn set(&mut self, index: usize, entry: u32) {
        match &mut self.cells {
            Cells::Narrow(cells) => cells[index] = entry as u8,
            Cells::Wide(cells) => cells[index] = entry,
        }
    }

    /// To be called after cells have changed, if [`Self::cells_of`] may have been asked.
    pub fn forget_lists(&mut self) {
        self.lists.0.fill(OnceLock::new());
    }

    /// A copy with `margin` void cells added at both ends of each axis. The legend must be narrow.
    pub fn padded(&self, margin: [usize; 3]) -> Self {
        debug_assert!(matches!(self.cells, Cells::Narrow(_)));
        let size = [0, 1, 2].map(|axis| self.size[axis] + 2 * margin[axis]);
        let mut padded = vec![VOID as u8; size.iter().product()];
        if let Cells::Narrow(cells) = &self.cells {
            for (index, row) in cells.chunks(self.size[0]).enumerate() {
                let (y, z) = (
                    index % self.size[1] + margin[1],
                    index / self.size[1] + margin[2],
                );
                padded[(z * size[1] + y) * size[0] + margin[0]..][..row.len()].copy_from_slice(row);
            }
        }
        Self {
            size,
            legend: self.legend.clone(),
            cells: Cells::Narrow(padded),
            ..Self::empty(self.lists.0.len() - 1, false)
        }
    }

    /// A cell's place in reading order, if it is inside the box.
    #[inline]
    pub fn index(&self, cell: Value) -> Option<usize> {
        let [x, y, z] = coordinates(cell).map(|part| part as usize);
        let [width, height, depth] = self.size;
        (x < width && y < height && z < depth).then(|| (z * height + y) * width + x)
    }

    pub fn cell(&self, index: usize) -> Value {
        let [width, height, _] = self.size;
        let (x, row) = (index % width, index / width);
        // Most boards have one layer, and dividing is slow.
        let (y, z) = match row < height {
            true => (row, 0),
            false => (row % height, row / height),
        };
        point(x as i64, y as i64, z as i64)
    }

    #[inline]
    pub fn entry_at(&self, index: usize) -> u32 {
        match &self.cells {
            Cells::Narrow(cells) => cells[index].into(),
            Cells::Wide(cells) => cells[index],
        }
    }

    /// A cell's entry in the legend.
    #[inline]
    pub fn entry(&self, cell: Value) -> u32 {
        self.index(cell).map_or(VOID, |index| self.entry_at(index))
    }

    /// What a cell is made of, if there is such a cell.
    #[inline]
    pub fn square(&self, cell: Value) -> Option<&Square> {
        Some(self.entry(cell))
            .filter(|&entry| entry != VOID)
            .map(|entry| &self.legend[entry as usize])
    }

    /// `cell + offset`, carried round the edges if the grid wraps. It may be no cell.
    #[inline(always)]
    pub fn displace(&self, cell: Value, offset: Value) -> Value {
        match self.wrap {
            true => self.wrapped(cell + offset),
            false => cell + offset,
        }
    }

    #[inline(never)]
    fn wrapped(&self, place: Value) -> Value {
        let parts = coordinates(place);
        let [x, y, z] = [0, 1, 2].map(|axis| parts[axis].rem_euclid(self.size[axis] as i64));
        point(x, y, z)
    }

    /// The cells of one tile, or all cells, in reading order.
    pub fn cells_of(&self, tile: Option<usize>) -> &[Value] {
        self.lists.0[tile.unwrap_or(self.lists.0.len() - 1)].get_or_init(|| {
            let wanted = |entry: u32| {
                entry != VOID && tile.is_none_or(|tile| self.legend[entry as usize].tile == tile)
            };
            (0..self.volume())
                .filter(|&index| wanted(self.entry_at(index)))
                .map(|index| self.cell(index))
                .collect()
        })
    }
}
