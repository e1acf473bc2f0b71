//! The library's reports as the page shows them: in their places, and with advice that can be
//! followed where there is no command line.

use crate::offsets;
use crate::workspace::{INPUT_NAME, PUZZLE_NAME, Workspace};
use daedal::{Place, Report};
use daedal_protocol::{Edit, Problem};
use std::fmt::Display;

/// Advice for the command line that the page has its own form of.
const REWORDINGS: [(&str, &str); 10] = [
    (
        "allow more with `--time-limit`",
        "choose a longer time limit",
    ),
    (
        "allow more with `--memory-limit`",
        "the page allows a search no more memory",
    ),
    ("`daedal solve --why` says", "Solve, under Understand, says"),
    ("`daedal solve` gives", "Solve, under Understand, gives"),
    ("what `daedal test` checks", "what is checked"),
    ("`--set` or a level's `with`", "a level's `with`"),
    (
        "give a path from this file's folder, or a name from `daedal list`",
        "name an example from the menu, or open both files together",
    ),
    (
        "name the puzzle before it: `daedal solve PUZZLE INPUT`",
        "put it under Input",
    ),
    ("check the path; if it is the right file, ", ""),
    ("<shipped>/", ""),
];

/// A report or an explanation, less any advice that needs a flag or a command.
pub fn for_page(text: &impl Display) -> String {
    let text = text.to_string();
    let lines: Vec<String> = text.split('\n').filter_map(line_for_page).collect();
    lines.join("\n")
}

fn line_for_page(line: &str) -> Option<String> {
    // Behind the bar stands the user's own text.
    if line.contains('│') {
        return Some(line.into());
    }
    let reword = |line: String, (old, new): &(&str, &str)| line.replace(old, new);
    let line = REWORDINGS.iter().fold(line.to_owned(), reword);
    let heading = ["  help: ", "  note: "]
        .into_iter()
        .find(|it| line.starts_with(it));
    match heading {
        Some(heading) => Some(heading.to_owned() + &usable_clauses(&line[heading.len()..])?),
        None => Some(line.replace(", which `--json` lists", "")),
    }
}

fn usable_clauses(advice: &str) -> Option<String> {
    let needs_command = |clause: &str| {
        let mut quoted = clause.split('`').skip(1).step_by(2);
        let is_flag = |word: &str| word.len() > 2 && word.starts_with("--");
        quoted.any(|code| code.starts_with("daedal ") || code.split(' ').any(is_flag))
    };
    let clauses = advice
        .split("; ")
        .flat_map(|it| it.split(", and meanwhile "));
    let usable: Vec<&str> = clauses.filter(|clause| !needs_command(clause)).collect();
    (!usable.is_empty()).then(|| usable.join("; "))
}

pub fn problems(reports: &[Report], workspace: &Workspace) -> Vec<Problem> {
    let problem = |report| problem(report, workspace);
    reports.iter().map(problem).collect()
}

/// A report at its first place in the rules or the input. One that is only about a used file goes
/// at the top of the rules.
pub fn problem(report: &Report, workspace: &Workspace) -> Problem {
    let is_on_page = |place: &Place| [PUZZLE_NAME, INPUT_NAME].contains(&place.file);
    let label = report
        .labels()
        .into_iter()
        .find(|(place, _)| is_on_page(place));
    let file = label.map_or(PUZZLE_NAME, |(place, _)| place.file);
    let text = match file {
        INPUT_NAME => workspace.input(),
        _ => workspace.source(),
    };
    let fix = report.fix().filter(|(place, _)| place.file == file);
    Problem {
        is_in_input: file == INPUT_NAME,
        extent: match &label {
            Some((place, _)) => offsets::of_place(text, place),
            None => offsets::of_bytes(text, 0..0),
        },
        is_error: report.is_error(),
        code: report.code().into(),
        message: report.message().into(),
        label: label.map(|(_, text)| text.into()),
        help: (report.help()).and_then(|help| usable_clauses(&for_page(&help))),
        report: for_page(report),
        fix: fix.map(|(place, insert)| Edit {
            extent: offsets::of_place(text, &place),
            insert: insert.into(),
        }),
    }
}
