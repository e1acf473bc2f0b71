//! A canonical order of moves on a map, found by comparing short sequences.
//!
//! The arcs out of each place are put in a fixed order: the dearest first, and then as declared.
//! Of the cheapest paths between two places, call the first in that order **canonical**. It never
//! takes two arcs in a row if some way of at most two arcs leads to the same place more cheaply,
//! or as cheaply and earlier in the order: putting that way in would give a better path. So all
//! such pairs can be forbidden at once (Burch and Holte, "Automatic Move Pruning Revisited"). On
//! an open grid that leaves "diagonal moves first, then straight ones".
//!
//! Every arc must cost something, so that the cheapest paths are finitely many.

use crate::search::Cost;
use crate::task::{Task, fixed};
use std::cmp::Reverse;
use std::ops::Range;

/// An operator of a task whose whole state is one place.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub from: u32,
    pub to: u32,
    pub cost: Cost,
    pub operator: u32,
    pub action: u32,
    /// A bit for each arc out of `to` that may follow this one.
    followers: u32,
}

/// The arcs of a map, by their first places and in the canonical order.
pub(super) struct CanonicalMap {
    pub arcs: Vec<Arc>,
    /// Where the arcs out of each place begin.
    firsts: Vec<u32>,
    /// The arcs again, by their last places, and where those of each place begin.
    incoming: Vec<u32>,
    incoming_firsts: Vec<u32>,
    /// The arcs that each may follow, and where those of each arc begin.
    leaders: Vec<u32>,
    leader_firsts: Vec<u32>,
}

/// A way of at most two arcs, as one number. The lesser of two is the cheaper, or else the earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Way(u128);

impl Way {
    const NONE: Self = Self(u128::MAX);

    #[inline(always)]
    fn new(cost: Cost, arcs: [Option<u32>; 2]) -> Self {
        let [first, second] = arcs.map(|arc| arc.map_or(0, |arc| u128::from(arc) + 1));
        Self(u128::from(cost) << 64 | first << 32 | second)
    }

    fn arcs(self) -> [Option<u32>; 2] {
        [self.0 >> 32, self.0].map(|part| (part as u32).checked_sub(1))
    }
}

impl CanonicalMap {
    /// Nothing unless each operator takes the pivot from one place to another, at some cost, and
    /// no place has more than 32.
    pub fn new(task: &Task) -> Option<Self> {
        let pivot = task.pivot.filter(|_| task.layout.varying() == 1)?;
        let places = task.size(pivot);
        let mut arcs = Vec::with_capacity(task.operators.len());
        for (index, operator) in (0..).zip(&task.operators) {
            arcs.push(Arc {
                from: fixed(task.conditions(operator), pivot)?,
                to: fixed(task.effects(operator), pivot)?,
                cost: Some(operator.cost).filter(|&cost| cost > 0)?,
                operator: index,
                action: operator.action,
                followers: 0,
            });
        }
        let (order, firsts) = by_place(places, &arcs, |arc| arc.from);
        let mut arcs: Vec<Arc> = order.iter().map(|&index| arcs[index as usize]).collect();
        for ends in firsts.windows(2) {
            if ends[1] - ends[0] > u32::BITS {
                return None;
            }
            arcs[ends[0] as usize..ends[1] as usize].sort_by_key(|arc| Reverse(arc.cost));
        }
        let (incoming, incoming_firsts) = by_place(places, &arcs, |arc| arc.to);
        let mut map = Self {
            arcs,
            firsts,
            incoming,
            incoming_firsts,
            leaders: Vec::new(),
            leader_firsts: vec![0],
        };
        map.find_followers(places);
        map.list_leaders();
        Some(map)
    }

    fn find_followers(&mut self, places: u32) {
        let mut best = vec![Way::NONE; places as usize];
        let mut ends = Vec::new();
        for place in 0..places {
            let mut offer = |end: u32, way: Way| {
                let known = &mut best[end as usize];
                if *known == Way::NONE {
                    ends.push(end);
                }
                *known = way.min(*known);
            };
            offer(place, Way::new(0, [None, None]));
            for first in self.out_of(place) {
                let Arc { to, cost, .. } = self.arc(first);
                offer(to, Way::new(cost, [Some(first), None]));
                for second in self.out_of(to) {
                    let next = self.arc(second);
                    let total = cost.saturating_add(next.cost);
                    offer(next.to, Way::new(total, [Some(first), Some(second)]));
                }
            }
            for end in ends.drain(..) {
                let way = std::mem::replace(&mut best[end as usize], Way::NONE);
                if let [Some(first), Some(second)] = way.arcs() {
                    self.arcs[first as usize].followers |= self.bit(second);
                }
            }
        }
    }

    fn list_leaders(&mut self) {
        let mut leaders = Vec::new();
        for index in 0..self.arcs.len() as u32 {
            let leads = |&earlier: &u32| self.arc(earlier).followers & self.bit(index) != 0;
            leaders.extend(self.arcs_into(self.arc(index).from).filter(leads));
            self.leader_firsts.push(leaders.len() as u32);
        }
        self.leaders = leaders;
    }

    pub fn places(&self) -> u32 {
        self.firsts.len() as u32 - 1
    }

    #[inline]
    pub fn arc(&self, index: u32) -> Arc {
        self.arcs[index as usize]
    }

    /// An arc's bit among those out of its place.
    #[inline]
    fn bit(&self, index: u32) -> u32 {
        1 << (index - self.firsts[self.arc(index).from as usize])
    }

    #[inline]
    pub fn out_of(&self, place: u32) -> Range<u32> {
        self.firsts[place as usize]..self.firsts[place as usize + 1]
    }

    #[inline]
    pub fn arcs_into(&self, place: u32) -> impl Iterator<Item = u32> {
        let first = self.incoming_firsts[place as usize] as usize;
        let end = self.incoming_firsts[place as usize + 1] as usize;
        self.incoming[first..end].iter().copied()
    }

    /// The arcs that a canonical path may take after this one.
    #[inline]
    pub fn after(&self, index: u32) -> impl Iterator<Item = u32> {
        let Arc {
            to, mut followers, ..
        } = self.arc(index);
        let first = self.firsts[to as usize];
        std::iter::from_fn(move || {
            let next = (followers != 0).then(|| first + followers.trailing_zeros());
            followers &= followers.wrapping_sub(1);
            next
        })
    }

    /// The arcs that a canonical path may take before this one.
    #[inline]
    pub fn before(&self, index: u32) -> impl Iterator<Item = u32> {
        let [first, end] =
            [index, index + 1].map(|place| self.leader_firsts[place as usize] as usize);
        self.leaders[first..end].iter().copied()
    }

    pub fn bytes(&self) -> usize {
        self.arcs.len() * (size_of::<Arc>() + 8) + self.firsts.len() * 8 + self.leaders.len() * 4
    }
}

/// A counting sort: the indices of the arcs by place, and where those of each place begin.
fn by_place(places: u32, arcs: &[Arc], place: impl Fn(&Arc) -> u32) -> (Vec<u32>, Vec<u32>) {
    let mut firsts = vec![0; places as usize + 1];
    for arc in arcs {
        firsts[place(arc) as usize] += 1;
    }
    for index in 1..firsts.len() {
        firsts[index] += firsts[index - 1];
    }
    let mut order = vec![0; arcs.len()];
    for (index, arc) in arcs.iter().enumerate().rev() {
        let first = &mut firsts[place(arc) as usize];
        *first -= 1;
        order[*first as usize] = index as u32;
    }
    (order, firsts)
}
