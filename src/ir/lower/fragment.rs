//! What one turn of a loop can do, when only some of the values that it reads are known.
//!
//! The turn's code is followed once from top to bottom, and both ways at a branch that is not
//! decided. What is found holds whatever the other values are.

use super::Lowering;
use crate::ir::Function;
use crate::ir::program::{Comparison, Instruction, Label, Register};
use crate::ir::table::TableId;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// A register's place in a fragment, and a set of those.
pub(super) type Slot = u8;
type Slots = u128;

/// The code of one turn. Two that differ only in their registers and labels are equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Fragment {
    pub steps: Vec<Step>,
    /// For each slot, its value if it is a constant. The inputs come first.
    pub constants: Vec<Option<i64>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub operation: Operation,
    pub to: Option<Slot>,
    pub operands: [Slot; 3],
    /// Whether it reads anything but the inputs, constants, the occupancy map and the turn's results.
    pub reads_outside: bool,
    /// Whether it writes anything that outlasts the turn.
    pub writes_outside: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Nothing,
    Copy,
    Extract,
    Compute {
        function: Function,
        may_fault: bool,
    },
    Lookup(TableId),
    /// Reads the occupancy map.
    Occupant,
    /// With no comparison, it always jumps.
    Branch(Option<Comparison>, Destination),
    /// Its result is not followed.
    Opaque,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Destination {
    Ahead(usize),
    Back(usize),
    /// Out of the turn.
    Away,
    Failure,
}

/// What may happen in a turn.
#[derive(Default)]
pub(super) struct Findings {
    /// It may leave the loop, or write something that lasts.
    pub may_act: bool,
    /// It may be in error, or could not be followed.
    pub may_fail: bool,
    /// It may come to its end by a way that is followed.
    pub may_end: bool,
    /// The cells at which it reads the occupancy map.
    pub cells: Vec<i64>,
    /// The steps at which a way was given up.
    pub departures: Vec<usize>,
}

/// Which ways through a turn are followed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ways {
    All,
    /// Those that do nothing, and depend only on the inputs and on known cells of the map.
    Idle,
}

/// Follows one fragment, for one input after another.
pub(super) struct Follower<'f> {
    fragment: &'f Fragment,
    ways: Ways,
    values: Vec<i64>,
    constant_slots: Slots,
    /// The jumps that lie ahead, each with the slots whose values are known on that way.
    jumps: Vec<(usize, Slots)>,
    findings: Findings,
}

impl Lowering<'_> {
    /// The code from `start` on, in which the temporaries after the first `outer` are the turn's.
    /// It has one step for each instruction.
    pub fn fragment(&self, start: usize, outer: usize, inputs: &[Register]) -> Option<Fragment> {
        self.fragment_of(&self.builder.code[start..], outer, inputs)
    }

    pub fn fragment_of(
        &self,
        code: &[Instruction],
        outer: usize,
        inputs: &[Register],
    ) -> Option<Fragment> {
        let private = self.builder.temporaries_after(outer);
        let is_inside = |register: Register| register == self.fuel || private.contains(&register);
        let mut slots: FxHashMap<Register, Slot> = inputs.iter().copied().zip(0..).collect();
        let mut constants = vec![None; inputs.len()];
        let mut slot = |register: Register| {
            if let Entry::Vacant(entry) = slots.entry(register) {
                (constants.len() < Slots::BITS as usize).then_some(())?;
                entry.insert(constants.len() as Slot);
                constants.push(self.builder.constant_in(register));
            }
            Some(slots[&register])
        };
        let mut steps = Vec::new();
        for (at, instruction) in code.iter().enumerate() {
            let operation = self.operation(instruction, |label| {
                match code.iter().position(
                    |other| matches!(*other, Instruction::Mark(marked) if marked == label),
                ) {
                    Some(place) if place > at => Destination::Ahead(place),
                    Some(place) => Destination::Back(place),
                    None if [self.exits.fault, self.exits.defer].contains(&label) => {
                        Destination::Failure
                    }
                    None => Destination::Away,
                }
            })?;
            let (read, written) = (instruction.operands(), instruction.destination());
            let mut operands = [0; 3];
            for (operand, &register) in operands.iter_mut().zip(&read) {
                *operand = slot(register)?;
            }
            let is_given = |&register: &Register| {
                is_inside(register)
                    || inputs.contains(&register)
                    || self.builder.constant_in(register).is_some()
            };
            let is_load = matches!(instruction, Instruction::Load { .. });
            let is_store = matches!(
                instruction,
                Instruction::Store { .. } | Instruction::Push { .. }
            );
            steps.push(Step {
                operation,
                to: match written {
                    Some(register) => Some(slot(register)?),
                    None => None,
                },
                operands,
                reads_outside: !read.iter().all(is_given)
                    || is_load && operation != Operation::Occupant,
                writes_outside: is_store || written.is_some_and(|register| !is_inside(register)),
            });
        }
        Some(Fragment { steps, constants })
    }

    fn operation(
        &self,
        instruction: &Instruction,
        destination: impl Fn(Label) -> Destination,
    ) -> Option<Operation> {
        Some(match *instruction {
            Instruction::Mark(_) => Operation::Nothing,
            Instruction::Move { .. } => Operation::Copy,
            Instruction::Extract { .. } => Operation::Extract,
            Instruction::Compute {
                function,
                may_fault,
                ..
            } => Operation::Compute {
                function,
                may_fault,
            },
            Instruction::Lookup { table, .. } => Operation::Lookup(table),
            Instruction::Load { array, .. } if self.occupancy.is_in(array) => Operation::Occupant,
            Instruction::Branch {
                comparison, target, ..
            } => Operation::Branch(Some(comparison), destination(target)),
            Instruction::Jump(target) => Operation::Branch(None, destination(target)),
            Instruction::Switch { .. } | Instruction::Stop(_) | Instruction::Ask(_) => return None,
            _ => Operation::Opaque,
        })
    }
}

impl<'f> Follower<'f> {
    pub fn new(fragment: &'f Fragment, ways: Ways) -> Self {
        let constants = fragment.constants.iter();
        let bits = constants
            .clone()
            .zip(0..)
            .map(|(value, slot)| Slots::from(value.is_some()) << slot);
        Self {
            fragment,
            ways,
            values: constants.map(|value| value.unwrap_or(0)).collect(),
            constant_slots: bits.sum(),
            jumps: Vec::new(),
            findings: Findings::default(),
        }
    }

    /// Follows the turn, given the values of its first inputs.
    pub fn follow(&mut self, lowering: &Lowering, inputs: &[i64]) -> &Findings {
        self.values[..inputs.len()].copy_from_slice(inputs);
        let findings = &mut self.findings;
        (findings.may_act, findings.may_fail) = (false, false);
        findings.cells.clear();
        findings.departures.clear();
        let (mut at, mut way) = (0, Some(self.constant_slots | ((1 << inputs.len()) - 1)));
        loop {
            if way.is_none() {
                at = self
                    .jumps
                    .iter()
                    .map(|&(target, _)| target)
                    .min()
                    .unwrap_or(usize::MAX);
            }
            while let Some(place) = self.jumps.iter().position(|&(target, _)| target == at) {
                let (_, known) = self.jumps.swap_remove(place);
                way = Some(way.map_or(known, |other| other & known));
            }
            let (Some(known), Some(step)) = (way, self.fragment.steps.get(at)) else {
                self.findings.may_end = way.is_some();
                return &self.findings;
            };
            way = self.step(lowering, step, known, at);
            at += 1;
        }
    }

    /// Gives the slots that are known after a step, if the way goes on to the next.
    fn step(&mut self, lowering: &Lowering, step: &Step, known: Slots, at: usize) -> Option<Slots> {
        let [a, b, _] = step
            .operands
            .map(|slot| (known >> slot & 1 == 1).then(|| self.values[usize::from(slot)]));
        if let Operation::Compute {
            function: Function::Add | Function::Or,
            ..
        } = step.operation
            && (step.to, b) == (Some(step.operands[0]), Some(0))
        {
            return Some(known);
        }
        let is_open_ended = match step.operation {
            Operation::Occupant => a.is_none(),
            operation => matches!(operation, Operation::Branch(_, Destination::Back(_))),
        };
        if self.ways == Ways::Idle && (step.reads_outside || step.writes_outside || is_open_ended) {
            self.findings.departures.push(at);
            return None;
        }
        self.findings.may_act |= step.writes_outside;
        let value = match step.operation {
            Operation::Copy => a,
            Operation::Compute {
                function,
                may_fault,
            } => {
                let value = a.zip(b).and_then(|(a, b)| lowering.apply(function, a, b));
                self.findings.may_fail |= may_fault && value.is_none();
                value
            }
            Operation::Lookup(table) => {
                a.and_then(|index| lowering.tables[table.index()].get(index))
            }
            Operation::Occupant => {
                self.findings.cells.extend(a);
                None
            }
            Operation::Branch(comparison, destination) => {
                let is_taken =
                    comparison.map_or(Some(true), |comparison| Some(comparison.holds(a?, b?)));
                if is_taken != Some(false) {
                    self.jump(destination, known);
                }
                return (is_taken != Some(true)).then_some(known);
            }
            Operation::Nothing | Operation::Extract | Operation::Opaque => None,
        };
        // What outlasts the turn may be in an array, which a store can change too.
        let value = value.filter(|_| !step.writes_outside);
        Some(step.to.map_or(known, |slot| self.write(slot, value, known)))
    }

    fn jump(&mut self, destination: Destination, known: Slots) {
        match destination {
            Destination::Ahead(target) => self.jumps.push((target, known)),
            Destination::Away => self.findings.may_act = true,
            Destination::Back(_) | Destination::Failure => self.findings.may_fail = true,
        }
    }

    /// All ways share one value for each slot, so the others lose theirs if it differs.
    fn write(&mut self, slot: Slot, value: Option<i64>, known: Slots) -> Slots {
        let Some(value) = value else {
            return known & !(1 << slot);
        };
        if std::mem::replace(&mut self.values[usize::from(slot)], value) != value {
            self.jumps
                .iter_mut()
                .for_each(|(_, known)| *known &= !(1 << slot));
        }
        known | 1 << slot
    }
}

impl Lowering<'_> {
    /// A way that no state takes may bring a function a number that is no cell.
    pub fn apply(&self, function: Function, a: i64, b: i64) -> Option<i64> {
        let is_cell = |cell: &i64| (0..=self.cells.high).contains(cell);
        [a, b][..function.cell_operands()]
            .iter()
            .all(is_cell)
            .then_some(())?;
        function.apply(a, b, self.instance, &self.tables)
    }
}
