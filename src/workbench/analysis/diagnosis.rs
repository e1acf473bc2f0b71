//! All that `solve --why` finds out about an unsolvable level, within the level's limits.

use super::{Obstacles, Prospect, remedy, sweep};
use crate::diagnostic::Diagnostic;
use crate::reference::Instance;
use crate::search::{Progress, Stop, Watch};
use crate::solve::{Monitor, Options, Outcome, Session};
use std::sync::Arc;
use std::time::Duration;

/// The most states that are looked at if an invariant already says why there is no solution.
const STATES_BESIDE_INVARIANT: usize = 1_000_000;

pub(crate) struct Diagnosis {
    pub obstacles: Obstacles,
    pub prospect: Prospect,
}

impl Diagnosis {
    /// `outcome` is that of solving the level, and says that it is unsolvable. If it
    /// `keeps_rules`, a remedy takes away only walls.
    pub fn new(
        session: &Session,
        instance: &Arc<Instance>,
        outcome: &Outcome,
        keeps_rules: bool,
    ) -> Result<Self, Diagnostic> {
        let mut limits = Limits {
            session,
            monitor: session.monitor(&instance.level.name),
            spent: outcome.stats.time,
        };
        let mut most_states = sweep::affordable_states(instance);
        if outcome.invariant.is_some() {
            most_states = most_states.min(STATES_BESIDE_INVARIANT);
        }
        let (obstacles, sweep) = Obstacles::new(instance, most_states, &mut limits)?;
        let prospect = remedy::seek(
            instance,
            &sweep,
            outcome.stats.expanded,
            keeps_rules,
            &mut limits,
        );
        Ok(Self {
            obstacles,
            prospect,
        })
    }
}

/// The limits of a session, with one clock for solving a level and for all that explains it.
pub(super) struct Limits<'a> {
    pub session: &'a Session,
    monitor: Monitor<'a>,
    /// The time that went before the monitor began.
    spent: Duration,
}

impl Limits<'_> {
    fn time_left(&self) -> Option<Duration> {
        let limit = self.session.options.time_limit?;
        Some(limit.saturating_sub(self.spent + self.monitor.elapsed()))
    }

    /// A session for one search of another level, in the time that is left. It uses the compiled
    /// engine as it sees fit, and shares no tables, since those are for the rules as they are.
    pub fn session_for(&self, instance: &Instance, most_states: u64) -> Session {
        let given = &self.session.options;
        let options = Options {
            time_limit: self.time_left(),
            memory_limit: given.memory_limit,
            threads: 1,
            state_limit: Some(most_states.min(given.state_limit.unwrap_or(u64::MAX))),
            cancel: Some(Arc::clone(&self.session.interrupt)),
            reporter: given.reporter.clone(),
            ..Options::default()
        };
        let mut session = Session::new(options, &instance.rules, []);
        session.gauge = self.session.gauge;
        session
    }
}

impl Watch for Limits<'_> {
    fn check(&mut self, progress: &Progress) -> Result<(), Stop> {
        self.monitor.check(progress)?;
        match self.time_left() {
            Some(Duration::ZERO) => Err(Stop::Time),
            _ => Ok(()),
        }
    }
}
