//! The types of the operators.

use super::arithmetic::count_along;
use super::coerce::{common, convert};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::lang::check::desugar::build::Build;
use crate::lang::check::resolve::scope::{Meaning, Phase};
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree::{self, ExprKind, Name, Operator, Sort};
use crate::model::rules::*;

impl Checker<'_> {
    pub fn negation(&mut self, operand: &tree::Expr, span: Span) -> Checked<Term> {
        match self.term(operand)? {
            Term::Value(expr, of @ (Type::Int | Type::Decimal | Type::Direction)) => {
                Ok(Term::Value(negate(expr, span), of))
            }
            other => self.mismatch(&other, operand.span, "a number or a direction"),
        }
    }

    pub fn binary(
        &mut self,
        operator: Operator,
        left: &tree::Expr,
        right: &tree::Expr,
        span: Span,
    ) -> Checked<Term> {
        let test = match operator {
            Operator::And | Operator::Or => {
                let (left, right) = (self.condition(left), self.condition(right));
                let sides = Box::new([left?, right?]);
                if operator == Operator::And {
                    Op::And(sides)
                } else {
                    Op::Or(sides)
                }
            }
            Operator::In | Operator::NotIn => self.membership(left, right)?,
            Operator::On | Operator::NotOn => self.standing(left, right, span)?.op,
            Operator::At => return self.occupant(left, right, span),
            Operator::Range => return self.range(left, right, span),
            _ => {
                if matches!(operator, Operator::Equal | Operator::Unequal)
                    && let Some(equal) = self.collections_equal(left, right, span)
                {
                    let test = if operator == Operator::Equal {
                        equal?
                    } else {
                        Build(span).not(equal?)
                    };
                    return Ok(Term::Value(test, Type::Bool));
                }
                let (left, right) = self.operands(operator, left, right, span)?;
                let (expr, of) = self.operate(operator, left, right, span)?;
                return Ok(Term::Value(expr, of));
            }
        };
        let negated = matches!(operator, Operator::NotIn | Operator::NotOn);
        Ok(Term::Value(
            if negated {
                Op::Not(Box::new(test.at(span)))
            } else {
                test
            }
            .at(span),
            Type::Bool,
        ))
    }

    fn membership(&mut self, member: &tree::Expr, set: &tree::Expr) -> Checked<Op> {
        let term = self.term(member);
        if let Ok(term) = &term {
            self.infer_members(set, term);
        }
        let (set, of) = match (self.kind_in(set), &term) {
            (Some(kind), Ok(Term::Value(_, Type::Piece(_)))) => {
                self.needs.lists_pieces = true;
                let op = SetOp::Pieces(kind);
                (Set { op, span: set.span }, Type::Piece(None))
            }
            _ => self.set(set)?,
        };
        let of = if let Type::Piece(_) = of {
            Type::Piece(None)
        } else {
            of
        };
        Ok(Op::Member(
            Box::new(self.fit(term?, member.span, of)?),
            Box::new(set),
        ))
    }

    fn standing(&mut self, subject: &tree::Expr, tile: &tree::Expr, span: Span) -> Checked<Expr> {
        let term = self.term(subject);
        let ExprKind::Name(text) = &tile.kind else {
            let help = match tile.kind {
                ExprKind::List(_) => "test for each, as in `p on a or p on b`",
                ExprKind::Symbol(_) => {
                    "name the tile, as in `c on wall`, or write `c.symbol == '#'`"
                }
                _ => "`on` tests for a tile; use `at` for a cell, and `in` for a set",
            };
            return self.error(
                Code::WrongType,
                "`on` needs the name of a tile".into(),
                tile.span,
                "expected a tile",
                help,
            );
        };
        let id = self.tile_named(&Name {
            text: text.clone(),
            span: tile.span,
        })?;
        self.uses(Phase::Grid, text, tile.span)?;
        match term? {
            Term::Value(piece, Type::Piece(kind)) => {
                self.uses(Phase::State, "on", subject.span)?;
                self.piece_on(piece, kind, id, span)
            }
            many @ Term::Set(_, Type::Piece(Some(kind)))
                if !self
                    .locals
                    .iter()
                    .any(|local| matches!(local.of, Ok(Type::Piece(_)))) =>
            {
                let name = &self.rules.kinds[kind].name;
                let help = format!(
                    "there may be many; write `all p in {name}: p on {text}`, or the same with `any`"
                );
                self.wrong_type("a cell", &self.describe_term(&many), subject.span, &help)
            }
            other => {
                let cell = self.fit(other, subject.span, Type::Cell)?;
                self.cell_on(cell, id, span)
            }
        }
    }

    /// The kind of piece that `written` names; `Some(None)` for `piece`, which is every kind.
    fn kind_in(&mut self, written: &tree::Expr) -> Option<Option<usize>> {
        let ExprKind::Name(name) = &written.kind else {
            return None;
        };
        match self.sort_of(name) {
            Some(Sort::Piece | Sort::Pieces) => match self.global(name, written.span) {
                Some(Ok(Meaning::Kind(id))) => Some(Some(id)),
                _ => None,
            },
            _ => (name == "piece" && !self.is_declared(name)).then_some(None),
        }
    }

    fn occupant(&mut self, who: &tree::Expr, cell: &tree::Expr, span: Span) -> Checked<Term> {
        let cell = self.value(cell, Type::Cell);
        let (found, kind) = match self.kind_in(who) {
            Some(kind) => (self.kind_at(kind, cell?, Build(span)), kind),
            None => match self.term(who)? {
                Term::Value(piece, Type::Piece(kind)) => {
                    (self.piece_at(piece, kind, cell?, Build(span)), kind)
                }
                other => {
                    let help = "compare two cells with `==`, and test for a tile with `c on tile`";
                    return self.wrong_type("a piece", &self.describe_term(&other), who.span, help);
                }
            },
        };
        self.uses(Phase::State, "at", span)?;
        Ok(Term::Value(found, Type::Piece(kind)))
    }

    fn range(&mut self, first: &tree::Expr, last: &tree::Expr, span: Span) -> Checked<Term> {
        let (start, end) = (self.term(first), self.term(last));
        let of = match start {
            Ok(Term::Value(_, of @ (Type::Symbol | Type::Enum(_)))) => of,
            _ => Type::Int,
        };
        let start = self.fit(start?, first.span, of)?;
        let end = self.fit(end?, last.span, of)?;
        if matches!((&start.op, &end.op), (Op::Literal(low), Op::Literal(high)) if low > high) {
            let help = "write the lower end first; to count down, write `for k in 0..3 { let i = 3 - k; … }`, and for an empty set, `[]`";
            return self.error(
                Code::BadLiteral,
                "this range runs backwards".into(),
                span,
                "it has no members",
                help,
            );
        }
        Ok(Term::Set(
            Set {
                op: SetOp::Range(start, end),
                span,
            },
            of,
        ))
    }

    /// Applies an operator of arithmetic or comparison.
    pub fn operate(
        &mut self,
        operator: Operator,
        left: (Expr, Type),
        right: (Expr, Type),
        span: Span,
    ) -> Checked<(Expr, Type)> {
        use {Operator as O, Type as T};
        if matches!(
            (operator, &right.0.op),
            (O::Divide | O::Remainder, Op::Literal(0))
        ) {
            let help = "divide by something else";
            return self.error(
                Code::DivisionByZero,
                "division by zero".into(),
                right.0.span,
                "this is 0",
                help,
            );
        }
        if let Some(result) = count_along(operator, &left, &right, span) {
            return Ok(result);
        }
        let is_place = |of| matches!(of, T::Cell | T::Piece(_));
        let (a, b) = (left.1, right.1);
        let spans = (left.0.span, right.0.span);
        let both = common(a, b);
        let numeric = both.filter(|of| matches!(of, T::Int | T::Decimal));
        let ordered = both.filter(|of| matches!(of, T::Int | T::Decimal | T::Symbol | T::Enum(_)));
        let operands = |types: [Type; 2]| {
            Some([
                convert(left.0.clone(), a, types[0])?,
                convert(right.0.clone(), b, types[1])?,
            ])
        };
        let apply =
            |function, [x, y]: [Expr; 2], of| (Op::Binary(function, Box::new([x, y])).at(span), of);
        let plain = |function, types, of| Some(apply(function, operands(types)?, of));
        let swapped =
            |function, types, of| operands(types).map(|[x, y]| apply(function, [y, x], of));
        let directed = |function, types, of| {
            let [x, y] = operands(types)?;
            Some(apply(
                function,
                [
                    x,
                    if operator == O::Subtract {
                        negate(y, spans.1)
                    } else {
                        y
                    },
                ],
                of,
            ))
        };
        let result = match (operator, a, b) {
            (O::Equal | O::Unequal, T::Piece(Some(x)), T::Piece(Some(y))) if x != y => None,
            (O::Equal | O::Unequal, ..) => {
                // A piece that is off the grid equals `none`.
                let of = if a == T::Nothing || b == T::Nothing {
                    both.filter(|of| is_place(*of)).map(|_| T::Cell)
                } else {
                    both
                };
                let equal = of
                    .and_then(|of| operands([of; 2]))
                    .map(|sides| Op::Equal(Box::new(sides)).at(span));
                equal.map(|equal| {
                    (
                        if operator == O::Equal {
                            equal
                        } else {
                            Op::Not(Box::new(equal)).at(span)
                        },
                        T::Bool,
                    )
                })
            }
            (O::Less, ..) => ordered.and_then(|of| plain(Binary::Less, [of; 2], T::Bool)),
            (O::AtMost, ..) => ordered.and_then(|of| plain(Binary::AtMost, [of; 2], T::Bool)),
            (O::Greater, ..) => ordered.and_then(|of| swapped(Binary::Less, [of; 2], T::Bool)),
            (O::AtLeast, ..) => ordered.and_then(|of| swapped(Binary::AtMost, [of; 2], T::Bool)),
            (O::Add | O::Subtract, T::Cell | T::Piece(_), T::Direction) => {
                directed(Binary::Shift, [T::Cell, b], T::Cell)
            }
            (O::Add | O::Subtract, T::Direction, T::Direction) => {
                directed(Binary::Combine, [a, b], a)
            }
            (O::Subtract, ..) if is_place(a) && is_place(b) => {
                plain(Binary::Between, [T::Cell; 2], T::Direction)
            }
            (O::Add, ..) => numeric.and_then(|of| plain(Binary::Add, [of; 2], of)),
            (O::Subtract, ..) => numeric.and_then(|of| plain(Binary::Subtract, [of; 2], of)),
            (O::Multiply, T::Direction, T::Int) => plain(Binary::Scale, [a, b], a),
            (O::Multiply, T::Int, T::Direction) => swapped(Binary::Scale, [a, b], b),
            (O::Multiply, ..) if a == T::Int || b == T::Int => {
                numeric.and_then(|of| plain(Binary::Multiply, [a, b], of))
            }
            (O::Divide, T::Int, T::Int) => plain(Binary::Divide, [a, b], a),
            (O::Remainder, T::Int, T::Int) => plain(Binary::Remainder, [a, b], a),
            _ => None,
        };
        // Only a comparison of two pieces takes them as pieces, and not as cells.
        if result.is_some()
            && !matches!(
                (operator, a, b),
                (O::Equal | O::Unequal, T::Piece(_), T::Piece(_))
            )
        {
            self.converts(a, T::Cell, span)
                .and_then(|()| self.converts(b, T::Cell, span))?;
        }
        result.ok_or_else(|| {
            let help = self.operator_help(operator, a, b);
            let (a, b) = (self.describe(a), self.describe(b));
            let error = Diagnostic::new(
                Code::WrongType,
                match operator {
                    O::Add => format!("cannot add {b} to {a}"),
                    O::Subtract => format!("cannot subtract {b} from {a}"),
                    O::Multiply => format!("cannot multiply {a} by {b}"),
                    O::Divide | O::Remainder => format!("cannot divide {a} by {b}"),
                    _ if a == b => format!("{a} is neither less nor more than another"),
                    _ => format!("cannot compare {a} with {b}"),
                },
            );
            self.report(
                error
                    .label(spans.1, format!("this is {b}"))
                    .label(spans.0, format!("this is {a}"))
                    .help(help),
            )
        })
    }
}

fn negate(expr: Expr, span: Span) -> Expr {
    match expr.op {
        Op::Literal(value) if value != Value::MAX => Expr::constant(-value, span),
        _ => Expr {
            span,
            ..expr.apply(Unary::Negate)
        },
    }
}
