//! Matches the labels of a state's moves against written text.

use super::Ending;
use crate::diagnostic::printable;
use crate::lang::input::text::runs;
use crate::reference::{Instance, Machine};

/// Each action's label in the loaded state, as it is printed. One that has none there is left out.
pub(super) fn labels(machine: &mut Machine) -> Vec<(usize, String)> {
    let actions = 0..machine.instance.actions.len();
    actions
        .filter_map(|action| Some((action, printable(&machine.label(action).ok()?))))
        .collect()
}

/// `text` with its runs written out. A count repeats a whole word if that is a label, so `2NE` is not `N NE`.
pub(super) fn expand_runs(
    instance: &Instance,
    text: &str,
) -> Result<Option<String>, runs::TooLong> {
    let labels = labels(&mut Machine::new(instance));
    let grouped = text.split_inclusive(is_separator).map(|word| {
        let after_count = word.trim_start_matches(|character: char| character.is_ascii_digit());
        let label = after_count.trim_end_matches(is_separator);
        match labels.iter().any(|(_, known)| known == label) {
            true => format!("{}({label} )", &word[..word.len() - after_count.len()]),
            false => word.into(),
        }
    });
    runs::decode(&grouped.collect::<String>(), |_| true)
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ','
}

/// Where the next move begins, from `at` on, and the actions whose labels stand there, with their ends.
pub(super) fn matches(
    text: &str,
    mut at: usize,
    labels: &[(usize, String)],
) -> (usize, Vec<(usize, usize)>) {
    loop {
        at = text.len() - text[at..].trim_start().len();
        let end_of = |label: &str| {
            let rest = label
                .split_whitespace()
                .try_fold(&text[at..], |rest, word| {
                    rest.trim_start().strip_prefix(word)
                });
            rest.map(|rest| text.len() - rest.len())
        };
        let mut found: Vec<_> = labels
            .iter()
            .filter_map(|(action, label)| Some((*action, end_of(label)?)))
            .collect();
        if text[at..].starts_with(',') && found.iter().all(|&(_, end)| end == at) {
            at += 1;
            continue;
        }
        // A whole word that is a label is never read as two: `NE` is not `N` and then `E`.
        let ends_word = |end: usize| text[end..].chars().next().is_none_or(is_separator);
        let begins_word = text[..at].chars().next_back().is_none_or(is_separator);
        if begins_word && found.iter().any(|&(_, end)| end > at && ends_word(end)) {
            found.retain(|&(_, end)| end == at || ends_word(end));
        }
        return (at, found);
    }
}

/// What to make of text that begins with no label, and where the offending part ends.
pub(super) fn stranger(text: &str, at: usize, labels: &[(usize, String)]) -> (Ending, usize) {
    let rest = &text[at..];
    let like = |label: &str| {
        let mut rest = rest;
        for (is_number, run) in digit_runs(label.trim()) {
            let after_number =
                rest.trim_start_matches(|character: char| character.is_ascii_digit());
            rest = if is_number {
                Some(after_number).filter(|after| after.len() < rest.len())
            } else {
                rest.strip_prefix(run)
            }?;
        }
        Some(text.len() - rest.len()).filter(|&end| end > at)
    };
    match labels.iter().filter_map(|(_, label)| like(label)).max() {
        Some(end) => (Ending::Elsewhere, end),
        None => (Ending::Unknown, word_end(text, at)),
    }
}

pub(super) fn word_end(text: &str, at: usize) -> usize {
    text[at..]
        .find(char::is_whitespace)
        .map_or(text.len(), |length| at + length)
}

/// Whether the word goes on at `end` with what is no label, as `North` does after `N`.
pub(super) fn runs_into_nonsense(text: &str, end: usize, labels: &[(usize, String)]) -> bool {
    text[end..].starts_with(|next| !is_separator(next))
        && matches(text, end, labels)
            .1
            .iter()
            .all(|&(_, further)| further == end)
        && stranger(text, end, labels).0 == Ending::Unknown
}

/// Splits text into runs of digits and runs of anything else, and says which are digits.
fn digit_runs(mut text: &str) -> impl Iterator<Item = (bool, &str)> {
    std::iter::from_fn(move || {
        let is_number = text.chars().next()?.is_ascii_digit();
        let end = text
            .find(|character: char| character.is_ascii_digit() != is_number)
            .unwrap_or(text.len());
        let run;
        (run, text) = text.split_at(end);
        Some((is_number, run))
    })
}
