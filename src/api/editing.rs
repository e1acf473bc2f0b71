//! Help with a puzzle's text while it is being written.

use super::{Document, Error, File};
use crate::diagnostic::Sources;
use crate::limits;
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
    completions_with(text, offset, |_| None)
}

/// Like [`completions`], but `find` is asked first for the text of whatever a `use` names.
pub fn completions_with(
    text: &str,
    offset: usize,
    find: impl Fn(&str) -> Option<Vec<u8>>,
) -> Vec<Completion> {
    document(text, &find).completions(offset, Vec::new)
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
    hover_with(text, offset, |_| None)
}

/// Like [`hover`], but `find` is asked first for the text of whatever a `use` names.
pub fn hover_with(
    text: &str,
    offset: usize,
    find: impl Fn(&str) -> Option<Vec<u8>>,
) -> Option<Hover> {
    document(text, &find).hover(offset, false)
}

/// The text of a file, as the library reads any puzzle or input. Reports call it `name`.
///
/// ```
/// assert_eq!(daedal::decode("mine", b"; caf\xE9\r\n@.X")?, "; caf\u{FFFD}\n@.X");
/// assert!(daedal::decode("picture", b"\x89PNG\0").is_err());
/// # Ok::<(), daedal::Error>(())
/// ```
pub fn decode(name: &str, bytes: impl AsRef<[u8]>) -> Result<String, Error> {
    let mut sources = Sources::default();
    match sources.add(name, bytes.as_ref().into(), limits::INPUT_BYTES) {
        Ok(file) => Ok(sources.get(file).text.clone()),
        Err(error) => Err(Error::new([error], &sources)),
    }
}

fn document(text: &str, find: &dyn Fn(&str) -> Option<Vec<u8>>) -> Document {
    // Decoding would drop these, and every later place would move.
    let kept = text.replace("\r\n", " \n").replace('\u{FEFF}', "   ");
    Document::new(File::new("puzzle", kept), &|_, name| {
        Some(Ok(File::new(name, find(name)?)))
    })
}
