//! `solve --all`, `--show` and `--why`.

use super::{MAZE, assert_has, with_level};
use crate::run::puzzle;
use serde_json::{Value, json};

fn shown(rules: &str, grid: &str) -> String {
    let output = puzzle("solve", &with_level(rules, grid, ""), &["--show"]).stdout;
    output.split_once('\n').unwrap().1.into()
}

fn why(text: &str) -> Value {
    puzzle("solve", text, &["--why", "--json"]).records("answer")[0]["why"].clone()
}

#[test]
fn all_lists_in_declared_order_up_to_a_stated_cap() {
    let output = puzzle(
        "solve",
        &with_level(MAZE, "C..\n..X", ""),
        &["--all", "--max-solutions", "2"],
    );
    let expected = "level 1: cost 3: S E E\n  3 best solutions, of which `--max-solutions` allows 2:\n  cost 3: S E E\n  cost 3: E S E\n";
    assert_eq!(output.stdout, expected);
}

#[test]
fn a_path_goes_on_a_new_board_where_it_would_cross_itself() {
    let expected = "  1–2: W W         3–6: E E E E\n  C←←AX            →→→→C\n  powered = true   powered = true\n";
    assert_eq!(shown(MAZE, "@.CAX"), expected);
}

#[test]
fn pieces_that_are_alike_keep_their_letters_from_board_to_board() {
    let rules = "tile floor '.'\npieces block 'a'..'z' on floor alike\n\
                 move hop(b: block) when b.x == 0 as \"hop\" { step b east * 2 }\ngoal all b in block: b.x > 0";
    assert_eq!(
        shown(rules, "ab.\nc.."),
        "  start    1: hop   2: hop\n  ab.      .ba      .ba\n  c..      c..      ..c\n"
    );
}

#[test]
fn a_variable_with_a_value_for_each_cell_is_drawn_on_the_board() {
    let expected = "  start           1: press(0,0)\n  ●●.             ...\n  ● lit\n";
    assert_eq!(shown("use \"lights-out\"", "OO."), expected);
}

#[test]
fn a_puzzle_with_no_grid_shows_its_variables() {
    let output = puzzle(
        "solve",
        "var n: 0..2\nmove up { n += 1 }\ngoal n == 2\nlevel",
        &["--show"],
    );
    assert_eq!(
        output.stdout,
        "level 1: cost 2: up up\n  start   n = 0\n  1: up   n = 1\n  2: up   n = 2\n"
    );
}

#[test]
fn why_points_at_the_ghost_and_at_its_rule() {
    let text = with_level(MAZE, "  #######\n  #C.A@X#\n  #######", "");
    let why = why(&text);
    let (block, places) = (&why["blocks"][0], |label: &Value| {
        json!([label["line"], label["column"]])
    });
    assert_eq!(
        (&why["never_met"], &why["reach"]),
        (
            &json!(["hero on exit"]),
            &json!({"hero": [[1, 1, 0], [2, 1, 0]]})
        )
    );
    assert_eq!(
        (&block["rule"], &block["cells"]),
        (&json!("require powered"), &json!([[3, 1, 0]]))
    );
    assert_eq!(
        [places(&block["labels"][0]), places(&block["labels"][1])],
        [json!([5, 27]), json!([13, 6])]
    );
    let printed = puzzle("solve", &text, &["--why"]).stdout;
    assert_has(&printed, "#C•A@X#");
    assert_has(&printed, "nothing ever gets onto this `ghost` at (3,1)");
}

#[test]
fn why_tells_the_parts_of_the_goal_apart() {
    let rules = "var n: 0..3\nmove up when n < 2 { n += 1 }\n";
    assert_eq!(
        why(&format!(
            "{rules}goal n > 0 and n % 3 == 0 and n * 2 == 6\nlevel"
        ))["never_met"],
        json!(["n * 2 == 6"])
    );
    let output = puzzle(
        "solve",
        &format!("{rules}goal n > 0 and n % 3 == 0\nlevel"),
        &["--why"],
    );
    assert_has(
        &output.stdout,
        "each part of the goal is met, but never all at once",
    );
    let output = puzzle(
        "solve",
        &with_level("use \"keys-and-doors\"", "a@Bb", ""),
        &["--why"],
    );
    assert_has(&output.stdout, "at best it holds for 1 of 2");
}
