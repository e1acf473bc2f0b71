//! Binders, and the folds that run through them.

use super::coerce::convert;
use crate::diagnostic::Span;
use crate::lang::check::resolve::scope::{Phase, Role};
use crate::lang::check::{Checked, Checker, Reported, every};
use crate::lang::syntax::tree::{self, ExprKind};
use crate::model::rules::*;

impl Checker<'_> {
    /// Brings the binders into scope. Also gives the type of the first.
    pub fn binders(&mut self, written: &tree::Binders, in_order: bool) -> Checked<(Binders, Type)> {
        self.distinct(written.bound.iter().map(|(name, _)| name));
        let bound = every(written.bound.iter().map(|(name, set)| {
            let (set, role) = match &set.kind {
                ExprKind::Name(path) if path == "path" && !self.is_declared(path) => {
                    let turns = Set {
                        op: SetOp::Turns,
                        span: set.span,
                    };
                    let is_known = self.uses(Phase::Answer, path, set.span);
                    (is_known.map(|()| (turns, Type::Int)), Role::Turn)
                }
                _ => (self.set(set), Role::Fixed),
            };
            let local = self.bind(
                Some(name),
                set.as_ref().map(|(_, of)| *of).map_err(|_| Reported),
                role,
            );
            let (set, of) = set?;
            self.note_fixed_cells(local, &set);
            if in_order {
                self.shows_order(of);
            }
            Ok(((local, set), of))
        }));
        let filter = written
            .filter
            .as_ref()
            .map(|filter| self.condition(filter))
            .transpose();
        let (bound, types): (_, Vec<Type>) = bound?.into_iter().unzip();
        Ok((
            Binders {
                bound,
                filter: filter?,
            },
            types[0],
        ))
    }

    /// What a fold takes for each member, and the type of its result.
    pub fn fold_body(&mut self, fold: Fold, body: &tree::Expr) -> Checked<(Expr, Type)> {
        Ok(match fold {
            Fold::Sum | Fold::Min | Fold::Max if is_comparison(body) => {
                let help = "a fold reaches as far right as it can, so bracket it: `(sum i in 0..3: a[i]) == 9`; to count, write `count`";
                return self.wrong_type("a number", "a truth value", body.span, help);
            }
            Fold::Sum | Fold::Min | Fold::Max => self.number(body)?,
            Fold::Count => (self.condition(body)?, Type::Int),
            Fold::All | Fold::Any | Fold::First => (self.condition(body)?, Type::Bool),
        })
    }

    pub fn fold(
        &mut self,
        fold: Fold,
        binders: &tree::Binders,
        body: &tree::Expr,
        span: Span,
    ) -> Checked<Term> {
        let written = binders;
        let binders = self.binders(written, fold == Fold::First);
        self.expect_use_in_fold(fold, written, body);
        let (body, of) = self.fold_body(fold, body)?;
        let (binders, first) = binders?;
        if fold == Fold::First {
            self.picks_by_order(first, span)?;
        }
        let folded = Op::Fold(fold, Box::new(binders), Box::new(body)).at(span);
        Ok(match fold {
            Fold::First if convert(Expr::constant(NONE, span), Type::Nothing, first).is_some() => {
                Term::Value(folded, first)
            }
            Fold::First => Term::Value(folded.apply(Unary::Found), first),
            Fold::Min | Fold::Max => Term::Value(folded.apply(Unary::Found), of),
            _ => Term::Value(folded, of),
        })
    }
}

fn is_comparison(written: &tree::Expr) -> bool {
    use tree::Operator::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
    matches!(
        written.kind,
        ExprKind::Binary(Equal | Unequal | Less | AtMost | Greater | AtLeast, ..)
    )
}
