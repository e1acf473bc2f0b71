//! How fast a search has raised its bound.

use crate::search::{Algorithm, Cost, Progress};
use crate::solve::plan::Plan;
use crate::solve::technique::Work;

/// How many states breadth-first search expands in the time that the other algorithms take for one.
const BREADTH_FIRST_LEAD: u64 = 2;

/// A bound, and the states that had been expanded when it was proved.
#[derive(Clone, Copy, Default)]
struct Rise {
    bound: Cost,
    expanded: Work,
}

#[derive(Clone)]
pub(super) struct Pace {
    is_plain: bool,
    is_breadth_first: bool,
    expanded: Work,
    latest: Rise,
    /// By how much the bound rose then.
    step: Cost,
    /// Two older rises. Each came after at least twice the states of the one before.
    earlier: [Rise; 2],
}

impl Pace {
    pub fn new(plan: &Plan) -> Self {
        Self {
            is_plain: plan.is_plain(),
            expanded: 0,
            is_breadth_first: plan.algorithm() == Algorithm::Bfs,
            latest: Rise::default(),
            step: 0,
            earlier: Default::default(),
        }
    }

    pub fn note(
        &mut self,
        &Progress {
            bound, expanded, ..
        }: &Progress,
    ) {
        self.expanded = self.expanded.max(expanded);
        if bound > self.latest.bound {
            self.step = bound - self.latest.bound;
            self.latest = Rise { bound, expanded };
            if expanded >= 2 * self.earlier[1].expanded {
                self.earlier = [self.earlier[1], self.latest];
            }
        }
    }

    fn lead_over(&self, plan: &Plan) -> u64 {
        match self.is_breadth_first && !plan.revisits() {
            true => BREADTH_FIRST_LEAD,
            false => 1,
        }
    }

    pub fn bound(&self) -> Cost {
        self.latest.bound
    }

    /// The bound that another plan has to pass in a trial against this search. Breadth-first search
    /// knows a layer to hold no goal before it expands it, so a plan that only stores fewer states has
    /// done as much two steps earlier.
    pub fn bound_to_pass(&self, plan: &Plan) -> Cost {
        let is_behind = self.is_breadth_first && !plan.is_informed() && !plan.revisits();
        self.bound()
            .saturating_sub(if is_behind { 2 * self.step } else { 0 })
    }

    /// The states that another plan may expand in a trial against this search. A guided search may
    /// stay at one bound from the start, so all its work counts.
    pub fn states_for(&self, plan: &Plan) -> Work {
        match self.is_plain {
            true => self.latest.expanded / self.lead_over(plan),
            false => self.expanded,
        }
    }

    /// Whether such a trial has proved more, or as much as a plain search in half the time.
    pub fn is_beaten(&self, plan: &Plan, trial: &Self) -> bool {
        let is_twice_as_fast = self.is_plain && 2 * trial.latest.expanded <= self.states_for(plan);
        trial.bound() > self.bound_to_pass(plan)
            || trial.bound() == self.bound() && is_twice_as_fast
    }

    /// The states that it would take to prove a higher bound, if they went on multiplying as they
    /// have. They mostly multiply ever more slowly.
    pub fn states_to_prove(&self, bound: Cost) -> Option<f64> {
        let (from, to) = (self.earlier[0], self.latest);
        if from.expanded == 0 || to.bound <= from.bound || bound <= to.bound {
            return None;
        }
        let steps = (bound - to.bound).div_ceil(to.bound - from.bound).min(64);
        let growth = to.expanded as f64 / from.expanded as f64;
        // Unlike a power, a product comes out the same on every machine.
        Some((0..steps).fold(to.expanded as f64, |states, _| states * growth))
    }

    /// Whether this search would by now be well ahead of `plan`, which has gone at the pace `other`.
    pub fn would_outrun(&self, plan: &Plan, other: &Self) -> bool {
        let taken = (other.latest.expanded * self.lead_over(plan)) as f64;
        self.states_to_prove(other.bound())
            .is_some_and(|states| 2.0 * states < taken)
    }
}
