//! The steps of an `input` block.

pub mod array;
mod directive;
pub mod field;
mod tuple;

use super::resolve::scope::Phase;
use super::{Checked, Checker, Reported, every};
use crate::diagnostic::{Code, Span, quoted};
use crate::lang::syntax::tree::{self, InputKind, InputStep, Name, Operator};
use crate::model::rules::*;

pub const PLACE: &str = "an input format";

impl Checker<'_> {
    pub fn format(&mut self, written: &[InputStep], head: Span) -> Checked<Format> {
        let is_step = |step: &&InputStep| !matches!(step.kind, InputKind::Directive(_));
        let steps = self.within(Phase::Grid, PLACE, |checker| {
            checker.steps(written.iter().filter(is_step))
        });
        let is_whole = steps.is_ok();
        let mut format = Format {
            steps: steps.unwrap_or_default(),
            span: Some(head),
            ..Format::default()
        };
        let directives = every(written.iter().map(|step| match &step.kind {
            InputKind::Directive(directive) => self.directive(directive, step.span, &mut format),
            _ => Ok(()),
        }));
        // A step that seems to be missing may be on a broken line.
        if !is_whole || !self.names.doubtful.is_empty() {
            return Err(Reported);
        }
        if !makes_levels(&format.steps) {
            return self.error(
                Code::Incomplete,
                "this input format never makes a level".into(),
                head,
                "no `level` in it",
                "write `level grid`, or `level` once all that it needs has been read",
            );
        }
        let needs_squares = |reading: &Reading| match reading {
            Reading::Grid(grid) => grid.flat || grid.fill.is_some(),
            other => matches!(other, Reading::Put(..) | Reading::RepeatGrid(_)),
        };
        let repeats = |reading: &Reading| matches!(reading, Reading::RepeatGrid(_));
        let grid = &self.rules.grid;
        if grid.hex && any_step(&format.steps, needs_squares)
            || grid.edges && any_step(&format.steps, repeats)
        {
            let message = "this format builds a grid that can only be drawn".into();
            let help =
                "`repeat grid` needs a plain grid, and `flat`, `of` and `put` need square cells";
            return self.error(Code::Misplaced, message, head, "in this format", help);
        }
        let needs_grid = self.rules.has_grid()
            && self.rules.grid.size.is_empty()
            && !self.may_have_lost_declarations();
        if needs_grid && !any_step(&format.steps, |reading| matches!(reading, Reading::Grid(_))) {
            return self.error(
                Code::Incomplete,
                "this input format never reads a grid".into(),
                head,
                "no `grid` in it",
                "write `level grid`, or `grid` before `level`",
            );
        }
        directives.map(|_| format)
    }

    fn steps<'s>(
        &mut self,
        steps: impl IntoIterator<Item = &'s InputStep>,
    ) -> Checked<Vec<FormatStep>> {
        let steps = every(steps.into_iter().map(|step| {
            let outer = std::mem::take(&mut self.context.reached);
            let readings = self.scoped(|checker| checker.readings(step));
            let reached = std::mem::replace(&mut self.context.reached, outer);
            Ok(readings?.into_iter().map(move |reading| FormatStep {
                reading,
                sees_grid: reached >= Phase::Grid,
                span: Some(step.span),
            }))
        }));
        Ok(steps?.into_iter().flatten().collect())
    }

    /// What a step is spelled out as. All but arrays and tuples take one reading.
    fn readings(&mut self, step: &InputStep) -> Checked<Vec<Reading>> {
        Ok(vec![match &step.kind {
            InputKind::GatherTuple(parts, list) => return self.gather_tuple(parts, list),
            InputKind::LetArray(name, axes, value) => return self.fill_array(name, axes, value),
            InputKind::Store(name, indices, operator, value) => {
                self.store_element(name, indices, *operator, value)?
            }
            InputKind::Directive(_) => {
                return self.error(
                    Code::Misplaced,
                    "this applies to the whole input".into(),
                    step.span,
                    "not allowed inside a block",
                    "move it out to the top of `input`",
                );
            }
            InputKind::Read { optional, fields } => Reading::Fields {
                optional: *optional,
                fields: every(
                    (1..)
                        .zip(fields)
                        .map(|(count, field)| self.field(field, count < fields.len())),
                )?,
            },
            InputKind::Repeat {
                count,
                until,
                by_line,
                body,
            } => {
                let count = self.whole_number(count.as_ref());
                let body = self.steps(body);
                Reading::Repeat {
                    count: count?,
                    until: until.as_ref().map(|until| until.text.clone()),
                    by_line: *by_line,
                    body: body?,
                }
            }
            InputKind::For(binders, body) => self.input_loop(binders, body, step.span)?,
            InputKind::Grid {
                extents,
                flat,
                fill,
            } => Reading::Grid(self.grid_format(extents, *flat, fill.as_ref(), step.span)?),
            InputKind::RepeatGrid(counts) => {
                self.needs_tiles(step.span)?;
                Reading::RepeatGrid(self.for_each_axis(
                    "repeat grid",
                    "count",
                    counts,
                    step.span,
                )?)
            }
            InputKind::Put(symbol, place) => {
                self.needs_tiles(step.span)?;
                let place = self.for_each_axis("put", "coordinate", place, step.span);
                Reading::Put(self.cell_symbol(symbol)?, place?)
            }
            InputKind::If(test, then, otherwise) => {
                let test = self.condition(test);
                let then = self.steps(then);
                let otherwise = self.steps(otherwise);
                Reading::If(test?, then?, otherwise?)
            }
            InputKind::Gather(value, name) => self.gather(value, name)?,
            InputKind::Let(name, value) => {
                let (id, term) = self.input_assignment(name, None, value)?;
                Reading::Let(id, term)
            }
            InputKind::Assign(name, operator, value) => {
                let (id, term) = self.input_assignment(name, *operator, value)?;
                Reading::Assign(id, term)
            }
            InputKind::Level => Reading::Level,
        }])
    }

    fn whole_number(&mut self, written: Option<&tree::Expr>) -> Checked<Option<Expr>> {
        written
            .map(|number| self.value(number, Type::Int))
            .transpose()
    }

    fn axes(&self) -> usize {
        if self.rules.grid.layered { 3 } else { 2 }
    }

    /// One whole number for each axis of the grid.
    fn for_each_axis(
        &mut self,
        step: &str,
        noun: &str,
        written: &[tree::Expr],
        span: Span,
    ) -> Checked<Vec<Expr>> {
        let written: Vec<_> = written.iter().collect();
        self.arguments(step, noun, &[Type::Int; 3][..self.axes()], &written, span)
    }

    pub fn needs_tiles(&mut self, span: Span) -> Checked<()> {
        if self.rules.has_grid() {
            return Ok(());
        } else if !self.names.doubtful.is_empty() {
            return Err(Reported);
        }
        self.error(
            Code::Incomplete,
            "this puzzle has no tiles".into(),
            span,
            "so it has no grid",
            "declare what the grid is made of, as in `tile floor '.'`",
        )
    }

    /// A `for`, as one loop for each binder, around an `if` for its filter.
    fn input_loop(
        &mut self,
        binders: &tree::Binders,
        body: &[InputStep],
        span: Span,
    ) -> Checked<Reading> {
        let binders = self.binders(binders, false);
        let body = self.steps(body);
        let (Binders { mut bound, filter }, _) = binders?;
        let sees_grid = self.context.reached >= Phase::Grid;
        let block = |reading| {
            vec![FormatStep {
                reading,
                sees_grid,
                span: Some(span),
            }]
        };
        let mut body = body?;
        if let Some(filter) = filter {
            body = block(Reading::If(filter, body, Vec::new()));
        }
        for (local, set) in bound.drain(1..).rev() {
            body = block(Reading::For(local, set, body));
        }
        let (local, set) = bound.remove(0);
        Ok(Reading::For(local, set, body))
    }

    fn grid_format(
        &mut self,
        extents: &[Option<tree::Expr>],
        flat: bool,
        fill: Option<&tree::Expr>,
        span: Span,
    ) -> Checked<GridFormat> {
        self.needs_tiles(span)?;
        let mut checked = every(
            extents
                .iter()
                .map(|extent| self.whole_number(extent.as_ref())),
        )?
        .into_iter();
        let axes = self.axes();
        let fits = match flat || fill.is_some() {
            true => extents.len() == axes && extents.iter().all(Option::is_some),
            false => extents.len() == axes || extents.is_empty(),
        };
        if !fits {
            return self.error(
                Code::WrongArguments,
                format!("this grid needs {axes} sizes"),
                span,
                "its sizes do not fit",
                "write `grid W by H`, or `grid W by H by D` after `grid 3d`; `flat` and `of` cannot take `any`",
            );
        }
        Ok(GridFormat {
            extents: std::array::from_fn(|_| checked.next().flatten()),
            flat,
            fill: fill.map(|fill| self.cell_symbol(fill)).transpose()?,
        })
    }

    fn cell_symbol(&mut self, written: &tree::Expr) -> Checked<CellSymbol> {
        let (value, is_number) = match self.term(written)? {
            Term::Value(value, Type::Int) => (value, true),
            Term::Value(value, Type::Symbol) => (value, false),
            other => {
                let help = "write the symbol of a tile or a piece, as in `put '#' at x, y`";
                return self.wrong_type(
                    "a symbol",
                    &self.describe_term(&other),
                    written.span,
                    help,
                );
            }
        };
        if let (Op::Literal(symbol), false) = (&value.op, is_number) {
            self.known_symbol(*symbol, written.span)?;
        }
        Ok(CellSymbol { value, is_number })
    }

    pub fn known_symbol(&mut self, symbol: Value, span: Span) -> Checked<Value> {
        match self.rules.spelling(symbol) {
            Some(_) => Ok(symbol),
            None if !self.names.doubtful.is_empty() || !self.diagnostics.is_empty() => {
                Err(Reported)
            }
            None => self.error(
                Code::UnknownSymbol,
                format!(
                    "no tile or piece is written {}",
                    quoted(&symbol_text(symbol))
                ),
                span,
                "unknown symbol",
                "use the symbol of a tile or a piece",
            ),
        }
    }

    fn gather(&mut self, value: &tree::Expr, name: &Name) -> Checked<Reading> {
        let id = self.input_target(name)?;
        let Constant { of, is_list, .. } = self.rules.constants[id];
        if !is_list {
            let help = "give the list a name of its own; to add to a number, write `+=`";
            return self.wrong_type("a list", &self.describe(of), name.span, help);
        }
        let added = match self.term(value)? {
            Term::Set(set, from) => Term::Set(self.fit_set(set, from, of)?, of),
            term => Term::Value(self.fit(term, value.span, of)?, of),
        };
        Ok(Reading::Gather(added, id))
    }

    /// The constant that is set, and its new value.
    fn input_assignment(
        &mut self,
        name: &Name,
        operator: Option<Operator>,
        value: &tree::Expr,
    ) -> Checked<(usize, Term)> {
        let id = self.input_target(name)?;
        let Constant { of, is_list, .. } = self.rules.constants[id];
        let term = match operator {
            None if is_list => match &value.kind {
                tree::ExprKind::List(members) if members.is_empty() => Term::Set(
                    Set {
                        op: SetOp::Join(Vec::new()),
                        span: value.span,
                    },
                    of,
                ),
                _ => Term::Set(self.set_of(value, of)?, of),
            },
            None => Term::Value(self.value(value, of)?, of),
            Some(_) if is_list => {
                let help = format!("write `add … to {}`", name.text);
                return self.wrong_type("a number", &self.describe_set(of), name.span, &help);
            }
            Some(_) if !matches!(of, Type::Int | Type::Decimal) => {
                let help = format!("write `{} = …`", name.text);
                return self.wrong_type("a number", &self.describe(of), name.span, &help);
            }
            Some(operator) => {
                let function = if operator == Operator::Add {
                    Binary::Add
                } else {
                    Binary::Subtract
                };
                let operands = [Op::Constant(id).at(name.span), self.value(value, of)?];
                Term::Value(
                    Op::Binary(function, Box::new(operands)).at(name.span.to(value.span)),
                    of,
                )
            }
        };
        Ok((id, term))
    }
}
