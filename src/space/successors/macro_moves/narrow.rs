//! A [flood by layers](super::layers) over so few places that a set of them stays in registers.

use super::layers::{Map, Meaning};
use crate::bits::set_bits;
use crate::search::Fault;

/// A bit for each place.
type Places<const K: usize> = [u64; K];

/// For up to `64 * K` places.
pub(super) struct Narrow<const K: usize> {
    /// For each byte of a set of places, and each value of it: the neighbours of those places.
    neighbours: Vec<[Places<K>; 256]>,
    eventful: Places<K>,
    /// For each word of a state: the bits that matter, and what each means when it is set.
    words: Vec<(u64, [Meaning<Places<K>>; 64])>,
}

#[inline(always)]
fn combined<const K: usize>(
    a: Places<K>,
    b: Places<K>,
    function: impl Fn(u64, u64) -> u64,
) -> Places<K> {
    std::array::from_fn(|word| function(a[word], b[word]))
}

#[inline(always)]
fn union<const K: usize>(a: Places<K>, b: Places<K>) -> Places<K> {
    combined(a, b, |a, b| a | b)
}

#[inline(always)]
fn without<const K: usize>(a: Places<K>, b: Places<K>) -> Places<K> {
    combined(a, b, |a, b| a & !b)
}

#[inline(always)]
fn is_empty<const K: usize>(set: Places<K>) -> bool {
    set.iter().fold(0, |bits, word| bits | word) == 0
}

#[inline(always)]
fn only<const K: usize>(place: u32) -> Places<K> {
    std::array::from_fn(|word| u64::from(place as usize / 64 == word) << (place % 64))
}

impl<const K: usize> Narrow<K> {
    pub fn new(map: &Map) -> Self {
        let set = |places: &Vec<u32>| places.iter().map(|&place| only(place)).fold([0; K], union);
        let of_word = |meanings: &[Meaning<_>]| {
            std::array::from_fn(|bit| Meaning {
                barred: set(&meanings[bit].barred),
                eventful: set(&meanings[bit].eventful),
            })
        };
        let of_byte = |neighbours: &[Vec<u32>]| {
            let mut table = [[0; K]; 256];
            for (bit, added) in neighbours.iter().map(set).enumerate() {
                for lower in 0..1 << bit {
                    table[1 << bit | lower] = union(table[lower], added);
                }
            }
            table
        };
        Self {
            neighbours: map.neighbours.chunks(8).map(of_byte).collect(),
            eventful: set(&map.eventful),
            words: map
                .telling_bits()
                .into_iter()
                .zip(map.meanings.chunks(64).map(of_word))
                .collect(),
        }
    }

    #[inline(always)]
    pub fn flood(
        &self,
        state: &[u64],
        source: u32,
        mut visit: impl FnMut(u32, u32) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        // A place is closed if it is barred, or has been in a layer.
        let (mut closed, mut eventful) = ([0; K], self.eventful);
        for (word, (bits, meanings)) in state.iter().zip(&self.words) {
            for bit in set_bits(word & bits) {
                closed = union(closed, meanings[bit % 64].barred);
                eventful = union(eventful, meanings[bit % 64].eventful);
            }
        }
        let mut layer = only(source);
        for steps in 0.. {
            closed = union(closed, layer);
            let mut busy = combined(layer, eventful, |a, b| a & b);
            while let Some(word) = busy.iter().position(|&bits| bits != 0) {
                let place = 64 * word as u32 + busy[word].trailing_zeros();
                busy = without(busy, only(place));
                if !visit(place, steps)? {
                    layer = without(layer, only(place));
                }
            }
            let bytes = layer.map(u64::to_le_bytes);
            let parts = self.neighbours.iter().zip(bytes.as_flattened());
            let next = parts.fold([0; K], |next, (table, &byte)| {
                union(next, table[usize::from(byte)])
            });
            layer = without(next, closed);
            if is_empty(layer) || is_empty(without(eventful, closed)) {
                break;
            }
        }
        Ok(())
    }
}
