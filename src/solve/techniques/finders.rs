//! The searches that look for some solution, and then for better ones, beside the one that proves.
//!
//! They need no soundness argument: whatever they find is replayed, and no bound rests on them.

use crate::ir::abstraction::{Agenda, resources};
use crate::model::rules::{Fold, Op};
use crate::search::finding::{
    Alternation, Beam, Edits, FallingWeights, Finder, Neighbourhood, RestartingSearch, WidthSearch,
};
use crate::solve::Quality;
use crate::solve::finding::{Compass, GoalOrder, Prospect};
use crate::solve::plan::Plan;
use crate::solve::resource::Resource;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};

pub(super) struct Find {
    name: &'static str,
    /// What must be true of the plan that it searches.
    needs: &'static [Property],
    finder: fn() -> Box<dyn Finder>,
    /// Whether it spares the level's resources. It then applies only if there are some.
    is_thrifty: bool,
    /// Nothing if it does not apply to a plan.
    compass: fn(&Plan) -> Option<Compass>,
    /// Its share of the work while there is no solution, and once there is one.
    shares: [u64; 2],
    /// The first of those for a search from the goals, where a walker pushes things about. Pushing
    /// leads to many dead ends, and pulling to few.
    pulling_share: u64,
}

pub(super) const WIDTH_SEARCH: Find = Find {
    name: "width search",
    needs: &[],
    finder: || Box::new(WidthSearch::default()),
    is_thrifty: false,
    compass: |_| Some(Compass::Goal),
    shares: [4, 0],
    pulling_share: 12,
};

pub(super) const ALTERNATION: Find = Find {
    name: "alternation",
    needs: &[Property::Informed],
    finder: || Box::new(Alternation::default()),
    pulling_share: 64,
    ..WIDTH_SEARCH
};

pub(super) const THRIFTY_WIDTH_SEARCH: Find = Find {
    name: "thrifty width search",
    needs: &[Property::OwnStates],
    is_thrifty: true,
    ..WIDTH_SEARCH
};

pub(super) const RESTARTING_SEARCH: Find = Find {
    name: "restarting width search",
    needs: &[Property::OwnStates],
    finder: || Box::new(RestartingSearch::default()),
    shares: [2, 0],
    ..WIDTH_SEARCH
};

pub(super) const FIRST_MEMBER_FIRST: Find = Find {
    name: "agenda",
    compass: |plan| agenda(plan, Agenda::FirstMemberFirst),
    shares: [1, 0],
    ..RESTARTING_SEARCH
};

pub(super) const LAST_MEMBER_FIRST: Find = Find {
    compass: |plan| agenda(plan, Agenda::LastMemberFirst),
    ..FIRST_MEMBER_FIRST
};

pub(super) const GOAL_ORDER: Find = Find {
    name: "goal order",
    needs: &[Property::Grounded],
    compass: |plan| GoalOrder::new(&plan.problem()?).map(Compass::Order),
    shares: [8, 0],
    pulling_share: 2,
    ..RESTARTING_SEARCH
};

pub(super) const BEAM: Find = Find {
    name: "beam",
    needs: &[],
    finder: || Box::new(Beam::default()),
    is_thrifty: false,
    compass: |_| Some(Compass::Goal),
    shares: [1, 4],
    pulling_share: 1,
};

pub(super) const EDITS: Find = Find {
    name: "edits",
    needs: &[Property::OwnStates, Property::SingleMoves],
    finder: || Box::new(Edits::default()),
    shares: [0, 2],
    ..BEAM
};

pub(super) const FALLING_WEIGHTS: Find = Find {
    name: "falling weights",
    needs: &[Property::Informed],
    finder: || Box::new(FallingWeights::default()),
    shares: [1, 2],
    ..BEAM
};

pub(super) const SHORT_CUTS: Find = Find {
    name: "short cuts",
    needs: &[Property::OwnStates],
    finder: || Box::new(Neighbourhood::default()),
    is_thrifty: false,
    compass: |_| Some(Compass::Goal),
    shares: [0, 1],
    pulling_share: 0,
};

fn agenda(plan: &Plan, agenda: Agenda) -> Option<Compass> {
    let mut parts = plan.level().instance.rules.goal.iter();
    let has_members = parts.any(|part| matches!(part.op, Op::Fold(Fold::All, ..)));
    has_members.then_some(Compass::Agenda(agenda))
}

/// A method that revisits states has no graph to lend, so the finders take the level's.
fn searched_beside(plan: &Plan) -> Plan {
    match plan.revisits() {
        true => Plan::forward(plan.level().clone()),
        false => plan.clone(),
    }
}

impl Technique for Find {
    fn name(&self) -> &'static str {
        self.name
    }

    fn requires(&self) -> &'static [Property] {
        &[Property::FreeChoice]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        let (level, plan) = (plan.level(), &searched_beside(plan));
        // A plain search of little more than one piece's places is soon over, and then its solution
        // is the first best in declared order.
        let is_brief = level.instance.rules.has_grid() && level.is_mostly_place();
        let suits = self.needs.iter().all(|&need| situation.holds(need, plan));
        if !suits || is_brief && situation.quality() == Quality::Best {
            None
        } else if level.has_problem() {
            // They begin with the plan's first heuristics.
            Some(situation.table_patience(plan))
        } else {
            Some(situation.work_of(situation.tuning.moves_before_finding))
        }
    }

    fn apply(&mut self, plan: &Plan, _: &mut Context) -> Result<Improvement, Setback> {
        let (level, plan) = (plan.level(), searched_beside(plan));
        let variables = self
            .is_thrifty
            .then(|| resources(&level.instance))
            .into_iter()
            .flatten();
        let spared: Vec<_> = variables
            .flat_map(|(variable, is_more)| Resource::elements(level, variable, is_more))
            .collect();
        let compass = (self.compass)(&plan).filter(|_| !self.is_thrifty || !spared.is_empty());
        let Some(compass) = compass else {
            return Ok(Improvement::None);
        };
        let first_share = if plan.has_level_states() || level.walks.is_empty() {
            self.shares[0]
        } else {
            self.pulling_share
        };
        Ok(Improvement::Finder(Prospect {
            finder: (self.finder)(),
            plan,
            spared,
            compass,
            shares: [first_share, self.shares[1]],
        }))
    }
}
