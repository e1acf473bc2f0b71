//! A heuristic from following a few members of an occupancy bitset, and the pivot, as if the rest were not there.
//!
//! An operator that moves members takes along whichever of them are being followed; any other
//! member that it needs is taken to be there. So each choice of members traces a solution of the
//! smaller task as a real solution is played. Two bounds follow. One member at a time, charged only
//! for its own moves: these add up. Several at a time, charged for everything: the worst choice
//! counts, and it exposes members that block each other for good.

use super::Unit;
use super::entries::DEAD_END;
use super::fill;
use crate::model::state::{Field, Packed, Source, Variable};
use crate::search::{Progress, Stop, Watch};
use crate::task::Problem;
use crate::task::{Formula, Literal, Operator, Task, allow, fixed};
use std::ops::Range;

/// The most members followed at once, and the most choices of them that are tried for one state.
const MOST_TOGETHER: usize = 5;
const MOST_CHOICES: usize = 130;
/// The most bitsets, and the most members of one, that the tables are used for.
const MOST_BITSETS: usize = 6;
pub(super) const MOST_MEMBERS: usize = 64;

/// In place of the number of a cell from which a member can never get home.
const DEAD: u16 = u16::MAX;

/// A bitset: its kind, its size, and how many of its members to follow at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Followed {
    pub kind: usize,
    members: usize,
    together: usize,
}

pub(super) struct OccupancyDatabase {
    pub together: usize,
    members: Members,
    singly: Choices,
    jointly: Choices,
}

/// The costs for each place of the pivot and each choice of so many cells.
struct Choices {
    /// `ranks[i][cell]` is what the `i`th lowest cell of a choice adds to its index.
    ranks: Vec<Vec<u32>>,
    count: usize,
    table: Vec<u16>,
}

/// An operator as it bears on the followed members.
struct AbstractOperator {
    from_place: u32,
    /// Cells that it fills, each with the cell that the member came from.
    moved: Vec<(u16, u16)>,
    /// Cells that are empty after it.
    emptied: Vec<u16>,
    cost: u8,
    /// How many members it moves, of any bitset.
    sharers: usize,
}

fn binomial(n: usize, k: usize) -> usize {
    (0..k).fold(1_usize, |product, i| {
        product.saturating_mul(n.saturating_sub(i)) / (i + 1)
    })
}

pub(crate) fn bitset_kind(variable: &Variable) -> Option<usize> {
    if let Source::Occupancy(kind, _) = variable.source {
        Some(kind)
    } else {
        None
    }
}

/// The variables of a bitset, which are numbered together.
fn cells(task: &Task, kind: usize) -> Range<u32> {
    let is_own = |variable: &Variable| bitset_kind(variable) == Some(kind);
    let first = task.layout.variables.iter().position(is_own).unwrap_or(0) as u32;
    first
        ..first
            + task
                .layout
                .variables
                .iter()
                .filter(|variable| is_own(variable))
                .count() as u32
}

/// How many cells of a bitset an operator empties, and how many it fills.
fn turnover(task: &Task, operator: &Operator, cells: &Range<u32>) -> [usize; 2] {
    let effects = || {
        task.effects(operator)
            .iter()
            .filter(|effect| cells.contains(&effect.variable))
    };
    [0, 1].map(|code| effects().filter(|effect| effect.code == code).count())
}

/// Whether the goal names a cell for each of so many members. None can then be spared, or be anywhere else.
fn needs_all(formula: &Formula, cells: Range<u32>, members: usize) -> bool {
    cells.filter(|&cell| !formula.allowed(cell, 2)[0]).count() >= members
}

/// The bitsets that the goal is about and that keep their sizes on any way to it, and how many of each fit a table.
pub(super) fn choose(problem: &Problem, entries: usize) -> Vec<Followed> {
    let (task, formula) = (problem.task, problem.goal);
    let members = |kind| problem.members(kind);
    let mut kinds: Vec<usize> = task
        .layout
        .variables
        .iter()
        .filter_map(bitset_kind)
        .collect();
    kinds.dedup();
    let suits = |&kind: &usize| {
        let cells = cells(task, kind);
        let turnovers = || {
            task.operators
                .iter()
                .map(|operator| turnover(task, operator, &cells))
        };
        members(kind) <= MOST_MEMBERS
            && cells.clone().any(|cell| formula.mentions(cell))
            && turnovers().all(|[emptied, filled]| filled <= emptied)
            && (turnovers().all(|[emptied, filled]| filled == emptied)
                || needs_all(formula, cells.clone(), members(kind)))
    };
    let places = task.pivot.map_or(1, |pivot| task.size(pivot) as usize);
    let follow = |kind: usize| {
        // About a quarter of the cells usually turn out to be dead, and get no entries.
        let (live, members) = (cells(task, kind).len() * 3 / 4, members(kind));
        let fits = |&together: &usize| {
            binomial(live, together).saturating_mul(places) <= entries
                && binomial(members, together) <= MOST_CHOICES
        };
        Followed {
            kind,
            members,
            together: (2..=MOST_TOGETHER.min(members))
                .take_while(fits)
                .last()
                .unwrap_or(1),
        }
    };
    kinds
        .into_iter()
        .filter(suits)
        .take(MOST_BITSETS)
        .map(follow)
        .collect()
}

/// The smaller task.
struct AbstractTask {
    /// The operators by the place where they leave the pivot.
    by_target: Vec<Vec<AbstractOperator>>,
    /// Where a member, and where the pivot, may be in a goal.
    homes: Vec<bool>,
    final_places: Vec<bool>,
}

impl AbstractTask {
    /// `numbers` gives each of the bitset's cells a number, or `DEAD`.
    fn new(
        task: &Task,
        formula: &Formula,
        (kind, members): (usize, usize),
        numbers: &[u16],
        unit: Unit,
    ) -> Self {
        let (cells, pivot) = (cells(task, kind), task.pivot);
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
                    cost: unit.count(operator.cost),
                    sharers,
                };
                by_target[to_place as usize].push(step);
            }
        }
        Self {
            by_target,
            homes,
            final_places,
        }
    }

    /// With `own_costs`, a step costs only its share for the followed members that it moves.
    fn solve(
        &self,
        together: usize,
        own_costs: bool,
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
                for step in self.by_target[place as usize]
                    .iter()
                    .filter(|step| !step.emptied.iter().any(|cell| choice.contains(cell)))
                {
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
                    let cost = if own_costs {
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
    /// The greatest entry over the choices that take `left` more cells from `cells`, which are sorted.
    fn worst(&self, row: &[u16], cells: &[u16], left: usize, index: u32) -> u16 {
        let ranks = &self.ranks[left - 1];
        if left == 1 {
            return cells
                .iter()
                .map(|&cell| row[(index + ranks[usize::from(cell)]) as usize])
                .max()
                .unwrap_or(0);
        }
        let mut worst = 0;
        for last in left - 1..cells.len() {
            worst = worst.max(self.worst(
                row,
                &cells[..last],
                left - 1,
                index + ranks[usize::from(cells[last])],
            ));
            if worst == DEAD_END {
                break;
            }
        }
        worst
    }

    fn row(&self, place: usize) -> &[u16] {
        &self.table[place * self.count..][..self.count]
    }
}

/// Where the members of a bitset lie in a packed state.
struct Members {
    pivot: Field,
    /// For each word of a state: the bitset's bits, and the number of each among the live cells.
    words: Vec<(u64, [u16; 64])>,
}

impl Members {
    /// Numbers the cells from which a lone member can get home, and gives the abstract task on those.
    fn new(
        task: &Task,
        formula: &Formula,
        Followed { kind, members, .. }: Followed,
        unit: Unit,
        watch: &mut dyn Watch,
    ) -> Result<(Self, AbstractTask), Stop> {
        let cells = cells(task, kind);
        let everywhere: Vec<u16> = (0..cells.len() as u16).collect();
        let whole = AbstractTask::new(task, formula, (kind, members), &everywhere, unit);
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
        let pivot = task.pivot.map(field).unwrap_or_default();
        let abstraction = AbstractTask::new(task, formula, (kind, members), &numbers, unit);
        Ok((Self { pivot, words }, abstraction))
    }

    /// Calls `visit` with the index and the cell of each member, while it succeeds, and counts them.
    #[inline(always)]
    fn each<const W: usize>(
        &self,
        state: &Packed<W>,
        mut visit: impl FnMut(usize, u16) -> Option<()>,
    ) -> Option<usize> {
        let mut count = 0;
        for (word, (bits, numbers)) in state.0.iter().zip(&self.words) {
            let mut members = word & bits;
            while members != 0 {
                visit(count, numbers[members.trailing_zeros() as usize % 64])?;
                count += 1;
                members &= members - 1;
            }
        }
        Some(count)
    }
}

impl OccupancyDatabase {
    pub fn new(
        task: &Task,
        formula: &Formula,
        followed: Followed,
        unit: Unit,
        watch: &mut dyn Watch,
    ) -> Result<Self, Stop> {
        let (members, abstraction) = Members::new(task, formula, followed, unit, watch)?;
        Ok(Self {
            together: followed.together,
            members,
            singly: abstraction.solve(1, true, watch)?,
            jointly: abstraction.solve(followed.together, false, watch)?,
        })
    }

    /// The sum over single members, which adds to that of any other bitset, and the worst choice of several.
    #[inline]
    pub fn at<const W: usize>(&self, state: &Packed<W>) -> Option<(u32, u32)> {
        let place = self.members.pivot.get(state) as usize;
        let singly = self.singly.row(place);
        let mut cells = [0; MOST_MEMBERS];
        let mut sum = 0;
        let count = self.members.each(state, |index, cell| {
            let cost = *singly.get(usize::from(cell))?;
            sum += u32::from(cost);
            cells[index] = cell;
            (cost != DEAD_END).then_some(())
        })?;
        let row = self.jointly.row(place);
        let worst = self.jointly.worst(row, &cells[..count], self.together, 0);
        (worst != DEAD_END).then_some((sum, worst.into()))
    }

    pub fn bytes(&self) -> usize {
        2 * (self.singly.table.len() + self.jointly.table.len())
    }
}

/// What a lone member must pay for its own moves to get to each home.
pub(super) struct HomeDistances {
    members: Members,
    cells: usize,
    homes: usize,
    /// By the place of the pivot, then by cell, then by home.
    table: Vec<u16>,
}

impl HomeDistances {
    /// Nothing if the homes are too many, for the members or for a table of so many `entries`.
    pub fn new(
        problem: &Problem,
        followed: Followed,
        unit: Unit,
        entries: usize,
        watch: &mut dyn Watch,
    ) -> Result<Option<Self>, Stop> {
        let (members, mut abstraction) =
            Members::new(problem.task, problem.goal, followed, unit, watch)?;
        let cells = abstraction.homes.len();
        let homes: Vec<usize> = (0..cells).filter(|&cell| abstraction.homes[cell]).collect();
        let size = abstraction.final_places.len() * cells * homes.len();
        if size == 0 || size > entries || homes.len() > MOST_MEMBERS.min(2 * followed.members) {
            return Ok(None);
        }
        let mut table = vec![DEAD_END; size];
        for (column, &home) in homes.iter().enumerate() {
            abstraction.homes = (0..cells).map(|cell| cell == home).collect();
            let costs = abstraction.solve(1, true, watch)?.table;
            for (row, cost) in table.chunks_mut(homes.len()).zip(costs) {
                row[column] = cost;
            }
        }
        Ok(Some(Self {
            members,
            cells,
            homes: homes.len(),
            table,
        }))
    }

    /// Fills `rows` with each member's distances, and counts them. Nothing if one is on a dead cell.
    #[inline]
    pub fn rows<'a, const W: usize>(
        &'a self,
        state: &Packed<W>,
        rows: &mut [&'a [u16]],
    ) -> Option<usize> {
        let first = self.members.pivot.get(state) as usize * self.cells;
        self.members.each(state, |index, cell| {
            let row = (cell != DEAD).then(|| first + usize::from(cell))?;
            rows[index] = &self.table[row * self.homes..][..self.homes];
            Some(())
        })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.table[..])
    }
}
