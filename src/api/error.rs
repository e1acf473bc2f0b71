//! Mistakes, as the library hands them out.

use super::Reason;
use crate::allowance::Limit;
use crate::diagnostic::{Code, Diagnostic, Excerpt, Label, Sources, Span, Style};
use serde::{Serialize, Serializer};
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

/// One error or warning. It displays as the report that the command prints, and serialises as
/// the `diagnostic` record of `--json`.
#[derive(Clone)]
pub struct Report {
    pub(super) diagnostic: Diagnostic,
    sources: Sources,
    reason: Option<Reason>,
    /// What `miette` is shown of the first file, since it panics on some whole ones.
    excerpt: OnceLock<Arc<Excerpt>>,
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
    /// `column` and `end_column`, counted in UTF-16 units as editors do.
    pub utf16_columns: (usize, usize),
    /// Its first byte in the decoded text, from 0.
    pub offset: usize,
    /// What is written there.
    pub text: &'a str,
}

impl<'a> Place<'a> {
    pub(super) fn new(span: Span, sources: &'a Sources) -> Self {
        let source = sources.get(span.file);
        let (line, column) = source.position(span.start());
        let (end_line, end_column) = source.position(span.end());
        let utf16_column = |line: usize, offset| {
            let before = &source.text[source.line_starts()[line - 1]..offset];
            before.encode_utf16().count() + 1
        };
        Self {
            utf16_columns: (
                utf16_column(line, span.start()),
                utf16_column(end_line, span.end()),
            ),
            offset: span.start(),
            text: sources.text(span),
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
            reason: Limit::behind(&diagnostic).map(Reason::of_limit),
            diagnostic,
            sources: sources.clone(),
            excerpt: OnceLock::new(),
        }
    }

    /// An error about a file that the caller could not read or write.
    pub fn file(kind: io::ErrorKind, message: impl Into<String>) -> Self {
        let code = match kind {
            io::ErrorKind::FileTooLarge => Code::TooLarge,
            _ => Code::Unreadable,
        };
        Self::new(Diagnostic::new(code, message), &Sources::default())
    }

    /// The same report, with this help in place of its own.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.diagnostic = self.diagnostic.help(help);
        self
    }

    /// The same report, with one more note.
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.diagnostic = self.diagnostic.note(note);
        self
    }

    /// The section of the error index for a code such as `E020`, in Markdown.
    pub fn explain(code: &str) -> Option<&'static str> {
        let mut all = Code::ALL.iter();
        all.find(|known| known.as_str().eq_ignore_ascii_case(code))?
            .explanation()
    }

    /// The limit that stopped the work, if that is what it reports.
    pub fn reason(&self) -> Option<Reason> {
        self.reason
    }

    /// Preformatted texts that go with it, such as a board.
    pub fn notes(&self) -> &[String] {
        &self.diagnostic.notes
    }

    /// What it displays as, perhaps in colour.
    pub fn render(&self, style: Style) -> String {
        self.diagnostic.render(&self.sources, style)
    }

    fn excerpt(&self) -> Option<&Excerpt> {
        let (file, labels) = (self.diagnostic.span()?.file, self.diagnostic.labels.iter());
        let labels: Vec<&Label> = labels.filter(|label| label.span.file == file).collect();
        Some(
            self.excerpt
                .get_or_init(|| Arc::new(Excerpt::new(self.sources.get(file), &labels))),
        )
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

    /// The limit that stopped the work, if that is what went wrong.
    pub fn reason(&self) -> Option<Reason> {
        self.0.iter().find_map(Report::reason)
    }
}

impl From<Report> for Error {
    fn from(report: Report) -> Self {
        Self(vec![report])
    }
}

/// The E090 that says that work was stopped.
impl From<Reason> for Report {
    fn from(reason: Reason) -> Self {
        let diagnostic = match reason {
            Reason::Time => Limit::Time.report(),
            Reason::Memory => Limit::Memory.report(),
            _ => Diagnostic::new(Code::Stopped, reason.to_string()),
        };
        Self {
            reason: Some(reason),
            ..Self::new(diagnostic, &Sources::default())
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.render(Style::Plain))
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

impl std::error::Error for Report {}

/// It has the code of its first error. Its text already shows every place and every help, so only
/// its [reports](Error::reports) give those apart.
///
/// ```
/// use miette::Diagnostic;
///
/// let error = daedal::Puzzle::parse("mine", "use \"pacman\"\nnever powerd").unwrap_err();
/// assert_eq!(Diagnostic::labels(&error.reports()[0]).unwrap().next().unwrap().len(), "powerd".len());
/// assert_eq!(miette::Report::new(error).code().unwrap().to_string(), "E020");
/// ```
impl miette::Diagnostic for Error {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(
            self.0.iter().find(|report| report.is_error())?.code(),
        ))
    }
}

/// Its labels are those in the file of the mistake, and point into an excerpt of that file.
impl miette::Diagnostic for Report {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.code()))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.is_error() {
            true => miette::Severity::Error,
            false => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.help()?))
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(self.excerpt()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = miette::LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt()?.labels.iter().cloned()))
    }
}
