//! `daedal shrink`.

use super::generate::{Terms, print};
use crate::cli::Run;
use crate::cli::console::{self, Console, Status};
use crate::cli::flags::{Effort, Subject};
use crate::lang::syntax::parse_decimal;
use crate::model::rules::Number;
use crate::present::report::{level_title, stop_text};
use crate::search::Stop;
use crate::workbench::generate;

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
    #[arg(long, value_name = "N", value_parser = number, allow_negative_numbers = true)]
    at_least: Option<Number>,
    /// Keep the error in the rules that play meets
    #[arg(long, conflicts_with_all = ["expect", "at_least"])]
    error: bool,
    #[command(flatten)]
    effort: Effort,
}

impl Shrink {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        loaded.require_levels(&self.subject)?;
        let brief = generate::Shrink {
            expect: self.terms.claims(),
            at_least: self.at_least,
            error: self.error,
        };
        let mut printed = 0;
        for &index in &loaded.chosen {
            let Ok(instance) = loaded
                .instance(index)
                .map_err(|errors| loaded.report(&errors, console))
            else {
                continue;
            };
            let title = level_title(&instance.level.name);
            if console::is_interactive() {
                console::show_progress(&format!("shrinking {title}"));
            }
            let (judge, sources) =
                self.terms
                    .judge(&instance, &self.subject, &self.effort, &loaded, console)?;
            match judge.shrink(&brief) {
                Err(error) => console.report(&error, &sources),
                Ok(design) => {
                    print(&design, printed, console);
                    printed += 1;
                    if design.is_cut_short {
                        let reason = stop_text(judge.stop().or(Some(Stop::States)));
                        console.remark(&format!("{title} may shrink further: {reason}\n"));
                        console.raise(Status::Unknown);
                    }
                }
            }
            if judge.stop() == Some(Stop::Interrupt) {
                console.raise(Status::Unknown);
                break;
            }
        }
        loaded.report(&loaded.errors, console);
        Ok(())
    }
}

fn number(text: &str) -> Result<Number, String> {
    let whole = text.parse::<i64>().ok().map(Number::from);
    let decimal = || parse_decimal(text).map(|billionths| Number::new(billionths, true));
    whole
        .or_else(decimal)
        .ok_or("write a number such as 30 or 2.5".into())
}
