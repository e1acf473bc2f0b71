//! One-piece distances for rules that cannot be grounded, from their [`Relaxation`]s.
//!
//! No solution costs less than the way home of any one slot. Nor does it cost less than the sum of
//! them all, if each action's cost is shared among the slots that it might change.

use crate::ir::abstraction::Relaxation;
use crate::model::state::{CostScale, Field, Layout, Packed};
use crate::search::{Cost, Distances, UNREACHED};
use rustc_hash::{FxHashMap, FxHashSet};

/// Shares are counted in parts of a unit. Every number up to 10 divides this.
const PARTS: Cost = 2520;

/// The cost to go from one code.
#[derive(Clone, Copy)]
struct ToGo {
    alone: Cost,
    /// In parts.
    shared: Cost,
}

#[derive(Clone)]
pub(crate) struct RelaxedDistances {
    /// The fields of some like slots, and the cost from each of their codes.
    tables: Vec<(Vec<Field>, Vec<ToGo>)>,
    shift: u32,
    /// The highest estimate that fits among the bits of the first objective.
    highest: Cost,
    /// Whether a slot can get where it has no way home.
    pub has_dead_ends: bool,
}

impl RelaxedDistances {
    /// Nothing if there is nothing to estimate by.
    pub fn new(relaxations: &[Relaxation], layout: &Layout, costs: &CostScale) -> Option<Self> {
        let arcs = relaxations.iter().flat_map(|own| &own.arcs);
        let changes: FxHashSet<_> = arcs.map(|arc| (arc.action, arc.slot)).collect();
        let mut sharers = FxHashMap::<u32, Cost>::default();
        for (action, _) in changes {
            *sharers.entry(action).or_default() += 1;
        }
        let mut distances = Self {
            tables: Vec::new(),
            shift: costs.leading_shift(),
            highest: Cost::MAX >> 1 >> costs.leading_shift(),
            has_dead_ends: false,
        };
        for Relaxation {
            slots,
            reached,
            homes,
            arcs,
        } in relaxations
        {
            let size = layout.variables[slots[0]].domain.size() as usize;
            let mut into = vec![Vec::new(); size];
            arcs.iter().for_each(|arc| into[arc.to as usize].push(arc));
            let costs_by = |price: &dyn Fn(u32, Cost) -> Cost| {
                let mut search = Distances::default();
                search.begin_from(size, homes);
                while let Some((code, so_far)) = search.settle() {
                    for arc in &into[code as usize] {
                        let cost = so_far.saturating_add(price(arc.action, arc.cost));
                        search.offer(arc.from, cost.min(UNREACHED - 1));
                    }
                }
                search.costs
            };
            let alone = costs_by(&|_, cost| cost);
            let shared = costs_by(&|action, cost| cost.saturating_mul(PARTS) / sharers[&action]);
            distances.has_dead_ends |=
                alone.iter().filter(|&&own| own != UNREACHED).count() < *reached;
            let both = alone.into_iter().zip(shared);
            let table = both.map(|(alone, shared)| ToGo { alone, shared });
            let fields = slots.iter().map(|&slot| layout.variables[slot].field);
            distances.tables.push((fields.collect(), table.collect()));
        }
        (!relaxations.is_empty()).then_some(distances)
    }

    #[inline]
    pub fn at<const W: usize>(&self, state: &Packed<W>) -> Option<Cost> {
        let (mut most, mut sum) = (0, 0 as Cost);
        for (fields, table) in &self.tables {
            for field in fields {
                let ToGo { alone, shared } = table[field.get(state) as usize];
                (most, sum) = (alone.max(most), sum.saturating_add(shared));
            }
        }
        let estimate = most.max(sum.div_ceil(PARTS)).min(self.highest);
        (most != UNREACHED).then_some(estimate << self.shift)
    }

    pub fn bytes(&self) -> usize {
        let tables = self.tables.iter();
        tables.map(|(_, table)| size_of_val(&table[..])).sum()
    }
}
