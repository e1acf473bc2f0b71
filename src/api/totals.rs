//! What a puzzle prints after its last level.

use super::{Answer, Error, Level, Puzzle};
use crate::lang::input;
use crate::model::rules::{Value, Verdict};
use crate::reference::Instance;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Gathers what `when finished` needs of each answer. The levels may come in any order.
///
/// ```
/// let rules = "var n: 0..3; param end = 1; move up when n < 3 { n += 1 }; goal n == end
///     level; level with end = 3; when finished print sum solved levels: cost";
/// let puzzle = daedal::Puzzle::parse("mine", rules)?;
/// let mut totals = puzzle.totals().unwrap();
/// for level in puzzle.levels() {
///     let level = level?;
///     totals.add(&level, &level.solve(&Default::default())?)?;
/// }
/// assert_eq!((totals.levels(), totals.text()?), (2, "4\n".into()));
/// # Ok::<(), daedal::Error>(())
/// ```
#[derive(Debug)]
pub struct Totals {
    puzzle: Puzzle,
    /// By the number of the level.
    values: BTreeMap<usize, Vec<Vec<Value>>>,
}

impl Puzzle {
    /// Empty totals, if the puzzle has a `when finished`.
    pub fn totals(&self) -> Option<Totals> {
        self.rules.closing_output.as_ref().map(|_| Totals {
            puzzle: self.clone(),
            values: BTreeMap::new(),
        })
    }
}

impl Totals {
    /// Takes in the answer to a level of this puzzle, unless it is `unknown`. An error is one in the rules.
    pub fn add(&mut self, level: &Level, answer: &Answer) -> Result<(), Error> {
        let instance = level.instance();
        let output = instance.rules.closing_output.as_ref();
        if let Some(output) = output.filter(|_| answer.verdict() != Verdict::Unknown) {
            let values = instance
                .closing_values(output, answer.replay())
                .map_err(|error| level.error(error))?;
            self.values.insert(instance.level.number, values);
        }
        Ok(())
    }

    /// How many levels have been taken in. The text is true of those alone.
    pub fn levels(&self) -> usize {
        self.values.len()
    }

    /// What `when finished` prints.
    pub fn text(&self) -> Result<String, Error> {
        let Puzzle { rules, sources, .. } = &self.puzzle;
        let blank = Instance::bare(Arc::clone(rules), input::blank_level(rules));
        let text = rules
            .closing_output
            .as_ref()
            .map(|output| blank.closing_text(output, self.values.values()));
        text.unwrap_or(Ok(String::new()))
            .map_err(|error| Error::new([error], sources))
    }
}
