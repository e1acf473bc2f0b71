//! Rules that are legal and silently do the wrong thing get a warning, and their look-alikes do not.

use super::input::assert_reads;
use super::{check, places};

const BLOCKS: &str = "tile floor '.'\ntile exit 'X' color \"red\"\npieces block 'a'..'c' on floor\ngoal block.size == 0
move slide(b: block, d: direction) { step b d }\n";

/// Each case adds to `base`, and gives the codes of all reports.
fn assert_codes(base: &str, cases: &[(&str, &str)]) {
    for (added, expected) in cases {
        let output = check(&format!("{base}{added}\n"));
        let found = places(&output);
        let codes: Vec<&str> = found.split(' ').step_by(2).collect();
        assert_eq!(codes.join(" "), *expected, "{added}\n{}", output.stdout);
    }
}

#[test]
fn a_cell_beyond_the_edge_and_a_piece_of_another_kind() {
    assert_codes(
        &format!("{BLOCKS}piece p '@' on floor\n"),
        &[
            ("never p at cell(width, 0)", "W003"),
            ("never p at cell(width - 1, height - 1)", ""),
            ("never p at cell(height, 0)", ""),
            ("never p in block", "W003"),
            ("never any q in piece: q in block and q on exit", ""),
        ],
    );
}

#[test]
fn together_does_not_hold_a_removal_back() {
    let twin = "def paired(b: block) = any n in neighbours(b): block at n\n";
    assert_codes(
        &format!("{BLOCKS}{twin}"),
        &[
            (
                "after move { together { for b in block where b.paired { remove b } } }",
                "W011",
            ),
            (
                "after move { together { for b in block { if b.paired { remove b } } } }",
                "W011",
            ),
            (
                "action clear { for b in block where b.paired { remove b } }\nafter move { together { clear() } }",
                "W011",
            ),
            (
                "after move { together { for b in [b for b in block where b.paired] { remove b } } }",
                "",
            ),
            (
                "after move { together { for b in block where b.paired { step b south } } }",
                "",
            ),
        ],
    );
    assert_codes(
        BLOCKS,
        &[
            (
                "after move { together { for b in block where b on exit { remove b } } }",
                "",
            ),
            (
                "var lit: set of cell\nafter move { together { for c in cell where c + west in lit { add c to lit } } }",
                "W011",
            ),
            (
                "var lit: set of cell\nafter move { together { for c in exit where c not in lit { add c to lit } } }",
                "",
            ),
        ],
    );
}

#[test]
fn an_inherited_hook_fires_for_added_pieces() {
    let hunter =
        "pieces hunter 'H' on floor\nafter move { for h in hunter { try { step h east } } }\n";
    let mended = "replace tile pellet '@' on enter { if it == pacman { powered = true } }";
    assert_codes(
        "use \"pacman\"\n",
        &[
            (hunter, "W012"),
            (
                "pieces crate '$' on floor\nmove push(d: direction) { step (crate at pacman + d) d }",
                "W012",
            ),
            (&format!("{hunter}{mended}"), ""),
            (
                &format!("{hunter}replace tile pellet '@' on enter {{ powered = true }}"),
                "",
            ),
            ("pieces statue 'H' on floor", ""),
        ],
    );
}

#[test]
fn a_definition_means_two_things_in_and_out_of_a_link() {
    let edge = "def leaves(c: cell, d: direction) = c + d == none\nlink(c: cell, d: direction) when leaves(c, d) to cell(0, 0)\n";
    assert_codes(
        &format!("{BLOCKS}{edge}"),
        &[("never any b in block: leaves(b, east)", "W013"), ("", "")],
    );
}

#[test]
fn goals_and_binders_that_cannot_be_meant() {
    assert_codes(
        "use \"pacman\"\n",
        &[
            ("replace goal pacman on exit and pacman on ghost", "W003"),
            ("goal also pacman on ghost", "W003"),
            ("replace goal pacman on exit and pacman == none", "W003"),
            ("replace goal pacman on exit or pacman on ghost", ""),
            ("replace goal all c in exit: pacman on exit", "W001"),
            ("goal also (count c in exit: true) == 1", ""),
            ("after move { for c in ghost { cost += 1 } }", "W001"),
            ("after move { for i in 1..2 { cost += 1 } }", ""),
        ],
    );
    assert_reads(
        "sokoban",
        &[(
            "####\n#@.#\n####\n\n#####\n#@$.#\n#####\n",
            "W014 1:1",
            "no `crate`",
            "1=0 2=1",
        )],
    );
    assert_codes(
        "use \"sokoban\"\n",
        &[
            ("level \"\"\"\n#@.#\n\"\"\"", "W014"),
            ("level \"\"\"\n#@.#\n\"\"\" expect cost 0", ""),
        ],
    );
}

#[test]
fn a_removed_piece_that_is_kept() {
    let lifting = |lift, test| {
        format!(
            "var load: block\nmove lift(b: block) {{ {lift} }}\nmove drop(c: cell) when {test} {{ place load at c }}"
        )
    };
    assert_codes(
        BLOCKS,
        &[
            (&lifting("load = b; remove b", "load != none"), "W017"),
            (&lifting("load = b; remove load", "load != none"), "W017"),
            (&lifting("load = b; remove b", "block.size < 2"), ""),
            (&lifting("load = b", "load != none"), ""),
        ],
    );
}

#[test]
fn what_means_something_else_in_other_languages() {
    assert_codes(
        BLOCKS,
        &[
            ("def half = width // 2\nnever half > 9", "W015"),
            ("def half = width  // 2\nnever half > 9", ""),
            ("def half = width // 2 is too few\nnever half > 9", ""),
            ("param most = 9 // 12\nnever width > most", ""),
            ("move run(b: block) { while true { step b east } }", "W016"),
            (
                "move run(b: block) { while free(b + east) { step b east } }",
                "",
            ),
        ],
    );
}

#[test]
fn a_first_cell_is_kept_in_a_variable_and_not_in_a_definition() {
    assert_codes(
        &format!("{BLOCKS}piece p '@' on floor\n"),
        &[
            ("var home: cell = p.cell\nnever p at home", ""),
            ("var home: cell = exit[0]\nnever p at home", "W002"),
            ("def home = p.cell\nnever p at home", "W018"),
            ("def home = p.cell\nnever distance(home, p) > 3", "W018"),
            (
                "def home(b: block) = b.cell\nnever any b in block: b == b.home",
                "W018",
            ),
            ("def home = p.cell\nnever block at home", ""),
        ],
    );
}

#[test]
fn a_symbol_that_is_only_a_way_to_draw_a_piece() {
    assert_codes(
        &format!(
            "{BLOCKS}pieces car 'A'..'C' on floor alike\npieces box '$' on floor, '*' on exit\n"
        ),
        &[
            ("never any c in car: c.symbol == 'B'", "W003"),
            ("never any c in car: c.symbol in ['A', 'C']", "W003"),
            ("never any b in box: b.symbol == '*'", "W003"),
            ("never any c in piece: c.symbol in ['A', 'b', '$']", ""),
        ],
    );
}

#[test]
fn a_binder_that_is_never_used() {
    assert_codes(
        BLOCKS,
        &[
            ("goal also all b in block: true", "W001"),
            ("goal also 0 in [exit[0].x for b in block]", "W001"),
            ("goal also (count b in block: true) == 0", ""),
            ("goal also [0 for b in block].size == 0", ""),
        ],
    );
}

#[test]
fn a_number_may_be_read_from_a_tile_that_never_changes() {
    assert_codes(
        &format!("{BLOCKS}tile seed '1'..'9'\ntile hole 'O' becomes floor\n"),
        &[
            ("pieces egg spare sum c in seed: c.number", ""),
            (
                "def sown = sum c in seed: c.number\npieces egg spare sown",
                "",
            ),
            (
                "table worth[c in seed] = c.number\nnever worth[seed[0]] > 3",
                "",
            ),
            (
                "table worth[c in cell] = c.number\nnever worth[seed[0]] > 3",
                "E023",
            ),
        ],
    );
}

const YARD: &str =
    "tile floor '.'\ntile exit 'X'\npiece p '@' on floor\npieces crate '$' on floor\ngoal p on exit
move walk(d: direction) { step p d }\n";

#[test]
fn a_loop_over_cells_or_pieces_that_sees_its_own_changes() {
    let paired = "def paired(b: crate) = any n in neighbours(b): crate at n\n";
    assert_codes(
        &format!("{YARD}{paired}"),
        &[
            (
                "after move { for c in crate where c.paired { remove c } }",
                "W011",
            ),
            (
                "after move { for c in crate { if c.paired { remove c } } }",
                "W011",
            ),
            (
                "after move { for c in [c for c in crate where c.paired] { remove c } }",
                "",
            ),
            (
                "after move { for c in sort k in crate: k.x where c.paired { remove c } }",
                "",
            ),
            (
                "after move { settle { for c in crate where c.paired { remove c } } }",
                "",
            ),
            (
                "after move { for c in crate where c.paired and crate.size > 2 { remove c } }",
                "",
            ),
        ],
    );
    let tiles = "tile grass ',' becomes fire\ntile fire 'F'\ntile ice '~' becomes floor\nnever p on fire or p on ice or p on grass\n";
    assert_codes(
        &format!("{YARD}{tiles}"),
        &[
            (
                "after move { for c in grass where any n in neighbours(c): n on fire { change c to fire } }",
                "W011",
            ),
            (
                "after move { for c in cell where c on fire and c + east on grass { change c + east to fire } }",
                "W011",
            ),
            (
                "after move { for c in fire, n in neighbours(c) where n on grass { change n to fire } }",
                "",
            ),
            (
                "after move { for c in ice where c + north on fire { change c to floor } }",
                "",
            ),
            (
                "def dry(c: cell) = c on grass\nafter move { for c in cell where c.dry { change c to fire } }",
                "",
            ),
        ],
    );
    let life = "for c in cell { lit[c] = (count n in neighbours(c): n.lit) == 1 }";
    assert_codes(
        &format!("{YARD}var lit[cell]: bool\nnever p.cell.lit\n"),
        &[
            (&format!("after move {{ {life} }}"), "W011"),
            (&format!("after move {{ together {{ {life} }} }}"), ""),
            ("after move { for c in cell { lit[c] = not lit[c] } }", ""),
        ],
    );
}

#[test]
fn pieces_that_block_each_other_never_share_a_cell() {
    let cases = [
        "never crate at p",
        "never any c in crate: p at c",
        "never any c in crate: c.cell == p.cell",
        "never any c in crate: distance(c, p) == 0",
        "move push(d: direction) { step p d; step (crate at p) d }",
        "move swap(c: crate) { let old = p.cell; place p at c; place c at old }",
        "move drop { spawn crate at p }",
    ];
    let solid = YARD.replace("'$' on floor", "'$' on floor spare 1");
    assert_codes(&solid, &cases.map(|case| (case, "W003")));
    assert_codes(
        &solid.replace("spare 1", "spare 1 passable"),
        &cases.map(|case| (case, "")),
    );
    assert_codes(
        &solid,
        &[
            ("never crate at p + east", ""),
            (
                "move lay(d: direction) { let old = p.cell; step p d; spawn crate at old }",
                "",
            ),
            ("never (p + east).symbol != '$'", "W003"),
        ],
    );
}

#[test]
fn statements_that_act_at_another_moment_than_they_seem_to() {
    assert_codes(
        YARD,
        &[
            (
                "move hop(d: direction) { let old = p; step p d; require distance(old, p) > 0 }",
                "W018",
            ),
            (
                "move hop(d: direction) { let old = p.cell; step p d; require distance(old, p) > 0 }",
                "",
            ),
            (
                "move hop(d: direction) { let q = p; step q d; require q.x > 0 }",
                "",
            ),
            ("move slide(d: direction) { settle { step p d } }", "W016"),
            (
                "after move { settle { for c in crate { step c south } } }",
                "W016",
            ),
            ("after move { settle { step p p.cell.arrow } }", ""),
            (
                "after move { together { for c in crate { try { step c south } } } }",
                "W021",
            ),
            (
                "after move { together { try { step (crate at p + east) south } } }",
                "",
            ),
            (
                "after move { try { together { for c in crate { step c south } } } }",
                "",
            ),
        ],
    );
    assert_codes(
        "var jug[0..1]: 0..5 = 2\ngoal jug[0] == 4\n",
        &[
            (
                "move swap(a: 0..1, b: 0..1) { jug[a] = jug[b]; jug[b] = jug[a] }",
                "W019",
            ),
            (
                "move swap(a: 0..1, b: 0..1) { together { jug[a] = jug[b]; jug[b] = jug[a] } }",
                "",
            ),
            (
                "move pour(a: 0..1, b: 0..1) { jug[a] -= min(jug[a], 5 - jug[b]); jug[b] += min(jug[a], 5 - jug[b]) }",
                "W019",
            ),
            (
                "move pour(a: 0..1, b: 0..1) { let n = min(jug[a], 5 - jug[b]); jug[a] -= n; jug[b] += n }",
                "",
            ),
            (
                "move pour(a: 0..1, b: 0..1) { jug[a] = 0; jug[b] += jug[a] }",
                "W019",
            ),
        ],
    );
}

#[test]
fn a_goal_beyond_the_edge_of_a_level() {
    let tall = "level \"\"\"\n@.\n..\n.X\n\"\"\"\n";
    assert_codes(
        &format!("{YARD}{tall}"),
        &[
            ("goal also p at cell(2, 1)", "W003"),
            ("goal also p at cell(1, 2)", ""),
            ("goal also p at cell(2, 1) or p.x == 1", ""),
        ],
    );
}

#[test]
fn a_range_that_counts_down_and_a_door_among_the_keys() {
    let keys =
        "var keys: set of 'a'..'c'\ntile key 'a'..'c' on enter { add here.symbol to keys }\n";
    assert_codes(
        YARD,
        &[
            ("never any x in width - 1..0: p.x == x", "W003"),
            ("never any x in -width..0: p.x == x", ""),
            ("never any x in p.x..1: p.y == x", ""),
            (
                &format!("{keys}tile door 'A'..'C' on enter {{ require here.symbol in keys }}"),
                "W003",
            ),
            (
                &format!("{keys}tile door 'A'..'C' on enter {{ require here.letter in keys }}"),
                "",
            ),
        ],
    );
}

#[test]
fn a_loop_of_the_input_that_keeps_only_its_last_value() {
    assert_codes(
        &format!("{YARD}never p.x == n\n"),
        &[
            ("input { grid; each line { read n: int }; level }", "W019"),
            ("input { grid; each line { read n: int; level } }", ""),
            (
                "input { grid; each line { read n: int; put '$' at n, 0 }; level }",
                "",
            ),
            (
                "input { grid; each line { maybe read \"n\", n: int; read line }; level }",
                "",
            ),
        ],
    );
}
