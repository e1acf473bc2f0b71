//! Lists that `let` names, and picking members out of any set.

use super::mismatch::BY_SYMBOL;
use crate::diagnostic::{Code, Span, quoted};
use crate::lang::check::desugar::build::{Build, each};
use crate::lang::check::resolve::scope::{Local, Phase, Role};
use crate::lang::check::{Checked, Checker, Reported};
use crate::lang::syntax::tree::{self, End, ExprKind, Name};
use crate::model::rules::*;

impl Checker<'_> {
    /// `let name = value`, which names one value or a list.
    pub fn binding(
        &mut self,
        name: &Name,
        holds: Option<&tree::Holds>,
        written: &tree::Expr,
    ) -> Checked<Effect> {
        let term = match holds {
            None => self.term(written),
            Some(holds) => self.type_of(&holds.members).and_then(|of| {
                Ok(if holds.is_set {
                    Term::Set(self.set_of(written, of)?, of)
                } else {
                    Term::Value(self.value(written, of)?, of)
                })
            }),
        };
        let (of, role) = match &term {
            Ok(Term::Value(_, Type::Nothing)) => (Ok(Type::Cell), Role::Mutable),
            Ok(Term::Value(_, of)) => (Ok(*of), Role::Mutable),
            Ok(Term::Set(_, of)) => (Ok(*of), Role::List),
            Ok(text) => (
                self.mismatch(text, written.span, "a value or a set"),
                Role::Mutable,
            ),
            Err(Reported) => (Err(Reported), Role::Mutable),
        };
        let local = self.let_name(name, of, role);
        match term? {
            Term::Value(value, _) => Ok(Effect::Let(local, value)),
            Term::Set(set, _) => Ok(Effect::LetList(local, set)),
            Term::Text(_) => Err(Reported),
        }
    }

    /// Brings the name after a `let` into scope.
    pub fn let_name(&mut self, name: &Name, of: Checked<Type>, role: Role) -> usize {
        self.refuse_hiding(name);
        let local = self.bind(Some(name), of, role);
        self.usage
            .purposeful
            .push(self.names.index.entries.len() - 1);
        local
    }

    /// The members of a list from `let`.
    pub fn list_members(&mut self, list: &Local, span: Span) -> Checked<Term> {
        if list.of? != Type::Nothing {
            return Ok(Term::Set(Build(span).list(list.id), list.of?));
        }
        let message = format!("nothing has said what {} holds", quoted(&list.name));
        let help = format!("say so: `let {}: set of cell = []`", list.name);
        self.error(Code::WrongType, message, span, "used here", &help)
    }

    /// If `written` names a list that began as `[]`, makes it one of `members`.
    pub fn infer_members(&mut self, written: &tree::Expr, members: &Term) {
        let (ExprKind::Name(name), Term::Value(_, of) | Term::Set(_, of)) =
            (&written.kind, members)
        else {
            return;
        };
        let list = self.locals.iter_mut().rfind(|local| local.name == *name);
        if let Some(list) = list.filter(|list| matches!(list.of, Ok(Type::Nothing))) {
            list.of = Ok(match of {
                Type::Piece(_) => Type::Piece(None),
                other => *other,
            });
        }
    }

    /// The list from `let` that `written` names, if it names one.
    pub fn list_named(&mut self, written: &tree::Expr) -> Option<Local> {
        let ExprKind::Name(name) = &written.kind else {
            return None;
        };
        // A `let` that was in error may have been meant as a list.
        let is_list = |local: &Local| local.role == Role::List || local.of.is_err();
        let local = self.locals.iter().rfind(|local| local.name == *name)?;
        is_list(local).then(|| self.local(name, written.span))?
    }

    /// Checks what is put in a list, and gives the list as it is then known.
    fn changed_list(&mut self, list: &tree::Expr, value: &tree::Expr) -> Checked<(Local, Term)> {
        let term = self.term(value)?;
        self.infer_members(list, &term);
        let list = self.list_named(list).ok_or(Reported)?;
        self.usage.changed_lists.push(list.id);
        Ok((list, term))
    }

    /// `list = set`.
    pub fn refill(&mut self, list: &tree::Expr, value: &tree::Expr) -> Checked<Effect> {
        let (list, term) = self.changed_list(list, value)?;
        let Term::Set(set, from) = term else {
            let help = "put one value in brackets, or use `add … to`";
            list.of?;
            return self.wrong_type("a set", &self.describe_term(&term), value.span, help);
        };
        Ok(Effect::LetList(list.id, self.fit_set(set, from, list.of?)?))
    }

    /// `add member to list`, or `remove member from list`.
    pub fn list_inclusion(
        &mut self,
        member: &tree::Expr,
        list: &tree::Expr,
        included: bool,
        build: Build,
    ) -> Checked<Effect> {
        let (list, term) = self.changed_list(list, member)?;
        let value = self.fit(term, member.span, list.of?)?;
        let (given, members) = (self.temporary(), || build.list(list.id));
        let change = if included {
            let is_new = build.not(build.member(build.local(given), members()));
            let longer = SetOp::Join(vec![members(), build.one(build.local(given))]);
            let append = Effect::LetList(list.id, build.set(longer));
            build.when(is_new, build.block([append]))
        } else {
            let other = self.temporary();
            let differs = build.not(build.equal(build.local(other), build.local(given)));
            let rest = build.map(each(other, members(), Some(differs)), build.local(other));
            Effect::LetList(list.id, rest)
        };
        Ok(build.sequence([Effect::Let(given, value), change]))
    }

    /// `append member to list`.
    pub fn append_local(
        &mut self,
        member: &tree::Expr,
        list: &tree::Expr,
        build: Build,
    ) -> Checked<Effect> {
        let (list, term) = self.changed_list(list, member)?;
        let last = build.one(self.fit(term, member.span, list.of?)?);
        let longer = build.set(SetOp::Join(vec![build.list(list.id), last]));
        Ok(Effect::LetList(list.id, longer))
    }

    /// `drop first from list`, or `drop last`.
    pub fn drop_local(&mut self, end: End, list: &tree::Expr, build: Build) -> Checked<Effect> {
        let list = self.list_named(list).ok_or(Reported)?;
        self.usage.changed_lists.push(list.id);
        self.shows_order(list.of?);
        let size = || build.size(build.list(list.id));
        let failure = Effect::Fail {
            message: format!("{} has no member to drop", quoted(&list.name)),
            help: format!("test for that first, as in `if {}.size > 0`", list.name),
        };
        let first = Value::from(end == End::First);
        let kept = build.set(SetOp::Range(
            build.literal(first),
            build.plus(size(), first - 2),
        ));
        Ok(build.sequence([
            build.when(
                build.equal(size(), build.literal(0)),
                build.block([failure]),
            ),
            Effect::LetList(list.id, self.slice(build.list(list.id), kept, build.0)),
        ]))
    }

    /// A `settle`, which also goes on while a run changes a list from outside it.
    pub fn settle(
        &mut self,
        body: impl FnOnce(&mut Self) -> Checked<Block>,
        build: Build,
    ) -> Checked<Effect> {
        let first_change = self.usage.changed_lists.len();
        let body = body(self)?;
        let changed = &self.usage.changed_lists[first_change..];
        let is_changed = |local: &&Local| local.role == Role::List && changed.contains(&local.id);
        let lists: Vec<Local> = self.locals.iter().filter(is_changed).cloned().collect();
        if lists.is_empty() {
            return Ok(Effect::Settle(body));
        }
        let again = self.temporary();
        let mut before = vec![Effect::Let(again, build.literal(0))];
        let mut after = Vec::new();
        for Local { id: list, of, .. } in lists {
            let old = self.temporary_list();
            let is_same = self.same_members([list, old], of?, build);
            let go_on = Effect::Let(again, build.literal(1));
            before.push(Effect::LetList(old, build.list(list)));
            after.push(build.when(build.not(is_same), build.block([go_on])));
        }
        let run = [build.block(before), body, build.block(after)].concat();
        Ok(build.sequence([
            Effect::Let(again, build.literal(1)),
            Effect::While(build.local(again), build.block([Effect::Settle(run)])),
        ]))
    }

    /// `set[i]` is one member, and `set[i..j]` is the list of those members.
    pub fn pick(
        &mut self,
        subject: Term,
        at: Span,
        indices: &[&tree::Expr],
        span: Span,
    ) -> Checked<Term> {
        let build = Build(span);
        if let Term::Value(value, of) = &subject {
            let of = *of;
            let help = match of {
                _ if matches!(value.op, Op::Nth(..)) => {
                    "lists do not nest, and `add` puts in a list's members one by one; with rows of `n`, write `xs[row * n + i]`"
                }
                Type::Symbol => {
                    "a symbol or a word is one value; to keep its letters, read it as `letters`"
                }
                _ => {
                    "only a list or an array has elements; in `input`, `add x to xs` keeps each value that a loop reads"
                }
            };
            return self.wrong_type("a set", &self.describe(of), at, help);
        }
        let (set, of) = self.expect_set(subject, at)?;
        self.picks_by_order(of, span)?;
        let [index] = indices else {
            if matches!(set.op, SetOp::Cells) {
                let message = "the coordinates of a cell go in round brackets".into();
                return self.error(
                    Code::WrongArguments,
                    message,
                    span,
                    "used here",
                    "write `cell(x, y)`",
                );
            }
            let message = format!("a list takes 1 index value, but has {}", indices.len());
            let help = "a list is flat; with rows of `n`, write `xs[row * n + i]`";
            return self.error(Code::WrongArguments, message, span, "used here", help);
        };
        match self.term(index)? {
            Term::Set(positions, Type::Int) => Ok(Term::Set(self.slice(set, positions, span), of)),
            Term::Value(_, Type::Symbol) if matches!(of, Type::Piece(_) | Type::Cell) => {
                self.wrong_type("a whole number", "a symbol", index.span, BY_SYMBOL)
            }
            other => {
                let position = self.fit(other, index.span, Type::Int)?;
                Ok(Term::Value(build.nth(set, position), of))
            }
        }
    }

    /// The members of `set` whose numbers are in `positions`.
    pub fn slice(&mut self, set: Set, positions: Set, span: Span) -> Set {
        let (build, whole, position) = (Build(span), self.temporary_list(), self.temporary());
        let member = build.nth(build.list(whole), Build(positions.span).local(position));
        let part = build.map(each(position, positions, None), member);
        let listed = build.block([Effect::LetList(whole, set)]);
        build.set(SetOp::After(listed, Box::new(part)))
    }

    /// `set.first` or `set.last`.
    pub fn end_of(&mut self, set: Set, of: Type, end: End, span: Span) -> Checked<Term> {
        self.picks_by_order(of, span)?;
        let build = Build(span);
        if end == End::First {
            return Ok(Term::Value(build.nth(set, build.literal(0)), of));
        }
        let whole = self.temporary_list();
        let last = build.nth(
            build.list(whole),
            build.plus(build.size(build.list(whole)), -1),
        );
        Ok(Term::Value(
            build.after(build.block([Effect::LetList(whole, set)]), last),
            of,
        ))
    }

    /// Notes that one member of a set is picked by its place in it. Pieces change places in play.
    pub fn picks_by_order(&mut self, of: Type, span: Span) -> Checked<()> {
        let Type::Piece(_) = of else { return Ok(()) };
        self.shows_order(of);
        self.uses(Phase::State, "the order of pieces", span)
    }

    /// Notes that a result depends on the order of a set with members of this type.
    ///
    /// Only a set of pieces has the order of like pieces. So every construct that reads the order of
    /// a set, or passes it on to a set of another type, must call this.
    pub fn shows_order(&mut self, members: Type) {
        self.needs.ordered |= matches!(members, Type::Piece(_));
    }

    /// A local with no name.
    pub fn temporary(&mut self) -> usize {
        self.rules.locals += 1;
        self.rules.locals - 1
    }

    pub fn temporary_list(&mut self) -> usize {
        self.rules.lists += 1;
        self.rules.lists - 1
    }
}
