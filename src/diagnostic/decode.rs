//! Bytes as people save them, to text with plain line ends.

/// The text of a file, and whether each byte of it was part of a character.
pub(super) struct Decoded {
    /// Whatever was no character is U+FFFD here.
    pub text: String,
    pub is_whole: bool,
}

/// Decodes UTF-8, or UTF-16 or UTF-32 where the first bytes show that.
pub(super) fn decode(bytes: Vec<u8>) -> Decoded {
    let Decoded { mut text, is_whole } = match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] => utf32(&bytes, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, ..] => utf32(&bytes, u32::from_be_bytes),
        [0xFF, 0xFE, ..] | [9..=126, 0, 9..=126, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 9..=126, 0, 9..=126, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    };
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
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
    Decoded { text, is_whole }
}

fn utf8(bytes: Vec<u8>) -> Decoded {
    match String::from_utf8(bytes) {
        Ok(text) => Decoded {
            text,
            is_whole: true,
        },
        Err(error) => Decoded {
            text: String::from_utf8_lossy(error.as_bytes()).into_owned(),
            is_whole: false,
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded {
    let (units, rest) = bytes.as_chunks();
    let characters = char::decode_utf16(units.iter().map(|&pair| unit(pair)));
    collect(characters.map(Result::ok), rest)
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Decoded {
    let (units, rest) = bytes.as_chunks();
    collect(units.iter().map(|&four| char::from_u32(unit(four))), rest)
}

/// `rest` is the bytes at the end that were too few for a character.
fn collect(characters: impl Iterator<Item = Option<char>>, rest: &[u8]) -> Decoded {
    let mut is_whole = true;
    let text = characters
        .chain(rest.first().map(|_| None))
        .inspect(|character| is_whole &= character.is_some())
        .map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect();
    Decoded { text, is_whole }
}
