//! Error reports, warnings, input files and limits.

mod drafts;
mod games;
mod index;
mod input;
mod limits;
mod meaning;
mod pitfalls;
mod published;
mod saved;
mod syntax;

use crate::run::{Output, puzzle};

/// A sound puzzle for tests to damage. Its last line is number 18.
const BASE: &str = r#"puzzle "Base"
tile wall '#' solid
tile floor '.'
tile exit 'X' exactly 1
tile pellet '@' on enter { powered = true }
tile ghost 'A' on enter { require powered }
piece hero 'C' on floor
flag powered
var fuel: 0..9 = 9
move walk(d: direction) when fuel > 0 {
  step hero d
  fuel -= 1
}
goal hero on exit
when solved print "{cost} moves"
level "one" """
  #@.CAX#
""" expect cost 6
"#;

/// `BASE` with the first `old` changed to `new`; with no `old`, `new` is added at the end.
fn damaged(old: &str, new: &str) -> String {
    assert!(BASE.contains(old), "{old}");
    if old.is_empty() {
        format!("{BASE}{new}\n")
    } else {
        BASE.replacen(old, new, 1)
    }
}

fn check(text: &str) -> Output {
    puzzle("check", text, &["--json"])
}

/// Each report as its code, line and column, in order.
fn places(output: &Output) -> String {
    let place = |report: &serde_json::Value| {
        format!(
            "{} {}:{}",
            report["code"].as_str().unwrap(),
            report["line"],
            report["column"]
        )
    };
    output
        .records("diagnostic")
        .iter()
        .map(place)
        .collect::<Vec<_>>()
        .join(", ")
}

/// Each case damages `BASE`, and gives the places of all reports and some words that they hold.
fn assert_reports(cases: &[(&str, &str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|(old, new, expected, words)| {
        let text = damaged(old, new);
        let output = check(&text);
        assert_fix_mends(&text, &output.records("diagnostic"));
        let holds = places(&output) == *expected && output.stdout.contains(words);
        (!holds).then(|| {
            format!(
                "{new}: expected {expected} with {words}, got {}\n{}",
                places(&output),
                output.stdout
            )
        })
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Applies each `fix` of `reports` to `text` by itself, and checks that its report is gone.
fn assert_fix_mends(text: &str, reports: &[serde_json::Value]) {
    // A mistake of syntax may hide mistakes of meaning.
    let is_syntax = |report: &serde_json::Value| report["code"].as_str() < Some("E004");
    let offset = |line: &serde_json::Value, column: &serde_json::Value| {
        let [line, column] = [line, column].map(|number| number.as_u64().unwrap() as usize - 1);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start
            + text[start..]
                .chars()
                .take(column)
                .map(char::len_utf8)
                .sum::<usize>()
    };
    for report in reports.iter().filter(|report| report["fix"].is_object()) {
        let fix = &report["fix"];
        let before = &text[..offset(&fix["line"], &fix["column"])];
        let after = &text[offset(&fix["end_line"], &fix["end_column"])..];
        let mended = [before, fix["text"].as_str().unwrap(), after].concat();
        let left = check(&mended).records("diagnostic");
        let errors: Vec<_> = left
            .iter()
            .filter(|other| {
                other["severity"] == "error" && (is_syntax(other) || !is_syntax(report))
            })
            .collect();
        let is_same = |other: &&serde_json::Value| {
            other["message"] == report["message"]
                && other["line"] == report["line"]
                && other["column"] == report["column"]
        };
        assert!(
            !errors.iter().any(is_same) && (reports.len() > 1 || errors.is_empty()),
            "the fix for {} leaves {errors:?}\n{mended}",
            report["message"]
        );
    }
}
