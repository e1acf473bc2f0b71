//! Expressions other than operators and built-ins: names, calls, folds and text.

mod arithmetic;
pub mod attribute;
pub mod builtin;
mod choice;
mod coerce;
mod equality;
mod fold;
mod levels;
mod list;
mod mismatch;
mod operator;
mod operator_hints;
mod search;
mod states;
mod template;

use super::resolve::scope::{Meaning, Phase, Role, Signature};
use super::{Checked, Checker, Reported, every};
use crate::diagnostic::{Code, Span, nearest, plural, quoted};
use crate::lang::syntax::tree::{self, ExprKind, Name, Sort};
use crate::model::rules::*;
use builtin::is_built_in;
use operator_hints::missing_indices;

impl Checker<'_> {
    pub fn term(&mut self, written: &tree::Expr) -> Checked<Term> {
        self.scoped(|checker| checker.unscoped_term(written))
    }

    fn unscoped_term(&mut self, written: &tree::Expr) -> Checked<Term> {
        if let Some(term) = self.list_term(written) {
            return term;
        }
        let span = written.span;
        let constant = |value, of| Ok(Term::Value(Expr::constant(value, span), of));
        match &written.kind {
            ExprKind::Integer(value) => constant(*value, Type::Int),
            ExprKind::Decimal(value) => {
                self.rules.decimal_places = self.rules.decimal_places.max(decimal_places(*value));
                constant(*value, Type::Decimal)
            }
            ExprKind::Symbol(character) => constant(*character as Value, Type::Symbol),
            ExprKind::Bool(value) => constant(Value::from(*value), Type::Bool),
            ExprKind::None => constant(NONE, Type::Nothing),
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Template(fragments) => Ok(Term::Text(Text::Join(every(
                fragments.iter().map(|fragment| self.fragment(fragment)),
            )?))),
            ExprKind::List(items) => self.list(items, span),
            ExprKind::Map(binders, member) => {
                let checked = self.binders(binders, true);
                self.expect_use_in_list(binders, member);
                let term = self.term(member);
                let binders = Box::new(checked?.0);
                match term? {
                    Term::Value(member, of) => {
                        let op = SetOp::Map(binders, member);
                        Ok(Term::Set(Set { op, span }, of))
                    }
                    Term::Text(text) => Ok(Term::Text(Text::List(
                        Items::Each(binders, Box::new(text)),
                        " ",
                    ))),
                    set => self.mismatch(&set, member.span, "one value"),
                }
            }
            ExprKind::Word(word) => match word_symbol(word).filter(|_| self.fields.has_words) {
                Some(symbol) => constant(symbol, Type::Symbol),
                None => {
                    let help = format!(
                        "text to print goes in double quotes; for a value, list its letters, as in ['c', 'a', 't'], or declare it with `enum`; only a puzzle whose `input` reads a `word` has symbols of up to {LONGEST_WORD} letters"
                    );
                    self.error(
                        Code::BadLiteral,
                        "a symbol is one character".into(),
                        span,
                        "this has more",
                        &help,
                    )
                }
            },
            ExprKind::Not(operand) => Ok(Term::Value(
                Op::Not(Box::new(self.condition(operand)?)).at(span),
                Type::Bool,
            )),
            ExprKind::Negate(operand) => self.negation(operand, span),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            ExprKind::Member(subject, name) => self.member(subject, name, span),
            ExprKind::Index(subject, indices) => self.indexed(subject, indices, span),
            ExprKind::Call(name, arguments) => {
                self.call(name, &arguments.iter().collect::<Vec<_>>(), span)
            }
            ExprKind::If(parts) => {
                let [test, then, otherwise] = &**parts;
                let test = self.condition(test);
                let results = self.results([then, otherwise])?;
                self.choose_among(
                    (test?, Type::Bool),
                    vec![Expr::constant(1, span)],
                    results,
                    span,
                )
            }
            ExprKind::Match(subject, arms) => self.selection(subject, arms, span),
            ExprKind::Sort(binders, key) => self.sorting(binders, key, span),
            ExprKind::Search(search) => self.search(search, span),
            ExprKind::OverStates(over) => self.over_states(over, span),
            ExprKind::Computed(block) => self.computed(block, span),
            ExprKind::Fold(fold, binders, body) => self.fold(*fold, binders, body, span),
        }
    }

    pub fn name(&mut self, name: &str, span: Span) -> Checked<Term> {
        if let Some(local) = self.local(name, span) {
            if let Role::Choices(_) = local.role {
                let (message, help) = (
                    format!("{} has one value for each member of its set", quoted(name)),
                    format!("write `{name}[p]`"),
                );
                return self.error(
                    Code::WrongArguments,
                    message,
                    span,
                    "say which member",
                    &help,
                );
            }
            if local.role == Role::List {
                return self.list_members(&local, span);
            }
            if local.role == Role::Turn {
                return Ok(Term::Text(Text::Label(local.id)));
            }
            return Ok(Term::Value(Op::Local(local.id).at(span), local.of?));
        }
        let Some(meaning) = self.global(name, span) else {
            return self.built_in(name, span);
        };
        let value = |op: Op, of| Term::Value(op.at(span), of);
        let set = |op, of| Term::Set(Set { op, span }, of);
        let (phase, term) = match meaning? {
            Meaning::Literal(constant, of) => (Phase::Literal, value(Op::Literal(constant), of)),
            Meaning::Enum(id) => {
                let last = self.rules.enums[id].members.len() as Value - 1;
                (
                    Phase::Literal,
                    Term::Set(Set::numbers(0, last, span), Type::Enum(id)),
                )
            }
            Meaning::Tile(id) => {
                self.needs.tiles.insert(id);
                (
                    Phase::Grid,
                    Term::Set(self.tile_cells(id, span)?, Type::Cell),
                )
            }
            Meaning::Kind(id) if self.rules.kinds[id].many => {
                self.needs.lists_pieces = true;
                (
                    Phase::Level,
                    set(SetOp::Pieces(Some(id)), Type::Piece(Some(id))),
                )
            }
            // Which piece it is stays fixed, but to use it is nearly always to ask where it is.
            Meaning::Kind(id) => (Phase::State, value(Op::Single(id), Type::Piece(Some(id)))),
            Meaning::Constant(id) => {
                self.needs.constants.insert(id);
                let given = &self.rules.constants[id];
                let term = if given.is_list {
                    set(SetOp::Constant(id), given.of)
                } else {
                    value(Op::Constant(id), given.of)
                };
                (
                    if given.default.is_some() {
                        Phase::Parameter
                    } else {
                        Phase::Input
                    },
                    term,
                )
            }
            Meaning::Variable(id) => match self.variables[id].1.as_ref().ok_or(Reported)? {
                variable if variable.is_set => {
                    let of = variable.axes[0].2;
                    (Phase::State, set(SetOp::Variable(id), of))
                }
                _ => {
                    return self
                        .place(id, &[], span)
                        .map(|(place, of)| value(Op::Read(place), of));
                }
            },
            Meaning::Table(_) => return self.entry(name, span, &[], span),
            Meaning::Array(array) => return self.input_element(name, &array, &[], span),
            Meaning::Counter(id) => (Phase::Answer, self.total(id, span)),
            Meaning::Definition(_) | Meaning::Action(_) => {
                return self.call(
                    &Name {
                        text: name.into(),
                        span,
                    },
                    &[],
                    span,
                );
            }
        };
        self.uses(phase, name, span)?;
        Ok(term)
    }

    pub fn total(&self, counter: usize, span: Span) -> Term {
        let of = if self.rules.counters[counter].is_decimal {
            Type::Decimal
        } else {
            Type::Int
        };
        Term::Value(Op::Total(counter).at(span), of)
    }

    /// An element of a variable, and its type.
    pub fn place(
        &mut self,
        id: usize,
        indices: &[&tree::Expr],
        span: Span,
    ) -> Checked<(Place, Type)> {
        let variable = self.variables[id].1.as_ref().ok_or(Reported)?;
        let (name, of) = (variable.name.clone(), variable.of);
        let axes: Vec<Type> = variable.axes.iter().map(|(.., of)| *of).collect();
        self.uses(Phase::State, &name, span)?;
        let indices = self.arguments(&name, "index value", &axes, indices, span)?;
        Ok((
            Place {
                variable: id,
                indices,
            },
            of,
        ))
    }

    pub fn arguments(
        &mut self,
        name: &str,
        noun: &str,
        wanted: &[Type],
        given: &[&tree::Expr],
        span: Span,
    ) -> Checked<Vec<Expr>> {
        if wanted.len() != given.len() {
            let message = format!(
                "{} takes {}, but has {}",
                quoted(name),
                plural(wanted.len(), noun),
                given.len()
            );
            let types: Vec<String> = wanted.iter().map(|of| self.describe(*of)).collect();
            let help = if types.is_empty() && noun == "index value" {
                format!(
                    "write just `{name}`; for one value for each piece, declare it as `var {name}[robot]: …`"
                )
            } else if types.is_empty() {
                "leave them out".into()
            } else if noun == "index value" && given.len() < wanted.len() {
                missing_indices(name, given.len(), wanted.len())
            } else {
                format!("give it {}", types.join(", then "))
            };
            return self.error(Code::WrongArguments, message, span, "used here", &help);
        }
        every(
            given
                .iter()
                .zip(wanted)
                .map(|(written, of)| self.value(written, *of)),
        )
    }

    pub fn invoke(
        &mut self,
        name: &Name,
        signature: &Signature,
        arguments: &[&tree::Expr],
        span: Span,
    ) -> Checked<Call> {
        self.needs.absorb(&signature.needs);
        self.context.chain = self.context.chain.max(signature.chain);
        let arguments = self.arguments(
            &name.text,
            "argument",
            &signature.parameters,
            arguments,
            span,
        );
        self.uses(signature.phase, &name.text, name.span)?;
        Ok(Call {
            callee: signature.id,
            arguments: arguments?,
        })
    }

    pub fn call(&mut self, name: &Name, arguments: &[&tree::Expr], span: Span) -> Checked<Term> {
        // A variable named `distance` need not hide the function.
        let is_routine = |id: &usize| matches!(self.names.sort(*id), Sort::Def | Sort::Action);
        if !self.global_id(&name.text).as_ref().is_some_and(is_routine) {
            return self.function(name, arguments, span);
        }
        let Some(Meaning::Definition(signature)) =
            self.global(&name.text, name.span).transpose()?
        else {
            let message = format!("{} is an action, and has no value", quoted(&name.text));
            return self.error(
                Code::WrongType,
                message,
                span,
                "expected a value",
                "call it on a line of its own, with brackets",
            );
        };
        let call = self.invoke(name, &signature, arguments, span)?;
        Ok(match &self.rules.definitions[signature.id].body {
            Term::Value(_, of) => Term::Value(Op::Call(call).at(span), *of),
            Term::Set(_, of) => Term::Set(
                Set {
                    op: SetOp::Call(call),
                    span,
                },
                *of,
            ),
            Term::Text(_) => Term::Text(Text::Call(call)),
        })
    }

    fn indexed(
        &mut self,
        subject: &tree::Expr,
        indices: &[tree::Expr],
        span: Span,
    ) -> Checked<Term> {
        let indices: Vec<&tree::Expr> = indices.iter().collect();
        if let ExprKind::Name(name) = &subject.kind {
            if let Some(super::Local {
                role: Role::Choices(index),
                of,
                ..
            }) = self.local(name, subject.span)
            {
                let piece = self
                    .arguments(name, "index value", &[index], &indices, span)?
                    .remove(0);
                return Ok(Term::Value(
                    Op::Choice(Box::new(piece), index).at(span),
                    of?,
                ));
            }
            match self.sort_of(name) {
                Some(Sort::Var) => return self.element(name, subject.span, &indices, span),
                Some(Sort::Table) => return self.entry(name, subject.span, &indices, span),
                Some(Sort::Read) if self.fields.arrays.contains(name.as_str()) => {
                    return match self.global(name, subject.span) {
                        Some(Ok(Meaning::Array(array))) => {
                            self.input_element(name, &array, &indices, span)
                        }
                        _ => Err(Reported),
                    };
                }
                _ => {}
            }
        }
        if let ExprKind::Name(name) = &subject.kind
            && !self.is_declared(name)
        {
            // Of names that are equally near, the one that can be indexed is meant.
            let arrays = self
                .names
                .with_sort(|sort| matches!(sort, Sort::Var | Sort::Table));
            if nearest(name, arrays.iter().map(String::as_str)).is_some() && !is_built_in(name) {
                let help = "an array is declared with `var` or `table`, and a list with `param` or in `input`";
                return self.unknown_among("name", name, subject.span, &arrays, help);
            }
        }
        let list = self.term(subject)?;
        self.pick(list, subject.span, &indices, span)
    }

    pub fn element(
        &mut self,
        name: &str,
        at: Span,
        indices: &[&tree::Expr],
        span: Span,
    ) -> Checked<Term> {
        let Some(Meaning::Variable(id)) = self.global(name, at).transpose()? else {
            return Err(Reported);
        };
        self.place(id, indices, span)
            .map(|(place, of)| Term::Value(Op::Read(place).at(span), of))
    }
}
