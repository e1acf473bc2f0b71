//! Work on many items at once, with the results in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// Runs `work` on each item on up to `threads` threads, and gives the results to `emit` in order,
/// each as soon as those before it are out. No more is begun once `emit` has said false.
pub(crate) fn in_order<I: Sync, T: Send>(
    items: &[I],
    threads: usize,
    work: impl Fn(&I) -> T + Sync,
    emit: impl FnMut(T) -> bool + Send,
) {
    let next = AtomicUsize::new(0);
    // Whichever thread completes the next result writes it out, so none has to be woken.
    let outlet = Mutex::new((0, BTreeMap::new(), emit));
    let worker = || {
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(index) else { break };
            let result = work(item);
            let (due, waiting, emit) = &mut *outlet.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(due) {
                *due += 1;
                if !emit(result) {
                    next.store(items.len(), Relaxed);
                }
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads.min(items.len()) {
            // Where a thread cannot be had, the others do its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
}
