//! A level being played, and what each key does to it. Nothing here knows of terminals.

use super::controls::{Controls, Gesture, has_cursor};
use crate::analysis::{follow, legal_moves};
use crate::diagnostic::Diagnostic;
use crate::reference::{Instance, Machine, Refusal, Replay, State};
use crate::rules::Value;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) enum Input {
    /// A direction, or no offset for a wait.
    Arrow(Value),
    Digit(usize),
    Enter,
    /// Takes the next piece, or the one before.
    Select {
        backwards: bool,
    },
    /// Turns a page of the list of moves.
    Scroll {
        backwards: bool,
    },
    Undo,
    Restart,
    Hint,
    NextLevel,
    PreviousLevel,
    Redraw,
    Quit,
}

/// What is known of the way on from the present state.
pub(super) enum Outlook {
    Pending,
    /// The rest of a best solution and, under `maximize`, the value that it reaches.
    Plan {
        actions: Vec<usize>,
        value: Value,
    },
    Lost,
    Unknown,
    /// The search met an error in the rules.
    Faulty(Diagnostic),
}

/// The response to the last key.
pub(super) enum Notice {
    None,
    Text(String),
    Refused(Refusal),
    Fault(Diagnostic),
    /// Whatever the outlook is, or turns out to be.
    Hint,
}

pub(super) struct Game {
    pub instance: Arc<Instance>,
    pub replay: Replay,
    pub is_goal: bool,
    pub controls: Controls,
    /// The piece that the arrows move, by the number with which it began.
    pub selected: Option<usize>,
    pub cursor: Option<Value>,
    /// The digits so far of a number in the list of moves, or 0.
    pub entry: usize,
    pub page: isize,
    pub notice: Notice,
    pub outlook: Outlook,
    /// The optimum of the whole level, once it is known.
    pub optimum: Option<Value>,
    is_start_searched: bool,
}

impl Game {
    pub fn new(instance: Arc<Instance>) -> Result<Self, Diagnostic> {
        let cursor = has_cursor(&instance.rules)
            .then(|| instance.board().cells_of(None).first().copied())
            .flatten();
        let mut game = Self {
            replay: Replay::new(&instance),
            instance,
            is_goal: false,
            controls: Controls::default(),
            selected: None,
            cursor,
            entry: 0,
            page: 0,
            notice: Notice::None,
            outlook: Outlook::Pending,
            optimum: None,
            is_start_searched: false,
        };
        game.keep(0).map(|()| game)
    }

    /// Whether a goal has ended play.
    pub fn is_over(&self) -> bool {
        self.is_goal && self.instance.rules.maximize.is_none()
    }

    /// The state to solve next: the present one, and after that the start, for the level's optimum.
    pub fn question(&self) -> Option<&State> {
        match self.outlook {
            Outlook::Pending => Some(&self.replay.end),
            _ => Some(&self.replay.start).filter(|_| !self.is_start_searched),
        }
    }

    /// Takes in what a search from `state` has found.
    pub fn learn(&mut self, state: &State, outlook: Outlook) {
        if *state == self.replay.start {
            self.is_start_searched = true;
            if let Outlook::Plan { value, .. } = outlook {
                self.optimum = Some(value);
            }
        }
        if *state == self.replay.end && matches!(self.outlook, Outlook::Pending) {
            self.outlook = outlook;
        }
    }

    /// Makes again the moves of a game under earlier rules, as far as they are still allowed.
    pub fn resume(&mut self, labels: &[String]) {
        for label in labels {
            let found = legal_moves(&self.instance, &self.replay.end)
                .into_iter()
                .find(|(_, other)| other == label);
            if self.is_over() || found.is_none_or(|(action, _)| self.make(action).is_err()) {
                break;
            }
        }
        self.notice = Notice::Text(match self.replay.labels.len() {
            kept if kept < labels.len() => {
                format!("Reloaded. Move {} is no longer possible.", kept + 1)
            }
            _ => "Reloaded.".into(),
        });
    }

    pub fn handle(&mut self, input: Input) {
        if let Err(fault) = self.respond(input) {
            self.notice = Notice::Fault(fault);
        }
    }

    fn respond(&mut self, input: Input) -> Result<(), Diagnostic> {
        if matches!(input, Input::Redraw) {
            return Ok(());
        }
        let entry = std::mem::take(&mut self.entry);
        self.notice = Notice::None;
        match (input, self.cursor) {
            (Input::Undo, _) if entry > 0 => self.entry = entry / 10,
            (Input::Undo, _) => self.keep(self.replay.actions.len().saturating_sub(1))?,
            (Input::Restart, _) => self.keep(0)?,
            _ if self.is_over() => {}
            (Input::Hint, _) => self.notice = Notice::Hint,
            // A number is complete once no further digit could make another in the list.
            (Input::Digit(digit), _) => match entry * 10 + digit {
                number if number * 10 > self.controls.others.len() => self.pick(number)?,
                number => self.entry = number,
            },
            (Input::Enter, _) if entry > 0 => self.pick(entry)?,
            (Input::Enter | Input::Arrow(0), Some(cell)) => {
                self.attempt(&[Gesture::Point(cell)])?
            }
            (Input::Arrow(heading), Some(cell)) => {
                let board = self.instance.board();
                self.cursor = Some(board.displace(cell, heading))
                    .filter(|&next| board.index(next).is_some())
                    .or(self.cursor);
            }
            (Input::Arrow(heading), None) => self.attempt(&[
                Gesture::Arrow(heading, self.selected),
                Gesture::Arrow(heading, None),
            ])?,
            (Input::Select { backwards }, _) => {
                let pieces = &self.controls.pieces;
                let index = pieces
                    .iter()
                    .position(|&piece| Some(piece) == self.selected);
                self.selected = index.map(|index| {
                    pieces[(index + if backwards { pieces.len() - 1 } else { 1 }) % pieces.len()]
                });
            }
            (Input::Scroll { backwards }, _) => self.page += if backwards { -1 } else { 1 },
            _ => {}
        }
        Ok(())
    }

    fn pick(&mut self, number: usize) -> Result<(), Diagnostic> {
        match number
            .checked_sub(1)
            .and_then(|index| self.controls.others.get(index))
        {
            Some(&(action, _)) => return self.make(action),
            None => self.notice = Notice::Text(format!("There is no move {number} in the list.")),
        }
        Ok(())
    }

    fn attempt(&mut self, gestures: &[Gesture]) -> Result<(), Diagnostic> {
        match self.controls.find(gestures) {
            Ok(action) => return self.make(action),
            Err(refusal) => {
                self.notice =
                    refusal.map_or(Notice::Text("No move goes there.".into()), Notice::Refused)
            }
        }
        Ok(())
    }

    fn make(&mut self, action: usize) -> Result<(), Diagnostic> {
        if let Err(refusal) = self
            .replay
            .push(&mut Machine::new(&self.instance), action)?
        {
            self.notice = Notice::Refused(refusal);
            return Ok(());
        }
        // Keeping to one plan saves a search, and stops hints from circling through moves that cost nothing.
        match &mut self.outlook {
            Outlook::Plan { actions, .. } if actions.first() == Some(&action) => {
                _ = actions.remove(0)
            }
            Outlook::Lost => {}
            outlook => *outlook = Outlook::Pending,
        }
        self.take_stock()
    }

    /// Takes back all but the first `moves`.
    fn keep(&mut self, moves: usize) -> Result<(), Diagnostic> {
        self.replay = follow(&self.instance, self.replay.actions[..moves].iter().copied())?;
        self.outlook = Outlook::Pending;
        self.take_stock()
    }

    fn take_stock(&mut self) -> Result<(), Diagnostic> {
        (self.controls, self.page, self.is_goal) =
            (Controls::new(&self.instance, &self.replay), 0, false);
        let pieces = &self.controls.pieces;
        self.selected = self
            .selected
            .filter(|piece| pieces.contains(piece))
            .or(pieces.first().copied());
        self.is_goal = self.replay.wins(&mut Machine::new(&self.instance))?;
        Ok(())
    }
}
