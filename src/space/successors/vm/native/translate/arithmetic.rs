//! The functions of a program, as Cranelift's instructions or as calls.

use super::Translator;
use super::memory::Home;
use crate::ir::function::{Function, LEAST};
use crate::ir::program::{Bits, Program, Register};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

/// What [`apply`] gives for a function that has no value. Nothing else ever has this one.
const NO_VALUE: i64 = LEAST - 1;

/// Machine code calls this for a function that is not worth writing out.
extern "C" fn apply(program: &Program, function: &Function, a: i64, b: i64) -> i64 {
    program.apply(*function, a, b).unwrap_or(NO_VALUE)
}

impl Translator<'_> {
    pub(super) fn extract(&mut self, bits: Bits) -> Value {
        let [word, shift, mask] = self.bits(bits);
        let shifted = match (self.home(bits.shift), self.home(bits.mask)) {
            (Home::Constant(0), _) => word,
            // A rotation leaves the word as it is, so it saves a copy. The mask drops what comes round.
            (Home::Constant(places @ 1..64), Home::Constant(mask))
                if (mask as u64).leading_zeros() >= places as u32 =>
            {
                self.builder.ins().rotr(word, shift)
            }
            _ => self.builder.ins().ushr(word, shift),
        };
        let value = self.builder.ins().band(shifted, mask);
        if let Some(&most) = self.maxima.get(&mask) {
            self.maxima.insert(value, most);
        }
        value
    }

    /// A word, with `value` in some of its bits.
    pub(super) fn insert(&mut self, bits: Bits, value: Value) -> Value {
        let [word, shift, mask] = self.bits(bits);
        let others = match (self.home(bits.shift), self.home(bits.mask)) {
            (Home::Constant(shift), Home::Constant(mask)) => {
                self.number(!mask.wrapping_shl(shift as u32))
            }
            _ => {
                let mask = self.builder.ins().ishl(mask, shift);
                self.builder.ins().bnot(mask)
            }
        };
        let kept = self.builder.ins().band(word, others);
        let value = match self.home(bits.shift) {
            Home::Constant(0) => value,
            _ => self.builder.ins().ishl(value, shift),
        };
        self.builder.ins().bor(kept, value)
    }

    pub(super) fn compute(
        &mut self,
        function: &Function,
        [left, right]: [Register; 2],
        may_fault: bool,
    ) -> Value {
        let (a, b) = (self.get(left), self.get(right));
        let has_plain_divisor = matches!(self.home(right), Home::Constant(1..));
        if let (Function::Multiply, Home::Constant(factor @ 1..), false) =
            (function, self.home(right), may_fault)
            && factor.count_ones() == 1
        {
            let places = self.number(factor.ilog2().into());
            return self.builder.ins().ishl(a, places);
        }
        let instruction = self.builder.ins();
        match function {
            Function::Add | Function::Subtract | Function::Multiply if may_fault => {
                let (value, overflows) = match function {
                    Function::Add => instruction.sadd_overflow(a, b),
                    Function::Subtract => instruction.ssub_overflow(a, b),
                    _ => instruction.smul_overflow(a, b),
                };
                self.branch(overflows, self.fault);
                self.fault_if(IntCC::SignedLessThan, value, LEAST);
                value
            }
            Function::Add => instruction.iadd(a, b),
            Function::Subtract => instruction.isub(a, b),
            Function::Multiply => instruction.imul(a, b),
            Function::Min => instruction.smin(a, b),
            Function::Max => instruction.smax(a, b),
            Function::And => instruction.band(a, b),
            Function::Or => instruction.bor(a, b),
            Function::Xor => instruction.bxor(a, b),
            Function::ShiftLeft => instruction.ishl(a, b),
            Function::ShiftRight => instruction.ushr(a, b),
            Function::CountOnes => instruction.popcnt(a),
            Function::TrailingZeros => instruction.ctz(a),
            Function::ClearLowest => {
                let one = self.number(1);
                let below = self.builder.ins().isub(a, one);
                self.builder.ins().band(a, below)
            }
            Function::Equal => self.truth(IntCC::Equal, a, b),
            Function::Unequal => self.truth(IntCC::NotEqual, a, b),
            Function::Less => self.truth(IntCC::SignedLessThan, a, b),
            Function::AtLeast => self.truth(IntCC::SignedGreaterThanOrEqual, a, b),
            // The processor rounds towards 0, and the rules round down.
            Function::Divide | Function::Remainder if has_plain_divisor => {
                let rest = instruction.srem(a, b);
                let top = self.number(63);
                let is_negative = self.builder.ins().sshr(rest, top);
                let (value, correction) = match function {
                    Function::Divide => (self.builder.ins().sdiv(a, b), is_negative),
                    _ => (rest, self.builder.ins().band(is_negative, b)),
                };
                self.builder.ins().iadd(value, correction)
            }
            _ => self.call_apply(function, a, b),
        }
    }

    /// `function` must be one of the program's own, so that it stays where it is.
    fn call_apply(&mut self, function: &Function, a: Value, b: Value) -> Value {
        let program = self.number(std::ptr::from_ref(self.program).expose_provenance() as i64);
        let function = self.number(std::ptr::from_ref(function).expose_provenance() as i64);
        let callee = self.number((apply as *const ()).expose_provenance() as i64);
        let call = self
            .builder
            .ins()
            .call_indirect(self.apply, callee, &[program, function, a, b]);
        let value = self.builder.inst_results(call)[0];
        self.fault_if(IntCC::Equal, value, NO_VALUE);
        value
    }

    fn fault_if(&mut self, condition: IntCC, value: Value, other: i64) {
        let other = self.number(other);
        let holds = self.builder.ins().icmp(condition, value, other);
        self.branch(holds, self.fault);
    }

    fn truth(&mut self, condition: IntCC, a: Value, b: Value) -> Value {
        let holds = self.builder.ins().icmp(condition, a, b);
        self.builder.ins().uextend(I64, holds)
    }
}
