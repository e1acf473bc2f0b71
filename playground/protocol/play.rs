//! Playing a level.

use crate::{LevelId, Limits, Problem};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A point of the board's picture, in the picture's own units.
pub type Point = [f64; 2];

/// The game so far, and what the player does next.
#[derive(Deserialize, TS)]
pub struct Turn {
    pub level: LevelId,
    pub choices: Vec<usize>,
    pub selection: Option<Selection>,
    pub input: GameInput,
    /// Whether the view is to have the trace of the last move.
    pub traces: bool,
}

/// The piece and the cells that the player has chosen.
#[derive(Deserialize, Serialize, TS)]
pub struct Selection {
    pub piece: Option<usize>,
    pub cursor: Option<[usize; 3]>,
    pub picked: Vec<[usize; 3]>,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum GameInput {
    Look,
    Press {
        key: String,
    },
    Click {
        at: Point,
    },
    Drag {
        from: Point,
        to: Point,
    },
    Choose {
        choice: usize,
    },
    /// Makes again the moves of a game under earlier rules.
    Resume {
        labels: Vec<String>,
    },
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct View {
    /// Whether the game had a use for the input.
    pub is_used: bool,
    pub is_won: bool,
    /// Under `maximize`, a goal is a win only if it has the best value.
    pub is_goal: bool,
    pub choices: Vec<usize>,
    pub labels: Vec<String>,
    pub selection: Selection,
    pub svg: String,
    /// For each piece that the last move moved, every point on its way.
    pub routes: Vec<(usize, Vec<Point>)>,
    /// Of a move that takes several cells: those clicked so far, and those that can come next.
    pub picked: Vec<Point>,
    pub offered: Vec<Point>,
    /// Small pictures, and their names.
    pub legend: Vec<(String, String)>,
    pub variables: Vec<String>,
    pub totals: String,
    pub notice: String,
    /// What the rules did in the last move, if that was asked for.
    pub trace: Vec<Happening>,
    /// The error in the rules that the input met.
    pub problems: Vec<Problem>,
    pub summary: String,
    pub buttons: Vec<KeyButton>,
    /// The choice and the label of each move that has no key.
    pub listed: Vec<(usize, String)>,
    pub key_help: Vec<String>,
}

/// One thing that a rule did.
#[derive(Serialize, TS)]
pub struct Happening {
    /// The file and the line of the rule.
    pub place: String,
    /// How many hooks it is inside.
    pub depth: u32,
    pub text: String,
}

#[derive(Serialize, TS)]
pub struct KeyButton {
    pub key: String,
    pub label: String,
}

/// A position to be solved.
#[derive(Deserialize, TS)]
pub struct Question {
    pub level: LevelId,
    pub choices: Vec<usize>,
    pub selection: Selection,
    pub limits: Limits,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Advice {
    pub is_won: bool,
    pub is_lost: bool,
    pub summary: String,
    pub hint: String,
    pub next: Option<HintedMove>,
}

/// The move that a hint names, and the ways to make it.
#[derive(Serialize, TS)]
pub struct HintedMove {
    pub choice: usize,
    pub button: Option<KeyButton>,
    pub drag: Option<[Point; 2]>,
    pub clicks: Vec<Point>,
}
