//! The report of `verify`: how some moves compare with the best, as text and as JSON.

use super::{LevelId, Named, shortfall, solution_text, totals};
use crate::diagnostic::plural;
use crate::model::rules::{Number, Rules, Verdict};
use crate::present::draw::Sketch;
use crate::reference::{Instance, Replay};
use crate::solve::Outcome;
use crate::workbench::analysis::{Ending, Reading};
use serde::Serialize;
use std::sync::Arc;

/// Moves that have been replayed and, if they reach a goal, what they are up against.
pub(crate) struct Trial {
    pub instance: Arc<Instance>,
    pub reading: Reading,
    pub outcome: Option<Outcome>,
}

/// What some moves come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Showing {
    /// They reach a goal; under `maximize`, one of the best value.
    Wins,
    /// They are allowed, and do not win.
    Fails,
    /// One of them is not allowed, or is no move.
    Illegal,
    /// They reach a goal, but a limit left it open whether `maximize` has a better one.
    Unknown,
}

/// One objective, for the moves given and for a best solution.
struct Comparison<'a> {
    name: &'a str,
    given: Number,
    best: Number,
    gap: Number,
    is_maximized: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "verification")]
struct VerificationRecord<'a> {
    #[serde(flatten)]
    level: LevelId,
    status: Showing,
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

impl Trial {
    /// Whether the moves do what the search has proved impossible.
    pub fn refutes_search(&self) -> bool {
        let (rules, given) = (&self.instance.rules, &self.reading.replay);
        let Some(outcome) = &self.outcome else {
            return false;
        };
        let is_better = |Comparison {
                             given,
                             best,
                             is_maximized,
                             ..
                         }| (given > best) == is_maximized;
        let below = |bound| rules.maximize.is_none() && given.value(rules) < bound;
        outcome.verdict == Verdict::Unsolvable
            || outcome.bound.is_some_and(below)
            || self
                .best()
                .and_then(|best| self.shortfall(rules, best))
                .is_some_and(is_better)
    }

    /// Under `maximize`, only a goal of the best value wins.
    pub fn status(&self) -> Showing {
        let is_outdone = |best: &Replay| best.optimum > self.reading.replay.optimum;
        match (
            self.reading.ending,
            self.outcome
                .as_ref()
                .filter(|_| self.instance.rules.maximize.is_some()),
        ) {
            (Ending::Goal, Some(outcome)) if outcome.solution.as_ref().is_some_and(is_outdone) => {
                Showing::Fails
            }
            (Ending::Goal, Some(outcome)) if outcome.stop.is_some() => Showing::Unknown,
            (Ending::Goal, _) => Showing::Wins,
            (Ending::Short, _) => Showing::Fails,
            _ => Showing::Illegal,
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
        let differs_in_value = given.optimum != best.optimum;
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
            is_maximized: rules.maximize.is_some() && differs_in_value,
        })
    }

    pub fn text(&self) -> String {
        let (rules, replay) = (&self.instance.rules, &self.reading.replay);
        let Some(outcome) = &self.outcome else {
            let picture = Sketch::new(&self.instance)
                .picture(&replay.end)
                .replace('\n', "\n  ");
            return format!(
                "does not win: the goal is not met after {}\n  {picture}",
                plural(replay.labels.len(), "move")
            );
        };
        let verdict = if self.status() == Showing::Wins {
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
                    shortfall(rules, outcome)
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
                    ..
                }),
            )) => format!(
                "{verdict} with {name} {given}, which is {gap} {} than the best\n  the best has {}",
                if given > best { "more" } else { "less" },
                solution_text(rules, solution),
            ),
        }
    }

    pub fn record(&self) -> impl Serialize {
        let (rules, replay, best) = (&self.instance.rules, &self.reading.replay, self.best());
        let shortfall = best.and_then(|best| self.shortfall(rules, best));
        VerificationRecord {
            level: LevelId::new(&self.instance),
            status: self.status(),
            moves: &replay.labels,
            value: self.outcome.as_ref().map(|_| replay.value(rules)),
            totals: totals(rules, replay),
            optimum: best.map(|best| best.value(rules)),
            optimal: best.map(|_| shortfall.is_none()),
            gap: shortfall.map(|shortfall| GapRecord {
                objective: shortfall.name,
                amount: shortfall.gap,
            }),
        }
    }
}
