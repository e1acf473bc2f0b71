//! A [flood by layers](super::layers) over many places, 64 at a time.
//!
//! Places are numbered row by row, so the steps in one direction mostly add one amount to their
//! numbers. All the steps from one word of a layer that do so are a single shift.

use super::layers::{Map, Meaning};
use crate::bits::set_bits;
use crate::search::Fault;

const WORDS: usize = 32;

/// A bit for each place.
type Places = [u64; WORDS];

pub(super) struct Wide {
    /// For each word of a set of places.
    strides: Vec<Vec<Stride>>,
    /// The most words that a step goes forwards or back.
    reach: usize,
    eventful: Places,
    telling_bits: Vec<u64>,
    meanings: Vec<Meaning<Vec<u32>>>,
}

/// Steps from some places of one word to those of another, which all add the same amount.
struct Stride {
    sources: u64,
    rotation: u32,
    target_word: u32,
}

fn add(set: &mut Places, places: &[u32]) {
    places
        .iter()
        .for_each(|&place| set[place as usize / 64 % WORDS] |= 1 << (place % 64));
}

impl Wide {
    pub const MOST_PLACES: usize = 64 * WORDS;

    pub fn new(map: Map) -> Self {
        let (mut strides, mut reach) = (Vec::new(), 0);
        for (word, neighbours) in map.neighbours.chunks(64).enumerate() {
            let mut of_word: Vec<Stride> = Vec::new();
            for (bit, targets) in (0..).zip(neighbours) {
                for &target in targets {
                    let (rotation, target_word) = (target.wrapping_sub(bit) % 64, target / 64);
                    reach = reach.max(word.abs_diff(target_word as usize));
                    match of_word
                        .iter_mut()
                        .find(|old| (old.rotation, old.target_word) == (rotation, target_word))
                    {
                        Some(old) => old.sources |= 1 << bit,
                        None => of_word.push(Stride {
                            sources: 1 << bit,
                            rotation,
                            target_word,
                        }),
                    }
                }
            }
            strides.push(of_word);
        }
        let mut eventful = [0; WORDS];
        add(&mut eventful, &map.eventful);
        Self {
            strides,
            reach,
            eventful,
            telling_bits: map.telling_bits(),
            meanings: map.meanings,
        }
    }

    pub fn flood(
        &self,
        state: &[u64],
        source: u32,
        visit: &mut dyn FnMut(u32, u32) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        // A place is closed if it is barred, or has been in a layer.
        let (mut closed, mut eventful) = ([0; WORDS], self.eventful);
        for ((word, bits), meanings) in state
            .iter()
            .zip(&self.telling_bits)
            .zip(self.meanings.chunks(64))
        {
            for bit in set_bits(word & bits) {
                add(&mut closed, &meanings[bit].barred);
                add(&mut eventful, &meanings[bit].eventful);
            }
        }
        let (count, first) = (self.strides.len(), source as usize / 64);
        closed[first] &= !(1 << (source % 64));
        let mut awaited: u32 = (0..count)
            .map(|word| (eventful[word] & !closed[word]).count_ones())
            .sum();
        let (mut layers, mut words) = ([[0; WORDS]; 2], first..first + 1);
        let [mut layer, mut next] = layers.each_mut();
        add(layer, &[source]);
        for steps in 0.. {
            let (mut lowest, mut highest) = (count, 0);
            for word in words {
                let mut places = std::mem::take(&mut layer[word % WORDS]) & !closed[word % WORDS];
                if places == 0 {
                    continue;
                }
                closed[word % WORDS] |= places;
                for bit in set_bits(places & eventful[word % WORDS]) {
                    awaited -= 1;
                    if !visit((64 * word + bit) as u32, steps)? {
                        places &= !(1 << bit);
                    }
                }
                for stride in &self.strides[word] {
                    next[stride.target_word as usize % WORDS] |=
                        (places & stride.sources).rotate_left(stride.rotation);
                }
                (lowest, highest) = (lowest.min(word), word);
            }
            if awaited == 0 || lowest > highest {
                break;
            }
            words = lowest.saturating_sub(self.reach)..count.min(highest + self.reach + 1);
            std::mem::swap(&mut layer, &mut next);
        }
        Ok(())
    }
}
