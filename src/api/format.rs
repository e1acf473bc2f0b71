//! The formatter.

use super::Error;
use crate::diagnostic::Sources;
use crate::limits;

/// The text of a puzzle in the style of `daedal fmt`, or else its syntax errors. Reports call it
/// `name`. Its lines end in `\n`, however it was saved.
///
/// ```
/// assert_eq!(daedal::format("mine", "var n:0..9")?, "var n: 0..9\n");
/// # Ok::<(), daedal::Error>(())
/// ```
pub fn format(name: &str, text: impl AsRef<[u8]>) -> Result<String, Error> {
    let mut sources = Sources::default();
    let file = sources.add(name, text.as_ref().into(), limits::PUZZLE_BYTES);
    file.map_err(|error| vec![error])
        .and_then(|file| crate::lang::format::format(file, &sources))
        .map_err(|errors| Error::new(errors, &sources))
}
