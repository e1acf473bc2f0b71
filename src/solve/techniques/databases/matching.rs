//! The cheapest way to send each of some like pieces to a home of its own.
//!
//! For each home, a table gives what one member of an [occupancy bitset](super::occupancy) must pay
//! for its own moves to get there, as if the others were away. In a solution the members end on
//! different homes, so it costs at least a minimum-cost matching of members to homes. If there is
//! no matching, the state is a dead end. Costs are shared out among kinds, so their matchings add up.

use super::Unit;
use super::entries::DEAD_END;
use super::home_distances::HomeDistances;
use super::occupancy::{self, MOST_MEMBERS};
use crate::model::state::{Packed, with_width};
use crate::solve::finding::Effort;
use crate::solve::guided::Heuristic;
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::task::Problem;
use std::cell::RefCell;

use crate::search::{Budget, Cost, Stop, Watch};

/// Stands for a home that a member cannot reach. It is above the cost of any real matching.
const UNREACHABLE: i32 = 1 << 23;

/// In place of a row, or of a column.
const NOBODY: u8 = u8::MAX;
/// It puts a column behind every other.
const SETTLED: i64 = 1 << 48;

/// A price is not carried over to the next matching beyond this.
const MOST_PRICE: i32 = 1 << 12;

thread_local! {
    /// The prices that the last matching ended with. The next state is much like the last, so beginning
    /// with these saves most of the work. They have no bearing on the result.
    static PRICES: RefCell<[i32; MOST_MEMBERS]> = const { RefCell::new([0; MOST_MEMBERS]) };
}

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
            let mut distances_of =
                |followed| HomeDistances::new(problem, followed, matching.unit, entries, watch);
            // A table with no place for the pivot says a little less, and is far smaller.
            let distances = match (distances_of(followed)?, followed.without_pivot()) {
                (None, Some(alone)) => distances_of(alone)?,
                (distances, _) => distances,
            };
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
            units +=
                PRICES.with_borrow_mut(|prices| cheapest_matching(&rows[..members], prices))?;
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
        50 + 4 * self.members.pow(2)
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
/// matched entry the cheapest of its row, so Dijkstra's algorithm finds that path. If every column
/// gets a row, any prices will do to begin with.
fn cheapest_matching(rows: &[&[u16]], prices: &mut [i32; MOST_MEMBERS]) -> Option<u32> {
    let columns = rows.first().map_or(0, |row| row.len()).min(MOST_MEMBERS);
    let entry = |cost: u16| {
        if cost == DEAD_END {
            UNREACHABLE
        } else {
            i32::from(cost)
        }
    };
    let mut owners = [NOBODY; MOST_MEMBERS];
    // For each column: how far it is, and the column whose owner would move to it.
    let (mut distances, mut previous) = ([0; MOST_MEMBERS], [NOBODY; MOST_MEMBERS]);
    // Among equally near columns the least of these is taken: a free one first, and a settled one never.
    let mut handicaps: [i64; MOST_MEMBERS] = std::array::from_fn(|column| column as i64);
    let mut settled = [0; MOST_MEMBERS];
    let (prices, distances) = (&mut prices[..columns], &mut distances[..columns]);
    let (previous, handicaps) = (&mut previous[..columns], &mut handicaps[..columns]);
    if rows.len() > columns {
        return None;
    }
    let least = prices.iter().copied().min().unwrap_or(0);
    let most = if rows.len() == columns { MOST_PRICE } else { 0 };
    prices
        .iter_mut()
        .for_each(|price| *price = (*price - least).min(most));
    for new in 0..rows.len() {
        distances.fill(i32::MAX);
        let (mut row, mut base, mut last, mut count) = (&rows[new][..columns], 0, NOBODY, 0);
        let mut end = loop {
            let mut least = i64::MAX;
            for column in 0..columns {
                let distance = base + entry(row[column]) + prices[column];
                let is_nearer = distance < distances[column];
                previous[column] =
                    std::hint::select_unpredictable(is_nearer, last, previous[column]);
                distances[column] = distances[column].min(distance);
                least = least.min((i64::from(distances[column]) << 8) + handicaps[column]);
            }
            let nearest = least as usize % MOST_MEMBERS;
            if owners[nearest] == NOBODY {
                break nearest;
            }
            handicaps[nearest] += SETTLED;
            (settled[count], count) = (nearest, count + 1);
            (row, last) = (
                &rows[usize::from(owners[nearest])][..columns],
                nearest as u8,
            );
            base = distances[nearest] - entry(row[nearest]) - prices[nearest];
        };
        for &column in &settled[..count] {
            prices[column] += distances[end] - distances[column];
            handicaps[column] -= SETTLED;
        }
        handicaps[end] += MOST_MEMBERS as i64;
        while previous[end] != NOBODY {
            owners[end] = owners[usize::from(previous[end])];
            end = previous[end].into();
        }
        owners[end] = new as u8;
    }
    let matched = (0..columns).filter(|&column| owners[column] != NOBODY);
    let total: i32 = matched
        .map(|column| entry(rows[usize::from(owners[column])][column]))
        .sum();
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
        let (mut rng, mut prices) = (fastrand::Rng::with_seed(1), [0; MOST_MEMBERS]);
        for _ in 0..3000 {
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
                cheapest_matching(&rows, &mut prices),
                by_trying_all(&rows, 0),
                "{rows:?}"
            );
        }
    }
}
