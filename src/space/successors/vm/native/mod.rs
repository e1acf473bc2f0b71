//! Machine code for a program, made by Cranelift.

mod price;
mod tables;
mod translate;

use crate::ir::{Exit, Program};
use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;
use price::Price;
use std::sync::{Arc, Mutex};
use tables::Tables;

pub(super) const IS_AVAILABLE: bool = true;

/// The exits, by the number that the code returns.
const EXITS: [Exit; 4] = [Exit::Done, Exit::Refused, Exit::Fault, Exit::Defer];

/// It takes the addresses of the registers and of the tables.
type Entry = unsafe extern "C" fn(*mut i64, *const u8) -> usize;

pub(super) struct Code {
    entry: Entry,
    /// How many registers the code may touch, which can be more than the program has.
    registers: usize,
    tables: Tables,
    /// The code holds the addresses of the program and of its instructions.
    _program: Arc<Program>,
    /// Owns the memory that the code is in.
    module: Mutex<Option<JITModule>>,
}

/// Nothing if making the code would pass a limit, or if this machine will not run code that is made
/// for it, as under a strict sandbox.
pub(super) fn compile(program: &Arc<Program>) -> Option<Code> {
    let _permit = Price::of(program).pay()?;
    let mut flags = settings::builder();
    flags.set("opt_level", "speed").ok()?;
    // A frame of more than a page must touch each page in turn, or it can miss the stack's guard.
    flags.set("enable_probestack", "true").ok()?;
    flags.set("probestack_strategy", "inline").ok()?;
    flags.set("is_pic", "false").ok()?;
    flags
        .set("enable_verifier", if cfg!(test) { "true" } else { "false" })
        .ok()?;
    let isa = cranelift_native::builder()
        .ok()?
        .finish(settings::Flags::new(flags))
        .ok()?;
    let mut module = JITModule::new(JITBuilder::with_isa(
        isa,
        cranelift_module::default_libcall_names(),
    ));
    let mut context = module.make_context();
    let signature = &mut context.func.signature;
    signature.params.extend([AbiParam::new(types::I64); 2]);
    signature.returns.push(AbiParam::new(types::I64));
    let tables = Tables::new(program);
    let config = module.target_config();
    let registers = translate::translate(program, &tables, &mut context.func, config);

    let id = module
        .declare_anonymous_function(&context.func.signature)
        .ok()?;
    module.define_function(id, &mut context).ok()?;
    module.finalize_definitions().ok()?;
    let address = module.get_finalized_function(id);
    Some(Code {
        // SAFETY: the function was just defined with this signature, in the host's convention.
        entry: unsafe { std::mem::transmute::<*const u8, Entry>(address) },
        registers,
        tables,
        _program: Arc::clone(program),
        module: Mutex::new(Some(module)),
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
        let exit = unsafe { (self.entry)(memory.as_mut_ptr(), self.tables.start()) };
        EXITS[exit % EXITS.len()]
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the code is run only through `self`, which nothing else borrows now.
            unsafe { module.free_memory() };
        }
    }
}
