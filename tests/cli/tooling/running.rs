//! What happens to a command while it runs: changed files, Ctrl-C and a closed pipe.

use super::EASY_THEN_HARD;
use crate::run::Folder;
#[cfg(unix)]
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// A command with `--json` that is still going. It is ended when this is dropped.
struct Running {
    child: Child,
    records: Receiver<Value>,
}

impl Running {
    fn new(folder: &Folder, arguments: &[&str]) -> Self {
        let mut child = folder
            .command(&[arguments, &["--json", "--threads", "1"]].concat())
            .spawn()
            .unwrap();
        let ((sender, records), stdout) = (channel(), BufReader::new(child.stdout.take().unwrap()));
        std::thread::spawn(move || {
            stdout
                .lines()
                .try_for_each(|line| sender.send(serde_json::from_str(&line.unwrap()).unwrap()))
        });
        Self { child, records }
    }

    /// The next record of a type. The wait is there only to turn a hang into a failure.
    #[track_caller]
    fn next(&self, kind: &str) -> Value {
        let mut records =
            std::iter::from_fn(|| self.records.recv_timeout(Duration::from_secs(120)).ok());
        records.find(|record| record["type"] == kind).unwrap()
    }

    #[cfg(unix)]
    fn send(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
    }

    /// The memory that it holds. Linux need not have `ps`, and other systems have no `/proc`.
    #[cfg(unix)]
    fn resident_kibibytes(&self) -> u64 {
        let id = self.child.id().to_string();
        let text = match std::fs::read_to_string(format!("/proc/{id}/status")) {
            Ok(status) => status.split_once("VmRSS:").unwrap().1.to_owned(),
            Err(_) => {
                let listing = std::process::Command::new("ps")
                    .args(["-o", "rss=", "-p", &id])
                    .output();
                String::from_utf8(listing.unwrap().stdout).unwrap()
            }
        };
        text.split_whitespace().next().unwrap().parse().unwrap()
    }

    #[cfg(unix)]
    fn stop(&mut self, signal: Signal) -> Option<i32> {
        self.send(signal);
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Saves as editors do, so that no run sees half a file.
fn save(folder: &Folder, name: &str, text: &str) {
    let scratch = folder.path().join("scratch");
    std::fs::write(&scratch, text).unwrap();
    std::fs::rename(scratch, folder.path().join(name)).unwrap();
}

#[test]
fn solve_watches_the_puzzle_what_it_uses_and_its_input() {
    let base = "tile floor '.'\ntile exit 'X'\npiece p '@' on floor\nmove walk(d: direction) { step p d }\ngoal p on exit\n";
    let folder = Folder::new()
        .with("top.puzzle", "use \"base\"\n")
        .with("a.txt", "@.X");
    let running = Running::new(&folder, &["solve", "top.puzzle", "a.txt", "--watch"]);
    assert_eq!(running.next("diagnostic")["code"], "E010");
    let changes = [
        ("base.puzzle", base.to_owned(), 2),
        ("a.txt", "@..X".into(), 3),
        (
            "base.puzzle",
            base.replace("direction)", "direction) cost 5"),
            15,
        ),
        ("top.puzzle", "use \"base\"\nminimize moves\n".into(), 3),
    ];
    for (name, text, optimum) in changes {
        save(&folder, name, &text);
        assert_eq!(running.next("change")["file"], name);
        assert_eq!(running.next("answer")["value"], optimum);
    }
}

#[test]
fn test_watches_a_folder_for_new_files() {
    let folder = Folder::new().with("all/a.puzzle", "use \"hanoi\"\nlevel expect cost 7\n");
    let running = Running::new(&folder, &["test", "all", "--watch"]);
    assert_eq!(running.next("summary")["failed"], 0);
    save(
        &folder,
        "all/b.puzzle",
        "use \"hanoi\"\nlevel expect cost 8\n",
    );
    assert_eq!(running.next("summary")["failed"], 1);
    std::fs::remove_file(folder.path().join("all/b.puzzle")).unwrap();
    assert_eq!(running.next("summary")["failed"], 0);
}

#[test]
fn a_change_stops_a_long_search_and_ctrl_c_ends_the_watch() {
    let folder = Folder::new().with("p.puzzle", EASY_THEN_HARD);
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut running = Running::new(&folder, &["solve", "p.puzzle", "--watch"]);
    assert_eq!(running.next("answer")["level"], "easy");
    save(
        &folder,
        "p.puzzle",
        &EASY_THEN_HARD.replace("easy", "changed"),
    );
    running.next("change");
    let answer = running.next("answer");
    assert_eq!([&answer["level"], &answer["status"]], ["changed", "solved"]);
    #[cfg(unix)]
    assert_eq!(running.stop(Signal::SIGINT), Some(130));
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_sigterm_keep_the_answers_so_far() {
    assert_answers_are_kept(Signal::SIGINT);
    assert_answers_are_kept(Signal::SIGTERM);
}

#[cfg(unix)]
fn assert_answers_are_kept(signal: Signal) {
    use std::io::Read;
    let folder = Folder::new().with("p.puzzle", EASY_THEN_HARD);
    let mut running = Running::new(&folder, &["solve", "p.puzzle"]);
    assert_eq!(running.next("answer")["status"], "solved");
    // Only the search of the hard level takes this much more memory, so it is then under way.
    let grown = running.resident_kibibytes() + (16 << 10);
    while running.resident_kibibytes() < grown {
        assert_eq!(running.child.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    assert_eq!(running.stop(signal), Some(3));
    let (mut remarks, rest) = (String::new(), running.records.iter().collect::<Vec<_>>());
    let mut stderr = running.child.stderr.take().unwrap();
    stderr.read_to_string(&mut remarks).unwrap();
    let [hard] = &rest[..] else {
        panic!("{rest:?}")
    };
    assert_eq!(
        [&hard["level"], &hard["status"], &hard["reason"]],
        ["hard", "unknown", "interrupt"]
    );
    assert_eq!(remarks, "interrupted, with 1 level not begun\n");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    // More than a pipe holds.
    let folder = Folder::new().with("a.txt", format!("5000\n{}", "2\nCX\n..\n".repeat(5000)));
    let mut child = folder
        .command(&["solve", "pacman", "a.txt"])
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (&*first, output.status.code(), &output.stderr[..]),
        ("PacMan can escape in 1 moves.", Some(0), &[][..])
    );
}

#[test]
fn levels_from_a_pipe_are_answered_as_they_arrive() {
    use std::io::Write;
    let tiles = "1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n";
    let cases = [
        ("ice", ["S.E\n\n", "S?E\n\n", "S..\n..E\n\n"], [1, 2]),
        (
            "pacman",
            ["3\n2\nCX\n..\n", "2\nC?\n.X\n", "2\nC.\n.X\n"],
            [1, 2],
        ),
        (
            "sokoban",
            ["#@$.#\nTitle: a\n\n", "#@$?.#\n\n", "#@$ .#\n\n"],
            [1, 2],
        ),
        ("sliding-tiles", [tiles, "1 2 3 4 5 6 7\n", tiles], [1, 1]),
    ];
    for (puzzle, [first, broken, last], values) in cases {
        let folder = Folder::new();
        let mut running = Running::new(&folder, &["solve", puzzle, "-", "--stream"]);
        let mut pipe = running.child.stdin.take().unwrap();
        let mut reply = |text: &str, kind| {
            pipe.write_all(text.as_bytes()).unwrap();
            running.next(kind)
        };
        assert_eq!(reply(first, "answer")["value"], values[0], "{puzzle}");
        let line = reply(broken, "diagnostic")["line"].as_u64().unwrap() as usize;
        let lines_before = first.lines().count();
        assert!(
            (1..=broken.lines().count()).contains(&(line - lines_before)),
            "{puzzle}"
        );
        let answer = reply(last, "answer");
        assert_eq!(
            (&answer["number"], &answer["value"]),
            (&3.into(), &values[1].into()),
            "{puzzle}"
        );
        drop(pipe);
        assert_eq!(running.child.wait().unwrap().code(), Some(1), "{puzzle}");
    }
}

#[cfg(unix)]
#[test]
fn a_hang_up_is_ignored_under_nohup() {
    use std::io::Write;
    use std::process::{Command, Stdio};
    let mut child = Command::new("nohup")
        .args([
            env!("CARGO_BIN_EXE_daedal"),
            "solve",
            "ice",
            "-",
            "--stream",
        ])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for number in 1..=3 {
        pipe.write_all(b"S.E\n\n").unwrap();
        assert_eq!(
            lines.next().unwrap().unwrap(),
            format!("level {number}: cost 1: E")
        );
        kill(Pid::from_raw(child.id() as i32), Signal::SIGHUP).unwrap();
    }
    drop(pipe);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn only_the_flag_decides_whether_a_pipe_is_read_whole() {
    let input = "#@$.#\n\nTitle: late\n";
    for (flags, name) in [(&["--json"][..], "late"), (&["--json", "--stream"], "1")] {
        let output = Folder::new().pipe(&[&["solve", "sokoban", "-"], flags].concat(), input);
        assert_eq!(output.records("answer")[0]["level"], name);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn colour_follows_the_stream_that_is_written_to() {
    let shut_in = "use \"sokoban\"\nlevel \"\"\"\n#####\n#$@.#\n#####\n\"\"\"\n";
    let folder = Folder::new().with("p.puzzle", shut_in);
    let terminal = std::fs::File::options()
        .write(true)
        .open("/dev/ptmx")
        .unwrap();
    let has_escapes = |flags: &[&str]| {
        let mut command = folder.command(&[&["solve", "p.puzzle", "--why"], flags].concat());
        command.env("TERM", "xterm").env_remove("NO_COLOR");
        command.stderr(terminal.try_clone().unwrap());
        command.output().unwrap().stdout.contains(&0x1B)
    };
    assert!(has_escapes(&["--color", "always"]));
    assert!(!has_escapes(&[]));
}

#[test]
fn zsh_goes_on_completing_flags_among_the_inputs() {
    let script = Folder::new().run(&["completions", "zsh"]).stdout;
    assert!(script.contains("\n'*:inputs") && !script.contains("\n'*::"));
}
