//! Why a level has no solution, and what would change that.

use super::{Answer, Error, Level};
use crate::diagnostic::Style;
use crate::model::rules::{Number, Verdict};
use crate::present::report::{Why, WhyRecord};
use crate::solve::Options;
use crate::workbench::analysis::Diagnosis;
use serde::{Serialize, Serializer};
use std::fmt;

/// Why a level has no solution. It displays as the report of `solve --why`, and serialises as the
/// `why` of its record.
pub struct Explanation {
    text: String,
    colored: String,
    record: WhyRecord,
    remedy: Option<Remedy>,
}

/// Some rules and walls without which an unsolvable level can be solved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Remedy {
    /// What to do about each of them, in words.
    pub changes: Vec<String>,
    /// Whether every smaller set is proved not to help.
    pub is_smallest: bool,
    /// The moves of a solution that the level then has.
    pub moves: Vec<String>,
    /// The first objective of that solution.
    pub value: Number,
    /// Whether that solution is proved best.
    pub is_best: bool,
}

/// What a [`Remedy`] may take away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Latitude {
    /// Parts of the rules, and walls.
    #[default]
    RulesAndWalls,
    /// Only walls, so that the change is to the level alone.
    Walls,
}

impl Level {
    /// Says what stands in the way, if the level is proved unsolvable within the limits.
    ///
    /// ```
    /// let shut_in = daedal::Puzzle::shipped("pacman").unwrap().levels().remove(2)?;
    /// let why = shut_in.why(&daedal::Options::default())?.unwrap();
    /// assert!(why.to_string().contains("require powered"));
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn why(&self, options: &Options) -> Result<Option<Explanation>, Error> {
        self.explain(&self.search(options)?, Latitude::default(), options)
    }

    /// The same, given this level's answer, whose time counts towards the limit. An error may be a
    /// [limit](Error::reason) that left nothing to say; the answer stands all the same.
    pub fn explain(
        &self,
        answer: &Answer,
        latitude: Latitude,
        options: &Options,
    ) -> Result<Option<Explanation>, Error> {
        if answer.verdict() != Verdict::Unsolvable {
            return Ok(None);
        }
        let (session, instance, outcome) =
            (self.session(options), self.instance(), &*answer.outcome);
        let diagnosis = Diagnosis::new(&session, instance, outcome, latitude == Latitude::Walls);
        let diagnosis = diagnosis.map_err(|error| self.error(error))?;
        let why = Why::new(instance, outcome, &diagnosis, self.sources());
        let remedy = diagnosis.prospect.remedy.as_ref().map(|remedy| Remedy {
            changes: why.changes(),
            is_smallest: diagnosis.prospect.is_smallest(),
            moves: remedy.solution.labels.clone(),
            value: remedy.solution.value(&instance.rules),
            is_best: remedy.is_best,
        });
        Ok(Some(Explanation {
            text: why.text(Style::Plain),
            colored: why.text(Style::Colored),
            record: why.record(),
            remedy,
        }))
    }
}

impl Explanation {
    /// What it displays as, perhaps in colour. It is safe to print.
    pub fn render(&self, style: Style) -> &str {
        match style {
            Style::Plain => &self.text,
            Style::Colored => &self.colored,
        }
    }

    /// What would change the verdict, if the search for that found anything.
    ///
    /// ```
    /// let shut_in = daedal::Puzzle::shipped("pacman").unwrap().levels().remove(2)?;
    /// let why = shut_in.why(&daedal::Options::default())?.unwrap();
    /// let remedy = why.remedy().unwrap();
    /// assert_eq!(remedy.changes, ["drop `require powered`"]);
    /// assert_eq!(remedy.moves, ["E", "E", "E"]);
    /// assert!(remedy.is_smallest && remedy.is_best);
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn remedy(&self) -> Option<&Remedy> {
        self.remedy.as_ref()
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
