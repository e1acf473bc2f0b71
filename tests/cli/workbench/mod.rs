//! `analyze`, `verify`, `graph`, `render`, `test`, and what `solve` can add to an answer.

mod analyze;
mod appearance;
mod brute_force;
mod drawing;
mod expect;
mod generate;
mod grade;
mod inside;
mod remedy;
mod shrink;
mod solve;
mod verify;

/// Rules with a hook that sets, a hook that refuses, and output of their own.
const MAZE: &str = r#"tile wall '#' solid
tile floor '.'
tile exit 'X'
tile pellet '@' on enter { powered = true }
tile ghost 'A' on enter { require powered }
piece hero 'C' on floor
flag powered
move walk(d: direction) { step hero d }
goal hero on exit
"#;

/// A counter that has more states than any limit in these tests allows.
const ENDLESS: &str = "var n: 0..1000000000\nmove up { n += 1 }\ngoal n == 1000000000\n";

/// A puzzle with one level, which `rest` follows.
fn with_level(rules: &str, grid: &str, rest: &str) -> String {
    format!("{rules}\nlevel \"\"\"\n{grid}\n\"\"\" {rest}\n")
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in\n{text}");
}
