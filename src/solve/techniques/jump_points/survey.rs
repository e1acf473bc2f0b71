//! Which arcs of a map are jump points, and how the others lie among them.

use super::move_order::CanonicalMap;
use crate::search::Cost;
use rustc_hash::FxHashMap;

/// The arcs with a follower that fewer than half of the arcs of their action have.
pub(super) fn unusual_arcs(map: &CanonicalMap) -> Vec<u32> {
    let arcs = 0..map.arcs.len() as u32;
    let action = |arc| map.arc(arc).action;
    let pairs = |arc| {
        map.after(arc)
            .map(move |later| (action(arc), action(later)))
    };
    let mut of_action: FxHashMap<u32, usize> = FxHashMap::default();
    let mut of_pair: FxHashMap<(u32, u32), usize> = FxHashMap::default();
    for arc in arcs.clone() {
        *of_action.entry(action(arc)).or_default() += 1;
        pairs(arc).for_each(|pair| *of_pair.entry(pair).or_default() += 1);
    }
    of_pair.retain(|(first, _), count| *count * 2 < of_action[first]);
    arcs.filter(|&arc| pairs(arc).any(|pair| of_pair.contains_key(&pair)))
        .collect()
}

/// For each arc, whether it is one of `points` or `next` leads to it from one.
pub(super) fn closure<I: Iterator<Item = u32>>(
    map: &CanonicalMap,
    points: &[u32],
    next: impl Fn(u32) -> I,
) -> Vec<bool> {
    let mut is_reached = vec![false; map.arcs.len()];
    let mut pending = points.to_vec();
    while let Some(arc) = pending.pop() {
        if !std::mem::replace(&mut is_reached[arc as usize], true) {
            pending.extend(next(arc));
        }
    }
    is_reached
}

/// For each place, the most that a canonical path from it can cost if it takes none of `points`.
/// That is `Cost::MAX` if such a path can go round in a circle.
pub(super) fn ranges(map: &CanonicalMap, points: &[u32]) -> Vec<Cost> {
    // An arc's range is known once those of its followers are.
    let arcs = 0..map.arcs.len() as u32;
    let mut of_arc = vec![Cost::MAX; map.arcs.len()];
    let mut waiting: Vec<u8> = arcs
        .clone()
        .map(|arc| map.after(arc).count() as u8)
        .collect();
    for &point in points {
        (of_arc[point as usize], waiting[point as usize]) = (0, 0);
    }
    let mut ready: Vec<u32> = arcs.filter(|&arc| waiting[arc as usize] == 0).collect();
    while let Some(arc) = ready.pop() {
        if of_arc[arc as usize] != 0 {
            let beyond = map.after(arc).map(|later| of_arc[later as usize]).max();
            of_arc[arc as usize] = map.arc(arc).cost.saturating_add(beyond.unwrap_or(0));
        }
        for earlier in map.before(arc) {
            let left = &mut waiting[earlier as usize];
            ready.extend((*left == 1).then_some(earlier));
            *left = left.saturating_sub(1);
        }
    }
    let range = |place| map.out_of(place).map(|arc| of_arc[arc as usize]).max();
    (0..map.places())
        .map(|place| range(place).unwrap_or(0))
        .collect()
}
