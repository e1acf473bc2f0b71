//! A collection of pattern databases and occupancy databases, read as one heuristic.

use super::Unit;
use super::choices::PartialRanks;
use super::collection::PatternCollection;
use super::entries::DEAD_END;
use super::indexer::{Indexer, LANES};
use super::occupancy::{self, Followed, OccupancyDatabase};
use super::pattern::PatternDatabase;
use crate::solve::finding::Effort;
use crate::solve::guided::Heuristic;

use crate::model::state::{CostScale, Packed, with_width};
use crate::search::{Budget, Cost, Stop, Watch, fill_tables};
use crate::task::{Formula, Operator, Problem, Task, symmetry};
use std::slice::ChunksExact;

/// The most mirror images of a state that are worth their lookups.
const MOST_VIEWS: usize = 3;

/// What databases to build. It depends only on the problem and the size allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Selection {
    collection: PatternCollection,
    bitsets: Vec<Followed>,
}

impl Selection {
    /// The best databases of at most `entries` entries each, if any would be of use.
    pub fn new(problem: &Problem, entries: usize) -> Option<Self> {
        // Solving a task of one variable backwards is no quicker than solving it.
        if problem.task.layout.varying() < 2 {
            return None;
        }
        let bitsets = occupancy::choose(problem, entries);
        let collection = PatternCollection::new(problem.task, problem.goal, &bitsets, entries);
        let is_empty = collection.patterns.is_empty() && bitsets.is_empty();
        (!is_empty).then_some(Self {
            collection,
            bitsets,
        })
    }
}

/// Tables of exact costs in projections of a task.
pub(crate) struct PatternHeuristic {
    pub(super) selection: Selection,
    patterns: Vec<PatternDatabase>,
    /// Whether the patterns share out the costs, and so add up.
    is_additive: bool,
    /// The patterns are looked up for the state as it is, and then for each of its mirror images.
    views: usize,
    /// The pattern of each lookup, and what works out the indices, [`LANES`] lookups at a time.
    lookups: Vec<usize>,
    indexers: Vec<Indexer>,
    occupancy: Vec<OccupancyDatabase>,
    unit: Unit,
}

impl PatternHeuristic {
    pub(super) fn new(
        task: &Task,
        goal: &Formula,
        costs: &CostScale,
        selection: &Selection,
        watch: &mut dyn Watch,
    ) -> Result<Self, Stop> {
        let unit = Unit::new(task, costs);
        let collection = &selection.collection;
        let fill = |&index: &usize, watch: &mut dyn Watch| {
            let share = |operator: &Operator| {
                let pays = collection.pays(task, operator, index);
                if pays { unit.count(operator.cost) } else { 0 }
            };
            PatternDatabase::new(task, goal, &collection.patterns[index], share, watch)
        };
        let indices = Vec::from_iter(0..collection.patterns.len());
        let patterns = collection.patterns.iter();
        let most_bytes = patterns
            .map(|variables| PatternDatabase::most_bytes(task, variables))
            .sum();
        let bytes = |pattern: &PatternDatabase| pattern.table.bytes();
        let mut built = Self {
            selection: selection.clone(),
            patterns: fill_tables(&indices, most_bytes, watch, fill, bytes)?,
            is_additive: collection.is_additive,
            views: 1,
            lookups: Vec::new(),
            indexers: Vec::new(),
            occupancy: Vec::new(),
            unit,
        };
        built.plan_lookups(task, goal);
        for &followed in &selection.bitsets {
            let watch = &mut Budget::beside(built.bytes(), watch);
            let database = OccupancyDatabase::new(task, goal, followed, unit, watch)?;
            built.occupancy.push(database);
        }
        Ok(built)
    }

    /// Arranges for every pattern to be looked up in every view of a state.
    fn plan_lookups(&mut self, task: &Task, goal: &Formula) {
        let mut views = vec![symmetry::identity(task)];
        if self.patterns.len() > 1 {
            views.extend(
                symmetry::symmetries(task, goal)
                    .into_iter()
                    .take(MOST_VIEWS),
            );
        }
        let lanes: Vec<_> = views
            .iter()
            .flat_map(|view| self.patterns.iter().map(move |pattern| (pattern, view)))
            .collect();
        self.indexers = lanes
            .chunks(LANES)
            .map(|lanes| Indexer::new(&task.layout, lanes))
            .collect();
        self.lookups = (0..lanes.len())
            .map(|lane| lane % self.patterns.len())
            .collect();
        self.views = views.len();
    }

    #[inline]
    fn raise_packed<const W: usize>(
        &self,
        states: ChunksExact<u64>,
        estimates: &mut [Option<Cost>],
    ) {
        let states = states.map(Packed::<W>::from_words);
        let indices = self.find_entries(states.clone());
        let (indices, mut ranks) = (indices.as_flattened(), PartialRanks::default());
        let mut at = |place: usize, state: Packed<W>| {
            let (mut most, mut first) = (0, place * self.indexers.len() * LANES);
            for _ in 0..self.views {
                most = most.max(self.combine(&indices[first..]));
                first += self.patterns.len();
            }
            let mut sum = 0;
            for database in &self.occupancy {
                let (singly, jointly) = database.at(&state, &mut ranks)?;
                sum += singly;
                most = most.max(jointly);
            }
            (most != u32::MAX).then(|| self.unit.cost(most.max(sum)))
        };
        for (place, (estimate, state)) in estimates.iter_mut().zip(states).enumerate() {
            *estimate = at(place, state)
                .zip(*estimate)
                .map(|(here, known)| here.max(known));
        }
    }

    /// The index of each lookup for each state. All are found before any entry is read, so that the cache
    /// misses overlap.
    #[inline]
    fn find_entries<const W: usize>(
        &self,
        states: impl ExactSizeIterator<Item = Packed<W>>,
    ) -> Vec<[u32; LANES]> {
        let mut found = Vec::with_capacity(states.len() * self.indexers.len());
        for state in states {
            for (indexer, patterns) in self.indexers.iter().zip(self.lookups.chunks(LANES)) {
                let indices = indexer.indices(&state);
                for (&pattern, &index) in patterns.iter().zip(&indices) {
                    self.patterns[pattern].table.warm(index);
                }
                found.push(indices);
            }
        }
        found
    }

    /// What the patterns say together of one view of a state, given an index for each. `u32::MAX` stands
    /// for a dead end.
    #[inline(always)]
    fn combine(&self, indices: &[u32]) -> u32 {
        let entries = self.patterns.iter().zip(indices);
        let entries = entries.map(|(pattern, &index)| pattern.table.get(index));
        let (sum, most) = entries.fold((0, 0), |(sum, most), units| {
            (sum + u32::from(units), units.max(most))
        });
        match most {
            DEAD_END => u32::MAX,
            _ if self.is_additive => sum,
            _ => most.into(),
        }
    }
}

impl Heuristic for PatternHeuristic {
    fn estimate(&self, state: &[u64]) -> Option<Cost> {
        let mut estimate = [Some(0)];
        self.raise(state.chunks_exact(state.len()), &mut estimate);
        estimate[0]
    }

    fn raise(&self, states: ChunksExact<u64>, estimates: &mut [Option<Cost>]) {
        let words = states.clone().next().map_or(1, <[u64]>::len);
        with_width!(words, W => self.raise_packed::<W>(states, estimates));
    }

    /// The worst choice of a few pieces says nothing of the others, so the sum steers better.
    fn guess(&self, state: &[u64]) -> Option<Cost> {
        if !self.patterns.is_empty() {
            return self.estimate(state);
        }
        let sums = self.occupancy.iter().map(|database| {
            with_width!(state.len(), W => database.sum(&Packed::<W>::from_words(state), |_, _| {}))
        });
        Some(self.unit.cost(sums.sum::<Option<u32>>()?))
    }

    fn mark_fatal_bits(&self, words: &mut [u64]) {
        for database in &self.occupancy {
            database.members.mark_dead_cells(words);
        }
    }

    fn effort(&self) -> Effort {
        40 + 15 * self.lookups.len() as Effort + 60 * self.occupancy.len() as Effort
    }

    fn bytes(&self) -> usize {
        let patterns = self.patterns.iter().map(|pattern| pattern.table.bytes());
        let occupancy = self.occupancy.iter().map(OccupancyDatabase::bytes);
        patterns.chain(occupancy).sum()
    }

    fn describe(&self) -> Vec<String> {
        let mut words = Vec::new();
        if !self.patterns.is_empty() {
            let size = |pattern: &PatternDatabase| pattern.variables.len().to_string();
            let sizes: Vec<String> = self.patterns.iter().map(size).collect();
            let sizes = sizes.join(if self.is_additive { "+" } else { "|" });
            words.push(format!("pattern databases of {sizes} variables"));
        }
        if self.views > 1 {
            words.push("their mirror images".into());
        }
        for database in &self.occupancy {
            words.push(format!(
                "occupancy databases of {} pieces",
                database.together
            ));
        }
        words
    }
}
