//! The `daedal` command.

fn main() -> std::process::ExitCode {
    daedal::cli::main()
}
