//! Solutions, one by one and all together.

use super::{Error, Level, Reason, Report};
use crate::diagnostic::{Diagnostic, Sources};
use crate::model::rules::Number;
use crate::present::draw::{self, Playback};
use crate::present::report;
use crate::reference::{Instance, Replay};
use crate::solve::Options;
use crate::workbench::analysis::{Best, Count, Explored};
use serde::{Serialize, Serializer};
use std::fmt;
use std::sync::Arc;

/// Moves that win. It displays as its objectives and its moves, as in "cost 2: E S".
#[derive(Clone)]
pub struct Solution {
    instance: Arc<Instance>,
    sources: Sources,
    replay: Replay,
}

/// How many best solutions a level has, and the first few. It displays as the number in words, and
/// serialises as the fields that `solve --all` adds to a record. The default is none.
#[derive(Clone, Debug)]
pub struct BestSolutions {
    count: Count,
    listed: Vec<Solution>,
}

impl Level {
    /// Counts the best solutions and lists up to `most`: those of fewest moves first, and those in
    /// declared order. An error is one in the rules, or a [limit](Error::reason).
    ///
    /// ```
    /// let level = daedal::Puzzle::shipped("sokoban").unwrap().read("mine", "#  #\n#@ #\n# $#\n# .#").remove(0)?;
    /// let best = level.best_solutions(10, &daedal::Options::default())?;
    /// assert_eq!((best.count(), best.listed()[0].to_string()), (Some(1), "cost 2: r D".into()));
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn best_solutions(&self, most: usize, options: &Options) -> Result<BestSolutions, Error> {
        let (session, instance) = (self.session(options), self.instance());
        let wrong = |error: Diagnostic| self.error(error);
        let explored = Explored::for_best(&session, instance).map_err(wrong)?;
        if let Some(stop) = explored.stop {
            return Err(Report::from(Reason::of(stop)).into());
        }
        let Some(best) = Best::new(&explored).map_err(wrong)? else {
            return Ok(BestSolutions::default());
        };
        let solution = |replay: Result<_, _>| Ok(Solution::new(instance, self.sources(), replay?));
        let listed: Result<_, _> = best.solutions().take(most).map(solution).collect();
        Ok(BestSolutions {
            count: best.count(),
            listed: listed.map_err(wrong)?,
        })
    }
}

impl BestSolutions {
    /// How many there are; nothing if that is infinite or above 2⁵³.
    pub fn count(&self) -> Option<u64> {
        self.count.small()
    }

    /// The first of them.
    pub fn listed(&self) -> &[Solution] {
        &self.listed
    }
}

impl Solution {
    pub(super) fn new(instance: &Arc<Instance>, sources: &Sources, replay: Replay) -> Self {
        Self {
            instance: Arc::clone(instance),
            sources: sources.clone(),
            replay,
        }
    }

    /// The labels of its moves.
    pub fn moves(&self) -> &[String] {
        &self.replay.labels
    }

    /// Its first objective.
    pub fn value(&self) -> Number {
        self.replay.value(&self.instance.rules)
    }

    /// Its objectives, as in "pushes 2, moves 5".
    pub fn totals_text(&self) -> String {
        report::totals_text(&self.instance.rules, &self.replay)
    }

    /// Its moves with blanks between, or "no moves".
    pub fn moves_text(&self) -> String {
        report::moves_text(&self.replay)
    }

    /// It is drawn in text, as by `solve --show`.
    pub fn to_storyboard(&self) -> Result<String, Error> {
        Ok(draw::storyboard(&self.playback()?))
    }

    /// The start and the state after each move, each drawn in text.
    pub fn to_pictures(&self) -> Result<Vec<String>, Error> {
        let Playback { frames, sketch, .. } = self.playback()?;
        Ok(frames
            .iter()
            .map(|frame| sketch.picture(&frame.state))
            .collect())
    }

    fn playback(&self) -> Result<Playback<'_>, Error> {
        Playback::new(&self.instance, &self.replay)
            .map_err(|error| Error::new([error], &self.sources))
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&report::solution_text(&self.instance.rules, &self.replay))
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Default for BestSolutions {
    fn default() -> Self {
        Self {
            count: Count::ZERO,
            listed: Vec::new(),
        }
    }
}

impl fmt::Display for BestSolutions {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.count.of("best solution"))
    }
}

impl Serialize for BestSolutions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Record<'a> {
            optimal_solutions: &'a Count,
            solutions: Vec<&'a [String]>,
        }
        let solutions = self.listed.iter().map(Solution::moves).collect();
        Record {
            optimal_solutions: &self.count,
            solutions,
        }
        .serialize(serializer)
    }
}
