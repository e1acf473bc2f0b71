//! The ways to find the successors of a packed state.

mod generator;
mod goal_places;
mod local;
pub(crate) mod macro_moves;
mod matches;
mod open_ground;
mod pruning;
mod state_test;
mod tables;
mod vm;

pub(crate) use generator::Generator;
use generator::{LANES, Lanes, fill_table};
use goal_places::goal_places;
pub(crate) use local::{Local, MOST_FAN_OUT};
pub(crate) use macro_moves::{Flood, MacroMoves};
pub(crate) use matches::Matches;
use open_ground::OpenGround;
use pruning::MovePruning;
pub(crate) use state_test::StateTest;
pub(crate) use tables::{Tables, imprint};
#[cfg(test)]
pub(crate) use vm::Tier;
pub(crate) use vm::{Event, Processor, Turn, Vm};
