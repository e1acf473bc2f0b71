//! A task's operators as masks on packed states.

use super::matches::{Match, Matches};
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

/// The state after the operator in some position, and the cost.
#[inline(always)]
fn patch<const W: usize>(records: &[u64], position: usize, state: &Packed<W>) -> (Packed<W>, Cost) {
    let first = position * (2 * W + 1);
    let record = &records[first..first + 2 * W + 1];
    let words = std::array::from_fn(|word| state.0[word] & record[word] | record[W + word]);
    (Packed(words), record[2 * W])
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
            pruning: MovePruning::new(task, &generator.members, &positions),
            generator,
            records,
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
                let (next, cost) = patch(&self.records, position, state);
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
        let found = matches.find(&self.generator, self.pruning.as_ref(), parents);
        let operator = |found: &Match| self.generator.members[found.position()] as usize;
        if !self.generator.is_ordered {
            for same in found.chunk_by_mut(|a, b| a.place() == b.place()) {
                same.sort_unstable_by_key(operator);
            }
        }
        if !self.faulty.is_empty()
            && let Some(faulty) = found.iter().find(|found| self.faulty[operator(found)])
        {
            return Err(faulty.place());
        }
        let (first, records, states) = (nodes.len(), &self.records[..], &parents.nodes[..]);
        nodes.extend(
            found
                .iter()
                .map(|found| patch(records, found.position(), &states[found.place()]).0),
        );
        if !self.sorter.is_empty() {
            nodes[first..]
                .iter_mut()
                .for_each(|node| self.sorter.sort(node));
        }
        if self.pruning.is_some() {
            hints.extend(found.iter().map(|found| found.position() as u32 + 1));
        }
        Ok(())
    }

    /// The state after an operator, with its interchangeable pieces in order, and the cost.
    #[inline]
    pub fn apply<const W: usize>(&self, operator: u32, state: &Packed<W>) -> (Packed<W>, Cost) {
        let (mut next, cost) = patch(
            &self.records,
            self.positions[operator as usize] as usize,
            state,
        );
        self.sorter.sort(&mut next);
        (next, cost)
    }
}
