//! What people see: boards as pictures, and results as words and records.

pub(crate) mod draw;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
pub(crate) mod report;
