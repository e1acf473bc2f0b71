//! The workbench commands.

use super::{Run, console::Console};

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub fn run(self, _: &mut Console) -> Run {
        match self {}
    }
}
