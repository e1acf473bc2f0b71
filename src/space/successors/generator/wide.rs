//! Up to 256 conjunctions of small variables, tested all together by a few look-ups.

use crate::model::state::{Field, Layout, Packed};
use crate::task::Literal;

pub(crate) const LANES: usize = 4;
/// The bits of a state that one look-up covers. No variable may have more.
pub(super) const WINDOW_BITS: u32 = 6;
const WINDOW: usize = 1 << WINDOW_BITS;

/// A bit for each conjunction.
pub(crate) type Lanes = [u64; LANES];

#[derive(Debug)]
pub(crate) struct Wide {
    all: Lanes,
    windows: Vec<Window>,
}

/// Some bits of a state, and for each value of them the conjunctions that it allows.
#[derive(Debug)]
struct Window {
    word: u16,
    shift: u8,
    allowed: [Lanes; WINDOW],
}

#[inline(always)]
fn both(a: Lanes, b: &Lanes) -> Lanes {
    std::array::from_fn(|lane| a[lane] & b[lane])
}

impl Wide {
    pub(super) fn new<'a>(
        layout: &Layout,
        conjunctions: impl Iterator<Item = &'a [Literal]>,
    ) -> Self {
        // For each variable that is tested: where the conjunctions that each code allows begin.
        let (mut firsts, mut by_code) = (vec![None; layout.variables.len()], Vec::new());
        let codes = |variable: u32| layout.variables[variable as usize].field.mask as usize + 1;
        let mut all = [0; LANES];
        for (position, literals) in conjunctions.enumerate() {
            let (lane, bit) = (position / 64, 1 << (position % 64));
            all[lane] |= bit;
            for literal in literals {
                let first = *firsts[literal.variable as usize].get_or_insert_with(|| {
                    let first = by_code.len();
                    by_code.resize(first + codes(literal.variable), [u64::MAX; LANES]);
                    first
                });
                if literal.equal {
                    let table = &mut by_code[first..][..codes(literal.variable)];
                    table.iter_mut().for_each(|entry| entry[lane] &= !bit);
                }
                let entry = &mut by_code[first + literal.code as usize][lane];
                *entry = *entry & !bit | if literal.equal { bit } else { 0 };
            }
        }
        let tested = layout.variables.iter().zip(firsts);
        let mut tested: Vec<(Field, usize)> = tested
            .filter_map(|(variable, first)| Some((variable.field, first?)))
            .collect();
        tested.sort_by_key(|(field, _)| (field.word, field.shift));
        let mut wide = Self {
            all,
            windows: Vec::with_capacity(tested.len().min(layout.bits / 4 + 1)),
        };
        for (field, first) in tested {
            wide.add(field, &by_code[first..]);
        }
        wide
    }

    /// Adds a variable to the last window if it fits there, and else to a new one.
    fn add(&mut self, field: Field, by_code: &[Lanes]) {
        let fits = |window: &Window| {
            let end = u32::from(field.shift) + field.mask.count_ones();
            window.word == field.word && end <= u32::from(window.shift) + WINDOW_BITS
        };
        if !self.windows.last().is_some_and(fits) {
            self.windows.push(Window {
                word: field.word,
                shift: field.shift,
                allowed: [[u64::MAX; LANES]; WINDOW],
            });
        }
        let last = self.windows.len() - 1;
        let Window { shift, allowed, .. } = &mut self.windows[last];
        for (value, allowed) in allowed.iter_mut().enumerate() {
            let code = value >> (field.shift - *shift) & field.mask as usize;
            *allowed = both(*allowed, &by_code[code]);
        }
    }

    /// The conjunctions that hold in a state.
    #[inline(always)]
    pub fn held<const W: usize>(&self, state: &Packed<W>) -> Lanes {
        self.windows.iter().fold(self.all, |held, window| {
            let value = state.0[usize::from(window.word) % W] >> window.shift;
            both(held, &window.allowed[value as usize % WINDOW])
        })
    }

    /// Keeps, of each state's set of conjunctions, those that hold in it.
    #[inline(always)]
    pub fn sift<const W: usize>(&self, states: &[Packed<W>], sets: &mut [Lanes]) {
        for (state, set) in states.iter().zip(sets) {
            *set = both(self.held(state), set);
        }
    }
}
