//! Mistakes of spelling and layout.

use super::{BASE, assert_reports, check, damaged, places};
use crate::run::puzzle;

#[test]
fn the_fix_for_a_habit_or_a_slip_restores_the_file() {
    let slips = [
        ("powered = true", "powered == true"),
        ("\"Base\"", "“Base”"),
        ("\"Base\"", "Base"),
        ("'#'", "‘#’"),
        ("'#'", "\"#\""),
        ("'#'", "#"),
        ("'X'", "X"),
        ("tile wall", "tile\u{A0}wall"),
        ("tile wall", "Tile wall"),
        ("solid", "soild"),
        ("on enter", "enter"),
        ("flag powered", "bool powered"),
        ("0..9", "0..=9"),
        ("0..9", "0...9"),
        ("when fuel", "if fuel"),
        ("step hero", "move hero"),
        ("fuel -= 1", "fuel =- 1"),
        ("fuel -= 1", "fuel −= 1"),
        ("goal hero", "goal: hero"),
        ("goal hero", "win hero"),
        ("hero on exit", "hero no exit"),
        ("expect", "expcet"),
    ];
    for (old, new) in slips {
        let text = damaged(old, new);
        let reports = check(&text).records("diagnostic");
        assert_eq!(reports.len(), 1, "{new}: {reports:?}");
        let number = |field: &str| reports[0]["fix"][field].as_u64().unwrap() as usize - 1;
        let mut lines: Vec<Vec<char>> = text
            .split_inclusive('\n')
            .map(|line| line.chars().collect())
            .collect();
        lines[number("line")].splice(
            number("column")..number("end_column"),
            reports[0]["fix"]["text"].as_str().unwrap().chars(),
        );
        assert_eq!(
            lines.concat().into_iter().collect::<String>(),
            BASE,
            "{new}"
        );
    }
}

#[test]
fn habits_are_named() {
    assert_reports(&[
        ("fuel > 0", "fuel = 1", "E002 10:35", "write `==`"),
        (
            "fuel > 0",
            "fuel > 0&&powered",
            "E002 10:38",
            "\"text\":\" and \"",
        ),
        (
            "require powered",
            "require !powered",
            "E002 6:35",
            "write `not`",
        ),
        (
            "fuel > 0",
            "0 < fuel < 9",
            "E002 10:39",
            "cannot be chained",
        ),
        ("fuel -= 1", "fuel--", "E002 12:7", "-= 1"),
        (
            "",
            "# it's what we use {\n# and more",
            "E002 19:1",
            "comments begin with `//`",
        ),
        (
            "",
            "/* two\nlines */",
            "E002 19:1",
            "comments begin with `//`",
        ),
        (
            "step hero d",
            "step hero d # go",
            "E002 11:15",
            "comments begin with `//`",
        ),
        (
            "step hero d",
            "while true { break }",
            "E002 11:16",
            "no `break`",
        ),
        ("0 {", "0\n{", "E002 11:1", "move it up"),
        (
            "",
            "never fuel > 3\n  + 1",
            "E002 20:3",
            "end of the line before",
        ),
        ("on exit", "at (5, -1)", "E002 14:14", "cell(x, y)"),
        ("", "import \"pacman\"", "E002 19:1", "write `use`"),
        (
            "\"one\" \"\"\"",
            "\"one\"",
            "E002 17:3",
            "grid goes between",
        ),
    ]);
}

#[test]
fn a_missing_partner_is_one_error_at_the_opening() {
    assert_reports(&[
        ("1\n}", "1", "E003 10:39", "matching `}`"),
        ("true }", "true", "E003 5:26", "matching `}`"),
        ("true }", "true }}", "E003 5:44", "closes nothing"),
        ("direction)", "direction", "E003 10:10", "matching `)`"),
        (
            "  step hero d",
            "  if powered {\n    step hero d",
            "E003 11:14",
            "matching `}`",
        ),
        ("'X'", "'X", "E003 4:11", "symbol is never closed"),
        ("moves\"", "moves", "E003 15:19", "string is never closed"),
        (
            "\"\"\" expect",
            "expect",
            "E003 16:13",
            "level text is never closed",
        ),
        (
            "",
            "level \"b\" \"\"\"\n  CX\nlevel \"c\" \"\"\"\n  CX\n\"\"\"",
            "E003 19:11",
            "level text is never closed",
        ),
    ]);
}

#[test]
fn other_mistakes_say_what_was_expected() {
    assert_reports(&[
        ("0 {", "0", "E001 10:37", "expected `{` after this"),
        (
            "'C' on floor",
            "'C'",
            "E001 7:12",
            "expected `on` after this",
        ),
        ("exactly 1", "exactly one", "E001 4:23", "expected a number"),
        ("tile wall", "tile in", "E001 2:6", "cannot be a name"),
        ("step hero d", "step hero", "E001 11:8", "step player north"),
        (
            "step hero d",
            "flag lit",
            "E001 11:3",
            "cannot be inside a block",
        ),
        (
            "",
            "require powered",
            "E001 19:1",
            "belongs between the braces",
        ),
        ("{cost}", "{cost:3}", "E001 15:20", "do not hold a value"),
        ("", "minimize -fuel", "E001 19:10", "maximize -x"),
        (
            "",
            "enum mood {\n  calm\n  cross\n}",
            "E001 21:3",
            "expected `,` or `}`",
        ),
        ("fuel -= 1", "pay", "E001 12:3", "`pay()`"),
        ("0..9", "0..1_000", "E004 9:14", "is not a number"),
        (
            "",
            "input { read n: int; level grid n n }",
            "E001 19:35",
            "level grid n by n",
        ),
    ]);
    assert!(
        check("#####\n#C.X#\n#####\n")
            .stdout
            .contains("name the puzzle before it")
    );
}

#[test]
fn one_run_reports_every_independent_mistake_in_order() {
    let text = BASE
        .replace("'#' solid", "'#' soild")
        .replace("require powered", "require powerd")
        .replace(
            "  step hero d",
            "  stpe hero d\n  require fuel && powered\n  step hreo d",
        )
        .replace(
            "goal hero on exit",
            "goal hero on exti\nnever fuel = 3 || powered",
        )
        .replace("{cost}", "{cots}");
    assert_eq!(
        places(&check(&text)),
        "E001 2:15, E020 6:35, E001 11:3, E002 12:16, E020 13:8, E020 16:14, E002 17:12, E002 17:16, E020 18:21"
    );
}

#[test]
fn a_file_with_no_indentation_is_not_taken_for_one_with_a_missing_brace() {
    let text = damaged("", "input {\nraed n: int\ngrid n by n\nlevel\n}");
    assert_eq!(places(&check(&text)), "E001 20:1");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let output = puzzle(
        "check",
        &damaged("tile floor", "tile\u{1B}[2J\u{9B}\u{202E}floor"),
        &[],
    );
    assert!(
        output.stderr.contains("tile␛[2J")
            && !output.stderr.contains(['\u{1B}', '\u{9B}', '\u{202E}'])
    );
}
