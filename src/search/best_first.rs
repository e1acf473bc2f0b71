//! Dijkstra's algorithm, A* and weighted A*, as one loop.
//!
//! Nodes of equal priority are taken in batches, which threads can share. A heuristic need only be
//! admissible: a node that is reached more cheaply is opened again.
//!
//! Where each bound takes several times the work of all before it, most of the nodes beyond the present
//! one will never be needed. They are then not stored: their parent waits in their place, and is
//! expanded again when their turn comes (Yoshizumi, Miura and Ishida, 2000).

use super::expansion::{Expander, Work, Worker};
use super::open::{Open, Weight};
use super::pool::{Signals, ThreadPool};
use super::reached::Successor;
use super::stored::{Inspect, Stored};
use super::{BATCH_BYTES, Cost, Ending, Path, Progress, Space, Stop, Watch};
use std::sync::RwLock;

/// The most nodes in a batch.
const BATCH: usize = 4096;
/// Expansion is partial while the nodes multiply by at least this from one bound to the next.
const STEEP_GROWTH: u64 = 4;

/// With `is_guided`, the space's heuristic steers the search.
pub(super) fn search<S: Space>(
    space: &S,
    is_guided: bool,
    weight: Option<Weight>,
    watch: &mut dyn Watch,
    progress: &mut Progress,
    inspect: Inspect<S::Node>,
) -> Ending<S::Node> {
    let shared = RwLock::new(Work::new(None));
    let signals = Signals::default();
    std::thread::scope(|scope| {
        let mut search = BestFirst {
            space,
            expander: Expander {
                worker: Worker::new(space, is_guided),
                pool: ThreadPool::new(scope, &signals),
                shared: &shared,
            },
            work: Work::new(space.dense_size()),
            open: Open::new(weight),
            best: None,
            fault: None,
            ceiling: Cost::MAX,
            level_successors: 0,
            growth: (is_guided && weight.is_none()).then(Growth::default),
            most_in_batch: BATCH,
        };
        let ending = search.run(watch, progress).unwrap_or_else(|early| early);
        if ending.is_conclusive() {
            search.show(inspect, watch, matches!(ending, Ending::Exhausted));
        }
        ending
    })
}

struct BestFirst<'scope, 'env, S: Space> {
    space: &'env S,
    expander: Expander<'scope, 'env, S>,
    work: Work<S::Node>,
    open: Open,
    /// Where goals differ in score: the best so far.
    best: Option<Goal>,
    /// The cheapest node that could not be expanded or scored.
    fault: Option<u32>,
    /// The cost of a solution that is in hand. No node of this priority or more is opened.
    ceiling: Cost,
    /// How many successors have had the same priority as their parents.
    level_successors: usize,
    /// The nodes whose successors would fill [`BATCH_BYTES`], going by the last batch.
    most_in_batch: usize,
    /// Only for plain A*.
    growth: Option<Growth>,
}

#[derive(Clone, Copy, Default)]
struct Growth {
    /// The present bound, and the nodes that were expanded before it.
    bound: Cost,
    expanded: u64,
    is_steep: bool,
}

impl Growth {
    fn note(&mut self, bound: Cost, expanded: u64) {
        if bound > self.bound {
            let is_steep = self.expanded > 0 && expanded >= STEEP_GROWTH * self.expanded;
            *self = Self {
                bound,
                expanded,
                is_steep,
            };
        }
    }
}

#[derive(Clone, Copy)]
struct Goal {
    score: i64,
    index: u32,
}

/// A step of the search, which may end it early.
type Step<S, T = ()> = Result<T, Ending<<S as Space>::Node>>;

impl<S: Space> BestFirst<'_, '_, S> {
    fn run(&mut self, watch: &mut dyn Watch, progress: &mut Progress) -> Step<S, Ending<S::Node>> {
        self.open_starts();
        while let Some(bound) = self.open.begin_batch() {
            self.end_on_fault_below(bound)?;
            self.report(bound.min(self.ceiling), watch, progress)?;
            self.ceiling = watch.ceiling();
            if let Some(growth) = &mut self.growth {
                growth.note(bound, progress.expanded);
                self.work.horizon = growth.is_steep.then_some(bound);
            }
            self.take_batch(progress.expanded as usize);
            self.look_for_goals()?;
            progress.expanded += self.work.batch.len() as u64;
            self.expander
                .expand(&mut self.work, || watch.spare_threads());
            progress.deferred += self.open_successors(bound);
        }
        progress.stored = self.work.reached.count() as u64;
        self.end_on_fault_below(self.ceiling)?;
        if self.ceiling != Cost::MAX {
            progress.bound = self.ceiling;
            return Ok(Ending::Stopped(Stop::GoodEnough, None));
        }
        Ok(self.best_path().map_or(Ending::Exhausted, Ending::Found))
    }

    /// Ends the search if it has met a fault, and no goal that costs `bound` or more can excuse it.
    fn end_on_fault_below(&self, bound: Cost) -> Step<S> {
        let reached = &self.work.reached;
        match self.fault {
            Some(fault) if reached.cost(fault) < bound => {
                Err(Ending::Faulted(reached.path_to(fault)))
            }
            _ => Ok(()),
        }
    }

    fn note_fault(&mut self, index: u32) {
        let faults = self.fault.into_iter().chain([index]);
        self.fault = faults.min_by_key(|&fault| self.work.reached.cost(fault));
    }

    fn open_starts(&mut self) {
        let start = |node| Successor {
            node,
            cost: 0,
            estimate: 0,
            parent: 0,
        };
        let mut starts = self.space.starts().into_iter().map(start).collect();
        self.expander.worker.estimate(&mut starts);
        for mut start in starts {
            start.parent = self.work.reached.count() as u32;
            if let Some(index) = self.work.reached.open(self.space, &start) {
                self.open.push(0, start.estimate, index);
            }
        }
    }

    /// Tells the watch how far the search has got, and lets it call a halt.
    fn report(&self, bound: Cost, watch: &mut dyn Watch, progress: &mut Progress) -> Step<S> {
        progress.bound = bound;
        progress.stored = self.work.reached.count() as u64;
        progress.bytes = self.work.reached.bytes() + self.open.bytes();
        watch
            .check(progress)
            .map_err(|stop| Ending::Stopped(stop, self.best_path()))
    }

    /// Closes some of the open nodes of the least priority, and makes them the batch.
    fn take_batch(&mut self, expanded: usize) {
        let Work { reached, batch, .. } = &mut self.work;
        // A batch stays small beside the search, so that little is wasted in the last one. If
        // successors often have their parents' priority, the last priority takes many batches.
        let has_plateaus = self.level_successors * 4 > reached.count();
        let size = expanded / if has_plateaus { 128 } else { 4 };
        batch.clear();
        while batch.len() < size.clamp(1, self.most_in_batch)
            && let Some(index) = self.open.pop()
        {
            reached.warm_index(index);
            batch.push(index);
        }
        batch.retain(|&index| reached.close(index));
    }

    /// Scores the batch, and takes the nodes that cannot be scored out of it.
    fn look_for_goals(&mut self) -> Step<S> {
        let mut unscored = Vec::new();
        for place in 0..self.work.batch.len() {
            let index = self.work.batch[place];
            let node = *self.work.reached.node(index);
            match self.space.score(node, &mut self.expander.worker.scratch) {
                Err(_) => {
                    self.note_fault(index);
                    unscored.push(index);
                }
                Ok(Some(score)) if score >= self.space.top_score() => {
                    return self.end_on_goal(index);
                }
                Ok(Some(score)) if self.best.is_none_or(|best| score > best.score) => {
                    self.best = Some(Goal { score, index });
                }
                Ok(_) => {}
            }
        }
        if !unscored.is_empty() {
            self.work.batch.retain(|index| !unscored.contains(index));
        }
        Ok(())
    }

    fn end_on_goal(&self, index: u32) -> Step<S> {
        let cost = self.work.reached.cost(index);
        self.end_on_fault_below(cost)?;
        Err(match cost & self.space.overflow_bits() {
            0 => Ending::Found(self.work.reached.path_to(index)),
            _ => Ending::Stopped(Stop::Overflow, None),
        })
    }

    /// Files what the batch led to, in the batch's order, so that threads change nothing. Says how
    /// many nodes were deferred.
    fn open_successors(&mut self, bound: Cost) -> u64 {
        let (mut generated, mut deferred) = (0, Vec::new());
        let horizon = self.work.horizon.unwrap_or(Cost::MAX);
        for part in 0..self.work.parts() {
            let (result, reached) = self.work.result(part);
            generated += result.generated;
            for successor in &result.successors {
                let priority = successor.priority();
                if priority >= self.ceiling && self.ceiling != Cost::MAX {
                    continue;
                } else if priority > horizon {
                    deferred.push((successor.parent, priority));
                } else if let Some(index) = reached.open(self.space, successor) {
                    self.level_successors += usize::from(priority <= bound);
                    self.open.push(successor.cost, successor.estimate, index);
                }
            }
            for faulty in result.faulty.clone() {
                self.note_fault(faulty);
            }
        }
        for children in deferred.chunk_by(|a, b| a.0 == b.0) {
            let (parent, priority) = children.iter().copied().fold(children[0], Ord::min);
            let cost = self.work.reached.reopen(parent);
            self.open.push(cost, priority - cost, parent);
        }
        if let Some(each) = generated.checked_div(self.work.batch.len()) {
            let bytes = each.max(1) * size_of::<Successor<S::Node>>();
            self.most_in_batch = (BATCH_BYTES / bytes).clamp(1, BATCH);
        }
        deferred.len() as u64
    }

    fn show(&self, inspect: Inspect<S::Node>, watch: &mut dyn Watch, is_exhausted: bool) {
        let reached = &self.work.reached;
        let stored = Stored {
            count: reached.count(),
            node: &|index| *reached.node(index as u32),
            expanded: if is_exhausted { reached.count() } else { 0 },
            contains: &|node| reached.find(self.space, node).is_some(),
            is_exhausted,
        };
        inspect(&stored, watch);
    }

    fn best_path(&self) -> Option<Path<S::Node>> {
        self.best.map(|best| self.work.reached.path_to(best.index))
    }
}
