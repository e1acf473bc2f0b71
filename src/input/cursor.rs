//! A place in the input, which is a list of lines from one or more files.

use super::text::{self, Text};
use crate::diagnostic::{Code, Diagnostic, Sources, Span};
use regex_lite::Regex;

/// A line, and a byte in it.
pub(super) type Position = (usize, usize);

pub(super) struct Cursor<'a> {
    /// With no trailing blanks. An ignored line is empty, and so is one added after each file.
    lines: Vec<Text<'a>>,
    pub position: Position,
    /// Reading may not go past the end of the present line.
    pub confined: bool,
    /// The first line that the format ignores.
    ignored: Option<Span>,
}

impl<'a> Cursor<'a> {
    /// With `dedent`, the indentation that all lines share is dropped.
    pub fn new(
        sources: &'a Sources,
        texts: &[Span],
        ignored: &[(Regex, bool)],
        dedent: bool,
    ) -> Self {
        let mut lines: Vec<Text> = texts
            .iter()
            .flat_map(|&span| Text::new(sources, span).lines())
            .collect();
        if dedent {
            text::dedent(&mut lines);
        }
        let mut first_ignored = None;
        for line in lines.iter_mut().filter(|line| !line.text.is_empty()) {
            if ignored
                .iter()
                .any(|(pattern, unless)| pattern.is_match(line.text) != *unless)
            {
                first_ignored.get_or_insert(line.span);
                *line = line.slice(0..0);
            }
        }
        Self {
            lines,
            position: (0, 0),
            confined: false,
            ignored: first_ignored,
        }
    }

    /// What is left of the present line, unless the input is over.
    pub fn line(&self) -> Option<Text<'a>> {
        Some(self.lines.get(self.position.0)?.after(self.position.1))
    }

    /// What has been read of the present line.
    pub fn passed(&self) -> &'a str {
        self.lines
            .get(self.position.0)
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

    /// Goes past `text`, which lies in the present line.
    pub fn pass(&mut self, text: Text) {
        self.position.1 = text.span.end() - self.lines[self.position.0].span.start();
    }

    /// The last thing that was read; for reports of what should have come after it.
    pub fn last(&self) -> Span {
        let seen = &self.lines[..self.lines.len().min(self.position.0 + 1)];
        let line = seen
            .iter()
            .rfind(|line| !line.text.is_empty())
            .or(seen.first());
        line.map(|line| line.trimmed().span).unwrap_or_default()
    }

    /// The error for an input with nothing in it to read, if this is one. Its format is at `declared`.
    pub fn emptiness(&self, declared: Option<Span>) -> Option<Diagnostic> {
        let start = self
            .lines
            .first()
            .filter(|_| self.lines.iter().all(|line| line.text.is_empty()))?;
        let error = match self.ignored {
            Some(line) => Diagnostic::new(Code::InputEndsEarly, "every line of the input is ignored")
                .label(line, "taken for a title or a comment")
                .help("check that this is the right kind of file; the puzzle's `ignore` says which lines count"),
            None => Diagnostic::new(Code::InputEndsEarly, "the input is empty")
                .label(start.span, "expected a level")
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
        let between = self
            .lines
            .get(earlier.0..self.position.0)
            .unwrap_or_default();
        self.position.1 == 0 && between.iter().all(|line| line.text.is_empty())
    }

    /// Whether the present line is the first with anything on it.
    pub fn is_first(&self) -> bool {
        self.lines
            .iter()
            .take(self.position.0)
            .all(|line| line.text.is_empty())
    }
}
