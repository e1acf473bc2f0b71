//! Mistakes, as the library hands them out.

use crate::diagnostic::{Diagnostic, Sources, Style};
use std::fmt;

/// One error or warning. It displays as the report that the command prints.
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
/// ```
#[derive(Clone)]
pub struct Error(Vec<Report>);

/// Where a mistake is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place<'a> {
    /// The name that the text was given.
    pub file: &'a str,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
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
        let span = self.diagnostic.span()?;
        let source = self.sources.get(span.file);
        let (line, column) = source.position(span.start());
        Some(Place {
            file: &source.name,
            line,
            column,
        })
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
