//! What the worker supplies: requests, a clock, and word that a search is to stop.

use daedal_protocol::Message;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since the worker began.
    safe fn now() -> f64;
    /// Whether the user has asked for the present request to stop.
    safe fn is_stop_asked() -> bool;
    /// Writes the waiting request at `start`.
    fn take(start: *mut u8);
    /// Reads one message, and keeps no reference to it.
    fn give(start: *const u8, length: usize);
}

/// The flag that cancels searches.
pub static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// There is no other thread to raise [`STOP`]. Every search has a time limit and so keeps reading
/// the clock, which makes this the place to do it.
pub fn clock() -> Duration {
    STOP.store(is_stop_asked(), Relaxed);
    Duration::from_secs_f64(now() / 1000.0)
}

pub fn is_stopped() -> bool {
    STOP.load(Relaxed)
}

/// The waiting request, whose length the host has given.
pub fn receive(length: usize) -> Vec<u8> {
    STOP.store(false, Relaxed);
    let mut bytes = vec![0; length];
    // SAFETY: the host writes just the `length` bytes that it announced.
    unsafe { take(bytes.as_mut_ptr()) };
    bytes
}

pub fn send(message: &Message) {
    let bytes = serde_json::to_vec(message).expect("messages have only strings as keys");
    // SAFETY: the host only reads these bytes, and is done with them when it returns.
    unsafe { give(bytes.as_ptr(), bytes.len()) };
}
