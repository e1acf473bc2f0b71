//! Pieces of input that know their place, and how they divide into lines and cells.

use crate::diagnostic::{Sources, Span};
use crate::rules::Rules;

/// Some input, with its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Text<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Text<'a> {
    pub fn new(sources: &'a Sources, span: Span) -> Self {
        Self {
            text: sources.text(span),
            span,
        }
    }

    pub fn slice(self, range: std::ops::Range<usize>) -> Self {
        Self {
            span: self.span.part(range.start, range.len()),
            text: &self.text[range],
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

    /// Its lines, with no trailing blanks, and an empty one to end them.
    pub fn lines(self) -> impl Iterator<Item = Text<'a>> {
        let mut next = 0;
        let lines = self.text.split('\n').map(move |line| {
            // Files joined with `cat` keep their byte-order marks.
            let mark = if line.starts_with('\u{FEFF}') { 3 } else { 0 };
            let (start, kept) = (
                next + mark,
                line[mark..].trim_end_matches([' ', '\t', '\x0C']),
            );
            next += line.len() + 1;
            self.slice(start..start + kept.len())
        });
        lines.chain([self.after(self.text.len())])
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
