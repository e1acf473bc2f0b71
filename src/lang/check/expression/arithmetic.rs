//! Arithmetic on other things than numbers, and on the bits of numbers.

use crate::diagnostic::Span;
use crate::lang::check::desugar::build::Build;
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree::{self, Operator};
use crate::model::rules::*;

/// The functions of two whole numbers.
const OF_TWO: [(&str, Binary); 6] = [
    ("gcd", Binary::Gcd),
    ("lcm", Binary::Lcm),
    ("power", Binary::Power),
    ("bit_and", Binary::BitAnd),
    ("bit_or", Binary::BitOr),
    ("bit_xor", Binary::BitXor),
];

impl Checker<'_> {
    /// A call of a function of whole numbers, if `word` names one.
    pub fn whole_function(
        &mut self,
        word: &str,
        given: &[&tree::Expr],
        span: Span,
    ) -> Option<Checked<Term>> {
        let binary = OF_TWO.iter().find(|(name, _)| *name == word);
        if binary.is_none() && word != "bit_count" {
            return None;
        }
        let wanted = &[Type::Int; 2][..1 + usize::from(binary.is_some())];
        let arguments = self.arguments(word, "argument", wanted, given, span);
        Some(arguments.map(|mut arguments| {
            let first = arguments.remove(0);
            let result = match binary {
                Some((_, function)) => Build(span).binary(*function, first, arguments.remove(0)),
                None => Op::Unary(Unary::BitCount, Box::new(first)).at(span),
            };
            Term::Value(result, Type::Int)
        }))
    }
}

/// A symbol or an enum's member moved on by a number, or the number from one to another.
pub fn count_along(
    operator: Operator,
    (left, left_type): &(Expr, Type),
    (right, right_type): &(Expr, Type),
    span: Span,
) -> Option<(Expr, Type)> {
    let function = match operator {
        Operator::Add => Binary::Add,
        Operator::Subtract => Binary::Subtract,
        _ => return None,
    };
    let result = || Build(span).binary(function, left.clone(), right.clone());
    match (*left_type, *right_type) {
        (of @ (Type::Symbol | Type::Enum(_)), Type::Int) => {
            Some((result().apply(Unary::Valid(of)), of))
        }
        (of @ (Type::Symbol | Type::Enum(_)), other)
            if other == of && function == Binary::Subtract =>
        {
            Some((result(), Type::Int))
        }
        _ => None,
    }
}
