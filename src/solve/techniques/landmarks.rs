//! A differential heuristic, for many queries on one map, from the distances to a few far-flung places.
//!
//! By the triangle inequality, going from `a` to `b` costs at least `d(L, b) - d(L, a)` and at
//! least `d(a, L) - d(b, L)`, for any place `L`. The map is the task seen through its pivot alone.

use crate::model::state::Field;
use crate::solve::guided::Heuristic;
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};

use crate::search::{Cost, Distances, Progress, Stop, UNREACHED, Watch, prefetch};
use crate::task::{Formula, Task, fixed};
use std::slice::ChunksExact;
use std::sync::Arc;

const COLUMNS: usize = 16;
/// Stands for no way at all. Real distances are below half of it.
const FAR: i64 = 1 << 61;

pub(super) struct Landmarks;

/// The heuristic for one query.
#[derive(Clone)]
pub(super) struct LandmarkDistance {
    pub distances: Arc<Differential>,
    /// Where the goal wants the pivot.
    pub target: u32,
}

pub(super) struct Differential {
    pivot: u32,
    field: Field,
    /// For each place: its distances from landmarks and, unless the map is symmetric, the negated
    /// distances to them. So each column's rise from here to the goal is a bound.
    rows: Vec<[i64; COLUMNS]>,
    is_symmetric: bool,
}

/// Arcs sorted by their first place, and where each place's begin.
struct Map {
    arcs: Vec<(u32, u32, Cost)>,
    firsts: Vec<usize>,
}

impl Technique for Landmarks {
    fn name(&self) -> &'static str {
        "landmarks"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::Forward,
            Property::Grounded,
            Property::ErrorFree,
            Property::MayBeGuided,
        ]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        let is_shared = plan.level().compiled()?.is_shared;
        let applies =
            is_shared && situation.shared_map()?.levels.len() >= situation.tuning.many_queries;
        // Breadth-first search answers a short query sooner.
        let is_breadth_first =
            situation.forced().is_none() && situation.instance.rules.has_uniform_cost();
        applies.then(|| 2 * situation.tuning.easy_query * Work::from(is_breadth_first))
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let Some(problem) = plan.problem() else {
            return Ok(Improvement::None);
        };
        let shift = problem.costs.leading_shift();
        let distances =
            context.shared_by_map(|watch| Differential::new(problem.task, shift, watch))?;
        Ok(Improvement::heuristic(distances.and_then(|distances| {
            let target = distances.target(problem.goal)?;
            Some(LandmarkDistance { distances, target })
        })))
    }
}

impl LandmarkDistance {
    /// Where the pivot is in a state.
    #[inline]
    pub fn place(&self, state: &[u64]) -> u32 {
        self.distances.field.read(state) as u32
    }
}

impl Heuristic for LandmarkDistance {
    #[inline]
    fn estimate(&self, state: &[u64]) -> Option<Cost> {
        self.distances.between(self.place(state), self.target)
    }

    fn raise(&self, states: ChunksExact<u64>, estimates: &mut [Option<Cost>]) {
        states
            .clone()
            .for_each(|state| self.distances.warm(self.place(state)));
        for (estimate, state) in estimates.iter_mut().zip(states) {
            *estimate = estimate.and_then(|known| Some(known.max(self.estimate(state)?)));
        }
    }

    fn describe(&self) -> Vec<String> {
        vec!["landmarks".into()]
    }

    fn bytes(&self) -> usize {
        self.distances.bytes()
    }
}

impl Map {
    fn new(places: usize, mut arcs: Vec<(u32, u32, Cost)>) -> Self {
        // They come as a sorted run for each action, which a stable sort merges.
        arcs.sort();
        arcs.dedup_by_key(|arc| (arc.0, arc.1));
        let mut firsts = Vec::with_capacity(places + 1);
        for (index, arc) in arcs.iter().enumerate() {
            firsts.resize(arc.0 as usize + 1, index);
        }
        firsts.resize(places + 1, arcs.len());
        Self { arcs, firsts }
    }

    fn measure(&self, source: u32, distances: &mut Distances) {
        distances.begin(self.firsts.len() - 1, source);
        while let Some((place, so_far)) = distances.settle() {
            for &(_, to, cost) in
                &self.arcs[self.firsts[place as usize]..self.firsts[place as usize + 1]]
            {
                distances.offer(to, so_far + cost);
            }
        }
    }
}

impl Differential {
    /// Nothing if the task has no pivot, or an operator moves it from nowhere in particular.
    pub fn new(
        task: &Task,
        leading_shift: u32,
        watch: &mut dyn Watch,
    ) -> Result<Option<Self>, Stop> {
        let Some(pivot) = task.pivot else {
            return Ok(None);
        };
        let places = task.size(pivot) as usize;
        let mut arcs = Vec::new();
        for operator in &task.operators {
            let cost = operator.cost >> leading_shift << leading_shift;
            match (
                fixed(task.conditions(operator), pivot),
                fixed(task.effects(operator), pivot),
            ) {
                (_, None) => {}
                (Some(from), Some(to)) if cost < (FAR / 2) as Cost / places as Cost => {
                    arcs.push((from, to, cost))
                }
                _ => return Ok(None),
            }
        }
        let backwards = Map::new(
            places,
            arcs.iter()
                .map(|&(from, to, cost)| (to, from, cost))
                .collect(),
        );
        let forwards = Map::new(places, arcs);
        let is_symmetric = forwards.arcs == backwards.arcs;

        // Begin in the largest part of the map; then each landmark is the farthest from the others.
        let (mut distances, mut nearest) = (Distances::default(), Vec::new());
        let reached = |costs: &[Cost]| costs.iter().filter(|&&cost| cost != UNREACHED).count();
        for fifth in 0..5 {
            if reached(&nearest) * 2 < places {
                forwards.measure((places * fifth / 5) as u32, &mut distances);
                nearest =
                    std::cmp::max_by_key(nearest, distances.costs.clone(), |costs| reached(costs));
            }
        }
        let (mut rows, mut landmark) = (vec![[0; COLUMNS]; places], 0);
        for column in 0..COLUMNS {
            watch.check(&Progress {
                bytes: places * 160 + forwards.arcs.len() * 32,
                ..Progress::default()
            })?;
            let is_outward = is_symmetric || column % 2 == 0;
            if is_outward {
                landmark = (0..places)
                    .filter(|&place| nearest[place] != UNREACHED)
                    .max_by_key(|&place| nearest[place])
                    .unwrap_or(0);
            }
            if is_outward { &forwards } else { &backwards }
                .measure(landmark as u32, &mut distances);
            for ((row, nearest), &cost) in rows.iter_mut().zip(&mut nearest).zip(&distances.costs) {
                let distance = cost.min(FAR as Cost) as i64;
                row[column] = if is_outward { distance } else { -distance };
                *nearest = if *nearest == UNREACHED {
                    UNREACHED
                } else {
                    cost.min(*nearest)
                };
            }
        }
        Ok(Some(Self {
            pivot,
            field: task.layout.variables[pivot as usize].field,
            rows,
            is_symmetric,
        }))
    }

    /// The one place where the goal wants the pivot, if there is one.
    pub fn target(&self, formula: &Formula) -> Option<u32> {
        formula.clauses.iter().find_map(|clause| {
            if let [cube] = &clause[..] {
                fixed(cube, self.pivot)
            } else {
                None
            }
        })
    }

    /// Starts loading what `between` will read of a place.
    #[inline]
    fn warm(&self, place: u32) {
        self.rows[place as usize]
            .iter()
            .step_by(COLUMNS / 2)
            .for_each(prefetch);
    }

    /// A cost that no way between two places is below, or nothing if there is no way.
    #[inline]
    pub fn between(&self, place: u32, target: u32) -> Option<Cost> {
        let rises = self.rows[target as usize]
            .iter()
            .zip(&self.rows[place as usize])
            .map(|(there, here)| there - here);
        let bound = if self.is_symmetric {
            rises.map(i64::abs).fold(0, i64::max)
        } else {
            rises.fold(0, i64::max)
        };
        (bound < FAR / 2).then_some(bound as Cost)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..])
    }
}
