//! IDA*, once A* has run out of memory. It keeps only the path that it is on.

use super::databases::PatternHeuristic;
use crate::search::Algorithm;
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};

pub(super) struct Deepening;

impl Technique for Deepening {
    fn name(&self) -> &'static str {
        "deepening"
    }

    fn requires(&self) -> &'static [Property] {
        &[Property::Forward, Property::FreeChoice]
    }

    /// With a weaker heuristic it would revisit too many states.
    fn price(&self, _: &Plan, situation: &Situation) -> Option<Work> {
        situation
            .out_of_memory
            .as_ref()?
            .guidance()
            .heuristic::<PatternHeuristic>()?;
        Some(situation.work)
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let Situation { tuning, work, .. } = *context.situation;
        let states = work
            .saturating_mul(tuning.deepening_factor)
            .max(tuning.deepening_least);
        Ok(Improvement::Attempt(
            plan.with_algorithm(Some(Algorithm::IdaStar)),
            states,
        ))
    }
}
