//! The operators of a task that is one variable, as a list for each of its codes.
//!
//! Many queries on one map read these all over, so each code's operators share one cache line
//! where they can.

use super::layout::{Field, Packed};
use super::task::{Task, fixed};
use crate::search::Cost;

pub(super) struct Roads {
    field: Field,
    /// Where each code's roads begin.
    firsts: Vec<u32>,
    roads: Vec<Road>,
    costs: Vec<Cost>,
}

#[derive(Clone, Copy)]
struct Road {
    /// The code that it leads to, above a byte that numbers its cost.
    end: u32,
    operator: u32,
}

impl Roads {
    /// Nothing unless every operator just takes the pivot from one code to another, at one of a few costs.
    pub fn new(task: &Task) -> Option<Self> {
        let is_plain = task.layout.varying() == 1 && !task.may_fault;
        let pivot = task.pivot.filter(|&pivot| is_plain && task.size(pivot) < 1 << 24)?;
        let (mut costs, mut roads) = (Vec::new(), Vec::new());
        for (index, operator) in (0..).zip(&task.operators) {
            let (from, to) = (fixed(task.conditions(operator), pivot)?, fixed(task.effects(operator), pivot)?);
            let cost = costs.iter().position(|&cost| cost == operator.cost).unwrap_or(costs.len());
            costs.extend((cost == costs.len()).then_some(operator.cost));
            roads.push((from, Road { end: to << 8 | u32::from(u8::try_from(cost).ok()?), operator: index }));
        }
        roads.sort_by_key(|(from, _)| *from);
        let first = |code: u32| roads.partition_point(|(from, _)| *from < code) as u32;
        Some(Self {
            field: task.layout.variables[pivot as usize].field,
            firsts: (0..=task.size(pivot)).map(first).collect(),
            roads: roads.iter().map(|(_, road)| *road).collect(),
            costs,
        })
    }

    /// Calls `visit` with the result, the cost and the number of each operator that applies, in order.
    #[inline(always)]
    pub fn each_move<const W: usize>(&self, state: &Packed<W>, mut visit: impl FnMut(Packed<W>, Cost, u32)) {
        let (code, mut next) = (self.field.get(state) as usize, *state);
        for road in &self.roads[self.firsts[code] as usize..self.firsts[code + 1] as usize] {
            self.field.set(&mut next, (road.end >> 8).into());
            visit(next, self.costs[usize::from(road.end as u8)], road.operator);
        }
    }
}
