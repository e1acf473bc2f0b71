//! A `def` whose body is a block, and its `return`s.
//!
//! The typed rules have no jumps. A `return` keeps its value and its number in locals, and all that
//! follows it is skipped. After the block, the number picks the value.

use super::build::{Build, each};
use crate::diagnostic::{Code, Span};
use crate::lang::check::statement::Purpose;
use crate::lang::check::{Checked, Checker, Reported};
use crate::lang::syntax::tree::{self, StatementKind};
use crate::model::rules::*;

/// The `return`s of the definition that is being checked.
#[derive(Default)]
pub struct Returns {
    /// The local that holds the number of the one that was reached, from 1, or else 0.
    reached: usize,
    /// For each: the local or the list that keeps its value, and where that value is written.
    values: Vec<(Term, Span)>,
    /// What declares those locals and lists.
    declarations: Vec<Effect>,
    last: Option<Term>,
}

impl Checker<'_> {
    pub fn computed(&mut self, written: &tree::Block, span: Span) -> Checked<Term> {
        let (build, reached) = (Build(span), self.temporary());
        let fresh = Returns {
            reached,
            ..Returns::default()
        };
        let outer = std::mem::replace(&mut self.returns, fresh);
        let block = self.statements(written, Purpose::Definition);
        let Returns {
            values,
            mut declarations,
            last,
            ..
        } = std::mem::replace(&mut self.returns, outer);
        let mut block = block?;
        if !always_returns(written) {
            // The `return` may be on a broken line.
            if self.names.doubtful.contains("return") {
                return Err(Reported);
            }
            let end = span.part(span.range().len() - 1, 1);
            let message = "this `def` can end with no value".into();
            let help = "end it with `return …`; statements that give no value go in an `action`";
            return self.error(Code::Incomplete, message, end, "it ends here", help);
        }
        let result = if let (1, Some(only)) = (values.len(), last) {
            block.pop();
            only
        } else {
            declarations.push(Effect::Let(reached, build.literal(0)));
            block = [
                build.block(declarations),
                self.stop_at_return(block, reached),
            ]
            .concat();
            let numbers = (1..values.len()).map(|number| build.literal(number as Value));
            let subject = (build.local(reached), Type::Int);
            self.choose_among(subject, numbers.collect(), values, span)?
        };
        match result {
            Term::Value(value, of) => Ok(Term::Value(build.after(block, value), of)),
            Term::Set(set, of) => Ok(Term::Set(build.set(SetOp::After(block, Box::new(set))), of)),
            Term::Text(_) => unreachable!("`return` refuses text"),
        }
    }

    pub fn return_statement(&mut self, written: &tree::Expr) -> Checked<Effect> {
        let (build, term) = (Build(written.span), self.term(written)?);
        let mut effects = Vec::new();
        let kept = match term.clone() {
            Term::Text(_) => return self.mismatch(&term, written.span, "a value or a set"),
            // `[]` needs no keeping, and can then take the type of the other sets.
            empty @ Term::Set(..) if is_empty_list(written) => empty,
            Term::Value(value, of) => {
                let local = self.temporary();
                self.returns
                    .declarations
                    .push(Effect::Let(local, build.literal(0)));
                effects.push(Effect::Let(local, value));
                Term::Value(build.local(local), of)
            }
            Term::Set(set, of) => {
                let (list, empty) = (self.temporary_list(), build.set(SetOp::Join(Vec::new())));
                self.returns.declarations.push(Effect::LetList(list, empty));
                effects.push(Effect::LetList(list, set));
                Term::Set(build.list(list), of)
            }
        };
        self.returns.values.push((kept, written.span));
        self.returns.last = Some(term);
        let number = build.literal(self.returns.values.len() as Value);
        effects.push(Effect::Let(self.returns.reached, number));
        Ok(build.sequence(effects))
    }

    /// Refuses a statement that can only be reached by passing a `return`.
    pub fn refuse_unreached(&mut self, block: &tree::Block) -> Checked<()> {
        let Some(pair) = block.windows(2).find(|pair| always_returns(&pair[..1])) else {
            return Ok(());
        };
        let message = "this statement comes after `return`".into();
        let help = "move it up, or delete it";
        self.error(
            Code::Misplaced,
            message,
            pair[1].span,
            "never reached",
            help,
        )
    }

    /// Makes a block do nothing more once `reached` is set.
    fn stop_at_return(&mut self, block: Block, reached: usize) -> Block {
        let mut may_have_returned = false;
        let mut guarded = Vec::new();
        for mut statement in block {
            let build = Build(statement.span);
            let is_guarded = may_have_returned;
            if may_return(&statement, reached) {
                may_have_returned = true;
                statement.effect = self.stop_inside(statement.effect, reached, build);
            }
            if is_guarded {
                statement = build.statement(build.when(goes_on(reached, build), vec![statement]));
            }
            guarded.push(statement);
        }
        guarded
    }

    fn stop_inside(&mut self, effect: Effect, reached: usize, build: Build) -> Effect {
        match effect {
            Effect::If(arms, otherwise) => {
                let arm = |(test, body)| (test, self.stop_at_return(body, reached));
                let arms = arms.into_iter().map(arm).collect();
                Effect::If(arms, self.stop_at_return(otherwise, reached))
            }
            Effect::While(test, body) => Effect::While(
                build.and(goes_on(reached, build), test),
                self.stop_at_return(body, reached),
            ),
            Effect::Settle(body) => Effect::Settle(self.stop_at_return(body, reached)),
            Effect::Repeat(count, body) => {
                let turns = each(self.temporary(), build.below(count), None);
                self.stop_inside(Effect::For(turns, body), reached, build)
            }
            // `first` stops at the turn that returns. Unlike `any`, it takes the turns in order.
            Effect::For(binders, body) => {
                // At the top of such a block an assignment would be taken for a declaration.
                let body = Effect::If(Vec::new(), self.stop_at_return(body, reached));
                let turn = build.after(build.block([body]), build.not(goes_on(reached, build)));
                Effect::Let(self.temporary(), build.fold(Fold::First, binders, turn))
            }
            other => other,
        }
    }
}

fn is_empty_list(written: &tree::Expr) -> bool {
    matches!(&written.kind, tree::ExprKind::List(items) if items.is_empty())
}

fn goes_on(reached: usize, build: Build) -> Expr {
    build.equal(build.local(reached), build.literal(0))
}

fn may_return(statement: &Statement, reached: usize) -> bool {
    let within = |block: &Block| block.iter().any(|inner| may_return(inner, reached));
    match &statement.effect {
        Effect::Let(local, _) => *local == reached,
        Effect::If(arms, otherwise) => arms.iter().any(|(_, arm)| within(arm)) || within(otherwise),
        Effect::For(_, body)
        | Effect::While(_, body)
        | Effect::Repeat(_, body)
        | Effect::Settle(body) => within(body),
        _ => false,
    }
}

fn always_returns(block: &[tree::Statement]) -> bool {
    match block.last().map(|last| &last.kind) {
        Some(StatementKind::Return(_)) => true,
        Some(StatementKind::If(arms, otherwise)) => {
            always_returns(otherwise) && arms.iter().all(|(_, arm)| always_returns(arm))
        }
        _ => false,
    }
}
