//! Tells whether a node holds an atom, or a pair of atoms, that no earlier one of its class did.

use rustc_hash::FxHashMap;

/// What a row takes besides its bits, in a table that is half full.
const BYTES_PER_ROW: usize = 96;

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
    rows: FxHashMap<(u64, usize), Vec<u64>>,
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
        let mut novelty = Novelty::None;
        for atom in fresh.map(|atom| atom as usize) {
            let mut row = std::mem::take(self.rows.entry((class, atom)).or_default());
            if row.is_empty() {
                self.bytes += BYTES_PER_ROW;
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
                    let other = word * 64 + missing.trailing_zeros() as usize;
                    if (self.rows.get(&(class, other)))
                        .and_then(|row| row.get(atom / 64))
                        .is_none_or(|bits| bits >> (atom % 64) & 1 == 0)
                    {
                        novelty = Novelty::Pair;
                    }
                    missing &= missing - 1;
                }
            }
            self.rows.insert((class, atom), row);
        }
        novelty
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn a_class_with_one_node_takes_little_memory() {
        let mut seen = Seen::default();
        for class in 0..1000 {
            seen.record(class, &[4000], [4000].into_iter());
        }
        assert!(seen.bytes < 1 << 20, "{}", seen.bytes);
    }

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
