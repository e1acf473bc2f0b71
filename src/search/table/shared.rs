//! Several threads inserting into one table, with the outcome of one thread inserting in order.
//!
//! Each candidate has a *ticket*: a number above every index, which rises with its place in the
//! order. First the threads *claim* slots, and of two claims for the same node the lower ticket
//! stays. When all are done, the claims that stand are those of the first appearance of each new
//! node, whichever thread came first. Then those are *confirmed*: the ticket becomes an index.
//!
//! Only the slots are shared, and the caller waits for all threads between the steps. So no access
//! needs more than relaxed ordering.

use super::{SLOTS_AHEAD, Table, prefetch, slots_for, warm_ahead};
use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The nodes that one thread finds new slots for at a time, when the table grows.
const PART: usize = 1 << 14;

/// Lists of nodes that are to be inserted, one list after another.
pub(crate) struct Candidates<N> {
    lists: Vec<Vec<N>>,
    /// The ticket of the first node of each list.
    firsts: Vec<u32>,
    /// For each list, how many of its claims stand.
    standing: Vec<AtomicUsize>,
}

/// A slot that a node of some list has taken, at least for a while.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    place: u32,
    slot: u32,
}

impl<N> Candidates<N> {
    /// How many nodes of a list are new, once all claims have been made.
    pub fn new_in(&self, list: usize) -> usize {
        self.standing[list].load(Relaxed)
    }

    pub fn into_lists(self) -> Vec<Vec<N>> {
        self.lists
    }

    pub fn list(&self, list: usize) -> &[N] {
        &self.lists[list]
    }

    fn ticket(&self, list: usize, place: u32) -> u32 {
        self.firsts[list] + place
    }

    /// The list and the place that a ticket stands for.
    fn holder(&self, ticket: u32) -> (usize, usize) {
        let list = self.firsts.partition_point(|&first| first <= ticket) - 1;
        (list, (ticket - self.firsts[list]) as usize)
    }
}

impl<N: Copy + Eq + Hash> Table<N> {
    /// Gives out tickets, and makes room for all that have one. Also gives the number of parts that must be
    /// [filed again](Self::refile) before the table is used.
    pub fn candidates(&mut self, lists: Vec<Vec<N>>) -> (Candidates<N>, usize) {
        let (count, mut most) = (self.nodes.len(), self.nodes.len());
        let first_of = |list: &Vec<N>| {
            most += list.len();
            (most - list.len()) as u32
        };
        let candidates = Candidates {
            firsts: lists.iter().map(first_of).collect(),
            standing: lists.iter().map(|_| AtomicUsize::new(0)).collect(),
            lists,
        };
        let slots = slots_for(self.slots.count(), count, most);
        if slots == self.slots.count() {
            return (candidates, 0);
        }
        self.slots.reset(slots);
        (candidates, count.div_ceil(PART))
    }

    /// Finds new slots for one part of the nodes.
    pub fn refile(&self, part: usize) {
        let hashes = self.nodes[part * PART..].iter().take(PART).map(Self::hash);
        self.slots
            .file((part * PART) as u32, hashes, |slot, member| {
                slot.compare_exchange(0, member, Relaxed, Relaxed).is_ok()
            });
    }

    /// Claims a slot for each node of a list that may be new. `hashes` is working memory.
    pub fn claim(
        &self,
        (candidates, list): (&Candidates<N>, usize),
        hashes: &mut Vec<u32>,
        claims: &mut Vec<Claim>,
    ) {
        let nodes = candidates.list(list);
        self.hash_all(nodes, hashes);
        claims.clear();
        for (place, (node, &hash)) in (0..).zip(nodes.iter().zip(&*hashes)) {
            warm_ahead(&self.slots, &self.nodes, hashes, place as usize);
            let ticket = candidates.ticket(list, place);
            if let Some(slot) = self.take_slot(candidates, (node, hash), ticket) {
                claims.push(Claim { place, slot });
            }
        }
        candidates.standing[list].fetch_add(claims.len(), Relaxed);
    }

    /// Puts a ticket in the slot of a node, unless that has an index or a lower ticket.
    #[inline(always)]
    fn take_slot(
        &self,
        candidates: &Candidates<N>,
        (node, hash): (&N, u32),
        ticket: u32,
    ) -> Option<u32> {
        let node_of = |number: u32| match self.nodes.get(number as usize) {
            Some(stored) => stored,
            None => {
                let (list, place) = candidates.holder(number);
                &candidates.lists[list][place]
            }
        };
        let (mut at, tag) = self.slots.split(hash);
        let mine = tag | (ticket + 1);
        loop {
            let slot = &self.slots.all[at];
            let held = match slot.load(Relaxed) {
                0 => match slot.compare_exchange(0, mine, Relaxed, Relaxed) {
                    Ok(_) => return Some(at as u32),
                    Err(held) => held,
                },
                held => held,
            };
            if self.slots.index_in(held, tag).map(node_of) == Some(node) {
                // A slot keeps to one node, so only the ticket can differ.
                let ousted = (held > mine).then(|| slot.fetch_min(mine, Relaxed));
                let ousted = ousted.filter(|&other| other > mine)?;
                let (list, _) = candidates.holder(self.slots.index_in(ousted, tag)?);
                candidates.standing[list].fetch_sub(1, Relaxed);
                return Some(at as u32);
            }
            at = self.slots.after(at);
        }
    }

    /// Gives the nodes whose claims stand the indices from `index` on, and tells `keep` their places.
    /// The caller then appends them to the table's nodes.
    pub fn confirm(
        &self,
        (candidates, list): (&Candidates<N>, usize),
        claims: &[Claim],
        mut index: usize,
        mut keep: impl FnMut(usize),
    ) {
        for (place, claim) in claims.iter().enumerate() {
            if let Some(later) = claims.get(place + SLOTS_AHEAD) {
                prefetch(&self.slots.all[later.slot as usize]);
            }
            let slot = &self.slots.all[claim.slot as usize];
            let held = slot.load(Relaxed);
            let tag = held & !(self.slots.count() - 1) as u32;
            // An index is never above its ticket, so no ousted claim can take it for its own.
            if held == tag | (candidates.ticket(list, claim.place) + 1) {
                index += 1;
                slot.store(tag | index as u32, Relaxed);
                keep(claim.place as usize);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claims_in_any_order_come_to_the_same_as_inserting_in_turn() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut shared, mut alone, mut ousted) = (Table::new(), Table::new(), 0);
        let mut most_parts = 0;
        for round in 1..40 {
            let list = |_| {
                (0..rng.usize(..1200))
                    .map(|_| rng.u64(..round * 4000))
                    .collect()
            };
            let lists: Vec<Vec<u64>> = (0..8).map(list).collect();
            lists
                .iter()
                .flatten()
                .for_each(|&node| _ = alone.insert(node));

            let (candidates, parts) = shared.candidates(lists);
            (0..parts).rev().for_each(|part| shared.refile(part));
            most_parts = most_parts.max(parts);
            let (mut order, mut claims) = (Vec::from_iter(0..8), vec![Vec::new(); 8]);
            rng.shuffle(&mut order);
            for &list in &order {
                shared.claim((&candidates, list), &mut Vec::new(), &mut claims[list]);
            }
            let mut new = vec![Vec::new(); 8];
            for &list in &order {
                let earlier: usize = (0..list).map(|list| candidates.new_in(list)).sum();
                let (index, nodes) = (shared.nodes.len() + earlier, candidates.list(list));
                let keep = |place: usize| new[list].push(nodes[place]);
                shared.confirm((&candidates, list), &claims[list], index, keep);
                ousted += claims[list].len() - new[list].len();
            }
            shared.nodes.extend(new.concat());
            assert_eq!(shared.nodes, alone.nodes);
        }
        let has_index = |(node, index)| shared.find(node) == Some(index);
        assert!(alone.nodes.iter().zip(0..).all(has_index));
        assert!(ousted > 100 && most_parts > 1);
    }
}
