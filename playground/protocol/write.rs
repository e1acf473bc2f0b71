//! Writing a puzzle, and publishing it.

use crate::Texts;
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct Shipped {
    pub name: String,
    pub source: String,
}

/// A stretch of a text, in UTF-16 units.
#[derive(Serialize, TS)]
pub struct Extent {
    pub from: usize,
    pub to: usize,
}

#[derive(Serialize, TS)]
pub struct Edit {
    #[serde(flatten)]
    pub extent: Extent,
    pub insert: String,
}

/// All that is known of the texts without searching.
#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    /// Whether the rules have no error. Some of the levels still may.
    pub is_sound: bool,
    pub title: Option<String>,
    pub problems: Vec<Problem>,
    pub levels: Vec<WrittenLevel>,
    /// The names of the input's levels.
    pub input_levels: Vec<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    /// Whether its place is in the input, and not in the rules.
    pub is_in_input: bool,
    #[serde(flatten)]
    pub extent: Extent,
    pub is_error: bool,
    pub code: String,
    pub message: String,
    /// What is said at the place itself.
    pub label: Option<String>,
    pub help: Option<String>,
    /// The whole report.
    pub report: String,
    /// An edit of the same text that mends it.
    pub fix: Option<Edit>,
}

#[derive(Serialize, TS)]
pub struct WrittenLevel {
    pub name: String,
    #[serde(flatten)]
    pub extent: Extent,
}

#[derive(Serialize, TS)]
pub struct Completions {
    /// The word that is being typed.
    #[serde(flatten)]
    pub extent: Extent,
    /// The likeliest first.
    pub offers: Vec<Offer>,
}

#[derive(Serialize, TS)]
pub struct Offer {
    pub label: String,
    pub detail: String,
}

#[derive(Serialize, TS)]
pub struct Hover {
    #[serde(flatten)]
    pub extent: Extent,
    pub text: String,
}

/// A game for players: the rules and the levels, with nothing that gives an answer away.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Publication {
    /// Every level is written in the rules, so the input is empty.
    pub texts: Texts,
    /// The place among them of the level that was asked for, or else 0.
    pub index: usize,
    pub level_count: usize,
    /// Each level that had to be left out, and why.
    pub omissions: Vec<String>,
}
