//! Input text to levels, by a puzzle's `input` format.
//!
//! `text` makes lines and keeps the place in them, `format` follows the steps, and `grid` reads the
//! boards. With `recovery`, a mistake costs only the level that it is in, as long as the next one can
//! still be found.

mod collection;
mod format;
mod grid;
mod recovery;
pub(crate) mod text;

pub(crate) use collection::Entry;
pub(crate) use recovery::invalid::invalid_text;

use crate::diagnostic::{Code, Diagnostic, Sources, Span};
use crate::limits;
use crate::model::level::{Board, Level};
use crate::model::rules::{Claim, Format, Rules, Term, WrittenLevel};
use bumpalo::Bump;
use collection::Collection;
use format::Reader;
use recovery::{size_check, trivial_goal};
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;
use text::lines::Supply;
use text::{Text, titles, undecoded};

/// Values for parameters, which take the place of their defaults.
pub(crate) type Settings = [(usize, Term)];

/// What was read.
#[derive(Debug, Default)]
pub(crate) struct Levels {
    pub entries: Collection,
    /// Mistakes that belong to no level. They come after those that do.
    pub errors: Vec<Diagnostic>,
    /// Each with the index of the entry that was being read.
    pub warnings: Vec<(usize, Diagnostic)>,
    /// How many entries have been handed on, and so can no longer change.
    settled: usize,
    titles: titles::Titles,
}

impl Levels {
    /// An input that could not be read at all.
    pub fn refused(error: Diagnostic) -> Self {
        Self {
            errors: vec![error],
            ..Self::default()
        }
    }

    /// Makes the entries so far final, as if the input ended here. Gives the indices of those that
    /// were not final before.
    fn settle(&mut self, sources: &Sources) -> Range<usize> {
        let first = self.settled;
        self.settled = self.entries.len().max(first);
        if first < self.settled {
            self.entries.name_last(self.titles.last_name());
        }
        let blame_bytes = |error: &mut Diagnostic| undecoded::blame(error, sources);
        self.errors.iter_mut().for_each(blame_bytes);
        // Each mistake that belongs to no level goes ahead of the mistakes in later levels.
        let mut loose = std::mem::take(&mut self.errors).into_iter().peekable();
        for (_, errors) in self.entries.mistakes_mut(first) {
            errors.iter_mut().for_each(blame_bytes);
            let place = errors.first().and_then(Diagnostic::span);
            errors.splice(
                ..0,
                std::iter::from_fn(|| loose.next_if(|error| error.span() < place)),
            );
        }
        self.errors = loose.collect();
        first..self.settled
    }

    /// Makes final, and takes, all that has been read since the last call, if that is anything.
    pub fn take_news(&mut self, sources: &Sources) -> Option<Self> {
        let indices = self.settle(sources);
        let has_news = !(indices.is_empty() && self.errors.is_empty() && self.warnings.is_empty());
        has_news.then(|| Self {
            entries: self.entries.excerpt(indices),
            errors: std::mem::take(&mut self.errors),
            warnings: std::mem::take(&mut self.warnings),
            ..Self::default()
        })
    }

    /// Adds a warning about the level being read, unless there are too many to show.
    fn warn(&mut self, warning: Diagnostic) {
        let is_new = self
            .warnings
            .last()
            .is_none_or(|(_, last)| *last != warning);
        if self.warnings.len() < limits::ERRORS && is_new {
            self.warnings.push((self.entries.len(), warning));
        }
    }
}

/// Reads `texts` in order, as one input.
pub(crate) fn read(
    rules: &Arc<Rules>,
    settings: &Settings,
    sources: &Sources,
    texts: &[Span],
) -> Levels {
    if let Some(error) = size_check::refusal(rules, sources, texts) {
        return Levels::refused(error);
    }
    let lines = texts
        .iter()
        .flat_map(|&span| Text::new(sources, span).lines());
    let levels = RefCell::default();
    read_lines(rules, settings, lines.map(Ok), &levels);
    let mut levels = levels.into_inner();
    levels.settle(sources);
    levels
}

/// Reads an input line by line. Each level is in `levels` before the line after it is asked for,
/// unless that line is needed to tell where the level ends.
pub(crate) fn read_lines<'t>(
    rules: &Arc<Rules>,
    settings: &Settings,
    lines: impl Iterator<Item = Result<Text<'t>, Diagnostic>>,
    levels: &RefCell<Levels>,
) {
    let bare = Format::bare_grids();
    let format = rules.format.as_ref().unwrap_or(&bare);
    let arena = Bump::new();
    let mut reader = Reader::new(rules, format, shorten(lines), &arena, levels);
    // A format may make a level of nothing, as from an empty list, but an empty file is more likely a failed export.
    match reader.cursor.emptiness(format.span) {
        Some(error) => levels.borrow_mut().errors.push(error),
        None => reader.read(settings.iter()),
    }
}

/// The levels written in the puzzle file, one entry for each.
pub(crate) fn written(rules: &Arc<Rules>, settings: &Settings, sources: &Sources) -> Levels {
    let mut levels = Levels::default();
    for (index, written) in rules.levels.iter().enumerate() {
        let entry = written_level(rules, settings, sources, index + 1, written);
        let expects_no_moves = written.claims.iter().any(|(claim, _)| matches!(claim, Claim::Total(_, total) | Claim::Optimum(total) if total.as_integer() == Some(0)));
        if let (Ok(level), false) = (&entry, expects_no_moves) {
            let warning = trivial_goal::warning(rules, level);
            levels
                .warnings
                .extend(warning.map(|warning| (index, warning)));
        }
        levels.entries.push(entry);
        levels.entries.name_last(written.name.clone());
    }
    levels
}

/// Reads one `level` declaration.
pub(crate) fn written_level(
    rules: &Arc<Rules>,
    settings: &Settings,
    sources: &Sources,
    number: usize,
    written: &WrittenLevel,
) -> Entry {
    let declared_format = rules.format.as_ref().filter(|_| written.through_input);
    let plain_format = match written.text {
        Some(_) => Format::one_grid(),
        None => Format::no_text(),
    };
    let text = Text::new(sources, written.text.unwrap_or(written.span.part(0, 0)));
    let mut lines: Vec<Text> = text.lines().collect();
    text::dedent(&mut lines);
    let (arena, read) = (Bump::new(), RefCell::default());
    let format = declared_format.unwrap_or(&plain_format);
    Reader::new(
        rules,
        format,
        shorten(lines.into_iter().map(Ok)),
        &arena,
        &read,
    )
    .read(settings.iter().chain(&written.settings));
    let Levels {
        entries,
        mut errors,
        ..
    } = read.into_inner();
    errors.extend(entries.iter().filter_map(Result::err).flatten());
    if errors.is_empty() && entries.len() != 1 {
        errors.push(format::not_one_level(written.span, entries.len()));
    }
    if errors.is_empty() {
        let name = written.name.clone().unwrap_or(number.to_string());
        return Ok(Level {
            number,
            name,
            span: written.span,
            ..entries.get(0)?
        });
    }
    errors.sort_by_key(Diagnostic::span);
    // The help for a file does not fit a drawing.
    let explain = |error: Diagnostic| match error.code {
        Code::LeftoverInput | Code::InputEndsEarly if declared_format.is_none() => {
            error.help("a `level` draws one grid, and a blank line ends it")
        }
        _ => error,
    };
    Err(errors.into_iter().map(explain).collect())
}

/// `lines`, for a reader that does not outlive their text.
fn shorten<'a, 't: 'a>(
    mut lines: impl Iterator<Item = Result<Text<'t>, Diagnostic>> + 'a,
) -> Supply<'a> {
    Box::new(std::iter::from_fn(
        move || -> Option<Result<Text<'a>, _>> { lines.next() },
    ))
}

/// A level of which nothing has been read.
pub(crate) fn blank_level(rules: &Rules) -> Level {
    Level {
        number: 0,
        name: String::new(),
        span: rules.span,
        board: Arc::new(Board::empty(rules.tiles.len(), false)),
        pieces: Arc::new([]),
        constants: vec![None; rules.constants.len()],
    }
}
