//! Read-only copies of the shipped puzzles, since an editor can go only to a real file.

use crate::files::{self, Destination, Existing};
use daedal::{File, Puzzle};
use std::path::{Path, PathBuf};
use std::{env, fs};

fn folder() -> Option<PathBuf> {
    let variable = |name| {
        env::var_os(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let cache = variable("XDG_CACHE_HOME")
        .or(variable("LOCALAPPDATA"))
        .or_else(|| Some(env::home_dir()?.join(".cache")));
    Some(cache?.join("daedal").join(env!("CARGO_PKG_VERSION")))
}

/// The short name and the text of the shipped puzzle that reports call `name`, if there is one.
pub(super) fn shipped(name: &str) -> Option<(&'static str, &'static str)> {
    Puzzle::shipped_texts()
        .find(|(stem, _)| File::shipped(stem).is_some_and(|file| file.name == name))
}

/// The path of a true copy of the shipped file that reports call `name`. It is written if need be.
pub(super) fn copy(name: &str) -> Option<PathBuf> {
    let ((stem, text), folder) = (shipped(name)?, folder()?);
    let path = folder.join(format!("{stem}.puzzle"));
    if fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes()) {
        return Some(path);
    }
    fs::create_dir_all(folder).ok()?;
    let _ = fs::remove_file(&path);
    let destination = Destination {
        path: &path,
        existing: Existing::Replace,
    };
    destination.write(text.as_bytes()).ok()?;
    let mut permissions = path.metadata().ok()?.permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).ok().map(|()| path)
}

/// The name in reports of the shipped file that `path` is the copy of, if it is one.
pub(super) fn original(path: &Path) -> Option<String> {
    let is_copy = files::identity(path.parent()?) == files::identity(&folder()?);
    let file = File::shipped(path.file_stem()?.to_str()?)?;
    is_copy.then_some(file.name)
}
