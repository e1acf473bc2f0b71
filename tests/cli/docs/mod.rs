//! The manual is true: its examples run, and the language and the shipped puzzles do what it says.

mod answers;
mod boards;
mod cases;
mod computing;
mod coverage;
mod examples;
mod features;
mod formats;
mod lists;
mod semantics;
mod two_bots;

use crate::run;
use std::path::{Path, PathBuf};

const ENGINES: [&str; 2] = ["compiled", "reference"];

/// Declarations that most small puzzles begin with. Moves and goals are left to each test.
const MAZE: &str = "tile wall '#' solid; tile floor '.'; tile exit 'X'; piece p '@' on floor\n";
const WALK: &str = "move walk(d: direction) { step p d }; goal p on exit\n";

fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(in_repository(path)).unwrap()
}

/// Solves `input`, or the puzzle's own levels if it is empty.
fn solve(source: &[&str], input: &str, flags: &[&str]) -> run::Output {
    let inputs: &[&str] = if input.is_empty() { &[] } else { &["-"] };
    let folder = run::Folder::new().with("p.puzzle", source.join("\n"));
    folder.pipe(&[&["solve", "p.puzzle"], inputs, flags].concat(), input)
}

/// Both engines print these lines.
#[track_caller]
fn prints(source: &[&str], input: &str, expected: &str) {
    for engine in ENGINES {
        let output = solve(source, input, &["--engine", engine]);
        assert_eq!(
            (output.stdout.trim_end(), output.status),
            (expected, 0),
            "{engine}\n{}",
            output.stderr
        );
    }
}

/// Both engines answer one level in the default words.
#[track_caller]
fn answers(source: &[&str], input: &str, expected: &str) {
    prints(source, input, &format!("level 1: {expected}"));
}

/// Both engines give no answer, and report an error with this code.
#[track_caller]
fn fails(source: &[&str], input: &str, code: &str) {
    for engine in ENGINES {
        let output = solve(source, input, &["--engine", engine]);
        assert_eq!(
            (output.stdout.as_str(), output.status),
            ("", 1),
            "{engine}\n{}",
            output.stderr
        );
        assert!(
            output.stderr.contains(&format!("error[{code}]")),
            "{engine}\n{}",
            output.stderr
        );
    }
}
