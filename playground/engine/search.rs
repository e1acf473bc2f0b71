//! The requests that search, and so may take long.

use crate::host::{self, send};
use crate::workspace::{Levels, Workspace};
use crate::{Outcome, reports};
use daedal::{Answer, Error, Level, Number, Options, Reason, Totals};
use daedal_protocol::{
    Batch, Claim, Closing, Ending, Finding, Item, Job, Limits, Message, Progress, Ruling, Solution,
    Verdict,
};
use std::sync::Arc;
use std::time::Duration;

pub fn options(limits: &Limits) -> Options {
    let mut options = Options::default();
    options.time_limit = Some(Duration::from_millis(limits.milliseconds.into()));
    options.memory_limit = limits.bytes;
    options.threads = 1;
    options.cancel = Some(Arc::clone(&host::STOP));
    options.on_progress(|progress| {
        send(&Message::Progress(Progress {
            expanded: progress.expanded as f64,
            bytes: progress.bytes,
            bound: text_of(progress.bound),
            best: text_of(progress.best),
        }));
    });
    options
}

fn text_of(number: Option<Number>) -> Option<String> {
    number.map(|number| number.to_string())
}

fn verdict(answer: &Answer) -> Verdict {
    match answer.verdict() {
        daedal::Verdict::Solved => Verdict::Solved,
        daedal::Verdict::Unsolvable => Verdict::Unsolvable,
        daedal::Verdict::Unknown => Verdict::Unknown,
    }
}

/// Sends a finding for each level that is written in the puzzle.
pub fn survey(workspace: &Workspace, batch: &Batch) -> Outcome<Ending> {
    let levels = workspace.written_levels()?;
    Ok(solve_each(workspace, levels, batch, None, Item::Survey))
}

/// Sends a finding for each level of the input.
pub fn solve_input(workspace: &Workspace, batch: &Batch) -> Outcome<Ending> {
    let levels = workspace.input_levels()?;
    let totals = workspace.puzzle()?.totals();
    Ok(solve_each(
        workspace,
        levels,
        batch,
        totals,
        Item::SolveInput,
    ))
}

fn solve_each(
    workspace: &Workspace,
    levels: &Levels,
    batch: &Batch,
    mut totals: Option<Totals>,
    item: fn(Finding) -> Item,
) -> Ending {
    let options = options(&batch.limits);
    let mut examine = |index, level: &Result<Level, Error>| {
        let level = level.as_ref().map_err(Error::clone)?;
        let answer = level.solve(&options)?;
        if let Some(totals) = &mut totals {
            totals.add(level, &answer)?;
        }
        Ok::<_, Error>(Finding {
            index,
            verdict: verdict(&answer),
            optimum: text_of(answer.value()),
            detail: answer.to_string(),
            problems: Vec::new(),
            claims: match verdict(&answer) {
                Verdict::Unknown => Vec::new(),
                _ => claims(level, &options)?,
            },
        })
    };
    for (index, level) in levels.iter().enumerate().skip(batch.first) {
        let finding = examine(index, level).unwrap_or_else(|error| Finding {
            index,
            verdict: Verdict::Error,
            optimum: None,
            detail: reports::for_page(&error),
            problems: reports::problems(error.reports(), workspace),
            claims: Vec::new(),
        });
        send(&Message::Item(item(finding)));
        if host::is_stopped() {
            break;
        }
    }
    Ending {
        is_stopped: host::is_stopped(),
        closing: totals.map(|totals| closing(&totals, levels, workspace)),
    }
}

fn closing(totals: &Totals, levels: &Levels, workspace: &Workspace) -> Closing {
    if totals.levels() < levels.len() {
        return Closing::LeftOut;
    }
    match totals.text() {
        Ok(text) => Closing::Printed { text },
        Err(error) => Closing::Failed {
            report: reports::for_page(&error),
            problems: reports::problems(error.reports(), workspace),
        },
    }
}

pub fn claims(level: &Level, options: &Options) -> Result<Vec<Claim>, Error> {
    let expectations = level.test(options)?;
    let claims = expectations.iter().map(|expectation| {
        let (ruling, report) = match expectation.ruling() {
            daedal::Ruling::Passed => (Ruling::Passed, None),
            daedal::Ruling::Failed(report) => (Ruling::Failed, Some(reports::for_page(report))),
            daedal::Ruling::Undecided => (Ruling::Undecided, None),
        };
        Claim {
            text: expectation.text().into(),
            ruling,
            report,
        }
    });
    Ok(claims.collect())
}

pub fn test(workspace: &Workspace, job: &Job) -> Outcome<Vec<Claim>> {
    Ok(claims(workspace.level(job.level)?, &options(&job.limits))?)
}

pub fn solve(workspace: &Workspace, job: &Job) -> Outcome<Solution> {
    let (level, options) = (workspace.level(job.level)?, options(&job.limits));
    let answer = level.solve(&options)?;
    // The verdict stands even if the search for its reason fails.
    let why = match (verdict(&answer) == Verdict::Unsolvable).then(|| level.why(&options)) {
        Some(Ok(Some(explanation))) => Some(reports::for_page(&explanation)),
        Some(Err(error)) => Some(reports::for_page(&error)),
        _ => None,
    };
    let reason = answer.reason().map(|reason| match reason {
        Reason::Time => "ran out of time",
        Reason::Memory => "ran out of memory",
        Reason::Interrupt => "was stopped",
        _ => "reached a limit",
    });
    Ok(Solution {
        verdict: verdict(&answer),
        text: answer.to_string(),
        optimum: text_of(answer.value()),
        reason: reason.map(str::to_owned),
        bound: text_of(answer.bound()),
        best_found: text_of(answer.best_found()),
        choices: answer.choices().into(),
        labels: answer.moves().into(),
        why,
    })
}

/// The report of `daedal analyze`.
pub fn analyze(workspace: &Workspace, job: &Job) -> Outcome<String> {
    let level = workspace.level(job.level)?;
    Ok(reports::for_page(&level.analyze(&options(&job.limits))?))
}
