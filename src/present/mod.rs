//! What people see: boards as pictures, and results as words and records.

pub(crate) mod draw;
pub(crate) mod report;
