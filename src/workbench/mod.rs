//! A designer's tools, built on the solver: analysing levels, making new ones, and playing them.

pub(crate) mod analysis;
pub(crate) mod generate;
pub(crate) mod play;
