//! A task's operators as masks on packed states.

use super::layout::{Field, Packed};
use super::matcher::Matcher;
use super::roads::Roads;
use super::sequels::Sequels;
use super::task::{Literal, Task};
use super::{Layout, with_width};
use crate::search::{Cost, Fault, Nodes};

pub(crate) struct Tables {
    matcher: Matcher,
    /// For each seat of the matcher: the bits that its operator keeps, and those that it sets, a
    /// state's width of each; then its cost.
    records: Vec<u64>,
    /// Each operator's seat.
    seats: Vec<u32>,
    /// For each operator, whether it is faulty. Empty if none is.
    faulty: Vec<bool>,
    groups: Vec<Vec<Vec<Field>>>,
    sequels: Option<Sequels>,
    roads: Option<Roads>,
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
        let matcher = Matcher::new(layout, operators.len(), |index| task.conditions(&operators[index]));
        let (mut records, mut seats) = (vec![0; operators.len() * (2 * width + 1)], vec![0; operators.len()]);
        for ((&index, record), seat) in matcher.members.iter().zip(records.chunks_mut(2 * width + 1)).zip(0..) {
            let (operator, (kept, rest)) = (&operators[index as usize], record.split_at_mut(width));
            imprint(layout, task.effects(operator), kept, rest);
            kept.iter_mut().for_each(|word| *word = !*word);
            (rest[width], seats[index as usize]) = (operator.cost, seat);
        }
        let fields =
            |member: &Vec<u32>| member.iter().map(|&variable| layout.variables[variable as usize].field).collect();
        Self {
            matcher,
            records,
            sequels: Sequels::new(task, &seats),
            roads: Roads::new(task),
            seats,
            faulty: if task.may_fault {
                operators.iter().map(|operator| operator.is_faulty).collect()
            } else {
                Vec::new()
            },
            groups: task.groups.iter().map(|group| group.iter().map(fields).collect()).collect(),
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
        let members = &self.matcher.members;
        if let Some(roads) = &self.roads {
            roads.each_move(state, visit);
            return Ok(());
        } else if self.matcher.is_ordered && self.faulty.is_empty() && self.groups.is_empty() {
            self.matcher.each(state, |seat| {
                let (next, cost) = self.patch(seat, state);
                visit(next, cost, members[seat]);
            });
            return Ok(());
        }
        found.clear();
        self.matcher.each(state, |seat| found.push(members[seat]));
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

    /// Appends the results of the operators that apply, in order. Where it can, it leaves out those
    /// that [`Sequels`] shows to be of no use after the state's hint, and gives each result a hint.
    #[inline(always)]
    pub fn successors<const W: usize>(
        &self,
        (state, hint): (&Packed<W>, u32),
        found: &mut Vec<u32>,
        children: &mut Nodes<Packed<W>>,
    ) -> Result<(), Fault> {
        let Some(sequels) = &self.sequels else {
            return self.each_move(state, found, |target, _, _| children.nodes.push(target));
        };
        let (first, Nodes { nodes, hints }) = (children.hints.len(), children);
        self.matcher.each_among(state, sequels.after(hint), |seat| hints.push(seat as u32 + 1));
        if !self.matcher.is_ordered {
            hints[first..].sort_unstable_by_key(|&hint| self.matcher.members[hint as usize - 1]);
        }
        nodes.extend(hints[first..].iter().map(|&hint| self.patch(hint as usize - 1, state).0));
        Ok(())
    }

    #[inline(always)]
    fn patch<const W: usize>(&self, seat: usize, state: &Packed<W>) -> (Packed<W>, Cost) {
        let record = &self.records[seat * (2 * W + 1)..][..2 * W + 1];
        (Packed(std::array::from_fn(|word| state.0[word] & record[word] | record[W + word])), record[2 * W])
    }

    /// The state after an operator, with its interchangeable pieces in order, and the cost.
    #[inline]
    pub fn apply<const W: usize>(&self, operator: u32, state: &Packed<W>) -> (Packed<W>, Cost) {
        let (mut next, cost) = self.patch(self.seats[operator as usize] as usize, state);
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
        (next, cost)
    }
}
