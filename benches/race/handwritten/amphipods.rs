//! Amphipods in rooms up to four deep: Dijkstra's algorithm over three bits a cell. A pod goes
//! from any room to the hall, even if it is home, and from the hall to its own room.

use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const HALL: usize = 11;
const STOPS: [usize; 7] = [0, 1, 3, 5, 7, 9, 10];
const ENERGY: [u32; 4] = [1, 10, 100, 1000];

pub fn run(text: &str) {
    for level in text.split("\n\n") {
        let pods: Vec<u8> = level.bytes().filter(u8::is_ascii_uppercase).collect();
        super::report(solve(&pods));
    }
}

/// The hall's cells come first, then the rooms' in reading order. 0 is empty, and 1 to 4 a pod.
fn solve(pods: &[u8]) -> Option<u32> {
    let depth = pods.len() / 4;
    let cell = |room: usize, y: usize| HALL + 4 * y + room;
    let put = |pod: usize, at: usize| (pod as u128) << (3 * at);
    let (mut start, mut goal) = (0, 0);
    for (i, symbol) in pods.iter().enumerate() {
        start |= put((symbol - b'A') as usize + 1, HALL + i);
        goal |= put(i % 4 + 1, HALL + i);
    }

    // (least cost, parent)
    let mut best = FxHashMap::from_iter([(start, (0, start))]);
    let mut heap = BinaryHeap::from([(Reverse(0), start)]);
    while let Some((Reverse(cost), state)) = heap.pop() {
        if state == goal {
            return Some(cost);
        }
        if cost > best[&state].0 {
            continue;
        }
        let pod_at = |at: usize| (state >> (3 * at) & 7) as usize;
        let taken = STOPS
            .iter()
            .fold(0u32, |m, &x| m | u32::from(pod_at(x) != 0) << x);
        for room in 0..4 {
            let door = 2 + 2 * room;
            let top = (0..depth)
                .find(|&y| pod_at(cell(room, y)) != 0)
                .unwrap_or(depth);
            let welcomes = top > 0 && (top..depth).all(|y| pod_at(cell(room, y)) == room + 1);
            for x in STOPS {
                let way = (2 << x.max(door)) - (1 << x.min(door));
                let (pod, y) = match pod_at(x) {
                    _ if taken & way & !(1 << x) != 0 => continue,
                    0 if top < depth => (pod_at(cell(room, top)), top),
                    pod if welcomes && pod == room + 1 => (pod, top - 1),
                    _ => continue,
                };
                let child = state ^ put(pod, x) ^ put(pod, cell(room, y));
                let cost = cost + ENERGY[pod - 1] * (x.abs_diff(door) + y + 1) as u32;
                let known = best.entry(child).or_insert((u32::MAX, state));
                if cost < known.0 {
                    *known = (cost, state);
                    heap.push((Reverse(cost), child));
                }
            }
        }
    }
    None
}
