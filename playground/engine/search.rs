//! The requests that search, and so may take long.

use crate::Reply;
use crate::host::{Message, send};
use crate::workspace::{LevelId, Workspace};
use daedal::{Answer, Error, Level, Number, Options, Ruling, Verdict};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// What the search of one level may take.
#[derive(Deserialize)]
pub struct Limits {
    milliseconds: u64,
    bytes: usize,
}

#[derive(Serialize)]
struct Progress {
    expanded: u64,
    bytes: usize,
    bound: Option<Number>,
}

impl Limits {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.time_limit = Some(Duration::from_millis(self.milliseconds));
        options.memory_limit = self.bytes;
        options.threads = 1;
        options.on_progress(|progress| {
            send(&Message::Progress(Progress {
                expanded: progress.expanded,
                bytes: progress.bytes,
                bound: progress.bound,
            }));
        });
        options
    }
}

#[derive(Deserialize)]
pub struct Job {
    pub level: LevelId,
    pub limits: Limits,
}

/// What is shown beside a level in the editor.
#[derive(Serialize)]
struct Finding {
    index: usize,
    /// `solved`, `unsolvable`, `unknown` or `error`.
    verdict: &'static str,
    /// As text, since JavaScript's numbers are not exact.
    optimum: Option<String>,
    /// The answer, or the report of the error.
    detail: String,
    claims: Vec<Claim>,
}

/// One clause of an `expect`.
#[derive(Serialize)]
pub struct Claim {
    text: String,
    /// `passed`, `failed` or `undecided`.
    ruling: &'static str,
    report: Option<String>,
}

fn verdict_word(answer: &Answer) -> &'static str {
    match answer.verdict() {
        Verdict::Solved => "solved",
        Verdict::Unsolvable => "unsolvable",
        Verdict::Unknown => "unknown",
    }
}

/// Sends a [`Finding`] for each level that is written in the puzzle.
pub fn survey(workspace: &Workspace, limits: &Limits) -> Reply<()> {
    let options = limits.options();
    let examine = |index, level: &Result<Level, Error>| {
        let level = level.as_ref().map_err(Error::clone)?;
        let answer = level.solve(&options)?;
        Ok::<_, Error>(Finding {
            index,
            verdict: verdict_word(&answer),
            optimum: answer.value().map(|value| value.to_string()),
            detail: answer.to_string(),
            claims: match answer.verdict() {
                Verdict::Unknown => Vec::new(),
                _ => claims(level, &options)?,
            },
        })
    };
    for (index, level) in workspace.written_levels()?.iter().enumerate() {
        let finding = examine(index, level).unwrap_or_else(|error| Finding {
            index,
            verdict: "error",
            optimum: None,
            detail: error.to_string(),
            claims: Vec::new(),
        });
        send(&Message::Item(finding));
    }
    Ok(())
}

fn claims(level: &Level, options: &Options) -> Result<Vec<Claim>, Error> {
    let expectations = level.test(options)?;
    let claims = expectations.iter().map(|expectation| {
        let (ruling, report) = match expectation.ruling() {
            Ruling::Passed => ("passed", None),
            Ruling::Failed(report) => ("failed", Some(report.to_string())),
            Ruling::Undecided => ("undecided", None),
        };
        Claim {
            text: expectation.text().into(),
            ruling,
            report,
        }
    });
    Ok(claims.collect())
}

pub fn test(workspace: &Workspace, job: &Job) -> Reply<Vec<Claim>> {
    Ok(claims(workspace.level(job.level)?, &job.limits.options())?)
}

/// What is printed for one level of an input.
#[derive(Serialize)]
struct Line {
    verdict: &'static str,
    text: String,
}

/// Sends a [`Line`] for each level of the input.
pub fn solve_input(workspace: &Workspace, limits: &Limits) -> Reply<()> {
    let options = limits.options();
    for level in workspace.input_levels()? {
        let level = level.as_ref().map_err(Error::clone);
        let (verdict, text) = match level.and_then(|level| level.solve(&options)) {
            Ok(answer) => (verdict_word(&answer), answer.to_string()),
            Err(error) => ("error", error.to_string()),
        };
        send(&Message::Item(Line { verdict, text }));
    }
    Ok(())
}

#[derive(Serialize)]
pub struct Solution {
    /// The `answer` record of `--json`.
    record: Answer,
    /// The answer in the puzzle's own wording.
    text: String,
    optimum: Option<String>,
    choices: Vec<usize>,
    labels: Vec<String>,
    why: Option<String>,
}

pub fn solve(workspace: &Workspace, job: &Job) -> Reply<Solution> {
    let (level, options) = (workspace.level(job.level)?, job.limits.options());
    let answer = level.solve(&options)?;
    let why = match answer.verdict() {
        Verdict::Unsolvable => level.why(&options)?,
        _ => None,
    };
    Ok(Solution {
        text: answer.to_string(),
        optimum: answer.value().map(|value| value.to_string()),
        choices: answer.choices().into(),
        labels: answer.moves().into(),
        why: why.map(|explanation| explanation.to_string()),
        record: answer,
    })
}

/// The report of `daedal analyze`.
pub fn analyze(workspace: &Workspace, job: &Job) -> Reply<String> {
    let level = workspace.level(job.level)?;
    Ok(level.analyze(&job.limits.options())?.to_string())
}
