//! A flood at one pace on sets of places, a whole layer at a time.
//!
//! It serves a walker with few places, who may step onto a place unless some bits of the state are
//! set, as they are where a crate stands. The few bits that are set then tell which places are
//! barred, and at which an event might apply. No other place is looked at.

use super::{MacroMoves, Segment};
use crate::model::state::Packed;
use crate::search::Fault;

/// A bit for each place.
type Places = u128;

pub(super) struct Layers {
    /// For each place, those that a plain step leads to.
    neighbours: Vec<Places>,
    /// The places at which something may happen in any state.
    eventful: Places,
    /// For each word of a state: the bits that matter, and what each means when it is set.
    words: Vec<(u64, [Meaning; 64])>,
}

#[derive(Clone, Copy, Default)]
struct Meaning {
    barred: Places,
    eventful: Places,
}

impl Layers {
    /// Nothing unless the places are few, and all plain steps onto one need the same bits to be clear.
    pub fn new(walks: &MacroMoves, words: usize) -> Option<Self> {
        let count = walks.stops.len();
        if count > Places::BITS as usize {
            return None;
        }
        let mut layers = Self {
            neighbours: vec![0; count],
            eventful: 0,
            words: vec![(0, [Meaning::default(); 64]); words],
        };
        let mut bars = vec![None; count];
        for (place, stop) in walks.stops.iter().enumerate() {
            for step in walks.plain_steps(stop) {
                let bar = (step.word, step.mask);
                if step.value != 0 || *bars[step.to as usize].get_or_insert(bar) != bar {
                    return None;
                }
                layers.neighbours[place] |= 1 << step.to;
                for bit in (0..64).filter(|bit| step.mask >> bit & 1 == 1) {
                    layers.meaning(step, bit).barred |= 1 << step.to;
                }
            }
            layers.eventful |= Places::from(stop.may_win) << place;
            for event in walks.events(stop) {
                match event.value {
                    0 => layers.eventful |= 1 << place,
                    set => layers.meaning(event, set.trailing_zeros()).eventful |= 1 << place,
                }
            }
        }
        Some(layers)
    }

    fn meaning(&mut self, segment: &Segment, bit: u32) -> &mut Meaning {
        let (bits, meanings) = &mut self.words[usize::from(segment.word)];
        *bits |= 1 << bit;
        &mut meanings[bit as usize]
    }

    /// Calls `visit` with each place in reach at which something may happen, and its number of steps
    /// from `source`. That says whether walks go on from there.
    #[inline(always)]
    pub fn flood<const W: usize>(
        &self,
        state: &Packed<W>,
        source: u32,
        mut visit: impl FnMut(u32, u32) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        let (mut unseen, mut eventful) = (Places::MAX, self.eventful);
        for (word, (bits, meanings)) in state.0.iter().zip(&self.words) {
            for bit in members(word & bits) {
                unseen &= !meanings[bit % 64].barred;
                eventful |= meanings[bit % 64].eventful;
            }
        }
        let mut layer: Places = 1 << source;
        for steps in 0.. {
            unseen &= !layer;
            let mut busy = layer & eventful;
            while busy != 0 {
                let place = busy.trailing_zeros();
                busy &= busy - 1;
                if !visit(place, steps)? {
                    layer &= !(1 << place);
                }
            }
            let near = members(layer as u64).fold(0, |all, place| all | self.neighbours[place]);
            let far = members((layer >> 64) as u64);
            layer = far.fold(near, |all, place| all | self.neighbours[64 + place]) & unseen;
            if layer == 0 || unseen & eventful == 0 {
                break;
            }
        }
        Ok(())
    }
}

/// The numbers of the bits that are set.
#[inline(always)]
fn members(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
