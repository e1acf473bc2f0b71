//! For a program that holds its whole process to limits, as the `daedal` command does.
//!
//! The library keeps to [`Options`](crate::Options) by its own accounts, and needs none of this.

use crate::allowance::{self, MemoryGauge};
use std::sync::OnceLock;

static GAUGE: OnceLock<MemoryGauge> = OnceLock::new();

/// Has all work stop, as at its memory limit, whenever `has_room` says no. It is asked often, so it
/// must be quick. Only the first call counts.
pub fn set_memory_gauge(has_room: fn() -> bool) {
    GAUGE.get_or_init(|| has_room);
}

/// Whether any level has been read, begun or finished since the last call, or a [wait](wait_for)
/// is under way. Each level has time of its own, so a process is overdue only if none has.
pub fn take_progress() -> bool {
    allowance::take_progress()
}

/// Runs a wait for another program, such as a read from a pipe, which counts as progress.
pub fn wait_for<T>(other: impl FnOnce() -> T) -> T {
    allowance::wait_for(other)
}

pub(super) fn gauge() -> Option<MemoryGauge> {
    GAUGE.get().copied()
}
