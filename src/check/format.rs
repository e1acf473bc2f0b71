//! The `input` block.

use super::scope::{Meaning, Pending, Phase, Progress};
use super::{Checked, Checker, Reported, every};
use crate::diagnostic::{Code, Span, quoted};
use crate::rules::*;
use crate::syntax::tree::{self, ExprKind, InputKind, InputStep, Sort, SymbolRange};

impl<'a> Checker<'a> {
    /// Declares the names that `read` gives values to. One name may be read in several places.
    pub(super) fn collect_fields(&mut self, steps: &'a [InputStep]) {
        for step in steps {
            match &step.kind {
                InputKind::Repeat { body, .. } => self.collect_fields(body),
                InputKind::If(_, then, otherwise) => [then, otherwise]
                    .into_iter()
                    .for_each(|body| self.collect_fields(body)),
                InputKind::Gather(member, name) => {
                    self.field_declarations
                        .push((name, Pending::Gathered(name, member), step.span))
                }
                InputKind::Read { fields, .. } => {
                    for field in fields {
                        let tree::Field::Value {
                            name: Some(name),
                            many,
                            count,
                            kind,
                            span,
                        } = field
                        else {
                            continue;
                        };
                        self.reads_words |=
                            matches!(&kind.kind, ExprKind::Name(kind) if kind == "word");
                        self.field_declarations.push((
                            name,
                            Pending::Field {
                                name,
                                kind,
                                is_list: *many || count.is_some(),
                            },
                            *span,
                        ));
                    }
                }
                _ => {}
            }
        }
    }

    /// Enters the collected fields. A field with the name of a `param` overrides it.
    pub(super) fn declare_fields(&mut self) {
        for (name, pending, span) in std::mem::take(&mut self.field_declarations) {
            if !self
                .names
                .get(name.text.as_str())
                .is_some_and(|&id| self.global_sort(id).is_given())
            {
                self.declare(name, Sort::Read, span, Progress::Pending(pending));
            }
        }
    }

    fn skipped(&self, kind: &tree::Expr) -> Option<FieldKind> {
        match &kind.kind {
            ExprKind::Name(name) if name == "word" && !self.is_declared(name) => {
                Some(FieldKind::Word)
            }
            ExprKind::Name(name) if name == "line" && !self.is_declared(name) => {
                Some(FieldKind::Line)
            }
            _ => None,
        }
    }

    pub(super) fn field_type(&mut self, kind: &tree::Expr) -> Checked<Type> {
        if let Some(FieldKind::Word) = self.skipped(kind) {
            return Ok(Type::Symbol);
        } else if self.skipped(kind).is_some() {
            let help = "leave out the name to skip it, or keep it as a list with `many word` or `many symbol`";
            return self.error(
                Code::WrongType,
                "a whole line of the input cannot be kept".into(),
                kind.span,
                "this can only be skipped",
                help,
            );
        }
        if let ExprKind::Name(name) = &kind.kind
            && !self.is_declared(name)
            && !super::builtin::is_built_in(name)
        {
            let built_in = [
                "int",
                "decimal",
                "symbol",
                "word",
                "line",
                "direction",
                "bool",
            ]
            .map(str::to_owned);
            let known = [
                &built_in[..],
                &self.names_where(|sort| matches!(sort, Sort::Enum | Sort::Def | Sort::Param)),
            ]
            .concat();
            return self.unknown_among(
                "type",
                name,
                kind.span,
                &known,
                "write `read n: int`; the types are `int`, `decimal`, `symbol`, an enum and a range",
            );
        }
        match self.type_of(kind)? {
            of @ (Type::Cell | Type::Piece(_) | Type::Nothing) => {
                let help = "read its coordinates as numbers, and write `cell(x, y)` in the rules";
                self.wrong_type(
                    "something that can be read",
                    &self.describe_set(of),
                    kind.span,
                    help,
                )
            }
            of => Ok(of),
        }
    }

    pub(super) fn format(&mut self, steps: &[InputStep], head: Span) -> Checked<Format> {
        let (ignores, rest): (Vec<_>, Vec<_>) = steps
            .iter()
            .partition(|step| matches!(step.kind, InputKind::Ignore { .. }));
        let ignored = every(ignores.into_iter().map(|step| {
            let InputKind::Ignore { unless, pattern } = &step.kind else { return Err(Reported) };
            regex_lite::Regex::new(&pattern.text).map(|regex| (regex, *unless)).or_else(|error| {
                let help = "write a regular expression, such as \"^;\" for lines that begin with a semicolon";
                self.error(
                    Code::BadLiteral,
                    "this is not a valid pattern".into(),
                    pattern.span,
                    &error.to_string(),
                    help,
                )
            })
        }));
        let steps = self.within(Phase::Input, "an input format", |checker| {
            checker.steps(rest)
        })?;
        if !self.doubtful.is_empty() {
            // The step that seems to be missing may be on a broken line.
            return Err(Reported);
        } else if !any_step(&steps, |reading| matches!(reading, Reading::Level)) {
            let help = "write `level grid`, or `level` once all that it needs has been read";
            return self.error(
                Code::Incomplete,
                "this input format never makes a level".into(),
                head,
                "no `level` in it",
                help,
            );
        }
        if self.rules.has_grid()
            && self.rules.grid.size.is_empty()
            && !any_step(&steps, |reading| matches!(reading, Reading::Grid(_)))
        {
            let help = "write `level grid`, or `grid` before `level`";
            return self.error(
                Code::Incomplete,
                "this input format never reads a grid".into(),
                head,
                "no `grid` in it",
                help,
            );
        }
        Ok(Format {
            ignored: ignored?,
            steps,
            span: Some(head),
        })
    }

    fn steps<'s>(
        &mut self,
        steps: impl IntoIterator<Item = &'s InputStep>,
    ) -> Checked<Vec<FormatStep>> {
        every(steps.into_iter().map(|step| {
            Ok(FormatStep {
                reading: self.reading(step)?,
                span: Some(step.span),
            })
        }))
    }

    fn reading(&mut self, step: &InputStep) -> Checked<Reading> {
        let axes = if self.rules.grid.layered { 3 } else { 2 };
        let whole = |checker: &mut Self, number: &Option<tree::Expr>| {
            number
                .as_ref()
                .map(|number| checker.value(number, Type::Int))
                .transpose()
        };
        Ok(match &step.kind {
            InputKind::Ignore { .. } => {
                let (message, help) = (
                    "`ignore` applies to the whole input".into(),
                    "move it out to the top of `input`",
                );
                return self.error(
                    Code::Misplaced,
                    message,
                    step.span,
                    "not allowed inside a block",
                    help,
                );
            }
            InputKind::Read { optional, fields } => Reading::Fields {
                optional: *optional,
                fields: every(fields.iter().map(|field| self.field(field)))?,
            },
            InputKind::Repeat {
                count,
                until,
                by_line,
                body,
            } => {
                let (count, body) = (whole(self, count), self.steps(body));
                Reading::Repeat {
                    count: count?,
                    until: until.as_ref().map(|until| until.text.clone()),
                    by_line: *by_line,
                    body: body?,
                }
            }
            InputKind::Grid { .. } | InputKind::Put(..) if !self.rules.has_grid() => {
                if !self.doubtful.is_empty() {
                    return Err(Reported);
                }
                let help = "declare what the grid is made of, as in `tile floor '.'`";
                return self.error(
                    Code::Incomplete,
                    "this puzzle has no tiles".into(),
                    step.span,
                    "so it has no grid",
                    help,
                );
            }
            InputKind::Grid {
                extents,
                flat,
                fill,
            } => {
                let mut checked =
                    every(extents.iter().map(|extent| whole(self, extent)))?.into_iter();
                let sized = extents.len() == axes && extents.iter().all(Option::is_some);
                if (*flat || fill.is_some()) && !sized
                    || !extents.is_empty() && extents.len() != axes
                {
                    let help = "write `grid W by H`, or `grid W by H by D` after `grid 3d`; `flat` and `of` cannot take `any`";
                    return self.error(
                        Code::WrongArguments,
                        format!("this grid needs {axes} sizes"),
                        step.span,
                        "its sizes do not fit",
                        help,
                    );
                }
                let fill = fill
                    .as_ref()
                    .map(|fill| self.known_symbol(fill))
                    .transpose()?;
                Reading::Grid(GridFormat {
                    extents: std::array::from_fn(|_| checked.next().flatten()),
                    flat: *flat,
                    fill,
                })
            }
            InputKind::Put(symbol, place) => {
                let place = self.arguments(
                    "put",
                    "coordinate",
                    &[Type::Int; 3][..axes],
                    &place.iter().collect::<Vec<_>>(),
                    step.span,
                );
                Reading::Put(self.known_symbol(symbol)?, place?)
            }
            InputKind::If(test, then, otherwise) => {
                let (test, then, otherwise) = (
                    self.condition(test),
                    self.steps(then),
                    self.steps(otherwise),
                );
                Reading::If(test?, then?, otherwise?)
            }
            InputKind::Gather(member, name) => {
                let Meaning::Constant(id) =
                    self.mention(self.names[name.text.as_str()], name.span)?
                else {
                    return Err(Reported);
                };
                let Constant { of, is_list, .. } = self.rules.constants[id];
                if !is_list {
                    return self.wrong_type(
                        "a list",
                        &self.describe(of),
                        name.span,
                        "give the list a name of its own",
                    );
                }
                Reading::Gather(self.value(member, of)?, id)
            }
            InputKind::Level => Reading::Level,
        })
    }

    fn known_symbol(&mut self, written: &SymbolRange) -> Checked<Value> {
        let symbol = symbol_value(written.first);
        match self.rules.spelling(symbol) {
            Some(_) => Ok(symbol),
            None if !self.doubtful.is_empty() || !self.diagnostics.is_empty() => Err(Reported),
            None => {
                let message = format!(
                    "no tile or piece is written {}",
                    quoted(&symbol_text(symbol))
                );
                self.error(
                    Code::UnknownSymbol,
                    message,
                    written.span,
                    "unknown symbol",
                    "use the symbol of a tile or a piece",
                )
            }
        }
    }

    fn field(&mut self, field: &tree::Field) -> Checked<Field> {
        let (name, many, count, written, span) = match field {
            tree::Field::Literal(text) => {
                return Ok(Field {
                    kind: FieldKind::Literal(text.text.clone()),
                    given: None,
                    quantity: Quantity::One,
                    span: text.span,
                });
            }
            tree::Field::Value {
                name,
                many,
                count,
                kind,
                span,
            } => (name, *many, count, kind, *span),
        };
        let quantity = match count {
            Some(count) => Quantity::Exactly(self.value(count, Type::Int)?),
            None if many => Quantity::RestOfLine,
            None => Quantity::One,
        };
        let given = name.as_ref().map(|name| {
            match self.mention(self.names[name.text.as_str()], name.span)? {
                Meaning::Constant(id) => Ok(id),
                _ => Err(Reported),
            }
        });
        let given = given.transpose()?;
        if let (Some(kind), None) = (self.skipped(written), given) {
            return Ok(Field {
                kind,
                given,
                quantity,
                span,
            });
        }
        let of = self.field_type(written)?;
        let is_open = matches!(&written.kind, ExprKind::Name(name) if !self.is_declared(name) && matches!(&**name, "int" | "decimal" | "symbol"));
        let allowed = if is_open || self.skipped(written).is_some() {
            None
        } else {
            Some(self.set(written)?.0)
        };
        let is_list = !matches!(quantity, Quantity::One);
        if let Some(first) = given
            .map(|id| &self.rules.constants[id])
            .filter(|first| (first.of, first.is_list) != (of, is_list))
        {
            let describe = |of, is_list| {
                if is_list {
                    self.describe_set(of)
                } else {
                    self.describe(of)
                }
            };
            let (wanted, found) = (describe(first.of, first.is_list), describe(of, is_list));
            return self.wrong_type(
                &wanted,
                &found,
                span,
                "a name has one type, wherever it is read",
            );
        }
        Ok(Field {
            kind: self
                .skipped(written)
                .unwrap_or(FieldKind::Value(of, allowed)),
            given,
            quantity,
            span,
        })
    }
}
