//! The texts that a request is about, and what has been worked out from them so far.

use crate::{Outcome, Refusal};
use daedal::{Error, Game, Level, Puzzle};
use daedal_protocol::{LevelId, Texts};
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// What reports call the two texts.
pub const PUZZLE_NAME: &str = "rules";
pub const INPUT_NAME: &str = "input";

pub type Levels = Vec<Result<Level, Error>>;

#[derive(Default)]
pub struct Workspace {
    texts: Texts,
    puzzle: OnceCell<Result<Puzzle, Error>>,
    written_levels: OnceCell<Levels>,
    input_levels: OnceCell<Levels>,
    game: Option<(LevelId, Game)>,
}

impl Workspace {
    /// Forgets whatever depends on a text that has changed.
    pub fn open(&mut self, texts: Texts) {
        if texts.source != self.texts.source || texts.uses != self.texts.uses {
            *self = Self::default();
        } else if texts.input != self.texts.input {
            self.input_levels.take();
            self.game.take_if(|(id, _)| matches!(id, LevelId::Input(_)));
        }
        self.texts = texts;
    }

    pub fn source(&self) -> &str {
        &self.texts.source
    }

    pub fn input(&self) -> &str {
        &self.texts.input
    }

    pub fn uses(&self) -> &BTreeMap<String, String> {
        &self.texts.uses
    }

    /// The text that a `use` names, if it is not left to the shipped puzzles.
    pub fn find(&self, name: &str) -> Option<Vec<u8>> {
        let name = name.strip_suffix(".puzzle").unwrap_or(name);
        Some(self.texts.uses.get(name)?.clone().into())
    }

    /// Checks some rules as if they were the page's.
    pub fn parse(&self, source: &str) -> Result<Puzzle, Error> {
        Puzzle::parse_with(PUZZLE_NAME, source, |name| self.find(name))
    }

    pub fn puzzle(&self) -> Result<&Puzzle, Error> {
        let parse = || self.parse(self.source());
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
        let read = || match self.input().trim() {
            "" => Vec::new(),
            _ => puzzle.read(INPUT_NAME, self.input()),
        };
        Ok(self.input_levels.get_or_init(read))
    }

    pub fn level(&self, id: LevelId) -> Outcome<&Level> {
        let found = match id {
            LevelId::Puzzle(index) => self.written_levels()?.get(index),
            LevelId::Input(index) => self.input_levels()?.get(index),
        };
        let missing = "There is no level yet. Add a `level` to the rules, or give an input.";
        let level = found.ok_or_else(|| Refusal(missing.into()))?;
        Ok(level.as_ref().map_err(Error::clone)?)
    }

    /// The game on a level, as the last request for that level left it.
    pub fn game(&mut self, id: LevelId) -> Outcome<&mut Game> {
        let game = match self.game.take() {
            Some((kept, game)) if kept == id => game,
            _ => self.level(id)?.game()?,
        };
        Ok(&mut self.game.insert((id, game)).1)
    }
}
