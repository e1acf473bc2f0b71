//! The task in which only some members of an [occupancy bitset](super::occupancy) are followed, and its costs.

use super::Unit;
use super::entries::DEAD_END;
use super::fill;
use super::occupancy::{
    Followed, MOST_TOGETHER, binomial, bitset_kind, cells, needs_all, turnover,
};
use crate::bits::set_bits;
use crate::model::state::{Field, Packed};
use crate::search::{Progress, Stop, Watch};
use crate::task::{Formula, Literal, Operator, Task, allow, fixed};

/// In place of the number of a cell from which a member can never get home.
pub(super) const DEAD: u16 = u16::MAX;

/// The costs for each place of the pivot and each choice of so many cells.
pub(super) struct Choices {
    /// `ranks[i][cell]` is what the `i`th lowest cell of a choice adds to its index.
    ranks: Vec<Vec<u32>>,
    count: usize,
    pub table: Vec<u16>,
}

/// An operator as it bears on the followed members.
struct AbstractOperator {
    from_place: u32,
    /// Cells that it fills, each with the cell that the member came from.
    moved: Vec<(u16, u16)>,
    /// Cells that are empty after it.
    emptied: Vec<u16>,
    /// The [`signature`] of all those cells.
    touched: u64,
    cost: u8,
    /// How many members it moves, of any bitset.
    sharers: usize,
}

/// A bit for each of some cells. Two lists whose signatures share no bit share no cell.
fn signature(cells: impl Iterator<Item = u16>) -> u64 {
    cells.fold(0, |bits, cell| bits | 1 << (cell % 64))
}

/// The smaller task.
pub(super) struct AbstractTask {
    /// The operators by the place where they leave the pivot.
    by_target: Vec<Vec<AbstractOperator>>,
    /// Where a member, and where the pivot, may be in a goal.
    pub homes: Vec<bool>,
    pub final_places: Vec<bool>,
}

impl AbstractTask {
    /// `numbers` gives each of the bitset's cells a number, or `DEAD`.
    fn new(
        task: &Task,
        formula: &Formula,
        Followed {
            kind,
            members,
            pivot,
            ..
        }: Followed,
        numbers: &[u16],
        unit: Unit,
    ) -> Self {
        let cells = cells(task, kind);
        let number = |variable: u32| numbers[(variable - cells.start) as usize];
        let all_named = needs_all(formula, cells.clone(), members);
        let homes = cells
            .clone()
            .map(|cell| formula.allowed(cell, 2))
            .zip(numbers)
            .filter(|(_, number)| **number != DEAD)
            .map(|(codes, _)| codes[1] && !(all_named && codes[0]))
            .collect();
        let final_places =
            pivot.map_or(vec![true], |pivot| formula.allowed(pivot, task.size(pivot)));
        let mut by_target: Vec<Vec<AbstractOperator>> =
            final_places.iter().map(|_| Vec::new()).collect();
        let loses_none = |operator: &Operator| matches!(turnover(task, operator, &cells), [emptied, filled] if emptied == filled);
        for operator in task
            .operators
            .iter()
            .filter(|operator| !operator.is_faulty && loses_none(operator))
        {
            let (conditions, effects) = (task.conditions(operator), task.effects(operator));
            let is_arrival = |effect: &&Literal| {
                effect.code == 1
                    && bitset_kind(&task.layout.variables[effect.variable as usize]).is_some()
            };
            let sharers = effects.iter().filter(is_arrival).count();
            let cells = &cells;
            let written = |code| {
                effects
                    .iter()
                    .filter(move |effect| cells.contains(&effect.variable) && effect.code == code)
                    .map(|effect| number(effect.variable))
            };
            let stays_empty = conditions.iter().filter(|literal| {
                cells.contains(&literal.variable)
                    && literal.code == 0
                    && fixed(effects, literal.variable).is_none()
            });
            let emptied: Vec<u16> = written(0)
                .chain(stays_empty.map(|literal| number(literal.variable)))
                .collect();
            let places = pivot
                .and_then(|pivot| fixed(conditions, pivot))
                .map_or(0..by_target.len() as u32, |place| place..place + 1);
            for from_place in
                places.filter(|&place| pivot.is_none_or(|pivot| allow(conditions, pivot, place)))
            {
                let to_place = pivot
                    .and_then(|pivot| fixed(effects, pivot))
                    .unwrap_or(from_place);
                let step = AbstractOperator {
                    from_place,
                    moved: written(1).zip(written(0)).collect(),
                    emptied: emptied.clone(),
                    touched: signature(written(1).chain(emptied.iter().copied())),
                    cost: unit.count(operator.cost),
                    sharers,
                };
                if from_place != to_place || !step.moved.is_empty() {
                    by_target[to_place as usize].push(step);
                }
            }
        }
        Self {
            by_target,
            homes,
            final_places,
        }
    }

    /// If costs are shared, a step costs only its share for the followed members that it moves.
    pub fn solve(
        &self,
        together: usize,
        is_shared: bool,
        watch: &mut dyn Watch,
    ) -> Result<Choices, Stop> {
        let live = self.homes.len();
        let ranks: Vec<Vec<u32>> = (1..=together)
            .map(|k| (0..live).map(|cell| binomial(cell, k) as u32).collect())
            .collect();
        let count = binomial(live, together);
        watch.check(&Progress {
            bytes: count * (2 * self.by_target.len() + 2 * MOST_TOGETHER),
            ..Progress::default()
        })?;
        // Every choice, in the order of its rank.
        let mut choices = vec![[DEAD; MOST_TOGETHER]];
        for index in 0..together {
            let extend = |cell: usize| {
                choices[..binomial(cell, index).min(choices.len())]
                    .iter()
                    .map(move |&(mut choice)| {
                        choice[index] = cell as u16;
                        choice
                    })
            };
            choices = (0..live).flat_map(extend).collect();
        }
        let at_home = (0..count).filter(|&rank| {
            choices[rank][..together]
                .iter()
                .all(|&cell| self.homes[usize::from(cell)])
        });
        let places = || (0..self.by_target.len()).filter(|&place| self.final_places[place]);
        let goals = at_home
            .flat_map(|rank| places().map(move |place| (place * count + rank) as u32))
            .collect();
        let table = fill::fill(
            count * self.by_target.len(),
            goals,
            watch,
            |state, _, steps| {
                let (place, rank) = (state / count as u32, state % count as u32);
                let choice = &choices[rank as usize][..together];
                let held = signature(choice.iter().copied());
                for step in &self.by_target[place as usize] {
                    if step.touched & held == 0 {
                        steps.push((
                            step.from_place * count as u32 + rank,
                            if is_shared { 0 } else { step.cost },
                        ));
                        continue;
                    } else if step.emptied.iter().any(|cell| choice.contains(cell)) {
                        continue;
                    }
                    let (mut before, mut moved) = (choices[rank as usize], 0);
                    for (to, from) in &step.moved {
                        if let Some(index) = choice.iter().position(|cell| cell == to) {
                            (before[index], moved) = (*from, moved + 1);
                        }
                    }
                    let rank = if moved == 0 {
                        rank
                    } else if before[..together].contains(&DEAD) {
                        continue;
                    } else {
                        before.sort_unstable();
                        before
                            .iter()
                            .zip(&ranks)
                            .map(|(&cell, ranks)| ranks[usize::from(cell)])
                            .sum()
                    };
                    let cost = if is_shared {
                        (usize::from(step.cost) * moved / step.sharers.max(1)) as u8
                    } else {
                        step.cost
                    };
                    steps.push((step.from_place * count as u32 + rank, cost));
                }
                0
            },
        )?;
        Ok(Choices {
            ranks,
            count,
            table: table.into_wide(),
        })
    }
}

impl Choices {
    /// The greatest entry over the choices of `together` of some cells, which are sorted.
    pub fn worst(&self, row: &[u16], cells: &[u16], together: usize) -> u16 {
        let entry = |index: u32| row[index as usize];
        let one = |cells: &[u16], index| self.worst_of::<0>(cells, index, |_, index| entry(index));
        let two = |cells: &[u16], index| self.worst_of::<1>(cells, index, one);
        let three = |cells: &[u16], index| self.worst_of::<2>(cells, index, two);
        let four = |cells: &[u16], index| self.worst_of::<3>(cells, index, three);
        match together {
            1 => one(cells, 0),
            2 => two(cells, 0),
            3 => three(cells, 0),
            4 => four(cells, 0),
            _ => self.worst_of::<{ MOST_TOGETHER - 1 }>(cells, 0, four),
        }
    }

    /// Takes each cell in turn as the highest of a choice, and has `lower` choose the rest below it.
    #[inline(always)]
    fn worst_of<const REST: usize>(
        &self,
        cells: &[u16],
        index: u32,
        lower: impl Fn(&[u16], u32) -> u16,
    ) -> u16 {
        let ranks = &self.ranks[REST][..];
        let with = |last: usize| lower(&cells[..last], index + ranks[usize::from(cells[last])]);
        (REST..cells.len()).map(with).fold(0, u16::max)
    }

    pub fn row(&self, place: usize) -> &[u16] {
        &self.table[place * self.count..][..self.count]
    }
}

/// Where the members of a bitset lie in a packed state.
pub(super) struct Members {
    pub pivot: Field,
    /// For each word of a state: the bitset's bits, and the number of each among the live cells.
    words: Vec<(u64, [u16; 64])>,
}

impl Members {
    /// Numbers the cells from which a lone member can get home, and gives the abstract task on those.
    pub fn new(
        task: &Task,
        formula: &Formula,
        followed: Followed,
        unit: Unit,
        watch: &mut dyn Watch,
    ) -> Result<(Self, AbstractTask), Stop> {
        let cells = cells(task, followed.kind);
        let everywhere: Vec<u16> = (0..cells.len() as u16).collect();
        let whole = AbstractTask::new(task, formula, followed, &everywhere, unit);
        let alone = whole.solve(1, true, watch)?;
        let is_live = |cell: usize| {
            let mut costs = alone.table.iter().skip(cell).step_by(alone.count);
            costs.any(|&cost| cost != DEAD_END)
        };
        let mut live = 0..;
        let numbers: Vec<u16> = (0..cells.len())
            .map(|cell| is_live(cell).then(|| live.next()).flatten().unwrap_or(DEAD))
            .collect();
        let mut words = vec![(0, [DEAD; 64]); task.layout.words()];
        let field = |variable: u32| task.layout.variables[variable as usize].field;
        for (variable, &number) in cells.zip(&numbers) {
            let Field { word, shift, .. } = field(variable);
            let (bits, numbers) = &mut words[usize::from(word)];
            *bits |= 1 << shift;
            numbers[usize::from(shift)] = number;
        }
        let pivot = followed.pivot.map(field).unwrap_or_default();
        let abstraction = AbstractTask::new(task, formula, followed, &numbers, unit);
        Ok((Self { pivot, words }, abstraction))
    }

    /// Calls `visit` with the index and the cell of each member, while it succeeds, and counts them.
    #[inline(always)]
    pub fn each<const W: usize>(
        &self,
        state: &Packed<W>,
        mut visit: impl FnMut(usize, u16) -> Option<()>,
    ) -> Option<usize> {
        let mut count = 0;
        for (word, (bits, numbers)) in state.0.iter().zip(&self.words) {
            for bit in set_bits(word & bits) {
                visit(count, numbers[bit % 64])?;
                count += 1;
            }
        }
        Some(count)
    }
}
