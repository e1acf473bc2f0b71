//! What the rules mean: a plain evaluator of the typed rules, and an engine built on it alone.
//!
//! This is the authority on the language. It shares no code with the fast paths, which are tested
//! against it, and every solution is replayed here before it is printed.

mod appearance;
mod body;
mod closing;
mod domain;
pub(crate) mod engine;
mod expression;
mod fault;
mod instance;
mod legend;
mod machine;
mod motion;
mod picture;
mod refusal;
mod replay;
mod search;
mod set;
mod setup;
mod statement;
mod states;
mod table;
mod text;
mod trace;
mod trail;
mod turn;

pub(crate) use appearance::{Drawn, Paint};
pub(crate) use domain::Domain;
pub(crate) use fault::{Flow, Halt};
pub(crate) use instance::{Instance, State};
pub(crate) use machine::Machine;
pub(crate) use motion::Event;
pub(crate) use refusal::{Reason, Refusal};
pub(crate) use replay::Replay;
pub(crate) use table::{Axis, TableData};
pub(crate) use trace::Trace;
