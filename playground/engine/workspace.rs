//! The texts that a request is about, and what has been worked out from them so far.

use crate::{Refusal, Reply};
use daedal::{Error, Game, Level, Puzzle};
use serde::Deserialize;
use std::cell::OnceCell;

/// What reports call the two texts.
pub const PUZZLE_NAME: &str = "rules";
const INPUT_NAME: &str = "input";

#[derive(Default, Deserialize)]
pub struct Document {
    source: String,
    input: String,
}

/// A level, by its place from 0 among those of the puzzle or of the input.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(tag = "from", content = "index", rename_all = "camelCase")]
pub enum LevelId {
    Puzzle(usize),
    Input(usize),
}

type Levels = Vec<Result<Level, Error>>;

#[derive(Default)]
pub struct Workspace {
    document: Document,
    puzzle: OnceCell<Result<Puzzle, Error>>,
    written_levels: OnceCell<Levels>,
    input_levels: OnceCell<Levels>,
    game: Option<(LevelId, Game)>,
}

impl Workspace {
    /// Forgets whatever depends on a text that has changed.
    pub fn open(&mut self, document: Document) {
        if document.source != self.document.source {
            *self = Self::default();
        } else if document.input != self.document.input {
            self.input_levels.take();
            self.game.take_if(|(id, _)| matches!(id, LevelId::Input(_)));
        }
        self.document = document;
    }

    pub fn source(&self) -> &str {
        &self.document.source
    }

    pub fn puzzle(&self) -> Result<&Puzzle, Error> {
        let parse = || Puzzle::parse(PUZZLE_NAME, self.source());
        self.puzzle
            .get_or_init(parse)
            .as_ref()
            .map_err(Error::clone)
    }

    pub fn written_levels(&self) -> Result<&Levels, Error> {
        let puzzle = self.puzzle()?;
        Ok(self.written_levels.get_or_init(|| puzzle.levels()))
    }

    pub fn input_levels(&self) -> Result<&Levels, Error> {
        let puzzle = self.puzzle()?;
        let read = || puzzle.read(INPUT_NAME, &self.document.input);
        Ok(self.input_levels.get_or_init(read))
    }

    pub fn level(&self, id: LevelId) -> Reply<&Level> {
        let found = match id {
            LevelId::Puzzle(index) => self.written_levels()?.get(index),
            LevelId::Input(index) => self.input_levels()?.get(index),
        };
        let missing = "There is no level yet. Add a `level` to the rules, or give an input.";
        let level = found.ok_or_else(|| Refusal(missing.into()))?;
        Ok(level.as_ref().map_err(Error::clone)?)
    }

    /// The game on a level, as the last request for that level left it.
    pub fn game(&mut self, id: LevelId) -> Reply<&mut Game> {
        let game = match self.game.take() {
            Some((kept, game)) if kept == id => game,
            _ => self.level(id)?.game()?,
        };
        Ok(&mut self.game.insert((id, game)).1)
    }
}
