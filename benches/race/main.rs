//! Times `daedal` beside special-purpose solvers, as whole processes, and checks that they agree.
//!
//! `cargo bench --bench race -- [--rounds N] [WORKLOAD...]`; `docs/performance.md` lists the workloads.

mod handwritten;
mod inputs;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// One run of one program.
struct Run {
    output: String,
    seconds: f64,
    /// The peak in MiB, where GNU time is there to tell.
    memory: Option<f64>,
}

fn run(program: &Path, arguments: &[&str]) -> Run {
    let is_measured = cfg!(target_os = "linux") && Path::new("/usr/bin/time").exists();
    let mut command = Command::new(if is_measured {
        Path::new("/usr/bin/time")
    } else {
        program
    });
    if is_measured {
        command.args(["-f", "%M"]).arg(program);
    }
    let began = Instant::now();
    let done = command
        .args(arguments)
        .output()
        .expect("the program should start");
    let (seconds, remarks) = (
        began.elapsed().as_secs_f64(),
        String::from_utf8_lossy(&done.stderr),
    );
    assert!(
        done.status.success(),
        "{} failed: {remarks}",
        program.display()
    );
    let memory = remarks
        .lines()
        .last()
        .and_then(|line| line.parse::<f64>().ok())
        .map(|kibibytes| kibibytes / 1024.0);
    Run {
        output: String::from_utf8_lossy(&done.stdout).into(),
        seconds,
        memory,
    }
}

/// What is raced.
struct Workload {
    /// A shipped puzzle, or the path of a puzzle file.
    puzzle: String,
    solver: String,
    input: String,
}

const VARIANTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/race/variants");

/// Rules as a newcomer first writes them. `blizzards` has only an input, for the shipped puzzle.
const FIRST_DRAFTS: [&str; 8] = [
    "gravity",
    "vexed",
    "flood",
    "snakebird",
    "blizzards",
    "ricochet",
    "amphipods",
    "cube",
];

fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read `{path}`: {error}"))
}

/// A workload such as `gravity`, `shipped-vexed`, `maze=140` or `sokoban=levels.xsb`.
fn workload(text: &str) -> Workload {
    let (name, argument) = text.split_once('=').unwrap_or((text, ""));
    let side = |usual| match argument {
        "" => usual,
        _ => argument.parse().expect("a side, as a number"),
    };
    let shipped = |puzzle: &str, input| Workload {
        puzzle: puzzle.into(),
        solver: puzzle.into(),
        input,
    };
    let variant = |puzzle: &str, solver: &str| Workload {
        puzzle: puzzle.into(),
        solver: solver.into(),
        input: read(&format!("{VARIANTS}/{solver}.txt")),
    };
    match name {
        "maze" => shipped("maze-bot", inputs::maze(side(300))),
        "vaults" => {
            let vaults = (1..=6).map(|seed| inputs::vault(side(81) | 1, 20, seed));
            shipped("keys-and-doors", vaults.collect::<Vec<_>>().join("\n"))
        }
        _ if !argument.is_empty() => shipped(name, argument.split(',').map(read).collect()),
        "blizzards" => variant(name, name),
        "shipped-vexed" => variant("vexed", "vexed"),
        "shipped-flood" => variant("flood-it", "flood"),
        "shipped-snakebird" => variant("snakebird", "snakebird"),
        "shipped-ricochet" => variant("ricochet-robots", "ricochet"),
        _ => variant(&format!("{VARIANTS}/{name}.puzzle"), name),
    }
}

fn race(name: &str, rounds: usize) {
    let Workload {
        puzzle,
        solver,
        input,
    } = workload(name);
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, input).expect("room for the input");
    let (path, benchmark) = (
        file.path().to_string_lossy(),
        std::env::current_exe().expect("the benchmark's own path"),
    );
    let round = |_| {
        let ours = run(
            Path::new(env!("CARGO_BIN_EXE_daedal")),
            &["solve", &puzzle, &path, "--json", "--threads", "1"],
        );
        let theirs = run(&benchmark, &["--handwritten", &solver, &path]);
        let value = |line| {
            serde_json::from_str::<serde_json::Value>(line).expect("a JSON line")["value"].as_f64()
        };
        assert!(
            ours.output
                .lines()
                .map(value)
                .eq(theirs.output.lines().map(|line| line.parse().ok())),
            "the two disagree on {name}"
        );
        (ours, theirs)
    };
    let mut results: Vec<(Run, Run)> = (0..rounds).map(round).collect();
    let speed = |(ours, theirs): &(Run, Run)| theirs.seconds / ours.seconds;
    results.sort_by(|a, b| speed(a).total_cmp(&speed(b)));
    let median = &results[rounds / 2];
    let show = |run: &Run| {
        format!(
            "{:.2} s{}",
            run.seconds,
            run.memory
                .map(|peak| format!(", {peak:.0} MiB"))
                .unwrap_or_default()
        )
    };
    println!(
        "{name}: speed {:.2}; {} against {}",
        speed(median),
        show(&median.0),
        show(&median.1)
    );
}

fn main() {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let (rounds, names) = match &arguments[..] {
        [flag, rest @ ..] if flag == "--handwritten" => return handwritten::run(rest),
        [flag, rounds, names @ ..] if flag == "--rounds" => {
            (rounds.parse().expect("a number of rounds"), names)
        }
        names => (3, names),
    };
    let usual = ["maze", "vaults"].into_iter().chain(FIRST_DRAFTS);
    let mut names: Vec<&str> = names.iter().map(String::as_str).collect();
    if names.is_empty() {
        names.extend(usual);
    }
    for name in names {
        race(name, usize::max(rounds, 1));
    }
}
