//! Numbers the ways to choose a few cells, by the combinatorial number system.

/// The most partial choices on the way to the whole ones.
const ROOM: usize = 256;

pub(super) fn binomial(n: usize, k: usize) -> usize {
    (0..k).fold(1_usize, |product, i| {
        product.saturating_mul(n.saturating_sub(i)) / (i + 1)
    })
}

/// At `place * cells + cell`: what a cell adds to the rank of a choice, if `place` lower ones are in it.
pub(super) fn ranks(cells: usize, together: usize) -> Vec<u32> {
    let of_place = |place| (0..cells).map(move |cell| binomial(cell, place + 1) as u32);
    (0..together).flat_map(of_place).collect()
}

/// Ranks every choice of a few among the cells of some members.
///
/// The choices form a tree, with one more member at each depth. It is laid out flat, so that going
/// through it takes no branch that depends on the state.
pub(super) struct Chooser {
    members: usize,
    ranks: Vec<u32>,
    /// The partial choices, of which the empty one comes before the first; and the whole ones.
    partial: Vec<Extension>,
    whole: Vec<Extension>,
}

/// Working memory: the rank so far of each partial choice. That of the empty one stays 0.
pub(super) struct PartialRanks([u32; ROOM]);

impl Default for PartialRanks {
    fn default() -> Self {
        Self([0; ROOM])
    }
}

/// A partial choice, and one more member.
#[derive(Clone, Copy)]
struct Extension {
    earlier: u8,
    member: u8,
    /// Where the ranks for its place in a choice begin.
    first_rank: u32,
}

impl Chooser {
    /// There must be no more than [`ROOM`] ways to choose one fewer than `together`.
    pub fn new(cells: usize, members: usize, together: usize) -> Self {
        let (mut partial, mut whole) = (Vec::new(), Vec::new());
        // Each choice that is yet to be extended: its number, its size and the first member left.
        let mut pending = vec![(0, 0, 0)];
        while let Some((earlier, place, first)) = pending.pop() {
            for member in first..(members + place + 1).saturating_sub(together) {
                let extension = Extension {
                    earlier: u8::try_from(earlier).expect("the choices are few"),
                    member: member as u8,
                    first_rank: (place * cells) as u32,
                };
                if place + 1 == together {
                    whole.push(extension);
                } else {
                    partial.push(extension);
                    pending.push((partial.len(), place + 1, member + 1));
                }
            }
        }
        Self {
            members,
            ranks: ranks(cells, together),
            partial,
            whole,
        }
    }

    /// The greatest entry of `row` over the choices among `cells`, which are sorted. It is 0 if some
    /// member is missing.
    #[inline]
    pub fn worst(&self, row: &[u16], cells: &[u16], PartialRanks(sums): &mut PartialRanks) -> u16 {
        if cells.len() < self.members {
            return 0;
        }
        let rank = |sums: &[u32; ROOM], step: &Extension| {
            let cell = usize::from(cells[usize::from(step.member)]);
            sums[usize::from(step.earlier)] + self.ranks[step.first_rank as usize + cell]
        };
        for (index, step) in self.partial.iter().enumerate() {
            sums[(index + 1) % ROOM] = rank(sums, step);
        }
        let mut worst = 0;
        for step in &self.whole {
            worst = worst.max(row[rank(sums, step) as usize]);
        }
        worst
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worst_choice_is_found_among_just_those_of_the_members() {
        let (mut rng, mut ranks) = (fastrand::Rng::with_seed(1), PartialRanks::default());
        for (members, together) in [(1, 1), (12, 1), (12, 2), (10, 3), (9, 4), (9, 5), (5, 5)] {
            // In this order, the sets of cells that are of one size have the ranks 0, 1, 2 and so on.
            let sets = (0..1_u32 << 14).filter(|set| set.count_ones() as usize == together);
            let entries: Vec<(u32, u16)> = sets.map(|set| (set, rng.u16(..))).collect();
            let row: Vec<u16> = entries.iter().map(|&(_, entry)| entry).collect();
            let chooser = Chooser::new(14, members, together);
            assert_eq!(chooser.whole.len(), binomial(members, together));
            for _ in 0..20 {
                let mut cells = rng.choose_multiple(0..14_u16, members);
                cells.sort_unstable();
                let held = cells.iter().fold(0, |set, cell| set | 1 << cell);
                let among = entries.iter().filter(|(set, _)| set & !held == 0);
                let worst = among.map(|&(_, entry)| entry).max();
                assert_eq!(Some(chooser.worst(&row, &cells, &mut ranks)), worst);
            }
        }
    }
}
