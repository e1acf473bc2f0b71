//! Lists, `if` and `match`: expressions whose parts must agree on one type.

use super::coerce::{common, printed};
use crate::diagnostic::{Code, Span, nearest};
use crate::lang::check::desugar::build::Build;
use crate::lang::check::resolve::scope::{Meaning, Phase};
use crate::lang::check::{Checked, Checker, Reported, every};
use crate::lang::syntax::tree::{self, ExprKind};
use crate::model::rules::*;
use rustc_hash::FxHashMap;

impl Checker<'_> {
    /// A list, in which a set stands for all of its members.
    pub fn list(&mut self, items: &[tree::Expr], span: Span) -> Checked<Term> {
        let earlier = self.diagnostics.len();
        let parts = every(items.iter().map(|item| {
            if matches!(item.kind, ExprKind::List(_)) {
                let help = "keep rows in a table, as in `table t[0..1, 0..1] = [[1, 2], [3, 4]]`; a `param` holds them as one flat list, read as `xs[row * n + i]`";
                return self.error(
                    Code::Misplaced,
                    "a list cannot hold lists".into(),
                    item.span,
                    "its members would be spread out",
                    help,
                );
            }
            // A piece's own name is fixed for the level, so it may be listed as a choice.
            let is_name =
                matches!(&item.kind, ExprKind::Name(name) if !self.locals.iter().any(|local| local.name == *name));
            let named = if let (ExprKind::Name(name), true) = (&item.kind, is_name) {
                self.global(name, item.span)
            } else {
                None
            };
            if let Some(Ok(Meaning::Kind(id))) = named {
self.needs.lists_pieces = true;
                self.uses(Phase::Level, &self.rules.kinds[id].name.clone(), item.span)?;
                let op = if self.rules.kinds[id].many {
                    SetOp::Pieces(Some(id))
                } else {
                    SetOp::One(Op::Single(id).at(item.span))
                };
                return Ok((Set { op, span: item.span }, Type::Piece(Some(id))));
            }
            match self.term(item)? {
                Term::Value(member, of) => Ok((Set { op: SetOp::One(member), span: item.span }, of)),
                Term::Set(set, of) => Ok((set, of)),
                text => self.mismatch(&text, item.span, "a value or a set"),
            }
        }));
        self.merge_in_list(earlier, items);
        let parts = parts?;
        let of = self.unify(parts.iter().map(|(set, of)| (*of, set.span)))?;
        let parts = every(
            parts
                .into_iter()
                .map(|(set, from)| self.fit_set(set, from, of)),
        )?;
        Ok(Term::Set(
            Set {
                op: SetOp::Join(parts),
                span,
            },
            of,
        ))
    }

    /// The one type that all of `types` convert to.
    pub fn unify(&mut self, mut types: impl Iterator<Item = (Type, Span)>) -> Checked<Type> {
        let first = types.next().map_or(Type::Nothing, |(of, _)| of);
        types.try_fold(first, |so_far, (of, span)| match common(so_far, of) {
            Some(both) => Ok(both),
            None => self.wrong_type(
                &self.describe(so_far),
                &self.describe(of),
                span,
                "these must all be of one type",
            ),
        })
    }

    pub fn selection(
        &mut self,
        subject: &tree::Expr,
        arms: &[(Option<tree::Expr>, tree::Expr)],
        span: Span,
    ) -> Checked<Term> {
        let subject = self.single(subject);
        let of = subject.as_ref().map(|(_, of)| *of).map_err(|_| Reported);
        if let Some((Some(last), _)) = arms.last()
            && let tree::ExprKind::Name(name) = &last.kind
            && !self.is_declared(name)
            && nearest(name, ["else"]).is_some()
            && !super::builtin::is_built_in(name)
        {
            let mut known = self.names.with_sort(|_| true);
            known.push("else".into());
            let help = "the last arm of a `match` may be `else: …`";
            return self.unknown_among("name", name, last.span, &known, help);
        }
        let patterns = arms.iter().map_while(|(pattern, _)| pattern.as_ref());
        let patterns: Vec<_> = patterns.map(|pattern| self.pattern(pattern, of?)).collect();
        let mut seen = FxHashMap::default();
        for (value, at) in patterns.iter().flatten().flat_map(literals) {
            if let (Ok(Type::Piece(_)), NONE) = (of, value) {
                let message = "a piece cannot be matched with `none`".into();
                let help = "test first with `if p == none`, which also holds for a piece that is off the grid";
                return self.error(Code::Misplaced, message, at, "this arm", help);
            } else if let Some(first) = seen.insert(value, at) {
                self.duplicate("this arm", at, first);
            }
        }
        if let Some((_, late)) = arms.get(patterns.len() + 1) {
            let message = "this arm comes after `else`".into();
            return self.error(
                Code::Misplaced,
                message,
                late.span,
                "never reached",
                "put `else` last",
            );
        }
        let results = self.results(arms.iter().map(|(_, result)| result))?;
        let (subject, patterns) = (subject?, every(patterns)?);
        let single = |pattern: &Set| match &pattern.op {
            SetOp::One(value) => Some(value.clone()),
            _ => None,
        };
        if let Some(values) = patterns.iter().map(single).collect() {
            return self.choose_among(subject, values, results, span);
        }
        let numbers = (0..results.len() - 1).map(|arm| Expr::constant(arm as Value, span));
        let arm = self.arm_number(subject, patterns, results.len());
        self.choose_among((arm, Type::Int), numbers.collect(), results, span)
    }

    /// The values that an arm is for.
    fn pattern(&mut self, written: &tree::Expr, of: Type) -> Checked<Set> {
        match self.term(written)? {
            Term::Set(set, from) => self.fit_set(set, from, of),
            other => Ok(Build(written.span).one(self.fit(other, written.span, of)?)),
        }
    }

    /// The number of the first of `arms` whose pattern holds the subject. `else` has no pattern.
    fn arm_number(
        &mut self,
        (subject, subject_type): (Expr, Type),
        patterns: Vec<Set>,
        arms: usize,
    ) -> Expr {
        let (build, value) = (Build(subject.span), self.temporary());
        let otherwise = if arms > patterns.len() {
            build.literal(patterns.len() as Value)
        } else {
            // A `match` with no arms reports that none is for this value.
            let nothing = Select {
                subject: build.local(value),
                subject_type,
                arms: Vec::new(),
                otherwise: None,
            };
            Op::Select(Box::new(nothing)).at(subject.span)
        };
        let case = |(pattern, number)| {
            (
                build.member(build.local(value), pattern),
                build.literal(number),
            )
        };
        let cases = patterns.into_iter().zip(0..).map(case).collect();
        build.after(
            build.block([Effect::Let(value, subject)]),
            build.cases(cases, otherwise),
        )
    }

    /// The results of a choice, each with where it is written.
    pub fn results<'w>(
        &mut self,
        written: impl IntoIterator<Item = &'w tree::Expr>,
    ) -> Checked<Vec<(Term, Span)>> {
        every(
            written
                .into_iter()
                .map(|result| Ok((self.term(result)?, result.span))),
        )
    }

    /// A choice among `results`: one for each pattern, then perhaps one for all else.
    pub fn choose_among(
        &mut self,
        subject: (Expr, Type),
        patterns: Vec<Expr>,
        results: Vec<(Term, Span)>,
        span: Span,
    ) -> Checked<Term> {
        fn choose<T>(
            (subject, subject_type): (Expr, Type),
            patterns: Vec<Expr>,
            mut results: Vec<T>,
        ) -> Box<Select<T>> {
            let otherwise = if results.len() > patterns.len() {
                results.pop()
            } else {
                None
            };
            Box::new(Select {
                subject,
                subject_type,
                arms: patterns.into_iter().zip(results).collect(),
                otherwise,
            })
        }

        // If one result is a text, all are printed.
        let is_text = results
            .iter()
            .any(|(term, _)| matches!(term, Term::Text(_)));
        let worded = |(term, span)| {
            (
                if is_text {
                    Term::Text(printed(term))
                } else {
                    term
                },
                span,
            )
        };
        let results: Vec<_> = results.into_iter().map(worded).collect();
        let (mut values, mut sets, mut texts, mut types) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (sort, wanted) = (
            std::mem::discriminant(&results[0].0),
            self.describe_term(&results[0].0),
        );
        for (term, written) in results {
            match term {
                _ if std::mem::discriminant(&term) != sort => {
                    return self.mismatch(&term, written, &wanted);
                }
                Term::Value(expr, of) => values.push((expr, of)),
                Term::Set(set, of) => sets.push((set, of)),
                Term::Text(text) => texts.push(text),
            }
        }
        // `if far then crate at c else false` is a condition.
        let is_condition = values.iter().any(|(_, of)| *of == Type::Bool);
        types.extend(
            values
                .iter()
                .map(|(expr, of)| (if is_condition { Type::Bool } else { *of }, expr.span)),
        );
        types.extend(
            sets.iter()
                .filter(|(_, of)| *of != Type::Nothing)
                .map(|(set, of)| (*of, set.span)),
        );
        let of = self.unify(types.into_iter())?;
        Ok(if !values.is_empty() {
            let values = every(values.into_iter().map(|(expr, from)| {
                let span = expr.span;
                self.fit(Term::Value(expr, from), span, of)
            }))?;
            Term::Value(Op::Select(choose(subject, patterns, values)).at(span), of)
        } else if !sets.is_empty() {
            let sets = every(
                sets.into_iter()
                    .map(|(set, from)| self.fit_set(set, from, of)),
            )?;
            Term::Set(
                Set {
                    op: SetOp::Select(choose(subject, patterns, sets)),
                    span,
                },
                of,
            )
        } else {
            Term::Text(Text::Select(choose(subject, patterns, texts)))
        })
    }
}

/// The values that are written out in a pattern, each with its place.
fn literals(pattern: &Set) -> Vec<(Value, Span)> {
    match &pattern.op {
        SetOp::One(Expr {
            op: Op::Literal(value),
            span,
        }) => vec![(*value, *span)],
        SetOp::Join(parts) => parts.iter().flat_map(literals).collect(),
        _ => Vec::new(),
    }
}
