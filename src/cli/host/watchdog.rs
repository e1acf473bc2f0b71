//! The last resort, for work that does not stop when a limit is passed.
//!
//! Searches and long moves stop by themselves, and the run goes on to the next level. Any other
//! phase, such as reading or drawing, is covered by this thread. It writes out the answers that are
//! finished, calls the levels under way unknown, and ends the process.

use super::memory::Budget;
use crate::cli::console::{self, Console};
use daedal::{Reason, Report, host};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

/// How long work may run on after a signal, or past the time limit.
const PATIENCE: Duration = Duration::from_secs(2);
/// Memory is measured often enough for a process that grows this fast, within these bounds.
const BYTES_PER_MILLISECOND: usize = 4 << 20;
const SHORTEST_SLEEP: Duration = Duration::from_millis(1);
const LONGEST_SLEEP: Duration = Duration::from_millis(50);
/// Kept aside, so that the answers can be written once the system refuses memory.
const RESERVE_BYTES: usize = 1 << 20;

struct Limits {
    time: Option<Duration>,
    memory: &'static Budget,
}

static THREAD: OnceLock<Option<Thread>> = OnceLock::new();
static LIMITS: OnceLock<Limits> = OnceLock::new();
static SIGNAL: OnceLock<Arc<AtomicBool>> = OnceLock::new();
static IS_REFUSED_MEMORY: AtomicBool = AtomicBool::new(false);
/// The levels that are yet to be begun.
static WAITING: AtomicUsize = AtomicUsize::new(0);
/// The levels that have been begun and not written out, by their places in the input.
static UNWRITTEN: Mutex<BTreeMap<usize, Output>> = Mutex::new(BTreeMap::new());

enum Output {
    Finished(Arc<String>),
    /// What to write if a limit ends the work.
    Unfinished(Box<dyn Fn(Reason) -> String + Send>),
}

/// Holds the rest of the process to these limits.
pub(in crate::cli) fn hold_to(time: Option<Duration>, memory: Option<usize>) {
    let memory = Budget::settle(memory);
    LIMITS.get_or_init(|| Limits { time, memory });
    start();
}

/// Ends the process if it is still going a while after `signal` has been raised.
pub(super) fn heed(signal: Arc<AtomicBool>) {
    SIGNAL.get_or_init(|| signal);
    start();
}

/// Says how many levels are yet to be begun. A run is not ended for time while there are any, since
/// each has time of its own.
pub(in crate::cli) fn levels_waiting(count: usize) {
    WAITING.store(count, Relaxed);
}

/// A level's place among the output that must not be lost.
pub(in crate::cli) struct Ticket(usize);

impl Ticket {
    pub fn begin(index: usize, if_stopped: impl Fn(Reason) -> String + Send + 'static) -> Self {
        let _ = WAITING.fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1));
        unwritten().insert(index, Output::Unfinished(Box::new(if_stopped)));
        Self(index)
    }

    /// Sets what is written for the level, even if the process is ended now.
    pub fn finish(&self, output: Arc<String>) {
        unwritten().insert(self.0, Output::Finished(output));
    }

    /// Runs `write`, which writes the level out, so that this happens exactly once.
    pub fn redeem(self, write: impl FnOnce()) {
        let _output = std::io::stdout().lock();
        unwritten().remove(&self.0);
        write();
    }
}

fn unwritten() -> MutexGuard<'static, BTreeMap<usize, Output>> {
    UNWRITTEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process because the system has refused it memory. It allocates nothing.
#[cfg(target_os = "linux")]
pub fn out_of_memory() -> ! {
    use std::io::Write;
    IS_REFUSED_MEMORY.store(true, Relaxed);
    if let Some(Some(watchdog)) = THREAD.get() {
        watchdog.unpark();
        thread::sleep(PATIENCE);
    }
    let _ = std::io::stderr().write_all(b"error[E090]: the system has no more memory to give\n");
    std::process::exit(console::status_if_stopped().into())
}

fn start() {
    THREAD.get_or_init(|| {
        let spawned = thread::Builder::new().spawn(|| {
            let reserve = std::hint::black_box(Vec::<u8>::with_capacity(RESERVE_BYTES));
            let limit = wait_for_overrun();
            drop(reserve);
            end(limit)
        });
        Some(spawned.ok()?.thread().clone())
    });
}

/// Time is counted in sleeps, so none passes while the process is suspended.
fn wait_for_overrun() -> Reason {
    let mut since_signal = Duration::ZERO;
    let mut since_progress = Duration::ZERO;
    loop {
        let limits = LIMITS.get();
        let room = limits.map_or(Some(usize::MAX), |limits| limits.memory.measure());
        let Some(room) = room.filter(|_| !IS_REFUSED_MEMORY.load(Relaxed)) else {
            return Reason::Memory;
        };
        let sleep = Duration::from_millis((room / BYTES_PER_MILLISECOND) as u64);
        let sleep = sleep.clamp(SHORTEST_SLEEP, LONGEST_SLEEP);
        thread::park_timeout(sleep);
        if SIGNAL.get().is_some_and(|signal| signal.load(Relaxed)) {
            since_signal += sleep;
        }
        since_progress += sleep;
        if host::take_progress() || WAITING.load(Relaxed) > 0 {
            since_progress = Duration::ZERO;
        }
        let time = limits.and_then(|limits| limits.time);
        if since_signal > PATIENCE {
            return Reason::Interrupt;
        } else if time.is_some_and(|time| since_progress.saturating_sub(PATIENCE) > time) {
            return Reason::Time;
        }
    }
}

fn end(limit: Reason) -> ! {
    // Holding this to the end keeps other threads from leaving half a line.
    let _output = std::io::stdout().lock();
    let mut console = Console::another();
    for output in unwritten().values() {
        match output {
            Output::Finished(text) => console.write(text),
            Output::Unfinished(text) => console.write(&text(limit)),
        }
    }
    let mut report = Report::from(limit);
    if let count @ 1.. = WAITING.load(Relaxed) {
        report = report.with_note(format!("levels not begun: {count}"));
    }
    console.report(&report);
    std::process::exit(console::status_if_stopped().into())
}
