//! Beam search, run again and again with twice the width (Zhang, 1998).
//!
//! It goes breadth-first, and keeps only the most promising nodes of each layer. A node that cannot
//! lead to a better path than the best one known is dropped, so each run has less to look at.

use super::ways::{Arrival, Ways};
use super::{Finder, Landscape, Merit, Successors, Way, ceiling};
use crate::search::{Cost, Stop};
use std::cmp::Reverse;

/// The layers that the first run may take. A narrow beam can wander for ever.
const FIRST_DEPTH: usize = 256;

#[derive(Default)]
pub(crate) struct Beam {
    /// How many runs have ended.
    runs: u32,
    run: Run,
}

#[derive(Default)]
struct Run {
    /// The nodes that have been in the beam.
    kept: Ways,
    /// Those of them that are yet to be expanded.
    layer: Vec<u32>,
    /// What the present layer has led to so far. Their parents are in `kept`.
    candidates: Ways,
    depth: usize,
    has_dropped_any: bool,
}

/// The least comes first. The last part is drawn at random, so that ties favour no move.
type Rank = (Reverse<i64>, [u64; 2], u32);

impl Finder for Beam {
    fn advance(
        &mut self,
        landscape: &mut dyn Landscape,
        best: Option<Merit>,
    ) -> Result<Option<Way>, Stop> {
        let (ceiling, mut successors) = (ceiling(landscape, best), Successors::default());
        loop {
            let Run {
                kept,
                layer,
                candidates,
                ..
            } = &mut self.run;
            landscape.check(
                kept.bytes() + candidates.bytes() + candidates.count() * size_of::<(Rank, u32)>(),
            )?;
            let Some(parent) = layer.pop() else {
                if !self.next_layer(landscape, ceiling) {
                    return Ok(None);
                }
                continue;
            };
            landscape.expand(kept.node(parent), &mut successors);
            let (mut best, mut found) = (best, None);
            for (node, cost) in successors.iter() {
                let arrival = kept.arrival_from(parent, cost);
                let is_needless = kept
                    .find(node)
                    .is_some_and(|old| kept.cost(old) <= arrival.cost);
                if arrival.cost >= ceiling
                    || is_needless
                    || candidates.improve(node, arrival).is_none()
                {
                    continue;
                }
                let merit = landscape
                    .score(node)
                    .map(|score| (score, Reverse(arrival.cost)));
                if merit > best {
                    (best, found) = (merit, Some(node));
                }
            }
            if let Some(goal) = found {
                return Ok(Some([kept.way_to(parent), vec![goal.to_vec()]].concat()));
            }
        }
    }
}

impl Beam {
    /// Chooses the next layer, or begins the next run. False once a run has left nothing out.
    fn next_layer(&mut self, landscape: &mut dyn Landscape, ceiling: Cost) -> bool {
        let is_too_deep = self.run.depth > FIRST_DEPTH << (self.runs / 2);
        if self.run.depth > 0 && (self.run.candidates.count() == 0 || is_too_deep) {
            if !self.run.has_dropped_any && !is_too_deep {
                return false;
            }
            (self.runs, self.run) = (self.runs + 1, Run::default());
        }
        let run = &mut self.run;
        if run.depth == 0 {
            landscape
                .starts()
                .iter()
                .for_each(|start| _ = run.candidates.insert(start, Arrival::START));
        }
        run.depth += 1;
        let candidates = std::mem::take(&mut run.candidates);
        let mut random = fastrand::Rng::with_seed(u64::from(self.runs) << 32 | run.depth as u64);
        let rank = |index: u32| {
            let node = candidates.node(index);
            let total = candidates
                .cost(index)
                .saturating_add(landscape.bound(node)?);
            (total < ceiling).then_some(())?;
            // Neither order is always the better, so the runs take turns.
            let keys = match self.runs % 2 {
                0 => [landscape.distance(node), total],
                _ => [total, landscape.distance(node)],
            };
            Some((
                (Reverse(landscape.promise(node)), keys, random.u32(..)),
                index,
            ))
        };
        let mut ranked: Vec<(Rank, u32)> =
            (0..candidates.count() as u32).filter_map(rank).collect();
        let width = 1 << self.runs.min(30);
        if ranked.len() > width {
            ranked.select_nth_unstable(width);
            ranked.truncate(width);
            run.has_dropped_any = true;
        }
        ranked.sort_unstable_by(|a, b| b.cmp(a));
        let keep = |&(_, index): &(Rank, u32)| {
            run.kept
                .improve(candidates.node(index), candidates.entries[index as usize])
        };
        run.layer = ranked.iter().filter_map(keep).collect();
        true
    }
}
