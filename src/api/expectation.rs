//! The `expect` clauses of a level, decided.

use super::{Batch, Error, Level, Place, Reason, Report};
use crate::diagnostic::{Sources, Span};
use crate::solve::{Options, check_claims};
use crate::workbench::analysis::{self, examine, never_applied};
use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

/// One claim of an `expect`, and what became of it.
#[derive(Clone)]
pub struct Expectation {
    span: Span,
    sources: Sources,
    ruling: Ruling,
    reason: Option<Reason>,
}

/// What became of a claim.
#[derive(Clone, Debug)]
pub enum Ruling {
    /// It is proved.
    Passed,
    /// It is false, as the report shows.
    Failed(Report),
    /// A limit was reached first.
    Undecided,
}

/// What became of one level under [`Batch::test`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tested {
    /// Its name, or else its number.
    pub name: String,
    /// Its claims. After an error, each has failed with that, or is undecided if that is a limit.
    pub expectations: Vec<Expectation>,
    /// What kept its claims from being decided.
    pub error: Option<Error>,
}

impl Batch {
    /// Decides the claims of the levels, several at once, and gives `emit` each level in order. If
    /// they are all of the puzzle's own, as it is written, it gives a warning for each move that
    /// none of them ever allows.
    pub fn test(&self, mut emit: impl FnMut(Tested) + Send) -> Vec<Report> {
        let collection = self.collection();
        let (puzzle, sources) = (collection.puzzle(), collection.sources());
        let rules = &puzzle.rules;
        let Some(first) = rules.levels.first().filter(|_| collection.is_written()) else {
            return Vec::new();
        };
        // Levels are not inherited, so theirs is the file under test.
        let is_tested = |&rule: &usize| rules.moves[rule].span.file == first.span.file;
        let mut suspects: Vec<usize> = (0..rules.moves.len()).filter(is_tested).collect();
        let mut instances = Vec::new();
        let work = |index| {
            let examine =
                |level: Level| Ok((level.examine(self.options())?, Arc::clone(level.instance())));
            (index, self.level(index).and_then(examine))
        };
        self.for_each(work, |(index, examined)| {
            let written = &rules.levels[index];
            let (expectations, error) = match examined {
                Ok(((expectations, applied), instance)) => {
                    suspects.retain(|rule| !applied.contains(rule));
                    instances.push(instance);
                    (expectations, None)
                }
                Err(error) => {
                    let spans = written.claims.iter().map(|&(_, span)| span);
                    let spoiled = spans.map(|span| Expectation::spoiled(span, sources, &error));
                    (spoiled.collect(), Some(error))
                }
            };
            let name = written
                .name
                .clone()
                .unwrap_or_else(|| (index + 1).to_string());
            emit(Tested {
                name,
                expectations,
                error,
            });
        });
        if instances.len() < rules.levels.len() || !puzzle.settings.is_empty() {
            return Vec::new();
        }
        let warnings = never_applied(&self.session, &instances, suspects).into_iter();
        warnings
            .map(|warning| Report::new(warning, sources))
            .collect()
    }
}

impl Level {
    /// Decides its `expect` clauses, as `daedal test` does. Only a level that is written in the
    /// puzzle has any. An error is one in the rules.
    ///
    /// ```
    /// use daedal::{Options, Puzzle, Ruling};
    ///
    /// let text = "var n: 0..3\nmove up when n < 3 { n += 1 }\ngoal n == 3\nlevel expect unique, cost 2";
    /// let level = Puzzle::parse("mine", text)?.levels().remove(0)?;
    /// let claims = level.test(&Options::default())?;
    /// assert!(matches!(claims[0].ruling(), Ruling::Passed));
    /// assert!(matches!(claims[1].ruling(), Ruling::Failed(report) if report.code() == "E080"));
    /// assert_eq!((claims[1].text(), claims[1].place().line), ("cost 2", 4));
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn test(&self, options: &Options) -> Result<Vec<Expectation>, Error> {
        match self.collection().is_written() {
            true => Ok(self.examine(options)?.0),
            false => Ok(Vec::new()),
        }
    }

    /// The claims of a written level, and the moves that were seen to apply.
    fn examine(&self, options: &Options) -> Result<(Vec<Expectation>, BTreeSet<usize>), Error> {
        let instance = self.instance();
        let claims = &instance.rules.levels[instance.level.number - 1].claims;
        let session = self.session(options);
        if !options.ignore_claims && !claims.is_empty() {
            check_claims(instance, &mut session.monitor(&instance.level.name))
                .map_err(|error| self.error(error))?;
        }
        let examination = examine(&session, instance, claims).map_err(|error| self.error(error))?;
        let expectation = |(ruling, &(_, span))| {
            let (ruling, stop) = match ruling {
                analysis::Ruling::Holds => (Ruling::Passed, None),
                analysis::Ruling::Fails(failure) => {
                    (Ruling::Failed(Report::new(failure, self.sources())), None)
                }
                analysis::Ruling::Undecided(stop) => (Ruling::Undecided, stop),
            };
            Expectation {
                span,
                sources: self.sources().clone(),
                ruling,
                reason: stop.map(Reason::of),
            }
        };
        let expectations = examination.rulings.into_iter().zip(claims).map(expectation);
        Ok((expectations.collect(), examination.applied))
    }
}

impl Expectation {
    fn spoiled(span: Span, sources: &Sources, error: &Error) -> Self {
        let ruling = match error.reason() {
            Some(_) => Ruling::Undecided,
            None => Ruling::Failed(error.reports()[0].clone()),
        };
        Self {
            span,
            sources: sources.clone(),
            ruling,
            reason: error.reason(),
        }
    }

    /// The limit that left it undecided, if one did.
    pub fn reason(&self) -> Option<Reason> {
        self.reason
    }

    /// The claim as it is written.
    pub fn text(&self) -> &str {
        self.sources.text(self.span)
    }

    /// Where it is written.
    pub fn place(&self) -> Place<'_> {
        Place::new(self.span, &self.sources)
    }

    /// What became of it.
    pub fn ruling(&self) -> &Ruling {
        &self.ruling
    }
}

impl fmt::Debug for Expectation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Expectation")
            .field("text", &self.text())
            .field("ruling", &self.ruling)
            .finish()
    }
}
