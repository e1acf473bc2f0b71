//! Small random changes to a grid.

use super::leeway::{Contents, Leeway};
use crate::model::level::SymbolGrid;
use crate::model::rules::{NONE, coordinates};
use fastrand::Rng;

/// How many changes are tried before it is concluded that none is possible.
const ATTEMPTS: usize = 200;

impl Leeway<'_> {
    /// The grid after one change or, one time in three, after more. It may be the same grid.
    pub fn mutate(&self, grid: &SymbolGrid, random: &mut Rng) -> SymbolGrid {
        let mut grid = grid.clone();
        loop {
            let changed = (0..ATTEMPTS).find_map(|_| {
                self.change(&grid, random)
                    .filter(|changed| *changed != grid)
            });
            grid = changed.unwrap_or(grid);
            if random.u32(..3) > 0 {
                return grid;
            }
        }
    }

    fn change(&self, grid: &SymbolGrid, random: &mut Rng) -> Option<SymbolGrid> {
        let mut grid = grid.clone();
        match random.u32(..7) {
            _ if !self.edges.is_empty() && random.bool() => self.change_edge(&mut grid, random)?,
            0..3 => self.paint(&mut grid, random)?,
            3..6 => self.swap_tiles(&mut grid, random)?,
            _ => self.move_piece(&mut grid, random)?,
        }
        Some(grid)
    }

    /// Writes one symbol of the palette over another. Half the time it is the background, so that a
    /// puzzle with many tiles does not fill up with them.
    fn paint(&self, grid: &mut SymbolGrid, random: &mut Rng) -> Option<()> {
        let cell = pick(&self.cells, random)?;
        let symbol = match random.bool() {
            true => self.speller.background.bare,
            false => pick(&self.palette, random)?,
        };
        let symbols = [std::mem::replace(&mut grid.symbols[cell], symbol), symbol];
        symbols
            .iter()
            .all(|symbol| self.palette.contains(symbol))
            .then_some(())
    }

    /// Puts up a wall between two cells, takes one down, or moves one.
    fn change_edge(&self, grid: &mut SymbolGrid, random: &mut Rng) -> Option<()> {
        let edge = pick(&self.edges, random)?;
        match grid.symbols[edge] {
            _ if random.bool() => grid.symbols.swap(edge, pick(&self.edges, random)?),
            NONE => grid.symbols[edge] = pick(&self.walls, random)?,
            wall => grid.symbols[edge] = self.walls.contains(&wall).then_some(NONE)?,
        }
        grid.join_walls();
        Some(())
    }

    /// Exchanges the tiles of two cells. Pieces stay where they are if they can, or else go along.
    fn swap_tiles(&self, grid: &mut SymbolGrid, random: &mut Rng) -> Option<()> {
        let cell = pick(&self.cells, random)?;
        let other = self.partner(grid, cell, random)?;
        let here = self.speller.contents(grid.symbols[cell])?;
        let there = self.speller.contents(grid.symbols[other])?;
        let new_here = self.speller.symbol(Contents {
            piece: here.piece,
            ..there
        });
        let new_there = self.speller.symbol(Contents {
            piece: there.piece,
            ..here
        });
        match new_here.zip(new_there) {
            Some(symbols) => (grid.symbols[cell], grid.symbols[other]) = symbols,
            None if [cell, other]
                .iter()
                .any(|&cell| self.speller.body(grid, cell).len() > 1) =>
            {
                return None;
            }
            None => grid.symbols.swap(cell, other),
        }
        Some(())
    }

    /// Moves a piece. One of a single cell changes places with any such piece in its way, and a
    /// larger one is sometimes turned.
    fn move_piece(&self, grid: &mut SymbolGrid, random: &mut Rng) -> Option<()> {
        let speller = &self.speller;
        let occupied = self
            .cells
            .iter()
            .copied()
            .filter(|&cell| speller.piece_at(grid, cell).is_some());
        let from = pick(&occupied.collect::<Vec<_>>(), random)?;
        let to = self.partner(grid, from, random)?;
        let (piece, body) = (speller.piece_at(grid, from), speller.body(grid, from));
        if body.len() == 1 && speller.body(grid, to).len() == 1 {
            speller.place(grid, from, speller.piece_at(grid, to))?;
            return speller.place(grid, to, piece);
        }
        for &cell in &body {
            self.may_change(cell).then_some(())?;
            speller.place(grid, cell, None)?;
        }
        let turns = random.u32(..4) == 0;
        for &cell in &body {
            let [x, y, z] = [0, 1, 2].map(|axis| {
                grid.coordinates(cell)[axis] as i64 - grid.coordinates(from)[axis] as i64
            });
            let target = grid.beside(to, if turns { [-y, x, z] } else { [x, y, z] })?;
            (self.may_change(target) && speller.piece_at(grid, target).is_none()).then_some(())?;
            speller.place(grid, target, piece)?;
        }
        Some(())
    }

    /// Another cell that may change: half the time a neighbour, and otherwise any.
    fn partner(&self, grid: &SymbolGrid, cell: usize, random: &mut Rng) -> Option<usize> {
        if random.bool() {
            return pick(&self.cells, random);
        }
        let rules = self.speller.rules;
        let stride = if rules.grid.edges { 2 } else { 1 };
        let direction = stride * pick(&rules.directions, random)?;
        grid.beside(cell, coordinates(direction))
            .filter(|&other| self.may_change(other))
    }
}

/// It draws 32 bits on every machine, so that a seed means the same in a browser.
fn pick<T: Copy>(items: &[T], random: &mut Rng) -> Option<T> {
    (!items.is_empty()).then(|| items[random.u32(..items.len() as u32) as usize])
}
