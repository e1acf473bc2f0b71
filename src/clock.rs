//! The clock that time limits and progress reports read.

use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

static CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

/// Supplies the clock, for a platform whose standard library has none, such as
/// `wasm32-unknown-unknown`. `read` gives the time since any fixed moment, and must never go back.
///
/// Call it before anything else in the library. It says whether the clock was taken, which it is
/// not once a clock has been set or read.
///
/// ```
/// use std::time::Duration;
///
/// assert!(daedal::set_clock(|| Duration::ZERO));
/// let mut options = daedal::Options::default();
/// options.time_limit = Some(Duration::from_nanos(1));
/// let level = daedal::Puzzle::shipped("pacman").unwrap().levels().remove(0)?;
/// assert_eq!(level.solve(&options)?.verdict(), daedal::Verdict::Solved);
/// # Ok::<(), daedal::Error>(())
/// ```
pub fn set_clock(read: fn() -> Duration) -> bool {
    CLOCK.set(read).is_ok()
}

fn system_clock() -> Duration {
    static ORIGIN: LazyLock<std::time::Instant> = LazyLock::new(std::time::Instant::now);
    ORIGIN.elapsed()
}

/// A reading of the clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(CLOCK.get_or_init(|| system_clock)())
    }

    pub fn elapsed(&self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }
}
