//! Source texts and places in them.

use super::{
    Code, Diagnostic,
    decode::{Decoded, decode},
};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// A text in a [`Sources`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(crate) struct FileId(u32);

/// A run of bytes in one source, on character boundaries. Spans order as the text reads.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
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
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// Whether all of it was text. If not, U+FFFD stands for what was not.
    is_whole: bool,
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
    pub fn add(&mut self, name: &str, bytes: Vec<u8>, most: usize) -> Result<FileId, Diagnostic> {
        let file = FileId(self.0.len() as u32);
        self.0.push(Arc::new(Source {
            name: name.to_owned(),
            text: String::new(),
            is_whole: true,
            line_starts: OnceLock::new(),
        }));
        self.extend(file, bytes, most).map(|_| file)
    }

    /// Decodes whole lines and adds them to a file, which may grow to `most` bytes. Gives their place.
    pub fn extend(
        &mut self,
        file: FileId,
        mut bytes: Vec<u8>,
        most: usize,
    ) -> Result<Span, Diagnostic> {
        let source = Arc::make_mut(&mut self.0[file.0 as usize]);
        let start = source.text.len();
        let is_oversized = start + bytes.len() > most;
        if is_oversized {
            bytes.truncate(100);
        }
        let Decoded { mut text, is_whole } = decode(&bytes);
        let first_nul = text.find('\0');
        text.truncate(first_nul.map_or(text.len(), |at| at + 1));
        if let Some(starts) = source.line_starts.get_mut() {
            starts.extend(text.match_indices('\n').map(|(at, _)| start + at + 1));
        }
        source.is_whole &= is_whole;
        match start {
            0 => source.text = text,
            _ => source.text += &text,
        }
        let added = Span::new(file, start, source.text.len());
        let character = |at: usize| {
            added.part(
                at,
                source.text[start + at..]
                    .chars()
                    .next()
                    .map_or(0, char::len_utf8),
            )
        };
        match first_nul {
            _ if is_oversized => Err(Diagnostic::new(Code::TooLarge, "this file is too large")
                .label(character(0), format!("the limit is {} MiB", most >> 20))
                .help("split it; long runs of levels belong in input files")),
            Some(at) => Err(Diagnostic::new(
                Code::Unreadable,
                "this is a binary file, not UTF-8 or UTF-16 text",
            )
            .label(character(at), "this is not a character")
            .help("check the path; if it is the right file, save it as plain text in UTF-8")),
            None => Ok(added),
        }
    }

    /// The error for the first bytes in `span` that were not text, if there were any.
    pub fn undecoded(&self, span: Span) -> Option<Diagnostic> {
        const MARK: char = char::REPLACEMENT_CHARACTER;
        if self.get(span.file).is_whole {
            return None;
        }
        let place = span.part(self.text(span).find(MARK)?, MARK.len_utf8());
        Some(
            Diagnostic::new(Code::Unreadable, "this file is not UTF-8 or UTF-16 text")
                .label(place, "this is not a character")
                .help("if it is text in an older encoding such as Windows-1252, save it again as UTF-8"),
        )
    }

    pub fn get(&self, file: FileId) -> &Arc<Source> {
        &self.0[file.0 as usize]
    }

    /// Whether one is a clone of the other.
    pub fn is_same(&self, other: &Self) -> bool {
        self.0
            .iter()
            .map(Arc::as_ptr)
            .eq(other.0.iter().map(Arc::as_ptr))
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
