//! A function of a packed state that is the union of a part for each variable, worked out a byte at a time.

use super::{Field, Packed};
use std::ops::BitOr;

/// The most bits of neighbouring variables that are looked up together.
const RUN_BITS: u32 = 8;

/// The function's value, and each part of it, is `width` numbers.
pub(crate) struct RunTables<T> {
    width: usize,
    /// Runs of a state's bits, each with a part for each value of the run.
    runs: Vec<(Field, Vec<T>)>,
}

impl<T: Copy + Default + BitOr<Output = T>> RunTables<T> {
    pub fn new(width: usize) -> Self {
        let runs = Vec::new();
        Self { width, runs }
    }

    /// Adds a variable. `write` is given each code that its field can hold, and fills in a part of zeros.
    pub fn add(&mut self, field: Field, mut write: impl FnMut(usize, &mut [T])) {
        let mut parts = vec![T::default(); (field.mask as usize + 1) * self.width];
        for (code, part) in parts.chunks_mut(self.width).enumerate() {
            write(code, part);
        }
        let has_room = |(run, _): &&mut (Field, Vec<T>)| {
            let bits = run.mask.count_ones();
            let is_next =
                run.word == field.word && u32::from(run.shift) + bits == u32::from(field.shift);
            field.mask == 0 || is_next && bits + field.mask.count_ones() <= RUN_BITS
        };
        let Some((run, lower)) = self.runs.last_mut().filter(has_room) else {
            return self.runs.push((field, parts));
        };
        let mut joined = Vec::with_capacity(lower.len() * (field.mask as usize + 1));
        for high in parts.chunks(self.width) {
            for low in lower.chunks(self.width) {
                joined.extend(low.iter().zip(high).map(|(&low, &high)| low | high));
            }
        }
        run.mask |= field.mask << run.mask.count_ones();
        *lower = joined;
    }

    /// `WIDTH` is the width that it was made with.
    #[inline(always)]
    pub fn at<const WIDTH: usize, const W: usize>(&self, state: &Packed<W>) -> [T; WIDTH] {
        debug_assert_eq!(WIDTH, self.width);
        let nothing = [T::default(); WIDTH];
        self.runs.iter().fold(nothing, |union, (run, parts)| {
            let part = &parts.as_chunks::<WIDTH>().0[run.get(state) as usize];
            std::array::from_fn(|place| union[place] | part[place])
        })
    }

    pub fn bytes(&self) -> usize {
        let parts = self.runs.iter().map(|(_, parts)| size_of_val(&parts[..]));
        parts.sum()
    }
}
