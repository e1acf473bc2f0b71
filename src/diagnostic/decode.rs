//! Bytes as people save them, to text with plain line ends.

/// The first place where a file stops being text.
pub(super) struct Flaw {
    pub offset: usize,
    pub message: &'static str,
    pub help: &'static str,
}

/// Decodes UTF-8, UTF-16 or UTF-32. After a flaw the text holds only enough to show it.
pub(super) fn decode(bytes: Vec<u8>) -> (String, Option<Flaw>) {
    let (mut text, whole) = match bytes[..] {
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
    if whole && text.ends_with('\u{1A}') {
        text.pop();
    }
    let flaw = if let Some(offset) = text.find('\0') {
        text.truncate(offset + 1);
        Some(Flaw {
            offset,
            message: "this is a binary file, not text",
            help: "check the path; if it is the right file, save it as plain text",
        })
    } else if !whole {
        let offset = text.len();
        text.push(char::REPLACEMENT_CHARACTER);
        Some(Flaw {
            offset,
            message: "this file is not UTF-8 or UTF-16 text",
            help: "if it is text in an older encoding such as Windows-1252, save it again as UTF-8",
        })
    } else {
        None
    };
    (text, flaw)
}

/// The longest start of the bytes that decodes, and whether that was all of them.
type Decoded = (String, bool);

fn utf8(bytes: Vec<u8>) -> Decoded {
    match String::from_utf8(bytes) {
        Ok(text) => (text, true),
        Err(error) => {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            (String::from_utf8_lossy(valid).into_owned(), false)
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
    let whole = text.encode_utf16().count() * 2 == bytes.len();
    (text, whole)
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Decoded {
    let units = bytes.as_chunks().0.iter();
    let text: String = units
        .map_while(|&four| char::from_u32(unit(four)))
        .collect();
    let whole = text.chars().count() * 4 == bytes.len();
    (text, whole)
}
