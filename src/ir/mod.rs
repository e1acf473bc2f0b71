//! The intermediate form: rules and one level, lowered to a register program.
//!
//! A level fixes nearly everything, so lowering does once what does not depend on the state. One
//! instruction set serves the virtual machine, native code and symbolic execution. No program
//! words an error: it only stops, and the reference then says what went wrong.

pub(crate) mod abstraction;
mod builder;
mod encoding;
pub(crate) mod function;
mod interval;
mod lower;
mod optimise;
pub(crate) mod program;
mod run;
pub(crate) mod table;

pub(crate) use encoding::{decode, encode, tally};
pub(crate) use function::Function;
pub(crate) use interval::Interval;
pub(crate) use lower::{Effort, Storage, Target, Term, Trace};
pub(crate) use program::{Exit, Program, Question, Register};
pub(crate) use run::Registers;
pub(crate) use table::Table;
