//! Tells whether a node holds an atom, or a pair of atoms, that no earlier one of its class did.

use rustc_hash::FxHashMap;

/// The size of the smallest set of a node's atoms that is new.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Novelty {
    Atom,
    Pair,
    None,
}

#[derive(Default)]
pub(super) struct Seen {
    /// For each class and each atom: a bit for each atom that has come with it. A pair is in the row
    /// of one of its atoms at least.
    classes: FxHashMap<u64, Vec<Vec<u64>>>,
    /// The atoms of the node in hand, as bits.
    bits: Vec<u64>,
    pub bytes: usize,
}

impl Seen {
    /// Records a node's atoms. Every pair that has no member among the `fresh` ones must have been
    /// recorded in this class before.
    pub fn record(
        &mut self,
        class: u64,
        atoms: &[u32],
        fresh: impl Iterator<Item = u32>,
    ) -> Novelty {
        let count = atoms.iter().max().map_or(0, |&last| last as usize + 1);
        self.bits.clear();
        self.bits.resize(count.div_ceil(64), 0);
        for &atom in atoms {
            self.bits[atom as usize / 64] |= 1 << (atom % 64);
        }
        let rows = self.classes.entry(class).or_default();
        if rows.len() < count {
            self.bytes += (count - rows.len()) * size_of::<Vec<u64>>();
            rows.resize(count, Vec::new());
        }
        let mut novelty = Novelty::None;
        for atom in fresh.map(|atom| atom as usize) {
            let mut row = std::mem::take(&mut rows[atom]);
            if row.is_empty() {
                novelty = Novelty::Atom;
            }
            if row.len() < self.bits.len() {
                self.bytes += 8 * (self.bits.len() - row.len());
                row.resize(self.bits.len(), 0);
            }
            for (word, (known, &present)) in row.iter_mut().zip(&self.bits).enumerate() {
                let mut missing = present & !*known;
                *known |= present;
                while missing != 0 && novelty == Novelty::None {
                    let other = &rows[word * 64 + missing.trailing_zeros() as usize];
                    if other
                        .get(atom / 64)
                        .is_none_or(|bits| bits >> (atom % 64) & 1 == 0)
                    {
                        novelty = Novelty::Pair;
                    }
                    missing &= missing - 1;
                }
            }
            rows[atom] = row;
        }
        novelty
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn novelty_is_that_of_the_plain_definition() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut seen, mut pairs) = (Seen::default(), BTreeSet::new());
        let mut atoms = [0, 30, 60, 90];
        let mut fresh = atoms.to_vec();
        let mut counts = [0; 3];
        for _ in 0..4000 {
            let all = atoms.iter().flat_map(|&a| atoms.map(|b| (a, b)));
            let new: Vec<_> = all.filter(|&pair| pairs.insert(pair)).collect();
            let expected = match new.iter().any(|(a, b)| a == b) {
                true => Novelty::Atom,
                false if new.is_empty() => Novelty::None,
                false => Novelty::Pair,
            };
            assert!(seen.record(0, &atoms, fresh.iter().copied()) == expected);
            counts[expected as usize] += 1;
            let variable = random.usize(..4);
            atoms[variable] = 30 * variable as u32 + random.u32(..30);
            fresh = vec![atoms[variable]];
        }
        assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
    }
}
