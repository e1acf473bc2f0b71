//! Breadth-first search. Of the shortest paths it finds the first, in the order of the edges.
//!
//! No parent is stored. The queue is kept whole, with a note for each batch of where its
//! children begin; a node's parent is found again by expanding that one batch.
//!
//! With spare threads, many batches are done at once, as a [wave](super::wave). They are then taken
//! into account one at a time, so the search is the same at any thread count.

use super::pool::{Signals, ThreadPool};
use super::stored::{Inspect, Stored};
use super::visited::Visited;
use super::wave::{Batch, Team};
use super::{BATCH_BYTES, Ending, Nodes, Path, Progress, Space, Stop, Watch};
use crate::allowance;
use std::collections::VecDeque;
use std::sync::RwLock;

/// A search is not shared among threads until it has expanded this many nodes.
const SHARED_FROM: usize = 1 << 12;
/// The most nodes of a batch.
const LARGEST_BATCH: usize = 256;
/// The fewest batches of a wave, and the most for each thread.
const SMALLEST_WAVE: usize = 4;
const BATCHES_A_THREAD: usize = 24;

/// Why a sweep ended.
enum Halt {
    /// At a goal, or with nothing left to expand.
    Finished,
    Stopped(Stop),
    /// The index of a node that could not be expanded or scored.
    Faulted(usize),
}

struct Sweep<'a, S: Space> {
    space: &'a S,
    scratch: S::Scratch<'a>,
    visited: Visited<S::Node>,
    /// The nodes before these indices are children of the batches that have been taken into account,
    /// are their parents, are given out in batches, and are in the present layer or an earlier one.
    stored: usize,
    expanded: usize,
    given: usize,
    layer_end: usize,
    /// The hints of the nodes that are yet to be given out, if the graph gives any.
    hints: VecDeque<u32>,
    has_hints: bool,
    /// For each batch: its first node, and its first child.
    batches: Vec<(u32, u32)>,
    /// The most memory that a batch's children have taken for each parent: so far, and before the
    /// present layer. Only the second sizes batches, which may be given out before others are back.
    fan_out_bytes: usize,
    earlier_fan_out_bytes: usize,
    /// The best goal so far: its score, and its index.
    best: Option<(i64, usize)>,
    /// The first node of the next layer that could not be scored. A goal in that layer excuses it.
    unscored: Option<usize>,
    /// The batches of the last wave that are yet to be taken into account, and some that are not in use.
    done: VecDeque<Batch<S::Node>>,
    spare: VecDeque<Batch<S::Node>>,
}

pub(super) fn search<S: Space>(
    space: &S,
    watch: &mut dyn Watch,
    progress: &mut Progress,
    inspect: Inspect<S::Node>,
) -> Ending<S::Node> {
    let (wave, signals) = (RwLock::default(), Signals::default());
    let mut sweep = Sweep {
        space,
        scratch: space.scratch(),
        visited: Visited::new(space),
        stored: 0,
        expanded: 0,
        given: 0,
        layer_end: 1,
        hints: VecDeque::new(),
        has_hints: false,
        batches: Vec::new(),
        fan_out_bytes: 1,
        earlier_fan_out_bytes: 1,
        best: None,
        unscored: None,
        done: VecDeque::new(),
        spare: VecDeque::new(),
    };
    let halt = std::thread::scope(|scope| {
        let (pool, wave) = (ThreadPool::new(scope, &signals).with_affinity(), &wave);
        sweep.run(Team { space, pool, wave }, watch, progress)
    });
    let ending = match (halt, sweep.best.map(|(_, index)| index)) {
        (Halt::Faulted(faulty), _) => Ending::Faulted(sweep.path_to(faulty)),
        (Halt::Stopped(stop), best) => Ending::Stopped(stop, best.map(|best| sweep.path_to(best))),
        (Halt::Finished, Some(best)) => Ending::Found(sweep.path_to(best)),
        (Halt::Finished, None) => Ending::Exhausted,
    };
    if ending.is_conclusive() {
        let visited = &sweep.visited;
        let stored = Stored {
            count: sweep.stored,
            node: &|index| visited.get(space, index),
            expanded: sweep.expanded,
            contains: &|node| visited.contains(space, node),
            is_exhausted: matches!(ending, Ending::Exhausted),
        };
        inspect(&stored, watch);
    }
    ending
}

impl<'a, S: Space> Sweep<'a, S> {
    fn run(
        &mut self,
        mut team: Team<'_, 'a, S>,
        watch: &mut dyn Watch,
        progress: &mut Progress,
    ) -> Halt {
        let (space, mut first_edges) = (self.space, Vec::new());
        let _ = space.expand(space.start(), &mut self.scratch, &mut first_edges);
        let edge_cost = first_edges.first().map_or(0, |edge| edge.cost);
        progress.bound = edge_cost;
        let mut batch = Batch::new();
        batch.children.nodes.push(space.start());
        batch.store(&mut self.visited, space, &mut self.scratch);
        loop {
            self.note_children(&batch);
            progress.stored = self.stored as u64;
            let is_layer_over = self.expanded == self.layer_end;
            if let Some((_, goal)) = self.best.filter(|&(score, _)| score >= space.top_score()) {
                return match goal > 0 && space.may_fault() {
                    true => self.look_for_faults(batch, team, watch, progress),
                    false => Halt::Finished,
                };
            } else if let Some(index) = self.unscored.filter(|&index| index == 0 || is_layer_over) {
                return Halt::Faulted(index);
            } else if self.expanded == self.stored {
                return Halt::Finished;
            } else if is_layer_over {
                self.layer_end = self.stored;
                self.earlier_fan_out_bytes = self.fan_out_bytes;
                progress.bound = progress.bound.saturating_add(edge_cost);
            }
            progress.bytes = self.bytes();
            if let Err(stop) = watch.check(progress) {
                return Halt::Stopped(stop);
            }
            self.next_batch(&mut batch, true, &mut team, watch);
            self.batches
                .push((self.expanded as u32, self.stored as u32));
            if let Some(place) = batch.faulty {
                return Halt::Faulted(self.expanded + place);
            }
            let parents = batch.parents.nodes.len();
            let fan_out_bytes = batch.generated * size_of::<S::Node>() / parents;
            self.fan_out_bytes = self.fan_out_bytes.max(fan_out_bytes);
            self.expanded += parents;
            progress.expanded = self.expanded as u64;
        }
    }

    /// Expands the rest of the layer before a goal, which is cheaper than the goal.
    fn look_for_faults(
        &mut self,
        mut batch: Batch<S::Node>,
        mut team: Team<'_, 'a, S>,
        watch: &mut dyn Watch,
        progress: &Progress,
    ) -> Halt {
        let (mut next, mut checked) = (self.expanded, self.expanded);
        while next < self.layer_end {
            if next - checked >= LARGEST_BATCH {
                checked = next;
                if let Err(stop) = watch.check(progress) {
                    return Halt::Stopped(stop);
                }
            }
            self.next_batch(&mut batch, false, &mut team, watch);
            if let Some(place) = batch.faulty {
                return Halt::Faulted(next + place);
            }
            next += batch.parents.nodes.len();
        }
        Halt::Finished
    }

    /// Replaces a batch by the next one of the present layer, expanded. If `stores`, so are its
    /// children.
    fn next_batch(
        &mut self,
        batch: &mut Batch<S::Node>,
        stores: bool,
        team: &mut Team<'_, 'a, S>,
        watch: &dyn Watch,
    ) {
        // One thread is through a plain maze before several could have passed its nodes round.
        if let (Some(strides), Visited::Flat { .. }, true) =
            (self.space.strides(), &self.visited, stores)
        {
            self.fill(&mut batch.parents);
            return batch.spread((&mut self.visited, strides), self.space, &mut self.scratch);
        }
        if self.done.is_empty() && self.expanded >= SHARED_FROM {
            self.run_wave(stores, team, watch.spare_threads());
        }
        if let Some(done) = self.done.pop_front() {
            return self.spare.push_back(std::mem::replace(batch, done));
        }
        self.fill(&mut batch.parents);
        batch.expand(self.space, &mut self.scratch);
        if stores {
            batch.store(&mut self.visited, self.space, &mut self.scratch);
        }
    }

    /// Does the next batches on several threads, if there are enough of both. Their children take a
    /// small part of the memory.
    fn run_wave(&mut self, stores: bool, team: &mut Team<'_, 'a, S>, helpers: usize) {
        if helpers == 0 {
            return;
        }
        let left = (self.layer_end - self.given) / self.batch_size();
        let fitting = allowance::memory() / 64 / (self.batch_size() * self.fan_out_bytes);
        let most = ((helpers + 1) * BATCHES_A_THREAD).min(fitting);
        if left.min(most) < SMALLEST_WAVE {
            return;
        }
        let mut batches = Vec::new();
        while batches.len() < most && self.given < self.layer_end {
            let mut batch = self.spare.pop_front().unwrap_or_else(Batch::new);
            self.fill(&mut batch.parents);
            batches.push(batch);
        }
        let (visited, helpers) = (&mut self.visited, helpers.min(batches.len() - 1));
        let done = team.run(
            batches,
            stores.then_some(visited),
            (helpers, &mut self.scratch),
        );
        self.done.extend(done);
    }

    /// Takes the new children of a batch into account.
    fn note_children(&mut self, batch: &Batch<S::Node>) {
        let first = self.stored;
        self.stored += batch.children.nodes.len();
        self.hints.extend(&batch.children.hints);
        self.has_hints |= !batch.children.hints.is_empty();
        self.unscored = self.unscored.or(batch.unscored.map(|place| first + place));
        if let Some((score, place)) = batch.best
            && self.best.is_none_or(|(best, _)| score > best)
        {
            self.best = Some((score, first + place));
        }
    }

    /// The memory that is accounted for, which does not depend on how far ahead a wave is.
    fn bytes(&self) -> usize {
        let hinted = usize::from(self.has_hints) * (self.stored - self.expanded);
        // A queue may have room for twice what it holds.
        let hints = 2 * hinted * size_of::<u32>();
        self.visited.bytes_for(self.stored) + size_of_val(&self.batches[..]) + hints
    }

    /// A batch stays small beside the search, as each step of the path will expand one again.
    fn batch_size(&self) -> usize {
        let fitting = (BATCH_BYTES / self.earlier_fan_out_bytes).max(1);
        let least = (self.given / 4).clamp(4, 32);
        (self.given / 256).clamp(least, LARGEST_BATCH).min(fitting)
    }

    /// Gives out the next nodes of the present layer.
    fn fill(&mut self, parents: &mut Nodes<S::Node>) {
        let indices = self.given..self.layer_end.min(self.given + self.batch_size());
        self.given = indices.end;
        parents.clear();
        parents
            .hints
            .extend(self.hints.drain(..indices.len().min(self.hints.len())));
        self.visited.list(self.space, indices, &mut parents.nodes);
    }

    fn path_to(&mut self, mut index: usize) -> Path<S::Node> {
        let (space, visited, mut batch) = (self.space, &self.visited, Batch::new());
        let mut path = vec![visited.get(space, index)];
        while index > 0 {
            let child = visited.get(space, index);
            let later = self
                .batches
                .partition_point(|&(_, first_child)| first_child as usize <= index);
            let leads_there = |&parent: &usize| {
                batch.parents.clear();
                batch.parents.nodes.push(visited.get(space, parent));
                batch.expand(space, &mut self.scratch);
                batch.faulty.is_none() && batch.children.nodes.contains(&child)
            };
            index = (self.batches[later - 1].0 as usize..index)
                .find(leads_there)
                .unwrap_or(0);
            path.push(visited.get(space, index));
        }
        path.reverse();
        path
    }
}
