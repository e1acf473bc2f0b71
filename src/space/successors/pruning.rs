//! Which operators breadth-first search need try after which.
//!
//! Say that `b` follows `a`, comes before it in order, and could change places with it. Then `b`
//! and `a` is as short a way to the same state, and an earlier one. Breadth-first search reaches
//! each state by its earliest shortest way, so `b` after `a` never finds anything new.

use super::LANES;
use crate::task::{Task, fixed};
use std::ops::BitOrAssign;

/// With more operators or codes than these, the table would take too long to fill.
const MOST_OPERATORS: usize = 2048;
const MOST_CODES: usize = 4096;

/// A set of the generator's positions for each hint. Hint 0 has them all; the hint after an operator is
/// its position plus 1.
pub(crate) struct MovePruning(Sets);

/// Sets of positions, each with room for all that the generator may read.
struct Sets {
    width: usize,
    words: Vec<u64>,
}

impl Sets {
    fn new(count: usize, positions: usize) -> Self {
        let width = positions.next_multiple_of(64 * LANES) / 64 + 1;
        Self {
            width,
            words: vec![0; count * width],
        }
    }

    #[inline(always)]
    fn get(&self, set: usize) -> &[u64] {
        &self.words[set * self.width..][..self.width]
    }

    fn add(&mut self, set: usize, position: u32) {
        self.words[set * self.width + position as usize / 64] |= 1 << (position % 64);
    }
}

impl MovePruning {
    /// Nothing if it would not pay, or if a state on the other way might be in error or be sorted.
    pub fn new(task: &Task, positions: &[u32]) -> Option<Self> {
        // Each variable has a set for any code, and then one for each.
        let mut firsts = vec![0];
        for variable in &task.layout.variables {
            firsts.push(firsts[firsts.len() - 1] + 1 + variable.domain.size() as usize);
        }
        let codes = firsts[firsts.len() - 1];
        let is_small = positions.len() <= MOST_OPERATORS && codes <= MOST_CODES;
        if !is_small || task.pivot.is_some() || task.may_fault || !task.groups.is_empty() {
            return None;
        }
        let any = |variable: u32| firsts[variable as usize];
        let one = |variable: u32, code: u32| any(variable) + 1 + code as usize;
        let [mut needs, mut shuns, mut writes] =
            [(); 3].map(|()| Sets::new(codes, positions.len()));
        for (operator, &position) in task.operators.iter().zip(positions) {
            let note = |sets: &mut Sets, variable, code| {
                [any(variable), one(variable, code)].map(|set| sets.add(set, position))
            };
            for literal in task.conditions(operator) {
                note(
                    if literal.equal {
                        &mut needs
                    } else {
                        &mut shuns
                    },
                    literal.variable,
                    literal.code,
                );
            }
            task.effects(operator)
                .iter()
                .for_each(|effect| _ = note(&mut writes, effect.variable, effect.code));
        }

        let (mut pruning, mut later) = (
            Sets::new(positions.len() + 1, positions.len()),
            vec![u64::MAX; needs.width],
        );
        pruning.words[..later.len()].fill(u64::MAX);
        for (operator, &position) in task.operators.iter().zip(positions) {
            let (conditions, row) = (
                task.conditions(operator),
                &mut pruning.words[(position as usize + 1) * later.len()..][..later.len()],
            );
            let mut keep = |others: &[u64]| {
                row.iter_mut()
                    .zip(others)
                    .for_each(|(word, other)| word.bitor_assign(other))
            };
            keep(&later);
            // Those that would undo its conditions, if they came first.
            for literal in conditions {
                keep(writes.get(if literal.equal {
                    any(literal.variable)
                } else {
                    one(literal.variable, literal.code)
                }));
            }
            // Those that write what it writes, or may have had to wait for it.
            for variable in task.effects(operator).iter().map(|effect| effect.variable) {
                keep(writes.get(any(variable)));
                keep(needs.get(any(variable)));
                keep(
                    shuns.get(
                        fixed(conditions, variable)
                            .map_or(any(variable), |before| one(variable, before)),
                    ),
                );
            }
            later[position as usize / 64] &= !(1 << (position % 64));
        }
        Some(Self(pruning))
    }

    /// Gives, for a position, a bit for each of the 64 from there on that is worth trying after `hint`.
    #[inline(always)]
    pub fn after(&self, hint: u32) -> impl Fn(usize) -> u64 + Copy {
        let words = self.0.get(hint as usize);
        move |position| {
            ((u128::from(words[position / 64 + 1]) << 64 | u128::from(words[position / 64]))
                >> (position % 64)) as u64
        }
    }
}
