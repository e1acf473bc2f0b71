//! Error reports, warnings, input files and limits.

mod index;
