//! Threads that stand by to share short bursts of work.
//!
//! A burst lasts well under a millisecond, which is about what it takes to start a thread or to
//! wake one. So helpers last as long as the search, and spin for a moment before they sleep.

use crate::allowance;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope, Thread};

/// How often an idle helper looks for work before it sleeps.
const SPINS: u32 = 20_000;
/// The most piles that the parts of a burst are dealt into.
const MOST_PILES: usize = 32;

/// Some consecutive parts that nobody has taken: the first, above their number. The last is taken next.
/// Each has a line of the cache to itself.
#[derive(Default)]
#[repr(align(64))]
struct Pile(AtomicU64);

impl Pile {
    fn deal(&self, parts: Range<usize>) {
        self.0
            .store((parts.start as u64) << 32 | parts.len() as u64, SeqCst);
    }

    fn take(&self) -> Option<usize> {
        let one_less = |pile: u64| (pile as u32 > 0).then(|| pile - 1);
        let pile = self.0.fetch_update(SeqCst, SeqCst, one_less).ok()?;
        Some((pile >> 32) as usize + pile as u32 as usize - 1)
    }
}

/// Work that no burst waits for, and that may never be done.
type Errand = Box<dyn FnOnce() + Send>;

/// What the leader and its helpers signal each other with.
#[derive(Default)]
pub(super) struct Signals {
    /// The parts of the present burst are in the first `piles_in_use`.
    piles: [Pile; MOST_PILES],
    piles_in_use: AtomicUsize,
    /// How many of them are not finished.
    unfinished: AtomicUsize,
    /// How many of the helpers may work.
    allowed: AtomicUsize,
    is_over: AtomicBool,
    errands: Mutex<VecDeque<Errand>>,
}

impl Signals {
    /// Does parts until none is left to take, those of its own pile first. Says whether there was any.
    fn work(&self, own_pile: usize, work: &mut impl FnMut(usize)) -> bool {
        /// Counts a part as finished even if it panics, so that nobody waits for ever.
        struct Taken<'a>(&'a AtomicUsize);
        impl Drop for Taken<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, SeqCst);
            }
        }
        let (mut has_worked, piles) = (false, self.piles_in_use.load(SeqCst));
        for pile in (own_pile..own_pile + piles).map(|pile| &self.piles[pile % piles]) {
            while let Some(part) = pile.take() {
                let _taken = Taken(&self.unfinished);
                work(part);
                has_worked = true;
            }
        }
        has_worked
    }

    fn errands(&self) -> MutexGuard<'_, VecDeque<Errand>> {
        self.errands.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run_an_errand(&self) {
        let errand = self.errands().pop_front();
        if let Some(errand) = errand {
            errand();
        }
    }
}

/// The leader's hold on its helpers. They end when it is dropped.
pub(super) struct ThreadPool<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    signals: &'env Signals,
    helpers: Vec<Thread>,
    most_piles: usize,
}

impl<'scope, 'env> ThreadPool<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, signals: &'env Signals) -> Self {
        Self {
            scope,
            signals,
            helpers: Vec::new(),
            most_piles: 1,
        }
    }

    /// Has each thread take much the same parts in every burst, and not the last that is left. What it wrote
    /// for them is then still in its own cache.
    pub fn with_affinity(mut self) -> Self {
        self.most_piles = MOST_PILES;
        self
    }

    /// Leaves something slow for a helper to do after a burst. The others take its parts meanwhile.
    pub fn leave_errand(&self, errand: impl FnOnce() + Send + 'static) {
        self.signals.errands().push_back(Box::new(errand));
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
                    idle = if rank < signals.allowed.load(SeqCst)
                        && signals.work(rank + 1, &mut work)
                    {
                        signals.run_an_errand();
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
        let piles = self.most_piles.min(helpers + 1);
        signals.piles_in_use.store(piles, SeqCst);
        for (index, pile) in signals.piles[..piles].iter().enumerate() {
            pile.deal(parts * index / piles..parts * (index + 1) / piles);
        }
        self.helpers.iter().take(helpers).for_each(Thread::unpark);
        signals.work(0, &mut on_this_thread);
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
