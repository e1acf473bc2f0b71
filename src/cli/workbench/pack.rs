//! `generate --append`: adds levels to a puzzle file or an input file.

use crate::files::{self, Destination, Existing, find_import};
use daedal::wording::plural;
use daedal::{Collection, Design, Error, File, Grid, Puzzle, Report};
use std::io::ErrorKind;
use std::path::Path;

/// A file of levels. It is a puzzle if its name ends in `.puzzle`, and otherwise an input.
pub(super) struct Pack<'a> {
    path: &'a Path,
    puzzle: &'a Puzzle,
}

impl<'a> Pack<'a> {
    /// Finds out now, before any long work, whether the file is sound and can be written.
    pub fn open(path: &'a Path, puzzle: &'a Puzzle) -> Result<Self, Error> {
        let pack = Self { path, puzzle };
        pack.destination().check()?;
        pack.grids(&pack.read()?)?;
        Ok(pack)
    }

    /// Adds those of the levels that it lacks, if they are then read back as they are. Says what it did.
    pub fn append(&self, designs: &[Design]) -> Result<String, Error> {
        // It is read again, since it may have been saved during the search.
        let mut bytes = self.read()?;
        let mut grids = self.grids(&bytes)?;
        let had = grids.len();
        let line_end = if bytes.windows(2).any(|pair| pair == b"\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        for design in designs {
            let grid = self
                .puzzle
                .level(&design.grid())
                .map_or(Some(design.grid()), |level| level.grid());
            if grids.contains(&grid) {
                continue;
            }
            let gap = match bytes.last() {
                None => "",
                Some(b'\n') => "\n",
                Some(_) => "\n\n",
            };
            let text = match self.is_puzzle() {
                true => format!("{gap}{design}"),
                false => format!("{gap}{}", design.grid()),
            };
            bytes.extend(text.replace('\n', line_end).bytes());
            grids.push(grid);
        }
        let path = self.path.display();
        if grids.len() == had {
            return Ok(format!("{path} has these levels already\n"));
        } else if self.grids(&bytes).ok().as_ref() != Some(&grids) {
            let message = format!("cannot append to `{path}`: the levels would not be read back");
            let help = "nothing has changed; an input must be bare grids in UTF-8, and a puzzle file must have these rules";
            return Err(Report::file(ErrorKind::InvalidData, message)
                .with_help(help)
                .into());
        }
        self.destination().write(&bytes)?;
        Ok(format!(
            "added {} to {path}\n",
            plural(grids.len() - had, "level")
        ))
    }

    fn is_puzzle(&self) -> bool {
        self.path
            .extension()
            .is_some_and(|extension| extension == "puzzle")
    }

    fn destination(&self) -> Destination<'a> {
        Destination {
            path: self.path,
            existing: Existing::Edit,
        }
    }

    /// An input that is not there yet is empty.
    fn read(&self) -> Result<Vec<u8>, Report> {
        match files::read_file(self.path, Collection::MOST_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound && !self.is_puzzle() => {
                Ok(Vec::new())
            }
            read => {
                read.map_err(|error| files::unreadable(&self.path.display().to_string(), &error))
            }
        }
    }

    /// The grid of each level that the file would have with these contents.
    fn grids(&self, bytes: &[u8]) -> Result<Vec<Option<Grid>>, Error> {
        let name = self.path.display().to_string();
        let levels = if self.is_puzzle() {
            let file = File {
                name,
                identity: files::identity(self.path),
                bytes: bytes.into(),
            };
            Puzzle::from_file(file, &find_import)?.levels()
        } else if bytes.trim_ascii().is_empty() {
            Vec::new()
        } else {
            self.puzzle.read(&name, bytes)
        };
        levels.into_iter().map(|level| Ok(level?.grid())).collect()
    }
}
