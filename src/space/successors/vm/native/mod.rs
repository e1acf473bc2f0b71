//! Machine code for a program, made by Cranelift.

mod compiled;
mod price;
mod tables;
mod translate;

use crate::ir::{Exit, Program};
use compiled::{Compiled, HOST};
use cranelift_codegen::ir::{AbiParam, Function, Signature, UserFuncName, types};
use price::Price;
use std::sync::Arc;
use tables::Tables;

pub(super) const IS_AVAILABLE: bool = true;

/// The exits, by the number that the code returns.
const EXITS: [Exit; 4] = [Exit::Done, Exit::Refused, Exit::Fault, Exit::Defer];

pub(super) struct Code {
    compiled: Arc<Compiled>,
    /// How many registers the code may touch, which can be more than the program has.
    registers: usize,
    tables: Tables,
    /// The code holds the addresses of the program and of its instructions.
    _program: Arc<Program>,
}

/// Nothing if making the code would pass a limit, or if this machine will not run code that is made
/// for it, as under a strict sandbox.
pub(super) fn compile(program: &Arc<Program>) -> Option<Code> {
    let _permit = Price::of(program).pay()?;
    let (host, tables) = (HOST.as_ref()?, Tables::new(program));
    let mut signature = Signature::new(host.default_call_conv());
    signature.params.extend([AbiParam::new(types::I64); 2]);
    signature.returns.push(AbiParam::new(types::I64));
    let mut function = Function::with_name_signature(UserFuncName::default(), signature);
    let registers = translate::translate(program, &tables, &mut function, host.frontend_config());
    Some(Code {
        compiled: Compiled::of(function)?,
        registers,
        tables,
        _program: Arc::clone(program),
    })
}

impl Code {
    pub fn registers(&self) -> usize {
        self.registers
    }

    /// `memory` is the program's [registers](Program::memory), and then any more that are needed.
    #[inline(always)]
    pub fn run(&self, memory: &mut [i64]) -> Exit {
        assert!(memory.len() >= self.registers);
        // SAFETY: the code touches only so many registers, the tables and the program, which `self`
        // keeps alive. Every computed index is kept within those, whatever the rules do.
        let exit = unsafe { (self.compiled.entry)(memory.as_mut_ptr(), self.tables.start()) };
        EXITS[exit % EXITS.len()]
    }
}
