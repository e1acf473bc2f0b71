//! The commands that serve an editor or a shell.

mod fmt;
mod watch;

pub(super) use watch::Watched;

use super::{Arguments, Run, console::Console};
use clap::CommandFactory;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Fmt(fmt::Fmt),
    /// Serve an editor, over standard input and output
    #[cfg(feature = "lsp")]
    #[command(
        after_help = "Example, as the command that an editor starts for `.puzzle` files:\n  daedal lsp"
    )]
    Lsp {
        /// Many editors pass this; there is no other way to connect
        #[arg(long, hide = true)]
        stdio: bool,
        /// Give up on a level after this long
        #[arg(long, value_name = "TIME", value_parser = super::flags::duration, default_value = "1s")]
        time_limit: std::time::Duration,
        /// Give up on a level that needs more memory than this
        #[arg(long, value_name = "SIZE", value_parser = super::flags::size, default_value = "256M")]
        memory_limit: usize,
    },
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "\
Examples:
  source <(daedal completions bash)
  daedal completions zsh > ~/.zfunc/_daedal
  daedal completions fish > ~/.config/fish/completions/daedal.fish")]
    Completions {
        /// The shell to write for
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub fn run(self, console: &mut Console) -> Run {
        match self {
            Self::Fmt(command) => command.run(console),
            _ if console.json => Err(super::Abort::Usage(
                "this command has no `--json` form".into(),
            )),
            #[cfg(feature = "lsp")]
            Self::Lsp {
                time_limit: time,
                memory_limit: memory,
                ..
            } => match crate::lsp::serve(crate::lsp::Limits { time, memory }) {
                Ok(true) => Ok(()),
                Ok(false) => Err(super::Abort::Reported),
                Err(error) => {
                    console.remark(&format!(
                        "error: cannot serve the editor: {}\n",
                        crate::files::reason(&error)
                    ));
                    Err(super::Abort::Reported)
                }
            },
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "daedal", &mut script);
                let mut script = String::from_utf8_lossy(&script).into_owned();
                if shell == clap_complete::Shell::Zsh {
                    // With two colons, zsh takes every later word for an input, and offers no flag.
                    script = script.replace("\n'*::", "\n'*:");
                }
                console.write(&script);
                Ok(())
            }
        }
    }
}
