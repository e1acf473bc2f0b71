//! Warnings: what is legal, and probably not what was meant.

mod condition;
mod identity;
mod locals;
mod lookalike;
mod loops;
mod overlap;
mod pitfall;
mod reading;
mod sequence;
mod unused;

use super::Checker;
use crate::diagnostic::{FileId, Sources};

impl Checker<'_> {
    /// Adds the warnings that need the whole of the rules, which must be complete.
    pub fn lint(&mut self, root: FileId, sources: &Sources) {
        self.goal_lint();
        let (rules, names, usage) = (&self.rules, &self.names, &self.usage);
        let locals = locals::Locals::new(rules);
        let warnings = [
            unused::globals(rules, names, usage),
            unused::locals(names, usage),
            pitfall::find(rules, names, &locals),
            loops::find(rules, &locals),
            overlap::find(rules, &locals),
            sequence::find(rules, &locals),
            unused::sprites(rules, usage, sources),
            reading::lost_values(rules, &usage.input_constants),
            lookalike::divisions(root, sources),
        ];
        self.diagnostics.extend(warnings.into_iter().flatten());
    }
}
