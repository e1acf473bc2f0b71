//! The `expect` clauses of a level, decided.

use super::{Error, Level, Place, Report};
use crate::diagnostic::{Sources, Span};
use crate::solve::Options;
use crate::workbench::analysis::{self, examine};
use std::fmt;

/// One claim of an `expect`, and what became of it.
#[derive(Clone)]
pub struct Expectation {
    span: Span,
    sources: Sources,
    ruling: Ruling,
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
        if !self.collection.is_written {
            return Ok(Vec::new());
        }
        let instance = self.instance();
        let claims = &instance.rules.levels[instance.level.number - 1].claims;
        let examination = examine(&self.session(options), instance, claims);
        let rulings = examination.map_err(|error| self.error(error))?.rulings;
        let expectation = |(ruling, &(_, span))| Expectation {
            span,
            sources: self.sources().clone(),
            ruling: match ruling {
                analysis::Ruling::Holds => Ruling::Passed,
                analysis::Ruling::Fails(failure) => {
                    Ruling::Failed(Report::new(failure, self.sources()))
                }
                analysis::Ruling::Undecided(_) => Ruling::Undecided,
            },
        };
        Ok(rulings.into_iter().zip(claims).map(expectation).collect())
    }
}

impl Expectation {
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
