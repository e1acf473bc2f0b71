//! The operators of a task that is one variable, as a list for each of its codes.
//!
//! Many queries on one map read these all over, so each code's operators share one cache line
//! where they can.

use crate::ground::{Task, fixed};
use crate::search::Cost;
use crate::state::{Field, Packed};

pub(crate) struct AdjacencyList {
    field: Field,
    /// Where the neighbours of each code begin.
    firsts: Vec<u32>,
    adjacency: Vec<Neighbour>,
    costs: Vec<Cost>,
}

#[derive(Clone, Copy)]
struct Neighbour {
    /// The code that it leads to, above a byte that numbers its cost.
    end: u32,
    operator: u32,
}

impl AdjacencyList {
    /// Nothing unless every operator just takes the pivot from one code to another, at one of a few costs.
    pub fn new(task: &Task) -> Option<Self> {
        let is_plain = task.layout.varying() == 1 && !task.may_fault;
        let pivot = task
            .pivot
            .filter(|&pivot| is_plain && task.size(pivot) < 1 << 24)?;
        let (mut costs, mut adjacency) = (Vec::new(), Vec::new());
        for (index, operator) in (0..).zip(&task.operators) {
            let (from, to) = (
                fixed(task.conditions(operator), pivot)?,
                fixed(task.effects(operator), pivot)?,
            );
            let cost = costs
                .iter()
                .position(|&cost| cost == operator.cost)
                .unwrap_or(costs.len());
            costs.extend((cost == costs.len()).then_some(operator.cost));
            adjacency.push((
                from,
                Neighbour {
                    end: to << 8 | u32::from(u8::try_from(cost).ok()?),
                    operator: index,
                },
            ));
        }
        adjacency.sort_by_key(|(from, _)| *from);
        let first = |code: u32| adjacency.partition_point(|(from, _)| *from < code) as u32;
        Some(Self {
            field: task.layout.variables[pivot as usize].field,
            firsts: (0..=task.size(pivot)).map(first).collect(),
            adjacency: adjacency.iter().map(|(_, neighbour)| *neighbour).collect(),
            costs,
        })
    }

    /// Calls `visit` with the result, the cost and the number of each operator that applies, in order.
    #[inline(always)]
    pub fn each_move<const W: usize>(
        &self,
        state: &Packed<W>,
        mut visit: impl FnMut(Packed<W>, Cost, u32),
    ) {
        let (code, mut next) = (self.field.get(state) as usize, *state);
        for neighbour in &self.adjacency[self.firsts[code] as usize..self.firsts[code + 1] as usize]
        {
            self.field.set(&mut next, (neighbour.end >> 8).into());
            visit(
                next,
                self.costs[usize::from(neighbour.end as u8)],
                neighbour.operator,
            );
        }
    }
}
