//! The outer wall of a drawn level, and what lies beyond it.

use super::SymbolGrid;
use crate::model::rules::{NONE, Rules, Value, coordinates};

pub(crate) struct Outline {
    /// For each cell: whether it is void, or one of the blanks that indent an uneven wall.
    pub is_outside: Vec<bool>,
    /// The other cells that touch those or the edge of their layer, if only at a corner.
    pub rim: Vec<usize>,
    /// How many cells of the rim are not solid.
    pub gaps: usize,
}

impl Outline {
    pub fn new(rules: &Rules, grid: &SymbolGrid) -> Self {
        let is_solid = |index: usize| {
            let spelling = rules.spelling(grid.symbols[index]);
            spelling.is_some_and(|spelling| rules.tiles[spelling.tile].solid)
        };
        let mut is_outside: Vec<bool> = grid.symbols.iter().map(|&symbol| symbol == NONE).collect();
        if rules.grid.edges {
            // A blank there is an edge with no wall.
            is_outside.fill(false);
        }
        let sides = rules.sides().into_iter().map(coordinates);
        let sides: Vec<[i64; 3]> = sides.filter(|&[.., z]| z == 0).collect();
        let corners: &[[i64; 3]] = if rules.grid.hex { &[] } else { &CORNERS };
        let is_exposed = |is_outside: &[bool], index: usize| {
            let mut around = sides
                .iter()
                .chain(corners)
                .map(|&offset| grid.beside(index, offset));
            around.any(|next| next.is_none_or(|next| is_outside[next]))
        };
        let is_blank = |&index: &usize| {
            let tile = |symbol| {
                rules
                    .spelling(symbol)
                    .filter(|spelling| spelling.piece.is_none())
                    .map(|spelling| spelling.tile)
            };
            tile(' ' as Value).is_some_and(|blank| tile(grid.symbols[index]) == Some(blank))
        };
        for area in areas(grid, &sides, |index| !is_outside[index] && !is_solid(index)) {
            if area.iter().all(is_blank) && area.iter().any(|&index| is_exposed(&is_outside, index))
            {
                area.into_iter().for_each(|index| is_outside[index] = true);
            }
        }
        let is_on_rim = |&index: &usize| !is_outside[index] && is_exposed(&is_outside, index);
        let rim: Vec<usize> = (0..grid.symbols.len()).filter(is_on_rim).collect();
        Self {
            gaps: rim.iter().filter(|&&index| !is_solid(index)).count(),
            rim,
            is_outside,
        }
    }

    /// The cells of the outer wall, with any doors in it. There is one if most of the rim is solid.
    pub fn wall(&self) -> &[usize] {
        match 2 * self.gaps < self.rim.len() {
            true => &self.rim,
            false => &[],
        }
    }
}

const CORNERS: [[i64; 3]; 4] = [[1, -1, 0], [-1, -1, 0], [1, 1, 0], [-1, 1, 0]];

/// The sets of `open` cells that are joined side to side.
fn areas(grid: &SymbolGrid, sides: &[[i64; 3]], open: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let mut is_left: Vec<bool> = (0..grid.symbols.len()).map(open).collect();
    let mut areas = Vec::new();
    for first in 0..is_left.len() {
        if !std::mem::take(&mut is_left[first]) {
            continue;
        }
        let (mut area, mut done) = (vec![first], 0);
        while let Some(&index) = area.get(done) {
            let beside = sides
                .iter()
                .filter_map(|&offset| grid.beside(index, offset));
            area.extend(beside.filter(|&next| std::mem::take(&mut is_left[next])));
            done += 1;
        }
        areas.push(area);
    }
    areas
}
