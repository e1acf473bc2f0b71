//! `daedal graph`.

use super::folded;
use crate::cli::Run;
use crate::cli::answers::{Agenda, Response};
use crate::cli::console::{Console, Status, escaped_line};
use crate::cli::flags::{Effort, Subject};
use daedal::GraphFormat;
use daedal::wording::level_title;

/// Graphviz takes minutes to lay out much more than this.
const MOST_FOR_DOT: usize = 1_000;
const MOST_FOR_JSON: usize = 20_000;

/// Write each level's state graph as DOT, or as JSON
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal graph river-crossing | dot -Tsvg > river.svg
  daedal graph sokoban --level 2 --fold walk
  daedal graph hanoi --level 2 --json")]
pub(in crate::cli) struct Graph {
    #[command(flatten)]
    subject: Subject,
    /// Draw as one the states that this move leads back and forth between
    #[arg(long, value_name = "MOVE")]
    fold: Vec<String>,
    /// Refuse a graph with more states than this [default: 1000, or 20000 with --json]
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    #[command(flatten)]
    effort: Effort,
}

impl Graph {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        loaded.require_levels(&self.subject)?;
        let batch = self.effort.batch(&loaded)?;
        let fold = folded(&self.fold, loaded.levels.puzzle())?;
        let (format, most) = match console.json {
            true => (GraphFormat::Json, MOST_FOR_JSON),
            false => (GraphFormat::Dot, MOST_FOR_DOT),
        };
        let most = self.max_states.unwrap_or(most);
        Agenda::new(&batch).work_through(console, |turn| {
            let (output, remarks, status) =
                match turn.level.export(format, &fold, most, batch.options()) {
                    Ok(record) if format == GraphFormat::Json => {
                        (escaped_line(record), String::new(), Status::Answered)
                    }
                    Ok(dot) => (dot, String::new(), Status::Answered),
                    Err(error) => {
                        let (title, reason) =
                            (level_title(turn.level.name()), error.reason().ok_or(error)?);
                        (
                            String::new(),
                            format!("{title}: no graph: {reason}\n"),
                            Status::Unknown,
                        )
                    }
                };
            Ok(Response {
                output,
                remarks,
                status,
            })
        });
        Ok(())
    }
}
