//! What a click or a tap on a cell does.

use super::controls::{Attempt, Target, Trigger};
use super::game::{Game, Notice};
use super::keys::ARROWS;
use crate::diagnostic::Diagnostic;
use crate::model::rules::{NONE, Type, Value, coordinates};
use crate::present::draw::{Frame, Sketch};

/// The clicks that make a legal move.
pub(super) struct Landing {
    /// In order. There are several only if the move takes several cells.
    cells: Vec<Value>,
    /// Whether the cells are the move's own arguments.
    is_named: bool,
    /// The piece that must be chosen first, by the number with which it began.
    piece: Option<usize>,
    action: usize,
}

/// The cells that stand for a legal move: those that it names, or else those that its piece comes
/// to cover, or else the piece itself if the move takes nothing more.
pub(super) fn landings(attempt: &Attempt) -> Vec<Landing> {
    let (machine, before) = (attempt.machine, &attempt.replay.end);
    let instance = machine.instance;
    let (rule, arguments) = instance.action(attempt.action);
    let landing = |cell, piece: Option<usize>| Landing {
        cells: vec![cell],
        is_named: false,
        piece: piece.map(|piece| attempt.replay.identities[piece]),
        action: attempt.action,
    };
    if rule.choices.is_some() {
        return Vec::new();
    }
    let cells = attempt.arguments(|of| of == Type::Cell);
    if let Some(&first) = cells.first() {
        return vec![Landing {
            cells,
            is_named: true,
            ..landing(first, attempt.piece())
        }];
    }
    if let (Some(piece), [_]) = (attempt.piece(), arguments) {
        let cells = instance.footprint(piece, before[piece]);
        return cells.map(|cell| landing(cell, None)).collect();
    }
    let mover = attempt.piece().or(attempt.first_mover());
    let Some(mover) = mover.filter(|&mover| machine.slots[mover] != NONE) else {
        return Vec::new();
    };
    let cells = instance.footprint(mover, machine.slots[mover]);
    cells
        .filter(|&cell| !instance.covers(mover, before[mover], cell))
        .map(|cell| landing(cell, attempt.piece()))
        .collect()
}

impl Game {
    /// Makes the move that leads to a cell, chooses the piece on it, or steps towards it.
    pub(super) fn click(&mut self, cell: Value) -> Result<(), Diagnostic> {
        let state = Frame::at_end(&self.instance, &self.replay).state;
        let figures = Sketch::new(&self.instance).view(&state).figures;
        let mut pieces = self.controls.pieces.iter().copied();
        let clicked = pieces.find(|&piece| figures[piece].cells.contains(&cell));
        let fits = |landing: &&Landing| match landing.piece {
            None => landing.cells == [cell],
            // A click on another piece chooses it, though the chosen one could push it.
            piece => landing.cells == [cell] && piece == self.selected && clicked.is_none(),
        };
        self.cursor = self.cursor.map(|_| cell);
        let fitting = self.controls.landings.iter().find(fits);
        let action = fitting.map(|landing| landing.action);
        if self.pick_cell(cell)? {
            Ok(())
        } else if let Some(action) = action {
            self.make(action)
        } else if clicked.is_some() {
            self.selected = clicked;
            Ok(())
        } else if self.cursor.is_some() {
            self.attempt(Trigger::Enter, &[Target::Cell(cell)])
        } else {
            let from = state[..figures.len()].get(self.selected.unwrap_or(0));
            match from.and_then(|&from| self.heading_towards(from, cell)) {
                Some(heading) => self.press_trigger(Trigger::Arrow(heading)),
                None => Ok(()),
            }
        }
    }

    /// Takes a cell as the next of a move that names several, and makes the move after its last.
    /// Says whether the cell has been dealt with. A move that takes this cell alone comes first.
    pub(super) fn pick_cell(&mut self, cell: Value) -> Result<bool, Diagnostic> {
        let mut picked = std::mem::take(&mut self.picked);
        picked.push(cell);
        let landing = self.landings_after(&picked).min_by_key(|it| it.cells.len());
        match landing.map(|landing| (landing.cells.len(), landing.action)) {
            None if picked.len() > 1 => self.notice = Notice::Text("No move goes there.".into()),
            None | Some((1, _)) => return Ok(false),
            Some((count, action)) if count == picked.len() => self.make(action)?,
            Some((_, action)) => {
                let name = &self.instance.action(action).0.name;
                self.notice = Notice::Text(format!("Now choose the next cell of `{name}`."));
                self.picked = picked;
            }
        }
        Ok(true)
    }

    /// The moves whose cells begin with `picked`.
    fn landings_after<'a>(&'a self, picked: &'a [Value]) -> impl Iterator<Item = &'a Landing> {
        self.controls.landings.iter().filter(move |landing| {
            landing.is_named
                && landing.cells.starts_with(picked)
                && (landing.piece.is_none() || landing.piece == self.selected)
        })
    }

    /// The cells that can be picked next, if some move takes several.
    pub fn offered_cells(&self) -> Vec<Value> {
        let landings = || self.landings_after(&self.picked);
        if landings().all(|landing| landing.cells.len() == 1) {
            return Vec::new();
        }
        let next = landings().filter_map(|landing| landing.cells.get(self.picked.len()));
        let mut cells: Vec<Value> = next.copied().filter(|&cell| cell != NONE).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// The cells that a legal action names.
    pub(super) fn clicks_for(&self, action: usize) -> &[Value] {
        let mut landings = self.controls.landings.iter();
        let landing = landings.find(|landing| landing.is_named && landing.action == action);
        landing.map_or(&[], |landing| &landing.cells)
    }

    /// Of the directions that moves take, the one that points most nearly from one cell to another.
    fn heading_towards(&self, from: Value, to: Value) -> Option<Value> {
        match from {
            NONE => None,
            _ if from == to => Some(0).filter(|&stay| self.controls.has(Trigger::Arrow(stay))),
            _ => self.heading_along(self.vector(to - from)),
        }
    }

    /// An offset as it is seen. Rows of hexagons lie further apart than their columns do.
    fn vector(&self, offset: Value) -> [f64; 3] {
        let is_hex = self.instance.rules.grid.hex;
        let [x, y, z] = coordinates(offset).map(|part| part as f64);
        [x, if is_hex { y * 3_f64.sqrt() } else { y }, z]
    }

    /// Of the directions that moves take, the one that points most nearly along a vector.
    pub(super) fn heading_along(&self, way: [f64; 3]) -> Option<Value> {
        let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let progress = |heading: Value| {
            let along = self.vector(heading);
            dot(along, way) / dot(along, along).sqrt()
        };
        let rules = &self.instance.rules;
        let headings = ARROWS.iter().map(|arrow| arrow.heading(rules));
        headings
            .filter(|&heading| self.controls.has(Trigger::Arrow(heading)))
            .filter(|&heading| progress(heading) > 0.0)
            .max_by(|&a, &b| progress(a).total_cmp(&progress(b)))
    }
}
