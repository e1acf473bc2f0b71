//! A place in the input, which is the lines of one or more files.
//!
//! Lines are fetched only when a step looks at them, so that a pipe is not waited on too early, and
//! are forgotten once no step can go back to them.

use super::Text;
use super::lines::{Line, Lines, Role};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::lang::input::Levels;
use std::cell::RefCell;
use std::collections::VecDeque;

/// A line, and a byte in it.
pub(crate) type Position = (usize, usize);

pub(crate) struct Cursor<'a> {
    supply: Lines<'a>,
    /// The lines from number `forgotten` on that have been fetched. A blank one ends each file.
    window: VecDeque<Line<'a>>,
    forgotten: usize,
    pub position: Position,
    /// Reading may not go past the end of the present line.
    pub confined: bool,
    /// Why there are no more lines, if the input has not come to its own end.
    pub failure: Option<Diagnostic>,
    /// Whether any line has had something to read.
    has_content: bool,
    /// The first line that the format ignores.
    first_ignored: Option<Span>,
    /// It is told of titles and blank lines.
    levels: &'a RefCell<Levels>,
}

impl<'a> Cursor<'a> {
    pub fn new(supply: Lines<'a>, levels: &'a RefCell<Levels>) -> Self {
        Self {
            supply,
            window: VecDeque::new(),
            forgotten: 0,
            position: (0, 0),
            confined: false,
            failure: None,
            has_content: false,
            first_ignored: None,
            levels,
        }
    }

    /// The line with this number, unless it is forgotten or past the end.
    pub fn fetch(&mut self, number: usize) -> Option<Line<'a>> {
        let index = number.checked_sub(self.forgotten)?;
        while index >= self.window.len() && self.failure.is_none() {
            match self.supply.next() {
                Ok(line) => self.admit(line?),
                Err(failure) => self.failure = Some(failure),
            }
        }
        self.window.get(index).copied()
    }

    fn admit(&mut self, line: Line<'a>) {
        let number = self.forgotten + self.window.len();
        self.levels.borrow_mut().titles.note(number, &line);
        match line.role {
            Role::Kept => self.has_content |= !line.text.text.is_empty(),
            _ => _ = self.first_ignored.get_or_insert(line.text.span),
        }
        self.window.push_back(line);
    }

    /// Forgets what lies before the last line that was read, except the line just above it.
    pub fn forget_passed(&mut self) {
        let mut passed = self.window.iter().take(self.position.0 - self.forgotten);
        let last = passed.rposition(|line| !line.content().text.is_empty());
        let count = last.unwrap_or(0).saturating_sub(1);
        self.window.drain(..count);
        self.forgotten += count;
    }

    /// What is left of the present line, unless the input is over.
    pub fn line(&mut self) -> Option<Text<'a>> {
        Some(
            self.fetch(self.position.0)?
                .content()
                .after(self.position.1),
        )
    }

    /// All of the present line, if it has been looked at.
    pub fn whole_line(&self) -> Option<Text<'a>> {
        self.window
            .get(self.position.0 - self.forgotten)
            .map(Line::content)
    }

    /// What has been read of the present line.
    pub fn passed(&self) -> &'a str {
        self.whole_line()
            .map_or("", |line| &line.text[..self.position.1])
    }

    pub fn next_line(&mut self) {
        self.position = (self.position.0 + 1, 0);
    }

    /// Goes to the next line that has anything left, and returns that with its indentation.
    pub fn content(&mut self) -> Option<Text<'a>> {
        loop {
            match self.line()? {
                rest if !rest.text.is_empty() => return Some(rest),
                _ if self.confined => return None,
                _ => self.next_line(),
            }
        }
    }

    /// Goes past `text`, which is a slice of the present line.
    pub fn pass(&mut self, text: Text) {
        if let Some(line) = self.whole_line() {
            self.position.1 =
                text.text.as_ptr().addr() + text.text.len() - line.text.as_ptr().addr();
        }
    }

    /// What the steps see of the lines that are remembered, up to the one numbered `end`.
    fn before(&self, end: usize) -> impl DoubleEndedIterator<Item = Text<'a>> + ExactSizeIterator {
        self.window
            .iter()
            .take(end - self.forgotten)
            .map(Line::content)
    }

    /// The number of the last line of which something has been read.
    pub fn last_read(&self) -> usize {
        let end = self.position.0 + usize::from(self.position.1 > 0);
        self.forgotten
            + self
                .before(end)
                .rposition(|line| !line.text.is_empty())
                .unwrap_or(0)
    }

    /// The last thing that was read; for reports of what should have come after it.
    pub fn last(&self) -> Span {
        let line = self
            .before(self.position.0 + 1)
            .rfind(|line| !line.text.is_empty());
        let line = line.or(self.window.front().map(Line::content));
        line.map(|line| line.trimmed().span).unwrap_or_default()
    }

    /// The error for an input with nothing in it to read, if this is one. Its format is at `declared`.
    pub fn emptiness(&mut self, declared: Option<Span>) -> Option<Diagnostic> {
        while !self.has_content && self.fetch(self.forgotten + self.window.len()).is_some() {}
        let start = self
            .window
            .front()
            .filter(|_| !self.has_content && self.failure.is_none())?;
        let error = match self.first_ignored {
            Some(line) => Diagnostic::new(Code::InputEndsEarly, "every line of the input is ignored")
                .label(line, "taken for a title or a comment")
                .help("check that this is the right kind of file; the puzzle's `ignore` says which lines count"),
            None => Diagnostic::new(Code::InputEndsEarly, "the input is empty")
                .label(start.text.span, "expected a level")
                .help("check the path, and that the file was saved"),
        };
        Some(
            declared
                .into_iter()
                .fold(error, |error, span| error.label(span, "the format is here")),
        )
    }

    /// Whether nothing has been read since `earlier`, which is the start of a line.
    pub fn is_blank_since(&self, earlier: Position) -> bool {
        self.position.1 == 0 && self.last_read() < earlier.0
    }

    /// Whether the present line is the first with anything on it.
    pub fn is_first(&self) -> bool {
        self.before(self.position.0)
            .all(|line| line.text.is_empty())
    }
}
