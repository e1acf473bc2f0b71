//! Folds and lists over states: `count states within 50: …` and `[… for best states]`.

use crate::diagnostic::{Code, Span};
use crate::lang::check::desugar::build::{Build, each};
use crate::lang::check::resolve::scope::Phase;
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree;
use crate::model::rules::*;

impl Checker<'_> {
    pub fn over_states(&mut self, written: &tree::OverStates, span: Span) -> Checked<Term> {
        let within = match &written.many {
            tree::Many::Levels(verdict) => return self.over_levels(written, *verdict, span),
            tree::Many::StatesWithin(cost) => Some(cost),
            tree::Many::BestStates => None,
        };
        let (build, state) = (Build(span), self.temporary());
        let in_state = |expr| Op::InState(state, Box::new(expr)).at(span);
        let states = self.states(within, span);
        let filter = written.filter.as_ref().map(|test| self.condition(test));
        let (body, of) = match written.fold {
            Some(Fold::First) => {
                let message = "a state is not a value".into();
                let help = "list what you want of each, and take the first: `[player.cell for best states][0]`";
                return self.error(Code::Misplaced, message, span, "this would give one", help);
            }
            Some(fold) => self.fold_body(fold, &written.body)?,
            // Like pieces have no identity from one state to the next.
            None => match self.single(&written.body)? {
                (piece, Type::Piece(_)) => (build.position(piece), Type::Cell),
                other => other,
            },
        };
        let binders = each(state, states?, filter.transpose()?.map(in_state));
        let Some(fold) = written.fold else {
            // A search that leads nowhere lists each of its starts once.
            let distinct = Search {
                local: self.temporary(),
                of,
                starts: build.map(binders, in_state(body)),
                next: build.set(SetOp::Join(Vec::new())),
                filter: None,
                inputs: None,
            };
            return Ok(Term::Set(build.set(SetOp::Reach(Box::new(distinct))), of));
        };
        let folded = build.fold(fold, binders, in_state(body));
        Ok(match fold {
            Fold::Min | Fold::Max => Term::Value(folded.apply(Unary::Found), of),
            _ => Term::Value(folded, of),
        })
    }

    fn states(&mut self, within: Option<&tree::Expr>, span: Span) -> Checked<Set> {
        let cost = match within {
            None => self
                .uses(Phase::Answer, "best states", span)
                .map(|()| None)?,
            Some(cost) => {
                self.uses(Phase::Output, "states within", span)?;
                let is_decimal = self.rules.counters[self.rules.objectives[0]].is_decimal;
                Some(self.value(cost, if is_decimal { Type::Decimal } else { Type::Int })?)
            }
        };
        Ok(Build(span).set(SetOp::States(cost)))
    }
}
