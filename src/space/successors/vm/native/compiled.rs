//! Cranelift's functions as machine code.
//!
//! Walls and goals are in a program's tables, so levels of one size often have the same function.
//! The latest few are kept, and are not compiled again.

use cranelift_codegen::Context;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;
use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// The most functions that are kept, and the most of Cranelift's instructions in all of them, which
/// take a few megabytes.
const MOST_KEPT: usize = 64;
const MOST_KEPT_INSTRUCTIONS: usize = 1 << 16;

/// The one that was used last comes first.
static KEPT: Mutex<VecDeque<(Function, Arc<Compiled>)>> = Mutex::new(VecDeque::new());

/// The processor that this runs on, unless Cranelift does not know it.
pub(super) static HOST: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    flags.set("opt_level", "speed").ok()?;
    // A frame of more than a page must touch each page in turn, or it can miss the stack's guard.
    flags.set("enable_probestack", "true").ok()?;
    flags.set("probestack_strategy", "inline").ok()?;
    flags.set("is_pic", "false").ok()?;
    let verifies = if cfg!(test) { "true" } else { "false" };
    flags.set("enable_verifier", verifies).ok()?;
    let host = cranelift_native::builder().ok()?;
    host.finish(settings::Flags::new(flags)).ok()
});

/// It takes the addresses of the registers and of the tables.
pub(super) type Entry = unsafe extern "C" fn(*mut i64, *const u8) -> usize;

pub(super) struct Compiled {
    /// It may be called for as long as `self` lives.
    pub entry: Entry,
    /// Owns the memory that the code is in.
    module: Mutex<Option<JITModule>>,
}

impl Compiled {
    /// `function` has the signature of an [`Entry`].
    pub fn of(function: Function) -> Option<Arc<Self>> {
        let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let known = {
            let mut kept = kept();
            let place = kept.iter().position(|(other, _)| *other == function);
            place.and_then(|place| kept.remove(place))
        };
        let size = |function: &Function| function.dfg.num_insts();
        let compiled = match known {
            Some((_, compiled)) => compiled,
            None if size(&function) > MOST_KEPT_INSTRUCTIONS => return Self::new(function),
            None => Self::new(function.clone())?,
        };
        let (mut kept, mut total) = (kept(), 0);
        kept.push_front((function, Arc::clone(&compiled)));
        kept.truncate(MOST_KEPT);
        kept.retain(|(function, _)| {
            total += size(function);
            total <= MOST_KEPT_INSTRUCTIONS
        });
        Some(compiled)
    }

    fn new(function: Function) -> Option<Arc<Self>> {
        let libcalls = cranelift_module::default_libcall_names();
        let mut module = JITModule::new(JITBuilder::with_isa(HOST.clone()?, libcalls));
        let id = module.declare_anonymous_function(&function.signature);
        let (id, mut context) = (id.ok()?, Context::for_function(function));
        module.define_function(id, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        let address = module.get_finalized_function(id);
        Some(Arc::new(Self {
            // SAFETY: the function was just defined with this signature, in the host's convention.
            entry: unsafe { std::mem::transmute::<*const u8, Entry>(address) },
            module: Mutex::new(Some(module)),
        }))
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the code is run only through `self`, which nothing else borrows now.
            unsafe { module.free_memory() };
        }
    }
}
