//! Tests of the solving.
