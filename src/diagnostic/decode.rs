//! Bytes as people save them, to text with plain line ends.

/// The text of a file, and whether each byte of it was part of a character.
pub(super) struct Decoded {
    /// Whatever was no character is U+FFFD here.
    pub text: String,
    pub is_whole: bool,
}

/// Decodes UTF-8, or UTF-16 that begins with its byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> Decoded {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    let mut text = text.into_owned();
    if text.contains('\r') {
        text = text
            .replace("\r\r\n", "\n")
            .replace("\r\n", "\n")
            .replace('\r', "\n");
    }
    // DOS editors end a file with Ctrl-Z.
    if text.ends_with('\u{1A}') {
        text.pop();
    }
    Decoded {
        text,
        is_whole: !has_errors,
    }
}
