//! Searching.

use crate::{LevelId, Problem};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What the search of one level may take.
#[derive(Deserialize, TS)]
pub struct Limits {
    pub milliseconds: u32,
    pub bytes: usize,
}

#[derive(Deserialize, TS)]
pub struct Job {
    pub level: LevelId,
    pub limits: Limits,
}

/// All levels from the one at `first`, which counts from 0.
#[derive(Deserialize, TS)]
pub struct Batch {
    pub first: usize,
    pub limits: Limits,
}

/// How a batch ended.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    pub is_stopped: bool,
    /// If the puzzle has a `when finished`: what it prints, or why it does not.
    pub closing: Option<Closing>,
}

#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Closing {
    Printed {
        text: String,
    },
    /// Not every level was answered.
    LeftOut,
    Failed {
        report: String,
        problems: Vec<Problem>,
    },
}

#[derive(Serialize, TS)]
pub struct Progress {
    pub expanded: f64,
    pub bytes: usize,
    pub bound: Option<String>,
    pub best: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Solved,
    Unsolvable,
    Unknown,
    Error,
}

/// What was found of one level of a batch.
#[derive(Serialize, TS)]
pub struct Finding {
    pub index: usize,
    pub verdict: Verdict,
    pub optimum: Option<String>,
    /// The answer, or the report of the error.
    pub detail: String,
    pub problems: Vec<Problem>,
    pub claims: Vec<Claim>,
}

/// One clause of an `expect`.
#[derive(Serialize, TS)]
pub struct Claim {
    pub text: String,
    pub ruling: Ruling,
    pub report: Option<String>,
}

#[derive(PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Ruling {
    Passed,
    Failed,
    Undecided,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Solution {
    pub verdict: Verdict,
    /// The answer in the puzzle's own wording.
    pub text: String,
    pub optimum: Option<String>,
    /// If the verdict is unknown: what ended the search, as in "ran out of time".
    pub reason: Option<String>,
    pub bound: Option<String>,
    pub best_found: Option<String>,
    pub choices: Vec<usize>,
    pub labels: Vec<String>,
    pub why: Option<String>,
}
