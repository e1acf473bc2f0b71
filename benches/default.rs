//! Sets the default search beside a plain one, on every shipped puzzle and every recipe of the cookbook,
//! and on any puzzle files that are named. It fails if the default is over three times as slow.
//!
//! `cargo bench --bench default -- [PUZZLE[=INPUT]...]`

use daedal::{Algorithm, Level, Options, Puzzle};
use std::path::Path;
use std::time::{Duration, Instant};

const MOST_RATIO: f64 = 3.0;
/// A difference below this is noise, or set-up that no search can share.
const NOISE: Duration = Duration::from_millis(20);
const TIME_LIMIT: Duration = Duration::from_secs(20);

/// The levels of a puzzle: those of an input, or else its own.
fn levels(puzzle: &Puzzle, input: Option<&Path>) -> Vec<Level> {
    let levels = match input.and_then(|path| std::fs::read(path).ok()) {
        Some(text) => puzzle.read("input", text),
        None => puzzle.levels(),
    };
    levels.into_iter().flatten().collect()
}

fn workloads() -> Vec<(String, Vec<Level>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut workloads = Vec::new();
    for (name, _) in Puzzle::shipped_texts() {
        let puzzle = Puzzle::shipped(name).unwrap();
        let cases = [
            format!("benches/race/variants/{name}.txt"),
            format!("tests/cases/{name}.txt"),
        ];
        let input = cases
            .iter()
            .map(|case| root.join(case))
            .find(|path| path.exists());
        workloads.push((name.to_owned(), levels(&puzzle, input.as_deref())));
    }
    let recipes = include_str!("../docs/cookbook.md")
        .split("```daedal")
        .skip(1);
    for (name, text) in recipes.filter_map(|block| block.split_once("```")?.0.split_once('\n')) {
        // A recipe that uses another is left out.
        if let Ok(puzzle) = Puzzle::parse(name.trim(), text) {
            workloads.push((format!("recipe{name}"), levels(&puzzle, None)));
        }
    }
    for argument in std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
    {
        let (file, input) = argument
            .split_once('=')
            .map_or((&*argument, None), |(file, input)| {
                (file, Some(Path::new(input)))
            });
        let puzzle = Puzzle::parse(file, std::fs::read(file).unwrap()).unwrap();
        workloads.push((file.to_owned(), levels(&puzzle, input)));
    }
    workloads
}

fn main() {
    let mut default = Options::default();
    (default.threads, default.time_limit) = (1, Some(TIME_LIMIT));
    let mut plain = default.clone();
    // This gives way to Dijkstra's algorithm where costs differ.
    plain.algorithm = Some(Algorithm::Bfs);
    let (mut count, mut worst) = (0, 0.0_f64);
    println!("| Puzzle | Level | Default | Plain | Ratio |\n|---|---|---|---|---|");
    for (name, levels) in workloads() {
        for (level, number) in levels.iter().zip(1..) {
            let [(ours, found), (theirs, expected)] = [&default, &plain].map(|options| {
                let began = Instant::now();
                let value = level.solve(options).ok().and_then(|answer| answer.value());
                (began.elapsed(), value)
            });
            assert!(
                expected.is_none() || found == expected,
                "{name}, level {number}"
            );
            count += 1;
            if ours > theirs + NOISE {
                let ratio = ours.as_secs_f64() / theirs.as_secs_f64();
                worst = worst.max(ratio);
                println!("| {name} | {number} | {ours:.2?} | {theirs:.2?} | {ratio:.2} |");
            }
        }
    }
    println!("{count} levels; those where the default is slower are above");
    assert!(
        worst <= MOST_RATIO,
        "the default is {worst:.1} times as slow"
    );
}
