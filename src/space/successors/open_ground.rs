//! A plain maze: the state is one piece's place, and a move needs only that its target be open.
//!
//! Breadth-first search then need not look at the board at all. The closed cells are marked as
//! seen before it begins, and every move is taken to apply.

use crate::model::rules::Value;
use crate::task::Task;
use std::collections::BTreeMap;

pub(crate) struct OpenGround {
    /// What each move adds to the state, in order, modulo 2³².
    pub strides: Vec<u32>,
    /// For each entry of the legend, 1 if no move leads onto it.
    closed: [u8; 256],
}

impl OpenGround {
    /// Nothing unless the local `task` is such a maze. `stride` gives what an offset adds to a state.
    pub fn new(task: &Task, stride: impl Fn(Value) -> u64) -> Option<Self> {
        if task.layout.varying() > 1 || task.may_fault {
            return None;
        }
        // For each action: where it goes, and what it cannot enter.
        let mut actions: BTreeMap<u32, (Value, [u8; 256])> = BTreeMap::new();
        for operator in &task.operators {
            let (drift, closed) = actions
                .entry(operator.action)
                .or_insert((operator.drift, [1; 256]));
            let [only] = task.conditions(operator) else {
                return None;
            };
            let sensor = (only.variable as usize).checked_sub(task.layout.variables.len())?;
            if (task.sensors[sensor], operator.drift) != (*drift, *drift) {
                return None;
            }
            closed[only.code as usize] = 0;
        }
        let closed = actions.values().next()?.1;
        let strides = actions
            .values()
            .map(|(drift, barred)| (*barred == closed).then(|| stride(*drift) as u32));
        Some(Self {
            strides: strides.collect::<Option<_>>()?,
            closed,
        })
    }

    /// Sets the bit of each closed cell's state, which is the cell's index plus 1.
    pub fn fence(&self, cells: &[u8], seen: &mut [u64]) {
        let bits = |cells: &[u8]| {
            cells.iter().rev().fold(0, |bits, &entry| {
                bits << 1 | u64::from(self.closed[usize::from(entry)])
            })
        };
        let (first, rest) = cells.split_at(cells.len().min(63));
        seen[0] = bits(first) << 1;
        seen[1..]
            .iter_mut()
            .zip(rest.chunks(64))
            .for_each(|(word, cells)| *word = bits(cells));
    }
}
