//! A flood at one pace on sets of places, a whole layer at a time.
//!
//! It serves a walker who may step onto a place unless some bits of the state are set, as they are
//! where a crate stands. The few bits that are set then tell which places are barred, and at which an
//! event might apply. No other place is looked at.

use super::narrow::Narrow;
use super::wide::Wide;
use super::{MacroMoves, Segment};
use crate::bits::set_bits;
use crate::model::state::Packed;
use crate::search::Fault;

pub(super) enum Layers {
    Narrowest(Narrow<2>),
    Narrow(Narrow<4>),
    Wide(Box<Wide>),
}

/// A walker's places, as either flood needs them.
pub(super) struct Map {
    /// For each place, those that a plain step leads to.
    pub neighbours: Vec<Vec<u32>>,
    /// The places at which something may happen in any state.
    pub eventful: Vec<u32>,
    /// For each bit of a state, what it means when it is set.
    pub meanings: Vec<Meaning<Vec<u32>>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Meaning<Places> {
    pub barred: Places,
    pub eventful: Places,
}

impl Layers {
    /// Nothing unless all plain steps onto a place need the same bits to be clear.
    pub fn new(walks: &MacroMoves, words: usize) -> Option<Self> {
        (walks.stops.len() <= Wide::MOST_PLACES).then_some(())?;
        Map::new(walks, words).map(Self::of)
    }

    fn of(map: Map) -> Self {
        match map.neighbours.len() {
            0..=128 => Self::Narrowest(Narrow::new(&map)),
            129..=256 => Self::Narrow(Narrow::new(&map)),
            _ => Self::Wide(Box::new(Wide::new(map))),
        }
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
        match self {
            Self::Narrowest(narrow) => narrow.flood(&state.0, source, visit),
            Self::Narrow(narrow) => narrow.flood(&state.0, source, visit),
            Self::Wide(wide) => wide.flood(&state.0, source, &mut visit),
        }
    }
}

impl Map {
    fn new(walks: &MacroMoves, words: usize) -> Option<Self> {
        let count = walks.stops.len();
        let mut map = Self {
            neighbours: vec![Vec::new(); count],
            eventful: Vec::new(),
            meanings: vec![Meaning::default(); 64 * words],
        };
        let bit_of = |segment: &Segment, bit: usize| 64 * usize::from(segment.word) + bit;
        let mut bars = vec![None; count];
        for (place, stop) in (0..).zip(&walks.stops) {
            for step in walks.plain_steps(stop) {
                let bar = (step.word, step.mask);
                match bars[step.to as usize].replace(bar) {
                    _ if step.value != 0 => return None,
                    Some(earlier) if earlier != bar => return None,
                    Some(_) => {}
                    None => set_bits(step.mask)
                        .for_each(|bit| map.meanings[bit_of(step, bit)].barred.push(step.to)),
                }
                map.neighbours[place as usize].push(step.to);
            }
            map.eventful.extend(stop.may_win.then_some(place));
            for event in walks.events(stop) {
                match event.value {
                    0 => map.eventful.push(place),
                    set => map.meanings[bit_of(event, set.trailing_zeros() as usize)]
                        .eventful
                        .push(place),
                }
            }
        }
        Some(map)
    }

    /// For each word of a state, the bits that mean something.
    pub fn telling_bits(&self) -> Vec<u64> {
        let tells = |meaning: &Meaning<Vec<u32>>| {
            !meaning.barred.is_empty() || !meaning.eventful.is_empty()
        };
        let bits = |meanings: &[Meaning<_>]| {
            meanings
                .iter()
                .rev()
                .fold(0, |bits, meaning| bits << 1 | u64::from(tells(meaning)))
        };
        self.meanings.chunks(64).map(bits).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::VecDeque;

    #[test]
    fn it_visits_the_eventful_places_as_a_plain_flood_does() {
        let (mut rng, mut visits) = (fastrand::Rng::with_seed(1), 0);
        for round in 0..300 {
            let (count, width) = (
                rng.u32(100..=[128, 256, Wide::MOST_PLACES as u32][round % 3]),
                rng.u32(2..90),
            );
            let near = |place: u32| {
                let steps = [1, count - 1, width, count - width, rng.u32(..count)]
                    .map(|step| (place + step) % count);
                let kept = steps
                    .into_iter()
                    .zip([90, 90, 80, 80, 1])
                    .filter(|&(_, percent)| rng.u8(..100) < percent);
                kept.map(|(target, _)| target).collect()
            };
            let neighbours: Vec<Vec<u32>> = (0..count).map(near).collect();
            let mut some = |most| {
                (0..rng.usize(..most))
                    .map(|_| rng.u32(..count))
                    .collect::<Vec<_>>()
            };
            let meanings: Vec<_> = (0..64)
                .map(|_| Meaning {
                    barred: some(3),
                    eventful: some(4),
                })
                .collect();
            let (always, state, source) = (some(5), rng.u64(..), rng.u32(..count));
            let goes_on = |place: u32| !place.is_multiple_of(3);

            let means = |list: fn(&Meaning<Vec<u32>>) -> &Vec<u32>, place| {
                set_bits(state).any(|bit| list(&meanings[bit]).contains(&place))
            };
            let (mut expected, mut seen) = (Vec::new(), vec![false; count as usize]);
            let mut queue = VecDeque::from([(0, source)]);
            while let Some((steps, place)) = queue.pop_front() {
                if std::mem::replace(&mut seen[place as usize], true)
                    || steps > 0 && means(|meaning| &meaning.barred, place)
                {
                    continue;
                }
                let is_eventful =
                    always.contains(&place) || means(|meaning| &meaning.eventful, place);
                expected.extend(is_eventful.then_some((steps, place)));
                if !is_eventful || goes_on(place) {
                    queue.extend(
                        neighbours[place as usize]
                            .iter()
                            .map(|&next| (steps + 1, next)),
                    );
                }
            }
            expected.sort_unstable();

            let map = Map {
                neighbours,
                eventful: always,
                meanings,
            };
            let mut found = Vec::new();
            let flooded = Layers::of(map).flood(&Packed([state]), source, |place, steps| {
                found.push((steps, place));
                Ok(goes_on(place))
            });
            assert!(flooded.is_ok());
            assert_eq!(found, expected);
            visits += found.len();
        }
        assert!(visits > 4000, "{visits}");
    }
}
