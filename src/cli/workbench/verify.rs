//! `daedal verify`.

use super::chosen_level;
use crate::cli::console::{Console, Status};
use crate::cli::flags::{Effort, Subject};
use crate::cli::{Abort, Run};
use crate::diagnostic::{Diagnostic, plural};
use crate::limits;
use crate::model::rules::{Number, Rules};
use crate::present::draw::Sketch;
use crate::present::report::{self, LevelId, Named, level_title, solution_text};
use crate::reference::{Instance, Replay};
use crate::solve::Outcome;
use crate::workbench::analysis::{Ending, Reading};
use serde::Serialize;

/// Replay moves, and say whether they win and how far from the best they are
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal verify pacman --level 1 --moves \"W W E E E E\"
  daedal verify sokoban --level corridor --moves rRR

Exit status: 0 the moves win; 1 they do not; 3 a limit left the best unknown.")]
pub(in crate::cli) struct Verify {
    #[command(flatten)]
    subject: Subject,
    /// The moves, as `solve` prints them
    #[arg(long, allow_hyphen_values = true)]
    moves: String,
    #[command(flatten)]
    effort: Effort,
}

/// Moves that have been replayed and, if they reach a goal, what they are up against.
struct Trial<'a> {
    instance: &'a Instance,
    reading: Reading,
    outcome: Option<Outcome>,
}

/// One objective, for the moves given and for a best solution.
struct Comparison<'a> {
    name: &'a str,
    given: Number,
    best: Number,
    gap: Number,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "verification")]
struct VerificationRecord<'a> {
    #[serde(flatten)]
    level: LevelId,
    status: &'static str,
    moves: &'a [String],
    value: Option<Number>,
    totals: Named<Number>,
    optimum: Option<Number>,
    optimal: Option<bool>,
    gap: Option<GapRecord<'a>>,
}

#[derive(Serialize)]
struct GapRecord<'a> {
    objective: &'a str,
    amount: Number,
}

impl Verify {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let mut loaded = self.subject.load(console)?;
        if loaded.chosen.len() > 1 {
            let count = loaded.chosen.len();
            return Err(Abort::Usage(format!(
                "there are {count} levels; say with `--level` which these moves are for"
            )));
        }
        let session = self.effort.session(&loaded)?;
        let instance = chosen_level(&loaded, &self.subject, 0, console)?;
        let file = loaded.sources.add(
            "--moves",
            self.moves.clone().into_bytes(),
            limits::INPUT_BYTES,
        );
        let sources = &loaded.sources;
        let mut abort = |error: Diagnostic| console.abort(&error, sources);
        let span = sources.whole(file.map_err(&mut abort)?);
        let reading = Reading::new(&instance, sources.text(span)).map_err(&mut abort)?;
        let outcome = (reading.ending == Ending::Goal)
            .then(|| session.solve(&instance))
            .transpose()
            .map_err(abort)?;
        let misstep = reading.misstep(&instance, sources.text(span), span);
        let trial = Trial {
            instance: &instance,
            reading,
            outcome,
        };
        console.raise(match (trial.status(), &trial.outcome) {
            ("wins" | "unknown", Some(Outcome { stop: Some(_), .. })) => Status::Unknown,
            ("wins", _) => Status::Answered,
            _ => Status::Failed,
        });
        match misstep {
            _ if console.json => console.record(&trial.record()),
            None => console.print(&format!(
                "{}: {}\n",
                level_title(&instance.level.name),
                trial.text()
            )),
            Some(_) => {}
        }
        loaded.report(misstep.as_slice(), console);
        Ok(())
    }
}

impl Trial<'_> {
    /// Under `maximize`, only a goal of the best value wins.
    fn status(&self) -> &'static str {
        let is_outdone = |best: &Replay| best.optimum > self.reading.replay.optimum;
        match (
            self.reading.ending,
            self.outcome
                .as_ref()
                .filter(|_| self.instance.rules.maximize.is_some()),
        ) {
            (Ending::Goal, Some(outcome)) if outcome.solution.as_ref().is_some_and(is_outdone) => {
                "fails"
            }
            (Ending::Goal, Some(outcome)) if outcome.stop.is_some() => "unknown",
            (Ending::Goal, _) => "wins",
            (Ending::Short, _) => "fails",
            _ => "illegal",
        }
    }

    /// A solution that is proved best.
    fn best(&self) -> Option<&Replay> {
        self.outcome
            .as_ref()
            .filter(|outcome| outcome.stop.is_none())?
            .solution
            .as_ref()
    }

    /// The most important objective in which the moves fall short of `best`.
    fn shortfall<'r>(&self, rules: &'r Rules, best: &Replay) -> Option<Comparison<'r>> {
        let given = &self.reading.replay;
        let value = rules.maximize.as_ref().map(|_| {
            (
                "value",
                given.optimum,
                best.optimum,
                rules.optimum_is_decimal(),
            )
        });
        let totals = rules.objectives.iter().map(|&id| {
            (
                rules.counters[id].name.as_str(),
                given.totals[id],
                best.totals[id],
                rules.counters[id].is_decimal,
            )
        });
        let (name, given, best, is_decimal) = value
            .into_iter()
            .chain(totals)
            .find(|(_, given, best, _)| given != best)?;
        let gap = given.saturating_sub(best).saturating_abs();
        let [given, best, gap] = [given, best, gap].map(|value| Number::new(value, is_decimal));
        Some(Comparison {
            name,
            given,
            best,
            gap,
        })
    }

    fn text(&self) -> String {
        let (rules, replay) = (&self.instance.rules, &self.reading.replay);
        let Some(outcome) = &self.outcome else {
            let picture = Sketch::new(self.instance)
                .picture(&replay.end)
                .replace('\n', "\n  ");
            return format!(
                "does not win: the goal is not met after {}\n  {picture}",
                plural(replay.labels.len(), "move")
            );
        };
        let verdict = if self.status() == "wins" {
            "wins"
        } else {
            "reaches a goal"
        };
        let (value, name) = (
            replay.value(rules),
            rules
                .maximize
                .as_ref()
                .map_or(&*rules.counters[rules.objectives[0]].name, |_| "value"),
        );
        match self.best().map(|best| (best, self.shortfall(rules, best))) {
            None => {
                format!(
                    "{verdict} with {name} {value}; the best is unknown: {}",
                    report::shortfall(rules, outcome)
                )
            }
            Some((_, None)) => format!("{verdict} with {name} {value}, which is the best"),
            Some((
                solution,
                Some(Comparison {
                    name,
                    given,
                    best,
                    gap,
                }),
            )) => format!(
                "{verdict} with {name} {given}, which is {gap} {} than the best\n  the best has {}",
                if given > best { "more" } else { "less" },
                solution_text(rules, solution),
            ),
        }
    }

    fn record(&self) -> VerificationRecord<'_> {
        let (rules, replay, best) = (&self.instance.rules, &self.reading.replay, self.best());
        let shortfall = best.and_then(|best| self.shortfall(rules, best));
        VerificationRecord {
            level: LevelId::new(self.instance),
            status: self.status(),
            moves: &replay.labels,
            value: self.outcome.as_ref().map(|_| replay.value(rules)),
            totals: report::totals(rules, replay),
            optimum: best.map(|best| best.value(rules)),
            optimal: best.map(|_| shortfall.is_none()),
            gap: shortfall.map(|shortfall| GapRecord {
                objective: shortfall.name,
                amount: shortfall.gap,
            }),
        }
    }
}
