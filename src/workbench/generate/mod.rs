//! Makes levels from a level: better ones by changing its grid, and smaller ones by taking from it.
//!
//! A candidate is a [`SymbolGrid`](crate::model::level::SymbolGrid). It is read as the `level` block that
//! would be printed for it, and judged by the same search and the same claims as any other level.

mod anneal;
mod brief;
mod design;
mod judge;
mod leeway;
mod mutation;
mod restate;
mod selection;
mod shrink;
mod template;

pub use brief::{Generate, GenerateProgress, Seek, Shrink};
pub(crate) use design::Design;
pub(crate) use judge::{Judge, Origin};
pub(crate) use restate::restate;
pub(crate) use template::{name_clause, read_grid};
