//! The levels of an input, before any is set up.

use super::fingerprint::Hashes;
use super::level::Group;
use super::{Answer, Error, Level, Puzzle, Reason, Report, host};
use crate::allowance::{self, Allowance};
use crate::diagnostic::{Diagnostic, Sources};
use crate::lang::input::{self, Entry, Levels};
use crate::limits;
use crate::reference::Instance;
use crate::solve::Options;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// The levels of an input, packed so that millions fit in memory. Each has an index, which is its
/// number less 1. To solve some, make a [`Batch`](super::Batch). Clones share the levels.
#[derive(Clone)]
pub struct Collection(Arc<Contents>);

struct Contents {
    puzzle: Puzzle,
    /// The puzzle's texts, and then the input's.
    sources: Sources,
    levels: Levels,
    /// Whether they are the levels written in the puzzle itself.
    is_written: bool,
    hashes: Hashes,
}

impl Puzzle {
    /// Reads `inputs`, each a name and its bytes, in order as one text. With none, it gives the
    /// levels written in the puzzle. The limits of `options` are for all the reading; one that is
    /// reached ends it, and is among the [reports](Collection::reports).
    ///
    /// ```
    /// use daedal::{Options, Puzzle, Reason};
    ///
    /// let text = "tile floor '.'\nflag f\nmove m { f = true }\ngoal f\n\
    ///     input { each line { read n: int; grid n by n of '.'; level } }";
    /// let mut options = Options::default();
    /// options.memory_limit = 1 << 20;
    /// let input = ("sizes".to_owned(), b"3\n20000\n".to_vec());
    /// let collection = Puzzle::parse("mine", text)?.collect([input], &options);
    /// assert_eq!(collection.indices(), 0..1);
    /// assert_eq!(collection.reports()[0].reason(), Some(Reason::Memory));
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn collect(
        &self,
        inputs: impl IntoIterator<Item = (String, Vec<u8>)>,
        options: &Options,
    ) -> Collection {
        let cancel = options.cancel.clone().unwrap_or_default();
        let limits = Allowance::new(
            options.time_limit,
            options.memory_limit,
            host::gauge(),
            cancel,
        );
        let _entered = allowance::enter(Some(limits));
        let mut inputs = inputs.into_iter().peekable();
        match inputs.peek() {
            Some(_) => self.read_all(inputs),
            None => self.written(),
        }
    }

    pub(super) fn written(&self) -> Collection {
        let levels = input::written(&self.rules, &self.settings, &self.sources);
        Collection::new(self, self.sources.clone(), levels, true)
    }

    pub(super) fn read_all(
        &self,
        inputs: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) -> Collection {
        let mut sources = self.sources.clone();
        let add = |(name, bytes): (String, _)| {
            let file = sources.add(&name, bytes, limits::INPUT_BYTES)?;
            Ok(sources.whole(file))
        };
        let levels = match inputs.into_iter().map(add).collect::<Result<Vec<_>, _>>() {
            Ok(texts) => input::read(&self.rules, &self.settings, &sources, &texts),
            Err(error) => Levels::refused(error),
        };
        Collection::new(self, sources, levels, false)
    }
}

impl Collection {
    /// The size of the largest input file that is taken.
    pub const MOST_BYTES: usize = limits::INPUT_BYTES;

    pub(super) fn new(
        puzzle: &Puzzle,
        sources: Sources,
        mut levels: Levels,
        is_written: bool,
    ) -> Self {
        // A warning about a level that is spoiled goes to the nearest sound one, which may share its grid.
        let all = levels.entries.indices();
        for (index, _) in &mut levels.warnings {
            let split = (*index).clamp(all.start, all.end);
            let mut nearest = (split..all.end).chain((all.start..split).rev());
            *index = nearest
                .find(|&other| levels.entries.get(other).is_ok())
                .unwrap_or(split);
        }
        Self(Arc::new(Contents {
            puzzle: puzzle.clone(),
            sources,
            levels,
            is_written,
            hashes: Hashes::default(),
        }))
    }

    /// The puzzle whose levels these are.
    pub fn puzzle(&self) -> &Puzzle {
        &self.0.puzzle
    }

    /// The indices of its levels, those with mistakes included.
    pub fn indices(&self) -> Range<usize> {
        self.0.levels.entries.indices()
    }

    /// The index and the name of each level that has a name.
    pub fn names(&self) -> impl Iterator<Item = (usize, &str)> {
        self.0.levels.entries.names()
    }

    /// The warnings, and the mistakes that belong to no level, in the order of the input.
    pub fn reports(&self) -> Vec<Report> {
        let Levels {
            warnings, errors, ..
        } = &self.0.levels;
        let warnings = warnings.iter().map(|(_, warning)| warning);
        let mut all: Vec<&Diagnostic> = warnings.chain(errors).collect();
        all.sort_by_key(|report| (report.span().is_none(), report.span()));
        let reports = all
            .into_iter()
            .map(|report| Report::new(report.clone(), self.sources()));
        reports.collect()
    }

    /// Whether a level sets this parameter by `with`, which wins over [`Puzzle::set`].
    pub fn overrides(&self, index: usize, parameter: &str) -> bool {
        let rules = &self.puzzle().rules;
        let written = rules.levels.get(index).filter(|_| self.is_written());
        let mut settings = written.iter().flat_map(|level| &level.settings);
        settings.any(|(id, _)| rules.constants[*id].name == parameter)
    }

    /// The answer "unknown", for a level that cannot be waited for. It has the bound and the best
    /// solution of any search of it that is under way with these options. Nothing if there is no such
    /// level, or it has a mistake.
    pub fn unknown(&self, index: usize, reason: Reason, options: &Options) -> Option<Answer> {
        let bare = Instance::bare(Arc::clone(&self.puzzle().rules), self.sound(index)?);
        let so_far = options.news.of_level(bare.level.number);
        Some(Answer::unknown(
            Arc::new(bare),
            self.sources(),
            reason,
            so_far,
        ))
    }

    /// What the puzzle's `when invalid` prints in place of a level's answer; empty if it has none.
    pub fn invalid_text(&self, index: usize) -> Result<String, Error> {
        input::invalid_text(&self.puzzle().rules, index + 1)
            .map_err(|error| Error::new([error], self.sources()))
    }

    pub(super) fn sources(&self) -> &Sources {
        &self.0.sources
    }

    pub(super) fn hashes(&self) -> &Hashes {
        &self.0.hashes
    }

    pub(super) fn is_written(&self) -> bool {
        self.0.is_written
    }

    pub(super) fn entry(&self, index: usize) -> Entry {
        self.0.levels.entries.get(index)
    }

    pub(super) fn sound(&self, index: usize) -> Option<crate::model::level::Level> {
        self.indices()
            .contains(&index)
            .then(|| self.entry(index).ok())?
    }

    pub(super) fn warnings_of(&self, index: usize) -> Vec<Report> {
        let warnings = self.0.levels.warnings.iter().filter(|(of, _)| *of == index);
        warnings
            .map(|(_, warning)| Report::new(warning.clone(), self.sources()))
            .collect()
    }

    /// Every level, set up; and then the mistakes that belong to none, if there are any.
    pub(super) fn into_levels(self) -> Vec<Result<Level, Error>> {
        let entries: Vec<Entry> = self.0.levels.entries.iter().collect();
        let group = Group::new(self.clone(), entries.iter().flatten(), None);
        let errors = &self.0.levels.errors;
        let rest = (!errors.is_empty()).then(|| Err(errors.clone()));
        let set_up = |entry: Entry| {
            let level = entry.map_err(|errors| Error::new(errors, self.sources()))?;
            Level::new(&group, level)?.lowered()
        };
        entries.into_iter().chain(rest).map(set_up).collect()
    }
}

impl fmt::Debug for Collection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Collection")
            .field("indices", &self.indices())
            .finish_non_exhaustive()
    }
}
