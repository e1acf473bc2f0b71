//! Works out many indices into pattern databases at once.
//!
//! An index is the sum of a part for each variable. So the parts for eight indices can be looked
//! up together, for a byte of the state at a time.

use super::pattern::PatternDatabase;
use crate::model::state::{Field, Layout, Packed};
use crate::task::Mapping;

pub(super) const LANES: usize = 8;

/// Gives up to [`LANES`] indices.
pub(super) struct Indexer {
    /// Runs of a state's bits, each with the parts of the indices for each value of the run.
    runs: Vec<(Field, Vec<[u32; LANES]>)>,
}

impl Indexer {
    /// Each lane is a pattern, and the mapping that a state goes through before it is looked up there.
    pub fn new(layout: &Layout, lanes: &[(&PatternDatabase, &Mapping)]) -> Self {
        let mut runs: Vec<(Field, Vec<[u32; LANES]>)> = Vec::new();
        for (index, variable) in layout.variables.iter().enumerate() {
            let field = variable.field;
            let part = |code: usize, lane: usize| {
                let (pattern, mapping) = lanes.get(lane)?;
                let (image, codes) = &mapping[index];
                Some(
                    codes.get(code)? << pattern.variables.iter().find(|(kept, _)| kept == image)?.1,
                )
            };
            if (0..LANES).all(|lane| part(0, lane).is_none()) {
                continue;
            }
            let parts = (0..=field.mask as usize).map(|code| {
                std::array::from_fn::<_, LANES, _>(|lane| part(code, lane).unwrap_or(0))
            });
            let has_room = |(run, _): &&mut (Field, Vec<[u32; LANES]>)| {
                let bits = run.mask.count_ones();
                run.word == field.word
                    && u32::from(run.shift) + bits == u32::from(field.shift)
                    && bits + field.mask.count_ones() <= 8
            };
            match runs.last_mut().filter(has_room) {
                Some((run, lower)) => {
                    run.mask |= field.mask << run.mask.count_ones();
                    *lower = parts
                        .flat_map(|high| lower.iter().map(move |low| either(*low, &high)))
                        .collect();
                }
                None => runs.push((field, parts.collect())),
            }
        }
        Self { runs }
    }

    #[inline(always)]
    pub fn indices<const W: usize>(&self, state: &Packed<W>) -> [u32; LANES] {
        self.runs.iter().fold([0; LANES], |indices, (run, parts)| {
            either(indices, &parts[run.get(state) as usize])
        })
    }
}

#[inline(always)]
fn either(a: [u32; LANES], b: &[u32; LANES]) -> [u32; LANES] {
    std::array::from_fn(|lane| a[lane] | b[lane])
}
