//! The state graph of a level: the one way to its states.

mod compiled_level;
mod explorer;
mod graph;
mod measure;
pub(crate) mod successors;
mod task_graph;
#[cfg(test)]
pub(crate) mod tests;
mod visit;

pub(crate) use compiled_level::{Compiled, CompiledLevel};
pub(crate) use explorer::{Move, Visitor, explore};
pub use graph::StateGraph;
pub(crate) use measure::{Gauge, Measure};
pub(crate) use task_graph::TaskGraph;
pub use visit::Transition;
