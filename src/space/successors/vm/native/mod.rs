//! Machine code for a program, made by Cranelift.

mod translate;

use crate::ir::{Exit, Program};
use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;
use std::sync::{Arc, Mutex};

pub(super) const IS_AVAILABLE: bool = true;

/// The exits, by the number that the code returns.
const EXITS: [Exit; 4] = [Exit::Done, Exit::Refused, Exit::Fault, Exit::Defer];

pub(super) struct Code {
    entry: unsafe extern "C" fn(*mut i64) -> usize,
    /// The code holds the addresses of its tables and its instructions.
    program: Arc<Program>,
    /// Owns the memory that the code is in.
    module: Mutex<Option<JITModule>>,
}

/// Nothing if this machine will not run code that is made for it, as under a strict sandbox.
pub(super) fn compile(program: &Arc<Program>) -> Option<Code> {
    let mut flags = settings::builder();
    flags.set("opt_level", "speed").ok()?;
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
    context
        .func
        .signature
        .params
        .push(AbiParam::new(types::I64));
    context
        .func
        .signature
        .returns
        .push(AbiParam::new(types::I64));
    translate::translate(program, &mut context.func, module.target_config());

    let id = module
        .declare_anonymous_function(&context.func.signature)
        .ok()?;
    module.define_function(id, &mut context).ok()?;
    module.finalize_definitions().ok()?;
    let address = module.get_finalized_function(id);
    Some(Code {
        // SAFETY: the function was just defined with this signature, in the host's convention.
        entry: unsafe {
            std::mem::transmute::<*const u8, unsafe extern "C" fn(*mut i64) -> usize>(address)
        },
        program: Arc::clone(program),
        module: Mutex::new(Some(module)),
    })
}

impl Code {
    /// `memory` is the program's [registers](Program::memory).
    #[inline(always)]
    pub fn run(&self, memory: &mut [i64]) -> Exit {
        assert!(memory.len() >= self.program.registers);
        // SAFETY: the code touches only the program's registers and its tables, which `self` keeps
        // alive. Every computed index is clamped to its array or its table, whatever the rules do.
        let exit = unsafe { (self.entry)(memory.as_mut_ptr()) };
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
