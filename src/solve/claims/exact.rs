//! Checks every claim at every state of a level, against exact distances.

use super::preferences::{Drops, Feat, Lag};
use super::{check_bound, unpack};
use crate::diagnostic::Diagnostic;
use crate::model::rules::{Bounded, Value};
use crate::model::state::CostScale;
use crate::reference::{Instance, Machine};
use crate::search::finding::{Merit, Successors};
use crate::search::{Cost, Distances, Progress, Registry, UNREACHED, Watch};
use crate::solve::resource::Resource;
use crate::space::{CompiledLevel, Measure};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::sync::Arc;

/// A level with more states is not checked.
const MOST_STATES: usize = 1_000_000;
/// The most pairs of states that are compared for `prefer`.
const MOST_PAIRS: usize = 1 << 26;

/// A level's whole graph, with its edges reversed.
struct Graph {
    /// Each state, with its score if it is a goal.
    states: Registry<Option<i64>>,
    /// The target, the source and the cost of each edge, sorted.
    edges: Vec<(u32, u32, Cost)>,
}

/// It passes a level that has too many states, or that a limit cuts short.
pub(crate) fn check_exactly(
    instance: &Arc<Instance>,
    watch: &mut dyn Watch,
) -> Result<(), Diagnostic> {
    let advice = &instance.rules.advice;
    if advice.bounds.is_empty() && advice.preferences.is_empty() {
        return Ok(());
    }
    let level = CompiledLevel::general(instance)?;
    let Some(graph) = Graph::new(&level, watch) else {
        return Ok(());
    };
    let merits = graph.merits();
    let mut machine = Machine::new(instance);
    for bound in &advice.bounds {
        let truths: Vec<Option<Value>> = match bound.subject {
            Bounded::Value => merits.iter().map(|merit| Some(merit.as_ref()?.0)).collect(),
            Bounded::Remaining(counter) => graph.least_totals(&level.costs, counter),
        };
        let measure = Measure::new(instance, bound.limit.clone())?;
        let mut gauge = measure.gauge(&level);
        for (index, truth) in (0..)
            .zip(truths)
            .filter_map(|(index, truth)| Some((index, truth?)))
        {
            let holds = |claimed| {
                if bound.subject == Bounded::Value {
                    claimed >= truth
                } else {
                    claimed <= truth
                }
            };
            if !gauge.read(graph.states.node(index)).is_ok_and(holds) {
                check_bound(
                    &mut machine,
                    bound,
                    &unpack(&level, graph.states.node(index)),
                    truth,
                )?;
            }
        }
    }
    graph.check_preferences(&level, &merits)
}

impl Graph {
    fn new(level: &CompiledLevel, watch: &mut dyn Watch) -> Option<Self> {
        let (mut states, mut edges) = (Registry::default(), Vec::new());
        states.insert(&level.start, None);
        let (mut successors, mut next) = (Successors::default(), 0);
        let ranks_goals = level.instance.rules.maximize.is_some();
        level.explore(&mut |explorer, _| {
            while next < states.count() && states.count() <= MOST_STATES {
                let bytes = states.bytes() + size_of_val(&edges[..]);
                if next % 1024 == 0
                    && watch
                        .check(&Progress {
                            bytes,
                            ..Progress::default()
                        })
                        .is_err()
                {
                    return;
                }
                let source = next as u32;
                let score = explorer.score(states.node(source));
                states.entries[next] = score.ok().flatten();
                next += 1;
                if score.is_ok_and(|score| score.is_none() || ranks_goals)
                    && explorer
                        .expand(states.node(source), &mut successors)
                        .is_ok()
                {
                    edges.extend(
                        successors
                            .iter()
                            .map(|(target, cost)| (states.insert(target, None).0, source, cost)),
                    );
                }
            }
        });
        edges.sort_unstable();
        (next == states.count()).then_some(Self { states, edges })
    }

    /// Dijkstra's algorithm backwards from some goals, through the states that are `open`.
    fn distances_to(
        &self,
        goals: &[u32],
        distances: &mut Distances,
        is_open: impl Fn(u32) -> bool,
        price: impl Fn(Cost) -> Cost,
    ) {
        distances.begin_from(self.states.count(), goals);
        while let Some((state, so_far)) = distances.settle() {
            let first = self.edges.partition_point(|edge| edge.0 < state);
            for &(_, source, cost) in self.edges[first..]
                .iter()
                .take_while(|edge| edge.0 == state)
            {
                if is_open(source) {
                    distances.offer(
                        source,
                        so_far.saturating_add(price(cost)).min(UNREACHED - 1),
                    );
                }
            }
        }
    }

    /// Each goal, by its score, the highest first.
    fn goals(&self) -> Vec<(Reverse<i64>, u32)> {
        let goals = self
            .states
            .entries
            .iter()
            .zip(0..)
            .filter_map(|(score, index)| Some((Reverse((*score)?), index)));
        let mut goals: Vec<_> = goals.collect();
        goals.sort_unstable();
        goals
    }

    /// The merit of the best way from each state.
    fn merits(&self) -> Vec<Option<Merit>> {
        let (mut merits, mut distances) = (vec![None; self.states.count()], Distances::default());
        for equals in self.goals().chunk_by(|a, b| a.0 == b.0) {
            let is_open = |state: u32| merits[state as usize].is_none();
            let goals: Vec<u32> = equals
                .iter()
                .map(|&(_, goal)| goal)
                .filter(|&goal| is_open(goal))
                .collect();
            self.distances_to(&goals, &mut distances, is_open, |cost| cost);
            for &state in &distances.reached {
                merits[state as usize] =
                    Some((equals[0].0.0, Reverse(distances.costs[state as usize])));
            }
        }
        merits
    }

    /// The least that any way from each state adds to one objective.
    fn least_totals(&self, costs: &CostScale, counter: usize) -> Vec<Option<Value>> {
        let (goals, mut distances) = (
            Vec::from_iter(self.goals().iter().map(|&(_, goal)| goal)),
            Distances::default(),
        );
        self.distances_to(
            &goals,
            &mut distances,
            |_| true,
            |cost| costs.amount(cost, counter) as Cost,
        );
        distances
            .costs
            .iter()
            .map(|&total| Value::try_from(total).ok())
            .collect()
    }

    /// Compares the states that differ only in what is preferred: all by their merits, and some move by move.
    fn check_preferences(
        &self,
        level: &CompiledLevel,
        merits: &[Option<Merit>],
    ) -> Result<(), Diagnostic> {
        let elements = |of: fn(&CompiledLevel, usize, bool) -> Vec<Resource>| -> Vec<Resource> {
            let preferences = level.instance.rules.advice.preferences.iter();
            preferences
                .flat_map(|preference| of(level, preference.variable, preference.is_more))
                .collect()
        };
        // Sorting may reorder the fields of like pieces in a move, so those are compared only by merits.
        let (resources, followed) = (
            elements(Resource::all_elements),
            elements(Resource::elements),
        );
        let mut classes = FxHashMap::<Vec<u64>, Vec<u32>>::default();
        for index in (0..self.states.count() as u32).filter(|_| !resources.is_empty()) {
            let mut key = self.states.node(index).to_vec();
            resources
                .iter()
                .for_each(|resource| resource.field.write(&mut key, 0));
            classes.entry(key).or_default().push(index);
        }
        let pairs = classes.values().flat_map(|class| {
            class
                .iter()
                .flat_map(move |&a| class.iter().map(move |&b| [a, b]))
        });
        let mut drops = Drops::default();
        for pair in pairs.take(MOST_PAIRS) {
            let [kept, dropped] = pair.map(|index| self.states.node(index));
            if resources
                .iter()
                .all(|resource| resource.amount(kept) >= resource.amount(dropped))
            {
                if Resource::covers(&followed, kept, dropped) {
                    drops.note(kept, dropped);
                }
                if merits[pair[0] as usize] < merits[pair[1] as usize] {
                    let lag = Lag::new(kept, dropped, Feat::Solution);
                    return lag.report(level).map_or(Ok(()), Err);
                }
            }
        }
        let lag = drops.find_lag(level, &followed, MOST_PAIRS);
        lag.and_then(|lag| lag.report(level)).map_or(Ok(()), Err)
    }
}
