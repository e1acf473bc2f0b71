//! A level that is ready to solve.

use super::{Answer, Error, Grid, Place, Report};
use crate::diagnostic::{Diagnostic, Sources};
use crate::model::level::SymbolGrid;
use crate::model::rules::Rules;
use crate::reference::Instance;
use crate::solve::{Options, Session, Sharing};
use crate::space::{Program, StateGraph};
use std::fmt;
use std::sync::Arc;

/// What the levels of one input have in common.
pub(super) struct Collection {
    pub sources: Sources,
    pub sharing: Arc<Sharing>,
    /// Whether they are the levels written in the puzzle itself.
    pub is_written: bool,
}

/// One problem under a puzzle's rules. Levels that were read together share the tables that they can.
pub struct Level {
    program: Program,
    pub(super) collection: Arc<Collection>,
    pub(super) warnings: Vec<Report>,
}

impl Level {
    pub(super) fn new(
        rules: &Arc<Rules>,
        level: crate::model::level::Level,
        collection: &Arc<Collection>,
    ) -> Result<Self, Error> {
        let program = Instance::new(Arc::clone(rules), level)
            .and_then(|instance| Program::general(&Arc::new(instance)));
        Ok(Self {
            program: program.map_err(|error| Error::new([error], &collection.sources))?,
            collection: Arc::clone(collection),
            warnings: Vec::new(),
        })
    }

    pub(super) fn instance(&self) -> &Arc<Instance> {
        &self.program.instance
    }

    pub(super) fn sources(&self) -> &Sources {
        &self.collection.sources
    }

    pub(super) fn session(&self, options: &Options) -> Session {
        Session::sharing(options.clone(), Arc::clone(&self.collection.sharing))
    }

    pub(super) fn error(&self, diagnostic: Diagnostic) -> Error {
        Error::new([diagnostic], self.sources())
    }

    /// Its name, or else its number from 1.
    pub fn name(&self) -> &str {
        &self.instance().level.name
    }

    /// Where it begins.
    pub fn place(&self) -> Place<'_> {
        Place::new(self.instance().level.span, self.sources())
    }

    /// The signs that its text may not have been read as it was meant. Show them with its answer.
    ///
    /// ```
    /// let input = "#####\n#@$.#\n#####\n\n#####\n#@$.#\n#####\n;# $.#\n\n#@ #\n";
    /// let mut codes = Vec::new();
    /// for level in daedal::Puzzle::shipped("sokoban").unwrap().read("mine", input) {
    ///     codes.push(level?.warnings().iter().map(|warning| warning.code()).collect::<String>());
    /// }
    /// assert_eq!(codes, ["", "W010", "W014"]);
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn warnings(&self) -> &[Report] {
        &self.warnings
    }

    /// Its grid in the puzzle's symbols, to change and give to [`Puzzle::level`](super::Puzzle::level).
    /// Nothing if it has no grid, or one that the symbols cannot spell.
    pub fn grid(&self) -> Option<Grid> {
        let Instance { rules, level, .. } = &**self.instance();
        SymbolGrid::of(rules, level)
            .filter(|_| rules.has_grid())
            .map(Grid)
    }

    /// Finds a best solution, or proves that there is none, unless a limit stops the search.
    /// An error is one in the rules, met on the way.
    ///
    /// ```
    /// use daedal::{Options, Puzzle, Verdict};
    ///
    /// let level = Puzzle::shipped("pacman").unwrap().levels().remove(0)?;
    /// let mut options = Options::default();
    /// options.time_limit = Some(std::time::Duration::from_secs(60));
    /// let answer = level.solve(&options)?;
    /// assert_eq!(answer.verdict(), Verdict::Solved);
    /// assert_eq!(answer.value().unwrap().as_integer(), Some(6));
    /// assert_eq!((answer.best_found(), answer.total("moves")), (Some(6.into()), Some(6.into())));
    /// assert_eq!(answer.to_string(), "PacMan can escape in 6 moves.\n");
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn solve(&self, options: &Options) -> Result<Answer, Error> {
        Answer::find(&self.session(options), self.instance(), self.sources())
    }

    /// The 64-bit words that one of its states needs.
    pub fn state_words(&self) -> usize {
        self.program.layout().words()
    }

    /// Its state graph, with states of `W` words; nothing if `W` is less than [`Level::state_words`].
    pub fn graph<const W: usize>(&self) -> Option<StateGraph<'_, W>> {
        (W >= self.state_words()).then_some(StateGraph(&self.program))
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Level")
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}
