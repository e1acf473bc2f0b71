//! The public face of the library: a few handles over the stages, chosen to last.

mod adviser;
mod analysis;
mod answer;
mod authoring;
mod batch;
mod collection;
mod design;
mod document;
mod editing;
mod error;
mod expectation;
mod explanation;
mod export;
mod file;
mod fingerprint;
mod format;
mod game;
mod grid;
pub mod host;
mod level;
mod occurrences;
mod playthrough;
mod position;
mod puzzle;
mod reason;
mod solution;
mod stream;
mod terminal;
mod totals;
mod value;
mod verification;

pub use crate::diagnostic::Style;
pub use crate::model::level::Cell;
pub use crate::present::report::{Happening, Showing, TracedTurn};
pub use crate::workbench::play::screen::{Ink, Line};
pub use adviser::Adviser;
pub use analysis::Analysis;
pub use answer::{Answer, Statistics};
pub use authoring::{LevelText, Swatch, without_levels};
pub use batch::Batch;
pub use collection::Collection;
pub use design::Design;
pub use document::{Document, Heading};
pub use editing::{Completion, Hover, completions, completions_with, decode, hover, hover_with};
pub use error::{Error, Place, Report};
pub use expectation::{Expectation, Ruling, Tested};
pub use explanation::{Explanation, Latitude, Remedy};
pub use export::GraphFormat;
pub use file::{File, Find};
pub use fingerprint::Recognition;
pub use format::{format, format_file};
pub use game::{Button, Game, Gesture, Key, Picture, Point, Selection, Standing};
pub use grid::Grid;
pub use level::Level;
pub use occurrences::Occurrences;
pub use playthrough::Playthrough;
pub use position::{MoveError, Piece, Position, Refusal, Variable};
pub use puzzle::Puzzle;
pub use reason::Reason;
pub use solution::{BestSolutions, Solution};
pub use terminal::Control;
pub use totals::Totals;
pub use value::{Symbol, Value};
pub use verification::Verification;

/// The turns of phrase in the library's reports, for a front end's own messages.
pub mod wording {
    pub use crate::diagnostic::{nearest, plural, printable, quoted};
    pub use crate::present::report::level_title;
}
