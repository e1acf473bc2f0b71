//! Writes files whole or not at all.

use super::reason;
use daedal::Report;
use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// What becomes of a file that is already there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Existing {
    /// It is an error.
    Refuse,
    /// It is output from an earlier run. It keeps its permissions and, if it can, its owner.
    Replace,
    /// It is somebody's work. It keeps its permissions, its access control list and its owner, or else is left alone.
    Edit,
}

/// A path that is to be written. The contents go to a new file beside it, which then takes its name.
pub(crate) struct Destination<'a> {
    pub path: &'a Path,
    pub existing: Existing,
}

impl Destination<'_> {
    /// Finds out now, before any long work, whether the file can be written.
    pub fn check(&self) -> Result<(), Report> {
        match self.is_stream() {
            true => Ok(()),
            false => self.begin().map(drop).map_err(|error| self.report(&error)),
        }
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Report> {
        self.try_write(bytes).map_err(|error| self.report(&error))
    }

    fn try_write(&self, bytes: &[u8]) -> io::Result<()> {
        if self.is_stream() {
            return fs::write(self.path, bytes);
        }
        let (mut draft, target) = self.begin()?;
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        match self.existing {
            Existing::Refuse => draft.persist_noclobber(target)?,
            _ if !cfg!(target_os = "linux") && target.exists() => {
                return overwrite(&target, bytes, draft);
            }
            Existing::Replace | Existing::Edit => draft.persist(target)?,
        };
        Ok(())
    }

    /// Whether it is a pipe or a device, which has no contents to lose.
    fn is_stream(&self) -> bool {
        let is_special = |facts: Metadata| !facts.is_file() && !facts.is_dir();
        self.existing == Existing::Replace && self.path.metadata().is_ok_and(is_special)
    }

    /// An empty draft, and the path that it is to take. A link stays a link.
    fn begin(&self) -> io::Result<(NamedTempFile, PathBuf)> {
        if self.existing == Existing::Refuse && self.path.symlink_metadata().is_ok() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        let chain = std::iter::successors(Some(std::path::absolute(self.path)?), follow);
        let target = chain.take(MOST_LINKS).last().unwrap_or_default();
        let old = match target.metadata() {
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            old => old.ok(),
        };
        let folder = target.parent().unwrap_or(&target);
        let draft = tempfile::Builder::new()
            .prefix(".daedal-")
            .make_in(folder, |path| fs::File::create_new(path))?;
        if let Some(old) = old {
            if give_to_owner(draft.as_file(), &old).is_err() && self.existing == Existing::Edit {
                return Err(io::Error::other("its owner or its group would change"));
            }
            draft.as_file().set_permissions(old.permissions())?;
            #[cfg(target_os = "linux")]
            copy_attributes(&target, draft.as_file())?;
        }
        Ok((draft, target))
    }

    fn report(&self, error: &io::Error) -> Report {
        let path = self.path.display();
        let (message, help) = match error.kind() {
            io::ErrorKind::AlreadyExists => {
                (format!("`{path}` already exists"), "choose another name")
            }
            io::ErrorKind::WriteZero => (
                format!("cannot finish writing `{path}`: {}", reason(error)),
                "check the file before you use it",
            ),
            _ => (
                format!("cannot write `{path}`: {}", reason(error)),
                "nothing has changed; check the file and its folder",
            ),
        };
        Report::file(io::ErrorKind::Other, message).with_help(help)
    }
}

/// Gives a draft the extended attributes of the file that it replaces. Those of the system hold its
/// access control list, so they must all be kept, and the draft must have no others.
#[cfg(target_os = "linux")]
fn copy_attributes(old: &Path, draft: &fs::File) -> io::Result<()> {
    use xattr::FileExt;
    let or_none = |names: io::Result<xattr::XAttrs>| match names {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Vec::new()),
        names => names.map(Vec::from_iter),
    };
    for name in [or_none(xattr::list(old))?, or_none(draft.list_xattr())?].concat() {
        let copied = xattr::get(old, &name).and_then(|value| match value {
            _ if draft.get_xattr(&name)? == value => Ok(()),
            Some(value) => draft.set_xattr(&name, &value),
            None => draft.remove_xattr(&name),
        });
        if copied.is_err() && name.as_encoded_bytes().starts_with(b"system.") {
            return Err(io::Error::other("its access control list would change"));
        }
    }
    Ok(())
}

/// Where an access control list cannot be copied, the file is written over, which keeps it. The
/// draft holds the whole contents until that is done.
fn overwrite(target: &Path, bytes: &[u8], draft: NamedTempFile) -> io::Result<()> {
    let mut file = fs::File::options().write(true).open(target)?;
    let written = (file.write_all(bytes))
        .and_then(|()| file.set_len(bytes.len() as u64))
        .and_then(|()| file.sync_all());
    written.or_else(|error| {
        let (_, kept) = draft.keep()?;
        let (cause, kept) = (reason(&error), kept.display());
        let message = format!("{cause}; its whole contents are in `{kept}`");
        Err(io::Error::new(io::ErrorKind::WriteZero, message))
    })
}

#[cfg(unix)]
fn give_to_owner(file: &fs::File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let new = file.metadata()?;
    // Few may give a file away, but its group can usually be kept.
    if new.gid() != old.gid() {
        fchown(file, None, Some(old.gid()))?;
    }
    if new.uid() != old.uid() {
        fchown(file, Some(old.uid()), None)?;
    }
    Ok(())
}

#[cfg(not(unix))]
fn give_to_owner(_: &fs::File, _: &Metadata) -> io::Result<()> {
    Ok(())
}
