//! What the whole state graph of a level shows.

use super::{Error, Level};
use crate::analysis::{Count, Explored, Obstacles, Survey};
use crate::diagnostic::Style;
use crate::reference::Instance;
use crate::render::{Why, WhyRecord, survey_record, survey_text};
use crate::rules::{Number, Verdict};
use crate::solve::Options;
use serde::{Serialize, Serializer};
use std::fmt;
use std::sync::Arc;

/// The figures of `daedal analyze`. It displays as that command's report, and serialises as its
/// `analysis` record.
pub struct Analysis {
    instance: Arc<Instance>,
    survey: Survey,
}

/// Why a level has no solution. It displays as the report of `solve --why`, and serialises as the
/// `why` of its record.
pub struct Explanation {
    text: String,
    record: WhyRecord,
}

impl Level {
    /// Builds the state graph, or as much as the limits allow, and sums it up. An error is one in
    /// the rules, anywhere that play can reach.
    ///
    /// ```
    /// let level = daedal::Puzzle::shipped("hanoi").unwrap().levels().remove(0)?;
    /// let analysis = level.analyze(&daedal::Options::default())?;
    /// assert_eq!((analysis.states(), analysis.dead_ends()), (27, 0));
    /// assert_eq!((analysis.value(), analysis.best_solutions()), (Some(7.into()), Some(1)));
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn analyze(&self, options: &Options) -> Result<Analysis, Error> {
        let session = self.session(options);
        let survey = Explored::new(&session, self.instance(), usize::MAX)
            .and_then(|explored| Survey::new(&explored));
        Ok(Analysis {
            instance: Arc::clone(self.instance()),
            survey: survey.map_err(|error| self.error(error))?,
        })
    }

    /// Says what stands in the way, if the level is proved unsolvable within the limits.
    ///
    /// ```
    /// let shut_in = daedal::Puzzle::shipped("pacman").unwrap().levels().remove(2)?;
    /// let why = shut_in.why(&daedal::Options::default())?.unwrap();
    /// assert!(why.to_string().contains("require powered"));
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn why(&self, options: &Options) -> Result<Option<Explanation>, Error> {
        let (session, instance) = (self.session(options), self.instance());
        let outcome = session.solve(instance).map_err(|error| self.error(error))?;
        if outcome.verdict != Verdict::Unsolvable {
            return Ok(None);
        }
        let obstacles = Obstacles::new(&session, instance).map_err(|error| self.error(error))?;
        let why = Why {
            instance,
            obstacles: &obstacles,
            invariant: outcome.invariant.as_ref(),
            sources: self.sources(),
        };
        Ok(Some(Explanation {
            text: why.text(Style::Plain),
            record: why.record(),
        }))
    }
}

impl Analysis {
    /// Whether the whole graph was built. If not, each count is a lower bound.
    pub fn is_complete(&self) -> bool {
        self.survey.stop.is_none()
    }

    /// How many states play can reach.
    pub fn states(&self) -> usize {
        self.survey.states
    }

    /// How many of the states are goals.
    pub fn goals(&self) -> usize {
        self.survey.goals
    }

    /// How many of the states lead to no goal.
    pub fn dead_ends(&self) -> usize {
        self.survey.dead_ends
    }

    /// The optimum of the first objective, if the graph is complete and has a goal.
    pub fn value(&self) -> Option<Number> {
        Some(self.survey.solution.as_ref()?.value(&self.instance.rules))
    }

    /// How many best solutions there are, if the graph is complete. `u64::MAX` stands for that
    /// many or more; the report and the record give the exact count.
    pub fn best_solutions(&self) -> Option<u64> {
        Some(match self.survey.best_count.as_ref()? {
            Count::Finite(count) => count.try_into().unwrap_or(u64::MAX),
            Count::Infinite => u64::MAX,
        })
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&survey_text(&self.instance, &self.survey))
    }
}

impl fmt::Debug for Analysis {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        survey_record(&self.instance, &self.survey).serialize(serializer)
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl fmt::Debug for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.record.serialize(serializer)
    }
}
