//! What is known of a value while it is being lowered.

use super::Lowering;
use crate::ir::Function;
pub(super) use crate::ir::Interval;
use crate::ir::program::{Array, Comparison, Instruction, Label, Register};
use crate::ir::table::TableId;

/// A value. Its register does not change for as long as the operand is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    Constant(i64),
    Held(Register, Interval),
    /// The table's entry for the value in the register. It has not been looked up yet, so that
    /// further functions can be folded into the table.
    Tabled(Register, TableId),
}

/// A value that is one of several, by the way that control took.
pub(super) struct Merge {
    register: Register,
    interval: Option<Interval>,
    end: Label,
}

impl Operand {
    pub const ZERO: Self = Self::Constant(0);
    pub const ONE: Self = Self::Constant(1);

    pub fn held(register: Register, interval: Interval) -> Self {
        match interval.size() {
            1 => Self::Constant(interval.low),
            _ => Self::Held(register, interval),
        }
    }

    pub fn count(count: usize) -> Self {
        Self::Constant(count as i64)
    }

    pub fn constant(self) -> Option<i64> {
        match self {
            Self::Constant(value) => Some(value),
            _ => None,
        }
    }
}

impl Lowering<'_> {
    pub fn interval(&self, operand: Operand) -> Interval {
        match operand {
            Operand::Constant(value) => Interval::new(value, value),
            Operand::Held(_, interval) => interval,
            Operand::Tabled(_, table) => self.entries(table),
        }
    }

    /// What the entries of a table can be.
    pub fn entries(&self, table: TableId) -> Interval {
        let table = &self.tables[table.index()];
        Interval::new(table.low, table.high)
    }

    /// A register that holds the operand's value.
    pub fn register(&mut self, operand: Operand) -> Register {
        match operand {
            Operand::Constant(value) => self.builder.constant(value),
            Operand::Held(register, _) => register,
            Operand::Tabled(..) => {
                let register = self.builder.temporary();
                self.assign(register, operand);
                register
            }
        }
    }

    /// The same value, with any table looked up now.
    pub fn looked_up(&mut self, operand: Operand) -> Operand {
        Operand::held(self.register(operand), self.interval(operand))
    }

    /// The same value, which is known to lie in `interval` wherever the result is used.
    pub fn narrow(&mut self, operand: Operand, interval: Interval) -> Operand {
        let narrowed = self.interval(operand).within(interval);
        match operand {
            Operand::Constant(_) => Operand::Constant(narrowed.low),
            Operand::Held(register, _) => Operand::held(register, narrowed),
            Operand::Tabled(..) => {
                let raised = self.compute(Function::Max, operand, Operand::Constant(narrowed.low));
                self.compute(Function::Min, raised, Operand::Constant(narrowed.high))
            }
        }
    }

    /// Emits an instruction that gives a value in `interval`.
    pub fn produce(
        &mut self,
        interval: Interval,
        instruction: impl FnOnce(Register) -> Instruction,
    ) -> Operand {
        let register = self.builder.temporary();
        self.builder.emit(instruction(register));
        Operand::held(register, interval)
    }

    pub fn assign(&mut self, to: Register, operand: Operand) {
        match operand {
            Operand::Constant(value) => self.builder.assign_constant(to, value),
            Operand::Held(from, _) => self.builder.emit(Instruction::Move { to, from }),
            Operand::Tabled(index, table) => {
                self.builder.emit(Instruction::Lookup { to, table, index });
            }
        }
    }

    /// A register that will be assigned to again.
    pub fn variable(&mut self, first: Operand) -> Register {
        let register = self.builder.temporary();
        self.assign(register, first);
        register
    }

    /// What a variable holds now. The result is good only until the variable changes.
    pub fn peek(&self, variable: Register, interval: Interval) -> Operand {
        let known = self.builder.known(variable);
        known.map_or(Operand::held(variable, interval), Operand::Constant)
    }

    /// What a variable holds now, as a copy.
    pub fn copy_of(&mut self, variable: Register, interval: Interval) -> Operand {
        match self.peek(variable, interval) {
            Operand::Held(from, _) => self.produce(interval, |to| Instruction::Move { to, from }),
            constant => constant,
        }
    }

    /// What a variable holds, which will not change again.
    pub fn final_value(&mut self, variable: Register, interval: Interval) -> Operand {
        let value = self.peek(variable, interval);
        self.builder.forget(variable);
        value
    }

    /// Replaces a variable, which lies in `interval`, by a function of it and `right`.
    pub fn update(
        &mut self,
        variable: Register,
        interval: Interval,
        function: Function,
        right: Operand,
    ) {
        let before = self.builder.code.len();
        let result = self.compute(function, self.peek(variable, interval), right);
        match (result, self.builder.code[before..].last_mut()) {
            (Operand::Held(holder, _), _) if holder == variable => {}
            (Operand::Held(holder, _), Some(Instruction::Compute { to, .. })) if *to == holder => {
                *to = variable;
            }
            _ => self.assign(variable, result),
        }
    }

    pub fn load(&mut self, array: Array, index: Operand, interval: Interval) -> Operand {
        if let Some(from) = element(array, index) {
            return self.copy_of(from, interval);
        }
        let index = self.register(index);
        self.produce(interval, |to| Instruction::Load { to, array, index })
    }

    pub fn store(&mut self, array: Array, index: Operand, value: Operand) {
        if let Some(to) = element(array, index) {
            return self.assign(to, value);
        }
        let (index, from) = (self.register(index), self.register(value));
        self.builder.emit(Instruction::Store { array, index, from });
    }

    pub fn push(&mut self, array: Array, length: Register, value: Operand) {
        let from = self.register(value);
        self.builder.emit(Instruction::Push {
            array,
            length,
            from,
        });
    }

    pub fn jump_if(
        &mut self,
        left: Operand,
        comparison: Comparison,
        right: Operand,
        target: Label,
    ) {
        if !self.builder.is_reachable() {
            return;
        }
        match self.decide(left, comparison, right) {
            Some(true) => self.builder.jump(target),
            Some(false) => {}
            None => {
                let (left, right) = (self.register(left), self.register(right));
                self.builder.emit(Instruction::Branch {
                    comparison,
                    left,
                    right,
                    target,
                });
            }
        }
    }

    pub fn jump_if_zero(&mut self, operand: Operand, target: Label) {
        self.jump_if(operand, Comparison::Equal, Operand::ZERO, target);
    }

    pub fn jump_unless_zero(&mut self, operand: Operand, target: Label) {
        self.jump_if(operand, Comparison::Unequal, Operand::ZERO, target);
    }

    /// Jumps unless the operand lies in `interval`, and gives it as it is otherwise.
    pub fn confine(&mut self, operand: Operand, interval: Interval, target: Label) -> Operand {
        self.jump_if(
            operand,
            Comparison::Less,
            Operand::Constant(interval.low),
            target,
        );
        self.jump_if(
            Operand::Constant(interval.high),
            Comparison::Less,
            operand,
            target,
        );
        self.narrow(operand, interval)
    }

    /// Lowers `body` so that it runs only if `condition` is not 0.
    pub fn when(&mut self, condition: Operand, body: impl FnOnce(&mut Self)) {
        let skip = self.builder.label();
        self.jump_if_zero(condition, skip);
        if self.builder.is_reachable() {
            body(self);
        }
        self.builder.bind(skip);
    }

    pub fn begin_merge(&mut self) -> Merge {
        Merge {
            register: self.builder.temporary(),
            interval: None,
            end: self.builder.label(),
        }
    }

    /// Gives a merge its value, and goes to its end.
    pub fn deliver(&mut self, merge: &mut Merge, value: Operand) {
        if self.builder.is_reachable() {
            let interval = self.interval(value);
            merge.interval = Some(merge.interval.map_or(interval, |old| old.hull(interval)));
            self.assign(merge.register, value);
            self.builder.jump(merge.end);
        }
    }

    pub fn end_merge(&mut self, merge: Merge) -> Operand {
        self.builder.bind(merge.end);
        let interval = merge.interval.unwrap_or(Interval::new(0, 0));
        self.final_value(merge.register, interval)
    }

    /// What `value` gives, or 0 if it jumps to the label that it is given.
    pub fn or_zero(&mut self, value: impl FnOnce(&mut Self, Label) -> Operand) -> Operand {
        let (mut merge, otherwise) = (self.begin_merge(), self.builder.label());
        let value = value(self, otherwise);
        if !self.builder.is_used(otherwise) {
            return value;
        }
        self.deliver(&mut merge, value);
        self.builder.bind(otherwise);
        self.deliver(&mut merge, Operand::ZERO);
        self.end_merge(merge)
    }
}

/// The register that a constant index picks.
fn element(array: Array, index: Operand) -> Option<Register> {
    let index = usize::try_from(index.constant()?).ok()?;
    (index < array.length as usize).then(|| array.element(index))
}
