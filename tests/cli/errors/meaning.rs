//! Mistakes of meaning, and warnings.

use super::{BASE, assert_reports, damaged, places};
use crate::run::{Folder, puzzle};

#[test]
fn what_would_silently_do_something_else_is_refused() {
    assert_reports(&[
        ("solid", "solid solid", "E013 2:21", "given twice"),
        (
            "solid",
            "solid on enter { fuel = 1 }",
            "E023 2:6",
            "cannot have a hook",
        ),
        (
            "exactly 1",
            "at least 3 at most 1",
            "E004 4:15",
            "no level could",
        ),
        (
            "exactly 1",
            "color \"gren\"",
            "E004 4:21",
            "did you mean `green`",
        ),
        (
            "on floor",
            "on floor alike",
            "E023 7:7",
            "cannot be `alike`",
        ),
        ("0..9", "9..0", "E004 9:11", "runs backwards"),
        ("= 9", "= 10", "E060 9:18", "outside its range"),
        (
            "fuel -= 1",
            "let fuel = fuel - 1",
            "E013 12:7",
            "leave out `let`",
        ),
        (
            "fuel -= 1",
            "fuel = fuel / 0",
            "E062 12:17",
            "division by zero",
        ),
        (
            "fuel -= 1",
            "fuel = match fuel { 1: 2, 1: 3 }",
            "E013 12:29",
            "this arm",
        ),
        ("0 {", "0 cost -1 {", "E061 10:44", "cannot be negative"),
        (
            "",
            "start { cost += 5 }",
            "E023 19:9",
            "would not be counted",
        ),
        ("0 {", "0 cost 1 / 2 {", "E004 10:44", "rounded down"),
        (
            "fuel -= 1",
            "repeat -1 { fuel -= 1 }",
            "E004 12:10",
            "cannot be negative",
        ),
        ("", "move m(n: []) {}", "E021 19:11", "a set of nothing"),
        (
            "",
            "check width > 2 else \"it is {width}\"",
            "E004 19:22",
            "cannot hold values",
        ),
        ("", "counter cost", "E013 19:9", "built-in counter"),
        (
            "",
            "counter turns\nminimize turns",
            "E028 19:9",
            "nothing adds",
        ),
        ("", "minimize cost, cost", "E013 19:16", "twice"),
        ("", "directions north, up", "E023 19:19", "grid 3d"),
        (
            "",
            "directions north as \"n\", south as \"n\"",
            "E013 19:26",
            "label",
        ),
        ("", "grid 3d 4 by 4", "E022 19:9", "three sizes"),
        (
            "",
            "never all a in 1..2, a in 1..3: fuel == a",
            "E013 19:22",
            "twice",
        ),
        (
            "",
            "input { read \"\"; level grid }",
            "E004 19:14",
            "nothing in this string",
        ),
    ]);
}

#[test]
fn help_says_what_was_meant() {
    assert_reports(&[
        ("on exit", "at exit", "E021 14:14", "`p on exit`"),
        (
            "step hero d",
            "step hero left",
            "E020 11:13",
            "`west` and `east`",
        ),
        (
            "step hero d",
            "hero += d",
            "E024 11:3",
            "move a piece with `step`",
        ),
        (
            "fuel -= 1",
            "fuel -= powered",
            "E021 12:11",
            "cannot subtract a truth value from a whole number",
        ),
        (
            "step hero d",
            "remove pellet",
            "E021 11:10",
            "tiles never move",
        ),
        (
            "",
            "never here on exit",
            "E020 19:7",
            "only inside `on enter`",
        ),
        (
            "",
            "never count(ghost) > 1",
            "E020 19:7",
            "takes no brackets",
        ),
        (
            "",
            "var a[0..1]: 0..9 = [4, 1]",
            "E021 19:21",
            "name the index",
        ),
        ("", "move m(p: hero) {}", "E021 19:11", "`[hero]`"),
        ("cost 6", "fuel 6", "E021 18:12", "declared by `var` here"),
        ("", "tile ghost 'A'", "E013 19:6", "first declared here"),
    ]);
}

#[test]
fn a_mistake_between_files_is_shown_in_both() {
    let cases = [
        (
            "remove flag powered",
            "E020 5:28, E020 6:35",
            "removed here",
        ),
        ("tile lava 'A'", "E026 2:11", "first given one here"),
        (
            "param direction = 1",
            "E013 2:7",
            "this means the built-in one",
        ),
    ];
    for (variant, expected, words) in cases {
        let folder = Folder::new()
            .with("base.puzzle", BASE)
            .with("variant.puzzle", format!("use \"base\"\n{variant}"));
        assert_eq!(
            places(&folder.run(&["check", "variant.puzzle", "--json"])),
            expected
        );
        let report = folder.run(&["check", "variant.puzzle"]).stderr;
        assert!(
            ["[base.puzzle:", "[variant.puzzle:", words]
                .iter()
                .all(|part| report.contains(part)),
            "{report}"
        );
    }
}

#[test]
fn warnings() {
    assert_reports(&[
        ("", "tile lava 'L'", "W001 19:6", "plain floor"),
        (
            "",
            "def twice(n: int) = n * 2",
            "W001 19:5",
            "the definition `twice`",
        ),
        ("", "enum mood { calm, cross }", "W001 19:6", "never used"),
        (
            " when fuel > 0",
            "",
            "W001 9:5",
            "no rule or output reads it",
        ),
        (
            "step hero d",
            "step hero east",
            "W001 10:11",
            "`d` is never used",
        ),
        (
            "step hero d",
            "step hero d; let next = hero + d",
            "W001 11:20",
            "`next` is never used",
        ),
        ("powered = true", "fuel = 9", "W002 8:6", "never set"),
        ("fuel > 0", "fuel > 9", "W003 10:30", "always false"),
        (
            "fuel > 0",
            "fuel < 2 and fuel > 5",
            "W003 10:30",
            "always false",
        ),
        (
            "fuel > 0",
            "fuel > 0 and powered and not powered",
            "W003 10:30",
            "always false",
        ),
        (
            "on exit",
            "on exit and hero on wall",
            "W003 14:6",
            "always false",
        ),
        (
            "",
            "never hero.cell.symbol == 'C'",
            "W003 19:7",
            "always false",
        ),
        ("", "never fuel < 0", "W003 19:7", "always false"),
    ]);
}

#[test]
fn no_false_alarms() {
    assert_reports(&[
        ("", "tile rug 'r' color \"red\"", "", ""),
        (
            "",
            "tile letter 'p'..'q'\nnever hero.cell.symbol == 'q'",
            "",
            "",
        ),
        ("", "param hard = false\nnever hard", "", ""),
        (
            "",
            "enum mood { calm, cross }\nnever calm == (if powered then cross else calm) and fuel == 0",
            "",
            "",
        ),
        ("step hero d", "step hero d; let _next = hero + d", "", ""),
        ("fuel > 0", "fuel < 2 or fuel > 5", "", ""),
        (
            "fuel -= 1",
            "fuel -= 1; if fuel == 0 { require false }",
            "",
            "",
        ),
    ]);
}

#[test]
fn a_warning_fails_only_when_denied() {
    let text = damaged("", "flag spare");
    let (allowed, denied) = (
        puzzle("solve", &text, &[]),
        puzzle("solve", &text, &["--deny-warnings"]),
    );
    assert_eq!((allowed.status, allowed.stdout.as_str()), (0, "6 moves\n"));
    assert_eq!((denied.status, denied.stdout.as_str()), (1, ""));
    assert!(allowed.stderr.starts_with("warning[W001]"));
}

#[test]
fn a_failure_in_a_search_shows_the_way_there_and_the_board() {
    let output = puzzle(
        "solve",
        &BASE.replace("= 9", "= 1").replace("fuel > 0", "fuel < 5"),
        &[],
    );
    assert_eq!(output.status, 1);
    for part in [
        "error[E060]",
        "p.puzzle:12:3",
        "after the moves W, in the move E",
        "#@C.AX#",
        "fuel = 0",
    ] {
        assert!(output.stderr.contains(part), "{part}: {}", output.stderr);
    }
}
