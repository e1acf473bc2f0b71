//! Source texts and places in them.

use super::{Code, Diagnostic, decode::decode};
use std::sync::{Arc, OnceLock};

/// A text in a [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(u32);

/// A run of bytes in one source, on character boundaries. Spans order as the text reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(file: FileId, start: usize, end: usize) -> Self {
        Self {
            file,
            start: start as u32,
            end: end as u32,
        }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start()..self.end()
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self {
            end: last.end,
            ..self
        }
    }

    /// The `length` bytes that begin `offset` bytes into this span.
    pub fn part(self, offset: usize, length: usize) -> Self {
        Self::new(
            self.file,
            self.start() + offset,
            self.start() + offset + length,
        )
    }
}

/// One decoded file. Its lines end in `\n`, however it was saved.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let later = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(later).collect()
        })
    }

    /// The line that holds a byte, counted from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// A line without its end, counted from 0.
    pub fn line(&self, index: usize) -> &str {
        let rest = &self.text[self.line_starts()[index]..];
        rest.split('\n').next().unwrap_or(rest)
    }

    /// The line and the column of a byte, both from 1, the column in characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        (
            line + 1,
            self.text[self.line_starts()[line]..offset].chars().count() + 1,
        )
    }
}

/// Every text that a run has read. Clones share the texts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Arc<Source>>);

impl Sources {
    /// Decodes and keeps a file of at most `most` bytes.
    pub fn add(
        &mut self,
        name: &str,
        mut bytes: Vec<u8>,
        most: usize,
    ) -> Result<FileId, Diagnostic> {
        let oversized = bytes.len() > most;
        if oversized {
            bytes.truncate(100);
        }
        let (text, flaw) = decode(bytes);
        let file = FileId(self.0.len() as u32);
        let span = |at: usize| {
            Span::new(
                file,
                at,
                at + text[at..].chars().next().map_or(0, char::len_utf8),
            )
        };
        let result = match flaw {
            _ if oversized => Err(Diagnostic::new(Code::TooLarge, "this file is too large")
                .label(span(0), format!("the limit is {} MiB", most >> 20))
                .help("split it; long runs of levels belong in input files")),
            Some(flaw) => Err(Diagnostic::new(Code::Unreadable, flaw.message)
                .label(span(flaw.offset), "this is not a character")
                .help(flaw.help)),
            None => Ok(file),
        };
        self.0.push(Arc::new(Source {
            name: name.to_owned(),
            text,
            line_starts: OnceLock::new(),
        }));
        result
    }

    pub fn get(&self, file: FileId) -> &Arc<Source> {
        &self.0[file.0 as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.0.iter().map(|source| &**source)
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.0.len() as u32).map(FileId)
    }

    pub fn text(&self, span: Span) -> &str {
        &self.get(span.file).text[span.range()]
    }

    /// The span of a whole file.
    pub fn whole(&self, file: FileId) -> Span {
        Span::new(file, 0, self.get(file).text.len())
    }
}
