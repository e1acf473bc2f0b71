//! Statements, in rules and in output.

mod assignment;
mod list;

use super::desugar::build::Build;
use super::resolve::scope::{Meaning, Role};
use super::{Checked, Checker, every};
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::lang::syntax::tree::{self, Sort, StatementKind};
use crate::model::rules::*;

/// The place, in words, where no move is being made.
pub const START: &str = "`start`";

/// What a block is for. Only a rule may change the puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Rule,
    Output,
    Definition,
}

impl Checker<'_> {
    pub fn block(&mut self, written: &tree::Block) -> Checked<Block> {
        self.statements(written, Purpose::Rule)
    }

    pub fn output(&mut self, written: &tree::Block) -> Checked<Block> {
        self.statements(written, Purpose::Output)
    }

    pub fn statements(&mut self, written: &tree::Block, purpose: Purpose) -> Checked<Block> {
        if purpose == Purpose::Definition {
            self.refuse_unreached(written)?;
        }
        let statement = |checker: &mut Self, statement: &tree::Statement| {
            let build = Build(statement.span);
            Ok(match &statement.kind {
                // The name must outlast the statement, so its effects stand in this block.
                StatementKind::Spawn(kind, cell, Some(name)) if purpose == Purpose::Rule => {
                    build.block(checker.spawn(kind, cell, Some(name), build)?)
                }
                _ => build.block([checker.effect(statement, purpose)?]),
            })
        };
        let blocks =
            self.scoped(|checker| every(written.iter().map(|written| statement(checker, written))));
        Ok(blocks?.into_iter().flatten().collect())
    }

    fn effect(&mut self, statement: &tree::Statement, purpose: Purpose) -> Checked<Effect> {
        if let Some(change) = self.stored_list_change(statement, purpose) {
            return change;
        }
        let span = statement.span;
        let block = |checker: &mut Self, body| checker.statements(body, purpose);
        Ok(match &statement.kind {
            StatementKind::Let(name, holds, value) => self.binding(name, holds.as_ref(), value)?,
            StatementKind::Return(value) if purpose == Purpose::Definition => {
                self.return_statement(value)?
            }
            StatementKind::Return(_) => {
                let message = "only a `def` can `return`".into();
                let help = "to give a move up, write `require false`; to skip the rest, use `if`";
                return self.error(Code::Misplaced, message, span, "not allowed here", help);
            }
            StatementKind::If(arms, otherwise) => {
                let arms = every(arms.iter().map(|(test, body)| {
                    let (test, body) = (
                        self.condition(test).inspect(|test| self.guard_lint(test)),
                        block(self, body),
                    );
                    Ok((test?, body?))
                }));
                let otherwise = block(self, otherwise);
                Effect::If(arms?, otherwise?)
            }
            StatementKind::For(written, body) => self.scoped(|checker| {
                let binders = checker.binders(written, true);
                checker.expect_use_in_loop(written);
                let body = block(checker, body);
                Ok(Effect::For(binders?.0, body?))
            })?,
            StatementKind::While(test, body) => {
                self.warn_of_endless_steps(test, body);
                let (test, body) = (
                    self.condition(test).inspect(|test| self.guard_lint(test)),
                    block(self, body),
                );
                Effect::While(test?, body?)
            }
            StatementKind::Repeat(count, body) => {
                let (count, body) = (self.value(count, Type::Int), block(self, body));
                if let Ok(Expr {
                    op: Op::Literal(..0),
                    span,
                }) = count
                {
                    return self.error(
                        Code::BadLiteral,
                        "a count cannot be negative".into(),
                        span,
                        "below zero",
                        "a count is 0 or more",
                    );
                }
                Effect::Repeat(count?, body?)
            }
            StatementKind::Assign(target, operator, value) => {
                self.assignment(target, *operator, value, span, purpose)?
            }
            StatementKind::Add(member, list) | StatementKind::Remove(member, Some(list))
                if self.list_named(list).is_some() =>
            {
                let included = matches!(statement.kind, StatementKind::Add(..));
                self.list_inclusion(member, list, included, Build(span))?
            }
            StatementKind::Append(_, list) | StatementKind::Drop(_, list)
                if self.list_named(list).is_none() =>
            {
                return self.no_list(list);
            }
            StatementKind::Append(member, list) => self.append_local(member, list, Build(span))?,
            StatementKind::Drop(end, list) => self.drop_local(*end, list, Build(span))?,
            StatementKind::Settle(body) => {
                self.settle(|checker| block(checker, body), Build(span))?
            }
            StatementKind::Print(text) if purpose == Purpose::Output => {
                Effect::Print(self.text(text)?)
            }
            StatementKind::Print(_) => {
                let help = "print in `when solved`, or give the move a label with `as \"…\"`";
                return self.error(
                    Code::Misplaced,
                    "a rule cannot print".into(),
                    span,
                    "not allowed here",
                    help,
                );
            }
            // A name that means nothing is more likely a slip for a list from `let`.
            StatementKind::Add(_, list) | StatementKind::Remove(_, Some(list))
                if purpose != Purpose::Rule =>
            {
                self.term(list)?;
                return self.changes_nothing(purpose, span);
            }
            _ if purpose != Purpose::Rule => return self.changes_nothing(purpose, span),
            StatementKind::Step(piece, direction) => {
                let (piece, direction) =
                    (self.piece(piece), self.value(direction, Type::Direction));
                let (piece, kind) = piece?;
                self.step(piece, kind, direction?, Build(span))
            }
            StatementKind::Place(piece, target) => match self.piece(piece) {
                Ok((piece, kind)) => self.placing(piece, kind, target, Build(span))?,
                Err(reported) => return self.term(target).and(Err(reported)),
            },
            StatementKind::Spawn(kind, cell, _) => {
                Build(span).sequence(self.spawn(kind, cell, None, Build(span))?)
            }
            StatementKind::Note(event) => self.note(event, span)?,
            StatementKind::Change(cell, tile) => self.change(cell, tile, Build(span))?,
            StatementKind::Remove(piece, None) => self.removal(piece, Build(span))?,
            StatementKind::Remove(member, Some(set)) => self.inclusion(member, set, false, span)?,
            StatementKind::Add(member, set) => self.inclusion(member, set, true, span)?,
            StatementKind::Require(test) => Effect::Require(self.outright(test)?),

            StatementKind::Try(body, otherwise) => {
                let (body, otherwise) = (self.block(body), self.block(otherwise));
                Effect::Try(body?, otherwise?)
            }
            StatementKind::Together { swapping, body } => {
                if *swapping {
                    self.refuse_swapping(span)?;
                }
                Effect::Together {
                    swapping: *swapping,
                    body: self.block(body)?,
                }
            }
            StatementKind::Perform(name, arguments) => {
                match self.global(&name.text, name.span).transpose()? {
                    Some(Meaning::Action(signature)) => Effect::Perform(self.invoke(
                        name,
                        &signature,
                        &arguments.iter().collect::<Vec<_>>(),
                        span,
                    )?),
                    _ => {
                        let actions = self.names.with_sort(|sort| sort == Sort::Action);
                        let help = match self.names.moves.contains_key(name.text.as_str()) {
                            true => {
                                "that is a move; put what moves share in an `action`, and call that"
                            }
                            false => {
                                "only an `action` can be called as a statement; `step`, `require` and the like take no brackets"
                            }
                        };
                        return self.unknown_among("action", &name.text, name.span, &actions, help);
                    }
                }
            }
        })
    }

    /// `let fuel = fuel - 1` looks like a change to `fuel`, and would not be one.
    pub fn refuse_hiding(&mut self, name: &tree::Name) {
        let entry = match self.locals.iter().rfind(|local| local.name == name.text) {
            Some(local) => local
                .entry
                .filter(|_| matches!(local.role, Role::Mutable | Role::List)),
            None => self
                .names
                .ids
                .get(name.text.as_str())
                .map(|id| self.names.globals[*id].entry),
        };
        let Some(first) = entry.map(|entry| &self.names.index.entries[entry]) else {
            return;
        };
        if matches!(first.sort, Sort::Local | Sort::Var | Sort::Flag)
            && first.declared.file >= name.span.file
        {
            let error = Diagnostic::new(
                Code::Duplicate,
                format!("this `let` would hide {}", quoted(&name.text)),
            )
            .label(name.span, "declared again here")
            .label(first.declared, "first declared here");
            self.report(error.help("to change it, leave out `let`; otherwise choose another name"));
        }
    }

    pub fn changes_nothing<T>(&mut self, purpose: Purpose, span: Span) -> Checked<T> {
        let (what, help) = match purpose {
            Purpose::Definition => (
                "a `def`",
                "it may use `let`, `if`, loops and `return`; to change things, write an `action`",
            ),
            _ => ("output", "output may use `print`, `let`, `if` and loops"),
        };
        let message = format!("{what} cannot change the puzzle");
        self.error(Code::Misplaced, message, span, "not allowed here", help)
    }

    /// A piece, and its kind if that is known.
    fn piece(&mut self, written: &tree::Expr) -> Checked<(Expr, Option<usize>)> {
        let term = self.term(written)?;
        let kind = match term {
            Term::Value(_, Type::Piece(kind)) => kind,
            _ => None,
        };
        Ok((self.fit(term, written.span, Type::Piece(None))?, kind))
    }

    fn removal(&mut self, written: &tree::Expr, build: Build) -> Checked<Effect> {
        let (piece, only) = self.piece(written)?;
        for (id, kind) in self.rules.kinds.iter_mut().enumerate() {
            kind.removable |= only.is_none_or(|only| only == id);
        }
        Ok(self.take_off(piece, only, build))
    }
}
