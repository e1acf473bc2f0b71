//! A plan as the finders see it: its graph, a distance to the goal, and an account of their work.

use super::atoms::Atoms;
use super::unmet::Unmet;
use super::{Compass, Effort, GoalOrder, STEPS_PER_EFFORT};
use crate::ir::abstraction::{Agenda, Conjunction, agenda_distance, goal_distance};
use crate::model::rules::Bounded;
use crate::reference::{Instance, Machine, Replay};
use crate::search::finding::{Explorer, Landscape, Successors};
use crate::search::{Cost, Progress, Stop, Watch};
use crate::solve::claims::tightest;
use crate::solve::guided::Heuristic;
use crate::solve::plan::Plan;
use crate::solve::resource::Resource;
use crate::space::{CompiledLevel, Gauge, Measure};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// The effort of storing and scoring a successor, of reading a distance or a heuristic, and of
/// going through one atom.
const PER_SUCCESSOR: Effort = 80;
const PER_READING: Effort = 60;
const PER_ATOM: Effort = 8;
/// What more the heuristics take for one state alone, with no batch to share the wait for memory.
const PER_LONE_ESTIMATE: Effort = 150;
/// An author's guide may be negative, so distances are counted from this far below 0.
const ZERO_DISTANCE: i64 = 1 << 56;
/// The limits are looked at after this much effort.
const BETWEEN_CHECKS: Effort = 1 << 16;

/// The numbers of a state that guide every finder of a level. Each is compiled when it is first read.
#[derive(Default)]
pub(super) struct Measures {
    /// Goal distances, the one that tells more first. One that is in error gives way to the next.
    distances: [OnceCell<Option<Measure>>; 3],
    /// For each [`Agenda`].
    agendas: [OnceCell<Option<Measure>>; 2],
    promise: OnceCell<Option<Measure>>,
}

/// One stint of one finder.
pub(super) struct View<'a> {
    pub plan: &'a Plan,
    pub explorer: &'a mut dyn Explorer,
    pub atoms: &'a mut Atoms,
    pub instruments: Instruments<'a>,
    pub spared: &'a [Resource],
    pub best: Option<&'a Replay>,
    pub account: &'a mut Account,
    pub watch: &'a mut dyn Watch,
}

/// What a finder has used, and may use.
#[derive(Default)]
pub(super) struct Account {
    /// The effort of one expansion, once there has been one.
    per_expansion: Option<Effort>,
    pub spent: Effort,
    pub allowed: Effort,
    checked: Effort,
    /// The least distance that it has read.
    pub nearest: Option<u64>,
    pub bytes: usize,
    pub most_bytes: usize,
}

/// Reads the measures on the states of one plan.
pub(super) struct Instruments<'a> {
    measures: &'a Measures,
    level: &'a CompiledLevel,
    yardstick: Yardstick<'a>,
    promise: Option<Gauge<'a>>,
    quickest: Option<&'a dyn Heuristic>,
}

/// What gives the distance to the goal.
enum Yardstick<'a> {
    /// The [goal distances](Measures), each made ready when it is first needed.
    Gauges(Box<[Option<Option<Gauge<'a>>>; 3]>),
    /// For a plan whose goal is not the level's.
    Unmet(Unmet),
    Order(&'a GoalOrder),
}

impl Measures {
    fn distance(&self, instance: &Instance, choice: usize) -> Option<&Measure> {
        let compile = || {
            let (extended, distance) = match choice {
                0 => return Measure::new(instance, instance.rules.guide.clone()?).ok(),
                1 => goal_distance(instance, Conjunction::Eager),
                _ => goal_distance(instance, Conjunction::InOrder),
            };
            Measure::new(&extended, distance).ok()
        };
        self.distances[choice].get_or_init(compile).as_ref()
    }

    fn agenda(&self, instance: &Instance, agenda: Agenda) -> Option<&Measure> {
        let compile = || {
            agenda_distance(instance, agenda)
                .and_then(|(extended, distance)| Measure::new(&extended, distance).ok())
        };
        self.agendas[agenda as usize].get_or_init(compile).as_ref()
    }

    /// Under `maximize`: the stated bound on the value, or else what a state would be worth as a goal.
    fn promise(&self, instance: &Instance) -> Option<&Measure> {
        let (rules, (value, _)) = (&*instance.rules, instance.rules.maximize.as_ref()?);
        let promise = || tightest(rules, Bounded::Value).unwrap_or_else(|| value.clone());
        self.promise
            .get_or_init(|| Measure::new(instance, promise()).ok())
            .as_ref()
    }
}

impl<'a> Instruments<'a> {
    pub fn new(measures: &'a Measures, plan: &'a Plan, compass: &'a Compass) -> Self {
        let level = plan.level();
        let problem = (!plan.has_level_states()).then(|| plan.problem()).flatten();
        let yardstick = match (compass, problem) {
            (Compass::Order(order), _) => Yardstick::Order(order),
            (_, Some(problem)) => Yardstick::Unmet(Unmet::new(&problem)),
            (Compass::Goal, None) => Yardstick::Gauges(Box::default()),
            // An agenda takes the place of the author's guide.
            (Compass::Agenda(agenda), None) => {
                let measure = measures.agenda(&level.instance, *agenda);
                Yardstick::Gauges(Box::new([
                    Some(measure.map(|measure| measure.gauge(level))),
                    None,
                    None,
                ]))
            }
        };
        Self {
            measures,
            level,
            yardstick,
            quickest: plan
                .guidance()
                .heuristics()
                .iter()
                .map(|heuristic| &**heuristic)
                .min_by_key(|heuristic| heuristic.effort()),
            promise: measures
                .promise(&level.instance)
                .map(|measure| measure.gauge(level)),
        }
    }

    fn distance(&mut self, state: &[u64], spent: &mut Effort) -> u64 {
        let gauges = match &mut self.yardstick {
            Yardstick::Gauges(gauges) => gauges,
            Yardstick::Unmet(unmet) => return unmet.count(state),
            Yardstick::Order(order) => {
                *spent += 2 * order.size() as Effort;
                return order.distance(state);
            }
        };
        let (measures, level) = (self.measures, self.level);
        let mut readings = gauges.iter_mut().enumerate().filter_map(|(choice, gauge)| {
            let gauge = gauge.get_or_insert_with(|| {
                Some(measures.distance(&level.instance, choice)?.gauge(level))
            });
            let gauge = gauge.as_mut()?;
            *spent += PER_READING + gauge.steps / STEPS_PER_EFFORT;
            gauge.read(state).ok()
        });
        readings.next().map_or(u64::MAX, |distance| {
            distance.saturating_add(ZERO_DISTANCE).max(0) as u64
        })
    }
}

impl Landscape for View<'_> {
    fn starts(&self) -> Vec<Vec<u64>> {
        self.explorer.starts()
    }

    fn expand(&mut self, state: &[u64], successors: &mut Successors) {
        let is_faulty = self.plan.level().may_fault() && self.explorer.score(state).is_err();
        if is_faulty || self.explorer.expand(state, successors).is_err() {
            successors.clear();
        }
        // A move is known by its action, whichever operator makes it.
        let level = self.plan.level();
        if let Some(compiled) = level
            .compiled()
            .filter(|_| self.plan.has_level_states() && level.walks.is_empty())
        {
            successors
                .labels
                .iter_mut()
                .for_each(|label| *label = compiled.task().operators[*label as usize].action);
        }
        let moves = *self
            .account
            .per_expansion
            .get_or_insert_with(|| self.plan.effort_of_moves());
        self.account.spent += moves + PER_SUCCESSOR * successors.costs.len() as Effort;
    }

    fn score(&mut self, state: &[u64]) -> Option<i64> {
        self.explorer.score(state).ok()?
    }

    fn distance(&mut self, state: &[u64]) -> u64 {
        let distance = self.instruments.distance(state, &mut self.account.spent);
        let less = |distance: u64, resource: &Resource| {
            distance.saturating_add_signed(resource.amount(state).saturating_neg())
        };
        let distance = self.spared.iter().fold(distance, less);
        let nearest = self.account.nearest.get_or_insert(distance);
        *nearest = distance.min(*nearest);
        distance
    }

    fn bound(&mut self, state: &[u64]) -> Option<Cost> {
        let guidance = self.plan.guidance();
        self.account.spent += PER_LONE_ESTIMATE + guidance.effort();
        guidance.estimate_one(state)
    }

    fn guess(&mut self, state: &[u64]) -> Option<u64> {
        let guidance = self.plan.guidance();
        self.account.spent += PER_LONE_ESTIMATE + guidance.effort();
        Some(guidance.guess(state)? >> self.plan.level().costs.leading_shift())
    }

    fn rough_guess(&mut self, state: &[u64]) -> Option<u64> {
        let Some(quickest) = self.instruments.quickest else {
            return Some(0);
        };
        self.account.spent += quickest.effort();
        Some(quickest.guess(state)? >> self.plan.level().costs.leading_shift())
    }

    fn promise(&mut self, state: &[u64]) -> i64 {
        let Some(gauge) = &mut self.instruments.promise else {
            return 0;
        };
        self.account.spent += PER_READING + gauge.steps / STEPS_PER_EFFORT;
        gauge.read(state).unwrap_or(i64::MIN)
    }

    fn atoms(&mut self, state: &[u64], atoms: &mut Vec<u64>) {
        self.atoms
            .of_state(self.plan.level().layout(), state, atoms);
        self.account.spent +=
            PER_READING + PER_ATOM * (atoms.len() + self.atoms.variables()) as Effort;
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
        let places: FxHashMap<&[u64], usize> = states.iter().map(Vec::as_slice).zip(0..).collect();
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
fn states_along(level: &CompiledLevel, solution: &Replay) -> Option<Vec<Vec<u64>>> {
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
