//! Threads that stand by to share short bursts of work.
//!
//! A burst lasts well under a millisecond, which is about what it takes to start a thread or to
//! wake one. So helpers last as long as the search, and spin for a moment before they sleep.

use crate::allowance;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread::{self, Scope, Thread};

/// How often an idle helper looks for work before it sleeps.
const SPINS: u32 = 20_000;

/// What the leader and its helpers signal each other with.
#[derive(Default)]
pub(super) struct Signals {
    /// The parts of the present burst that nobody has taken, and those that are not finished.
    untaken: AtomicUsize,
    unfinished: AtomicUsize,
    /// How many of the helpers may work.
    allowed: AtomicUsize,
    is_over: AtomicBool,
}

impl Signals {
    /// Does parts until none is left to take. Says whether there was any.
    fn work(&self, work: &mut impl FnMut(usize)) -> bool {
        /// Counts a part as finished even if it panics, so that nobody waits for ever.
        struct Taken<'a>(&'a AtomicUsize);
        impl Drop for Taken<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, SeqCst);
            }
        }
        let mut has_worked = false;
        while let Ok(left) = self
            .untaken
            .fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1))
        {
            let _taken = Taken(&self.unfinished);
            work(left - 1);
            has_worked = true;
        }
        has_worked
    }
}

/// The leader's hold on its helpers. They end when it is dropped.
pub(super) struct ThreadPool<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    signals: &'env Signals,
    helpers: Vec<Thread>,
}

impl<'scope, 'env> ThreadPool<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, signals: &'env Signals) -> Self {
        Self {
            scope,
            signals,
            helpers: Vec::new(),
        }
    }

    /// Does each of `parts` once, by `own` or by one of up to `helpers` others, and returns when
    /// all are done. `spawn` gives a new helper its way of doing a part.
    pub fn share<W: FnMut(usize) + Send + 'scope>(
        &mut self,
        parts: usize,
        helpers: usize,
        spawn: impl Fn() -> W,
        mut on_this_thread: impl FnMut(usize),
    ) {
        let signals = self.signals;
        for rank in self.helpers.len()..helpers {
            let mut work = spawn();
            let allowance = allowance::current();
            let helper = thread::Builder::new().spawn_scoped(self.scope, move || {
                let _entered = allowance::enter(allowance);
                let mut idle = 0;
                while !signals.is_over.load(SeqCst) {
                    idle = if rank < signals.allowed.load(SeqCst) && signals.work(&mut work) {
                        0
                    } else {
                        idle + 1
                    };
                    if idle < SPINS {
                        std::hint::spin_loop()
                    } else {
                        thread::park()
                    }
                }
            });
            // Where a thread cannot be had, the others do its share.
            self.helpers
                .extend(helper.map(|helper| helper.thread().clone()));
        }
        signals.allowed.store(helpers, SeqCst);
        signals.unfinished.store(parts, SeqCst);
        signals.untaken.store(parts, SeqCst);
        self.helpers.iter().take(helpers).for_each(Thread::unpark);
        signals.work(&mut on_this_thread);
        while signals.unfinished.load(SeqCst) > 0 {
            thread::yield_now();
        }
    }
}

impl Drop for ThreadPool<'_, '_> {
    fn drop(&mut self) {
        self.signals.is_over.store(true, SeqCst);
        self.helpers.iter().for_each(Thread::unpark);
    }
}
