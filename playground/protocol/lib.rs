//! What the page asks of the engine, and what comes back, as JSON. The page's `protocol.ts` is
//! generated from these types. Optima travel as text, since JavaScript's numbers are not exact.

mod design;
mod play;
mod search;
mod write;

pub use {design::*, play::*, search::*, write::*};

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use ts_rs::TS;

/// Each request carries all that it needs, so a worker can be ended and replaced at any time.
#[derive(Deserialize, TS)]
pub struct Request {
    pub texts: Texts,
    pub task: Task,
}

/// The texts that every request is about.
#[derive(Default, Deserialize, Serialize, TS)]
pub struct Texts {
    pub source: String,
    pub input: String,
    /// The puzzles that `use` can name besides the shipped ones, by those names.
    #[ts(type = "Record<string, string>")]
    pub uses: BTreeMap<String, String>,
}

/// A level, by its place from 0 among those of the puzzle or of the input.
#[derive(Clone, Copy, Deserialize, Serialize, PartialEq, Eq, TS)]
#[serde(tag = "from", content = "index", rename_all = "camelCase")]
pub enum LevelId {
    Puzzle(usize),
    Input(usize),
}

#[derive(Deserialize, TS)]
#[serde(tag = "name", rename_all = "camelCase")]
pub enum Task {
    Shipped,
    /// Each character of `bytes` stands for one byte of the file.
    Decode {
        file: String,
        bytes: String,
    },
    Check,
    Format,
    Complete {
        offset: usize,
    },
    Hover {
        offset: usize,
    },
    Publish {
        level: LevelId,
    },
    Play(Turn),
    Advise(Question),
    Canvas {
        level: usize,
    },
    Paint {
        level: usize,
        stroke: Stroke,
    },
    Survey(Batch),
    SolveInput(Batch),
    Solve(Job),
    Analyze(Job),
    Test(Job),
    Harden {
        job: Job,
        seed: u32,
    },
    Shrink(Job),
    /// Judges `level` declarations that are not in the rules.
    Appraise {
        levels: Vec<String>,
        limits: Limits,
    },
}

/// What each task gives at its end.
#[derive(Serialize, TS)]
#[serde(tag = "task", content = "body", rename_all = "camelCase")]
pub enum Reply {
    Shipped(Vec<Shipped>),
    Decode(String),
    Check(Checked),
    Format(String),
    Complete(Option<Completions>),
    Hover(Option<Hover>),
    Publish(Publication),
    Play(Box<View>),
    Advise(Advice),
    Canvas(Canvas),
    Paint(Edit),
    Survey(Ending),
    SolveInput(Ending),
    Solve(Solution),
    Analyze(String),
    Test(Vec<Claim>),
    Harden(Vec<Variation>),
    Shrink(Vec<Variation>),
    Appraise(Vec<Variation>),
}

/// What some tasks send on the way.
#[derive(Serialize, TS)]
#[serde(tag = "task", content = "body", rename_all = "camelCase")]
pub enum Item {
    Survey(Finding),
    SolveInput(Finding),
    /// A few words on its progress.
    Harden(String),
}

/// From the engine. Each request ends with `done`, `refused` or `panic`.
#[derive(Serialize, TS)]
#[serde(tag = "kind", content = "body", rename_all = "camelCase")]
pub enum Message {
    Progress(Progress),
    Item(Item),
    Done(Reply),
    /// Reports, or a sentence, for the user to read.
    Refused(String),
    Panic(String),
}
