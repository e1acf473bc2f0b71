//! Each point of "Semantics" in `docs/language.md`, and the meaning of statements and operators.

use super::{MAZE, WALK, answers, fails, prints, solve};

const COUNTING: &str = "var n: 0..9; level";

#[test]
fn a_turn_goes_guard_body_hooks_clock_after_never_goal() {
    let rules = "var log: 0..99999999; clock time period 5
        action note(digit: int) { log = log * 10 + digit }
        tile a 'a' on leave { note(2) }; tile b 'b' on enter { note(3) }; piece p '@' on a
        move go when log == 0 { note(1); step p east; note(4 + time) }
        after move { note(4 + time) }; after move { note(6) }
        never log in 1..123455
        goal log > 0
        when solved print log";
    prints(&[rules], "@b", "123456");
}

#[test]
fn never_and_the_goal_see_only_the_end_of_a_turn() {
    let dash = "move dash { step p east; step p east }; goal p on exit";
    answers(&[MAZE, dash, "never p.x == 1"], "@.X", "cost 1: dash");
    answers(&[MAZE, dash], "@X.", "unsolvable");
    answers(&[MAZE, dash, "never p on exit"], "@.X", "unsolvable");
}

#[test]
fn the_start_runs_once_costs_nothing_and_fires_no_hook_where_a_piece_stands() {
    answers(
        &[
            MAZE,
            WALK,
            "action pay { cost += 5 }; start { step p east; pay() }",
        ],
        "@.X",
        "cost 1: E",
    );
    answers(
        &[
            MAZE,
            WALK,
            "start { step p east }; after move { require false }",
        ],
        "@X",
        "cost 0: no moves",
    );
    answers(
        &[
            "tile exit 'X' on enter { require false }; piece p '@' on exit",
            WALK,
        ],
        "@",
        "cost 0: no moves",
    );
    fails(&[MAZE, WALK, "start { step p west }"], "@X", "E046");
    fails(&[MAZE, WALK, "never p.x == 0"], "@X", "E046");
    fails(
        &[
            MAZE,
            WALK,
            "start { step p east }; check p.x == 1 else \"too early\"",
        ],
        "@.X",
        "E047",
    );
}

#[test]
fn a_blocked_move_leaves_no_trace() {
    let refusals = [
        "step p west",
        "require false",
        "place p at cell(1, 0)",
        "remove p; remove p",
        "step p south",
    ];
    for refusal in refusals {
        answers(
            &[
                MAZE,
                "flag won; goal won",
                &format!("move go {{ won = true; {refusal} }}"),
            ],
            "@#",
            "unsolvable",
        );
    }
    answers(
        &[MAZE, WALK, "after move { step p east }"],
        "@X",
        "unsolvable",
    );
    answers(
        &[COUNTING, "move up { n += 1 }; never n == 1; goal n == 2"],
        "",
        "unsolvable",
    );
}

#[test]
fn try_takes_back_changes_and_costs() {
    let rules = "move go { try { n = 5; cost += 7; require false } else { n += 1 } }; goal n == 1";
    answers(&[COUNTING, rules], "", "cost 1: go");
}

#[test]
fn leaving_a_range_is_an_error_that_shows_the_way_there() {
    let rules = [COUNTING, "move leap { n += 4 }; goal n == 9"];
    fails(&rules, "", "E060");
    assert!(solve(&rules, "", &[]).stderr.contains("leap leap"));
    fails(
        &[COUNTING, "move go { n -= 1; n += 2 }; goal n == 1"],
        "",
        "E060",
    );
    fails(
        &[COUNTING, "move go { try { n = 10 } }; goal n == 1"],
        "",
        "E060",
    );
    fails(
        &[
            COUNTING,
            "var a[1..2]: bool; move go { a[n] = true }; goal a[1]",
        ],
        "",
        "E060",
    );
}

#[test]
fn other_errors_in_play() {
    for (body, code) in [
        ("cost += n - 1", "E061"),
        ("n = 1 / n", "E062"),
        ("while n < 2 { n = 1 - n }", "E063"),
        ("settle { n = 1 - n }", "E063"),
        ("require (n + 2) * 9000000000000000000 > 0", "E064"),
        ("n = min i in 1..n: i", "E065"),
        ("n = match n { 1: 2 }", "E065"),
    ] {
        fails(
            &[COUNTING, &format!("move go {{ {body} }}; goal n == 5")],
            "",
            code,
        );
    }
    fails(
        &[
            MAZE,
            WALK,
            "tile belt '<', '>' on enter { step it here.arrow }",
        ],
        "@><X",
        "E063",
    );
    fails(
        &[
            MAZE,
            "move go when (p + west).x == 0 { step p east }; goal p on exit",
        ],
        "@X",
        "E065",
    );
}

#[test]
fn play_stops_at_a_goal() {
    answers(
        &[COUNTING, "move go { n += 9 }; goal n == 9"],
        "",
        "cost 1: go",
    );
}

#[test]
fn a_total_can_be_maximised_unless_a_cycle_adds_to_it() {
    let moves = "counter coins; action earn(k: int) { coins += k }; start { earn(5) }
        move one when n < 3 cost 2 { n += 1; try { earn(7); require n == 2 } }
        move three when n == 0 cost 9 { n = 3; earn(6) }; goal n == 3";
    answers(
        &[COUNTING, moves, "maximize coins"],
        "",
        "value 7, cost 6: one one one",
    );
    answers(
        &[COUNTING, moves, "maximize moves"],
        "",
        "value 3, cost 6: one one one",
    );
    answers(
        &[COUNTING, moves, "maximize cost"],
        "",
        "value 9, cost 9: three",
    );
    let idle = "move back when n == 1 { n = 0 }";
    answers(
        &[COUNTING, moves, idle, "maximize coins"],
        "",
        "value 7, cost 6: one one one",
    );
    fails(&[COUNTING, moves, idle, "maximize moves"], "", "E063");
    fails(
        &[
            COUNTING,
            moves,
            "move back when n == 2 { n = 1 }; maximize coins",
        ],
        "",
        "E063",
    );
    fails(
        &[
            COUNTING,
            moves,
            "after move { coins += 0.5 }; maximize coins",
        ],
        "",
        "E021",
    );
}

#[test]
fn a_range_that_is_too_tight_does_not_cap_what_is_maximised() {
    let rules =
        "var score: 0..4; move hit when n < 2 { n += 1; score += 4 }; goal true; maximize score";
    fails(&[COUNTING, rules], "", "E060");
}

#[test]
fn maximize_plays_on_and_takes_the_cheapest_way_to_the_best_goal() {
    let moves = "move one when n < 9 { n += 1 }; move six when n == 0 cost 7 { n = 6 }; move five when n == 0 { n = 5 }";
    answers(
        &[COUNTING, moves, "goal n in [1, 6]; maximize n"],
        "",
        "value 6, cost 2: five one",
    );
    answers(
        &[COUNTING, moves, "goal n > 1; maximize -n"],
        "",
        "value -2, cost 2: one one",
    );
    answers(
        &[COUNTING, moves, "never n > 0; goal n > 1; maximize n"],
        "",
        "unsolvable",
    );
}

#[test]
fn costs_are_not_part_of_the_state() {
    answers(
        &[
            COUNTING,
            "move spin cost 3 { n = 1 - n }; move rest cost 0 { }; goal n == 2",
        ],
        "",
        "unsolvable",
    );
    fails(
        &[COUNTING, "move go when cost < 3 { n = 1 }; goal n == 1"],
        "",
        "E023",
    );
}

#[test]
fn a_limit_gives_unknown_and_never_unsolvable() {
    let rules = "var n: 0..999999999999; level
        move go(digit: 1..9) { n = (n * 10 + digit) % 1000000000000 }; goal n % 1000003 == 5 and n % 1000033 == 7";
    for engine in super::ENGINES {
        let output = solve(
            &[rules],
            "",
            &["--engine", engine, "--memory-limit", "4M", "--json"],
        );
        assert_eq!(
            (output.values(), output.status),
            (vec!["unknown".to_owned()], 3),
            "{engine}"
        );
    }
}

#[test]
fn ties_go_to_the_first_solution_in_declared_order_at_any_thread_count() {
    for (directions, path) in [("", "S S E E"), ("directions east, south", "E E S S")] {
        for flags in [
            ["--threads", "1"],
            ["--threads", "3"],
            ["--algorithm", "bfs"],
        ] {
            let output = solve(&[MAZE, WALK, directions], "@..\n...\n..X\n\n@X", &flags);
            assert_eq!(
                output.stdout,
                format!("level 1: cost 4: {path}\nlevel 2: cost 1: E\n")
            );
        }
    }
}

#[test]
fn only_a_real_step_fires_hooks() {
    let rules = |body| {
        format!("tile mud '~' on enter {{ cost += 5 }}; move go {{ {body} }}; goal p on mud")
    };
    answers(&[MAZE, &rules("step p east")], "@~", "cost 6: go");
    answers(
        &[MAZE, &rules("place p at p + east; step p stay")],
        "@~",
        "cost 1: go",
    );
    answers(&[MAZE, &rules("step p east * 2")], "@~~", "cost 6: go");
    answers(
        &[
            MAZE,
            WALK,
            "tile spring '!' on enter { step it heading * 2 }",
        ],
        "@!#X",
        "cost 1: E",
    );
}

#[test]
fn together_holds_back_steps_and_plain_assignments() {
    let rules = "var a: 0..9 = 1; var b: 0..9 = 2; var c: 0..9; var seen: 0..9
        move go when c == 0 { together { step p east; a = b; b = a; c += 3; seen = c + p.x } }
        goal c > 0; when solved print [a, b, seen]";
    prints(&[MAZE, rules], "@.", "2 1 3");
}

#[test]
fn pieces_that_move_together_may_follow_but_not_meet_or_swap() {
    let rules = |how, q| {
        format!("piece q 'q' on floor; move go {{ {how} {{ step p east; {q} }} }}; goal p.x == 1")
    };
    answers(
        &[MAZE, &rules("together", "step q east")],
        "@q.",
        "cost 1: go",
    );
    answers(
        &[MAZE, &rules("together", "step q west")],
        "@q",
        "unsolvable",
    );
    answers(
        &[MAZE, &rules("together swapping", "step q west")],
        "@q",
        "cost 1: go",
    );
    answers(
        &[MAZE, &rules("together swapping", "step q west")],
        "@.q",
        "unsolvable",
    );
    fails(&[MAZE, &rules("together", "step p east")], "@..q", "E023");
}

#[test]
fn expressions_have_their_documented_values() {
    let table = [
        ("[-7 / 2, -7 % 2, 7 / -2, 7 % -2]", "-4 1 -3 1"),
        ("[1 + 2 * 3, 7 - 2 - 1, -2 * -3]", "7 4 6"),
        (
            "[true or true and false, not 1 == 2, 2 in 1..1 + 1]",
            "true true true",
        ),
        (
            "[false and 1 / p.x == 1, true or 1 / p.x == 1]",
            "false true",
        ),
        ("[0.1 + 0.2, 1.5 * 3, 2]", "0.3 4.5 2"),
        (
            "[abs(-2), sign(-9), min(3, 1, 2), max(3, 4), gcd(4, 6), lcm(4, 6)]",
            "2 -1 1 4 2 12",
        ),
        (
            "[width, height, depth, distance(p, cell(2, 1)), cell.size]",
            "3 2 1 3 6",
        ),
        (
            "[p + east, p + north, p + north + south, cell(3, 0)]",
            "(1,0) none none none",
        ),
        (
            "[open(p + east), open(p), free(p), open(none), none on floor]",
            "false true false false false",
        ),
        ("neighbours(p)", "(0,1) (1,0)"),
        (
            "[north.left, north.right, -north, north + east, east * 2, cell(0, 1) - p, stay]",
            "W E S NE (2,0) S wait",
        ),
        (
            "[p.symbol, p.cell.symbol, 'Q'.letter, 'a'..'c']",
            "@ . q a b c",
        ),
        ("['v'.arrow, '←'.arrow, 'x'.arrow]", "S W wait"),
        (
            "[[5, 5, 6].size, [5, 5, 6][2], (3..2 - 1).size, '7'.number]",
            "3 6 0 7",
        ),
        (
            "[all i in 1..1 - 1: false, any i in 1..1 - 1: true]",
            "true false",
        ),
        (
            "[count c in cell: open(c), sum i in 1..3, j in 1..i where j != 2: j, max i in 1..3: -i]",
            "5 6 -1",
        ),
        (
            "[first c in floor: c.y == 1, first c in wall: c.y == 1]",
            "(0,1) none",
        ),
        (
            "match p.x { 1: \"one\", 0: \"zero\", else: \"many\" }",
            "zero",
        ),
        (
            "\"{direction | commas | lower} \\{{1..3 | joined}\\}\"",
            "n, s, e, w {123}",
        ),
    ];
    let body: String = table
        .iter()
        .map(|(expression, _)| format!("print {expression}\n"))
        .collect();
    let rules = format!("move go {{ step p east }}; goal true; when solved {{\n{body}}}");
    prints(
        &[MAZE, &rules],
        "@#X\n...",
        &table.map(|(_, value)| value).join("\n"),
    );
}
