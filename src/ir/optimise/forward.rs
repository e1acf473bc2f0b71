//! Goes through a program once from top to bottom. It reuses values that some register still holds,
//! and sends each jump past the tests whose outcome is known on its way.

use super::knowledge::{Knowledge, Value, Values};
use super::{KEEPERS, Rewrite, Variables, arithmetic};
use crate::ir::Interval;
use crate::ir::program::{Array, Comparison, Instruction, Label, Program, Register};
use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

/// The first and the last instruction that jump to one. A return may come from anywhere.
type Sources = Option<(usize, usize)>;

struct Pass<'a> {
    program: &'a Program,
    variables: &'a Variables,
    sources: Vec<Sources>,
    values: Values,
    /// The registers of constants, both ways round, and how many registers there are.
    constants: FxHashMap<Register, i64>,
    constant_registers: FxHashMap<i64, Register>,
    registers: usize,
    /// What is known on the jumps to each later instruction.
    arriving: Vec<Option<Knowledge>>,
    next_keeper: usize,
    rewrite: Rewrite,
}

pub(super) fn reuse_values(program: &mut Program, variables: &Variables) {
    let constants = program.constants.iter().copied();
    let mut pass = Pass {
        program,
        variables,
        sources: sources(&program.code),
        values: Values::default(),
        constants: constants.clone().collect(),
        constant_registers: constants
            .map(|(register, number)| (number, register))
            .collect(),
        registers: program.registers,
        arriving: vec![None; program.code.len()],
        next_keeper: 0,
        rewrite: Rewrite::default(),
    };
    let mut way = Some(Knowledge::nothing(variables.all.len(), &mut pass.values));
    for at in 0..program.code.len() {
        way = pass
            .arrive(at, way)
            .and_then(|known| pass.instruction(at, known));
    }
    let Pass {
        rewrite,
        constants,
        registers,
        ..
    } = pass;
    (program.constants, program.registers) = (constants.into_iter().collect(), registers);
    rewrite.replace_code_of(program);
}

fn sources(code: &[Instruction]) -> Vec<Sources> {
    let mut sources: Vec<Sources> = vec![None; code.len()];
    for (at, instruction) in code.iter().enumerate() {
        let (first, last) = match instruction {
            Instruction::Switch { .. } => (0, usize::MAX),
            _ => (at, at),
        };
        for target in instruction.targets() {
            let known = sources[target.0 as usize].get_or_insert((first, last));
            *known = (known.0.min(first), known.1.max(last));
        }
    }
    sources
}

impl Pass<'_> {
    /// The last instruction that jumps back to this one, if any does.
    fn loop_end(&self, at: usize) -> Option<usize> {
        self.sources[at]
            .map(|(_, last)| last)
            .filter(|&last| last >= at)
    }

    /// What is known at an instruction, given the way from the one before. Nothing if it is not reached.
    fn arrive(&mut self, at: usize, mut way: Option<Knowledge>) -> Option<Knowledge> {
        if let Some(jumping) = self.arriving[at].take() {
            if let Some(known) = way.take_if(|known| self.onward(at, known) != at) {
                let target = self.jump(at, at - 1, known);
                self.rewrite
                    .emit(Instruction::Jump(target), self.program.spans[at - 1]);
            }
            match &mut way {
                Some(known) => known.merge(&jumping, &mut self.values),
                None => way = Some(jumping),
            }
        }
        self.rewrite.begin_instruction();
        let Some(end) = self.loop_end(at) else {
            return way;
        };
        let is_inside = |&(first, last): &(usize, usize)| first >= at && last <= end;
        let is_closed =
            end != usize::MAX && self.sources[at + 1..=end].iter().flatten().all(is_inside);
        if !is_closed {
            return Some(Knowledge::nothing(
                self.variables.all.len(),
                &mut self.values,
            ));
        }
        let mut known = way?;
        if let Some(exit) = self.decided_next(at, &known).filter(|&next| next > end) {
            let target = self.jump(exit, at, known);
            self.rewrite
                .emit(Instruction::Jump(target), self.program.spans[at]);
            return None;
        }
        // A loop that is entered only here keeps whatever it does not write.
        known.held[..KEEPERS].fill_with(|| self.values.fresh(Interval::ALL));
        for instruction in &self.program.code[at..=end] {
            self.forget_writes(instruction, &mut known);
        }
        Some(known)
    }

    fn forget_writes(&mut self, instruction: &Instruction, known: &mut Knowledge) {
        if let Instruction::Store { array, .. } | Instruction::Push { array, .. } = *instruction {
            self.forget_array(array, known);
        }
        if let Some(register) = instruction.destination() {
            let value = self.values.fresh(Interval::ALL);
            self.hold(register, value, known);
        }
    }

    fn forget_array(&mut self, array: Array, known: &mut Knowledge) {
        if self.program.is_preset(Register(array.first)) {
            known.preset = self.values.fresh(Interval::ALL);
        }
        for (&register, held) in self.variables.all.iter().zip(&mut known.held) {
            if array.holds(register) {
                *held = self.values.fresh(Interval::ALL);
            }
        }
    }

    /// The first instruction from `at` on that is not a jump ahead, or a test that `known` decides.
    fn onward(&mut self, mut at: usize, known: &Knowledge) -> usize {
        while self.loop_end(at).is_none() {
            let Some(next) = self.decided_next(at, known) else {
                break;
            };
            // A stop stays behind the jump to it, whose span says which rule led there.
            if next <= at || matches!(self.program.code[next], Instruction::Stop(_)) {
                break;
            }
            at = next;
        }
        at
    }

    /// Where a jump leads, or a test that `known` decides.
    fn decided_next(&mut self, at: usize, known: &Knowledge) -> Option<usize> {
        match self.program.code[at] {
            Instruction::Jump(target) => Some(target.0 as usize),
            Instruction::Branch {
                comparison,
                left,
                right,
                target,
            } => {
                let sides = [left, right].map(|register| self.value(register, known));
                let holds = known.decide(comparison, sides, &self.values)?;
                Some(if holds { target.0 as usize } else { at + 1 })
            }
            _ => None,
        }
    }

    /// Notes a jump from one instruction to another, and gives the place to go to.
    fn jump(&mut self, target: usize, from: usize, known: Knowledge) -> Label {
        if target <= from {
            return Label(target as u32);
        }
        let target = self.onward(target, &known);
        match &mut self.arriving[target] {
            Some(others) => others.merge(&known, &mut self.values),
            vacant => *vacant = Some(known),
        }
        Label(target as u32)
    }

    fn value(&mut self, register: Register, known: &Knowledge) -> Value {
        match self.variables.number(register) {
            Some(variable) => known.held[variable],
            None => self.values.constant(self.constants[&register]),
        }
    }

    fn hold(&mut self, register: Register, value: Value, known: &mut Knowledge) {
        if self.program.is_preset(register) {
            known.preset = self.values.fresh(Interval::ALL);
        }
        if let Some(variable) = self.variables.number(register) {
            known.held[variable] = value;
        }
    }

    /// The best register to read a value from, if any holds it.
    fn holder(&mut self, value: Value, known: &Knowledge) -> Option<Register> {
        let Some(number) = known.interval(value, &self.values).only() else {
            let mut variables = known.held.iter().zip(&self.variables.is_exposed);
            let variable =
                variables.position(|(&held, &is_exposed)| held == value && !is_exposed)?;
            return Some(self.variables.all[variable]);
        };
        Some(*self.constant_registers.entry(number).or_insert_with(|| {
            let register = Register(self.registers as u32);
            self.registers += 1;
            self.constants.insert(register, number);
            register
        }))
    }

    /// Rewrites one instruction. Gives what is known after it, if it goes on to the next.
    fn instruction(&mut self, at: usize, mut known: Knowledge) -> Option<Knowledge> {
        let (mut instruction, span) = (self.program.code[at].clone(), self.program.spans[at]);
        let read: ArrayVec<Value, 4> = instruction
            .operands()
            .into_iter()
            .map(|register| self.value(register, &known))
            .collect();
        for register in instruction.inputs_mut() {
            let value = self.value(*register, &known);
            *register = self.holder(value, &known).unwrap_or(*register);
        }
        let context = (&known, &mut self.values);
        let result = arithmetic::result(self.program, &mut instruction, &read, context);
        if let (Some(value), Some(to)) = (result, instruction.destination()) {
            self.assign(to, value, (instruction, at), &mut known);
            return Some(known);
        }
        match instruction {
            Instruction::Branch {
                comparison,
                ref mut target,
                ..
            } => {
                let sides = [read[0], read[1]];
                match known.decide(comparison, sides, &self.values) {
                    Some(false) => return Some(known),
                    Some(true) => {
                        let target = self.jump(target.0 as usize, at, known);
                        self.rewrite.emit(Instruction::Jump(target), span);
                        return None;
                    }
                    None => {
                        let (direct, mut taken) =
                            (self.direct(comparison, sides, &known), known.clone());
                        taken.assume(comparison, sides, &self.values);
                        known.assume(comparison.negated(), sides, &self.values);
                        *target = self.jump(target.0 as usize, at, taken);
                        if let Some((comparison, [left, right])) = direct {
                            let target = *target;
                            instruction = Instruction::Branch {
                                comparison,
                                left,
                                right,
                                target,
                            };
                        }
                    }
                }
            }
            Instruction::Jump(target) => {
                let target = self.jump(target.0 as usize, at, known);
                self.rewrite.emit(Instruction::Jump(target), span);
                return None;
            }
            Instruction::Switch { .. } | Instruction::Stop(_) => {
                self.rewrite.emit(instruction, span);
                return None;
            }
            Instruction::Insert { bits, .. } => {
                let word = self.values.inserted([read[0], read[1], read[2]], read[3]);
                self.hold(bits.word, word, &mut known);
            }
            _ => self.forget_writes(&instruction, &mut known),
        }
        self.rewrite.emit(instruction, span);
        Some(known)
    }

    /// For a test of the outcome of another: that other, if registers still hold its sides.
    fn direct(
        &mut self,
        comparison: Comparison,
        sides: [Value; 2],
        known: &Knowledge,
    ) -> Option<(Comparison, [Register; 2])> {
        let inner: Vec<_> = self
            .values
            .same_tests((comparison, sides))
            .skip(1)
            .collect();
        inner.into_iter().rev().find_map(|(comparison, [a, b])| {
            Some((comparison, [self.holder(a, known)?, self.holder(b, known)?]))
        })
    }

    /// Puts a value in a register: from one that holds it or else, by way of a keeper, by the instruction.
    fn assign(
        &mut self,
        to: Register,
        value: Value,
        (mut instruction, at): (Instruction, usize),
        known: &mut Knowledge,
    ) {
        let span = self.program.spans[at];
        if self.value(to, known) == value {
            return;
        } else if let Some(from) = self.holder(value, known) {
            self.rewrite.emit(Instruction::Move { to, from }, span);
        } else if matches!(instruction, Instruction::Move { .. })
            || self.program.code[at].operands().contains(&to)
        {
            self.rewrite.emit(instruction, span);
        } else {
            let keeper = self.variables.all[self.next_keeper];
            self.next_keeper = (self.next_keeper + 1) % KEEPERS;
            instruction.redirect(keeper);
            self.rewrite.emit(instruction, span);
            self.rewrite
                .emit(Instruction::Move { to, from: keeper }, span);
            self.hold(keeper, value, known);
        }
        self.hold(to, value, known);
    }
}
