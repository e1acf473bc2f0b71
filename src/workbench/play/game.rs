//! A level being played, and what each input does to it.

use super::advice::Outlook;
use super::controls::{Controls, Target, Trigger, has_cursor};
use super::drag::Point;
use super::keys::{self, Key, NEXT_PIECE};
use crate::diagnostic::Diagnostic;
use crate::model::rules::{Number, Value, point};
use crate::reference::{Instance, Machine, Refusal, Replay, State};
use crate::workbench::analysis::{follow, legal_moves};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(crate) enum Input {
    Press(Key),
    Click(Value),
    Drag {
        from: Point,
        to: Point,
    },
    /// Makes an action.
    Choose(usize),
    /// A digit of a number in the list of moves.
    Digit(usize),
    /// Takes the next piece, or the one before.
    Select {
        backwards: bool,
    },
    /// Turns a page of the list of moves, and of the trace.
    Scroll {
        backwards: bool,
    },
    Undo,
    /// Takes back all but so many moves.
    Rewind(usize),
    Hint,
    /// Shows what the rules did in the last move, or stops showing it.
    Trace,
}

/// The response to the last key.
pub(crate) enum Notice {
    None,
    Text(String),
    Refused(Refusal),
    Fault(Diagnostic),
    /// Whatever the outlook is, or turns out to be.
    Hint,
}

pub(crate) struct Game {
    pub instance: Arc<Instance>,
    pub replay: Replay,
    pub is_goal: bool,
    pub controls: Controls,
    /// The piece that the arrows move, by the number with which it began.
    pub selected: Option<usize>,
    pub cursor: Option<Value>,
    /// The cells that have been clicked so far, of a move that takes several.
    pub picked: Vec<Value>,
    /// The digits so far of a number in the list of moves, or 0.
    pub entry: usize,
    pub page: isize,
    pub shows_trace: bool,
    pub notice: Notice,
    pub outlook: Outlook,
    /// The score of the level's best solution, once it is proved.
    pub best: Option<Vec<Number>>,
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
            picked: Vec::new(),
            entry: 0,
            page: 0,
            shows_trace: false,
            notice: Notice::None,
            outlook: Outlook::Pending,
            best: None,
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
            if let Outlook::Plan {
                score,
                is_best: true,
                ..
            } = &outlook
            {
                self.best = Some(score.clone());
            }
        }
        if *state == self.replay.end && matches!(self.outlook, Outlook::Pending) {
            self.outlook = outlook;
        }
    }

    /// Makes again the moves of a game under earlier rules, as far as they are still allowed.
    pub fn resume(&mut self, labels: &[String]) {
        for label in labels {
            let mut legal = legal_moves(&self.instance, &self.replay.end).into_iter();
            let found = legal.find(|(_, other)| other == label);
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
        let entry = std::mem::take(&mut self.entry);
        self.notice = Notice::None;
        match input {
            Input::Undo if entry > 0 => self.entry = entry / 10,
            Input::Undo => self.keep(self.replay.actions.len().saturating_sub(1))?,
            Input::Rewind(moves) => self.keep(moves.min(self.replay.actions.len()))?,
            Input::Trace => self.shows_trace ^= true,
            Input::Scroll { backwards } => self.page += if backwards { -1 } else { 1 },
            _ if self.is_over() => {}
            Input::Hint => self.notice = Notice::Hint,
            // A number is complete once no further digit could make another in the list.
            Input::Digit(digit) => match entry * 10 + digit {
                number if number * 10 > self.controls.others.len() => self.pick(number)?,
                number => self.entry = number,
            },
            Input::Press(Key::Enter) if entry > 0 => self.pick(entry)?,
            Input::Press(key) => self.press(key)?,
            Input::Click(cell) => self.click(cell)?,
            Input::Drag { from, to } => self.drag(from, to)?,
            Input::Choose(action) => self.make(action)?,
            Input::Select { backwards } => self.select(backwards),
        }
        Ok(())
    }

    fn press(&mut self, key: Key) -> Result<(), Diagnostic> {
        let heading = keys::heading(key, &self.instance.rules);
        match (key, heading, self.cursor) {
            (Key::Character(typed), ..) if self.controls.has(Trigger::Key(typed)) => {
                self.press_trigger(Trigger::Key(typed))?
            }
            (NEXT_PIECE, ..) => self.select(false),
            (Key::Enter | Key::Character(' '), _, Some(cell)) => match self.pick_cell(cell)? {
                true => {}
                false => self.press_trigger(Trigger::Enter)?,
            },
            (_, Some(heading), Some(cell)) => self.move_cursor(cell, heading),
            (_, Some(heading), None) => self.press_trigger(Trigger::Arrow(heading))?,
            _ => {}
        }
        Ok(())
    }

    fn move_cursor(&mut self, cell: Value, heading: Value) {
        let board = self.instance.board();
        let next = board.displace(cell, heading);
        self.cursor = if self.instance.rules.grid.hex {
            // No hexagon lies straight above or below another, so take one that is beside that place.
            let beside = [next, next + point(1, 0, 0), next - point(1, 0, 0)];
            let mut cells = beside.into_iter();
            cells.find(|&cell| board.square(cell).is_some())
        } else {
            board.index(next).map(|_| next)
        }
        .or(self.cursor);
    }

    fn select(&mut self, backwards: bool) {
        let pieces = &self.controls.pieces;
        let stride = if backwards {
            pieces.len().saturating_sub(1)
        } else {
            1
        };
        let mut places = pieces.iter();
        let index = places.position(|&piece| Some(piece) == self.selected);
        self.selected = index.map(|index| pieces[(index + stride) % pieces.len()]);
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

    /// Makes the move that a trigger stands for, with the piece or the cell that is chosen.
    pub(super) fn press_trigger(&mut self, trigger: Trigger) -> Result<(), Diagnostic> {
        self.attempt(trigger, &self.targets())
    }

    pub(super) fn targets(&self) -> Vec<Target> {
        let mut targets = vec![Target::Anything];
        targets.extend(self.selected.map(Target::Piece));
        targets.extend(self.cursor.map(Target::Cell));
        targets
    }

    pub(super) fn attempt(
        &mut self,
        trigger: Trigger,
        targets: &[Target],
    ) -> Result<(), Diagnostic> {
        match self.controls.find(trigger, targets) {
            Ok(action) => return self.make(action),
            Err(refusal) => {
                self.notice =
                    refusal.map_or(Notice::Text("No move goes there.".into()), Notice::Refused)
            }
        }
        Ok(())
    }

    pub(super) fn make(&mut self, action: usize) -> Result<(), Diagnostic> {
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
        self.picked.clear();
        let pieces = &self.controls.pieces;
        self.selected = self
            .selected
            .filter(|piece| pieces.contains(piece))
            .or(pieces.first().copied());
        self.is_goal = self.replay.wins(&mut Machine::new(&self.instance))?;
        Ok(())
    }
}
