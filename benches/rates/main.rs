//! The states that a search expands in a second, on levels too large to finish: by the number of threads,
//! and by the wording of the rules.
//!
//! `cargo bench --bench rates`. The cores should be idle.

use std::process::Command;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/rates");
const SECONDS: u32 = 4;
const ROUNDS: usize = 3;

/// A shipped puzzle or a file of this folder, the name of its input, and an algorithm.
type Workload = (&'static str, &'static str, &'static str);

const THREADED: [Workload; 3] = [
    ("vexed", "vexed", "bfs"),
    ("snakebird", "snakebird", "bfs"),
    ("sliding-tiles", "sliding-tiles", "idastar"),
];
/// Each two have the same states and moves.
const WORDINGS: [Workload; 4] = [
    ("vexed-pairs.puzzle", "vexed", "bfs"),
    ("vexed-neighbours.puzzle", "vexed", "bfs"),
    ("rockfall.puzzle", "rockfall", "bfs"),
    ("rockfall-rows.puzzle", "rockfall", "bfs"),
];

fn expanded((puzzle, input, algorithm): Workload, threads: usize) -> u64 {
    let done = Command::new(env!("CARGO_BIN_EXE_daedal"))
        .current_dir(FOLDER)
        .args(["solve", puzzle, &format!("{input}.txt")])
        .args(["--json", "--algorithm", algorithm])
        .args(["--time-limit", &format!("{SECONDS}s")])
        .args(["--threads", &threads.to_string()])
        .output()
        .expect("the program should start");
    let answer: serde_json::Value = serde_json::from_slice(&done.stdout).expect("one JSON line");
    assert_eq!(
        answer["reason"], "time",
        "{puzzle} did not run for the whole time"
    );
    answer["stats"]["expanded"]
        .as_u64()
        .expect("a count of states")
}

/// The median of the rounds.
fn rate(workload: Workload, threads: usize) -> u64 {
    let mut counts = [(); ROUNDS].map(|()| expanded(workload, threads));
    counts.sort_unstable();
    counts[ROUNDS / 2] / u64::from(SECONDS)
}

fn main() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for workload in THREADED {
        let alone = rate(workload, 1);
        println!("{}, 1 thread: {alone} states a second", workload.0);
        for threads in (1..=cores.ilog2()).map(|power| 1 << power) {
            let gain = rate(workload, threads) as f64 / alone as f64;
            println!("{}, {threads} threads: {gain:.2} times that", workload.0);
        }
    }
    for workload in WORDINGS {
        println!("{}: {} states a second", workload.0, rate(workload, 1));
    }
}
