//! The cheapest way to send each of some like pieces to a home of its own.
//!
//! For each home, a table gives what one member of an [occupancy bitset](super::occupancy) must pay
//! for its own moves to get there, as if the others were away. In a solution the members end on
//! different homes, so it costs at least a minimum-cost matching of members to homes. If there is
//! no matching, the state is a dead end. Costs are shared out among kinds, so their matchings add up.

use super::Unit;
use super::entries::DEAD_END;
use super::occupancy::{self, HomeDistances, MOST_MEMBERS};
use crate::model::state::{Packed, with_width};
use crate::solve::finding::Effort;
use crate::solve::guided::Heuristic;
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::task::Problem;

use crate::search::{Budget, Cost, Stop, Watch};

/// Stands for a home that a member cannot reach. It is above the cost of any real matching.
const UNREACHABLE: i32 = 1 << 23;

pub(crate) struct MatchHomes;

pub(super) struct Matching {
    kinds: Vec<HomeDistances>,
    unit: Unit,
    /// How many pieces it follows.
    members: u64,
}

impl Technique for MatchHomes {
    fn name(&self) -> &'static str {
        "matching"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::Grounded,
            Property::ErrorFree,
            Property::MayBeGuided,
        ]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        (plan.level().layout().varying() > 1).then(|| situation.table_patience(plan))
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let entries = context.situation.tuning.matching_entries;
        let matching = plan
            .problem()
            .map(|problem| Matching::new(&problem, entries, context.monitor));
        Ok(Improvement::heuristic(matching.transpose()?.flatten()))
    }
}

impl Matching {
    /// Nothing unless some like pieces have few homes, and their tables fit in so many `entries`.
    pub fn new(
        problem: &Problem,
        entries: usize,
        watch: &mut dyn Watch,
    ) -> Result<Option<Self>, Stop> {
        let mut matching = Self {
            kinds: Vec::new(),
            members: 0,
            unit: Unit::new(problem.task, problem.costs),
        };
        for followed in occupancy::choose(problem, 0) {
            let watch = &mut Budget::beside(matching.bytes(), watch);
            let distances = HomeDistances::new(problem, followed, matching.unit, entries, watch)?;
            matching.members += distances
                .as_ref()
                .map_or(0, |_| problem.members(followed.kind) as u64);
            matching.kinds.extend(distances);
        }
        Ok((!matching.kinds.is_empty()).then_some(matching))
    }

    #[inline]
    fn at<const W: usize>(&self, state: &Packed<W>) -> Option<Cost> {
        let mut units = 0;
        for kind in &self.kinds {
            let mut rows = [&[][..]; MOST_MEMBERS];
            let members = kind.rows(state, &mut rows)?;
            units += cheapest_matching(&rows[..members])?;
        }
        Some(self.unit.cost(units))
    }
}

impl Heuristic for Matching {
    #[inline]
    fn estimate(&self, state: &[u64]) -> Option<Cost> {
        with_width!(state.len(), W => self.at(&Packed::<W>::from_words(state)))
    }

    fn effort(&self) -> Effort {
        50 + 12 * self.members.pow(2)
    }

    fn describe(&self) -> Vec<String> {
        vec!["matching".into()]
    }

    fn bytes(&self) -> usize {
        self.kinds.iter().map(HomeDistances::bytes).sum()
    }
}

/// The least sum of one entry from each row, all in different columns, by the Hungarian method.
///
/// Each row in turn is matched along a cheapest path of exchanges. The columns' prices keep every
/// matched entry the cheapest of its row, so Dijkstra's algorithm finds that path.
fn cheapest_matching(rows: &[&[u16]]) -> Option<u32> {
    let columns = rows.first().map_or(0, |row| row.len()).min(MOST_MEMBERS);
    let entry = |row: u8, column: usize| match rows[usize::from(row)][column] {
        DEAD_END => UNREACHABLE,
        cost => i32::from(cost),
    };
    let mut owners: [Option<u8>; MOST_MEMBERS] = [None; MOST_MEMBERS];
    let mut prices = [0; MOST_MEMBERS];
    for new in 0..rows.len() as u8 {
        let mut distances = [0; MOST_MEMBERS];
        // For each column, the column whose owner would move to it. None stands for the new row.
        let mut previous: [Option<u8>; MOST_MEMBERS] = [None; MOST_MEMBERS];
        let mut is_settled = [false; MOST_MEMBERS];
        for column in 0..columns {
            distances[column] = entry(new, column) + prices[column];
        }
        let mut end = loop {
            let unsettled = (0..columns).filter(|&column| !is_settled[column]);
            let nearest = unsettled.min_by_key(|&column| (distances[column], owners[column]))?;
            let Some(owner) = owners[nearest] else {
                break nearest;
            };
            is_settled[nearest] = true;
            let base = distances[nearest] - entry(owner, nearest) - prices[nearest];
            for column in 0..columns {
                let distance = base + entry(owner, column) + prices[column];
                if distance < distances[column] {
                    distances[column] = distance;
                    previous[column] = Some(nearest as u8);
                }
            }
        };
        for column in (0..columns).filter(|&column| is_settled[column]) {
            prices[column] += distances[end] - distances[column];
        }
        while let Some(earlier) = previous[end] {
            owners[end] = owners[usize::from(earlier)];
            end = earlier.into();
        }
        owners[end] = Some(new);
    }
    let matched = (0..columns).filter_map(|column| Some(entry(owners[column]?, column)));
    let total: i32 = matched.sum();
    (total < UNREACHABLE).then_some(total as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_trying_all(rows: &[&[u16]], taken: u32) -> Option<u32> {
        let Some((row, rest)) = rows.split_first() else {
            return Some(0);
        };
        let free = (0..row.len()).filter(|&at| taken >> at & 1 == 0 && row[at] != DEAD_END);
        free.filter_map(|at| Some(u32::from(row[at]) + by_trying_all(rest, taken | 1 << at)?))
            .min()
    }

    #[test]
    fn the_hungarian_method_agrees_with_trying_every_matching() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let (members, homes) = (rng.usize(1..=5), rng.usize(1..=6));
            let entry = |_| {
                if rng.u8(..4) == 0 {
                    DEAD_END
                } else {
                    rng.u16(..9)
                }
            };
            let entries: Vec<u16> = (0..members * homes).map(entry).collect();
            let rows: Vec<&[u16]> = entries.chunks(homes).collect();
            assert_eq!(
                cheapest_matching(&rows),
                by_trying_all(&rows, 0),
                "{rows:?}"
            );
        }
    }
}
