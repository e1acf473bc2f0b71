//! Ctrl-C, and the signals with which a scheduler or a closed terminal stops a job.

use super::watchdog;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::ffi::c_int;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

static INTERRUPT: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// The exit status of a process that Ctrl-C has ended.
const INTERRUPTED: c_int = 130;

/// A flag that any of the signals raises. Ctrl-C after that ends the process at once. The others
/// do not, since `timeout` and GNU parallel send theirs more than once.
pub(in crate::cli) fn interrupt() -> Arc<AtomicBool> {
    Arc::clone(INTERRUPT.get_or_init(|| {
        let raised = Arc::new(AtomicBool::new(false));
        // Without a handler, a signal simply ends the process.
        let _ = flag::register_conditional_shutdown(SIGINT, INTERRUPTED, Arc::clone(&raised));
        for signal in stopping_signals() {
            let _ = flag::register(signal, Arc::clone(&raised));
        }
        watchdog::heed(Arc::clone(&raised));
        raised
    }))
}

/// Takes the flag of [`interrupt`] for the caller to raise, so that the first signal ends the process.
pub(in crate::cli) fn claim_interrupt() -> Arc<AtomicBool> {
    for signal in stopping_signals() {
        let _ = flag::register_conditional_shutdown(signal, INTERRUPTED, Arc::new(true.into()));
    }
    Arc::clone(INTERRUPT.get_or_init(Arc::default))
}

fn stopping_signals() -> impl Iterator<Item = c_int> {
    [SIGINT, SIGTERM].into_iter().chain(hang_up())
}

/// SIGHUP, unless the process was started to ignore it, as by `nohup`.
#[cfg(unix)]
fn hang_up() -> Option<c_int> {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    let present = unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut present);
        present
    };
    (present.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<c_int> {
    None
}
