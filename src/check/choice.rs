//! Lists, `if` and `match`: expressions whose parts must agree on one type.

use super::coerce::common;
use super::scope::{Meaning, Phase};
use super::{Checked, Checker, Reported, every};
use crate::diagnostic::{Code, Span};
use crate::rules::*;
use crate::syntax::tree::{self, ExprKind};
use rustc_hash::FxHashMap;

impl Checker<'_> {
    /// A list, in which a set stands for all of its members.
    pub(super) fn list(&mut self, items: &[tree::Expr], span: Span) -> Checked<Term> {
        let parts = every(items.iter().map(|item| {
            if matches!(item.kind, ExprKind::List(_)) {
                let help = "keep a table as one list, and index it as `table[row * columns + column]`";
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
        }))?;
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
    fn unify(&mut self, mut types: impl Iterator<Item = (Type, Span)>) -> Checked<Type> {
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

    pub(super) fn selection(
        &mut self,
        subject: &tree::Expr,
        arms: &[(Option<tree::Expr>, tree::Expr)],
        span: Span,
    ) -> Checked<Term> {
        let subject = self.single(subject);
        let patterns = arms.iter().map_while(|(pattern, _)| pattern.as_ref());
        let patterns: Vec<_> = patterns
            .map(|pattern| self.value(pattern, subject.as_ref().map_err(|_| Reported)?.1))
            .collect();
        if let (Ok((_, Type::Piece(_))), Some(none)) = (
            &subject,
            patterns
                .iter()
                .flatten()
                .find(|pattern| matches!(pattern.op, Op::Literal(NONE))),
        ) {
            let help =
                "test first with `if p == none`, which also holds for a piece that is off the grid";
            return self.error(
                Code::Misplaced,
                "a piece cannot be matched with `none`".into(),
                none.span,
                "this arm",
                help,
            );
        }
        let mut seen = FxHashMap::default();
        for pattern in patterns.iter().flatten() {
            if let Op::Literal(value) = pattern.op
                && let Some(first) = seen.insert(value, pattern.span)
            {
                self.duplicate("this arm", pattern.span, first);
            }
        }
        if let Some((_, late)) = arms.get(patterns.len() + 1) {
            return self.error(
                Code::Misplaced,
                "this arm comes after `else`".into(),
                late.span,
                "never reached",
                "put `else` last",
            );
        }
        self.select(
            subject,
            patterns,
            &arms.iter().map(|(_, result)| result).collect::<Vec<_>>(),
            span,
        )
    }

    /// A choice among `results`: one for each pattern, then perhaps one for all else.
    pub(super) fn select(
        &mut self,
        subject: Checked<(Expr, Type)>,
        patterns: Vec<Checked<Expr>>,
        results: &[&tree::Expr],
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
        let terms = every(results.iter().map(|result| self.term(result)))?;
        let (subject, patterns) = (subject?, every(patterns)?);
        let (mut values, mut sets, mut texts, mut types) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (sort, wanted) = (
            std::mem::discriminant(&terms[0]),
            self.describe_term(&terms[0]),
        );
        for (term, written) in terms.into_iter().zip(results) {
            match term {
                _ if std::mem::discriminant(&term) != sort => {
                    return self.mismatch(&term, written.span, &wanted);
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
