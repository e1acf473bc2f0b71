//! Chooses the form of a level's moves: the quickest that is worth its cost.
//!
//! The VM runs any rules. Grounding them into operators makes small moves quicker still, and is
//! what heuristics are derived from. It is tried briefly before the search, and with more work as a
//! search on the VM grows long.

use super::{databases, macro_moves, parity};
use crate::model::level::Level;
use crate::reference::{Instance, State};
use crate::search::{Budget, Ending, Progress, Stop, Watch};
use crate::solve::audit::Audit;
use crate::solve::plan::Plan;
use crate::solve::plan::Run;
use crate::solve::sharing::SharedMap;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::{Compiled, CompiledLevel};
use crate::task::{Failure, Form, Mode};
use std::sync::Arc;

/// Sorted pieces seldom take less work than a bitset. If that took too much, they get this fraction.
const SORTED_SHARE: usize = 4;
/// The work allowed for grounding the moves of a shared map: for each level, and in all.
const MAP_WORK_EACH: usize = 1 << 16;
const MAP_WORK: usize = 10 << 20;
/// The levels of a shared map that are tried, to see whether its queries are easy.
const SAMPLED: usize = 4;

#[derive(Default)]
pub(super) struct Tables {
    /// Once grounding has failed for want of work: what a further try would need at least.
    least_work: Option<u64>,
}

/// That a sample of the queries on a shared map needed next to no search.
struct EasyQueries;

impl Technique for Tables {
    fn name(&self) -> &'static str {
        "tables"
    }

    fn requires(&self) -> &'static [Property] {
        &[Property::Forward, Property::OnVm]
    }

    fn price(&self, _: &Plan, _: &Situation) -> Option<Work> {
        Some(0)
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let level = plan.level();
        if self.least_work.is_some() {
            let situation = context.situation;
            let work = self.next_work(situation).unwrap_or(0) as u64;
            let due = situation
                .hastened(work * situation.tuning.effort_per_grounding_work / plan.effort());
            if situation.work < due && situation.out_of_memory.is_none() {
                return Ok(Improvement::Later(due));
            }
            let tabled = self.ground(level, context)?;
            return Ok(match tabled {
                Some(tabled) if has_better_method(&tabled, context) => {
                    Improvement::Plan(Plan::forward(tabled))
                }
                Some(_) => Improvement::None,
                None => self.next_try(plan, context.situation),
            });
        }
        if let Some(map) = context.situation.shared_map() {
            let patience = 4 * context.situation.tuning.easy_query;
            let may_wait =
                context.situation.forced().is_none() && context.situation.work < patience;
            if may_wait && has_easy_queries(map, context)? {
                return Ok(Improvement::Later(patience));
            } else if let Some(compiled) = tables_of_map(map, context)? {
                return Ok(Improvement::Plan(Plan::forward(
                    level.tabled(compiled, context.monitor)?,
                )));
            }
        }
        let [large, huge] = context.situation.tuning.large_boards;
        let volume = level.instance.board().volume();
        let is_mostly_place = level.layout().bits <= volume.max(1).ilog2() as usize + 10;
        if (volume > huge || volume > large && is_mostly_place)
            && let Some(local) = level.local(context.monitor)?
        {
            return Ok(Improvement::Plan(Plan::forward(local)));
        }
        // With one variable, each operator would serve just one state. Under `maximize` nothing
        // is derived from operators, and the VM would still have to score every state.
        if level.layout().varying() < 2 || level.instance.rules.maximize.is_some() {
            return Ok(Improvement::None);
        }
        Ok(match self.ground(level, context)? {
            Some(tabled) if is_quicker(&tabled) => Improvement::Plan(Plan::forward(tabled)),
            Some(tabled) => {
                context.obstacles.to_bounds = tabled.goal_gap;
                Improvement::None
            }
            None => self.next_try(plan, context.situation),
        })
    }
}

impl Tables {
    fn next_work(&self, situation: &Situation) -> Option<usize> {
        let mut tries = situation.tuning.groundings.into_iter();
        tries.find(|&work| work as u64 >= self.least_work.unwrap_or(0))
    }

    /// A later try is only for the sake of heuristics.
    fn next_try(&self, plan: &Plan, situation: &Situation) -> Improvement {
        let work = self
            .next_work(situation)
            .filter(|_| situation.holds(Property::MayBeGuided, plan));
        let moves = work.map(|work| work as u64 * situation.tuning.moves_per_grounding_work);
        let width = plan.level().layout().words().div_ceil(2) as u64;
        moves.map_or(Improvement::None, |moves| {
            Improvement::Later(situation.hastened(situation.work_of(moves) / width))
        })
    }

    /// The level with tables of moves, if this try makes them.
    fn ground(
        &mut self,
        level: &CompiledLevel,
        context: &mut Context,
    ) -> Result<Option<CompiledLevel>, Setback> {
        let (instance, Some(work)) = (&level.instance, self.next_work(context.situation)) else {
            return Ok(None);
        };
        self.least_work = Some(u64::MAX);
        let starts = std::slice::from_ref(&instance.start);
        context.obstacles.to_tables = match compile(instance, starts, work, context.monitor) {
            Ok(compiled) => {
                context.obstacles.to_tables = None;
                return Ok(Some(level.tabled(Arc::new(compiled), context.monitor)?));
            }
            Err(Failure::TooLarge { cause, least }) => {
                self.least_work = Some(least.max(work as u64 + 1));
                Some(cause)
            }
            Err(Failure::Unsupported(cause)) => Some(cause),
            Err(Failure::Stopped(stop)) => return Err(stop.into()),
        };
        Ok(None)
    }
}

/// Whether tables that come late lead to something that is worth starting again for.
fn has_better_method(tabled: &CompiledLevel, context: &mut Context) -> bool {
    tabled.problem().is_some_and(|problem| {
        databases::would_help(&problem, context.situation)
            || parity::find(&problem, &tabled.instance).is_some()
            || macro_moves::collapsed(tabled, context.monitor).is_some()
    })
}

fn set_up(level: &Level, like: &Instance) -> Option<Instance> {
    Instance::new(Arc::clone(&like.rules), level.clone()).ok()
}

/// Easy queries are first searched without tables, which are then built only if one needs them.
fn has_easy_queries(map: &SharedMap, context: &mut Context) -> Result<bool, Stop> {
    let &Situation {
        instance,
        tuning,
        session,
        ..
    } = context.situation;
    let is_easy = |level: &Level, watch: &mut dyn Watch| {
        let level =
            set_up(level, instance).and_then(|query| CompiledLevel::general(&Arc::new(query)).ok());
        level.is_none_or(|level| {
            let (ending, _) = Plan::forward(level).search(&mut Run {
                watch: &mut Budget::of_states(tuning.easy_query, watch),
                audit: &mut Audit::new(false),
                bound: 0,
                work: 0,
                memory_limit: session.options.memory_limit,
            });
            !matches!(ending, Ending::Stopped(..))
        })
    };
    let verdict = context.shared_by_map(|watch| {
        let mut sample = map
            .levels
            .iter()
            .rev()
            .step_by(map.levels.len().div_ceil(SAMPLED));
        Ok(sample
            .all(|level| is_easy(level, watch))
            .then_some(EasyQueries))
    });
    Ok(verdict?.is_some())
}

/// The tables that the levels on one map share.
fn tables_of_map(map: &SharedMap, context: &mut Context) -> Result<Option<Arc<Compiled>>, Stop> {
    let instance = context.situation.instance;
    let compiled = context.shared_by_map(|watch| {
        let mut starts = Vec::new();
        for level in &map.levels {
            watch.check(&Progress::default())?;
            starts.extend(set_up(level, instance).map(|query| query.start));
        }
        let work = (starts.len() * MAP_WORK_EACH).min(MAP_WORK);
        match compile(instance, &starts, work, watch) {
            Ok(mut compiled) => {
                compiled.is_shared = true;
                Ok(Some(compiled))
            }
            Err(Failure::Stopped(stop)) => Err(stop),
            Err(_) => Ok(None),
        }
    })?;
    // A level may have been given another start since it was read.
    Ok(compiled.filter(|compiled| compiled.covers(instance)))
}

/// Tables gain nothing if the VM must test every state for the goal, unless walks can be collapsed.
fn is_quicker(tabled: &CompiledLevel) -> bool {
    let has_walker = tabled
        .compiled()
        .is_some_and(|compiled| compiled.task().pivot.is_some());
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
            let this_failure = match Compiled::new(instance, starts, form, allowed, watch) {
                Err(failure @ (Failure::Unsupported(_) | Failure::TooLarge { .. })) => failure,
                result => return result,
            };
            if let Failure::TooLarge { .. } = this_failure {
                allowed /= SORTED_SHARE;
            }
            if least_work(this_failure) <= least_work(failure) {
                failure = this_failure;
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
