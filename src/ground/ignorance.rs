//! Finds what holds whatever some slots are, by evaluating with those left unknown.

use crate::reference::{Flow, Halt, Instance, Machine, Oracle, UNKNOWN};
use crate::rules::Value;
use crate::state::{Layout, Packed};

/// Answers no question, so an evaluation gets to its end only if it needs no unknown slot.
pub(crate) struct Ignorant<'a> {
    instance: &'a Instance,
    /// For each kind, whether it is a crowd. It may be empty.
    crowds: &'a [bool],
}

impl Oracle for Ignorant<'_> {
    fn occupant(&mut self, kind: usize, _: Value, slots: &[Value]) -> Flow<Option<(usize, Value)>> {
        if slots[self.instance.kinds[kind].clone()].contains(&UNKNOWN) {
            Err(Halt::Unsupported)
        } else {
            Ok(None)
        }
    }

    fn is_crowd(&self, kind: usize) -> bool {
        self.crowds.get(kind) == Some(&true)
    }
}

/// A machine that knows nothing of the state.
pub(crate) fn machine<'a>(instance: &'a Instance, crowds: &'a [bool]) -> Machine<'a, Ignorant<'a>> {
    Machine::with_oracle(
        instance,
        Ignorant { instance, crowds },
        vec![UNKNOWN; instance.start.len()],
    )
}

/// Whether `state` is no goal, and would be none whatever `slot` held.
pub(crate) fn is_no_goal<const W: usize>(
    machine: &mut Machine<Ignorant>,
    layout: &Layout,
    (state, slot): (&Packed<W>, usize),
) -> bool {
    let instance = machine.instance;
    layout.unpack(instance, state, &mut machine.slots);
    machine.slots[slot] = UNKNOWN;
    machine.begin();
    instance
        .rules
        .goal
        .iter()
        .map(|part| machine.test(part))
        .find(|holds| *holds != Ok(true))
        == Some(Ok(false))
}
