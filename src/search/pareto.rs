//! Best-first search that drops dominated nodes, and under scores those that cannot beat the best goal.
//!
//! A node has a **key** and some **resources**. Of two nodes with one key, the first dominates the
//! second if it has no less of each resource and costs no more. Each key keeps only the nodes that no
//! other dominates. With no resources, that is the usual test for a node that has been seen.
//!
//! Nodes are taken by their promise, the highest first, and then by cost plus estimate. So with scores
//! this is branch and bound, and without them it is A*.

use super::finding::{Explorer, Merit, Successors, Way};
use super::registry::Registry;
use super::{Cost, Ending, Progress, Searched, Stop, Watch, add_costs};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const NODES_PER_CHECK: u64 = 64;

/// What is known of a graph's nodes.
pub(crate) trait Judge {
    /// Splits a node into its key and its resources, of each of which more is better.
    fn split(&self, node: &[u64], key: &mut Vec<u64>, resources: &mut Vec<i64>);

    /// A score that no goal from a node is above, and a cost that no path to one is below. Nothing
    /// for a dead end.
    fn outlook(&mut self, node: &[u64]) -> Option<(i64, Cost)>;

    /// Is told of each node that another has dominated.
    fn note_drop(&mut self, kept: &[u64], dropped: &[u64]);
}

/// The terms of a search.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    /// No goal scores more, so the cheapest that scores so much ends the search.
    pub top_score: i64,
    pub overflow_bits: Cost,
}

#[derive(Clone, Copy)]
struct Label {
    cost: Cost,
    /// The start is its own parent.
    parent: u32,
    /// The next label with the same key that nothing dominates.
    next: u32,
    is_dominated: bool,
}

const NO_LABEL: u32 = u32::MAX;

struct Search<'a> {
    explorer: &'a mut dyn Explorer,
    judge: &'a mut dyn Judge,
    terms: Terms,
    /// Each key, with the first of its labels.
    keys: Registry<u32>,
    labels: Vec<Label>,
    /// The node and the resources of each label, one after another.
    nodes: Vec<u64>,
    resources: Vec<i64>,
    width: usize,
    /// By the best merit that a path through a label could have.
    open: BTreeMap<Merit, Vec<u32>>,
    /// No path that is worse than this need be looked at.
    floor: Option<Merit>,
    best: Option<(Merit, u32)>,
    /// The cheapest label that could not be expanded or scored.
    fault: Option<u32>,
    key: Vec<u64>,
    amounts: Vec<i64>,
}

/// A goal that is better than the outlook of a node before it ends the search at once, as that
/// outlook was false.
pub(crate) fn search(
    explorer: &mut dyn Explorer,
    judge: &mut dyn Judge,
    terms: Terms,
    watch: &mut dyn Watch,
) -> Searched<Vec<u64>> {
    let starts = explorer.starts();
    let mut search = Search {
        explorer,
        judge,
        terms,
        keys: Registry::default(),
        labels: Vec::new(),
        nodes: Vec::new(),
        resources: Vec::new(),
        width: starts[0].len(),
        open: BTreeMap::new(),
        floor: None,
        best: None,
        fault: None,
        key: Vec::new(),
        amounts: Vec::new(),
    };
    search.reach(&starts[0], 0, 0, (terms.top_score, Reverse(0)));
    let mut progress = Progress::default();
    let ending = match search.run(watch, &mut progress) {
        Ok(()) => search.ending(),
        Err(stop) => Ending::Stopped(stop, search.best.map(|(_, goal)| search.way_to(goal))),
    };
    progress.stored = search.labels.len() as u64;
    (ending, progress)
}

impl Search<'_> {
    fn run(&mut self, watch: &mut dyn Watch, progress: &mut Progress) -> Result<(), Stop> {
        let (mut successors, mut node) = (Successors::default(), Vec::new());
        while let Some((hope @ (promise, Reverse(bound)), index)) = self.pop() {
            let has_passed_fault = self
                .fault
                .is_some_and(|fault| self.cost(fault) < bound || promise < self.terms.top_score);
            if self.best.is_some_and(|(best, _)| best >= hope) || has_passed_fault {
                break;
            }
            if progress.expanded.is_multiple_of(NODES_PER_CHECK)
                || bound > progress.bound && promise == self.terms.top_score
            {
                // Where promises differ, costs do not come in order.
                progress.bound = if promise == self.terms.top_score {
                    bound
                } else {
                    progress.bound
                };
                progress.promise = Some(
                    self.best
                        .map_or(promise, |((score, _), _)| score.max(promise)),
                );
                progress.stored = self.labels.len() as u64;
                progress.bytes = self.bytes();
                watch.check(progress)?;
                self.floor = self.floor.max(watch.incumbent());
            }
            node.clear();
            node.extend(self.node(index));
            let score = self.explorer.score(&node);
            if let Ok(Some(score)) = score {
                let merit = (score, Reverse(self.cost(index)));
                if self.best.is_none_or(|(best, _)| merit > best) {
                    (self.best, self.floor) = (Some((merit, index)), self.floor.max(Some(merit)));
                }
                if merit >= hope {
                    break;
                }
            }
            progress.expanded += 1;
            if score.is_err() || self.explorer.expand(&node, &mut successors).is_err() {
                self.fault = self
                    .fault
                    .into_iter()
                    .chain([index])
                    .min_by_key(|&fault| self.cost(fault));
                continue;
            }
            for (target, cost) in successors.iter() {
                self.reach(
                    target,
                    add_costs(self.cost(index), cost, self.terms.overflow_bits),
                    index,
                    hope,
                );
            }
        }
        Ok(())
    }

    /// The most hopeful label that nothing dominates.
    fn pop(&mut self) -> Option<(Merit, u32)> {
        loop {
            let mut last = self.open.last_entry()?;
            match last.get_mut().pop() {
                Some(index) if !self.labels[index as usize].is_dominated => {
                    return Some((*last.key(), index));
                }
                Some(_) => {}
                None => _ = last.remove(),
            }
        }
    }

    /// Opens a node, unless it is dominated or hopeless. It is no more hopeful than its parent.
    fn reach(&mut self, node: &[u64], cost: Cost, parent: u32, parents_hope: Merit) {
        self.judge.split(node, &mut self.key, &mut self.amounts);
        let count = self.amounts.len();
        let known = self.keys.find(&self.key);
        let mut other = known.map_or(NO_LABEL, |key| self.keys.entries[key as usize]);
        while let Some(label) = self.labels.get(other as usize) {
            let theirs = &self.resources[other as usize * count..][..count];
            if label.cost <= cost
                && theirs
                    .iter()
                    .zip(&self.amounts)
                    .all(|(theirs, ours)| theirs >= ours)
            {
                let kept = &self.nodes[other as usize * self.width..][..self.width];
                return self.judge.note_drop(kept, node);
            }
            other = label.next;
        }
        let Some((promise, estimate)) = self.judge.outlook(node) else {
            return;
        };
        let hope = (promise, Reverse(cost.saturating_add(estimate))).min(parents_hope);
        if Some(hope) < self.floor {
            return;
        }
        let key = known.unwrap_or_else(|| self.keys.insert(&self.key, NO_LABEL).0) as usize;
        let (index, mut last_kept) = (self.labels.len(), self.labels.len());
        let mut other = std::mem::replace(&mut self.keys.entries[key], index as u32) as usize;
        self.labels.push(Label {
            cost,
            parent,
            next: NO_LABEL,
            is_dominated: false,
        });
        while let Some(&Label {
            cost: their_cost,
            next,
            ..
        }) = self.labels.get(other)
        {
            let theirs = &self.resources[other * count..][..count];
            if cost <= their_cost
                && self
                    .amounts
                    .iter()
                    .zip(theirs)
                    .all(|(ours, theirs)| ours >= theirs)
            {
                self.labels[other].is_dominated = true;
                self.judge
                    .note_drop(node, &self.nodes[other * self.width..][..self.width]);
            } else {
                (self.labels[last_kept].next, last_kept) = (other as u32, other);
            }
            other = next as usize;
        }
        self.labels[last_kept].next = NO_LABEL;
        self.nodes.extend(node);
        self.resources.extend(&self.amounts);
        self.open.entry(hope).or_default().push(index as u32);
    }

    fn ending(&self) -> Ending<Vec<u64>> {
        let is_excused = |fault: &u32| {
            self.best.is_some_and(|(merit, _)| {
                merit >= (self.terms.top_score, Reverse(self.cost(*fault)))
            })
        };
        match (self.fault.filter(|fault| !is_excused(fault)), self.best) {
            (Some(fault), _) => Ending::Faulted(self.way_to(fault)),
            (None, Some((_, goal))) if self.cost(goal) & self.terms.overflow_bits != 0 => {
                Ending::Stopped(Stop::Overflow, None)
            }
            (None, Some((_, goal))) => Ending::Found(self.way_to(goal)),
            (None, None) => Ending::Exhausted,
        }
    }

    fn node(&self, index: u32) -> &[u64] {
        &self.nodes[index as usize * self.width..][..self.width]
    }

    fn cost(&self, index: u32) -> Cost {
        self.labels[index as usize].cost
    }

    fn way_to(&self, index: u32) -> Way {
        let parent = |&index: &u32| (index > 0).then(|| self.labels[index as usize].parent);
        let mut way: Way = std::iter::successors(Some(index), parent)
            .map(|index| self.node(index).to_vec())
            .collect();
        way.reverse();
        way
    }

    fn bytes(&self) -> usize {
        let labels = self.labels.capacity() * (size_of::<Label>() + 4) + 64 * self.open.len();
        self.keys.bytes() + labels + 8 * (self.nodes.capacity() + self.resources.capacity())
    }
}
