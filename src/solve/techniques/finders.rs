//! The searches that look for some solution, and then for better ones, beside the one that proves.
//!
//! They need no soundness argument: whatever they find is replayed, and no bound rests on them.

use crate::ir::abstraction::resources;
use crate::search::finding::{Beam, Edits, FallingWeights, Finder, Neighbourhood, WidthSearch};
use crate::solve::Quality;
use crate::solve::finding::{Compass, Prospect};
use crate::solve::plan::Plan;
use crate::solve::resource::Resource;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::CompiledLevel;

pub(super) struct Find {
    name: &'static str,
    requires: &'static [Property],
    finder: fn() -> Box<dyn Finder>,
    /// Nothing if the level has no such compass.
    compass: fn(&CompiledLevel) -> Option<Compass>,
    /// Its share of the work while there is no solution, and once there is one.
    shares: [u64; 2],
    /// The first of those for a search from the goals.
    backward_share: u64,
}

pub(super) const WIDTH_SEARCH: Find = Find {
    name: "width search",
    requires: &[Property::FreeChoice],
    finder: || Box::new(WidthSearch::default()),
    compass: |_| Some(Compass::GoalDistance),
    shares: [4, 0],
    backward_share: 24,
};

pub(super) const INFORMED_WIDTH_SEARCH: Find = Find {
    name: "informed width search",
    requires: &[Property::FreeChoice, Property::Informed],
    compass: |_| Some(Compass::Heuristics),
    backward_share: 2,
    ..WIDTH_SEARCH
};

pub(super) const THRIFTY_WIDTH_SEARCH: Find = Find {
    name: "thrifty width search",
    requires: &[Property::FreeChoice, Property::OwnStates],
    compass: |level| {
        let variables = resources(&level.instance).into_iter();
        let elements: Vec<_> = variables
            .flat_map(|(variable, is_more)| Resource::elements(level, variable, is_more))
            .collect();
        (!elements.is_empty()).then_some(Compass::Thrift(elements))
    },
    ..WIDTH_SEARCH
};

pub(super) const BEAM: Find = Find {
    name: "beam",
    requires: &[Property::FreeChoice],
    finder: || Box::new(Beam::default()),
    compass: |_| Some(Compass::GoalDistance),
    shares: [1, 4],
    backward_share: 1,
};

pub(super) const EDITS: Find = Find {
    name: "edits",
    requires: &[
        Property::FreeChoice,
        Property::OwnStates,
        Property::SingleMoves,
    ],
    finder: || Box::new(Edits::default()),
    shares: [0, 2],
    ..BEAM
};

pub(super) const FALLING_WEIGHTS: Find = Find {
    name: "falling weights",
    requires: &[Property::FreeChoice, Property::Informed],
    finder: || Box::new(FallingWeights::default()),
    compass: |_| Some(Compass::Heuristics),
    shares: [1, 2],
    backward_share: 1,
};

pub(super) const SHORT_CUTS: Find = Find {
    name: "short cuts",
    requires: &[Property::FreeChoice, Property::OwnStates],
    finder: || Box::new(Neighbourhood::default()),
    compass: |_| Some(Compass::GoalDistance),
    shares: [0, 1],
    backward_share: 0,
};

impl Technique for Find {
    fn name(&self) -> &'static str {
        self.name
    }

    fn requires(&self) -> &'static [Property] {
        self.requires
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        let level = plan.level();
        // A plain search of little more than one piece's places is soon over, and then its solution
        // is the first best in declared order.
        let is_brief = level.instance.rules.has_grid() && level.is_mostly_place();
        if plan.revisits() || is_brief && situation.quality() == Quality::Best {
            None
        } else if level.has_problem() {
            // They begin with the plan's first heuristics.
            Some(situation.table_patience(plan))
        } else {
            Some(situation.work_of(situation.tuning.moves_before_finding))
        }
    }

    fn apply(&mut self, plan: &Plan, _: &mut Context) -> Result<Improvement, Setback> {
        let Some(compass) = (self.compass)(plan.level()) else {
            return Ok(Improvement::None);
        };
        Ok(Improvement::Finder(Prospect {
            finder: (self.finder)(),
            compass,
            shares: [
                if plan.has_level_states() {
                    self.shares[0]
                } else {
                    self.backward_share
                },
                self.shares[1],
            ],
        }))
    }
}
