//! What the paths on a command line stand for.

use crate::files::{self, puzzle_file, read_at_most, read_file, unreadable};
use daedal::wording::nearest;
use daedal::{Collection, File, Puzzle, Reason, Report, host};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

/// What `PUZZLE` names. A shipped puzzle's name means what it does in a `use`: the file of that name
/// with `.puzzle`, or else the shipped one. Anything else is a path, which may lack its `.puzzle`.
pub(super) fn open_puzzle(path: &str) -> Result<File, Report> {
    let extended = || files::regular_puzzle_file(Path::new(&format!("{path}.puzzle")));
    if let Some(shipped) = File::shipped(path) {
        return extended().unwrap_or(Ok(shipped));
    }
    puzzle_file(Path::new(path)).or_else(|error| {
        let stem = path.trim_end_matches(".puzzle");
        let near = shipped_names()
            .find(|name| *name == stem)
            .or_else(|| nearest(stem, shipped_names()));
        let help = near.map(|near| format!("did you mean the shipped puzzle `{near}`?"));
        extended().unwrap_or_else(|| {
            Err(unreadable(path, &error).with_help(
                help.unwrap_or("give a puzzle file, or a name from `daedal list`".into()),
            ))
        })
    })
}

/// The name to report a file by, and its contents. `-` is standard input.
pub(super) fn read_argument(path: &str, most: usize) -> Result<(&str, Vec<u8>), Report> {
    let (name, bytes) = match path {
        "-" => ("<stdin>", read_at_most(io::stdin(), 0, most)),
        _ => (path, read_file(Path::new(path), most)),
    };
    Ok((name, bytes.map_err(|error| unreadable(path, &error))?))
}

/// The name to report a file by, and its lines, each read only when it is asked for.
pub(super) fn lines_of(
    path: &str,
) -> Result<(&str, impl Iterator<Item = Result<Vec<u8>, Report>>), Report> {
    let (name, source): (_, Box<dyn Read>) = match path {
        "-" => ("<stdin>", Box::new(io::stdin())),
        _ => {
            let file = host::wait_for(|| std::fs::File::open(path));
            (
                path,
                Box::new(file.map_err(|error| unreadable(path, &error))?),
            )
        }
    };
    let mut source = BufReader::new(source.take(Collection::MOST_BYTES as u64 + 1));
    let lines = std::iter::from_fn(move || {
        if super::host::interrupt().load(Relaxed) {
            return Some(Err(Reason::Interrupt.into()));
        }
        let mut line = Vec::new();
        match host::wait_for(|| source.read_until(b'\n', &mut line)) {
            Ok(length) => (length > 0).then_some(Ok(line)),
            Err(error) => Some(Err(unreadable(path, &error))),
        }
    });
    Ok((name, lines))
}

pub(super) fn shipped_names() -> impl Iterator<Item = &'static str> {
    Puzzle::shipped_texts().map(|(name, _)| name)
}

/// The `.puzzle` files at or below each of `paths`, sorted within a folder.
/// It is an error if there are none, since a check of nothing would pass.
pub(super) fn puzzle_paths(paths: &[String]) -> Result<Vec<String>, Report> {
    Some(walk(paths)?)
        .filter(|found| !found.is_empty())
        .ok_or_else(|| {
            Report::file(
                io::ErrorKind::NotFound,
                format!("there is no puzzle file in `{}`", paths.join("`, `")),
            )
            .with_help(
                "a folder, and those below it, are searched for files whose names end in `.puzzle`",
            )
        })
}

fn walk(paths: &[String]) -> Result<Vec<String>, Report> {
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
