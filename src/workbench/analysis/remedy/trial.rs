//! Decides whether a level can be solved without one set of removables, and counts what that costs.

use super::removable::{Catalogue, Removable};
use crate::allowance::Limit;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::rules::Verdict;
use crate::reference::{Instance, Replay};
use crate::search::{Progress, Stop, Watch};
use crate::solve::Outcome;
use crate::space::CompiledLevel;
use crate::workbench::analysis::diagnosis::Limits;
use crate::workbench::analysis::sweep::{End, Sweep};
use std::ops::ControlFlow;
use std::sync::Arc;

/// The most states of a trial's sweep. It finds what refuses moves next, and settles a small level
/// in less time than the solver takes to prepare.
const SWEPT: usize = 1 << 14;
/// What it costs, in states, to set a level up and lower it, and how many cells cost one more.
/// So does each value in a `table`, since those are worked out again.
const SET_UP: u64 = 1 << 11;
const CELLS_PER_STATE: u64 = 8;
/// What it costs, in states, for the solver to prepare.
const PREPARATION: u64 = 1 << 14;

/// What became of the level without one set.
pub(super) enum Finding {
    /// A solution, which the reference has replayed under the loosened rules.
    Solvable {
        solution: Replay,
        is_best: bool,
    },
    Unsolvable(Lead),
    /// The solver ran out of states.
    Undecided(Lead),
    /// The level cannot be set up, or play meets this error.
    Faulty(Diagnostic),
}

/// What a trial that found no solution has to offer to larger sets.
#[derive(Default)]
pub(super) struct Lead {
    /// The states that it looked at.
    pub states: usize,
    /// What refused moves in those.
    pub refusing: Vec<Removable>,
}

/// Runs trials, out of one budget of states.
pub(super) struct Trials<'a, 'l> {
    pub catalogue: &'a Catalogue<'a>,
    pub limits: &'a mut Limits<'l>,
    /// The states that all trials may cost.
    pub budget: u64,
    pub spent: u64,
}

/// The least that a trial costs, if the level has so many states.
pub(super) fn least_cost(instance: &Instance, states: usize) -> u64 {
    let cells = instance.board().volume() as u64 / CELLS_PER_STATE;
    let entries: usize = instance.tables.iter().map(|table| table.values.len()).sum();
    SET_UP + cells + (entries + states.min(SWEPT)) as u64
}

impl Trials<'_, '_> {
    pub fn left(&self) -> u64 {
        self.budget.saturating_sub(self.spent)
    }

    /// The solver may expand `most_states`. An error is a limit that ends all trials.
    pub fn run(&mut self, set: &[Removable], most_states: u64) -> Result<Finding, Stop> {
        self.limits.check(&Progress::default())?;
        let program = (self.catalogue.without(set))
            .and_then(|loosened| CompiledLevel::general(&Arc::new(loosened)));
        let program = match program {
            Ok(program) => program,
            Err(error) => {
                self.spent += least_cost(self.catalogue.instance, 0);
                return setback(error, Lead::default());
            }
        };
        let loosened = &program.instance;
        let sweep = self.sweep(&program);
        self.spent += least_cost(loosened, sweep.states);
        let lead = Lead {
            states: sweep.states,
            refusing: self.catalogue.refusing(loosened, &sweep),
        };
        match sweep.end {
            End::Exhausted => Ok(Finding::Unsolvable(lead)),
            End::Stopped(stop) if ends_trials(stop) => Err(stop),
            _ => self.decide(loosened, most_states, lead),
        }
    }

    /// It ends at a goal, or at an error in the goal.
    fn sweep(&mut self, program: &CompiledLevel) -> Sweep {
        let mut processor = program.vm.processor();
        let mut until_goal = |words: &[u64]| match processor.score(words) {
            Ok(None) => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        Sweep::new(program, SWEPT, self.limits, &mut until_goal)
    }

    /// Any solution will do. Once there is one, the rest of the budget may go on a best one.
    fn decide(
        &mut self,
        loosened: &Arc<Instance>,
        most_states: u64,
        lead: Lead,
    ) -> Result<Finding, Stop> {
        let outcome = match self.solve(loosened, most_states) {
            Ok(outcome) => outcome,
            Err(error) => return setback(error, lead),
        };
        let Some(mut solution) = outcome.solution else {
            return match outcome.stop {
                None => Ok(Finding::Unsolvable(lead)),
                Some(stop) if ends_trials(stop) => Err(stop),
                Some(_) => Ok(Finding::Undecided(lead)),
            };
        };
        let mut is_best = outcome.verdict == Verdict::Solved;
        if outcome.stop == Some(Stop::States) && self.budget > most_states {
            match self.solve(loosened, self.budget) {
                Ok(Outcome {
                    verdict: Verdict::Solved,
                    solution: Some(best),
                    ..
                }) => (solution, is_best) = (best, true),
                Ok(_) => {}
                Err(error) => return setback(error, lead),
            }
        }
        Ok(Finding::Solvable { solution, is_best })
    }

    fn solve(&mut self, loosened: &Arc<Instance>, most_states: u64) -> Result<Outcome, Diagnostic> {
        let session = self.limits.session_for(loosened, most_states);
        let outcome = session.solve(loosened);
        // An error does not say how long the search for it was, so it costs a part of the most.
        let expanded =
            (outcome.as_ref()).map_or(most_states / 16, |outcome| outcome.stats.expanded);
        self.spent += PREPARATION + expanded;
        outcome
    }
}

fn ends_trials(stop: Stop) -> bool {
    matches!(stop, Stop::Time | Stop::Memory | Stop::Interrupt)
}

/// What an error shows. One that is about Daedal and not the rules proves nothing.
fn setback(error: Diagnostic, lead: Lead) -> Result<Finding, Stop> {
    match (Limit::behind(&error), error.code) {
        (Some(limit), _) => Err(limit.into()),
        (None, Code::Stopped | Code::TooLarge | Code::Internal) => Ok(Finding::Undecided(lead)),
        (None, _) => Ok(Finding::Faulty(error)),
    }
}
