//! A designer's questions about a level: how many best solutions it has, where a player gets stuck,
//! which mechanics it needs, whether given moves win, and why it cannot be solved.

mod best;
mod claim;
mod count;
mod explore;
mod notation;
mod structure;

pub(crate) use best::Best;
pub(crate) use claim::{Ruling, examine, never_applied};
pub(crate) use count::Count;
pub(crate) use explore::{Explored, Mechanic};
pub(crate) use notation::{Ending, Reading, legal_moves, refusal_weight};
