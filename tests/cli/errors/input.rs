//! Mistakes in input files: each is reported at its place, and costs no other level its answer.

use super::places;
use crate::run::Folder;

const MAZE: &str = "4\n####\n#CX#\n#..#\n####\n";
const CARS: &str = "ooooooooooBoAAooBooooooooooooooooooo";
const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\nversion 1\n";
const TRIP: &str = "0\tyard.map\t3\t2\t0\t0\t2\t0\t4\n";
const ROCKS: &str = "tile floor '.'\ntile rock '#' solid\npieces coin '$' on floor passable\npiece hero at cell(0, 0)
move walk(d: direction) { step hero d }\ngoal hero at cell(width - 1, 0)\n";

/// Each case gives an input, the places of all reports, some words that they hold, and the
/// number and value of each level that is answered.
pub(super) fn assert_reads(puzzle: &str, cases: &[(&str, &str, &str, &str)]) {
    let (folder, name) = (
        Folder::new().with("p.puzzle", puzzle),
        if puzzle.contains('\n') {
            "p.puzzle"
        } else {
            puzzle
        },
    );
    let wrong = cases.iter().filter_map(|(text, expected, words, answers)| {
        let output = folder.pipe(&["solve", name, "-", "--json"], text);
        let answer = |record: &serde_json::Value| {
            format!("{}={}", record["level"].as_str().unwrap(), record["value"])
        };
        let found = output
            .records("answer")
            .iter()
            .map(answer)
            .collect::<Vec<_>>()
            .join(" ");
        let holds = (places(&output).as_str(), found.as_str()) == (*expected, *answers)
            && output.stdout.contains(words)
            && output.status == i32::from(expected.contains('E'));
        (!holds).then(|| {
            format!(
                "{text:?}: expected {expected}; {answers}\ngot {}; {found}\n{}",
                places(&output),
                output.stdout
            )
        })
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn contest_formats_name_the_likely_slip() {
    let puzzle = |tiles: &str, format: &str| {
        format!(
            "tile ground {tiles}\npiece p at cell(0, 0)\nmove go {{ step p east }}\ngoal p.x == 1\ninput {{ {format} }}\n"
        )
    };
    let sized = "read w: int, h: int; level grid w by h";
    assert_reads(
        &puzzle("'0'..'1'", sized),
        &[
            ("2 3\n000\n000\n", "E041 3:1", "other way round", ""),
            ("3 1\n0 1 0\n", "E043 2:1", "`grid spaced`", ""),
            ("2 1\n00\n2 1\n00\n", "E045 3:1", "`repeat {", "1=1"),
            ("0 0\n", "E041 1:1", "repeat until", ""),
        ],
    );
    assert_reads(
        &puzzle("0..1", sized),
        &[("3 1\n010\n", "E040 2:1", "quote the puzzle's digits", "")],
    );
}

const WALKER: &str = "tile floor '.'\ntile rock '#' solid\npiece p '@' on floor\nmove walk(d: direction) { step p d }\n";

#[test]
fn a_mistake_spoils_just_the_levels_that_depend_on_it() {
    let list = "each line until \"end\" { read n: int; add n to xs }";
    let reads = |format: &str, case| {
        assert_reads(
            &format!("{WALKER}goal p.x in xs\ninput {{ {format} }}\n"),
            &[case],
        )
    };
    let own_lists = "@...\n\n1\nend\n2\n2x\nend\n3\nend\n";
    reads(
        &format!("grid; repeat {{ {list}; level }}"),
        (own_lists, "E043 6:1", "", "1=1 3=3"),
    );
    reads(
        &format!("{list}; repeat {{ level grid }}"),
        ("3\n1x\nend\n@...\n\n@...\n", "E043 2:1", "", ""),
    );
    let rocks = "grid; add 2 to xs; each line { read x: int; put '#' at x, 0; level }";
    reads(rocks, ("@...\n\n3\n1x\n3\n", "E043 4:1", "", "1=2"));
    reads(
        &rocks.replace("each line", "repeat"),
        ("@...\n\n3\none\n3\n", "E043 4:1", "", "1=2"),
    );
    let mixed = "grid; add 2 to xs; each line { read k: symbol, x: int; if k == 'w' { put '#' at x, 0 } else { level } }";
    reads(mixed, ("@...\n\nq 0\nw l\nq 0\n", "E043 4:3", "", "1=2"));
    let counted = "grid; repeat { read n: int; repeat n { read a: int; add a to xs }; level }";
    reads(
        counted,
        (
            "@...\n\n3\nx\n1\n3\n1\n2\n",
            "E043 4:1",
            "the rest was not read",
            "",
        ),
    );
}

#[test]
fn each_level_on_a_bad_shared_grid_fails_when_chosen() {
    let rules =
        format!("{WALKER}goal p.x == n\ninput {{ grid; repeat {{ read n: int; level }} }}\n");
    let folder = Folder::new()
        .with("p.puzzle", rules)
        .with("in.txt", "@.?.\n\n1\n2\n3\n");
    for (command, levels) in [("solve", "1-"), ("solve", "2"), ("check", "2-3")] {
        let output = folder.run(&[command, "p.puzzle", "in.txt", "--json", "--level", levels]);
        assert_eq!(
            (output.status, places(&output).as_str()),
            (1, "E040 1:3"),
            "{command} {levels}"
        );
    }
}

#[test]
fn cells_that_are_not_written_still_count() {
    let goal = "move walk(d: direction) { step p d }\ngoal p.x == 0\n";
    assert_reads(
        &format!("tile floor '.'\npiece p ' ' on floor\n{goal}"),
        &[("...\n..\n", "", "", "1=2")],
    );
    let declared = format!(
        "grid n by 1\ntile floor at least 3\npiece p at cell(1, 0)\n{goal}input {{ each line {{ read n: int; level }} }}"
    );
    assert_reads(&declared, &[("3\n2\n", "E042 2:1", "has 2 of", "1=1")]);
    assert_reads(
        &format!("tile floor 0..1\npiece p at cell(0, 0)\n{goal}"),
        &[(",\n", "E041 1:1", "no cells", "")],
    );
}

#[test]
fn the_declared_grid_keeps_what_was_put_on_it_before_a_loop() {
    let rules = "grid 3 by 2\ntile floor '.'\ntile rock '#' solid\npiece p at cell(0, 0)\nmove walk(d: direction) { step p d }\ngoal p at cell(2, 0)\n";
    let rock = "read x: int, y: int; put '#' at x, y";
    assert_reads(
        &format!("{rules}input {{ {rock}; each line {{ read int; level }} }}"),
        &[("1 0\n7\n8\n", "", "", "1=4 2=4")],
    );
    assert_reads(
        &format!("{rules}input {{ each line {{ {rock}; level }} }}"),
        &[("1 0\n1 1\n", "", "", "1=4 2=2")],
    );
    let guarded =
        format!("{rules}input {{ repeat {{ read n: int; if n > 0 {{ {rock}; level }} }} }}");
    assert_reads(
        &guarded,
        &[
            ("1\n1 0\n1\n1 1\n0\n", "", "", "1=4 2=2"),
            ("1\n1 O\n1\n1 1\n0\n", "E043 2:3", "", "2=2"),
        ],
    );
    let queries = format!(
        "{rules}input {{ each line {{ read n: int; if n > 0 {{ {rock} }} else {{ level }} }} }}"
    );
    assert_reads(&queries, &[("0\n1 1 0\n0\n0\n", "", "", "1=2 2=4 3=4")]);
    let two_pairs = format!("{rules}input {{ repeat {{ read int, int; {rock}; level }} }}");
    assert_reads(
        &two_pairs,
        &[
            ("0 0\n1 O\n0 0\n1 0\n", "E043 2:3", "", "2=4"),
            ("0 O\n1 1\n0 0\n1 0\n", "E043 1:3", "not read", ""),
        ],
    );
}

#[test]
fn fields_follow_commas_labels_and_parameters() {
    let reads = |more: &str, fields: &str, cost: &str, case| {
        let rules = format!(
            "{more}\nflag f\nmove m cost {cost} {{ f = true }}\ngoal f\ninput {{ each line {{ read {fields}; level }} }}"
        );
        assert_reads(&rules, &[case]);
    };
    reads("", "s: many symbol", "s.size", ("a,b, c\n", "", "", "1=3"));
    reads("", "s: many ['a', ',']", "s.size", ("a,a\n", "", "", "1=3"));
    reads(
        "param n = 3\nparam twice = n * 2",
        "n: int",
        "twice",
        ("5\n7\n", "", "", "1=10 2=14"),
    );
    reads(
        "param n = 3\nparam less = n - 1",
        "n: int; maybe read less: int, \"!\"; maybe read int",
        "less",
        ("5 1\n9\n", "", "", "1=4 2=8"),
    );
    let total = "param n = 1\nparam xs = [3]\nparam total = sum i in 0..n - 1: xs[i]";
    reads(
        total,
        "n: int, xs: n of int",
        "total",
        ("3 1 2 3\n", "", "", "1=6"),
    );
    reads(
        "directions north as \"^\", east as \">\"",
        "s: many direction",
        "sum d in s: d.x",
        ("^>> east\n", "", "", "1=3"),
    );
}

#[test]
fn counted_mazes() {
    let middle = |maze: &str| format!("3\n{MAZE}{maze}{MAZE}");
    let edited = |old: &str, new: &str| middle(&MAZE.replacen(old, new, 1));
    let others = "1=1 3=1";
    assert_reads(
        "pacman",
        &[
            (&edited("..", ".?"), "E040 10:3", "the symbols are", others),
            (&edited("C", "c"), "E040 9:2", "did you mean `C`", others),
            (
                &edited("..", "."),
                "E041 10:1",
                "the size is given here",
                others,
            ),
            (
                &edited("..", ".C"),
                "E042 10:3",
                "the first is here",
                others,
            ),
            (&edited("X", "."), "E042 8:1", "no `exit`", others),
            (
                &edited("#..#\n", ""),
                "E041 10:1",
                "3 rows, and needs 4",
                others,
            ),
            (
                &edited("#..#\n", "#..#\n#..#\n"),
                "E041 12:1",
                "more rows",
                others,
            ),
            (
                &edited("4\n", ""),
                "E043 7:1",
                "no number is missing",
                others,
            ),
            (&edited("4", "3"), "E041 8:1", "check the size", others),
            (&edited("4", "four"), "E043 7:1", "whole number", others),
            (&edited("4", "4 4"), "E045 7:3", "next line", others),
            (&edited("4", "4000000"), "E005 7:1", "too large", others),
            (&middle("0\n"), "E041 7:1", "0 cells", others),
            (&middle("4\n"), "E043 8:1", "missing grid", others),
            (
                &format!("My mazes\n2\n{MAZE}{MAZE}"),
                "E043 1:1",
                "title",
                "1=1 2=1",
            ),
            (
                &format!("2\n{MAZE}Second maze\n{MAZE}"),
                "E043 7:1",
                "title",
                "1=1 2=1",
            ),
            (
                &format!("My mazes\n2\n{MAZE}{}", MAZE.replace('X', "x")),
                "E043 1:1, E040 10:3",
                "title",
                "1=1",
            ),
            (&format!("2024 mazes\n1\n{MAZE}"), "E043 1:6", "title", ""),
            (&format!("2\n{MAZE}"), "E044 6:1", "1 of the 2", "1=1"),
            (
                &format!("1\n{MAZE}{MAZE}"),
                "E045 7:1",
                "the count is here",
                "1=1",
            ),
            (
                &format!("2\n{MAZE}{MAZE}####\n"),
                "E041 12:1",
                "more rows",
                "1=1",
            ),
            (&format!("1\n{MAZE}").replace('\n', "\n\n"), "", "", "1=1"),
            ("", "E044 1:1", "empty", ""),
            ("0\n", "", "", ""),
        ],
    );
}

#[test]
fn layers() {
    assert_reads(
        "maze-bot",
        &[
            (
                "2\nB.\n..\n.E\n1\nBE\n",
                "E041 4:1",
                "blank line stands between",
                "2=1",
            ),
            (
                "1\nB.\n..\n\n.E\n..\n1\nBE\n",
                "E041 5:1",
                "more layers",
                "2=1",
            ),
            (
                "3\nB.\n\n.E\n\n1\nBE\n",
                "E041 4:1",
                "2 layers, and needs 3",
                "2=1",
            ),
            (
                "2\nB.\n..\n\n.E\n1\nBE\n",
                "E041 5:1",
                "the first layer has 2",
                "2=1",
            ),
            (
                "2\nB.\n..\n\n.E.\n...\n1\nBE\n",
                "E041 5:1",
                "too long",
                "2=1",
            ),
            (
                "1\nBE\n\nSecond maze\n1\nB.E\n",
                "E043 4:1",
                "title",
                "1=1 2=2",
            ),
        ],
    );
}

#[test]
fn bare_grids() {
    assert_reads(
        "ice",
        &[
            ("Level 1\nS.E\n\nS.E\n", "E040 1:1", "title", "2=1"),
            ("My levels\n\nS.E\n", "E040 1:1", "title", "1=1"),
            ("1 3\nS.E\n", "E040 1:1", "count or a size", ""),
            ("S.E\n000\n...\n", "E040 2:1", "not a symbol", ""),
            ("S.E\nS.E\n", "E042 2:1, E042 2:3", "blank line between", ""),
            ("S . E\n", "E040 1:2", "nothing between them", ""),
            ("S.E\n..\n...\n\nSE\n", "E041 2:1", "this row has 3", "2=1"),
        ],
    );
    assert_reads(
        "inspector-cat",
        &[("4\n*1*.\n2C8.\n", "E040 1:1", "count or a size", "")],
    );
}

#[test]
fn collections() {
    let level = "#####\n#@$.#\n#####\n";
    assert_reads(
        "sokoban",
        &[
            (
                &format!("; 1\n{level}Title: two\n{level}"),
                "",
                "",
                "two=1 2=1",
            ),
            (
                &level.replace("\n#", "\n\t#").replacen('#', "\t#", 1),
                "",
                "",
                "1=1",
            ),
            (
                &format!("#####\n#@$,#\n#####\n\n{level}"),
                "E040 2:4",
                "not a symbol",
                "2=1",
            ),
            (
                &format!("#####\n#@$.#\n#\t#\n#####\n\n{level}"),
                "E040 3:2",
                "a tab",
                "2=1",
            ),
            (
                "A title, and no level\n",
                "E044 1:1",
                "every line of the input is ignored",
                "",
            ),
        ],
    );
}

#[test]
fn one_level_a_line() {
    assert_reads(
        "rush-hour",
        &[
            (
                &format!("{CARS}o\n{}\n5,{CARS},7\n", &CARS[1..]),
                "E041 1:1, E041 2:1",
                "37 cells",
                "3=2",
            ),
            (
                &format!("moves board size\n2 {CARS} 7\n"),
                "E043 1:1",
                "title",
                "1=2",
            ),
            (
                &format!("2 {CARS} 7 8\n{CARS}\n"),
                "E045 1:42",
                "left over",
                "2=2",
            ),
            (
                &CARS.replace("AAooB", "AABoo"),
                "E041 1:15",
                "do not touch",
                "",
            ),
        ],
    );
    let puzzle = "use \"sliding-tiles\"\nreplace param size = 2\n";
    assert_reads(
        puzzle,
        &[
            (
                "1 0 2\n1, 0, 2, 3\n1 0 2 2\n1 1 0 2 3 4\n",
                "E041 1:1, E047 3:1, E045 4:11",
                "3 cells",
                "2=1",
            ),
            ("1,,0,2,3\n", "E040 1:3", "missing between two commas", ""),
            ("1;0;2;3\n", "E040 1:1", "blanks or commas", ""),
        ],
    );
}

#[test]
fn a_map_and_its_scenarios() {
    assert_reads(
        "octile",
        &[
            (
                &format!("{MAP}{}{TRIP}", TRIP.replace("0\t2\t0", "0\t5\t0")),
                "E043 8:20",
                "it must be in 0..2",
                "2=4",
            ),
            (
                &format!("{MAP}0 yard.map 3 2 1 0 2 0 4\n{TRIP}"),
                "E046 8:1",
                "solid",
                "2=4",
            ),
            (
                &format!("{MAP}0 yard.map 3 2 0 0\n{TRIP}"),
                "E044 8:1",
                "ends too soon",
                "2=4",
            ),
            (
                &format!("{}{TRIP}{TRIP}", MAP.replace('T', "x")),
                "E040 5:2",
                "not a symbol",
                "",
            ),
            (
                &format!("{}{TRIP}", MAP.replace("...\n", "")),
                "E041 5:1",
                "1 row, and needs 2",
                "",
            ),
            (
                &format!("version 1\n{TRIP}{MAP}"),
                "E043 1:1",
                "in the order given",
                "",
            ),
            (
                &format!("{MAP}{}", TRIP.replace('3', "9")),
                "E043 8:12",
                "it must be 3",
                "",
            ),
            (MAP, "E044 7:1", "expected a level", ""),
        ],
    );
}

#[test]
fn lists_of_coordinates() {
    let format = "repeat { read w: int, h: int, n: int; grid w by h of '.'; repeat n { read x: int, y: int; put '#' at x, y }; level }";
    assert_reads(
        &format!("{ROCKS}input {{ {format} }}"),
        &[
            (
                "3 3 1\n5,1\n3 3 1\n1,0\n",
                "E043 2:1",
                "outside the grid",
                "2=4",
            ),
            (
                "3 3 3\n1,x\n1,1\n2,2\n3 3 1\n1,0\n",
                "E043 2:3",
                "whole number",
                "2=4",
            ),
            ("3 3 1\n1-0\n", "E043 2:2", "whole number", ""),
        ],
    );
    assert_reads(
        &format!(
            "{ROCKS}grid 3 by 3\ninput {{ each line {{ read x: int, y: int; put '$' at x, y }}; level }}"
        ),
        &[
            (
                "1,1\n1,x\n2\n1;2\n9,9\n1 1\n",
                "E043 2:3, E044 3:1, E043 4:2, E043 5:1, E043 6:1",
                "two pieces",
                "",
            ),
            ("x,y\n1,1\n", "E043 1:1", "heading", ""),
            ("1.0,1\n,1\n", "E043 1:1, E043 2:1", "no point", ""),
            ("1,1,\n,,\n2,2,\n", "", "", "1=2"),
            ("", "E044 1:1", "empty", ""),
        ],
    );
    let format = "each line { read x: int; put '#' at x, 0; read \"end\"; level }";
    assert_reads(
        &format!("{ROCKS}grid 4 by 1\ninput {{ {format} }}"),
        &[("0 oops\n3 end\n", "E043 1:3", "`end`", "2=null")],
    );
}

#[test]
fn a_line_of_data_is_not_mistaken_for_the_next_level() {
    let puzzle = "var n: 0..9\nmove up_one when n < 9 { n += 1 }\ngoal n == xs[0]
        input { repeat { read k: int; read xs: k of int; level } }";
    assert_reads(
        puzzle,
        &[
            ("x\n1 2 3\n1\n7\n", "E043 1:1", "whole number", "2=7"),
            ("x\n2\n1\n7\n", "E043 1:1", "not read", ""),
            ("1\nx\n1\n7\n", "E043 2:1", "whole number", "2=7"),
            ("x 2\n1 7\n", "E043 1:1", "whole number", "2=7"),
        ],
    );
}

#[test]
fn wide_symbols_work_and_align_in_reports() {
    let puzzle =
        "tile wall '壁' solid\ntile floor '・', '❄️'\ntile exit '🚪'\npiece hero '🧍' on floor
        move walk(d: direction) { step hero d }\ngoal hero on exit";
    let folder = Folder::new()
        .with("p.puzzle", puzzle)
        .with("good.txt", "🧍❄️壁\n・❄🚪\n")
        .with("bad.txt", "🧍・壁\n壁・？\n");
    assert_eq!(
        folder
            .run(&["solve", "p.puzzle", "good.txt", "--json"])
            .values(),
        ["3"]
    );
    let report = folder.run(&["solve", "p.puzzle", "bad.txt"]).stderr;
    assert!(
        report.contains("[bad.txt:2:3]") && report.contains(" 2 │ 壁・？\n   ·     ─┬\n"),
        "{report}"
    );
}

#[test]
fn one_cause_is_drawn_once() {
    let input = format!("{}1 0 2 3\n1 0 2 2\n", "1 0 2\n".repeat(150));
    let run = |flags: &[&str]| {
        Folder::new().pipe(
            &[&["solve", "sliding-tiles", "-", "--set", "size=2"], flags].concat(),
            input.replace("2\n1", "2\n\n1"),
        )
    };
    let output = run(&[]);
    assert_eq!(
        output.stderr.matches("error[").count(),
        2,
        "{}",
        output.stderr
    );
    assert!(
        output
            .stderr
            .contains("149 more mistakes like the E041 at <stdin>:1:1, on lines 3, 5, 7")
    );
    assert_eq!(run(&["--json"]).records("diagnostic").len(), 151);
}
