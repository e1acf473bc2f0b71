//! `solve --resume`: which levels an earlier run has settled.

use super::flags::Subject;
use super::load::Loaded;
use crate::diagnostic::{Code, Diagnostic};
use crate::files::unreadable;
use crate::model::level::{Board, Level};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{BufRead, BufReader};
use std::sync::{Arc, Mutex, PoisonError};
use xxhash_rust::xxh3::Xxh3Default;

/// It begins each fingerprint, and changes whenever the way of making them does.
const VERSION: &str = "1:";

/// Tells what question an answer is to: the text of the rules, the level, and its parameters.
pub(super) struct Fingerprints {
    rules: u64,
    /// The last board and its hash, since many levels may share a large one.
    last_board: Mutex<Option<(Arc<Board>, u64)>>,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Fingerprints {
    pub fn new(loaded: &Loaded, subject: &Subject) -> Self {
        let mut texts: Vec<&str> = loaded.sources.iter().map(|source| &*source.text).collect();
        texts.truncate(texts.len() - subject.inputs.len());
        Self {
            rules: hash(texts),
            last_board: Mutex::default(),
        }
    }

    pub fn of(&self, level: &Level) -> String {
        let mut last = self
            .last_board
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(board, _)| !Arc::ptr_eq(board, &level.board));
        let (_, board) = last.get_or_insert_with(|| (Arc::clone(&level.board), hash(&level.board)));
        let whole = hash((self.rules, *board, &level.pieces, &level.constants));
        format!("{VERSION}{whole:016x}")
    }
}

/// What matters here of any record.
#[derive(Deserialize)]
struct Record {
    #[serde(rename = "type")]
    kind: String,
    number: Option<usize>,
    status: Option<String>,
    fingerprint: Option<String>,
}

/// The indices of the levels that the file at `path` has a proved answer for.
pub(super) fn settled(
    path: &str,
    loaded: &Loaded,
    fingerprints: &Fingerprints,
) -> Result<BTreeSet<usize>, Diagnostic> {
    let refusal = |line: usize, why: String| {
        Diagnostic::new(
            Code::Unreadable,
            format!("cannot resume from `{path}`: line {line} {why}"),
        )
        .help("it must come from `solve --json` with the same puzzle, input and `--set`")
    };
    let file = File::open(path).map_err(|error| unreadable(path, &error))?;
    let mut settled = BTreeSet::new();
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
        let Some(written) = record.fingerprint.filter(|own| own.starts_with(VERSION)) else {
            return Err(refusal(
                line,
                "has no fingerprint that this version knows".into(),
            ));
        };
        let index = number
            .checked_sub(1)
            .filter(|&index| index < loaded.entries.len());
        let level = index.and_then(|index| loaded.entries.get(index).ok());
        if level.is_none_or(|level| fingerprints.of(&level) != written) {
            return Err(refusal(
                line,
                format!("answers level {number} of other rules or another input"),
            ));
        }
        if is_settled {
            settled.insert(number - 1);
        }
    }
    match first_other_line.filter(|_| !has_answers) {
        Some(line) => Err(refusal(line, "is not a JSON record".into())),
        None => Ok(settled),
    }
}
