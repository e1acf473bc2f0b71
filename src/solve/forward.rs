//! Attempts that search a level's state graph from its start.

use super::attempt::{Attempts, Method, Move};
use super::methods::{Guidance, Guided};
use super::strategy::Step;
use crate::graph::{Program, StateGraph};
use crate::search::{self, Algorithm, Beside, Ending, Progress, Stop, Watch};
use crate::state::with_width;

/// Says whether a better method can follow, and may prepare it.
pub(super) type Decision<'a> = dyn FnMut(&Program, &mut dyn Watch) -> Result<bool, Stop> + 'a;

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
        self.search_until(program, guidance, algorithm, budget, &mut |_, _| Ok(true))
    }

    /// Searches, and after `count` states asks `has_better`. It returns only if the answer is yes;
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
        let method = Method {
            algorithm: algorithm.name(),
            moves: program.describe_moves(),
            heuristics: guidance.describe(),
            bytes: guidance.bytes(),
        };
        self.attempt(program, method, u64::MAX, |watch| {
            let watch = &mut Checkpoint {
                watch,
                program,
                count,
                has_better,
            };
            with_width!(program.layout().words(), W => run::<W>(program, guidance, algorithm, watch))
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
        } else {
            most.min(if_few)
        }
    }
}

fn run<const W: usize>(
    program: &Program,
    guidance: &Guidance,
    algorithm: Algorithm,
    watch: &mut dyn Watch,
) -> (Ending<Move>, Progress) {
    let graph = StateGraph::<W>(program);
    let guided = Guided {
        space: graph,
        guidance,
    };
    let (ending, progress) = match algorithm {
        Algorithm::Bfs => search::breadth_first(&graph, watch),
        Algorithm::Dijkstra => search::dijkstra(&guided, watch),
        Algorithm::AStar => search::a_star(&guided, watch),
        Algorithm::IdaStar => search::ida_star(&guided, watch),
    };
    let moves = |path: Vec<_>| graph.steps(&path).iter().map(Move::from).collect();
    (ending.map(moves), progress)
}

/// Stops a search after a count of states, but only if a better method can follow.
struct Checkpoint<'a, 'd> {
    watch: &'a mut dyn Watch,
    program: &'a Program,
    count: u64,
    has_better: &'a mut Decision<'d>,
}

impl Watch for Checkpoint<'_, '_> {
    fn check(&mut self, progress: &Progress) -> Result<(), Stop> {
        if progress.expanded > self.count {
            self.count = u64::MAX;
            let watch = &mut Beside::new(progress.bytes, self.watch);
            if (self.has_better)(self.program, watch)? {
                return Err(Stop::Budget);
            }
        }
        self.watch.check(progress)
    }

    fn spare_threads(&self) -> usize {
        self.watch.spare_threads()
    }
}
