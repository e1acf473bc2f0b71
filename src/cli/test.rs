//! `daedal test`.

use super::console::{Console, Status};
use super::flags::{Effort, Subject};
use super::{Abort, Run};
use super::{load::Loaded, paths};
use crate::allowance::{self, Limit};
use crate::diagnostic::{Sources, Span};
use crate::present::report::{level_title, stop_text};
use crate::solve::{Session, in_order};
use crate::workbench::analysis::{Ruling, examine, never_applied};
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
        let paths = paths::puzzle_paths(&self.paths)
            .map_err(|error| console.abort(&error, &Sources::default()))?;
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
            let session = self.effort.session(&loaded)?;
            self.test_file(&loaded, &session, &mut tally, console);
            if session.is_interrupted() {
                console.raise(Status::Unknown);
                console.remark("interrupted; the tests not yet begun are not counted\n");
                break;
            }
        }
        tally.conclude(console);
        Ok(())
    }

    fn test_file(
        &self,
        loaded: &Loaded,
        session: &Session,
        tally: &mut Tally,
        console: &mut Console,
    ) {
        let rules = &loaded.rules;
        // Levels are not inherited, so theirs is the file under test.
        let is_own = |span: Span| {
            rules
                .levels
                .first()
                .is_some_and(|level| level.span.file == span.file)
        };
        let mut suspects: Vec<usize> = (0..rules.moves.len())
            .filter(|&rule| is_own(rules.moves[rule].span))
            .collect();
        let mut instances = Vec::new();
        let work = |&index: &usize| {
            let instance = {
                let _entered = allowance::enter(Some(session.allowance()));
                loaded.instance(index)
            };
            let examined = instance.and_then(|instance| {
                let examination = examine(session, &instance, &rules.levels[index].claims);
                Ok((examination.map_err(|error| vec![error])?, instance))
            });
            (index, examined)
        };
        in_order(
            &loaded.chosen,
            session.options.threads,
            work,
            |(index, examined)| {
                let level = &rules.levels[index];
                let name = level
                    .name
                    .clone()
                    .unwrap_or_else(|| (index + 1).to_string());
                match examined {
                    Ok((examination, instance)) => {
                        for (ruling, (_, span)) in examination.rulings.iter().zip(&level.claims) {
                            tally.add(Some(ruling), &name, *span, &loaded.sources, console);
                        }
                        suspects.retain(|rule| !examination.applied.contains(rule));
                        instances.push(instance);
                    }
                    Err(errors) => {
                        loaded.report(&errors, console);
                        let limit = errors.iter().find_map(Limit::behind);
                        let ruling = limit.map(|limit| Ruling::Undecided(Some(limit.into())));
                        for (_, span) in &level.claims {
                            tally.add(ruling.as_ref(), &name, *span, &loaded.sources, console);
                        }
                        tally.failed += usize::from(level.claims.is_empty() && limit.is_none());
                    }
                }
                !session.is_interrupted()
            },
        );
        loaded.report(&loaded.errors, console);
        if instances.len() == rules.levels.len() && self.set.is_empty() {
            let warnings = never_applied(session, &instances, suspects);
            loaded.report(&warnings, console);
            tally.failed += usize::from(self.deny_warnings && !warnings.is_empty());
        }
    }
}

impl Tally {
    /// Counts and reports one claim. It has no ruling if an error in its level has been reported.
    fn add(
        &mut self,
        ruling: Option<&Ruling>,
        level: &str,
        claim: Span,
        sources: &Sources,
        console: &mut Console,
    ) {
        let (count, status) = match ruling {
            Some(Ruling::Holds) => (&mut self.passed, "passed"),
            Some(Ruling::Undecided(_)) => (&mut self.undecided, "undecided"),
            Some(Ruling::Fails(_)) | None => (&mut self.failed, "failed"),
        };
        *count += 1;
        let (source, text) = (sources.get(claim.file), sources.text(claim));
        let (line, column) = source.position(claim.start());
        if console.json {
            console.record(&TestRecord {
                level,
                claim: text,
                status,
                file: &source.name,
                line,
                column,
            });
        }
        match ruling {
            Some(Ruling::Fails(failure)) => console.report(failure, sources),
            Some(&Ruling::Undecided(stop)) => {
                let (place, reason) = (format!("{}:{line}:{column}", source.name), stop_text(stop));
                console.remark(&format!(
                    "{place}: {}: `{text}` is undecided: {reason}\n",
                    level_title(level)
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
