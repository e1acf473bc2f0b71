//! Bytes in from the worker, and messages out to it.

use serde::Serialize;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since the worker began.
    safe fn now() -> f64;
    /// Writes the waiting request at `start`.
    fn take(start: *mut u8);
    /// Reads one message, and keeps no reference to it.
    fn give(start: *const u8, length: usize);
}

#[derive(Serialize)]
#[serde(tag = "kind", content = "body", rename_all = "camelCase")]
pub enum Message<T> {
    /// How far a search has got.
    Progress(T),
    /// One of many results.
    Item(T),
    Done(T),
    Refused(String),
    Panic(String),
}

pub fn clock() -> std::time::Duration {
    std::time::Duration::from_secs_f64(now() / 1000.0)
}

/// The waiting request, whose length the host has given.
pub fn receive(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    // SAFETY: the host writes just the `length` bytes that it announced.
    unsafe { take(bytes.as_mut_ptr()) };
    bytes
}

pub fn send(message: &Message<impl Serialize>) {
    let bytes = serde_json::to_vec(message).expect("messages have only strings as keys");
    // SAFETY: the host only reads these bytes, and is done with them when it returns.
    unsafe { give(bytes.as_ptr(), bytes.len()) };
}
