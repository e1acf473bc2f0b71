//! One-piece distances for rules that cannot be grounded, from their [`Relaxation`]s.
//!
//! No solution costs less than the way home of any one slot. Nor does it cost less than the sum of
//! them all, if each action's cost is shared among the slots that it might change.

use super::pieces_alone::DistancesAlone;
use crate::ir::abstraction::{KnownMoves, MOST_VALUES, Relaxation, Relaxer};
use crate::model::state::{Field, Layout};
use crate::search::{Cost, Distances, Progress, UNREACHED, Watch};
use crate::solve::guided::Heuristic;
use crate::solve::like_levels;
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::successors::Vm;

use rustc_hash::{FxHashMap, FxHashSet};

/// Shares are counted in parts of a unit. Every number up to 10 divides this.
const PARTS: Cost = 2520;

/// States of so few bits are kept in a flat table.
const FLAT_BITS: usize = 24;

/// Works out the relaxation a little at a time, as the search goes on.
pub(super) struct Relax<'a> {
    vm: &'a Vm,
    relaxer: Option<Relaxer<'a>>,
}

/// The cost to go from one code.
#[derive(Clone, Copy)]
struct ToGo {
    alone: Cost,
    /// In parts.
    shared: Cost,
}

/// A bound on each objective.
struct RelaxedDistances(Vec<Bound>);

struct Bound {
    /// The fields of some like slots, and the cost from each of their codes.
    tables: Vec<(Vec<Field>, Vec<ToGo>)>,
    shift: u32,
    /// The highest estimate that fits among the objective's bits.
    highest: Cost,
}

impl<'a> Relax<'a> {
    pub fn new(vm: &'a Vm) -> Self {
        Self { vm, relaxer: None }
    }
}

impl Technique for Relax<'_> {
    fn name(&self) -> &'static str {
        "relaxed distances"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::OwnStates,
            Property::OnVm,
            Property::ErrorFree,
            Property::MayBeGuided,
        ]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        let (layout, tuning, rules) = (
            plan.level().layout(),
            situation.tuning,
            &situation.instance.rules,
        );
        let applies = rules.maximize.is_none() && layout.varying() > 1;
        // Breadth-first search goes through so few states several times as fast as A* would.
        let is_quick =
            rules.has_uniform_cost() && layout.bits <= FLAT_BITS && situation.forced().is_none();
        let sizes = layout
            .variables
            .iter()
            .map(|variable| variable.domain.size());
        let widest = sizes
            .filter(|&size| is_quick && size <= MOST_VALUES)
            .max()
            .unwrap_or(0);
        let to_repay = situation.hastened(widest * tuning.states_per_relaxed_value);
        applies.then(|| {
            situation
                .work_of(tuning.moves_before_relaxing)
                .max(to_repay)
        })
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let (vm, &Situation { work, tuning, .. }) = (self.vm, context.situation);
        if plan
            .guidance()
            .heuristic::<DistancesAlone>()
            .is_some_and(|alone| alone.is_sum_of_all)
        {
            return Ok(Improvement::None);
        }
        let relaxer = self.relaxer.get_or_insert_with(|| {
            let known = like_levels::share(context.situation, &vm.layout, KnownMoves::default);
            Relaxer::new(&vm.instance, &vm.layout, known.unwrap_or_default())
        });
        let moves = work * vm.instance.actions.len() as u64;
        while relaxer.work() < moves.saturating_mul(tuning.relaxing_per_move) {
            context.monitor.check(&Progress::default())?;
            if let Some(relaxations) = relaxer.advance() {
                self.relaxer = None;
                let bound = |(_, bits)| Bound::new(&relaxations, &vm.layout, bits);
                let distances =
                    || RelaxedDistances(plan.level().costs.objectives().map(bound).collect());
                return Ok(Improvement::heuristic(
                    (!relaxations.is_empty()).then(distances),
                ));
            }
        }
        Ok(Improvement::Later(work + work / 4))
    }
}

impl Bound {
    /// For the objective that has these bits of a cost.
    fn new(relaxations: &[Relaxation], layout: &Layout, bits: Cost) -> Self {
        let shift = bits.trailing_zeros();
        let arcs = relaxations.iter().flat_map(|relaxation| &relaxation.arcs);
        let changes: FxHashSet<_> = arcs.map(|arc| (arc.action, arc.slot)).collect();
        let mut sharers = FxHashMap::<u32, Cost>::default();
        for (action, _) in changes {
            *sharers.entry(action).or_default() += 1;
        }
        let mut distances = Self {
            tables: Vec::new(),
            shift,
            highest: bits >> shift,
        };
        for Relaxation { slots, homes, arcs } in relaxations {
            let size = layout.variables[slots[0]].domain.size() as usize;
            let mut into = vec![Vec::new(); size];
            arcs.iter().for_each(|arc| into[arc.to as usize].push(arc));
            let costs_by = |price: &dyn Fn(u32, Cost) -> Cost| {
                let mut search = Distances::default();
                search.begin_from(size, homes);
                while let Some((code, so_far)) = search.settle() {
                    for arc in &into[code as usize] {
                        let cost =
                            so_far.saturating_add(price(arc.action, (arc.cost & bits) >> shift));
                        search.offer(arc.from, cost.min(UNREACHED - 1));
                    }
                }
                search.costs
            };
            let alone = costs_by(&|_, cost| cost);
            let shared = costs_by(&|action, cost| cost.saturating_mul(PARTS) / sharers[&action]);
            let both = alone.into_iter().zip(shared);
            let table = both.map(|(alone, shared)| ToGo { alone, shared });
            let fields = slots.iter().map(|&slot| layout.variables[slot].field);
            distances.tables.push((fields.collect(), table.collect()));
        }
        distances
    }

    #[inline]
    fn estimate(&self, state: &[u64]) -> Option<Cost> {
        let (mut most, mut sum) = (0, 0 as Cost);
        for (fields, table) in &self.tables {
            for field in fields {
                let ToGo { alone, shared } = table[field.read(state) as usize];
                (most, sum) = (alone.max(most), sum.saturating_add(shared));
            }
        }
        let estimate = most.max(sum.div_ceil(PARTS)).min(self.highest);
        (most != UNREACHED).then_some(estimate << self.shift)
    }
}

impl Heuristic for RelaxedDistances {
    #[inline]
    fn estimate(&self, state: &[u64]) -> Option<Cost> {
        self.0.iter().map(|bound| bound.estimate(state)).sum()
    }

    fn describe(&self) -> Vec<String> {
        vec!["relaxed distances".into()]
    }

    fn bytes(&self) -> usize {
        let tables = self.0.iter().flat_map(|bound| &bound.tables);
        tables.map(|(_, table)| size_of_val(&table[..])).sum()
    }
}
