//! Warnings of what is declared to no purpose.

use crate::diagnostic::{Code, Diagnostic, Sources, nearest, quoted};
use crate::lang::check::resolve::names::Names;
use crate::lang::check::resolve::scope::{Meaning, Progress};
use crate::lang::check::{Entry, Usage};
use crate::lang::syntax::tree::Sort;
use crate::model::rules::*;
use rustc_hash::FxHashSet;

pub fn globals(rules: &Rules, names: &Names, usage: &Usage) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    // A plain tile that no rule names is the floor, but a puzzle needs only one floor.
    let is_drawn = |tile: usize| rules.tiles[tile].symbol != NONE;
    let mut has_floor = rules
        .spellings
        .iter()
        .any(|spelling| spelling.piece.is_some() && is_drawn(spelling.tile));
    for global in &names.globals {
        let Progress::Done(Ok(meaning)) = &global.progress else {
            continue;
        };
        let entry = &names.index.entries[global.entry];
        let name = quoted(&entry.name);
        let noun = match entry.sort {
            Sort::Def => "definition",
            Sort::Var => "variable",
            Sort::Param => "parameter",
            Sort::Read => "name",
            sort => sort.words(),
        };
        let unused = |help: &str| {
            Diagnostic::new(Code::Unused, format!("the {noun} {name} is never used"))
                .label(entry.declared, "declared here")
                .help(help)
        };
        warnings.push(match meaning {
                Meaning::Variable(id) if global.is_read && !global.is_written => {
                    let variable = &rules.variables[*id];
                    // A `def` in place of a snapshot would follow the state.
if variable.is_clock || usage.snapshots.contains(id) {
                        continue;
                    }
                    Diagnostic::new(Code::NeverSet, format!("{name} is read but never set"))
                        .label(entry.declared, "this keeps its first value for ever")
                        .help("set it in a move or a hook; for a fixed value, use `param` or `def`")
                }
                Meaning::Counter(_) if global.is_written => continue,
                Meaning::Counter(_) if entry.sort == Sort::Event => {
                    Diagnostic::new(Code::NeverSet, format!("the event {name} is never noted"))
                        .label(entry.declared, "this never happens")
                        .help(format!("write `note {}` in a move or a hook", entry.name))
                }
                Meaning::Counter(_) if global.is_read => {
                    Diagnostic::new(Code::NeverSet, format!("{name} is read but never added to"))
                        .label(entry.declared, "this is always 0")
                        .help(format!("write `{} += 1` in a move or a hook", entry.name))
                }
                _ if global.is_read => continue,
                Meaning::Counter(_) => unused("add to it and `minimize` or print it, or delete it"),
                Meaning::Tile(id) => {
                    let tile = &rules.tiles[*id];
                    let is_drawn = tile.look.color.is_some() || tile.look.shape.is_some();
                    let acts = tile.solid || !tile.phases.is_empty() || tile.has_hook() || is_drawn || usage.reads_symbols;
                    // Rules can reach a tile through `.arrow` or `.number` without naming it.
                    let speaks = symbol_arrow(tile.symbol) != 0 || symbol_number(tile.symbol).is_some();
                    if acts || speaks || !std::mem::replace(&mut has_floor, true) {
                        continue;
                    }
                    unused(
                        "it acts as plain floor; name it in a rule, give it a hook, or delete it and add any symbol to the floor's",
                    )
                }
                Meaning::Variable(_) if global.is_written => unused("it is set, but no rule or output reads it"),
                Meaning::Constant(id) if rules.constants[*id].default.is_none() => match meant_name(entry, names, usage) {
                Some(meant) => unused("use it, or delete it").suggest(entry.declared, Some(meant)),
                None => continue,
            },
                Meaning::Enum(id)
                    if rules.enums[*id]
                        .members
                        .iter()
                        .any(|member| names.globals[names.ids[member.as_str()]].is_read) =>
                {
                    continue;
                }
                Meaning::Literal(..) | Meaning::Kind(_) | Meaning::Array(_) => continue,
                _ => unused("use it, or delete it"),
            });
    }
    warnings
}

/// The name that an unused one in `input` was most likely meant to set. A field may be named only to
/// say what it is, and two fields often have like names, so neither of those counts.
fn meant_name<'n>(unused: &Entry, names: &'n Names, usage: &Usage) -> Option<&'n str> {
    let is_field = |entry: &Entry| usage.fields.contains(&entry.name);
    let entries = (0..names.globals.len()).map(|id| names.entry(id));
    let others =
        entries.filter(|entry| entry.sort.is_given() && !(is_field(entry) && is_field(unused)));
    nearest(&unused.name, others.map(|entry| entry.name.as_str()))
        .filter(|_| unused.sort == Sort::Read && unused.name.len() >= 5)
}

pub fn locals(names: &Names, usage: &Usage) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let mentioned: FxHashSet<usize> = names
        .index
        .mentions
        .iter()
        .map(|(_, entry)| *entry)
        .collect();
    for entry in usage
        .purposeful
        .iter()
        .filter(|entry| !mentioned.contains(entry))
    {
        let Entry { name, declared, .. } = &names.index.entries[*entry];
        if !name.starts_with('_') {
            let warning = Diagnostic::new(Code::Unused, format!("{} is never used", quoted(name)));
            let help = "use it or delete it; if this is meant, begin its name with `_`";
            warnings.push(warning.label(*declared, "declared here").help(help));
        }
    }
    warnings
}

/// The sprites that nothing is named after, and that no text names.
pub fn sprites(rules: &Rules, usage: &Usage, sources: &Sources) -> Vec<Diagnostic> {
    let tiles = rules.tiles.iter().map(|tile| tile.name.as_str());
    let kinds = rules.kinds.iter().map(|kind| kind.name.as_str());
    let variables = rules
        .variables
        .iter()
        .map(|variable| variable.name.as_str());
    let things: Vec<&str> = tiles.chain(kinds).chain(variables).collect();
    let is_used = |name: &str| {
        let text = format!("\"{name}\"");
        things.contains(&name) || sources.iter().any(|source| source.text.contains(&text))
    };
    let has_no_sprite = |thing: &&str| !rules.appearance.sprites.contains_key(*thing);
    let declared = usage.sprites.iter();
    declared
        .filter(|(name, span)| span.file == rules.span.file && !is_used(name))
        .map(|(name, span)| {
            let near = nearest(name, things.iter().copied().filter(has_no_sprite));
            Diagnostic::new(
                Code::Unused,
                format!("the sprite {} is never used", quoted(name)),
            )
            .label(*span, "declared here")
            .help(format!(
                "name it after a tile or a piece, or write `shape \"{name}\"`"
            ))
            .suggest(*span, near)
        })
        .collect()
}
