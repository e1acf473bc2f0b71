//! From source text to the program's output.

#![allow(dead_code)]

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// An empty folder to run the program in.
pub struct Folder(tempfile::TempDir);

#[derive(Debug, PartialEq, Eq)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// The program with every stream piped, not yet started.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_daedal"));
        command.args(arguments).current_dir(self.path());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &[&str], stdin: impl AsRef<[u8]>) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        // The program may end without reading.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// Runs `daedal COMMAND p.puzzle FLAGS…` on a puzzle with this text.
pub fn puzzle(command: &str, text: &str, flags: &[&str]) -> Output {
    Folder::new()
        .with("p.puzzle", text)
        .run(&[&[command, "p.puzzle"], flags].concat())
}

impl Output {
    /// The JSON records of one type.
    pub fn records(&self, kind: &str) -> Vec<serde_json::Value> {
        let records = self
            .stdout
            .lines()
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        records.filter(|record| record["type"] == kind).collect()
    }

    /// Each level's optimum, or else its status.
    pub fn values(&self) -> Vec<String> {
        let value = |answer: &serde_json::Value| match &answer["value"] {
            serde_json::Value::Null => answer["status"].as_str().unwrap().to_owned(),
            value => value.to_string(),
        };
        self.records("answer").iter().map(value).collect()
    }
}
