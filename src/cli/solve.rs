//! `daedal solve`.

use super::answers::{Agenda, Answer};
use super::console::{Console, Status, json_line};
use super::flags::{Effort, Subject};
use super::load::Loaded;
use super::resume::{self, Fingerprints};
use super::{Abort, Run};
use crate::allowance::{self, Limit};
use crate::diagnostic::{Diagnostic, Sources, Style, plural, printable};
use crate::model::rules::Verdict;
use crate::present::draw::{Playback, storyboard};
use crate::present::report::{self, AnswerRecord, Why, WhyRecord, solution_text, stop_text};
use crate::reference::{Instance, Replay};
use crate::search::Stop;
use crate::solve::{Engine, Outcome, Quality, Session, Stats};
use crate::workbench::analysis::{Best, Count, Diagnosis, Explored};
use serde::Serialize;
use std::borrow::Cow;
use std::sync::Arc;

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
    /// Find a solution that is proved to cost at most this many times the least, such as 1.2
    #[arg(long, value_name = "FACTOR", value_parser = factor, conflicts_with_all = ["all", "algorithm"])]
    within: Option<f64>,
    /// Say why a level is unsolvable, and what would change that
    #[arg(long)]
    why: bool,
    /// Say how each level was searched
    #[arg(long)]
    stats: bool,
    /// Skip the levels that this output of an earlier `--json` run has settled
    #[arg(long, value_name = "FILE")]
    resume: Option<String>,
    #[command(flatten)]
    effort: Effort,
}

/// All that has been found out about one level.
struct Findings {
    outcome: Outcome,
    /// How many best solutions there are and the first few, or the limit that got in the way.
    all: Option<Result<(Count, Vec<Replay>), Stop>>,
    diagnosis: Option<Diagnosis>,
}

/// An `answer` record, and what the flags add to it.
#[derive(Serialize)]
struct FindingsRecord<'a> {
    #[serde(flatten)]
    answer: AnswerRecord<'a>,
    #[serde(flatten)]
    all: Option<AllRecord<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pictures: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<WhyRecord>,
    fingerprint: String,
}

/// What `--all` adds. Both are null if a limit got in the way.
#[derive(Serialize)]
struct AllRecord<'a> {
    optimal_solutions: Option<&'a Count>,
    solutions: Option<Vec<&'a Vec<String>>>,
}

impl Solve {
    pub fn run(&self, console: &mut Console) -> Run {
        // The earlier answers are checked against the whole input.
        if self.resume.is_some() {
            return self.solve(&self.subject.load(console)?, console);
        }
        self.subject
            .load_in_batches(console, &mut |loaded, console| self.solve(loaded, console))
    }

    fn solve(&self, loaded: &Loaded, console: &mut Console) -> Run {
        loaded.require_levels(&self.subject)?;
        let session = self.session(loaded)?;
        let (json, style) = (console.json, console.style);
        let fingerprints = Fingerprints::new(loaded, &self.subject);
        let agenda = Agenda {
            loaded,
            indices: &self.unsettled(loaded, &fingerprints, console)?,
            if_stopped: if json { unknown_json } else { unknown_text },
        };
        agenda.answer(&session, console, |instance| {
            let findings = self.find(&session, instance)?;
            let _entered = allowance::enter(Some(session.allowance()));
            let Findings { outcome, all, .. } = &findings;
            let is_cut_short = outcome.stop.is_some_and(|stop| stop != Stop::GoodEnough)
                || matches!(all, Some(Err(_)));
            Ok(Answer {
                output: match json {
                    true => self.json(instance, &findings, &loaded.sources, &fingerprints)?,
                    false => self.text(instance, &findings, &loaded.sources, style)?,
                },
                remarks: if self.stats {
                    report::stats_text(&instance.level.name, &outcome.stats, &loaded.sources)
                } else {
                    String::new()
                },
                status: if is_cut_short {
                    Status::Unknown
                } else {
                    Status::Answered
                },
            })
        });
        Ok(())
    }

    fn session(&self, loaded: &Loaded) -> Run<Session> {
        let mut session = self.effort.session(loaded)?;
        let (flag, quality) = match self.within {
            Some(factor) => ("--within", Quality::Within(factor)),
            None if self.any => ("--any", Quality::Any),
            None => return Ok(session),
        };
        let unfit = if loaded.rules.maximize.is_some() {
            "this puzzle has a `maximize`, whose best value has no bound; a `--time-limit` shows the best solution found by then"
        } else if session.options.engine == Engine::Reference {
            "the reference engine always finds the best solution"
        } else {
            session.options.quality = quality;
            return Ok(session);
        };
        Err(Abort::Usage(format!("`{flag}` cannot be used: {unfit}")))
    }

    /// The chosen levels, less those that `--resume` skips.
    fn unsettled<'a>(
        &self,
        loaded: &'a Loaded,
        fingerprints: &Fingerprints,
        console: &mut Console,
    ) -> Run<Cow<'a, [usize]>> {
        let Some(path) = &self.resume else {
            return Ok(Cow::Borrowed(&loaded.chosen));
        };
        let settled = resume::settled(path, loaded, fingerprints)
            .map_err(|error| console.abort(&error, &loaded.sources))?;
        let mut left = loaded.chosen.clone();
        left.retain(|index| !settled.contains(index));
        let skipped = plural(loaded.chosen.len() - left.len(), "level");
        console.remark(&format!("skipping {skipped} settled in {path}\n"));
        Ok(Cow::Owned(left))
    }

    fn find(&self, session: &Session, instance: &Arc<Instance>) -> Result<Findings, Diagnostic> {
        let outcome = session.solve(instance)?;
        let all = match outcome.verdict {
            _ if !self.all => None,
            Verdict::Solved => {
                let explored = Explored::for_best(session, instance)?;
                Some(match Best::new(&explored)? {
                    Some(best) => Ok((
                        best.count(),
                        best.solutions()
                            .take(self.max_solutions)
                            .collect::<Result<_, _>>()?,
                    )),
                    None => Err(explored
                        .stop
                        .ok_or_else(|| instance.internal_error("the state graph has no goal"))?),
                })
            }
            _ => Some(outcome.stop.map_or(Ok((Count::ZERO, Vec::new())), Err)),
        };
        let is_puzzling = self.why && outcome.verdict == Verdict::Unsolvable;
        let diagnosis = is_puzzling
            .then(|| Diagnosis::new(session, instance, &outcome))
            .transpose()?;
        Ok(Findings {
            outcome,
            all,
            diagnosis,
        })
    }

    fn text(
        &self,
        instance: &Instance,
        findings: &Findings,
        sources: &Sources,
        style: Style,
    ) -> Result<String, Diagnostic> {
        let (outcome, rules) = (&findings.outcome, &instance.rules);
        let mut text = report::text(instance, outcome)?;
        let line = |solution| format!("  {}\n", solution_text(rules, solution));
        let drawing = |solution| {
            if self.show {
                Playback::new(instance, solution).map(|playback| storyboard(&playback))
            } else {
                Ok(String::new())
            }
        };
        match (&findings.all, &outcome.solution) {
            (_, None) => {}
            (Some(Ok((count, listed))), _) => {
                let is_capped = count.small() != Some(listed.len() as u64);
                let cap = if is_capped {
                    format!(", of which `--max-solutions` allows {}", listed.len())
                } else {
                    String::new()
                };
                text += &format!("  {}{cap}:\n", count.of("best solution"));
                for solution in listed {
                    text += &(line(solution) + &drawing(solution)?);
                }
            }
            (all, Some(solution)) => {
                // The puzzle's own wording may not give the moves.
                text.extend(
                    (self.show && rules.outputs[outcome.verdict as usize].is_some())
                        .then(|| line(solution)),
                );
                text += &drawing(solution)?;
                if let &Some(Err(stop)) = all {
                    text += &format!(
                        "  the best solutions were not counted: {}\n",
                        stop_text(Some(stop))
                    );
                }
            }
        }
        let diagnosis = findings.diagnosis.as_ref();
        let why = diagnosis.map(|own| Why::new(instance, outcome, own, sources).text(style));
        Ok(printable(&text) + &why.unwrap_or_default())
    }

    fn json(
        &self,
        instance: &Instance,
        findings: &Findings,
        sources: &Sources,
        fingerprints: &Fingerprints,
    ) -> Result<String, Diagnostic> {
        let all = findings.all.as_ref().map(|all| {
            let all = all.as_ref().ok();
            AllRecord {
                optimal_solutions: all.map(|(count, _)| count),
                solutions: all
                    .map(|(_, listed)| listed.iter().map(|solution| &solution.labels).collect()),
            }
        });
        let mut pictures = None;
        if let Some(solution) = findings.outcome.solution.as_ref().filter(|_| self.show) {
            let playback = Playback::new(instance, solution)?;
            let frames = playback.frames.iter();
            pictures = Some(
                frames
                    .map(|frame| playback.sketch.picture(&frame.state))
                    .collect(),
            );
        }
        let diagnosis = findings.diagnosis.as_ref();
        let why = diagnosis.map(|own| Why::new(instance, &findings.outcome, own, sources));
        Ok(json_line(&FindingsRecord {
            answer: AnswerRecord::new(instance, &findings.outcome),
            all,
            pictures,
            why: why.map(|why| why.record()),
            fingerprint: fingerprints.of(&instance.level),
        }))
    }
}

fn factor(text: &str) -> Result<f64, String> {
    let number = text.parse().ok();
    number
        .filter(|factor: &f64| factor.is_finite() && *factor >= 1.0)
        .ok_or("write a number of at least 1, such as 1.2 for a fifth more than the least".into())
}

fn unknown_json(instance: &Instance, limit: Limit) -> String {
    let outcome = Outcome {
        verdict: Verdict::Unknown,
        solution: None,
        stop: Some(limit.into()),
        invariant: None,
        bound: None,
        stats: Stats::default(),
    };
    json_line(&AnswerRecord::new(instance, &outcome))
}

fn unknown_text(instance: &Instance, limit: Limit) -> String {
    let title = report::level_title(&instance.level.name);
    printable(&format!("{title}: unknown: {}\n", limit.describe()))
}
