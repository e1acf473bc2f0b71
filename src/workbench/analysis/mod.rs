//! A designer's questions about a level: how many best solutions it has, where a player gets stuck,
//! which mechanics it needs, whether given moves win, why it cannot be solved, and what would change that.

mod best;
mod claim;
mod count;
mod diagnosis;
mod explore;
mod fold;
mod goal_progress;
mod grade;
mod idle;
mod labels;
mod likeness;
mod notation;
mod obstacle;
mod remedy;
mod structure;
mod survey;
mod sweep;
mod ties;
mod unique;

pub(crate) use best::Best;
pub(crate) use claim::{Ruling, examine};
pub(crate) use count::Count;
pub(crate) use diagnosis::Diagnosis;
pub(crate) use explore::{Explored, Mechanic, follow};
pub(crate) use fold::Folding;
pub(crate) use grade::Grade;
pub(crate) use idle::never_applied;
pub(crate) use likeness::Likeness;
pub(crate) use notation::{Ending, Reading, legal_moves, refusal_weight};
pub(crate) use obstacle::{Obstacles, Obstruction};
pub(crate) use remedy::{Prospect, Remedy, Removable};
pub(crate) use survey::{Need, Survey};
pub(crate) use ties::solve_with_ties;
