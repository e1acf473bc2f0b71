//! What the editor asks while a puzzle is being written.

use crate::offsets::{self, byte_at};
use crate::reports;
use crate::workspace::{Levels, Workspace};
use daedal::{Level, Puzzle, Report};
use daedal_protocol::{Checked, Completions, Hover, Offer, Shipped, WrittenLevel};

/// The most reports on the levels of one text.
const MOST_REPORTS: usize = 100;

pub fn shipped() -> Vec<Shipped> {
    let texts = Puzzle::shipped_texts().map(|(name, source)| Shipped {
        name: name.into(),
        source: source.into(),
    });
    texts.collect()
}

pub fn check(workspace: &Workspace) -> Checked {
    let puzzle = match workspace.puzzle() {
        Ok(puzzle) => puzzle,
        Err(error) => {
            return Checked {
                problems: reports::problems(error.reports(), workspace),
                ..Checked::default()
            };
        }
    };
    let all = [workspace.written_levels(), workspace.input_levels()];
    let all = all.into_iter().flatten().flat_map(level_reports);
    let all = puzzle.warnings().iter().chain(all);
    let texts = puzzle.level_texts().into_iter().zip(1..);
    let levels = texts.map(|(text, number)| WrittenLevel {
        name: text.name.map_or(format!("level {number}"), str::to_owned),
        extent: offsets::of_place(workspace.source(), &text.place),
    });
    let name = |(level, number): (&Result<Level, _>, usize)| match level {
        Ok(level) if level.name() != number.to_string() => level.name().to_owned(),
        _ => format!("input {number}"),
    };
    let input_levels = workspace.input_levels().into_iter().flatten().zip(1..);
    Checked {
        is_sound: true,
        title: puzzle.title().map(str::to_owned),
        problems: all.map(|it| reports::problem(it, workspace)).collect(),
        levels: levels.collect(),
        input_levels: input_levels.map(name).collect(),
    }
}

fn level_reports(levels: &Levels) -> impl Iterator<Item = &Report> {
    let reports = levels.iter().flat_map(|level| match level {
        Ok(level) => level.warnings(),
        Err(error) => error.reports(),
    });
    reports.take(MOST_REPORTS)
}

pub fn complete(workspace: &Workspace, offset: usize) -> Option<Completions> {
    let (source, find) = (workspace.source(), |name: &str| workspace.find(name));
    let found = daedal::completions_with(source, byte_at(source, offset), find);
    let extent = offsets::of_bytes(source, found.first()?.range.clone());
    let offers = found.into_iter().map(|completion| Offer {
        label: completion.label,
        detail: reports::for_page(&completion.detail),
    });
    Some(Completions {
        extent,
        offers: offers.collect(),
    })
}

pub fn hover(workspace: &Workspace, offset: usize) -> Option<Hover> {
    let (source, find) = (workspace.source(), |name: &str| workspace.find(name));
    let found = daedal::hover_with(source, byte_at(source, offset), find)?;
    Some(Hover {
        extent: offsets::of_bytes(source, found.range),
        text: reports::for_page(&found.text),
    })
}
