//! `generate`.

use super::{ENDLESS, MAZE, assert_has, with_level};
use crate::run::{Folder, Output, puzzle};
use serde_json::Value;

const ROOM: &str = "######\n#@   #\n# $  #\n#   .#\n######";
const SOKOBAN: &str = "use \"sokoban\"";

fn generate(rules: &str, grid: &str, flags: &[&str]) -> Output {
    puzzle("generate", &with_level(rules, grid, ""), flags)
}

fn levels(rules: &str, grid: &str, flags: &[&str]) -> Vec<Value> {
    let output = generate(rules, grid, &[&["--json"], flags].concat());
    assert_eq!(output.status, 0, "{}", output.stdout);
    output.records("level")
}

pub(super) fn rows(level: &Value) -> Vec<&str> {
    let rows = level["grid"].as_array().unwrap().iter();
    rows.map(|row| row.as_str().unwrap()).collect()
}

fn count(level: &Value, symbols: &str) -> usize {
    rows(level)
        .concat()
        .matches(|symbol| symbols.contains(symbol))
        .count()
}

/// Pastes the blocks under the rules, and has the reference engine test their claims.
#[track_caller]
pub(super) fn assert_confirmed(rules: &str, blocks: &str) {
    let output = puzzle(
        "test",
        &format!("{rules}\n{blocks}"),
        &["--engine", "reference"],
    );
    assert_eq!(output.status, 0, "{blocks}{}", output.stderr);
    assert!(!output.stdout.starts_with("0 passed"));
}

#[test]
fn levels_for_any_rules_are_longer_and_confirmed_by_the_reference() {
    let conveyors = format!("{MAZE}tile belt '>' on enter {{ try {{ step it east }} }}");
    let hexagons = format!("grid hex\n{MAZE}");
    let cases = [
        (SOKOBAN, ROOM, 6),
        ("use \"ice\"", "######\n#S...#\n#....#\n#...E#\n######", 2),
        ("use \"pacman\"", "C...\n....\n...X", 5),
        ("use \"vexed\"", "######\n#....#\n#....#\n#a..a#\n######", 2),
        ("use \"maze-bot\"", "B..\n...\n\n...\n..E", 4),
        (
            "use \"ricochet-robots\"",
            "#######\n#R . .#\n#     #\n#. . *#\n#######",
            2,
        ),
        ("use \"snakebird\"", ".....\n>R..E\nwwwww", 3),
        (&hexagons, "C . . .\n . . . .\n. . . X", 4),
        (&conveyors, "C...\n....\n...X", 5),
    ];
    for (rules, grid, first) in cases {
        let found = levels(rules, grid, &["--tries", "400", "--count", "2"]);
        assert_eq!(found.len(), 2, "{rules}");
        assert!(found[0]["value"].as_i64().unwrap() > first, "{rules}");
        let blocks: String = found
            .iter()
            .map(|level| level["text"].as_str().unwrap())
            .collect();
        assert_confirmed(rules, &blocks);
    }
}

#[test]
fn the_size_the_outer_wall_the_pieces_and_the_goals_are_kept() {
    for level in levels(SOKOBAN, ROOM, &["--tries", "150", "--count", "4"]) {
        let rows = rows(&level);
        assert_eq!((rows.len(), rows[0], rows[4]), (5, "######", "######"));
        assert!(
            rows.iter()
                .all(|row| row.len() == 6 && row.starts_with('#') && row.ends_with('#'))
        );
        assert_eq!(
            [
                count(&level, "@+"),
                count(&level, "$*"),
                count(&level, ".*+")
            ],
            [1, 1, 1]
        );
        let answer = Folder::new().pipe(&["solve", "sokoban", "-", "--json"], rows.join("\n"));
        assert_eq!(answer.records("answer")[0]["value"], level["value"]);
    }
}

#[test]
fn an_uneven_wall_and_what_is_outside_it_stay() {
    let uneven = "  ####\n###  #\n#@ $ #\n# .###\n####";
    let level = &levels(SOKOBAN, uneven, &["--tries", "128"])[0];
    let rows = rows(level);
    assert_eq!(
        (rows[0], &rows[1][..3], &rows[3][3..], rows[4]),
        ("  ####", "###", "###", "####")
    );
}

#[test]
fn a_seed_gives_the_same_levels_at_any_thread_count() {
    let run = |seed, threads| {
        let flags = [
            "--tries",
            "150",
            "--count",
            "3",
            "--seed",
            seed,
            "--threads",
            threads,
        ];
        generate(SOKOBAN, ROOM, &flags).stdout
    };
    let first = run("7", "1");
    assert_eq!(first, run("7", "4"));
    assert_ne!(first, run("8", "1"));
}

#[test]
fn results_differ_by_more_than_a_reflection_or_a_cell() {
    let found = levels(MAZE, "C..\n...\n..X", &["--tries", "300", "--count", "6"]);
    let cells = |level| -> Vec<u8> { rows(level).concat().into() };
    let mirror =
        |grid: &[u8]| -> Vec<u8> { (0..9).map(|at| grid[at / 3 * 3 + 2 - at % 3]).collect() };
    let transpose =
        |grid: &[u8]| -> Vec<u8> { (0..9).map(|at| grid[at % 3 * 3 + at / 3]).collect() };
    assert_eq!(found.len(), 6);
    for (index, level) in found.iter().enumerate() {
        let mut image = cells(level);
        for turn in 0..8 {
            image = if turn % 2 == 0 {
                mirror(&image)
            } else {
                transpose(&image)
            };
            for other in found[..index].iter().map(cells) {
                assert!(image.iter().zip(other).filter(|(a, b)| *a != b).count() >= 3);
            }
        }
    }
}

#[test]
fn claims_hold_though_the_first_level_fails_them() {
    for claims in [
        "needs pellet, unique",
        "cost 7, no dead ends",
        "needs powered and hero on floor",
    ] {
        let output = generate(
            MAZE,
            "C...\n....\n...X",
            &["--tries", "500", "--expect", claims],
        );
        assert_has(&output.stdout, claims);
        assert_confirmed(MAZE, &output.stdout);
    }
}

#[test]
fn an_unsolvable_level_is_a_start_too() {
    assert_eq!(levels(MAZE, "C#.\n##X", &["--tries", "100"]).len(), 1);
}

#[test]
fn the_author_chooses_the_cells_and_the_symbols() {
    let open = "C...\n....\n...X";
    let level = &levels(
        MAZE,
        open,
        &["--tries", "128", "--cells", "1,0-2,2", "--symbols", "#"],
    )[0];
    let edges: Vec<String> = rows(level)
        .iter()
        .map(|row| format!("{}{}", &row[..1], &row[3..]))
        .collect();
    assert_eq!(edges, ["C.", "..", ".X"]);
    assert_eq!(count(level, "@A"), 0);
    let level = &levels(
        MAZE,
        ".C..\n..X.\n....",
        &["--tries", "128", "--keep", "CX"],
    )[0];
    assert_eq!(
        (rows(level)[0].find('C'), rows(level)[1].find('X')),
        (Some(1), Some(2))
    );
    assert!(level["value"].as_i64().unwrap() > 2);
}

#[test]
fn a_counter_or_the_difficulty_can_be_sought() {
    let rules = "use \"sokoban-pushes\"";
    let blocks = generate(rules, ROOM, &["--tries", "128", "--seek", "moves"]).stdout;
    assert_has(&blocks, ", moves ");
    assert_confirmed(rules, &blocks);
    let level = &levels(SOKOBAN, ROOM, &["--tries", "128", "--seek", "hardest"])[0];
    let pasted = format!("{SOKOBAN}\n{}", level["text"].as_str().unwrap());
    let analysis = puzzle("analyze", &pasted, &["--json"]).records("analysis");
    assert_eq!(analysis[0]["difficulty"], level["difficulty"]);
}

#[test]
fn values_that_the_level_was_given_are_printed_with_it() {
    let rules = format!(
        "{MAZE}param toll = 1\nparam idle = 2\nparam way = north\nparam mark = 'a'\nmove hop when idle > 0 and mark == '\\'' cost toll {{ step hero way }}
input {{ read name: int, tolls: int; level grid }}\ncheck tolls > 0 else \"free\"\nwhen solved print \"{{name}}\""
    );
    let folder = Folder::new()
        .with("p.puzzle", &rules)
        .with("in", "7 3\nC..\n..X\n");
    let set = ["--set", "toll=4", "--set", "way=E", "--set", "mark='\\''"];
    let output = folder.run(&[&["generate", "p.puzzle", "in", "--tries", "50"], &set[..]].concat());
    for setting in [
        "toll = 4",
        "way = east",
        "mark = '\\''",
        "name = 7",
        "tolls = 3",
    ] {
        assert_has(&output.stdout, setting);
    }
    assert!(!output.stdout.contains("idle"));
    assert_confirmed(&rules, &output.stdout);
}

#[test]
fn a_candidate_that_is_undecided_or_meets_an_error_is_not_offered() {
    let rules = format!("{MAZE}var steps: 0..4\nafter move {{ steps += 1 }}");
    let output = generate(&rules, "CX.\n...\n...", &["--tries", "150"]);
    assert_has(&output.stderr, "in which play met an error");
    assert_eq!(
        puzzle("test", &format!("{rules}\n{}", output.stdout), &[]).status,
        0
    );

    let slow = format!(
        "{MAZE}var n: 0..9999\nmove count when n < 9999 and hero on ghost {{ n += 1 }}\ngoal also n == 9999 or ghost.size == 0"
    );
    let output = generate(
        &slow,
        "C@.\n..X",
        &[
            "--tries",
            "20",
            "--max-states",
            "100",
            "--symbols",
            "A",
            "--keep",
            "C@",
        ],
    );
    assert_has(&output.stderr, "too many states");
    assert!(output.status == 0 && !output.stdout.contains('A'));
}

#[test]
fn a_limit_keeps_the_best_so_far() {
    let puzzle = daedal::Puzzle::parse("p", with_level(SOKOBAN, ROOM, "")).unwrap();
    let (mut brief, mut options) = (daedal::Generate::default(), daedal::Options::default());
    brief.tries = Some(u64::MAX);
    let cancel = options.cancel.insert(Default::default()).clone();
    let watch = |_: &_| cancel.store(true, std::sync::atomic::Ordering::Relaxed);
    let found = puzzle
        .levels()
        .remove(0)
        .unwrap()
        .generate(&brief, &options, watch)
        .unwrap();
    assert_eq!(found[0].reason(), Some(daedal::Reason::Interrupt));
    assert_confirmed(SOKOBAN, &found[0].to_string());
}

#[test]
fn levels_are_appended_to_a_pack_once_and_only_if_they_are_read_back() {
    let rules = with_level(SOKOBAN, ROOM, "");
    let folder = Folder::new()
        .with("p.puzzle", &rules)
        .with("pack.puzzle", &rules)
        .with("pack.xsb", "; Mine\r\n#@$.#")
        .with("mazes.txt", "1\n2\nCX\n..\n");
    let append =
        |puzzle, pack| folder.run(&["generate", puzzle, "--tries", "200", "--append", pack]);
    let block = append("p.puzzle", "pack.puzzle").stdout;
    assert_eq!(folder.read("pack.puzzle"), format!("{rules}\n{block}"));
    for (pack, remark) in [
        ("pack.xsb", "added 1 level"),
        ("pack.xsb", "already"),
        ("new.xsb", "added 1 level"),
    ] {
        assert_has(&append("p.puzzle", pack).stderr, remark);
    }
    let rows = folder.read("new.xsb").replace('\n', "\r\n");
    assert_eq!(
        folder.read("pack.xsb"),
        format!("; Mine\r\n#@$.#\r\n\r\n{rows}")
    );
    assert_has(
        &append("pacman", "mazes.txt").stderr,
        "would not be read back",
    );
    assert_eq!(folder.read("mazes.txt"), "1\n2\nCX\n..\n");
}

#[test]
fn a_small_space_is_exhausted() {
    let output = generate(MAZE, "CX", &["--tries", "1000000000", "--count", "3"]);
    assert_has(&output.stderr, "only 1 level found");
}

#[test]
fn what_cannot_be_done_is_said() {
    let no_grid = puzzle("generate", &format!("{ENDLESS}level"), &[]);
    assert_has(&no_grid.stderr, "no grid to change");
    assert_has(
        &puzzle("generate", MAZE, &[]).stderr,
        "has no `level` of its own",
    );
    let cases: [(&[&str], &str); 9] = [
        (&["--expect", "needs pelet"], "did you mean `pellet`?"),
        (&["--expect", "unique,"], "--expect:1:"),
        (&["--expect", "unique\ngoal true"], "only claims"),
        (&["--expect", "unsolvable"], "only solvable levels"),
        (
            &["--expect", "cost 99", "--tries", "20"],
            "was a level that meets the claims",
        ),
        (&["--seek", "pushes"], "no counter `pushes`"),
        (&["--symbols", "#?"], "`?` is not a symbol"),
        (&["--cells", "3,0"], "(3,0) is outside the grid"),
        (&["--keep", "C.X"], "no cell of this level may change"),
    ];
    for (flags, complaint) in cases {
        let output = generate(MAZE, "C.X", flags);
        assert_eq!(
            (output.status, output.stdout.as_str()),
            (1, ""),
            "{flags:?}"
        );
        assert_has(&output.stderr, complaint);
    }
}
