//! `when finished`, and its folds and lists over levels: `sum solved levels: cost`.
//!
//! What follows the colon is worked out for each level by itself. The block then sees those values as a list.

use crate::diagnostic::{Code, Span};
use crate::lang::check::desugar::build::{Build, each};
use crate::lang::check::resolve::scope::{FINISHED, Phase};
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree;
use crate::model::rules::*;

impl Checker<'_> {
    pub fn closing_output(&mut self, written: &tree::Block) -> Checked<()> {
        let body = self.within(Phase::Literal, FINISHED, |checker| checker.output(written))?;
        self.rules.closing_output.get_or_insert_default().body = body;
        Ok(())
    }

    pub fn over_levels(
        &mut self,
        written: &tree::OverStates,
        verdict: Option<Verdict>,
        span: Span,
    ) -> Checked<Term> {
        if self.context.place != FINISHED || written.fold == Some(Fold::First) {
            let message = "the levels cannot be gone through here".into();
            let help = "in `when finished`, write `sum solved levels: cost`, `count levels: true` or `[level for unsolvable levels]`";
            return self.error(Code::Misplaced, message, span, "not allowed here", help);
        }
        let (phase, place) = match verdict {
            Some(Verdict::Solved) => (Phase::Answer, "`solved levels`"),
            _ => (
                Phase::Output,
                "a fold over levels that may have no solution",
            ),
        };
        let (build, outer) = (Build(span), std::mem::take(&mut self.locals));
        let parts = self.within(phase, place, |checker| {
            let filter = written.filter.as_ref().map(|test| checker.condition(test));
            let (value, of) = match written.fold {
                Some(fold) => checker.fold_body(fold, &written.body)?,
                None => match checker.single(&written.body)? {
                    (piece, Type::Piece(_)) => (build.position(piece), Type::Cell),
                    other => other,
                },
            };
            Ok((filter.transpose()?, value, of))
        });
        self.locals = outer;
        let ((filter, value, of), list) = (parts?, self.temporary_list());
        let values = build.map(
            Binders {
                bound: Vec::new(),
                filter,
            },
            value,
        );
        self.rules
            .closing_output
            .get_or_insert_default()
            .series
            .push(Series {
                list,
                verdict,
                values,
            });
        let Some(fold) = written.fold else {
            return Ok(Term::Set(build.list(list), of));
        };
        let member = self.temporary();
        let folded = build.fold(
            fold,
            each(member, build.list(list), None),
            build.local(member),
        );
        Ok(match fold {
            Fold::Min | Fold::Max => Term::Value(folded.apply(Unary::Found), of),
            _ => Term::Value(folded, of),
        })
    }
}
