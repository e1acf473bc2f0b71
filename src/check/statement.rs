//! Statements, in rules and in output.

use super::build::Build;
use super::scope::{Local, Meaning, Role};
use super::{Checked, Checker, Reported, every};
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::rules::*;
use crate::syntax::tree::{self, ExprKind, Operator, Sort, StatementKind};

/// The place, in words, where no move is being made.
pub(super) const START: &str = "`start`";

/// What a block is for. Only a rule may change the puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Rule,
    Output,
    Definition,
}

/// What an assignment can change.
enum Target {
    Local(usize, Type),
    Place(Place, Type),
    Counter(usize),
    /// A set variable, and the type of its members.
    Set(usize, Type),
}

impl Checker<'_> {
    pub(super) fn block(&mut self, written: &tree::Block) -> Checked<Block> {
        self.statements(written, Purpose::Rule)
    }

    pub(super) fn output(&mut self, written: &tree::Block) -> Checked<Block> {
        self.statements(written, Purpose::Output)
    }

    pub(super) fn statements(&mut self, written: &tree::Block, purpose: Purpose) -> Checked<Block> {
        if purpose == Purpose::Definition {
            self.refuse_unreached(written)?;
        }
        let statement = |checker: &mut Self, statement: &tree::Statement| {
            Ok(Statement {
                effect: checker.effect(statement, purpose)?,
                span: statement.span,
            })
        };
        self.scoped(|checker| every(written.iter().map(|written| statement(checker, written))))
    }

    fn effect(&mut self, statement: &tree::Statement, purpose: Purpose) -> Checked<Effect> {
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
            StatementKind::Spawn(kind, cell) => self.spawn(kind, cell, Build(span))?,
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
                        let actions = self.names_where(|sort| sort == Sort::Action);
                        let help = match self.move_names.contains_key(name.text.as_str()) {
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
    pub(super) fn refuse_hiding(&mut self, name: &tree::Name) {
        let entry = match self.locals.iter().rfind(|local| local.name == name.text) {
            Some(local) => local
                .entry
                .filter(|_| matches!(local.role, Role::Mutable | Role::List)),
            None => self
                .names
                .get(name.text.as_str())
                .map(|id| self.globals[*id].entry),
        };
        let Some(first) = entry.map(|entry| &self.index.entries[entry]) else {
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

    fn changes_nothing<T>(&mut self, purpose: Purpose, span: Span) -> Checked<T> {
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

    /// The variable or counter that `name` is, noting that it changes.
    fn written_to(&mut self, name: &str, span: Span) -> Checked<Meaning> {
        let Some(&id) = self.names.get(name) else {
            return match name {
                "cost" => Ok(Meaning::Counter(COST)),
                "moves" => self.fixed(
                    name,
                    span,
                    "it counts moves by itself; to charge more, write `cost += 1`",
                ),
                _ if super::builtin::is_built_in(name) => self.fixed(name, span, "it is built in"),
                _ => {
                    // Of names that are equally near, one that can change is meant.
                    let changing = self.names_where(|sort| {
                        matches!(
                            sort,
                            Sort::Var | Sort::Flag | Sort::Counter | Sort::Minimize
                        )
                    });
                    let lets = self
                        .locals
                        .iter()
                        .filter(|local| matches!(local.role, Role::Mutable | Role::List))
                        .map(|local| local.name.clone());
                    let known: Vec<String> = lets.chain(changing).chain(["cost".into()]).collect();
                    let help = "declare it with `flag`, `var` or `counter`, or with `let` for a value inside this block";
                    self.unknown_among("variable", name, span, &known, help)
                }
            };
        };
        self.globals[id].is_written = true;
        match self.mention(id, span)? {
            Meaning::Variable(id)
                if self.variables[id]
                    .1
                    .as_ref()
                    .is_some_and(|variable| variable.is_clock) =>
            {
                self.fixed(
                    name,
                    span,
                    "a clock advances by itself; for a time that rules set, use a `var`",
                )
            }
            meaning @ (Meaning::Variable(_) | Meaning::Counter(_)) => Ok(meaning),
            Meaning::Kind(_) => self.fixed(
                name,
                span,
                "move a piece with `step`, `place … at` or `remove`",
            ),
            _ => self.fixed(
                name,
                span,
                "only a `var`, a `flag` or a name from `let` can change",
            ),
        }
    }

    fn fixed<T>(&mut self, name: &str, span: Span, help: &str) -> Checked<T> {
        self.error(
            Code::NotAssignable,
            format!("{} cannot be changed", quoted(name)),
            span,
            "changed here",
            help,
        )
    }

    fn target(&mut self, written: &tree::Expr) -> Checked<Target> {
        let (name, at, indices): (&str, _, Vec<&tree::Expr>) = match &written.kind {
            ExprKind::Name(name) => match self.local(name, written.span) {
                Some(local) if local.role == Role::Mutable => {
                    return Ok(Target::Local(local.id, local.of?));
                }
                Some(Local {
                    of: Ok(Type::Piece(_)),
                    ..
                }) => {
                    return self.fixed(
                        name,
                        written.span,
                        "move a piece with `step`, `place … at` or `remove`",
                    );
                }
                Some(_) if name == "here" => {
                    let help = "to give the cell another tile, write `change here to floor`, and `becomes floor` on this tile";
                    return self.fixed(name, written.span, help);
                }
                Some(_) => {
                    return self.fixed(
                        name,
                        written.span,
                        "copy it with `let`, and change the copy",
                    );
                }
                None => (name, written.span, Vec::new()),
            },
            ExprKind::Index(array, indices) if matches!(array.kind, ExprKind::Name(_)) => {
                let ExprKind::Name(name) = &array.kind else {
                    return Err(Reported);
                };
                (name, array.span, indices.iter().collect())
            }
            ExprKind::Member(subject, name) if self.is_own_attribute(name) => {
                (&name.text, name.span, vec![subject])
            }
            _ => {
                self.term(written)?;
                let help = "only a variable can change; move a piece with `step` or `place … at`";
                return self.error(
                    Code::NotAssignable,
                    "this cannot be changed".into(),
                    written.span,
                    "changed here",
                    help,
                );
            }
        };
        if self
            .locals
            .iter()
            .any(|local| local.name == name && local.role == Role::List)
        {
            return self.fixed(name, at, "give the whole list a new value, as in `s = [s[0..i - 1], v, s[i + 1..s.size - 1]]`");
        }
        match self.written_to(name, at)? {
            Meaning::Variable(id)
                if indices.is_empty()
                    && self.variables[id].1.as_ref().is_some_and(|set| set.is_set) =>
            {
                let of = self.variables[id].1.as_ref().ok_or(Reported)?.axes[0].2;
                Ok(Target::Set(id, of))
            }
            Meaning::Variable(id) => self
                .place(id, &indices, written.span)
                .map(|(place, of)| Target::Place(place, of)),
            Meaning::Counter(id) => self
                .arguments(name, "index value", &[], &indices, written.span)
                .map(|_| Target::Counter(id)),
            _ => Err(Reported),
        }
    }

    fn assignment(
        &mut self,
        target: &tree::Expr,
        operator: Option<Operator>,
        value: &tree::Expr,
        span: Span,
        purpose: Purpose,
    ) -> Checked<Effect> {
        if self
            .list_named(target)
            .is_some_and(|list| list.role == Role::List)
        {
            return match operator {
                None => self.refill(target, value),
                Some(_) => self.no_sum_of_sets(span),
            };
        }
        let changed = match self.target(target) {
            Ok(changed) => changed,
            Err(reported) => return self.term(value).and(Err(reported)),
        };
        let mut new_value = |current: Op, of| match operator {
            None => self.value(value, of),
            Some(operator) => {
                let amount = self.single(value)?;
                let (sum, from) =
                    self.operate(operator, (current.at(target.span), of), amount, span)?;
                self.fit(Term::Value(sum, from), value.span, of)
            }
        };
        match changed {
            Target::Local(id, of) => Ok(Effect::Let(id, new_value(Op::Local(id), of)?)),
            _ if purpose != Purpose::Rule => self.changes_nothing(purpose, span),
            Target::Place(place, of) => {
                let value = new_value(Op::Read(place.clone()), of)?;
                Ok(if operator.is_some() {
                    Effect::Update(place, value)
                } else {
                    Effect::Assign(place, value)
                })
            }
            Target::Set(id, of) if operator.is_none() => {
                Ok(Effect::Fill(id, self.set_of(value, of)?))
            }
            Target::Set(..) => self.no_sum_of_sets(span),
            Target::Counter(_) if self.context.place == START => {
                let help = "totals count from the first move; leave this out";
                self.error(
                    Code::Misplaced,
                    "`start` cannot add to a counter".into(),
                    span,
                    "this would not be counted",
                    help,
                )
            }
            Target::Counter(id) if operator == Some(Operator::Add) => {
                Ok(Effect::Charge(self.charge(id, value)?))
            }
            Target::Counter(_) => {
                let help =
                    "use `+=`; to replace a move's cost of 1, write `cost N` before its block";
                self.error(
                    Code::NotAssignable,
                    "a counter can only be added to".into(),
                    span,
                    "changed here",
                    help,
                )
            }
        }
    }

    fn no_sum_of_sets<T>(&mut self, span: Span) -> Checked<T> {
        let message = "a set cannot be changed with `+=` or `-=`".into();
        let help = "write `add x to s`, `remove x from s`, or `s = [a, b]`";
        self.error(Code::NotAssignable, message, span, "changed here", help)
    }

    pub(super) fn charge(&mut self, counter: usize, amount: &tree::Expr) -> Checked<Charge> {
        let (amount, of) = self.number(amount)?;
        if matches!(amount.op, Op::Literal(..0)) {
            let help =
                "costs only grow; to reward something, count it in a `var` and `maximize` that";
            return self.error(
                Code::NegativeCost,
                "a cost cannot be negative".into(),
                amount.span,
                "below zero",
                help,
            );
        }
        if let Op::Binary(Binary::Divide, sides) = &amount.op
            && matches!((&sides[0].op, &sides[1].op), (Op::Literal(a), Op::Literal(b)) if a.checked_rem(*b) != Some(0))
        {
            let help = "`/` gives a whole number; write a decimal, such as `0.5`";
            return self.error(
                Code::BadLiteral,
                "this fraction would be rounded down".into(),
                amount.span,
                "not exact",
                help,
            );
        }
        let is_decimal = of == Type::Decimal;
        self.rules.counters[counter].is_decimal |= is_decimal;
        self.rules.counters[counter].is_charged = true;
        Ok(Charge {
            counter,
            amount,
            is_decimal,
        })
    }

    /// `add member to set`, or `remove member from set`.
    fn inclusion(
        &mut self,
        member: &tree::Expr,
        set: &tree::Expr,
        included: bool,
        span: Span,
    ) -> Checked<Effect> {
        let meaning = match &set.kind {
            ExprKind::Name(name) => self.written_to(name, set.span).map(Some),
            _ => Ok(None),
        };
        match meaning {
            Ok(Some(Meaning::Variable(id)))
                if self.variables[id].1.as_ref().is_some_and(|set| set.is_set) =>
            {
                let (place, _) = self.place(id, &[member], span)?;
                Ok(Effect::Update(
                    place,
                    Expr::constant(Value::from(included), span),
                ))
            }
            Ok(_) => {
                let help = "declare one as in `var seen: set of cell`; add to a number with `+=`";
                self.error(
                    Code::WrongType,
                    "this is not a set variable".into(),
                    set.span,
                    "expected a set variable",
                    help,
                )
            }
            Err(reported) => self.term(member).and(Err(reported)),
        }
    }
}
