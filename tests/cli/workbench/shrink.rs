//! `shrink`.

use super::generate::{assert_confirmed, rows};
use super::{MAZE, assert_has, with_level};
use crate::run::{Folder, Output, puzzle};

fn shrink(rules: &str, grid: &str, flags: &[&str]) -> Output {
    puzzle("shrink", &with_level(rules, grid, ""), flags)
}

fn shrunk(rules: &str, grid: &str, flags: &[&str]) -> String {
    let output = shrink(rules, grid, &[&["--json"], flags].concat());
    assert_eq!(output.status, 0, "{}", output.stdout);
    rows(&output.records("level")[0]).join("\n")
}

#[test]
fn what_does_not_add_to_the_optimum_goes() {
    let rules = "use \"sokoban\"";
    let cluttered = "#########\n#  *  # #\n#@ $ .  #\n#   #   #\n#########";
    let output = shrink(rules, cluttered, &[]);
    assert_eq!(
        output.stdout,
        "level \"\"\"\n  #######\n  #@ $ .#\n  #######\n\"\"\" expect cost 3\n"
    );
    assert_confirmed(rules, &output.stdout);
}

#[test]
fn no_single_step_is_left() {
    let small = shrunk(MAZE, "C.#..@\n..#.#.\n.@..#A\n##..#X", &[]);
    let optimum = |grid: &str| {
        let answers = puzzle("solve", &with_level(MAZE, grid, ""), &["--json"]).records("answer");
        answers.first().and_then(|answer| answer["value"].as_i64())
    };
    assert!(optimum(&small) >= Some(12));
    let lines: Vec<&str> = small.lines().collect();
    let mut steps: Vec<String> = Vec::new();
    for (at, _) in small.match_indices(['#', '@', 'A']) {
        steps.push(format!("{}.{}", &small[..at], &small[at + 1..]));
    }
    for y in 0..lines.len() {
        steps.push([&lines[..y], &lines[y + 1..]].concat().join("\n"));
    }
    for x in 0..lines[0].len() {
        steps.push(
            lines
                .iter()
                .map(|line| format!("{}{}\n", &line[..x], &line[x + 1..]))
                .collect(),
        );
    }
    for step in steps {
        assert!(optimum(&step) < Some(12), "{small}\nshrinks to\n{step}");
    }
}

#[test]
fn claims_take_the_place_of_the_optimum() {
    let grid = "@..C.AX\n#.#####";
    assert_eq!(shrunk(MAZE, grid, &["--expect", "needs ghost"]), "@CAX");
    assert_eq!(
        shrunk(MAZE, grid, &["--expect", "needs ghost", "--at-least", "5"]).len(),
        5
    );
    assert_eq!(shrunk(MAZE, grid, &["--at-least", "1"]), "CX");
}

#[test]
fn a_crate_and_its_target_can_go_together() {
    let rules = "use \"sokoban\"\ncheck crate.size == target.size else \"odd\"";
    let small = shrunk(
        rules,
        "######\n#@$ .#\n# $ .#\n######",
        &["--at-least", "1"],
    );
    assert_eq!(small, "#####\n#@$.#\n#####");
}

#[test]
fn a_level_that_shows_an_error_keeps_it() {
    let rules = format!("{MAZE}var coins: 0..1\ntile coin 'o' on enter {{ coins += 1 }}");
    let grid = "C..o.\n.#.#.\n..o#X";
    assert_has(&shrink(&rules, grid, &[]).stderr, "`shrink --error`");
    let output = shrink(&rules, grid, &["--error"]);
    assert!(output.stdout.starts_with("// E060: "), "{output:?}");
    assert_eq!(output.stdout.lines().nth(2), Some("  Co"));
    assert_has(
        &puzzle("analyze", &format!("{rules}\n{}", output.stdout), &[]).stderr,
        "E060",
    );
}

#[test]
fn a_level_that_lacks_what_is_to_be_kept_is_refused() {
    let cases: [(&str, &[&str], &str); 4] = [
        ("CAX", &[], "no optimum to keep"),
        (
            "C.X",
            &["--expect", "needs pellet"],
            "does not meet the claims",
        ),
        ("C.X", &["--at-least", "3"], "is only 2"),
        ("C.X", &["--error"], "meets no error"),
    ];
    for (grid, flags, complaint) in cases {
        let output = shrink(MAZE, grid, flags);
        assert_eq!(output.status, 1);
        assert_has(&output.stderr, complaint);
    }
}

#[test]
fn hexagons_and_walls_between_cells_shrink_too() {
    let hexagons = format!("grid hex\n{MAZE}");
    assert_eq!(
        shrunk(&hexagons, "C . X .\n . # . .\n. . . .", &[]),
        "C . X"
    );
    let robots = "#######\n#R . .#\n#     #\n#.#. .#\n#     #\n#o . *#\n#######";
    let small = shrunk("use \"ricochet-robots\"", robots, &[]);
    assert_eq!(small, "#####\n#R .#\n#   #\n#. *#\n#####");
}

#[test]
fn a_level_is_printed_only_if_it_can_be_read_back() {
    let rules = "tile floor '.'\ntile quote '\"' solid\ntile exit 'X'\npiece h '@' on floor\n\
        move go(d: direction) { step h d }\ngoal h on exit and name != 'AB'\n\
        input { read name: word; level grid }\n";
    let folder = Folder::new().with("p.puzzle", rules);
    let refused = folder.pipe(&["shrink", "p.puzzle", "-"], "CD\n\"\"\"\n@.X\n");
    assert_eq!((refused.status, &*refused.stdout), (1, ""));
    let level = folder
        .pipe(&["shrink", "p.puzzle", "-"], "CD\n\"\".\"\n@\"\".\n...X\n")
        .stdout;
    assert_has(&level, "with name = 'CD'");
    assert_confirmed(rules, &level);
}

#[test]
fn a_level_keeps_its_name_and_may_be_filled_with_walls() {
    let rules = "use \"sokoban\"";
    let text = format!(
        "{rules}\nlevel \"a \\\"turn\\\"\" \"\"\"\n#####\n#@  #\n# $ #\n#   #\n#  .#\n#####\n\"\"\""
    );
    let [plain, filled] = [&[][..], &["--fill"]].map(|flags| puzzle("shrink", &text, flags).stdout);
    assert!(
        plain.starts_with("level \"a \\\"turn\\\"\" \"\"\"\n"),
        "{plain}"
    );
    assert!(
        filled.matches('#').count() > plain.matches('#').count(),
        "{plain}{filled}"
    );
    assert_eq!(filled.lines().last(), plain.lines().last());
    assert_confirmed(rules, &filled);
}
