//! `daedal analyze`.

use crate::cli::Run;
use crate::cli::answers::{Answer, answer_each};
use crate::cli::console::{Console, Status, json_line};
use crate::cli::flags::{Effort, Subject};
use crate::diagnostic::{Code, Diagnostic, Span, printable};
use crate::present::report::{Row, level_title, survey_record, survey_text, table};
use crate::workbench::analysis::{Explored, Likeness, Survey};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// Count states, dead ends and best solutions, and say which mechanics a level needs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal analyze pacman
  daedal analyze sokoban pack.xsb --table
  daedal analyze sokoban levels.xsb --level 3 --memory-limit 1G --json")]
pub(in crate::cli) struct Analyze {
    #[command(flatten)]
    subject: Subject,
    /// Grade the levels, one to a row, and warn of those that repeat another
    #[arg(long)]
    table: bool,
    #[command(flatten)]
    effort: Effort,
}

/// What `--table` keeps of a level until all have been analysed.
struct Graded {
    title: String,
    span: Span,
    row: Row,
    likeness: Option<Likeness>,
}

impl Analyze {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        loaded.require_levels(&self.subject)?;
        let (session, json) = (self.effort.session(&loaded)?, console.json);
        let graded = Mutex::new(BTreeMap::new());
        answer_each(&loaded, &session, console, |instance| {
            let survey = Survey::new(&Explored::new(&session, instance, usize::MAX)?)?;
            if self.table {
                let level = Graded {
                    title: level_title(&instance.level.name),
                    span: instance.level.span,
                    row: Row::new(instance, &survey),
                    likeness: Likeness::new(instance, &survey),
                };
                let mut graded = graded.lock().unwrap_or_else(PoisonError::into_inner);
                graded.insert(instance.level.number, level);
            }
            Ok(Answer {
                output: if json {
                    json_line(&survey_record(instance, &survey))
                } else if self.table {
                    String::new()
                } else {
                    printable(&survey_text(instance, &survey))
                },
                remarks: String::new(),
                status: if survey.stop.is_some() {
                    Status::Unknown
                } else {
                    Status::Answered
                },
            })
        });
        let graded = graded.into_inner().unwrap_or_else(PoisonError::into_inner);
        if !json && !graded.is_empty() {
            console.print(&table(graded.values().map(|level| &level.row)));
        }
        loaded.report(&repeats(graded.values()), console);
        Ok(())
    }
}

/// A warning for each level that is like an earlier one.
fn repeats<'a>(levels: impl Iterator<Item = &'a Graded>) -> Vec<Diagnostic> {
    let mut firsts = FxHashMap::default();
    let warning = |level: &'a Graded| {
        let first: &Graded = firsts.entry(level.likeness.as_ref()?).or_insert(level);
        let message = format!("{} repeats {}", level.title, first.title);
        let warning = Diagnostic::new(Code::RepeatedLevel, message)
            .label(level.span, "the same grid, perhaps turned or reflected")
            .label(first.span, "first seen here")
            .help("their figures are the same too; take one out, or change it");
        (!std::ptr::eq(first, level)).then_some(warning)
    };
    levels.filter_map(warning).collect()
}
