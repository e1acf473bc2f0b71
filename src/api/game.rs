//! A level that a person plays, with keys and a pointer.

use super::{Answer, Cell, Error, Level, TracedTurn};
use crate::diagnostic::Sources;
use crate::model::rules::{NONE, point};
use crate::present::draw::{self, Frame, Sketch};
use crate::reference::Event;
use crate::solve::{Options, Session};
use crate::workbench::play::{self, Input, Notice, Outlook};
pub use crate::workbench::play::{Button, Gesture, Key, Point, Standing};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// All of `daedal play` but the terminal: what each key and click does, what is said to the
/// player, and the picture. A program that chooses its own moves wants a
/// [`Position`](super::Position) instead.
///
/// ```
/// use daedal::{Key, Options, Puzzle, Standing};
///
/// let mut game = Puzzle::shipped("pacman").unwrap().levels().remove(0)?.game()?;
/// game.press(Key::Right);
/// assert!(game.notice().starts_with("Not allowed"));
/// game.press(Key::Left);
/// game.advise(&Options::default());
/// assert_eq!(game.hint(), "Hint: W (5 moves to go).");
/// for key in [Key::Left, Key::Right, Key::Right, Key::Right, Key::Right] {
///     game.press(key);
/// }
/// assert_eq!(game.standing(), Standing::Won);
/// assert!(game.picture()?.svg.starts_with("<svg"));
/// # Ok::<(), daedal::Error>(())
/// ```
pub struct Game {
    pub(crate) game: play::Game,
    pub(super) sources: Sources,
}

/// What a game looks like now.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// The board; empty if the puzzle has no grid and draws nothing. Each piece is a `g` element whose `data-piece`
    /// stays the same throughout the game. What is picked out has the class `chosen`.
    pub svg: String,
    /// For each thing on the board that has a name: a small SVG picture, and the name.
    pub legend: Vec<(String, String)>,
    /// The variables that the board does not show, each as `name = value`.
    pub variables: Vec<String>,
    /// The objectives so far, as in "pushes 2, moves 5".
    pub totals: String,
    /// The cells that have been clicked so far, of a move that takes several.
    pub picked: Vec<Point>,
    /// The cells that can be clicked next, where some move takes several.
    pub offered: Vec<Point>,
}

/// What the player has chosen. With the [choices](Game::choices), it is all there is to a game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// The piece that the arrows move, by its `data-piece`.
    pub piece: Option<usize>,
    /// The cell that Enter plays on.
    pub cursor: Option<Cell>,
    /// The cells that have been clicked so far, of a move that takes several.
    pub picked: Vec<Cell>,
}

impl Level {
    /// A game at its first position. An error is one in the rules for the goal.
    pub fn game(&self) -> Result<Game, Error> {
        let game = play::Game::new(Arc::clone(self.instance()));
        Ok(Game {
            game: game.map_err(|error| self.error(error))?,
            sources: self.sources().clone(),
        })
    }
}

impl Answer {
    /// The solution's moves as [`Game::choose`] takes them; empty if there is no solution.
    pub fn choices(&self) -> &[usize] {
        self.replay().map_or(&[], |solution| &solution.actions)
    }
}

impl Game {
    /// Presses a key. Says whether the game has a use for it; any other is free for a command.
    pub fn press(&mut self, key: Key) -> bool {
        let is_used = self.game.uses(key);
        if is_used {
            self.game.handle(Input::Press(key));
        }
        is_used
    }

    /// Clicks at a point of the [picture](Picture::svg), in its own units. That makes the move
    /// which leads to the cell there, chooses the piece on it, or steps towards it.
    pub fn click(&mut self, x: f64, y: f64) {
        if let Some(cell) = draw::cell_at(&self.game.instance, x, y) {
            self.game.handle(Input::Click(cell));
        }
    }

    /// Drags from one point of the picture to another. The piece at the first goes as near to the
    /// second as its moves take it. With no piece there, it is a swipe, which presses an arrow.
    pub fn drag(&mut self, from: Point, to: Point) {
        self.game.handle(Input::Drag { from, to });
    }

    /// What the player has chosen.
    pub fn selection(&self) -> Selection {
        let picked = self.game.picked.iter().copied();
        Selection {
            piece: self.game.selected,
            cursor: self.game.cursor.map(Cell::unpack),
            picked: picked.map(Cell::unpack).collect(),
        }
    }

    /// Takes over as much of a selection as fits this position.
    pub fn select(&mut self, selection: &Selection) {
        let game = &mut self.game;
        let board = game.instance.board();
        let on_board = |cell: &Cell| {
            let mut parts = cell.parts().into_iter().zip(board.size);
            let is_inside = parts.all(|(part, side)| part < side);
            is_inside.then(|| point(cell.x as i64, cell.y as i64, cell.z as i64))
        };
        let piece = selection.piece;
        let piece = piece.filter(|piece| game.controls.pieces.contains(piece));
        game.selected = piece.or(game.selected);
        if let (Some(_), Some(cell)) = (game.cursor, selection.cursor.as_ref().and_then(on_board)) {
            game.cursor = Some(cell);
        }
        game.picked = selection.picked.iter().map_while(on_board).collect();
    }

    /// How a move that is allowed now can be made with a key or a pointer.
    pub fn gesture(&self, choice: usize) -> Gesture {
        self.game.gesture(choice)
    }

    /// For each piece that has moved since the first `moves`: its `data-piece`, and every point
    /// that it has been at since then.
    pub fn routes(&self, moves: usize) -> Vec<(usize, Vec<Point>)> {
        let game = &self.game;
        let mut routes = BTreeMap::new();
        for event in (moves..self.choices().len()).flat_map(|turn| game.replay.events(turn)) {
            if let Event::Moved {
                piece, from, to, ..
            } = *event
                && from != NONE
                && to != NONE
            {
                let route = routes
                    .entry(piece)
                    .or_insert_with(|| vec![game.centre(from)]);
                route.push(game.centre(to));
            }
        }
        routes.into_iter().collect()
    }

    /// Makes a move by its choice: its place, from 0, in the declared order of all of the level's
    /// moves. Unlike a label, that is never shared. Says whether the move was made.
    pub fn choose(&mut self, choice: usize) -> bool {
        let made = self.choices().len();
        if choice < self.game.instance.actions.len() {
            self.game.handle(Input::Choose(choice));
        }
        self.choices().len() > made
    }

    /// Takes back all but the first `moves`.
    pub fn rewind(&mut self, moves: usize) {
        self.game.handle(Input::Rewind(moves));
    }

    /// Makes the moves with these labels for as long as they are allowed, as after the rules have
    /// been edited.
    pub fn resume(&mut self, labels: &[String]) {
        self.game.resume(labels);
        if self.history().len() == labels.len() {
            self.game.notice = Notice::None;
        }
    }

    /// The labels of the moves made so far.
    pub fn history(&self) -> &[String] {
        &self.game.replay.labels
    }

    /// The [choices](Game::choose) of the moves made so far.
    pub fn choices(&self) -> &[usize] {
        &self.game.replay.actions
    }

    /// The keys that make moves.
    pub fn buttons(&self) -> Vec<Button> {
        self.game.buttons()
    }

    /// What the keys do, each as a few words such as "arrows move".
    pub fn key_help(&self) -> Vec<String> {
        self.game.key_help()
    }

    /// The legal moves that no key makes, each as its [choice](Game::choose) and its label.
    pub fn listed_moves(&self) -> &[(usize, String)] {
        match self.game.is_over() {
            true => &[],
            false => &self.game.controls.others,
        }
    }

    /// The response to the last key or click, which may be empty. A refusal gives its reason, and
    /// on a second line its rule. An error in the rules gives its whole report.
    pub fn notice(&self) -> String {
        self.game.notice_text(&self.sources)
    }

    /// All that the rules did in the last move, if one has been made. It has no `picture`.
    pub fn trace(&self) -> Option<TracedTurn> {
        self.game.last_turn(&self.sources)
    }

    /// The error in the rules that the last input met, if it met one.
    pub fn fault(&self) -> Option<Error> {
        match &self.game.notice {
            Notice::Fault(fault) => Some(Error::new([fault.clone()], &self.sources)),
            _ => None,
        }
    }

    /// Whether the position meets the goal. Under `maximize`, play can go on from it.
    pub fn is_goal(&self) -> bool {
        self.game.is_goal
    }

    /// Searches from this position, for the sake of [`Game::standing`], [`Game::summary`] and
    /// [`Game::hint`]; and from the start, if they depend on the level's optimum. The limits apply
    /// to each search.
    pub fn advise(&mut self, options: &Options) {
        while let Some(state) = self.game.question().cloned() {
            let is_answered = match self.game.outlook {
                Outlook::Pending => false,
                Outlook::Plan { .. } if self.game.instance.rules.maximize.is_some() => false,
                _ => !self.game.is_goal,
            };
            if is_answered {
                break;
            }
            let instance = &self.game.instance;
            let session = Session::new(options.clone(), &instance.rules, []);
            let outlook = play::outlook(&session, instance, state.clone());
            self.game.learn(&state, outlook);
        }
    }

    /// Whether the game is won or lost, as far as is known.
    pub fn standing(&self) -> Standing {
        self.game.standing().0
    }

    /// The standing in a sentence, such as "Solved with 8; the best is 6.". It may be empty.
    pub fn summary(&self) -> String {
        self.game.standing().1
    }

    /// The next move of the best solution known, in a sentence, or why there is none.
    pub fn hint(&self) -> String {
        self.game.hint(&self.sources, false)
    }

    /// The [choice](Game::choose) of the move that the hint names.
    pub fn hinted_choice(&self) -> Option<usize> {
        match &self.game.outlook {
            Outlook::Plan { actions, .. } => actions.first().copied(),
            _ => None,
        }
    }

    /// The present position, with the chosen piece or cell picked out. An error is one in a
    /// `draw`, or a grid too large to draw.
    pub fn picture(&self) -> Result<Picture, Error> {
        let (game, instance) = (&self.game, &*self.game.instance);
        let wrong = |error| Error::new([error], &self.sources);
        let sketch = Sketch::new(instance);
        let frame = Frame::at_end(instance, &game.replay);
        let mut view = sketch.view(&frame.state);
        if let Some(fault) = view.fault.take() {
            return Err(wrong(fault));
        }
        let has_choice = game.controls.pieces.len() > 1 && !game.is_over();
        let selected = game.selected.filter(|_| has_choice);
        let cursor = game.cursor.filter(|_| !game.is_over());
        let still = draw::still(&sketch, view, cursor, selected).map_err(wrong)?;
        let centres = |cells: &[_]| match game.is_over() {
            true => Vec::new(),
            false => cells.iter().map(|&cell| game.centre(cell)).collect(),
        };
        Ok(Picture {
            svg: still.svg,
            legend: still.legend,
            variables: sketch.captions(&frame.state),
            totals: frame.totals,
            picked: centres(&game.picked),
            offered: centres(&game.offered_cells()),
        })
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Game")
            .field("level", &self.game.instance.level.name)
            .field("history", &self.history())
            .finish_non_exhaustive()
    }
}
