//! Mistakes, as the library hands them out.

use crate::diagnostic::{Diagnostic, Label, Sources, Span, Style};
use serde::{Serialize, Serializer};
use std::fmt;

/// One error or warning. It displays as the report that the command prints, and serialises as
/// the `diagnostic` record of `--json`.
#[derive(Clone)]
pub struct Report {
    diagnostic: Diagnostic,
    sources: Sources,
}

/// One or more mistakes in a puzzle or a level. It displays as their reports.
///
/// ```
/// let error = daedal::Puzzle::parse("mine", "use \"pacman\"\nnever powerd").unwrap_err();
/// let report = &error.reports()[0];
/// assert_eq!((report.code(), report.help()), ("E020", Some("did you mean `powered`?")));
/// let place = report.place().unwrap();
/// assert_eq!((place.file, place.line, place.column), ("mine", 2, 7));
/// assert_eq!(report.fix(), Some((place, "powered")));
/// ```
#[derive(Clone)]
pub struct Error(Vec<Report>);

/// A stretch of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place<'a> {
    /// The name that the text was given.
    pub file: &'a str,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The line on which it ends.
    pub end_line: usize,
    /// The column just after its end.
    pub end_column: usize,
}

impl<'a> Place<'a> {
    pub(super) fn new(span: Span, sources: &'a Sources) -> Self {
        let source = sources.get(span.file);
        let (line, column) = source.position(span.start());
        let (end_line, end_column) = source.position(span.end());
        Self {
            file: &source.name,
            line,
            column,
            end_line,
            end_column,
        }
    }
}

impl Report {
    pub(crate) fn new(diagnostic: Diagnostic, sources: &Sources) -> Self {
        Self {
            diagnostic,
            sources: sources.clone(),
        }
    }

    /// Its stable code, such as `E020` or `W001`.
    pub fn code(&self) -> &'static str {
        self.diagnostic.code.as_str()
    }

    /// Whether it is an error, and not a warning.
    pub fn is_error(&self) -> bool {
        self.diagnostic.is_error()
    }

    /// What is wrong, in a line.
    pub fn message(&self) -> &str {
        &self.diagnostic.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.diagnostic.help.as_deref()
    }

    /// Where it is, unless it is about no text.
    pub fn place(&self) -> Option<Place<'_>> {
        Some(Place::new(self.diagnostic.span()?, &self.sources))
    }

    /// Each place that it points at, with what it says there. The place of the mistake is first.
    pub fn labels(&self) -> Vec<(Place<'_>, &str)> {
        self.diagnostic
            .labels
            .iter()
            .map(|label| self.locate(label))
            .collect()
    }

    /// An edit that mends the mistake: a place, and the text to put there.
    pub fn fix(&self) -> Option<(Place<'_>, &str)> {
        Some(self.locate(self.diagnostic.fix.as_ref()?))
    }

    fn locate<'a>(&'a self, label: &'a Label) -> (Place<'a>, &'a str) {
        (Place::new(label.span, &self.sources), &label.text)
    }
}

impl Error {
    pub(crate) fn new(
        diagnostics: impl IntoIterator<Item = Diagnostic>,
        sources: &Sources,
    ) -> Self {
        Self(
            diagnostics
                .into_iter()
                .map(|diagnostic| Report::new(diagnostic, sources))
                .collect(),
        )
    }

    /// The mistakes, in source order. There is at least one.
    pub fn reports(&self) -> &[Report] {
        &self.0
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.diagnostic.render(&self.sources, Style::Plain))
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.diagnostic.record(&self.sources).serialize(serializer)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|report| writeln!(out, "{report}"))
    }
}

// `unwrap` and `?` in `main` print with `Debug`, and the report is what a reader wants there.
impl fmt::Debug for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}
