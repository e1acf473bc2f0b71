//! What the whole state graph of a level shows.

use super::{Error, Level};
use crate::diagnostic::{Code, Diagnostic, Style};
use crate::model::rules::{Number, Verdict};
use crate::present::draw::Diagram;
use crate::present::report::{Row, Why, WhyRecord, survey_record, survey_text, table};
use crate::reference::Instance;
use crate::solve::Options;
use crate::workbench::analysis::{Count, Diagnosis, Explored, Folding, Likeness, Survey};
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

    /// The state graph in Graphviz's DOT language, as `daedal graph` writes it, with the moves named
    /// in `fold` folded away. Nothing if a limit is reached first.
    ///
    /// ```
    /// let level = daedal::Puzzle::shipped("sokoban").unwrap().levels().remove(0)?;
    /// let dot = level.to_dot(&["walk"], &daedal::Options::default())?.unwrap();
    /// assert_eq!(dot.matches(" -> ").count(), 2);
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn to_dot(&self, fold: &[&str], options: &Options) -> Result<Option<String>, Error> {
        let (session, instance) = (self.session(options), self.instance());
        let folded = Folding::moves_named(&instance.rules, fold.iter().copied());
        let folded = folded
            .map_err(|complaint| self.error(Diagnostic::new(Code::UnknownName, complaint)))?;
        let explored =
            Explored::new(&session, instance, usize::MAX).map_err(|error| self.error(error))?;
        if explored.stop.is_some() {
            return Ok(None);
        }
        let folding = Folding::new(&explored, &folded);
        let diagram = Diagram::new(&explored, &folding).map_err(|error| self.error(error))?;
        Ok(Some(diagram.dot()))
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
        let diagnosis =
            Diagnosis::new(&session, instance, &outcome).map_err(|error| self.error(error))?;
        let why = Why::new(instance, &outcome, &diagnosis, self.sources());
        let remedy = diagnosis.prospect.remedy.as_ref().map(|remedy| Remedy {
            changes: why.changes(),
            is_smallest: diagnosis.prospect.is_smallest(),
            moves: remedy.solution.labels.clone(),
            value: remedy.solution.value(&instance.rules),
            is_best: remedy.is_best,
        });
        Ok(Some(Explanation {
            text: why.text(Style::Plain),
            record: why.record(),
            remedy,
        }))
    }
}

impl Explanation {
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

    /// The moves of the first best solution at which a player can go wrong, if there is one.
    pub fn decisions(&self) -> Option<usize> {
        Some(self.survey.grade?.decisions)
    }

    /// A player who moves at random, but never straight back, plays a best solution of fewest moves
    /// once in two to the power of this many games. It is rounded to a tenth.
    pub fn difficulty(&self) -> Option<f64> {
        Some(self.survey.grade?.difficulty)
    }

    /// The names of the moves, and of the tiles with hooks, that every solution uses.
    pub fn needed(&self) -> Vec<&str> {
        self.survey.needed(&self.instance.rules)
    }

    /// Whether this level is the other, perhaps turned or reflected, and has the same figures.
    pub fn repeats(&self, other: &Self) -> bool {
        let likeness = |analysis: &Self| Likeness::new(&analysis.instance, &analysis.survey);
        likeness(self).is_some_and(|first| Some(first) == likeness(other))
    }

    /// A row for each level, as `analyze --table` prints them.
    ///
    /// ```
    /// use daedal::{Analysis, Options, Puzzle};
    ///
    /// let mut pack = Vec::new();
    /// for level in Puzzle::shipped("sokoban").unwrap().read("pack", "#@$.#\n\n#.$@#\n") {
    ///     pack.push(level?.analyze(&Options::default())?);
    /// }
    /// assert_eq!(Analysis::table(&pack).lines().count(), 3);
    /// assert!(pack[1].repeats(&pack[0]) && pack[0].needed() == ["push"]);
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn table<'a>(levels: impl IntoIterator<Item = &'a Self>) -> String {
        let row = |analysis: &Self| Row::new(&analysis.instance, &analysis.survey);
        table(&levels.into_iter().map(row).collect::<Vec<_>>())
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
