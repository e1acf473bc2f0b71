//! Reads a puzzle and its levels from files.

use super::console::Console;
use super::flags::{Subject, unlimited};
use super::paths::{lines_of, open_puzzle, read_argument};
use super::{Abort, Run};
use crate::files::{self, find_import};
use daedal::wording::{plural, quoted};
use daedal::{Collection, Puzzle};
use std::ops::ControlFlow;

/// Some levels, and the indices of those that were asked for.
pub(super) struct Loaded {
    pub levels: Collection,
    pub chosen: Vec<usize>,
}

impl Subject {
    /// All of a puzzle file's own levels.
    pub fn file(path: &str) -> Self {
        Self {
            puzzle: path.into(),
            inputs: Vec::new(),
            set: Vec::new(),
            level: Vec::new(),
            shard: None,
            deny_warnings: false,
        }
    }

    /// Reads everything, and reports what is wrong with the puzzle itself.
    pub fn load(&self, console: &mut Console) -> Run<Loaded> {
        let puzzle = self.puzzle(console)?;
        // The time limit is for each level, and the process's own measure holds reading to its memory.
        let levels = puzzle.collect(read_inputs(&self.inputs, console)?, &unlimited());
        let chosen = self.choose(&levels)?;
        for (name, _) in self
            .set
            .iter()
            .filter_map(|setting| setting.split_once('='))
        {
            let overriding = chosen
                .iter()
                .filter(|&&index| levels.overrides(index, name.trim()));
            if let count @ 1.. = overriding.count() {
                let levels = plural(count, "level");
                console.remark(&format!(
                    "note: `with {name}` wins over `--set {name}` in {levels}\n"
                ));
            }
        }
        Ok(Loaded { levels, chosen })
    }

    /// Gives `work` each level of the last input as soon as it has been read.
    pub fn stream(
        &self,
        console: &mut Console,
        mut work: impl FnMut(&Loaded, &mut Console) -> Run,
    ) -> Run {
        let Some((path, earlier)) = self.inputs.split_last() else {
            return Err(Abort::Usage(
                "`--stream` needs an input; `-` is standard input".into(),
            ));
        };
        let (puzzle, earlier) = (self.puzzle(console)?, read_inputs(earlier, console)?);
        let (name, lines) = lines_of(path).map_err(|error| console.abort(error))?;
        let ((shard, shards), mut result) = (self.shard.unwrap_or((1, 1)), Ok(()));
        puzzle.stream(earlier, name, lines, |levels| {
            let chosen = levels
                .indices()
                .filter(|index| index % shards == shard - 1)
                .collect();
            result = work(&Loaded { levels, chosen }, console);
            match result {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        });
        result
    }

    /// Checks the puzzle, and sets its parameters.
    fn puzzle(&self, console: &mut Console) -> Run<Puzzle> {
        console.deny_warnings |= self.deny_warnings;
        if files::ledger::is_open() && self.inputs.iter().any(|input| input == "-") {
            return Err(Abort::Usage(
                "`--watch` cannot read standard input again; name a file".into(),
            ));
        }
        let file = open_puzzle(&self.puzzle).map_err(|error| console.abort(error))?;
        let mut puzzle =
            Puzzle::from_file(file, &find_import).map_err(|error| console.abort(error))?;
        console.report_all(puzzle.warnings());
        if console.deny_warnings && !puzzle.warnings().is_empty() {
            return Err(Abort::Reported);
        }
        for setting in &self.set {
            let malformed =
                || Abort::Usage(format!("`--set` takes NAME=VALUE, not {}", quoted(setting)));
            let (name, value) = setting.split_once('=').ok_or_else(malformed)?;
            (puzzle.set(name, value)).map_err(|error| {
                Abort::Usage(format!("`--set`: {}", error.reports()[0].message()))
            })?;
        }
        if !self.inputs.is_empty() && !puzzle.reads_input() {
            return Err(Abort::Usage(
                "this puzzle has no tiles and no `input` block, so it reads no input".into(),
            ));
        }
        Ok(puzzle)
    }
}

/// The name and the contents of each input.
fn read_inputs(paths: &[String], console: &mut Console) -> Run<Vec<(String, Vec<u8>)>> {
    let read = |path: &String| {
        let (name, bytes) =
            read_argument(path, Collection::MOST_BYTES).map_err(|error| console.abort(error))?;
        Ok((name.into(), bytes))
    };
    paths.iter().map(read).collect()
}

impl Loaded {
    /// Fails if a command that needs levels was given none.
    pub fn require_levels(&self, subject: &Subject) -> Run {
        match self.levels.indices().is_empty() && subject.inputs.is_empty() {
            true => Err(Abort::Usage(
                "this puzzle has no `level` of its own; add one, or name an input file (`-` is standard input)".into(),
            )),
            false => Ok(()),
        }
    }
}
