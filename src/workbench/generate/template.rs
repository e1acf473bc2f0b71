//! All of a `level` block but its grid.

use crate::diagnostic::{Code, Diagnostic, Sources, Span, printable};
use crate::lang::input;
use crate::limits;
use crate::model::level::{Datum, Level, SymbolGrid};
use crate::model::rules::*;
use crate::reference::Instance;
use std::sync::Arc;

/// Rules and the settings of one level, to which any grid can be put.
pub(super) struct Template {
    pub rules: Arc<Rules>,
    pub sources: Sources,
    /// The value of each constant in the original level.
    constants: Vec<Option<Datum>>,
    /// The constants that the block sets with `with`.
    settings: Vec<(usize, Term)>,
}

/// Reads a grid as the text of a `level` block, which is added to `sources`.
pub(crate) fn read_grid(
    rules: &Arc<Rules>,
    settings: &[(usize, Term)],
    grid: &SymbolGrid,
    sources: &mut Sources,
) -> Result<Level, Vec<Diagnostic>> {
    let text = grid.rows(rules.grid.spaced).join("\n");
    let file = sources.add("<grid>", text.into(), limits::INPUT_BYTES);
    let whole = sources.whole(file.map_err(|error| vec![error])?);
    let has_text = !grid.symbols.is_empty();
    let block = WrittenLevel {
        name: None,
        span: if has_text {
            whole.part(0, 0)
        } else {
            rules.span
        },
        extent: whole,
        settings: Vec::new(),
        text: has_text.then_some(whole),
        through_input: false,
        claims: Vec::new(),
    };
    input::written_level(rules, settings, sources, 1, &block)
}

impl Template {
    /// A template and a grid that give `original` again.
    pub fn new(
        rules: Arc<Rules>,
        sources: Sources,
        original: &Level,
    ) -> Result<(Self, SymbolGrid), Diagnostic> {
        if !rules.has_grid() {
            let help = "levels are made by changing a grid; to vary this one, try its parameters with `--set`";
            return Err(refusal(
                original,
                "this puzzle has no tiles, so its levels have no grid to change",
                help,
            ));
        }
        let grid = SymbolGrid::of(&rules, original);
        Self::of(rules, sources, original, grid)
    }

    /// The same for any level, given its grid if that can be spelt. An empty one is left unwritten.
    pub fn of(
        rules: Arc<Rules>,
        sources: Sources,
        original: &Level,
        grid: Option<SymbolGrid>,
    ) -> Result<(Self, SymbolGrid), Diagnostic> {
        let unwritable = || {
            let help = "give every tile a symbol, and each piece one for each tile that it starts on; a row cannot hold three `\"` together";
            refusal(
                original,
                "this level cannot be drawn in the puzzle's symbols",
                help,
            )
        };
        let grid = grid.ok_or_else(unwritable)?;
        let mut template = Self {
            rules,
            sources,
            constants: original.constants.clone(),
            settings: Vec::new(),
        };
        let rules = Arc::clone(&template.rules);
        let is_needed =
            |id| rules.dynamics.constants.contains(&id) || rules.goal_needs.constants.contains(&id);
        for id in (0..rules.constants.len())
            .filter(|&id| rules.constants[id].default.is_some() || is_needed(id))
        {
            template.set(id);
        }
        // A parameter need not be set to what its default would give.
        for id in (0..rules.constants.len()).filter(|&id| rules.constants[id].default.is_some()) {
            template.settings.retain(|&(other, _)| other != id);
            if template
                .read(&grid)
                .is_none_or(|level| level.constants[id] != original.constants[id])
            {
                template.set(id);
            }
        }
        let shapes = |level: &Level| -> Vec<_> {
            level
                .pieces
                .iter()
                .map(|piece| (piece.kind, piece.limbs.clone()))
                .collect()
        };
        let again = template
            .read(&grid)
            .filter(|level| shapes(level) == shapes(original));
        let again = again.and_then(|level| SymbolGrid::of(&rules, &level));
        let again = again
            .filter(|again| again.ink().eq(grid.ink()))
            .ok_or_else(unwritable)?;
        Ok((template, again))
    }

    /// Sets a constant to its original value. Says whether that changed anything.
    fn set(&mut self, id: usize) -> bool {
        let (of, span) = (self.rules.constants[id].of, Span::default());
        let one = |&value: &Value| Set {
            op: SetOp::One(Expr::constant(value, span)),
            span,
        };
        let term = match &self.constants[id] {
            _ if self.settings.iter().any(|&(other, _)| other == id) => return false,
            None => return false,
            Some(Datum::One(value)) => Term::Value(Expr::constant(*value, span), of),
            Some(Datum::Many(values)) => Term::Set(
                Set {
                    op: SetOp::Join(values.iter().map(one).collect()),
                    span,
                },
                of,
            ),
        };
        self.settings.push((id, term));
        self.settings.sort_by_key(|&(id, _)| id);
        true
    }

    /// If `error` is the lack of a value that the original level has, sets it and says so.
    pub fn supply(&mut self, error: &Diagnostic) -> bool {
        let is_cited =
            |constant: &Constant| error.labels.iter().any(|label| label.span == constant.span);
        let missing = self.rules.constants.iter().position(is_cited);
        error.code == Code::MissingValue && missing.is_some_and(|id| self.set(id))
    }

    /// Nothing if the grid is not that of a level. Its spans must not be shown, as its text is not kept.
    pub fn read(&self, grid: &SymbolGrid) -> Option<Level> {
        // Three quotes would end the block, and a control character is not printed as it is.
        let is_writable = |row: &String| !row.contains("\"\"\"") && printable(row) == *row;
        let rows = grid.rows(self.rules.grid.spaced);
        rows.iter().all(is_writable).then_some(())?;
        read_grid(&self.rules, &self.settings, grid, &mut self.sources.clone()).ok()
    }

    /// The block's `with` clause, with a blank before it; empty if it has none.
    pub fn with_clause(&self, instance: &Instance) -> String {
        let setting = |&(id, _): &(usize, Term)| {
            let Constant { name, of, .. } = &self.rules.constants[id];
            let literal = |&value: &Value| literal(instance, value, *of);
            Some(match self.constants[id].as_ref()? {
                Datum::One(value) => format!("{name} = {}", literal(value)),
                Datum::Many(values) => format!(
                    "{name} = [{}]",
                    values.iter().map(literal).collect::<Vec<_>>().join(", ")
                ),
            })
        };
        let settings: Vec<String> = self.settings.iter().filter_map(setting).collect();
        match settings.is_empty() {
            true => String::new(),
            false => format!(" with {}", settings.join(", ")),
        }
    }
}

fn refusal(level: &Level, message: &str, help: &str) -> Diagnostic {
    Diagnostic::new(Code::NothingToChange, message)
        .label(level.span, "in this level")
        .help(help)
}

/// A level's name as it is written after `level`, with a blank before it; empty if it has none.
pub(crate) fn name_clause(level: &Level) -> String {
    if level.name == level.number.to_string() {
        return String::new();
    }
    let mut name = level.name.clone();
    for special in ["\\", "\"", "{"] {
        name = name.replace(special, &format!("\\{special}"));
    }
    format!(" \"{}\"", name.replace('\n', "\\n"))
}

/// A value as it is written in a puzzle.
fn literal(instance: &Instance, value: Value, of: Type) -> String {
    match of {
        _ if value == NONE => "none".into(),
        Type::Symbol => match symbol_character(value) {
            Some(special @ ('\'' | '\\')) => format!("'\\{special}'"),
            Some(character) => format!("'{character}'"),
            None if symbol_number(value).is_some() => symbol_text(value),
            None => format!("'{}'", symbol_text(value)),
        },
        Type::Direction => match COMPASS.iter().find(|&&(.., offset)| offset == value) {
            Some((name, ..)) => (*name).into(),
            None => instance.show(value, Type::Cell, &[]).replace(',', ", "),
        },
        _ => instance.show(value, of, &[]).replace(',', ", "),
    }
}
