//! The commands for puzzle designers.

mod analyze;
mod eval;
mod generate;
mod graph;
mod pack;
mod play;
mod render;
mod shrink;
mod verify;

use super::{Abort, Run, console::Console};
use daedal::{Batch, Level, Puzzle, Report};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Analyze(analyze::Analyze),
    Generate(generate::Generate),
    Shrink(shrink::Shrink),
    Verify(verify::Verify),
    Eval(eval::Eval),
    Graph(graph::Graph),
    Render(render::Render),
    Play(play::Play),
}

impl Command {
    pub fn run(self, console: &mut Console) -> Run {
        match self {
            Self::Analyze(command) => command.run(console),
            Self::Generate(command) => command.run(console),
            Self::Shrink(command) => command.run(console),
            Self::Verify(command) => command.run(console),
            Self::Eval(command) => command.run(console),
            Self::Graph(command) => command.run(console),
            Self::Render(command) => command.run(console),
            Self::Play(command) => command.run(console),
        }
    }
}

/// The level at `position` among those chosen. Mistakes in it, and in the input as a whole, are reported.
fn chosen_level(batch: &Batch, position: usize, console: &mut Console) -> Run<Level> {
    let level = batch
        .indices()
        .get(position)
        .map(|&index| batch.level(index));
    let level = level.map(|level| level.map_err(|error| console.abort(error)));
    let reports = batch.collection().reports();
    console.report_all(&reports);
    level.unwrap_or(Err(match reports.iter().any(Report::is_error) {
        true => Abort::Reported,
        false => Abort::Usage("no level is chosen".into()),
    }))
}

/// The names that `--fold` gives, if each is that of a move.
fn folded<'a>(names: &'a [String], puzzle: &Puzzle) -> Run<Vec<&'a str>> {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    match puzzle.check_moves(&names) {
        Ok(()) => Ok(names),
        Err(error) => Err(Abort::Usage(format!(
            "`--fold`: {}",
            error.reports()[0].message()
        ))),
    }
}
