//! Expands the nodes of a best-first search a batch at a time, on one thread or several.
//!
//! Expanding only reads what has been reached, so the parts of a batch can be done in any order.
//! Their results are kept apart, and are read in order afterwards.

use super::pool::ThreadPool;
use super::reached::{Reached, Successor};
use super::{Cost, Edge, Space, add_costs, prefetch};
use std::hash::Hash;
use std::sync::{Mutex, PoisonError, RwLock};

/// The nodes that are expanded together, and that a thread takes at a time.
const PART: usize = 32;

/// All that the threads read and write while they expand a batch.
pub(super) struct Work<N> {
    pub reached: Reached<N>,
    /// The indices of the nodes to expand.
    pub batch: Vec<u32>,
    /// While expansion is partial: the highest priority that is stored. Most successors are then beyond it,
    /// so none is looked up until its estimate is known.
    pub horizon: Option<Cost>,
    /// One for each part of the batch, and perhaps some to spare.
    results: Vec<Mutex<Expanded<N>>>,
}

/// What one part of a batch leads to.
pub(super) struct Expanded<N> {
    /// Unless there is a horizon, only the ways that are better than any known when the batch began.
    pub successors: Vec<Successor<N>>,
    /// How many ways there were, better or not.
    pub generated: usize,
    /// The nodes that could not be expanded.
    pub faulty: Vec<u32>,
}

impl<N> Default for Expanded<N> {
    fn default() -> Self {
        Self {
            successors: Vec::new(),
            generated: 0,
            faulty: Vec::new(),
        }
    }
}

impl<N: Copy + Eq + Hash> Work<N> {
    pub fn new(dense_size: Option<usize>) -> Self {
        Self {
            reached: Reached::new(dense_size),
            batch: Vec::new(),
            horizon: None,
            results: Vec::new(),
        }
    }

    pub fn parts(&self) -> usize {
        self.batch.len().div_ceil(PART)
    }

    /// The result of one part, and the nodes to file it among. The next part's starts loading.
    #[inline]
    pub fn result(&mut self, part: usize) -> (&Expanded<N>, &mut Reached<N>) {
        if part + 1 < self.parts() {
            let horizon = self.horizon.unwrap_or(Cost::MAX);
            let successors = unlocked(&mut self.results[part + 1]).successors.iter();
            for successor in successors.filter(|successor| successor.priority() <= horizon) {
                self.reached.warm(&successor.node);
            }
        }
        (unlocked(&mut self.results[part]), &mut self.reached)
    }
}

fn unlocked<T>(lock: &mut Mutex<T>) -> &mut T {
    lock.get_mut().unwrap_or_else(PoisonError::into_inner)
}

/// The search's own worker, and the helpers that it can call on.
pub(super) struct Expander<'scope, 'env, S: Space> {
    pub worker: Worker<'env, S>,
    pub pool: ThreadPool<'scope, 'env>,
    /// Where the work is put while helpers share it.
    pub shared: &'env RwLock<Work<S::Node>>,
}

impl<S: Space> Expander<'_, '_, S> {
    /// Expands the batch. `spare_threads` is asked only if the batch is large enough to share.
    pub fn expand(&mut self, work: &mut Work<S::Node>, spare_threads: impl FnOnce() -> usize) {
        let parts = work.parts();
        if work.results.len() < parts {
            work.results.resize_with(parts, Mutex::default);
        }
        let helpers = match parts {
            0..=2 => 0,
            _ => spare_threads().min(parts / 2),
        };
        if helpers > 0 {
            return self.share(work, helpers);
        }
        for (part, result) in work.batch.chunks(PART).zip(&mut work.results) {
            self.worker
                .expand(&work.reached, work.horizon, part, unlocked(result));
        }
    }

    fn share(&mut self, work: &mut Work<S::Node>, helpers: usize) {
        let shared = self.shared;
        let exchange = |work: &mut Work<S::Node>| {
            let mut lent = shared.write().unwrap_or_else(PoisonError::into_inner);
            std::mem::swap(work, &mut lent);
        };
        let space = self.worker.space;
        let is_guided = self.worker.is_guided;
        let spawn = || {
            let mut helper = Worker::new(space, is_guided);
            move |part| helper.expand_shared(shared, part)
        };
        let parts = work.parts();
        exchange(work);
        let on_this_thread = |part| self.worker.expand_shared(shared, part);
        self.pool.share(parts, helpers, spawn, on_this_thread);
        exchange(work);
    }
}

/// One thread's means of expanding nodes.
pub(super) struct Worker<'a, S: Space + 'a> {
    space: &'a S,
    /// Whether the space's heuristic is used.
    is_guided: bool,
    pub scratch: S::Scratch<'a>,
    edges: Vec<Edge<S::Node>>,
    estimates: Vec<Option<Cost>>,
}

impl<'a, S: Space> Worker<'a, S> {
    pub fn new(space: &'a S, is_guided: bool) -> Self {
        Self {
            space,
            is_guided,
            scratch: space.scratch(),
            edges: Vec::new(),
            estimates: Vec::new(),
        }
    }

    fn expand_shared(&mut self, shared: &RwLock<Work<S::Node>>, part: usize) {
        let work = shared.read().unwrap_or_else(PoisonError::into_inner);
        let end = work.batch.len().min((part + 1) * PART);
        let result = work.results[part].lock();
        let mut result = result.unwrap_or_else(PoisonError::into_inner);
        self.expand(
            &work.reached,
            work.horizon,
            &work.batch[part * PART..end],
            &mut result,
        );
    }

    /// Each pass over the part asks for the memory that the next will read, so that the cache
    /// misses overlap.
    fn expand(
        &mut self,
        reached: &Reached<S::Node>,
        horizon: Option<Cost>,
        part: &[u32],
        result: &mut Expanded<S::Node>,
    ) {
        for &index in part {
            prefetch(reached.parent(index));
        }
        result.successors.clear();
        result.faulty.clear();
        self.generate(reached, part, result);
        result.generated = result.successors.len();
        if horizon.is_none() {
            self.keep_improvements(reached, &mut result.successors);
        }
        self.estimate(&mut result.successors);
    }

    /// Appends the successors of each node.
    #[inline]
    fn generate(
        &mut self,
        reached: &Reached<S::Node>,
        part: &[u32],
        result: &mut Expanded<S::Node>,
    ) {
        let overflow_bits = self.space.overflow_bits();
        for &parent in part {
            self.edges.clear();
            let node = *reached.node(parent);
            if self
                .space
                .expand(node, &mut self.scratch, &mut self.edges)
                .is_err()
            {
                result.faulty.push(parent);
                continue;
            }
            // Going straight back needs no looking up, and nor does a dead end. Which edges those are
            // cannot be predicted, so this does not branch on it.
            let grandparent = *reached.parent(parent);
            let cost = reached.cost(parent);
            let mut kept = 0;
            for index in 0..self.edges.len() {
                let edge = self.edges[index];
                self.edges[kept] = edge;
                let is_dead = self.is_guided & self.space.is_plainly_dead(edge.target);
                kept += usize::from((edge.target != grandparent) & !is_dead);
            }
            for edge in &self.edges[..kept] {
                result.successors.push(Successor {
                    node: edge.target,
                    cost: add_costs(cost, edge.cost, overflow_bits),
                    estimate: 0,
                    parent,
                });
            }
        }
    }

    /// Which are kept cannot be predicted, so this does not branch on it.
    #[inline]
    fn keep_improvements(&self, reached: &Reached<S::Node>, all: &mut Vec<Successor<S::Node>>) {
        for successor in &*all {
            reached.warm(&successor.node);
        }
        let mut kept = 0;
        for index in 0..all.len() {
            let successor = all[index];
            all[kept] = successor;
            kept += usize::from(reached.is_improved_by(self.space, &successor));
        }
        all.truncate(kept);
    }

    /// Gives each successor its estimate, and drops the dead ends.
    pub fn estimate(&mut self, successors: &mut Vec<Successor<S::Node>>) {
        if !self.is_guided {
            return;
        }
        let nodes = successors.iter().map(|successor| successor.node);
        self.space
            .heuristic(nodes, &mut self.scratch, &mut self.estimates);
        let mut estimates = self.estimates.drain(..);
        successors.retain_mut(|successor| {
            let estimate = estimates.next().flatten();
            successor.estimate = estimate.unwrap_or(0);
            estimate.is_some()
        });
    }
}
