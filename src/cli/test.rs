//! `daedal test`.

use super::console::{Console, Status};
use super::flags::{Effort, Subject};
use super::{Abort, Run, paths};
use daedal::wording::level_title;
use daedal::{Batch, Expectation, Ruling, Tested};
use serde::Serialize;

/// Run the `expect` clauses in files and folders
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal test mine.puzzle
  daedal test puzzles --deny-warnings --time-limit 10s")]
pub(super) struct Test {
    /// Puzzle files, folders of them, or names of shipped puzzles
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<String>,
    /// Give a `param` another value
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Test only these levels: a number, a range such as 1-90, a list such as 1,4, or a name
    #[arg(long, value_name = "LEVELS")]
    level: Vec<String>,
    /// Fail if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    effort: Effort,
}

/// How many claims have gone each way. A broken file, or a broken level with no claim, fails once.
#[derive(Default, Serialize)]
#[serde(tag = "type", rename = "summary")]
struct Tally {
    passed: usize,
    failed: usize,
    undecided: usize,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "test")]
struct TestRecord<'a> {
    level: &'a str,
    claim: &'a str,
    status: &'static str,
    file: &'a str,
    line: usize,
    column: usize,
}

impl Test {
    pub fn run(&self, console: &mut Console) -> Run {
        let paths = paths::puzzle_paths(&self.paths).map_err(|error| console.abort(error))?;
        let mut tally = Tally::default();
        for path in paths {
            let (set, level) = (self.set.clone(), self.level.clone());
            let subject = Subject {
                set,
                level,
                deny_warnings: self.deny_warnings,
                ..Subject::file(&path)
            };
            let loaded = match subject.load(console) {
                Ok(loaded) => loaded,
                Err(Abort::Usage(message)) => {
                    return Err(Abort::Usage(format!("{path}: {message}")));
                }
                Err(Abort::Reported) => {
                    tally.failed += 1;
                    continue;
                }
            };
            let batch = self.effort.batch(&loaded)?;
            self.test_file(&batch, &mut tally, console);
            if batch.is_cancelled() {
                console.raise(Status::Unknown);
                console.remark("interrupted; the tests not yet begun are not counted\n");
                break;
            }
        }
        tally.conclude(console);
        Ok(())
    }

    fn test_file(&self, batch: &Batch, tally: &mut Tally, console: &mut Console) {
        let warnings = batch.test(|level| {
            if let Some(error) = &level.error {
                console.report_all(error.reports());
                tally.failed +=
                    usize::from(level.expectations.is_empty() && error.reason().is_none());
            }
            for claim in &level.expectations {
                tally.add(claim, &level, console);
            }
        });
        console.report_all(&batch.collection().reports());
        console.report_all(&warnings);
        tally.failed += usize::from(self.deny_warnings && !warnings.is_empty());
    }
}

impl Tally {
    /// Counts and reports one claim. An error in its level has been reported already.
    fn add(&mut self, claim: &Expectation, level: &Tested, console: &mut Console) {
        let (count, status) = match claim.ruling() {
            Ruling::Passed => (&mut self.passed, "passed"),
            Ruling::Undecided => (&mut self.undecided, "undecided"),
            Ruling::Failed(_) => (&mut self.failed, "failed"),
        };
        *count += 1;
        let (place, text) = (claim.place(), claim.text());
        let (file, line, column) = (place.file, place.line, place.column);
        if console.json {
            console.record(&TestRecord {
                level: &level.name,
                claim: text,
                status,
                file,
                line,
                column,
            });
        }
        match claim.ruling() {
            Ruling::Failed(failure) if level.error.is_none() => console.report(failure),
            Ruling::Undecided => {
                let reason = claim
                    .reason()
                    .map_or("a limit was reached".into(), |reason| reason.to_string());
                let title = level_title(&level.name);
                console.remark(&format!(
                    "{file}:{line}:{column}: {title}: `{text}` is undecided: {reason}\n"
                ));
            }
            _ => {}
        }
    }

    fn conclude(&self, console: &mut Console) {
        let Self {
            passed,
            failed,
            undecided,
        } = *self;
        console.raise(match (failed, undecided) {
            (0, 0) => Status::Answered,
            (0, _) => Status::Unknown,
            _ => Status::Failed,
        });
        if console.json {
            console.record(self);
        } else {
            let rest = if undecided > 0 {
                format!(", {undecided} undecided")
            } else {
                String::new()
            };
            console.print(&format!("{passed} passed, {failed} failed{rest}\n"));
        }
    }
}
