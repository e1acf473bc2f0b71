//! Runs one search, and between its batches of states lets the scheduler have its turn.

use super::draft::Draft;
use super::pace::Pace;
use super::{End, Flow, Scheduler};
use crate::search::finding::Merit;
use crate::search::{Algorithm, Cost, Ending, Progress, Stop, Watch};
use crate::solve::audit::{Audit, Failure, OVERESTIMATE};
use crate::solve::finding::Effort;
use crate::solve::plan::{Plan, Run};
use crate::solve::technique::Work;
use crate::solve::{Quality, Stats};
use std::ops::ControlFlow::{Break, Continue};

/// A plain search gets one part in so many of the work of a method that revisits states.
const REMATCH_SHARE: u64 = 16;
/// The effort of an expansion counts one new state. Where there are many moves, each further one
/// adds this and its estimate.
const PER_FURTHER_STATE: Effort = 150;

/// What a search is for.
pub(super) enum Role<'d> {
    /// It is the best that is known, and goes on until this draft beats it.
    Main(&'d mut Draft),
    /// It stops once it has passed a bound, or has expanded so many states.
    Trial { bound: Cost, states: Work },
}

impl Role<'_> {
    pub fn brief(states: Work) -> Self {
        Self::Trial {
            bound: Cost::MAX,
            states,
        }
    }
}

/// Why a search stopped, if the level is still open.
pub(super) enum Pause {
    /// This plan is to take its place.
    Switch(Plan),
    OutOfMemory,
    /// It ended by itself or used up its states, at this pace.
    Unfinished(Pace),
}

struct Checkpoint<'c, 'd, 'a, 'm> {
    scheduler: &'c mut Scheduler<'a, 'm>,
    plan: &'c Plan,
    role: Role<'d>,
    pace: Pace,
    /// That of one expansion, once there are finders to share it with.
    effort: Option<Effort>,
    /// The states of this search that are in the scheduler's count.
    counted: Work,
    /// The new states that it has come to so far.
    reached: u64,
    /// The work at which the next technique is due.
    due: Work,
    /// The states of this search at which a plain one next gets a turn.
    rematch: Work,
    /// What the scheduler decided, if that is why the search was stopped.
    decision: Option<Flow<Plan>>,
}

impl Scheduler<'_, '_> {
    /// Searches within the limits, replays what is found and audits what is proved.
    pub(super) fn search(&mut self, plan: &Plan, role: Role) -> Flow<Pause> {
        let mut audit = Audit::new(self.situation.session.options.certify);
        let (bound, work) = (self.standing.bound, self.situation.work);
        let memory_limit = self.monitor.memory_limit();
        self.standing.rests_on_claims |= plan.rests_on_claims();
        let held_before = self.monitor.tables;
        self.monitor.tables += plan.bytes();
        let mut checkpoint = Checkpoint {
            pace: Pace::new(plan),
            effort: None,
            counted: 0,
            reached: 0,
            due: self.next_due(&role),
            rematch: self
                .situation
                .work_of(self.situation.tuning.moves_before_rematch),
            decision: None,
            scheduler: self,
            plan,
            role,
        };
        let (ending, progress) = plan.search(&mut Run {
            watch: &mut checkpoint,
            audit: &mut audit,
            bound,
            work,
            memory_limit,
        });
        checkpoint.record(&progress);
        let Checkpoint { decision, pace, .. } = checkpoint;
        self.monitor.tables = held_before;
        if let Some(Break(end)) = decision {
            // A trial that has settled the level has described itself.
            if !matches!(end, End::Decided(_)) {
                self.describe(plan, &progress);
            }
            return Break(end);
        }
        self.describe(plan, &progress);
        if let Some(breach) = audit.breach {
            return Break(End::Error(breach));
        }
        match audit.result {
            // A solution shows better than the audit where a claim is false.
            Err(Failure::Disagreement(OVERESTIMATE))
                if plan.rests_on_claims() && matches!(ending, Ending::Found(_)) => {}
            Err(Failure::Disagreement(why @ OVERESTIMATE)) => return Break(self.overlooked(why)),
            Err(Failure::Disagreement(why)) => return Break(End::Disagreement(why)),
            _ => {}
        }
        let stop = match ending {
            Ending::Stopped(stop, _) => Some(stop),
            _ => None,
        };
        self.conclude(plan, ending, audit)?;
        match (decision, stop) {
            (Some(Continue(next)), _) => Continue(Pause::Switch(next)),
            (_, Some(Stop::Memory)) => Continue(Pause::OutOfMemory),
            (_, Some(stop @ (Stop::Time | Stop::Interrupt | Stop::States))) => {
                Break(End::Stopped(stop))
            }
            _ => Continue(Pause::Unfinished(pace)),
        }
    }

    /// Whether a draft should take the place of the search that is running.
    fn prefers(&mut self, draft: &Plan, running: &Plan, pace: &Pace) -> Flow<bool> {
        if draft.is_plain() {
            // Tables are quicker than the VM, but not by enough to start a long search again.
            return Continue(self.situation.work <= self.situation.tuning.patience);
        }
        let stores_fewer =
            !running.is_plain() || draft.rests_on_claims() || !draft.level().walks.is_empty();
        let is_weighted = self.situation.quality() != Quality::Best && draft.is_informed();
        Continue(stores_fewer || is_weighted || self.beats(draft, Some(pace), Work::MAX)?)
    }

    fn next_due(&self, role: &Role) -> Work {
        let Role::Main(draft) = role else {
            return Work::MAX;
        };
        let cheapest = draft.cheapest(&self.techniques, &self.situation);
        cheapest.map_or(Work::MAX, |(price, _)| price)
    }

    fn describe(&mut self, plan: &Plan, progress: &Progress) {
        let (description, level) = (plan.describe(), plan.level());
        let maximized = level.instance.rules.maximize.as_ref();
        let gap = maximized
            .map(|(value, _)| value.span)
            .or(level.goal_gap)
            .or(self.obstacles.to_bounds);
        self.stats = Stats {
            no_bounds: gap.filter(|_| description.heuristics.is_empty()),
            stored: progress.stored,
            algorithm: description.algorithm,
            moves: description.moves,
            bounds: description.heuristics,
            methods: description.methods,
            may_hold_errors: level.may_fault(),
            state_bits: level.layout().bits,
            no_code: level.vm.first_deferred(),
            techniques: std::mem::take(&mut self.stats.techniques),
            ..Stats::default()
        };
    }
}

impl Checkpoint<'_, '_, '_, '_> {
    fn record(&mut self, progress: &Progress) {
        let scheduler = &mut *self.scheduler;
        let expanded = progress.expanded.saturating_sub(self.counted);
        self.counted += expanded;
        scheduler.situation.work += expanded;
        let reached = (progress.stored + progress.deferred).saturating_sub(self.reached);
        self.reached += reached;
        if !scheduler.finders.is_empty() {
            let effort = expanded * *self.effort.get_or_insert_with(|| self.plan.effort());
            scheduler.earn(
                effort
                    + reached.saturating_sub(expanded)
                        * (PER_FURTHER_STATE + self.plan.guidance().effort()),
                &self.pace,
            );
        }
        if let Some(promise) = progress.promise.filter(|&promise| {
            promise < scheduler.standing.promise && scheduler.monitor.overrun().is_none()
        }) {
            scheduler.standing.promise = promise;
            scheduler.report();
        }
        let before = self.pace.bound();
        self.pace.note(progress);
        // A move that a limit has cut short is missing from the search.
        if progress.bound > before && scheduler.monitor.overrun().is_none() {
            // Breadth-first search knows that a layer holds no goal before it has expanded it.
            let is_ahead = self.plan.algorithm() == Algorithm::Bfs;
            let standing = &mut scheduler.standing;
            standing.bound = standing.bound.max(progress.bound);
            standing.cleared = standing
                .cleared
                .max(if is_ahead { before } else { progress.bound });
            scheduler.report();
        }
    }

    /// Does what is due, and gives the plan that is to take the place of this one, if any is.
    fn intervene(&mut self) -> Flow<Option<Plan>> {
        let scheduler = &mut *self.scheduler;
        scheduler.find(self.plan)?;
        let Role::Main(draft) = &mut self.role else {
            return Continue(None);
        };
        if scheduler.is_closed(self.plan) || scheduler.is_good_enough() {
            return Continue(None);
        }
        if scheduler.situation.work >= self.due {
            let has_rival_won =
                scheduler.refine(draft, scheduler.situation.work, Some(&self.pace))?;
            let is_adopted = has_rival_won
                || draft.is_untried && scheduler.prefers(&draft.plan, self.plan, &self.pace)?;
            if is_adopted {
                if self.plan.is_plain() {
                    scheduler.baseline = Some((self.plan.clone(), self.pace.clone()));
                }
                return Continue(Some(scheduler.adopt(draft)));
            }
            draft.is_untried = false;
            self.due = scheduler.next_due(&self.role);
            return Continue(None);
        }
        let is_free =
            scheduler.situation.forced().is_none() && self.plan.guidance().weight.is_none();
        let Some((plain, pace)) = scheduler
            .baseline
            .as_ref()
            .filter(|_| is_free && !self.plan.is_plain())
        else {
            return Continue(None);
        };
        // A walk stands for many states, so the counts of a plan with macro moves are of another sort.
        if self.plan.level().walks.is_empty() && pace.would_outrun(self.plan, &self.pace) {
            return Continue(scheduler.baseline.take().map(|(plain, _)| plain));
        }
        if self.plan.revisits() && self.counted >= self.rematch {
            let plain = plain.clone();
            self.rematch = self.counted.saturating_mul(4);
            scheduler.search(&plain, Role::brief(self.counted / REMATCH_SHARE))?;
        }
        Continue(None)
    }

    fn is_over(&self) -> bool {
        self.scheduler.is_closed(self.plan) || self.scheduler.is_good_enough()
    }
}

impl Watch for Checkpoint<'_, '_, '_, '_> {
    fn check(&mut self, progress: &Progress) -> Result<(), Stop> {
        // Work that reports no states, such as the audit, is only held to the limits.
        if progress.expanded == 0 && progress.stored == 0 {
            return self.scheduler.monitor.check(progress);
        }
        self.record(progress);
        if self.is_over() {
            return Err(Stop::GoodEnough);
        }
        let bytes = progress.bytes + self.scheduler.finders.bytes();
        self.scheduler
            .monitor
            .check(&Progress { bytes, ..*progress })?;
        if let Role::Trial { bound, states } = self.role
            && (progress.bound > bound || progress.expanded > states)
        {
            return Err(Stop::Budget);
        }
        self.scheduler.monitor.tables += progress.bytes;
        let decision = self.intervene();
        self.scheduler.monitor.tables -= progress.bytes;
        self.decision = match decision {
            Continue(None) if self.is_over() => return Err(Stop::GoodEnough),
            Continue(None) => return Ok(()),
            Continue(Some(next)) => Some(Continue(next)),
            Break(end) => Some(Break(end)),
        };
        Err(Stop::Budget)
    }

    fn ceiling(&self) -> Cost {
        let Scheduler {
            standing,
            situation,
            ..
        } = &*self.scheduler;
        let needed = standing.bound_needed(situation.quality());
        needed.unwrap_or(Cost::MAX)
    }

    fn incumbent(&self) -> Option<Merit> {
        self.scheduler.standing.best_merit()
    }

    fn spare_threads(&self) -> usize {
        self.scheduler.monitor.spare_threads()
    }
}
