//! Tests of the tooling.
