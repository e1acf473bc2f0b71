//! Pieces of input that know their place, and how they divide into lines and cells.

pub(super) mod cursor;
pub(super) mod lines;
pub(super) mod notes;
pub(crate) mod runs;
pub(super) mod titles;
pub(super) mod undecoded;

use crate::diagnostic::{Sources, Span};
use crate::model::rules::Rules;

/// Some input, with its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Text<'a> {
    pub text: &'a str,
    pub span: Span,
    /// Whether `text` is what the source holds at `span`. If not, it was made from that, and every
    /// part of it has the same span.
    pub is_verbatim: bool,
}

impl<'a> Text<'a> {
    pub fn new(sources: &'a Sources, span: Span) -> Self {
        Self {
            text: sources.text(span),
            span,
            is_verbatim: true,
        }
    }

    /// `text`, which was made from this. It keeps its exact place if it is a part of this.
    pub fn rewritten(self, text: &'a str) -> Self {
        match self.text.find(text) {
            Some(start) => self.slice(start..start + text.len()),
            None => Self {
                text,
                span: self.span,
                is_verbatim: false,
            },
        }
    }

    pub fn slice(self, range: std::ops::Range<usize>) -> Self {
        Self {
            span: match self.is_verbatim {
                true => self.span.part(range.start, range.len()),
                false => self.span,
            },
            text: &self.text[range],
            is_verbatim: self.is_verbatim,
        }
    }

    pub fn after(self, bytes: usize) -> Self {
        self.slice(bytes..self.text.len())
    }

    /// The bytes of blank at its start.
    pub fn indent(self) -> usize {
        self.text.len() - self.text.trim_start_matches([' ', '\t']).len()
    }

    pub fn trimmed(self) -> Self {
        self.after(self.indent())
    }

    /// Its first run of characters that `belongs` accepts.
    pub fn run(self, belongs: impl Fn(char) -> bool) -> Self {
        self.slice(
            0..self
                .text
                .find(|character| !belongs(character))
                .unwrap_or(self.text.len()),
        )
    }

    /// Its words, which blanks or commas separate.
    pub fn words(mut self) -> impl Iterator<Item = Text<'a>> {
        let separates = |character| matches!(character, ' ' | '\t' | ',');
        std::iter::from_fn(move || {
            self = self.trimmed();
            self = self
                .after(usize::from(self.text.starts_with(',')))
                .trimmed();
            // A second comma stands for the value that is missing before it.
            let word = if self.text.starts_with(',') {
                self.slice(0..1)
            } else {
                self.run(|character| !separates(character))
            };
            self = self.after(word.text.len());
            (!word.text.is_empty()).then_some(word)
        })
    }

    /// Its characters, less the invisible mark that may follow an emoji.
    pub fn characters(self) -> impl Iterator<Item = Text<'a>> {
        let visible = self
            .text
            .char_indices()
            .filter(|(_, character)| *character != '\u{FE0F}');
        visible.map(move |(at, character)| self.slice(at..at + character.len_utf8()))
    }

    /// The cells of a row of a grid.
    pub fn cells(self, rules: &Rules) -> Box<dyn Iterator<Item = Text<'a>> + 'a> {
        if rules.grid.spaced {
            Box::new(self.words())
        } else {
            Box::new(self.characters())
        }
    }

    /// The lines of a whole file, and an empty one to end them.
    pub fn lines(self) -> impl Iterator<Item = Text<'a>> {
        self.split_lines().chain([self.after(self.text.len())])
    }

    /// What stands between its line ends, with no trailing blanks.
    pub fn split_lines(self) -> impl Iterator<Item = Text<'a>> {
        let mut next = 0;
        self.text.split('\n').map(move |line| {
            // Files joined with `cat` keep their byte-order marks.
            let mark = if line.starts_with('\u{FEFF}') { 3 } else { 0 };
            let (start, kept) = (
                next + mark,
                line[mark..].trim_end_matches([' ', '\t', '\x0C']),
            );
            next += line.len() + 1;
            self.slice(start..start + kept.len())
        })
    }
}

/// Drops the indentation that all `lines` share.
pub(crate) fn dedent(lines: &mut [Text]) {
    let margin = lines
        .iter()
        .filter(|line| !line.text.is_empty())
        .map(|line| line.indent())
        .min()
        .unwrap_or(0);
    lines
        .iter_mut()
        .for_each(|line| *line = line.after(margin.min(line.text.len())));
}
