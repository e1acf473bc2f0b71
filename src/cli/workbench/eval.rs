//! `daedal eval`.

use crate::cli::console::Console;
use crate::cli::flags::Subject;
use crate::cli::{Abort, Run};
use daedal::Options;
use daedal::wording::level_title;
use serde::Serialize;

/// Print the value of an expression, a definition or a table, at the start or after some moves
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal eval pacman --expr \"steps from pacman to exit otherwise 99\"
  daedal eval sokoban --level corridor --moves rR --expr \"[p.cell for p in piece]\"")]
pub(in crate::cli) struct Eval {
    #[command(flatten)]
    subject: Subject,
    /// An expression, written as in a rule; or the name of an array or a table
    #[arg(long, allow_hyphen_values = true)]
    expr: String,
    /// Make these moves first, written as `solve` prints them
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "evaluation")]
struct Evaluation<'a> {
    level: &'a str,
    number: usize,
    text: &'a str,
}

impl Eval {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        let count = loaded.chosen.len();
        if count > 1 && self.moves.is_some() {
            return Err(Abort::Usage(format!(
                "there are {count} levels; say with `--level` which these moves are for"
            )));
        }
        loaded.require_levels(&self.subject)?;
        let batch = loaded
            .levels
            .batch(loaded.chosen.clone(), Options::default());
        for &index in batch.indices() {
            let moves = self.moves.as_deref().unwrap_or_default();
            let evaluated = batch
                .level(index)
                .and_then(|level| Ok((level.evaluate(&self.expr, moves)?, level)));
            let (text, level) = evaluated.map_err(|error| console.abort(error))?;
            match count {
                _ if console.json => console.record(&Evaluation {
                    level: level.name(),
                    number: index + 1,
                    text: &text,
                }),
                1 => console.print(&format!("{text}\n")),
                _ => {
                    let gap = if text.contains('\n') { '\n' } else { ' ' };
                    console.print(&format!("{}:{gap}{text}\n", level_title(level.name())));
                }
            }
        }
        console.report_all(&batch.collection().reports());
        Ok(())
    }
}
