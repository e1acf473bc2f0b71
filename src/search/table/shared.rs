//! Several threads inserting into one table, with the outcome of one thread inserting in order.
//!
//! Each candidate has a *ticket*: a number above every index, which rises with its place in the
//! order. First the threads *claim* slots, and of two claims for the same node the lower ticket
//! stays. When all are done, the claims that stand are those of the first appearance of each new
//! node, whichever thread came first. Then those are *confirmed*: the ticket becomes an index.
//!
//! Only the slots are shared, and the caller waits for all threads between the steps. So no access
//! needs more than relaxed ordering.

use super::{SLOTS_AHEAD, Slots, Table, capacity, more_slots, prefetch, warm_ahead};
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// The slots that one thread moves at a time when the table grows.
const PART: usize = 1 << 14;

/// Lists of nodes that are to be inserted, one list after another.
pub(crate) struct Candidates<N> {
    lists: Vec<Vec<N>>,
    /// The first ticket. Each list has 2 to the power `shift` of them.
    first: u32,
    shift: u32,
    /// For each list, how many of its claims stand.
    standing: Vec<AtomicUsize>,
}

/// A slot that a node of some list has taken, at least for a while.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    place: u32,
    slot: u32,
}

/// The slots that a table had before it grew, which are yet to be moved to the new ones.
#[derive(Default)]
pub(crate) struct OldSlots(Vec<AtomicU64>);

impl OldSlots {
    pub fn parts(&self) -> usize {
        self.0.len().div_ceil(PART)
    }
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
        self.first + ((list as u32) << self.shift | place)
    }

    /// The list and the place that a ticket stands for.
    fn holder(&self, ticket: u32) -> (usize, usize) {
        let number = (ticket - self.first) as usize;
        (number >> self.shift, number & ((1 << self.shift) - 1))
    }
}

impl<N: Copy + Eq + Hash> Table<N> {
    /// Gives the lists back if there are not enough tickets for them.
    pub fn candidates(&self, lists: Vec<Vec<N>>) -> Result<Candidates<N>, Vec<Vec<N>>> {
        let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
        let shift = longest.next_power_of_two().ilog2();
        if self.nodes.len() as u64 + ((lists.len() as u64) << shift) >= u64::from(u32::MAX / 4 * 3)
        {
            return Err(lists);
        }
        Ok(Candidates {
            first: self.nodes.len() as u32 + 1,
            shift,
            standing: lists.iter().map(|_| AtomicUsize::new(0)).collect(),
            lists,
        })
    }

    /// Makes sure that there is room even if every candidate is new. Each part of the result must
    /// be [moved](Self::move_part) before the table is used again.
    pub fn make_room(&mut self, candidates: &Candidates<N>) -> OldSlots {
        let most = self.nodes.len() + candidates.lists.iter().map(Vec::len).sum::<usize>();
        let mut slots = self.slots.count();
        while self.nodes.len() > capacity(slots) || most > slots / 8 * 7 {
            slots = more_slots(slots);
        }
        if slots == self.slots.count() {
            return OldSlots::default();
        }
        OldSlots(std::mem::replace(&mut self.slots, Slots::new(slots)).all)
    }

    pub fn move_part(&self, old: &OldSlots, part: usize) {
        let slots = old.0[part * PART..].iter().take(PART);
        for slot in slots
            .map(|slot| slot.load(Relaxed))
            .filter(|&slot| slot != 0)
        {
            let mut at = self.slots.home((slot >> 32) as u32);
            while self.slots.all[at]
                .compare_exchange(0, slot, Relaxed, Relaxed)
                .is_err()
            {
                at = self.slots.after(at);
            }
        }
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
            let mine = u64::from(hash) << 32 | u64::from(candidates.ticket(list, place));
            if let Some(slot) = self.take_slot(candidates, node, mine) {
                claims.push(Claim { place, slot });
            }
        }
        candidates.standing[list].fetch_add(claims.len(), Relaxed);
    }

    /// Puts `mine` in the slot of a node, unless that has an index or a lower ticket.
    #[inline(always)]
    fn take_slot(&self, candidates: &Candidates<N>, node: &N, mine: u64) -> Option<u32> {
        let node_of = |number: u32| match self.nodes.get(number as usize - 1) {
            Some(stored) => stored,
            None => {
                let (list, place) = candidates.holder(number);
                &candidates.lists[list][place]
            }
        };
        let mut at = self.slots.home((mine >> 32) as u32);
        loop {
            let slot = &self.slots.all[at];
            let held = match slot.load(Relaxed) {
                0 => match slot.compare_exchange(0, mine, Relaxed, Relaxed) {
                    Ok(_) => return Some(at as u32),
                    Err(held) => held,
                },
                held => held,
            };
            if held >> 32 == mine >> 32 && node_of(held as u32) == node {
                // A slot keeps to one node, so only the ticket can differ.
                let ousted = (held > mine).then(|| slot.fetch_min(mine, Relaxed));
                let (list, _) = candidates.holder(ousted.filter(|&other| other > mine)? as u32);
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
            // An index is never above its ticket, so no ousted claim can take it for its own.
            if held as u32 == candidates.ticket(list, claim.place) {
                index += 1;
                slot.store(held >> 32 << 32 | index as u64, Relaxed);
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
        for round in 1..30 {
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

            let candidates = shared.candidates(lists).ok().unwrap();
            let old = shared.make_room(&candidates);
            (0..old.parts()).for_each(|part| shared.move_part(&old, part));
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
        assert!(ousted > 100 && shared.slots.count() > 4 * PART);
    }
}
