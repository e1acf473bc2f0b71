//! `daedal fmt`.

use crate::cli::console::{Console, Status};
use crate::cli::{Abort, Run, paths};
use crate::files::{Destination, Existing};
use daedal::{Error, File, decode, format_file};
use std::io::{self, IsTerminal};
use std::path::Path;

#[derive(serde::Serialize)]
#[serde(tag = "type", rename = "format")]
struct FormatRecord<'a> {
    file: &'a str,
    differs: bool,
}

/// Format puzzle files in place
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal fmt mine.puzzle
  daedal fmt --check puzzles
  daedal fmt - < mine.puzzle")]
pub(in crate::cli) struct Fmt {
    /// Puzzle files, or folders of them; `-` formats standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<String>,
    /// Write nothing; name each file that would change, and fail if there is one
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(&self, console: &mut Console) -> Run {
        if !self.check
            && self.paths.iter().any(|path| path == "-")
            && (console.json || self.paths.len() > 1)
        {
            return Err(Abort::Usage(
                "`-` prints the formatted text, so it takes no `--json` and no other path".into(),
            ));
        }
        for path in paths::puzzle_paths(&self.paths).map_err(|error| console.abort(error))? {
            if let Err(error) = self.format(&path, console) {
                console.report_all(error.reports());
            }
        }
        Ok(())
    }

    fn format(&self, path: &str, console: &mut Console) -> Result<(), Error> {
        let (name, bytes) = paths::read_argument(path, File::MOST_BYTES)?;
        let saved = format_file(name, &bytes)?;
        let (text, formatted) = (decode(name, &bytes)?, decode(name, &saved)?);
        let differs = saved != bytes;
        if path == "-" && !self.check {
            // A pipe gets the file exactly; a terminal gets nothing that it would obey.
            if io::stdout().is_terminal() {
                console.print(&formatted)
            } else {
                console.write_bytes(&saved)
            }
            return Ok(());
        } else if differs && self.check {
            console.raise(Status::Failed);
        } else if differs {
            let destination = Destination {
                path: Path::new(path),
                existing: Existing::Edit,
            };
            destination.write(&saved)?;
        }
        let line = text
            .split('\n')
            .zip(formatted.split('\n'))
            .take_while(|(old, new)| old == new)
            .count()
            + 1;
        match (differs, self.check) {
            _ if console.json => {
                console.record(&FormatRecord {
                    file: name,
                    differs,
                });
            }
            (true, true) => console.print(&format!(
                "{name}:{}: not formatted\n",
                line.min(text.lines().count())
            )),
            (true, false) => console.remark(&format!("formatted {name}\n")),
            (false, _) => {}
        }
        Ok(())
    }
}
