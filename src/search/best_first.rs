//! Dijkstra's algorithm and A*, as one loop.
//!
//! Nodes of equal priority are taken in batches. Expanding a batch only reads the tables, so it
//! can be shared among threads; the results are then filed in order, by one. A bound need only
//! be admissible: a node that is reached more cheaply is opened again.

use super::radix::RadixHeap;
use super::{Cost, Edge, Ending, Progress, Space, Stop, Table, Watch};

/// The cheapest known way to a node.
#[derive(Clone, Copy)]
struct Record {
    cost: Cost,
    parent: u32,
    is_open: bool,
}

const _: () = assert!(size_of::<Record>() == 16);

/// A way to a node that is better than any known when its batch began.
#[derive(Clone, Copy)]
struct Offer<N> {
    node: N,
    cost: Cost,
    priority: Cost,
    parent: u32,
}

/// The nodes met so far.
struct Known<N> {
    table: Table<N>,
    /// In a dense space this stands in for the table's hashing: each node's index plus 1.
    flat: Vec<u32>,
    records: Vec<Record>,
}

impl<N: Copy + Eq + std::hash::Hash> Known<N> {
    #[inline]
    fn find(&self, space: &impl Space<NodeId = N>, node: N) -> Option<u32> {
        if self.flat.is_empty() {
            self.table.find(&node)
        } else {
            self.flat[space.number(node) as usize].checked_sub(1)
        }
    }

    /// Records an offer if it is still an improvement, and then gives its node's index.
    #[inline]
    fn accept(&mut self, space: &impl Space<NodeId = N>, offer: &Offer<N>) -> Option<u32> {
        let index = match self.flat.get_mut(space.number(offer.node) as usize) {
            None => self.table.insert(offer.node).0,
            Some(entry @ 0) => {
                self.table.nodes.push(offer.node);
                *entry = self.table.nodes.len() as u32;
                *entry - 1
            }
            Some(entry) => *entry - 1,
        };
        let record = Record { cost: offer.cost, parent: offer.parent, is_open: true };
        match self.records.get_mut(index as usize) {
            Some(old) if old.cost <= offer.cost => return None,
            Some(old) => *old = record,
            None => self.records.push(record),
        }
        Some(index)
    }

    fn path_to(&self, index: u32) -> Vec<N> {
        let ancestors =
            std::iter::successors(Some(index), |&index| (index != 0).then(|| self.records[index as usize].parent));
        let mut path: Vec<N> = ancestors.map(|index| self.table.nodes[index as usize]).collect();
        path.reverse();
        path
    }
}

/// One thread's share of a batch.
struct Worker<'a, S: Space + 'a> {
    scratch: S::Scratch<'a>,
    edges: Vec<Edge<S::NodeId>>,
    offers: Vec<Offer<S::NodeId>>,
    bounds: Vec<Option<Cost>>,
    /// The first node that could not be expanded.
    faulty: Option<u32>,
}

impl<'a, S: Space> Worker<'a, S> {
    fn new(space: &'a S) -> Self {
        Self { scratch: space.scratch(), edges: Vec::new(), offers: Vec::new(), bounds: Vec::new(), faulty: None }
    }

    fn expand(&mut self, space: &'a S, known: &Known<S::NodeId>, batch: &[u32], guided: bool) {
        self.offers.clear();
        // Each pass is a short loop of independent loads, so that their cache misses overlap.
        for part in batch.chunks(PART) {
            let first = self.offers.len();
            let mut grandparents = [known.table.nodes[0]; PART];
            for (grandparent, &parent) in grandparents.iter_mut().zip(part) {
                *grandparent = known.table.nodes[known.records[parent as usize].parent as usize];
            }
            for (&parent, grandparent) in part.iter().zip(&grandparents) {
                self.edges.clear();
                if space.expand(known.table.nodes[parent as usize], &mut self.scratch, &mut self.edges).is_err() {
                    self.faulty = Some(parent);
                    return;
                }
                let so_far = known.records[parent as usize].cost;
                let offer = |edge: &Edge<_>| Offer {
                    node: edge.target,
                    cost: so_far.saturating_add(edge.cost),
                    priority: 0,
                    parent,
                };
                // Going straight back is never an improvement, and needs no looking up.
                self.offers.extend(self.edges.iter().filter(|edge| edge.target != *grandparent).map(offer));
            }
            known.table.warm(self.offers[first..].iter().map(|offer| offer.node));
            let mut kept = first;
            for index in first..self.offers.len() {
                let offer = self.offers[index];
                self.offers[kept] = offer;
                kept += usize::from(
                    known.find(space, offer.node).is_none_or(|old| offer.cost < known.records[old as usize].cost),
                );
            }
            self.offers.truncate(kept);
            if guided {
                space.bounds(self.offers[first..].iter().map(|offer| offer.node), &mut self.scratch, &mut self.bounds);
            }
            self.bounds.resize(kept - first, Some(0));
            for (offer, bound) in self.offers[first..].iter_mut().zip(self.bounds.drain(..)) {
                offer.priority = bound.map_or(HOPELESS, |bound| offer.cost.saturating_add(bound).min(HOPELESS - 1));
            }
        }
    }
}

/// The priority of a node from which no goal can be reached.
const HOPELESS: Cost = Cost::MAX;
/// The fewest nodes that are worth starting a thread for.
const SHARE: usize = 128;
/// The nodes whose children are looked up together.
const PART: usize = 16;

/// With `guided`, the space's bound steers the search.
pub(super) fn search<S: Space>(
    space: &S,
    guided: bool,
    watch: &mut dyn Watch,
    progress: &mut Progress,
) -> Ending<S::NodeId> {
    let flat = vec![0; space.dense_size().unwrap_or(0)];
    let mut known = Known { table: Table::new(), flat, records: Vec::new() };
    let (mut open, mut workers, mut batch) = (RadixHeap::new(), vec![Worker::new(space)], Vec::new());
    let Worker { scratch, bounds, .. } = &mut workers[0];
    if guided {
        space.bounds(std::iter::once(space.start()), scratch, bounds);
    }
    let Some(priority) = bounds.pop().unwrap_or(Some(0)) else { return Ending::Exhausted };
    known.accept(space, &Offer { node: space.start(), cost: 0, priority, parent: 0 });
    open.push(priority, 0);
    let (mut best, mut level_children): (Option<(i64, u32)>, usize) = (None, 0);
    let overflow_bits = space.overflow_bits();

    while let Some(least) = open.least() {
        progress.bound = least;
        progress.stored = known.records.len() as u64;

        progress.bytes =
            known.table.bytes() + known.records.len() * size_of::<Record>() + open.bytes() + known.flat.len() * 4;
        if let Err(stop) = watch.check(progress) {
            return Ending::Stopped(stop, best.map(|(_, index)| known.path_to(index)));
        }
        // A batch stays small beside the search, so that little is wasted in the last one. If
        // children often have their parents' priority, the last priority takes many batches.
        batch.clear();
        let size = (progress.expanded as usize / if level_children * 4 > known.records.len() { 128 } else { 4 })
            .clamp(1, 4096);
        while let Some(index) = if batch.len() < size { open.pop() } else { None } {
            if !std::mem::take(&mut known.records[index as usize].is_open) {
                continue;
            }
            match space.score(known.table.nodes[index as usize], &mut workers[0].scratch) {
                Err(_) => return Ending::Faulted(known.path_to(index)),
                Ok(Some(_)) if !space.ranks_goals() => return Ending::Found(known.path_to(index)),
                Ok(Some(score)) if best.is_none_or(|(best, _)| score > best) => best = Some((score, index)),
                Ok(_) => {}
            }
            batch.push(index);
        }
        progress.expanded += batch.len() as u64;

        let threads = if batch.len() < 2 * SHARE { 1 } else { (1 + watch.spare_threads()).min(batch.len() / SHARE) };
        workers.resize_with(workers.len().max(threads), || Worker::new(space));
        if let [own, others @ ..] = &mut workers[..threads] {
            let (known, share) =
                (&known, |index: usize| &batch[batch.len() * index / threads..batch.len() * (index + 1) / threads]);
            if others.is_empty() {
                own.expand(space, known, &batch, guided);
            } else {
                std::thread::scope(|scope| {
                    for (worker, index) in others.iter_mut().zip(1..) {
                        scope.spawn(move || worker.expand(space, known, share(index), guided));
                    }
                    own.expand(space, known, share(0), guided);
                });
            }
        }
        for worker in &workers[..threads] {
            if let Some(faulty) = worker.faulty {
                return Ending::Faulted(known.path_to(faulty));
            }
            for offers in worker.offers.chunks(64) {
                let offers = offers.iter().filter(|offer| offer.priority != HOPELESS);
                known.table.warm(offers.clone().map(|offer| offer.node));
                for offer in offers {
                    if offer.cost & overflow_bits != 0 {
                        return Ending::Stopped(Stop::Overflow, None);
                    } else if let Some(index) = known.accept(space, offer) {
                        level_children += usize::from(offer.priority <= least);
                        open.push(offer.priority, index);
                    }
                }
            }
        }
    }
    progress.stored = known.records.len() as u64;
    best.map_or(Ending::Exhausted, |(_, index)| Ending::Found(known.path_to(index)))
}
