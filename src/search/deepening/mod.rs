//! Iterative-deepening A*: depth-first rounds under a rising limit on cost plus estimate.
//!
//! A small cache of exact nodes cuts off a node that this round has already entered as cheaply.
//! That loses nothing: the earlier visit had at least as much of the limit left. Goals must not
//! differ in score.
//!
//! A long search is split among [lanes](lane), which threads can share. They advance in stints, and read
//! only what the cache held when the stint began. So the search is the same at any thread count.

mod lane;

use super::pool::{Signals, ThreadPool};
use super::stored::{Inspect, Stored};
use super::{Cost, Ending, Path, Progress, Space, Watch};
use lane::{Cache, Lane};
use std::sync::{Mutex, PoisonError, RwLock, RwLockWriteGuard};

/// The most memory that the cache takes.
const CACHE_BYTES: usize = 8 << 20;
/// The nodes that are expanded before a search is split, and the lanes that it then has.
const SPLIT_FROM: u64 = 1 << 14;
const LANES: usize = 16;
/// In a stint, a lane expands one node for so many that the search has, and at most so many.
const EXPANDED_A_NODE: u64 = 1 << 10;
const LONGEST_STINT: u64 = 256;

/// All that the threads read and write during a stint.
struct Round<N> {
    limit: Cost,
    stint: u64,
    cache: Cache<N>,
    lanes: Vec<Mutex<Lane<N>>>,
}

struct Deepening<'scope, 'env, S: Space> {
    space: &'env S,
    scratch: S::Scratch<'env>,
    pool: ThreadPool<'scope, 'env>,
    round: &'env RwLock<Round<S::Node>>,
}

pub(super) fn search<S: Space>(
    space: &S,
    watch: &mut dyn Watch,
    progress: &mut Progress,
    inspect: Inspect<S::Node>,
) -> Ending<S::Node> {
    let (signals, round) = (
        Signals::default(),
        RwLock::new(Round::new(space.start(), 0, 0)),
    );
    let ending = std::thread::scope(|scope| {
        let (scratch, pool, round) = (space.scratch(), ThreadPool::new(scope, &signals), &round);
        Deepening {
            space,
            scratch,
            pool,
            round,
        }
        .run(watch, progress)
    });
    if ending.is_conclusive() {
        let round = round.into_inner().unwrap_or_else(PoisonError::into_inner);
        let nodes: Vec<S::Node> = round
            .cache
            .0
            .into_iter()
            .flatten()
            .map(|(node, _)| node)
            .collect();
        let stored = Stored {
            count: nodes.len(),
            node: &|index| nodes[index],
            expanded: 0,
            contains: &|_| false,
            is_exhausted: matches!(ending, Ending::Exhausted),
        };
        inspect(&stored, watch);
    }
    ending
}

impl<N: Copy + Eq + std::hash::Hash> Round<N> {
    const ENTRY_BYTES: usize = size_of::<Option<(N, Cost)>>();

    fn new(start: N, limit: Cost, entries: usize) -> Self {
        Self {
            limit,
            stint: 1,
            cache: Cache(vec![None; entries]),
            lanes: vec![Mutex::new(Lane::new(Some(start)))],
        }
    }

    fn lanes(&mut self) -> impl Iterator<Item = &mut Lane<N>> {
        self.lanes.iter_mut().map(unlocked)
    }

    /// Drops the idle lanes, and makes up so many by splitting the others nearest to the start.
    fn deal(&mut self, count: usize) {
        self.lanes.retain_mut(|lane| !unlocked(lane).is_idle());
        while self.lanes.len() < count {
            let spare = self
                .lanes()
                .filter_map(|lane| Some((lane.spare_depth()?, lane)));
            let Some((_, lane)) = spare.min_by_key(|&(depth, _)| depth) else {
                break;
            };
            let other = lane.split();
            self.lanes.push(Mutex::new(other));
        }
    }
}

fn unlocked<T>(lock: &mut Mutex<T>) -> &mut T {
    lock.get_mut().unwrap_or_else(PoisonError::into_inner)
}

impl<'env, S: Space> Deepening<'_, 'env, S> {
    fn run(&mut self, watch: &mut dyn Watch, progress: &mut Progress) -> Ending<S::Node> {
        let (mut limit, mut entries) = (0, 1024);
        let entry_bytes = Round::<S::Node>::ENTRY_BYTES;
        loop {
            progress.bound = limit;
            // The cache grows with the work, while there is room for twice as much.
            while entries < (progress.expanded as usize * 4).min(CACHE_BYTES / entry_bytes)
                && watch
                    .check(&Progress {
                        bytes: 4 * entries * entry_bytes,
                        ..*progress
                    })
                    .is_ok()
            {
                entries *= 2;
            }
            *self.round() = Round::new(self.space.start(), limit, entries);
            match self.finish_round(watch, progress) {
                Ok(next) => limit = next,
                Err(ending) => return ending,
            }
        }
    }

    /// Gives the next limit, unless this round ends the search.
    fn finish_round(
        &mut self,
        watch: &mut dyn Watch,
        progress: &mut Progress,
    ) -> Result<Cost, Ending<S::Node>> {
        let (mut next_limit, mut fault) = (None, None::<(Cost, Path<S::Node>)>);
        while self.advance(progress.expanded, watch) {
            let (mut goal, mut held) = (None, 0);
            let Round { cache, lanes, .. } = &mut *self.round();
            for lane in lanes.iter_mut().map(unlocked) {
                held += lane.size();
                lane.publish(cache);
                let report = std::mem::take(&mut lane.report);
                progress.expanded += report.expanded;
                progress.stored = progress.stored.max(report.longest_path as u64);
                next_limit = next_limit.into_iter().chain(report.next_limit).min();
                fault = fault
                    .into_iter()
                    .chain(report.fault)
                    .min_by_key(|(cost, _)| *cost);
                goal = goal.or(report.goal);
            }
            if let Some((cost, ending)) = goal {
                return Err(fault
                    .filter(|(faulty, _)| *faulty < cost)
                    .map_or(ending, |(_, way)| Ending::Faulted(way)));
            }
            progress.bytes = (cache.0.len() + held) * Round::<S::Node>::ENTRY_BYTES;
            watch
                .check(progress)
                .map_err(|stop| Ending::Stopped(stop, None))?;
        }
        match fault {
            Some((_, way)) => Err(Ending::Faulted(way)),
            None => next_limit.ok_or(Ending::Exhausted),
        }
    }

    /// Gives each lane a stint. False if none has anything left to do.
    fn advance(&mut self, expanded: u64, watch: &dyn Watch) -> bool {
        let mut round = self.round();
        round.deal(if expanded < SPLIT_FROM { 1 } else { LANES });
        round.stint = (expanded / EXPANDED_A_NODE).clamp(1, LONGEST_STINT);
        let (lanes, space, shared) = (round.lanes.len(), self.space, self.round);
        drop(round);
        let work = move |part: usize, scratch: &mut S::Scratch<'env>| {
            let round = shared.read().unwrap_or_else(PoisonError::into_inner);
            let mut lane = round.lanes[part]
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            lane.advance((space, scratch), &round.cache, (round.limit, round.stint));
        };
        let spawn = || {
            let mut scratch = space.scratch();
            move |part| work(part, &mut scratch)
        };
        let helpers = if lanes > 1 {
            watch.spare_threads().min(lanes - 1)
        } else {
            0
        };
        self.pool
            .share(lanes, helpers, spawn, |part| work(part, &mut self.scratch));
        lanes > 0
    }

    fn round(&self) -> RwLockWriteGuard<'env, Round<S::Node>> {
        self.round.write().unwrap_or_else(PoisonError::into_inner)
    }
}
