//! A task's operators as masks on packed states.

use super::layout::{Field, Packed};
use super::matcher::Matcher;
use super::task::{Literal, Task};
use super::{Layout, with_width};
use crate::search::{Cost, Fault};

pub(crate) struct Tables {
    matcher: Matcher,
    /// For each operator, the bits that it keeps and then those that it sets, a state's width of each.
    patches: Vec<u64>,
    pub costs: Vec<Cost>,
    /// For each operator, whether it is faulty. Empty if none is.
    faulty: Vec<bool>,
    groups: Vec<Vec<Vec<Field>>>,
}

/// Writes equalities into a mask and a value, word by word.
pub(super) fn imprint(layout: &Layout, literals: &[Literal], mask: &mut [u64], value: &mut [u64]) {
    for literal in literals {
        let Field { word, shift, mask: bits } = layout.variables[literal.variable as usize].field;
        mask[usize::from(word)] |= bits << shift;
        value[usize::from(word)] |= u64::from(literal.code) << shift;
    }
}

impl Tables {
    pub fn new(task: &Task) -> Self {
        let (layout, operators) = (&task.layout, &task.operators);
        let width = with_width!(layout.words(), W => W);
        let mut patches = vec![0; operators.len() * 2 * width];
        for (operator, patch) in operators.iter().zip(patches.chunks_mut(2 * width)) {
            let (kept, set) = patch.split_at_mut(width);
            imprint(layout, task.effects(operator), kept, set);
            kept.iter_mut().for_each(|word| *word = !*word);
        }
        let fields =
            |member: &Vec<u32>| member.iter().map(|&variable| layout.variables[variable as usize].field).collect();
        Self {
            matcher: Matcher::new(layout, operators.len(), |index| task.conditions(&operators[index])),
            patches,
            costs: operators.iter().map(|operator| operator.cost).collect(),
            faulty: if task.may_fault {
                operators.iter().map(|operator| operator.is_faulty).collect()
            } else {
                Vec::new()
            },
            groups: task.groups.iter().map(|group| group.iter().map(fields).collect()).collect(),
        }
    }

    /// Calls `visit` with the result and the number of each operator that applies, in order.
    #[inline(always)]
    pub fn each_move<const W: usize>(
        &self,
        state: &Packed<W>,
        found: &mut Vec<usize>,
        mut visit: impl FnMut(Packed<W>, usize),
    ) -> Result<(), Fault> {
        if self.matcher.is_ordered && self.faulty.is_empty() && self.groups.is_empty() {
            self.matcher.each(state, |operator| visit(self.patch(operator, state), operator));
            return Ok(());
        }
        found.clear();
        self.matcher.each(state, |operator| found.push(operator));
        found.sort_unstable();
        for &operator in &*found {
            if self.faulty.get(operator) == Some(&true) {
                return Err(Fault);
            }
            visit(self.apply(operator, state), operator);
        }
        Ok(())
    }

    #[inline(always)]
    fn patch<const W: usize>(&self, operator: usize, state: &Packed<W>) -> Packed<W> {
        let patch = &self.patches[operator * 2 * W..][..2 * W];
        Packed(std::array::from_fn(|word| state.0[word] & patch[word] | patch[W + word]))
    }

    /// The state after an operator, with its interchangeable pieces in order.
    #[inline]
    pub fn apply<const W: usize>(&self, operator: usize, state: &Packed<W>) -> Packed<W> {
        let mut next = self.patch(operator, state);
        for group in &self.groups {
            for last in 1..group.len() {
                for pair in group[..=last].windows(2).rev() {
                    if pair[0].iter().map(|field| field.get(&next)).le(pair[1].iter().map(|field| field.get(&next))) {
                        break;
                    }
                    for (a, b) in pair[0].iter().zip(&pair[1]) {
                        let (first, second) = (a.get(&next), b.get(&next));
                        a.set(&mut next, second);
                        b.set(&mut next, first);
                    }
                }
            }
        }
        next
    }
}
