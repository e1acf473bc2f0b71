//! Fills a table with the cost from each abstract state to a goal.

use crate::search::{Progress, Stop, Watch, prefetch};

/// The entry of a state from which no goal can be reached. Larger costs are cut to just below it.
pub(super) const HOPELESS: u16 = u16::MAX;

/// Dial's algorithm, from the goals backwards. `predecessors` appends each state that leads to the
/// given one, with the cost of that step.
///
/// It is also given a bit for each settled state among the 64 that share that one's `state / 64`.
/// It may return others of those that lead to the state for nothing, once it has done the same for them.
pub(super) fn fill(
    size: usize,
    goals: Vec<u32>,
    watch: &mut dyn Watch,
    mut predecessors: impl FnMut(u32, u64, &mut Vec<(u32, u8)>) -> u64,
) -> Result<Vec<u16>, Stop> {
    let (mut waiting, bytes) = (goals.len(), 2 * size + size / 8);
    watch.check(&Progress { bytes: bytes + 4 * waiting, ..Progress::default() })?;
    let (mut table, mut settled) = (vec![HOPELESS; size], vec![0_u64; size.div_ceil(64)]);
    goals.iter().for_each(|&goal| table[goal as usize] = 0);
    let mut buckets: Vec<Vec<u32>> = vec![Vec::new(); 256];
    buckets[0] = goals;
    let (mut cost, mut rounds) = (0_u16, 0_u32);
    let (mut steps, mut improved) = (Vec::new(), Vec::new());
    while waiting > 0 {
        let bucket = &mut buckets[usize::from(cost) % 256];
        if bucket.is_empty() {
            bucket.shrink_to(1024);
            cost += 1;
            continue;
        }
        // A batch at a time, so that the cache misses in the table overlap.
        let first = bucket.len().saturating_sub(128);
        waiting -= bucket.len() - first;
        for &state in &bucket[first..] {
            prefetch(&settled[state as usize / 64]);
            prefetch(&table[state as usize]);
        }
        for state in bucket.drain(first..) {
            let word = &mut settled[state as usize / 64];
            if *word >> (state % 64) & 1 == 0 {
                let mut others = predecessors(state, *word, &mut steps);
                *word |= others | 1 << (state % 64);
                while others != 0 {
                    table[(state & !63 | others.trailing_zeros()) as usize] = cost;
                    others &= others - 1;
                }
            }
        }
        steps.iter().for_each(|&(state, _)| prefetch(&settled[state as usize / 64]));
        // Whether a step is of use cannot be predicted, so neither pass branches on it.
        let mut count = 0;
        for index in 0..steps.len() {
            let step @ (state, _) = steps[index];
            steps[count] = step;
            count += usize::from(settled[state as usize / 64] >> (state % 64) & 1 == 0);
        }
        steps.truncate(count);
        steps.iter().for_each(|&(state, _)| prefetch(&table[state as usize]));
        improved.resize(improved.len().max(steps.len()), (0, 0));
        let mut count = 0;
        for (state, step) in steps.drain(..) {
            let (total, entry) = (cost.saturating_add(step.into()).min(HOPELESS - 1), &mut table[state as usize]);
            improved[count] = (state, total);
            count += usize::from(total < *entry);
            *entry = total.min(*entry);
        }
        improved[..count].iter().for_each(|&(state, total)| buckets[usize::from(total) % 256].push(state));
        waiting += count;
        rounds += 1;
        if rounds % 64 == 0 {
            watch.check(&Progress { bytes: bytes + 8 * waiting, ..Progress::default() })?;
        }
    }
    Ok(table)
}

/// Passes progress on, with the bytes of the tables that are already built added in.
pub(super) struct Beside<'a>(pub usize, pub &'a mut dyn Watch);

impl Watch for Beside<'_> {
    fn check(&mut self, progress: &Progress) -> Result<(), Stop> {
        self.1.check(&Progress { bytes: progress.bytes + self.0, ..*progress })
    }
}
