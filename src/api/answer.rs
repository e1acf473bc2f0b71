//! What a search proved or found.

use super::{Error, Reason, Solution};
use crate::allowance;
use crate::diagnostic::{Diagnostic, Sources};
use crate::model::rules::{Number, Verdict};
use crate::present::draw::{self, Playback};
use crate::present::report::{self, AnswerRecord};
use crate::reference::{Instance, Replay};
use crate::solve::{Outcome, Session, SoFar, Stats};
use crate::workbench::analysis::solve_with_ties;
use serde::{Serialize, Serializer};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// What a search proved or found. It displays as the puzzle's own output, and serialises as the
/// `answer` record of `--json`.
#[derive(Clone)]
pub struct Answer {
    instance: Arc<Instance>,
    sources: Sources,
    pub(super) outcome: Arc<Outcome>,
    /// What the puzzle's own output prints, if it has some for this verdict and that has been run.
    text: Option<String>,
}

/// How much work an answer took. It displays as the line of `--stats`, whose words may change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Statistics {
    /// The states that were expanded, in all of the level's searches.
    pub expanded: u64,
    /// The states that the last search stored.
    pub stored: u64,
    /// The time from the start of the first search.
    pub time: Duration,
    text: String,
}

impl Answer {
    pub(super) fn find(
        session: &Session,
        instance: &Arc<Instance>,
        sources: &Sources,
    ) -> Result<Self, Error> {
        let mut answer = Self::search(session, instance, sources)?;
        if report::output_for(&instance.rules, &answer.outcome).is_some() {
            let _entered = allowance::enter(Some(session.allowance()));
            let text = report::text(instance, &answer.outcome);
            answer.text = Some(text.map_err(|error| Error::new([error], sources))?);
        }
        Ok(answer)
    }

    pub(super) fn search(
        session: &Session,
        instance: &Arc<Instance>,
        sources: &Sources,
    ) -> Result<Self, Error> {
        let outcome =
            solve_with_ties(session, instance).map_err(|error| Error::new([error], sources))?;
        Ok(Self::new(Arc::clone(instance), sources, outcome))
    }

    pub(super) fn unknown(
        instance: Arc<Instance>,
        sources: &Sources,
        reason: Reason,
        so_far: SoFar,
    ) -> Self {
        let outcome = Outcome {
            verdict: Verdict::Unknown,
            solution: so_far.solution.map(Arc::unwrap_or_clone),
            stop: Some(reason.stop()),
            invariant: None,
            bound: so_far.bound,
            stats: Stats {
                rests_on_claims: so_far.rests_on_claims,
                ..Stats::default()
            },
        };
        Self::new(instance, sources, outcome)
    }

    fn new(instance: Arc<Instance>, sources: &Sources, outcome: Outcome) -> Self {
        Self {
            instance,
            sources: sources.clone(),
            outcome: Arc::new(outcome),
            text: None,
        }
    }

    pub(super) fn replay(&self) -> Option<&Replay> {
        self.outcome.solution.as_ref()
    }

    /// What was proved.
    pub fn verdict(&self) -> Verdict {
        self.outcome.verdict
    }

    /// Why the verdict is unknown, if it is.
    pub fn reason(&self) -> Option<Reason> {
        self.outcome.stop.map(Reason::of)
    }

    /// If the verdict is unknown: the reason, the bound and the best solution found, in words.
    pub fn shortfall(&self) -> Option<String> {
        (self.outcome.stop).map(|_| report::shortfall(&self.instance.rules, &self.outcome))
    }

    /// If time or memory ran out: one line on what to try next, in terms of the command's flags.
    pub fn next_step(&self) -> Option<String> {
        report::next_step(&self.instance, &self.outcome)
    }

    /// Whether the verdict or the bound rests on a `bound` or a `prefer` that the puzzle states.
    pub fn rests_on_claims(&self) -> bool {
        self.outcome.stats.rests_on_claims
    }

    /// How much work it took.
    ///
    /// ```
    /// let level = daedal::Puzzle::shipped("hanoi").unwrap().levels().remove(1)?;
    /// let mut options = daedal::Options::default();
    /// options.state_limit = Some(10);
    /// let answer = level.solve(&options)?;
    /// assert_eq!(answer.reason(), Some(daedal::Reason::States));
    /// assert!(answer.statistics().expanded >= 10);
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn statistics(&self) -> Statistics {
        let stats = &self.outcome.stats;
        Statistics {
            expanded: stats.expanded,
            stored: stats.stored,
            time: stats.time,
            text: report::stats_text(&self.instance, stats, &self.sources),
        }
    }

    /// A best solution or, if the verdict is unknown, the best that was found.
    pub fn solution(&self) -> Option<Solution> {
        Some(Solution::new(
            &self.instance,
            &self.sources,
            self.replay()?.clone(),
        ))
    }

    /// Whether it displays by one of the puzzle's `when` blocks, which may not give the moves.
    pub fn has_custom_text(&self) -> bool {
        self.text.is_some()
    }

    /// The optimum of the first objective, if the level is solved.
    pub fn value(&self) -> Option<Number> {
        self.best_found()
            .filter(|_| self.verdict() == Verdict::Solved)
    }

    /// The first objective of the solution, even of one that is not proved best.
    pub fn best_found(&self) -> Option<Number> {
        Some(self.replay()?.value(&self.instance.rules))
    }

    /// The solution's total of `moves`, `cost` or a counter.
    pub fn total(&self, name: &str) -> Option<Number> {
        let rules = &self.instance.rules;
        let counter = rules.counter(name)?;
        Some(self.replay()?.total(rules, counter))
    }

    /// If a limit stopped the search: no solution's first objective is less than this, or under
    /// `maximize` more.
    pub fn bound(&self) -> Option<Number> {
        self.outcome.bound
    }

    /// The labels of the solution's moves; empty if there is no solution.
    pub fn moves(&self) -> &[String] {
        self.replay().map_or(&[], |solution| &solution.labels)
    }

    /// The solution drawn in text, as by `solve --show`. With no solution, the start is drawn.
    ///
    /// ```
    /// let level = daedal::Puzzle::shipped("pacman").unwrap().levels().remove(0)?;
    /// let answer = level.solve(&daedal::Options::default())?;
    /// assert!(answer.to_storyboard()?.contains("#→→→→C#"));
    /// assert!(answer.to_svg()?.contains("<svg") && answer.to_html()?.contains("<script"));
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn to_storyboard(&self) -> Result<String, Error> {
        self.draw(|playback, _| Ok(draw::storyboard(playback)))
    }

    /// The solution as an SVG picture, as `render` writes it.
    pub fn to_svg(&self) -> Result<String, Error> {
        self.draw(draw::svg)
    }

    /// The solution as an HTML page that steps through it, as `render` writes it.
    pub fn to_html(&self) -> Result<String, Error> {
        self.draw(draw::page)
    }

    fn draw(
        &self,
        draw: fn(&Playback, &str) -> Result<String, Diagnostic>,
    ) -> Result<String, Error> {
        let start = Replay::new(&self.instance);
        let summary = report::summary(&self.instance.rules, &self.outcome);
        Playback::new(&self.instance, self.replay().unwrap_or(&start))
            .and_then(|playback| draw(&playback, &summary))
            .map_err(|error| Error::new([error], &self.sources))
    }

    /// Its `answer` record with the fields of `more` added, before the statistics.
    pub fn record_with(&self, more: impl Serialize) -> impl Serialize {
        AnswerRecord::new(&self.instance, &self.outcome, more)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.text {
            Some(text) => out.write_str(text),
            None => out.write_str(&report::default_text(&self.instance, &self.outcome)),
        }
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Answer")
            .field("verdict", &self.verdict())
            .field("best_found", &self.best_found())
            .field("bound", &self.bound())
            .field("moves", &self.moves())
            .finish_non_exhaustive()
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.record_with(()).serialize(serializer)
    }
}
