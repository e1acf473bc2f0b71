//! Stands in for `native` in a build that makes no machine code.

use crate::ir::{Exit, Program};
use std::sync::Arc;

pub(super) const IS_AVAILABLE: bool = false;

pub(super) enum Code {}

pub(super) fn compile(_: &Arc<Program>) -> Option<Code> {
    None
}

impl Code {
    pub fn registers(&self) -> usize {
        match *self {}
    }

    pub fn run(&self, _: &mut [i64]) -> Exit {
        match *self {}
    }
}
