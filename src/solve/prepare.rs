//! Chooses the form of a level's moves: the quickest that is worth its cost.
//!
//! The VM runs any rules. Grounding them into operators makes small moves quicker still, and is
//! what heuristics are derived from. It is tried briefly before the search, and with more work as a
//! search on the VM grows long.

use super::audit::Audit;
use super::methods::{self, Guidance};
use super::sharing::Family;
use super::strategy::{End, Step, Strategy};
use crate::diagnostic::Span;
use crate::model::level::Level;
use crate::reference::{Instance, State};
use crate::search::{Algorithm, Ending, Progress, Stop, Watch};
use crate::space::{Compiled, Program};
use crate::task::{Failure, Form, Mode};
use std::sync::Arc;

/// The work allowed for each try at grounding.
const GROUNDINGS: [usize; 4] = [1 << 15, 1 << 17, 1 << 19, 1 << 21];
/// The moves that the VM makes, before a later try, for each unit of its work. A move counts once
/// for every two words of the state.
const MOVES_PER_WORK: u64 = 32;
/// Sorted pieces seldom take less work than a bitset. If that took too much, they get this fraction.
const SORTED_SHARE: usize = 4;
/// The work allowed for grounding a family's moves: for each member, and in all.
const FAMILY_WORK_EACH: usize = 1 << 16;
const FAMILY_WORK: usize = 10 << 20;
/// A level is easy if a plain search expands no more states than this.
const EASY: u64 = 1 << 10;
/// The levels of a family that are tried, to see whether it is easy.
const SAMPLED: usize = 4;
/// The work allowed for grounding like pieces one by one.
const SEPARATE_WORK: usize = 1 << 19;
/// A board with more cells is tried with one table for every cell, if the state is little more
/// than where the piece is.
const LARGE_BOARD: usize = 10_000;
/// A board with more cells is tried with one table for every cell, whatever the state holds.
const HUGE_BOARD: usize = 1_000_000;

/// The tries at grounding one level.
#[derive(Default)]
pub(super) struct Grounder {
    /// The work that a further try would need at least.
    least: u64,
    /// The rule that the last try failed on.
    pub obstacle: Option<Span>,
}

impl Grounder {
    fn next_work(&self) -> Option<usize> {
        GROUNDINGS
            .into_iter()
            .find(|&work| work as u64 >= self.least)
    }

    /// How many states a search on the VM expands before the next try.
    pub fn due(&self, general: &Program) -> u64 {
        let actions = general.instance.actions.len().max(1) as u64;
        let each = actions * general.layout().words().div_ceil(2) as u64;
        self.next_work()
            .map_or(u64::MAX, |work| work as u64 * MOVES_PER_WORK / each)
    }

    /// The level with tables of moves, if this try makes them.
    pub fn ground(&mut self, general: &Program, watch: &mut dyn Watch) -> Step<Option<Program>> {
        let (instance, Some(work)) = (&general.instance, self.next_work()) else {
            return Ok(None);
        };
        self.least = u64::MAX;
        match compile(instance, std::slice::from_ref(&instance.start), work, watch) {
            Ok(compiled) => {
                self.obstacle = None;
                return general
                    .tabled(Arc::new(compiled), watch)
                    .map(Some)
                    .map_err(End::Error);
            }
            Err(Failure::TooLarge { cause, least }) => {
                (self.obstacle, self.least) = (Some(cause), least.max(work as u64 + 1));
            }
            Err(Failure::Unsupported(cause)) => self.obstacle = Some(cause),
            Err(Failure::Stopped(Stop::Memory)) => {}
            Err(Failure::Stopped(stop)) => return Err(End::Stopped(stop)),
        }
        Ok(None)
    }
}

impl Strategy<'_, '_> {
    /// The form to begin the search in.
    pub(super) fn prepare(&mut self) -> Step<Program> {
        let instance = self.instance;
        let mut general = Program::general(instance).map_err(End::Error)?;
        if let Some(family) = self.session.sharing.family(&instance.level)
            && let Some(compiled) = self.with_family(family, &mut general)?
        {
            return general
                .tabled(compiled, self.attempts.watch())
                .map_err(End::Error);
        }
        let volume = instance.board().volume();
        let is_mostly_place = general.layout().bits <= volume.max(1).ilog2() as usize + 10;
        if (volume > HUGE_BOARD || volume > LARGE_BOARD && is_mostly_place)
            && let Some(local) = general.local(self.attempts.watch()).map_err(End::Error)?
        {
            return Ok(local);
        }
        // With one variable, each operator would serve just one state. Under `maximize` nothing
        // is derived from operators, and the VM would still have to score every state.
        if general.layout().varying() < 2 || instance.rules.maximize.is_some() {
            self.grounder.least = u64::MAX;
            return Ok(general);
        }
        let tabled = self.grounder.ground(&general, self.attempts.watch())?;
        general.goal_gap = tabled.as_ref().and_then(|own| own.goal_gap);
        Ok(tabled.filter(is_quicker).unwrap_or(general))
    }

    /// The tables that a family shares. In an easy family each level is first searched without, so
    /// they are built only once some level needs them.
    fn with_family(
        &mut self,
        family: &Family,
        general: &mut Program,
    ) -> Step<Option<Arc<Compiled>>> {
        let instance = self.instance;
        let set_up = |level: &Level| Instance::new(Arc::clone(&instance.rules), level.clone()).ok();
        let is_easy = self.attempts.monitor.share(true, |watch| {
            let stride = family.levels.len().div_ceil(SAMPLED);
            let mut sample = family
                .levels
                .iter()
                .rev()
                .step_by(stride)
                .filter_map(set_up);
            let plain = self.plain;
            family
                .is_easy
                .get(|| Ok(sample.all(|own| is_easy(own, plain, watch))))
        });
        if is_easy == Ok(true) && self.session.options.algorithm.is_none() {
            self.attempts.search(general, self.plain, 4 * EASY)?;
        }
        let compiled = self.attempts.shared(&family.compiled, |watch| {
            let mut starts = Vec::new();
            for level in &family.levels {
                watch.check(&Progress::default())?;
                starts.extend(set_up(level).map(|instance| instance.start));
            }
            let work = (starts.len() * FAMILY_WORK_EACH).min(FAMILY_WORK);
            match compile(instance, &starts, work, watch) {
                Err(Failure::Stopped(stop)) => Err(stop),
                result => Ok(result.ok()),
            }
        })?;
        // A level may have been given another start since it was read.
        Ok(compiled.filter(|compiled| compiled.covers(self.instance)))
    }
}

fn is_easy(instance: Instance, plain: Algorithm, watch: &mut dyn Watch) -> bool {
    Program::general(&Arc::new(instance)).is_ok_and(|program| {
        let (watch, audit) = (&mut WhileEasy(watch), &mut Audit::new(false));
        let (ending, _) = methods::search(&program, &Guidance::default(), plain, watch, audit);
        !matches!(ending, Ending::Stopped(..))
    })
}

/// Stops a search that is not easy.
struct WhileEasy<'a>(&'a mut dyn Watch);

impl Watch for WhileEasy<'_> {
    fn check(&mut self, progress: &Progress) -> Result<(), Stop> {
        match progress.expanded > EASY {
            true => Err(Stop::Budget),
            false => self.0.check(progress),
        }
    }
}

/// Tables gain nothing if the VM must test every state for the goal, unless walks can be collapsed.
fn is_quicker(tabled: &Program) -> bool {
    let has_walker = tabled
        .compiled()
        .is_some_and(|own| own.task().pivot.is_some());
    !tabled.formula.is_partial || !tabled.formula.clauses.is_empty() || has_walker
}

/// Grounds in the first form that suits the rules and takes at most `work`.
fn compile(
    instance: &Arc<Instance>,
    starts: &[State],
    work: usize,
    watch: &mut dyn Watch,
) -> Result<Compiled, Failure> {
    let modes = [Mode::Occupancy, Mode::Sorted];
    let forms = [false, true].map(|defers_never| modes.map(|mode| Form { mode, defers_never }));
    let mut failure = Failure::Unsupported(instance.rules.span);
    for alike in forms {
        let mut allowed = work;
        for form in alike.into_iter().filter(|form| form.suits(instance)) {
            let own = match Compiled::new(instance, starts, form, allowed, watch) {
                Err(own @ (Failure::Unsupported(_) | Failure::TooLarge { .. })) => own,
                result => return result,
            };
            if let Failure::TooLarge { .. } = own {
                allowed /= SORTED_SHARE;
            }
            if least_work(own) <= least_work(failure) {
                failure = own;
            }
        }
    }
    Err(failure)
}

fn least_work(failure: Failure) -> u64 {
    match failure {
        Failure::TooLarge { least, .. } => least,
        _ => u64::MAX,
    }
}

/// Interchangeable walkers can have macro moves if they keep their numbers and never meet.
pub(super) fn with_separate_walkers(program: &Program, watch: &mut dyn Watch) -> Option<Program> {
    let (instance, form) = (&program.instance, Form::from(Mode::Labelled));
    if !form.suits(instance) || program.is_general() {
        return None;
    }
    let starts = std::slice::from_ref(&instance.start);
    let compiled = Compiled::new(instance, starts, form, SEPARATE_WORK, watch).ok()?;
    let mut separate = program.tabled(Arc::new(compiled), watch).ok()?;
    (separate.has_separate_pieces() && separate.collapse()).then_some(separate)
}
