//! Holds the work on one level to its limits.

use super::{SearchProgress, Session};
use crate::allowance::{self, Allowance, Entered, Limit};
use crate::model::rules::Number;
use crate::search::{Progress, Stop, Watch};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// Changes in memory smaller than this are not passed on to the other threads.
const GRAIN: usize = 64 << 10;
const REPORT_EVERY: Duration = Duration::from_millis(250);

pub(crate) struct Monitor<'a> {
    session: &'a Session,
    level: &'a str,
    allowance: Arc<Allowance>,
    _entered: Entered,
    /// The session's, and whatever has been spent on work that is shared with other levels.
    time_limit: Option<Duration>,
    /// When shared work that the level can do without is given up.
    shared_until: Option<Duration>,
    next_report: Duration,
    /// The bytes that the session's account holds for this level.
    booked: usize,
    memory_was_contended: bool,
    /// The bytes of tables that last from one search to the next.
    pub(super) tables: usize,
    /// What is known of the first objective so far.
    pub(super) bound: Option<Number>,
    pub(super) best: Option<Number>,
}

impl<'a> Monitor<'a> {
    pub(super) fn new(session: &'a Session, level: &'a str) -> Self {
        session.busy.fetch_add(1, Relaxed);
        let allowance = session.allowance();
        Self {
            session,
            level,
            _entered: allowance::enter(Some(Arc::clone(&allowance))),
            allowance,
            time_limit: session.options.time_limit,
            shared_until: None,
            next_report: 2 * REPORT_EVERY,
            booked: 0,
            memory_was_contended: false,
            tables: 0,
            bound: None,
            best: None,
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.allowance.elapsed()
    }

    /// The limit that has cut a move short, if any has.
    pub(super) fn overrun(&self) -> Option<Stop> {
        self.allowance.passed().map(Stop::from)
    }

    pub(super) fn memory_limit(&self) -> usize {
        self.session.options.memory_limit
    }

    /// Whether other levels held some of the memory when it ran out.
    pub(super) fn memory_was_contended(&self) -> bool {
        let is_beside_others = self.session.busy.load(Relaxed) > 1;
        self.memory_was_contended || is_beside_others && self.overrun() == Some(Stop::Memory)
    }

    /// Does, or waits for, work that several levels share. Its time comes out of what they pool,
    /// and not out of this level's. If it `is_optional`, it gets [`Stop::Budget`] when the pool is
    /// spent; otherwise the level's own time follows.
    pub(super) fn share<T>(&mut self, is_optional: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let (Some(each), Some(limit)) = (self.session.options.time_limit, self.time_limit) else {
            return work(self);
        };
        let pool = self.session.sharing.time_left(each);
        let began = self.elapsed();
        self.shared_until = is_optional.then(|| began.saturating_add(pool));
        self.set_time_limit(limit.saturating_add(pool));
        let result = allowance::wait_for(|| work(self));
        self.shared_until = None;
        self.set_time_limit(limit.saturating_add(pool.min(self.elapsed() - began)));
        result
    }

    fn set_time_limit(&mut self, limit: Duration) {
        self.time_limit = Some(limit);
        self.allowance.set_time(self.time_limit);
    }

    fn book(&mut self, bytes: usize) -> usize {
        let change = bytes.wrapping_sub(std::mem::replace(&mut self.booked, bytes));
        self.session
            .memory
            .fetch_add(change, Relaxed)
            .wrapping_add(change)
    }
}

impl Watch for Monitor<'_> {
    #[inline]
    fn check(&mut self, progress: &Progress) -> Result<(), Stop> {
        let options = &self.session.options;
        let reporter = &options.reporter;
        let bytes = progress.bytes + self.tables;
        if self.session.is_interrupted() {
            return Err(Stop::Interrupt);
        } else if options
            .state_limit
            .is_some_and(|limit| progress.expanded > limit)
        {
            return Err(Stop::States);
        } else if bytes > options.memory_limit {
            return Err(Stop::Memory);
        } else if bytes.abs_diff(self.booked) > GRAIN && self.book(bytes) > options.memory_limit {
            self.memory_was_contended = true;
            return Err(Stop::Memory);
        } else if self.session.gauge.is_some_and(|has_room| !has_room()) {
            self.memory_was_contended |= self.session.busy.load(Relaxed) > 1;
            return Err(Stop::Memory);
        } else if options.time_limit.is_none() && (reporter.is_none() || progress.expanded < 1000) {
            return Ok(());
        }
        let elapsed = self.elapsed();
        if let Some(reporter) = reporter.as_ref().filter(|_| elapsed > self.next_report) {
            self.next_report = elapsed + REPORT_EVERY;
            reporter.0(&SearchProgress {
                level: self.level,
                expanded: progress.expanded,
                bytes,
                bound: self.bound,
                best: self.best,
                elapsed,
            });
        }
        if self.shared_until.is_some_and(|until| elapsed > until) {
            Err(Stop::Budget)
        } else if self.time_limit.is_some_and(|limit| elapsed > limit) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    fn spare_threads(&self) -> usize {
        let busy = self.session.busy.load(Relaxed).max(1);
        self.session.options.threads.saturating_sub(busy) / busy
    }
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::Time => Self::Time,
            Limit::Memory => Self::Memory,
            Limit::Interrupt => Self::Interrupt,
        }
    }
}

impl Drop for Monitor<'_> {
    fn drop(&mut self) {
        allowance::note_progress();
        self.book(0);
        self.session.busy.fetch_sub(1, Relaxed);
    }
}
