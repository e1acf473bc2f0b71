//! Fills a table with the cost from each abstract state to a goal.

use crate::search::{Progress, Stop, Watch, prefetch};

/// The entry of a state from which no goal can be reached. Larger costs are cut to just below it.
pub(super) const HOPELESS: u16 = u16::MAX;

/// Dial's algorithm, from the goals backwards. `predecessors` appends each state that leads to the
/// given one, with the cost of that step.
pub(super) fn fill(
    size: usize,
    goals: Vec<u32>,
    watch: &mut dyn Watch,
    mut predecessors: impl FnMut(u32, &mut Vec<(u32, u8)>),
) -> Result<Vec<u16>, Stop> {
    let mut waiting = goals.len();
    watch.check(&Progress { bytes: 2 * size + 4 * waiting, ..Progress::default() })?;
    let mut table = vec![HOPELESS; size];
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
        let batch = &bucket[first..];
        for (index, &state) in batch.iter().enumerate() {
            batch.get(index + 8).inspect(|&&later| prefetch(&table[later as usize]));
            if table[state as usize] == cost {
                let known = steps.len();
                predecessors(state, &mut steps);
                steps[known..].iter().for_each(|&(earlier, _)| prefetch(&table[earlier as usize]));
            }
        }
        bucket.truncate(first);
        // Whether a step is an improvement cannot be predicted, so this does not branch on it.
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
            watch.check(&Progress { bytes: 2 * size + 8 * waiting, ..Progress::default() })?;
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
