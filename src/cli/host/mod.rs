//! The process and its limits: signals, memory, and the watchdog that ends work which heeds neither.

mod memory;
mod signals;
mod watchdog;

pub(super) use memory::memory_for_searches;
pub(super) use signals::{claim_interrupt, interrupt};
#[cfg(target_os = "linux")]
pub use watchdog::out_of_memory;
pub(super) use watchdog::{Ticket, hold_to, levels_waiting};
