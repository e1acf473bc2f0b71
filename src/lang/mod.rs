//! Text to model: puzzle files become typed rules, and input files become levels.

pub(crate) mod check;
pub(crate) mod editor;
pub(crate) mod format;
#[cfg(test)]
mod fuzz;
pub(crate) mod input;
pub(crate) mod syntax;
