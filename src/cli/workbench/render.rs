//! `daedal render`.

use super::chosen_level;
use crate::allowance;
use crate::cli::console::{Console, Status};
use crate::cli::flags::{Effort, Subject};
use crate::cli::{Abort, Run};
use crate::files::{Destination, Existing};
use crate::model::rules::Verdict;
use crate::present::draw::{Playback, page, svg};
use crate::present::report::{self, AnswerRecord, level_title};
use crate::reference::Replay;
use serde::Serialize;
use std::path::PathBuf;

/// Draw a level's solution as an SVG picture, or as an HTML page that steps through it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal render pacman --level 2 -o pacman.svg
  daedal render sokoban levels.xsb --level 7 -o seven.html")]
pub(in crate::cli) struct Render {
    #[command(flatten)]
    subject: Subject,
    /// The file to write; its name ends in .svg or .html
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    effort: Effort,
}

/// An `answer` record, and the file that was written.
#[derive(Serialize)]
struct RenderRecord<'a> {
    #[serde(flatten)]
    answer: AnswerRecord<'a>,
    output: &'a str,
}

impl Render {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let file = self.output.display().to_string();
        let draw = match self
            .output
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase())
            .as_deref()
        {
            Some("svg") => svg,
            Some("html" | "htm") => page,
            _ => {
                return Err(Abort::Usage(format!(
                    "the name `{file}` must end in `.svg` or `.html`, to say which to write"
                )));
            }
        };
        let loaded = self.subject.load(console)?;
        let session = self.effort.session(&loaded)?;
        let instance = chosen_level(&loaded, &self.subject, 0, console)?;
        let destination = Destination {
            path: &self.output,
            existing: Existing::Replace,
        };
        let checked = destination.check();
        let drawn = checked
            .and_then(|()| session.solve(&instance))
            .and_then(|outcome| {
                let _entered = allowance::enter(Some(session.allowance()));
                let summary = report::summary(&instance.rules, &outcome);
                let start = Replay::new(&instance);
                let drawing = draw(
                    &Playback::new(&instance, outcome.solution.as_ref().unwrap_or(&start))?,
                    &summary,
                )?;
                destination.write(drawing.as_bytes())?;
                Ok(outcome)
            });
        let outcome = drawn.map_err(|error| console.abort(&error, &loaded.sources))?;
        console.raise(if outcome.verdict == Verdict::Unknown {
            Status::Unknown
        } else {
            Status::Answered
        });
        if console.json {
            console.record(&RenderRecord {
                answer: AnswerRecord::new(&instance, &outcome),
                output: &file,
            });
            return Ok(());
        }
        let what = match outcome.verdict {
            Verdict::Solved => "",
            Verdict::Unsolvable => ", which is unsolvable",
            Verdict::Unknown => ", whose best solution is unknown",
        };
        let others = if loaded.chosen.len() > 1 {
            "; `--level` chooses another"
        } else {
            ""
        };
        console.remark(&format!(
            "wrote {file}: {}{what}{others}\n",
            level_title(&instance.level.name)
        ));
        Ok(())
    }
}
