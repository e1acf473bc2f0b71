//! `daedal check`.

use super::console::{Console, Status};
use super::{Run, flags::Subject};
use crate::diagnostic::plural;

/// Report errors and warnings without solving
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  daedal check mine.puzzle --deny-warnings\n  daedal check sokoban levels.xsb"
)]
pub(super) struct Check {
    #[command(flatten)]
    subject: Subject,
}

impl Check {
    pub fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        for &index in &loaded.chosen {
            loaded.report(&loaded.instance(index).err().unwrap_or_default(), console);
        }
        loaded.report(&loaded.errors, console);
        if console.status == Status::Answered && !console.json {
            console.remark(&format!(
                "ok: {} and {}\n",
                self.subject.puzzle,
                plural(loaded.chosen.len(), "level")
            ));
        }
        Ok(())
    }
}
