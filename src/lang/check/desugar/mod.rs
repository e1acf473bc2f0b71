//! The constructs that the checker spells out in plainer ones, so that later stages need not know them.

mod body;
pub mod build;
pub mod definition;
mod lattice;
pub mod pool;
mod reward;
mod sorting;
mod start;
mod stored_list;
mod terrain;
