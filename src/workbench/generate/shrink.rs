//! Takes things out of a level, one step at a time, for as long as something stays true of it.

use super::judge::{Decided, Judge, Setback};
use super::leeway::{Contents, Speller};
use super::{Design, Shrink};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::level::{Outline, SymbolGrid};
use crate::model::rules::{Claim, NONE, Number, Tile, Value};

/// One way to make a grid simpler.
#[derive(Clone, Copy)]
enum Step {
    /// Takes out one column, row or layer.
    Slice { axis: usize, at: usize },
    /// Takes away the piece on a cell.
    Piece(usize),
    /// Turns a cell's tile into the background.
    Tile(usize),
    /// Both at once, for a crate and its target, of which neither may be able to go alone.
    Pair { piece: usize, tile: usize },
    /// Writes the symbol of a wall in an empty cell.
    Fill { cell: usize, wall: Value },
}

impl Judge {
    /// The original level, with no step left that keeps what `brief` asks for.
    pub fn shrink(&self, brief: &Shrink) -> Result<Design, Diagnostic> {
        match brief.error {
            true => self.shrink_error(brief.fill),
            false => self.shrink_claims(brief),
        }
    }

    fn shrink_claims(&self, brief: &Shrink) -> Result<Design, Diagnostic> {
        let rules = &self.template.rules;
        let original = self.decide_original().map_err(|error| match error.code {
            Code::Stopped => error,
            _ => error.note("`shrink --error` finds a smaller level with this error"),
        })?;
        let optimum = |level: &Decided| {
            level
                .solution
                .as_ref()
                .map(|solution| solution.value(rules))
        };
        let floor: Option<Number> = brief
            .at_least
            .or(optimum(&original).filter(|_| self.claims.is_empty()));
        let is_to_be_unsolvable = self
            .claims
            .iter()
            .any(|(claim, _)| matches!(claim, Claim::Unsolvable));
        let is_long_enough = |level: &Decided| {
            (is_to_be_unsolvable || level.solution.is_some()) && optimum(level) >= floor
        };

        let unmet = self
            .unmet(&original.instance)
            .map_err(|setback| match setback {
                Setback::Faulty(_) => self.original_fault().unwrap_or_else(|error| error),
                _ => self.unsettled(),
            })?;
        if let Some((_, span)) = unmet.first() {
            let error = self.refusal(
                "this level does not meet the claims to begin with",
                "`generate` looks for one that does",
            );
            return Err(error.label(*span, "this does not hold"));
        } else if !is_long_enough(&original) {
            return Err(match optimum(&original) {
                Some(optimum) => self.refusal(
                    &format!("the optimum of this level is only {optimum}"),
                    "ask for no more than that",
                ),
                None => self.refusal(
                    "this level is unsolvable, so it has no optimum to keep",
                    "to keep it unsolvable, give `--expect unsolvable` alone",
                ),
            });
        }
        let keeps = |grid: &SymbolGrid| {
            let level = self.decide(grid)?;
            let is_kept = is_long_enough(&level) && self.unmet(&level.instance)?.is_empty();
            Ok(is_kept.then_some(level))
        };
        let (mut level, mut is_cut_short) =
            self.descend(self.grid.clone(), original, removals, keeps);
        if brief.fill {
            let (wanted, was_cut_short) = (optimum(&level), is_cut_short);
            (level, is_cut_short) = self.descend(level.grid.clone(), level, fillings, |grid| {
                Ok(keeps(grid)?.filter(|level| optimum(level) == wanted))
            });
            is_cut_short |= was_cut_short;
        }
        let mut design = Design::new(self, level, None);
        design.is_cut_short = is_cut_short;
        Ok(design)
    }

    fn shrink_error(&self, fills: bool) -> Result<Design, Diagnostic> {
        self.original_fault()?;
        let fault = |grid: &SymbolGrid| match self.explore(&self.instance(grid)?) {
            Err(Setback::Faulty(error)) => Ok(Some((grid.clone(), error))),
            result => result.map(|()| None),
        };
        let first = fault(&self.grid)
            .ok()
            .flatten()
            .ok_or_else(|| self.unsettled())?;
        let identity = |error: &Diagnostic| -> (Code, Option<Span>) { (error.code, error.span()) };
        let wanted = identity(&first.1);
        let keeps =
            |grid: &SymbolGrid| Ok(fault(grid)?.filter(|(_, error)| identity(error) == wanted));
        let (mut last, mut is_cut_short) = self.descend(self.grid.clone(), first, removals, keeps);
        if fills {
            let (filled, is_in_doubt) = self.descend(last.0.clone(), last, fillings, keeps);
            (last, is_cut_short) = (filled, is_cut_short || is_in_doubt);
        }
        let (grid, error) = last;
        let mut design = Design::faulty(self, grid, &error);
        design.is_cut_short = is_cut_short;
        Ok(design)
    }

    /// The error that play meets in the original level, or else a report that none was met.
    fn original_fault(&self) -> Result<Diagnostic, Diagnostic> {
        match self.explore(&self.original) {
            Err(Setback::Faulty(error)) => Ok(error),
            Err(_) => Err(self.unsettled()),
            Ok(()) => Err(self.refusal("play meets no error in this level", "leave out `--error`")),
        }
    }

    fn refusal(&self, message: &str, help: &str) -> Diagnostic {
        Diagnostic::new(Code::NothingToChange, message)
            .label(self.original.level.span, "this level")
            .help(help)
    }

    /// Takes steps from `grid` for as long as `keeps` gives something. Gives the last such thing, and says
    /// whether a limit left any step from there undecided.
    fn descend<T>(
        &self,
        mut grid: SymbolGrid,
        mut kept: T,
        steps: fn(&Speller, &SymbolGrid, &Outline) -> Vec<Step>,
        keeps: impl Fn(&SymbolGrid) -> Result<Option<T>, Setback>,
    ) -> (T, bool) {
        let speller = Speller::new(&self.template.rules, &self.grid);
        let mut next = 0;
        'smaller: loop {
            let outline = Outline::new(speller.rules, &grid);
            let steps = steps(&speller, &grid, &outline);
            let mut is_in_doubt = false;
            // The steps that failed lately are the least likely to succeed now, so they come last.
            for index in (next..next + steps.len()).map(|index| index % steps.len()) {
                let is_walled = |smaller: &SymbolGrid| {
                    outline.wall().is_empty()
                        || Outline::new(speller.rules, smaller).gaps <= outline.gaps
                };
                let Some(smaller) = steps[index].take(&speller, &grid).filter(is_walled) else {
                    continue;
                };
                if self.stop().is_some() {
                    return (kept, true);
                }
                match keeps(&smaller) {
                    Ok(Some(found)) => {
                        (kept, grid, next) = (found, smaller, index);
                        continue 'smaller;
                    }
                    Err(Setback::Undecided) => is_in_doubt = true,
                    Ok(None) | Err(_) => {}
                }
            }
            return (kept, is_in_doubt);
        }
    }
}

/// The steps that wall up an empty cell, and those that take out a line which that has left idle.
fn fillings(speller: &Speller, grid: &SymbolGrid, outline: &Outline) -> Vec<Step> {
    let mut steps = removals(speller, grid, outline);
    steps.retain(|step| matches!(step, Step::Slice { .. }));
    let is_wall =
        |tile: &&Tile| tile.is_always_solid() && tile.symbol != NONE && tile.quota.is_none();
    let Some(wall) = speller
        .rules
        .tiles
        .iter()
        .find(is_wall)
        .map(|tile| tile.symbol)
    else {
        return steps;
    };
    let is_empty = |&cell: &usize| {
        let contents = speller.contents(grid.symbols[cell]);
        let is_between = speller.rules.grid.edges && grid.evenness(cell) > 0;
        !is_between
            && contents.is_some_and(|Contents { tile, piece, .. }| {
                tile == speller.background.tile && piece.is_none()
            })
    };
    let empty = (0..grid.symbols.len()).filter(is_empty);
    steps.extend(empty.map(|cell| Step::Fill { cell, wall }));
    steps
}

/// Every step that takes something away, the largest first. None takes a tile from the outer wall.
fn removals(speller: &Speller, grid: &SymbolGrid, outline: &Outline) -> Vec<Step> {
    let cells = || 0..grid.symbols.len();
    let pieces: Vec<usize> = cells()
        .filter(|&cell| speller.body(grid, cell).first() == Some(&cell))
        .collect();
    let tile_at = |cell: usize| {
        speller
            .contents(grid.symbols[cell])
            .map(|contents| contents.tile)
    };
    let is_feature = |&cell: &usize| {
        tile_at(cell).is_some_and(|tile| tile != speller.background.tile)
            && outline.wall().binary_search(&cell).is_err()
    };
    let is_goal = |&cell: &usize| {
        tile_at(cell).is_some_and(|tile| speller.rules.goal_needs.tiles.contains(&tile))
    };

    let mut steps = Vec::new();
    for axis in (0..3).rev().filter(|&axis| grid.size[axis] > 1) {
        steps.extend((0..grid.size[axis]).map(|at| Step::Slice { axis, at }));
    }
    for tile in cells().filter(is_feature).filter(is_goal) {
        steps.extend(pieces.iter().map(|&piece| Step::Pair { piece, tile }));
    }
    steps.extend(pieces.into_iter().map(Step::Piece));
    steps.extend(cells().filter(is_feature).map(Step::Tile));
    steps
}

impl Step {
    /// Nothing if the puzzle has no symbols for the result.
    fn take(self, speller: &Speller, grid: &SymbolGrid) -> Option<SymbolGrid> {
        let mut smaller = grid.clone();
        match self {
            Self::Slice { axis, at } => {
                // Hexagons repeat every two lines, as do cells with edges between them.
                let layout = &speller.rules.grid;
                let lines = if layout.hex || layout.edges { 2 } else { 1 };
                let mut size = grid.size;
                size[axis] = size[axis]
                    .checked_sub(lines)
                    .filter(|&rest| rest >= at.max(1))?;
                smaller = grid.remap(size, |mut cell| {
                    cell[axis] += if cell[axis] >= at { lines } else { 0 };
                    cell
                });
            }
            Self::Piece(cell) => {
                for cell in speller.body(grid, cell) {
                    speller.place(&mut smaller, cell, None)?;
                }
            }
            Self::Tile(place) if speller.rules.grid.edges && grid.evenness(place) > 0 => {
                smaller.symbols[place] = NONE
            }
            Self::Tile(cell) => {
                let piece = speller.piece_at(grid, cell);
                smaller.symbols[cell] = speller.symbol(Contents {
                    piece,
                    ..speller.background
                })?;
            }
            Self::Fill { cell, wall } => smaller.symbols[cell] = wall,
            Self::Pair { piece, tile } => {
                smaller =
                    Self::Tile(tile).take(speller, &Self::Piece(piece).take(speller, grid)?)?
            }
        }
        if speller.rules.grid.edges {
            smaller.join_walls();
        }
        (smaller != *grid).then_some(smaller)
    }
}
