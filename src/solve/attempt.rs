//! Runs one search at a time for the strategy, and keeps what the attempts have learned.

use super::audit::{Audit, Failure};
use super::methods::parity::Invariant;
use super::methods::{Guidance, Move};
use super::sharing::Shared;
use super::strategy::{End, Step};
use super::{Monitor, Options, Outcome, Quality, Stats, replay};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::rules::Number;
use crate::reference::Replay;
use crate::search::{Algorithm, Cost, Ending, Progress, Searched, Stop, Watch};
use crate::space::Program;
use std::cmp::Reverse;
use std::sync::Arc;

pub(super) struct Attempts<'a, 'm> {
    pub monitor: &'a mut Monitor<'m>,
    quality: Quality,
    /// Whether every stored state is audited.
    pub certifies: bool,
    stats: Stats,
    /// The best solution seen, if it is not proved best.
    best: Option<Replay>,
    /// No solution costs less than these: by the last attempt, and by all of them.
    last_bound: Cost,
    bound: Cost,
    /// The first objective's part of `bound`, unless there is a `maximize`.
    leading_bound: Option<Number>,
}

/// How an attempt searches, in the words of `--stats`.
pub(super) struct Method {
    algorithm: &'static str,
    moves: &'static str,
    heuristics: Vec<String>,
    methods: Vec<String>,
    /// Whether a solution that it finds is best.
    is_exact: bool,
    /// The memory that its tables take, besides the program's.
    bytes: usize,
}

impl Method {
    pub fn new(algorithm: Algorithm, moves: &'static str, guidance: &Guidance) -> Self {
        let is_exact = guidance.weight.is_none();
        Self {
            algorithm: if is_exact {
                algorithm.name()
            } else {
                "weighted astar"
            },
            moves,
            heuristics: guidance.describe(),
            methods: guidance.orbits.iter().map(|own| own.describe()).collect(),
            is_exact,
            bytes: guidance.bytes(),
        }
    }

    /// The same, with one more heuristic.
    pub fn bounded_by(mut self, heuristic: String) -> Self {
        self.heuristics.push(heuristic);
        self
    }

    /// The same, with one more method and the memory that it takes.
    pub fn with(mut self, name: &str, bytes: usize) -> Self {
        self.methods.push(name.into());
        self.bytes += bytes;
        self
    }
}

impl<'a, 'm> Attempts<'a, 'm> {
    pub fn new(monitor: &'a mut Monitor<'m>, options: &Options) -> Self {
        Self {
            monitor,
            quality: options.quality,
            certifies: options.certify,
            stats: Stats::default(),
            best: None,
            last_bound: 0,
            bound: 0,
            leading_bound: None,
        }
    }

    /// The limits, for work between searches.
    pub fn watch(&mut self) -> &mut dyn Watch {
        self.monitor
    }

    pub fn memory_limit(&self) -> usize {
        self.monitor.memory_limit()
    }

    /// Something that a family shares, built now if no other level has. If there is no time or no
    /// memory for it, the family does without.
    pub fn shared<T>(
        &mut self,
        slot: &Shared<Option<Arc<T>>>,
        build: impl FnOnce(&mut dyn Watch) -> Result<Option<T>, Stop>,
    ) -> Step<Option<Arc<T>>> {
        let sharing = &self.monitor.session.sharing;
        let build = |monitor: &mut Monitor| match sharing.spend(|| build(monitor)) {
            Err(Stop::Budget) => Ok(None),
            Err(Stop::Memory) if !monitor.was_crowded() => Ok(None),
            built => Ok(built?.map(Arc::new)),
        };
        let built = self
            .monitor
            .share(true, |monitor| slot.get(|| build(monitor)));
        built.map_err(End::Stopped)
    }

    /// The states that all attempts have expanded.
    pub fn expanded(&self) -> u64 {
        self.stats.expanded
    }

    /// The states that the last attempt stored.
    pub fn stored(&self) -> u64 {
        self.stats.stored
    }

    /// A cost that no solution is below.
    pub fn bound(&self) -> Cost {
        self.bound
    }

    /// A cost that the last attempt showed no solution to be below.
    pub fn last_bound(&self) -> Cost {
        self.last_bound
    }

    pub fn has_solution(&self) -> bool {
        self.best.is_some()
    }

    /// Runs any search that ends in moves of `program`, within the limits, replays what it finds and
    /// audits what it proves. A search that gives the audit no states gets a random walk instead.
    ///
    /// It returns only if the level is still open: the search used up its budget of states,
    /// or found a solution that is not known to be good enough.
    pub fn attempt(
        &mut self,
        program: &Program,
        method: Method,
        budget: u64,
        search: impl FnOnce(&mut dyn Watch, &mut Audit) -> Searched<Move>,
    ) -> Step {
        let has_bound = program.instance.rules.maximize.is_none();
        self.monitor.tables = program.bytes() + method.bytes;
        self.monitor.budget = budget;
        self.monitor.costs = has_bound.then(|| program.costs.clone());
        let described = program.describe_moves();
        let mut audit = Audit::new(self.certifies);
        let mut watch = UntilBound {
            needed: self.bound_needed(program, self.quality),
            watch: self.monitor,
        };
        let (ending, progress) = search(&mut watch, &mut audit);
        self.monitor.budget = u64::MAX;
        self.monitor.costs = None;
        let maximized = program.instance.rules.maximize.as_ref();
        let gap = maximized.map(|(value, _)| value.span).or(program.goal_gap);
        self.stats = Stats {
            no_code: program.vm.first_deferred(),
            no_bounds: gap.filter(|_| method.heuristics.is_empty()),
            expanded: self.stats.expanded + progress.expanded,
            stored: progress.stored,
            algorithm: method.algorithm,
            // The VM changes form as a search grows long.
            moves: if method.moves == described {
                program.describe_moves()
            } else {
                method.moves
            },
            bounds: method.heuristics,
            methods: method.methods,
            state_bits: program.layout().bits,
            ..Stats::default()
        };
        if let Err(Failure::Disagreement(why)) = audit.result {
            return Err(End::Disagreement(why));
        }
        self.last_bound = progress.bound;
        self.bound = self.bound.max(progress.bound);
        self.leading_bound = has_bound.then(|| program.costs.leading(self.bound));
        let step = match ending {
            Ending::Found(moves) if !method.is_exact => {
                self.note(program, Some(moves), Stop::Budget)
            }
            // A search for the best might never come this way.
            Ending::Faulted(_) | Ending::Stopped(Stop::Overflow, _) if !method.is_exact => Ok(()),
            ending => self.conclude(program, ending),
        };
        step.map_err(|end| self.confirm(program, end, audit))
    }

    /// Lets a verdict stand only if its audit has passed.
    fn confirm(&mut self, program: &Program, end: End, mut audit: Audit) -> End {
        let End::Decided(mut outcome) = end else {
            return end;
        };
        if audit.states == 0 {
            audit.walk(program, outcome.stats.stored as usize, self.monitor);
        }
        outcome.stats.audited = audit.states;
        let Err(failure) = audit.result else {
            return End::Decided(outcome);
        };
        self.stats = outcome.stats;
        self.best = outcome.solution;
        match failure {
            Failure::Disagreement(why) => End::Disagreement(why),
            Failure::Stopped(stop) => End::Stopped(stop),
        }
    }

    /// Forgets the bounds so far, which may rest on a mistake.
    pub fn distrust(&mut self) {
        self.last_bound = 0;
        self.bound = 0;
        self.leading_bound = None;
    }

    fn conclude(&mut self, program: &Program, ending: Ending<Move>) -> Step {
        let solution = match ending {
            Ending::Exhausted => None,
            Ending::Found(moves) => Some(prove(program, &moves, false).map_err(End::Error)?),
            Ending::Faulted(moves) => {
                let end = |error: Diagnostic| match error.code {
                    Code::Internal => {
                        End::Disagreement("the compiled moves hold an error that the rules do not")
                    }
                    _ => End::Error(error),
                };
                Some(prove(program, &moves, true).map_err(end)?)
            }
            Ending::Stopped(Stop::Overflow, _) => {
                return Err(End::Error(program.instance.cost_overflow()));
            }
            Ending::Stopped(stop, moves) => return self.note(program, moves, stop),
        };
        Err(End::Decided(Box::new(self.outcome(solution))))
    }

    /// Keeps any solution of a search that proved none best, and ends the work if that is enough.
    fn note(&mut self, program: &Program, moves: Option<Vec<Move>>, stop: Stop) -> Step {
        if let Some(moves) = moves {
            let found = prove(program, &moves, false).map_err(End::Error)?;
            let merit = |own: &Replay| (own.optimum, Reverse(program.costs.pack(&own.totals)));
            if self.best.as_ref().map(merit) <= Some(merit(&found)) {
                self.best = Some(found);
            }
        }
        let is_met = |quality| {
            let needed = self.bound_needed(program, quality);
            needed.is_some_and(|needed| self.bound >= needed)
        };
        if is_met(Quality::Best) {
            let solution = self.best.take();
            Err(End::Decided(Box::new(self.outcome(solution))))
        } else if is_met(self.quality) {
            Err(End::Stopped(Stop::GoodEnough))
        } else if stop == Stop::Budget {
            Ok(())
        } else {
            Err(End::Stopped(stop))
        }
    }

    /// The bound that would show the solution in hand to be of some quality.
    fn bound_needed(&self, program: &Program, quality: Quality) -> Option<Cost> {
        let cost = program.costs.pack(&self.best.as_ref()?.totals);
        let has_bound = program.instance.rules.maximize.is_none();
        has_bound.then(|| quality.bound_needed(cost, &program.costs))
    }

    fn outcome(&mut self, solution: Option<Replay>) -> Outcome {
        Outcome::new(solution, None, std::mem::take(&mut self.stats))
    }

    /// Ends the work with a proof that there is no solution.
    pub fn refute(&mut self, program: &Program, invariant: Invariant) -> End {
        self.stats.methods.push("parity invariant".into());
        let end = End::Decided(Box::new(Outcome {
            invariant: Some(invariant),
            ..self.outcome(None)
        }));
        self.confirm(program, end, Audit::new(self.certifies))
    }

    pub fn unknown(self, stop: Stop) -> Outcome {
        Outcome {
            bound: self.leading_bound,
            ..Outcome::new(self.best, Some(stop), self.stats)
        }
    }
}

/// Stops a search once its bound shows the solution in hand to be good enough.
struct UntilBound<'a> {
    needed: Option<Cost>,
    watch: &'a mut dyn Watch,
}

impl Watch for UntilBound<'_> {
    fn check(&mut self, progress: &Progress) -> Result<(), Stop> {
        match self.needed {
            Some(needed) if progress.bound >= needed => Err(Stop::GoodEnough),
            _ => self.watch.check(progress),
        }
    }

    fn spare_threads(&self) -> usize {
        self.watch.spare_threads()
    }
}

/// Replays moves with the reference evaluator, which must agree on every one and on the cost.
fn prove(program: &Program, moves: &[Move], is_faulty: bool) -> Result<Replay, Diagnostic> {
    let instance = &program.instance;
    let action = |turn: usize, state: &[_]| program.action(moves[turn].label, state);
    let solution = replay(instance, moves.len(), action, is_faulty)?;
    let costs = moves.iter().map(|step| step.cost);
    let searched = costs.fold(0, Cost::saturating_add);
    let replayed = program.costs.pack(&solution.totals);
    match replayed & program.costs.overflow_bits {
        0 if searched == replayed => Ok(solution),
        0 => Err(instance.internal_error("the search and the rules disagree on a cost")),
        _ => Err(instance.cost_overflow()),
    }
}
