//! Dijkstra's algorithm and A*, as one loop.
//!
//! Nodes of equal priority are taken in batches. Expanding a batch only reads the tables, so it
//! can be shared among threads; the results are then filed in order, by one. A bound need only
//! be admissible: a node that is reached more cheaply is opened again.

use super::pool::{Signals, ThreadPool};
use super::radix::RadixHeap;
use super::{Cost, Edge, Ending, Progress, Space, Stop, Table, Watch, prefetch};
use std::sync::{Mutex, PoisonError, RwLock};

/// The cheapest known way to a node.
#[derive(Clone, Copy)]
struct Record {
    cost: Cost,
    parent: u32,
    is_open: bool,
}

const _: () = assert!(size_of::<Record>() == 16);

/// A way to a node that is better than any known when its batch began.
#[derive(Clone, Copy)]
struct Successor<N> {
    node: N,
    cost: Cost,
    priority: Cost,
    parent: u32,
}

/// The nodes met so far.
struct Known<N> {
    table: Table<N>,
    /// In a dense space this stands in for the table's hashing: each node's index plus 1.
    flat: Vec<u32>,
    records: Vec<Record>,
}

impl<N: Copy + Eq + std::hash::Hash> Known<N> {
    #[inline(always)]
    fn find(&self, space: &impl Space<NodeId = N>, node: N) -> Option<u32> {
        if self.flat.is_empty() {
            self.table.find(&node)
        } else {
            self.flat[space.number(node) as usize].checked_sub(1)
        }
    }

    /// Records a successor if it is still an improvement, and then gives its node's index.
    #[inline(always)]
    fn accept(&mut self, space: &impl Space<NodeId = N>, successor: &Successor<N>) -> Option<u32> {
        let index = match self.flat.get_mut(space.number(successor.node) as usize) {
            None => self.table.insert(successor.node).0,
            Some(entry @ 0) => {
                self.table.nodes.push(successor.node);
                *entry = self.table.nodes.len() as u32;
                *entry - 1
            }
            Some(entry) => *entry - 1,
        };
        let record = Record {
            cost: successor.cost,
            parent: successor.parent,
            is_open: true,
        };
        match self.records.get_mut(index as usize) {
            Some(old) if old.cost <= successor.cost => return None,
            Some(old) => *old = record,
            None => self.records.push(record),
        }
        Some(index)
    }

    fn path_to(&self, index: u32) -> Vec<N> {
        let ancestors = std::iter::successors(Some(index), |&index| {
            (index != 0).then(|| self.records[index as usize].parent)
        });
        let mut path: Vec<N> = ancestors
            .map(|index| self.table.nodes[index as usize])
            .collect();
        path.reverse();
        path
    }
}

/// What some nodes of a batch lead to.
struct Yield<N> {
    successors: Vec<Successor<N>>,
    /// The first node that could not be expanded.
    faulty: Option<u32>,
}

impl<N> Default for Yield<N> {
    fn default() -> Self {
        Self {
            successors: Vec::new(),
            faulty: None,
        }
    }
}

/// One thread's means of expanding nodes.
struct Worker<'a, S: Space + 'a> {
    space: &'a S,
    guided: bool,
    scratch: S::Scratch<'a>,
    edges: Vec<Edge<S::NodeId>>,
    bounds: Vec<Option<Cost>>,
}

impl<'a, S: Space> Worker<'a, S> {
    fn new(space: &'a S, guided: bool) -> Self {
        Self {
            space,
            guided,
            scratch: space.scratch(),
            edges: Vec::new(),
            bounds: Vec::new(),
        }
    }

    /// Expands at most [`PART`] nodes. Each pass asks for what the next will read, so that the
    /// cache misses overlap.
    fn expand(
        &mut self,
        known: &Known<S::NodeId>,
        part: &[u32],
        Yield { successors, faulty }: &mut Yield<S::NodeId>,
    ) {
        let (space, nodes, records) = (self.space, &known.table.nodes, &known.records);
        part.iter()
            .for_each(|&parent| prefetch(&nodes[records[parent as usize].parent as usize]));
        successors.clear();
        for &parent in part {
            self.edges.clear();
            if space
                .expand(nodes[parent as usize], &mut self.scratch, &mut self.edges)
                .is_err()
            {
                *faulty = Some(parent);
                return;
            }
            // Going straight back is never an improvement, and needs no looking up.
            let record = records[parent as usize];
            for edge in self
                .edges
                .iter()
                .filter(|edge| edge.target != nodes[record.parent as usize])
            {
                known.table.warm(&edge.target);
                successors.push(Successor {
                    node: edge.target,
                    cost: record.cost.saturating_add(edge.cost),
                    priority: 0,
                    parent,
                });
            }
        }
        let mut kept = 0;
        for index in 0..successors.len() {
            let successor = successors[index];
            successors[kept] = successor;
            kept += usize::from(
                known
                    .find(space, successor.node)
                    .is_none_or(|old| successor.cost < records[old as usize].cost),
            );
        }
        successors.truncate(kept);
        self.prioritize(successors);
    }

    /// Gives each successor its priority, and drops those from which no goal can be reached.
    fn prioritize(&mut self, successors: &mut Vec<Successor<S::NodeId>>) {
        if self.guided {
            self.space.bounds(
                successors.iter().map(|successor| successor.node),
                &mut self.scratch,
                &mut self.bounds,
            );
        }
        let mut bounds = self.bounds.drain(..);
        successors.retain_mut(|successor| {
            bounds
                .next()
                .unwrap_or(Some(0))
                .map(|bound| successor.priority = successor.cost.saturating_add(bound))
                .is_some()
        });
    }
}

/// The nodes that are expanded together, and that a thread takes at a time.
const PART: usize = 32;
/// The most nodes in a batch.
const BATCH: usize = 4096;

/// What the threads share. Only the leader writes to it, and only between batches.
struct Shared<N> {
    known: Known<N>,
    batch: Vec<u32>,
    /// One for each part of the batch.
    yields: Vec<Mutex<Yield<N>>>,
}

impl<N: Copy + Eq + std::hash::Hash> Shared<N> {
    fn expand_part<S: Space<NodeId = N>>(&self, worker: &mut Worker<S>, part: usize) {
        let nodes = &self.batch[part * PART..self.batch.len().min((part + 1) * PART)];
        worker.expand(
            &self.known,
            nodes,
            &mut self.yields[part]
                .lock()
                .unwrap_or_else(PoisonError::into_inner),
        );
    }
}

/// With `guided`, the space's bound steers the search.
pub(super) fn search<S: Space>(
    space: &S,
    guided: bool,
    watch: &mut dyn Watch,
    progress: &mut Progress,
) -> Ending<S::NodeId> {
    let known = Known {
        table: Table::new(),
        flat: vec![0; space.dense_size().unwrap_or(0)],
        records: Vec::new(),
    };
    let (shared, signals) = (
        RwLock::new(Shared {
            known,
            batch: Vec::new(),
            yields: Vec::new(),
        }),
        Signals::default(),
    );
    std::thread::scope(|scope| {
        lead(
            Worker::new(space, guided),
            &shared,
            ThreadPool::new(scope, &signals),
            watch,
            progress,
        )
    })
}

fn lead<'scope, 'env, S: Space>(
    mut worker: Worker<'env, S>,
    shared: &'env RwLock<Shared<S::NodeId>>,
    mut pool: ThreadPool<'scope, 'env>,
    watch: &mut dyn Watch,
    progress: &mut Progress,
) -> Ending<S::NodeId> {
    let (space, guided, overflow_bits) =
        (worker.space, worker.guided, worker.space.overflow_bits());
    let (read, write) = (
        move || shared.read().unwrap_or_else(PoisonError::into_inner),
        || shared.write().unwrap_or_else(PoisonError::into_inner),
    );
    let (mut held, mut open) = (write(), RadixHeap::new());
    let mut start = vec![Successor {
        node: space.start(),
        cost: 0,
        priority: 0,
        parent: 0,
    }];
    worker.prioritize(&mut start);
    for successor in &start {
        held.known.accept(space, successor);
        open.push(successor.priority, successor.priority, 0);
    }
    let (mut best, mut level_children): (Option<(i64, u32)>, usize) = (None, 0);

    while let Some(least) = open.least() {
        let Shared {
            known,
            batch,
            yields,
        } = &mut *held;
        (progress.bound, progress.stored) = (least, known.records.len() as u64);
        progress.bytes = known.table.bytes()
            + known.records.len() * size_of::<Record>()
            + known.flat.len() * 4
            + open.bytes();
        if let Err(stop) = watch.check(progress) {
            return Ending::Stopped(stop, best.map(|(_, index)| known.path_to(index)));
        }
        // A batch stays small beside the search, so that little is wasted in the last one. If
        // children often have their parents' priority, the last priority takes many batches.
        let size = progress.expanded as usize
            / if level_children * 4 > known.records.len() {
                128
            } else {
                4
            };
        batch.clear();
        batch.extend(
            std::iter::from_fn(|| open.pop())
                .take(size.clamp(1, BATCH))
                .inspect(|&index| prefetch(&known.table.nodes[index as usize])),
        );
        batch.retain(|&index| std::mem::take(&mut known.records[index as usize].is_open));
        for &index in &*batch {
            match space.score(known.table.nodes[index as usize], &mut worker.scratch) {
                Err(_) => return Ending::Faulted(known.path_to(index)),
                Ok(Some(_)) if !space.ranks_goals() => return Ending::Found(known.path_to(index)),
                Ok(Some(score)) if best.is_none_or(|(best, _)| score > best) => {
                    best = Some((score, index))
                }
                Ok(_) => {}
            }
        }
        progress.expanded += batch.len() as u64;

        let parts = batch.len().div_ceil(PART);
        yields.resize_with(yields.len().max(parts), Mutex::default);
        match if parts > 2 {
            watch.spare_threads().min(parts / 2)
        } else {
            0
        } {
            0 => yields
                .iter_mut()
                .zip(batch.chunks(PART))
                .for_each(|(own, part)| worker.expand(known, part, unlocked(own))),
            helpers => {
                drop(held);
                let spawn = || {
                    let mut helper = Worker::new(space, guided);
                    move |part| read().expand_part(&mut helper, part)
                };
                pool.share(parts, helpers, spawn, |part| {
                    read().expand_part(&mut worker, part)
                });
                held = write();
            }
        }

        let Shared { known, yields, .. } = &mut *held;
        for part in 0..parts {
            if let Some(next) = yields[..parts].get_mut(part + 1) {
                unlocked(next)
                    .successors
                    .iter()
                    .for_each(|successor| known.table.warm(&successor.node));
            }
            let Yield { successors, faulty } = unlocked(&mut yields[part]);
            if let Some(faulty) = *faulty {
                return Ending::Faulted(known.path_to(faulty));
            }
            for successor in successors {
                if successor.cost & overflow_bits != 0 {
                    return Ending::Stopped(Stop::Overflow, None);
                } else if let Some(index) = known.accept(space, successor) {
                    level_children += usize::from(successor.priority <= least);
                    open.push(
                        successor.priority,
                        successor.priority - successor.cost,
                        index,
                    );
                }
            }
        }
    }
    progress.stored = held.known.records.len() as u64;
    best.map_or(Ending::Exhausted, |(_, index)| {
        Ending::Found(held.known.path_to(index))
    })
}

fn unlocked<T>(own: &mut Mutex<T>) -> &mut T {
    own.get_mut().unwrap_or_else(PoisonError::into_inner)
}
