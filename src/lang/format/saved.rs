//! Saves a formatted text in the way that its file was saved.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// `text` with the byte-order mark, the encoding and the first line end of `original`.
pub(crate) fn save_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let (old, ..) = encoding.decode(original);
    let from_end = &old[old.find(['\r', '\n']).unwrap_or(old.len())..];
    let mut ends = ["\r\r\n", "\r\n", "\r"].into_iter();
    let text = text.replace(
        '\n',
        ends.find(|end| from_end.starts_with(end)).unwrap_or("\n"),
    );
    // `encoding_rs` reads UTF-16, but does not write it.
    let mut bytes = original[..mark].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.bytes());
    }
    bytes
}
