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
//! | read a large input within limits, and solve many levels at once | [`Collection`], [`Batch`] |
//! | limit a search, watch its progress or cancel it | [`Options`] |
//! | read or draw a solution | [`Answer`] |
//! | make moves, read the board, and solve from there | [`Position`] |
//! | help somebody to edit a puzzle | [`Document`] |
//! | walk the states with petgraph | [`StateGraph`] |
//! | run the engine on a graph of your own | [`Search`] |
//!
//! The library touches no file, terminal or process. With `default-features = false` the command
//! and its dependencies are left out, and it builds for `wasm32-unknown-unknown`, where it needs
//! [`set_clock`].

#![warn(missing_docs)]

// What every stage uses.
mod allowance;
mod bits;
mod clock;
mod diagnostic;
mod limits;
mod shipped;

// text ─lang→ model ─ir→ program ─task→ operators ─space→ state graph ─search→ path ─solve→ outcome
//               └─reference: the plain meaning, which replays every solution
mod ir;
mod lang;
mod model;
mod reference;
mod search;
mod solve;
mod space;
mod task;

// What is built on the stages.
mod api;
mod present;
mod workbench;

pub use api::*;
pub use clock::set_clock;
pub use model::rules::{Number, Verdict};
pub use model::state::Packed;
pub use petgraph;
pub use search::{Algorithm, Search, Shortest};
pub use solve::{Engine, Options, Quality, SearchProgress};
pub use space::{StateGraph, Transition};
pub use workbench::generate::{Generate, GenerateProgress, Seek, Shrink};
