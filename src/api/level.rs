//! A level that is ready to solve.

use super::{Answer, Collection, Error, Grid, Place, Report, host};
use crate::diagnostic::{Diagnostic, Sources};
use crate::model::level::{self, SymbolGrid};
use crate::model::state;
use crate::reference::Instance;
use crate::solve::{Options, Session, Sharing};
use crate::space::{CompiledLevel, StateGraph};
use std::borrow::Borrow;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// What the levels that are solved together have in common.
pub(super) struct Group {
    pub collection: Collection,
    sharing: Arc<Sharing>,
    /// If they are a batch: the account of its memory and threads.
    pub session: Option<Arc<Session>>,
}

impl Group {
    pub fn new(
        collection: Collection,
        levels: impl IntoIterator<Item: Borrow<level::Level>>,
        options: Option<Options>,
    ) -> Arc<Self> {
        let sharing = Arc::new(Sharing::of_each(&collection.puzzle().rules, levels));
        let session = options.map(|options| new_session(options, &sharing));
        Arc::new(Self {
            collection,
            sharing,
            session,
        })
    }
}

fn new_session(options: Options, sharing: &Arc<Sharing>) -> Arc<Session> {
    let mut session = Session::sharing(options, Arc::clone(sharing));
    session.gauge = host::gauge();
    Arc::new(session)
}

/// One problem under a puzzle's rules. Levels that were read together share the tables that they can.
pub struct Level {
    instance: Arc<Instance>,
    /// Only its state graph needs this.
    program: OnceLock<Result<CompiledLevel, Diagnostic>>,
    group: Arc<Group>,
    warnings: Vec<Report>,
}

impl Level {
    pub(super) fn new(group: &Arc<Group>, level: level::Level) -> Result<Self, Error> {
        let collection = &group.collection;
        let wrong = |error| Error::new([error], collection.sources());
        let warnings = collection.warnings_of(level.number - 1);
        let instance =
            Instance::new(Arc::clone(&collection.puzzle().rules), level).map_err(wrong)?;
        state::slot_layout(&instance).map_err(wrong)?;
        Ok(Self {
            instance: Arc::new(instance),
            program: OnceLock::new(),
            group: Arc::clone(group),
            warnings,
        })
    }

    /// The level, if its moves can be compiled.
    pub(super) fn lowered(self) -> Result<Self, Error> {
        match self.program() {
            Ok(_) => Ok(self),
            Err(error) => Err(self.error(error.clone())),
        }
    }

    fn program(&self) -> &Result<CompiledLevel, Diagnostic> {
        self.program
            .get_or_init(|| CompiledLevel::general(&self.instance))
    }

    pub(super) fn instance(&self) -> &Arc<Instance> {
        &self.instance
    }

    pub(super) fn collection(&self) -> &Collection {
        &self.group.collection
    }

    pub(super) fn sources(&self) -> &Sources {
        self.collection().sources()
    }

    /// The session of its batch, if these are that batch's options; or else a new one.
    pub(super) fn session(&self, options: &Options) -> Arc<Session> {
        match &self.group.session {
            Some(session) if std::ptr::eq(options, &session.options) => Arc::clone(session),
            _ => new_session(options.clone(), &self.group.sharing),
        }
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

    /// Like [`Level::solve`], but the puzzle's `when` blocks are not run, so that the answer displays
    /// in the default words.
    pub fn search(&self, options: &Options) -> Result<Answer, Error> {
        Answer::search(&self.session(options), self.instance(), self.sources())
    }

    /// The 64-bit words that one of its states needs; `usize::MAX` if its moves are too large to compile.
    pub fn state_words(&self) -> usize {
        (self.program().as_ref()).map_or(usize::MAX, |program| program.layout().words())
    }

    /// Its state graph, with states of `W` words; nothing if `W` is less than [`Level::state_words`].
    pub fn graph<const W: usize>(&self) -> Option<StateGraph<'_, W>> {
        let program = self.program().as_ref().ok()?;
        (W >= self.state_words()).then_some(StateGraph(program))
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Level")
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}
