//! Each kind of declaration in `docs/language.md`, in the smallest puzzle that depends on it.

use super::{MAZE, WALK, answers, fails, prints, solve};

const CRATES: &str = "pieces crate '$' on floor\n";

#[test]
fn grids() {
    answers(&[MAZE, WALK], "@#X", "unsolvable");
    answers(&[MAZE, WALK, "grid wrap"], "@#X", "cost 1: W");
    answers(&[MAZE, WALK, "grid 3d"], "@#X\n\n...", "cost 4: U E E D");
    answers(&[MAZE, WALK, "grid ragged"], ".@\n.\n.X", "cost 4: W S S E");
    let blank = "grid 3 by 1; tile wall '#' solid; tile floor; piece p at cell(0, 0); level";
    answers(
        &[blank, "move walk(d: direction) { step p d }; goal p.x == 2"],
        "",
        "cost 2: E E",
    );
}

#[test]
fn spaced_and_negative_cells() {
    answers(
        &[
            MAZE,
            WALK,
            "grid spaced; tile toll '0'..'9' on enter { cost += here.number }",
        ],
        "@ 7 X",
        "cost 9: E E",
    );
    let tolls = "tile toll -9..9 on enter { cost += abs(here.number) }; tile pit -2000000000 solid";
    answers(
        &[MAZE, WALK, tolls],
        "@ -3 X\n-2000000000 1 -1",
        "cost 5: E E",
    );
    fails(&[MAZE, WALK, tolls], "@ -10 X", "E040");
    fails(&[MAZE, WALK, "grid spaced"], "@.X", "E040");
}

#[test]
fn output_numbers_levels_and_rounds() {
    let wording =
        "when solved print \"#{level}: {cost | places 2} {-0.005 | places 2} {-0.4 | places 0} {9.95 | places 1}\"
        when unsolvable print \"#{level}: no\"";
    prints(
        &[MAZE, WALK, wording],
        "@#X\n\n@X",
        "#1: no\n#2: 1.00 -0.01 0 10.0",
    );
    fails(&[MAZE, WALK, "never level == 2"], "@X", "E023");
    for filter in ["places", "places 10", "upper 2"] {
        fails(
            &[
                MAZE,
                WALK,
                &format!("when solved print \"{{cost | {filter}}}\""),
            ],
            "@X",
            "E022",
        );
    }
}

#[test]
fn a_set_that_is_fixed_for_the_level_cannot_ask_where_a_piece_is() {
    let ahead = "def ahead(c: cell) = c + east; def apart(a: crate, b: crate) = a - b";
    for set in [
        "neighbours(c)",
        "1..distance(c, exit[0])",
        "[ahead(c)]",
        "[apart(c, c)]",
        "[c, exit[0]]",
        "[c + east]",
    ] {
        fails(
            &[
                MAZE,
                WALK,
                CRATES,
                ahead,
                &format!("move go(c: crate, t: {set}) {{ require t == t }}"),
            ],
            "@$X",
            "E023",
        );
    }
}

#[test]
fn a_piece_of_another_kind_is_not_taken_for_the_one_declared() {
    let sink = "action sink(c: crate) { remove c }";
    fails(
        &[
            MAZE,
            WALK,
            CRATES,
            sink,
            "tile pit 'o' on enter { sink(it) }",
        ],
        "$@oX",
        "E060",
    );
    answers(
        &[
            MAZE,
            WALK,
            CRATES,
            sink,
            "tile pit 'o' on enter { if it in crate { sink(it) } }",
        ],
        "$@oX",
        "cost 2: E E",
    );
}

#[test]
fn a_variant_cannot_hide_an_attribute_from_its_base() {
    answers(
        &["use \"rush-hour\"; def x(c: piece) = 4; never red.x == 0"],
        "ooooooooooBoAAooBooooooooooooooooooo",
        "cost 2: BN1 AE4",
    );
}

#[test]
fn a_fixed_set_has_pieces_that_are_off_the_grid_but_not_their_order() {
    let late = "piece b at none; move spawn { place b at cell(1, 0) }; goal b on exit";
    for set in ["piece", "[piece]", "[q for q in piece]"] {
        answers(
            &[
                MAZE,
                late,
                &format!("move go(r: {set}) as \"go\" {{ step r east }}"),
            ],
            "@.X",
            "cost 2: spawn go",
        );
    }
    fails(
        &[MAZE, WALK, CRATES, "move take(c: [crate[0]]) { remove c }"],
        "@$$X",
        "E023",
    );
}

#[test]
fn none_is_not_lost_in_choices() {
    let words = "piece ghost at none; def g = ghost
        when solved print \"{if g then 1 else 0} {first c in [p + north, p + west]: true}\"";
    prints(&[MAZE, WALK, words], "@X", "0 none");
    fails(
        &[MAZE, WALK, "when solved print match p { none: 1, else: 0 }"],
        "@X",
        "E023",
    );
}

#[test]
fn what_would_be_dropped_in_silence_is_an_error() {
    fails(&[MAZE, WALK, "var s: set of 1..3 = [1, 7]"], "@X", "E060");
    fails(
        &[
            MAZE,
            WALK,
            "move both { together { together swapping { step p east } } }",
        ],
        "@.X",
        "E023",
    );
    fails(&["use \"ice\"; replace goal also true"], "SE", "E023");
}

#[test]
fn a_variant_leaves_the_rules_of_its_siblings_alone() {
    let mut folder = crate::run::Folder::new()
        .with(
            "base.puzzle",
            "var x: 0..4\nmove up(n: 1..2) when x + n < 5 { x += n }\nnever x == 1\ngoal abs(x) == 4\n",
        )
        .with("a.puzzle", "use \"base\"\nnever x == 2\n")
        .with("b.puzzle", "use \"base\"\nreplace never x == 9\n")
        .with("c.puzzle", "def abs(n: int) = 4\n");
    for (first, second, values) in [("a", "b", &["3"][..]), ("b", "a", &["3"]), ("a", "c", &[])] {
        folder = folder.with(
            "p.puzzle",
            format!("use \"{first}\"\nuse \"{second}\"\nlevel\n"),
        );
        assert_eq!(
            folder.run(&["solve", "p.puzzle", "--json"]).values(),
            values,
            "{first} and {second}"
        );
    }
}

#[test]
fn directions_and_links() {
    let directions = "directions southeast, east as \"r\", leap = offset(2, -1)";
    answers(
        &[MAZE, WALK, directions],
        "@###X\n#..##",
        "cost 3: SE r leap",
    );
    answers(
        &[MAZE, WALK, "link(c: floor, d: [west]) to exit[0]"],
        "@#X",
        "cost 1: W",
    );
    answers(
        &[MAZE, WALK, "link(c: exit, d: [east]) to floor[0]"],
        "@#X",
        "unsolvable",
    );
    let both =
        "link(c: floor, d: [west]) to exit[0]; link(c: cell, d: direction) when d == west to none";
    answers(&[MAZE, WALK, both], "@#X", "unsolvable");
}

#[test]
fn tiles() {
    answers(
        &[
            MAZE,
            WALK,
            "tile toll '0'..'9' on enter { cost += here.number }",
        ],
        "@9X\n11.",
        "cost 6: S E E N",
    );
    let one_way = "tile arrow '<', '>' on leave { require heading == here.arrow }";
    prints(
        &[MAZE, WALK, one_way],
        "@>X\n\n@<X",
        "level 1: cost 2: E E\nlevel 2: unsolvable",
    );
    answers(
        &[
            MAZE,
            WALK,
            "tile toll 0..99 on enter { cost += here.number }",
        ],
        "@ 25 X",
        "cost 27: E E",
    );
    for (quota, level) in [
        ("exactly 1", "@X"),
        ("at least 2", "@XT"),
        ("at most 1", "@XTT"),
    ] {
        fails(
            &[MAZE, WALK, &format!("tile tree 'T' {quota}")],
            level,
            "E042",
        );
    }
}

#[test]
fn variables_begin_with_their_first_values() {
    let rules = "enum hue { red, green }
        flag f; var n: 3..5; var h: hue; var d: direction; var c: cell; var s: set of 1..3
        var a[i in 1..2, j in 1..2]: 0..99 = 10 * i + j; var lit[x in cell]: bool = x on exit
        when solved print \"{f} {n} {h} {d} {c} {s.size} {a[2, 1]} {p.lit}\"";
    prints(&[MAZE, WALK, rules], "@X", "false 3 red N none 0 21 true");
}

#[test]
fn sets_and_values_for_each_cell() {
    let sets = "var s: set of 1..3 = [1]; move trade(i: 1..2) when i in s { remove i from s; add i + 1 to s }
        goal 3 in s and s.size == 1; level";
    answers(&[sets], "", "cost 2: trade(1) trade(2)");
    let paint = "var coats[cell]: 0..2; after move { require p.coats < 2; p.coats += 1 }
        move walk(d: direction) { step p d }; goal all c in cell: c.coats == 2";
    answers(&[MAZE, paint], "@.", "cost 4: E W E W");
}

#[test]
fn pieces_block_unless_passable() {
    answers(&[MAZE, WALK, CRATES], "@$X", "unsolvable");
    answers(
        &[MAZE, WALK, "pieces ghost 'g' on floor passable"],
        "@gX",
        "cost 2: E E",
    );
}

#[test]
fn pieces_leave_and_join_the_grid() {
    let eat =
        "move eat(c: crate) when c.x == min o in crate: o.x { remove c }; goal crate.size == 0";
    answers(&[MAZE, CRATES, eat], "@$$", "cost 2: eat((1,0)) eat((2,0))");
    let drop = "piece ball at none; move drop(c: cell) when ball == none { place ball at c }; goal ball on exit";
    answers(&[MAZE, drop], "@.X", "cost 1: drop(2,0)");
}

#[test]
fn a_joined_piece_moves_and_stands_as_a_whole() {
    let rules = "tile wall '#' solid; tile floor '.'; tile exit 'X'; piece p 'P' on floor joined";
    answers(&[rules, WALK], "PPXX", "cost 2: E E");
    answers(&[rules, WALK], "PP\n.#\nXX", "unsolvable");
}

#[test]
fn fields_travel_with_interchangeable_pieces() {
    let rules = "var heavy[c in crate]: bool = c.x == 0
        move hop(c: crate) when c.heavy { step c east * 2 }; goal any c in crate: c.heavy and c on exit";
    answers(
        &[MAZE, CRATES, rules],
        "$$.@X",
        "cost 2: hop((0,0)) hop((2,0))",
    );
}

#[test]
fn interchangeable_pieces_make_one_state() {
    // Two pieces on four cells stand in 4 × 3 ways, or half as many if they are alike.
    for (option, states) in [("", 12), ("alike", 6)] {
        let rules = format!(
            "tile floor '.'; pieces man 'a'..'z' on floor {option}
            move go(m: man, d: direction) {{ step m d }}; goal man.size == 3"
        );
        let output = solve(&[&rules], "ab\n..", &["--engine", "reference", "--json"]);
        assert_eq!(output.records("answer")[0]["stats"]["stored"], states);
    }
}

#[test]
fn moves_have_parameters_guards_costs_and_labels() {
    let rules = "var n: 0..9; goal n == 5; level
        move pair(a: 1..2, b: a + 1..3) when n == 0 cost a * b as \"{n}+{a}+{b}\" { n = a + b }";
    answers(&[rules], "", "cost 6: 0+2+3");
    let defaults = "var n: 0..5; goal n == 5
        move a(d: [east]) when n == 0 { n = 1 }; move b(d: [east]) when n == 1 { n = 2 }
        move c when n == 2 { n = 3 }; move d(c: exit) when n == 3 { n = 4 }
        move e(who: [p], i: [1], s: ['k']) when n == 4 { n = 5 }";
    answers(&[MAZE, defaults], "@X", "cost 5: E b(E) c d(1,0) e(1,k)");
}

#[test]
fn consequences() {
    let slide =
        "move slide(d: direction) { step p d; while open(p + d) { step p d } }; goal p on exit";
    answers(&[MAZE, slide], "@..\n##.\n##X", "cost 2: E S");
    let fall = "after move { settle { for q in piece { try { step q south } } } }";
    answers(&[MAZE, WALK, fall], "@.\n#.\n#X", "cost 1: E");
    answers(
        &[MAZE, WALK, "after move { repeat 2 { step p east } }"],
        "@..X",
        "cost 1: E",
    );
}

#[test]
fn a_clock_goes_round() {
    let rules = "clock time period 3; move walk(d: [east, stay]) when d == stay or time == 2 { step p d }; goal p on exit";
    answers(&[MAZE, rules], "@.X", "cost 6: wait wait E wait wait E");
}

#[test]
fn each_piece_has_its_own_choice() {
    let rules = "move tick(d[crate]: direction) { together { for c in crate { step c d[c] } } }
        goal all c in crate: c on exit";
    answers(&[MAZE, CRATES, rules], "X$@$X", "cost 1: tick(W,E)");
}

#[test]
fn objectives_are_ranked_and_exact() {
    let mud = "tile mud '~' on enter { splashes += 1 }";
    answers(
        &[MAZE, WALK, mud, "minimize splashes, moves"],
        "@~X\n...",
        "splashes 0, moves 4: S E E N",
    );
    answers(
        &[MAZE, WALK, mud, "minimize moves, splashes"],
        "@~X\n...",
        "moves 2, splashes 1: E E",
    );
    let close = "var n: 0..3; goal n == 3; level
        move leap cost 0.300000001 { n = 3 }; move creep cost 0.1 { n += 1 }";
    answers(&[close], "", "cost 0.3: creep creep creep");
}

#[test]
fn a_level_setting_wins_over_the_command_line() {
    let rules = "param wanted = 1; var n: 0..9; move go { n = min(n + 1, 9) }; goal n == wanted
        when solved print cost; level; level with wanted = 3";
    prints(&[rules], "", "1\n3");
    assert_eq!(solve(&[rules], "", &["--set", "wanted=2"]).stdout, "2\n3\n");
}

#[test]
fn a_variant_adds_replaces_and_removes() {
    let maze = "1\n4\n####\n#CA#\n##X#\n####";
    prints(&["use \"pacman\""], maze, "PacMan should retire.");
    prints(
        &["use \"pacman\"; replace flag powered = true"],
        maze,
        "PacMan can escape in 2 moves.",
    );
    answers(
        &["use \"pacman\"; move cheat { powered = true }; remove when solved"],
        maze,
        "cost 3: cheat E S",
    );
    prints(
        &["use \"river-crossing\"; remove never; when solved print cost; level"],
        "",
        "5",
    );
    fails(&["use \"pacman\"; flag powered"], maze, "E013");
}

#[test]
fn each_expect_clause_can_hold_and_can_fail() {
    let rules = "tile pit 'o' on leave { require false }; tile mat 'm' on enter { taps += 1 }; minimize cost, taps";
    for (clause, holds_on, fails_on) in [
        ("solvable", "@X", "@#X"),
        ("unsolvable", "@#X", "@X"),
        ("cost 2", "@.X", "@X"),
        ("value 2", "@.X", "@X"),
        ("taps 1", "@mX", "@.X"),
        ("prints \"level 1: cost 1, taps 0: E\"", "@X", "X@"),
        ("unique", "@.X", "X@X"),
        ("no dead ends", ".@X", "o@X"),
        ("needs mat", "@mX", "Xm@..X"),
        ("wins \"E E\"", "@.X", "@..X"),
        ("fails \"E E\"", "@..X", "@.X"),
    ] {
        for (grid, status) in [(holds_on, 0), (fails_on, 1)] {
            let source =
                format!("{MAZE}{WALK}{rules}\nlevel \"\"\"\n{grid}\n\"\"\" expect {clause}");
            let output = crate::run::puzzle("test", &source, &[]);
            assert_eq!(
                output.status, status,
                "{clause} on {grid}\n{}",
                output.stderr
            );
        }
    }
}
