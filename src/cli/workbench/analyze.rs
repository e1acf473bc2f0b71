//! `daedal analyze`.

use super::folded;
use crate::cli::Run;
use crate::cli::answers::{Agenda, Response};
use crate::cli::console::{Console, Status, json_line};
use crate::cli::flags::{Effort, Subject};
use daedal::Analysis;
use daedal::wording::printable;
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
    /// Leave this move, such as walking, out of the decisions and the difficulty
    #[arg(long, value_name = "MOVE")]
    fold: Vec<String>,
    #[command(flatten)]
    effort: Effort,
}

impl Analyze {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        loaded.require_levels(&self.subject)?;
        let (batch, json) = (self.effort.batch(&loaded)?, console.json);
        let fold = folded(&self.fold, loaded.levels.puzzle())?;
        let graded = Mutex::new(BTreeMap::new());
        Agenda::new(&batch).work_through(console, |turn| {
            let analysis = turn.level.analyze_folded(&fold, batch.options())?;
            let response = Response {
                output: match (json, self.table) {
                    (true, _) => json_line(&analysis),
                    (_, true) => String::new(),
                    _ => printable(&analysis.to_string()),
                },
                remarks: String::new(),
                status: if analysis.is_complete() {
                    Status::Answered
                } else {
                    Status::Unknown
                },
            };
            if self.table {
                graded
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(turn.index, analysis);
            }
            Ok(response)
        });
        let graded = graded.into_inner().unwrap_or_else(PoisonError::into_inner);
        if !json && !graded.is_empty() {
            console.print(&Analysis::table(graded.values()));
        }
        console.report_all(&Analysis::repetitions(graded.values()));
        Ok(())
    }
}
