//! The command and the language server use the library as any other program would.

use std::path::{Path, PathBuf};

const FRONT_ENDS: [&str; 3] = ["cli", "lsp", "files"];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                rust_files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// The front ends are built as a crate of their own, against the library's public names. So the
/// compiler refuses any other, be it a module, a field or a method.
#[test]
fn the_front_ends_are_no_part_of_the_library() {
    let declares = |file: &str, name: &str| {
        let text = std::fs::read_to_string(source().join(file)).unwrap();
        text.contains(&format!("mod {name};"))
    };
    for name in FRONT_ENDS {
        assert!(
            declares("main.rs", name) && !declares("lib.rs", name),
            "{name}"
        );
        for file in rust_files(&source().join(name)) {
            let text = std::fs::read_to_string(&file).unwrap();
            assert!(
                !text.contains("#[path") && !text.contains("include!"),
                "{}",
                file.display()
            );
        }
    }
}
