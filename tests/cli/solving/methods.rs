//! The methods for hard levels, as a user meets them.

use super::{TWENTY_FOUR, only_answer, open_field, solve};
use crate::run::{Folder, puzzle};
use serde_json::{Value, json};

const EASY: &str = "1 2 3 7 4 5 6 11 8 9 10 15 12 13 14 0\n";
/// Its least cost is 45.
const SHUFFLED: &str = "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15\n";

fn number(answer: &Value, field: &str) -> f64 {
    answer[field].as_f64().unwrap()
}

#[test]
fn two_swapped_tiles_are_refuted_by_parity() {
    let swapped = "0 2 1 3 4 5 6 7 8 9 10 11 12 13 14 15\n";
    let answer = only_answer(&solve("sliding-tiles", swapped, &[]));
    assert_eq!(answer["status"], "unsolvable");
    assert_eq!(answer["stats"]["methods"], json!(["parity invariant"]));
}

#[test]
fn why_gives_the_sum_whose_parity_no_move_changes() {
    let text = "var a: 0..199\nvar b: 0..199\nvar odd: bool\n\
        move up when a < 199 { a += 1 }\nmove along when b < 199 { b += 1; odd = not odd }\n\
        goal a == 199 and b == 199 and not odd\nlevel\n";
    let answer = only_answer(&puzzle("solve", text, &["--why", "--json"]));
    let terms = answer["why"]["invariant"].as_array().unwrap();
    assert_eq!(terms.len(), 2, "{terms:?}");
    assert!(
        terms[0]
            .as_str()
            .unwrap()
            .starts_with("1 if `b` is 0 or 2 or 4 or")
    );
    assert_eq!(terms[1], "1 if `odd` is true");
}

#[test]
fn within_proves_its_factor_and_does_not_claim_the_optimum() {
    for factor in ["1.2", "2"] {
        let output = solve("sliding-tiles", SHUFFLED, &["--within", factor]);
        let answer = only_answer(&output);
        assert_eq!((output.status, &answer["status"]), (0, &json!("unknown")));
        assert_eq!(
            (&answer["reason"], &answer["value"]),
            (&json!("good_enough"), &Value::Null)
        );
        let (bound, found) = (number(&answer, "bound"), number(&answer, "best_found"));
        assert!(bound <= 45.0 && 45.0 <= found, "{answer}");
        assert!(found <= bound * factor.parse::<f64>().unwrap(), "{answer}");
        assert_eq!(answer["moves"].as_array().unwrap().len() as f64, found);
    }
}

#[test]
fn any_solves_what_is_too_hard_to_prove_and_ignores_words_for_giving_up() {
    let text = "use \"sliding-tiles\"\nwhen unknown print \"gave up\"\n";
    let arguments = ["solve", "p.puzzle", "-", "--set", "size=5", "--any"];
    let output = Folder::new()
        .with("p.puzzle", text)
        .pipe(&arguments, TWENTY_FOUR);
    assert_eq!(output.status, 0);
    let words = "level 1: unknown: good enough, but not proved best; any solution has cost";
    assert!(output.stdout.starts_with(words), "{output:?}");
}

#[test]
fn a_solution_that_happens_to_be_proved_best_is_solved() {
    let answer = only_answer(&solve("sliding-tiles", EASY, &["--any"]));
    let best = only_answer(&solve("sliding-tiles", EASY, &[]));
    assert_eq!(
        (&answer["status"], &answer["value"]),
        (&json!("solved"), &best["value"])
    );
}

#[test]
fn a_factor_or_a_puzzle_that_makes_no_sense_is_wrong_usage() {
    let wrong: [&[&str]; 6] = [
        &["sokoban", "--within", "0.9"],
        &["sokoban", "--within", "NaN"],
        &["sokoban", "--within", "20%"],
        &["sokoban", "--within", "2", "--any"],
        &["sokoban", "--any", "--all"],
        &["sokoban", "--any", "--engine", "reference"],
    ];
    for arguments in wrong {
        let output = Folder::new().run(&[&["solve"], arguments].concat());
        assert_eq!(
            (output.status, &output.stdout[..]),
            (2, ""),
            "{arguments:?}"
        );
    }
}

#[test]
fn many_queries_on_one_map_go_by_jump_points() {
    let map = open_field(60, |x, y| if x % 7 == 3 && y % 9 > 1 { 'T' } else { '.' });
    let row = |y| format!("0 m 60 60 0 {y} 58 {} 0\n", 59 - y);
    let rows: String = (0..16).map(row).collect();
    let input = format!("type octile\nheight 60\nwidth 60\nmap\n{map}version 1\n{rows}");
    let output = solve("octile", &input, &[]);
    let plain = solve("octile", &input, &["--algorithm", "dijkstra"]);
    assert_eq!(output.values(), plain.values());
    for answer in output.records("answer") {
        assert_eq!(answer["stats"]["methods"], json!(["jump points"]));
    }
}
