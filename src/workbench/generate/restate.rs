//! A level that was read from an input, written again as a `level` block.

use super::template::Template;
use crate::diagnostic::{Code, Diagnostic, Sources};
use crate::model::level::SymbolGrid;
use crate::present::draw::Sketch;
use crate::reference::{Instance, Machine};
use std::sync::Arc;

/// What follows `level` and its name in a block that plays and looks as `original` does. It sets
/// no value that only the output needs. Nothing if the puzzle's symbols cannot spell the grid.
pub(crate) fn restate(original: &Instance, sources: &Sources) -> Option<String> {
    let rules = &original.rules;
    // A grid with no symbols is the one that the puzzle declares.
    let grid = Some(SymbolGrid::of(rules, &original.level)?);
    let grid = (grid.filter(|grid| grid.ink().next().is_some())).unwrap_or_default();
    let (level, sources) = (&original.level, sources.clone());
    let (mut template, _) =
        Template::of(Arc::clone(rules), sources, level, Some(grid.clone())).ok()?;
    let instance = loop {
        let instance = Instance::new(Arc::clone(rules), template.read(&grid)?);
        match instance.and_then(rehearse) {
            Ok(instance) => break instance,
            Err(error) if template.supply(&error) => {}
            Err(_) => return None,
        }
    };
    let mut text = template.with_clause(&instance);
    // A block drops a blank margin. That is harmless unless some value counts cells from its edge.
    let is_faithful = match instance.board().size == original.board().size {
        true => instance.start == original.start,
        false => text.is_empty() && !grid.symbols.is_empty(),
    };
    if !is_faithful {
        return None;
    }
    if !grid.symbols.is_empty() {
        let rows = grid.rows(rules.grid.spaced);
        let lines: String = rows.iter().map(|row| format!("  {row}\n")).collect();
        text += &format!(" \"\"\"\n{lines}\"\"\"");
    }
    Some(text)
}

/// Draws the start and labels the moves, which fails if they need a value that is not set.
fn rehearse(instance: Instance) -> Result<Instance, Diagnostic> {
    if let Some(fault) = Sketch::new(&instance).view(&instance.start).fault {
        return Err(fault);
    }
    let mut machine = Machine::new(&instance);
    machine.load(&instance.start);
    let mut faults = (0..instance.actions.len()).filter_map(|action| machine.label(action).err());
    match faults.find(|fault| fault.code == Code::MissingValue) {
        Some(fault) => Err(fault),
        None => Ok(instance),
    }
}
