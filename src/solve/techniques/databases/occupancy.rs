//! A heuristic from following a few members of an occupancy bitset, and the pivot, as if the rest were not there.
//!
//! An operator that moves members takes along whichever of them are being followed; any other
//! member that it needs is taken to be there. So each choice of members traces a solution of the
//! smaller task as a real solution is played. Two bounds follow. One member at a time, charged only
//! for its own moves: these add up. Several at a time, charged for everything: the worst choice
//! counts, and it exposes members that block each other for good.

use super::Unit;
use super::choices::{Chooser, PartialRanks, binomial};
use super::entries::DEAD_END;
use super::members::{ChoiceCosts, Members};
use crate::model::state::{Packed, Source, Variable};
use crate::search::{Stop, Watch};
use crate::task::Problem;
use crate::task::{Formula, Operator, Task};
use std::ops::Range;

/// The most members followed at once, and the most choices of them that are tried for one state.
pub(super) const MOST_TOGETHER: usize = 5;
const MOST_CHOICES: usize = 130;
/// The most bitsets, and the most members of one, that the tables are used for.
const MOST_BITSETS: usize = 6;
pub(super) const MOST_MEMBERS: usize = 64;

/// A bitset: its kind, its size, and how many of its members to follow at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Followed {
    pub kind: usize,
    pub members: usize,
    together: usize,
    /// The variable that is followed with them, if any is.
    pub pivot: Option<u32>,
}

impl Followed {
    /// The same members, with the pivot wherever suits them.
    pub fn without_pivot(self) -> Option<Self> {
        self.pivot.map(|_| Self {
            pivot: None,
            ..self
        })
    }
}

pub(super) struct OccupancyDatabase {
    pub together: usize,
    pub members: Members,
    singly: ChoiceCosts,
    jointly: ChoiceCosts,
    chooser: Chooser,
}

pub(crate) fn bitset_kind(variable: &Variable) -> Option<usize> {
    if let Source::Occupancy(kind, _) = variable.source {
        Some(kind)
    } else {
        None
    }
}

/// The variables of a bitset, which are numbered together.
pub(super) fn cells(task: &Task, kind: usize) -> Range<u32> {
    let is_member = |variable: &Variable| bitset_kind(variable) == Some(kind);
    let first = task
        .layout
        .variables
        .iter()
        .position(is_member)
        .unwrap_or(0) as u32;
    first
        ..first
            + task
                .layout
                .variables
                .iter()
                .filter(|variable| is_member(variable))
                .count() as u32
}

/// How many cells of a bitset an operator empties, and how many it fills.
pub(super) fn turnover(task: &Task, operator: &Operator, cells: &Range<u32>) -> [usize; 2] {
    let effects = || {
        task.effects(operator)
            .iter()
            .filter(|effect| cells.contains(&effect.variable))
    };
    [0, 1].map(|code| effects().filter(|effect| effect.code == code).count())
}

/// Whether the goal names a cell for each of so many members. None can then be spared, or be anywhere else.
pub(super) fn needs_all(formula: &Formula, cells: Range<u32>, members: usize) -> bool {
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
            pivot: task.pivot,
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
            chooser: Chooser::new(abstraction.homes.len(), followed.members, followed.together),
        })
    }

    /// The sum over single members, which adds to that of any other bitset. `visit` is given each one's cell.
    #[inline]
    pub fn sum<const W: usize>(
        &self,
        state: &Packed<W>,
        mut visit: impl FnMut(usize, u16),
    ) -> Option<u32> {
        let (singly, mut sum) = (self.singly.row(self.members.pivot.get(state) as usize), 0);
        self.members.each(state, |index, cell| {
            let cost = *singly.get(usize::from(cell))?;
            sum += u32::from(cost);
            visit(index, cell);
            (cost != DEAD_END).then_some(())
        })?;
        Some(sum)
    }

    /// That sum, and the worst choice of several.
    #[inline]
    pub fn at<const W: usize>(
        &self,
        state: &Packed<W>,
        ranks: &mut PartialRanks,
    ) -> Option<(u32, u32)> {
        let (mut cells, mut count) = ([0; MOST_MEMBERS], 0);
        let sum = self.sum(state, |index, cell| {
            (cells[index], count) = (cell, index + 1)
        })?;
        let row = self.jointly.row(self.members.pivot.get(state) as usize);
        let worst = self.chooser.worst(row, &cells[..count], ranks);
        (worst != DEAD_END).then_some((sum, worst.into()))
    }

    pub fn bytes(&self) -> usize {
        2 * (self.singly.table.len() + self.jointly.table.len())
    }
}
