//! What a click or a tap on a cell does.

use super::controls::{Attempt, Target, Trigger};
use super::game::Game;
use super::keys::ARROWS;
use crate::diagnostic::Diagnostic;
use crate::model::rules::{NONE, Type, Value, coordinates};
use crate::present::draw::{Frame, Sketch};
use crate::reference::Event;

/// A cell on which a click makes a legal move.
pub(super) struct Landing {
    cell: Value,
    /// The piece that must be chosen first, by the number with which it began.
    piece: Option<usize>,
    action: usize,
}

/// The cells that stand for a legal move: the one that it names, or else those that its piece comes
/// to cover, or else the piece itself if the move takes nothing more.
pub(super) fn landings(attempt: &Attempt) -> Vec<Landing> {
    let (machine, before) = (attempt.machine, &attempt.replay.end);
    let instance = machine.instance;
    let (rule, arguments) = instance.action(attempt.action);
    let landing = |cell, piece: Option<usize>| Landing {
        cell,
        piece: piece.map(|piece| attempt.replay.identities[piece]),
        action: attempt.action,
    };
    if rule.choices.is_some() {
        return Vec::new();
    }
    if let [cell] = attempt.arguments(|of| of == Type::Cell)[..] {
        return vec![landing(cell, attempt.piece())];
    }
    if let (Some(piece), [_]) = (attempt.piece(), arguments) {
        let cells = instance.footprint(piece, before[piece]);
        return cells.map(|cell| landing(cell, None)).collect();
    }
    let first_mover = machine.events.iter().find_map(|event| match event {
        Event::Moved { piece, .. } => Some(instance.owner(*piece)),
        _ => None,
    });
    let mover = attempt.piece().or(first_mover);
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
            None => landing.cell == cell,
            // A click on another piece chooses it, though the chosen one could push it.
            piece => landing.cell == cell && piece == self.selected && clicked.is_none(),
        };
        self.cursor = self.cursor.map(|_| cell);
        if let Some(landing) = self.controls.landings.iter().find(fits) {
            self.make(landing.action)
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

    /// Of the directions that moves take, the one that points most nearly from one cell to another.
    fn heading_towards(&self, from: Value, to: Value) -> Option<Value> {
        if from == NONE {
            return None;
        }
        let rules = &self.instance.rules;
        // Rows of hexagons lie further apart than their columns do.
        let stretch = if rules.grid.hex { 3_f64.sqrt() } else { 1.0 };
        let vector = |offset| {
            let [x, y, z] = coordinates(offset).map(|part| part as f64);
            [x, y * stretch, z]
        };
        let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let progress = |heading: Value| {
            let along = vector(heading);
            dot(along, vector(to - from)) / dot(along, along).sqrt()
        };
        let headings = ARROWS.iter().map(|arrow| arrow.heading(rules));
        headings
            .filter(|&heading| self.controls.has(Trigger::Arrow(heading)))
            .filter(|&heading| progress(heading) > 0.0 || heading == 0 && from == to)
            .max_by(|&a, &b| progress(a).total_cmp(&progress(b)))
    }
}
