//! A pattern's operators, run backwards on the indices of its table.
//!
//! Where costs are shared out, most moves of the pivot are free in most patterns. So all the
//! places that it can walk from are settled together, with one match for them all.

use crate::model::state::{Layout, Packed};
use crate::space::successors::{Generator, imprint};
use crate::task::{Literal, allow, fixed};
use rustc_hash::FxHashMap;

/// The most regions that are remembered.
const MOST_REGIONS: usize = 1 << 18;

/// An operator run backwards in a projection.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reverse {
    pub after: Vec<Literal>,
    /// What the changed variables were before.
    pub before: Vec<Literal>,
    pub cost: u8,
}

impl Reverse {
    /// If it is free and changes only the first variable: that one's codes after and before.
    fn as_walk(&self) -> Option<(u32, u32)> {
        let is_walk = self.cost == 0 && self.before.len() == 1;
        fixed(&self.after, 0)
            .zip(fixed(&self.before, 0))
            .filter(|_| is_walk)
    }
}

/// A **row** is the indices that differ only in the bits of `walker`.
pub(super) struct Regression {
    /// The bits of the first variable, if it has free walks and at most 64 codes; otherwise none.
    walker: u32,
    /// For each position: the walker's code after, and a bit for its code before.
    walks: (Generator, Vec<(u32, u64)>),
    others: (Generator, Vec<Undo>),
    /// Many rows allow the same walks. For each such set: where its regions begin.
    firsts: FxHashMap<u64, u32>,
    /// The region of each code of the walker, or 0 until it is needed.
    regions: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Undo {
    /// The codes of the walker that it can follow.
    codes: u64,
    kept: u32,
    before: u32,
    cost: u8,
}

impl Regression {
    pub fn new(layout: &Layout, reverses: &[Reverse]) -> Self {
        let mask = layout.variables[0].field.mask as u32;
        let has_walker = mask < 64 && reverses.iter().any(|reverse| reverse.as_walk().is_some());
        let walker = if has_walker { mask } else { 0 };
        let (walks, others): (Vec<_>, Vec<_>) = reverses
            .iter()
            .partition(|reverse| has_walker && reverse.as_walk().is_some());
        let generator = |reverses: &[&Reverse]| {
            Generator::new(layout, reverses.len(), |index| {
                let after = &reverses[index].after;
                &after[after.partition_point(|literal| has_walker && literal.variable == 0)..]
            })
        };
        let undo = |reverse: &Reverse| {
            let (mut changed, mut before) = ([0], [0]);
            imprint(layout, &reverse.before, &mut changed, &mut before);
            let codes = (0..=walker).filter(|&code| !has_walker || allow(&reverse.after, 0, code));
            Undo {
                codes: codes.fold(0, |codes, code| codes | 1 << code),
                kept: !changed[0] as u32,
                before: before[0] as u32,
                cost: reverse.cost,
            }
        };
        let (of_walks, of_others) = (generator(&walks), generator(&others));
        let steps = of_walks
            .members
            .iter()
            .filter_map(|&index| walks[index as usize].as_walk());
        let steps = steps.map(|(after, before)| (after, 1 << before)).collect();
        let undoes = of_others
            .members
            .iter()
            .map(|&index| undo(others[index as usize]))
            .collect();
        Self {
            walker,
            walks: (of_walks, steps),
            others: (of_others, undoes),
            firsts: FxHashMap::default(),
            regions: Vec::new(),
        }
    }

    /// A bit for each code of the walker from which it can get to `code` for nothing.
    #[inline]
    fn region(&mut self, row: &Packed<1>, code: u32) -> u64 {
        let ((generator, steps), regions) = (&self.walks, &mut self.regions);
        let place = generator
            .summary(row)
            .filter(|_| regions.len() < MOST_REGIONS)
            .map(|walks| {
                let first = self.firsts.entry(walks).or_insert_with(|| {
                    let first = regions.len();
                    regions.resize(first + self.walker as usize + 1, 0);
                    first as u32
                });
                (*first + code) as usize
            });
        if let Some(known @ 1..) = place.map(|place| regions[place]) {
            return known;
        }
        let (mut sources, mut region, mut pending) = ([0; 64], 1 << code, 1_u64 << code);
        generator.each(row, |position| {
            sources[steps[position].0 as usize] |= steps[position].1
        });
        while pending != 0 {
            let new = sources[pending.trailing_zeros() as usize] & !region;
            region |= new;
            pending = pending & (pending - 1) | new;
        }
        place.into_iter().for_each(|place| regions[place] = region);
        region
    }

    /// Does the work that [`fill`](super::fill::fill) asks for.
    #[inline]
    pub fn predecessors(&mut self, state: u32, settled: u64, steps: &mut Vec<(u32, u8)>) -> u64 {
        let row = state & !self.walker;
        let packed = Packed([row.into()]);
        let region = if self.walker == 0 {
            1
        } else {
            self.region(&packed, state - row) & !(settled >> (row % 64))
        };
        let (generator, undoes) = &self.others;
        generator.each(&packed, |position| {
            let Undo {
                codes,
                kept,
                before,
                cost,
            } = undoes[position];
            let mut codes = codes & region;
            // There is seldom more than one code, and whether there is one cannot be predicted.
            loop {
                steps.push(((row | codes.trailing_zeros()) & kept | before, cost));
                steps.truncate(steps.len() - usize::from(codes == 0));
                codes &= codes.wrapping_sub(1);
                if codes == 0 {
                    break;
                }
            }
        });
        region << (row % 64)
    }
}
