//! A time limit under a clock that counts its readings. It is a program of its own, since a process has one clock.

use daedal::{Options, Puzzle, Reason, Verdict};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

#[test]
fn a_time_limit_in_mid_search_gives_unknown_and_a_true_bound() {
    static READINGS: AtomicU64 = AtomicU64::new(0);
    assert!(daedal::set_clock(|| Duration::from_millis(
        READINGS.fetch_add(1, Relaxed)
    )));
    let text =
        "var n: 0..9999999999\nmove up when n < 9999999999 { n += 1 }\ngoal n == 9999999999\nlevel";
    let level = Puzzle::parse("count", text)
        .unwrap()
        .levels()
        .remove(0)
        .unwrap();
    let mut options = Options::default();
    (options.time_limit, options.threads) = (Some(Duration::from_millis(200)), 1);
    let answer = level.solve(&options).unwrap();
    assert_eq!(
        (answer.verdict(), answer.reason()),
        (Verdict::Unknown, Some(Reason::Time))
    );
    let bound = answer.bound().and_then(|bound| bound.as_integer());
    assert!(matches!(bound, Some(2..=9999999999)), "{bound:?}");
}
