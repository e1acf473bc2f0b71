//! The flags that commands share, usage errors, help and completions.

use crate::run::{Folder, puzzle};

const COUNT: &str = "\
param top = 1
var n: 0..top
move up when n < top { n += 1 }
goal n == top
input { each line { read base: int; level } }
level \"one\"
level \"two, or so\" with top = 2
level with top = 3
level \"1\" with top = 4
level with top = 5
";

fn optima(flags: &[&str]) -> String {
    let output = puzzle("solve", COUNT, &[flags, &["--json"]].concat());
    assert_eq!(output.status, 0, "{output:?}");
    output.values().join(" ")
}

#[test]
fn level_takes_numbers_ranges_lists_and_names() {
    let cases = [
        ("3", "3"),
        ("2-3", "2 3"),
        ("4-", "4 5"),
        ("4-90", "4 5"),
        ("5,1-2,2", "1 2 5"),
        ("two, or so", "2"),
        ("1", "4"),
    ];
    for (choice, expected) in cases {
        assert_eq!(optima(&["--level", choice]), expected);
    }
    assert_eq!(optima(&["--level", "5", "--level", "one"]), "1 5");
}

#[test]
fn shards_share_out_the_chosen_levels() {
    assert_eq!(
        ["1/3", "2/3", "3/3", "6/6"].map(|shard| optima(&["--shard", shard])),
        ["1 4", "2 5", "3", ""]
    );
    assert_eq!(optima(&["--level", "2-5", "--shard", "2/2"]), "3 5");
    let output = Folder::new().with("p.puzzle", COUNT).pipe(
        &["solve", "p", "-", "--shard", "2/2", "--json"],
        "0\n0\n0\n0",
    );
    assert_eq!(
        output
            .records("answer")
            .iter()
            .map(|answer| &answer["level"])
            .collect::<Vec<_>>(),
        ["2", "4"]
    );
}

#[test]
fn set_changes_a_default_and_says_when_a_level_overrules_it() {
    assert_eq!(optima(&["--set", "top=6", "--set", "top=7"]), "7 2 3 4 5");
    assert!(
        puzzle("solve", COUNT, &["--set", "top=7"])
            .stderr
            .contains("`with top` wins over `--set top` in 4 levels")
    );
    assert!(
        !puzzle("solve", COUNT, &["--set", "top=7", "--level", "one"])
            .stderr
            .contains("wins over")
    );
}

#[test]
fn set_takes_every_type() {
    let text = "\
enum colour { red, blue }
tile floor '.'
param n = 1; param on_off = false; param rate = 0.5; param sign_of = 'a'; param way = north; param hue = red; param sizes = [1]
var done: bool
move finish { done = true }
goal done
when solved print \"{n} {on_off} {rate} {sign_of} {way} {hue} {sum s in sizes: s}\"
level \"\"\"
  .
\"\"\"";
    let settings = [
        "n=-3",
        "on_off=true",
        "rate=1.25",
        "sign_of=#",
        "way=west",
        "hue=blue",
        "sizes=2,3",
    ];
    let flags: Vec<_> = settings
        .iter()
        .flat_map(|setting| ["--set", setting])
        .collect();
    assert_eq!(
        puzzle("solve", text, &flags).stdout,
        "-3 true 1.25 # W blue 5\n"
    );
}

#[test]
fn wrong_usage_exits_with_2_and_prints_no_answer() {
    let cases = [
        ("", "Usage"),
        ("solv", "solve"),
        ("solve", "<PUZZLE>"),
        ("solve hanoi --level 0", "no level `0`"),
        ("solve hanoi --level 4", "among 3 levels"),
        ("solve hanoi --level 3-2", "no level `3-2`"),
        (
            "solve hanoi --level three_discs",
            "did you mean `three discs`?",
        ),
        ("solve hanoi --shard 0/2", "from 1 to N"),
        ("solve hanoi --shard 3/2", "from 1 to N"),
        ("solve hanoi --set discs", "NAME=VALUE"),
        ("solve hanoi --set disc=3", "did you mean `discs`?"),
        ("solve hanoi --set discs=many", "a whole number"),
        ("solve hanoi --time-limit soon", "such as 500ms"),
        ("solve hanoi --memory-limit 2X", "such as 500M"),
        ("solve hanoi --threads 0", "--threads"),
        ("solve hanoi -", "reads no input"),
        ("solve heavy-cart --algorithm bfs", "cost 1"),
        ("solve pacman - --watch", "standard input"),
        ("fmt - a.puzzle", "no other path"),
        ("completions cmd", "bash"),
    ];
    for (line, message) in cases {
        let output = Folder::new().run(&line.split_whitespace().collect::<Vec<_>>());
        assert!(
            output.status == 2 && output.stdout.is_empty() && output.stderr.contains(message),
            "{line}: {output:?}"
        );
    }
}

#[test]
fn an_error_outranks_a_limit() {
    let folder = Folder::new().with("a.txt", "2\n5\nC.X..\n.....\n.....\n.....\n.....\n1\n?\n");
    let status = |level| {
        folder
            .run(&[
                "solve",
                "pacman",
                "a.txt",
                "--memory-limit",
                "1B",
                "--level",
                level,
            ])
            .status
    };
    assert_eq!(["1", "1-2"].map(status), [3, 1]);
}

#[test]
fn a_folder_with_no_puzzle_passes_no_check() {
    assert_eq!(Folder::new().run(&["fmt", "--check", "."]).status, 1);
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let folder = Folder::new().with("p.puzzle", "goal x");
    let is_coloured = |flags: &[&str], no_color| {
        let output = folder
            .command(&[&["check", "p.puzzle"], flags].concat())
            .env("NO_COLOR", no_color)
            .output();
        output.unwrap().stderr.contains(&0x1B)
    };
    assert!(!is_coloured(&[], "") && !is_coloured(&["--color", "never"], ""));
    assert!(is_coloured(&["--color", "always"], "") && is_coloured(&["--color", "always"], "1"));
}

#[test]
fn every_command_has_examples_completions_and_a_place_in_the_docs() {
    let folder = Folder::new();
    assert_eq!(
        folder.run(&["--version"]).stdout,
        format!("daedal {}\n", env!("CARGO_PKG_VERSION"))
    );
    let help = folder.run(&["--help"]).stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = lines
        .map_while(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect();
    assert!(commands.contains(&"fmt"));
    let scripts = ["bash", "zsh", "fish", "elvish", "powershell"]
        .map(|shell| folder.run(&["completions", shell]).stdout);
    for command in commands {
        let help = folder.run(&[command, "--help"]).stdout;
        assert!(
            help.split_once("\nExample")
                .is_some_and(|(_, rest)| rest.contains(&format!("daedal {command}"))),
            "{help}"
        );
        assert!(
            scripts
                .iter()
                .all(|script| script.contains(command) && script.contains("time-limit"))
        );
        assert!(
            include_str!("../../../docs/commands.md").contains(&format!("`daedal {command}")),
            "{command}"
        );
    }
}

#[test]
fn the_list_keeps_each_name_apart_from_its_description() {
    let (text, records) = (
        Folder::new().run(&["list"]).stdout,
        Folder::new().run(&["list", "--json"]).records("puzzle"),
    );
    for (line, record) in text.lines().zip(records) {
        assert!(
            line.starts_with(&format!("{}  ", record["name"].as_str().unwrap())),
            "{line}"
        );
    }
}

#[test]
fn claims_may_be_ignored_and_a_maximum_may_be_settled_for() {
    let rules =
        "var n: 0..3\nmove up when n < 3 { n += 1 }\ngoal n == 3\nbound cost >= 9 - 3 * n\nlevel\n";
    let folder = Folder::new().with("p.puzzle", rules);
    assert_eq!(
        folder
            .run(&["solve", "p.puzzle", "--json", "--ignore-claims"])
            .values(),
        ["3"]
    );
    assert_eq!(
        folder
            .run(&["solve", "p.puzzle", "--json"])
            .records("diagnostic")[0]["code"],
        "E066"
    );
    for flags in [&["--any"][..], &["--within", "2"]] {
        let output = folder.run(&[&["solve", "inspector-cat", "--json"], flags].concat());
        assert!(
            output.status == 0 && output.records("answer")[0]["moves"].is_array(),
            "{output:?}"
        );
    }
}
