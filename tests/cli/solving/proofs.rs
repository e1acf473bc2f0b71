//! Levels on which techniques meet, or on which the rules are in error: every method gives one verdict.

use crate::run::{Folder, Output, puzzle};

const METHODS: [&[&str]; 5] = [
    &[],
    &["--algorithm", "dijkstra"],
    &["--algorithm", "astar"],
    &["--algorithm", "idastar"],
    &["--engine", "reference"],
];

fn solve(files: &[&str], flags: &[&str]) -> Output {
    let path = |name: &&str| match name.contains('.') {
        true => format!("{}/tests/cases/proofs/{name}", env!("CARGO_MANIFEST_DIR")),
        false => name.to_string(),
    };
    let paths: Vec<String> = files.iter().map(path).collect();
    let paths = paths.iter().map(String::as_str);
    Folder::new().run(&Vec::from_iter(
        ["solve", "--json"]
            .into_iter()
            .chain(paths)
            .chain(flags.iter().copied()),
    ))
}

/// The optimum of each level, and then the code of each error.
fn verdicts(output: &Output) -> String {
    let reports = output.records("diagnostic").into_iter();
    let errors = reports.filter(|report| report["severity"] == "error");
    let codes = errors.map(|error| error["code"].as_str().unwrap().to_owned());
    Vec::from_iter(output.values().into_iter().chain(codes)).join(" ")
}

#[test]
fn symmetry_leaves_an_idle_walker_its_moves() {
    assert_eq!(verdicts(&solve(&["mirrored-walker.puzzle"], &[])), "88");
    assert_eq!(
        verdicts(&solve(&["keys-and-doors", "mirrored-rooms.txt"], &[])),
        "56"
    );
}

#[test]
fn a_heuristic_does_not_outlive_its_layout() {
    let first = "36 27 37 36 33 39 38 37 37 30 28 37 33 28 27";
    let output = solve(
        &["stale-landmarks.puzzle", "stale-landmarks-unsolvable.txt"],
        &[],
    );
    assert_eq!(verdicts(&output), format!("{first} unsolvable"));
    let output = solve(
        &["stale-landmarks-panic.puzzle", "stale-landmarks.txt"],
        &[],
    );
    assert_eq!(verdicts(&output), format!("{first} 38"));
}

#[test]
fn no_heuristic_steers_round_an_error() {
    for file in ["error-on-the-short-way.puzzle", "error-by-size.puzzle"] {
        for flags in [METHODS[0], METHODS[2]] {
            assert_eq!(verdicts(&solve(&[file], flags)), "E060", "{file} {flags:?}");
        }
    }
}

#[test]
fn a_total_that_overflows_off_the_best_way_is_no_error() {
    for flags in METHODS {
        assert_eq!(
            verdicts(&solve(&["overflow-aside.puzzle"], flags)),
            "2",
            "{flags:?}"
        );
    }
}

#[test]
fn an_error_counts_just_if_it_is_cheaper_than_the_optimum() {
    let rules = "var n: 0..9\nvar lost: 0..2\nmove up when n < 9 { n += 1 }\nmove stray when n == AT { lost += 1 }\ngoal GOAL\nlevel\n";
    for (at, goal, expected) in [
        // The third stray move is in error. It is made from a state that costs 2 more than AT.
        ("2", "n == 5", "E060"),
        ("3", "n == 5", "5"),
        ("3", "n == 10", "E060"),
        // The goal test is in error after one stray move.
        ("3", "n == 5 + 0 / (1 - lost)", "E062"),
        ("4", "n == 5 + 0 / (1 - lost)", "5"),
    ] {
        let text = rules.replace("AT", at).replace("GOAL", goal);
        for flags in METHODS {
            let output = puzzle("solve", &text, &[&["--json"], flags].concat());
            assert_eq!(verdicts(&output), expected, "{at}, {goal}, {flags:?}");
        }
    }
}

#[test]
fn an_answer_that_rests_on_a_claim_says_so() {
    let text = "var owed: 0..99 = 38\nmove pay(c: [1, 7, 12]) when c <= owed { owed -= c }\ngoal owed == 0\n\
        bound cost >= (owed + 11) / 12\nlevel\n";
    let output = puzzle("solve", text, &["--algorithm", "astar"]);
    assert!(
        output
            .stdout
            .starts_with("level 1: best if the puzzle's claims hold: cost 4: "),
        "{output:?}"
    );
    let worded = format!("{text}when solved print cost\n");
    let output = puzzle("solve", &worded, &["--algorithm", "astar"]);
    let caveat = "note: the answer to level 1 is proved only if the puzzle's claims hold\n";
    assert_eq!((&*output.stdout, &*output.stderr), ("4\n", caveat));
    let output = puzzle("solve", text, &["--algorithm", "astar", "--json"]);
    assert_eq!(output.records("answer")[0]["rests_on_claims"], true);
    assert!(
        puzzle("solve", text, &[])
            .stdout
            .starts_with("level 1: cost 4: ")
    );
}

#[test]
fn indices_that_a_rule_tells_apart_cannot_be_declared_alike() {
    let text = "def jug = 0..2\nalike jug\nvar held[jug]: 0..4\nmove fill(j: jug) { held[j] = 4 }\ngoal held[0] == 4\nlevel\n";
    let output = puzzle("check", text, &[]);
    assert!(
        output.stderr.contains("E066") && output.stderr.contains("picks out a particular member"),
        "{output:?}"
    );
}
