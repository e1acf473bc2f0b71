//! Moves that somebody gives, replayed and compared with the best.

use super::{Error, Level, Reason, Report, Showing};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::present::report::{Trial, level_title};
use crate::solve::{Options, Outcome};
use crate::workbench::analysis::{Ending, Reading};
use serde::{Serialize, Serializer};
use std::fmt;
use std::sync::Arc;

/// What `daedal verify` finds. It displays as that command's text, and serialises as its
/// `verification` record.
pub struct Verification {
    trial: Trial,
    misstep: Option<Report>,
}

impl Level {
    /// Replays moves that are written as `solve` prints them. If they reach a goal, it solves the
    /// level to compare. Reports call the moves `name`. An error is one in the rules.
    ///
    /// ```
    /// use daedal::{Options, Puzzle, Showing};
    ///
    /// let level = Puzzle::shipped("sokoban").unwrap().levels().remove(0)?;
    /// let roundabout = level.verify("mine", "rlrRR", &Options::default())?;
    /// assert_eq!(roundabout.showing(), Showing::Wins);
    /// assert!(roundabout.to_string().contains("2 more than the best"));
    /// assert!(level.verify("mine", "u", &Options::default())?.misstep().is_some());
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn verify(
        &self,
        name: &str,
        moves: &str,
        options: &Options,
    ) -> Result<Verification, Error> {
        self.verify_against(name, moves, || self.session(options).solve(self.instance()))
    }

    fn verify_against(
        &self,
        name: &str,
        moves: &str,
        solve: impl FnOnce() -> Result<Outcome, Diagnostic>,
    ) -> Result<Verification, Error> {
        let (instance, mut sources) = (self.instance(), self.sources().clone());
        let file = sources.add(name, moves.into(), limits::INPUT_BYTES);
        let wrong = |error| Error::new([error], &sources);
        let span = sources.whole(file.map_err(wrong)?);
        let reading = Reading::new(instance, sources.text(span)).map_err(wrong)?;
        let outcome = (reading.ending == Ending::Goal).then(solve);
        let misstep = reading.misstep(instance, sources.text(span), span);
        let trial = Trial {
            instance: Arc::clone(instance),
            reading,
            outcome: outcome.transpose().map_err(wrong)?,
        };
        if trial.refutes_search() {
            let error =
                instance.internal_error("these moves do better than the search proved possible");
            return Err(wrong(
                error.lead(span, "they are allowed, and reach a goal"),
            ));
        }
        let misstep = misstep.map(|misstep| Report::new(misstep, &sources));
        Ok(Verification { trial, misstep })
    }
}

impl Verification {
    /// What the moves come to.
    pub fn showing(&self) -> Showing {
        self.trial.status()
    }

    /// The report on the move that could not be made, if there is one.
    pub fn misstep(&self) -> Option<&Report> {
        self.misstep.as_ref()
    }

    /// The limit that left the best unknown, if one did.
    pub fn reason(&self) -> Option<Reason> {
        self.trial.outcome.as_ref()?.stop.map(Reason::of)
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let title = level_title(&self.trial.instance.level.name);
        match &self.misstep {
            Some(misstep) => misstep.fmt(out),
            None => writeln!(out, "{title}: {}", self.trial.text()),
        }
    }
}

impl fmt::Debug for Verification {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.trial.record().serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Options, Puzzle};

    /// The search is of stricter rules, so that what it proves is false of the level.
    #[test]
    fn moves_that_beat_a_proof_are_an_internal_error() {
        for (objective, stricter, code) in [
            ("goal n == 4", "never n == 2", Some("E099")),
            ("goal n == 4", "never n == 4", Some("E099")),
            ("goal n > 0\nmaximize n", "never n == 4", Some("E099")),
            ("goal n > 0\nmaximize n", "never n == 2", Some("E099")),
            ("goal n == 4", "never n == 3", None),
        ] {
            let level = |more: &str| {
                let rules = "var n: 0..4\nmove up(k: 1..2) when n + k <= 4 { n += k }";
                let text = format!("{rules}\n{objective}\n{more}\nlevel");
                Puzzle::parse("mine", text)
                    .unwrap()
                    .levels()
                    .remove(0)
                    .unwrap()
            };
            let other = level(stricter);
            let solve = || other.session(&Options::default()).solve(other.instance());
            let result = level("").verify_against("moves", "up(2) up(2)", solve);
            assert_eq!(
                result.err().map(|error| error.reports()[0].code()),
                code,
                "{objective}, {stricter}"
            );
        }
    }
}
