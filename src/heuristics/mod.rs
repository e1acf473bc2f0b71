//! Lower bounds on the cost to go, derived from a task's operators.
//!
//! Each is the exact cost in a simpler task that every real solution also solves, so none can
//! exceed the true cost, and a state that is hopeless there is hopeless here. They bound the first
//! objective only, and leave out faulty operators.

mod backward;
mod collection;
mod differential;
mod entries;
mod indexer;
mod occupancy;
mod pattern;
mod regression;
mod symmetry;

pub(crate) use differential::Differential;

use crate::ground::{Formula, Task};
use crate::rules::gcd;
use crate::search::{Cost, Stop, Watch};
use crate::state::{CostScale, Packed};
use collection::PatternCollection;
use entries::{DEAD_END, Entries};
use indexer::{Indexer, LANES};
use occupancy::{Followed, OccupancyDatabase};
use pattern::PatternDatabase;

/// How tables count costs: in whole units, rounded down, so that an operator costs at most 255.
#[derive(Clone, Copy)]
struct Unit {
    shift: u32,
    size: Cost,
}

impl Unit {
    fn new(task: &Task, costs: &CostScale) -> Self {
        let shift = costs.leading_shift();
        let leading = || {
            task.operators
                .iter()
                .filter(|operator| !operator.is_faulty)
                .map(|operator| operator.cost >> shift)
        };
        let (common, most) = (leading().fold(0, gcd).max(1), leading().max().unwrap_or(0));
        Self {
            shift,
            size: if most / common <= 255 {
                common
            } else {
                most.div_ceil(255)
            },
        }
    }

    fn count(self, cost: Cost) -> u8 {
        ((cost >> self.shift) / self.size) as u8
    }
}

/// What tables to build. It depends only on the task, the goal and the size allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HeuristicPlan {
    collection: PatternCollection,
    crowds: Vec<Followed>,
}

impl HeuristicPlan {
    /// The best tables of at most `entries` entries each.
    pub fn new(
        task: &Task,
        formula: &Formula,
        members: impl Fn(usize) -> usize,
        entries: usize,
    ) -> Self {
        let crowds = occupancy::choose(task, formula, members, entries);
        Self {
            collection: PatternCollection::new(task, formula, &crowds, entries),
            crowds,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.collection.patterns.is_empty() && self.crowds.is_empty()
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
    unit: Cost,
}

/// Working memory for looking bounds up.
#[derive(Default)]
pub(crate) struct Lookups<'a> {
    places: Vec<(&'a Entries, u32)>,
    entries: Vec<u16>,
}

impl PatternHeuristic {
    pub fn new(
        task: &Task,
        formula: &Formula,
        costs: &CostScale,
        plan: &HeuristicPlan,
        watch: &mut dyn Watch,
    ) -> Result<Self, Stop> {
        let (unit, collection) = (Unit::new(task, costs), &plan.collection);
        let mut bounds = Self {
            patterns: Vec::new(),
            is_additive: collection.is_additive,
            views: 1,
            lookups: Vec::new(),
            indexers: Vec::new(),
            occupancy: Vec::new(),
            unit: unit.size << unit.shift,
        };
        for (index, variables) in collection.patterns.iter().enumerate() {
            let share = |operator: &_| {
                if collection.pays(task, operator, index) {
                    unit.count(operator.cost)
                } else {
                    0
                }
            };
            let pattern = PatternDatabase::new(
                task,
                formula,
                variables,
                share,
                &mut backward::Beside(bounds.bytes(), watch),
            )?;
            bounds.patterns.push(pattern);
        }
        let mut views = vec![symmetry::identity(task)];
        if bounds.patterns.len() > 1 {
            views.extend(symmetry::find(task, formula));
        }
        let lanes: Vec<_> = views
            .iter()
            .flat_map(|view| bounds.patterns.iter().map(move |pattern| (pattern, view)))
            .collect();
        bounds.indexers = lanes
            .chunks(LANES)
            .map(|lanes| Indexer::new(&task.layout, lanes))
            .collect();
        bounds.lookups = (0..lanes.len())
            .map(|lane| lane % bounds.patterns.len())
            .collect();
        bounds.views = views.len();
        for &followed in &plan.crowds {
            let occupancy = OccupancyDatabase::new(
                task,
                formula,
                followed,
                unit,
                &mut backward::Beside(bounds.bytes(), watch),
            )?;
            bounds.occupancy.push(occupancy);
        }
        Ok(bounds)
    }

    /// Appends the bound of each state, or nothing for one from which no goal can be reached.
    #[inline]
    pub fn extend<'a, const W: usize>(
        &'a self,
        states: impl Iterator<Item = Packed<W>> + Clone,
        lookups: &mut Lookups<'a>,
        bounds: &mut Vec<Option<Cost>>,
    ) {
        // All the entries are found before any is read, so that their cache misses overlap.
        for state in states.clone() {
            for (indexer, patterns) in self.indexers.iter().zip(self.lookups.chunks(LANES)) {
                for (&pattern, &index) in patterns.iter().zip(&indexer.indices(&state)) {
                    let table = &self.patterns[pattern].table;
                    table.warm(index);
                    lookups.places.push((table, index));
                }
            }
        }
        lookups.entries.clear();
        lookups.entries.extend(
            lookups
                .places
                .drain(..)
                .map(|(table, index)| table.get(index)),
        );
        let mut opinions = lookups
            .entries
            .chunks(self.patterns.len().max(1))
            .map(|entries| {
                let (sum, most) = entries.iter().fold((0, 0), |(sum, most), &units| {
                    (sum + u32::from(units), units.max(most))
                });
                if most == DEAD_END {
                    u32::MAX
                } else if self.is_additive {
                    sum
                } else {
                    most.into()
                }
            });
        bounds.extend(states.map(|state| {
            let units = opinions.by_ref().take(self.views).max().unwrap_or(0);
            let (sum, most) =
                self.occupancy
                    .iter()
                    .try_fold((0, units), |(sum, most), occupancy| {
                        occupancy
                            .at(&state)
                            .map(|(singly, jointly)| (sum + singly, most.max(jointly)))
                    })?;
            (most != u32::MAX).then(|| Cost::from(most.max(sum)).saturating_mul(self.unit))
        }));
    }

    pub fn bytes(&self) -> usize {
        self.patterns
            .iter()
            .map(|pattern| pattern.table.bytes())
            .sum::<usize>()
            + self
                .occupancy
                .iter()
                .map(OccupancyDatabase::bytes)
                .sum::<usize>()
    }

    /// A few words on each sort of table.
    pub fn describe(&self) -> Vec<String> {
        let sizes: Vec<String> = self
            .patterns
            .iter()
            .map(|pattern| pattern.variables.len().to_string())
            .collect();
        let patterns = (!sizes.is_empty()).then(|| {
            format!(
                "pattern tables of {} variables",
                sizes.join(if self.is_additive { "+" } else { "|" })
            )
        });
        let mirrored = (self.views > 1).then(|| "their mirror images".to_owned());
        patterns
            .into_iter()
            .chain(mirrored)
            .chain(
                self.occupancy
                    .iter()
                    .map(|occupancy| format!("crowd tables of {} pieces", occupancy.together)),
            )
            .collect()
    }
}
