//! Iterative-deepening A*: depth-first rounds under a rising limit on cost plus estimate.
//!
//! A small cache of exact nodes cuts off a node that this round has already entered as cheaply.
//! That loses nothing: the earlier visit had at least as much of the limit left. Goals must not
//! differ in score.

use super::stored::{Inspect, Stored};
use super::{Cost, Edge, Ending, Progress, Space, Stop, Watch, add_costs};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// The most memory that the cache takes.
const CACHE_BYTES: usize = 8 << 20;

/// A node on the present path, and where its edges begin among those not yet followed.
struct Frame<N> {
    node: N,
    cost: Cost,
    first_edge: usize,
}

pub(super) fn search<S: Space>(
    space: &S,
    watch: &mut dyn Watch,
    progress: &mut Progress,
    inspect: Inspect<S::Node>,
) -> Ending<S::Node> {
    let mut cache = Vec::new();
    let ending = deepen(space, &mut cache, watch, progress);
    if ending.is_conclusive() {
        cache.retain(Option::is_some);
        let stored = Stored {
            count: cache.len(),
            node: &|index| cache[index].map_or_else(|| space.start(), |(node, _)| node),
            expanded: 0,
            contains: &|_| false,
            is_exhausted: matches!(ending, Ending::Exhausted),
        };
        inspect(&stored, watch);
    }
    ending
}

/// It leaves in the cache some nodes of its last round, each with the cost at which it was entered.
fn deepen<S: Space>(
    space: &S,
    cache: &mut Vec<Option<(S::Node, Cost)>>,
    watch: &mut dyn Watch,
    progress: &mut Progress,
) -> Ending<S::Node> {
    let mut scratch = space.scratch();
    let entry_bytes = size_of::<Option<(S::Node, Cost)>>();
    let (mut limit, mut estimates, mut entries) = (Some(0), Vec::new(), 1024);
    while let Some(allowed) = limit.take() {
        progress.bound = allowed;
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
        *cache = vec![None; entries];
        // The cheapest node of this round that could not be expanded or scored, and the way to it.
        let mut fault: Option<(Cost, Vec<S::Node>)> = None;
        let mut path: Vec<Frame<S::Node>> = Vec::new();
        let mut edges = vec![Edge {
            target: space.start(),
            cost: 0,
            label: 0,
        }];
        while let Some(edge) = edges.pop() {
            while path
                .last()
                .is_some_and(|frame| frame.first_edge > edges.len())
            {
                path.pop();
            }
            let before = path.last().map_or(0, |frame| frame.cost);
            let (node, cost) = (
                edge.target,
                add_costs(before, edge.cost, space.overflow_bits()),
            );
            if path.iter().rev().any(|frame| frame.node == node) {
                continue;
            }
            space.heuristic(std::iter::once(node), &mut scratch, &mut estimates);
            let Some(total) = estimates
                .pop()
                .flatten()
                .map(|estimate| cost.saturating_add(estimate))
            else {
                continue;
            };
            let slot = FxBuildHasher.hash_one(node) as usize & (cache.len() - 1);
            if cache[slot].is_some_and(|(cached, earlier)| cached == node && earlier <= cost) {
                continue;
            } else if total > allowed {
                limit = Some(limit.map_or(total, |least| least.min(total)));
                continue;
            }
            cache[slot] = Some((node, cost));
            let first_edge = edges.len();
            path.push(Frame {
                node,
                cost,
                first_edge,
            });
            let nodes = || path.iter().map(|frame| frame.node).collect();
            match space.score(node, &mut scratch) {
                Ok(Some(_)) => {
                    return match fault.filter(|(faulty, _)| *faulty < cost) {
                        Some((_, way)) => Ending::Faulted(way),
                        None if cost & space.overflow_bits() == 0 => Ending::Found(nodes()),
                        None => Ending::Stopped(Stop::Overflow, None),
                    };
                }
                Ok(None) if space.expand(node, &mut scratch, &mut edges).is_ok() => {
                    edges[first_edge..].reverse()
                }
                _ => {
                    edges.truncate(first_edge);
                    if fault.as_ref().is_none_or(|(faulty, _)| cost < *faulty) {
                        fault = Some((cost, nodes()));
                    }
                }
            }
            progress.expanded += 1;
            progress.stored = progress.stored.max(path.len() as u64);
            progress.bytes = (cache.len() + path.len() + edges.len()) * entry_bytes;
            if let Err(stop) = watch.check(progress) {
                return Ending::Stopped(stop, None);
            }
        }
        if let Some((_, way)) = fault {
            return Ending::Faulted(way);
        }
    }
    Ending::Exhausted
}
