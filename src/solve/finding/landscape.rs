//! A plan as the finders see it: its graph, a distance to the goal, and an account of their work.

use super::atoms::Atoms;
use super::{Compass, Effort};
use crate::ir::abstraction::{Conjunction, goal_distance};
use crate::model::rules::Expr;
use crate::reference::{Instance, Machine, Replay};
use crate::search::finding::{Appraisal, Explorer, Landscape, Successors};
use crate::search::{Cost, Progress, Stop, Watch};
use crate::solve::plan::Plan;
use crate::space::{Gauge, Measure, Program};
use crate::task::{Literal, Problem};
use std::cell::OnceCell;

/// The effort of storing and scoring a successor, of reading a distance or a heuristic, and of
/// going through one atom.
const PER_SUCCESSOR: Effort = 60;
const PER_READING: Effort = 150;
const PER_ATOM: Effort = 8;
/// The limits are looked at after this much effort.
const BETWEEN_CHECKS: Effort = 1 << 16;

/// The numbers of a state that guide every finder of a level. Each is compiled when it is first read.
#[derive(Default)]
pub(super) struct Measures {
    /// Goal distances, the one that tells more first. One that is in error gives way to the next.
    distances: [OnceCell<Option<Measure>>; 3],
    promise: OnceCell<Option<Measure>>,
}

/// One stint of one finder.
pub(super) struct View<'a> {
    pub plan: &'a Plan,
    pub explorer: &'a mut dyn Explorer,
    pub atoms: &'a mut Atoms,
    pub instruments: Instruments<'a>,
    pub compass: Compass,
    pub best: Option<&'a Replay>,
    pub account: &'a mut Account,
    pub watch: &'a mut dyn Watch,
}

/// What a finder has used, and may use.
#[derive(Default)]
pub(super) struct Account {
    pub spent: Effort,
    pub allowed: Effort,
    checked: Effort,
    pub bytes: usize,
    pub most_bytes: usize,
}

/// Reads the measures on the states of one plan.
pub(super) struct Instruments<'a> {
    measures: &'a Measures,
    level: &'a Program,
    /// For a plan whose goal is not the level's.
    problem: Option<Problem<'a>>,
    distances: [Option<Option<Gauge<'a>>>; 3],
    promise: Option<Gauge<'a>>,
}

impl Measures {
    fn distance(&self, instance: &Instance, choice: usize) -> Option<&Measure> {
        let compile = || {
            let (rules, distance) = match choice {
                0 => ((*instance.rules).clone(), instance.rules.guide.clone()?),
                1 => goal_distance(instance, Conjunction::Eager),
                _ => goal_distance(instance, Conjunction::InOrder),
            };
            Measure::new(instance, rules, distance).ok()
        };
        self.distances[choice].get_or_init(compile).as_ref()
    }

    /// Under `maximize`, what a state would be worth as a goal.
    fn promise(&self, instance: &Instance) -> Option<&Measure> {
        let compile =
            |value: &Expr| Measure::new(instance, (*instance.rules).clone(), value.clone()).ok();
        self.promise
            .get_or_init(|| compile(&instance.rules.maximize.as_ref()?.0))
            .as_ref()
    }
}

impl<'a> Instruments<'a> {
    pub fn new(measures: &'a Measures, plan: &'a Plan) -> Self {
        let level = plan.level();
        Self {
            measures,
            level,
            problem: plan.problem().filter(|_| !plan.is_forward()),
            distances: Default::default(),
            promise: measures
                .promise(&level.instance)
                .map(|measure| measure.gauge(level)),
        }
    }

    fn distance(&mut self, state: &[u64]) -> u64 {
        if let Some(Problem { task, goal, .. }) = &self.problem {
            let holds = |literal: &Literal| {
                literal.admits(
                    task.layout.variables[literal.variable as usize]
                        .field
                        .read(state) as u32,
                )
            };
            let is_unmet =
                |cubes: &&Vec<Vec<Literal>>| !cubes.iter().any(|cube| cube.iter().all(holds));
            return goal.clauses.iter().filter(is_unmet).count() as u64;
        }
        let (measures, level) = (self.measures, self.level);
        let mut readings = self
            .distances
            .iter_mut()
            .enumerate()
            .filter_map(|(choice, gauge)| {
                let gauge = gauge.get_or_insert_with(|| {
                    Some(measures.distance(&level.instance, choice)?.gauge(level))
                });
                gauge.as_mut()?.read(state).ok()
            });
        // An author's guide may be negative.
        readings
            .next()
            .map_or(u64::MAX, |distance| distance.abs_diff(i64::MIN))
    }
}

impl Explorer for View<'_> {
    fn starts(&self) -> Vec<Vec<u64>> {
        self.explorer.starts()
    }

    fn expand(&mut self, state: &[u64], successors: &mut Successors) {
        self.explorer.expand(state, successors);
        self.account.spent +=
            self.plan.effort_of_moves() + PER_SUCCESSOR * successors.costs.len() as Effort;
    }

    fn score(&mut self, state: &[u64]) -> Option<i64> {
        self.explorer.score(state)
    }
}

impl Landscape for View<'_> {
    fn appraise(&mut self, state: &[u64]) -> Option<Appraisal> {
        let heuristics = self.plan.guidance().heuristics();
        self.account.spent += PER_READING * (1 + heuristics.len() as Effort);
        let mut estimates = heuristics
            .iter()
            .rev()
            .map(|heuristic| heuristic.estimate(state));
        let bound = estimates.try_fold(0, |most: Cost, estimate| Some(most.max(estimate?)))?;
        let promise = self
            .instruments
            .promise
            .as_mut()
            .and_then(|gauge| gauge.read(state).ok());
        Some(Appraisal {
            distance: match self.compass {
                Compass::GoalDistance => self.instruments.distance(state),
                Compass::Heuristics => bound,
            },
            bound,
            promise: promise.unwrap_or(0),
        })
    }

    fn atoms(&mut self, state: &[u64], atoms: &mut Vec<u32>) {
        self.atoms
            .of_state(self.plan.level().layout(), state, atoms);
        self.account.spent += PER_READING + PER_ATOM * atoms.len() as Effort;
    }

    fn ranks_goals(&self) -> bool {
        self.plan.level().instance.rules.maximize.is_some()
    }

    /// An edge may stand for many moves, so each goes as far along the solution as it can.
    fn best_path(&mut self) -> Vec<Vec<u64>> {
        let level = self.plan.level();
        let states = self
            .best
            .and_then(|best| states_along(level, best))
            .unwrap_or_default();
        let places: rustc_hash::FxHashMap<&[u64], usize> =
            states.iter().map(Vec::as_slice).zip(0..).collect();
        let mut successors = Successors::default();
        let mut next = |&place: &usize| {
            self.expand(&states[place], &mut successors);
            let targets = successors.words.chunks_exact(states[place].len());
            targets
                .filter_map(|target| places.get(target).copied())
                .max()
                .filter(|&later| later > place)
        };
        let first = (!states.is_empty()).then_some(0);
        std::iter::successors(first, &mut next)
            .map(|place| states[place].clone())
            .collect()
    }

    fn check(&mut self, bytes: usize) -> Result<(), Stop> {
        let account = &mut *self.account;
        account.bytes = bytes;
        if account.spent >= account.checked + BETWEEN_CHECKS {
            account.checked = account.spent;
            self.watch.check(&Progress {
                bytes,
                ..Progress::default()
            })?;
        }
        if bytes > account.most_bytes {
            Err(Stop::Memory)
        } else if account.spent >= account.allowed {
            Err(Stop::Budget)
        } else {
            Ok(())
        }
    }
}

/// The states of a solution, packed.
fn states_along(level: &Program, solution: &Replay) -> Option<Vec<Vec<u64>>> {
    let instance = &level.instance;
    let (mut machine, mut state) = (Machine::new(instance), instance.start.clone());
    let mut states = vec![level.start.clone()];
    for &action in &solution.actions {
        state = machine.play(&state, action).ok()?.ok()?;
        let mut words = vec![0; level.layout().words()];
        level.layout().pack_words(instance, &state, &mut words)?;
        states.push(words);
    }
    Some(states)
}
