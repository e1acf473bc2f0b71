//! A program's instructions as Cranelift's.

mod arithmetic;
mod memory;

use super::EXITS;
use super::tables::Tables;
use crate::ir::program::{Array, Bits, Comparison, Exit, Instruction, Label, Program, Register};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, AbiParam, Block, InstBuilder, JumpTableData, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use memory::Home;
use rustc_hash::FxHashMap;

/// A state of so few words is kept in variables even if an index picks among them. In memory, each
/// read of it would have to wait for every earlier store whose address is not known yet.
const FEW_WORDS: u32 = 4;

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
        let (mut falls_through, mut instructions) = (true, code.iter().enumerate().peekable());
        while let Some((at, instruction)) = instructions.next() {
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
            if let Instruction::Push {
                array,
                length,
                from,
            } = *instruction
            {
                let mut values = vec![from];
                while let Some(&(
                    next,
                    &Instruction::Push {
                        array: other,
                        length: its_length,
                        from,
                    },
                )) = instructions.peek()
                    && (other, its_length) == (array, length)
                    && from != length
                    && self.blocks[next].is_none()
                {
                    values.push(from);
                    instructions.next();
                }
                self.push(array, length, &values);
            } else {
                self.instruction(instruction);
            }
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
                let value = self.extract(bits);
                self.set(to, value);
            }
            Instruction::Insert { bits, from } => {
                let value = self.get(from);
                let word = self.insert(bits, value);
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
            } => self.push(array, length, &[from]),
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

    fn number(&mut self, value: i64) -> Value {
        let number = self.builder.ins().iconst(I64, value);
        self.maxima
            .extend(u64::try_from(value).map(|most| (number, most)));
        number
    }

    fn bits(&mut self, bits: Bits) -> [Value; 3] {
        [bits.word, bits.shift, bits.mask].map(|register| self.get(register))
    }
}
