//! Pattern databases over one or two coordinates.

use super::permuting::{Permuting, Place};
use crate::bits::set_bits;
use crate::search::{Progress, Stop, Watch, fill_tables, prefetch};
use std::cmp::Reverse;
use std::hint::select_unpredictable;

/// The entry of a pattern from which no goal can be reached.
pub(super) const UNSOLVABLE: u8 = u8::MAX;
/// The most databases of two coordinates, and the most of them that one coordinate is in.
const MOST_PAIRS: usize = 3;
const MOST_USES: usize = 2;
const ENTRIES_PER_CHECK: usize = 1 << 18;

/// A coordinate for the rows, and perhaps one for the columns.
pub(crate) type Pattern = (usize, Option<usize>);

pub(super) struct Database {
    pattern: Pattern,
    columns: usize,
    /// The cost to go, in units.
    entries: Vec<u8>,
}

/// The databases of one search, the largest first.
pub(crate) struct Databases(pub(super) Vec<Database>);

impl Permuting {
    /// The patterns for databases of at most so many entries. Each coordinate is in one at least.
    pub fn plan(&self, entries: usize) -> Vec<Pattern> {
        let count = self.coordinates.len();
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, Some(b))));
        let mut pairs: Vec<Pattern> = pairs
            .filter(|&pair| self.entries(pair) <= entries)
            .collect();
        pairs.sort_by_key(|&pair| Reverse(self.entries(pair)));
        let (mut plan, mut uses) = (Vec::new(), vec![0; count]);
        for (a, b) in pairs {
            let members = [a, b.unwrap_or(a)];
            if plan.len() < MOST_PAIRS && members.iter().all(|&member| uses[member] < MOST_USES) {
                members.iter().for_each(|&member| uses[member] += 1);
                plan.push((a, b));
            }
        }
        plan.extend(
            (0..count)
                .filter(|&coordinate| uses[coordinate] == 0)
                .map(|coordinate| (coordinate, None)),
        );
        plan
    }

    pub fn entries(&self, (rows, columns): Pattern) -> usize {
        let size = |coordinate: usize| self.coordinates[coordinate].size();
        size(rows) * columns.map_or(1, size)
    }
}

impl Databases {
    pub fn new(
        permuting: &Permuting,
        plan: &[Pattern],
        watch: &mut dyn Watch,
    ) -> Result<Self, Stop> {
        let progress = Progress {
            bytes: plan.iter().map(|&pattern| permuting.entries(pattern)).sum(),
            ..Progress::default()
        };
        watch.check(&progress)?;
        let fill = |&pattern: &Pattern, watch: &mut dyn Watch| {
            Database::new(permuting, pattern, &mut || watch.check(&progress))
        };
        fill_tables(plan, progress.bytes, watch, fill, |_| 0).map(Self)
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|database| database.entries.len()).sum()
    }

    pub fn describe(&self) -> String {
        let sizes: Vec<String> = self
            .0
            .iter()
            .map(|database| database.entries.len().to_string())
            .collect();
        format!("pattern databases of {} entries", sizes.join("+"))
    }
}

/// One side of a database: for each move, what it makes of each value, and what it makes it from.
struct Axis<'a> {
    goals: &'a [u64],
    after: Vec<Vec<u16>>,
    before: Vec<Vec<u16>>,
}

impl<'a> Axis<'a> {
    fn new(permuting: &'a Permuting, coordinate: Option<usize>) -> Self {
        let moves = permuting.prices.len();
        let coordinate = coordinate.map(|index| &permuting.coordinates[index]);
        let goals = coordinate.map_or(&[u64::MAX][..], |coordinate| &coordinate.goals);
        let blank = vec![vec![0; goals.len()]; moves];
        let (mut after, mut before) = (blank.clone(), blank);
        let rows = coordinate
            .iter()
            .flat_map(|coordinate| coordinate.next.chunks(moves));
        for (value, images) in rows.enumerate() {
            for (step, &image) in images.iter().enumerate() {
                after[step][value] = image;
                before[step][usize::from(image)] = value as u16;
            }
        }
        Self {
            goals,
            after,
            before,
        }
    }
}

impl Database {
    /// Fills in the entries of each cost in turn. A move takes a whole row to another, so the work
    /// for a row stays in the cache.
    fn new(
        permuting: &Permuting,
        pattern: Pattern,
        check: &mut impl FnMut() -> Result<(), Stop>,
    ) -> Result<Self, Stop> {
        let rows = Axis::new(permuting, Some(pattern.0));
        let columns = Axis::new(permuting, pattern.1);
        let width = columns.goals.len();
        let mut entries = Vec::with_capacity(permuting.entries(pattern));
        for row in rows.goals {
            let entry = |column: &u64| if row & column != 0 { 0 } else { UNSOLVABLE };
            entries.extend(columns.goals.iter().map(entry));
        }
        let mut prices = permuting.prices.clone();
        prices.sort_unstable();
        prices.dedup();
        // How many entries there are of each cost so far.
        let mut counts = vec![count(&entries, 0)];
        let mut picked = Vec::new();
        for cost in 1..UNSOLVABLE {
            let earlier = |&price: &u8| {
                cost.checked_sub(price)
                    .map_or(0, |earlier| counts[usize::from(earlier)])
            };
            let frontier: usize = prices.iter().map(earlier).sum();
            let unfilled = entries.len() - counts.iter().sum::<usize>();
            let mut recent = counts
                .iter()
                .rev()
                .take(prices.last().map_or(0, |&price| price.into()));
            if unfilled == 0 || recent.all(|&count| count == 0) {
                return Ok(Self::of(pattern, width, entries));
            }
            for row in 0..rows.goals.len() {
                if row % ENTRIES_PER_CHECK.div_ceil(width) == 0 {
                    check()?;
                }
                let of_row = row * width..(row + 1) * width;
                for &price in prices.iter().filter(|&&price| price <= cost) {
                    let moves =
                        (0..permuting.prices.len()).filter(|&turn| permuting.prices[turn] == price);
                    // Whichever are fewer do the work: the frontier, or the entries not yet filled.
                    if frontier < unfilled {
                        pick(&entries[of_row.clone()], cost - price, &mut picked);
                        let other_rows = moves.clone().map(|step| rows.before[step][row]);
                        warm(&entries, width, other_rows, picked.len());
                        for step in moves.filter(|_| !picked.is_empty()) {
                            let other = usize::from(rows.before[step][row]) * width;
                            let (other, before) =
                                (&mut entries[other..][..width], &columns.before[step][..]);
                            for &column in &picked {
                                let entry = &mut other[usize::from(before[usize::from(column)])];
                                *entry = select_unpredictable(*entry == UNSOLVABLE, cost, *entry);
                            }
                        }
                    } else {
                        pick(&entries[of_row.clone()], UNSOLVABLE, &mut picked);
                        let other_rows = moves.clone().map(|step| rows.after[step][row]);
                        warm(&entries, width, other_rows, picked.len());
                        for step in moves {
                            let other = usize::from(rows.after[step][row]) * width;
                            // Which are filled cannot be predicted, so this does not branch on it.
                            let (after, mut left) = (&columns.after[step][..], 0);
                            for index in 0..picked.len() {
                                let column = usize::from(picked[index]);
                                let is_next =
                                    entries[other + usize::from(after[column])] == cost - price;
                                entries[of_row.start + column] =
                                    select_unpredictable(is_next, cost, UNSOLVABLE);
                                picked[left] = column as u16;
                                left += usize::from(!is_next);
                            }
                            picked.truncate(left);
                        }
                    }
                }
            }
            counts.push(count(&entries, cost));
        }
        // What is left is further still, or has no solution.
        entries
            .iter_mut()
            .for_each(|entry| *entry = (*entry).min(UNSOLVABLE - 1));
        Ok(Self::of(pattern, width, entries))
    }

    fn of(pattern: Pattern, columns: usize, entries: Vec<u8>) -> Self {
        Self {
            pattern,
            columns,
            entries,
        }
    }

    #[inline(always)]
    pub fn entry(&self, place: &Place) -> &u8 {
        let (row, column) = self.pattern;
        let column = column.map_or(0, |coordinate| usize::from(place[coordinate]));
        &self.entries[usize::from(place[row]) * self.columns + column]
    }
}

fn count(entries: &[u8], cost: u8) -> usize {
    let in_part = |part: &[u8]| {
        part.iter()
            .map(|&entry| u8::from(entry == cost))
            .sum::<u8>()
    };
    entries
        .chunks(128)
        .map(|part| usize::from(in_part(part)))
        .sum()
}

/// Starts loading some rows, if so many `reads` of each will touch most of it.
fn warm(entries: &[u8], width: usize, rows: impl Iterator<Item = u16>, reads: usize) {
    const CACHE_LINE: usize = 64;
    for row in rows.filter(|_| reads * CACHE_LINE >= width) {
        let lines = entries[usize::from(row) * width..][..width].iter();
        lines.step_by(CACHE_LINE).for_each(prefetch);
    }
}

/// Lists the columns of a row that have one cost.
fn pick(row: &[u8], cost: u8, picked: &mut Vec<u16>) {
    picked.clear();
    for (part, first) in row.chunks(64).zip((0..).step_by(64)) {
        picked.extend(set_bits(matches(part, cost)).map(|bit| (first + bit) as u16));
    }
}

/// A bit for each of up to 64 entries that has a cost. Eight are compared at a time.
#[inline(always)]
fn matches(entries: &[u8], cost: u8) -> u64 {
    const LOW: u64 = u64::MAX / 255;
    let (words, rest) = entries.as_chunks::<8>();
    let of_word = |word: &[u8; 8]| {
        let differences = u64::from_le_bytes(*word) ^ (LOW * u64::from(cost));
        let differs = (((differences & (127 * LOW)) + 127 * LOW) | differences) >> 7;
        // The product gathers the lowest bit of each byte in the top one.
        (!differs & LOW).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    let last = rest
        .iter()
        .rev()
        .fold(0, |bits, &entry| bits << 1 | u64::from(entry == cost));
    words
        .iter()
        .rev()
        .fold(last, |bits, word| bits << 8 | of_word(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_picks_just_the_columns_of_one_cost() {
        let (mut rng, mut picked) = (fastrand::Rng::with_seed(1), Vec::new());
        let costs = [0, 1, 127, 128, 129, UNSOLVABLE];
        for length in 0..200 {
            let row: Vec<u8> = (0..length).map(|_| costs[rng.usize(..6)]).collect();
            for cost in costs {
                pick(&row, cost, &mut picked);
                let expected = (0..length).filter(|&column| row[usize::from(column)] == cost);
                assert_eq!(picked, Vec::from_iter(expected));
            }
        }
    }
}
