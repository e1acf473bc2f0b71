//! What the whole state graph of a level shows.

use super::{Error, Level, Report};
use crate::diagnostic::{Code, Diagnostic, Sources};
use crate::model::rules::Number;
use crate::present::report::{Row, level_title, survey_record, survey_text, table};
use crate::reference::Instance;
use crate::solve::Options;
use crate::workbench::analysis::{Count, Explored, Likeness, Survey};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use std::fmt;
use std::sync::Arc;

/// The figures of `daedal analyze`. It displays as that command's report, and serialises as its
/// `analysis` record.
pub struct Analysis {
    instance: Arc<Instance>,
    sources: Sources,
    survey: Survey,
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
        self.analyze_folded(&[], options)
    }

    /// The same, but the moves named in `fold`, such as walking, are left out of the
    /// [decisions](Analysis::decisions) and the [difficulty](Analysis::difficulty).
    pub fn analyze_folded(&self, fold: &[&str], options: &Options) -> Result<Analysis, Error> {
        let folded = self.collection().puzzle().moves_named(fold)?;
        let session = self.session(options);
        let survey = Explored::new(&session, self.instance(), usize::MAX)
            .and_then(|explored| Survey::new(&explored, &folded));
        Ok(Analysis {
            instance: Arc::clone(self.instance()),
            sources: self.sources().clone(),
            survey: survey.map_err(|error| self.error(error))?,
        })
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

    /// A warning for each level that [repeats](Analysis::repeats) an earlier one.
    pub fn repetitions<'a>(levels: impl IntoIterator<Item = &'a Self>) -> Vec<Report> {
        let mut firsts = FxHashMap::default();
        let warning = |analysis: &'a Self| {
            let level = &analysis.instance.level;
            let likeness = Likeness::new(&analysis.instance, &analysis.survey)?;
            let first: &Self = firsts.entry(likeness).or_insert(analysis);
            let message = format!(
                "{} repeats {}",
                level_title(&level.name),
                level_title(&first.instance.level.name)
            );
            let mut warning = Diagnostic::new(Code::RepeatedLevel, message)
                .label(level.span, "the same grid, perhaps turned or reflected")
                .help("their figures are the same too; take one out, or change it");
            // A place in another input would point into the wrong text.
            if analysis.sources.is_same(&first.sources) {
                warning = warning.label(first.instance.level.span, "first seen here");
            }
            (!std::ptr::eq(first, analysis)).then(|| Report::new(warning, &analysis.sources))
        };
        levels.into_iter().filter_map(warning).collect()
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
