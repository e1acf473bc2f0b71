//! Keeps one cause in an input from giving a report for each level.

use daedal::wording::plural;
use daedal::{Place, Report};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::hash_map::Entry;

/// The codes of mistakes in an input or a level begin so.
const INPUT_CODES: &str = "E04";
/// How many lines a summary names for one cause.
const MOST_LINES: usize = 8;

#[derive(Default)]
pub(super) struct Repeats {
    /// The message and the places of each mistake that some level has been given.
    given: FxHashSet<String>,
    /// The index in `causes` for each code, help, input file and rule.
    indices: FxHashMap<String, usize>,
    causes: Vec<Cause>,
}

/// A report that was shown, and the later ones like it.
struct Cause {
    first: String,
    count: usize,
    lines: Vec<usize>,
}

impl Repeats {
    /// Whether this very report has not come before.
    pub fn is_new(&mut self, report: &Report) -> bool {
        let places: Vec<String> = report
            .labels()
            .iter()
            .map(|&(place, _)| name(place))
            .collect();
        self.given
            .insert(format!("{} {places:?}", report.message()))
    }

    /// Counts a mistake in an input. Says whether one with the same cause has been shown: the same
    /// rule refused it, with the same advice.
    pub fn absorb(&mut self, report: &Report) -> bool {
        let Some(place) = report
            .place()
            .filter(|_| report.code().starts_with(INPUT_CODES))
        else {
            return false;
        };
        let labels = report.labels();
        let rule = labels.iter().find(|(other, _)| other.file != place.file);
        let cause = match rule {
            // Each unknown symbol is a cause of its own.
            Some(&(rule, _)) if report.code() != "E040" => name(rule),
            _ => report.message().into(),
        };
        let key = format!(
            "{} {:?} {} {cause}",
            report.code(),
            report.help(),
            place.file
        );
        match self.indices.entry(key) {
            Entry::Vacant(entry) => {
                entry.insert(self.causes.len());
                let first = format!("the {} at {}", report.code(), name(place));
                self.causes.push(Cause {
                    first,
                    count: 0,
                    lines: Vec::new(),
                });
                false
            }
            Entry::Occupied(entry) => {
                let cause = &mut self.causes[*entry.get()];
                cause.count += 1;
                if cause.lines.len() <= MOST_LINES && cause.lines.last() != Some(&place.line) {
                    cause.lines.push(place.line);
                }
                true
            }
        }
    }

    /// A line for each cause that came again.
    pub fn summary(&self) -> String {
        let line = |Cause {
                        first,
                        count,
                        lines,
                    }: &Cause| {
            let mut named: Vec<String> = lines
                .iter()
                .take(MOST_LINES)
                .map(usize::to_string)
                .collect();
            named.extend((lines.len() > MOST_LINES).then(|| "…".into()));
            let noun = if lines.len() == 1 { "line" } else { "lines" };
            let (count, named) = (plural(*count, "more mistake"), named.join(", "));
            format!("… and {count} like {first}, on {noun} {named}; `--json` lists them all\n")
        };
        self.causes
            .iter()
            .filter(|cause| cause.count > 0)
            .map(line)
            .collect()
    }
}

fn name(place: Place) -> String {
    format!("{}:{}:{}", place.file, place.line, place.column)
}
