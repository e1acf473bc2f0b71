//! The `daedal` command.

#[cfg(target_os = "linux")]
mod allocator;

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::keep_freed_memory();
    daedal::cli::main()
}
