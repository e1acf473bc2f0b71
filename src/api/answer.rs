//! What a search proved or found.

use super::Error;
use crate::diagnostic::{Diagnostic, Sources};
use crate::model::rules::{Number, Verdict};
use crate::present::draw::{self, Playback};
use crate::present::report::{self, AnswerRecord};
use crate::reference::{Instance, Replay};
use crate::solve::{Outcome, Session};
use serde::{Serialize, Serializer};
use std::fmt;
use std::sync::Arc;

/// What a search proved or found. It displays as the puzzle's own output, and serialises as the
/// `answer` record of `--json`.
#[derive(Clone)]
pub struct Answer {
    instance: Arc<Instance>,
    sources: Sources,
    outcome: Arc<Outcome>,
    text: String,
}

impl Answer {
    pub(super) fn find(
        session: &Session,
        instance: &Arc<Instance>,
        sources: &Sources,
    ) -> Result<Self, Error> {
        let wrong = |error| Error::new([error], sources);
        let outcome = session.solve(instance).map_err(wrong)?;
        Ok(Self {
            text: report::text(instance, &outcome).map_err(wrong)?,
            instance: Arc::clone(instance),
            sources: sources.clone(),
            outcome: Arc::new(outcome),
        })
    }

    pub(super) fn solution(&self) -> Option<&Replay> {
        self.outcome.solution.as_ref()
    }

    /// What was proved.
    pub fn verdict(&self) -> Verdict {
        self.outcome.verdict
    }

    /// The optimum of the first objective, if the level is solved.
    pub fn value(&self) -> Option<Number> {
        self.best_found()
            .filter(|_| self.verdict() == Verdict::Solved)
    }

    /// The first objective of the solution, even of one that is not proved best.
    pub fn best_found(&self) -> Option<Number> {
        Some(self.solution()?.value(&self.instance.rules))
    }

    /// The solution's total of `moves`, `cost` or a counter.
    pub fn total(&self, name: &str) -> Option<Number> {
        let rules = &self.instance.rules;
        let counter = rules.counter(name)?;
        Some(self.solution()?.total(rules, counter))
    }

    /// If a limit stopped the search: no solution's first objective is less than this.
    pub fn bound(&self) -> Option<Number> {
        self.outcome.bound
    }

    /// The labels of the solution's moves; empty if there is no solution.
    pub fn moves(&self) -> &[String] {
        self.solution().map_or(&[], |solution| &solution.labels)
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
        Playback::new(&self.instance, self.solution().unwrap_or(&start))
            .and_then(|playback| draw(&playback, &summary))
            .map_err(|error| Error::new([error], &self.sources))
    }
}

impl fmt::Display for Answer {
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
        AnswerRecord::new(&self.instance, &self.outcome).serialize(serializer)
    }
}
