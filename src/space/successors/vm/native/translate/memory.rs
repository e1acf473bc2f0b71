//! Where registers and tables are.
//!
//! A register is a constant, a variable that Cranelift allocates or, if an index can pick it or
//! the caller can see it, a place in memory.

use super::Translator;
use crate::ir::program::{Array, Register};
use crate::ir::table::TableId;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use cranelift_frontend::Variable;

#[derive(Clone, Copy)]
pub(super) enum Home {
    Constant(i64),
    Variable(Variable),
    Memory,
}

impl Translator<'_> {
    /// Several pushes to one array, with one test for room.
    pub(super) fn push(&mut self, array: Array, length: Register, values: &[Register]) {
        let index = self.get(length);
        let last = self.number(i64::from(array.length) - values.len() as i64);
        let is_full = match array.length as usize >= values.len() {
            true => self
                .builder
                .ins()
                .icmp(IntCC::UnsignedGreaterThan, index, last),
            false => self.number(1),
        };
        self.branch(is_full, self.defer);
        let address = self.scaled(self.memory, index, size_of::<i64>());
        for (place, &from) in (array.first..).zip(values) {
            let value = self.get(from);
            self.store(address, place, value);
        }
        let count = self.number(values.len() as i64);
        let next = self.builder.ins().iadd(index, count);
        self.set(length, next);
    }

    pub(super) fn look_up(&mut self, table: TableId, index: Register) -> Value {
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
    pub(super) fn element(&mut self, array: Array, index: Value) -> Value {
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
        if width == 1 {
            return self.builder.ins().iadd(start, index);
        }
        let shift = self.number(width.ilog2().into());
        let offset = self.builder.ins().ishl(index, shift);
        self.builder.ins().iadd(start, offset)
    }

    pub(super) fn load(&mut self, address: Value, registers: u32) -> Value {
        self.builder
            .ins()
            .load(I64, MemFlagsData::trusted(), address, bytes(registers))
    }

    pub(super) fn store(&mut self, address: Value, registers: u32, value: Value) {
        self.builder
            .ins()
            .store(MemFlagsData::trusted(), value, address, bytes(registers));
    }

    pub(super) fn home(&mut self, register: Register) -> Home {
        *self.homes.entry(register).or_insert_with(|| {
            match self.arrays.iter().any(|array| array.holds(register)) {
                true => Home::Memory,
                false => Home::Variable(self.builder.declare_var(I64)),
            }
        })
    }

    pub(super) fn get(&mut self, register: Register) -> Value {
        match self.home(register) {
            Home::Constant(value) => self.number(value),
            Home::Variable(variable) => self.builder.use_var(variable),
            Home::Memory => self.load(self.memory, register.0),
        }
    }

    pub(super) fn set(&mut self, register: Register, value: Value) {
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
