//! Works out many indices into pattern databases at once.
//!
//! An index is the sum of a part for each variable. So the parts for eight indices can be looked
//! up together, for a byte of the state at a time.

use super::pattern::PatternDatabase;
use crate::model::state::{Layout, Packed, RunTables};
use crate::task::Mapping;

pub(super) const LANES: usize = 8;

/// Gives up to [`LANES`] indices.
pub(super) struct Indexer(RunTables<u32>);

impl Indexer {
    /// Each lane is a pattern, and the mapping that a state goes through before it is looked up there.
    pub fn new(layout: &Layout, lanes: &[(&PatternDatabase, &Mapping)]) -> Self {
        let mut tables = RunTables::new(LANES);
        for (index, variable) in layout.variables.iter().enumerate() {
            let part = |code: usize, lane: usize| {
                let (pattern, mapping) = lanes.get(lane)?;
                let (image, codes) = &mapping[index];
                let (_, shift) = pattern.variables.iter().find(|(kept, _)| kept == image)?;
                Some(codes.get(code)? << shift)
            };
            if (0..LANES).any(|lane| part(0, lane).is_some()) {
                tables.add(variable.field, |code, parts| {
                    (0..LANES).for_each(|lane| parts[lane] = part(code, lane).unwrap_or(0))
                });
            }
        }
        Self(tables)
    }

    #[inline(always)]
    pub fn indices<const W: usize>(&self, state: &Packed<W>) -> [u32; LANES] {
        self.0.at(state)
    }
}
