//! How much memory the process may take, and how much it holds.
//!
//! Searches keep their own accounts, which decide the same way on every run. The measure of the
//! whole process catches the rest: the input, the compiled rules, and what is being written out.

use daedal::Options;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

const MIB: usize = 1 << 20;
/// The process may always grow by this much, since its own code is loaded as it runs.
const LEAST_GROWTH: usize = 16 * MIB;
/// No more of the code than this is counted. The system maps in what it has cached, whether or not it
/// runs, and can drop it again.
const MOST_CODE: usize = 6 * MIB;
/// Less than this, held outside the searches, is not taken off their share.
const NEGLIGIBLE: usize = 8 * MIB;

static BUDGET: OnceLock<Budget> = OnceLock::new();
/// Whether the last measure was above [`Budget::stop_at`].
static IS_SHORT: AtomicBool = AtomicBool::new(false);

/// Sizes in resident bytes.
pub(super) struct Budget {
    limit: usize,
    at_start: usize,
    /// Above this, work is asked to stop.
    stop_at: usize,
    /// Above this, the process is ended.
    end_at: usize,
}

impl Budget {
    /// Settles the budget: what was asked for, or else most of what is free; and never more than
    /// the process would be refused or killed for.
    pub fn settle(asked: Option<usize>) -> &'static Self {
        BUDGET.get_or_init(|| {
            daedal::host::set_memory_gauge(has_room);
            let mut system = System::new().ok();
            if let Some(system) = &mut system {
                system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
            }
            let most_of = |bytes: u64| usize::try_from(bytes / 4 * 3).unwrap_or(usize::MAX / 8);
            let available = system
                .as_ref()
                .map(System::available_memory)
                .filter(|&bytes| bytes > 0);
            let wanted = asked.or(available.map(most_of));
            let ceilings = process_room().chain(system.as_mut().and_then(control_group_room));
            let limit = ceilings.map(most_of).fold(
                wanted.unwrap_or_else(|| Options::default().memory_limit),
                usize::min,
            );
            let at_start = resident();
            // Work takes a few megabytes more before it notices that it is to stop.
            let stop_at = (limit + limit / 32)
                .saturating_sub(4 * MIB)
                .max(at_start + LEAST_GROWTH);
            Self {
                limit,
                at_start,
                stop_at,
                end_at: stop_at + limit / 16 + (limit / 16).min(6 * MIB) + 6 * MIB,
            }
        })
    }

    /// Measures the process. Gives the bytes left before work must stop, or nothing if it must end.
    pub fn measure(&self) -> Option<usize> {
        let held = resident_unless_below(self.stop_at);
        IS_SHORT.store(held > self.stop_at, Relaxed);
        (held <= self.end_at).then(|| self.stop_at.saturating_sub(held))
    }
}

/// The bytes that searches may hold, beside what the process holds now.
pub(in crate::cli) fn memory_for_searches(asked: Option<usize>) -> usize {
    let budget = Budget::settle(asked);
    let negligible = NEGLIGIBLE.max(budget.limit / 32);
    match resident_unless_below(budget.at_start + NEGLIGIBLE).saturating_sub(budget.at_start) {
        held if held > negligible => budget.limit.saturating_sub(held),
        _ => budget.limit,
    }
}

/// Whether the process is within its budget. It measures again only if it was not.
fn has_room() -> bool {
    if IS_SHORT.load(Relaxed) {
        BUDGET.get().map(Budget::measure);
    }
    !IS_SHORT.load(Relaxed)
}

fn resident() -> usize {
    let all = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
    all.saturating_sub(resident_code().saturating_sub(MOST_CODE))
}

/// The resident bytes that are mapped from files, where the system tells.
fn resident_code() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let field = status
        .lines()
        .find_map(|line| line.strip_prefix("RssFile:"));
    let kibibytes = field.and_then(|field| field.split_whitespace().next()?.parse::<usize>().ok());
    kibibytes.unwrap_or(0) << 10
}

/// The resident bytes. If they are above `line`, freed memory is first given back.
fn resident_unless_below(line: usize) -> usize {
    let held = resident();
    if held <= line {
        return held;
    }
    #[cfg(target_os = "linux")]
    crate::allocator::release_freed_memory();
    resident()
}

/// What `ulimit -v` and `ulimit -d` leave. They count reserved memory, and a list reserves up to
/// twice what it fills.
#[cfg(unix)]
fn process_room() -> impl Iterator<Item = u64> {
    let stats = memory_stats::memory_stats();
    let limits = [
        (rlimit::Resource::AS, stats.map(|stats| stats.virtual_mem)),
        (
            rlimit::Resource::DATA,
            stats.map(|stats| stats.physical_mem),
        ),
    ];
    limits.into_iter().filter_map(|(resource, used)| {
        let limit = resource
            .get_soft()
            .ok()
            .filter(|&limit| limit != rlimit::INFINITY)?;
        Some(limit.saturating_sub(used.unwrap_or(0) as u64) / 2)
    })
}

#[cfg(not(unix))]
fn process_room() -> impl Iterator<Item = u64> {
    std::iter::empty()
}

/// What the control group's limit leaves, after all its processes. Cached files give way.
fn control_group_room(system: &mut System) -> Option<u64> {
    let process = sysinfo::get_current_pid().ok()?;
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), false, nothing);
    let group = system.process(process)?.cgroup_limits()?;
    (group.total_memory < system.total_memory())
        .then(|| group.total_memory.saturating_sub(group.rss))
}
