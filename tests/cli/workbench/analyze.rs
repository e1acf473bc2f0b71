//! `analyze`.

use super::{ENDLESS, MAZE, assert_has, with_level};
use crate::run::puzzle;
use daedal::{Options, Puzzle};
use serde_json::{Value, json};

fn analysis(text: &str, flags: &[&str]) -> Value {
    puzzle("analyze", text, &[&["--json"], flags].concat())
        .records("analysis")
        .remove(0)
}

#[test]
fn the_text_gives_every_figure() {
    let rules = format!(
        "{MAZE}tile trap 'T' on leave {{ require false }}\nmove rest when false == powered and hero on ghost {{ }}\n"
    );
    let output = puzzle("analyze", &with_level(&rules, "@.CAX\n#T###", ""), &[]);
    let expected = "\
level 1
  states          9
  goals           1
  dead ends       2; the shortest way into one: W S
                  @..AX
                  #C###
                  powered = false
  best solutions  1
  first of them   cost 6: W W E E E E
  bottlenecks     5; every solution passes through the states after its moves 1–5
  move walk       needed
  move rest       never used
  tile pellet     needed
  tile ghost      needed
  tile trap       never used
";
    assert_eq!((output.status, output.stdout.as_str()), (0, expected));
}

#[test]
fn a_shortcut_is_optional_though_every_best_solution_takes_it() {
    let report = analysis(&with_level(MAZE, "C@AX\n.##.\n....", ""), &[]);
    assert_eq!(
        report["mechanics"][2],
        json!({"kind": "tile", "name": "ghost", "use": "optional", "in_best": "all"})
    );
    assert_eq!(report["bottlenecks"], json!([]));
}

#[test]
fn counts_are_exact_however_large() {
    let doubling =
        "param n = 1\nvar s: 0..n\nmove a { s += 1 }\nmove b { s += 1 }\ngoal s == n\nlevel";
    let count =
        |n: u32| analysis(doubling, &["--set", &format!("n={n}")])["optimal_solutions"].clone();
    assert_eq!(count(53), 1_u64 << 53);
    assert_eq!(count(54), (1_u64 << 54).to_string());
    assert_eq!(count(127), (1_u128 << 127).to_string());
    assert_eq!(
        count(200),
        "1606938044258990275541962092341162602522202993782792835301376"
    );
}

#[test]
fn moves_that_print_alike_and_do_the_same_are_one_move() {
    let text = "var s: 0..2\nmove go(k: 1..3) as \"go\" { s += 1 }\ngoal s == 2\nlevel";
    assert_eq!(analysis(text, &[])["optimal_solutions"], 1);
}

#[test]
fn a_long_chain_does_not_overflow_the_stack() {
    let report = analysis(
        "var n: 0..100000\nmove up { n += 1 }\ngoal n == 100000\nlevel",
        &[],
    );
    assert_eq!(
        (&report["states"], &report["optimal_solutions"]),
        (&json!(100_001), &json!(1))
    );
    assert_eq!(report["bottlenecks"].as_array().unwrap().len(), 99_999);
}

#[test]
fn a_limit_marks_the_figures_as_incomplete_and_invents_no_dead_end() {
    let output = puzzle(
        "analyze",
        &format!("{ENDLESS}level"),
        &["--json", "--memory-limit", "1M"],
    );
    let report = &output.records("analysis")[0];
    assert_eq!(
        (output.status, &report["complete"], &report["reason"]),
        (3, &json!(false), &json!("memory"))
    );
    assert_eq!(
        (&report["dead_ends"], &report["optimal_solutions"]),
        (&json!(0), &Value::Null)
    );
    assert_eq!(report["mechanics"][0]["use"], "used");
    let text = puzzle(
        "analyze",
        &format!("{ENDLESS}level"),
        &["--memory-limit", "1M"],
    )
    .stdout;
    assert_has(
        &text,
        "level 1 (incomplete: the memory limit was reached)\n  states          at least ",
    );
}

#[test]
fn an_error_off_the_way_of_the_search_is_found() {
    let text = "var n: 0..3\nflag won\nmove win when n == 0 { won = true }\nmove up { n += 1 }\ngoal won\nlevel";
    let output = puzzle("analyze", text, &[]);
    assert_eq!(output.status, 1);
    assert_has(&output.stderr, "E060");
    assert_has(&output.stderr, "after the moves up up up, in the move up");
}

#[test]
fn play_refuses_without_a_terminal() {
    let output = puzzle("play", &with_level(MAZE, "C@AX", ""), &[]);
    assert_eq!((output.status, output.stdout.as_str()), (2, ""));
    assert_has(&output.stderr, "needs a terminal");
}

#[test]
fn moves_that_look_alike_count_once_but_each_is_used() {
    let record = analysis(
        "flag f\nmove a as \"x\" { f = true }\nmove b as \"x\" { f = true }\ngoal f\nlevel\n",
        &[],
    );
    assert_eq!(record["optimal_solutions"], 1);
    assert_eq!(
        [0, 1].map(|index| &record["mechanics"][index]["in_best"]),
        ["some"; 2]
    );
}

#[test]
fn a_way_into_a_dead_end_is_called_the_shortest_only_if_that_is_proved() {
    // `wander` is a dead end at once, but too long a one to be seen through.
    let rules = "var n: 0..1000000000\nvar stage: 0..3\ngoal stage == 3\n\
        move wander when stage == 0 and n < 1000000000 { n += 1 }\n\
        move go when n == 0 and stage == 0 { stage = 1 }\n\
        move end(s: 2..3) when stage == 1 { stage = s }\nlevel\n";
    let mut options = Options::default();
    options.state_limit = Some(1000);
    let level = |rules: &str| {
        Puzzle::parse("p", rules)
            .unwrap()
            .levels()
            .remove(0)
            .unwrap()
    };
    let doubtful = level(rules).analyze(&options).unwrap();
    assert_has(&doubtful.to_string(), "; a way into one: go end(2)");
    assert_eq!(json!(doubtful)["dead_end_moves"], Value::Null);
    let claims = level(&rules.replace("level", "level expect no dead ends")).test(&options);
    assert_has(&format!("{claims:?}"), "a way into one is go end(2)");

    let rescued = rules.replace("move go", "move jump when n in 1..8 { stage = 3 }\nmove go");
    let certain = level(&rescued).analyze(&options).unwrap();
    assert!(!certain.is_complete());
    assert_eq!(json!(certain)["dead_end_moves"], json!(["go", "end(2)"]));
}
