//! Fitting a term to what its place needs.

use super::mismatch::{BY_SYMBOL, TEXT_HINT};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::lang::check::resolve::scope::Phase;
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree::{self, Sort};
use crate::model::rules::*;

/// The type that values of both types convert to, if there is one.
pub fn common(a: Type, b: Type) -> Option<Type> {
    use Type::*;
    match (a, b) {
        _ if a == b => Some(a),
        (Piece(_), Piece(_)) => Some(Piece(None)),
        (Int, Decimal) | (Decimal, Int) => Some(Decimal),
        (Cell, Piece(_) | Nothing) | (Piece(_) | Nothing, Cell) => Some(Cell),
        (Piece(kind), Nothing) | (Nothing, Piece(kind)) => Some(Piece(kind)),
        _ => None,
    }
}

/// `expr` as a value of type `to`. A piece stands for its cell, and a whole number for a decimal.
pub fn convert(expr: Expr, from: Type, to: Type) -> Option<Expr> {
    let span = expr.span;
    match (from, to, &expr.op) {
        (Type::Int, Type::Decimal, Op::Literal(value)) if value.abs() < DECIMAL_ONE => {
            Some(Expr::constant(value * DECIMAL_ONE, span))
        }
        (Type::Int, Type::Decimal, _) => Some(expr.apply(Unary::ToDecimal)),
        (Type::Piece(_), Type::Cell, _) => Some(Op::Position(Box::new(expr)).at(span)),
        // `crate at c` is a condition too, and so is a definition that gives a piece or none.
        (
            Type::Piece(_),
            Type::Bool,
            Op::KindAt(..) | Op::PieceAt(_) | Op::Unary(Unary::Owner, _) | Op::Call(_),
        ) => {
            let expr = if let Op::Call(_) = expr.op {
                Op::Position(Box::new(expr)).at(span)
            } else {
                expr
            };
            let missing = Op::Equal(Box::new([expr, Expr::constant(NONE, span)])).at(span);
            Some(Op::Not(Box::new(missing)).at(span))
        }
        (Type::Piece(None), Type::Piece(Some(kind)), _) => Some(expr.apply(Unary::OfKind(kind))),
        (Type::Piece(_), Type::Piece(None), _) => Some(expr),
        (Type::Nothing, Type::Cell | Type::Piece(_), _) => Some(expr),
        _ => (from == to).then_some(expr),
    }
}

/// `term` as it would be printed.
pub fn printed(term: Term) -> Text {
    match term {
        Term::Text(text) => text,
        Term::Value(expr, of) => Text::Value(expr, of),
        Term::Set(set, of) => Text::List(Items::Members(set, of), " "),
    }
}

/// `set` as a set of `to`. Only a written list has members that can be converted.
fn convert_set(set: Set, from: Type, to: Type) -> Option<Set> {
    let op = match set.op {
        op if from == to || matches!((from, to), (Type::Piece(_), Type::Piece(_))) => op,
        SetOp::One(member) => SetOp::One(convert(member, from, to)?),
        SetOp::Join(parts) => SetOp::Join(
            parts
                .into_iter()
                .map(|part| convert_set(part, from, to))
                .collect::<Option<_>>()?,
        ),
        _ => return None,
    };
    Some(Set { op, span: set.span })
}

impl Checker<'_> {
    pub fn value(&mut self, written: &tree::Expr, of: Type) -> Checked<Expr> {
        let term = self.term(written)?;
        self.fit(term, written.span, of)
    }

    pub fn condition(&mut self, written: &tree::Expr) -> Checked<Expr> {
        self.value(written, Type::Bool)
    }

    pub fn fit(&mut self, term: Term, span: Span, to: Type) -> Checked<Expr> {
        if let Some(member) = self.member_in_hand(&term, to) {
            let found = self.describe_term(&term);
            let message = format!("expected {}, but this is {found}", self.describe(to));
            let error = Diagnostic::new(Code::WrongType, message)
                .label(span, "this is all of them")
                .help(format!("write `{member}` for the one that has been picked"))
                .fix(span, member);
            return Err(self.report(error));
        }
        let (found, hint) = (self.describe_term(&term), self.hint(&term));
        let is_tile = matches!(
            term,
            Term::Set(
                Set {
                    op: SetOp::Tile(_),
                    ..
                },
                _
            )
        );
        let is_text = matches!(term, Term::Text(_));
        let is_literal = matches!(&term, Term::Value(expr, _) if matches!(expr.op, Op::Literal(_)));
        let is_fold = matches!(&term, Term::Value(expr, _) if matches!(expr.op, Op::Fold(..)));
        let is_hook = self.locals.iter().any(|local| local.name == "here");
        let in_hook = |name| format!("{hint}; in a hook, {name} is the one in hand");
        let (from, converted) = match term {
            Term::Value(expr, from) => {
                self.converts(from, to, span)?;
                (Some(from), convert(expr, from, to))
            }
            _ => (None, None),
        };
        let help = match (from, to) {
            (Some(Type::Int), Type::Bool) if is_literal => {
                "write `true` or `false`; to allow several numbers, write `n in [1, 2]`"
            }
            (Some(Type::Int), Type::Bool) if is_fold => {
                "a fold reaches as far right as it can, so bracket it and then compare: `(count c in crate: c on target) == 3`"
            }
            (Some(Type::Enum(_)), Type::Bool) => {
                "compare it with `==`, or with several members as in `x in [a, b]`; the other of two is `if x == a then b else a`"
            }
            (Some(Type::Nothing), Type::Direction) => {
                "write `stay`, and let the variable hold it: `var d: [stay, direction]`"
            }
            (Some(Type::Symbol | Type::Direction), Type::Bool) => {
                "compare it with `==`; to allow several values, write `x in [a, b]`"
            }
            (Some(Type::Nothing), _) => {
                "only a cell or a piece can be `none`; let a value of the range stand for it, or keep a `flag` beside it"
            }
            (Some(Type::Cell | Type::Piece(_)), Type::Int) => {
                "`c.x` and `c.y` are a cell's coordinates, and `c.number` is the number written there"
            }
            (Some(Type::Cell | Type::Piece(_)), Type::Direction) => {
                "`b - a` is the direction from one cell to another; to go straight to a cell, write `place p at c`"
            }
            (Some(Type::Symbol), Type::Cell | Type::Piece(_)) => BY_SYMBOL,
            (Some(Type::Int | Type::Enum(_)), Type::Piece(_)) => {
                "`robot[i]` is piece number `i`; to take a value out of a set or a list, write `remove x from s` or `drop first from s`"
            }
            (Some(Type::Direction), Type::Cell) => "add it to a cell, as in `player + d`",
            (Some(Type::Symbol), Type::Direction) => {
                "name it, as in `north`; `.arrow` gives the direction that a symbol such as '^' points in"
            }
            (Some(Type::Int), Type::Bool) => "compare it, as in `n > 0`",
            (Some(Type::Cell | Type::Piece(_)), Type::Bool) => {
                "test it, as in `p on exit` or `p != none`"
            }
            (Some(Type::Bool), Type::Int) => "write `if condition then 1 else 0`",
            (Some(Type::Symbol), Type::Int) => "`.number` gives the number that a symbol spells",
            (Some(Type::Enum(id)), Type::Int) => {
                let first = &self.rules.enums[id].members[0];
                &format!(
                    "`x - {first}` is the number of `x`, from 0; a `table` can have the enum itself as its index"
                )
            }
            (Some(Type::Int), Type::Enum(id)) => {
                let first = &self.rules.enums[id].members[0];
                &format!("write a member by its name; `{first} + n` is member number `n`, from 0")
            }
            (Some(Type::Decimal), Type::Int) => {
                "only costs and values that are compared may be decimals"
            }
            (Some(Type::Cell), Type::Piece(_)) => {
                "`crate at c` gives the piece on a cell; for its tile, write `change c to floor`, and `becomes floor` on the tile"
            }
            (None, Type::Enum(_) | Type::Direction) if is_text => "write its name with no quotes",
            (None, Type::Symbol) if is_text => "a symbol goes in single quotes, as in 'a'",
            (None, Type::Piece(_)) if is_tile => {
                "tiles never move or go; declare it with `pieces`, or let it change with `becomes floor` and `change c to floor`"
            }
            (None, Type::Piece(_)) if is_hook => &in_hook("`it`"),
            (None, Type::Cell) if is_hook && is_tile => &in_hook("`here`"),
            (None, _) => &hint,
            _ => "",
        };
        match converted {
            Some(expr) => Ok(expr),
            None => self.wrong_type(&self.describe(to), &found, span, help),
        }
    }

    /// If `term` is all directions or all pieces of a kind: the one local that is a member, and fits `to`.
    fn member_in_hand(&self, term: &Term, to: Type) -> Option<String> {
        let Term::Set(
            Set {
                op: SetOp::Directions | SetOp::Pieces(Some(_)),
                ..
            },
            of,
        ) = term
        else {
            return None;
        };
        let mut members = self
            .locals
            .iter()
            .filter(|local| !local.name.is_empty() && matches!(local.of, Ok(held) if held == *of));
        match (members.next(), members.next()) {
            (Some(only), None) if common(*of, to) == Some(to) => Some(only.name.clone()),
            _ => None,
        }
    }

    /// Notes what a conversion reads: which piece is meant may be fixed, but never where it is.
    pub fn converts(&mut self, from: Type, to: Type, span: Span) -> Checked<()> {
        match (from, to) {
            (Type::Piece(_), Type::Cell) => self.uses(Phase::State, "a piece's cell", span),
            _ => Ok(()),
        }
    }

    /// One value of any type.
    pub fn single(&mut self, written: &tree::Expr) -> Checked<(Expr, Type)> {
        match self.term(written)? {
            Term::Value(expr, of) => Ok((expr, of)),
            other => self.mismatch(&other, written.span, "one value"),
        }
    }

    /// A whole number or a decimal.
    pub fn number(&mut self, written: &tree::Expr) -> Checked<(Expr, Type)> {
        match self.term(written)? {
            Term::Value(expr, Type::Decimal) => Ok((expr, Type::Decimal)),
            other => Ok((self.fit(other, written.span, Type::Int)?, Type::Int)),
        }
    }

    pub fn set(&mut self, written: &tree::Expr) -> Checked<(Set, Type)> {
        let term = self.term(written)?;
        self.expect_set(term, written.span)
    }

    pub fn expect_set(&mut self, term: Term, span: Span) -> Checked<(Set, Type)> {
        match term {
            Term::Set(set, of) => Ok((set, of)),
            other => {
                let help = match other {
                    Term::Value(
                        Expr {
                            op: Op::Literal(count @ 2..),
                            ..
                        },
                        Type::Int,
                    ) => &format!(
                        "write a range, which includes both ends: `0..{}` has {count} members",
                        count - 1
                    ),
                    Term::Text(Text::List(Items::Path, _)) => {
                        "`path` is printed, or gone through with `for m in path { … }`; `moves` is its length; `route(p)` and `trail(p)` are a piece's steps and cells, as lists"
                    }
                    Term::Text(_) => TEXT_HINT,
                    Term::Value(
                        Expr {
                            op: Op::Literal(_), ..
                        },
                        Type::Symbol | Type::Direction | Type::Enum(_),
                    ) => {
                        "a list has square brackets of its own, even as an index: `var keys[['r', 'b']]: 0..3`, or `for d in [north, south]`"
                    }
                    Term::Value(_, Type::Int) => {
                        "write a range, such as `0..9`, which includes both ends; `0..n - 1` has `n` members"
                    }
                    _ => {
                        "a set is a range such as `0..9`, a list such as `[north, south]`, or the name of a tile, an enum or `pieces`"
                    }
                };
                self.wrong_type("a set", &self.describe_term(&other), span, help)
            }
        }
    }

    /// The set that a parameter, a variable or an index runs through.
    pub fn domain(&mut self, written: &tree::Expr) -> Checked<(Set, Type)> {
        if let tree::ExprKind::Name(name) = &written.kind
            && self.sort_of(name) == Some(Sort::Piece)
        {
            let help = format!("use `{name}` directly, or list it with others, as in `[{name}]`");
            return self.wrong_type("a set", "one piece", written.span, &help);
        }
        if let tree::ExprKind::Binary(tree::Operator::Or, ..) = written.kind {
            let help = "join sets in a list, as in `[white, black]`";
            return self.wrong_type("a set", "a condition", written.span, help);
        } else if self.is_array_type(written) {
            let help = "an array has its indices after its name, as in `var a[0..3]: bool`";
            return self.wrong_type("a set", "the type of an array", written.span, help);
        }
        match self.set(written)? {
            (_, Type::Nothing) => self.wrong_type(
                "a set of values",
                "a set of nothing",
                written.span,
                "list its members",
            ),
            set => Ok(set),
        }
    }

    /// Whether `written` is like `bool[4]` or `0..9[4]`.
    pub fn is_array_type(&self, written: &tree::Expr) -> bool {
        use tree::ExprKind::{Binary, Index, Integer, Name};
        match &written.kind {
            Binary(tree::Operator::Range, _, last) => {
                matches!(&last.kind, Index(end, _) if matches!(end.kind, Integer(_)))
            }
            Index(element, indices) => match &element.kind {
                Name(name) if self.is_declared(name) => false,
                Name(name) if name == "bool" => matches!(indices[0].kind, Integer(_)),
                Name(name) => matches!(&**name, "int" | "decimal" | "symbol" | "word"),
                _ => self.is_array_type(element),
            },
            _ => false,
        }
    }

    pub fn set_of(&mut self, written: &tree::Expr, to: Type) -> Checked<Set> {
        let (set, from) = self.set(written)?;
        self.fit_set(set, from, to)
    }

    pub fn fit_set(&mut self, set: Set, from: Type, to: Type) -> Checked<Set> {
        let span = set.span;
        match convert_set(set, from, to) {
            Some(set) => self.converts(from, to, span).map(|()| set),
            None => self.wrong_type(&self.describe_set(to), &self.describe_set(from), span, ""),
        }
    }

    /// Anything, as it would be printed.
    pub fn text(&mut self, written: &tree::Expr) -> Checked<Text> {
        self.term(written).map(printed)
    }
}
