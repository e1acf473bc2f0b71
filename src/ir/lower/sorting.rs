//! Putting like pieces in order, in the state that a turn leads to.
//!
//! A few small groups are sorted by a fixed network of comparisons, which takes no branch. Any others
//! are left to the [`Sorter`](crate::model::state::Sorter).

use super::operand::{Interval, Operand};
use super::{Lowering, Storage};
use crate::ir::Function;
use crate::model::state::Field;

/// The most comparisons for one state.
const MOST_COMPARISONS: usize = 48;

/// The pairs of places that Batcher's merge exchange compares, to sort so many values.
fn network(count: usize) -> Vec<(usize, usize)> {
    let powers = |from: usize| {
        std::iter::successors(Some(from), |power| Some(power / 2)).take_while(|&power| power > 0)
    };
    let (top, mut pairs) = (count.next_power_of_two() / 2, Vec::new());
    for bit in powers(top) {
        let merges = powers(top)
            .take_while(|&power| power > bit)
            .map(|power| (power - bit, bit));
        for (distance, wanted) in [(bit, 0)].into_iter().chain(merges) {
            let lows = (0..count.saturating_sub(distance)).filter(|low| low & bit == wanted);
            pairs.extend(lows.map(|low| (low, low + distance)));
        }
    }
    pairs
}

/// The same, where only the value in one place is out of order.
fn network_for_one(count: usize, place: usize) -> Vec<(usize, usize)> {
    let lows = (place..count - 1).chain((0..place).rev());
    lows.map(|low| (low, low + 1)).collect()
}

impl Lowering<'_> {
    /// Has turns sort their results, if like pieces have nothing but a cell and are few.
    pub fn choose_sorting(&mut self) {
        let groups = &self.instance.groups;
        let comparisons = groups
            .iter()
            .map(|group| network(group.len().min(MOST_COMPARISONS)).len());
        self.effects.shortcuts.sorts = self.is_optimised()
            && groups.iter().flatten().all(|slots| slots.len() == 1)
            && (1..=MOST_COMPARISONS).contains(&comparisons.sum());
    }

    /// Notes that a piece may have moved in this turn.
    pub fn note_moved(&mut self, pieces: Interval) {
        let moved = &mut self.effects.moved;
        *moved = Some(moved.map_or(pieces, |others| others.hull(pieces)));
    }

    /// Sorts the groups in which a piece may have moved. They were in order before the turn.
    pub fn sort_moved(&mut self) {
        let (Storage::Packed(layout), Some(moved), true) = (
            self.storage,
            self.effects.moved,
            self.effects.shortcuts.sorts,
        ) else {
            return;
        };
        self.scope(|lowering| {
            let (state, mut sorted) = (lowering.state, Vec::new());
            for group in &lowering.instance.groups {
                let has_moved = |&place: &usize| {
                    (moved.low..=moved.high).contains(&(group[place][0] as i64 + 1))
                };
                let pairs = match (0..group.len()).filter(has_moved).collect::<Vec<_>>()[..] {
                    [] => continue,
                    [place] => network_for_one(group.len(), place),
                    _ => network(group.len()),
                };
                let fields = group.iter().map(|slots| layout.variables[slots[0]].field);
                let read = |field: Field| {
                    lowering.extract(
                        state.element(field.word.into()),
                        field.shift.into(),
                        field.mask as i64,
                    )
                };
                let mut codes: Vec<Operand> = fields.clone().map(read).collect();
                for (low, high) in pairs {
                    let [a, b] = [codes[low], codes[high]];
                    codes[low] = lowering.compute(Function::Min, a, b);
                    codes[high] = lowering.compute(Function::Max, a, b);
                }
                sorted.extend(fields.zip(codes));
            }
            // The fields are cleared all at once, and last, so that no group waits for another.
            for word in 0..state.length as usize {
                let fields = sorted
                    .iter()
                    .filter(|(field, _)| usize::from(field.word) == word);
                let bits = fields
                    .map(|(field, _)| field.mask << field.shift)
                    .sum::<u64>();
                lowering.set_bits(word, bits as i64, false);
            }
            for (field, code) in sorted {
                let shifted = lowering.compute_with(Function::ShiftLeft, code, field.shift.into());
                lowering.combine_word(field.word.into(), Function::Or, shifted);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    /// A network that sorts every list of zeros and ones sorts every list.
    #[test]
    fn the_networks_sort() {
        for count in 1..=14 {
            let pairs = super::network(count);
            for bits in 0..1_u32 << count {
                let mut values: Vec<u32> = (0..count).map(|place| bits >> place & 1).collect();
                for &(low, high) in &pairs {
                    if values[low] > values[high] {
                        values.swap(low, high);
                    }
                }
                assert!(values.is_sorted(), "{count}: {bits:b}");
            }
        }
    }
}
