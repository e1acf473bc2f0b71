//! The names that an `input` block gives values to, and the fields of `read`.

use super::tuple::Part;
use crate::diagnostic::{Code, Span, quoted};
use crate::lang::check::resolve::scope::{Local, Meaning, Pending, Phase, Progress, Role};
use crate::lang::check::{Checked, Checker, Reported};
use crate::lang::syntax::tree::{self, ExprKind, InputKind, InputStep, Name, Sort};
use crate::model::rules::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// What an `input` block reads.
#[derive(Default)]
pub struct Fields<'a> {
    /// The words that stand alone as a field, where each should be a type.
    pub bare_words: Vec<&'a str>,
    /// The names that it gives values to, until they are declared.
    pub undeclared: Vec<(&'a Name, Pending<'a>, Span)>,
    /// Whether it keeps words, so that symbols may be words.
    pub has_words: bool,
    /// The names that have indices.
    pub arrays: FxHashSet<&'a str>,
    /// The parts of every list of tuples, by name.
    pub parts: FxHashMap<&'a str, Part<'a>>,
}

/// A name that `let` or `add` gives its first value.
#[derive(Clone, Copy)]
pub struct Computed<'a> {
    pub name: &'a Name,
    pub value: &'a tree::Expr,
    /// The value is added to a list.
    pub is_added: bool,
    /// The outermost step that the value is in.
    pub outermost: &'a InputStep,
}

impl<'a> Checker<'a> {
    /// Collects the names that the steps give values to. One name may get them in several places.
    pub fn collect_fields(&mut self, steps: &'a [InputStep]) {
        for step in steps {
            self.collect_step(step, step);
        }
    }

    fn collect_step(&mut self, step: &'a InputStep, outermost: &'a InputStep) {
        match &step.kind {
            // An empty list has no type, so that is left to what is added.
            InputKind::Let(_, value) if matches!(&value.kind, ExprKind::List(members) if members.is_empty()) =>
                {}
            InputKind::Gather(value, name) | InputKind::Let(name, value) => {
                let is_added = matches!(step.kind, InputKind::Gather(..));
                let computed = Computed {
                    name,
                    value,
                    is_added,
                    outermost,
                };
                self.fields
                    .undeclared
                    .push((name, Pending::Computed(computed), step.span));
            }
            InputKind::GatherTuple(parts, list) => self.collect_tuple(parts, list, step, outermost),
            InputKind::LetArray(name, axes, value) => {
                let computed = Computed {
                    name,
                    value,
                    is_added: false,
                    outermost,
                };
                self.fields.arrays.insert(&name.text);
                self.fields
                    .undeclared
                    .push((name, Pending::Array(computed, axes), step.span));
            }
            InputKind::Read { fields, .. } => {
                for field in fields {
                    if let tree::Field::Value {
                        name: None, kind, ..
                    } = field
                        && let ExprKind::Name(word) = &kind.kind
                    {
                        self.fields.bare_words.push(word);
                    }
                    if let tree::Field::Value {
                        name: Some(name),
                        many,
                        count,
                        kind,
                        span,
                    } = field
                    {
                        self.fields.has_words |=
                            matches!(&kind.kind, ExprKind::Name(kind) if kind == "word");
                        self.usage.fields.push(name.text.clone());
                        let is_list = *many || count.is_some();
                        self.fields.undeclared.push((
                            name,
                            Pending::Field {
                                name,
                                kind,
                                is_list,
                            },
                            *span,
                        ));
                    }
                }
            }
            _ => step
                .inner()
                .for_each(|inner| self.collect_step(inner, outermost)),
        }
    }

    /// Enters the collected fields. A field with the name of a `param` overrides it.
    pub fn declare_fields(&mut self) {
        for (name, pending, span) in std::mem::take(&mut self.fields.undeclared) {
            if !self
                .names
                .ids
                .get(name.text.as_str())
                .is_some_and(|&id| self.names.sort(id).is_given())
            {
                self.declare(name, Sort::Read, span, Progress::Pending(pending));
            }
        }
    }

    /// The type of a computed name, and whether it is a list.
    pub fn computed_type(&mut self, computed: Computed) -> Checked<(Type, bool)> {
        let span = computed.value.span;
        let term = self.within(Phase::Grid, super::PLACE, |checker| {
            checker.foresee_loops(computed);
            checker.term(computed.value)
        })?;
        match term {
            Term::Value(_, of) if of != Type::Nothing => Ok((of, computed.is_added)),
            Term::Set(_, of) if of != Type::Nothing => Ok((of, true)),
            other => self.mismatch(&other, span, "a value or a list of values"),
        }
    }

    /// Foresees the binders of each `for` that a computed value is in.
    pub fn foresee_loops(&mut self, computed: Computed) {
        let holds_it = |step: &&InputStep| step.span.range().contains(&computed.value.span.start());
        for step in
            std::iter::successors(Some(computed.outermost), |step| step.inner().find(holds_it))
        {
            if let InputKind::For(binders, _) = &step.kind {
                for (name, set) in &binders.bound {
                    let of = self.set(set).map(|(_, of)| of);
                    self.foresee(name, of);
                }
            }
        }
    }

    /// Brings a local into scope for its type alone. It is bound when its step is checked.
    pub fn foresee(&mut self, name: &Name, of: Checked<Type>) {
        self.locals.push(Local {
            name: name.text.clone(),
            id: 0,
            of,
            role: Role::Fixed,
            entry: None,
        });
    }

    /// The constant that a step gives a value to.
    pub fn input_target(&mut self, name: &Name) -> Checked<usize> {
        let is_binder = self.local(&name.text, name.span).is_some();
        let meaning = match self.names.ids.get(name.text.as_str()) {
            _ if is_binder => None,
            Some(&id) => Some(self.mention(id, name.span)?),
            None => {
                let known = self.names.with_sort(Sort::is_given);
                let help = format!(
                    "give it a first value, as in `let {} = 0`, or `add` to it",
                    name.text
                );
                return self.unknown_among("name", &name.text, name.span, &known, &help);
            }
        };
        match meaning {
            Some(Meaning::Array(_)) => {
                let help = format!("give it one element at a time, as in `{}[i] = x`", name.text);
                self.wrong_type("a plain name", "an array", name.span, &help)
            }
            Some(Meaning::Constant(_)) if self.fields.parts.values().any(|part| part.list == name.text) => {
                let help = "add to it with all of its parts, as in `add (a, b) to pairs`";
                self.wrong_type("a plain name", "a list of tuples", name.span, help)
            }
            Some(Meaning::Constant(id)) => Ok(id),
            // That it is declared twice has been reported.
            Some(_)
                if self
                    .diagnostics
                    .iter()
                    .any(|error| error.span() == Some(name.span)) =>
            {
                Err(Reported)
            }
            _ => self.error(
                Code::NotAssignable,
                format!("`input` cannot change {}", quoted(&name.text)),
                name.span,
                if is_binder {
                    "this is set by its `for`"
                } else {
                    "this belongs to the rules"
                },
                "give the value a name of its own, with `let`; a variable can start from that, as in `var n: 0..9 = first_n`",
            ),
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

    pub fn is_letters(&self, kind: &tree::Expr) -> bool {
        matches!(&kind.kind, ExprKind::Name(name) if name == "letters" && !self.is_declared(name))
    }

    fn is_hexadecimal(&self, kind: &tree::Expr) -> bool {
        matches!(&kind.kind, ExprKind::Name(name) if name == "hex" && !self.is_declared(name))
    }

    pub fn field_type(&mut self, kind: &tree::Expr) -> Checked<Type> {
        if self.is_hexadecimal(kind) {
            return Ok(Type::Int);
        } else if self.is_letters(kind) || matches!(self.skipped(kind), Some(FieldKind::Word)) {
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
        if let ExprKind::Symbol(symbol) = kind.kind {
            let help = format!("text that must be there goes in double quotes: \"{symbol}\"");
            return self.wrong_type("a type", "a symbol", kind.span, &help);
        } else if self.is_array_type(kind) {
            let help = "write `n of int` for a list of known length, `rows * columns of int` for a table as one list, or `many int` for the rest of the line";
            return self.wrong_type("a type", "an element of one", kind.span, help);
        }
        if let ExprKind::Name(name) = &kind.kind
            && !self.is_declared(name)
            && !crate::lang::check::expression::builtin::is_built_in(name)
        {
            let built_in = [
                "int",
                "hex",
                "decimal",
                "symbol",
                "word",
                "letters",
                "line",
                "direction",
                "bool",
            ]
            .map(str::to_owned);
            let known = [
                &built_in[..],
                &self
                    .names
                    .with_sort(|sort| matches!(sort, Sort::Enum | Sort::Def | Sort::Param)),
            ]
            .concat();
            return self.unknown_among(
                "type",
                name,
                kind.span,
                &known,
                "write `read n: int`, with a type after each name; the types are `int`, `decimal`, `symbol`, `word`, `letters`, `direction`, an enum and a range",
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

    pub fn field(&mut self, field: &tree::Field, is_followed: bool) -> Checked<Field> {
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
        let is_letters = self.is_letters(written);
        if is_letters && (many || count.is_some()) {
            let help = "lists do not nest; read each in a loop, as in `repeat n { read w: letters; add w to all; add w.size to sizes }`";
            return self.wrong_type("the type of one value", "a list", written.span, help);
        }
        let quantity = match count {
            None if is_letters => Quantity::RestOfWord,
            Some(count) => Quantity::Exactly(self.value(count, Type::Int)?),
            None if many => Quantity::RestOfLine { is_followed },
            None => Quantity::One,
        };
        let given = name
            .as_ref()
            .map(|name| self.input_target(name))
            .transpose()?;
        if let (Some(kind), None) = (self.skipped(written), given) {
            return Ok(Field {
                kind,
                given,
                quantity,
                span,
            });
        }
        if let (None, ExprKind::Name(name)) = (given, &written.kind)
            && self.sort_of(name).is_some_and(Sort::is_given)
            && matches!(self.term(written)?, Term::Value(..))
        {
            let help = format!("each field has a type of its own: write `{name}: int`");
            return self.wrong_type("a field", "only a name", written.span, &help);
        }
        let of = self.field_type(written)?;
        let is_open = matches!(&written.kind, ExprKind::Name(name) if !self.is_declared(name) && matches!(&**name, "int" | "hex" | "decimal" | "symbol"));
        let allowed = if is_open || is_letters || self.skipped(written).is_some() {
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
            kind: match self.skipped(written) {
                Some(kind) => kind,
                None if self.is_hexadecimal(written) => FieldKind::Hexadecimal,
                None => FieldKind::Value(of, allowed),
            },
            given,
            quantity,
            span,
        })
    }
}
