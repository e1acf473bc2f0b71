//! `daedal check`.

use super::Run;
use super::console::{Console, Status};
use super::flags::{Subject, unlimited};
use daedal::wording::plural;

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
        let batch = loaded.levels.batch(Vec::new(), unlimited());
        for error in loaded
            .chosen
            .iter()
            .filter_map(|&index| batch.level(index).err())
        {
            console.report_new(&error);
        }
        console.report_all(&loaded.levels.reports());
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
