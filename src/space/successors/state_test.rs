//! A formula as a quick test on packed states.

use super::{Generator, imprint};
use crate::model::state::{Layout, Packed, with_width};
use crate::task::Formula;

pub(crate) struct StateTest {
    /// The clauses that are plain equalities, all at once.
    mask: Vec<u64>,
    value: Vec<u64>,
    others: Vec<Generator>,
}

impl StateTest {
    pub fn new(layout: &Layout, formula: &Formula) -> Self {
        let width = with_width!(layout.words(), W => W);
        let mut test = Self {
            mask: vec![0; width],
            value: vec![0; width],
            others: Vec::new(),
        };
        for clause in &formula.clauses {
            let is_untested = |variable: u32| {
                let field = layout.variables[variable as usize].field;
                test.mask[usize::from(field.word)] >> field.shift & field.mask == 0
            };
            match &clause[..] {
                [cube]
                    if cube
                        .iter()
                        .all(|literal| literal.equal && is_untested(literal.variable)) =>
                {
                    imprint(layout, cube, &mut test.mask, &mut test.value)
                }
                cubes => test
                    .others
                    .push(Generator::new(layout, cubes.len(), |index| &cubes[index])),
            }
        }
        test
    }

    #[inline(always)]
    pub fn holds<const W: usize>(&self, state: &Packed<W>) -> bool {
        let (mask, value) = (&self.mask[..W], &self.value[..W]);
        (0..W).all(|word| state.0[word] & mask[word] == value[word])
            && self.others.iter().all(|clause| clause.any(state))
    }
}
