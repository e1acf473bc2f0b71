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
