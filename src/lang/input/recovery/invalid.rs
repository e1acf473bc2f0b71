//! The line that stands in for the answer to a level with a mistake in it.

use crate::diagnostic::Diagnostic;
use crate::lang::input;
use crate::model::rules::{Rules, Value};
use crate::reference::{Instance, Machine};
use std::sync::Arc;

/// What `when invalid` prints for the level with this number. With no such block, it is nothing.
pub(crate) fn invalid_text(rules: &Arc<Rules>, number: usize) -> Result<String, Diagnostic> {
    let Some(output) = &rules.invalid_output else {
        return Ok(String::new());
    };
    let instance = Instance::bare(Arc::clone(rules), input::blank_level(rules));
    let mut machine = Machine::new(&instance);
    machine.bind(output.number, number as Value);
    machine.print(&output.body, None)
}
