//! A part of the limits, for one piece of work.

use super::{Progress, Stop, Watch};

/// Holds some work to limits of its own, and to those of its parent.
pub(crate) struct Budget<'a> {
    parent: &'a mut dyn Watch,
    /// Memory that is held besides what the work reports.
    bytes: usize,
    states: u64,
}

impl<'a> Budget<'a> {
    /// For work that is done while so many bytes are already held.
    pub fn beside(bytes: usize, parent: &'a mut dyn Watch) -> Self {
        Self {
            parent,
            bytes,
            states: u64::MAX,
        }
    }

    /// For a search that may expand so many states.
    pub fn of_states(states: u64, parent: &'a mut dyn Watch) -> Self {
        Self {
            parent,
            bytes: 0,
            states,
        }
    }
}

impl Watch for Budget<'_> {
    fn check(&mut self, progress: &Progress) -> Result<(), Stop> {
        if progress.expanded > self.states {
            return Err(Stop::Budget);
        }
        self.parent.check(&Progress {
            bytes: progress.bytes + self.bytes,
            ..*progress
        })
    }

    fn spare_threads(&self) -> usize {
        self.parent.spare_threads()
    }
}
