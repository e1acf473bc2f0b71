//! Plain data that the stages hand to each other: typed rules, a level, and packed states.

pub(crate) mod level;
pub(crate) mod rules;
pub(crate) mod state;
