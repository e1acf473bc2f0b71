//! A level that is ready to solve, and its answer.

use super::Error;
use crate::diagnostic::Sources;
use crate::graph::{Program, StateGraph};
use crate::reference::Instance;
use crate::rules::{Number, Rules, Verdict};
use crate::solve::{Options, Session, Sharing};
use std::fmt;
use std::sync::Arc;

/// What the levels of one input have in common.
pub(super) struct Company {
    pub sources: Sources,
    pub sharing: Arc<Sharing>,
}

/// One problem under a puzzle's rules. Levels that were read together share the tables that they can.
pub struct Level {
    program: Program,
    company: Arc<Company>,
}

/// What a search proved or found. It displays as the puzzle's own output.
#[derive(Clone, Debug)]
pub struct Answer {
    verdict: Verdict,
    value: Option<Number>,
    bound: Option<Number>,
    moves: Vec<String>,
    totals: Vec<(String, Number)>,
    text: String,
}

impl Level {
    pub(super) fn new(
        rules: &Arc<Rules>,
        level: crate::level::Level,
        company: &Arc<Company>,
    ) -> Result<Self, Error> {
        let program = Instance::new(Arc::clone(rules), level)
            .and_then(|instance| Program::interpreted(&Arc::new(instance)));
        Ok(Self {
            program: program.map_err(|error| Error::new([error], &company.sources))?,
            company: Arc::clone(company),
        })
    }

    /// Its name, or else its number from 1.
    pub fn name(&self) -> &str {
        &self.program.instance.level.name
    }

    /// Finds a best solution, or proves that there is none, unless a limit stops the search.
    /// An error is one in the rules, met on the way.
    ///
    /// ```
    /// use daedal::{Options, Puzzle, Verdict};
    ///
    /// let level = Puzzle::shipped("pacman").unwrap().levels().remove(0)?;
    /// let mut options = Options::default();
    /// options.time_limit = Some(std::time::Duration::from_secs(60));
    /// let answer = level.solve(&options)?;
    /// assert_eq!(answer.verdict(), Verdict::Solved);
    /// assert_eq!(answer.value().unwrap().as_integer(), Some(6));
    /// assert_eq!((answer.best_found(), answer.total("moves")), (Some(6.into()), Some(6.into())));
    /// assert_eq!(answer.to_string(), "PacMan can escape in 6 moves.\n");
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn solve(&self, options: &Options) -> Result<Answer, Error> {
        let (instance, wrong) = (&self.program.instance, |error| {
            Error::new([error], &self.company.sources)
        });
        let outcome = Session::sharing(options.clone(), Arc::clone(&self.company.sharing))
            .solve(instance)
            .map_err(wrong)?;
        Ok(Answer {
            text: crate::output::text(instance, &outcome).map_err(wrong)?,
            verdict: outcome.verdict,
            value: outcome
                .solution
                .as_ref()
                .map(|solution| solution.value(&instance.rules)),
            bound: outcome.bound,
            totals: outcome
                .solution
                .iter()
                .flat_map(|solution| {
                    instance
                        .rules
                        .counters
                        .iter()
                        .enumerate()
                        .map(|(id, counter)| {
                            (counter.name.clone(), solution.total(&instance.rules, id))
                        })
                })
                .collect(),
            moves: outcome
                .solution
                .map(|solution| solution.labels)
                .unwrap_or_default(),
        })
    }

    /// The 64-bit words that one of its states needs.
    pub fn state_words(&self) -> usize {
        self.program.layout().words()
    }

    /// Its state graph, with states of `W` words; nothing if `W` is less than [`Level::state_words`].
    pub fn graph<const W: usize>(&self) -> Option<StateGraph<'_, W>> {
        (W >= self.state_words()).then_some(StateGraph(&self.program))
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Level")
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}

impl Answer {
    /// What was proved.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The optimum of the first objective, if the level is solved.
    pub fn value(&self) -> Option<Number> {
        self.value.filter(|_| self.verdict == Verdict::Solved)
    }

    /// The first objective of the solution, even of one that is not proved best.
    pub fn best_found(&self) -> Option<Number> {
        self.value
    }

    /// The solution's total of `moves`, `cost` or a counter.
    pub fn total(&self, name: &str) -> Option<Number> {
        self.totals
            .iter()
            .find(|(counter, _)| counter == name)
            .map(|(_, total)| *total)
    }

    /// If a limit stopped the search: no solution's first objective is less than this.
    pub fn bound(&self) -> Option<Number> {
        self.bound
    }

    /// The labels of the solution's moves; empty if there is no solution.
    pub fn moves(&self) -> &[String] {
        &self.moves
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}
