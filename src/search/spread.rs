//! Does some separate jobs on the threads that a watch can spare, and gives their results in order.

use super::pool::{Signals, ThreadPool};
use super::{Budget, Progress, Stop, Watch};
use crate::allowance;
use std::sync::OnceLock;
use std::time::Duration;

/// Tables that need less memory than this to fill are filled too soon to be worth a thread.
const SMALL_TABLES: usize = 1 << 21;

/// Stands in for the watch, which only its own thread can ask. It heeds the time and an interrupt.
struct Allowed;

impl Watch for Allowed {
    fn check(&mut self, _: &Progress) -> Result<(), Stop> {
        allowance::check(0).map_err(Stop::from)
    }
}

/// Does each job, on this thread and up to so many `helpers`.
pub(crate) fn spread<J: Sync, R: Send + Sync>(
    jobs: &[J],
    helpers: usize,
    work: impl Fn(&J, &mut dyn Watch) -> R + Sync,
) -> Vec<R> {
    let results: Vec<OnceLock<R>> = jobs.iter().map(|_| OnceLock::new()).collect();
    let signals = Signals::default();
    let work = |index: usize| _ = results[index].set(work(&jobs[index], &mut Allowed));
    std::thread::scope(|scope| {
        let helpers = helpers.min(jobs.len().saturating_sub(1));
        ThreadPool::new(scope, &signals).share(jobs.len(), helpers, || &work, &work);
    });
    let results = results.into_iter();
    results.filter_map(OnceLock::into_inner).collect()
}

/// Fills a table for each job. They are filled at once if `most_bytes` is a small part of the memory,
/// so that whether they fit does not depend on the threads. `bytes` says what a filled one holds.
pub(crate) fn fill_tables<J: Sync, T: Send + Sync>(
    jobs: &[J],
    most_bytes: usize,
    watch: &mut dyn Watch,
    fill: impl Fn(&J, &mut dyn Watch) -> Result<T, Stop> + Sync,
    bytes: impl Fn(&T) -> usize,
) -> Result<Vec<T>, Stop> {
    let helpers = watch.spare_threads();
    let is_worthwhile = helpers > 0 && jobs.len() > 1 && most_bytes >= SMALL_TABLES;
    if is_worthwhile && allowance::affords(Duration::ZERO, most_bytes) {
        let tables = spread(jobs, helpers, fill).into_iter();
        let tables = tables.collect::<Result<Vec<T>, Stop>>()?;
        let progress = Progress {
            bytes: tables.iter().map(bytes).sum(),
            ..Progress::default()
        };
        return watch.check(&progress).map(|()| tables);
    }
    let mut tables = Vec::new();
    for job in jobs {
        let held = tables.iter().map(&bytes).sum();
        tables.push(fill(job, &mut Budget::beside(held, watch))?);
    }
    Ok(tables)
}
