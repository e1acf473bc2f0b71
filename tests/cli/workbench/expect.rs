//! `test`, and each kind of `expect` clause.

use super::{ENDLESS, MAZE, assert_has, with_level};
use crate::run::{Folder, Output, puzzle};
use serde_json::json;

fn expect(rules: &str, grid: &str, claims: &str) -> Output {
    puzzle(
        "test",
        &with_level(rules, grid, &format!("expect {claims}")),
        &[],
    )
}

#[test]
fn true_claims_pass() {
    let claims = r#"solvable, cost 6, moves 6, value 6, unique, no dead ends, needs walk, needs pellet, needs exit,
        wins "W W E E E E", wins "WEWWEEEE", fails "E E", fails "W", prints "level 1: cost 6: W W E E E E""#;
    let output = expect(MAZE, "@.CAX", claims);
    assert_eq!(
        output,
        Output {
            status: 0,
            stdout: "14 passed, 0 failed\n".into(),
            stderr: String::new()
        }
    );
}

#[test]
fn each_false_claim_fails_with_its_evidence() {
    let trap = format!("{MAZE}tile trap 'T' on leave {{ require false }}");
    let cases = [
        ("C.X", "cost 3", "the solution found has cost 2: E E"),
        ("C.X", "unsolvable", "the solution found has cost 2: E E"),
        (
            "C.X",
            "prints \"no\"",
            "what is printed:\n        level 1: cost 2: E E",
        ),
        (".CAX", "solvable", "there is no solution"),
        (".CAX", "cost 2", "there is no solution"),
        (".CAX", "unique", "there is no solution"),
        (".CAX", "needs ghost", "there is no solution"),
        (
            "C.\n.X",
            "unique",
            "one has cost 2: S E\n  note: another has cost 2: E S",
        ),
        ("T.CX", "no dead ends", "the shortest way into one is W W"),
        (
            "C@AX\n.##.\n....",
            "needs ghost",
            "one such solution has cost 7: S S E E E N N",
        ),
        ("CX\n..", "needs floor", "one such solution has cost 1: E"),
        ("C.X", "wins \"E\"", "these moves do not reach the goal"),
        ("C.X", "wins \"E N\"", "move 2, `N`, is not allowed"),
        ("C.X", "fails \"E E\"", "these moves win"),
        ("C.X", "fails \"E E W\"", "these moves win"),
        (
            "C.X",
            "fails \"E Q\"",
            "move 2, `Q`, is not a move of this puzzle",
        ),
    ];
    for (grid, claim, evidence) in cases {
        let output = expect(&trap, grid, claim);
        assert_eq!(
            (output.status, output.stdout.as_str()),
            (1, "0 passed, 1 failed\n"),
            "{claim}"
        );
        assert_has(&output.stderr, evidence);
    }
}

#[test]
fn under_maximize_only_the_best_value_wins() {
    let rules = "var n: 0..2\nmove up when n < 2 { n += 1 }\ngoal n > 0\nmaximize n\nlevel expect ";
    assert_eq!(
        puzzle("test", &format!("{rules}wins \"up up\", fails \"up\""), &[]).stdout,
        "2 passed, 0 failed\n"
    );
    assert_eq!(
        puzzle("test", &format!("{rules}fails \"up up\", wins \"up\""), &[]).stdout,
        "0 passed, 2 failed\n"
    );
}

#[test]
fn unique_needs_only_the_states_near_the_start() {
    let text = "var n: 0..1000000000\nmove up { n += 1 }\nmove leap { n += 4 }\ngoal n == 2\nlevel expect unique";
    assert_eq!(
        puzzle("test", text, &["--memory-limit", "8M"]).stdout,
        "1 passed, 0 failed\n"
    );
}

#[test]
fn a_limit_leaves_a_claim_undecided() {
    let text = format!("{ENDLESS}level expect no dead ends, fails \"up\"");
    let output = puzzle("test", &text, &["--memory-limit", "1M"]);
    assert_eq!(
        (output.status, output.stdout.as_str()),
        (3, "1 passed, 0 failed, 1 undecided\n")
    );
    assert_eq!(
        output.stderr,
        "p.puzzle:4:14: level 1: `no dead ends` is undecided: the memory limit was reached\n"
    );
}

#[test]
fn json_has_a_record_for_each_claim_and_a_summary() {
    let output = puzzle(
        "test",
        &with_level(MAZE, "C.X", "expect cost 2, wins \"E N\""),
        &["--json"],
    );
    let first = json!({"type": "test", "level": "1", "claim": "cost 2", "status": "passed", "file": "p.puzzle", "line": 13, "column": 12});
    assert_eq!(output.records("test")[0], first);
    assert_eq!(output.records("test")[1]["status"], "failed");
    assert_eq!(output.records("diagnostic")[0]["column"], 28);
    assert_eq!(
        output.records("summary"),
        [json!({"type": "summary", "passed": 1, "failed": 1, "undecided": 0})]
    );
}

#[test]
fn a_broken_file_does_not_stop_the_others_and_an_empty_folder_is_an_error() {
    let folder = Folder::new()
        .with("all/a.puzzle", "move")
        .with("all/b/c.puzzle", with_level(MAZE, "CX", "expect cost 1"));
    let output = folder.run(&["test", "all"]);
    assert_eq!(
        (output.status, output.stdout.as_str()),
        (1, "1 passed, 1 failed\n")
    );
    let output = Folder::new()
        .with("none/notes.txt", "")
        .run(&["test", "none"]);
    assert_eq!(output.status, 1);
    assert_has(&output.stderr, "there is no puzzle file in `none`");
}

const DASH: &str = "move dash when powered { step hero east }\n";

#[test]
fn a_move_that_never_applies_is_a_warning() {
    let text = with_level(&format!("{MAZE}{DASH}"), "C.X", "expect cost 2");
    let output = puzzle("test", &text, &[]);
    assert_eq!(output.status, 0);
    assert_has(
        &output.stderr,
        "warning[W004]: the move `dash` never applies in any level",
    );
    assert_eq!(puzzle("test", &text, &["--deny-warnings"]).status, 1);
}

#[test]
fn there_is_no_warning_unless_it_is_certain_and_of_the_tested_file() {
    let idle = with_level(&format!("{MAZE}{DASH}"), "C.X", "expect cost 2");
    let off_the_best_path = with_level(&idle, "@.CX", "");
    assert_eq!(puzzle("test", &off_the_best_path, &[]).stderr, "");
    assert_eq!(
        puzzle("test", &off_the_best_path, &["--level", "1"]).stderr,
        ""
    );
    let late = format!("{ENDLESS}move late when n == 999999999 {{ n = 0 }}\nlevel");
    assert_eq!(puzzle("test", &late, &["--memory-limit", "1M"]).stderr, "");
    let folder = Folder::new().with("base.puzzle", idle).with(
        "p.puzzle",
        with_level("use \"base\"", "CX", "expect cost 1"),
    );
    assert_eq!(
        folder.run(&["test", "p.puzzle", "--deny-warnings"]).status,
        0
    );
}

#[test]
fn a_word_that_only_begins_like_a_refused_move_is_a_slip() {
    let level = |moves| format!("use \"ice\"\nlevel \"\"\"\nSE\n\"\"\" expect fails \"{moves}\"\n");
    assert_eq!(
        ["N", "NS", "North"].map(|moves| crate::run::puzzle("test", &level(moves), &[]).status),
        [0, 0, 1]
    );
}

const SOKOBAN: &str = "use \"sokoban\"";

#[track_caller]
fn assert_passes(rules: &str, grid: &str, claims: &str) {
    let output = expect(rules, grid, claims);
    assert_eq!((output.status, output.stderr.as_str()), (0, ""), "{claims}");
}

#[track_caller]
fn assert_fails(rules: &str, grid: &str, claim: &str, evidence: &str) {
    let output = expect(rules, grid, claim);
    assert_eq!(output.status, 1, "{claim}");
    assert_has(&output.stderr, evidence);
}

#[test]
fn unique_can_count_only_some_moves() {
    let two_walks = "#######\n#@  ###\n#   $.#\n#######";
    assert_fails(SOKOBAN, two_walks, "unique", "3 best solutions");
    assert_passes(SOKOBAN, two_walks, "unique push");
    assert_fails(
        SOKOBAN,
        two_walks,
        "unique push and walk",
        "differ in these moves",
    );
    let two_orders = "#######\n#.$@$.#\n#######";
    assert_fails(
        SOKOBAN,
        two_orders,
        "unique push",
        "one has cost 3: R l L\n  note: another has cost 3: L r R",
    );
    // Free walks make infinitely many best solutions.
    assert_passes(
        "use \"sokoban-pushes\"\nreplace minimize pushes",
        two_walks,
        "unique push",
    );
    assert_fails(SOKOBAN, two_walks, "unique psuh", "did you mean `push`?");
}

#[test]
fn a_solution_with_fewer_counted_moves_is_another() {
    let rules =
        "var n: 0..2\nmove hop when n < 2 { n += 1 }\nmove skip when n == 1 { n = 2 }\ngoal n == 2";
    let output = puzzle("test", &format!("{rules}\nlevel expect unique hop"), &[]);
    assert_has(&output.stderr, "another has cost 2: hop skip");
}

#[test]
fn needs_takes_a_piece_or_a_condition() {
    assert_passes(
        SOKOBAN,
        "#@$.#",
        "needs crate, needs player, needs any c in crate: c on target",
    );
    let carts = format!(
        "{MAZE}pieces cart 'o' on floor\nmove push(d: direction) {{ step (cart at hero + d) d; step hero d }}"
    );
    assert_passes(&carts, "CoX.", "needs cart");
    assert_fails(
        &carts,
        "CoX.\n....",
        "needs cart",
        "solved without moving `cart`",
    );
    assert_passes(
        MAZE,
        "@.CAX",
        "needs powered, needs powered and hero on floor, needs not powered",
    );
    assert_fails(
        MAZE,
        "C@AX\n.##.\n....",
        "needs powered",
        "one such solution has cost 7",
    );
    assert_fails(MAZE, "CX", "needs hero.x + 1", "E021");
    assert_fails(MAZE, "CX", "needs pelet", "did you mean `pellet`?");
}

#[test]
fn after_tests_a_condition_or_a_board() {
    assert_passes(
        MAZE,
        "@.CAX",
        r#"after "W W": powered and hero on pellet, after "": not powered"#,
    );
    assert_fails(
        MAZE,
        "@.CAX",
        r#"after "W": powered"#,
        "they end at\n        @C.AX",
    );
    assert_fails(
        MAZE,
        "@.CAX",
        r#"after "E": powered"#,
        "move 1, `E`, is not allowed",
    );
    let board = |rows: &str| format!("after \"rR\": \"\"\"\n    #######\n    {rows}\n  \"\"\"");
    assert_passes(SOKOBAN, "#######\n#@-$ .#", &board("#_ @$.#"));
    assert_fails(
        SOKOBAN,
        "#######\n#@ $ .#",
        &board("#  @ *#"),
        "row 2 differs",
    );
}

#[test]
fn solvable_needs_a_solution_and_no_proof_that_it_is_best() {
    let text = "var n[0..29]: 0..9\nmove up(i: 0..29) when n[i] < 9 { n[i] += 1 }\n\
        goal (sum i in 0..29: n[i] * n[29 - i]) > 1500\nlevel expect solvable";
    let mut options = daedal::Options::default();
    options.state_limit = Some(200_000);
    let level = daedal::Puzzle::parse("p", text)
        .unwrap()
        .levels()
        .remove(0)
        .unwrap();
    assert!(matches!(
        level.test(&options).unwrap()[0].ruling(),
        daedal::Ruling::Passed
    ));
}

#[test]
fn a_claim_can_be_about_the_level_under_other_parameters() {
    let rules = format!(
        "{MAZE}param toll = 0\nparam shut = false\ntile gate 'G' on enter {{ require not shut; cost += toll }}\n"
    );
    let claims = "cost 2, unsolvable with shut = true, cost 5 with toll = 3 with shut = false, unique with toll = 1";
    assert_eq!(expect(&rules, "CGX", claims).stdout, "4 passed, 0 failed\n");
    let output = expect(&rules, "CGX\n...", "unsolvable with shut = true");
    assert_has(&output.stderr, "the solution found has cost 4: S E E N");

    let flags = ["--tries", "300", "--expect", "unsolvable with shut = true"];
    let generated = puzzle("generate", &with_level(&rules, "C..\n..X", ""), &flags).stdout;
    assert_has(&generated, "unsolvable with shut = true");
    let shut = puzzle(
        "solve",
        &format!("{rules}{generated}"),
        &["--set", "shut=true", "--json"],
    );
    assert_eq!(shut.values(), ["unsolvable"]);

    for shaping in [
        "param fee = toll + 1",
        "grid toll + 1 by 1",
        "input { repeat toll { level grid } }",
    ] {
        let output = expect(
            &format!("{rules}{shaping}\n"),
            "CGX",
            "cost 3 with toll = 1",
        );
        assert_has(&output.stderr, "error[E023]: a claim cannot change `toll`");
    }
}

#[test]
fn a_failed_claim_points_at_a_require_that_a_try_caught() {
    let rules = format!(
        "{MAZE}tile pit 'o' on enter {{ require false }}\nmove roll {{ settle {{ try {{ step hero east }} }} }}\n"
    );
    let hint = "this fails in move 1, but inside a `try`";
    assert_has(&expect(&rules, "C.Xo", "fails \"roll\"").stderr, hint);
    assert!(
        !expect(&rules, "C.X#", "fails \"roll\"")
            .stderr
            .contains(hint)
    );
}
