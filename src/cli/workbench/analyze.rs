//! `daedal analyze`.

use crate::analysis::{Explored, Survey};
use crate::cli::Run;
use crate::cli::answers::{Answer, answer_each};
use crate::cli::console::{Console, Status, json_line};
use crate::cli::flags::{Effort, Subject};
use crate::diagnostic::printable;
use crate::render::{survey_record, survey_text};

/// Count states, dead ends and best solutions, and say which mechanics a level needs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal analyze pacman
  daedal analyze sokoban levels.xsb --level 3 --memory-limit 1G --json")]
pub(in crate::cli) struct Analyze {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    effort: Effort,
}

impl Analyze {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        loaded.require_levels(&self.subject)?;
        let (session, json) = (self.effort.session(&loaded)?, console.json);
        answer_each(&loaded, &session, console, |instance| {
            let survey = Survey::new(&Explored::new(&session, instance, usize::MAX)?)?;
            Ok(Answer {
                output: if json {
                    json_line(&survey_record(instance, &survey))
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
        Ok(())
    }
}
