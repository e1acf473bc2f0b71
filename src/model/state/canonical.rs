//! The canonical form of a packed state: interchangeable pieces in sorted order.

use super::{Field, Layout, Packed};

/// The largest group that is sorted in an array.
const SMALL: usize = 32;

/// Sorts the groups of like pieces. Codes must compare as their values do.
pub(crate) struct Sorter {
    groups: Vec<Group>,
    /// For each word of a state, for each bit of it, the group whose field holds it, and that group's
    /// bits of the word.
    owners: Vec<[(u32, u64); 64]>,
    /// For each word, the bits of all the groups.
    masks: Vec<u64>,
}

enum Group {
    /// A few pieces that have nothing but a cell.
    Bare(Vec<Field>),
    /// For each piece: the field of its cell, then those of its variables.
    Laden(Vec<Vec<Field>>),
}

impl Sorter {
    /// `groups` has, for each piece of each group, its variables in `layout`.
    pub fn new<Index: Copy + TryInto<usize>>(layout: &Layout, groups: &[Vec<Vec<Index>>]) -> Self {
        let field = |&variable: &Index| Some(layout.variables[variable.try_into().ok()?].field);
        let words = if groups.is_empty() { 0 } else { layout.words() };
        let mut sorter = Self {
            groups: Vec::new(),
            owners: vec![[(0, 0); 64]; words],
            masks: vec![0; words],
        };
        for (number, group) in (0..).zip(groups) {
            let pieces: Vec<Vec<Field>> = group
                .iter()
                .map(|piece| piece.iter().filter_map(field).collect())
                .collect();
            let mut masks = vec![0; words];
            for field in pieces.iter().flatten() {
                masks[usize::from(field.word)] |= field.mask << field.shift;
            }
            for (word, mask) in masks.into_iter().enumerate().filter(|&(_, mask)| mask != 0) {
                sorter.masks[word] |= mask;
                for bit in (0..64).filter(|bit| mask >> bit & 1 == 1) {
                    sorter.owners[word][bit] = (number, mask);
                }
            }
            sorter
                .groups
                .push(match group[0].len() == 1 && group.len() <= SMALL {
                    true => Group::Bare(pieces.concat()),
                    false => Group::Laden(pieces),
                });
        }
        sorter
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    #[inline(always)]
    pub fn sort<const W: usize>(&self, state: &mut Packed<W>) {
        self.groups.iter().for_each(|group| group.sort(state));
    }

    pub fn is_sorted<const W: usize>(&self, state: &Packed<W>) -> bool {
        let mut sorted = *state;
        self.sort(&mut sorted);
        sorted == *state
    }

    /// Sorts only the groups that differ from those of `sorted`.
    pub fn sort_changes<const W: usize>(&self, state: &mut Packed<W>, sorted: &Packed<W>) {
        for (word, (owners, mask)) in self.owners.iter().zip(&self.masks).enumerate().take(W) {
            let mut changes = (state.0[word] ^ sorted.0[word]) & mask;
            while changes != 0 {
                let (group, bits) = owners[changes.trailing_zeros() as usize];
                self.groups[group as usize].sort(state);
                changes &= !bits;
            }
        }
    }
}

impl Group {
    #[inline(always)]
    fn sort<const W: usize>(&self, state: &mut Packed<W>) {
        match self {
            Self::Bare(cells) => {
                let in_order = |pair: &[Field]| pair[0].get(state) <= pair[1].get(state);
                if !cells.windows(2).all(in_order) {
                    sort_cells(cells, state);
                }
            }
            Self::Laden(pieces) => sort_pieces(pieces, state),
        }
    }
}

fn sort_cells<const W: usize>(cells: &[Field], state: &mut Packed<W>) {
    let mut codes = [0; SMALL];
    for (count, field) in cells.iter().enumerate() {
        // Each code sinks into place with no branch, as few could be predicted.
        let mut code = field.get(state);
        for earlier in &mut codes[..count] {
            (*earlier, code) = (code.min(*earlier), code.max(*earlier));
        }
        codes[count] = code;
    }
    for (field, code) in cells.iter().zip(codes) {
        field.set(state, code);
    }
}

/// An insertion sort, since a move seldom displaces more than one piece.
fn sort_pieces<const W: usize>(group: &[Vec<Field>], state: &mut Packed<W>) {
    for last in 1..group.len() {
        for pair in group[..=last].windows(2).rev() {
            let read = |field: &Field| field.get(state);
            if pair[0].iter().map(read).le(pair[1].iter().map(read)) {
                break;
            }
            for (a, b) in pair[0].iter().zip(&pair[1]) {
                let (first, second) = (a.get(state), b.get(state));
                a.set(state, second);
                b.set(state, first);
            }
        }
    }
}
