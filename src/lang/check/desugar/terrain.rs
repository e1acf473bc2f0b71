//! Tiles that change.
//!
//! The board keeps the tile that each cell began as. A hidden variable holds the present tile of
//! each cell that can change, and every question about such a tile is put to that variable.

use super::build::{Build, each};
use crate::diagnostic::{Code, Span, quoted};
use crate::lang::check::resolve::scope::{GROWS, Phase, RANGE, SPARE};
use crate::lang::check::{Checked, Checker, every, input};
use crate::lang::syntax::tree::{self, Declaration, Item, Name};
use crate::model::rules::*;

impl<'a> Checker<'a> {
    /// Works out what each tile can become, and declares the variable if any can change.
    pub fn declare_terrain(&mut self, items: &'a [Item]) {
        let tiles = items.iter().filter_map(|item| match &item.declaration {
            Declaration::Tile(tile) => Some((item, tile)),
            _ => None,
        });
        let Some((first, _)) = tiles.clone().find(|(_, tile)| !tile.becomes.is_empty()) else {
            return;
        };
        let next: Vec<Vec<usize>> = tiles
            .map(|(_, tile)| every(tile.becomes.iter().map(|name| self.tile_named(name))))
            .map(Result::unwrap_or_default)
            .collect();
        for id in (0..next.len()).filter(|&id| !next[id].is_empty()) {
            self.rules.tiles[id].phases = reachable(id, &next);
        }
        let variable = self.terrain_variable(Build(first.head));
        self.rules.terrain = Some(self.variables.len());
        self.rules
            .appearance
            .hidden_variables
            .insert(self.variables.len());
        self.variables.push((None, Some(variable)));
    }

    fn terrain_variable(&mut self, build: Build) -> Variable {
        let names = self.rules.tiles.iter().map(|tile| tile.name.clone());
        self.rules.enums.push(Enum {
            name: "tile".into(),
            members: names.collect(),
        });
        let (of, cell) = (Type::Enum(self.rules.enums.len() - 1), self.temporary());
        let changing = self.sources(|_| true);
        let arm = |&tile: &usize| {
            let phases = build.literals(&self.rules.tiles[tile].phases);
            (build.began_as(build.local(cell), &[tile]), phases)
        };
        let phases = Select {
            subject: build.literal(1),
            subject_type: Type::Bool,
            arms: changing.iter().map(arm).collect(),
            otherwise: None,
        };
        Variable {
            name: "tile".into(),
            span: build.0,
            of,
            axes: vec![(cell, build.cells_of(&changing), Type::Cell)],
            domain: build.set(SetOp::Select(Box::new(phases))),
            initial: None,
            is_set: false,
            is_clock: false,
            length: None,
        }
    }

    /// The tiles that can change, and whose cells can at some time be a `wanted` tile.
    fn sources(&self, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let tiles = &self.rules.tiles;
        (0..tiles.len())
            .filter(|&id| tiles[id].phases.iter().copied().any(&wanted))
            .collect()
    }

    fn present_tile(&self, cell: Expr) -> Place {
        Place {
            variable: self.rules.terrain.unwrap_or_default(),
            indices: vec![cell],
        }
    }

    /// Whether a cell that can change is now one of `tiles`. `cell` is worked out twice.
    fn has_become(&self, cell: Expr, tiles: &[usize]) -> Expr {
        let build = Build(cell.span);
        let sources = self.sources(|tile| tiles.contains(&tile));
        let now = Op::Read(self.present_tile(cell.clone())).at(build.0);
        build.and(
            build.began_as(cell, &sources),
            build.member(now, build.literals(tiles)),
        )
    }

    /// Whether the cells of a tile are those that are drawn. They always are while a level is read.
    pub fn is_constant_tile(&self, tile: usize) -> bool {
        self.context.place == input::PLACE || self.sources(|other| other == tile).is_empty()
    }

    /// `cell on tile`.
    pub fn cell_on(&mut self, cell: Expr, tile: usize, span: Span) -> Checked<Expr> {
        self.needs.tiles.insert(tile);
        let build = Build(span);
        if self.is_constant_tile(tile) {
            return Ok(Op::CellOn(Box::new(cell), tile).at(span));
        }
        self.uses(Phase::State, &self.rules.tiles[tile].name.clone(), span)?;
        Ok(self.once(cell, |checker, cell| {
            let changed = checker.has_become(cell.clone(), &[tile]);
            if checker.rules.tiles[tile].phases.is_empty() {
                build.or(build.began_as(cell, &[tile]), changed)
            } else {
                changed
            }
        }))
    }

    /// The cells of a tile. Where a set has to be fixed, they are all that can ever be that tile.
    pub fn tile_cells(&mut self, tile: usize, span: Span) -> Checked<Set> {
        if self.is_constant_tile(tile) {
            return Ok(Build(span).set(SetOp::Tile(tile)));
        }
        let (build, cell) = (Build(span), self.temporary());
        let mut origins = self.sources(|other| other == tile);
        if !origins.contains(&tile) {
            origins.push(tile);
        }
        let possible = match origins[..] {
            [only] => build.set(SetOp::Tile(only)),
            _ => {
                let is_possible = build.began_as(build.local(cell), &origins);
                let cells = each(cell, build.set(SetOp::Cells), Some(is_possible));
                build.map(cells, build.local(cell))
            }
        };
        if self.context.allowed < Phase::State {
            return Ok(possible);
        }
        let is_now = self.cell_on(build.local(cell), tile, span)?;
        Ok(build.map(each(cell, possible, Some(is_now)), build.local(cell)))
    }

    /// The solid tiles that a cell can change to or from.
    fn changing_solids(&self) -> Vec<usize> {
        (0..self.rules.tiles.len())
            .filter(|&id| self.rules.tiles[id].solid && !self.is_constant_tile(id))
            .collect()
    }

    /// `open(cell)` or `free(cell)`.
    pub fn is_clear(&mut self, cell: Expr, test: Unary) -> Checked<Expr> {
        let (build, solids) = (Build(cell.span), self.changing_solids());
        self.uses(Phase::Level, "the grid", cell.span)?;
        let Some(&first) = solids.first() else {
            return Ok(cell.apply(test));
        };
        self.uses(
            Phase::State,
            &self.rules.tiles[first].name.clone(),
            cell.span,
        )?;
        Ok(self.once(cell, |checker, cell| {
            let is_solid = checker.has_become(cell.clone(), &solids);
            build.and(cell.apply(test), build.not(is_solid))
        }))
    }

    /// Whether every member of a set is a cell whose tile never changes.
    fn has_fixed_cells(&self, set: &Set) -> bool {
        match &set.op {
            SetOp::Tile(tile) => self.rules.tiles[*tile].phases.is_empty(),
            SetOp::Join(parts) => parts.iter().all(|part| self.has_fixed_cells(part)),
            _ => false,
        }
    }

    /// Remembers if `local`, which runs through `set`, is always a cell whose tile never changes.
    pub fn note_fixed_cells(&mut self, local: usize, set: &Set) {
        if self.has_fixed_cells(set) {
            self.usage.fixed_cells.push(local);
        }
    }

    /// The symbol of a cell, for the attribute `word`. A cell that has changed has the first symbol
    /// of its new tile.
    pub fn present_symbol(&mut self, cell: Expr, word: &str) -> Checked<Expr> {
        let build = Build(cell.span);
        let is_fixed = match &cell.op {
            Op::Local(local) => self.usage.fixed_cells.contains(local),
            Op::Nth(cells, _) => self.has_fixed_cells(cells),
            _ => false,
        };
        // These say how much room a level needs, and so go by the level as it is drawn.
        let is_a_size = matches!(self.context.place, SPARE | GROWS | RANGE);
        if is_fixed
            || is_a_size
            || (0..self.rules.tiles.len()).all(|tile| self.is_constant_tile(tile))
        {
            return Ok(cell.apply(Unary::CellSymbol));
        }
        self.uses(Phase::State, &format!(".{word}"), cell.span)?;
        Ok(self.once(cell, |checker, cell| {
            let tiles = checker.rules.tiles.iter().enumerate();
            let changing = tiles.filter(|(id, _)| !checker.is_constant_tile(*id));
            let arms = changing.map(|(id, tile)| {
                let is_new = build.not(build.began_as(cell.clone(), &[id]));
                let is_now = checker.has_become(cell.clone(), &[id]);
                (build.and(is_new, is_now), build.literal(tile.symbol))
            });
            build.cases(arms.collect(), cell.clone().apply(Unary::CellSymbol))
        }))
    }

    /// `change cell to tile`.
    pub fn change(&mut self, cell: &tree::Expr, name: &Name, build: Build) -> Checked<Effect> {
        let (value, tile) = (self.value(cell, Type::Cell), self.tile_named(name));
        let (value, tile) = (value?, tile?);
        let sources = self.sources(|other| other == tile);
        let help = format!(
            "write `becomes {}` on each tile that can change to it",
            name.text
        );
        if sources.is_empty() && self.may_have_lost_declarations() {
            return Err(crate::lang::check::Reported);
        } else if sources.is_empty() {
            let message = format!("no tile becomes {}", quoted(&name.text));
            return self.error(
                Code::NotAssignable,
                message,
                name.span,
                "changed to here",
                &help,
            );
        }

        let local = self.temporary();
        let cell = || build.local(local);
        let mut effects = vec![
            Effect::Let(local, value),
            Effect::Require(build.is_some(cell())),
        ];
        if self.rules.tiles[tile].solid {
            let occupant = Op::KindAt(None, Box::new(cell())).at(build.0);
            effects.push(Effect::Require(build.not(build.is_some(occupant))));
        }
        let update = Effect::Update(self.present_tile(cell()), build.literal(tile as Value));
        let failure = Effect::Fail {
            message: format!("this cell cannot become {}", quoted(&name.text)),
            help,
        };
        let arms = vec![
            (build.began_as(cell(), &sources), build.block([update])),
            (build.began_as(cell(), &[tile]), Vec::new()),
        ];
        effects.push(Effect::If(arms, build.block([failure])));
        Ok(build.sequence(effects))
    }

    /// If some cells can become solid, a test that a piece covers none that is.
    pub fn is_on_open_ground(&mut self, piece: Expr) -> Option<Expr> {
        let (build, solids) = (Build(piece.span), self.changing_solids());
        solids.first()?;

        let cell = self.temporary();
        let is_solid = self.has_become(build.local(cell), &solids);
        let cells = each(cell, build.covered(piece), None);
        Some(build.fold(Fold::All, cells, build.not(is_solid)))
    }

    /// Makes the hooks of each tile that can change run those of the tile that its cell is now.
    pub fn dispatch_hooks(&mut self) {
        let changing = self.sources(|_| true).into_iter();
        let hooks: Vec<_> = changing
            .map(|id| (id, self.dispatch(id, true), self.dispatch(id, false)))
            .collect();
        for (id, enter, leave) in hooks {
            (self.rules.tiles[id].enter, self.rules.tiles[id].leave) = (enter, leave);
        }
        let (build, piece) = (Build(self.rules.span), self.temporary());
        if let Some(is_clear) = self.is_on_open_ground(build.local(piece)) {
            let pieces = each(piece, build.set(SetOp::Pieces(None)), None);
            let message = "a piece starts on a solid tile".into();
            let are_clear = build.fold(Fold::All, pieces, is_clear);
            self.rules.checks.push((are_clear, message));
        }
    }

    fn dispatch(&mut self, source: usize, entering: bool) -> Option<Hook> {
        let locals = [(); 3].map(|()| self.temporary());
        let arm = |&id: &usize| {
            let tile = &self.rules.tiles[id];
            let build = Build(tile.span);
            let body = match if entering { &tile.enter } else { &tile.leave } {
                None if entering && tile.solid => build.block([Effect::Require(build.literal(0))]),
                None => return None,
                Some(hook) => {
                    let passed = hook.locals.iter().zip(locals);
                    let passed =
                        passed.map(|(&local, given)| Effect::Let(local, build.local(given)));
                    [build.block(passed), hook.body.clone()].concat()
                }
            };
            let now = Op::Read(self.present_tile(build.local(locals[1]))).at(tile.span);
            Some((build.equal(now, build.literal(id as Value)), body))
        };
        let tile = &self.rules.tiles[source];
        let arms: Vec<_> = tile.phases.iter().filter_map(arm).collect();
        (!arms.is_empty()).then(|| Hook {
            locals,
            body: Build(tile.span).block([Effect::If(arms, Vec::new())]),
        })
    }
}

impl Build {
    fn literals(self, tiles: &[usize]) -> Set {
        let literal = |&tile: &usize| self.one(self.literal(tile as Value));
        self.set(SetOp::Join(tiles.iter().map(literal).collect()))
    }

    fn cells_of(self, tiles: &[usize]) -> Set {
        let cells = |&tile: &usize| self.set(SetOp::Tile(tile));
        self.set(SetOp::Join(tiles.iter().map(cells).collect()))
    }

    /// Whether the board has one of `tiles` at a cell.
    fn began_as(self, cell: Expr, tiles: &[usize]) -> Expr {
        match tiles {
            [only] => Op::CellOn(Box::new(cell), *only).at(self.0),
            _ => self.member(cell, self.cells_of(tiles)),
        }
    }
}

/// `first`, and every tile that it leads to.
fn reachable(first: usize, next: &[Vec<usize>]) -> Vec<usize> {
    let (mut found, mut expanded) = (vec![first], 0);
    while let Some(&tile) = found.get(expanded) {
        expanded += 1;
        for &later in &next[tile] {
            if !found.contains(&later) {
                found.push(later);
            }
        }
    }
    found
}
