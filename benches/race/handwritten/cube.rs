//! The 2x2x2 cube in the half-turn metric: breadth-first search from both ends, over one byte
//! for each of the seven corners that move (its number, plus 8 times its twist).

use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// For a quarter turn of U, R and F: where each corner comes from, and the twist that it gains.
const FACES: [([usize; 7], [u8; 7]); 3] = [
    ([3, 0, 1, 2, 4, 5, 6], [0, 0, 0, 0, 0, 0, 0]),
    ([4, 1, 2, 0, 6, 5, 3], [2, 0, 0, 1, 1, 0, 2]),
    ([1, 5, 2, 3, 0, 4, 6], [1, 2, 0, 0, 2, 1, 0]),
];
const SOLVED: u64 = u64::from_le_bytes([0, 1, 2, 3, 4, 5, 6, 0]);

pub fn run(text: &str) {
    for line in text.lines() {
        let n: Vec<u64> = line
            .split_whitespace()
            .map(|n| n.parse().unwrap())
            .collect();
        super::report(solve(
            (0..7).fold(0, |cube, i| cube | (n[i] + 8 * n[7 + i]) << (8 * i)),
        ));
    }
}

fn turn(cube: u64, (from, twist): &([usize; 7], [u8; 7])) -> u64 {
    let (corners, mut turned) = (cube.to_le_bytes(), [0; 8]);
    for i in 0..7 {
        turned[i] = (corners[from[i]] + 8 * twist[i]) % 24;
    }
    u64::from_le_bytes(turned)
}

fn solve(start: u64) -> Option<u32> {
    if start == SOLVED {
        return Some(0);
    }
    // Each side has its parents and its last layer. The sides take turns to grow by a layer.
    let side = |cube| (FxHashMap::from_iter([(cube, cube)]), vec![cube]);
    let (mut near, mut far) = (side(start), side(SOLVED));
    let mut moves = 0;
    while !near.1.is_empty() {
        moves += 1;
        for cube in std::mem::take(&mut near.1) {
            for face in &FACES {
                let mut child = cube;
                for _ in 0..3 {
                    child = turn(child, face);
                    if let Entry::Vacant(slot) = near.0.entry(child) {
                        if far.0.contains_key(&child) {
                            return Some(moves);
                        }
                        slot.insert(cube);
                        near.1.push(child);
                    }
                }
            }
        }
        std::mem::swap(&mut near, &mut far);
    }
    None
}
