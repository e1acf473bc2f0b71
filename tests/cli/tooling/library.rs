//! `list` and `new`, and how a puzzle and the files that it uses are found.

use crate::run::Folder;

/// A puzzle whose one level has this optimum.
fn counting_to(top: u32) -> String {
    format!(
        "var n: 0..{top}\nmove up when n < {top} {{ n += 1 }}\ngoal n == {top}\nlevel expect cost {top}\n"
    )
}

#[test]
fn list_shows_every_file_of_the_library() {
    let folder = Folder::new();
    let records = folder.run(&["list", "--json"]).records("puzzle");
    let mut listed: Vec<_> = records
        .iter()
        .map(|record| record["name"].as_str().unwrap())
        .collect();
    listed.sort();
    assert_eq!(
        listed,
        super::shipped()
            .iter()
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
    );
    assert!(records.iter().all(|record| {
        record["description"]
            .as_str()
            .unwrap()
            .ends_with(['.', '?'])
    }));
    assert!(
        folder
            .run(&["list"])
            .stdout
            .starts_with("pacman               PacMan")
    );
    let (name, text) = &super::shipped()[0];
    assert_eq!(folder.run(&["list", name]).stdout, *text);
    assert_eq!(
        folder.run(&["list", name, "--json"]).records("puzzle")[0]["text"],
        **text
    );
    assert!(
        folder
            .run(&["list", "sokobn"])
            .stderr
            .contains("did you mean `sokoban`?")
    );
}

#[test]
fn every_starter_passes_its_tests_and_is_formatted() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["new", "plain"]).status, 0);
    for (name, _) in super::shipped() {
        assert_eq!(
            folder
                .run(&["new", &format!("my-{name}"), "--from", &name])
                .status,
            0
        );
    }
    let output = folder.run(&["test", ".", "--deny-warnings", "--json"]);
    assert_eq!(output.status, 0, "{output:?}");
    assert!(output.records("test").len() > super::shipped().len());
    assert_eq!(folder.run(&["fmt", "--check", "."]).status, 0);
}

#[test]
fn a_variant_names_its_base_by_a_relative_path() {
    let folder = Folder::new()
        .with("lib/base.puzzle", counting_to(2))
        .with("games/ice.puzzle", counting_to(3));
    let cases = [
        ("games/a", "lib/base.puzzle", "../lib/base"),
        ("b", "lib/base", "lib/base"),
        ("lib/c.puzzle", "lib/base.puzzle", "base"),
        ("games/base", "lib/base", "../lib/base"),
        ("sokoban", "sokoban", "sokoban"),
    ];
    for (name, base, path) in cases {
        assert_eq!(folder.run(&["new", name, "--from", base]).status, 0);
        let file = format!("{}.puzzle", name.trim_end_matches(".puzzle"));
        assert!(
            folder.read(&file).contains(&format!("\nuse \"{path}\"\n")),
            "{}",
            folder.read(&file)
        );
        assert_eq!(folder.run(&["test", &file]).status, 0);
    }
    // There, `use "ice"` would mean another puzzle.
    assert_eq!(folder.run(&["new", "games/d", "--from", "ice"]).status, 2);
}

#[test]
fn new_never_overwrites_and_writes_nothing_when_it_fails() {
    let folder = Folder::new().with("mine.puzzle", "precious (");
    let refusals: [(&[&str], _, _); 6] = [
        (&["mine"], 1, "already exists"),
        (&["mine.puzzle", "--from", "ice"], 1, "already exists"),
        (&["a", "--from", "mine"], 1, "mine.puzzle:1"),
        (
            &["a", "--from", "pacmen"],
            1,
            "did you mean the shipped puzzle `pacman`?",
        ),
        (&["nowhere/a"], 1, "cannot write"),
        (&["./"], 2, "cannot name a puzzle"),
    ];
    for (arguments, status, message) in refusals {
        let output = folder.run(&[&["new"], arguments].concat());
        assert!(
            output.status == status && output.stderr.contains(message),
            "{output:?}"
        );
    }
    assert_eq!(folder.read("mine.puzzle"), "precious (");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_name_means_the_puzzle_file_here_or_else_the_shipped_one() {
    let folder = Folder::new()
        .with("ice.puzzle", counting_to(9))
        .with("hanoi", "notes")
        .with("bare", counting_to(4));
    let first = |puzzle| {
        folder
            .run(&["solve", puzzle, "--json", "--level", "1"])
            .values()
            .concat()
    };
    assert_eq!(
        ["ice", "ice.puzzle", "hanoi", "bare", "./hanoi"].map(first),
        ["9", "9", "7", "4", ""]
    );
}

#[test]
fn use_looks_beside_the_file_that_says_it() {
    let folder = Folder::new()
        .with("a/top.puzzle", "use \"../b.d/middle\"\nlevel\n")
        .with("b.d/middle", "an input, not a puzzle")
        .with("b.d/middle.puzzle", "use \"hanoi.puzzle\"\nuse \"hanoi\"\n")
        .with("b.d/hanoi.puzzle", counting_to(2))
        .with("a/hanoi.puzzle", counting_to(3))
        .with("hanoi.puzzle", counting_to(4));
    assert_eq!(
        folder.run(&["solve", "a/top.puzzle", "--json"]).values(),
        ["2"]
    );
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a/top.puzzle", folder.path().join("link.puzzle")).unwrap();
        assert_eq!(
            folder.run(&["solve", "link.puzzle", "--json"]).values(),
            ["2"]
        );
    }
}

#[test]
fn a_file_that_cannot_be_read_does_not_give_way_to_the_shipped_puzzle() {
    let folder = Folder::new()
        .with("ice.puzzle", " ".repeat(17 << 20))
        .with("mine.puzzle", "use \"ice\"\n");
    for puzzle in ["ice", "mine"] {
        let output = folder.run(&["check", puzzle]);
        assert_eq!(
            (output.status, output.stderr.contains("cannot read")),
            (1, true),
            "{output:?}"
        );
    }
}

#[test]
fn a_setting_may_be_a_range_or_a_declared_direction() {
    let rules = "directions east, leap = offset(2, 1)\nparam d = east\nparam xs = [1]\nflag done\nmove go { done = true }\n\
                 goal done\nwhen solved print \"{d.x} {xs}\"\nlevel\n";
    assert_eq!(
        crate::run::puzzle("solve", rules, &["--set", "d=leap", "--set", "xs=2..4"]).stdout,
        "2 2 3 4\n"
    );
    assert_eq!(
        crate::run::puzzle("solve", rules, &["--memory-limit", "500"]).status,
        2
    );
}
