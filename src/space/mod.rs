//! The state graph of a level: the one way to its states.

mod graph;
mod program;
pub(crate) mod successors;
#[cfg(test)]
mod tests;
mod visit;

pub use graph::StateGraph;
pub(crate) use program::{Compiled, Program};
pub use visit::Transition;
