//! A differential heuristic, for many queries on one map, from the distances to a few far-flung places.
//!
//! By the triangle inequality, going from `a` to `b` costs at least `d(L, b) - d(L, a)` and at
//! least `d(a, L) - d(b, L)`, for any place `L`. The map is the task seen through its pivot alone.

use crate::model::state::{Field, Packed};
use crate::search::{Cost, Distances, Progress, Stop, UNREACHED, Watch, prefetch};
use crate::task::{Formula, Task, fixed};

const COLUMNS: usize = 16;
/// Stands for no way at all. Real distances are below half of it.
const FAR: i64 = 1 << 61;

pub(crate) struct Differential {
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

impl Map {
    fn new(places: usize, mut arcs: Vec<(u32, u32, Cost)>) -> Self {
        arcs.sort_unstable();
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

    /// Starts loading what `at` will read.
    #[inline]
    pub fn warm<const W: usize>(&self, state: &Packed<W>) {
        self.rows[self.field.get(state) as usize]
            .iter()
            .step_by(COLUMNS / 2)
            .for_each(prefetch);
    }

    #[inline]
    pub fn at<const W: usize>(&self, state: &Packed<W>, target: u32) -> Option<Cost> {
        self.between(self.field.get(state) as u32, target)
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
