//! The state graph of a level: the one way to its states.

mod program;
mod space;
#[cfg(test)]
mod tests;
mod visit;

pub(crate) use program::{Compiled, Program};
pub use space::StateGraph;
pub use visit::Transition;
