//! A small language for puzzles, and a solver that proves its answers optimal.

#![allow(dead_code, unused_imports)]

mod analysis;
mod check;
mod compile;
mod diagnostic;
mod input;
mod level;
mod limits;
mod output;
mod reference;
mod render;
mod rules;
mod search;
mod shipped;
mod solve;
mod syntax;
#[cfg(test)]
mod trials;

#[cfg(feature = "cli")]
mod files;
#[cfg(feature = "cli")]
mod format;
#[cfg(feature = "lsp")]
mod lsp;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use petgraph;
pub use rules::Number;
pub use search::{Algorithm, Search, Shortest};
pub use solve::{Engine, Options};
pub use syntax::tree::Verdict;
