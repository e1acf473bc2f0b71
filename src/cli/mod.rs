//! The `daedal` command.

mod answers;
mod check;
mod choice;
mod closing;
mod console;
mod flags;
mod host;
mod library;
mod load;
mod paths;
mod repeats;
mod resume;
mod solve;
mod test;
mod tooling;
mod workbench;

#[cfg(target_os = "linux")]
pub use host::out_of_memory;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use console::{Color, Console};
use std::process::ExitCode;
use tooling::Watched;

/// Finds the best solution of a puzzle, or proves that there is none.
#[derive(Parser)]
#[command(
    name = "daedal",
    version,
    after_help = "\
Examples:
  daedal solve pacman                 solve the levels of a shipped puzzle
  daedal solve sokoban levels.xsb     solve the levels of an input file
  daedal new mine --from ice          start a variant in mine.puzzle
  daedal test mine.puzzle             run its `expect` clauses

Exit status: 0 every level answered; 1 an error or a failed test; 2 wrong usage;
3 a limit left a level unknown."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object a line, reports included
    #[arg(long, global = true)]
    json: bool,
    /// When to use colour; `auto` also obeys NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: Color,
}

#[derive(Subcommand)]
enum Command {
    Solve(Watched<solve::Solve>),
    Check(check::Check),
    Test(Watched<test::Test>),
    #[command(flatten)]
    Workbench(workbench::Command),
    #[command(flatten)]
    Library(library::Command),
    #[command(flatten)]
    Tooling(tooling::Command),
}

/// Why a command ended early.
enum Abort {
    /// The command line is wrong.
    Usage(String),
    /// The console has been told what went wrong.
    Reported,
}

type Run<T = ()> = Result<T, Abort>;

/// Runs the command line.
pub fn main() -> ExitCode {
    let matches = Arguments::command().get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    hold_to_limits(&matches);
    let mut console = Console::new(arguments.json, arguments.color);
    let result = match arguments.command {
        Command::Solve(command) => command.run(&mut console, solve::Solve::run),
        Command::Check(command) => command.run(&mut console),
        Command::Test(command) => command.run(&mut console, test::Test::run),
        Command::Workbench(command) => command.run(&mut console),
        Command::Library(command) => command.run(&mut console),
        Command::Tooling(command) => command.run(&mut console),
    };
    console.conclude(result);
    console.exit_code()
}

/// Has the limits of any command that takes them hold from the start, before anything is read.
fn hold_to_limits(matches: &ArgMatches) {
    let Some((name, flags)) = matches.subcommand() else {
        return;
    };
    let given = |id: &str| flags.ids().any(|known| known == id);
    // Only commands that search have an engine. `play` must live to restore the terminal.
    if !given("engine") || name == "play" {
        return;
    }
    let is_watching = given("watch") && flags.get_flag("watch");
    let time = flags.get_one("time_limit").filter(|_| !is_watching);
    host::hold_to(time.copied(), flags.get_one("memory_limit").copied());
}
