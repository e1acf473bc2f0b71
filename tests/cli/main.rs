//! Tests that run the real binary. They are one program, so that they link once.

mod run;

mod docs;

mod errors;

mod solving;

mod tooling;

mod workbench;
