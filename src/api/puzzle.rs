//! A checked puzzle.

use super::file::Files;
use super::level::Group;
use super::{Collection, Error, File, Find, Grid, Level, Report};
use crate::diagnostic::{Code, Diagnostic, Sources};
use crate::lang::check;
use crate::lang::input::Levels;
use crate::model::rules::{Rules, Term};
use crate::shipped;
use crate::workbench::analysis::Folding;
use crate::workbench::generate::read_grid;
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
    pub(super) settings: Vec<(usize, Term)>,
    pub(super) files: Arc<Files>,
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
        Self::from_file(File::new(name, text.as_ref()), &|_, name| {
            Some(Ok(File::new(name, find(name)?)))
        })
    }

    /// The shipped puzzle of this name, if there is one.
    pub fn shipped(name: &str) -> Option<Self> {
        Self::from_file(File::shipped(name)?, &|_, _| None).ok()
    }

    /// The name and the text of each shipped puzzle.
    pub fn shipped_texts() -> impl Iterator<Item = (&'static str, &'static str)> {
        shipped::PUZZLES.iter().copied()
    }

    /// Like [`Puzzle::parse_with`], for a caller with folders: `find` is also told which file asks.
    /// An error holds the warnings too.
    pub fn from_file(file: File, find: Find) -> Result<Self, Error> {
        let mut sources = Sources::default();
        let (checked, files) = Files::record(file, find, |file, find| {
            check::check(file, find, &mut sources)
        });
        let Some(rules) = checked.rules else {
            return Err(Error::new(checked.diagnostics, &sources));
        };
        let warnings = checked.diagnostics.into_iter();
        Ok(Self {
            warnings: warnings
                .map(|warning| Report::new(warning, &sources))
                .collect(),
            ..Self::new(Arc::new(rules), sources, Arc::new(files))
        })
    }

    pub(super) fn new(rules: Arc<Rules>, sources: Sources, files: Arc<Files>) -> Self {
        Self {
            rules,
            sources,
            files,
            settings: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Whether it has tiles or an `input` block, and so can read an input.
    pub fn reads_input(&self) -> bool {
        self.rules.format.is_some() || self.rules.has_grid()
    }

    /// Whether it has a `maximize`.
    pub fn maximizes(&self) -> bool {
        self.rules.maximize.is_some()
    }

    /// Whether the best solution is simply the one of fewest moves, as breadth-first search needs.
    pub fn has_uniform_cost(&self) -> bool {
        self.rules.has_uniform_cost()
    }

    /// Whether this is `moves`, `cost` or one of its counters.
    pub fn has_total(&self, name: &str) -> bool {
        self.rules.counter(name).is_some()
    }

    /// Fails unless each of these is the name of one of its `move` declarations.
    pub fn check_moves(&self, names: &[&str]) -> Result<(), Error> {
        self.moves_named(names).map(drop)
    }

    pub(super) fn moves_named(&self, names: &[&str]) -> Result<Vec<usize>, Error> {
        let unknown = |complaint| {
            Error::new(
                [Diagnostic::new(Code::UnknownName, complaint)],
                &self.sources,
            )
        };
        Folding::moves_named(&self.rules, names.iter().copied()).map_err(unknown)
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
        self.written().into_levels()
    }

    /// Makes the level that a `level` block with this grid would. For a puzzle with no grid, or
    /// one of a declared size, give `Grid::default()`. Reports call the grid `<grid>`.
    pub fn level(&self, grid: &Grid) -> Result<Level, Error> {
        let mut sources = self.sources.clone();
        let level = read_grid(&self.rules, &self.settings, &grid.0, &mut sources);
        let level = level.map_err(|errors| Error::new(errors, &sources))?;
        let collection = Collection::new(self, sources, Levels::default(), false);
        Level::new(&Group::new(collection, [&level], None), level)?.lowered()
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
        self.read_all([(name.into(), text.as_ref().into())])
            .into_levels()
    }
}

impl std::fmt::Debug for Puzzle {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Puzzle")
            .field("title", &self.title())
            .finish_non_exhaustive()
    }
}
