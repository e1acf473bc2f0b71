//! `guide`, `bound`, `prefer` and `alike`: what an author says to help the search.

use crate::diagnostic::{Code, Diagnostic, Span, nearest, quoted};
use crate::lang::check::resolve::scope::{Meaning, Phase};
use crate::lang::check::{Checked, Checker, Reported};
use crate::lang::syntax::tree::{self, Declaration, ExprKind, Name, Sort};
use crate::model::rules::*;

impl Checker<'_> {
    pub fn guide(&mut self, written: &tree::Expr) -> Checked<()> {
        self.rules.guide = Some(self.estimate(written, Type::Int, "a `guide`")?);
        Ok(())
    }

    /// The types of the counters must be known.
    pub fn bound(&mut self, written: &tree::Bound, span: Span) -> Checked<()> {
        let (subject, of) = self.bounded(written)?;
        let limit = self.estimate(&written.limit, of, "a `bound`")?;
        self.rules.advice.bounds.push(Bound {
            subject,
            limit,
            span,
        });
        Ok(())
    }

    /// A number of the state that bears on the search, and not on play.
    fn estimate(&mut self, written: &tree::Expr, of: Type, place: &'static str) -> Checked<Expr> {
        let (estimate, _) = self.apart(|checker| {
            checker.within(Phase::State, place, |checker| checker.value(written, of))
        });
        estimate
    }

    /// What a bound is on, and its type.
    fn bounded(&mut self, written: &tree::Bound) -> Checked<(Bounded, Type)> {
        let tree::Bound { subject, sign, .. } = written;
        let name = subject.text.as_str();
        if matches!(
            self.sort_of(name),
            Some(Sort::Counter | Sort::Event | Sort::Minimize)
        ) {
            self.global(name, subject.span);
        }
        let counter = self.rules.counter(name);
        let objective = counter.filter(|counter| self.rules.objectives.contains(counter));
        let maximized = self.rules.maximize.as_ref().filter(|_| name == "value");
        let first = &self.rules.counters[self.rules.objectives[0]].name;
        let error = match (objective, maximized, sign.text.as_str()) {
            (Some(counter), _, ">=") => {
                let is_decimal = self.rules.counters[counter].is_decimal;
                let of = if is_decimal { Type::Decimal } else { Type::Int };
                return Ok((Bounded::Remaining(counter), of));
            }
            (_, Some(&(_, of)), "<=") => return Ok((Bounded::Value, of)),
            (Some(_), ..) => Diagnostic::new(Code::Misplaced, "a total is bounded from below")
                .label(sign.span, "expected `>=`")
                .help(format!("`bound {name} >= …` says how much is still to be added; to limit a total, keep it in a `var` and `require` that")),
            (_, Some(_), _) => Diagnostic::new(Code::Misplaced, "`value` is bounded from above")
                .label(sign.span, "expected `<=`")
                .help("`bound value <= …` says the most that a goal from here can be worth"),
            _ if self.may_have_lost_declarations() => return Err(Reported),
            _ => {
                let objectives = self.rules.objectives.iter().map(|&id| self.rules.counters[id].name.as_str());
                let near = nearest(name, objectives.chain(self.rules.maximize.as_ref().map(|_| "value")));
                let help = match self.rules.maximize {
                    Some(_) => "write `bound value <= …`, with the most that a goal from here can be worth".into(),
                    None => format!("write `bound {first} >= …`, with the least that is still to be added to it"),
                };
                Diagnostic::new(Code::Misplaced, format!("{} is not an objective", quoted(name)))
                    .label(subject.span, "expected what this puzzle minimises or maximises")
                    .help(help)
                .suggest(subject.span, near.filter(|_| counter.is_none()))
            }
        };
        Err(self.report(error))
    }

    pub fn prefer(&mut self, is_more: bool, name: &Name) -> Checked<()> {
        let Some(Meaning::Variable(id)) = self.global(&name.text, name.span).transpose()? else {
            let variables = self
                .names
                .with_sort(|sort| matches!(sort, Sort::Var | Sort::Flag));
            let help =
                "name a `var` or a `flag`, as in `prefer more fuel`; `minimize` ranks totals";
            return self.unknown_among("variable", &name.text, name.span, &variables, help);
        };
        let variable = self.variables[id].1.as_ref().ok_or(Reported)?;
        let found = match variable.of {
            _ if variable.length.is_some() => Some("a list".into()),
            _ if variable.is_clock => Some("a clock".into()),
            Type::Int | Type::Decimal | Type::Bool | Type::Enum(_) => None,
            other => Some(self.describe(other)),
        };
        if let Some(found) = found {
            let help = "there is more or less only of a number, a flag, a set, a member of an enum, or an array of those";
            return self.wrong_type("an amount", &found, name.span, help);
        }
        let mut earlier = self.rules.advice.preferences.iter();
        if let Some(first) = earlier.find(|earlier| earlier.variable == id) {
            let message = format!("{} is preferred twice", quoted(&name.text));
            let error = Diagnostic::new(Code::Duplicate, message)
                .label(name.span, "named again here")
                .label(first.span, "first named here");
            return Err(
                self.report(error.help("delete one; `replace prefer` drops those inherited"))
            );
        }
        self.rules.advice.preferences.push(Preference {
            variable: id,
            is_more,
            span: name.span,
        });
        Ok(())
    }

    pub fn alike(&mut self, name: &Name, span: Span) -> Checked<()> {
        let (set, _) = self.apart(|checker| {
            checker.within(Phase::Table, "`alike`", |checker| {
                let term = checker.name(&name.text, name.span)?;
                checker.expect_set(term, name.span)
            })
        });
        let (members, of) = set?;
        if let Type::Piece(_) = of {
            let help = "pieces with one symbol are alike already; for several symbols, write `alike` in their declaration";
            return self.wrong_type("a set of indices", "a set of pieces", name.span, help);
        }
        let mut earlier = self.rules.advice.alike.iter();
        if let Some(first) = earlier.find(|earlier| earlier.name == name.text) {
            self.duplicate(&format!("`alike {}`", name.text), span, first.span);
            return Err(Reported);
        }
        let is_named =
            |set: &tree::Expr| matches!(&set.kind, ExprKind::Name(text) if *text == name.text);
        let is_used =
            self.variables
                .iter()
                .any(|(item, _)| match item.map(|item| &item.declaration) {
                    Some(Declaration::Variable(variable)) => {
                        is_named(&variable.domain)
                            || variable.axes.iter().any(|(_, set)| is_named(set))
                    }
                    _ => false,
                });
        if !is_used && !self.may_have_lost_declarations() {
            let message = format!("no variable is declared with {}", quoted(&name.text));
            let help = format!("use it by its name, as in `var fill[{}]: 0..9`", name.text);
            return self.error(
                Code::Misplaced,
                message,
                name.span,
                "nothing to exchange",
                &help,
            );
        }
        self.rules.advice.alike.push(AlikeSet {
            name: name.text.clone(),
            members,
            span,
        });
        Ok(())
    }

    /// Refuses each `alike` whose members some rule can tell apart. The rules must be sound.
    pub fn prove_alike(&mut self) {
        for alike in &self.rules.advice.alike {
            if let Err(telltale) = Exchange::of(&self.rules, &alike.members) {
                let message = format!("the members of {} are not alike", quoted(&alike.name));
                let report = Diagnostic::new(Code::FalseClaim, message)
                    .label(telltale.span, telltale.why)
                    .label(alike.span, "declared alike here");
                self.diagnostics.push(report.help("get members only from the whole set, as a parameter or with `any`, `all`, `count` or `sum`; then index with them, store them or compare them with `==`"));
            }
        }
    }
}
