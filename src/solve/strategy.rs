//! Chooses how to search: cheaply at first, and with more preparation each time that a search
//! proves too hard for the last way.
//!
//! Each attempt may expand about as many states as the next preparation would cost, so neither
//! wasted search nor wasted tables can outweigh the other by much. Only counts decide, never the
//! clock, so the same level is always solved the same way.

use super::attempt::Attempts;
use super::methods::{self, Guidance};
use super::{Monitor, Outcome, Session, prepare};
use crate::diagnostic::Diagnostic;
use crate::graph::Program;
use crate::ground::{Form, Mode};
use crate::heuristics::{Differential, Heuristic, HeuristicPlan};
use crate::reference::Instance;
use crate::rules::Verdict;
use crate::search::{Algorithm, Stop, Watch};
use crate::successors::MacroMoves;
use std::sync::Arc;

/// The states that a plain search expands before a better method is looked for.
struct PlainBudget {
    /// If a differential heuristic is at hand, and the plain search is breadth-first.
    with_differential: u64,
    /// If macro moves or pattern databases look promising.
    promising: u64,
    otherwise: u64,
}

const PLAIN: PlainBudget = PlainBudget {
    with_differential: 1 << 11,
    promising: 1 << 15,
    otherwise: 1 << 20,
};

/// The states that iterative deepening may expand once memory has run out.
struct DeepeningBudget {
    for_each_stored: u64,
    least: u64,
}

const DEEPENING: DeepeningBudget = DeepeningBudget {
    for_each_stored: 16,
    least: 1 << 20,
};

/// The levels in a family that make a differential heuristic worth its cost.
const MANY_QUERIES: usize = 16;
/// The entries allowed in one pattern database, each time that larger ones are tried.
const DATABASE_SIZES: [usize; 3] = [1 << 16, 1 << 20, 1 << 24];
/// About how many entries can be filled in the time of one expansion.
const ENTRIES_PER_EXPANSION: usize = 16;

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

pub(super) struct Strategy<'a, 'm> {
    pub session: &'a Session,
    pub instance: &'a Arc<Instance>,
    pub attempts: Attempts<'a, 'm>,
    /// The algorithm for a search with no heuristic.
    plain: Algorithm,
    /// What has been derived for the guided searches so far.
    guidance: Guidance,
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
        guidance: Guidance::default(),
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
        let forced = self.forced_algorithm();
        let mut program = self.prepare(forced.unwrap_or(self.plain))?;
        if let Some(plain @ (Algorithm::Bfs | Algorithm::Dijkstra)) = forced {
            return self.attempts.search(&mut program, plain, u64::MAX);
        }
        self.add_differential(&program).map_err(End::Stopped)?;
        let shortcut = match forced {
            Some(_) => None,
            None => self.search_plainly(&mut program)?,
        };
        let result = self.search_guided(&mut program, shortcut, forced);
        // Heuristics know nothing of errors, so they may have cut off the way to one.
        // "Unsolvable" must not hide that.
        let is_unsolvable =
            matches!(&result, Err(End::Decided(outcome)) if outcome.verdict == Verdict::Unsolvable);
        if is_unsolvable && program.may_fault() && !self.guidance.heuristics.is_empty() {
            return self
                .attempts
                .search(&mut program, Algorithm::Dijkstra, u64::MAX);
        }
        result
    }

    /// The algorithm that the options ask for, or the nearest that suits the rules.
    fn forced_algorithm(&self) -> Option<Algorithm> {
        Some(match self.session.options.algorithm? {
            Algorithm::Bfs => self.plain,
            Algorithm::IdaStar if self.instance.rules.maximize.is_some() => Algorithm::Dijkstra,
            algorithm => algorithm,
        })
    }

    /// Searches with no heuristic. It returns only if a better method follows, with any macro
    /// moves that it found on the way.
    fn search_plainly(&mut self, program: &mut Program) -> Step<Option<Shortcut>> {
        if !self.guidance.heuristics.is_empty() {
            if self.plain == Algorithm::Bfs {
                let budget = PLAIN.with_differential;
                unless_out_of_memory(self.attempts.search(program, self.plain, budget))?;
            }
            return Ok(None);
        }
        let count = plain_budget(program);
        let mut shortcut = None;
        let mut has_better = |program: &Program, watch: &mut dyn Watch| {
            shortcut = Shortcut::find(program, watch);
            Ok(shortcut.is_some() || has_databases(program))
        };
        let result =
            self.attempts
                .search_until(program, &self.guidance, self.plain, count, &mut has_better);
        match result {
            // A guided search may need less.
            Err(End::Stopped(Stop::Memory))
                if count != u64::MAX && has_better(program, self.attempts.watch()) == Ok(true) => {}
            result => result?,
        }
        Ok(shortcut)
    }

    /// Takes up the differential heuristic of the level's family, if that is large enough for one.
    fn add_differential(&mut self, program: &Program) -> Result<(), Stop> {
        let family = self.session.sharing.family(&self.instance.level);
        let Some(family) = family.filter(|family| family.has_task_of(program)) else {
            return Ok(());
        };
        let Some(problem) = methods::problem(program) else {
            return Ok(());
        };
        if family.levels.len() < MANY_QUERIES {
            return Ok(());
        }
        let shift = problem.costs.leading_shift();
        let built = family.differential.get(|| {
            let distances = Differential::new(problem.task, shift, self.attempts.watch())?;
            Ok(distances.map(Arc::new))
        });
        let distances = match built {
            Err(stop) if self.attempts.is_own_shortage(stop) => None,
            built => built?,
        };
        if let Some(distances) = distances
            && let Some(target) = distances.target(problem.goal)
        {
            self.guidance
                .set(Heuristic::Differential { distances, target });
        }
        Ok(())
    }

    /// Searches with macro moves and heuristics; and if memory runs out, by iterative deepening.
    fn search_guided(
        &mut self,
        program: &mut Program,
        shortcut: Option<Shortcut>,
        forced: Option<Algorithm>,
    ) -> Step {
        let algorithm = forced.unwrap_or(Algorithm::AStar);
        // A differential heuristic may be enough, and all else takes time in proportion to the
        // operators.
        if !self.guidance.heuristics.is_empty()
            && let Some(problem) = methods::problem(program)
            && problem.task.layout.varying() > 1
        {
            let budget = problem.task.operators.len() as u64 / 2;
            unless_out_of_memory(self.search(program, algorithm, budget))?;
        }
        if let Some(shortcut) = shortcut.or_else(|| Shortcut::find(program, self.attempts.watch()))
        {
            shortcut.apply(program);
        }
        match self.climb(program, algorithm) {
            Err(End::Stopped(Stop::Memory))
                if forced.is_none() && self.guidance.has_databases() =>
            {
                let stored = self.attempts.stored();
                let budget = stored.saturating_mul(DEEPENING.for_each_stored);
                self.search(program, Algorithm::IdaStar, budget.max(DEEPENING.least))?;
                Err(End::Stopped(Stop::Memory))
            }
            result => result,
        }
    }

    /// Searches with ever larger pattern databases.
    fn climb(&mut self, program: &mut Program, algorithm: Algorithm) -> Step {
        // Peers share the cost, and the more there are, the surer it is that one will need the tables.
        let peers = self.session.sharing.peers(&self.instance.level);
        let patience = |entries: usize| entries / ENTRIES_PER_EXPANSION / peers / peers.isqrt();
        let mut built = None;
        let mut least_patience = usize::MAX;
        for (round, entries) in DATABASE_SIZES.into_iter().enumerate() {
            let plan = plan(program, entries).filter(|plan| Some(plan) != built.as_ref());
            let (Some(plan), Some(compiled)) = (plan, program.compiled().cloned()) else {
                continue;
            };
            // Tables that would be outgrown before they had paid for themselves are not built.
            let is_brief = |&larger: &usize| {
                patience(larger) < entries / ENTRIES_PER_EXPANSION
                    && self::plan(program, larger).is_some()
            };
            if round > 0 && DATABASE_SIZES.get(round + 1).is_some_and(is_brief) {
                least_patience = patience(entries);
                continue;
            } else if round > 0 || !self.guidance.heuristics.is_empty() {
                let budget = patience(entries).min(least_patience) as u64;
                self.search(program, algorithm, budget)?;
            }
            let sharing = &self.session.sharing;
            match sharing.bounds(program, &compiled, plan.clone(), self.attempts.watch()) {
                Ok(databases) => self.guidance.set(Heuristic::Databases(databases)),
                Err(Stop::Memory) => break,
                Err(stop) => return Err(End::Stopped(stop)),
            }
            built = Some(plan);
        }
        self.search(program, algorithm, u64::MAX)
    }

    fn search(&mut self, program: &mut Program, algorithm: Algorithm, budget: u64) -> Step {
        self.attempts
            .guided_search(program, &self.guidance, algorithm, budget)
    }
}

/// Macro moves, which make whole walks into single edges.
enum Shortcut {
    Walks(Vec<MacroMoves>),
    /// The level in another form, which has them.
    Program(Box<Program>),
}

impl Shortcut {
    fn find(program: &Program, watch: &mut dyn Watch) -> Option<Self> {
        let walks = program.macro_moves();
        if !walks.is_empty() {
            return Some(Self::Walks(walks));
        }
        let separate = prepare::with_separate_walkers(&program.instance, watch)?;
        Some(Self::Program(Box::new(separate)))
    }

    fn apply(self, program: &mut Program) {
        match self {
            Self::Walks(walks) => program.walks = walks,
            Self::Program(separate) => *program = *separate,
        }
    }
}

/// Lets the work go on after a search that ran out of memory, since the next may need less.
fn unless_out_of_memory(result: Step) -> Step {
    match result {
        Err(End::Stopped(Stop::Memory)) => Ok(()),
        result => result,
    }
}

fn plan(program: &Program, entries: usize) -> Option<HeuristicPlan> {
    HeuristicPlan::new(&methods::problem(program)?, entries)
}

fn has_databases(program: &Program) -> bool {
    let has_plan = |&entries: &usize| plan(program, entries).is_some();
    DATABASE_SIZES.iter().any(has_plan)
}

/// How long to search plainly, by a quick guess at what macro moves or heuristics would save.
fn plain_budget(program: &Program) -> u64 {
    let Some(problem) = methods::problem(program) else {
        return u64::MAX;
    };
    let task = problem.task;
    if task.layout.varying() < 2 {
        return u64::MAX;
    }
    let literals = problem.goal.clauses.iter().flatten().flatten();
    let mut wanted = literals.map(|literal| literal.variable);
    let first = wanted.next();
    let wants_several = wanted.any(|other| Some(other) != first);
    let can_follow_all = task.groups.is_empty() || task.order_is_free;
    let has_walker = task.pivot.is_some() || Form::from(Mode::Labelled).suits(&program.instance);
    if wants_several && can_follow_all || has_walker {
        PLAIN.promising
    } else {
        PLAIN.otherwise
    }
}
