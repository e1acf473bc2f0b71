//! Runs a program on all states at once, as long as every value is a function of one slot.
//!
//! A run covers a **box**: a set of codes for each slot. If it needs to know a value that differs
//! within the box, the box is split, and the part that is left out waits for a run of its own.

use crate::bits::set_bits;
use crate::ir::{Exit, Function, Program, Question, Register, Registers, Table};

/// For each slot, a bit for each code that it may have.
pub(super) type CodeBox = Vec<u64>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unary {
    Number(i64),
    /// A function of the code that a slot had when the run began. Its values are in the
    /// evaluator's list, from `first` on.
    Of {
        slot: usize,
        first: usize,
    },
}

pub(super) struct Evaluator {
    /// What each slot holds before a run, and its codes.
    initial: Vec<Unary>,
    whole: CodeBox,
    values: Vec<i64>,
    registers: Vec<Unary>,
    /// The state as the run has left it so far.
    pub slots: Vec<Unary>,
    pub covered: CodeBox,
    left_out: Vec<CodeBox>,
    /// How many more instructions may be run.
    work_left: u64,
}

impl Evaluator {
    /// `numbers` has, for each slot, the number that a program writes for each of its codes.
    /// No slot has more than 64.
    pub fn new(numbers: &[Vec<i64>], work: u64) -> Self {
        let (mut initial, mut values) = (Vec::new(), Vec::new());
        for (slot, of_slot) in numbers.iter().enumerate() {
            let first = values.len();
            initial.push(Unary::Of { slot, first });
            values.extend(of_slot);
        }
        let all = |of_slot: &Vec<i64>| u64::MAX >> (64 - of_slot.len());
        Self {
            initial,
            whole: numbers.iter().map(all).collect(),
            values,
            registers: Vec::new(),
            slots: Vec::new(),
            covered: Vec::new(),
            left_out: Vec::new(),
            work_left: work,
        }
    }

    /// Runs a program until all states are covered. `finish` is given each run, with its output or
    /// with nothing if it was refused. Gives nothing if `finish` does, or a run cannot be followed.
    pub fn cover(
        &mut self,
        program: &Program,
        input: &[i64],
        mut finish: impl FnMut(&Self, Option<&[i64]>) -> Option<()>,
    ) -> Option<()> {
        self.registers = program.memory().into_iter().map(Unary::Number).collect();
        self.left_out = vec![self.whole.clone()];
        let lasting = self.values.len();
        while let Some(covered) = self.left_out.pop() {
            self.covered = covered;
            self.slots.clone_from(&self.initial);
            self.work_left = self.work_left.checked_sub(self.slots.len() as u64)?;
            for (index, &number) in input.iter().enumerate() {
                self.set(program.input.element(index), number);
            }
            match program.run(self) {
                Exit::Done => {
                    let length = self.get(program.written.element(0)).ok()? as usize;
                    let output = (0..length).map(|at| self.get(program.output.element(at)).ok());
                    let output: Vec<i64> = output.collect::<Option<_>>()?;
                    finish(self, Some(&output))?;
                }
                Exit::Refused => finish(self, None)?,
                Exit::Fault | Exit::Defer => return None,
            }
            self.values.truncate(lasting);
        }
        Some(())
    }

    /// A function's value, if its slot has this code.
    pub fn value(&self, unary: Unary, code: usize) -> i64 {
        match unary {
            Unary::Number(number) => number,
            Unary::Of { first, .. } => self.values[first + code],
        }
    }

    /// The same function, as a number if it has just one value in the box.
    pub fn simplified(&self, unary: Unary) -> Unary {
        let Unary::Of { slot, .. } = unary else {
            return unary;
        };
        let mut values = set_bits(self.covered[slot]).map(|code| self.value(unary, code));
        match values.next() {
            Some(first) if values.all(|value| value == first) => Unary::Number(first),
            _ => unary,
        }
    }

    /// Narrows the box until a function has one value, and gives that.
    fn settle(&mut self, unary: Unary) -> i64 {
        let Unary::Of { slot, .. } = unary else {
            return self.value(unary, 0);
        };
        let all = self.covered[slot];
        let value = self.value(unary, all.trailing_zeros() as usize);
        let same = set_bits(all).filter(|&code| self.value(unary, code) == value);
        let same = same.fold(0, |bits, code| bits | 1 << code);
        if same != all {
            self.covered[slot] = all & !same;
            self.left_out.push(self.covered.clone());
            self.covered[slot] = same;
        }
        value
    }

    fn combine(
        &mut self,
        operands: [Register; 2],
        function: impl Fn(i64, i64) -> Option<i64>,
    ) -> Result<Unary, Exit> {
        let [a, mut b] =
            operands.map(|operand| self.simplified(self.registers[operand.0 as usize]));
        let slot = match (a, b) {
            (Unary::Number(a), Unary::Number(b)) => {
                return function(a, b).map(Unary::Number).ok_or(Exit::Fault);
            }
            (Unary::Of { slot, .. }, Unary::Of { slot: other, .. }) if slot != other => {
                b = Unary::Number(self.settle(b));
                slot
            }
            (Unary::Of { slot, .. }, _) | (_, Unary::Of { slot, .. }) => slot,
        };
        let first = self.values.len();
        self.values
            .resize(first + self.whole[slot].count_ones() as usize, 0);
        for code in set_bits(self.covered[slot]) {
            let value = function(self.value(a, code), self.value(b, code));
            self.values[first + code] = value.ok_or(Exit::Fault)?;
        }
        Ok(Unary::Of { slot, first })
    }

    fn holds(
        &mut self,
        operands: [Register; 2],
        test: fn(&i64, &i64) -> bool,
    ) -> Result<bool, Exit> {
        if self.work_left == 0 {
            return Err(Exit::Defer);
        }
        let truth = self.combine(operands, |a, b| Some(test(&a, &b).into()))?;
        Ok(self.settle(truth) != 0)
    }
}

impl Registers for Evaluator {
    fn get(&mut self, register: Register) -> Result<i64, Exit> {
        Ok(self.settle(self.registers[register.0 as usize]))
    }

    fn set(&mut self, register: Register, value: i64) {
        self.registers[register.0 as usize] = Unary::Number(value);
    }

    fn copy(&mut self, to: Register, from: Register) -> Result<(), Exit> {
        self.registers[to.0 as usize] = self.registers[from.0 as usize];
        Ok(())
    }

    fn are_equal(&mut self, left: Register, right: Register) -> Result<bool, Exit> {
        self.holds([left, right], i64::eq)
    }

    fn is_less(&mut self, left: Register, right: Register) -> Result<bool, Exit> {
        self.holds([left, right], i64::lt)
    }

    fn compute(
        &mut self,
        program: &Program,
        function: Function,
        [to, left, right]: [Register; 3],
    ) -> Result<(), Exit> {
        let apply = |a, b| program.apply(function, a, b);
        self.registers[to.0 as usize] = self.combine([left, right], apply)?;
        Ok(())
    }

    fn compare(
        &mut self,
        function: Function,
        [to, left, right]: [Register; 3],
    ) -> Result<(), Exit> {
        let apply = |a, b| Some(((a == b) == (function == Function::Equal)).into());
        self.registers[to.0 as usize] = self.combine([left, right], apply)?;
        Ok(())
    }

    fn look_up(&mut self, table: &Table, [to, index]: [Register; 2]) -> Result<(), Exit> {
        self.registers[to.0 as usize] = self.combine([index, index], |at, _| table.get(at))?;
        Ok(())
    }

    fn ask(&mut self, question: Question) -> Result<(), Exit> {
        match question {
            Question::Read { to, slot } => {
                let slot = self.get(slot)? as usize;
                self.registers[to.0 as usize] = self.slots[slot];
            }
            Question::Write { slot, from } => {
                let slot = self.get(slot)? as usize;
                self.slots[slot] = self.registers[from.0 as usize];
            }
            _ => return Err(Exit::Defer),
        }
        Ok(())
    }

    fn tick(&mut self, _: usize) {
        self.work_left = self.work_left.saturating_sub(1);
    }
}
