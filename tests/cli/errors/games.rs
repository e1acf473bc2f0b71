//! The shipped puzzles follow the games whose names they bear, and refuse boards of other games.

use super::input::assert_reads;

#[test]
fn rush_hour_finds_the_red_car() {
    let (empty, row) = ("......\n", "A..B..\n");
    assert_reads(
        "rush-hour",
        &[
            (
                &format!("A.....\n{row}XX.B..\n{}", empty.repeat(3)),
                "",
                "",
                "1=2",
            ),
            (
                &format!("A.....\n{row}RR.B..\n{}", empty.repeat(3)),
                "E047 1:1",
                "red car",
                "",
            ),
            (
                &format!("AA....\n{empty}RR....\n{}", empty.repeat(3)),
                "E047 1:1",
                "third row",
                "",
            ),
            (&empty.repeat(6), "E047 1:1", "red car", ""),
        ],
    );
}

#[test]
fn snakebird_as_it_is_played_and_published() {
    assert_reads(
        "snakebird",
        &[
            ("wwwwww\n>>R0.w\nwwww.E\n", "", "", "1=4"),
            (".......\n>R.0.0E\nwwwwwww\n", "", "", "1=5"),
            ("Level: tiny\n\n >Y  E\nwwwwww\n", "", "", "tiny=3"),
            // The fruit is part of the level, and out of reach.
            (
                "Level: a\n  F\n\n\n\n>R E\nwwww\nLevel: b\n\n>RE\nwww\n",
                "",
                "",
                "a=null b=1",
            ),
            ("..E\nwww\n", "E042 1:1", "no `bird`", ""),
        ],
    );
}

#[test]
fn cube_notation() {
    let facelets: String = "URFDLB".chars().flat_map(|face| [face; 9]).collect();
    assert_reads(
        "rubiks-cube",
        &[
            ("1. R U’\n2) R2' U F\n", "", "", "1=2 2=3"),
            (&facelets, "E047 1:1", "facelets", ""),
            ("Rw U\nM2\nR\n", "E047 1:1, E047 2:1", "wide turns", "3=1"),
        ],
    );
}

#[test]
fn boards_are_held_to_their_games() {
    assert_reads(
        "klotski",
        &[
            ("......\n.KK...\n.KK...\n", "E047 1:1", "four columns", ""),
            ("....\n.KK.\n", "E047 1:1", "square", ""),
        ],
    );
    assert_reads(
        "blizzards",
        &[("#.##\n.>..\n##.#\n", "E047 1:1", "each side", "")],
    );
    assert_reads(
        "peg-solitaire",
        &[(
            "  ...  \n  .o.  \n...o...\n.......\n  ...  \n",
            "",
            "",
            "1=1",
        )],
    );
    assert_reads(
        "use \"sliding-tiles\"\nreplace param size = 2\n",
        &[
            ("2\n1 0\n2 3\n", "", "", "1=1"),
            ("1 0 2 3 1\n", "E047 1:3", "first number or the last", ""),
            ("3: 1 0 2 3\n7 1 0 2 3\n", "", "", "1=1 2=1"),
        ],
    );
}

#[test]
fn maps_with_water_and_too_few_agents() {
    let map =
        |row| format!("type octile\nheight 1\nwidth 4\nmap\n{row}\nversion 1\n0 m 4 1 0 0 2 0 2\n");
    assert_reads(
        "octile",
        &[
            (&map("WWW."), "", "", "1=2"),
            (&map(".WW."), "", "", "1=null"),
        ],
    );
    assert_reads("multi-agent", &[(&map("...."), "E047 5:1", "agents", "")]);
}

#[test]
fn sokoban_titles_and_empty_rows() {
    let (one, two) = ("#@$.#\n", "#@$ .#\n");
    assert_reads(
        "sokoban",
        &[
            (
                &format!("Nudge\n\n{one}\nShove\n{two}"),
                "",
                "",
                "Nudge=1 Shove=2",
            ),
            (
                &format!("My set\n\n{one}Title: Nudge\n\nAuthor: me\n\n{two}"),
                "",
                "",
                "Nudge=1 2=2",
            ),
            (&format!("Two lines\nof notes\n\n{one}"), "", "", "1=1"),
            (
                "<Level Id=\"a &amp; &#98;\">\n<L>#@$.#</L>\n<L>#####</L><L></L><L/>\n<L>#$.#</L>\n</Level>\n",
                "",
                "",
                "a & b=null",
            ),
        ],
    );
}

#[test]
fn a_bad_first_line_keeps_its_number() {
    let cars = "ooooooooooBoAAooBooooooooooooooooooo";
    assert_reads("rubiks-cube", &[("Rotate it\nR\n", "E043 1:2", "", "2=1")]);
    assert_reads(
        "rush-hour",
        &[(&format!("easy {cars}\n{cars}\n"), "E040 1:1", "", "2=2")],
    );
    assert_reads(
        &reader("each line { read n: int; level }", "n"),
        &[("five\n6\n", "E043 1:1", "", "2=6")],
    );
}

#[test]
fn fields_may_touch() {
    let reads = |fields: &str, cost, case| {
        assert_reads(
            &reader(&format!("each line {{ read {fields}; level }}"), cost),
            &[case],
        );
    };
    reads(
        "a: int, \"T\", b: int",
        "a * b",
        ("5T3\n5U3\n", "E043 2:1", "", "1=15"),
    );
    reads("a: int, b: int", "a * b", ("5O 3\n", "E043 1:1", "", ""));
    reads(
        "a: int, s: symbol",
        "a",
        ("12R\n1.5R\n", "E043 2:1", "", "1=12"),
    );
    reads(
        "d: direction, rest: letters",
        "rest.size - d.y",
        ("NLF\nNEF\nN L\n", "", "", "1=3 2=3 3=2"),
    );
    reads(
        "d: direction, n: int",
        "n * d.x",
        ("E75\nEx 5\n", "E043 2:1", "", "1=75"),
    );
    let names = reader("repeat until \"END\" { read name: word; level }", "1");
    assert_reads(&names, &[("ONE\nEND2\nEND\n", "", "", "1=1 2=1")]);
}

/// A puzzle whose answer is `cost`.
fn reader(format: &str, cost: &str) -> String {
    format!("input {{ {format} }}\nflag f\nmove m cost {cost} {{ f = true }}\ngoal f\n")
}
