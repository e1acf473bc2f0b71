//! Fills a table with the cost from each abstract state to a goal.

use super::entries::{DEAD_END, Entries};
use crate::search::{Progress, Stop, Watch, prefetch};

/// What is known of 64 states, a bit each. It is far smaller than their entries, which so are never read.
#[derive(Clone, Copy, Default)]
struct Marks {
    settled: u64,
    /// Settled, or waiting at a cost that only a free step could beat.
    claimed: u64,
}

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
) -> Result<Entries, Stop> {
    let mut check = |table: usize, waiting: usize| {
        watch.check(&Progress {
            bytes: table + size / 4 + 8 * waiting,
            ..Progress::default()
        })
    };
    let mut waiting = goals.len();
    check(size, waiting)?;
    let (mut table, mut marks) = (
        Entries::dead_ends(size),
        vec![Marks::default(); size.div_ceil(64)],
    );
    let mut buckets: Vec<Vec<u32>> = vec![Vec::new(); 256];
    buckets[0] = goals;
    let (mut cost, mut rounds, mut steps) = (0_u16, 0_u32, Vec::new());
    while waiting > 0 {
        let bucket = &mut buckets[usize::from(cost) % 256];
        if bucket.is_empty() {
            bucket.shrink_to(1024);
            cost += 1;
            continue;
        } else if !table.has_room_for(cost) {
            check(3 * size, waiting)?;
            table = Entries::Wide(table.into_wide());
        }
        // A batch at a time, so that the cache misses overlap.
        let first = bucket.len().saturating_sub(128);
        waiting -= bucket.len() - first;
        for &state in &bucket[first..] {
            prefetch(&marks[state as usize / 64]);
            table.warm(state);
        }
        for state in bucket.drain(first..) {
            let Marks { settled, claimed } = &mut marks[state as usize / 64];
            if *settled >> (state % 64) & 1 == 0 {
                let mut new = predecessors(state, *settled, &mut steps) | 1 << (state % 64);
                (*settled, *claimed) = (*settled | new, *claimed | new);
                while new != 0 {
                    table.set(state & !63 | new.trailing_zeros(), cost);
                    new &= new - 1;
                }
            }
        }
        steps
            .iter()
            .for_each(|&(state, _)| prefetch(&marks[state as usize / 64]));
        // Whether a step is of use cannot be predicted, so this does not branch on it.
        let mut count = 0;
        for index in 0..steps.len() {
            let step @ (state, price) = steps[index];
            let Marks { settled, claimed } = &mut marks[state as usize / 64];
            steps[count] = step;
            count +=
                usize::from(if price == 0 { *settled } else { *claimed } >> (state % 64) & 1 == 0);
            *claimed |= u64::from(price <= 1) << (state % 64);
        }
        for (state, price) in steps.drain(..).take(count) {
            buckets[usize::from(cost.saturating_add(price.into()).min(DEAD_END - 1)) % 256]
                .push(state);
        }
        waiting += count;
        rounds += 1;
        if rounds % 64 == 0 {
            check(table.bytes(), waiting)?;
        }
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Unwatched;
    use petgraph::{graph::DiGraph, visit::EdgeRef};

    #[test]
    fn entries_are_true_costs_until_they_are_cut() {
        let (mut rng, mut highest) = (fastrand::Rng::with_seed(1), Vec::new());
        for prices in [0..=1, 1..=1, 0..=3, 1..=9, 200..=255]
            .iter()
            .cycle()
            .take(100)
        {
            let (size, mut graph) = (rng.u32(2..1200), DiGraph::<(), u8>::new());
            let nodes: Vec<_> = (0..size).map(|_| graph.add_node(())).collect();
            for (from, stride) in (0..size - 2).flat_map(|from| [(from, 1), (from, 2), (from, 3)]) {
                let to = if stride == 1 {
                    from + 1
                } else {
                    rng.u32(from.saturating_sub(9)..from + stride).min(size - 2)
                };
                graph.add_edge(from.into(), to.into(), rng.u8(prices.clone()));
            }
            let table = fill(size as usize, vec![0], &mut Unwatched, |state, _, steps| {
                steps.extend(
                    graph
                        .edges(state.into())
                        .map(|edge| (edge.target().index() as u32, *edge.weight())),
                );
                0
            });
            let truth =
                petgraph::algo::dijkstra(&graph, nodes[0], None, |edge| u32::from(*edge.weight()));
            let cut = |node| {
                truth
                    .get(node)
                    .map_or(DEAD_END, |&cost| cost.min(u32::from(DEAD_END) - 1) as u16)
            };
            let table = table.unwrap();
            assert!(
                (0..size)
                    .map(|state| table.get(state))
                    .eq(nodes.iter().map(cut))
            );
            highest.extend(truth.into_values().max());
        }
        for sort in [0..255, 255..65_535, 65_535..u32::MAX] {
            assert!(
                highest.iter().any(|cost| sort.contains(cost)),
                "no table ended in {sort:?}"
            );
        }
    }
}
