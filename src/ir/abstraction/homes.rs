//! The values that a slot may have in a goal, if all the rest could be whatever suits it.

use super::tracker::Tracker;
use super::{by_slots, possible_values};
use crate::ir::{Effort, encode};
use crate::model::rules::Type;
use crate::model::state::Layout;
use crate::reference::Instance;
use std::sync::Arc;

pub(crate) struct Homes<'a> {
    instance: &'a Instance,
    layout: &'a Layout,
    types: Vec<Type>,
    goal: Tracker,
}

impl<'a> Homes<'a> {
    /// `layout` has one variable for each slot.
    pub fn new(instance: &'a Arc<Instance>, layout: &'a Layout) -> Self {
        let program = by_slots(instance, Effort::UNMETERED).score();
        Self {
            instance,
            layout,
            types: instance.slot_types(),
            goal: Tracker::new(program, &possible_values(instance, layout)),
        }
    }

    /// False only if no goal has this code in the slot.
    pub fn may_hold(&mut self, slot: usize, code: u64) -> bool {
        let value = self.layout.variables[slot].domain.value(code);
        let number = encode(self.instance.board(), value, self.types[slot]);
        let endings = self.goal.run(&[], Some((slot, number)));
        endings.map_or(true, |all| {
            all.iter().any(|ending| !ending.output.is_empty())
        })
    }

    /// The work done so far, in instructions.
    pub(super) fn work(&self) -> u64 {
        self.goal.work
    }
}
