//! A collection of pattern databases and occupancy databases, read as one heuristic.

use super::collection::PatternCollection;
use super::entries::{DEAD_END, Entries};
use super::indexer::{Indexer, LANES};
use super::occupancy::{self, Followed, OccupancyDatabase};
use super::pattern::PatternDatabase;
use super::{Problem, Unit, symmetry};
use crate::model::state::{CostScale, Packed};
use crate::search::{Beside, Cost, Stop, Watch};
use crate::task::{Formula, Operator, Task};

/// The most mirror images of a state that are worth their lookups.
const MOST_VIEWS: usize = 3;

/// What databases to build. It depends only on the problem and the size allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HeuristicPlan {
    collection: PatternCollection,
    bitsets: Vec<Followed>,
}

impl HeuristicPlan {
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

/// Working memory for reading heuristics.
#[derive(Default)]
pub(crate) struct Lookups<'a> {
    places: Vec<(&'a Entries, u32)>,
    entries: Vec<u16>,
}

impl PatternHeuristic {
    pub fn new(
        task: &Task,
        goal: &Formula,
        costs: &CostScale,
        plan: &HeuristicPlan,
        watch: &mut dyn Watch,
    ) -> Result<Self, Stop> {
        let unit = Unit::new(task, costs);
        let collection = &plan.collection;
        let mut built = Self {
            patterns: Vec::new(),
            is_additive: collection.is_additive,
            views: 1,
            lookups: Vec::new(),
            indexers: Vec::new(),
            occupancy: Vec::new(),
            unit,
        };
        for (index, variables) in collection.patterns.iter().enumerate() {
            let share = |operator: &Operator| {
                let pays = collection.pays(task, operator, index);
                if pays { unit.count(operator.cost) } else { 0 }
            };
            let watch = &mut Beside::new(built.bytes(), watch);
            let pattern = PatternDatabase::new(task, goal, variables, share, watch)?;
            built.patterns.push(pattern);
        }
        built.plan_lookups(task, goal);
        for &followed in &plan.bitsets {
            let watch = &mut Beside::new(built.bytes(), watch);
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

    /// The estimate of each state, or nothing for a dead end.
    #[inline]
    pub fn estimates<'a, const W: usize>(
        &'a self,
        states: impl Iterator<Item = Packed<W>> + Clone,
        lookups: &mut Lookups<'a>,
    ) -> impl Iterator<Item = Option<Cost>> {
        self.read_patterns(states.clone(), lookups);
        let by_view = lookups.entries.chunks(self.patterns.len().max(1));
        let mut opinions = by_view.map(|entries| self.combine(entries));
        states.map(move |state| {
            let mut most = opinions.by_ref().take(self.views).max().unwrap_or(0);
            let mut sum = 0;
            for database in &self.occupancy {
                let (singly, jointly) = database.at(&state)?;
                sum += singly;
                most = most.max(jointly);
            }
            (most != u32::MAX).then(|| self.unit.cost(most.max(sum)))
        })
    }

    /// All the entries are found before any is read, so that their cache misses overlap.
    #[inline]
    fn read_patterns<'a, const W: usize>(
        &'a self,
        states: impl Iterator<Item = Packed<W>>,
        Lookups { places, entries }: &mut Lookups<'a>,
    ) {
        for state in states {
            for (indexer, patterns) in self.indexers.iter().zip(self.lookups.chunks(LANES)) {
                for (&pattern, &index) in patterns.iter().zip(&indexer.indices(&state)) {
                    let table = &self.patterns[pattern].table;
                    table.warm(index);
                    places.push((table, index));
                }
            }
        }
        entries.clear();
        entries.extend(places.drain(..).map(|(table, index)| table.get(index)));
    }

    /// What the patterns say together of one view of a state. `u32::MAX` stands for a dead end.
    #[inline]
    fn combine(&self, entries: &[u16]) -> u32 {
        let (sum, most) = entries.iter().fold((0, 0), |(sum, most), &units| {
            (sum + u32::from(units), units.max(most))
        });
        match most {
            DEAD_END => u32::MAX,
            _ if self.is_additive => sum,
            _ => most.into(),
        }
    }

    pub fn bytes(&self) -> usize {
        let patterns = self.patterns.iter().map(|pattern| pattern.table.bytes());
        let occupancy = self.occupancy.iter().map(OccupancyDatabase::bytes);
        patterns.chain(occupancy).sum()
    }

    /// A few plain words on each sort of database.
    pub fn describe(&self) -> Vec<String> {
        let mut words = Vec::new();
        if !self.patterns.is_empty() {
            let size = |pattern: &PatternDatabase| pattern.variables.len().to_string();
            let sizes: Vec<String> = self.patterns.iter().map(size).collect();
            let sizes = sizes.join(if self.is_additive { "+" } else { "|" });
            words.push(format!("pattern tables of {sizes} variables"));
        }
        if self.views > 1 {
            words.push("their mirror images".into());
        }
        for database in &self.occupancy {
            words.push(format!("crowd tables of {} pieces", database.together));
        }
        words
    }
}
