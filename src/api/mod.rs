//! The public face of the library: a few handles over the stages, chosen to last.

mod analysis;
mod answer;
mod authoring;
mod design;
mod editing;
mod error;
mod expectation;
mod format;
mod game;
mod grid;
mod level;
mod position;
mod puzzle;
mod value;

pub use crate::model::level::Cell;
pub use analysis::{Analysis, Explanation, Remedy};
pub use answer::Answer;
pub use authoring::{LevelText, Swatch, without_levels};
pub use design::Design;
pub use editing::{Completion, Hover, completions, completions_with, decode, hover, hover_with};
pub use error::{Error, Place, Report};
pub use expectation::{Expectation, Ruling};
pub use format::format;
pub use game::{Button, Game, Gesture, Key, Picture, Point, Selection, Standing};
pub use grid::Grid;
pub use level::Level;
pub use position::{MoveError, Piece, Position, Refusal, Variable};
pub use puzzle::Puzzle;
pub use value::{Symbol, Value};
