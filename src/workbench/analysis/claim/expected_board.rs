//! Compares a board that an `expect` draws with the one that play has reached.

use crate::model::rules::Rules;

/// The first row, from 1, in which two drawings differ. Margins do not count, and nor does which of
/// a tile's spellings is used.
pub(super) fn first_difference(rules: &Rules, expected: &str, found: &str) -> Option<usize> {
    let (expected, found) = (cells(rules, expected), cells(rules, found));
    let rows = expected.len().max(found.len());
    (0..rows)
        .find(|&row| expected.get(row) != found.get(row))
        .map(|row| row + 1)
}

/// The cells of each row, each in its usual spelling.
fn cells(rules: &Rules, drawing: &str) -> Vec<Vec<String>> {
    let lines = drawing.trim_end().lines().map(str::trim_end);
    let lines: Vec<&str> = lines.skip_while(|line| line.is_empty()).collect();
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines
        .iter()
        .filter(|line| !line.is_empty())
        .map(indent)
        .min()
        .unwrap_or(0);
    let row = |line: &&str| {
        let line = line.get(margin..).unwrap_or_default();
        let written: Vec<&str> = match rules.grid.spaced {
            true => line.split_whitespace().collect(),
            false => line.split_inclusive(|_| true).collect(),
        };
        let mut row: Vec<String> = written.into_iter().map(|cell| usual(rules, cell)).collect();
        while row.pop_if(|cell| cell == " ").is_some() {}
        row
    };
    lines.iter().map(row).collect()
}

/// The symbols of a range, such as digits, are not spellings of one thing.
fn usual(rules: &Rules, written: &str) -> String {
    let spelling = rules
        .symbol_written(written)
        .and_then(|symbol| rules.spelling(symbol));
    match spelling.filter(|spelling| spelling.piece.is_none() && spelling.first == spelling.last) {
        Some(spelling) => crate::model::rules::symbol_text(rules.tiles[spelling.tile].symbol),
        None => written.to_owned(),
    }
}
