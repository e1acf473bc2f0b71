//! The operators that are worth trying in each state of a batch.
//!
//! How many there are for one state cannot be predicted, so this seldom branches on it.

use super::generator::Wide;
use super::{Generator, LANES, Lanes, MovePruning};
use crate::model::state::Packed;
use crate::search::Nodes;

/// So many bits of a word are listed whether it has them or not.
const AT_ONCE: usize = 3;

/// The place of a state in its batch, and a position of the generator.
#[derive(Clone, Copy, Default)]
pub(super) struct Match(u64);

impl Match {
    #[inline(always)]
    fn new(place: usize, position: usize) -> Self {
        Self((place as u64) << 32 | position as u64)
    }

    #[inline(always)]
    pub fn place(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline(always)]
    pub fn position(self) -> usize {
        self.0 as u32 as usize
    }
}

/// A match, and a bit for each of the 64 positions from there on.
type Word = (Match, u64);

/// Working memory. Its lists are kept at their longest, and only their beginnings are in use.
#[derive(Default)]
pub(crate) struct Matches {
    pub operators: Vec<u32>,
    /// For each run of positions, and each state.
    held: Vec<Lanes>,
    words: Vec<Word>,
    found: Vec<Match>,
}

impl Matches {
    /// In the order of the states.
    #[inline(never)]
    pub(super) fn find<const W: usize>(
        &mut self,
        generator: &Generator,
        pruning: Option<&MovePruning>,
        parents: &Nodes<Packed<W>>,
    ) -> &mut [Match] {
        if let Some(wides) = generator.as_wide() {
            let count = self.find_wide(wides, pruning, parents);
            return self.list(count);
        }
        let mut count = 0;
        for (place, state) in parents.nodes.iter().enumerate() {
            let hint = parents.hints.get(place).copied().unwrap_or(0);
            let among = pruning.map(|pruning| pruning.after(hint).as_flattened());
            generator.each_word(state, |first, held| {
                let held = among.map_or(held, |among| held & bits_from(among, first));
                room(&mut self.words, count + 1)[count] = (Match::new(place, first), held);
                count += usize::from(held != 0);
            });
        }
        self.list(count)
    }

    /// Fills `words`, for a generator that is nothing but `wides`, and counts them.
    #[inline(never)]
    fn find_wide<const W: usize>(
        &mut self,
        wides: &[Wide],
        pruning: Option<&MovePruning>,
        Nodes { nodes, hints }: &Nodes<Packed<W>>,
    ) -> usize {
        let length = nodes.len() * wides.len();
        let held = &mut room(&mut self.held, length)[..length];
        match pruning.filter(|_| !hints.is_empty()) {
            None => held.fill([u64::MAX; LANES]),
            Some(pruning) => pruning.after_each(hints, held),
        }
        for (wide, run) in wides.iter().zip(held.chunks_mut(nodes.len().max(1))) {
            wide.sift(nodes, run);
        }
        let words = room(&mut self.words, length * LANES);
        let mut count = 0;
        for place in 0..nodes.len() {
            for run in 0..wides.len() {
                let (lanes, first) = (held[run * nodes.len() + place], run * LANES * 64);
                let (free, mut kept) = (&mut words[count..count + LANES], 0);
                for (lane, bits) in lanes.into_iter().enumerate() {
                    free[kept % LANES] = (Match::new(place, first + lane * 64), bits);
                    kept += usize::from(bits != 0);
                }
                count += kept;
            }
        }
        count
    }

    /// Makes a match of each bit of the first `count` words, none of which is empty.
    #[inline(never)]
    fn list(&mut self, count: usize) -> &mut [Match] {
        let mut listed = 0;
        for &(Match(first), mut bits) in &self.words[..count] {
            loop {
                let end = listed + AT_ONCE;
                for found in &mut room(&mut self.found, end)[listed..end] {
                    *found = Match(first + u64::from((bits | 1 << 63).trailing_zeros()));
                    listed += usize::from(bits != 0);
                    bits &= bits.wrapping_sub(1);
                }
                if bits == 0 {
                    break;
                }
            }
        }
        &mut self.found[..listed]
    }
}

/// The whole of a list, once it is at least so long.
#[inline(always)]
fn room<T: Clone + Default>(list: &mut Vec<T>, length: usize) -> &mut [T] {
    if list.len() < length {
        list.resize(2 * length, T::default());
    }
    list
}

/// The 64 bits of a set from some bit on.
#[inline(always)]
fn bits_from(words: &[u64], first: usize) -> u64 {
    let next = words.get(first / 64 + 1).copied().unwrap_or(0);
    ((u128::from(next) << 64 | u128::from(words[first / 64])) >> (first % 64)) as u64
}
