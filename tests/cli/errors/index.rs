//! The examples of `docs/errors.md`, and a snapshot of the report for each code.
//!
//! `UPDATE_SNAPSHOTS=1 cargo test errors::index` rewrites the snapshots.

use crate::run::{Folder, Output};
use std::path::Path;

const INDEX: &str = include_str!("../../../docs/errors.md");

/// Each code with its section, from the code on.
fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    INDEX
        .split("\n## ")
        .skip(1)
        .map(|section| (&section[..4], section))
}

/// The lines of a `diff` block that are unmarked, or have this mark.
fn side(diff: &str, mark: char) -> String {
    let lines = diff
        .lines()
        .filter(|line| line.is_empty() || line.starts_with([' ', mark]));
    lines
        .map(|line| line.get(2..).unwrap_or_default().to_owned() + "\n")
        .collect()
}

/// Saves the files that a section shows and runs its command, as they are before (`-`) or after (`+`) the mending.
fn run(section: &str, mark: char) -> Output {
    let (mut folder, mut command) = (
        Folder::new(),
        "daedal check example.puzzle --deny-warnings".to_owned(),
    );
    for block in section.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        let (language, name) = heading
            .split_once(' ')
            .unwrap_or((heading, "example.puzzle"));
        let text = if language == "diff" {
            side(body, mark)
        } else {
            body.to_owned()
        };
        match text.strip_prefix("$ ") {
            Some(line) => command = line.to_owned(),
            None if language == "sh" => command = text,
            None => folder = folder.with(name, text),
        }
    }
    let quoted = command.split('"').enumerate();
    let words = quoted.flat_map(|(at, part)| {
        if at % 2 == 1 {
            vec![part]
        } else {
            part.split_whitespace().collect()
        }
    });
    folder.run(&words.skip(1).collect::<Vec<_>>())
}

#[test]
fn every_code_has_a_section_that_explain_prints() {
    let source = include_str!("../../../src/diagnostic/code.rs");
    let codes: Vec<&str> = source
        .split(" = \"")
        .skip(1)
        .filter(|rest| rest.starts_with(['E', 'W']))
        .map(|rest| &rest[..4])
        .collect();
    assert_eq!(sections().map(|(code, _)| code).collect::<Vec<_>>(), codes);
    for (code, section) in sections() {
        assert_eq!(
            Folder::new().run(&["explain", code]).stdout.trim_end(),
            section.trim_end()
        );
    }
}

#[test]
fn each_wrong_example_gives_its_code_and_its_snapshot() {
    for (code, section) in sections().filter(|(code, _)| *code != "E099") {
        let output = run(section, '-');
        let is_heading = |line: &&str| line.starts_with("error[") || line.starts_with("warning[");
        let found: Vec<&str> = output
            .stderr
            .lines()
            .filter(is_heading)
            .map(|line| line.split(['[', ']']).nth(1).unwrap())
            .collect();
        let status = if code == "E090" { 3 } else { 1 };
        assert_eq!(
            (output.status, found),
            (status, vec![code]),
            "{}",
            output.stderr
        );
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("tests/cli/errors/snapshots/{code}.txt"));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            std::fs::write(&path, &output.stderr).unwrap();
        }
        let saved = std::fs::read_to_string(&path).unwrap_or_default();
        assert!(
            saved == output.stderr,
            "{code} was:\n{saved}\nand is now:\n{}",
            output.stderr
        );
    }
}

#[test]
fn each_mended_example_passes() {
    for (code, section) in sections().filter(|(code, _)| *code != "E099") {
        let output = run(section, '+');
        assert!(
            output.status == 0 && !output.stderr.contains("warning["),
            "{code}: {}",
            output.stderr
        );
    }
}
