//! The guided part of the strategy: A*, with more preparation each time that it proves too slow.
//!
//! The rungs are in [`Ladder::climb`]. Before one is paid for, the search may expand about as many
//! states as it would cost.

use super::attempt::{Attempts, Method};
use super::methods::{self, Backward, Guidance, Orbits, Pieces};
use super::strategy::{End, Step, unless_out_of_memory};
use super::{Session, quality};
use crate::search::{Algorithm, Stop, Watch, Weight};
use crate::solve::heuristics::{
    AtomicDistances, Heuristic, HeuristicPlan, Matching, PatternHeuristic, Problem,
};
use crate::space::Program;
use std::sync::Arc;

/// The entries allowed in one pattern database, each time that larger ones are tried.
const SMALL: usize = 1 << 16;
const MEDIUM: usize = 1 << 20;
const LARGE: usize = 1 << 24;
/// About how many entries can be filled in the time of one expansion.
const ENTRIES_PER_EXPANSION: usize = 16;
/// The states that a backward search is tried for.
const PROBE: u64 = 1 << 13;
/// The states in a perimeter, each time that a larger one is tried.
const PERIMETERS: [usize; 2] = [1 << 17, 1 << 21];
/// Pieces are solved apart if there are this many places for each, for at most so many states.
const ROOM_APART: usize = 16;
const STATES_APART: u64 = 1 << 23;
/// A search that may expand more states than this is preceded by a greedy one, so that a limit
/// finds a solution in hand.
const LONG_SEARCH: u64 = 1 << 19;
/// That greedy search may expand this fraction of the states so far.
const GREEDY_SHARE: u64 = 8;
/// Once memory has run out, iterative deepening may expand this many times the states that were
/// stored, and at least so many.
const DEEPENING_FACTOR: u64 = 16;
const DEEPENING_LEAST: u64 = 1 << 20;

/// A direction to search in, and what has been derived for it.
#[derive(Default)]
pub(super) struct Course {
    /// Nothing for a search from the start.
    pub backward: Option<Backward>,
    pub guidance: Guidance,
    /// The plan of its pattern databases.
    plan: Option<HeuristicPlan>,
    /// The states that it is known not to finish in, as it now stands.
    tried: u64,
}

impl Course {
    pub fn forward(guidance: Guidance) -> Self {
        Self {
            guidance,
            ..Self::default()
        }
    }

    fn problem<'a>(&'a self, program: &'a Program) -> Option<Problem<'a>> {
        match &self.backward {
            Some(backward) => Some(backward.problem(&program.costs)),
            None => methods::problem(program),
        }
    }

    fn add(&mut self, heuristic: Heuristic) {
        self.guidance.set(heuristic);
        self.tried = 0;
    }
}

pub(super) struct Ladder<'s, 'a, 'm> {
    pub session: &'s Session,
    pub attempts: &'s mut Attempts<'a, 'm>,
    pub program: &'s mut Program,
    /// The algorithm that the options ask for, if any.
    pub forced: Option<Algorithm>,
    pub course: Course,
}

impl Ladder<'_, '_, '_> {
    /// Climbs; and if memory runs out, tries iterative deepening.
    pub fn run(&mut self) -> Step {
        match self.climb() {
            Err(End::Stopped(Stop::Memory)) if self.forced.is_none() => {}
            result => return result,
        }
        // It stores no states that could be certified.
        if self.course.plan.is_some() && self.course.backward.is_none() && !self.attempts.certifies
        {
            let budget = self.attempts.stored().saturating_mul(DEEPENING_FACTOR);
            let guidance = &self.course.guidance;
            let budget = budget.max(DEEPENING_LEAST);
            self.attempts
                .guided_search(self.program, guidance, Algorithm::IdaStar, budget)?;
        }
        Err(End::Stopped(Stop::Memory))
    }

    fn climb(&mut self) -> Step {
        self.try_one_piece_distances()?;
        self.try_pieces_apart()?;
        self.add_small_tables()?;
        // Peers share their pattern databases, which all lead forwards.
        if self.peers() == 1 && self.forced.is_none() {
            self.choose_direction()?;
        }
        // Tables that would be outgrown before they had paid for themselves are not built.
        let is_brief = self.patience(LARGE) < (MEDIUM / ENTRIES_PER_EXPANSION) as u64;
        if is_brief && self.next_plan(LARGE).is_some() {
            self.enlarge_after(self.patience(MEDIUM), LARGE)?;
        } else {
            self.enlarge_after(self.patience(MEDIUM), MEDIUM)?;
            self.enlarge_after(self.patience(LARGE), LARGE)?;
        }
        self.search(u64::MAX)?;
        // Rounding may leave a weighted search just short of what was asked for.
        self.attempt(None, u64::MAX)
    }

    /// How many levels, this one included, are likely to use its pattern databases.
    fn peers(&self) -> usize {
        self.session.sharing.peers(&self.program.instance.level)
    }

    /// The states to expand before building databases of this size. Peers share the cost, and the
    /// more there are, the surer it is that one will need them.
    fn patience(&self, entries: usize) -> u64 {
        let peers = self.peers();
        (entries / ENTRIES_PER_EXPANSION / peers / peers.isqrt()) as u64
    }

    /// These may be enough, and every later rung takes time in proportion to the operators.
    fn try_one_piece_distances(&mut self) -> Step {
        let Some(problem) = self.course.problem(self.program) else {
            return Ok(());
        };
        let Some(distances) = AtomicDistances::new(&problem) else {
            return Ok(());
        };
        let budget = problem.task.operators.len() as u64;
        self.course.add(Heuristic::Atomic(Arc::new(distances)));
        if self.next_plan(SMALL).is_some() {
            unless_out_of_memory(self.search(budget))?;
        }
        Ok(())
    }

    fn try_pieces_apart(&mut self) -> Step {
        let program = &*self.program;
        let applies =
            self.forced.is_none() && !self.attempts.certifies && program.is_wholly_grounded();
        let Some(problem) = methods::problem(program).filter(|_| applies) else {
            return Ok(());
        };
        let Some(pieces) = Pieces::new(&problem).filter(|own| own.room() >= ROOM_APART) else {
            return Ok(());
        };
        let method = Method::new(
            Algorithm::AStar,
            program.describe_moves(),
            &self.course.guidance,
        )
        .with("independent pieces", 0);
        let search = |watch: &mut dyn Watch, _: &mut _| pieces.search(&problem, watch);
        unless_out_of_memory(self.attempts.attempt(program, method, STATES_APART, search))
    }

    fn add_small_tables(&mut self) -> Step {
        self.add_symmetry();
        self.add_matching()?;
        self.add_databases(SMALL)
    }

    fn add_symmetry(&mut self) {
        if self.program.is_wholly_grounded()
            && let Some(problem) = self.course.problem(self.program)
        {
            self.course.guidance.orbits = Orbits::new(&problem).map(Arc::new);
        }
    }

    /// The best pattern databases of this size, unless they are the ones in use.
    fn next_plan(&self, entries: usize) -> Option<HeuristicPlan> {
        let plan = HeuristicPlan::new(&self.course.problem(self.program)?, entries);
        plan.filter(|plan| Some(plan) != self.course.plan.as_ref())
    }

    fn enlarge_after(&mut self, budget: u64, entries: usize) -> Step {
        if self.next_plan(entries).is_some() {
            self.search(budget)?;
            self.add_databases(entries)?;
        }
        Ok(())
    }

    /// If there is no memory for them, the search goes on without.
    fn add_databases(&mut self, entries: usize) -> Step {
        let program = &*self.program;
        let (Some(plan), Some(compiled)) = (self.next_plan(entries), program.compiled()) else {
            return Ok(());
        };
        let watch = &mut *self.attempts.monitor;
        let built = match &self.course.backward {
            None => (self.session.sharing).bounds(program, compiled, plan.clone(), watch),
            Some(backward) => {
                let Problem {
                    task, goal, costs, ..
                } = backward.problem(&program.costs);
                PatternHeuristic::new(task, goal, costs, &plan, watch).map(Arc::new)
            }
        };
        match built {
            Ok(databases) => self.course.add(Heuristic::Databases(databases)),
            Err(stop) => return unless_out_of_memory(Err(End::Stopped(stop))),
        }
        self.course.plan = Some(plan);
        let mut guidance = self.course.guidance.clone();
        if let Some(problem) = self.course.problem(program) {
            guidance.drop_weaker(&problem);
        }
        self.course.guidance = guidance;
        Ok(())
    }

    fn add_matching(&mut self) -> Step {
        let Some(problem) = self.course.problem(self.program) else {
            return Ok(());
        };
        match Matching::new(&problem, 4 * SMALL, self.attempts.watch()) {
            Ok(Some(matching)) => self.course.add(Heuristic::Matching(Arc::new(matching))),
            Ok(None) | Err(Stop::Memory) => {}
            Err(stop) => return Err(End::Stopped(stop)),
        }
        Ok(())
    }

    /// Goes on backwards if that proves a higher bound than the forward search, in far fewer states.
    fn choose_direction(&mut self) -> Step {
        let can_reverse = |problem: &Problem| {
            self.program.is_wholly_grounded() && problem.task.layout.varying() > 1
        };
        // The reference cannot certify the states of a reversed task.
        if self.attempts.certifies
            || !methods::problem(self.program).is_some_and(|own| can_reverse(&own))
        {
            return Ok(());
        }
        // Most levels need no more than this, so the task is not reversed for them.
        self.search(self.patience(MEDIUM))?;
        let forward_bound = self.attempts.last_bound();
        let backward = methods::problem(self.program).and_then(|own| Backward::new(&own));
        if backward.is_none() {
            return Ok(());
        }
        let reversed = Course {
            backward,
            ..Course::default()
        };
        let forward = std::mem::replace(&mut self.course, reversed);
        self.try_one_piece_distances()?;
        self.add_small_tables()?;
        unless_out_of_memory(self.search(PROBE))?;
        if self.attempts.last_bound() > forward_bound {
            return Ok(());
        }
        match std::mem::replace(&mut self.course, forward).backward {
            Some(backward) => self.try_perimeters(&backward),
            None => Ok(()),
        }
    }

    /// Searches towards ever larger perimeters, while they say more of the start than the other
    /// heuristics do.
    fn try_perimeters(&mut self, backward: &Backward) -> Step {
        for states in PERIMETERS {
            let perimeter = match backward.perimeter(states, self.attempts.watch()) {
                Ok(Some(perimeter)) => Heuristic::Perimeter(Arc::new(perimeter)),
                Ok(None) | Err(Stop::Memory) => break,
                Err(stop) => return Err(End::Stopped(stop)),
            };
            let problem = methods::problem(self.program);
            if !problem.is_some_and(|own| self.course.guidance.is_outdone_by(&perimeter, &own)) {
                break;
            }
            self.course.add(perimeter);
            self.search(4 * states as u64)?;
        }
        Ok(())
    }

    /// Searches as the course now stands, unless that is known to take more than `budget` states.
    fn search(&mut self, budget: u64) -> Step {
        if budget <= self.course.tried {
            return Ok(());
        }
        self.course.tried = budget;
        let is_informed = !self.course.guidance.heuristics.is_empty();
        if !is_informed || self.forced.is_some() {
            return self.attempt(None, budget);
        }
        if budget > LONG_SEARCH && !self.attempts.has_solution() {
            let share = self.attempts.expanded() / GREEDY_SHARE;
            unless_out_of_memory(self.attempt(Some(quality::greedy()), share))?;
        }
        self.attempt(self.session.options.quality.weight(), budget)
    }

    fn attempt(&mut self, weight: Option<Weight>, budget: u64) -> Step {
        let guidance = &Guidance {
            weight,
            ..self.course.guidance.clone()
        };
        let algorithm = self.forced.unwrap_or(Algorithm::AStar);
        match &self.course.backward {
            None => (self.attempts).guided_search(self.program, guidance, algorithm, budget),
            Some(backward) => {
                (self.attempts).search_backward(self.program, backward, guidance, budget)
            }
        }
    }
}

/// Whether any pattern databases would be of use.
pub(super) fn has_databases(problem: &Problem) -> bool {
    let has_plan = |entries| HeuristicPlan::new(problem, entries).is_some();
    [SMALL, MEDIUM, LARGE].into_iter().any(has_plan)
}
