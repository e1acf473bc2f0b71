//! Places in a text as the library counts them, and as JavaScript does.

use daedal::Place;
use daedal_protocol::Extent;
use std::ops::Range;

pub fn of_bytes(text: &str, bytes: Range<usize>) -> Extent {
    let units = |end: usize| text[..text.floor_char_boundary(end)].encode_utf16().count();
    Extent {
        from: units(bytes.start),
        to: units(bytes.end),
    }
}

pub fn of_place(text: &str, place: &Place) -> Extent {
    of_bytes(text, bytes(text, place))
}

/// The bytes that a place covers.
pub fn bytes(text: &str, place: &Place) -> Range<usize> {
    let offset = |line: usize, column: usize| {
        let earlier = text.split_inclusive('\n').take(line - 1);
        let start: usize = earlier.map(str::len).sum();
        let before = text[start..].chars().take(column - 1);
        start + before.map(char::len_utf8).sum::<usize>()
    };
    offset(place.line, place.column)..offset(place.end_line, place.end_column)
}

/// The byte at which a text has had so many UTF-16 units.
pub fn byte_at(text: &str, units: usize) -> usize {
    let mut passed = 0;
    let is_beyond = |character: char| {
        passed += character.len_utf16();
        passed > units
    };
    text.find(is_beyond).unwrap_or(text.len())
}
