//! Collections as they are published are read in full, or else refused.

use super::input::assert_reads;
use crate::run::Folder;

/// Sokoban levels that take one move and two.
const ONE: &str = "#####\n#@$.#\n#####\n";
const TWO: &str = "######\n#.$-@#\n######\n";
/// It takes six moves, and three without its last rows.
const BENT: &str = "#######\n#@ $ .#\n### ###\n  #$#\n  #.#\n  ###\n";

/// Each input is read with no report, and gives these names and values.
fn assert_clean(puzzle: &str, cases: &[(&str, &str)]) {
    let cases: Vec<_> = cases
        .iter()
        .map(|(text, answers)| (*text, "", "", *answers))
        .collect();
    assert_reads(puzzle, &cases);
}

#[test]
fn sokoban_rows_in_every_spelling() {
    assert_clean(
        "sokoban",
        &[
            ("7#\n#@-$-.#\n3#-3#\n2-#$#\n2-#.#\n2-3#\n", "1=6"),
            (
                &format!("First\n\n{ONE}\nSecond\n\n7#|#@$2-.#|7#\n\n{TWO}"),
                "First=1 Second=3 3=2",
            ),
            ("7#|\n#@$2-.#|\n7#|\n", "1=3"),
            ("6#|#@$-.#|2(#4-#|)2(3#)\n", "1=2"),
            (&format!("--#--#\n------\n{TWO}\n{ONE}"), "1=2 2=1"),
            ("#@-#\n----\n#$-#\n#.-#\n", "1=2"),
            ("#####\n#pb.#\n#####\n\n####\n#PB#\n####\n", "1=1 2=0"),
            (&BENT.replace("\n  ", "\n\u{A0}\u{A0}"), "1=6"),
            (
                &BENT.replace(' ', "\u{2007}").replace('@', "\u{200B}@"),
                "1=6",
            ),
            ("#####\n#@$.#\n.   #\n# $ #\n#####\n", "1=null"),
        ],
    );
}

#[test]
fn notes_around_sokoban_levels() {
    let notes = [
        "#12 (4)",
        "#13",
        "* a note",
        "*** Level 1 ***",
        "----- Level 1 -----",
        "### Easy",
        "B",
        "Bob",
        "2000-04-01",
        "12.",
        ";-------",
        "Copyright (c) 2001 | all rights",
    ];
    let cases = notes.map(|note| {
        let is_name = note.starts_with(char::is_alphabetic);
        let [first, second] = if is_name { [note; 2] } else { ["1", "2"] };
        (
            format!("{note}\n{ONE}{note}\n\n{note}\n\n{TWO}"),
            format!("{first}=1 {second}=2"),
        )
    });
    let rules = format!("-----\n\n{ONE}\n* * *\n\n-=-=-=-\n\n{TWO}\n_____\n");
    let cases: Vec<_> = cases
        .iter()
        .map(|(text, answers)| (text.as_str(), answers.as_str()))
        .chain([(rules.as_str(), "1=1 2=2")])
        .collect();
    assert_clean("sokoban", &cases);
}

#[test]
fn a_doubtful_sokoban_row_is_never_skipped() {
    let with = |row: &str| format!("#####\n#@$.#\n{row}\n#####\n\n{TWO}");
    assert_reads(
        "sokoban",
        &[
            (&with("x $ #"), "E040 3:1", "not a symbol", "2=2"),
            (
                &with("#$  #   this crate is stuck"),
                "E040 3:1",
                "not a row",
                "2=2",
            ),
            (&with("3#-2"), "E040 3:1, E040 3:4", "not a symbol", "2=2"),
            (&format!("7#|#@$x-.#|7#\n\n{TWO}"), "E040 1:1", "`x`", "2=2"),
            (
                &format!("{ONE}; #$ .#\n"),
                "W010 4:1",
                "looks like a row",
                "1=1",
            ),
            (
                &format!("{ONE}\n99999999999#\n\n{TWO}"),
                "E005 5:1",
                "too long",
                "1=1",
            ),
        ],
    );
}

#[test]
fn a_variant_of_sokoban_keeps_its_own_symbols() {
    let variant = "use \"sokoban\"\ntile mud 'b', '2' on enter { cost += 10 }\ntile paint 'c'..'z', 'C'..'Z' color \"red\"";
    assert_clean(
        variant,
        &[(
            "Level 1\n#######\n#@b2$.#\n#######\nAuthor: nobody\n",
            "Level 1=23",
        )],
    );
}

#[test]
fn titles_name_levels() {
    let level = |name: &str, rows: &str| {
        let rows: String = rows
            .lines()
            .map(|row| format!("   <L>{row}</L>\n"))
            .collect();
        format!("  <Level Id=\"{name}\" Width=\"6\">\n{rows}  </Level>\n")
    };
    let xml = format!(
        "<?xml version=\"1.0\"?>\n<SokobanLevels>\n<Description>\nSome levels.\n</Description>\n{}{}</SokobanLevels>\n",
        level("a", ONE),
        level("b", "#@ #\n    \n#$ #\n#. #")
    );
    let one_line: String = xml.lines().map(str::trim).collect();
    assert_clean(
        "sokoban",
        &[
            (
                &format!("{ONE}Author: x\nTitle: a\n\n{TWO}Title: b\n"),
                "a=1 b=2",
            ),
            (
                &format!("Title: all\n\n{ONE}\nTitle: a\n\n{TWO}\nTitle: b\n"),
                "a=1 b=2",
            ),
            (&format!("Title: a\n{ONE}\nTitle: b\n{TWO}"), "a=1 b=2"),
            (&format!("Title: a\n{ONE}Title: b\n{TWO}"), "a=1 b=2"),
            (&format!("{ONE}Title: a\n{TWO}Title: b\n"), "a=1 b=2"),
            (&format!("Title: all\n\n{ONE}\n{TWO}Title: 1\n"), "1=1 2=2"),
            (&xml, "a=1 b=2"),
            (&one_line, "a=1 b=2"),
        ],
    );
    let input = format!("{ONE}Title: 2-3\n\n{TWO}Title: Shove, hard\n");
    for (choice, values) in [("Shove, hard", ["2"]), ("1", ["1"]), ("2-3", ["2"])] {
        let output = Folder::new().pipe(
            &["solve", "sokoban", "-", "--json", "--level", choice],
            &input,
        );
        assert_eq!(output.values(), values, "{choice}");
    }
}

#[test]
fn an_ignored_line_that_may_be_a_row_is_reported() {
    let puzzle = |format: &str| format!("use \"ice\"\ninput {{ {format} }}");
    assert_reads(
        &puzzle("ignore unless \"^[.SE#]+$\"; repeat { level grid }"),
        &[
            ("S..E\n.?..\n\nS.E\n", "E043 2:1", "not a symbol", "2=1"),
            ("x...\nS..E\n\nS.E\n", "E043 1:1", "touches a grid", "2=1"),
            ("S..E\n.?..\n....\n", "E043 2:1", "touches a grid", ""),
            ("Level 1\nS..E\nThe end\n\n.?..\n", "", "", "1=1"),
        ],
    );
    assert_reads(
        &puzzle("ignore \"^#\"; repeat { level grid }"),
        &[(
            "# one\nS..E\n#...\n",
            "E043 3:1",
            "make `ignore` keep it",
            "",
        )],
    );
    assert_reads(
        &puzzle("ignore \"^#\"; level grid 4 by 1"),
        &[("S..E\n####\n", "W010 2:1", "touches a grid", "1=1")],
    );
}

#[test]
fn layers_rows_and_numbers_may_be_laid_out_in_other_ways() {
    assert_clean(
        "maze-bot",
        &[("2\nB#E\n.#.\n###\n...\n2\nB.\n.E\n", "1=6 2=2")],
    );
    assert_clean("maze-two-bots", &[("2\nB#A\n###\n...\n#E#\n", "1=4")]);
    let board = "......\n...B..\nAA.B..\n......\n......\n......\n";
    let flat = board.replace('\n', "");
    assert_reads(
        "rush-hour",
        &[
            (
                &format!("{board}{board}\n2 {flat} 9\n{board}"),
                "",
                "",
                "1=2 2=2 3=2 4=2",
            ),
            (
                &format!("{}{board}", &board[1..]),
                "E041 1:1",
                "5 cells",
                "2=2",
            ),
            (
                &format!("{}\n{board}", &board[7..]),
                "E041 5:1",
                "5 rows",
                "2=2",
            ),
        ],
    );
    let tiles = "use \"sliding-tiles\"\nreplace param size = 3\n";
    assert_clean(
        tiles,
        &[(
            "7 3 1 2 4 7 5 6 0 8\n3\u{A0}1 2 4 7 5 6 0 8\n3 1 2\n4 7 5\n6 0 8\n",
            "1=3 2=3 3=3",
        )],
    );
    assert_clean(
        &format!("{tiles}replace param gap_last = true\n"),
        &[("1 2 3 4 5 6 7 0 8\n", "1=1")],
    );
}

#[test]
fn no_level_is_made_of_half_a_list() {
    let puzzle = |format: &str| {
        format!(
            "flag f\nmove m cost sum x in xs: x {{ f = true }}\ngoal f\ninput {{ {format}; level }}"
        )
    };
    assert_reads(
        &puzzle("repeat until \".\" { maybe read \"a\", x: int; add x to xs }"),
        &[
            ("a 1, a 2, a 4.\n", "", "", "1=7"),
            ("a 1, b 2, a 4.\n", "E043 1:4", "expected `.`", ""),
            ("a 1, a 2\n", "W010 1:1", "stops without", "1=3"),
        ],
    );
    assert_reads(
        &puzzle("read n: int, xs: n of int"),
        &[
            ("2\n1\n2\n4\n", "E045 4:1", "left over", ""),
            ("2 1,000 7\n", "E043 1:3", "thousands separator", ""),
            ("2 1,500 7\n", "E045 1:9", "thousands separator", ""),
            ("2 1,500\n", "", "", "1=501"),
            ("2 100,007\n", "", "", "1=107"),
        ],
    );
}

#[test]
fn bytes_that_are_no_text_matter_only_where_they_are_read() {
    let solve = |puzzle: &[u8], input: &[u8]| {
        let output = Folder::new()
            .with("p.puzzle", puzzle)
            .pipe(&["solve", "p.puzzle", "-", "--json"], input);
        (super::places(&output), output.values().join(" "))
    };
    let sokoban = b"use \"sokoban\"  // caf\xE9\n";
    assert_eq!(
        solve(sokoban, b"; caf\xE9\n#@$.#\n"),
        ("".into(), "1".into())
    );
    assert_eq!(
        solve(sokoban, b"#@$\xA0.#\n\n#@$.#\n"),
        ("E006 1:4".into(), "1".into())
    );
    assert_eq!(
        solve(b"use \"sokoban\"\npuzzle \"caf\xE9\"\n", b"#@$.#\n"),
        ("E006 2:12".into(), "".into())
    );
    let folder = Folder::new().with("p.puzzle", b"use   \"sokoban\"  // caf\xE9\n");
    assert!(folder.run(&["fmt", "p.puzzle"]).stderr.contains("E006"));
    assert!(
        folder
            .run(&["fmt", "p.puzzle", "--check"])
            .stderr
            .contains("E006")
    );
}

#[test]
fn moves_may_be_run_length_encoded() {
    let verify = |puzzle: &str, input: &str, moves: &str| {
        Folder::new().pipe(&["verify", puzzle, "-", "--moves", moves], input)
    };
    let corridor = "########\n#@$   .#\n########\n";
    for (moves, status) in [
        ("4R", 0),
        ("2(2R)", 0),
        ("R 2(lr) 3R", 0),
        ("3R", 1),
        ("5R", 1),
        ("4", 1),
        ("2(R", 1),
        ("99999999999R", 1),
    ] {
        assert_eq!(verify("sokoban", corridor, moves).status, status, "{moves}");
    }
    let map =
        "type octile\nheight 3\nwidth 3\nmap\n...\n...\n...\nversion 1\n0 m 3 3 0 0 2 2 2.8\n";
    assert!(
        verify("octile", map, "2SE")
            .stdout
            .contains("which is the best")
    );
}
