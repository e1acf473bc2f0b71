//! Breadth-first search. Of the shortest paths it finds the first, in the order of the edges.
//!
//! No parent is stored. The queue is kept whole, with a note for each batch of where its
//! children begin; a node's parent is found again by expanding that one batch.
//!
//! Spare threads expand the batches of the present layer ahead of time. One thread stores their
//! children and tests them for the goal, in order, so the search is the same at any thread count.

use super::lookahead::{Exchange, Lookahead, Worker};
use super::stored::{Inspect, Stored};
use super::visited::Visited;
use super::{BATCH_BYTES, Ending, Nodes, Path, Progress, Space, Stop, Watch};
use crate::allowance;
use std::collections::VecDeque;

/// A search is not shared among threads until it has expanded this many nodes.
const SHARED_FROM: usize = 1 << 12;
/// The most nodes of a batch.
const LARGEST_BATCH: usize = 256;
/// The most batches that are expanded ahead of time, for each helper.
const BATCHES_AHEAD: usize = 16;

/// Some consecutive nodes of one layer, and where they lead.
struct Batch<N> {
    parents: Nodes<N>,
    children: Nodes<N>,
    /// The place among the parents of one that could not be expanded.
    faulty: Option<usize>,
}

impl<N> Batch<N> {
    fn new() -> Self {
        Self {
            parents: Nodes::new(Vec::new()),
            children: Nodes::new(Vec::new()),
            faulty: None,
        }
    }

    fn expand<'a, S: Space<Node = N>>(&mut self, space: &'a S, scratch: &mut S::Scratch<'a>) {
        self.children.clear();
        self.faulty = space
            .successors(&self.parents, scratch, &mut self.children)
            .err();
    }
}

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
    /// The nodes before these indices are expanded, are given out in batches, and are in the
    /// present layer or an earlier one.
    expanded: usize,
    given: usize,
    layer_end: usize,
    /// The hints of the nodes that are yet to be given out, if the graph gives any.
    hints: VecDeque<u32>,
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
    /// Batches that are not in use.
    spare: Vec<Batch<S::Node>>,
}

pub(super) fn search<S: Space>(
    space: &S,
    watch: &mut dyn Watch,
    progress: &mut Progress,
    inspect: Inspect<S::Node>,
) -> Ending<S::Node> {
    let mut sweep = Sweep {
        space,
        scratch: space.scratch(),
        visited: Visited::new(space),
        expanded: 0,
        given: 0,
        layer_end: 1,
        hints: VecDeque::new(),
        batches: Vec::new(),
        fan_out_bytes: 1,
        earlier_fan_out_bytes: 1,
        best: None,
        unscored: None,
        spare: Vec::new(),
    };
    let exchange = Exchange::default();
    let hire = || -> Worker<Batch<S::Node>> {
        let mut scratch = space.scratch();
        Box::new(move |batch| batch.expand(space, &mut scratch))
    };
    let halt = std::thread::scope(|scope| {
        sweep.run(Lookahead::new(scope, &exchange, &hire), watch, progress)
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
            count: visited.count(),
            node: &|index| visited.get(space, index),
            expanded: sweep.expanded,
            contains: &|node| visited.contains(space, node),
            is_exhausted: matches!(ending, Ending::Exhausted),
        };
        inspect(&stored, watch);
    }
    ending
}

impl<S: Space> Sweep<'_, S> {
    fn run(
        &mut self,
        mut ahead: Lookahead<Batch<S::Node>>,
        watch: &mut dyn Watch,
        progress: &mut Progress,
    ) -> Halt {
        let (space, mut first_edges) = (self.space, Vec::new());
        let _ = space.expand(space.start(), &mut self.scratch, &mut first_edges);
        let edge_cost = first_edges.first().map_or(0, |edge| edge.cost);
        progress.bound = edge_cost;
        let mut batch = Batch::new();
        batch.children.nodes.push(space.start());
        loop {
            self.admit(&mut batch.children);
            progress.stored = self.visited.count() as u64;
            let is_layer_over = self.expanded == self.layer_end;
            if let Some((_, goal)) = self.best.filter(|&(score, _)| score >= space.top_score()) {
                return match goal > 0 && space.may_fault() {
                    true => self.look_for_faults(batch, ahead, watch, progress),
                    false => Halt::Finished,
                };
            } else if let Some(index) = self.unscored.filter(|&index| index == 0 || is_layer_over) {
                return Halt::Faulted(index);
            } else if self.expanded == self.visited.count() {
                return Halt::Finished;
            } else if is_layer_over {
                self.layer_end = self.visited.count();
                self.earlier_fan_out_bytes = self.fan_out_bytes;
                progress.bound = progress.bound.saturating_add(edge_cost);
            }
            progress.bytes = self.bytes(!batch.children.hints.is_empty());
            if let Err(stop) = watch.check(progress) {
                return Halt::Stopped(stop);
            }
            self.next_batch(&mut batch, &mut ahead, watch);
            self.batches
                .push((self.expanded as u32, self.visited.count() as u32));
            if let Some(place) = batch.faulty {
                return Halt::Faulted(self.expanded + place);
            }
            let parents = batch.parents.nodes.len();
            let fan_out_bytes = size_of_val(&batch.children.nodes[..]) / parents;
            self.fan_out_bytes = self.fan_out_bytes.max(fan_out_bytes);
            self.expanded += parents;
            progress.expanded = self.expanded as u64;
        }
    }

    /// Expands the rest of the layer before a goal, which is cheaper than the goal.
    fn look_for_faults(
        &mut self,
        mut batch: Batch<S::Node>,
        mut ahead: Lookahead<Batch<S::Node>>,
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
            self.next_batch(&mut batch, &mut ahead, watch);
            if let Some(place) = batch.faulty {
                return Halt::Faulted(next + place);
            }
            next += batch.parents.nodes.len();
        }
        Halt::Finished
    }

    /// Replaces a batch by the next one of the present layer, expanded.
    fn next_batch(
        &mut self,
        batch: &mut Batch<S::Node>,
        ahead: &mut Lookahead<Batch<S::Node>>,
        watch: &dyn Watch,
    ) {
        let helpers = if self.expanded < SHARED_FROM {
            0
        } else {
            watch.spare_threads()
        };
        if helpers == 0 && ahead.outstanding() == 0 {
            self.fill(&mut batch.parents);
            return batch.expand(self.space, &mut self.scratch);
        }
        // Batches are given out several at once, so that helpers are seldom woken.
        let most = self.most_ahead(helpers);
        if ahead.outstanding() <= most / 2 {
            let mut filled = Vec::new();
            while ahead.outstanding() + filled.len() < most && self.given < self.layer_end {
                let mut later = self.spare.pop().unwrap_or_else(Batch::new);
                self.fill(&mut later.parents);
                filled.push(later);
            }
            ahead.give(filled, helpers);
        }
        let done = ahead.take(&mut |batch| batch.expand(self.space, &mut self.scratch));
        self.spare.push(std::mem::replace(batch, done));
    }

    /// Stores the children that are new, and looks among them for goals.
    fn admit(&mut self, Nodes { nodes, hints }: &mut Nodes<S::Node>) {
        let (space, first) = (self.space, self.visited.count());
        if hints.is_empty() {
            self.visited.admit(space, nodes, |_, _| {});
        } else {
            self.visited
                .admit(space, nodes, |from, to| hints[to] = hints[from]);
            self.hints.extend(&hints[..nodes.len()]);
        }
        if !space.may_hold_goal(nodes) {
            return;
        }
        for (index, &child) in (first..).zip(&*nodes) {
            match space.score(child, &mut self.scratch) {
                Err(_) => _ = self.unscored.get_or_insert(index),
                Ok(Some(score)) if self.best.is_none_or(|(best, _)| score > best) => {
                    self.best = Some((score, index));
                    if score >= space.top_score() {
                        return;
                    }
                }
                Ok(_) => {}
            }
        }
    }

    /// The memory that is accounted for, which does not depend on how far ahead the helpers are.
    fn bytes(&self, has_hints: bool) -> usize {
        let hinted = usize::from(has_hints) * (self.visited.count() - self.expanded);
        // A queue may have room for twice what it holds.
        self.visited.bytes() + size_of_val(&self.batches[..]) + 2 * hinted * size_of::<u32>()
    }

    /// A batch stays small beside the search, as each step of the path will expand one again.
    fn batch_size(&self) -> usize {
        let fitting = (BATCH_BYTES / self.earlier_fan_out_bytes).max(1);
        (self.given / 256).clamp(4, LARGEST_BATCH).min(fitting)
    }

    /// How many batches may be out at once. Their children take a small part of the memory.
    fn most_ahead(&self, helpers: usize) -> usize {
        let fitting = allowance::memory() / 64 / (self.batch_size() * self.fan_out_bytes);
        (helpers * BATCHES_AHEAD).min(fitting).max(1)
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
