//! `daedal verify`.

use super::chosen_level;
use crate::cli::console::{Console, Status};
use crate::cli::flags::{Effort, Subject};
use crate::cli::{Abort, Run};
use daedal::Showing;

/// Replay moves, and say whether they win and how far from the best they are
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal verify pacman --level 1 --moves \"W W E E E E\"
  daedal verify sokoban --level corridor --moves rRR

Exit status: 0 the moves win; 1 they do not; 3 a limit left the best unknown.")]
pub(in crate::cli) struct Verify {
    #[command(flatten)]
    subject: Subject,
    /// The moves, as `solve` prints them
    #[arg(long, allow_hyphen_values = true)]
    moves: String,
    #[command(flatten)]
    effort: Effort,
}

impl Verify {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        if loaded.chosen.len() > 1 {
            let count = loaded.chosen.len();
            return Err(Abort::Usage(format!(
                "there are {count} levels; say with `--level` which these moves are for"
            )));
        }
        loaded.require_levels(&self.subject)?;
        let batch = self.effort.batch(&loaded)?;
        let level = chosen_level(&batch, 0, console)?;
        let verification = (level.verify("--moves", &self.moves, batch.options()))
            .map_err(|error| console.abort(error))?;
        console.raise(match (verification.showing(), verification.reason()) {
            (Showing::Wins | Showing::Unknown, Some(_)) => Status::Unknown,
            (Showing::Wins, None) => Status::Answered,
            _ => Status::Failed,
        });
        if console.json {
            console.record(&verification);
        }
        match verification.misstep() {
            Some(misstep) => console.report(misstep),
            None if console.json => {}
            None => console.print(&verification.to_string()),
        }
        Ok(())
    }
}
