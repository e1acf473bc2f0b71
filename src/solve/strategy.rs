//! Chooses how to search: cheaply at first, and with more preparation each time that a search
//! proves too hard for the last way.
//!
//! Each attempt may expand about as many states as the next preparation would cost, so neither
//! wasted search nor wasted tables can outweigh the other by much. Only counts decide, never the
//! clock, so the same level is always solved the same way.

use super::attempt::Attempts;
use super::forward::Next;
use super::ladder::{self, Course, Ladder};
use super::methods::parity::{self, Invariant};
use super::methods::{self, Guidance, JumpPoints};
use super::prepare::Grounder;
use super::{Monitor, Outcome, Session, prepare};
use crate::diagnostic::Diagnostic;
use crate::model::rules::Verdict;
use crate::reference::Instance;
use crate::search::{Algorithm, Stop, Watch};
use crate::solve::heuristics::{Differential, Heuristic};
use crate::space::Program;
use crate::space::successors::MacroMoves;
use crate::task::{Form, Mode};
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

/// The levels in a family that make a differential heuristic and jump points worth their cost.
const MANY_QUERIES: usize = 16;

/// Why a search goes no further.
pub(super) enum End {
    Decided(Box<Outcome>),
    Stopped(Stop),
    Error(Diagnostic),
    /// The reference evaluator contradicts a fast path, in this way.
    Disagreement(&'static str),
}

/// Work that goes on unless it ends.
pub(super) type Step<T = ()> = Result<T, End>;

pub(super) struct Strategy<'a, 'm> {
    pub session: &'a Session,
    pub instance: &'a Arc<Instance>,
    pub attempts: Attempts<'a, 'm>,
    pub grounder: Grounder,
    /// The algorithm for a search with no heuristic.
    pub plain: Algorithm,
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
        attempts: Attempts::new(monitor, &session.options),
        grounder: Grounder::default(),
        plain,
    };
    let mut ended = strategy.run();
    let mut fallback = None;
    if let Err(End::Disagreement(why)) = ended
        && session.may_fall_back
    {
        fallback = Some(why);
        strategy.attempts.distrust();
        let mut program = Program::general(instance)?;
        ended = strategy.attempts.search(&mut program, plain, u64::MAX);
    }
    let mut outcome = match ended {
        Err(End::Decided(outcome)) => *outcome,
        Err(End::Stopped(stop)) => strategy.attempts.unknown(stop),
        Err(End::Error(error)) => return Err(error),
        Err(End::Disagreement(why)) => return Err(instance.internal_error(why)),
        Ok(()) => return Err(instance.internal_error("every way to search gave up")),
    };
    outcome.stats.fallback = fallback;
    outcome.stats.no_tables = strategy.grounder.obstacle;
    Ok(outcome)
}

impl Strategy<'_, '_> {
    fn run(&mut self) -> Step {
        let forced = self.forced_algorithm();
        let mut program = self.prepare()?;
        if let Some(plain @ (Algorithm::Bfs | Algorithm::Dijkstra)) = forced {
            return self.attempts.search(&mut program, plain, u64::MAX);
        }
        let mut guidance = Guidance::default();
        let mut shortcut = None;
        if program.is_general() {
            let prospects;
            (program, prospects) = self.search_ungrounded(program, forced)?;
            shortcut = self.take_up(&program, prospects)?;
        } else if let Some(differential) = self.differential(&program)? {
            guidance.set(differential);
            self.search_as_query(&mut program, &guidance, forced)?;
        } else if forced.is_none() {
            shortcut = self.search_plainly(&mut program)?;
        }
        if let Some(shortcut) = shortcut.or_else(|| Shortcut::find(&program, self.attempts.watch()))
        {
            shortcut.apply(&mut program);
        }
        let mut ladder = Ladder {
            session: self.session,
            attempts: &mut self.attempts,
            program: &mut program,
            forced,
            course: Course::forward(guidance),
        };
        let result = ladder.run();
        let is_guided = !ladder.course.guidance.heuristics.is_empty();
        self.recheck(&mut program, result, is_guided)
    }

    /// Heuristics know nothing of errors, so they may have cut off the way to one. "Unsolvable"
    /// must not hide that.
    pub fn recheck(&mut self, program: &mut Program, result: Step, is_guided: bool) -> Step {
        let is_unsolvable =
            matches!(&result, Err(End::Decided(outcome)) if outcome.verdict == Verdict::Unsolvable);
        if is_unsolvable && is_guided && program.may_fault() {
            return self.attempts.search(program, Algorithm::Dijkstra, u64::MAX);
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
        let count = plain_budget(program);
        let mut prospects = Prospects::default();
        let mut has_better =
            |program: &Program, _, watch: &mut dyn Watch| match prospects.survey(program, watch) {
                true => Next::Switch,
                false => Next::GoOn(u64::MAX),
            };
        let plain = &Guidance::default();
        match (self.attempts).search_until(program, plain, self.plain, count, &mut has_better) {
            // A guided search may need less.
            Err(End::Stopped(Stop::Memory))
                if count != u64::MAX && prospects.survey(program, self.attempts.watch()) => {}
            result => result?,
        }
        self.take_up(program, prospects)
    }

    /// Ends the work if an invariant settles the level, and otherwise gives any macro moves.
    fn take_up(&mut self, program: &Program, prospects: Prospects) -> Step<Option<Shortcut>> {
        match prospects.invariant {
            Some(invariant) => Err(self.attempts.refute(program, invariant)),
            None => Ok(prospects.shortcut),
        }
    }

    /// The differential heuristic of the level's family, if that is large enough for one.
    fn differential(&mut self, program: &Program) -> Step<Option<Heuristic>> {
        let family = self.session.sharing.family(&self.instance.level);
        let family = family
            .filter(|family| family.levels.len() >= MANY_QUERIES && family.has_task_of(program));
        let Some((family, problem)) =
            family.and_then(|own| Some((own, methods::problem(program)?)))
        else {
            return Ok(None);
        };
        let shift = problem.costs.leading_shift();
        let build = |watch: &mut dyn Watch| Differential::new(problem.task, shift, watch);
        let distances = self.attempts.shared(&family.differential, build)?;
        Ok(distances.and_then(|distances| {
            let target = distances.target(problem.goal)?;
            Some(Heuristic::Differential { distances, target })
        }))
    }

    /// Searches one of many queries on one map, with only what they share. All else takes each
    /// level time in proportion to the operators.
    fn search_as_query(
        &mut self,
        program: &mut Program,
        guidance: &Guidance,
        forced: Option<Algorithm>,
    ) -> Step {
        let family = self.session.sharing.family(&self.instance.level);
        let (Some(family), Some(compiled)) = (family, program.compiled().cloned()) else {
            return Ok(());
        };
        let task = compiled.task();
        if forced.is_none() && self.plain == Algorithm::Bfs {
            let budget = PLAIN.with_differential;
            unless_out_of_memory(self.attempts.search(program, self.plain, budget))?;
        }
        if forced.is_none()
            && JumpPoints::route(program, guidance).is_some()
            && let Some(jumps) = self
                .attempts
                .shared(&family.jumps, |watch| JumpPoints::new(task, watch))?
        {
            unless_out_of_memory(self.attempts.search_jump_points(program, &jumps, guidance))?;
        }
        let budget = match task.layout.varying() {
            0 | 1 => u64::MAX,
            _ => task.operators.len() as u64 / 2,
        };
        let algorithm = forced.unwrap_or(Algorithm::AStar);
        let result = (self.attempts).guided_search(program, guidance, algorithm, budget);
        let result = self.recheck(program, result, true);
        if budget == u64::MAX {
            result
        } else {
            unless_out_of_memory(result)
        }
    }
}

/// What could take the place of a plain search.
#[derive(Default)]
pub(super) struct Prospects {
    invariant: Option<Invariant>,
    shortcut: Option<Shortcut>,
}

impl Prospects {
    /// Looks for a better method, and says whether there is one.
    pub fn survey(&mut self, program: &Program, watch: &mut dyn Watch) -> bool {
        let Some(problem) = methods::problem(program) else {
            return false;
        };
        if !program.may_fault() {
            self.invariant = parity::find(&problem, &program.instance);
        }
        if self.invariant.is_some() {
            return true;
        }
        self.shortcut = Shortcut::find(program, watch);
        self.shortcut.is_some() || ladder::has_databases(&problem)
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
        let separate = prepare::with_separate_walkers(program, watch)?;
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
pub(super) fn unless_out_of_memory(result: Step) -> Step {
    match result {
        Err(End::Stopped(Stop::Memory)) => Ok(()),
        result => result,
    }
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
