//! A slip in any use of a name or a keyword gives one error, on that line, that names what was meant.

use crate::diagnostic::FileId;
use crate::lang::syntax::token::{self, TokenKind};
use crate::shipped::PUZZLES;
use std::ops::Range;

/// The words of a file, those in the holes of its strings included.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for token in token::scan(FileId::default(), text).unwrap() {
        match token.kind {
            TokenKind::Word => found.push(token.span.range()),
            TokenKind::String => {
                for (at, _) in token.text.match_indices('{') {
                    let (start, hole) = (
                        token.span.start() + at + 1,
                        token.text[at + 1..].split('}').next().unwrap(),
                    );
                    found.extend(
                        words(hole)
                            .into_iter()
                            .map(|word| start + word.start..start + word.end),
                    );
                }
            }
            _ => {}
        }
    }
    found
}

/// `word` with a letter doubled, added or changed, or with two swapped.
fn slip(word: &str, turn: usize) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    let last = letters.len() - 1;
    match turn % 4 {
        0 if last >= 3 && letters[1] != letters[2] => letters.swap(1, 2),
        1 if last >= 3 => letters[last / 2] = if letters[last / 2] == 'q' { 'j' } else { 'q' },
        2 => letters.push('q'),
        _ => letters.push(letters[last]),
    }
    letters.into_iter().collect()
}

#[test]
fn every_word_of_every_shipped_puzzle() {
    let (mut tried, mut failures) = (0, Vec::new());
    for (name, text) in PUZZLES {
        let (outcome, sources) = super::check(text.as_bytes());
        let declares = |word: &Range<usize>| {
            let mut declared = outcome.index.entries.iter().map(|entry| entry.declared);
            text[..word.start].ends_with("\nsprite ")
                || declared.any(|span| {
                    span.range() == *word && sources.get(span.file).name == "trial.puzzle"
                })
        };
        for range in words(text).into_iter().filter(|word| !declares(word)) {
            tried += 1;
            let (word, line) = (
                &text[range.clone()],
                text[..range.start].matches('\n').count() + 1,
            );
            let wrong = slip(word, tried);
            let (outcome, sources) = super::check(
                [&text[..range.start], &wrong, &text[range.end..]]
                    .concat()
                    .as_bytes(),
            );
            let reports: Vec<_> = outcome
                .diagnostics
                .iter()
                .map(|report| report.to_json(&sources))
                .collect();
            let is_right = match &reports[..] {
                [only] => only["line"] == line && only["fix"]["text"] == word,
                _ => false,
            };
            if !is_right {
                let said: Vec<_> = outcome
                    .diagnostics
                    .iter()
                    .map(|report| (&report.message, &report.help))
                    .collect();
                failures.push(format!("{name}:{line}: {word} as {wrong}: {said:?}"));
            }
        }
    }
    assert!(tried > 1000, "only {tried} words were tried");
    assert!(
        failures.is_empty(),
        "{} of {tried}:\n{}",
        failures.len(),
        failures.join("\n")
    );
}
