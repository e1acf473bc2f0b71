//! `daedal list`, `new` and `explain`: what is built into the program.

use super::console::Console;
use super::{Abort, Run, load};
use crate::check;
use crate::diagnostic::{Code, Diagnostic, Sources, quoted};
use crate::{files, shipped};
use std::io::Write;
use std::path::Path;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Show the shipped puzzles, or the text of one
    #[command(after_help = "Examples:\n  daedal list\n  daedal list sokoban")]
    List {
        /// A shipped puzzle to print
        name: Option<String>,
    },
    /// Write a working starter file; it never overwrites one
    #[command(after_help = "Examples:\n  daedal new maze\n  daedal new slippery --from sokoban")]
    New {
        /// The file to write; `.puzzle` is added if it is missing
        name: String,
        /// Make it a variant of this puzzle
        #[arg(long, value_name = "PUZZLE")]
        from: Option<String>,
    },
    /// Explain an error code, with a wrong and a mended example
    #[command(after_help = "Example:\n  daedal explain E020")]
    Explain {
        /// A code such as E020 or W001
        code: String,
    },
}

const STARTER: &str = r####"tile wall '#' solid
tile floor '.'
tile exit 'X' exactly 1
tile key 'k' on enter { has_key = true }
tile door 'D' on enter { require has_key }

piece player '@' on floor
flag has_key

move walk(d: direction) { step player d }
goal player on exit

level "fetch the key" """
  #######
  #k.@DX#
  #######
""" expect cost 6
"####;

impl Command {
    pub fn run(self, console: &mut Console) -> Run {
        match self {
            Self::List { name: None } => list(console),
            Self::List { name: Some(name) } => {
                let unknown =
                    || Abort::Usage(format!("there is no shipped puzzle {}; `daedal list` shows them", quoted(&name)));
                console.print(shipped::text(&name).ok_or_else(unknown)?);
            }
            Self::New { name, from } => create(&name, from.as_deref(), console)?,
            Self::Explain { code } => {
                let known = Code::ALL.iter().find(|known| known.as_str().eq_ignore_ascii_case(&code));
                let unknown =
                    || Abort::Usage(format!("{} is not an error code; they look like E020 or W001", quoted(&code)));
                let text = known.and_then(|code| code.explanation()).ok_or_else(unknown)?;
                match console.json {
                    true => console.record(
                        &serde_json::json!({ "type": "explanation", "code": code.to_uppercase(), "text": text }),
                    ),
                    false => console.print(&format!("{}\n", text.trim_start_matches("## "))),
                }
            }
        }
        Ok(())
    }
}

fn list(console: &mut Console) {
    for (name, text) in shipped::PUZZLES {
        let header = text.lines().map_while(|line| line.strip_prefix("// ")).collect::<Vec<_>>().join(" ");
        let summary = header.split_inclusive(". ").next().unwrap_or_default().trim_end();
        match console.json {
            true => console.record(&serde_json::json!({ "type": "puzzle", "name": name, "description": header })),
            false => console.print(&format!("{name:<16}{summary}\n")),
        }
    }
}

fn create(name: &str, from: Option<&str>, console: &mut Console) -> Run {
    let path = if name.ends_with(".puzzle") { name.to_owned() } else { format!("{name}.puzzle") };
    let title = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
    let body = from.map_or(Ok(format!("\n{STARTER}")), |base| variant(base, Path::new(&path), console))?;
    let text = format!("// Say here what the puzzle is.\npuzzle {}\n{body}", literal(&title));
    let written = std::fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| {
        let error = match error.kind() {
            std::io::ErrorKind::AlreadyExists => {
                Diagnostic::new(Code::Unreadable, format!("`{path}` already exists")).help("choose another name")
            }
            _ => Diagnostic::new(Code::Unreadable, format!("cannot write `{path}`: {error}")).help("check the folder"),
        };
        console.abort(&error, &Sources::default())
    })?;
    console.remark(&format!("wrote {path}; try `daedal solve {path}`\n"));
    Ok(())
}

/// A `use` of `base` as the file at `path` must write it, and a copy of its first level.
fn variant(base: &str, path: &Path, console: &mut Console) -> Run<String> {
    let mut sources = Sources::default();
    let file = load::open_puzzle(base).map_err(|error| console.abort(&error, &sources))?;
    let beside = files::find_import(&path.to_string_lossy(), base);
    let is_found = beside.map_or(file.name.starts_with(shipped::FOLDER), |beside| beside.identity == file.identity);
    let import = literal(if is_found || file.name.starts_with(shipped::FOLDER) { base } else { &file.identity });
    let checked = check::check(file, &files::find_import, &mut sources);
    checked
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.is_error())
        .for_each(|error| console.report(error, &sources));
    let rules = checked.rules.ok_or(Abort::Reported)?;
    let level = rules.levels.first().map(|level| format!("\n{}\n", sources.text(level.extent))).unwrap_or_default();
    Ok(format!(
        "use {import}\n\n// Add declarations here, or begin one with `replace` or `remove` to change what is inherited.\n{level}"
    ))
}

fn literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
