//! The steps of `input` in `docs/input.md`, and the blocks of output in `docs/language.md`.

use super::{MAZE, WALK, answers, fails, prints, solve};

/// A puzzle that is solved at once, so that its output shows what was read.
const ECHO: &str = "move rest { }; goal true";

#[test]
fn fields() {
    let rules = "enum hue { red, green }
        input {
          read line, \"size\", n: 1..3, xs: n of int, word, x: decimal, s: symbol, b: bool, d: direction, h: hue
          read ys: many int
          level
        }
        when solved print \"{xs}/{x}/{s}/{b}/{d}/{h}/{ys}\"";
    prints(
        &[ECHO, rules],
        "A title\nsize 2 7,\n-8 skip 1.5 % true west green\n1, 2 3",
        "7 -8/1.5/%/true/W/green/1 2 3",
    );
    fails(&[ECHO, rules], "A title\nsize 4", "E043");
}

#[test]
fn loops_and_branches() {
    let echo = |input| format!("param n = 0; input {{ {input} }}; when solved print n");
    prints(
        &[ECHO, &echo("repeat until \"0 0\" { read n: int; level }")],
        "1 2\n0 3\n0 0",
        "1\n2\n0\n3",
    );
    prints(
        &[
            ECHO,
            &echo("each line { read word; maybe read n: int; level }"),
        ],
        "a\n\nb 5\nc",
        "0\n5\n5",
    );
    prints(
        &[
            ECHO,
            &echo("ignore \"^;\"; repeat 2 { read n: int; if n > 1 { level } }"),
        ],
        "; 9\n1 2",
        "2",
    );
    let arms = "if k == 1 { read n: int } else if k == 2 { read int, n: int }\nelse if k == 3 { } else { read word }";
    prints(
        &[
            ECHO,
            &echo(&format!("each line {{ read k: int; {arms}; level }}")),
        ],
        "1 5\n2 6 7\n3\n4 x",
        "5\n7\n7\n7",
    );
}

#[test]
fn grids() {
    let rules = |input| format!("input {{ {input} }}");
    answers(
        &[MAZE, WALK, &rules("level grid 2 by 2 flat")],
        "@.#X",
        "cost 2: E S",
    );
    answers(
        &[MAZE, WALK, &rules("level grid any by 1; read line")],
        "@X\nthe end",
        "cost 1: E",
    );
    let rocks = rules("grid; each line { read x: int, y: int; put '#' at x, y; level }");
    prints(
        &[MAZE, WALK, &rocks],
        "@.X\n...\n\n1,0\n1,1",
        "level 1: cost 4: S E E N\nlevel 2: unsolvable",
    );
    let made =
        rules("read n: int; grid n by 1 of '.'; put '@' at n - 1, 0; put 'X' at 0, 0; level");
    answers(&[MAZE, WALK, &made], "3", "cost 2: W W");
}

#[test]
fn output_sees_the_last_state_of_a_solution_and_otherwise_the_first() {
    let output =
        "when solved { print \"{p} {p.cell} {moves} {value}\"; for i in 1..2 { print \"{i}{path | joined | lower}\" } }
        when unsolvable print \"stuck at {p.cell}\"";
    prints(
        &[MAZE, WALK, output],
        "@.X\n\n.@#X",
        "p (2,0) 2 2\n1ee\n2ee\nstuck at (1,0)",
    );
}

#[test]
fn a_route_shows_the_moves_that_a_piece_sits_out() {
    let rules = "flag ready; move prepare { ready = true }; move dash when ready { repeat 2 { step p east } }
        goal p on exit; when solved print \"{route(p) | lines}\"";
    prints(&[MAZE, rules], "@.X", "wait\nE\nE");
}

#[test]
fn a_route_and_a_trail_are_lists_and_each_member_can_be_worded() {
    let shows = |shown: &str, expected| {
        let rules = format!(
            "move hop {{ step p east; place p at p + east }}; goal p on exit; when solved print \"{shown}\""
        );
        prints(&[MAZE, &rules], "@...X", expected);
    };
    shows("{trail(p)}", "(0,0) (1,0) (2,0) (3,0) (4,0)");
    shows("{route(p).size} {count d in route(p): d == east}", "2 2");
    shows(
        "{[\"<{c.x + 1}>\" for c in trail(p) where c.x < 3] | commas}",
        "<1>, <2>, <3>",
    );
    shows("{if moves > 2 then \"far\" else route(p)}", "E E");
}

#[test]
fn letters_end_at_a_blank_or_a_comma() {
    let rules = "input { read a: letters, b: letters, c: letters, k: int; level }
        when solved print \"{a.size} {b | joined} {c[1].number} {k}\"";
    prints(&[ECHO, rules], "é-1+ x, 407 3", "4 x 0 3");
}

#[test]
fn a_line_that_does_not_fit_its_fields_gets_the_likely_cause() {
    for (fields, input, help) in [
        ("h: int, m: int", "10:30", "\":\""),
        ("a: int, b: int", "1-2", "\"-\""),
        ("a: int, b: int", "(1,2)", "\"(\""),
        ("xs: 4 of int", "1234", "as `letters`"),
        ("xs: 4 of 0..9", "1234", "as `letters`"),
        ("w: word", "abcdefghijklm", "as `letters`"),
        ("xs: many symbol, k: int", "abc 3", "stops at a blank"),
        ("d: direction", "R", "its label"),
        ("b: bool", "yes", "an enum"),
    ] {
        let format = format!("input {{ read {fields}; level }}");
        let reports = solve(&[ECHO, &format], input, &["--json"]).records("diagnostic");
        let given = reports.last().and_then(|report| report["help"].as_str());
        assert!(
            given.is_some_and(|given| given.contains(help)),
            "{fields}: {given:?}"
        );
    }
}

#[test]
fn a_list_may_end_before_the_next_field() {
    let rules = |fields: &str| {
        format!("input {{ read {fields}; level }}; when solved print \"{{xs}}/{{k}}\"")
    };
    let signs = &rules("xs: many ['+', '-', '0'], k: int");
    prints(&[ECHO, signs], "+0-0+ 3", "+ 0 - 0 +/3");
    prints(&[ECHO, signs], "+-\n3", "+ -/3");
    fails(&[ECHO, signs], "+-3", "E043");
    let numbers = &rules("xs: many 0..9, \"->\", k: int");
    prints(&[ECHO, numbers], "1, 2 -> 3", "1 2/3");
    fails(&[ECHO, numbers], "1-2 -> 3", "E043");
    fails(&[ECHO, &rules("xs: many 0..9, k: int")], "1 2 10", "E043");
}

#[test]
fn names_that_are_computed() {
    let shows = |input: &str, shown: &str, text, expected| {
        prints(
            &[
                ECHO,
                &format!("input {{ {input} }}; when solved print \"{shown}\""),
            ],
            text,
            expected,
        )
    };
    shows(
        "let total = 0; each line { read n: int; total += n; total -= 1; level }",
        "{total}",
        "5\n7",
        "4\n10",
    );
    shows(
        "read n: int; for i in 1..n, j in 1..i where j != 2 { add 10 * i + j to xs }; level",
        "{xs}",
        "3",
        "11 21 31 33",
    );
    shows(
        "each line { read xs: many int; add xs to all_of }; add 8..9 to all_of; level",
        "{all_of}",
        "1 2\n3",
        "1 2 3 8 9",
    );
    shows(
        "read n: int; for i in 1..n { let xs = []; add i to xs; read x: int; add x to xs; level }",
        "{xs}",
        "2 7 8",
        "1 7\n2 8",
    );
    shows(
        r#"rewrite "(\w+)->(\w+)" to "$2 $1"; read a: int, b: int; level"#,
        "{a} {b}",
        "1->2",
        "2 1",
    );
    fails(
        &[ECHO, "input { for i in 1..2 { i = 3 }; level }"],
        "1",
        "E024",
    );
    fails(&[ECHO, "input { n += 1; level }"], "1", "E020");
    fails(&[ECHO, "input { let n = 1; n = 'a'; level }"], "1", "E021");
    fails(
        &[ECHO, r#"input { rewrite "(a)" to "$1b"; level }"#],
        "1",
        "E004",
    );
}

#[test]
fn a_running_total_that_missed_a_line_spoils_later_levels() {
    let rules = "input { let total = 0; each line { read n: int; total += n; level } }; when solved print total";
    assert_eq!(
        super::solve(&[ECHO, rules], "1\n2x\n4\n", &[]).stdout,
        "1\n"
    );
}

#[test]
fn grids_that_are_computed() {
    let digits = "tile ground '0'..'9'; when solved print \"{[c.symbol for c in cell] | joined}\"";
    let draws = |input: &str, text, expected| {
        prints(
            &[ECHO, digits, &format!("input {{ {input}; level }}")],
            text,
            expected,
        )
    };
    draws(
        "read s: symbol, n: int; grid 3 by 1 of s; put n at 1, 0",
        "7 2",
        "727",
    );
    draws("grid; repeat grid 2 by 2", "12", "12121212");
    draws(
        "grid; for c in cell where c.x > 0 { put (c.number + (c + west).number) at c.x, c.y }",
        "1111",
        "1234",
    );
    fails(
        &[ECHO, digits, "input { grid; put 12 at 0, 0; level }"],
        "1",
        "E040",
    );
    fails(
        &[ECHO, digits, "input { let w = width; level grid }"],
        "1",
        "E048",
    );
    fails(
        &[
            ECHO,
            digits,
            "input { grid; repeat grid 200000 by 200000; level }",
        ],
        "1",
        "E005",
    );
    let pieces =
        "pieces crate '$' on floor; when solved print \"{p.cell} {[c.cell for c in crate]}\"";
    prints(
        &[
            MAZE,
            ECHO,
            pieces,
            "input { grid; repeat grid 2 by 1; level }",
        ],
        "@$",
        "(0,0) (1,0) (3,0)",
    );
    fails(
        &[
            MAZE,
            ECHO,
            pieces,
            "input { grid; let n = crate.size; level }",
        ],
        "@$",
        "E023",
    );
}

#[test]
fn a_line_for_a_level_with_a_mistake() {
    let rules = [
        MAZE,
        WALK,
        "when solved print cost; when invalid print \"bad {level}\"",
    ];
    let input = "@X\n\n@?X\n\n..X\n\n@.X\n";
    let output = super::solve(&rules, input, &[]);
    assert_eq!(
        (output.stdout.as_str(), output.status),
        ("1\nbad 2\nbad 3\n2\n", 1)
    );
    assert!(output.stderr.contains("E040") && output.stderr.contains("E042"));
    assert_eq!(
        super::solve(&rules, input, &["--json"]).values(),
        ["1", "2"]
    );
    fails(&[MAZE, WALK, "when invalid print p.x"], "@X", "E023");
}
