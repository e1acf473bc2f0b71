//! A small language for puzzles, and a solver that proves its answers optimal.
//!
//! ```
//! use daedal::{Options, Puzzle};
//!
//! let sokoban = Puzzle::shipped("sokoban").unwrap();
//! for level in sokoban.read("mine.xsb", "######\n#@ $.#\n######\n") {
//!     assert_eq!(level?.solve(&Options::default())?.to_string(), "rR\n");
//! }
//! # Ok::<(), daedal::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | check rules, and read levels or build them from a [`Grid`] | [`Puzzle`] |
//! | solve a level, analyse it, ask why it has no solution, or make others from it | [`Level`] |
//! | limit a search, watch its progress or cancel it | [`Options`] |
//! | read or draw a solution | [`Answer`] |
//! | make moves, read the board, and solve from there | [`Position`] |
//! | walk the states with petgraph | [`StateGraph`] |
//! | run the engine on a graph of your own | [`Search`] |
//!
//! The library touches no file, terminal or process. With `default-features = false` the command
//! and its dependencies are left out, and it builds for `wasm32-unknown-unknown`.

#![warn(missing_docs)]

// text ─syntax→ tree ─check→ rules ─┬─reference→ instance ─compile→ state graph
//        input text ─input→ level ──┘     ─search→ path ─solve→ outcome ─output→ text
mod abstraction;
mod check;
mod graph;
mod ground;
mod heuristics;
mod input;
mod ir;
mod level;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod output;
mod reference;
mod rules;
mod search;
mod solve;
mod state;
mod successors;
mod syntax;

// What every stage uses.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
mod allowance;
mod diagnostic;
mod limits;
mod shipped;

// What is built on the stages.
mod analysis;
mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg_attr(not(feature = "lsp"), allow(dead_code, unused_imports))]
mod editor;
#[cfg(feature = "cli")]
mod files;
mod format;
#[cfg(test)]
mod fuzz;
mod generate;
#[cfg(feature = "lsp")]
mod lsp;
mod play;
mod render;

pub use api::*;
pub use generate::{Generate, GenerateProgress, Seek, Shrink};
pub use graph::{StateGraph, Transition};
pub use petgraph;
pub use rules::{Number, Verdict};
pub use search::{Algorithm, Search, Shortest};
pub use solve::{Engine, Options, Quality, SearchProgress};
pub use state::Packed;
