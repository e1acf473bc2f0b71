//! The `daedal` command and its language server, which alone touch files, terminals and the process.
//! They use the library as any other program would.

#[cfg(target_os = "linux")]
mod allocator;
mod cli;
mod files;
#[cfg(feature = "lsp")]
mod lsp;

fn main() -> std::process::ExitCode {
    cli::main()
}
