//! Tells whether a node holds an atom, or a pair of atoms, that no earlier one of its class did.

use super::Landscape;
use crate::bits::set_bits;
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

/// The atoms of the nodes so far. A node's class is its distance from the goal.
#[derive(Default)]
pub(super) struct Seen {
    pairs: Pairs,
    atoms: Vec<u64>,
    /// Those of the node that is being expanded. A child in its class need only record what it adds.
    parent_atoms: Vec<u64>,
    parent_distance: Option<u64>,
}

impl Seen {
    /// Says that the next nodes are children of this one, which has been recorded.
    pub fn descend_from(&mut self, landscape: &mut dyn Landscape, node: &[u64], distance: u64) {
        self.parent_distance = Some(distance);
        landscape.atoms(node, &mut self.parent_atoms);
    }

    pub fn record(
        &mut self,
        landscape: &mut dyn Landscape,
        node: &[u64],
        distance: u64,
    ) -> Novelty {
        landscape.atoms(node, &mut self.atoms);
        let known = match self.parent_distance == Some(distance) {
            true => &self.parent_atoms[..],
            false => &[],
        };
        self.pairs.record(distance, &self.atoms, known)
    }

    pub fn bytes(&self) -> usize {
        self.pairs.bytes
    }
}

#[derive(Default)]
struct Pairs {
    /// For each class and each atom: a bit for each atom that has come with it. A pair is in the row
    /// of one of its atoms at least.
    rows: FxHashMap<(u64, usize), Vec<u64>>,
    /// The atoms that are new in the row in hand.
    missing: Vec<u64>,
    bytes: usize,
}

fn has(bits: &[u64], atom: usize) -> bool {
    bits.get(atom / 64)
        .is_some_and(|word| word >> (atom % 64) & 1 == 1)
}

impl Pairs {
    /// Records a node's atoms, which are given as bits. All pairs of the `known` ones must have been
    /// recorded in this class.
    fn record(&mut self, class: u64, atoms: &[u64], known: &[u64]) -> Novelty {
        let mut novelty = Novelty::None;
        for (place, word) in atoms.iter().enumerate() {
            for bit in set_bits(word & !known.get(place).unwrap_or(&0)) {
                novelty = self.record_pairs_with(64 * place + bit, class, atoms, novelty);
            }
        }
        novelty
    }

    /// Gives the node's novelty, if that is greater than it was `so_far`.
    #[inline]
    fn record_pairs_with(
        &mut self,
        atom: usize,
        class: u64,
        atoms: &[u64],
        so_far: Novelty,
    ) -> Novelty {
        let row = self.rows.entry((class, atom)).or_default();
        let is_new = row.is_empty();
        if row.len() < atoms.len() {
            self.bytes += 8 * (atoms.len() - row.len()) + usize::from(is_new) * BYTES_PER_ROW;
            row.resize(atoms.len(), 0);
        }
        if row
            .iter()
            .zip(atoms)
            .all(|(known, present)| present & !known == 0)
        {
            return so_far;
        }
        let learn = |(known, &present): (&mut u64, &u64)| {
            present & !std::mem::replace(known, *known | present)
        };
        self.missing.clear();
        self.missing.extend(row.iter_mut().zip(atoms).map(learn));
        match so_far {
            _ if is_new => Novelty::Atom,
            Novelty::None if self.is_any_missing_new(class, atom) => Novelty::Pair,
            _ => so_far,
        }
    }

    /// Whether some pair that an atom's row lacked is not in the other atom's row either.
    fn is_any_missing_new(&self, class: u64, atom: usize) -> bool {
        self.missing
            .iter()
            .zip((0..).step_by(64))
            .any(|(&word, first)| {
                set_bits(word).any(|bit| {
                    self.rows
                        .get(&(class, first + bit))
                        .is_none_or(|row| !has(row, atom))
                })
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn bits(atoms: &[u32]) -> Vec<u64> {
        let mut bits = vec![0; *atoms.iter().max().unwrap() as usize / 64 + 1];
        atoms
            .iter()
            .for_each(|&atom| bits[atom as usize / 64] |= 1 << (atom % 64));
        bits
    }

    #[test]
    fn a_class_with_one_node_takes_little_memory() {
        let mut seen = Pairs::default();
        for class in 0..1000 {
            seen.record(class, &bits(&[4000]), &[]);
        }
        assert!(seen.bytes < 1 << 20, "{}", seen.bytes);
    }

    #[test]
    fn novelty_is_that_of_the_plain_definition() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut seen, mut pairs) = (Pairs::default(), BTreeSet::new());
        let mut atoms = [0, 30, 60, 90];
        let (mut parent, mut counts) = (Vec::new(), [0; 3]);
        for _ in 0..4000 {
            let all = atoms.iter().flat_map(|&a| atoms.map(|b| (a, b)));
            let new: Vec<_> = all.filter(|&pair| pairs.insert(pair)).collect();
            let expected = match new.iter().any(|(a, b)| a == b) {
                true => Novelty::Atom,
                false if new.is_empty() => Novelty::None,
                false => Novelty::Pair,
            };
            assert!(seen.record(0, &bits(&atoms), &parent) == expected);
            parent = bits(&atoms);
            counts[expected as usize] += 1;
            let variable = random.usize(..4);
            atoms[variable] = 30 * variable as u32 + random.u32(..30);
        }
        assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
    }
}
