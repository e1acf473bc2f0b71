//! Decides what is true of a candidate, within a limit on states.

use super::template::Template;
use crate::allowance;
use crate::clock::Instant;
use crate::diagnostic::{Code, Diagnostic, Sources, Span};
use crate::lang::check::{self, Finder, PuzzleFile};
use crate::model::level::SymbolGrid;
use crate::model::rules::{Claim, Verdict};
use crate::present::report;
use crate::reference::{Instance, Replay};
use crate::search::Stop;
use crate::solve::{Options, Session};
use crate::workbench::analysis::{Best, Explored, Ruling, examine};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The states that one search of a candidate may expand, unless the options say.
const STATE_LIMIT: u64 = 200_000;
/// The most states of a candidate that is decided from its whole graph.
const SMALL_GRAPH: usize = 1 << 12;
/// How many candidates may be judged at once. Each gets its share of the memory, however many are.
pub(super) const AT_ONCE: usize = 8;

/// The level to start from, and how to check its puzzle again together with some claims.
pub(crate) struct Origin<'a> {
    pub instance: &'a Arc<Instance>,
    pub file: PuzzleFile,
    pub find: Finder<'a>,
}

pub(crate) struct Judge {
    pub(super) template: Template,
    pub(super) original: Arc<Instance>,
    /// The grid of the original level.
    pub(super) grid: SymbolGrid,
    /// What a level must satisfy to be offered.
    pub(super) claims: Vec<(Claim, Span)>,
    pub(super) threads: usize,
    /// For one candidate, but for the time limit, which is for all the work.
    options: Options,
    /// Whether a candidate's whole graph is tried before the solver. Where the moves do not become
    /// tables, the solver's try at making them takes many times as long as a small graph does.
    explores_first: bool,
    began: Instant,
}

/// Why nothing is proved of a candidate.
pub(super) enum Setback {
    /// The rules do not accept it as a level.
    Invalid,
    /// Play meets an error in the rules.
    Faulty(Diagnostic),
    /// A limit was reached.
    Undecided,
}

impl From<Diagnostic> for Setback {
    fn from(error: Diagnostic) -> Self {
        match error.code {
            Code::Stopped => Self::Undecided,
            _ => Self::Faulty(error),
        }
    }
}

/// A candidate with a proved verdict.
pub(super) struct Decided {
    pub grid: SymbolGrid,
    pub instance: Arc<Instance>,
    /// A best solution, unless it is unsolvable.
    pub solution: Option<Replay>,
}

impl Judge {
    /// `claims` are written as after `expect`. Their text is added to `sources`.
    pub fn new(
        origin: Origin,
        claims: &str,
        options: &Options,
        sources: &mut Sources,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (rules, claims) = match claims.trim() {
            "" => (Arc::clone(&origin.instance.rules), Vec::new()),
            claims => {
                let (rules, claims) =
                    check::check_with_claims(origin.file, origin.find, claims, sources)?;
                (Arc::new(rules), claims)
            }
        };
        let (template, grid) = Template::new(rules, sources.clone(), &origin.instance.level)
            .map_err(|error| vec![error])?;
        let mut judge = Self {
            template,
            original: Arc::clone(origin.instance),
            grid,
            claims,
            threads: options.threads.clamp(1, AT_ONCE),
            options: Options {
                time_limit: options.time_limit,
                memory_limit: options.memory_limit / AT_ONCE,
                threads: 1,
                engine: options.engine,
                algorithm: options.algorithm,
                ignore_claims: options.ignore_claims,
                state_limit: options.state_limit.or(Some(STATE_LIMIT)),
                cancel: options.cancel.clone(),
                ..Options::default()
            },
            explores_first: false,
            began: Instant::now(),
        };
        // Only trying shows which of the values that an input gave are needed to start and to print.
        while judge
            .rehearse()
            .is_err_and(|error| judge.template.supply(&error))
        {}
        Ok(judge)
    }

    fn rehearse(&mut self) -> Result<(), Diagnostic> {
        let Some(level) = self.template.read(&self.grid) else {
            return Ok(());
        };
        let instance = Arc::new(Instance::new(Arc::clone(&self.template.rules), level)?);
        let outcome = self.session().solve(&instance)?;
        // Breadth-first search finds the first best solution, so the graph gives the same one.
        self.explores_first = outcome.stats.no_tables.is_some()
            && self.options.algorithm.is_none()
            && instance.rules.has_uniform_cost()
            && instance.rules.maximize.is_none();
        report::text(&instance, &outcome).map(drop)
    }

    pub(super) fn has_time_limit(&self) -> bool {
        self.options.time_limit.is_some()
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// What has ended all the work, if anything has.
    pub fn stop(&self) -> Option<Stop> {
        if self
            .options
            .cancel
            .as_ref()
            .is_some_and(|flag| flag.load(Relaxed))
        {
            return Some(Stop::Interrupt);
        }
        let is_late = self
            .options
            .time_limit
            .is_some_and(|limit| self.elapsed() >= limit);
        is_late.then_some(Stop::Time)
    }

    fn session(&self) -> Session {
        let mut options = self.options.clone();
        options.time_limit = options
            .time_limit
            .map(|limit| limit.saturating_sub(self.elapsed()));
        Session::new(options, &self.template.rules, [])
    }

    /// Applies the rules to a candidate.
    pub(super) fn instance(&self, grid: &SymbolGrid) -> Result<Arc<Instance>, Setback> {
        let level = self.template.read(grid).ok_or(Setback::Invalid)?;
        allowance::note_progress();
        let instance = Instance::new(Arc::clone(&self.template.rules), level);
        instance.map(Arc::new).map_err(|_| Setback::Invalid)
    }

    pub(super) fn decide(&self, grid: &SymbolGrid) -> Result<Decided, Setback> {
        let instance = self.instance(grid)?;
        if self.explores_first
            && let Some(decided) = self.decide_by_graph(grid, &instance)
        {
            return Ok(decided);
        }
        let outcome = self.session().solve(&instance)?;
        if outcome.verdict == Verdict::Unknown {
            return Err(Setback::Undecided);
        }
        Ok(Decided {
            grid: grid.clone(),
            instance,
            solution: outcome.solution,
        })
    }

    /// Nothing if the graph is large, or has an error that the solver might pass by.
    fn decide_by_graph(&self, grid: &SymbolGrid, instance: &Arc<Instance>) -> Option<Decided> {
        let session = self.session();
        let explored = Explored::new(&session, instance, SMALL_GRAPH).ok()?;
        if explored.stop.is_some() {
            return None;
        }
        let best = Best::new(&explored).ok()?;
        let solution = best.map(|best| explored.replay(&best.first_path()));
        Some(Decided {
            grid: grid.clone(),
            instance: Arc::clone(instance),
            solution: solution.transpose().ok()?,
        })
    }

    /// The verdict on the original level, or a report of why there is none.
    pub(super) fn decide_original(&self) -> Result<Decided, Diagnostic> {
        self.decide(&self.grid).map_err(|setback| match setback {
            // Only the original has a text for the report to show.
            Setback::Faulty(_) => self
                .session()
                .solve(&self.original)
                .err()
                .unwrap_or_else(|| self.unsettled()),
            Setback::Invalid => self
                .original
                .internal_error("the level is another when it is drawn"),
            Setback::Undecided => self.unsettled(),
        })
    }

    /// The report on an original level that the limits leave undecided.
    pub(super) fn unsettled(&self) -> Diagnostic {
        let help = match self.stop() {
            Some(_) => "allow more time, or start from an easier level".into(),
            None => format!(
                "each level may take {} states; allow more with `--max-states` and `--memory-limit`, or start from an easier level",
                self.options.state_limit.unwrap_or(STATE_LIMIT)
            ),
        };
        Diagnostic::new(Code::Stopped, "a limit left the first level undecided")
            .label(self.original.level.span, "this level")
            .help(help)
    }

    /// The claims that a level fails.
    pub(super) fn unmet(&self, instance: &Arc<Instance>) -> Result<Vec<&(Claim, Span)>, Setback> {
        if self.claims.is_empty() {
            return Ok(Vec::new());
        }
        let rulings = examine(&self.session(), instance, &self.claims)?.rulings;
        if rulings
            .iter()
            .any(|ruling| matches!(ruling, Ruling::Undecided(_)))
        {
            return Err(Setback::Undecided);
        }
        let judged = self.claims.iter().zip(rulings);
        let failed = judged.filter(|(_, ruling)| matches!(ruling, Ruling::Fails(_)));
        Ok(failed.map(|(claim, _)| claim).collect())
    }

    /// The difficulty of a solvable level.
    pub(super) fn difficulty(
        &self,
        instance: &Arc<Instance>,
        folded: &[usize],
    ) -> Result<f64, Setback> {
        let session = self.session();
        let explored = match folded {
            [] => Explored::for_best(&session, instance)?,
            _ => Explored::new(&session, instance, usize::MAX)?,
        };
        let best = Best::new(&explored)?.ok_or(Setback::Undecided)?;
        Ok(best.grade(folded).difficulty)
    }

    /// Looks through all that play can reach, for an error in the rules.
    pub(super) fn explore(&self, instance: &Arc<Instance>) -> Result<(), Setback> {
        let session = self.session();
        let stop = Explored::new(&session, instance, usize::MAX)?.stop;
        stop.map_or(Ok(()), |_| Err(Setback::Undecided))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::input;

    fn judge_of(text: &str) -> Judge {
        let file = || PuzzleFile {
            name: "mine".into(),
            identity: "mine".into(),
            bytes: text.into(),
        };
        let mut sources = Sources::default();
        let checked = check::check(file(), &|_, _| None, &mut sources);
        let rules = Arc::new(checked.rules.unwrap());
        let level = input::written(&rules, &[], &sources).entries.get(0);
        let origin = Origin {
            instance: &Arc::new(Instance::new(rules, level.unwrap()).unwrap()),
            file: file(),
            find: &|_, _| None,
        };
        Judge::new(origin, "", &Options::default(), &mut sources).unwrap()
    }

    #[test]
    fn the_graph_of_a_small_candidate_gives_what_the_solver_does() {
        for (rows, length) in [
            (".....\na.b.c\n#.#.#\nb.c.a", Some(5)),
            ("..#..\na.#.c\nb.#.b\nc.#.a", None),
        ] {
            let judge = judge_of(&format!("use \"vexed\"\nlevel \"\"\"\n{rows}\n\"\"\""));
            assert!(judge.explores_first);
            let labels = |solution: Option<Replay>| solution.map(|solution| solution.labels);
            let decided = judge.decide_by_graph(&judge.grid, &judge.original).unwrap();
            let solved = judge.session().solve(&judge.original).unwrap();
            let moves = labels(decided.solution);
            assert_eq!(moves.as_ref().map(Vec::len), length);
            assert_eq!(moves, labels(solved.solution));
        }
    }
}
