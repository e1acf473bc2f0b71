//! Moves found by running the evaluator on each state. It serves any rules whatever.

use crate::reference::{Halt, Instance, Machine, State};
use crate::search::{Cost, Fault};
use crate::state::{CostScale, Layout, Packed, Source};

/// Packs the states of one level and runs its moves on them, without allocating.
pub(crate) struct Interpreter<'a> {
    pub machine: Machine<'a>,
    layout: &'a Layout,
    costs: &'a CostScale,
    sorted: State,
}

impl<'a> Interpreter<'a> {
    pub fn new(instance: &'a Instance, layout: &'a Layout, costs: &'a CostScale) -> Self {
        Self {
            machine: Machine::new(instance),
            layout,
            costs,
            sorted: instance.start.clone(),
        }
    }

    /// Puts a state in the machine's slots.
    pub fn load<const W: usize>(&mut self, state: &Packed<W>) {
        self.layout
            .unpack(self.machine.instance, state, &mut self.machine.slots);
        self.machine.begin();
    }

    pub fn score<const W: usize>(&mut self, state: &Packed<W>) -> Result<Option<i64>, Fault> {
        self.load(state);
        self.machine.score().map_err(|_| Fault)
    }

    /// Whether no `never` holds in a state.
    pub fn allows<const W: usize>(&mut self, state: &Packed<W>) -> Result<bool, Fault> {
        self.load(state);
        match self.machine.check_never() {
            Ok(()) => Ok(true),
            Err(Halt::Blocked) => Ok(false),
            Err(_) => Err(Fault),
        }
    }

    /// Calls `visit` for each legal move from `state`, in declared order, with where it leads, its
    /// cost, its action, and the machine that has just made it. The layout must have no crowds.
    #[inline]
    pub fn each_move<const W: usize>(
        &mut self,
        state: &Packed<W>,
        mut visit: impl FnMut(Packed<W>, Cost, usize, &Machine),
    ) -> Result<(), Fault> {
        self.load(state);
        let (instance, variables, machine) = (
            self.machine.instance,
            &self.layout.variables,
            &mut self.machine,
        );
        for action in 0..instance.actions.len() {
            machine.begin();
            match machine.turn(action) {
                Ok(()) => {
                    let mut next = *state;
                    let mut store = |slot: usize, value| {
                        let variable = &variables[slot];
                        let margin = if let Source::Anchor(margin) = variable.source {
                            margin
                        } else {
                            0
                        };
                        variable
                            .field
                            .set(&mut next, variable.domain.code(value + margin).unwrap_or(0));
                    };
                    machine
                        .trail
                        .iter()
                        .for_each(|&(slot, _)| store(slot, machine.slots[slot]));
                    if !instance.groups.is_empty() {
                        self.sorted.copy_from_slice(&machine.slots);
                        instance.canonicalize(&mut self.sorted);
                        let moved = self
                            .sorted
                            .iter()
                            .zip(&machine.slots)
                            .enumerate()
                            .filter(|(_, (sorted, plain))| sorted != plain);
                        moved.for_each(|(slot, (&sorted, _))| store(slot, sorted));
                    }
                    visit(next, self.costs.pack(&machine.tally), action, machine);
                }
                Err(Halt::Blocked) => {}
                Err(_) => return Err(Fault),
            }
            machine.rewind(0);
        }
        Ok(())
    }
}
