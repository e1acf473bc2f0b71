//! The canonical form of a packed state: interchangeable pieces in sorted order.

use super::{Field, Layout, Packed};
use std::hint::select_unpredictable;

/// The largest groups that are sorted in registers, and in an array.
const FEW: usize = 4;
const SMALL: usize = 32;

/// Sorts the groups of like pieces. Codes must compare as their values do.
pub(crate) struct Sorter {
    groups: Vec<Group>,
    /// For each word of a state, for each bit of it, the group whose field holds it, and that group's
    /// bits of the word.
    owners: Vec<[(u32, u64); 64]>,
    /// For each word, the bits of all the groups.
    masks: Vec<u64>,
    /// The groups again, if each is a few bare cells and a state has at most two words.
    few: Option<Vec<Few>>,
}

/// The cells of a small group, after as many empty fields as it lacks; and all its bits.
struct Few {
    cells: [Field; FEW],
    bits: u128,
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
            few: None,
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
        if words <= 2 {
            sorter.few = sorter.groups.iter().map(Few::new).collect();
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

    /// A state in sorted form. Only the groups that differ from those of `sorted` are looked at.
    #[inline(always)]
    pub fn sorted_changes<const W: usize>(
        &self,
        state: Packed<W>,
        sorted: &Packed<W>,
    ) -> Packed<W> {
        let (1 | 2, Some(few)) = (W, &self.few) else {
            let mut state = state;
            self.sort_changes(&mut state, sorted);
            return state;
        };
        let both = |words: &[u64]| match *words {
            [low, high] => u128::from(high) << 64 | u128::from(low),
            _ => u128::from(words.first().copied().unwrap_or(0)),
        };
        let mut words = both(&state.0);
        let mut changes = (words ^ both(&sorted.0)) & both(&self.masks);
        while changes != 0 {
            let bit = changes.trailing_zeros() as usize;
            let group = &few[self.owners[bit / 64][bit % 64].0 as usize];
            (words, changes) = (group.sorted(words), changes & !group.bits);
        }
        Packed(std::array::from_fn(|word| {
            (words >> (64 * (word % 2))) as u64
        }))
    }

    fn sort_changes<const W: usize>(&self, state: &mut Packed<W>, sorted: &Packed<W>) {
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

impl Few {
    fn new(group: &Group) -> Option<Self> {
        let Group::Bare(fields) = group else {
            return None;
        };
        let mut cells = [Field::default(); FEW];
        cells[FEW.checked_sub(fields.len())?..].copy_from_slice(fields);
        let bits = |field: &Field| u128::from(field.mask << field.shift) << (64 * field.word);
        let bits = fields.iter().map(bits).sum();
        Some(Self { cells, bits })
    }

    /// The order of a group that has just changed cannot be predicted, so this has no branch.
    #[inline(always)]
    fn sorted(&self, words: u128) -> u128 {
        let (mut low, mut high) = (words as u64, (words >> 64) as u64);
        let [first, second, third, fourth] = &self.cells;
        let read = |field: &Field| {
            select_unpredictable(field.word == 0, low, high) >> field.shift & field.mask
        };
        let old = (read(first), read(second), read(third), read(fourth));
        let ordered = |a: u64, b: u64| (a.min(b), a.max(b));
        let ((a, b), (c, d)) = (ordered(old.0, old.1), ordered(old.2, old.3));
        let ((a, c), (b, d)) = (ordered(a, c), ordered(b, d));
        let (b, c) = ordered(b, c);
        let mut flip = |field: &Field, flips: u64| {
            let flips = flips << field.shift;
            let low_flips = select_unpredictable(field.word == 0, flips, 0);
            (low, high) = (low ^ low_flips, high ^ flips ^ low_flips);
        };
        flip(first, old.0 ^ a);
        flip(second, old.1 ^ b);
        flip(third, old.2 ^ c);
        flip(fourth, old.3 ^ d);
        u128::from(high) << 64 | u128::from(low)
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
