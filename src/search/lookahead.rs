//! Jobs that other threads do ahead of time, and that come back in the order they were given.
//!
//! The leader sees the same results in the same order at any number of threads. While it deals with
//! one result, the helpers go on with later jobs, so its part of the work holds nobody up until it
//! fills a whole core.

use crate::allowance;
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};

/// One helper's way of doing a job.
pub(crate) type Worker<'a, Job> = Box<dyn FnMut(&mut Job) + Send + 'a>;

/// The leader's hold on the jobs and the helpers. Those end when it is dropped.
pub(crate) struct Lookahead<'scope, 'env, Job> {
    scope: &'scope Scope<'scope, 'env>,
    exchange: &'env Exchange<Job>,
    hire: &'env dyn Fn() -> Worker<'env, Job>,
    helpers: usize,
    outstanding: usize,
}

/// Where the leader and the helpers hand jobs to each other.
pub(crate) struct Exchange<Job> {
    queue: Mutex<Queue<Job>>,
    has_jobs: Condvar,
    has_results: Condvar,
}

struct Queue<Job> {
    /// How many results the leader has had.
    returned: usize,
    /// A place for each later job that has been begun, filled when it is done.
    begun: VecDeque<Option<thread::Result<Job>>>,
    waiting: VecDeque<Job>,
    /// How many of the helpers may work, and how many are asleep.
    allowed: usize,
    asleep: usize,
    is_leader_asleep: bool,
    is_over: bool,
}

impl<Job> Default for Exchange<Job> {
    fn default() -> Self {
        Self {
            queue: Mutex::new(Queue {
                returned: 0,
                begun: VecDeque::new(),
                waiting: VecDeque::new(),
                allowed: 0,
                asleep: 0,
                is_leader_asleep: false,
                is_over: false,
            }),
            has_jobs: Condvar::new(),
            has_results: Condvar::new(),
        }
    }
}

impl<Job> Exchange<Job> {
    fn lock(&self) -> MutexGuard<'_, Queue<Job>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does the job that was first among those waiting. The queue is unlocked meanwhile.
    fn work<'a>(
        &'a self,
        mut queue: MutexGuard<'a, Queue<Job>>,
        mut job: Job,
        worker: &mut dyn FnMut(&mut Job),
    ) -> MutexGuard<'a, Queue<Job>> {
        let number = queue.returned + queue.begun.len();
        queue.begun.push_back(None);
        drop(queue);
        let result = panic::catch_unwind(AssertUnwindSafe(|| worker(&mut job)));
        let mut queue = self.lock();
        let place = number - queue.returned;
        queue.begun[place] = Some(result.map(|()| job));
        if place == 0 && queue.is_leader_asleep {
            self.has_results.notify_one();
        }
        queue
    }

    fn help(&self, rank: usize, mut worker: Worker<'_, Job>) {
        let mut queue = self.lock();
        while !queue.is_over {
            if rank < queue.allowed
                && let Some(job) = queue.waiting.pop_front()
            {
                queue = self.work(queue, job, &mut worker);
            } else {
                queue.asleep += 1;
                queue = self
                    .has_jobs
                    .wait(queue)
                    .unwrap_or_else(PoisonError::into_inner);
                queue.asleep -= 1;
            }
        }
    }
}

impl<'scope, 'env, Job: Send> Lookahead<'scope, 'env, Job> {
    pub fn new(
        scope: &'scope Scope<'scope, 'env>,
        exchange: &'env Exchange<Job>,
        hire: &'env dyn Fn() -> Worker<'env, Job>,
    ) -> Self {
        Self {
            scope,
            exchange,
            hire,
            helpers: 0,
            outstanding: 0,
        }
    }

    /// How many jobs have been given and have not come back.
    pub fn outstanding(&self) -> usize {
        self.outstanding
    }

    /// Adds jobs, and lets at most so many helpers work from now on.
    pub fn give(&mut self, jobs: Vec<Job>, helpers: usize) {
        self.outstanding += jobs.len();
        let mut queue = self.exchange.lock();
        queue.waiting.extend(jobs);
        queue.allowed = helpers;
        if helpers > 0 && queue.asleep > 0 && queue.waiting.len() > 1 {
            self.exchange.has_jobs.notify_all();
        }
    }

    /// The oldest outstanding job, done. Until it is, this thread does jobs too, by `worker`.
    pub fn take(&mut self, worker: &mut dyn FnMut(&mut Job)) -> Job {
        self.outstanding -= 1;
        let exchange = self.exchange;
        let mut queue = exchange.lock();
        loop {
            if let Some(result) = queue.begun.front_mut().and_then(Option::take) {
                queue.begun.pop_front();
                queue.returned += 1;
                drop(queue);
                return result.unwrap_or_else(|payload| panic::resume_unwind(payload));
            } else if let Some(job) = queue.waiting.pop_front() {
                // A thread is started only while those that there are cannot keep the leader busy.
                if self.helpers < queue.allowed.min(queue.waiting.len()) && queue.asleep == 0 {
                    self.start_helper();
                }
                queue = exchange.work(queue, job, worker);
            } else {
                queue.is_leader_asleep = true;
                queue = exchange
                    .has_results
                    .wait(queue)
                    .unwrap_or_else(PoisonError::into_inner);
                queue.is_leader_asleep = false;
            }
        }
    }

    fn start_helper(&mut self) {
        let (exchange, rank, worker) = (self.exchange, self.helpers, (self.hire)());
        let allowance = allowance::current();
        // Where a thread cannot be had, the others do its share.
        let _ = thread::Builder::new().spawn_scoped(self.scope, move || {
            let _entered = allowance::enter(allowance);
            exchange.help(rank, worker);
        });
        self.helpers += 1;
    }
}

impl<Job> Drop for Lookahead<'_, '_, Job> {
    fn drop(&mut self) {
        if self.helpers > 0 {
            self.exchange.lock().is_over = true;
            self.exchange.has_jobs.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Barrier;

    /// Does jobs 0 to 99 with three helpers.
    fn results(work: &(dyn Fn(&mut u32) + Sync)) -> Vec<u32> {
        let (exchange, hire) = (Exchange::default(), || Box::new(work) as Worker<u32>);
        thread::scope(|scope| {
            let mut ahead = Lookahead::new(scope, &exchange, &hire);
            ahead.give((0..100).collect(), 3);
            (0..100).map(|_| ahead.take(&mut |job| work(job))).collect()
        })
    }

    #[test]
    fn a_job_that_is_done_early_still_comes_back_in_its_turn() {
        // The first job cannot end until another thread has done eight more.
        let meeting = Barrier::new(2);
        let doubled = results(&|job| {
            if matches!(*job, 0 | 9) {
                meeting.wait();
            }
            *job *= 2;
        });
        assert!(doubled.into_iter().eq((0..200).step_by(2)));
    }

    #[test]
    #[should_panic(expected = "job 50")]
    fn a_panic_in_a_job_reaches_the_leader() {
        results(&|job| assert!(*job != 50, "job 50"));
    }
}
