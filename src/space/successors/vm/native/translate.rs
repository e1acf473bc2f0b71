//! A program's instructions as Cranelift's.
//!
//! A register is a constant, a variable that Cranelift allocates or, if an index can pick it or
//! the caller can see it, a place in memory.

use super::EXITS;
use super::tables::Tables;
use crate::ir::function::{Function, LEAST};
use crate::ir::program::{Array, Bits, Comparison, Exit, Instruction, Label, Program, Register};
use crate::ir::table::TableId;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    self, AbiParam, Block, InstBuilder, JumpTableData, MemFlagsData, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use rustc_hash::FxHashMap;

/// What [`apply`] gives for a function that has no value. Nothing else ever has this one.
const NO_VALUE: i64 = LEAST - 1;

/// Machine code calls this for a function that is not worth writing out.
extern "C" fn apply(program: &Program, function: &Function, a: i64, b: i64) -> i64 {
    program.apply(*function, a, b).unwrap_or(NO_VALUE)
}

/// A state of so few words is kept in variables even if an index picks among them. In memory, each
/// read of it would have to wait for every earlier store whose address is not known yet.
const FEW_WORDS: u32 = 4;

#[derive(Clone, Copy)]
enum Home {
    Constant(i64),
    Variable(Variable),
    Memory,
}

struct Translator<'a> {
    program: &'a Program,
    builder: FunctionBuilder<'a>,
    /// The address of the first register.
    memory: Value,
    /// How many registers from there on may be touched.
    registers: usize,
    tables: &'a Tables,
    tables_start: Value,
    /// For values that the machine code itself keeps from being negative, the greatest they can be.
    maxima: FxHashMap<Value, u64>,
    homes: FxHashMap<Register, Home>,
    arrays: Vec<Array>,
    /// The block that begins at each instruction that is jumped to.
    blocks: Vec<Option<Block>>,
    fault: Block,
    defer: Block,
    apply: ir::SigRef,
}

/// Fills in a function that takes the addresses of the registers and the tables, and returns an
/// index of [`EXITS`]. Says how many registers it may touch.
pub(super) fn translate(
    program: &Program,
    tables: &Tables,
    function: &mut ir::Function,
    config: TargetFrontendConfig,
) -> usize {
    let mut signature = ir::Signature::new(function.signature.call_conv);
    signature.params.extend([AbiParam::new(I64); 4]);
    signature.returns.push(AbiParam::new(I64));
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    builder.seal_block(entry);
    let (constants, mut arrays) = (program.constants.iter(), program.exposed_arrays());
    arrays.retain(|&array| array != program.state || array.length > FEW_WORDS);
    let mut translator = Translator {
        program,
        memory: builder.block_params(entry)[0],
        registers: program.registers,
        tables,
        tables_start: builder.block_params(entry)[1],
        maxima: FxHashMap::default(),
        homes: constants
            .map(|&(register, value)| (register, Home::Constant(value)))
            .collect(),
        arrays,
        blocks: vec![None; program.code.len()],
        fault: builder.create_block(),
        defer: builder.create_block(),
        apply: builder.import_signature(signature),
        builder,
    };
    translator.code();
    translator.builder.seal_all_blocks();
    translator.builder.finalize(config);
    translator.registers
}

impl Translator<'_> {
    fn code(&mut self) {
        let code = &self.program.code;
        // A block is sealed as soon as the last jump to it is made, which keeps Cranelift quick.
        let mut last_jumps = vec![0; code.len()];
        for (at, instruction) in code.iter().enumerate() {
            for target in instruction.targets().iter().map(|label| label.0 as usize) {
                self.blocks[target].get_or_insert_with(|| self.builder.create_block());
                last_jumps[target] = at;
            }
        }
        let mut falls_through = true;
        for (at, instruction) in code.iter().enumerate() {
            if let Some(block) = self.blocks[at] {
                if falls_through {
                    self.builder.ins().jump(block, &[]);
                }
                self.builder.switch_to_block(block);
                if last_jumps[at] < at {
                    self.builder.seal_block(block);
                }
            } else if !falls_through {
                continue;
            }
            self.instruction(instruction);
            falls_through = !matches!(
                instruction,
                Instruction::Jump(_) | Instruction::Switch { .. } | Instruction::Stop(_)
            );
            if let &[Label(target)] = instruction.targets()
                && target as usize <= at
                && last_jumps[target as usize] == at
            {
                self.builder.seal_block(self.block(Label(target)));
            }
        }
        for (block, exit) in [(self.fault, Exit::Fault), (self.defer, Exit::Defer)] {
            self.builder.switch_to_block(block);
            self.stop(exit);
        }
    }

    fn block(&self, label: Label) -> Block {
        self.blocks[label.0 as usize].unwrap_or(self.defer)
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Move { to, from } => {
                let value = self.get(from);
                self.set(to, value);
            }
            Instruction::Compute {
                to,
                ref function,
                left,
                right,
                may_fault,
            } => {
                let value = self.compute(function, [left, right], may_fault);
                self.set(to, value);
            }
            Instruction::Lookup { to, table, index } => {
                let value = self.look_up(table, index);
                self.set(to, value);
            }
            Instruction::Extract { to, bits } => {
                let [word, shift, mask] = self.bits(bits);
                let shifted = self.builder.ins().ushr(word, shift);
                let value = self.builder.ins().band(shifted, mask);
                if let Some(&most) = self.maxima.get(&mask) {
                    self.maxima.insert(value, most);
                }
                self.set(to, value);
            }
            Instruction::Insert { bits, from } => {
                let ([word, shift, mask], value) = (self.bits(bits), self.get(from));
                let mask = self.builder.ins().ishl(mask, shift);
                let others = self.builder.ins().bnot(mask);
                let kept = self.builder.ins().band(word, others);
                let value = self.builder.ins().ishl(value, shift);
                let word = self.builder.ins().bor(kept, value);
                self.set(bits.word, word);
            }
            Instruction::Load { to, array, index } if !self.arrays.contains(&array) => {
                let mut value = self.get(array.element(0));
                for place in 1..array.length {
                    value = self.pick_if(index, place, array.element(place as usize), value);
                }
                self.set(to, value);
            }
            Instruction::Store { array, index, from } if !self.arrays.contains(&array) => {
                for place in 0..array.length {
                    let word = array.element(place as usize);
                    let old = self.get(word);
                    let value = self.pick_if(index, place, from, old);
                    self.set(word, value);
                }
            }
            Instruction::Load { to, array, index } => {
                let index = self.get(index);
                let address = self.element(array, index);
                let value = self.load(address, array.first);
                self.set(to, value);
            }
            Instruction::Store { array, index, from } => {
                let (index, value) = (self.get(index), self.get(from));
                let address = self.element(array, index);
                self.store(address, array.first, value);
            }
            Instruction::Push {
                array,
                length,
                from,
            } => self.push(array, length, from),
            Instruction::Branch {
                comparison,
                left,
                right,
                target,
            } => {
                let condition = match comparison {
                    Comparison::Equal => IntCC::Equal,
                    Comparison::Unequal => IntCC::NotEqual,
                    Comparison::Less => IntCC::SignedLessThan,
                    Comparison::AtLeast => IntCC::SignedGreaterThanOrEqual,
                };
                let (a, b) = (self.get(left), self.get(right));
                let holds = self.builder.ins().icmp(condition, a, b);
                self.branch(holds, self.block(target));
            }
            Instruction::Jump(target) => {
                let block = self.block(target);
                self.builder.ins().jump(block, &[]);
            }
            Instruction::Switch { index, ref targets } => self.switch(index, targets),
            Instruction::Stop(exit) => self.stop(exit),
            Instruction::Ask(_) | Instruction::Mark(_) => {
                let always = self.number(1);
                self.branch(always, self.defer);
            }
        }
    }

    /// What `register` holds if `index` holds `place`, and else `otherwise`.
    fn pick_if(
        &mut self,
        index: Register,
        place: u32,
        register: Register,
        otherwise: Value,
    ) -> Value {
        let (index, place, value) = (
            self.get(index),
            self.number(place.into()),
            self.get(register),
        );
        let is_picked = self.builder.ins().icmp(IntCC::Equal, index, place);
        self.builder.ins().select(is_picked, value, otherwise)
    }

    fn stop(&mut self, exit: Exit) {
        if let (Some(block), Exit::Fault | Exit::Defer) = (self.builder.current_block(), exit) {
            self.builder.set_cold_block(block);
        }
        let number = self.number(EXITS.iter().position(|&other| other == exit).unwrap_or(0) as i64);
        self.builder.ins().return_(&[number]);
    }

    fn branch(&mut self, condition: Value, target: Block) {
        let onward = self.builder.create_block();
        self.builder.ins().brif(condition, target, &[], onward, &[]);
        self.builder.switch_to_block(onward);
        self.builder.seal_block(onward);
    }

    fn switch(&mut self, index: Register, targets: &[Label]) {
        let index = self.get(index);
        let index = self.builder.ins().ireduce(I32, index);
        let blocks: Vec<Block> = targets.iter().map(|&target| self.block(target)).collect();
        let graph = &mut self.builder.func.dfg;
        let calls: Vec<_> = blocks
            .iter()
            .map(|&block| graph.block_call(block, &[]))
            .collect();
        let table = JumpTableData::new(graph.block_call(self.defer, &[]), &calls);
        let table = self.builder.create_jump_table(table);
        self.builder.ins().br_table(index, table);
    }

    fn push(&mut self, array: Array, length: Register, from: Register) {
        let (index, value) = (self.get(length), self.get(from));
        let (capacity, one) = (self.number(array.length.into()), self.number(1));
        let is_full = self
            .builder
            .ins()
            .icmp(IntCC::UnsignedGreaterThanOrEqual, index, capacity);
        self.branch(is_full, self.defer);
        let address = self.scaled(self.memory, index, size_of::<i64>());
        self.store(address, array.first, value);
        let next = self.builder.ins().iadd(index, one);
        self.set(length, next);
    }

    fn compute(
        &mut self,
        function: &Function,
        [left, right]: [Register; 2],
        may_fault: bool,
    ) -> Value {
        let (a, b) = (self.get(left), self.get(right));
        let has_plain_divisor = matches!(self.home(right), Home::Constant(1..));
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

    fn number(&mut self, value: i64) -> Value {
        let number = self.builder.ins().iconst(I64, value);
        self.maxima
            .extend(u64::try_from(value).map(|most| (number, most)));
        number
    }

    fn bits(&mut self, bits: Bits) -> [Value; 3] {
        [bits.word, bits.shift, bits.mask].map(|register| self.get(register))
    }

    fn look_up(&mut self, table: TableId, index: Register) -> Value {
        let stored = self.tables.get(table);
        let mut index = self.get(index);
        if stored.first != 0 {
            let first = self.number(stored.first);
            index = self.builder.ins().isub(index, first);
        }
        let index = self.below(index, stored.length);
        let address = self.scaled(self.tables_start, index, stored.width);
        let (flags, offset) = (MemFlagsData::trusted().with_readonly(), stored.offset);
        let instruction = self.builder.ins();
        let value = match (stored.width, stored.most) {
            (1, Some(_)) => instruction.uload8(I64, flags, address, offset),
            (1, None) => instruction.sload8(I64, flags, address, offset),
            (2, Some(_)) => instruction.uload16(I64, flags, address, offset),
            (2, None) => instruction.sload16(I64, flags, address, offset),
            (4, Some(_)) => instruction.uload32(flags, address, offset),
            (4, None) => instruction.sload32(flags, address, offset),
            _ => instruction.load(I64, flags, address, offset),
        };
        self.maxima.extend(stored.most.map(|most| (value, most)));
        value
    }

    /// Where an element would be if its array began at the first register.
    fn element(&mut self, array: Array, index: Value) -> Value {
        let length = (array.length as usize).next_power_of_two();
        self.registers = self.registers.max(array.first as usize + length);
        let index = self.below(index, length);
        self.scaled(self.memory, index, size_of::<i64>())
    }

    /// An index below `length`, which is a power of two. Lowering never makes one that is out of
    /// range; it is masked so that safety does not rest on that.
    fn below(&mut self, index: Value, length: usize) -> Value {
        if self
            .maxima
            .get(&index)
            .is_some_and(|&most| most < length as u64)
        {
            return index;
        }
        let mask = self.number(length as i64 - 1);
        self.builder.ins().band(index, mask)
    }

    fn scaled(&mut self, start: Value, index: Value, width: usize) -> Value {
        let shift = self.number(width.ilog2().into());
        let offset = self.builder.ins().ishl(index, shift);
        self.builder.ins().iadd(start, offset)
    }

    fn load(&mut self, address: Value, registers: u32) -> Value {
        self.builder
            .ins()
            .load(I64, MemFlagsData::trusted(), address, bytes(registers))
    }

    fn store(&mut self, address: Value, registers: u32, value: Value) {
        self.builder
            .ins()
            .store(MemFlagsData::trusted(), value, address, bytes(registers));
    }

    fn home(&mut self, register: Register) -> Home {
        *self.homes.entry(register).or_insert_with(|| {
            match self.arrays.iter().any(|array| array.holds(register)) {
                true => Home::Memory,
                false => Home::Variable(self.builder.declare_var(I64)),
            }
        })
    }

    fn get(&mut self, register: Register) -> Value {
        match self.home(register) {
            Home::Constant(value) => self.number(value),
            Home::Variable(variable) => self.builder.use_var(variable),
            Home::Memory => self.load(self.memory, register.0),
        }
    }

    fn set(&mut self, register: Register, value: Value) {
        match self.home(register) {
            Home::Constant(_) => unreachable!("a constant is never written"),
            Home::Variable(variable) => self.builder.def_var(variable, value),
            Home::Memory => self.store(self.memory, register.0, value),
        }
    }
}

fn bytes(registers: u32) -> i32 {
    i32::try_from(registers as usize * size_of::<i64>()).expect("the registers fit in 2 GiB")
}
