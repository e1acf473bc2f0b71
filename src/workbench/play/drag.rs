//! What dragging a piece does, and how a move would be made with a pointer.

use super::controls::{Attempt, Trigger};
use super::game::Game;
use super::keys::Button;
use crate::diagnostic::Diagnostic;
use crate::model::rules::{NONE, Value};
use crate::present::draw::{self, Frame, Sketch};

/// A point of the board's picture, in the picture's units: so far to the right, and so far down.
pub type Point = [f64; 2];

/// Where a legal move takes the piece that the player would take hold of to make it.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    /// By the number with which it began.
    piece: usize,
    from: Value,
    to: Value,
    action: usize,
}

/// The ways to make one move without the list. A move may have none.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gesture {
    /// The key that makes it, with the piece or the cell that is chosen now.
    pub button: Option<Button>,
    /// Where its piece is, and where the move takes it.
    pub drag: Option<[Point; 2]>,
    /// The cells that it names, in the order in which they are clicked.
    pub clicks: Vec<Point>,
}

/// The piece that a move takes, or else the puzzle's first piece, or else the first that it moves.
pub(super) fn shift(attempt: &Attempt) -> Option<Shift> {
    let (before, after) = (&attempt.replay.end, &attempt.machine.slots);
    let pieces = attempt.machine.instance.pieces.len();
    let travels = |&piece: &usize| {
        piece < pieces
            && before[piece] != after[piece]
            && before[piece] != NONE
            && after[piece] != NONE
    };
    let piece = match attempt.piece() {
        Some(piece) => Some(piece).filter(travels),
        None => Some(0)
            .into_iter()
            .chain(attempt.first_mover())
            .find(travels),
    }?;
    Some(Shift {
        piece: attempt.replay.identities[piece],
        from: before[piece],
        to: after[piece],
        action: attempt.action,
    })
}

impl Game {
    /// The middle of a cell in the picture.
    pub fn centre(&self, cell: Value) -> Point {
        draw::centre_of(&self.instance, cell)
    }

    /// Chooses the piece at `from`, and makes moves while they bring it nearer to where it was
    /// dragged. If none does, or no piece is there, the drag is a swipe, which presses an arrow.
    pub(super) fn drag(&mut self, from: Point, to: Point) -> Result<(), Diagnostic> {
        let offset = [to[0] - from[0], to[1] - from[1]];
        let made = self.replay.actions.len();
        if let Some((piece, cell)) = self.piece_at(from) {
            if self.controls.pieces.contains(&piece) {
                self.selected = Some(piece);
            }
            let [x, y] = self.centre(cell);
            let target = [x + offset[0], y + offset[1]];
            // No two moves of one drag end equally near, so it ends even if a move is undone by a rule.
            let mut gap = self.gap(cell, target);
            while let Some(shift) = self.nearest_shift(piece, target) {
                let left = self.gap(shift.to, target);
                if left >= gap || self.is_over() {
                    break;
                }
                gap = left;
                self.make(shift.action)?;
            }
        }
        match self.heading_along([offset[0], offset[1], 0.0]) {
            Some(heading) if self.replay.actions.len() == made => {
                self.press_trigger(Trigger::Arrow(heading))
            }
            _ => Ok(()),
        }
    }

    /// The piece that is drawn at a point, and the cell by which the state places it.
    fn piece_at(&self, [x, y]: Point) -> Option<(usize, Value)> {
        let cell = draw::cell_at(&self.instance, x, y)?;
        let state = Frame::at_end(&self.instance, &self.replay).state;
        let figures = Sketch::new(&self.instance).view(&state).figures;
        let piece = (figures.iter()).position(|figure| figure.cells.contains(&cell))?;
        Some((piece, state[piece]))
    }

    fn gap(&self, cell: Value, target: Point) -> f64 {
        let [x, y] = self.centre(cell);
        (x - target[0]).hypot(y - target[1])
    }

    fn nearest_shift(&self, piece: usize, target: Point) -> Option<Shift> {
        let shifts = self.controls.shifts.iter().copied();
        let gap = |shift: &Shift| self.gap(shift.to, target);
        shifts
            .filter(|shift| shift.piece == piece)
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// How to make an action that is allowed now.
    pub fn gesture(&self, action: usize) -> Gesture {
        let mut shifts = self.controls.shifts.iter();
        let shift = shifts.find(|shift| shift.action == action);
        let clicks = self.clicks_for(action);
        Gesture {
            button: self.button_for(action),
            drag: shift
                .filter(|_| clicks.is_empty())
                .map(|shift| [shift.from, shift.to].map(|cell| self.centre(cell))),
            clicks: clicks.iter().map(|&cell| self.centre(cell)).collect(),
        }
    }
}
