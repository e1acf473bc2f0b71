//! The limits hold outside the search too, and reaching one costs no other level its answer.

use crate::run::{Folder, Output, puzzle};

/// A move of hundreds of megabytes, in the second of three levels.
const LARGE_MOVE: &str = "param size = 1\nvar n: 0..1\ngoal n == 1\n\
    move up { let s = [i + n for i in 1..size]; n = min(s.size, 1) }\n\
    level\nlevel with size = 30000000\nlevel\n";
/// A move of many seconds.
const LONG_MOVE: &str = "var n: 0..99\ngoal n == 1\n\
    move up(i: 2..99) { repeat 60000000 { n = (n + i) % 100 }; n = i }\nlevel\n";

fn reasons(output: &Output) -> Vec<String> {
    let answers = output.records("answer");
    let reasons = answers
        .iter()
        .filter_map(|answer| answer["reason"].as_str());
    reasons.map(String::from).collect()
}

#[test]
fn one_long_move_stops_at_either_limit() {
    for (text, limit, values, reason) in [
        (
            LONG_MOVE,
            ["--time-limit", "300ms"],
            &["unknown"][..],
            "time",
        ),
        (
            LARGE_MOVE,
            ["--memory-limit", "4M"],
            &["1", "unknown", "1"],
            "memory",
        ),
    ] {
        for engine in ["reference", "compiled"] {
            let output = puzzle(
                "solve",
                text,
                &[&["--json", "--engine", engine][..], &limit].concat(),
            );
            assert_eq!(output.values(), values, "{output:?}");
            assert_eq!((output.status, reasons(&output)), (3, vec![reason.into()]));
        }
    }
}

#[test]
fn a_level_that_is_stopped_while_it_is_set_up_is_unknown() {
    let text = "param rounds = 1\nvar n: 0..1\nstart { let s = [i + n for i in 1..rounds]; n = s[0] - 1 }\nmove up { n = 1 }\ngoal n == 1\n\
        level with rounds = 30000000 expect cost 1\nlevel expect cost 1\n";
    let output = puzzle("solve", text, &["--json", "--memory-limit", "4M"]);
    assert_eq!(
        (output.status, output.values()),
        (3, vec!["unknown".into(), "1".into()])
    );
    assert_eq!(output.records("diagnostic")[0]["code"], "E090");

    let output = puzzle("test", text, &["--memory-limit", "4M"]);
    assert_eq!(
        (output.status, &*output.stdout),
        (3, "1 passed, 0 failed, 1 undecided\n")
    );
}

/// Runs a shell's `set_up`, and then the program.
#[cfg(unix)]
pub fn after(set_up: &str, folder: &Folder, arguments: &str) -> Output {
    let script = format!("{set_up}; exec \"$0\" {arguments}");
    let output = std::process::Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_daedal")])
        .current_dir(folder.path())
        .output()
        .unwrap();
    Output {
        status: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_the_process_outranks_a_larger_flag() {
    let wide = "param top = 0\nvar a[0..199]: 0..9\nmove up(i: 0..199) when a[i] < 9 { a[i] += 1 }\n\
        goal (sum i in 0..199: a[i] * a[199 - i]) == top\nlevel with top = -1\nlevel\n";
    let arguments = "solve p.puzzle --json --threads 1 --algorithm bfs --memory-limit 1T";
    for limit in ["ulimit -d 80000", "ulimit -v 200000"] {
        let output = after(limit, &Folder::new().with("p.puzzle", wide), arguments);
        assert_eq!(output.values(), ["unknown", "0"], "{limit}: {output:?}");
        assert_eq!(
            (output.status, reasons(&output)),
            (3, vec!["memory".into()])
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn reading_that_outgrows_the_memory_ends_with_a_report() {
    let text = "tile floor '.'\nflag done\nmove finish { done = true }\ngoal done\n\
        input { read side: int; grid side by side of '.'; level }\n";
    let folder = Folder::new()
        .with("p.puzzle", text)
        .with("a.txt", "20000\n");
    for (set_up, arguments) in [
        ("true", "solve p.puzzle a.txt --memory-limit 20M"),
        ("ulimit -d 80000", "solve p.puzzle a.txt"),
        ("ulimit -d 80000", "check p.puzzle a.txt"),
    ] {
        let output = after(set_up, &folder, arguments);
        assert!(
            output.status == 3 && output.stderr.contains("E090"),
            "{arguments}: {output:?}"
        );
    }
}

#[test]
fn easy_queries_on_a_large_map_build_no_shared_tables() {
    let text = "use \"octile\"\nreplace input {\n  read side: int, queries: int\n  grid side by side of '.'\n  \
        read start_x: int, start_y: int, goal_x: int, goal_y: int\n  repeat queries { level }\n}\n";
    let folder = Folder::new().with("p.puzzle", text);
    for (input, flags) in [
        ("200 4000 5 5 45 5", &["--level", "1"][..]),
        ("200 20 5 5 7 5", &[]),
    ] {
        let output = folder.pipe(
            &[&["solve", "p.puzzle", "-", "--json"], flags].concat(),
            input,
        );
        assert_eq!(output.status, 0, "{output:?}");
        assert_ne!(output.records("answer")[0]["stats"]["form"], "tabled");
    }
}

#[test]
fn certify_audits_every_stored_state() {
    let text = "var n: 0..999\nmove up when n < 500 { n += 1 }\ngoal n == 777\nlevel\n";
    for (flags, audited) in [(&["--json"][..], 8), (&["--json", "--certify"], 501)] {
        let answer = &puzzle("solve", text, flags).records("answer")[0];
        assert_eq!(answer["status"], "unsolvable");
        assert_eq!(answer["stats"]["audited"], audited);
    }
}
