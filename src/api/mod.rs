//! The public face of the library: a few handles over the stages, chosen to last.

mod error;
mod level;
mod puzzle;

pub use error::{Error, Place, Report};
pub use level::{Answer, Level};
pub use puzzle::Puzzle;
