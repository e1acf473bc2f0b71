//! How the time grows with the size of a level: Sokoban with two crates in an empty room, on one thread.
//!
//! `cargo bench --bench rooms`

use daedal::{Options, Puzzle, Verdict};
use std::time::Instant;

const SIDES: [usize; 3] = [16, 24, 32];

/// The crates are near the top, and the targets near the two corners at the bottom.
fn room(side: usize) -> String {
    let symbol = |x: usize, y: usize| match (x, y) {
        _ if [x, y].iter().any(|&part| part == 0 || part == side - 1) => '#',
        (1, 1) => '@',
        place if [(side / 4, side / 6), (side * 5 / 8, side / 4)].contains(&place) => '$',
        place if [(side - 5, side - 6), (side / 5, side - 4)].contains(&place) => '.',
        _ => ' ',
    };
    let row = |y| (0..side).map(move |x| symbol(x, y)).chain(['\n']);
    (0..side).flat_map(row).collect()
}

fn main() {
    let sokoban = Puzzle::shipped("sokoban").expect("a shipped puzzle");
    let mut options = Options::default();
    options.threads = 1;
    let mut smallest = None;
    for side in SIDES {
        let level = sokoban.read("room", room(side)).remove(0).expect("a level");
        let began = Instant::now();
        let answer = level.solve(&options).expect("no error in the rules");
        let seconds = began.elapsed().as_secs_f64();
        assert_eq!(answer.verdict(), Verdict::Solved);
        let (expanded, times) = (
            answer.statistics().expanded,
            seconds / *smallest.get_or_insert(seconds),
        );
        println!("{side} by {side}: {seconds:.2} s, {times:.1} times the first; {expanded} states");
    }
}
