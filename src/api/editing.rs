//! Help with a puzzle's text while it is being written.

use crate::lang::editor::{self, Analysis, Paragraph};
use std::ops::Range;

/// A word that may be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The bytes of the text that it replaces.
    pub range: Range<usize>,
    /// The word.
    pub label: String,
    /// What it is: `keyword`, `constant`, `attribute`, or a sort of declaration such as `tile`.
    pub kind: &'static str,
    /// A few words about it.
    pub detail: String,
}

/// What there is to say about some of a puzzle's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    /// The bytes of the text that it is about.
    pub range: Range<usize>,
    /// Plain text, with a blank line between paragraphs.
    pub text: String,
}

/// What may be typed at the byte `offset` of a puzzle's text, the likeliest first. The text may
/// have errors. The words are not sifted by what has been typed so far.
///
/// ```
/// let text = "var fuel: 0..9\ngoal fu";
/// let first = &daedal::completions(text, text.len())[0];
/// assert_eq!((first.label.as_str(), first.kind, &text[first.range.clone()]), ("fuel", "var", "fu"));
/// ```
pub fn completions(text: &str, offset: usize) -> Vec<Completion> {
    let Some((analysis, cursor)) = analyse(text, offset) else {
        return Vec::new();
    };
    let (span, suggestions) = editor::complete(&analysis, cursor, Vec::new);
    let completions = suggestions.into_iter().map(|suggestion| Completion {
        range: span.range(),
        label: suggestion.word,
        kind: suggestion.kind.words(),
        detail: suggestion.detail,
    });
    completions.collect()
}

/// Describes the name, keyword or cell of a level at the byte `offset` of a puzzle's text.
///
/// ```
/// let text = "var fuel: 0..9\r\ngoal fuel == 9";
/// let hover = daedal::hover(text, 22).unwrap();
/// assert_eq!(&text[hover.range], "fuel");
/// assert!(hover.text.contains("var fuel: 0..9"));
/// ```
pub fn hover(text: &str, offset: usize) -> Option<Hover> {
    let (analysis, cursor) = analyse(text, offset)?;
    let (span, paragraphs) = editor::hover(&analysis, cursor)?;
    Some(Hover {
        range: span.range(),
        text: Paragraph::plain(&paragraphs),
    })
}

/// The check of a text, and the start of the character at `offset`.
fn analyse(text: &str, offset: usize) -> Option<(Analysis, usize)> {
    // Decoding would drop these, and every later place would move.
    let kept = text.replace("\r\n", " \n").replace('\u{FEFF}', "   ");
    let analysis = Analysis::new("puzzle", kept.into_bytes(), &|_, _| None);
    let cursor = analysis
        .sources
        .iter()
        .next()?
        .text
        .floor_char_boundary(offset);
    Some((analysis, cursor))
}
