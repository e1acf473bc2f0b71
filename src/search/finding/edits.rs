//! Late-acceptance hill climbing on the labels of a path (Burke and Bykov, 2017).
//!
//! Each try inserts, drops, moves or reverses some of the path's labels. They are then followed from the
//! start, passing over any that no edge has, and the path is finished greedily. A try is kept if it is
//! no worse than the present path, or than that of some tries ago. Each time that it stalls, it begins
//! again with a longer memory.

use super::{Finder, Landscape, Merit, Successors, Way};
use crate::search::{Cost, Stop};
use fastrand::Rng;
use std::cmp::Reverse;

/// The most greedy steps at the end of a try.
const MOST_ADDED: usize = 8;
/// It has stalled after so many tries with no gain, and so many more for each that it remembers.
const PATIENCE: usize = 200;
const PATIENCE_PER_MEMORY: usize = 20;

pub(crate) struct Edits {
    /// The present path, from the start.
    path: Vec<Visit>,
    /// How good the present path was at each of the last tries.
    history: Vec<Option<Merit>>,
    tries: usize,
    tries_since_gain: usize,
    random: Rng,
    successors: Successors,
}

#[derive(Clone)]
struct Visit {
    node: Vec<u64>,
    /// Of the edge that led here.
    label: u32,
    cost: Cost,
    /// The best goal so far on the path, and its place.
    best: Option<(Merit, usize)>,
}

impl Default for Edits {
    fn default() -> Self {
        Self {
            path: Vec::new(),
            history: Vec::new(),
            tries: 0,
            tries_since_gain: 0,
            random: Rng::with_seed(0),
            successors: Successors::default(),
        }
    }
}

impl Finder for Edits {
    fn advance(
        &mut self,
        landscape: &mut dyn Landscape,
        best: Option<Merit>,
    ) -> Result<Option<Way>, Stop> {
        loop {
            landscape.check(size_of_val(&self.history[..]))?;
            if self.path.is_empty()
                || self.tries_since_gain > PATIENCE + PATIENCE_PER_MEMORY * self.history.len()
            {
                self.begin(landscape);
            }
            if self.path.is_empty() {
                return Ok(None);
            }
            let tried = self.edited(landscape);
            let [old, new] =
                [&self.path, &tried].map(|path| fitness(path, landscape.ranks_goals()));
            let found = tried[tried.len() - 1]
                .best
                .filter(|&(merit, _)| Some(merit) > best);
            let way = found.map(|(_, goal)| {
                tried[..=goal]
                    .iter()
                    .map(|visit| visit.node.clone())
                    .collect()
            });
            self.tries = (self.tries + 1) % self.history.len();
            self.tries_since_gain = if new > old {
                0
            } else {
                self.tries_since_gain + 1
            };
            let remembered = &mut self.history[self.tries];
            let is_kept = new.is_some() && new >= old.min(*remembered);
            *remembered = (*remembered).max(if is_kept { new } else { old });
            if is_kept {
                self.path = tried;
            }
            if way.is_some() {
                return Ok(way);
            }
        }
    }
}

/// Where goals differ in score, costs are left out, so that a path can drift among equals.
fn fitness(path: &[Visit], ranks_goals: bool) -> Option<Merit> {
    let ((score, cost), _) = path.last()?.best?;
    Some((score, if ranks_goals { Reverse(0) } else { cost }))
}

impl Edits {
    /// Takes up the best path known.
    fn begin(&mut self, landscape: &mut dyn Landscape) {
        self.history = vec![None; (2 * self.history.len()).max(4)];
        self.tries_since_gain = 0;
        let mut nodes = landscape.best_path().into_iter();
        let start = nodes.next().map(|node| Visit {
            best: landscape.score(&node).map(|score| ((score, Reverse(0)), 0)),
            node,
            label: 0,
            cost: 0,
        });
        let mut path = Vec::from_iter(start);
        for node in nodes {
            self.follow(landscape, &mut path, |_, edges| {
                edges.iter().position(|(target, _)| target == node)
            });
        }
        self.path = path;
    }

    fn edited(&mut self, landscape: &mut dyn Landscape) -> Vec<Visit> {
        let before: Vec<u32> = self.path[1..].iter().map(|visit| visit.label).collect();
        let mut labels = before.clone();
        for _ in 0..1 + usize::from(self.random.u8(..3) == 0) {
            self.edit(landscape, &mut labels);
        }
        let kept = before
            .iter()
            .zip(&labels)
            .take_while(|(a, b)| a == b)
            .count();
        let mut path = self.path[..=kept].to_vec();
        for label in &labels[kept..] {
            self.follow(landscape, &mut path, |_, edges| {
                edges.labels.iter().position(|other| other == label)
            });
        }
        for _ in 0..MOST_ADDED {
            let mut random = self.random.fork();
            let most_promising = |landscape: &mut dyn Landscape, edges: &Successors| {
                let mut rank = |(index, (target, cost))| {
                    landscape.bound(target)?;
                    Some((
                        Reverse(landscape.promise(target)),
                        landscape.distance(target),
                        cost,
                        random.u32(..),
                        index,
                    ))
                };
                edges
                    .iter()
                    .enumerate()
                    .filter_map(&mut rank)
                    .min()
                    .map(|(.., index)| index)
            };
            if !self.follow(landscape, &mut path, most_promising) {
                break;
            }
        }
        path
    }

    fn edit(&mut self, landscape: &mut dyn Landscape, labels: &mut Vec<u32>) {
        let [here, there] = [(); 2].map(|()| self.random.usize(..labels.len().max(1)));
        match if labels.is_empty() {
            0
        } else {
            self.random.u8(..4)
        } {
            0 => {
                landscape.expand(
                    &self.path[here.min(self.path.len() - 1)].node,
                    &mut self.successors,
                );
                labels.splice(
                    here..here,
                    self.random.choice(&self.successors.labels).copied(),
                );
            }
            1 => _ = labels.remove(here),
            2 => {
                let label = labels.remove(here);
                labels.insert(there, label);
            }
            _ => labels[here.min(there)..=here.max(there)].reverse(),
        }
    }

    /// Goes on from the end of a path by the edge that `choose` picks, and says whether it did.
    fn follow(
        &mut self,
        landscape: &mut dyn Landscape,
        path: &mut Vec<Visit>,
        choose: impl FnOnce(&mut dyn Landscape, &Successors) -> Option<usize>,
    ) -> bool {
        let last = &path[path.len() - 1];
        if last.best.is_some() && !landscape.ranks_goals() {
            return false;
        }
        landscape.expand(&last.node, &mut self.successors);
        let chosen = choose(landscape, &self.successors);
        let Some((index, (node, cost))) =
            chosen.and_then(|index| Some(index).zip(self.successors.iter().nth(index)))
        else {
            return false;
        };
        let cost = last.cost.saturating_add(cost);
        let merit = landscape.score(node).map(|score| (score, Reverse(cost)));
        path.push(Visit {
            node: node.to_vec(),
            label: self.successors.labels[index],
            cost,
            best: merit
                .filter(|&merit| last.best.is_none_or(|(best, _)| merit > best))
                .map(|merit| (merit, path.len()))
                .or(last.best),
        });
        true
    }
}
