//! Tables that one level has built and others can use.
//!
//! A table is found by what it was built from, so it is the very one that a level would have built
//! for itself. No answer depends on which thread gets where first, or on what has been dropped.

use crate::search::Stop;
use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// All that a table depends on.
pub(crate) trait Recipe: Any + Send + Sync {
    type Table: Clone + Send;

    /// How many tables of this sort are kept.
    const KEPT: usize = 2;

    /// Whether its table is the one that `wanted` asks for.
    fn serves(&self, wanted: &Self) -> bool;
}

/// The most recently used entry comes first.
#[derive(Default)]
pub(crate) struct Cache(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

struct Entry<R: Recipe> {
    recipe: R,
    table: Mutex<Option<R::Table>>,
}

impl Cache {
    /// The first thread to ask builds the table, while any others wait. If a limit stops the
    /// building, the next to ask tries again.
    pub fn get<R: Recipe>(
        &self,
        recipe: R,
        build: impl FnOnce(&R) -> Result<R::Table, Stop>,
    ) -> Result<R::Table, Stop> {
        let entry = self.entry(recipe);
        let mut table = lock(&entry.table);
        match &*table {
            Some(built) => Ok(built.clone()),
            None => Ok(table.insert(build(&entry.recipe)?).clone()),
        }
    }

    fn entry<R: Recipe>(&self, recipe: R) -> Arc<Entry<R>> {
        let mut entries = lock(&self.0);
        let serves = |entry: &Arc<dyn Any + Send + Sync>| {
            let entry = entry.downcast_ref::<Entry<R>>();
            entry.is_some_and(|entry| entry.recipe.serves(&recipe))
        };
        let found = entries.iter().position(serves);
        let found = found.and_then(|index| entries.remove(index).downcast().ok());
        let table = Mutex::new(None);
        let entry = found.unwrap_or_else(|| Arc::new(Entry { recipe, table }));
        entries.insert(0, Arc::clone(&entry) as _);
        let mut of_this_sort = 0;
        entries.retain(|entry| {
            let is_this_sort = entry.is::<Entry<R>>();
            of_this_sort += usize::from(is_this_sort);
            !is_this_sort || of_this_sort <= R::KEPT
        });
        entry
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
