//! `verify`, and the reading of written moves.

use super::{MAZE, assert_has, with_level};
use crate::run::{Folder, Output, puzzle};
use serde_json::json;

fn verify(text: &str, moves: &str) -> Output {
    puzzle("verify", text, &["--moves", moves])
}

#[test]
fn it_says_whether_moves_win_and_how_far_from_the_best() {
    let text = with_level(MAZE, ".C.X", "");
    let cases = [
        ("E E", 0, "level 1: wins with cost 2, which is the best\n"),
        (
            "W, E,\nEE",
            0,
            "level 1: wins with cost 4, which is 2 more than the best\n  the best has cost 2: E E\n",
        ),
        (
            "E",
            1,
            "level 1: does not win: the goal is not met after 1 move\n  ..CX\n  powered = false\n",
        ),
    ];
    for (moves, status, stdout) in cases {
        assert_eq!(
            verify(&text, moves),
            Output {
                status,
                stdout: stdout.into(),
                stderr: String::new()
            }
        );
    }
}

#[test]
fn it_points_at_the_first_illegal_move_and_at_the_rule() {
    let output = puzzle(
        "verify",
        &with_level(MAZE, "C.AX", ""),
        &["--moves", "E E E", "--json"],
    );
    let (record, report) = (
        &output.records("verification")[0],
        &output.records("diagnostic")[0],
    );
    assert_eq!(
        (output.status, &record["status"], &record["moves"]),
        (1, &json!("illegal"), &json!(["E"]))
    );
    assert_eq!(
        (&report["code"], &report["file"], &report["column"]),
        (&json!("E081"), &json!("--moves"), &json!(3))
    );
    assert_eq!(
        (&report["labels"][1]["line"], &report["labels"][1]["column"]),
        (&json!(5), &json!(27))
    );
    assert_has(
        &verify(&with_level(MAZE, "CX.", ""), "E E").stderr,
        "the level is already won after 1 move",
    );
}

#[test]
fn the_gap_is_in_the_first_objective_that_differs() {
    let text = "var n: 0..2\ncounter tolls\nminimize tolls, cost\nmove a cost 0.5 { n += 1 }\nmove b cost 0.75 { n += 1 }\n\
                move c { n = 2; tolls += 1 }\ngoal n == 2\nlevel";
    let record = |moves| {
        puzzle("verify", text, &["--moves", moves, "--json"])
            .records("verification")
            .remove(0)
    };
    assert_eq!(
        record("a b")["gap"],
        json!({"objective": "cost", "amount": 0.25})
    );
    assert_eq!(
        record("c")["gap"],
        json!({"objective": "tolls", "amount": 1})
    );
    assert_eq!(record("aa")["optimal"], true);
}

#[test]
fn a_word_that_is_a_label_is_not_read_as_two() {
    let rules = MAZE.replace("{ step", "{ require d != northeast; step")
        + "directions north, east, northeast";
    let text = with_level(&rules, ".X\nC.", "");
    assert_eq!(verify(&text, "N E").status, 0);
    assert_has(&verify(&text, "NE").stderr, "move 1, `NE`, is not allowed");
}

#[test]
fn labels_may_be_shared_empty_or_run_together() {
    let shared =
        "var n: 0..9\nmove up(k: 1..3) as \"up\" { n += k }\ngoal n == 5\nnever n > 6\nlevel";
    assert_has(&verify(shared, "up up").stdout, "wins with cost 2");
    let empty = "var n: 0..3\nmove a when n == 1 { n = 2 }\nmove b when n != 1 as \"\" { n += 1 }\ngoal n == 3\nlevel";
    assert_has(&verify(empty, "a").stdout, "wins with cost 3");
    let joined = "var n: 0..3\nmove a when n < 2 { n += 1 }\nmove ab when n == 1 { n = 0 }\nmove b when n == 2 { n = 3 }\ngoal n == 3\nlevel";
    assert_has(&verify(joined, "aab").stdout, "wins with cost 3");
    assert_has(
        &verify(
            "flag f = true\nmove m { f = false }\ngoal f\nlevel",
            "no moves",
        )
        .stdout,
        "wins with cost 0",
    );
}

#[test]
fn what_solve_prints_is_verified_for_every_shipped_puzzle() {
    let folder = Folder::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        // The first level of this one is the classic, which takes a while.
        let level = if name == "klotski" { "2" } else { "1" };
        let answer = folder
            .run(&["solve", name, "--level", level, "--json"])
            .records("answer")
            .remove(0);
        let labels: Vec<String> = serde_json::from_value(answer["moves"].clone()).unwrap();
        let output = folder.run(&[
            "verify",
            name,
            "--level",
            level,
            "--json",
            "--moves",
            &labels.join(" "),
        ]);
        let record = &output.records("verification")[0];
        assert_eq!(
            (&record["optimal"], &record["moves"]),
            (&json!(true), &answer["moves"]),
            "{name}"
        );
    }
}

#[test]
fn it_needs_to_be_told_which_of_several_levels() {
    let output = verify(&with_level(&with_level(MAZE, "CX", ""), "XC", ""), "E");
    assert_eq!(output.status, 2);
    assert_has(&output.stderr, "there are 2 levels");
}
