//! `daedal list`, `new` and `explain`: what is built into the program.

use super::console::Console;
use super::{Abort, Run, paths};
use crate::files::{self, Destination, Existing};
use daedal::wording::{nearest, quoted};
use daedal::{File, Puzzle, Report};
use serde::Serialize;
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
    /// Explain an error code, with an example and its mending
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
            Self::List { name: Some(name) } => show(&name, console)?,
            Self::New { name, from } => create(&name, from.as_deref(), console)?,
            Self::Explain { code } => {
                let unknown = || {
                    Abort::Usage(format!(
                        "{} is not an error code; they look like E020 or W001",
                        quoted(&code)
                    ))
                };
                let text = Report::explain(&code).ok_or_else(unknown)?;
                match console.json {
                    true => console.record(&ExplanationRecord {
                        code: code.to_uppercase(),
                        text,
                    }),
                    false => console.print(&format!("{}\n", text.trim_start_matches("## "))),
                }
            }
        }
        Ok(())
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "explanation")]
struct ExplanationRecord<'a> {
    code: String,
    text: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "puzzle")]
struct PuzzleRecord<'a> {
    name: &'a str,
    description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
}

fn list(console: &mut Console) {
    let width = paths::shipped_names().map(str::len).max().unwrap_or(0) + 2;
    for (name, text) in Puzzle::shipped_texts() {
        let header = header(text);
        let summary = header
            .split_inclusive(". ")
            .next()
            .unwrap_or_default()
            .trim_end();
        match console.json {
            true => console.record(&PuzzleRecord {
                name,
                description: header,
                text: None,
            }),
            false => console.print(&format!("{name:<width$}{summary}\n")),
        }
    }
}

fn show(name: &str, console: &mut Console) -> Run {
    let Some((_, text)) = Puzzle::shipped_texts().find(|(shipped, _)| *shipped == name) else {
        let near =
            nearest(name, paths::shipped_names()).map(|near| format!("did you mean `{near}`?"));
        let hint = near.unwrap_or("`daedal list` shows them".into());
        return Err(Abort::Usage(format!(
            "there is no shipped puzzle {}; {hint}",
            quoted(name)
        )));
    };
    match console.json {
        true => console.record(&PuzzleRecord {
            name,
            description: header(text),
            text: Some(text),
        }),
        false => console.print(text),
    }
    Ok(())
}

/// The comment that a puzzle begins with, as one line.
fn header(text: &str) -> String {
    text.lines()
        .map_while(|line| line.strip_prefix("// "))
        .collect::<Vec<_>>()
        .join(" ")
}

fn create(name: &str, from: Option<&str>, console: &mut Console) -> Run {
    let stem = name.strip_suffix(".puzzle").unwrap_or(name);
    let title = stem
        .rsplit(std::path::is_separator)
        .next()
        .unwrap_or_default();
    if title.trim_matches('.').is_empty() || name.contains(char::is_control) {
        return Err(Abort::Usage(format!(
            "{} cannot name a puzzle; try one such as `maze`",
            quoted(name)
        )));
    }
    let path = format!("{stem}.puzzle");
    let body = from.map_or(Ok(format!("\n{STARTER}")), |base| {
        variant(base, &path, console)
    })?;
    let text = format!(
        "// Say here what the puzzle is.\npuzzle {}\n{body}",
        literal(title)
    );
    let destination = Destination {
        path: path.as_ref(),
        existing: Existing::Refuse,
    };
    let written = destination.write(text.as_bytes());
    written.map_err(|error| console.abort(error))?;
    console.remark(&format!("wrote {path}; try `daedal solve {path}`\n"));
    Ok(())
}

/// A `use` of `base` for the file at `path`, and a copy of its first level.
fn variant(base: &str, path: &str, console: &mut Console) -> Run<String> {
    let file = paths::open_puzzle(base).map_err(|error| console.abort(error))?;
    let import = import(base, &file, path).ok_or_else(|| {
        Abort::Usage(format!(
            "a `use` in `{path}` would not find `{}`; choose another folder, or rename it",
            file.name
        ))
    })?;
    let puzzle =
        Puzzle::from_file(file, &files::find_import).map_err(|error| console.abort(error))?;
    let levels = puzzle.level_texts();
    let level = levels
        .first()
        .map_or(String::new(), |level| format!("\n{}\n", level.place.text));
    let advice = "// Add declarations here, or begin one with `replace` or `remove` to change what is inherited.";
    Ok(format!("use {}\n\n{advice}\n{level}", literal(&import)))
}

/// What the file at `user` must write to `use` `file`, which the command line called `base`.
fn import(base: &str, file: &File, user: &str) -> Option<String> {
    let found = |path: &str| {
        files::find_import(user, path)
            .map(|found| found.map(|found| found.identity).unwrap_or_default())
    };
    if File::shipped(base).is_some_and(|shipped| shipped.name == file.name) {
        return found(base).is_none().then(|| base.into());
    }
    // A relative path still works when both files are moved together.
    let Ok(folder) = Path::new(".").join(user).parent()?.canonicalize() else {
        // Writing there will fail, and say why.
        return Some(base.into());
    };
    let climb = |(height, above): (usize, &Path)| {
        let parts = Path::new(&file.identity)
            .strip_prefix(above)
            .ok()?
            .iter()
            .map(|part| part.to_string_lossy());
        Some("../".repeat(height) + &parts.collect::<Vec<_>>().join("/"))
    };
    let path = folder
        .ancestors()
        .enumerate()
        .find_map(climb)
        .unwrap_or(file.identity.clone());
    let spellings = [path.strip_suffix(".puzzle").unwrap_or(&path), &path];
    spellings
        .into_iter()
        .find(|path| found(path).as_ref() == Some(&file.identity))
        .map(Into::into)
}

fn literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
