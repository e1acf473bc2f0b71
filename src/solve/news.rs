//! What is known of the levels that are being solved, for another thread to read. The command gives
//! that as their answers if it has to end while they are under way.

use crate::model::rules::Number;
use crate::reference::Replay;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// By the number of each level.
#[derive(Clone, Debug, Default)]
pub(crate) struct News(Arc<Mutex<FxHashMap<usize, SoFar>>>);

#[derive(Clone, Debug, Default)]
pub(crate) struct SoFar {
    pub bound: Option<Number>,
    pub solution: Option<Arc<Replay>>,
    pub rests_on_claims: bool,
}

impl News {
    pub fn of_level(&self, number: usize) -> SoFar {
        self.levels().get(&number).cloned().unwrap_or_default()
    }

    pub(super) fn post(&self, number: usize, so_far: SoFar) {
        self.levels().insert(number, so_far);
    }

    pub(super) fn withdraw(&self, number: usize) {
        self.levels().remove(&number);
    }

    fn levels(&self) -> MutexGuard<'_, FxHashMap<usize, SoFar>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
