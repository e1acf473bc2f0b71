//! What the levels of one run share: options, limits, threads and tables.

use super::{Monitor, sharing::Sharing};
use crate::level::Level;
use crate::rules::Rules;
use crate::search::Algorithm;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

/// Which implementation solves a level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Packed states, specialised moves and derived bounds.
    #[default]
    Compiled,
    /// The plain evaluator and petgraph's own algorithms, on the whole graph.
    Reference,
}

/// How to search. Start from `Options::default()` and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How long each level may take. By default there is no limit.
    pub time_limit: Option<Duration>,
    /// How many bytes the searches may hold between them. By default, 4 GiB.
    pub memory_limit: usize,
    /// How many threads may work at once. By default, one for each core.
    pub threads: usize,
    /// Which implementation to use.
    pub engine: Engine,
    /// An algorithm to use in place of the engine's own choice. One that does not suit the
    /// puzzle gives way to Dijkstra's.
    pub algorithm: Option<Algorithm>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            time_limit: None,
            memory_limit: usize::try_from(4_u64 << 30).unwrap_or(usize::MAX / 2),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            engine: Engine::default(),
            algorithm: None,
        }
    }
}

/// News of a search that is taking a while.
pub(crate) struct Report<'a> {
    pub level: &'a str,
    pub expanded: u64,
    pub bytes: usize,
    pub bound: Option<crate::rules::Number>,
    pub elapsed: Duration,
}

type Reporter = Box<dyn Fn(&Report) + Send + Sync>;

pub(crate) struct Session {
    pub options: Options,
    /// Set from outside to stop every search.
    pub interrupt: Arc<AtomicBool>,
    pub reporter: Option<Reporter>,
    /// The bytes held by all searches.
    pub(super) memory: AtomicUsize,
    /// How many levels are being solved now.
    pub(super) busy: AtomicUsize,
    pub(super) sharing: Arc<Sharing>,
    floor: RwLock<()>,
}

impl Session {
    /// `levels` are all those of the input, whichever of them will be solved.
    pub fn new<'a>(
        options: Options,
        rules: &Rules,
        levels: impl IntoIterator<Item = &'a Level>,
    ) -> Self {
        Self::sharing(
            options,
            Arc::new(Sharing::new(rules, &levels.into_iter().collect::<Vec<_>>())),
        )
    }

    pub fn sharing(options: Options, sharing: Arc<Sharing>) -> Self {
        Self {
            options,
            sharing,
            interrupt: Arc::default(),
            reporter: None,
            memory: 0.into(),
            busy: 0.into(),
            floor: RwLock::new(()),
        }
    }

    /// Starts the clock and the account of memory for some work on one level.
    pub fn monitor<'a>(&'a self, level: &'a str) -> Monitor<'a> {
        Monitor::new(self, level)
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Relaxed)
    }

    pub(super) fn beside_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.floor.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    pub(super) fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _whole = self.floor.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}
