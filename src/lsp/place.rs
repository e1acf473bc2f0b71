//! Places as the protocol writes them: URIs, and lines with columns in UTF-16 units.

use daedal::Place;
use lsp_types::{Position, Range, Uri};
use std::path::{Path, PathBuf};

pub(super) fn range(place: Place) -> Range {
    let position = |line: usize, column: usize| Position::new(line as u32 - 1, column as u32 - 1);
    let (column, end_column) = place.utf16_columns;
    Range::new(
        position(place.line, column),
        position(place.end_line, end_column),
    )
}

/// The byte at a position. One past the end of its line or of the text is taken to be at that end.
pub(super) fn offset(text: &str, position: Position) -> usize {
    let earlier = text.split_inclusive('\n').take(position.line as usize);
    let start: usize = earlier.map(str::len).sum();
    let mut units = position.character as usize;
    let passed = text[start..].chars().map_while(|character| {
        units = units.checked_sub(character.len_utf16())?;
        (character != '\n').then_some(character.len_utf8())
    });
    start + passed.sum::<usize>()
}

/// The path of a `file` URI on this machine.
pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    let rest = uri.as_str().strip_prefix("file:")?;
    let rest = rest
        .strip_prefix("//localhost")
        .or(rest.strip_prefix("//"))
        .unwrap_or(rest);
    let mut parts = rest.split('%');
    let mut bytes = Vec::from(parts.next().filter(|first| first.starts_with('/'))?);
    for part in parts {
        let (code, plain) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(code, 16).ok()?);
        bytes.extend(plain.bytes());
    }
    let path = String::from_utf8(bytes).ok()?;
    // There the path begins with its drive.
    Some(if cfg!(windows) {
        path[1..].into()
    } else {
        path.into()
    })
}

pub(super) fn uri_of(path: &Path) -> Option<Uri> {
    let mut path = path.display().to_string();
    if cfg!(windows) {
        path = format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/"));
    }
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~:".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!("file://{}", path.bytes().map(encode).collect::<String>())
        .parse()
        .ok()
}
