//! Each limit of `docs/limits.md` is refused with one clear error.

use super::{BASE, check, damaged};
use crate::run::{Folder, Output, puzzle};

/// `count` copies of `pattern`, with `N` standing for each one's number and `M` for the next.
fn numbered(pattern: &str, count: usize) -> String {
    (0..count)
        .map(|n| {
            pattern
                .replace('N', &n.to_string())
                .replace('M', &(n + 1).to_string())
        })
        .collect()
}

#[track_caller]
fn assert_refused(output: Output, code: &str, words: &str) {
    let reports = output.records("diagnostic");
    let codes: Vec<&str> = reports
        .iter()
        .map(|report| report["code"].as_str().unwrap())
        .collect();
    assert_eq!((output.status, codes), (1, vec![code]), "{}", output.stderr);
    assert!(reports[0].to_string().contains(words), "{}", reports[0]);
}

fn never(condition: &str) -> Output {
    check(&damaged("", &format!("never {condition}")))
}

#[test]
fn depth() {
    assert_refused(
        never(&format!(
            "{}true{}",
            "(".repeat(100_000),
            ")".repeat(100_000)
        )),
        "E005",
        "more than 64",
    );
    assert_refused(
        never(&format!("{}true", "not ".repeat(100_000))),
        "E005",
        "more than 256",
    );
    assert_refused(
        never(&format!("{}1 > 0", "-".repeat(100_000))),
        "E005",
        "more than 256",
    );
    assert_refused(
        never(&format!("0{} > 0", " + 1".repeat(300))),
        "E005",
        "more than 256",
    );
    assert_refused(
        never(&format!("hero{} == none", ".cell".repeat(5000))),
        "E005",
        "more than 256",
    );
    assert_refused(
        never(&format!("{}true", "if true then true else ".repeat(5000))),
        "E005",
        "more than 256",
    );
    assert_refused(
        check(&damaged("{cost}", &format!("{{{}}}", "(".repeat(50_000)))),
        "E005",
        "more than",
    );
    assert_eq!(
        never(&format!(
            "{}fuel{}{} == 300",
            "(".repeat(60),
            ")".repeat(60),
            " + fuel".repeat(200)
        ))
        .status,
        0
    );
}

#[test]
fn length() {
    assert_refused(
        never(&format!("0{} > 0", " + 1".repeat(1_000_000))),
        "E005",
        "limit of 200000",
    );
    assert_refused(check(&damaged("", &" ".repeat(16 << 20))), "E005", "16 MiB");
    assert_refused(
        Folder::new().pipe(&["check", "ice", "-", "--json"], "\n".repeat((1 << 25) + 1)),
        "E005",
        "lines",
    );
    let line = "x".repeat(1 << 20);
    assert_refused(check(&damaged("", &line)), "E001", "unexpected `xxx");
    assert_refused(never(&line), "E020", "no name `xxx");
    assert_refused(
        Folder::new().pipe(&["check", "ice", "-", "--json"], ".".repeat(1 << 20)),
        "E005",
        "250000 cells",
    );
    let report = Folder::new()
        .pipe(
            &["check", "rush-hour", "-"],
            format!("{}?", " ".repeat(1 << 20)),
        )
        .stderr;
    assert!(
        report.contains("<stdin>:1:1048577") && report.len() < 2000,
        "{report}"
    );
}

#[test]
fn a_binary_file() {
    let mut random = fastrand::Rng::with_seed(1);
    let folder = Folder::new().with(
        "noise",
        (0..100_000).map(|_| random.u8(..)).collect::<Vec<_>>(),
    );
    assert_refused(folder.run(&["check", "noise", "--json"]), "E006", "text");
    assert_refused(
        folder.run(&["check", "ice", "noise", "--json"]),
        "E006",
        "text",
    );
}

#[test]
fn chains() {
    let (forwards, backwards) = (
        numbered("def dN = dM\n", 100),
        numbered("def dM = dN\n", 100),
    );
    assert_refused(
        check(&damaged("", &format!("{forwards}def d100 = 1"))),
        "E005",
        "each need the next",
    );
    assert_refused(
        check(&damaged("", &format!("def d0 = 1\n{backwards}"))),
        "E005",
        "each need the next",
    );
    let files = (0..70).fold(Folder::new(), |folder, n| {
        folder.with(&format!("f{n}.puzzle"), format!("use \"f{}\"", n + 1))
    });
    assert_refused(
        files.run(&["check", "f0.puzzle", "--json"]),
        "E005",
        "each `use` the next",
    );
}

#[test]
fn names() {
    assert_refused(
        check(&damaged("", &numbered("flag fN\n", 4100))),
        "E005",
        "too many declarations",
    );
    assert_refused(
        check(&damaged(
            "",
            &format!("enum e {{ {} }}", numbered("mN, ", 4100)),
        )),
        "E005",
        "too many names",
    );
    assert_refused(
        check(&damaged(
            "",
            &format!("tile t {}99999", numbered("N, ", 4100)),
        )),
        "E005",
        "symbols",
    );
    assert_refused(
        check(&damaged(
            "",
            &format!("start {{\n{}}}", numbered("let vN = 1\n", 4100)),
        )),
        "E005",
        "local names",
    );
    assert_refused(
        check(&damaged(
            "",
            &format!("move m({}z: bool) {{}}", numbered("pN: bool, ", 70)),
        )),
        "E005",
        "parameters",
    );
    let counters = "after move { a += 1; b += 1; c += 1 }\nminimize a, b, c, moves, cost";
    assert_refused(check(&damaged("", counters)), "E005", "objectives");
}

#[test]
fn the_size_of_a_level() {
    let level = |declarations: &str| check(&damaged("", declarations));
    assert_refused(level("grid 250001 by 1\nlevel"), "E005", "too large");
    assert_refused(level("grid 30000 by 30000\nlevel"), "E005", "too large");
    assert_refused(
        level("var a[1..70000]: bool\nafter move { a[1] = a[2] }"),
        "E005",
        "limit of 65536",
    );
    assert_refused(
        level("var a[1..2000]: 0..999\nafter move { a[1] = a[2] }"),
        "E005",
        "bits",
    );
    assert_refused(
        level("move m(a: 1..2000, b: 1..2000) when a < b {}"),
        "E005",
        "limit of 1048576",
    );
    assert_refused(
        level("check all n in 1..99999999: n > 0 else \"no\""),
        "E005",
        "smaller range",
    );
}

#[test]
fn hooks_that_never_stop() {
    let text = BASE
        .replace(
            "tile floor '.'",
            "tile floor '.' on enter { step it -heading }",
        )
        .replace("#@.CAX#", "C.#X");
    assert_refused(puzzle("solve", &text, &["--json"]), "E063", "never stop");
}

#[test]
fn only_so_many_reports_are_drawn() {
    let levels: String = ('一'..)
        .take(150)
        .map(|symbol| format!("S{symbol}E\n\n"))
        .collect();
    let output = Folder::new().pipe(&["check", "ice", "-"], levels);
    assert_eq!(output.stderr.matches("error[E040]").count(), 100);
    assert!(output.stderr.contains("and 50 more"));
}

#[test]
fn the_size_of_an_input() {
    let folder = Folder::new().with("crates.txt", format!("#@{}", "$".repeat(70_000)));
    assert_refused(
        folder.run(&["check", "sokoban", "crates.txt", "--json"]),
        "E005",
        "too many pieces",
    );
    std::fs::File::create(folder.path().join("huge.txt"))
        .unwrap()
        .set_len((1 << 30) + 1)
        .unwrap();
    assert_refused(
        folder.run(&["check", "ice", "huge.txt", "--json"]),
        "E005",
        "1024 MiB",
    );
}

#[test]
#[ignore = "reaching these limits takes seconds each, and a gigabyte of memory"]
fn the_largest_limits() {
    let doubled = format!(
        "def d0 = fuel\n{}never d60 < 0",
        numbered("def dM = dN + dN\n", 60)
    );
    assert_refused(check(&damaged("", &doubled)), "E063", "steps in one move");
    let wordy = format!(
        "def d0 = \"{}\"\n{}",
        "x".repeat(100_000),
        numbered("def dM = \"{dN}{dN}\"\n", 13)
    );
    let output = puzzle("solve", &(damaged("\"{cost} moves\"", "d13") + &wordy), &[]);
    assert!(
        output
            .stderr
            .starts_with("error[E005]: this text is too long"),
        "{}",
        &output.stderr[..200]
    );
    let crates = format!("#{}\n", "$".repeat(4200)).repeat(1000);
    assert_refused(
        Folder::new().pipe(&["check", "sokoban", "-", "--json"], crates),
        "E005",
        "counted tiles",
    );
    let endless =
        "flag lit\nmove light { lit = true }\ngoal lit\ninput { read n: int; repeat n { level } }";
    let arguments = ["check", "p.puzzle", "-", "--json", "--level", "1"];
    assert_refused(
        Folder::new()
            .with("p.puzzle", endless)
            .pipe(&arguments, "4000001"),
        "E005",
        "4000000 levels",
    );
}

#[test]
fn too_many_levels_are_refused_before_any_is_answered() {
    let output = Folder::new()
        .with("many.txt", "SE\n\n".repeat(4_000_001))
        .run(&["solve", "ice", "many.txt", "--json"]);
    assert_eq!(output.values(), [""; 0]);
    assert_refused(output, "E005", "4000000 levels");
}
