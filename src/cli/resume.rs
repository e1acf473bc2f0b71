//! `solve --resume`: which levels an earlier run has settled.

use crate::files::unreadable;
use daedal::{Collection, Recognition, Report};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

/// What matters here of any record.
#[derive(Deserialize)]
struct Record {
    #[serde(rename = "type")]
    kind: String,
    number: Option<usize>,
    status: Option<String>,
    fingerprint: Option<String>,
}

/// The indices of the levels that an earlier run has proved answers for.
#[derive(Default)]
pub(super) struct Progress {
    pub settled: BTreeSet<usize>,
    /// Those whose answers rest on a shipped puzzle that has changed since.
    pub outdated: BTreeSet<usize>,
}

pub(super) fn read(path: &str, levels: &Collection) -> Result<Progress, Report> {
    let refusal = |line: usize, why: String| {
        let message = format!("cannot resume from `{path}`: line {line} {why}");
        Report::file(io::ErrorKind::InvalidData, message)
            .with_help("it must come from `solve --json` with the same puzzle, input and `--set`")
    };
    let file = File::open(path).map_err(|error| unreadable(path, &error))?;
    let mut progress = Progress::default();
    let mut first_other_line = None;
    let mut has_answers = false;
    for (line, bytes) in (1..).zip(BufReader::new(file).split(b'\n')) {
        let bytes = bytes.map_err(|error| unreadable(path, &error))?;
        let record = match serde_json::from_slice::<Record>(&bytes) {
            Ok(record) if record.kind == "answer" => record,
            Ok(_) => continue,
            // A run that was killed may have left half a record. Its level is solved again.
            Err(_) if bytes.starts_with(b"{") || bytes.trim_ascii().is_empty() => continue,
            // Standard error may have gone to the same file.
            Err(_) => {
                first_other_line.get_or_insert(line);
                continue;
            }
        };
        has_answers = true;
        let is_settled = matches!(record.status.as_deref(), Some("solved" | "unsolvable"));
        if !is_settled && record.fingerprint.is_none() {
            continue;
        }
        let number = record.number.unwrap_or(0);
        let index = number.wrapping_sub(1);
        let indices = match levels.recognize(index, &record.fingerprint.unwrap_or_default()) {
            Recognition::Same => &mut progress.settled,
            Recognition::Outdated => &mut progress.outdated,
            Recognition::Different => {
                let why = format!("answers level {number} of other rules or another input");
                return Err(refusal(line, why));
            }
            _ => {
                return Err(refusal(
                    line,
                    "has no fingerprint that this version knows".into(),
                ));
            }
        };
        indices.extend(is_settled.then_some(index));
    }
    match first_other_line.filter(|_| !has_answers) {
        Some(line) => Err(refusal(line, "is not a JSON record".into())),
        None => {
            // If the file cannot be written, nothing is being appended to it either.
            let _ = end_last_line(path);
            Ok(progress)
        }
    }
}

/// Ends a line that a killed run has left open, so that a record appended to it is not lost with it.
fn end_last_line(path: &str) -> io::Result<()> {
    if !std::fs::metadata(path)?.is_file() {
        return Ok(());
    }
    let (mut file, mut last) = (File::open(path)?, [0]);
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    match last {
        [b'\n'] => Ok(()),
        _ => File::options().append(true).open(path)?.write_all(b"\n"),
    }
}
