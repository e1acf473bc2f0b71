//! Checks a search against the space that it searched: its heuristic, and the states that it stored.

use super::{Checked, require};
use crate::search::{Cost, Edge, Space, Stored};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// The states that are followed from one where a heuristic falls by more than a move costs.
pub(super) const FALLS_FOLLOWED: usize = 1 << 8;
pub(crate) const OVERESTIMATE: &str = "a heuristic overestimates";

pub(super) fn estimates<'a, S: Space>(
    space: &'a S,
    scratch: &mut S::Scratch<'a>,
    nodes: &[S::Node],
) -> Vec<Option<Cost>> {
    let mut estimates = Vec::with_capacity(nodes.len());
    space.heuristic(nodes.iter().copied(), scratch, &mut estimates);
    estimates
}

/// Checks the heuristic at one stored state, and that the search has lost none of its successors.
pub(super) fn check_stored<'a, S: Space>(
    space: &'a S,
    scratch: &mut S::Scratch<'a>,
    stored: &Stored<S::Node>,
    index: usize,
) -> Checked {
    let (node, mut edges) = ((stored.node)(index), Vec::new());
    match space.score(node, scratch) {
        Ok(Some(_)) if !space.ranks_goals() => {
            return require(
                estimates(space, scratch, &[node])[0] == Some(0),
                OVERESTIMATE,
            );
        }
        Ok(_) if space.expand(node, scratch, &mut edges).is_ok() => {}
        // The search has dealt with the error, or has not come to it.
        _ => return Ok(()),
    }
    check_heuristic(space, scratch, node, &edges)?;
    let targets = edges
        .iter()
        .map(|edge| edge.target)
        .filter(|_| index < stored.expanded);
    let missing: Vec<S::Node> = targets.filter(|&node| !(stored.contains)(node)).collect();
    let are_dead = estimates(space, scratch, &missing)
        .iter()
        .all(Option::is_none);
    require(are_dead, "the search lost a state")
}

/// No goal is nearer to `node` than its estimate says, and none follows a dead end.
///
/// A heuristic need not be consistent, but on the way from an overestimate to the goal it must
/// somewhere fall by more than the moves cost. So only such falls are followed.
fn check_heuristic<'a, S: Space>(
    space: &'a S,
    scratch: &mut S::Scratch<'a>,
    node: S::Node,
    edges: &[Edge<S::Node>],
) -> Checked {
    let claimed = estimates(space, scratch, &[node])[0].unwrap_or(Cost::MAX);
    if claimed == 0 {
        return Ok(());
    }
    let (mut edges, mut so_far) = (edges.to_vec(), 0 as Cost);
    let mut cheapest = FxHashMap::from_iter([(node, so_far)]);
    let mut falls = VecDeque::new();
    for _ in 0..FALLS_FOLLOWED {
        let targets: Vec<S::Node> = edges.iter().map(|edge| edge.target).collect();
        for (estimate, edge) in estimates(space, scratch, &targets).into_iter().zip(&edges) {
            let cost = so_far.saturating_add(edge.cost);
            if estimate.is_some_and(|estimate| cost.saturating_add(estimate) < claimed)
                && cheapest.get(&edge.target).is_none_or(|&known| cost < known)
            {
                cheapest.insert(edge.target, cost);
                falls.push_back(edge.target);
            }
        }
        let Some(next) = falls.pop_front() else {
            break;
        };
        let is_goal = matches!(space.score(next, scratch), Ok(Some(_)));
        require(!is_goal, OVERESTIMATE)?;
        so_far = cheapest[&next];
        edges.clear();
        if space.expand(next, scratch, &mut edges).is_err() {
            edges.clear();
        }
    }
    Ok(())
}
