//! Finds, reads and writes files, for the command line and the language server alone.

mod destination;
pub(crate) mod ledger;

pub(crate) use destination::{Destination, Existing};

use daedal::{File, Report, host};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Finds what a `use` names, beside the file that it is in.
pub(crate) fn find_import(user: &str, path: &str) -> Option<Result<File, Report>> {
    import_paths(user, path)
        .iter()
        .find_map(|path| regular_puzzle_file(path))
}

/// Where a `use` of `path` in the file `user` looks, in order.
pub(crate) fn import_paths(user: &str, path: &str) -> Vec<PathBuf> {
    // A link's neighbours are those of the file that it leads to.
    let user = Path::new(user);
    let target = user
        .is_symlink()
        .then(|| user.canonicalize().ok())
        .flatten();
    let folder = target
        .as_deref()
        .unwrap_or(user)
        .parent()
        .unwrap_or(Path::new(""));
    // A bare name is never a file without the extension, which is more likely to be an input.
    let has_extension = Path::new(path).extension().is_some();
    let names = [
        Some(format!("{path}.puzzle")),
        has_extension.then(|| path.into()),
    ];
    names
        .into_iter()
        .flatten()
        .map(|name| folder.join(name))
        .collect()
}

/// Like [`puzzle_file`], but it never waits on a pipe or a device: those count as absent.
pub(crate) fn regular_puzzle_file(path: &Path) -> Option<Result<File, Report>> {
    ledger::note(path);
    path.is_file()
        .then(|| puzzle_file(path).map_err(|error| unreadable(&path.display().to_string(), &error)))
}

pub(crate) fn puzzle_file(path: &Path) -> io::Result<File> {
    let bytes = read_file(path, File::MOST_BYTES)?;
    Ok(File {
        name: path.display().to_string(),
        identity: identity(path),
        bytes,
    })
}

/// The same for every way of naming one file.
pub(crate) fn identity(path: &Path) -> String {
    path.canonicalize()
        .unwrap_or(path.into())
        .display()
        .to_string()
}

/// Reads a file, or one byte more than `most` of it.
pub(crate) fn read_file(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    ledger::note(path);
    let file = host::wait_for(|| std::fs::File::open(path))?;
    match usize::try_from(file.metadata()?.len()) {
        Ok(length) if length <= most => read_at_most(file, length, most),
        _ => Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is larger than the limit of {} MiB", most >> 20),
        )),
    }
}

pub(crate) fn read_at_most(source: impl Read, expected: usize, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected + 1);
    host::wait_for(|| source.take(most as u64 + 1).read_to_end(&mut bytes))?;
    Ok(bytes)
}

/// The `.puzzle` files and the folders in a folder, sorted. Hidden and linked folders are left out.
pub(crate) fn listing(folder: &Path) -> io::Result<Vec<PathBuf>> {
    ledger::note(folder);
    entries(folder)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_wanted =
        |entry: &std::fs::DirEntry| match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            true => !entry.file_name().to_string_lossy().starts_with('.'),
            false => {
                entry
                    .path()
                    .extension()
                    .is_some_and(|extension| extension == "puzzle")
                    && entry.path().is_file()
            }
        };
    let mut inside: Vec<_> = std::fs::read_dir(folder)?
        .flatten()
        .filter(is_wanted)
        .map(|entry| entry.path())
        .collect();
    inside.sort();
    Ok(inside)
}

pub(crate) fn unreadable(path: &str, error: &io::Error) -> Report {
    Report::file(
        error.kind(),
        format!("cannot read `{path}`: {}", reason(error)),
    )
    .with_help("check the path")
}

/// An error of the operating system, in words that fit after a colon.
pub(crate) fn reason(error: &io::Error) -> String {
    let mut reason = error
        .to_string()
        .split(" (os error")
        .next()
        .unwrap_or_default()
        .to_owned();
    reason
        .get_mut(..1)
        .into_iter()
        .for_each(str::make_ascii_lowercase);
    reason
}
