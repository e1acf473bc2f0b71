//! From files to names: following `use`, and what each name means where it is written.

pub mod assemble;
mod declare;
pub mod dedup;
pub mod index;
mod inheritance;
pub mod names;
pub mod scope;
mod unknown;
