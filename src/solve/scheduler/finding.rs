//! How much of the work goes to finding solutions.

use super::pace::Pace;
use super::{End, Flow, Scheduler};
use crate::diagnostic::Code;
use crate::search::{Ending, Stop};
use crate::solve::Quality;
use crate::solve::audit::Audit;
use crate::solve::finding::{Effort, FINDING_PER_PROVING};
use crate::solve::plan::Plan;
use crate::solve::standing::replay_solution;
use std::ops::ControlFlow::{Break, Continue};

/// The finders may hold one part in so many of the memory, while a proof needs the rest.
const MEMORY_SHARE: usize = 8;

impl Scheduler<'_, '_> {
    /// Counts some effort of the search that proves, and the finders' share of it.
    pub(super) fn earn(&mut self, effort: Effort, pace: &Pace) {
        let tuning = self.situation.tuning;
        self.proving += effort;
        let target = self.standing.incumbent.as_ref().map(|best| {
            match self.standing.bound_needed(self.situation.quality()) {
                // The first solution may be far from the best, so the search need only get halfway to it.
                Some(needed) => self.standing.bound.midpoint(needed),
                // Under `maximize` it has to go at least as deep as the best solution does.
                None => best.cost,
            }
        });
        let is_out_of_reach = match target {
            Some(bound) => pace
                .states_to_prove(bound)
                .is_some_and(|states| states > tuning.states_in_reach as f64),
            None => self.situation.out_of_memory.is_some(),
        };
        self.earned += match self.situation.quality() {
            Quality::Any => effort * FINDING_PER_PROVING,
            _ if self.proving <= tuning.grace => 0,
            _ if is_out_of_reach => effort,
            _ => effort / tuning.proving_per_finding,
        };
    }

    /// Lets the finders spend what they have earned.
    pub(super) fn find(&mut self, running: &Plan) -> Flow {
        let share = if self.situation.quality() == Quality::Any {
            1
        } else {
            MEMORY_SHARE
        };
        self.spend(running, self.monitor.memory_limit() / share)
    }

    /// Gives the finders as much again as proving has had, once that can go no further.
    pub(super) fn find_at_last(&mut self, plan: &Plan, stop: Stop) -> End {
        let has_begun =
            self.proving > self.situation.tuning.grace || self.situation.quality() == Quality::Any;
        self.earned += if has_begun { self.proving } else { 0 };
        let mut search = || {
            self.spend(plan, self.monitor.memory_limit())?;
            self.conclude(plan, Ending::Stopped(stop, None), Audit::new(false))
        };
        search().break_value().unwrap_or(End::Stopped(stop))
    }

    fn spend(&mut self, running: &Plan, room: usize) -> Flow {
        let stint = self.situation.tuning.stint;
        while self.finders.spent + stint <= self.earned
            && !self.finders.is_empty()
            && !self.is_closed(running)
            && !self.is_good_enough()
        {
            let incumbent = self.standing.incumbent.as_ref();
            let (plan, moves) = match self.finders.advance(stint, room, incumbent, self.monitor) {
                Ok(Some(found)) => found,
                Ok(None) => continue,
                Err(stop) => return Break(End::Stopped(stop)),
            };
            match replay_solution(plan.level(), &moves) {
                Ok(solution) => self.offer(self.check_claims(solution)?),
                Err(error) if error.code == Code::Internal => {
                    return Break(End::Disagreement(
                        "the rules refuse a solution that was found",
                    ));
                }
                // Its cost does not fit, or a move has no label. That matters only if it is the best.
                Err(_) => {}
            }
        }
        Continue(())
    }
}
