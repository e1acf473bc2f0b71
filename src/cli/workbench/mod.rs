//! The commands for puzzle designers.

mod analyze;
mod generate;
mod graph;
mod play;
mod render;
mod shrink;
mod verify;

use super::flags::Subject;
use super::{Abort, Run, console::Console, load::Loaded};
use crate::reference::Instance;
use std::sync::Arc;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Analyze(analyze::Analyze),
    Generate(generate::Generate),
    Shrink(shrink::Shrink),
    Verify(verify::Verify),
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
            Self::Graph(command) => command.run(console),
            Self::Render(command) => command.run(console),
            Self::Play(command) => command.run(console),
        }
    }
}

/// The level at `position` among those chosen. Mistakes in it, and in the input as a whole, are reported.
fn chosen_level(
    loaded: &Loaded,
    subject: &Subject,
    position: usize,
    console: &mut Console,
) -> Run<Arc<Instance>> {
    loaded.require_levels(subject)?;
    let instance = loaded
        .chosen
        .get(position)
        .map(|&index| loaded.instance(index));
    let instance =
        instance.map(|instance| instance.map_err(|errors| loaded.report(&errors, console)));
    loaded.report(&loaded.errors, console);
    match instance {
        Some(Ok(instance)) => Ok(instance),
        None if !loaded.errors.iter().any(|error| error.is_error()) => {
            Err(Abort::Usage("no level is chosen".into()))
        }
        _ => Err(Abort::Reported),
    }
}
