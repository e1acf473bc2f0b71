//! Decides how a level is searched.
//!
//! It begins with a plain search. Each [`Technique`] has a price, in states expanded, and is applied
//! once the searches have done that much work. So neither wasted search nor wasted tables can
//! outweigh the other by much. The techniques refine a **draft** while the search that is running
//! waits. The draft takes its place only if it proves the same bound with less work.
//!
//! Only counts decide, never the clock, so the same level is always solved the same way.

mod checkpoint;
mod draft;
mod finding;
mod pace;

use super::audit::{Audit, Failure, OVERESTIMATE};
use super::finding::{Effort, Finders};
use super::plan::Plan;
use super::standing::{Standing, replay_fault, replay_solution};
use super::technique::{Context, Improvement, Obstacles, Setback, Situation, Technique, Work};
use super::{Monitor, Outcome, Quality, Session, SoFar, Stats, claims, like_levels, techniques};
use crate::diagnostic::Diagnostic;
use crate::reference::{Instance, Replay};
use crate::search::{Ending, Stop};
use crate::space::{CompiledLevel, Move};
use checkpoint::{Pause, Role};
use draft::Draft;
use pace::Pace;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

/// A rival that has lost is tried again after this many times the work, for one part in as many.
const RETRY_FACTOR: Work = 8;

/// Why the work on a level is over.
enum End {
    Decided(Box<Outcome>),
    Stopped(Stop),
    Error(Diagnostic),
    /// The reference evaluator contradicts a fast path, in this way.
    Disagreement(&'static str),
}

/// A step of the work, which may be its last.
type Flow<T = ()> = ControlFlow<End, T>;

struct Scheduler<'a, 'm> {
    monitor: &'a mut Monitor<'m>,
    situation: Situation<'a>,
    techniques: Vec<Box<dyn Technique + 'a>>,
    standing: Standing,
    finders: Finders,
    /// The effort of the searches that prove, and what of it the finders have earned.
    proving: Effort,
    earned: Effort,
    /// The last plain search that a cleverer one took the place of, and how it had fared.
    baseline: Option<(Plan, Pace)>,
    stats: Stats,
    obstacles: Obstacles,
}

pub(super) fn solve(
    session: &Session,
    instance: &Arc<Instance>,
    monitor: &mut Monitor,
) -> Result<Outcome, Diagnostic> {
    let situation = Situation::new(session, instance);
    let level = like_levels::compile(&situation)?;
    let mut scheduler = Scheduler {
        monitor,
        situation,
        techniques: techniques::all(&level.vm),
        standing: Standing::new(&level),
        finders: Finders::default(),
        proving: 0,
        earned: 0,
        baseline: None,
        stats: Stats::default(),
        obstacles: Obstacles::default(),
    };
    let mut end = scheduler.run(level.clone());
    let mut fallback = None;
    if let End::Disagreement(why) = end
        && session.may_fall_back
        && scheduler.monitor.overrun().is_none()
    {
        // The bound so far may rest on the same mistake.
        let incumbent = scheduler.standing.incumbent.take();
        scheduler.standing = Standing::new(&level);
        scheduler.standing.incumbent = incumbent;
        fallback = Some(why);
        scheduler.techniques.clear();
        scheduler.finders = Finders::default();
        end = scheduler.run(CompiledLevel::general(instance)?);
    }
    session.options.news.withdraw(instance.level.number);
    // A move that a limit has cut short looks like an error in the rules.
    let mut outcome = match (scheduler.monitor.overrun(), end) {
        (Some(stop), _) | (_, End::Stopped(stop)) => scheduler.unknown(stop),
        (_, End::Decided(outcome)) => *outcome,
        (_, End::Error(error)) => return Err(error),
        (_, End::Disagreement(why)) => return Err(instance.internal_error(why)),
    };
    outcome.stats.expanded = scheduler.situation.work;
    outcome.stats.fallback = fallback;
    outcome.stats.rests_on_claims = scheduler.standing.rests_on_claims;
    outcome.stats.no_tables = scheduler.obstacles.to_tables;
    Ok(outcome)
}

impl Scheduler<'_, '_> {
    fn run(&mut self, level: CompiledLevel) -> End {
        let mut draft = Draft::new(Plan::forward(level), self.techniques.len());
        match self.search_until_over(&mut draft) {
            // These limits leave time, which the finders can use.
            Break(End::Stopped(stop @ (Stop::Memory | Stop::States))) => {
                self.find_at_last(&draft.plan, stop)
            }
            Break(end) => end,
        }
    }

    fn search_until_over(&mut self, draft: &mut Draft) -> Flow<std::convert::Infallible> {
        self.refine(draft, self.situation.work, None)?;
        let mut plan = self.adopt(draft);
        loop {
            plan = match self.search(&plan, Role::Main(draft))? {
                Pause::Switch(next) => next,
                Pause::OutOfMemory => self.need_less_memory(plan, draft)?,
                // Rounding may leave a weighted search just short of what was asked for.
                Pause::Unfinished(_) if plan.guidance().weight.is_some() => plan.with_weight(None),
                // A method has given up, as IDA* does on a very long path.
                Pause::Unfinished(_) if plan.revisits() => {
                    Plan::forward(plan.level().clone()).with_algorithm(self.situation.forced())
                }
                Pause::Unfinished(_) => {
                    return Break(End::Disagreement("every way to search gave up"));
                }
            };
        }
    }

    /// The plan of a draft, as the options want it searched.
    fn adopt(&self, draft: &mut Draft) -> Plan {
        draft.is_untried = false;
        let plan = draft.plan.with_algorithm(self.situation.forced());
        plan.with_weight(self.situation.quality().weight())
    }

    /// Applies every technique whose price is at most `horizon`, the cheapest first. `pace` is that
    /// of the search that is waiting, if one is. It gives a rival that has beaten that search.
    fn refine(&mut self, draft: &mut Draft, horizon: Work, pace: Option<&Pace>) -> Flow<bool> {
        let mut has_rival_won = false;
        while let Some((price, index)) = draft.cheapest(&self.techniques, &self.situation)
            && price <= horizon
        {
            let context = &mut Context {
                situation: &self.situation,
                monitor: self.monitor,
                obstacles: &mut self.obstacles,
            };
            let technique = &mut self.techniques[index];
            let result = technique.apply(&draft.plan, context);
            let name = technique.name();
            draft.mark_done(index);
            let improvement = match result {
                Ok(improvement) => improvement,
                Err(Setback::Stopped(Stop::Memory)) => {
                    draft.mark_short_of_memory(index);
                    continue;
                }
                Err(Setback::Stopped(Stop::Budget)) => continue,
                Err(Setback::Stopped(stop)) => return Break(End::Stopped(stop)),
                Err(Setback::Error(error)) => return Break(End::Error(error)),
                Err(Setback::Disagreement(why)) => return Break(End::Disagreement(why)),
            };
            if !matches!(improvement, Improvement::None | Improvement::Later(_)) {
                self.stats.techniques.push(name);
            }
            match improvement {
                Improvement::None | Improvement::Fact => {}
                Improvement::Later(work) => draft.postpone(index, work.max(horizon + 1)),
                Improvement::Heuristic(heuristic) => {
                    draft.refine(draft.plan.with_heuristic(heuristic));
                    self.glance(&draft.plan, pace)?;
                }
                Improvement::Refinement(plan) => draft.refine(plan),
                Improvement::Plan(plan) => *draft = draft.restarted(plan, index),
                Improvement::Rival(plan) => {
                    let mut rival = draft.restarted(plan, index);
                    self.refine(&mut rival, price.saturating_sub(1), None)?;
                    let states = self
                        .situation
                        .tuning
                        .rival_trial
                        .max(horizon / RETRY_FACTOR);
                    match self.beats(&rival.plan, pace, states)? {
                        true => (*draft, has_rival_won) = (rival, true),
                        false => draft.postpone(index, horizon.max(1).saturating_mul(RETRY_FACTOR)),
                    }
                }
                Improvement::Attempt(plan, states) => {
                    drop(self.search(&plan, Role::brief(states))?)
                }
                Improvement::Finder(prospect) => self.finders.add(index, prospect),
                Improvement::Refuted(invariant) => {
                    self.stats.methods.push(name.into());
                    let mut outcome = self.outcome(None);
                    outcome.invariant = invariant;
                    let audit = Audit::new(self.situation.session.options.certify);
                    return Break(self.confirm(draft.plan.level(), outcome, audit));
                }
            }
        }
        Continue(has_rival_won)
    }

    /// If a plan's heuristics say more of the start than the waiting search has proved, they may lead
    /// straight to the goal. That is tried for a small part of what the next tables would cost.
    fn glance(&mut self, plan: &Plan, pace: Option<&Pace>) -> Flow {
        let states =
            plan.level().operator_count() / self.situation.tuning.operators_per_glanced_state;
        let is_free = self.situation.forced().is_none() && plan.is_forward();
        let says_more =
            |pace: &Pace| plan.guidance().estimate_one(&plan.start()) > Some(pace.bound());
        if is_free && states > 0 && pace.is_some_and(says_more) {
            self.search(plan, Role::brief(states))?;
        }
        Continue(())
    }

    /// Whether a plan proves more than a search with this pace has, in less time and in at most
    /// `most` states. With no search to compare it with, or no choice of algorithm, it does.
    fn beats(&mut self, plan: &Plan, pace: Option<&Pace>, most: Work) -> Flow<bool> {
        let Some(pace) = pace.filter(|_| self.situation.forced().is_none()) else {
            return Continue(true);
        };
        let role = Role::Trial {
            states: pace.states_for(plan).min(most),
            bound: pace.bound_to_pass(plan),
        };
        let pause = self.search(plan, role)?;
        Continue(matches!(pause, Pause::Unfinished(trial) if pace.is_beaten(plan, &trial)))
    }

    /// A plan that may do with less memory than the search that has run out of it.
    fn need_less_memory(&mut self, plan: Plan, draft: &mut Draft) -> Flow<Plan> {
        draft.is_untried |= plan.is_plain();
        self.situation.out_of_memory = Some(plan);
        draft.retry_with_more_memory();
        self.refine(draft, self.situation.work, None)?;
        match draft.is_untried && !draft.plan.is_plain() {
            true => Continue(self.adopt(draft)),
            false => Break(End::Stopped(Stop::Memory)),
        }
    }

    /// Replays what a search has found, and ends the work if that settles the level.
    fn conclude(&mut self, plan: &Plan, ending: Ending<Move>, audit: Audit) -> Flow {
        let level = plan.level();
        let is_exact = plan.guidance().weight.is_none();
        let solution = |scheduler: &Self, moves: &[Move]| match replay_solution(level, moves) {
            Ok(solution) => scheduler.check_claims(solution),
            Err(error) => Break(End::Error(error)),
        };
        let decided = match ending {
            Ending::Exhausted if self.standing.incumbent.is_some() => {
                return Break(self.overlooked("a search missed a solution that is in hand"));
            }
            Ending::Exhausted => Some(None),
            Ending::Found(moves) if is_exact => Some(Some(solution(self, &moves)?)),
            Ending::Found(moves) | Ending::Stopped(_, Some(moves)) => {
                self.offer(solution(self, &moves)?);
                None
            }
            Ending::Faulted(moves) => {
                let disagreement =
                    End::Disagreement("the compiled moves hold an error that the rules do not");
                return Break(replay_fault(level, &moves).map_or(disagreement, End::Error));
            }
            Ending::Stopped(Stop::Overflow, None) if is_exact => {
                return Break(End::Error(level.instance.cost_overflow()));
            }
            Ending::Stopped(_, None) => None,
        };
        let solution = match decided {
            Some(solution) => {
                if let Some(solution) = &solution
                    && self.standing.is_better_than(solution)
                {
                    return Break(
                        self.overlooked("a solution in hand beats one that was proved best"),
                    );
                }
                solution
            }
            None if self.is_closed(plan) => self.standing.take_solution(),
            None if self.is_good_enough() => return Break(End::Stopped(Stop::GoodEnough)),
            None => return Continue(()),
        };
        let outcome = self.outcome(solution);
        Break(self.confirm(level, outcome, audit))
    }

    /// Whether the bound has met the incumbent, with no cheaper state left that could be in error.
    fn is_closed(&self, plan: &Plan) -> bool {
        let Standing {
            incumbent, cleared, ..
        } = &self.standing;
        self.standing.meets(Quality::Best)
            && incumbent
                .as_ref()
                .is_some_and(|best| best.cost <= *cleared || !plan.level().may_fault())
    }

    /// Whether the options ask for less than the best, and the incumbent is that.
    fn is_good_enough(&self) -> bool {
        let quality = self.situation.quality();
        quality != Quality::Best && self.standing.meets(quality)
    }

    /// Lets a verdict stand only if its audit has passed.
    fn confirm(&mut self, level: &CompiledLevel, mut outcome: Outcome, mut audit: Audit) -> End {
        if !audit.has_met_reference {
            audit.walk(level, outcome.stats.stored as usize, self.monitor);
        }
        outcome.stats.audited = audit.states;
        if (audit.result.is_err() || self.monitor.overrun().is_some())
            && let Some(solution) = &outcome.solution
        {
            self.standing.offer(solution.clone());
        }
        match audit.result {
            Ok(()) => End::Decided(Box::new(outcome)),
            Err(Failure::Disagreement(why @ OVERESTIMATE)) => self.overlooked(why),
            Err(Failure::Disagreement(why)) => End::Disagreement(why),
            Err(Failure::Stopped(stop)) => End::Stopped(stop),
        }
    }

    /// Passes a solution on, unless it shows a bound that the author has stated to be false.
    fn check_claims(&self, solution: Replay) -> Flow<Replay> {
        match self
            .situation
            .advice()
            .map(|_| claims::check_along(self.situation.instance, &solution))
        {
            Some(Err(breach)) => Break(End::Error(breach)),
            _ => Continue(solution),
        }
    }

    /// The end of a search that has passed a goal by. If it took the author's word, that is to blame.
    fn overlooked(&self, why: &'static str) -> End {
        match self.standing.rests_on_claims {
            true => End::Error(claims::refuted(self.situation.instance)),
            false => End::Disagreement(why),
        }
    }

    fn offer(&mut self, solution: Replay) {
        self.standing.offer(solution);
        self.report();
    }

    /// Passes on what is known to whoever follows the work.
    fn report(&mut self) {
        let Situation {
            session,
            instance,
            tuning,
            work,
            ..
        } = self.situation;
        let solution = self.standing.incumbent.as_ref().map(|best| &best.replay);
        self.monitor.bound = self.standing.leading_bound();
        self.monitor.best = solution.map(|best| best.value(&instance.rules));
        if work > tuning.easy_query {
            let so_far = SoFar {
                bound: self.monitor.bound,
                solution: solution.cloned(),
                rests_on_claims: self.standing.rests_on_claims,
            };
            session.options.news.post(instance.level.number, so_far);
        }
    }

    fn outcome(&self, solution: Option<Replay>) -> Outcome {
        Outcome::new(solution, None, self.stats.clone())
    }

    fn unknown(&mut self, stop: Stop) -> Outcome {
        let has_searched = !self.stats.algorithm.is_empty();
        Outcome {
            bound: self.standing.leading_bound().filter(|_| has_searched),
            ..Outcome::new(
                self.standing.take_solution(),
                Some(stop),
                self.stats.clone(),
            )
        }
    }
}
