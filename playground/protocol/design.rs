//! Painting levels, and making others from them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Canvas {
    pub rows: Vec<Vec<String>>,
    pub is_hex: bool,
    pub has_edges: bool,
    pub brushes: Vec<Brush>,
}

#[derive(Serialize, TS)]
pub struct Brush {
    pub symbol: String,
    pub name: String,
    pub svg: String,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Stroke {
    /// Each cell is a row and a column.
    Line {
        cells: Vec<(usize, usize)>,
        symbol: String,
    },
    Wider,
    Narrower,
    Taller,
    Shorter,
    /// Adds a copy of the level after it.
    Duplicate,
}

/// A level that the generator has made.
#[derive(Serialize, TS)]
pub struct Variation {
    /// The `level` declaration.
    pub text: String,
    /// Its answer in a few words, such as "best 9".
    pub caption: String,
    /// Empty if it is no valid level under the present rules.
    pub svg: String,
}
