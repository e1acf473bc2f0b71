//! Jump points, for many queries on one map. [`network`] says why they are sound.

mod move_order;
mod network;
mod survey;

use super::landmarks::LandmarkDistance;
use crate::search::Searched;
use crate::solve::plan::{Description, Method, Plan, Run};
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::Move;
use network::Network;
use std::sync::Arc;

pub(super) struct JumpPoints;

/// The way between two different places of a map.
struct Route {
    network: Arc<Network>,
    start: u32,
    to_target: LandmarkDistance,
}

impl Technique for JumpPoints {
    fn name(&self) -> &'static str {
        "jump points"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::Forward,
            Property::Grounded,
            Property::Whole,
            Property::FreeChoice,
        ]
    }

    /// A level must ask only for a way between two places, at one sort of cost.
    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        plan.guidance().heuristic::<LandmarkDistance>()?;
        let level = plan.level();
        let is_query = level.layout().varying() == 1
            && level.formula.clauses.len() == 1
            && situation.instance.rules.objectives.len() == 1;
        is_query.then_some(0)
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let to_target = plan.guidance().heuristic::<LandmarkDistance>();
        let Some((to_target, compiled)) = to_target.zip(plan.level().compiled()) else {
            return Ok(Improvement::None);
        };
        let start = to_target.place(&plan.start());
        if start == to_target.target {
            return Ok(Improvement::None);
        }
        let network = context.shared_by_map(|watch| Network::new(compiled.task(), watch))?;
        Ok(network.map_or(Improvement::None, |network| {
            let route = Route {
                network,
                start,
                to_target: to_target.clone(),
            };
            Improvement::Attempt(plan.with_method(route), Work::MAX)
        }))
    }
}

impl Method for Route {
    fn search(&self, _: &Plan, run: &mut Run) -> Searched<Move> {
        let LandmarkDistance { distances, target } = &self.to_target;
        self.network.search(distances, [self.start, *target], run)
    }

    fn describe(&self, description: &mut Description) {
        description.heuristics.push("landmarks".into());
        description.methods.push("jump points".into());
    }

    fn bytes(&self) -> usize {
        self.network.bytes() + self.to_target.distances.bytes()
    }
}
