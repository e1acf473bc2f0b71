//! Makes whole walks into single edges. [`macro_moves`](crate::space::successors::macro_moves) says
//! why that is sound. A walk ends at a state in error, so none is passed by.

use crate::search::Watch;
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::{Compiled, CompiledLevel};
use crate::task::{Form, Mode};
use std::sync::Arc;

/// The work allowed for grounding like pieces one by one.
const SEPARATE_WORK: usize = 1 << 19;

pub(super) struct CollapseWalks;

impl Technique for CollapseWalks {
    fn name(&self) -> &'static str {
        "macro moves"
    }

    fn requires(&self) -> &'static [Property] {
        &[Property::Forward, Property::Grounded, Property::MayBeGuided]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        (plan.level().layout().varying() > 1).then(|| situation.patience(plan))
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let collapsed = collapsed(plan.level(), context.monitor);
        Ok(collapsed.map_or(Improvement::None, |level| {
            Improvement::Plan(Plan::forward(level))
        }))
    }
}

/// The level with macro moves, if they are safe and worth it.
pub(super) fn collapsed(level: &CompiledLevel, watch: &mut dyn Watch) -> Option<CompiledLevel> {
    level
        .collapsed()
        .or_else(|| with_separate_walkers(level, watch))
}

/// Interchangeable walkers can have macro moves if they keep their numbers and never meet.
fn with_separate_walkers(level: &CompiledLevel, watch: &mut dyn Watch) -> Option<CompiledLevel> {
    let (instance, form) = (&level.instance, Form::from(Mode::Labelled));
    if !form.suits(instance) {
        return None;
    }
    let starts = std::slice::from_ref(&instance.start);
    let compiled = Compiled::new(instance, starts, form, SEPARATE_WORK, watch).ok()?;
    let separate = level.tabled(Arc::new(compiled), watch).ok()?;
    separate
        .has_separate_pieces()
        .then(|| separate.collapsed())?
}
