//! Moves found by running the evaluator on each state. It serves any rules whatever.

use super::{CostScale, Layout, Packed, Source};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::reference::{Halt, Instance, Machine, State};
use crate::search::{Cost, Fault};

/// Packs the states of one level and runs its moves on them, without allocating.
pub(crate) struct Interpreter<'a> {
    pub machine: Machine<'a>,
    layout: &'a Layout,
    costs: &'a CostScale,
    sorted: State,
}

/// The layout that the interpreter needs, unless the state is too wide.
pub(crate) fn slot_layout(instance: &Instance) -> Result<Layout, Diagnostic> {
    let layout = Layout::of_slots(instance);
    if layout.bits <= limits::STATE_BITS {
        return Ok(layout);
    }
    let rules = &instance.rules;
    let variables =
        rules.variables.iter().zip(&instance.arrays).map(|(variable, array)| (array.slots.len(), variable.span));
    let kinds = rules.kinds.iter().zip(&instance.kinds).map(|(kind, pieces)| (pieces.len(), kind.span));
    let (count, span) = variables.chain(kinds).max().unwrap_or((0, rules.span));
    Err(Diagnostic::new(Code::TooLarge, format!("a state of this level needs {} bits", layout.bits))
        .label(instance.level.span, format!("the limit is {}", limits::STATE_BITS))
        .label(span, format!("this has {count} parts"))
        .help("index variables by fewer things, such as one tile in place of `cell`, or narrow their ranges"))
}

impl<'a> Interpreter<'a> {
    pub fn new(instance: &'a Instance, layout: &'a Layout, costs: &'a CostScale) -> Self {
        Self { machine: Machine::new(instance), layout, costs, sorted: instance.start.clone() }
    }

    /// Puts a state in the machine's slots.
    pub fn load<const W: usize>(&mut self, state: &Packed<W>) {
        self.layout.unpack(self.machine.instance, state, &mut self.machine.slots);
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
        let (instance, variables, machine) = (self.machine.instance, &self.layout.variables, &mut self.machine);
        for action in 0..instance.actions.len() {
            machine.begin();
            match machine.turn(action) {
                Ok(()) => {
                    let mut next = *state;
                    let mut store = |slot: usize, value| {
                        let variable = &variables[slot];
                        let margin = if let Source::Anchor(margin) = variable.source { margin } else { 0 };
                        variable.field.set(&mut next, variable.domain.code(value + margin).unwrap_or(0));
                    };
                    machine.trail.iter().for_each(|&(slot, _)| store(slot, machine.slots[slot]));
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
