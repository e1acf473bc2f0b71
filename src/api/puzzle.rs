//! A checked puzzle.

use super::level::Collection;
use super::{Error, Grid, Level, Report};
use crate::diagnostic::{Code, Diagnostic, Sources};
use crate::lang::check::{self, PuzzleFile};
use crate::lang::input::{self, Levels};
use crate::model::rules::{Rules, Term};
use crate::solve::Sharing;
use crate::workbench::generate::read_grid;
use crate::{limits, shipped};
use std::sync::Arc;

/// The rules of a puzzle, checked. The library reads no files itself.
///
/// ```
/// use daedal::{Options, Puzzle};
///
/// let puzzle = Puzzle::parse("count.puzzle", "
///     var n: 1..30
///     move inc when n < 30 { n += 1 }
///     move double when n <= 15 { n += n }
///     goal n == 20
///     level
/// ")?;
/// let level = puzzle.levels().remove(0)?;
/// assert_eq!(level.solve(&Options::default())?.moves(), ["inc", "double", "inc", "double", "double"]);
/// # Ok::<(), daedal::Error>(())
/// ```
#[derive(Clone)]
pub struct Puzzle {
    pub(super) rules: Arc<Rules>,
    pub(super) sources: Sources,
    settings: Vec<(usize, Term)>,
    warnings: Vec<Report>,
}

impl Puzzle {
    /// Checks the text of a puzzle, in UTF-8 or UTF-16. Reports call it `name`. Its `use` can name
    /// only shipped puzzles.
    pub fn parse(name: &str, text: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::parse_with(name, text, |_| None)
    }

    /// Like [`Puzzle::parse`], but `find` is asked first for the text of whatever a `use` names.
    ///
    /// ```
    /// let base = "flag on_top\nmove climb { on_top = true }\ngoal on_top";
    /// let find = |name: &str| (name == "hill").then(|| base.into());
    /// assert!(daedal::Puzzle::parse_with("mine", "use \"hill\"\nlevel", find).is_ok());
    /// ```
    pub fn parse_with(
        name: &str,
        text: impl AsRef<[u8]>,
        find: impl Fn(&str) -> Option<Vec<u8>>,
    ) -> Result<Self, Error> {
        let file = |name: &str, bytes| PuzzleFile {
            name: name.into(),
            identity: name.into(),
            bytes,
        };
        Self::check(file(name, text.as_ref().into()), &|_, name| {
            Some(Ok(file(name, find(name)?)))
        })
    }

    /// The shipped puzzle of this name, if there is one.
    pub fn shipped(name: &str) -> Option<Self> {
        Self::check(PuzzleFile::shipped(name)?, &|_, _| None).ok()
    }

    /// The name and the text of each shipped puzzle.
    pub fn shipped_texts() -> impl Iterator<Item = (&'static str, &'static str)> {
        shipped::PUZZLES.iter().copied()
    }

    fn check(file: PuzzleFile, find: check::Finder) -> Result<Self, Error> {
        let mut sources = Sources::default();
        let check::CheckedPuzzle {
            rules, diagnostics, ..
        } = check::check(file, find, &mut sources);
        let Some(rules) = rules else {
            return Err(Error::new(diagnostics, &sources));
        };
        let warnings = diagnostics
            .into_iter()
            .map(|warning| Report::new(warning, &sources))
            .collect();
        Ok(Self {
            rules: Arc::new(rules),
            sources,
            settings: Vec::new(),
            warnings,
        })
    }

    /// What its `puzzle` line says.
    pub fn title(&self) -> Option<&str> {
        self.rules.title.as_deref()
    }

    /// What is allowed, but is probably a mistake.
    pub fn warnings(&self) -> &[Report] {
        &self.warnings
    }

    /// Gives a `param` another value, written as for `--set`, in the levels read from now on.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let setting = check::check_setting(&self.rules, name, value);
        let wrong = |complaint| {
            Error::new(
                [Diagnostic::new(Code::WrongArguments, complaint)],
                &self.sources,
            )
        };
        self.settings.push(setting.map_err(wrong)?);
        Ok(())
    }

    /// The levels written in the puzzle itself.
    pub fn levels(&self) -> Vec<Result<Level, Error>> {
        self.hand_out(
            input::written(&self.rules, &self.settings, &self.sources),
            self.sources.clone(),
            true,
        )
    }

    /// Makes the level that a `level` block with this grid would. For a puzzle with no grid, or
    /// one of a declared size, give `Grid::default()`. Reports call the grid `<grid>`.
    pub fn level(&self, grid: &Grid) -> Result<Level, Error> {
        let mut sources = self.sources.clone();
        let level = read_grid(&self.rules, &self.settings, &grid.0, &mut sources);
        let level = level.map_err(|errors| Error::new(errors, &sources))?;
        let collection = Collection {
            sources,
            sharing: Arc::new(Sharing::new(&self.rules, &[&level])),
            is_written: false,
        };
        Level::new(&self.rules, level, &Arc::new(collection))
    }

    /// Reads the levels of an input, in the puzzle's format. Reports call it `name`. A bad level
    /// is an error in its place; mistakes that belong to no level follow as one more.
    ///
    /// ```
    /// use daedal::{Options, Puzzle};
    ///
    /// let mut puzzle = Puzzle::shipped("sliding-tiles").unwrap();
    /// puzzle.set("size", "2")?;
    /// let levels = puzzle.read("boards.txt", "1 0 2 3\n1 1 2 3\n");
    /// assert_eq!(levels[0].as_ref().unwrap().solve(&Options::default())?.moves(), ["W"]);
    /// assert_eq!(levels[1].as_ref().unwrap_err().reports()[0].place().unwrap().line, 2);
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn read(&self, name: &str, text: impl AsRef<[u8]>) -> Vec<Result<Level, Error>> {
        let mut sources = self.sources.clone();
        let levels = match sources.add(name, text.as_ref().into(), limits::INPUT_BYTES) {
            Ok(file) => input::read(
                &self.rules,
                &self.settings,
                &sources,
                &[sources.whole(file)],
            ),
            Err(error) => Levels::refused(error),
        };
        self.hand_out(levels, sources, false)
    }

    fn hand_out(
        &self,
        levels: Levels,
        sources: Sources,
        is_written: bool,
    ) -> Vec<Result<Level, Error>> {
        let entries: Vec<_> = levels.entries.iter().collect();
        let sharing = Arc::new(Sharing::new(
            &self.rules,
            &entries.iter().flatten().collect::<Vec<_>>(),
        ));
        let collection = Arc::new(Collection {
            sources,
            sharing,
            is_written,
        });
        let wrong = |errors: Vec<Diagnostic>| Error::new(errors, &collection.sources);
        let rest = (!levels.errors.is_empty()).then_some(Err(levels.errors));
        let mut handed: Vec<_> = entries
            .into_iter()
            .chain(rest)
            .map(|entry| Level::new(&self.rules, entry.map_err(wrong)?, &collection))
            .collect();
        // A warning about a level that is spoiled goes to the nearest sound one, which may share its grid.
        for (index, warning) in levels.warnings {
            let (before, after) = handed.split_at_mut(index.min(levels.entries.len()));
            if let Some(level) = after
                .iter_mut()
                .chain(before.iter_mut().rev())
                .flatten()
                .next()
            {
                level
                    .warnings
                    .push(Report::new(warning, &collection.sources));
            }
        }
        handed
    }
}

impl std::fmt::Debug for Puzzle {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Puzzle")
            .field("title", &self.title())
            .finish_non_exhaustive()
    }
}
