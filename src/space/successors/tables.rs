//! A task's operators as masks on packed states.

use super::{Generator, MovePruning};
use crate::model::state::{Field, Layout, Packed, Sorter, with_width};
use crate::search::{Cost, Fault, Nodes};
use crate::task::{Literal, Task};

pub(crate) struct Tables {
    generator: Generator,
    /// For each position of the generator: the bits that its operator keeps, and those that it sets, a
    /// state's width of each; then its cost.
    records: Vec<u64>,
    /// Each operator's position.
    positions: Vec<u32>,
    /// For each operator, whether it is faulty. Empty if none is.
    faulty: Vec<bool>,
    sorter: Sorter,
    pruning: Option<MovePruning>,
}

/// Working memory for finding the operators that apply.
#[derive(Default)]
pub(crate) struct Matches {
    pub operators: Vec<u32>,
    /// A bit for each of some positions, the first of those, and the place of the state in its batch.
    words: Vec<(u64, u32, u32)>,
}

/// Writes equalities into a mask and a value, word by word.
pub(crate) fn imprint(layout: &Layout, literals: &[Literal], mask: &mut [u64], value: &mut [u64]) {
    for literal in literals {
        let Field {
            word,
            shift,
            mask: bits,
        } = layout.variables[literal.variable as usize].field;
        mask[usize::from(word)] |= bits << shift;
        value[usize::from(word)] |= u64::from(literal.code) << shift;
    }
}

impl Tables {
    pub fn new(task: &Task) -> Self {
        let (layout, operators) = (&task.layout, &task.operators);
        let width = with_width!(layout.words(), W => W);
        let generator = Generator::new(layout, operators.len(), |index| {
            task.conditions(&operators[index])
        });
        let (mut records, mut positions) = (
            vec![0; operators.len() * (2 * width + 1)],
            vec![0; operators.len()],
        );
        for ((&index, record), position) in generator
            .members
            .iter()
            .zip(records.chunks_mut(2 * width + 1))
            .zip(0..)
        {
            let (operator, (kept, rest)) = (&operators[index as usize], record.split_at_mut(width));
            imprint(layout, task.effects(operator), kept, rest);
            kept.iter_mut().for_each(|word| *word = !*word);
            (rest[width], positions[index as usize]) = (operator.cost, position);
        }
        Self {
            generator,
            records,
            pruning: MovePruning::new(task, &positions),
            positions,
            faulty: if task.may_fault {
                operators
                    .iter()
                    .map(|operator| operator.is_faulty)
                    .collect()
            } else {
                Vec::new()
            },
            sorter: Sorter::new(layout, &task.groups),
        }
    }

    /// Calls `visit` with the result, the cost and the number of each operator that applies, in order.
    #[inline(always)]
    pub fn each_move<const W: usize>(
        &self,
        state: &Packed<W>,
        found: &mut Vec<u32>,
        mut visit: impl FnMut(Packed<W>, Cost, u32),
    ) -> Result<(), Fault> {
        let members = &self.generator.members;
        if self.generator.is_ordered && self.faulty.is_empty() && self.sorter.is_empty() {
            self.generator.each(state, |position| {
                let (next, cost) = self.patch(position, state);
                visit(next, cost, members[position]);
            });
            return Ok(());
        }
        found.clear();
        self.generator
            .each(state, |position| found.push(members[position]));
        found.sort_unstable();
        for &operator in &*found {
            if self.faulty.get(operator as usize) == Some(&true) {
                return Err(Fault);
            }
            let (next, cost) = self.apply(operator, state);
            visit(next, cost, operator);
        }
        Ok(())
    }

    /// Appends, for each state, the results of the operators that apply, in order. Where it can, it leaves
    /// out those that [`MovePruning`] shows to be of no use after the state's hint, and gives each result a
    /// hint. An error says which state is at fault.
    #[inline]
    pub fn successors<const W: usize>(
        &self,
        parents: &Nodes<Packed<W>>,
        Matches { operators, words }: &mut Matches,
        Nodes { nodes, hints }: &mut Nodes<Packed<W>>,
    ) -> Result<(), usize> {
        let mut append = |position: usize, state: &Packed<W>| {
            let (mut next, _) = self.patch(position, state);
            self.sorter.sort(&mut next);
            nodes.push(next);
            if self.pruning.is_some() {
                hints.push(position as u32 + 1);
            }
        };
        let is_plain = self.generator.is_ordered && self.faulty.is_empty();
        words.clear();
        for (place, state) in parents.nodes.iter().enumerate() {
            let hint = parents.hints.get(place).copied().unwrap_or(0);
            let among = self.pruning.as_ref().map(|pruning| pruning.after(hint));
            self.generator.each_word(state, |first, held| {
                let held = held & among.map_or(u64::MAX, |among| among(first));
                words.push((held, first as u32, place as u32));
                words.truncate(words.len() - usize::from(held == 0));
            });
            if !is_plain {
                operators.clear();
                drain_bits(words, |position, _| operators.push(self.generator.members[position]));
                operators.sort_unstable();
                for &operator in &*operators {
                    if self.faulty.get(operator as usize) == Some(&true) {
                        return Err(place);
                    }
                    append(self.positions[operator as usize] as usize, state);
                }
            }
        }
        drain_bits(words, |position, place| append(position, &parents.nodes[place]));
        Ok(())
    }

    #[inline(always)]
    fn patch<const W: usize>(&self, position: usize, state: &Packed<W>) -> (Packed<W>, Cost) {
        let record = &self.records[position * (2 * W + 1)..][..2 * W + 1];
        (
            Packed(std::array::from_fn(|word| {
                state.0[word] & record[word] | record[W + word]
            })),
            record[2 * W],
        )
    }

    /// The state after an operator, with its interchangeable pieces in order, and the cost.
    #[inline]
    pub fn apply<const W: usize>(&self, operator: u32, state: &Packed<W>) -> (Packed<W>, Cost) {
        let (mut next, cost) = self.patch(self.positions[operator as usize] as usize, state);
        self.sorter.sort(&mut next);
        (next, cost)
    }
}

/// Calls `visit` with the position and the place for each bit of some [words](Matches), none of which is 0.
/// Where a word ends cannot be predicted, so one loop goes through them all.
#[inline(always)]
fn drain_bits(words: &mut Vec<(u64, u32, u32)>, mut visit: impl FnMut(usize, usize)) {
    let mut index = 0;
    while let Some((bits, first, place)) = words.get_mut(index) {
        visit((*first + bits.trailing_zeros()) as usize, *place as usize);
        *bits &= *bits - 1;
        index += usize::from(*bits == 0);
    }
    words.clear();
}
