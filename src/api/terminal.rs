//! A game on a screen of text, played from a keyboard.

use super::{Game, Key, Line};
use crate::workbench::play::{Input, screen};

/// What a player at a keyboard can do to a game. [`Game::screen`] shows the response.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Control {
    /// Presses a key.
    Press(Key),
    /// Types a digit of a number in the list of moves.
    Digit(u8),
    /// Chooses the next piece.
    NextPiece,
    /// Chooses the piece before.
    PreviousPiece,
    /// Turns to the next page of the list of moves.
    NextPage,
    /// Turns to the page before.
    PreviousPage,
    /// Takes back a digit, or else a move.
    Undo,
    /// Takes back every move.
    Restart,
    /// Shows the hint, now or once it is known.
    Hint,
    /// Shows what the rules did in each last move, or stops showing it.
    Trace,
}

impl Game {
    /// Acts on what the player has done.
    pub fn control(&mut self, control: Control) {
        self.game.handle(match control {
            Control::Press(key) => Input::Press(key),
            Control::Digit(digit) => Input::Digit(digit.into()),
            Control::NextPiece => Input::Select { backwards: false },
            Control::PreviousPiece => Input::Select { backwards: true },
            Control::NextPage => Input::Scroll { backwards: false },
            Control::PreviousPage => Input::Scroll { backwards: true },
            Control::Undo => Input::Undo,
            Control::Restart => Input::Rewind(0),
            Control::Hint => Input::Hint,
            Control::Trace => Input::Trace,
        });
    }

    /// Like [`Game::resume`], but the player is told of it even if every move is still allowed.
    pub fn reload(&mut self, labels: &[String]) {
        self.game.resume(labels);
    }

    /// Whether the game has a use for a key. Any other is free for a command.
    pub fn uses(&self, key: Key) -> bool {
        self.game.uses(key)
    }

    /// The screen of `daedal play`, for so many columns and rows. `place` is the level's position
    /// from 0 and the number of levels, and `commands` say what the caller's keys do, as in "q quit".
    pub fn screen(
        &self,
        size: (usize, usize),
        place: (usize, usize),
        commands: &[String],
    ) -> Vec<Line> {
        screen::lines(&self.game, &self.sources, place, commands, size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Puzzle;
    use crate::model::rules::point;

    fn level(rules: &str, grid: &str) -> Game {
        let puzzle = Puzzle::parse("mine", format!("{rules}\nlevel \"\"\"\n{grid}\n\"\"\""));
        puzzle.unwrap().levels().remove(0).unwrap().game().unwrap()
    }

    fn click(game: &mut Game, cells: &[(i64, i64)]) -> String {
        for &(x, y) in cells {
            game.game.handle(Input::Click(point(x, y, 0)));
        }
        game.history().join(" ")
    }

    #[test]
    fn a_click_steps_towards_its_cell() {
        let game = &mut level(r#"use "pacman""#, "C....\n.....\n....X");
        assert_eq!(click(game, &[(4, 1), (1, 1), (0, 1)]), "E S W");
    }

    #[test]
    fn a_click_chooses_a_piece_and_then_where_it_goes() {
        let game = &mut level("use \"rush-hour\"", "...B\nAA.B\n....\n....");
        assert_eq!(click(game, &[(3, 0), (3, 3), (0, 1), (3, 1)]), "BS2 AE2");
        let game = &mut level("use \"lights-out\"", "O..");
        assert_eq!(click(game, &[(2, 0)]), "press(2,0)");
    }
}
