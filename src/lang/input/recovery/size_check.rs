//! Refuses an input that is too large, where that can be told without reading it.

use crate::diagnostic::{Code, Diagnostic, Sources, Span};
use crate::limits;
use crate::model::rules::{Format, FormatStep, Reading, Rules, any_step};

/// What the levels of a simple format can be counted by.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Line,
    /// A run of lines with none blank.
    Paragraph,
}

/// The error for `texts`, if they have too many lines or plainly too many levels.
pub(crate) fn refusal(rules: &Rules, sources: &Sources, texts: &[Span]) -> Option<Diagnostic> {
    let bytes: usize = texts.iter().map(|text| text.range().len()).sum();
    let lines = || {
        texts
            .iter()
            .flat_map(|text| sources.text(*text).split('\n'))
    };
    let too_many = |limit: usize, what: &str| {
        Diagnostic::new(
            Code::TooLarge,
            format!("this input has more than {limit} {what}"),
        )
        .label(texts[0].part(0, 0), "it begins here")
        .help("split it")
    };
    if bytes > limits::LINES && lines().count() - texts.len() > limits::LINES {
        return Some(too_many(limits::LINES, "lines"));
    }
    // A level takes at least a character and a line end.
    let unit = unit(rules).filter(|_| bytes > 2 * limits::LEVELS)?;
    let (mut levels, mut follows_blank) = (0, true);
    for line in lines() {
        let is_blank = line
            .trim_matches(|character: char| character.is_whitespace() || character == ',')
            .is_empty();
        levels += usize::from(!is_blank && (unit == Unit::Line || follows_blank));
        follows_blank = is_blank;
    }
    (levels > limits::LEVELS).then(|| too_many(limits::LEVELS, "levels"))
}

/// The unit of input of which the format makes at least one level each, if it has one.
fn unit(rules: &Rules) -> Option<Unit> {
    let bare = Format::bare_grids();
    let format = rules.format.as_ref().unwrap_or(&bare);
    let [
        FormatStep {
            reading:
                Reading::Repeat {
                    count: None,
                    until: None,
                    by_line,
                    body,
                },
            ..
        },
    ] = &format.steps[..]
    else {
        return None;
    };
    let readings: Vec<&Reading> = body.iter().map(|step| &step.reading).collect();
    let always_makes_one = readings
        .iter()
        .any(|reading| matches!(reading, Reading::Level));
    let reads_grid = any_step(body, |reading| matches!(reading, Reading::Grid(_)));
    match readings[..] {
        _ if !always_makes_one
            || !format.line_rules.is_empty()
            || format.ignores_notes.is_some() =>
        {
            None
        }
        // A grid in `each line` may go on over several lines.
        _ if *by_line && reads_grid => Some(Unit::Paragraph),
        _ if *by_line => Some(Unit::Line),
        [Reading::Grid(grid), Reading::Level]
            if grid.extents.iter().all(Option::is_none) && !rules.grid.layered =>
        {
            Some(Unit::Paragraph)
        }
        _ => None,
    }
}
