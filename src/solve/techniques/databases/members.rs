//! The task in which only some members of an [occupancy bitset](super::occupancy) are followed, and its costs.

use super::Unit;
use super::choices::{binomial, ranks};
use super::entries::DEAD_END;
use super::fill;
use super::occupancy::{Followed, MOST_TOGETHER, bitset_kind, cells, needs_all, turnover};
use crate::bits::set_bits;
use crate::model::state::{Field, Packed};
use crate::search::{Progress, Stop, Watch};
use crate::task::{Formula, Literal, Operator, Task, allow, fixed};

/// In place of the number of a cell from which a member can never get home.
pub(super) const DEAD: u16 = u16::MAX;
/// The entries of so many choices stay in the cache while they are put in order of place.
const RANKS_AT_ONCE: usize = 256;

/// The costs for each place of the pivot and each choice of so many cells.
pub(super) struct ChoiceCosts {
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
    /// That of the cells of which one must hold a followed member, or else a plain walk does as much.
    needed: u64,
    cost: u8,
    /// How many members it moves, of any bitset.
    sharers: usize,
}

/// A bit for each of some cells. Two lists whose signatures share no bit share no cell.
fn signature(cells: impl Iterator<Item = u16>) -> u64 {
    cells.fold(0, |bits, cell| bits | 1 << (cell % 64))
}

/// Notes which of the operators to one place are no better than a walk, unless they move a followed member.
fn note_walks(steps: &mut Vec<AbstractOperator>) {
    let (walks, mut others): (Vec<_>, Vec<_>) =
        steps.drain(..).partition(|step| step.moved.is_empty());
    for step in &mut others {
        let does_as_much = |walk: &AbstractOperator| {
            walk.from_place == step.from_place
                && walk.cost <= step.cost
                && walk.emptied.iter().all(|cell| step.emptied.contains(cell))
        };
        if walks.iter().any(does_as_much) {
            step.needed = signature(step.moved.iter().map(|&(to, _)| to));
        }
    }
    steps.extend(walks.into_iter().chain(others));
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
                    needed: u64::MAX,
                    cost: unit.count(operator.cost),
                    sharers,
                };
                if from_place != to_place || !step.moved.is_empty() {
                    by_target[to_place as usize].push(step);
                }
            }
        }
        by_target.iter_mut().for_each(note_walks);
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
    ) -> Result<ChoiceCosts, Stop> {
        let live = self.homes.len();
        let ranks = ranks(live, together);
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
        // While the table is filled, the places of one choice lie together, as most steps are walks.
        let places = self.by_target.len() as u32;
        let final_places = || (0..places).filter(|&place| self.final_places[place as usize]);
        let goals = at_home
            .flat_map(|rank| final_places().map(move |place| rank as u32 * places + place))
            .collect();
        let table = fill::fill(
            count * self.by_target.len(),
            goals,
            watch,
            |state, _, steps| {
                let (rank, place) = (state / places, state % places);
                let choice = &choices[rank as usize][..together];
                let held = signature(choice.iter().copied());
                for step in &self.by_target[place as usize] {
                    if step.needed & held == 0 {
                        continue;
                    } else if step.touched & held == 0 {
                        steps.push((
                            rank * places + step.from_place,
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
                            .zip(ranks.chunks(live))
                            .map(|(&cell, ranks)| ranks[usize::from(cell)])
                            .sum()
                    };
                    let cost = if is_shared {
                        (usize::from(step.cost) * moved / step.sharers.max(1)) as u8
                    } else {
                        step.cost
                    };
                    steps.push((rank * places + step.from_place, cost));
                }
                0
            },
        )?;
        let mut by_place = vec![0; count * places as usize];
        for first in (0..count).step_by(RANKS_AT_ONCE) {
            for (row, place) in by_place.chunks_mut(count).zip(0..) {
                for (entry, rank) in row[first..]
                    .iter_mut()
                    .take(RANKS_AT_ONCE)
                    .zip(first as u32..)
                {
                    *entry = table.get(rank * places + place);
                }
            }
        }
        Ok(ChoiceCosts {
            count,
            table: by_place,
        })
    }
}

impl ChoiceCosts {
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

    /// Sets, in the words of a state, the bits of the cells from which a member can never get home.
    pub fn mark_dead_cells(&self, words: &mut [u64]) {
        for (word, (bits, numbers)) in words.iter_mut().zip(&self.words) {
            let dead = set_bits(*bits).filter(|&bit| numbers[bit] == DEAD);
            dead.for_each(|bit| *word |= 1 << bit);
        }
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
