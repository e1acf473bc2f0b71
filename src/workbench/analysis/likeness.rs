//! Tells levels that are the same but for a turn or a reflection.

use super::Survey;
use crate::model::level::{Datum, Outline, SymbolGrid};
use crate::model::rules::{NONE, Value};
use crate::reference::Instance;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// Equal for two levels if one's grid is the other's, turned or reflected, and they play alike.
///
/// Rules need not be symmetric: under gravity, a level upside down is another level. So the figures
/// of the state graphs must agree too.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Likeness {
    /// The least of the grid's images, with a number for what is in each cell.
    contents: SymbolGrid,
    /// The values that the moves and the goal depend on.
    constants: Vec<Option<Datum>>,
    counts: [usize; 4],
    optimum: Option<Value>,
}

impl Likeness {
    /// Nothing for a level with no grid, or one whose graph is incomplete.
    pub fn new(instance: &Instance, survey: &Survey) -> Option<Self> {
        let rules = &instance.rules;
        if !rules.has_grid() || survey.stop.is_some() {
            return None;
        }
        let needed = rules.dynamics.constants.union(&rules.goal_needs.constants);
        Some(Self {
            contents: contents(instance)?.trimmed().images().min()?,
            constants: needed
                .map(|&id| instance.level.constants[id].clone())
                .collect(),
            counts: [survey.states, survey.edges, survey.goals, survey.dead_ends],
            optimum: survey.solution.as_ref().map(|solution| solution.optimum),
        })
    }
}

/// The tile and the pieces of each cell, whichever of their spellings was used.
fn contents(instance: &Instance) -> Option<SymbolGrid> {
    let (rules, board) = (&instance.rules, instance.board());
    let mut grid = SymbolGrid::of(rules, &instance.level)?;
    if rules.grid.edges {
        // Only the drawing has the walls, and its places are not the board's.
        return Some(grid);
    }
    let outline = Outline::new(rules, &grid);
    let number = |contents: (Value, usize, Value)| (FxBuildHasher.hash_one(contents) >> 1) as Value;
    for (index, cell) in grid.symbols.iter_mut().enumerate() {
        let square = board.legend[board.entry_at(index) as usize];
        // The symbols of a range, such as digits, differ in meaning.
        let is_of_range = rules
            .spelling(square.symbol)
            .is_some_and(|spelling| spelling.first < spelling.last);
        *cell = match outline.is_outside[index] {
            true => NONE,
            false => number((
                0,
                square.tile,
                if is_of_range { square.symbol } else { NONE },
            )),
        };
    }
    let pieces = instance.pieces.iter().enumerate();
    for (slot, piece) in pieces.filter(|&(slot, _)| instance.start[slot] != NONE) {
        for cell in instance.footprint(slot, instance.start[slot]) {
            let contents = &mut grid.symbols[board.index(cell)?];
            *contents = number((*contents, piece.kind, piece.symbol));
        }
    }
    Some(grid)
}
