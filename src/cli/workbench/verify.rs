//! `daedal verify`.

use super::chosen_level;
use crate::cli::console::{Console, Status};
use crate::cli::flags::{Effort, Subject};
use crate::cli::{Abort, Run};
use daedal::{Error, Level, Showing, TracedTurn};
use serde::Serialize;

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
    /// Tell each turn as it happens: steps, hooks, assignments, and each `try` that is taken back
    #[arg(long)]
    trace: bool,
    /// Draw the board after each move
    #[arg(long)]
    show: bool,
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
        if self.trace || self.show {
            self.tell(&level, console)
                .map_err(|error| console.abort(error))?;
        }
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

    /// Prints what `--trace` and `--show` ask for. It comes before the verdict, which may take a search.
    fn tell(&self, level: &Level, console: &mut Console) -> Result<(), Error> {
        let played = level.play_through("--moves", &self.moves)?;
        let turns = self.trace.then(|| played.trace());
        if console.json {
            let pictures = self.show.then(|| played.to_pictures()).transpose()?;
            console.record(&Telling { turns, pictures });
            return Ok(());
        }
        for turn in turns.iter().flatten() {
            console.print(&turn.to_string());
        }
        if self.show {
            console.print(&played.to_storyboard()?);
        }
        Ok(())
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "playthrough")]
struct Telling {
    turns: Option<Vec<TracedTurn>>,
    pictures: Option<Vec<String>>,
}
