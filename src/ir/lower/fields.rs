//! Reading, writing and saving the codes in a state: the bits of its words, or else questions.

use super::operand::{Interval, Operand};
use super::{Lowering, Storage};
use crate::ir::Function;
use crate::ir::program::{Bits, Comparison, Instruction, Label, Question, Register};
use crate::model::state::Field;

impl Lowering<'_> {
    /// An attribute of the field of slot number `index - first`. Before the first, fields are empty.
    fn of_field(
        &mut self,
        index: Operand,
        first: usize,
        attribute: fn(Field, u64) -> i64,
    ) -> Operand {
        let Storage::Packed(layout) = self.storage else {
            return Operand::ZERO;
        };
        self.look_up(index, |index| match index.checked_sub(first) {
            Some(slot) => {
                let variable = &layout.variables[slot];
                attribute(variable.field, variable.domain.size())
            }
            None => attribute(Field::default(), 1),
        })
    }

    /// Lowers `access` with the bits of a field. It says whether it has changed them.
    fn with_bits(
        &mut self,
        index: Operand,
        first: usize,
        access: impl FnOnce(&mut Self, Bits) -> bool,
    ) {
        let which = self.of_field(index, first, |field, _| field.word.into());
        let shift = self.of_field(index, first, |field, _| field.shift.into());
        let mask = self.of_field(index, first, |field, _| field.mask as i64);
        let (shift, mask) = (self.register(shift), self.register(mask));
        if let Operand::Constant(which) = which {
            access(
                self,
                Bits {
                    word: self.state.element(which as usize),
                    shift,
                    mask,
                },
            );
            return;
        }
        let which = self.looked_up(which);
        let loaded = self.load(self.state, which, Interval::ALL);
        let word = self.register(loaded);
        if access(self, Bits { word, shift, mask }) {
            self.store(self.state, which, loaded);
        }
    }

    /// The code in slot number `index - first` of a packed state, or 0 before the first.
    pub fn read_code(&mut self, index: Operand, first: usize) -> Operand {
        let last = self.of_field(index, first, |_, size| size as i64 - 1);
        let codes = Interval::new(0, self.interval(last).high);
        let mut code = Operand::ZERO;
        if codes.high > 0 {
            self.with_bits(index, first, |lowering, bits| {
                code = lowering.produce(codes, |to| Instruction::Extract { to, bits });
                false
            });
        }
        code
    }

    /// Writes the [stored form](Self::stored_form) of a value to slot number `index - first`.
    pub fn write(&mut self, index: Operand, first: usize, stored: Operand) {
        if !self.builder.is_reachable() {
            return;
        }
        self.effects.writes += 1;
        let Storage::Packed(layout) = self.storage else {
            let slot = self.compute_with(Function::Subtract, index, first as i64);
            let (slot, from) = (self.register(slot), self.register(stored));
            return self
                .builder
                .emit(Instruction::Ask(Question::Write { slot, from }));
        };
        if let (Operand::Constant(index), Operand::Constant(code)) = (index, stored) {
            let Field { word, shift, mask } = layout.variables[index as usize - first].field;
            if code == 0 || code as u64 == mask {
                return self.set_bits(word.into(), (mask << shift) as i64, code != 0);
            }
        }
        let from = self.register(stored);
        self.with_bits(index, first, |lowering, bits| {
            lowering.builder.emit(Instruction::Insert { bits, from });
            true
        });
    }

    /// Sets or clears some bits of a word of the state.
    pub fn set_bits(&mut self, word: usize, bits: i64, value: bool) {
        let (function, operand) = if value {
            (Function::Or, bits)
        } else {
            (Function::And, !bits)
        };
        if bits != 0 {
            self.combine_word(word, function, Operand::Constant(operand));
        }
    }

    pub fn combine_word(&mut self, word: usize, function: Function, operand: Operand) {
        self.effects.writes += 1;
        let (word, right) = (self.state.element(word), self.register(operand));
        let (to, left, may_fault) = (word, word, false);
        self.builder.emit(Instruction::Compute {
            to,
            function,
            left,
            right,
            may_fault,
        });
    }

    /// The bits of `word` from `shift` on that `mask` has.
    pub fn extract(&mut self, word: Register, shift: i64, mask: i64) -> Operand {
        let (shift, register) = (self.builder.constant(shift), self.builder.constant(mask));
        let bits = Bits {
            word,
            shift,
            mask: register,
        };
        let values = if mask < 0 {
            Interval::ALL
        } else {
            Interval::new(0, mask)
        };
        self.produce(values, |to| Instruction::Extract { to, bits })
    }

    /// Registers from which the state as it is now can be restored.
    pub fn save_state(&mut self) -> Vec<Register> {
        if self.is_symbolic() {
            let to = self.builder.temporary();
            self.builder.emit(Instruction::Ask(Question::Save { to }));
            return vec![to];
        }
        let words = self
            .state
            .range()
            .map(|word| Operand::Held(Register(word as u32), Interval::ALL));
        words.map(|word| self.variable(word)).collect()
    }

    pub fn restore_state(&mut self, saved: &[Register]) {
        if self.is_symbolic() {
            return self
                .builder
                .emit(Instruction::Ask(Question::Restore { mark: saved[0] }));
        }
        for (word, &from) in saved.iter().enumerate() {
            self.builder.emit(Instruction::Move {
                to: self.state.element(word),
                from,
            });
        }
    }

    pub fn jump_if_changed(&mut self, saved: &[Register], target: Label) {
        if self.is_symbolic() {
            let question = |to| Instruction::Ask(Question::HasChanged { to, mark: saved[0] });
            let has_changed = self.produce(Interval::TRUTH, question);
            return self.jump_unless_zero(has_changed, target);
        }
        for (word, &right) in saved.iter().enumerate() {
            let (comparison, left) = (Comparison::Unequal, self.state.element(word));
            self.builder.emit(Instruction::Branch {
                comparison,
                left,
                right,
                target,
            });
        }
    }
}
