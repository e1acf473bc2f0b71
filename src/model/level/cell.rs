//! A cell by its coordinates, as callers of the library name it.

use crate::model::rules;

/// A place on a grid, counted from 0 at the top left of the first layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The column.
    pub x: usize,
    /// The row.
    pub y: usize,
    /// The layer.
    pub z: usize,
}

impl Cell {
    /// `cell` must not be `NONE`.
    pub(crate) fn unpack(cell: rules::Value) -> Self {
        let [x, y, z] = rules::coordinates(cell).map(|part| part as usize);
        Self { x, y, z }
    }

    pub(crate) fn parts(self) -> [usize; 3] {
        [self.x, self.y, self.z]
    }
}

impl From<(usize, usize)> for Cell {
    fn from((x, y): (usize, usize)) -> Self {
        Self { x, y, z: 0 }
    }
}

impl From<(usize, usize, usize)> for Cell {
    fn from((x, y, z): (usize, usize, usize)) -> Self {
        Self { x, y, z }
    }
}
