//! A task's operators as masks on packed states.

use super::{Generator, MovePruning};
use crate::model::state::{Field, Layout, Packed, Sorter, with_width};
use crate::search::{Cost, Fault, Nodes};
use crate::task::{Literal, Task};
use std::hint::select_unpredictable;
use std::mem::take;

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
    /// The same, one position at a time.
    pairs: Vec<(u32, u32)>,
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

#[inline(always)]
fn set_or_push<T>(list: &mut Vec<T>, index: usize, item: T) {
    #[cold]
    fn pushed<T>(mut list: Vec<T>, item: T) -> Vec<T> {
        list.push(item);
        list
    }
    match list.get_mut(index) {
        Some(old) => *old = item,
        None => *list = pushed(take(list), item),
    }
}

/// Makes a pair for each bit of some [words](Matches::words), of which just the last is empty. How many
/// bits one has cannot be predicted, so this does not branch on it.
#[inline(never)]
fn list_bits(words: &[(u64, u32, u32)], pairs: &mut Vec<(u32, u32)>) {
    let (mut list, mut index, mut bits) = (take(pairs), 0, words[0].0);
    list.clear();
    while let Some(&[(_, first, place), (next_bits, ..)]) = words.get(index..index + 2) {
        list.push((first + bits.trailing_zeros(), place));
        let rest = bits & bits.wrapping_sub(1);
        bits = select_unpredictable(rest == 0, next_bits, rest);
        index += usize::from(rest == 0);
    }
    *pairs = list;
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
        matches: &mut Matches,
        Nodes { nodes, hints }: &mut Nodes<Packed<W>>,
    ) -> Result<(), usize> {
        self.find(parents, matches);
        let (pairs, members) = (&mut matches.pairs, &self.generator.members);
        if !self.generator.is_ordered {
            for same in pairs.chunk_by_mut(|a, b| a.1 == b.1) {
                same.sort_unstable_by_key(|&(position, _)| members[position as usize]);
            }
        }
        let is_faulty =
            |&&(position, _): &&(u32, u32)| self.faulty[members[position as usize] as usize];
        if !self.faulty.is_empty()
            && let Some(&(_, place)) = pairs.iter().find(is_faulty)
        {
            return Err(place as usize);
        }
        let first = nodes.len();
        nodes.extend(pairs.iter().map(|&(position, place)| {
            self.patch(position as usize, &parents.nodes[place as usize])
                .0
        }));
        if !self.sorter.is_empty() {
            nodes[first..]
                .iter_mut()
                .for_each(|node| self.sorter.sort(node));
        }
        if self.pruning.is_some() {
            hints.extend(pairs.iter().map(|&(position, _)| position + 1));
        }
        Ok(())
    }

    /// Lists the pairs of a position and a state's place for which an operator is worth trying.
    #[inline(never)]
    fn find<const W: usize>(&self, parents: &Nodes<Packed<W>>, matches: &mut Matches) {
        let (mut words, mut count) = (take(&mut matches.words), 0);
        for (place, state) in parents.nodes.iter().enumerate() {
            let mut note = |first: usize, held: u64| {
                set_or_push(&mut words, count, (held, first as u32, place as u32));
                count += usize::from(held != 0);
            };
            match &self.pruning {
                None => self.generator.each_word(state, note),
                Some(pruning) => {
                    let among = pruning.after(parents.hints.get(place).copied().unwrap_or(0));
                    self.generator
                        .each_word(state, |first, held| note(first, held & among(first)));
                }
            }
        }
        set_or_push(&mut words, count, (0, 0, 0));
        list_bits(&words[..=count], &mut matches.pairs);
        matches.words = words;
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
