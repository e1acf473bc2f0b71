//! Programs that only look at a state, and what can be worked out with no state at all.

use super::operand::{Interval, Operand};
use super::{Binding, Lowering, Target, Trace};
use crate::ir::program::Program;
use crate::model::rules::{Binders, Expr};

/// An expression in which some local names are still free.
pub(crate) struct Term<'r> {
    /// The free names, and the values that they may have together.
    pub locals: &'r [usize],
    pub cases: &'r [Vec<i64>],
    /// Where this does not hold, the term has the value `otherwise`.
    pub filter: Option<&'r Expr>,
    pub otherwise: i64,
    pub body: &'r Expr,
}

impl<'r> Term<'r> {
    pub fn closed(body: &'r Expr) -> Self {
        const ONE_CASE: &[Vec<i64>] = &[Vec::new()];
        Self {
            locals: &[],
            cases: ONE_CASE,
            filter: None,
            otherwise: 0,
            body,
        }
    }
}

impl<'a> Target<'a> {
    /// The output is empty unless the state is a goal, and then is its value under `maximize`, or 0.
    pub fn score(self) -> Program {
        self.build(Trace::Nothing, |lowering| {
            let (ports, end) = (lowering.open_ports(1), lowering.builder.label());
            for part in &lowering.rules.goal {
                lowering.builder.span = part.span;
                lowering.branch(part, false, end);
            }
            let score = match &lowering.rules.maximize {
                Some((value, _)) => lowering.value(value),
                None => Operand::ZERO,
            };
            lowering.output(score);
            lowering.builder.bind(end);
            lowering.close_ports(&ports);
            ports
        })
    }

    /// The output is empty if a `never` holds.
    pub fn permit(self) -> Program {
        self.build(Trace::Nothing, |lowering| {
            let ports = lowering.open_ports(1);
            lowering.require_not_forbidden();
            lowering.output(Operand::ONE);
            lowering.builder.bind(lowering.refuge.clean);
            lowering.close_ports(&ports);
            ports
        })
    }

    /// Evaluates a term symbolically. The input is one of its cases, and the output its value.
    pub fn term(self, term: &Term<'a>) -> Program {
        self.build(Trace::Nothing, |lowering| {
            let mut ports = lowering.open_ports(1);
            ports.input = lowering.builder.array(term.locals.len());
            for (index, &local) in term.locals.iter().enumerate() {
                let values = term
                    .cases
                    .iter()
                    .map(|case| Interval::new(case[index], case[index]));
                let values = values.reduce(Interval::hull).unwrap_or(Interval::new(0, 0));
                let value = Operand::held(ports.input.element(index), values);
                lowering.locals[local] = Binding::Value(value);
            }
            lowering.builder.span = term.body.span;
            let (mut merge, ruled_out) = (lowering.begin_merge(), lowering.builder.label());
            if let Some(filter) = term.filter {
                lowering.branch(filter, false, ruled_out);
            }
            let value = lowering.value(term.body);
            lowering.deliver(&mut merge, value);
            lowering.builder.bind(ruled_out);
            lowering.deliver(&mut merge, Operand::Constant(term.otherwise));
            let value = lowering.end_merge(merge);
            lowering.output(value);
            lowering.close_ports(&ports);
            ports
        })
    }

    /// The value of an expression, if it is the same in every state.
    pub fn constant(self, expr: &'a Expr) -> Option<i64> {
        Lowering::new(self, Trace::Nothing).evaluate(|lowering| lowering.value(expr))?
    }

    /// Each choice of some binders, leaving their filter aside, if their sets are fixed and there
    /// are at most `most`.
    pub fn cases(self, binders: &'a Binders, most: usize) -> Option<Vec<Vec<i64>>> {
        let mut cases = Vec::new();
        Lowering::new(self, Trace::Nothing).evaluate(|lowering| {
            lowering.each_binding(&binders.bound, None, &mut |lowering| {
                let values = binders
                    .bound
                    .iter()
                    .map(|(local, _)| lowering.local(*local).constant());
                match values.collect::<Option<Vec<i64>>>() {
                    Some(case) if cases.len() < most => cases.push(case),
                    _ => lowering.builder.abandon(),
                }
            });
            Operand::ZERO
        })??;
        Some(cases)
    }
}
