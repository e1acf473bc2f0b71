//! Reads a puzzle and its levels from files, and picks out the levels asked for.

use super::console::Console;
use super::flags::Subject;
use super::paths::{open_puzzle, read_argument};
use super::{Abort, Run};
use crate::diagnostic::{Diagnostic, Sources, Span, nearest, plural, quoted};
use crate::files::{self, find_import};
use crate::lang::check;
use crate::lang::input::{self, Collection, Levels};
use crate::limits;
use crate::model::level::Level;
use crate::model::rules::{Rules, Term};
use crate::model::state;
use crate::reference::Instance;
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::sync::Arc;

/// A checked puzzle and its levels.
pub(super) struct Loaded {
    pub rules: Arc<Rules>,
    pub sources: Sources,
    /// Every level of the input, or the mistakes that spoil it.
    pub entries: Collection,
    /// The indices of those that were read together: all, unless they come from a pipe.
    pub batch: Range<usize>,
    /// The indices of those asked for.
    pub chosen: Vec<usize>,
    /// Mistakes in the input that belong to no level. They come after all the levels.
    pub errors: Vec<Diagnostic>,
}

/// A checked puzzle, and the texts of its input.
pub(super) struct Prepared {
    pub rules: Arc<Rules>,
    pub sources: Sources,
    pub settings: Vec<(usize, Term)>,
    pub texts: Vec<Span>,
}

/// The place and the message of each mistake that some level has been given.
pub(super) type Reported = FxHashSet<(Option<Span>, String)>;

impl Prepared {
    /// Adds a file to the input.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>, console: &mut Console) -> Run {
        let file = self.sources.add(name, bytes, limits::INPUT_BYTES);
        let file = file.map_err(|error| console.abort(&error, &self.sources))?;
        self.texts.push(self.sources.whole(file));
        Ok(())
    }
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
        let prepared = self.prepare(&self.inputs, console)?;
        self.read(prepared, console)
    }

    /// Checks the puzzle, and takes in the files at `paths`.
    pub(super) fn prepare(&self, paths: &[String], console: &mut Console) -> Run<Prepared> {
        let mut sources = Sources::default();
        console.deny_warnings |= self.deny_warnings;
        if files::ledger::is_open() && self.inputs.iter().any(|input| input == "-") {
            return Err(Abort::Usage(
                "`--watch` cannot read standard input again; name a file".into(),
            ));
        }
        let file = open_puzzle(&self.puzzle).map_err(|error| console.abort(&error, &sources))?;
        let checked = check::check(file, &find_import, &mut sources);
        checked
            .diagnostics
            .iter()
            .for_each(|diagnostic| console.report(diagnostic, &sources));
        let is_denied = console.deny_warnings && !checked.diagnostics.is_empty();
        let rules = Arc::new(
            checked
                .rules
                .filter(|_| !is_denied)
                .ok_or(Abort::Reported)?,
        );
        let settings = self
            .set
            .iter()
            .map(|setting| parse_setting(&rules, setting))
            .collect::<Run<Vec<_>>>()?;
        let mut prepared = Prepared {
            rules,
            sources,
            settings,
            texts: Vec::new(),
        };
        for path in paths {
            let (name, bytes) = read_argument(path, limits::INPUT_BYTES)
                .map_err(|error| console.abort(&error, &prepared.sources))?;
            prepared.add(name, bytes, console)?;
        }
        if !self.inputs.is_empty() && prepared.rules.format.is_none() && !prepared.rules.has_grid()
        {
            return Err(Abort::Usage(
                "this puzzle has no tiles and no `input` block, so it reads no input".into(),
            ));
        }
        Ok(prepared)
    }

    /// Reads all the levels, and picks out those asked for.
    pub(super) fn read(&self, prepared: Prepared, console: &mut Console) -> Run<Loaded> {
        let Prepared {
            rules,
            sources,
            settings,
            texts,
        } = prepared;
        let mut levels = match texts[..] {
            [] => input::written(&rules, &settings, &sources),
            _ => input::read(&rules, &settings, &sources, &texts),
        };
        let chosen = self.choose(&levels)?;
        for (id, _) in settings.iter().filter(|_| self.inputs.is_empty()) {
            let sets_it = |&&index: &&usize| {
                rules.levels[index]
                    .settings
                    .iter()
                    .any(|(other, _)| other == id)
            };
            if let count @ 1.. = chosen.iter().filter(sets_it).count() {
                let (name, levels) = (&rules.constants[*id].name, plural(count, "level"));
                console.remark(&format!(
                    "note: `with {name}` wins over `--set {name}` in {levels}\n"
                ));
            }
        }
        let mut loaded = Loaded {
            rules,
            sources,
            batch: 0..levels.entries.len(),
            errors: levels.take_reports(),
            entries: levels.entries,
            chosen,
        };
        loaded.report_each_once(&mut Reported::default());
        Ok(loaded)
    }

    fn choose(&self, levels: &Levels) -> Run<Vec<usize>> {
        let count = levels.entries.len();
        let mut wanted = vec![self.level.is_empty(); count];
        for choice in &self.level {
            let ranges: Option<Vec<Range<usize>>> = choice.split(',').map(level_range).collect();
            let are_all_there = ranges
                .as_ref()
                .is_some_and(|ranges| ranges.iter().all(|range| range.start < count));
            let named = levels.entries.names().filter(|(_, name)| name == choice);
            let named: Vec<usize> = named.map(|(index, _)| index).collect();
            // The author of a puzzle file chose its names; a title in an input may look like numbers by chance.
            if !named.is_empty() && (self.inputs.is_empty() || !are_all_there) {
                named.into_iter().for_each(|index| wanted[index] = true);
                continue;
            }
            // A level may lie beyond a mistake in the input, which will be reported.
            let may_be_unread = levels.errors.iter().any(Diagnostic::is_error);
            let Some(ranges) = ranges.filter(|_| are_all_there || may_be_unread) else {
                let hint = match nearest(choice, levels.entries.names().map(|(_, name)| name)) {
                    Some(name) => format!("; did you mean {}?", quoted(name)),
                    None => format!(" among {}", plural(count, "level")),
                };
                return Err(Abort::Usage(format!(
                    "there is no level {}{hint}",
                    quoted(choice)
                )));
            };
            for range in ranges {
                wanted[range.start.min(count)..range.end.min(count)].fill(true);
            }
        }
        let (index, shards) = self.shard.unwrap_or((1, 1));
        Ok((0..count)
            .filter(|&level| wanted[level])
            .skip(index - 1)
            .step_by(shards)
            .collect())
    }
}

/// The indices that `3`, `2-5` or `4-` stands for.
fn level_range(text: &str) -> Option<Range<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let start = first.trim().parse::<usize>().ok()?.checked_sub(1)?;
    let end = if last.is_empty() {
        usize::MAX
    } else {
        last.trim().parse().ok()?
    };
    (start < end).then_some(start..end)
}

impl Loaded {
    /// A puzzle whose levels have yet to arrive.
    pub fn empty(rules: Arc<Rules>, sources: Sources) -> Self {
        Self {
            rules,
            sources,
            entries: Collection::default(),
            batch: 0..0,
            chosen: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// The sound levels among those chosen.
    pub fn levels(&self) -> impl Iterator<Item = Level> {
        self.chosen
            .iter()
            .flat_map(|&index| self.entries.get(index))
    }

    /// Leaves a mistake that spoils many levels with only the first chosen one.
    pub fn report_each_once(&mut self, reported: &mut Reported) {
        for (index, errors) in self.entries.mistakes_mut(self.batch.start) {
            if self.chosen.binary_search(&index).is_ok() {
                errors.retain(|error| reported.insert((error.span(), error.message.clone())));
            }
        }
    }

    /// Applies the rules to one level.
    pub fn instance(&self, index: usize) -> Result<Arc<Instance>, Vec<Diagnostic>> {
        self.set_up(self.entries.get(index)?)
    }

    pub fn set_up(&self, level: Level) -> Result<Arc<Instance>, Vec<Diagnostic>> {
        let instance =
            Instance::new(Arc::clone(&self.rules), level).map_err(|error| vec![error])?;
        state::slot_layout(&instance).map_err(|error| vec![error])?;
        Ok(Arc::new(instance))
    }

    pub fn report(&self, diagnostics: &[Diagnostic], console: &mut Console) {
        diagnostics
            .iter()
            .for_each(|diagnostic| console.report(diagnostic, &self.sources));
    }

    /// Fails if a command that needs levels was given none.
    pub fn require_levels(&self, subject: &Subject) -> Run {
        match self.entries.is_empty() && subject.inputs.is_empty() {
            true => Err(Abort::Usage(
                "this puzzle has no `level` of its own; add one, or name an input file (`-` is standard input)".into(),
            )),
            false => Ok(()),
        }
    }
}

fn parse_setting(rules: &Rules, setting: &str) -> Run<(usize, Term)> {
    let (name, value) = setting.split_once('=').ok_or(Abort::Usage(format!(
        "`--set` takes NAME=VALUE, not {}",
        quoted(setting)
    )))?;
    check::check_setting(rules, name, value)
        .map_err(|complaint| Abort::Usage(format!("`--set`: {complaint}")))
}
