//! Changes to variables, sets and counters.

use super::{Purpose, START};
use crate::diagnostic::{Code, Span, quoted};
use crate::lang::check::resolve::scope::{Local, Meaning, Role};
use crate::lang::check::{Checked, Checker, Reported};
use crate::lang::syntax::tree::{self, ExprKind, Operator, Sort};
use crate::model::rules::*;

/// What an assignment can change.
enum Target {
    Local(usize, Type),
    Place(Place, Type),
    Counter(usize),
    /// A set variable, and the type of its members.
    Set(usize, Type),
}

impl Checker<'_> {
    /// The variable or counter that `name` is, noting that it changes.
    pub fn written_to(&mut self, name: &str, span: Span) -> Checked<Meaning> {
        let Some(&id) = self.names.ids.get(name) else {
            return match name {
                "cost" => Ok(Meaning::Counter(COST)),
                "moves" => self.fixed(
                    name,
                    span,
                    "it counts moves by itself; to charge more, write `cost += 1`",
                ),
                _ if self.names.doubtful.contains(name) => Err(Reported),
                _ if crate::lang::check::expression::builtin::is_built_in(name) => self.fixed(name, span, "it is built in; for a variable of your own with this name, declare it with `var`"),
                _ => {
                    // Of names that are equally near, one that can change is meant.
                    let changing = self.names.with_sort(|sort| {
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
        self.names.globals[id].is_written = true;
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
            Meaning::Table(_) | Meaning::Array(_) => self.fixed(name, span, "a table is fixed for the level; declare an array that changes, as in `var a[i in 0..2]: 0..9 = [4, 1, 7][i]`"),
            Meaning::Constant(_) if self.names.sort(id) == Sort::Read => self.fixed(name, span, &format!("what `input` reads is fixed for the level; start a variable from it, as in `var now: 0..99 = {name}`")),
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
        if let Some(member) = self.list_member_target(written) {
            return member.map(|(place, of)| Target::Place(place, of));
        }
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
            ExprKind::Member(subject, name) if self.is_declared_attribute(name) => {
                (&name.text, name.span, vec![subject])
            }
            _ => {
                self.term(written)?;
                let help = match &written.kind {
                    ExprKind::Member(_, name) if matches!(&*name.text, "symbol" | "number") => {
                        "to give a cell another tile, write `change c to floor`, and `becomes floor` on its tile; keep a number that changes in an array, as in `var n[c in cell]: 0..9 = c.number`"
                    }
                    _ => {
                        "only a variable can be assigned to; move a piece with `step` or `place … at`, and give a cell another tile with `change c to floor`"
                    }
                };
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

    pub fn assignment(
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

    /// `note event`.
    pub fn note(&mut self, event: &tree::Name, span: Span) -> Checked<Effect> {
        if self.sort_of(&event.text) != Some(Sort::Event) {
            let events = self.names.with_sort(|sort| sort == Sort::Event);
            let help = format!("declare it: `event {}`", event.text);
            return self.unknown_among("event", &event.text, event.span, &events, &help);
        } else if self.context.place == START {
            let (message, help) = (
                "`start` cannot note an event".into(),
                "events belong to moves; leave this out",
            );
            return self.error(
                Code::Misplaced,
                message,
                span,
                "this would not be counted",
                help,
            );
        }
        let Meaning::Counter(counter) = self.written_to(&event.text, event.span)? else {
            return Err(Reported);
        };
        self.rules.counters[counter].is_charged = true;
        Ok(Effect::Charge(Charge {
            counter,
            amount: Expr::constant(1, span),
            is_decimal: false,
        }))
    }

    fn no_sum_of_sets<T>(&mut self, span: Span) -> Checked<T> {
        let message = "a set cannot be changed with `+=` or `-=`".into();
        let help = "write `add x to s`, `remove x from s`, or `s = [a, b]`";
        self.error(Code::NotAssignable, message, span, "changed here", help)
    }

    pub fn charge(&mut self, counter: usize, amount: &tree::Expr) -> Checked<Charge> {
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
    pub fn inclusion(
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
