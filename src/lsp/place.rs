//! Places as the protocol writes them: URIs, and lines with columns in UTF-16 units.

use crate::diagnostic::{Source, Span};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub(super) fn position(source: &Source, offset: usize) -> Value {
    let line = source.line_of(offset);
    json!({ "line": line, "character": source.text[source.line_starts()[line]..offset].encode_utf16().count() })
}

pub(super) fn range(source: &Source, span: Span) -> Value {
    json!({ "start": position(source, span.start()), "end": position(source, span.end()) })
}

/// The byte at a position. One past the end of its line or of the text is taken to be at that end.
pub(super) fn offset(source: &Source, position: &Value) -> Option<usize> {
    let (line, mut units) = (
        usize::try_from(position["line"].as_u64()?).ok()?,
        position["character"].as_u64()?,
    );
    let Some(start) = source.line_starts().get(line) else {
        return Some(source.text.len());
    };
    let passed = source.line(line).chars().map_while(|character| {
        units = units.checked_sub(character.len_utf16() as u64)?;
        Some(character.len_utf8())
    });
    Some(start + passed.sum::<usize>())
}

/// Whether a cursor at `offset` is in `span`, or at either end of it.
pub(super) fn touches(span: Span, offset: usize) -> bool {
    (span.start()..=span.end()).contains(&offset)
}

/// The path of a `file` URI on this machine.
pub(super) fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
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

pub(super) fn uri_of(path: &Path) -> String {
    let mut path = path.display().to_string();
    if cfg!(windows) {
        path = format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/"));
    }
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~:".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!("file://{}", path.bytes().map(encode).collect::<String>())
}
