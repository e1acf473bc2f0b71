//! The formatter, the language server, `--watch`, and what all commands share.

mod fmt;

use std::path::Path;

/// The name and the text of each shipped puzzle.
fn shipped() -> Vec<(String, String)> {
    let folder = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("puzzles")).unwrap();
    let paths =
        folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|e| e == "puzzle"));
    let read =
        |path: &Path| (path.file_stem().unwrap().to_str().unwrap().into(), std::fs::read_to_string(path).unwrap());
    let mut puzzles: Vec<_> = paths.map(|path| read(&path)).collect();
    puzzles.sort();
    assert!(puzzles.len() > 20);
    puzzles
}
