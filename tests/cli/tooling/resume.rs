//! `solve --resume`.

use crate::run::{Folder, Output};

const LEVELS: &str = "#####\n#@$.#\n#####\n\n#####\n#$@.#\n#####\n\n######\n#@$ .#\n######\n";

fn solve(folder: &Folder, flags: &[&str]) -> Output {
    folder.run(&[&["solve", "p.puzzle", "a.xsb", "--json"], flags].concat())
}

/// A folder whose `old.jsonl` is what `edit` makes of a run on all the levels.
fn after_a_run(edit: impl Fn(&str) -> String) -> Folder {
    let folder = Folder::new()
        .with(
            "p.puzzle",
            "use \"sokoban\"\nparam most = 9\ncheck most > 0 else \"too few\"\n",
        )
        .with("a.xsb", LEVELS);
    let earlier = solve(&folder, &[]);
    assert_eq!(earlier.values(), ["1", "unsolvable", "2"], "{earlier:?}");
    folder.with("old.jsonl", edit(&earlier.stdout))
}

#[test]
fn only_levels_that_are_not_settled_are_solved() {
    let resumed = |edit: fn(&str) -> String| {
        let output = solve(&after_a_run(edit), &["--resume", "old.jsonl"]);
        assert_eq!(output.status, 0, "{output:?}");
        output.values()
    };
    assert_eq!(resumed(|all| all.into()), [""; 0]);
    assert_eq!(resumed(|_| String::new()), ["1", "unsolvable", "2"]);
    assert_eq!(
        resumed(|all| all.replacen("\"solved", "\"unknown", 1)),
        ["1"]
    );
    // A run that is killed may leave half a line.
    assert_eq!(resumed(|all| all[..all.len() - 30].into()), ["2"]);
}

#[test]
fn a_file_from_other_rules_or_input_is_refused() {
    let same = || after_a_run(|all| all.into());
    for (folder, flags) in [
        (same(), &["--set", "most=8"][..]),
        (
            same().with(
                "p.puzzle",
                "use \"sokoban\"\nparam most = 9\nnever most < 3\n",
            ),
            &[],
        ),
        (
            same().with("a.xsb", LEVELS.replace("@$ .", "@ $.")),
            &["--level", "1"],
        ),
        (same().with("a.xsb", &LEVELS[..18]), &[]),
        (after_a_run(|all| all.replace("fingerprint", "other")), &[]),
        (after_a_run(|_| "level 1: R\n".into()), &[]),
    ] {
        let output = solve(&folder, &[flags, &["--resume", "old.jsonl"]].concat());
        assert!(
            output.status == 1 && output.values().is_empty(),
            "{output:?}"
        );
        assert!(output.stdout.contains("cannot resume"), "{output:?}");
    }
}

#[test]
fn an_answer_is_not_glued_to_a_torn_record() {
    let folder = after_a_run(|all| all[..all.len() - 30].into());
    let path = folder.path().join("old.jsonl");
    let log = std::fs::File::options().append(true).open(path).unwrap();
    let mut command = folder.command(&[
        "solve",
        "p.puzzle",
        "a.xsb",
        "--json",
        "--resume",
        "old.jsonl",
    ]);
    assert!(command.stdout(log).output().unwrap().status.success());
    assert_eq!(solve(&folder, &["--resume", "old.jsonl"]).values(), [""; 0]);
}

/// Each line is a shipped puzzle, and its answer to its second level with a fingerprint of version 1.
#[test]
fn earlier_answers_are_kept_unless_the_shipped_rules_now_differ() {
    for line in include_str!("../../cases/first-fingerprints.txt").lines() {
        let (puzzle, record) = line.split_once(' ').unwrap();
        let folder = Folder::new().with("old.jsonl", record);
        let output = folder.run(&[
            "solve",
            puzzle,
            "--level",
            "2",
            "--json",
            "--resume",
            "old.jsonl",
        ]);
        let is_outdated = ["rush-hour", "octile", "snakebird"].contains(&puzzle);
        assert_eq!(
            (
                output.status,
                output.values().len(),
                output.stderr.contains("1 level again")
            ),
            (0, usize::from(is_outdated), is_outdated),
            "{puzzle}: {output:?}"
        );
    }
}

#[test]
fn art_at_the_end_of_a_puzzle_may_change_but_nothing_after_it() {
    let rules = "var n: 0..2\nmove rise when n < 2 { n += 1 }\ngoal n == 2\nlevel\n";
    let art =
        "\n// Art\ndraw offset(n, 0) shape \"dot\"\nsprite dot 'r' \"red\" \"\"\"\nr\n\"\"\"\n";
    let old = crate::run::puzzle("solve", rules, &["--json"]).stdout;
    for (more, is_resumed) in [("", true), ("never n == 1\n", false)] {
        let folder = Folder::new().with("p.puzzle", format!("{rules}{art}{more}"));
        let folder = folder.with("old.jsonl", &old);
        let output = folder.run(&["solve", "p.puzzle", "--json", "--resume", "old.jsonl"]);
        let outcome = (output.status == 0, output.values().len());
        assert_eq!(outcome, (is_resumed, 0), "{output:?}");
    }
}
