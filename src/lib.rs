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
//! [`Puzzle`] checks rules and reads levels. A [`Level`] can be solved, or walked with petgraph as
//! a [`StateGraph`]. [`Search`] runs the engine on a graph of your own. With
//! `default-features = false`, the command and its terminal and editor dependencies are left out.

#![warn(missing_docs)]
// The stages also serve the command and the editor, so without those some of each is idle.
#![cfg_attr(not(feature = "lsp"), allow(dead_code, unused_imports))]

// text ─syntax→ tree ─check→ rules ─┬─reference→ instance ─compile→ state graph
//        input text ─input→ level ──┘     ─search→ path ─solve→ outcome ─output→ text
mod check;
mod graph;
mod ground;
mod heuristics;
mod input;
mod level;
mod output;
mod reference;
mod rules;
mod search;
mod solve;
mod state;
mod successors;
mod syntax;

// What every stage uses.
mod diagnostic;
mod limits;
mod shipped;

// What is built on the stages.
mod analysis;
mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod files;
mod format;
#[cfg(test)]
mod fuzz;
#[cfg(feature = "lsp")]
mod lsp;
mod render;

pub use api::{Answer, Error, Level, Place, Puzzle, Report};
pub use graph::{StateGraph, Transition};
pub use petgraph;
pub use rules::{Number, Verdict};
pub use search::{Algorithm, Search, Shortest};
pub use solve::{Engine, Options};
pub use state::Packed;
