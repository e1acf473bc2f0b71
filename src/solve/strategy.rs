//! Chooses how to search: cheaply at first, and with more preparation each time that a search
//! proves too hard for the last way.
//!
//! Each attempt may expand about as many states as the next preparation would cost, so neither
//! wasted search nor wasted tables can outweigh the other by much. Only counts decide, never the
//! clock, so the same level is always solved the same way.

use super::attempt::Attempts;
use super::sharing::Family;
use super::{Monitor, Outcome, Session};
use crate::diagnostic::Diagnostic;
use crate::graph::{Compiled, Program};
use crate::ground::{Failure, Form, Mode};
use crate::heuristics::Differential;
use crate::reference::{Instance, State};
use crate::rules::Verdict;
use crate::search::{Algorithm, Stop};
use std::sync::Arc;

/// The work allowed for compiling, each with the moves that may be interpreted first.
const COMPILING: [(u64, usize); 3] = [(0, 1 << 15), (1 << 19, 1 << 19), (1 << 24, 1 << 22)];
/// The work allowed for compiling a family's moves: for each member, and in all.
const FAMILY_COMPILING: (usize, usize) = (1 << 16, 10 << 20);
/// The levels in a family that make landmarks worth their cost.
const MANY_QUERIES: usize = 16;
/// Boards larger than these are tried with one table for every cell: if the piece's cell is most
/// of the state, and whatever else there is.
const LARGE_BOARD: (usize, usize) = (10_000, 1_000_000);
/// The states expanded with no preparation: if collapsing or bounds look promising, and if not.
const PLAIN: (u64, u64) = (1 << 15, 1 << 20);
/// The entries allowed in one table of bounds, each time that more are tried.
const TABLE_SIZES: [usize; 3] = [1 << 16, 1 << 20, 1 << 24];
/// About how many entries can be filled in the time of one expansion.
const ENTRIES_PER_EXPANSION: usize = 16;
/// When memory runs out, iterative deepening may expand this many times the states that were stored,
/// and at least so many.
const DEEPENING: (u64, u64) = (16, 1 << 20);

/// Why a search goes no further.
pub(super) enum End {
    Decided(Box<Outcome>),
    Stopped(Stop),
    Error(Diagnostic),
    /// The tables hold an error that the evaluator does not meet. They may take interchangeable
    /// pieces in another order, and an `any` or an `all` then stops at another one.
    FalseAlarm,
}

/// Work that goes on unless it ends.
pub(super) type Step<T = ()> = Result<T, End>;

struct Strategy<'a, 'm> {
    session: &'a Session,
    instance: &'a Arc<Instance>,
    attempts: Attempts<'a, 'm>,
    /// The algorithm for a search with no bounds.
    plain: Algorithm,
}

pub(super) fn solve(
    session: &Session,
    instance: &Arc<Instance>,
    monitor: &mut Monitor,
) -> Result<Outcome, Diagnostic> {
    let plain = if instance.rules.has_uniform_cost() {
        Algorithm::Bfs
    } else {
        Algorithm::Dijkstra
    };
    let mut strategy = Strategy {
        session,
        instance,
        attempts: Attempts::new(monitor),
        plain,
    };
    let ended = match strategy.run() {
        Err(End::FalseAlarm) => {
            strategy
                .attempts
                .search(&mut Program::interpreted(instance)?, plain, u64::MAX)
        }
        ended => ended,
    };
    match ended {
        Err(End::Decided(outcome)) => Ok(*outcome),
        Err(End::Stopped(stop)) => Ok(strategy.attempts.unknown(stop)),
        Err(End::Error(error)) => Err(error),
        Ok(()) | Err(End::FalseAlarm) => {
            Err(instance.internal_error("every way to search gave up"))
        }
    }
}

impl Strategy<'_, '_> {
    fn run(&mut self) -> Step {
        let forced = self
            .session
            .options
            .algorithm
            .map(|algorithm| match algorithm {
                Algorithm::Bfs => self.plain,
                Algorithm::IdaStar if self.instance.rules.maximize.is_some() => Algorithm::Dijkstra,
                algorithm => algorithm,
            });
        let mut program = self.prepare(forced.unwrap_or(self.plain))?;
        match forced {
            Some(algorithm @ (Algorithm::Bfs | Algorithm::Dijkstra)) => {
                self.attempts.search(&mut program, algorithm, u64::MAX)
            }
            Some(guided) => self.guided(program, guided, false),
            None => {
                let budget = match program.landmarks {
                    Some(_) if self.plain == Algorithm::Bfs => PLAIN.0 / 16,
                    Some(_) => 0,
                    None => program
                        .promise()
                        .map_or(u64::MAX, |is_high| if is_high { PLAIN.0 } else { PLAIN.1 }),
                };
                match self.attempts.search(&mut program, self.plain, budget) {
                    // A guided search may need less.
                    Err(End::Stopped(Stop::Memory)) if budget != u64::MAX => {}
                    result => result?,
                }
                self.guided(program, Algorithm::AStar, true)
            }
        }
    }

    /// The quickest form of the moves that is worth its cost. The interpreter may decide first.
    fn prepare(&mut self, algorithm: Algorithm) -> Step<Program> {
        let instance = self.instance;
        if let Some(family) = self.session.sharing.family(&instance.level)
            && let Some(program) = self.with_family(family).map_err(End::Stopped)?
        {
            return Ok(program);
        }
        let mut interpreted = Program::interpreted(instance).map_err(End::Error)?;
        let volume = instance.board().volume();
        let is_mostly_place = interpreted.layout().bits <= volume.max(1).ilog2() as usize + 10;
        if (volume > LARGE_BOARD.1 || volume > LARGE_BOARD.0 && is_mostly_place)
            && let Some(program) = Program::local(instance, self.attempts.watch())
            // Its gaps may be everywhere, so it must not take the place of tables that could be built.
            && (!program.has_gaps() || volume > LARGE_BOARD.1 || interpreted.layout().varying() < 2)
        {
            return Ok(program);
        }
        // With one variable, each operator would serve just one state.
        if interpreted.layout().varying() < 2 {
            return Ok(interpreted);
        }
        for (moves, budget) in COMPILING {
            self.attempts.search(
                &mut interpreted,
                algorithm,
                moves / instance.actions.len().max(1) as u64,
            )?;
            match self.compile(std::slice::from_ref(&instance.start), budget) {
                Ok(compiled) => {
                    return Ok(Program::tabled(
                        instance,
                        Arc::new(compiled),
                        self.attempts.watch(),
                    ));
                }
                Err(Failure::TooLarge) => {}
                Err(Failure::Unsupported | Failure::Stopped(Stop::Memory)) => break,
                Err(Failure::Stopped(stop)) => return Err(End::Stopped(stop)),
            }
        }
        Ok(interpreted)
    }

    fn compile(&mut self, starts: &[State], budget: usize) -> Result<Compiled, Failure> {
        let instance = self.instance;
        let forms = [false, true].map(|defers_never| {
            [Mode::Occupancy, Mode::Sorted].map(|mode| Form { mode, defers_never })
        });
        let mut failure = Failure::Unsupported;
        for form in forms
            .into_iter()
            .flatten()
            .filter(|form| form.suits(instance))
        {
            match Compiled::new(instance, starts, form, budget, self.attempts.watch()) {
                Err(Failure::Unsupported) => {}
                Err(Failure::TooLarge) => failure = Failure::TooLarge,
                result => return result,
            }
        }
        Err(failure)
    }

    fn with_family(&mut self, family: &Family) -> Result<Option<Program>, Stop> {
        let rules = &self.instance.rules;
        let compiled = family.compiled.get(|| {
            let instances = family
                .levels
                .iter()
                .filter_map(|level| Instance::new(Arc::clone(rules), level.clone()).ok());
            let starts: Vec<State> = instances.map(|instance| instance.start).collect();
            match self.compile(
                &starts,
                (starts.len() * FAMILY_COMPILING.0).min(FAMILY_COMPILING.1),
            ) {
                Err(Failure::Stopped(stop)) if !self.attempts.is_own_shortage(stop) => Err(stop),
                result => Ok(result.ok().map(Arc::new)),
            }
        })?;
        // A level may have been given another start since it was read.
        let Some(compiled) = compiled.filter(|compiled| compiled.covers(self.instance)) else {
            return Ok(None);
        };
        let mut program =
            Program::tabled(self.instance, Arc::clone(&compiled), self.attempts.watch());
        if family.levels.len() >= MANY_QUERIES && rules.maximize.is_none() {
            let build = || {
                Ok(Differential::new(
                    compiled.task(),
                    program.costs.leading_shift(),
                    self.attempts.watch(),
                )?
                .map(Arc::new))
            };
            let landmarks = family.landmarks.get(build).or_else(|stop| {
                if self.attempts.is_own_shortage(stop) {
                    Ok(None)
                } else {
                    Err(stop)
                }
            })?;
            program.landmarks = landmarks.and_then(|landmarks| {
                landmarks
                    .target(&program.formula)
                    .map(|target| (landmarks, target))
            });
        }
        Ok(Some(program))
    }

    /// Searches with collapsed walks and ever larger tables of bounds.
    fn guided(&mut self, mut program: Program, algorithm: Algorithm, is_own_choice: bool) -> Step {
        let result = match self.climb(&mut program, algorithm) {
            Err(End::Stopped(Stop::Memory)) if is_own_choice && program.bounds.is_some() => {
                let budget = self
                    .attempts
                    .stored()
                    .saturating_mul(DEEPENING.0)
                    .max(DEEPENING.1);
                self.attempts
                    .search(&mut program, Algorithm::IdaStar, budget)
                    .and(Err(End::Stopped(Stop::Memory)))
            }
            result => result,
        };
        // Heuristics know nothing of errors, so they may have cut off the way to one. "Unsolvable" must not hide that.
        if matches!(&result, Err(End::Decided(outcome)) if outcome.verdict == Verdict::Unsolvable)
            && program.may_hide_faults()
        {
            (program.bounds, program.landmarks) = (None, None);
            return self
                .attempts
                .search(&mut program, Algorithm::Dijkstra, u64::MAX);
        }
        result
    }

    /// Interchangeable walkers can be collapsed if they keep their numbers and never meet.
    fn with_separate_walkers(&mut self) -> Option<Program> {
        let (instance, watch) = (self.instance, self.attempts.watch());
        let starts = std::slice::from_ref(&instance.start);
        let compiled = Form::from(Mode::Labelled).suits(instance).then(|| {
            Compiled::new(
                instance,
                starts,
                Mode::Labelled.into(),
                COMPILING[1].1,
                watch,
            )
            .ok()
        })??;
        let mut program = Program::tabled(instance, Arc::new(compiled), watch);
        (program.has_separate_pieces() && program.collapse()).then_some(program)
    }

    fn climb(&mut self, program: &mut Program, algorithm: Algorithm) -> Step {
        // The differential heuristic may be enough, and all else takes each level time in proportion to the operators.
        if let (Some(_), Some(_), Some(compiled)) =
            (&program.landmarks, program.promise(), program.compiled())
        {
            match self.attempts.search(
                program,
                algorithm,
                compiled.task().operators.len() as u64 / 2,
            ) {
                Err(End::Stopped(Stop::Memory)) => {}
                result => result?,
            }
        }
        if !program.collapse()
            && let Some(separate) = self.with_separate_walkers()
        {
            *program = separate;
        }
        // Peers share the cost, and the more there are, the surer it is that one will need the tables.
        let peers = self.session.sharing.peers(&self.instance.level);
        let patience = |entries: usize| entries / ENTRIES_PER_EXPANSION / peers / peers.isqrt();
        let (mut built, mut least_patience) = (None, usize::MAX);
        for (round, entries) in TABLE_SIZES.into_iter().enumerate() {
            let Some(plan) = program
                .plan(entries)
                .filter(|plan| Some(plan) != built.as_ref())
            else {
                continue;
            };
            let Some(compiled) = program.compiled().cloned() else {
                break;
            };
            // Tables that would be outgrown before they had paid for themselves are not built.
            let is_brief = |&larger: &usize| {
                patience(larger) < entries / ENTRIES_PER_EXPANSION && program.plan(larger).is_some()
            };
            if round > 0 && TABLE_SIZES.get(round + 1).is_some_and(is_brief) {
                least_patience = patience(entries);
                continue;
            } else if round > 0 || program.landmarks.is_some() {
                self.attempts.search(
                    program,
                    algorithm,
                    patience(entries).min(least_patience) as u64,
                )?;
            }
            match self.session.sharing.bounds(
                program,
                &compiled,
                plan.clone(),
                self.attempts.watch(),
            ) {
                Ok(bounds) => (program.bounds, built) = (Some(bounds), Some(plan)),
                Err(Stop::Memory) => break,
                Err(stop) => return Err(End::Stopped(stop)),
            }
        }
        self.attempts.search(program, algorithm, u64::MAX)
    }
}
