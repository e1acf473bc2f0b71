//! What the paths on a command line stand for.

use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::files::{self, puzzle_file, read_at_most, read_file, unreadable};
use crate::lang::check::PuzzleFile;
use crate::shipped;
use std::io;
use std::path::Path;

/// What `PUZZLE` names. A shipped puzzle's name means what it does in a `use`: the file of that name
/// with `.puzzle`, or else the shipped one. Anything else is a path, which may lack its `.puzzle`.
pub(super) fn open_puzzle(path: &str) -> Result<PuzzleFile, Diagnostic> {
    let extended = || files::regular_puzzle_file(Path::new(&format!("{path}.puzzle")));
    if let Some(shipped) = PuzzleFile::shipped(path) {
        return extended().unwrap_or(Ok(shipped));
    }
    puzzle_file(Path::new(path)).or_else(|error| {
        let stem = path.trim_end_matches(".puzzle");
        let near = shipped::names()
            .find(|name| *name == stem)
            .or_else(|| nearest(stem, shipped::names()));
        let help = near.map(|near| format!("did you mean the shipped puzzle `{near}`?"));
        extended().unwrap_or_else(|| {
            Err(unreadable(path, &error)
                .help(help.unwrap_or("give a puzzle file, or a name from `daedal list`".into())))
        })
    })
}

/// The name to report a file by, and its contents. `-` is standard input.
pub(super) fn read_argument(path: &str, most: usize) -> Result<(&str, Vec<u8>), Diagnostic> {
    let (name, bytes) = match path {
        "-" => ("<stdin>", read_at_most(io::stdin(), 0, most)),
        _ => (path, read_file(Path::new(path), most)),
    };
    Ok((name, bytes.map_err(|error| unreadable(path, &error))?))
}

/// The `.puzzle` files at or below each of `paths`, sorted within a folder.
/// It is an error if there are none, since a check of nothing would pass.
pub(super) fn puzzle_paths(paths: &[String]) -> Result<Vec<String>, Diagnostic> {
    Some(walk(paths)?)
        .filter(|found| !found.is_empty())
        .ok_or_else(|| {
            Diagnostic::new(
                Code::Unreadable,
                format!("there is no puzzle file in `{}`", paths.join("`, `")),
            )
            .help(
                "a folder, and those below it, are searched for files whose names end in `.puzzle`",
            )
        })
}

fn walk(paths: &[String]) -> Result<Vec<String>, Diagnostic> {
    let mut found = Vec::new();
    for path in paths {
        if Path::new(path).is_dir() {
            let inside =
                files::listing(Path::new(path)).map_err(|error| unreadable(path, &error))?;
            found.extend(walk(
                &inside
                    .iter()
                    .map(|path| path.display().to_string())
                    .collect::<Vec<_>>(),
            )?);
        } else {
            found.push(path.clone());
        }
    }
    Ok(found)
}
