//! How a [fragment](super::fragment) ends, as a tree of tests on the bits of a few words, once all else
//! that it reads is known.

use super::Lowering;
use super::fragment::{Destination, Fragment, Operation, Slot, Step};
use crate::ir::Function;

/// The most steps that are run for one tree.
const MOST_STEPS: usize = 1 << 10;

pub(super) enum Decision {
    End(Ending),
    /// Whether any of some bits of a word is set, and what follows if none is and if one is.
    Test {
        word: Slot,
        bits: i64,
        branches: Box<[Decision; 2]>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Ending {
    /// It comes to its end, and has done nothing.
    Through,
    /// It jumps out of the fragment, and has done nothing.
    Away,
    /// No state gives the inputs these values.
    Impossible,
    /// It acts, is in error, or could not be followed.
    Other,
}

/// The first inputs of the fragment are the bitboard and then the words of the state.
pub(super) struct Decider<'d, 'a> {
    lowering: &'d Lowering<'a>,
    fragment: &'d Fragment,
    words: Slot,
    pub values: Vec<i64>,
    /// The steps run so far, and at the start of the tree in hand.
    pub steps: usize,
    first_step: usize,
}

/// The slot of the bitboard.
pub(super) const VACANT: Slot = 0;

impl<'d, 'a> Decider<'d, 'a> {
    pub fn new(lowering: &'d Lowering<'a>, fragment: &'d Fragment, words: usize) -> Self {
        // What has no value yet is an input, a result, or the fuel, of which there must be plenty.
        let values = fragment
            .constants
            .iter()
            .map(|value| value.unwrap_or(1 << 32));
        Self {
            lowering,
            fragment,
            words: words as Slot,
            values: values.collect(),
            steps: 0,
            first_step: 0,
        }
    }

    pub fn decide(&mut self) -> Decision {
        self.first_step = self.steps;
        self.run(0)
    }

    fn run(&mut self, mut at: usize) -> Decision {
        while let Some(step) = self.fragment.steps.get(at) {
            (at, self.steps) = (at + 1, self.steps + 1);
            if step.reads_outside
                || step.writes_outside
                || self.steps - self.first_step > MOST_STEPS
            {
                return Decision::End(Ending::Other);
            }
            let [a, b, c] = step.operands.map(|slot| self.values[usize::from(slot)]);
            let word = step.operands[0];
            let value = match step.operation {
                Operation::Nothing => continue,
                Operation::Compute {
                    function: Function::And,
                    ..
                } if word == VACANT && step.operands[1] > self.words => match b {
                    0 => Some(0),
                    bits => return self.fork(step, at, bits, bits),
                },
                Operation::Extract if (1..=self.words).contains(&word) && c == 1 => {
                    return self.fork(step, at, 1_i64.wrapping_shl(b as u32), 1);
                }
                _ if step.read().iter().any(|&slot| slot <= self.words) => None,
                Operation::Copy => Some(a),
                Operation::Extract => Some((a as u64).wrapping_shr(b as u32) as i64 & c),
                Operation::Compute { function, .. } => self.lowering.apply(function, a, b),
                Operation::Lookup(table) => match self.lowering.tables[table.index()].get(a) {
                    None => return Decision::End(Ending::Impossible),
                    entry => entry,
                },
                Operation::Branch(comparison, _)
                    if comparison.is_some_and(|test| !test.holds(a, b)) =>
                {
                    continue;
                }
                Operation::Branch(_, Destination::Ahead(target) | Destination::Back(target)) => {
                    at = target;
                    continue;
                }
                Operation::Branch(_, Destination::Away) => return Decision::End(Ending::Away),
                _ => None,
            };
            let (Some(value), Some(to)) = (value, step.to) else {
                return Decision::End(Ending::Other);
            };
            self.values[usize::from(to)] = value;
        }
        Decision::End(Ending::Through)
    }

    /// Goes on from a step that gives `result` if any of some bits of its first operand is set, and else 0.
    fn fork(&mut self, step: &Step, next: usize, bits: i64, result: i64) -> Decision {
        let before = self.values.clone();
        let branches = [0, result].map(|value| {
            self.values.copy_from_slice(&before);
            if let Some(to) = step.to {
                self.values[usize::from(to)] = value;
            }
            self.run(next)
        });
        Decision::Test {
            word: step.operands[0],
            bits,
            branches: Box::new(branches),
        }
    }
}

impl Step {
    /// The operands that it really has.
    fn read(&self) -> &[Slot] {
        &self.operands[..match self.operation {
            Operation::Nothing | Operation::Branch(None, _) => 0,
            Operation::Copy | Operation::Lookup(_) | Operation::Occupant => 1,
            Operation::Compute { .. } | Operation::Branch(..) => 2,
            Operation::Extract | Operation::Opaque => 3,
        }]
    }
}
