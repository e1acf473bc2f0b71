//! The time and memory that the work on this thread may take.
//!
//! A search asks its `Watch` between batches of states. Work that has no watch, such as one very
//! long move, asks [`check`] here. It gets a short grace beyond the time limit and after an
//! interrupt, so that a search which has stopped in time can still replay what it found.

use crate::clock::Instant;
use crate::diagnostic::{Code, Diagnostic};
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

const GRACE: Duration = Duration::from_millis(250);

/// Something that ends work before it is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Time,
    Memory,
    Interrupt,
}

impl Limit {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Time => "the time limit was reached",
            Self::Memory => "the memory limit was reached",
            Self::Interrupt => "interrupted",
        }
    }

    /// The limit that a report is about, if it is about one.
    pub fn behind(report: &Diagnostic) -> Option<Self> {
        let mut all = [Self::Time, Self::Memory, Self::Interrupt].into_iter();
        all.find(|limit| report.code == Code::Stopped && report.message == limit.describe())
    }

    /// The report for work that has no verdict of its own to give.
    pub fn report(self) -> Diagnostic {
        let report = Diagnostic::new(Code::Stopped, self.describe());
        match self {
            Self::Time => report.help("allow more with `--time-limit`"),
            Self::Memory => report.help("allow more with `--memory-limit`"),
            Self::Interrupt => report,
        }
    }
}

/// Says whether the whole process is within its memory.
pub(crate) type MemoryGauge = fn() -> bool;

/// The limits on one piece of work.
pub(crate) struct Allowance {
    began: Instant,
    time: Mutex<Option<Duration>>,
    memory: usize,
    gauge: Option<MemoryGauge>,
    interrupt: Arc<AtomicBool>,
    interrupted_at: OnceLock<Instant>,
    passed: OnceLock<Limit>,
}

thread_local! {
    static CURRENT: RefCell<Option<Arc<Allowance>>> = const { RefCell::new(None) };
}

static HAS_PROGRESSED: AtomicBool = AtomicBool::new(false);
static WAITS: AtomicUsize = AtomicUsize::new(0);

/// Notes that some work with a time limit of its own has begun, such as reading the next level.
pub(crate) fn note_progress() {
    HAS_PROGRESSED.store(true, Relaxed);
}

/// Runs a wait for another program, which no time limit applies to.
pub(crate) fn wait_for<T>(other: impl FnOnce() -> T) -> T {
    WAITS.fetch_add(1, Relaxed);
    let result = other();
    note_progress();
    WAITS.fetch_sub(1, Relaxed);
    result
}

/// Whether there has been progress or a wait since the last call. The command ends a run that has
/// had neither for longer than its time limit.
pub(crate) fn take_progress() -> bool {
    HAS_PROGRESSED.swap(false, Relaxed) || WAITS.load(Relaxed) > 0
}

impl Allowance {
    /// Starts the clock.
    pub fn new(
        time: Option<Duration>,
        memory: usize,
        gauge: Option<MemoryGauge>,
        interrupt: Arc<AtomicBool>,
    ) -> Arc<Self> {
        note_progress();
        Arc::new(Self {
            began: Instant::now(),
            time: Mutex::new(time),
            memory,
            gauge,
            interrupt,
            interrupted_at: OnceLock::new(),
            passed: OnceLock::new(),
        })
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    fn time(&self) -> Option<Duration> {
        *self.time.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_time(&self, time: Option<Duration>) {
        *self.time.lock().unwrap_or_else(PoisonError::into_inner) = time;
    }

    /// The first limit for which [`check`] has refused. Whatever was worked out since is unsound,
    /// as the refusal looks like an error in the rules.
    pub fn passed(&self) -> Option<Limit> {
        self.passed.get().copied()
    }

    fn check(&self, bytes: usize) -> Result<(), Limit> {
        let is_interrupted = self.interrupt.load(Relaxed)
            && self.interrupted_at.get_or_init(Instant::now).elapsed() > GRACE;
        let is_late = |time: Duration| self.elapsed().saturating_sub(GRACE) > time;
        let limit = if is_interrupted {
            Limit::Interrupt
        } else if self.time().is_some_and(is_late) {
            Limit::Time
        } else if bytes > self.memory || self.gauge.is_some_and(|has_room| !has_room()) {
            Limit::Memory
        } else {
            return Ok(());
        };
        Err(*self.passed.get_or_init(|| limit))
    }
}

/// Whether the work on this thread, which holds or is about to take `bytes`, may go on.
pub(crate) fn check(bytes: usize) -> Result<(), Limit> {
    CURRENT.with_borrow(|current| current.as_ref().map_or(Ok(()), |own| own.check(bytes)))
}

/// Whether this thread can spare the time and the memory for work that it can do without. Such work
/// gets no grace and a part of the memory, and a refusal spoils no result.
pub(crate) fn affords(time: Duration, bytes: usize) -> bool {
    current().is_none_or(|allowance| {
        let ends = allowance.elapsed().saturating_add(time);
        !allowance.interrupt.load(Relaxed)
            && allowance.time().is_none_or(|limit| ends <= limit)
            && bytes <= allowance.memory / 4
            && allowance.gauge.is_none_or(|has_room| has_room())
    })
}

/// The memory limit of the work on this thread.
pub(crate) fn memory() -> usize {
    CURRENT.with_borrow(|current| current.as_ref().map_or(usize::MAX, |own| own.memory))
}

/// This thread's allowance, for a helper thread to [`enter`].
pub(crate) fn current() -> Option<Arc<Allowance>> {
    CURRENT.with_borrow(Clone::clone)
}

/// Holds this thread to an allowance, until the result is dropped.
pub(crate) fn enter(allowance: Option<Arc<Allowance>>) -> Entered {
    Entered {
        outer: CURRENT.replace(allowance),
    }
}

#[must_use]
pub(crate) struct Entered {
    outer: Option<Arc<Allowance>>,
}

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.set(self.outer.take());
    }
}
