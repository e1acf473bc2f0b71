//! The open list of a best-first search, in the order of A* or of weighted A*.

use super::Cost;
use super::radix::RadixHeap;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// How many times over a search counts its estimates, in thousandths. It is at least 1.
///
/// The first goal that weighted A* takes costs at most this many times the search's bound, as its
/// priority is its cost, and no open node's priority is above that multiple of its own bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Weight(u32);

impl Weight {
    const ONE: u32 = 1000;

    /// The greatest weight that is not above `factor`.
    pub fn at_most(factor: f64) -> Self {
        Self(((factor * f64::from(Self::ONE)) as u32).max(Self::ONE))
    }

    /// The least amount that this weight brings up to `amount`.
    pub fn divide_up(self, amount: u64) -> u64 {
        (u128::from(amount) * u128::from(Self::ONE)).div_ceil(self.0.into()) as u64
    }
}

pub(super) enum Open {
    /// By cost plus estimate, which never falls from one node to the next.
    Exact(Box<RadixHeap>),
    Weighted(Weighted),
}

pub(super) struct Weighted {
    weight: Weight,
    heap: BinaryHeap<Reverse<Entry>>,
    /// How many entries there are for each sum of cost and estimate.
    bounds: BTreeMap<Cost, u32>,
    /// The priority of the batch that is being taken.
    least: u128,
}

/// Of equal priorities, the least estimate comes first, and then the newest node.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    priority: u128,
    estimate: Cost,
    index: Reverse<u32>,
    bound: Cost,
}

impl Open {
    pub fn new(weight: Option<Weight>) -> Self {
        match weight {
            None => Self::Exact(Box::new(RadixHeap::new())),
            Some(weight) => Self::Weighted(Weighted {
                weight,
                heap: BinaryHeap::new(),
                bounds: BTreeMap::new(),
                least: 0,
            }),
        }
    }

    #[inline]
    pub fn push(&mut self, cost: Cost, estimate: Cost, index: u32) {
        match self {
            Self::Exact(heap) => heap.push(cost.saturating_add(estimate), estimate, index),
            Self::Weighted(open) => open.push(cost, estimate, index),
        }
    }

    /// Makes the nodes of the least priority ready to `pop`, and gives a cost that no solution is
    /// below. Nothing if the list is empty.
    #[inline]
    pub fn begin_batch(&mut self) -> Option<Cost> {
        match self {
            Self::Exact(heap) => heap.least(),
            Self::Weighted(open) => {
                open.least = open.heap.peek()?.0.priority;
                open.bounds.keys().next().copied()
            }
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        match self {
            Self::Exact(heap) => heap.pop(),
            Self::Weighted(open) => open.pop(),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Exact(heap) => heap.bytes(),
            Self::Weighted(open) => (open.heap.capacity() + open.bounds.len()) * size_of::<Entry>(),
        }
    }
}

impl Weighted {
    fn push(&mut self, cost: Cost, estimate: Cost, index: u32) {
        let times = |amount: Cost, weight: u32| u128::from(amount) * u128::from(weight);
        let entry = Entry {
            priority: times(cost, Weight::ONE) + times(estimate, self.weight.0),
            estimate,
            index: Reverse(index),
            bound: cost.saturating_add(estimate),
        };
        *self.bounds.entry(entry.bound).or_default() += 1;
        self.heap.push(Reverse(entry));
    }

    fn pop(&mut self) -> Option<u32> {
        if self.heap.peek()?.0.priority != self.least {
            return None;
        }
        let Reverse(entry) = self.heap.pop()?;
        let count = self.bounds.get_mut(&entry.bound)?;
        *count -= 1;
        if *count == 0 {
            self.bounds.remove(&entry.bound);
        }
        Some(entry.index.0)
    }
}
