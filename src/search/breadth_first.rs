//! Breadth-first search. Of the shortest paths it finds the first, in the order of the edges.
//!
//! No parent is stored. The queue is kept whole, with a note for each batch of where its
//! children begin; a node's parent is found again by expanding that one batch.

use super::stored::{Inspect, Stored};
use super::{BATCH_BYTES, Ending, Nodes, Path, Progress, Space, Stop, Table, Watch};
use std::collections::VecDeque;

/// How many nodes ahead the memory that they will need is asked for.
const AHEAD: usize = 16;

/// The nodes met so far, in order.
trait Visited<S: Space> {
    fn count(&self) -> usize;
    fn get(&self, space: &S, index: usize) -> S::Node;
    /// Adds `nodes`, and keeps in the list only those that were new. Whenever one of those changes
    /// place, `moved` is told the old place and the new one.
    fn admit(&mut self, space: &S, nodes: &mut Vec<S::Node>, moved: impl FnMut(usize, usize));
    fn contains(&self, space: &S, node: S::Node) -> bool;
    fn bytes(&self) -> usize;
}

impl<S: Space> Visited<S> for Table<S::Node> {
    fn count(&self) -> usize {
        self.nodes.len()
    }

    fn get(&self, _: &S, index: usize) -> S::Node {
        self.nodes[index]
    }

    fn admit(&mut self, _: &S, nodes: &mut Vec<S::Node>, mut moved: impl FnMut(usize, usize)) {
        let first = self.nodes.len();
        let ahead = if self.is_cached() { &[] } else { &nodes[..] };
        ahead.iter().take(AHEAD).for_each(|node| self.warm(node));
        for (index, &node) in nodes.iter().enumerate() {
            ahead.get(index + AHEAD).inspect(|later| self.warm(later));
            moved(index, self.nodes.len() - first);
            self.insert(node);
        }
        nodes.clear();
        nodes.extend(&self.nodes[first..]);
    }

    fn contains(&self, _: &S, node: S::Node) -> bool {
        self.find(&node).is_some()
    }

    fn bytes(&self) -> usize {
        Table::bytes(self)
    }
}

/// One bit for each node that there could be.
struct Flat {
    seen: Vec<u64>,
    queue: Vec<u32>,
}

impl<S: Space> Visited<S> for Flat {
    fn count(&self) -> usize {
        self.queue.len()
    }

    fn get(&self, space: &S, index: usize) -> S::Node {
        space.numbered(self.queue[index])
    }

    fn admit(&mut self, space: &S, nodes: &mut Vec<S::Node>, mut moved: impl FnMut(usize, usize)) {
        // Whether a node is new cannot be predicted, so this does not branch on it.
        let seen = &mut self.seen[..];
        // Unless the table is tiny, most are sifted out by reading alone, as no read then waits for a write.
        if seen.len() >= 1 << 8 {
            let (mut kept, all) = (0, &mut nodes[..]);
            for index in 0..all.len() {
                let (node, number) = (all[index], space.number(all[index]));
                all[kept] = node;
                moved(index, kept);
                kept += usize::from(seen[number as usize / 64] >> (number % 64) & 1 == 0);
            }
            nodes.truncate(kept);
        }
        let (mut kept, all) = (0, &mut nodes[..]);
        for index in 0..all.len() {
            let node = all[index];
            let number = space.number(node);
            let (word, bit) = (&mut seen[number as usize / 64], 1 << (number % 64));
            all[kept] = node;
            moved(index, kept);
            kept += usize::from(*word & bit == 0);
            *word |= bit;
        }
        nodes.truncate(kept);
        self.queue
            .extend(nodes.iter().map(|&node| space.number(node)));
    }

    fn contains(&self, space: &S, node: S::Node) -> bool {
        let number = space.number(node);
        self.seen[number as usize / 64] >> (number % 64) & 1 == 1
    }

    fn bytes(&self) -> usize {
        self.seen.len() * 8 + self.queue.len() * 4
    }
}

pub(super) fn search<S: Space>(
    space: &S,
    watch: &mut dyn Watch,
    progress: &mut Progress,
    inspect: Inspect<S::Node>,
) -> Ending<S::Node> {
    match space.dense_size() {
        Some(size) => {
            let (mut seen, start) = (vec![0; size.div_ceil(64)], space.number(space.start()));
            space.fence(&mut seen);
            seen[start as usize / 64] &= !(1 << (start % 64));
            sweep(
                space,
                Flat {
                    seen,
                    queue: Vec::new(),
                },
                watch,
                progress,
                inspect,
            )
        }
        None => sweep(space, Table::new(), watch, progress, inspect),
    }
}

fn sweep<S: Space>(
    space: &S,
    mut visited: impl Visited<S>,
    watch: &mut dyn Watch,
    progress: &mut Progress,
    inspect: Inspect<S::Node>,
) -> Ending<S::Node> {
    let mut scratch = space.scratch();
    let (mut parents, mut children) = (Nodes::new(Vec::new()), Nodes::new(vec![space.start()]));
    // The hints of the nodes that are yet to be expanded, if the graph gives any.
    let mut waiting = VecDeque::<u32>::new();
    // For each batch: its first node, and its first child.
    let mut batches: Vec<(u32, u32)> = Vec::new();
    let (mut next, mut layer_end, mut best) = (0, 1, None);
    let mut first_edges = Vec::new();
    let _ = space.expand(space.start(), &mut scratch, &mut first_edges);
    let edge_cost = first_edges.first().map_or(0, |edge| edge.cost);
    progress.bound = edge_cost;
    let mut most_in_batch = usize::MAX;
    // The first node of the next layer that could not be scored. A goal in that layer excuses it.
    let mut unscored = None;
    let ending = 'search: loop {
        let first_child = visited.count();
        let Nodes { nodes, hints } = &mut children;
        if hints.is_empty() {
            visited.admit(space, nodes, |_, _| {});
        } else {
            visited.admit(space, nodes, |from, to| hints[to] = hints[from]);
            waiting.extend(&hints[..nodes.len()]);
        }
        progress.stored = visited.count() as u64;
        for (index, &child) in (first_child..).zip(if space.may_hold_goal(nodes) {
            &nodes[..]
        } else {
            &[]
        }) {
            match space.score(child, &mut scratch) {
                Err(_) => {
                    unscored.get_or_insert(index);
                    continue;
                }
                Ok(Some(score)) if best.is_none_or(|(best, _)| score > best) => {
                    best = Some((score, index))
                }
                Ok(_) => continue,
            }
            if !space.ranks_goals() {
                // The rest of the layer before the goal is cheaper than it.
                let rest = next..if index > 0 { layer_end } else { 0 };
                let nodes = rest.map(|index| visited.get(space, index));
                break 'search first_fault(space, nodes, &mut scratch, watch, progress)
                    .map_err(|offset| next + offset);
            }
        }
        if let Some(index) = unscored.filter(|&index| index == 0 || next == layer_end) {
            break Err(index);
        } else if next == visited.count() {
            break Ok(None);
        } else if next == layer_end {
            layer_end = visited.count();
            progress.bound = progress.bound.saturating_add(edge_cost);
        }
        progress.bytes = visited.bytes() + batches.len() * 8 + waiting.capacity() * 4;
        if let Err(stop) = watch.check(progress) {
            break Ok(Some(stop));
        }
        // A batch stays small beside the search, as each step of the path will expand one again.
        let size = (next / 256).clamp(4, 256).min(most_in_batch);
        let end = layer_end.min(next + size);
        batches.push((next as u32, visited.count() as u32));
        parents.clear();
        parents
            .nodes
            .extend((next..end).map(|index| visited.get(space, index)));
        let hinted = waiting.len().min(end - next);
        parents
            .hints
            .extend((0..hinted).map(|index| waiting[index]));
        waiting.drain(..hinted);
        children.clear();
        if let Err(offset) = space.successors(&parents, &mut scratch, &mut children) {
            break Err(next + offset);
        }
        if size_of_val(&children.nodes[..]) > BATCH_BYTES {
            most_in_batch = size.div_ceil(2);
        }
        next = end;
        progress.expanded = next as u64;
    };
    let path_to = |index| trace(space, &visited, &batches, index);
    let ending = match (ending, best.map(|(_, index)| index)) {
        (Err(faulty), _) => Ending::Faulted(path_to(faulty)),
        (Ok(Some(stop)), best) => Ending::Stopped(stop, best.map(path_to)),
        (Ok(None), Some(best)) => Ending::Found(path_to(best)),
        (Ok(None), None) => Ending::Exhausted,
    };
    if ending.is_conclusive() {
        let stored = Stored {
            count: visited.count(),
            node: &|index| visited.get(space, index),
            expanded: next,
            contains: &|node| visited.contains(space, node),
            is_exhausted: matches!(ending, Ending::Exhausted),
        };
        inspect(&stored, watch);
    }
    ending
}

/// Expands `nodes` only to look for a fault, whose place among them is the error. It gives any limit
/// that stopped it.
fn first_fault<'a, S: Space>(
    space: &'a S,
    nodes: impl Iterator<Item = S::Node>,
    scratch: &mut S::Scratch<'a>,
    watch: &mut dyn Watch,
    progress: &mut Progress,
) -> Result<Option<Stop>, usize> {
    if !space.may_fault() {
        return Ok(None);
    }
    let mut edges = Vec::new();
    for (offset, node) in nodes.enumerate() {
        if offset % 256 == 255
            && let Err(stop) = watch.check(progress)
        {
            return Ok(Some(stop));
        }
        edges.clear();
        space
            .expand(node, scratch, &mut edges)
            .map_err(|_| offset)?;
    }
    Ok(None)
}

fn trace<S: Space>(
    space: &S,
    visited: &impl Visited<S>,
    batches: &[(u32, u32)],
    mut index: usize,
) -> Path<S::Node> {
    let (mut scratch, mut parents, mut children) = (
        space.scratch(),
        Nodes::new(vec![space.start()]),
        Nodes::new(Vec::new()),
    );
    let mut path = vec![visited.get(space, index)];
    while index > 0 {
        let child = visited.get(space, index);
        let batch = batches.partition_point(|&(_, first_child)| first_child as usize <= index) - 1;
        let leads_there = |&parent: &usize| {
            children.clear();
            parents.nodes[0] = visited.get(space, parent);
            space
                .successors(&parents, &mut scratch, &mut children)
                .is_ok()
                && children.nodes.contains(&child)
        };
        index = (batches[batch].0 as usize..index)
            .find(leads_there)
            .unwrap_or(0);
        path.push(visited.get(space, index));
    }
    path.reverse();
    path
}
