//! What a lone member of an [occupancy bitset](super::occupancy) must pay for its own moves to get to each home.

use super::Unit;
use super::entries::DEAD_END;
use super::members::{DEAD, Members};
use super::occupancy::{Followed, MOST_MEMBERS};
use crate::model::state::Packed;
use crate::search::{Stop, Watch};
use crate::task::Problem;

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
