//! Reads a puzzle and its levels from files, and picks out the levels asked for.

use super::console::Console;
use super::flags::Subject;
use super::paths::{open_puzzle, read_argument};
use super::{Abort, Run};
use crate::diagnostic::{Diagnostic, Sources, nearest, plural, quoted};
use crate::files::{self, find_import};
use crate::input::{self, Levels};
use crate::level::Level;
use crate::reference::Instance;
use crate::rules::{Rules, Term};
use crate::{check, limits, state};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A checked puzzle and its levels.
pub(super) struct Loaded {
    pub rules: Arc<Rules>,
    pub sources: Sources,
    /// Every level of the input, or the mistakes that spoil it.
    pub entries: Vec<Result<Level, Vec<Diagnostic>>>,
    /// The indices of those asked for.
    pub chosen: Vec<usize>,
    /// Mistakes in the input that belong to no level. They come after all the levels.
    pub errors: Vec<Diagnostic>,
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
        let mut sources = Sources::default();
        self.load_into(&mut sources, console)
            .map(|(rules, levels, chosen)| Loaded {
                rules,
                sources,
                entries: levels.entries,
                chosen,
                errors: levels.errors,
            })
    }

    fn load_into(
        &self,
        sources: &mut Sources,
        console: &mut Console,
    ) -> Run<(Arc<Rules>, Levels, Vec<usize>)> {
        console.deny_warnings |= self.deny_warnings;
        if files::ledger::is_open() && self.inputs.iter().any(|input| input == "-") {
            return Err(Abort::Usage(
                "`--watch` cannot read standard input again; name a file".into(),
            ));
        }
        let file = open_puzzle(&self.puzzle).map_err(|error| console.abort(&error, sources))?;
        let checked = check::check(file, &find_import, sources);
        checked
            .diagnostics
            .iter()
            .for_each(|diagnostic| console.report(diagnostic, sources));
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
        let mut texts = Vec::new();
        for path in &self.inputs {
            let file = read_argument(path, limits::INPUT_BYTES)
                .and_then(|(name, bytes)| sources.add(name, bytes, limits::INPUT_BYTES));
            texts.push(
                file.map(|file| sources.whole(file))
                    .map_err(|error| console.abort(&error, sources))?,
            );
        }
        let mut levels = match self.inputs[..] {
            [] => input::written(&rules, &settings, sources),
            _ if rules.format.is_none() && !rules.has_grid() => {
                return Err(Abort::Usage(
                    "this puzzle has no tiles and no `input` block, so it reads no input".into(),
                ));
            }
            _ => input::read(&rules, &settings, sources, &texts),
        };
        let chosen = self.choose(&rules, &levels)?;
        // A mistake that spoils many levels is reported with the first of them.
        let mut reported = FxHashSet::default();
        for &index in &chosen {
            if let Err(errors) = &mut levels.entries[index] {
                errors.retain(|error| reported.insert((error.span(), error.message.clone())));
            }
        }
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
        Ok((rules, levels, chosen))
    }

    fn choose(&self, rules: &Rules, levels: &Levels) -> Run<Vec<usize>> {
        let count = levels.entries.len();
        let names: Vec<Option<&str>> = rules
            .levels
            .iter()
            .filter(|_| self.inputs.is_empty())
            .map(|level| level.name.as_deref())
            .collect();
        let mut wanted = vec![self.level.is_empty(); count];
        for choice in &self.level {
            if let Some(index) = names.iter().position(|name| *name == Some(choice)) {
                wanted[index] = true;
                continue;
            }
            for part in choice.split(',') {
                let (first, last) = part.split_once('-').unwrap_or((part, part));
                let last = if last.is_empty() {
                    Ok(usize::MAX)
                } else {
                    last.trim().parse()
                };
                match (first.trim().parse::<usize>(), last) {
                    (Ok(first), Ok(last)) if (1..=last.min(count)).contains(&first) => {
                        wanted[first - 1..last.min(count)].fill(true)
                    }
                    // The level may lie beyond a mistake in the input, which will be reported.
                    (Ok(_), Ok(_)) if !levels.errors.is_empty() => {}
                    _ => {
                        let near = nearest(choice, names.iter().flatten().copied())
                            .map(|name| format!("; did you mean `{name}`?"));
                        let hint = near.unwrap_or(format!(" among {}", plural(count, "level")));
                        return Err(Abort::Usage(format!(
                            "there is no level {}{hint}",
                            quoted(choice)
                        )));
                    }
                }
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

impl Loaded {
    /// Applies the rules to one level.
    pub fn instance(&self, index: usize) -> Result<Arc<Instance>, Vec<Diagnostic>> {
        let instance = Instance::new(Arc::clone(&self.rules), self.entries[index].clone()?)
            .map_err(|error| vec![error])?;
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
