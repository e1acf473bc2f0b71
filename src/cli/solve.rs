//! `daedal solve`.

use super::answers::{Agenda, Response, Turn};
use super::closing::Closing;
use super::console::{Console, Status, json_line};
use super::flags::{Effort, Subject};
use super::load::Loaded;
use super::{Abort, Run, resume};
use crate::files::ledger;
use daedal::wording::{plural, printable};
use daedal::{
    Answer, Batch, BestSolutions, Collection, Engine, Error, Explanation, Latitude, Options,
    Puzzle, Quality, Reason, Solution, Style, Verdict,
};
use serde::Serialize;
use std::io::{IsTerminal, stdin};

/// Solve each level, and print its answer
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal solve pacman --show --why
  daedal solve sokoban levels.xsb --level 1-20 --time-limit 10s
  daedal solve sliding-tiles boards.txt --set size=5 --within 1.5
  daedal solve heavy-cart city.txt --set least=4 --set most=10 --json")]
pub(super) struct Solve {
    #[command(flatten)]
    subject: Subject,
    /// Draw the solution: its path on the board, or the boards in turn
    #[arg(long)]
    show: bool,
    /// Count the best solutions, and list them
    #[arg(long)]
    all: bool,
    /// The most solutions that `--all` lists for a level
    #[arg(long, value_name = "N", default_value = "100", requires = "all")]
    max_solutions: usize,
    /// Find some solution quickly, without proving it best
    #[arg(long, conflicts_with_all = ["all", "within", "algorithm"])]
    any: bool,
    /// Find a solution that is proved to be within this factor of the best, such as 1.2
    #[arg(long, value_name = "FACTOR", value_parser = factor, conflicts_with_all = ["all", "algorithm"])]
    within: Option<f64>,
    /// Say why a level is unsolvable, and what would change that
    #[arg(long)]
    why: bool,
    /// Have `--why` look only for a change to the level, and leave the rules alone
    #[arg(long, requires = "why")]
    keep_rules: bool,
    /// Say how each level was searched
    #[arg(long)]
    stats: bool,
    /// Skip the levels that this output of an earlier `--json` run has settled
    #[arg(long, value_name = "FILE")]
    resume: Option<String>,
    /// Answer each level as soon as it has been read, as for a pipe that waits for answers
    #[arg(long, conflicts_with_all = ["level", "resume", "watch"])]
    stream: bool,
    #[command(flatten)]
    effort: Effort,
}

/// All that has been found out about one level. For `--all` and `--why`, a limit may have got in the way.
struct Findings {
    answer: Answer,
    all: Option<Result<BestSolutions, Reason>>,
    why: Option<Result<Explanation, Reason>>,
}

/// What the flags add to an `answer` record.
#[derive(Serialize)]
struct FindingsRecord<'a> {
    #[serde(flatten)]
    all: Option<AllRecord<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pictures: Option<Vec<String>>,
    /// It is null if a limit got in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<Option<&'a Explanation>>,
    fingerprint: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum AllRecord<'a> {
    Counted(&'a BestSolutions),
    Stopped {
        optimal_solutions: (),
        solutions: (),
    },
}

impl Solve {
    pub fn run(&self, console: &mut Console) -> Run {
        let reads_stdin = self.subject.inputs.last().is_some_and(|path| path == "-");
        let needs_whole =
            !self.subject.level.is_empty() || self.resume.is_some() || ledger::is_open();
        let mut closing = Closing::default();
        // A person who types levels wants each answer at once.
        if self.stream || reads_stdin && stdin().is_terminal() && !needs_whole {
            self.subject.stream(console, |loaded, console| {
                self.solve(loaded, &mut closing, console)
            })?;
        } else {
            self.solve(&self.subject.load(console)?, &mut closing, console)?;
        }
        closing.print(console)
    }

    fn solve(&self, loaded: &Loaded, closing: &mut Closing, console: &mut Console) -> Run {
        closing.expect(loaded, console);
        loaded.require_levels(&self.subject)?;
        let options = self.options(loaded.levels.puzzle())?;
        let batch = loaded
            .levels
            .batch(self.unsettled(loaded, console)?, options);
        let (json, style) = (console.json, console.style);
        let agenda = Agenda {
            batch: &batch,
            if_stopped: if json { unknown_json } else { unknown_text },
            prints_invalid: !json,
        };
        agenda.work_through(console, |turn| {
            self.respond(turn, &batch, closing, json, style)
        });
        Ok(())
    }

    fn options(&self, puzzle: &Puzzle) -> Run<Options> {
        let mut options = self.effort.options(puzzle)?;
        let (flag, quality) = match self.within {
            Some(factor) => ("--within", Quality::Within(factor)),
            None if self.any => ("--any", Quality::Any),
            None => return Ok(options),
        };
        if options.engine == Engine::Reference {
            let why = "the reference engine always finds the best solution";
            return Err(Abort::Usage(format!("`{flag}` cannot be used: {why}")));
        }
        options.quality = quality;
        Ok(options)
    }

    /// The chosen levels, less those that `--resume` skips.
    fn unsettled(&self, loaded: &Loaded, console: &mut Console) -> Run<Vec<usize>> {
        let mut left = loaded.chosen.clone();
        if let Some(path) = &self.resume {
            let resume::Progress { settled, outdated } =
                resume::read(path, &loaded.levels).map_err(|error| console.abort(error))?;
            left.retain(|index| !settled.contains(index));
            let skipped = plural(loaded.chosen.len() - left.len(), "level");
            console.remark(&format!("skipping {skipped} settled in {path}\n"));
            if let count @ 1.. = left.iter().filter(|index| outdated.contains(index)).count() {
                let levels = plural(count, "level");
                console.remark(&format!(
                    "solving {levels} again, since the shipped rules or the input have changed\n"
                ));
            }
        }
        Ok(left)
    }

    fn respond(
        &self,
        turn: &Turn,
        batch: &Batch,
        closing: &Closing,
        json: bool,
        style: Style,
    ) -> Result<Response, Error> {
        let (level, options) = (&turn.level, batch.options());
        let output = |findings: &Findings| match json {
            true => self.json(findings, batch.collection().fingerprint(turn.index)),
            false => self.text(findings, style),
        };
        let answer = if json {
            level.search(options)
        } else {
            level.solve(options)
        }?;
        closing.add(level, &answer)?;
        let mut findings = Findings {
            all: self
                .all
                .then(|| answer.reason().map_or(Ok(BestSolutions::default()), Err)),
            why: None,
            answer,
        };
        // What is proved must outlast a limit that ends the work which follows.
        match findings.answer.verdict() {
            Verdict::Solved if self.all => {
                findings.all = None;
                turn.secure(output(&findings)?);
                findings.all = Some(unless_stopped(
                    level.best_solutions(self.max_solutions, options),
                )?);
            }
            Verdict::Unsolvable if self.why => {
                turn.secure(output(&findings)?);
                let latitude = if self.keep_rules {
                    Latitude::Walls
                } else {
                    Latitude::RulesAndWalls
                };
                findings.why =
                    unless_stopped(level.explain(&findings.answer, latitude, options))?.transpose();
            }
            _ => {}
        }
        let Findings { answer, all, .. } = &findings;
        let is_cut_short = answer
            .reason()
            .is_some_and(|reason| reason != Reason::GoodEnough)
            || matches!(all, Some(Err(_)));
        let statistics = self.stats.then(|| answer.statistics().to_string());
        let next_step = answer
            .next_step()
            .filter(|_| !json)
            .map(|step| format!("  next: {step}\n"));
        // The puzzle's own output cannot say this, and must stay as its author wrote it.
        let caveat = (answer.rests_on_claims() && answer.has_custom_text() && !json).then(|| {
            format!(
                "note: the answer to level {} is proved only if the puzzle's claims hold\n",
                turn.index + 1
            )
        });
        Ok(Response {
            output: output(&findings)?,
            remarks: caveat
                .into_iter()
                .chain(statistics)
                .chain(next_step)
                .collect(),
            status: if is_cut_short {
                Status::Unknown
            } else {
                Status::Answered
            },
        })
    }

    fn text(
        &self,
        Findings { answer, all, why }: &Findings,
        style: Style,
    ) -> Result<String, Error> {
        let mut text = answer.to_string();
        let drawing = |solution: &Solution| match self.show {
            true => solution.to_storyboard(),
            false => Ok(String::new()),
        };
        match (
            all,
            (self.show || self.all).then(|| answer.solution()).flatten(),
        ) {
            (_, None) => {}
            (Some(Ok(best)), _) => {
                let cap = match best.listed().len() {
                    listed if best.count() == Some(listed as u64) => String::new(),
                    listed => format!(", of which `--max-solutions` allows {listed}"),
                };
                text += &format!("  {best}{cap}:\n");
                for solution in best.listed() {
                    text += &format!("  {solution}\n{}", drawing(solution)?);
                }
            }
            (all, Some(solution)) => {
                text.extend(
                    (self.show && answer.has_custom_text()).then(|| format!("  {solution}\n")),
                );
                text += &drawing(&solution)?;
                if let Some(Err(reason)) = all {
                    text += &format!("  the best solutions were not counted: {reason}\n");
                }
            }
        }
        Ok(match why {
            Some(Ok(why)) => printable(&text) + why.render(style),
            Some(Err(reason)) => printable(&text) + &format!("  not explained: {reason}\n"),
            None => printable(&text),
        })
    }

    fn json(
        &self,
        Findings { answer, all, why }: &Findings,
        fingerprint: Option<String>,
    ) -> Result<String, Error> {
        let stopped = |_| AllRecord::Stopped {
            optimal_solutions: (),
            solutions: (),
        };
        let shown = self.show.then(|| answer.solution()).flatten();
        let record = answer.record_with(FindingsRecord {
            all: (all.as_ref()).map(|all| all.as_ref().map_or_else(stopped, AllRecord::Counted)),
            pictures: shown.map(|solution| solution.to_pictures()).transpose()?,
            why: why.as_ref().map(|why| why.as_ref().ok()),
            fingerprint,
        });
        Ok(json_line(&record))
    }
}

/// Tells a limit from any other error.
fn unless_stopped<T>(result: Result<T, Error>) -> Result<Result<T, Reason>, Error> {
    result
        .map(Ok)
        .or_else(|error| error.reason().map(Err).ok_or(error))
}

fn factor(text: &str) -> Result<f64, String> {
    let number = text.parse().ok();
    number
        .filter(|factor: &f64| factor.is_finite() && *factor >= 1.0)
        .ok_or("write a number of at least 1, such as 1.2 for a fifth more than the least".into())
}

fn unknown_json(levels: &Collection, index: usize, reason: Reason, options: &Options) -> String {
    let answer = levels.unknown(index, reason, options);
    answer.map(|answer| json_line(&answer)).unwrap_or_default()
}

fn unknown_text(levels: &Collection, index: usize, reason: Reason, options: &Options) -> String {
    let answer = levels.unknown(index, reason, options);
    answer
        .map(|answer| printable(&answer.to_string()))
        .unwrap_or_default()
}
