//! Many levels worked on at once.

use super::level::Group;
use super::{Collection, Error, Level};
use crate::allowance;
use crate::solve::{Options, Session, in_order};
use std::fmt;
use std::sync::Arc;

/// Some levels of a collection, which share their tables, their threads and one memory limit.
///
/// ```
/// use daedal::{Options, Puzzle};
///
/// let input = ("pack".to_owned(), b"#@$.#\n\n#@?.#\n\n#@$ .#\n".to_vec());
/// let options = Options::default();
/// let collection = Puzzle::shipped("sokoban").unwrap().collect([input], &options);
/// let batch = collection.batch(collection.indices().collect(), options);
/// let mut lines = Vec::new();
/// batch.for_each(
///     |index| batch.level(index)?.solve(batch.options()),
///     |answer| lines.push(answer.map_or("a mistake\n".into(), |answer| answer.to_string())),
/// );
/// assert_eq!(lines, ["R\n", "a mistake\n", "RR\n"]);
/// ```
pub struct Batch {
    group: Arc<Group>,
    pub(super) session: Arc<Session>,
    indices: Vec<usize>,
}

impl Collection {
    /// A batch of the levels with these indices. Any that is not among [`Collection::indices`] is left out.
    pub fn batch(&self, mut indices: Vec<usize>, options: Options) -> Batch {
        indices.retain(|index| self.indices().contains(index));
        let levels = indices.iter().filter_map(|&index| self.sound(index));
        let group = Group::new(self.clone(), levels, Some(options));
        let session = group.session.clone().expect("it was given options");
        Batch {
            group,
            session,
            indices,
        }
    }
}

impl Batch {
    /// The collection that it is from.
    pub fn collection(&self) -> &Collection {
        &self.group.collection
    }

    /// The indices of its levels.
    pub fn indices(&self) -> &[usize] {
        &self.indices
    }

    /// Its options. Levels that are given this very reference keep to the limits between them; with
    /// any other options, each keeps to them alone.
    pub fn options(&self) -> &Options {
        &self.session.options
    }

    /// Whether [`Options::cancel`] has been set.
    pub fn is_cancelled(&self) -> bool {
        self.session.is_interrupted()
    }

    /// Sets a level up, within the limits. An error is a mistake in it, or a limit.
    ///
    /// # Panics
    ///
    /// If the index is not among [`Collection::indices`].
    pub fn level(&self, index: usize) -> Result<Level, Error> {
        let collection = self.collection();
        let level =
            (collection.entry(index)).map_err(|errors| Error::new(errors, collection.sources()))?;
        let _entered = allowance::enter(Some(self.session.allowance()));
        Level::new(&self.group, level)
    }

    /// Runs `work` on each index, on as many threads as the options allow. The results go to `emit`
    /// in order, each as soon as those before it have. No more is begun once it is cancelled.
    pub fn for_each<T: Send>(
        &self,
        work: impl Fn(usize) -> T + Sync,
        mut emit: impl FnMut(T) + Send,
    ) {
        in_order(
            &self.indices,
            self.options().threads,
            |&index| work(index),
            |result| {
                emit(result);
                !self.is_cancelled()
            },
        );
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Batch")
            .field("levels", &self.indices.len())
            .finish_non_exhaustive()
    }
}
