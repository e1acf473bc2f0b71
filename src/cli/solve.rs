//! `daedal solve`.

use super::console::{Console, Status, json_line};
use super::flags::{Effort, Subject};
use super::{Run, load::Loaded};
use crate::diagnostic::{Diagnostic, plural, printable};
use crate::output;
use crate::solve::{Session, in_order};
use crate::syntax::tree::Verdict;

/// Solve each level, and print its answer
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal solve pacman
  daedal solve sokoban levels.xsb --level 1-20 --time-limit 10s
  daedal solve heavy-cart city.txt --set least=4 --set most=10 --json")]
pub(super) struct Solve {
    #[command(flatten)]
    subject: Subject,
    /// Say how each level was searched
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    effort: Effort,
}

/// What one level adds to standard output and to standard error.
struct Answer {
    verdict: Verdict,
    output: String,
    remarks: String,
}

impl Solve {
    pub fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        loaded.require_levels(&self.subject)?;
        let session = self.effort.session(&loaded)?;
        let (json, mut done) = (console.json, 0);
        let work = |&index: &usize| self.answer(&loaded, &session, index, json);
        in_order(&loaded.chosen, session.options.threads, work, |result| {
            done += 1;
            match result {
                Ok(answer) => {
                    console.raise(if answer.verdict == Verdict::Unknown { Status::Unknown } else { Status::Answered });
                    console.write(&answer.output);
                    console.remark(&answer.remarks);
                }
                Err(errors) => loaded.report(&errors, console),
            }
            !session.is_interrupted()
        });
        if done < loaded.chosen.len() {
            console.raise(Status::Unknown);
            console.remark(&format!("interrupted, with {} not begun\n", plural(loaded.chosen.len() - done, "level")));
        }
        loaded.report(&loaded.errors, console);
        Ok(())
    }

    fn answer(&self, loaded: &Loaded, session: &Session, index: usize, json: bool) -> Result<Answer, Vec<Diagnostic>> {
        let instance = loaded.instance(index)?;
        let outcome = session.solve(&instance).map_err(|error| vec![error])?;
        let output = match json {
            true => json_line(&output::json(&instance, &outcome)),
            false => printable(&output::text(&instance, &outcome).map_err(|error| vec![error])?),
        };
        let remarks = if self.stats { output::stats_text(&instance.level.name, &outcome.stats) } else { String::new() };
        Ok(Answer { verdict: outcome.verdict, output, remarks })
    }
}
