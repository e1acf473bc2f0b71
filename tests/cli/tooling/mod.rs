//! The formatter, the language server, `--watch`, and what all commands share.

mod commands;
#[cfg(feature = "lsp")]
mod editor;
mod entrance;
mod fmt;
mod grammar;
mod library;
mod limits;
#[cfg(feature = "lsp")]
mod lsp;
#[cfg(feature = "lsp")]
mod rename;
mod resume;
mod running;
mod writing;

use std::path::Path;

/// The name and the text of each shipped puzzle.
fn shipped() -> Vec<(String, String)> {
    let folder = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("puzzles")).unwrap();
    let paths = folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|e| e == "puzzle"));
    let read = |path: &Path| {
        (
            path.file_stem().unwrap().to_str().unwrap().into(),
            std::fs::read_to_string(path).unwrap(),
        )
    };
    let mut puzzles: Vec<_> = paths.map(|path| read(&path)).collect();
    puzzles.sort();
    assert!(puzzles.len() > 20);
    puzzles
}

/// A level that is solved at once, then one that no test could wait for, then another.
const EASY_THEN_HARD: &str = "\
param top = 3
var n: 0..top
move up when n < top { n = (n * 31 + 7) % top }
move add when n < top and top < 9 { n += 1 }
goal n == top
level \"easy\"
level \"hard\" with top = 1000000000039
level \"last\"
";
