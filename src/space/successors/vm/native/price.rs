//! What making machine code will cost. Cranelift cannot be interrupted, so a program whose price
//! does not fit within the limits stays bytecode.

use super::tables::Tables;
use crate::allowance;
use crate::ir::Program;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Machine code is never made at a higher price, so that an interrupt is soon heeded.
const MOST_TIME: Duration = Duration::from_secs(1);
const MOST_BYTES: usize = 1 << 30;
/// Programs that take more memory than this are compiled one at a time.
const LITTLE_MEMORY: usize = 4 << 20;

static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// Estimates on the high side.
pub(super) struct Price {
    time: Duration,
    bytes: usize,
}

/// Leave to compile one program.
pub(super) struct Permit {
    _turn: Option<MutexGuard<'static, ()>>,
}

impl Price {
    /// Part of Cranelift's work grows with the number of instructions, and part with its square.
    pub fn of(program: &Program) -> Self {
        let length = program.code.len() as u64;
        let square = length.saturating_mul(length);
        let bytes = 4096 * length + square / 2 + Tables::bytes(program) as u64;
        Self {
            time: Duration::from_micros(20 * length + square / 500),
            bytes: bytes.try_into().unwrap_or(usize::MAX),
        }
    }

    pub fn pay(self) -> Option<Permit> {
        if self.time > MOST_TIME || self.bytes > MOST_BYTES {
            return None;
        }
        let wait = || ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let _turn = (self.bytes > LITTLE_MEMORY).then(wait);
        allowance::affords(self.time, self.bytes).then_some(Permit { _turn })
    }
}
