//! Attempts that search a level's states: forwards, backwards, or by jump points.

use super::attempt::{Attempts, Method};
use super::methods::{self, Backward, Guidance, JumpPoints};
use super::strategy::Step;
use crate::search::{Algorithm, Beside, Progress, Stop, Watch};
use crate::space::Program;

/// What a search is to do once it has expanded a count of states.
pub(super) enum Next {
    /// Stop, as a better method follows.
    Switch,
    /// Go on, and ask again at this count.
    GoOn(u64),
}

/// How a search stands when it asks.
#[derive(Clone, Copy, Default)]
pub(super) struct Look {
    pub expanded: u64,
    /// How it stood when it proved its present bound.
    pub last_rise: Progress,
}

/// Says whether a better method can follow, and may prepare it.
pub(super) type Decision<'a> = dyn FnMut(&Program, Look, &mut dyn Watch) -> Next + 'a;

impl Attempts<'_, '_> {
    /// Searches with no heuristic, and returns only if that would expand more than `budget` states.
    pub fn search(&mut self, program: &mut Program, algorithm: Algorithm, budget: u64) -> Step {
        self.guided_search(program, &Guidance::default(), algorithm, budget)
    }

    /// Searches, and returns only if that would expand more than `budget` states.
    pub fn guided_search(
        &mut self,
        program: &mut Program,
        guidance: &Guidance,
        algorithm: Algorithm,
        budget: u64,
    ) -> Step {
        if budget == 0 {
            return Ok(());
        }
        self.search_until(program, guidance, algorithm, budget, &mut |_, _, _| {
            Next::Switch
        })
    }

    /// Searches, and after `count` states asks `has_better`. It returns only if it is to switch;
    /// otherwise the search goes on from where it was.
    pub fn search_until(
        &mut self,
        program: &mut Program,
        guidance: &Guidance,
        algorithm: Algorithm,
        count: u64,
        has_better: &mut Decision,
    ) -> Step {
        program.dense_bits = self.dense_bits(program, algorithm);
        let program = &*program;
        let method = Method::new(algorithm, program.describe_moves(), guidance);
        self.attempt(program, method, u64::MAX, |watch, audit| {
            let watch = &mut Checkpoint {
                watch,
                program,
                count,
                look: Look::default(),
                has_better,
            };
            methods::search(program, guidance, algorithm, watch, audit)
        })
    }

    /// Runs A* from the goals, and returns only if that would expand more than `budget` states.
    pub fn search_backward(
        &mut self,
        program: &Program,
        backward: &Backward,
        guidance: &Guidance,
        budget: u64,
    ) -> Step {
        let method = Method::new(Algorithm::AStar, backward.graph.describe_moves(), guidance)
            .with("backward search", backward.graph.bytes());
        self.attempt(program, method, budget, |watch, _| {
            backward.search(guidance, watch)
        })
    }

    /// Runs A* on the jump points of a map, if the level is a query on that map and nothing more.
    pub fn search_jump_points(
        &mut self,
        program: &Program,
        jumps: &JumpPoints,
        guidance: &Guidance,
    ) -> Step {
        let Some(route) = JumpPoints::route(program, guidance).filter(|_| !self.certifies) else {
            return Ok(());
        };
        let method = Method::new(Algorithm::AStar, program.describe_moves(), guidance)
            .with("jump points", jumps.bytes());
        self.attempt(program, method, u64::MAX, |watch, _| {
            jumps.search(route, watch)
        })
    }

    /// The widest states, in bits, that are worth a flat table.
    fn dense_bits(&self, program: &Program, algorithm: Algorithm) -> usize {
        // Clearing the table must not take long beside the search, and it may take a quarter of
        // the memory. Breadth-first search needs a bit for each state, and the others four bytes.
        let room = (self.memory_limit() / 4).max(1).ilog2() as usize;
        let (if_few, if_many, most) = match algorithm {
            Algorithm::Bfs => (21, 26, (room + 3).min(32)),
            _ => (16, 20, room.saturating_sub(2).min(26)),
        };
        if program.is_mostly_place() {
            most
        } else if self.expanded() > 0 {
            most.min(if_many)
        } else if program.is_general() {
            // The VM is left with the levels that were too large to ground.
            most.min(if_many - 2)
        } else {
            most.min(if_few)
        }
    }
}

/// Stops a search after a count of states, but only if a better method can follow.
struct Checkpoint<'a, 'd> {
    watch: &'a mut dyn Watch,
    program: &'a Program,
    count: u64,
    look: Look,
    has_better: &'a mut Decision<'d>,
}

impl Watch for Checkpoint<'_, '_> {
    fn check(&mut self, progress: &Progress) -> Result<(), Stop> {
        self.look.expanded = progress.expanded;
        if progress.bound > self.look.last_rise.bound {
            self.look.last_rise = *progress;
        }
        if progress.expanded > self.count {
            let watch = &mut Beside::new(progress.bytes, self.watch);
            match (self.has_better)(self.program, self.look, watch) {
                Next::Switch => return Err(Stop::Budget),
                Next::GoOn(count) => self.count = count,
            }
        }
        self.watch.check(progress)
    }

    fn spare_threads(&self) -> usize {
        self.watch.spare_threads()
    }
}
