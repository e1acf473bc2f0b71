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

/// The same, as the file's new contents: in its encoding, and with its byte-order mark and line
/// ends. A file that needs no formatting is given back as it is.
///
/// ```
/// assert_eq!(daedal::format_file("mine", b"var n:0..9\r\n")?, b"var n: 0..9\r\n");
/// # Ok::<(), daedal::Error>(())
/// ```
pub fn format_file(name: &str, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let formatted = format(name, bytes)?;
    Ok(match formatted == super::decode(name, bytes)? {
        true => bytes.into(),
        false => crate::lang::format::save_like(bytes, &formatted),
    })
}
