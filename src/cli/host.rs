//! What the command learns from the operating system: free memory, and Ctrl-C.

use std::fs::read_to_string;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

static INTERRUPT: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// The exit status of a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// A flag that Ctrl-C raises. A second Ctrl-C ends the process at once.
pub(super) fn interrupt() -> Arc<AtomicBool> {
    Arc::clone(INTERRUPT.get_or_init(|| {
        let flag = Arc::new(AtomicBool::new(false));
        let raised = Arc::clone(&flag);
        // Without a handler, Ctrl-C simply ends the process.
        let _ = ctrlc::set_handler(move || {
            if raised.swap(true, Relaxed) {
                std::process::exit(INTERRUPTED);
            }
        });
        flag
    }))
}

/// Takes the flag of [`interrupt`] for the caller to raise, so that the first Ctrl-C ends the process.
pub(super) fn claim_interrupt() -> Arc<AtomicBool> {
    let _ = ctrlc::set_handler(|| std::process::exit(INTERRUPTED));
    Arc::clone(INTERRUPT.get_or_init(Arc::default))
}

/// How much a search may take without exhausting the machine, the container or `ulimit -v`.
pub(super) fn spare_memory() -> Option<usize> {
    let available = figure("/proc/meminfo", "MemAvailable:").map(|kibibytes| kibibytes << 10);
    // Address space goes faster than memory: a list reserves up to twice what it fills.
    let mapped = figure("/proc/self/status", "VmSize:").unwrap_or(0) << 10;
    let addressable = figure("/proc/self/limits", "Max address space")
        .map(|limit| limit.saturating_sub(mapped) / 2);
    let resident = figure("/proc/self/status", "VmRSS:").unwrap_or(0) << 10;
    let contained = container_limits()
        .into_iter()
        .map(|limit| limit.saturating_sub(resident));
    let least = available
        .into_iter()
        .chain(addressable)
        .chain(contained)
        .min()?;
    usize::try_from(least / 4 * 3).ok()
}

/// The limits of this process's control groups and of all those above them.
fn container_limits() -> Vec<u64> {
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let mut limits = Vec::new();
    for line in groups.lines() {
        let (root, file, path) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", path] => ("/sys/fs/cgroup", "memory.max", path),
            [_, "memory", path] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", path),
            _ => continue,
        };
        let folders = std::path::Path::new(path).ancestors();
        limits.extend(
            folders.filter_map(|folder| figure(&format!("{root}{}/{file}", folder.display()), "")),
        );
    }
    limits
}

/// The number after `label` in a file.
fn figure(path: &str, label: &str) -> Option<u64> {
    let text = read_to_string(path).ok()?;
    text.lines()
        .find_map(|line| line.strip_prefix(label))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}
