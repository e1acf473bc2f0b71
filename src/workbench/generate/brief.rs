//! What a caller asks for, and is told on the way.

use crate::model::level::Cell;
use crate::model::rules::Number;
use std::time::Duration;

/// What [`Level::generate`](crate::Level::generate) is to look for. Start from `Generate::default()`
/// and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generate {
    /// What makes one level better than another.
    pub seek: Seek,
    /// The names of moves, such as walking, that [`Seek::Hardest`] leaves out of the difficulty.
    pub fold: Vec<String>,
    /// Claims that must hold, written as after `expect`. By default there are none.
    pub expect: String,
    /// How many levels to give. By default, 1.
    pub count: usize,
    /// The same seed and tries give the same levels. By default, 0.
    pub seed: u64,
    /// How many candidates to judge. By default 5,000, or as many as a time limit allows.
    pub tries: Option<u64>,
    /// The cells that may change. If empty, all that lie inside the outer wall.
    pub cells: Vec<Cell>,
    /// The symbols that may be added and taken away, written as a row of a grid. By default, every
    /// tile but those that the goal names and those of a fixed number. All else only moves.
    pub symbols: Option<String>,
    /// Symbols that stay just where they are, written as a row of a grid.
    pub keep: String,
}

/// What makes one level better than another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seek {
    /// A higher optimum.
    #[default]
    Longest,
    /// A higher [difficulty](crate::Analysis::difficulty).
    Hardest,
    /// A higher total of this counter in the best solution.
    Most(String),
}

/// How far [`Level::generate`](crate::Level::generate) has got.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GenerateProgress {
    /// The candidates judged so far.
    pub tries: u64,
    /// How many of them a limit left undecided.
    pub undecided: u64,
    /// How many of them met an error in the rules.
    pub faulty: u64,
    /// The best score of a level that could be offered.
    pub best: Option<f64>,
    /// The time since work began.
    pub elapsed: Duration,
}

impl Default for Generate {
    fn default() -> Self {
        Self {
            seek: Seek::default(),
            fold: Vec::new(),
            expect: String::new(),
            count: 1,
            seed: 0,
            tries: None,
            cells: Vec::new(),
            symbols: None,
            keep: String::new(),
        }
    }
}

/// What [`Level::shrink`](crate::Level::shrink) must keep true. If nothing is set, that is that the
/// optimum is no lower.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shrink {
    /// Claims that must go on holding, written as after `expect`. Unless one is `unsolvable`, the
    /// level also stays solvable.
    pub expect: String,
    /// The optimum must stay at least this.
    pub at_least: Option<Number>,
    /// Play must go on meeting the same error in the rules. The other fields then do not count.
    pub error: bool,
    /// Whether empty cells then become walls, wherever that leaves the optimum as it is.
    pub fill: bool,
}
