//! What the levels of one run share: options, limits, threads and tables.

use super::Quality;
use super::news::News;
use super::progress::{Reporter, SearchProgress};
use super::tuning::Tuning;
use super::{Monitor, sharing::Sharing};
use crate::allowance::{Allowance, MemoryGauge};
use crate::model::level::Level;
use crate::model::rules::Rules;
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
    /// How good a solution has to be. By default it is proved best, as it always is by the reference
    /// engine or a chosen `algorithm`.
    pub quality: Quality,
    /// Whether every stored state is checked against the plain evaluator before a verdict is given.
    /// By default a sample is.
    pub certify: bool,
    /// Whether the puzzle's `bound` and `prefer` claims are left unused, so that no proof rests on them.
    pub ignore_claims: bool,
    /// About how many states one search may expand. Unlike a time limit, it gives the same verdict
    /// on every machine. By default there is no limit.
    pub state_limit: Option<u64>,
    /// Setting this flag, from any thread, stops the work as a limit would.
    pub cancel: Option<Arc<AtomicBool>>,
    pub(crate) news: News,
    pub(crate) reporter: Option<Reporter>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            time_limit: None,
            memory_limit: usize::try_from(4_u64 << 30).unwrap_or(usize::MAX / 2),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            engine: Engine::default(),
            algorithm: None,
            quality: Quality::Best,
            certify: false,
            ignore_claims: false,
            state_limit: None,
            cancel: None,
            news: News::default(),
            reporter: None,
        }
    }
}

impl Options {
    /// Has `report` called a few times a second, once a search has taken half a second. It runs on
    /// a thread that is searching, so it also works where there is only one.
    ///
    /// ```
    /// use daedal::{Options, Puzzle, Verdict};
    /// use std::sync::{Arc, atomic::{AtomicBool, Ordering}};
    ///
    /// let endless = "var n: 0..4000000000\nmove up { n += 1 }\ngoal n == 4000000000\nlevel";
    /// let level = Puzzle::parse("mine", endless)?.levels().remove(0)?;
    /// let cancel = Arc::new(AtomicBool::new(false));
    /// let mut options = Options::default();
    /// options.cancel = Some(Arc::clone(&cancel));
    /// options.on_progress(move |progress| {
    ///     println!("{} states so far", progress.expanded);
    ///     cancel.store(true, Ordering::Relaxed);
    /// });
    /// assert_eq!(level.solve(&options)?.verdict(), Verdict::Unknown);
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn on_progress(&mut self, report: impl Fn(&SearchProgress) + Send + Sync + 'static) {
        self.reporter = Some(Reporter(Arc::new(report)));
    }
}

pub(crate) struct Session {
    pub options: Options,
    /// Set from outside to stop every search.
    pub interrupt: Arc<AtomicBool>,
    /// Measures the whole process, which also holds memory that no search accounts for.
    pub gauge: Option<MemoryGauge>,
    /// Whether a level is solved again more plainly if the reference contradicts a fast path. In a
    /// debug build that is an error instead, so that it fails every test that meets it.
    pub(super) may_fall_back: bool,
    pub(super) tuning: Tuning,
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
            interrupt: options.cancel.clone().unwrap_or_default(),
            options,
            sharing,
            gauge: None,
            may_fall_back: !cfg!(debug_assertions),
            tuning: Tuning::USUAL,
            memory: 0.into(),
            busy: 0.into(),
            floor: RwLock::new(()),
        }
    }

    /// Starts the clock and the account of memory for some work on one level.
    pub fn monitor<'a>(&'a self, level: &'a str) -> Monitor<'a> {
        Monitor::new(self, level)
    }

    /// Starts the clock for some work that is not a search.
    pub fn allowance(&self) -> Arc<Allowance> {
        Allowance::new(
            self.options.time_limit,
            self.options.memory_limit,
            self.gauge,
            Arc::clone(&self.interrupt),
        )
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
