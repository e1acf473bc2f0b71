//! What the editor asks while a puzzle is being written.

use crate::Reply;
use crate::offsets::{Edit, Extent, byte_at};
use crate::workspace::{PUZZLE_NAME, Workspace};
use daedal::{Level, Place, Puzzle, Report};
use serde::Serialize;

/// The most levels of an input that the page offers to play.
const MOST_INPUT_LEVELS: usize = 500;

#[derive(Serialize)]
pub struct Shipped {
    name: &'static str,
    source: &'static str,
}

pub fn shipped() -> Vec<Shipped> {
    let texts = Puzzle::shipped_texts();
    texts
        .map(|(name, source)| Shipped { name, source })
        .collect()
}

/// All that is known of a text without searching.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    /// Whether the rules have no error. Some of the levels still may.
    is_sound: bool,
    title: Option<String>,
    problems: Vec<Problem>,
    levels: Vec<WrittenLevel>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Problem {
    #[serde(flatten)]
    extent: Extent,
    is_error: bool,
    code: &'static str,
    message: String,
    /// What is said at the place itself.
    label: Option<String>,
    help: Option<String>,
    /// The whole report, as the command prints it.
    report: String,
    fix: Option<Edit>,
}

#[derive(Serialize)]
struct WrittenLevel {
    name: String,
    #[serde(flatten)]
    extent: Extent,
}

pub fn check(workspace: &Workspace) -> Checked {
    let source = workspace.source();
    let problems = |reports: &[Report]| -> Vec<Problem> {
        let reports = reports.iter();
        reports.map(|report| problem(report, source)).collect()
    };
    let puzzle = match workspace.puzzle() {
        Ok(puzzle) => puzzle,
        Err(error) => {
            return Checked {
                problems: problems(error.reports()),
                ..Checked::default()
            };
        }
    };
    let levels = workspace.written_levels().into_iter().flatten();
    let errors = levels.filter_map(|level| level.as_ref().err());
    let mut all = problems(puzzle.warnings());
    all.extend(errors.flat_map(|error| problems(error.reports())));
    let texts = puzzle.level_texts().into_iter().zip(1..);
    let levels = texts.map(|(text, number)| WrittenLevel {
        name: text.name.map_or(format!("level {number}"), str::to_owned),
        extent: Extent::of_place(source, &text.place),
    });
    Checked {
        is_sound: true,
        title: puzzle.title().map(str::to_owned),
        problems: all,
        levels: levels.collect(),
    }
}

/// A report at its first place in this text. One that is only about a shipped file goes at the top.
fn problem(report: &Report, source: &str) -> Problem {
    let is_here = |place: &Place| place.file == PUZZLE_NAME;
    let label = report
        .labels()
        .into_iter()
        .find(|(place, _)| is_here(place));
    let fix = report.fix().filter(|(place, _)| is_here(place));
    Problem {
        extent: match &label {
            Some((place, _)) => Extent::of_place(source, place),
            None => Extent::of_bytes(source, 0..0),
        },
        is_error: report.is_error(),
        code: report.code(),
        message: report.message().into(),
        label: label.map(|(_, text)| text.into()),
        help: report.help().map(str::to_owned),
        report: report.to_string(),
        fix: fix.map(|(place, text)| Edit {
            extent: Extent::of_place(source, &place),
            insert: text.into(),
        }),
    }
}

/// The names of the input's first levels.
pub fn input_levels(workspace: &Workspace) -> Reply<Vec<String>> {
    let name = |(level, number): (&Result<Level, _>, usize)| match level {
        Ok(level) if level.name() != number.to_string() => level.name().to_owned(),
        _ => format!("input {number}"),
    };
    let levels = workspace.input_levels()?.iter().zip(1..=MOST_INPUT_LEVELS);
    Ok(levels.map(name).collect())
}

#[derive(Serialize)]
pub struct Completions {
    /// The word that is being typed.
    #[serde(flatten)]
    extent: Extent,
    offers: Vec<Offer>,
}

#[derive(Serialize)]
struct Offer {
    label: String,
    detail: String,
}

pub fn complete(source: &str, offset: usize) -> Option<Completions> {
    let found = daedal::completions(source, byte_at(source, offset));
    let extent = Extent::of_bytes(source, found.first()?.range.clone());
    let offers = found.into_iter().map(|completion| Offer {
        label: completion.label,
        detail: completion.detail,
    });
    Some(Completions {
        extent,
        offers: offers.collect(),
    })
}

#[derive(Serialize)]
pub struct Hover {
    #[serde(flatten)]
    extent: Extent,
    text: String,
}

pub fn hover(source: &str, offset: usize) -> Option<Hover> {
    let found = daedal::hover(source, byte_at(source, offset))?;
    Some(Hover {
        extent: Extent::of_bytes(source, found.range),
        text: found.text,
    })
}
