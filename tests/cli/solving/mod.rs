//! The solver as a whole: what it picks for hard levels, its limits, and its threads.

mod like_pieces;
mod methods;
mod proofs;

use crate::run::{Folder, Output, puzzle};
use serde_json::Value;

/// Too many states for the first, plain search.
const WAREHOUSE: &str = "\
#########
#   #   #
# $ $ $ #
#  . .  #
##  @  ##
#  . .  #
#   $   #
#       #
#########
";

const FIFTEEN: &str = "5 1 7 3 9 2 11 4 13 6 15 8 0 10 14 12\n";

/// Far too hard to prove a solution best.
const TWENTY_FOUR: &str = "0 24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1\n";

fn solve(puzzle: &str, input: &str, flags: &[&str]) -> Output {
    Folder::new().pipe(&[&["solve", puzzle, "-", "--json"], flags].concat(), input)
}

fn only_answer(output: &Output) -> Value {
    let mut answers = output.records("answer");
    assert_eq!(answers.len(), 1, "{output:?}");
    answers.remove(0)
}

fn open_field(side: usize, row: impl Fn(usize, usize) -> char) -> String {
    (0..side)
        .map(|y| {
            (0..side)
                .map(|x| row(x, y))
                .chain(['\n'])
                .collect::<String>()
        })
        .collect()
}

#[test]
fn a_hard_warehouse_gets_collapsed_walks_and_crowd_tables() {
    let (own, plain) = (
        only_answer(&solve("sokoban", WAREHOUSE, &[])),
        only_answer(&solve("sokoban", WAREHOUSE, &["--algorithm", "bfs"])),
    );
    assert_eq!(
        (&own["status"], &own["value"]),
        (&"solved".into(), &plain["value"])
    );
    assert_eq!(
        (&own["stats"]["form"], &plain["stats"]["form"]),
        (&"collapsed".into(), &"tabled".into())
    );
    assert!(
        own["stats"]["bounds"][0]
            .as_str()
            .unwrap()
            .starts_with("occupancy databases")
    );
    assert!(
        own["stats"]["stored"].as_u64().unwrap() * 10 < plain["stats"]["stored"].as_u64().unwrap()
    );
}

#[test]
fn a_renamed_variant_is_searched_in_the_same_way() {
    let text = Folder::new().run(&["list", "sokoban"]).stdout;
    let renamed = text
        .replace("crate", "barrel")
        .replace("player", "cooper")
        .replace("push", "roll")
        .replace("target", "spot");
    let folder = Folder::new().with("barrels.puzzle", renamed + "\nmove rest { }\n");
    let variant = only_answer(&folder.pipe(&["solve", "barrels.puzzle", "-", "--json"], WAREHOUSE));
    assert_eq!(
        variant["stats"],
        only_answer(&solve("sokoban", WAREHOUSE, &[]))["stats"]
    );
}

#[test]
fn the_output_is_the_same_at_any_number_of_threads() {
    let boards = format!("{FIFTEEN}14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15\n{FIFTEEN}");
    let run = |threads| {
        solve(
            "sliding-tiles",
            &boards,
            &["--threads", threads, "--level", "2"],
        )
        .stdout
    };
    let alone = run("1");
    assert!(alone.contains("pattern databases"), "{alone}");
    assert_eq!(run("3"), alone);
}

#[test]
fn a_batch_that_threads_share_gives_the_same_path() {
    let text = "var a: 0..59\nvar b: 0..59\nvar c: 0..59\nmove x when a < 59 { a += 1 }\nmove y when b < 59 { b += 1 }\n\
                move z when c < 59 { c += 1 }\ngoal a + b + c == 130 and a > b\nlevel\n";
    let run = |threads| {
        only_answer(&puzzle(
            "solve",
            text,
            &["--json", "--algorithm", "dijkstra", "--threads", threads],
        ))
    };
    let alone = run("1");
    assert_eq!(alone["value"], 130);
    assert_eq!(run("4"), alone);
}

#[test]
fn a_large_board_gets_one_table_for_every_cell() {
    let field = open_field(120, |x, y| match (x, y) {
        (0, 0) => 'C',
        (119, 0) => '@',
        (0, 119) => 'X',
        (_, 60) => 'A',
        _ => '.',
    });
    let answer = only_answer(&solve("pacman", &format!("1\n120\n{field}"), &[]));
    assert_eq!(
        (&answer["value"], &answer["stats"]["form"]),
        (&(3 * 119).into(), &"local".into())
    );
}

#[test]
fn a_large_board_may_have_a_teleporter_and_ice() {
    let rules = "tile floor '.'\ntile exit 'X'\ntile ice '*' on enter { try { step it heading } }\n\
        tile pad 'o' on enter { place it at first c in pad: c != here }\npiece p at cell(0, 0)\n\
        move walk(d: direction) { step p d }\ngoal p on exit\n";
    let field = open_field(120, |x, y| match (x, y) {
        (0, 3) | (100, 119) => 'o',
        (102..=117, 119) => '*',
        (119, 119) => 'X',
        _ => '.',
    });
    let answer = only_answer(
        &Folder::new()
            .with("p.puzzle", rules)
            .pipe(&["solve", "p.puzzle", "-", "--json"], field),
    );
    assert_eq!(answer["value"], 6);
}

#[test]
fn a_large_plain_maze_gives_the_first_path_to_a_named_cell() {
    let field = open_field(120, |x, y| if x == 60 && y != 100 { '#' } else { '.' });
    let rules = "tile wall '#' solid\ntile floor '.'\npiece p at cell(0, 0)\nmove walk(d: direction) { step p d }\n\
                 goal p at cell(119, 0) or p at cell(119, 1)\n";
    let answer = only_answer(
        &Folder::new()
            .with("p.puzzle", rules)
            .pipe(&["solve", "p.puzzle", "-", "--json"], field),
    );
    let path: String = answer["moves"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_str)
        .collect();
    assert_eq!(
        path,
        [("S", 100), ("E", 61), ("N", 99), ("E", 58)]
            .map(|(step, times)| step.repeat(times))
            .concat()
    );
    assert_eq!(answer["stats"]["form"], "local");
}

#[test]
fn many_queries_on_one_map_get_landmarks() {
    let map = open_field(60, |x, y| {
        if x % 6 == 3 && (x + y) % 11 != 0 {
            'T'
        } else {
            '.'
        }
    });
    let rows: String = (0..20)
        .map(|y| format!("0 m 60 60 0 {y} 59 {} 0\n", 59 - y))
        .collect();
    let input = format!("type octile\nheight 60\nwidth 60\nmap\n{map}version 1\n{rows}");
    let all = solve("octile", &input, &[]);
    assert_eq!(
        all.values(),
        solve("octile", &input, &["--engine", "reference"]).values()
    );
    assert_eq!(all.records("answer")[6]["stats"]["bounds"][0], "landmarks");
    assert_eq!(
        only_answer(&solve("octile", &input, &["--level", "7"]))["value"],
        all.records("answer")[6]["value"]
    );
}

#[test]
fn walkers_in_separate_vaults_are_each_collapsed() {
    let rooms = [
        "@.......a.......B.......c",
        "@.......b.......C.......d",
        "@.......e.......D.......f",
        "@.......g.......F.......h",
    ];
    let answer = only_answer(&solve(
        "keys-and-doors",
        &(rooms.join(&format!("\n{}\n", "#".repeat(25))) + "\n"),
        &[],
    ));
    assert_eq!(
        (&answer["value"], &answer["stats"]["form"]),
        (&96.into(), &"collapsed".into())
    );
}

#[test]
fn a_step_that_only_swaps_like_pieces_is_still_a_step() {
    let text = "tile wall '#' solid\ntile floor '.'\ntile exit 'X'\ntile trap 'T' on enter { dead = true }\n\
        tile plate 'P' on enter { together swapping { for g in guard { step g (if g.x == 0 then east else west) } } }\n\
        piece p '@' on floor\npieces guard 'G' on floor\nflag dead\nmove walk(d: direction) when not dead { step p d }\n\
        goal p on exit\nlevel \"\"\"\nGG#######\n#########\n@...P...X\n....#....\nT...#....\n\"\"\"\n";
    let answer = only_answer(&puzzle("solve", text, &["--json", "--algorithm", "astar"]));
    assert_eq!(
        (&answer["value"], &answer["stats"]["form"]),
        (&8.into(), &"collapsed".into())
    );
}

#[test]
fn a_long_walk_does_not_carry_one_total_into_the_next() {
    let text = "tile wall '#' solid\ntile floor '.'\ntile exit 'X'\ntile mud '~' on enter { cost += 14000 }\n\
        tile toll 'T' on enter { tolls += 1; turns += 1 }\ntile key 'k' on enter { has = true }\npiece p '@' on floor\nflag has\n\
        move walk(d: [east, south, north]) when d == east or (d == south) == (p.x == 0) { step p d }\n\
        goal p on exit and has\nminimize tolls, cost, turns, moves\nlevel \"\"\"\n@~~~~~.kX\n.#####.##\n...T...##\n\"\"\"\n";
    assert_eq!(
        puzzle("solve", text, &["--json", "--engine", "reference"]).values(),
        ["0"]
    );
    for algorithm in ["astar", "idastar"] {
        assert_eq!(
            puzzle("solve", text, &["--json", "--algorithm", algorithm]).records("diagnostic")[0]["code"],
            "E064"
        );
    }
}

#[test]
fn a_limit_gives_unknown_and_a_true_bound() {
    for (flags, reason) in [
        // No machine is quick enough for this. `tests/clock.rs` has a limit that strikes in mid-search.
        (["--time-limit", "0s"], "time"),
        (["--memory-limit", "200K"], "memory"),
    ] {
        let output = solve(
            "sliding-tiles",
            TWENTY_FOUR,
            &[&flags[..], &["--set", "size=5"]].concat(),
        );
        let answer = only_answer(&output);
        assert_eq!(
            (
                output.status,
                &answer["status"],
                &answer["reason"],
                &answer["value"]
            ),
            (3, &"unknown".into(), &reason.into(), &Value::Null)
        );
    }
    let stopped = only_answer(&solve(
        "sokoban",
        WAREHOUSE,
        &["--algorithm", "bfs", "--memory-limit", "500K"],
    ));
    let optimum = only_answer(&solve("sokoban", WAREHOUSE, &[]))["value"]
        .as_u64()
        .unwrap();
    assert!(
        (1..=optimum).contains(&stopped["bound"].as_u64().unwrap()),
        "{stopped}"
    );
}

#[test]
fn deepening_takes_over_when_memory_runs_out() {
    let board = "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15\n";
    let answer = only_answer(&solve("sliding-tiles", board, &["--memory-limit", "700K"]));
    assert_eq!(
        (&answer["value"], &answer["stats"]["algorithm"]),
        (&45.into(), &"idastar".into())
    );
}

#[test]
fn bounds_do_not_turn_an_error_into_a_proof() {
    let text = "var n: 0..3\nvar m: 0..1\nmove up { n += 1 }\nmove flip when n == 9 - m * 3 { m = 1 }\nmove other { m = 1 - m }\n\
                goal n == 2 and m == 1 and n + m == 7\nlevel\n";
    for algorithm in ["bfs", "astar", "idastar"] {
        let output = puzzle("solve", text, &["--json", "--algorithm", algorithm]);
        let errors: Vec<_> = output
            .records("diagnostic")
            .into_iter()
            .filter(|report| report["severity"] == "error")
            .collect();
        assert_eq!(
            (output.status, &errors[0]["code"]),
            (1, &"E060".into()),
            "{algorithm}"
        );
    }
}

#[test]
fn costs_too_large_to_rank_are_an_error_and_never_a_wrong_answer() {
    let text = "var n: 0..3\nmove up when n < 3 { n += 1; fuel += 2000000000 }\ngoal n == 3\nminimize moves, fuel\nlevel\n";
    assert_eq!(
        puzzle("solve", text, &["--json"]).records("diagnostic")[0]["code"],
        "E064"
    );
    assert_eq!(
        puzzle("solve", &text.replace("moves, fuel", "fuel"), &["--json"]).values(),
        ["6000000000"]
    );
}

#[test]
fn stats_point_at_the_rule_that_prevents_a_faster_search() {
    let stats = |rules: &str| {
        let folder = Folder::new().with("p.puzzle", rules);
        folder.run(&["solve", "p.puzzle", "--stats"]).stderr
    };
    let wide = "var a: 0..999\nvar b: 0..999\nmove mix { a = (a + b + 1) % 1000; b = (a * b + 7) % 1000 }\n\
                move up { a = (a + 1) % 1000 }\ngoal a == 9 and b == 998\nlevel";
    let brief = stats(&wide.replace(" and b == 998", ""));
    assert!(!brief.contains("because"), "{brief}");
    let text = stats(wide);
    assert!(text.contains("no tables because of p.puzzle:3:"), "{text}");
    let text = stats(
        "var a: 0..499\nvar b: 0..499\nvar c: 0..1\nmove mix { a = (a + b + 1) % 500; b = (a * b + 7) % 500 }\n\
         move up { a = (a + 1) % 500; c = a * a % 4 }\ngoal a == 9 and b == 498 and c == 0\nlevel",
    );
    assert!(
        text.contains("no bounds because of p.puzzle:5:30: c = a * a % 4"),
        "{text}"
    );
    let text = stats(
        "var a: 0..200000\nmove up when a < 200000 { a += 1 }\nmaximize a * 2\ngoal a > 0\nlevel",
    );
    assert!(
        text.contains("no bounds because of p.puzzle:3:10: a * 2")
            && text.contains("multiply with `a` (18 bits)"),
        "{text}"
    );
}
