//! Appends instructions to a program, leaving out those that are not needed.
//!
//! A jump, and a constant that is assigned to a register, are held back until some other
//! instruction follows. So code whose conditions are all constant leaves nothing behind, and
//! lowering it is evaluating it.

use super::program::{Array, Instruction, Label, Register};
use crate::diagnostic::Span;
use rustc_hash::FxHashMap;

pub(super) struct Builder {
    pub code: Vec<Instruction>,
    spans: Vec<Span>,
    /// Where the instructions that come next are from.
    pub span: Span,
    flow: Flow,
    /// Where the last jump that was held back is from.
    jump_span: Span,
    /// The code is abandoned if it grows longer than this.
    limit: usize,
    /// For each label, how many instructions jump to it.
    uses: Vec<u32>,
    /// The labels that are jumped to and lie ahead.
    open: Vec<Label>,
    /// Assignments of constants that have been held back.
    pending: Vec<(Register, i64)>,
    registers: u32,
    constants: FxHashMap<i64, Register>,
    constant_values: FxHashMap<Register, i64>,
    /// Registers for short use, of which the first `in_use` are taken.
    temporaries: Vec<Register>,
    in_use: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Reachable,
    /// A jump has been held back, in case its label comes next.
    Jumping(Label),
    Unreachable,
    /// What is being built will be rolled back.
    Abandoned,
}

/// A point to which a builder can go back.
pub(super) struct Checkpoint {
    length: usize,
    flow: Flow,
    limit: usize,
    open: Vec<Label>,
    pending: Vec<(Register, i64)>,
    in_use: usize,
}

/// What a builder has made.
pub(super) struct Built {
    pub code: Vec<Instruction>,
    pub spans: Vec<Span>,
    pub registers: usize,
    pub constants: Vec<(Register, i64)>,
}

impl Builder {
    pub fn new(span: Span) -> Self {
        Self {
            code: Vec::new(),
            spans: Vec::new(),
            span,
            flow: Flow::Reachable,
            jump_span: span,
            limit: usize::MAX,
            uses: Vec::new(),
            open: Vec::new(),
            pending: Vec::new(),
            registers: 0,
            constants: FxHashMap::default(),
            constant_values: FxHashMap::default(),
            temporaries: Vec::new(),
            in_use: 0,
        }
    }

    /// The memory of the code so far, and of the copy that finishing makes.
    pub fn bytes(&self) -> usize {
        2 * (size_of_val(&self.code[..]) + size_of_val(&self.spans[..]))
    }

    /// A register that lasts for the whole program.
    pub fn register(&mut self) -> Register {
        self.array(1).element(0)
    }

    pub fn array(&mut self, length: usize) -> Array {
        let array = Array {
            first: self.registers,
            length: length as u32,
        };
        self.registers += array.length;
        array
    }

    pub fn constant(&mut self, value: i64) -> Register {
        *self.constants.entry(value).or_insert_with(|| {
            let register = Register(self.registers);
            self.registers += 1;
            self.constant_values.insert(register, value);
            register
        })
    }

    pub fn constant_in(&self, register: Register) -> Option<i64> {
        self.constant_values.get(&register).copied()
    }

    /// A register that is free again after [`Self::release`].
    pub fn temporary(&mut self) -> Register {
        if self.in_use == self.temporaries.len() {
            let register = self.register();
            self.temporaries.push(register);
        }
        self.in_use += 1;
        self.temporaries[self.in_use - 1]
    }

    pub fn temporaries_in_use(&self) -> &[Register] {
        &self.temporaries[..self.in_use]
    }

    /// The temporaries after the first `outer`, whether or not they are in use.
    pub fn temporaries_after(&self, outer: usize) -> &[Register] {
        &self.temporaries[outer..]
    }

    /// Frees all temporaries but the first `kept`.
    pub fn release(&mut self, kept: usize) {
        let freed = &self.temporaries[kept..self.in_use];
        self.pending
            .retain(|(register, _)| !freed.contains(register));
        self.in_use = kept;
    }

    /// Keeps the temporaries of the code that follows apart from all before.
    pub fn retire_temporaries(&mut self) {
        self.temporaries.clear();
        self.in_use = 0;
    }

    pub fn assign_constant(&mut self, register: Register, value: i64) {
        if self.is_reachable() {
            self.forget(register);
            self.pending.push((register, value));
        }
    }

    /// Puts an assignment before an instruction that has been emitted since the last checkpoint.
    pub fn insert_assignment(&mut self, at: usize, to: Register, value: i64) {
        let from = self.constant(value);
        self.code.insert(at, Instruction::Move { to, from });
        self.spans.insert(at, self.spans[at]);
    }

    /// Replaces a register that is only computed with and compared, in the code from `start` on.
    pub fn rename_since(&mut self, start: usize, from: Register, to: Register) {
        for instruction in &mut self.code[start..] {
            for register in instruction
                .inputs_mut()
                .into_iter()
                .filter(|register| **register == from)
            {
                *register = to;
            }
            if instruction.destination() == Some(from) {
                instruction.redirect(to);
            }
        }
    }

    /// The constant that a register is known to hold here.
    pub fn known(&self, register: Register) -> Option<i64> {
        let mut pending = self.pending.iter();
        pending
            .find(|(assigned, _)| *assigned == register)
            .map(|(_, value)| *value)
    }

    /// Drops the constant that was assigned to a register, which will not be read.
    pub fn forget(&mut self, register: Register) {
        if self.is_reachable() {
            self.pending.retain(|(assigned, _)| *assigned != register);
        }
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn is_reachable(&self) -> bool {
        self.flow == Flow::Reachable
    }

    pub fn is_jumping_to(&self, label: Label) -> bool {
        self.flow == Flow::Jumping(label)
    }

    /// Whether the code from `start` on has a jump to a label.
    pub fn jumps_since(&self, start: usize, label: Label) -> bool {
        let jumps = |instruction: &Instruction| instruction.targets().contains(&label);
        self.is_jumping_to(label) || self.code[start..].iter().any(jumps)
    }

    pub fn emit(&mut self, instruction: Instruction) {
        if !self.is_reachable() {
            return;
        }
        self.flush();
        let ends = matches!(
            instruction,
            Instruction::Stop(_) | Instruction::Switch { .. }
        );
        self.append(instruction);
        if ends {
            self.flow = Flow::Unreachable;
        }
        if self.code.len() > self.limit {
            self.abandon();
        }
    }

    /// Writes out whatever has been held back.
    pub fn flush(&mut self) {
        for (to, value) in std::mem::take(&mut self.pending) {
            let from = self.constant(value);
            self.append(Instruction::Move { to, from });
        }
        if let Flow::Jumping(label) = self.flow {
            self.append_jump(Instruction::Jump(label));
            self.flow = Flow::Unreachable;
        }
    }

    fn append(&mut self, instruction: Instruction) {
        for &label in instruction.targets() {
            self.uses[label.0 as usize] += 1;
            if self.uses[label.0 as usize] == 1 {
                self.open.push(label);
            }
        }
        self.code.push(instruction);
        self.spans.push(self.span);
    }

    /// Appends the jump that was held back, in some form.
    fn append_jump(&mut self, instruction: Instruction) {
        let span = std::mem::replace(&mut self.span, self.jump_span);
        self.append(instruction);
        self.span = span;
    }

    fn pop(&mut self) {
        self.spans.pop();
        for label in self.code.pop().iter().flat_map(Instruction::targets) {
            self.uses[label.0 as usize] -= 1;
        }
    }

    pub fn label(&mut self) -> Label {
        self.uses.push(0);
        Label(self.uses.len() as u32 - 1)
    }

    pub fn is_used(&self, label: Label) -> bool {
        self.uses[label.0 as usize] > 0 || self.is_jumping_to(label)
    }

    /// Whether this place may be passed over by a jump to a label that was made after `label`.
    pub fn may_be_skipped_since(&self, label: Label) -> bool {
        self.open.iter().any(|&open| open > label)
    }

    pub fn jump(&mut self, label: Label) {
        if self.is_reachable() {
            (self.flow, self.jump_span) = (Flow::Jumping(label), self.span);
        }
    }

    /// Puts a label here. Every jump to it has been made.
    pub fn bind(&mut self, label: Label) {
        if self.is_jumping_to(label) {
            self.flow = Flow::Reachable;
        }
        if self.flow == Flow::Abandoned || !self.is_used(label) {
            return;
        }
        self.open.retain(|&open| open != label);
        self.shorten_branch_to(label);
        if self.is_used(label) {
            self.bind_entry(label);
        }
    }

    /// Drops a last branch to `label`, or turns it round if all that it passes over is a jump.
    fn shorten_branch_to(&mut self, label: Label) {
        let Some(&Instruction::Branch {
            comparison,
            left,
            right,
            target,
        }) = self.code.last()
        else {
            return;
        };
        if target != label || self.has_pending() {
            return;
        }
        self.pop();
        if let Flow::Jumping(target) = std::mem::replace(&mut self.flow, Flow::Reachable) {
            let comparison = comparison.negated();
            self.append_jump(Instruction::Branch {
                comparison,
                left,
                right,
                target,
            });
        }
    }

    /// Puts a label here that later code may jump back to.
    pub fn bind_entry(&mut self, label: Label) {
        if self.flow == Flow::Abandoned {
            return;
        }
        self.flush();
        self.open.retain(|&open| open != label);
        // A jump back must not count as one that passes over the code after it.
        self.uses[label.0 as usize] += 1;
        self.append(Instruction::Mark(label));
        self.flow = Flow::Reachable;
    }

    /// Begins code that may be rolled back, and is abandoned if it takes more than `room`.
    pub fn checkpoint(&mut self, room: usize) -> Checkpoint {
        let limit = self.limit;
        self.limit = limit.min(self.code.len().saturating_add(room));
        Checkpoint {
            length: self.code.len(),
            flow: self.flow,
            limit,
            open: self.open.clone(),
            pending: self.pending.clone(),
            in_use: self.in_use,
        }
    }

    /// The instructions that may still be emitted.
    pub fn room(&self) -> usize {
        self.limit.saturating_sub(self.code.len())
    }

    /// Allows so many more instructions until the last checkpoint is left. Gives the old limit.
    pub fn lift_limit(&mut self, room: usize) -> usize {
        std::mem::replace(&mut self.limit, self.code.len() + room)
    }

    pub fn abandon(&mut self) {
        self.flow = Flow::Abandoned;
    }

    pub fn is_abandoned(&self) -> bool {
        self.flow == Flow::Abandoned
    }

    pub fn keep(&mut self, checkpoint: Checkpoint) {
        self.limit = checkpoint.limit;
    }

    /// Since a checkpoint, only labels that were made after it may have been bound.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        while self.code.len() > checkpoint.length {
            self.pop();
        }
        self.flow = checkpoint.flow;
        self.limit = checkpoint.limit;
        self.open = checkpoint.open;
        self.pending = checkpoint.pending;
        self.in_use = checkpoint.in_use;
    }

    /// Turns labels into indices. One that was rolled back, and so is never reached, becomes 0.
    pub fn finish(mut self) -> Built {
        self.flush();
        let mut indices = vec![0; self.uses.len()];
        let (mut code, mut spans) = (Vec::with_capacity(self.code.len()), Vec::new());
        for (instruction, span) in self.code.into_iter().zip(self.spans) {
            if let Instruction::Mark(label) = instruction {
                indices[label.0 as usize] = code.len() as u32;
            } else {
                code.push(instruction);
                spans.push(span);
            }
        }
        for target in code.iter_mut().flat_map(Instruction::targets_mut) {
            target.0 = indices[target.0 as usize];
        }
        let constants = self.constants.into_iter();
        Built {
            code,
            spans,
            registers: self.registers as usize,
            constants: constants
                .map(|(value, register)| (register, value))
                .collect(),
        }
    }
}
