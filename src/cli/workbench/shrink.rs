//! `daedal shrink`.

use super::generate::{Terms, print};
use crate::cli::Run;
use crate::cli::console::{self, Console, Status};
use crate::cli::flags::{Effort, Subject};
use daedal::Number;
use daedal::wording::level_title;

/// Take away rows, columns, pieces and tiles while the optimum stays as high, or claims still hold
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal shrink sokoban levels.xsb --level 3
  daedal shrink pacman --level 1 --expect \"needs pellet\" --at-least 5
  daedal shrink mine.puzzle --error

Exit status: 0 no step is left; 1 an error; 3 a limit left some step undecided.")]
pub(in crate::cli) struct Shrink {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    terms: Terms,
    /// Keep the optimum at least this [default: what it is, unless there is an --expect]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    at_least: Option<Number>,
    /// Keep the error in the rules that play meets
    #[arg(long, conflicts_with_all = ["expect", "at_least"])]
    error: bool,
    /// Then turn into walls the empty cells that make no difference to the optimum
    #[arg(long)]
    fill: bool,
    #[command(flatten)]
    effort: Effort,
}

impl Shrink {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        loaded.require_levels(&self.subject)?;
        let batch = self.effort.batch(&loaded)?;
        let mut brief = daedal::Shrink::default();
        brief.expect = self.terms.claims();
        brief.at_least = self.at_least;
        brief.error = self.error;
        brief.fill = self.fill;
        let mut printed = 0;
        for &index in batch.indices() {
            let shrunk = batch.level(index).and_then(|level| {
                let title = level_title(level.name());
                if console::is_interactive() {
                    console::show_progress(&format!("shrinking {title}"));
                }
                Ok((level.shrink(&brief, &self.terms.options(&batch))?, title))
            });
            match shrunk {
                // A mistake in the claims is the same for every level.
                Err(error) => console.report_new(&error),
                Ok((design, title)) => {
                    print(&design, printed, console);
                    printed += 1;
                    if let Some(reason) = design.reason() {
                        console.remark(&format!("{title} may shrink further: {reason}\n"));
                        console.raise(Status::Unknown);
                    }
                }
            }
            if batch.is_cancelled() {
                console.raise(Status::Unknown);
                break;
            }
        }
        console.report_all(&loaded.levels.reports());
        Ok(())
    }
}
