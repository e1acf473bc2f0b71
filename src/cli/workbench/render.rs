//! `daedal render`.

use super::chosen_level;
use crate::cli::console::{Console, Status};
use crate::cli::flags::{Effort, Subject};
use crate::cli::{Abort, Run};
use crate::files::{Destination, Existing};
use daedal::wording::level_title;
use daedal::{Answer, Error, Verdict};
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
    /// Draw these moves, written as `solve` prints them, in place of a best solution
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,
    #[command(flatten)]
    effort: Effort,
}

/// An `answer` record, and the file that was written.
#[derive(Serialize)]
struct RenderRecord<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    output: &'a str,
}

impl Render {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let file = self.output.display().to_string();
        let is_page = match self
            .output
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase())
            .as_deref()
        {
            Some("svg") => false,
            Some("html" | "htm") => true,
            _ => {
                return Err(Abort::Usage(format!(
                    "the name `{file}` must end in `.svg` or `.html`, to say which to write"
                )));
            }
        };
        let loaded = self.subject.load(console)?;
        loaded.require_levels(&self.subject)?;
        let batch = self.effort.batch(&loaded)?;
        let level = chosen_level(&batch, 0, console)?;
        let destination = Destination {
            path: &self.output,
            existing: Existing::Replace,
        };
        if let Some(moves) = &self.moves {
            let render = || -> Result<(), Error> {
                let played = level.play_through("--moves", moves)?;
                played.misstep().cloned().map_or(Ok(()), Err)?;
                let drawing = if is_page {
                    played.to_html()
                } else {
                    played.to_svg()
                }?;
                Ok(destination.write(drawing.as_bytes())?)
            };
            render().map_err(|error| console.abort(error))?;
            console.remark(&format!("wrote {file}: {}\n", level_title(level.name())));
            return Ok(());
        }
        let draw = if is_page {
            Answer::to_html
        } else {
            Answer::to_svg
        };
        let render = || -> Result<Answer, Error> {
            destination.check()?;
            let answer = level.search(batch.options())?;
            destination.write(draw(&answer)?.as_bytes())?;
            Ok(answer)
        };
        let answer = render().map_err(|error| console.abort(error))?;
        console.raise(if answer.verdict() == Verdict::Unknown {
            Status::Unknown
        } else {
            Status::Answered
        });
        if console.json {
            console.record(&RenderRecord {
                answer: &answer,
                output: &file,
            });
            return Ok(());
        }
        let what = match answer.verdict() {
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
            level_title(level.name())
        ));
        Ok(())
    }
}
