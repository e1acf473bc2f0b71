//! `solve --why`: the part of a rule that refuses, and what would change the verdict.

use super::{MAZE, assert_has, with_level};
use crate::run::puzzle;
use serde_json::{Value, json};

/// A hero and an exit. The tests add the move.
const ROOM: &str = "tile wall '#' solid\ntile floor '.'\ntile exit 'X'\n\
    piece hero 'C' on floor\ngoal hero on exit\n";

fn why_with(text: &str, flags: &[&str]) -> Value {
    let output = puzzle("solve", text, &[&["--why", "--json"], flags].concat());
    assert_eq!((output.status, &*output.stderr), (0, ""));
    output.records("answer")[0]["why"].clone()
}

fn why(text: &str) -> Value {
    why_with(text, &[])
}

fn printed(text: &str) -> String {
    puzzle("solve", text, &["--why"]).stdout
}

/// The members of the remedy, whether it is called smallest, and the moves of its solution.
fn remedy(text: &str) -> Value {
    let remedy = &why(text)["remedy"];
    let name = |member: &Value| {
        let names = ["rule", "wall", "between"];
        names.iter().find_map(|name| member.get(name)).cloned()
    };
    let without = remedy["without"].as_array().unwrap();
    let moves = remedy["solution"]["moves"].as_array().unwrap();
    let moves: Vec<&str> = moves.iter().map(|own| own.as_str().unwrap()).collect();
    let names: Vec<_> = without.iter().map(name).collect();
    json!([names, remedy["smallest"], moves.join(" ")])
}

/// Each rule that blocks the way, and how many moves it refuses.
fn blocks(text: &str) -> Value {
    let why = why(text);
    let blocks = why["blocks"].as_array().unwrap().iter();
    blocks
        .map(|block| json!([block["rule"], block["times"]]))
        .collect()
}

fn counter(rules: &str) -> String {
    format!("var n: 0..9\nflag lit\n{rules}\ngoal n == 5\nlevel\n")
}

#[test]
fn the_part_of_a_guard_or_a_require_that_fails_is_named() {
    for rule in [
        "move up when n < 9 and n != 2 and not lit { n += 1 }",
        "move up { require n < 9 and (n != 2 and not lit); n += 1 }",
    ] {
        let text = counter(rule);
        assert_eq!(blocks(&text), json!([["n != 2", 1]]));
        assert_eq!(remedy(&text), json!([["n != 2"], true, "up up up up up"]));
    }
}

#[test]
fn a_never_comes_apart_at_or_and_not_at_and() {
    let text = counter("move up { n += 1 }\nnever n == 7 or n > 2 and n < 4");
    assert_eq!(blocks(&text), json!([["n > 2 and n < 4", 1]]));
    assert_eq!(
        remedy(&text),
        json!([["n > 2 and n < 4"], true, "up up up up up"])
    );
}

#[test]
fn verify_names_the_same_part() {
    let text = counter("move up when n < 9 and n != 2 { n += 1 }");
    let output = puzzle("verify", &text, &["--moves", "up up up"]);
    assert_has(&(output.stdout + &output.stderr), "p.puzzle:3:24");
}

#[test]
fn a_rule_is_preferred_to_a_wall_that_would_do_as_well() {
    let text = with_level(MAZE, "CAX\n.#.", "");
    assert_eq!(remedy(&text), json!([["require powered"], true, "E E"]));
}

#[test]
fn one_wall_is_pointed_at_in_the_level() {
    let text = with_level(MAZE, "#####\n#C#X#\n#####", "");
    let expected = "  a smallest change that makes it solvable:
    turn `wall` at (2,1) into `floor`
      ╭─[p.puzzle:13:3]
   12 │ #####
   13 │ #C#X#
      ·   ┬
      ·   ╰── without this wall
   14 │ #####
      ╰────
  a best solution then has cost 2: E E
";
    assert!(printed(&text).ends_with(expected), "{}", printed(&text));
    let remedy = &why(&text)["remedy"];
    assert_eq!(remedy["without"][0]["becomes"], "floor");
    assert_eq!(
        remedy["solution"],
        json!({"best": true, "value": 2, "moves": ["E", "E"], "totals": {"moves": 2, "cost": 2}})
    );
}

#[test]
fn a_second_wall_is_found_behind_the_first() {
    let text = with_level(MAZE, "######\n#C##X#\n######", "");
    assert_eq!(
        remedy(&text),
        json!([[[2, 1, 0], [3, 1, 0]], true, "E E E"])
    );
}

#[test]
fn a_rule_and_a_wall_may_both_have_to_go() {
    assert_eq!(
        remedy(&with_level(MAZE, "C#AX", "")),
        json!([["require powered", [1, 0, 0]], true, "E E E"])
    );
}

#[test]
fn a_wall_between_cells_can_go() {
    let rules =
        ROOM.replace("'#'", "'-', '|'") + "grid edges\nmove walk(d: direction) { step hero d }";
    let text = with_level(&rules, "+-+-+-+\n|C .|X|\n+-+-+-+", "");
    assert_eq!(
        remedy(&text),
        json!([[[[1, 0, 0], [2, 0, 0]]], true, "E E"])
    );
    let label = &why(&text)["remedy"]["without"][0]["label"];
    assert_eq!([&label["line"], &label["column"]], [10, 5]);
}

#[test]
fn a_wall_that_only_a_guard_sees_is_found() {
    let rules = format!("{ROOM}move walk(d: direction) when open(hero + d) {{ step hero d }}");
    assert_eq!(
        remedy(&with_level(&rules, "C#X", "")),
        json!([[[1, 0, 0]], true, "E E"])
    );
}

#[test]
fn a_solid_tile_that_can_change_goes_as_a_wall_and_not_as_a_rule() {
    let rules = format!(
        "{ROOM}tile door 'D' solid becomes floor\nmove walk(d: direction) {{ step hero d }}\n\
         after move {{ if hero on exit {{ for c in door {{ change c to floor }} }} }}"
    );
    assert_eq!(
        remedy(&with_level(&rules, "CDX", "")),
        json!([[[1, 0, 0]], true, "E E"])
    );
}

#[test]
fn a_set_is_not_called_smallest_unless_every_smaller_one_was_tried() {
    let three = json!([[1, 0, 0], [2, 0, 0], [3, 0, 0]]);
    assert_eq!(
        remedy(&with_level(MAZE, "C###X", "")),
        json!([three, true, "E E E E"])
    );
    // There are too many pairs of these walls to try.
    let text = with_level(MAZE, &("C###X".to_owned() + &"\n#####".repeat(20)), "");
    assert_eq!(remedy(&text), json!([three, false, "E E E E"]));
    assert_has(&printed(&text), "(a smaller one is not ruled out)");
}

#[test]
fn with_no_remedy_it_says_how_far_it_went() {
    let text = with_level(MAZE, "C####X", "");
    assert_eq!(
        why(&text)["remedy"],
        // One rule and four walls make 5 + 10 + 10 sets.
        json!({"without": [], "smallest": false, "solution": null, "tried": 25, "undecided": 0,
               "ruled_out": 3, "faults": [], "stopped": null})
    );
    for (text, expected) in [
        (
            text,
            "no remedy found: no set of up to 3 rules or walls helps",
        ),
        (
            counter("move up when not lit { n = (n + 2) % 10 }"),
            "no remedy: no set of rules or walls helps",
        ),
        (
            counter("move up { n = (n + 2) % 10 }"),
            "no remedy: there is no rule or wall to take away",
        ),
    ] {
        assert_has(&printed(&text), expected);
    }
}

#[test]
fn a_rule_without_which_play_meets_an_error_is_no_remedy() {
    let rules = format!(
        "{ROOM}var burnt: 0..2\nmove walk(d: direction) when burnt < 2 {{ step hero d; burnt += 1 }}"
    );
    let text = with_level(&rules, "C...X", "");
    let found = &why(&text)["remedy"];
    assert_eq!(found["without"], json!([]));
    assert_eq!(
        found["faults"],
        json!([{"rule": "burnt < 2", "message": "3 is outside the range of `burnt`"}])
    );
    assert_has(&printed(&text), "without `burnt < 2`, play meets an error");
    // The search goes on to one that is.
    assert_eq!(
        remedy(&with_level(&rules, "C#X\n...", "")),
        json!([[[1, 0, 0]], true, "E E"])
    );
}

#[test]
fn the_report_is_the_same_at_any_thread_count() {
    let level = "level \"\"\"\n######\n#$  .#\n#    #\n# $@.#\n######\n\"\"\"\n";
    let text = format!("use \"sokoban\"\n{}", level.repeat(2));
    let run = |threads| puzzle("solve", &text, &["--why", "--threads", threads]);
    let first = run("1");
    assert_has(&first.stdout, "turn `wall` at (0,1) into `floor`");
    assert_eq!(run("1"), first);
    assert_eq!(run("4"), first);
}

#[test]
fn more_than_a_quarter_of_a_million_states_are_looked_through() {
    let text = "var n: 0..300000\nflag won\nmove up when n < 300000 { n += 1 }\n\
        move win when n % 2 == 2 { won = true }\ngoal n == 300000 and won\nlevel";
    let why = why(text);
    assert_eq!(
        json!([why["complete"], why["states"], why["never_met"]]),
        json!([true, 300_001, ["won"]])
    );
    let remedy = &why["remedy"];
    assert_eq!(remedy["without"][0]["rule"], "n % 2 == 2");
    assert_eq!(remedy["solution"]["value"], 300_001);
}

#[test]
fn a_limit_ends_the_search_for_a_remedy_and_keeps_the_verdict() {
    // Without its guard, the move takes many steps in each of a billion states. Only that search
    // is long enough to tell of its progress.
    let text = "var n: 0..1000000000\nvar noise: 0..99990\n\
        move up when n > 0 { n += 1; repeat 20000 { noise = (noise * 7 + n) % 99991 } }\n\
        goal n == 1000000000\nlevel";
    let mut options = daedal::Options::default();
    let cancel = options.cancel.insert(Default::default()).clone();
    options.on_progress(move |_| cancel.store(true, std::sync::atomic::Ordering::Relaxed));
    let level = daedal::Puzzle::parse("p", text)
        .unwrap()
        .levels()
        .remove(0)
        .unwrap();
    let why = json!(level.why(&options).unwrap().unwrap());
    assert_eq!(why["complete"], true);
    assert_eq!(why["remedy"]["stopped"], "interrupt");
    assert_eq!(why["remedy"]["ruled_out"], 0);
}

#[test]
fn a_hard_set_gets_the_rest_of_the_budget_and_is_not_ruled_out_if_that_runs_out() {
    let text = |last: u32| {
        format!("var n: 0..{last}\nmove up when n > 0 {{ n += 1 }}\ngoal n == {last}\nlevel")
    };
    assert_eq!(why(&text(700_000))["remedy"]["solution"]["value"], 700_000);
    assert_has(
        &printed(&text(1_000_000_000)),
        "no remedy found; tried 1 set of size 1, and could not decide 1\n",
    );
}

#[test]
fn a_remedy_may_be_asked_to_leave_the_rules_alone() {
    let level = |rows: &str| format!("use \"pacman\"\nlevel \"\"\"\n{rows}\n\"\"\"");
    let text = level("CAX\n.#.");
    assert_eq!(
        why(&text)["remedy"]["without"][0]["rule"],
        "require powered"
    );
    let remedy = &why_with(&text, &["--keep-rules"])["remedy"];
    assert_eq!(
        (&remedy["without"][0]["wall"], &remedy["smallest"]),
        (&json!([1, 1, 0]), &json!(true))
    );
    let hopeless = puzzle("solve", &level("CAX"), &["--why", "--keep-rules"]);
    assert_has(&hopeless.stdout, "no remedy: there is no wall to take away");
}

#[test]
fn the_memory_limit_ends_the_explanation_and_keeps_the_verdict() {
    // Parity gives the verdict at once, and there are far more states than fit.
    let board = "0 2 1 3 4 5 6 7 8 9 10 11 12 13 14 15";
    let arguments = [
        "solve",
        "sliding-tiles",
        "-",
        "--why",
        "--json",
        "--memory-limit",
        "10M",
        "--threads",
        "1",
    ];
    let output = crate::run::Folder::new().pipe(&arguments, board);
    assert_eq!(
        (output.status, output.values()),
        (0, vec!["unsolvable".into()]),
        "{output:?}"
    );
}
