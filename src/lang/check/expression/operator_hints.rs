//! What to write where operands do not fit their operator, or brackets the name before them.

use crate::diagnostic::{Code, Span};
use crate::lang::check::{Checked, Checker, Reported};
use crate::lang::syntax::tree::{self, Operator, Sort};
use crate::model::rules::{Expr, Term, Type};

type Operand = (Expr, Type);

impl Checker<'_> {
    /// The two sides of an operator of arithmetic or comparison. Two sets are one mistake.
    pub fn operands(
        &mut self,
        operator: Operator,
        left: &tree::Expr,
        right: &tree::Expr,
        span: Span,
    ) -> Checked<(Operand, Operand)> {
        let terms = (self.term(left), self.term(right));
        if let (Ok(Term::Set(..)), Ok(Term::Set(..))) = terms {
            let help = match operator {
                Operator::Add => "`[a, b]` lists the members of both",
                Operator::Subtract => {
                    "`[x for x in a where x not in b]` leaves out the members of `b`"
                }
                Operator::Equal | Operator::Unequal => {
                    "only a `set of` or `list of` variable can be compared whole; write `all x in a: x in b`, with `and a.size == b.size` if `b` may have no more, or `a.size == 0` if it must be empty"
                }
                _ => {
                    "write `all x in b: x in a` if `a` must hold all of `b`, and `a.size == 0` if it must be empty"
                }
            };
            return self.error(
                Code::WrongType,
                "this operator takes values, not sets".into(),
                span,
                "both sides are sets",
                help,
            );
        }
        let is_equality = matches!(operator, Operator::Equal | Operator::Unequal);
        match &terms {
            (Ok(Term::Text(_)), _) | (_, Ok(Term::Text(_))) if operator == Operator::Add => {
                let help = "put the values inside one text, as in \"Case {level}: {cost}\"; for a part from each member of a set, write \"{[\"<{x}>\" for x in s] | joined}\"";
                let message = "texts cannot be added".into();
                return self.error(Code::WrongType, message, span, "added here", help);
            }
            (Ok(Term::Value(_, Type::Enum(_) | Type::Direction)), Ok(Term::Text(_))) => {
                return self.wrong_type(
                    "one value",
                    "text",
                    right.span,
                    "write its name with no quotes",
                );
            }
            (Ok(Term::Value(_, Type::Symbol)), Ok(Term::Text(_))) => {
                let help = "a symbol goes in single quotes, as in 'a', and so does a `word` of the input: 'go'";
                return self.wrong_type("a symbol", "text", right.span, help);
            }
            // The other side is a set because of what the wrong one was meant to be.
            (Err(_), Ok(Term::Set(..))) | (Ok(Term::Set(..)), Err(_)) => return Err(Reported),
            (Ok(Term::Value(_, Type::Piece(_))), Ok(Term::Set(_, Type::Piece(Some(kind)))))
            | (Ok(Term::Set(_, Type::Piece(Some(kind)))), Ok(Term::Value(_, Type::Piece(_))))
                if is_equality =>
            {
                let name = &self.rules.kinds[*kind].name;
                let help = format!(
                    "`p in {name}` tests a piece's kind, and `{name} at p` whether one shares its cell"
                );
                let message = "a piece cannot be compared with a set of pieces".into();
                return self.error(Code::WrongType, message, span, "compared here", &help);
            }
            _ => {}
        }
        let mut single = |term: Checked<Term>, span| match term? {
            Term::Value(expr, of) => Ok((expr, of)),
            other => self.mismatch(&other, span, "one value"),
        };
        let operands = (single(terms.0, left.span), single(terms.1, right.span));
        Ok((operands.0?, operands.1?))
    }

    pub fn operator_help(&self, operator: Operator, left: Type, right: Type) -> String {
        use {Operator as O, Type as T};
        let is_equality = matches!(operator, O::Equal | O::Unequal);
        let is_order = matches!(operator, O::Less | O::AtMost | O::Greater | O::AtLeast);
        let is_comparison = is_equality || is_order;
        let help = match (left, right) {
            (T::Piece(_), T::Piece(_)) if is_equality => {
                "these are never the same piece; `a at b` asks whether they share a cell"
            }
            (T::Piece(_), T::Bool) if is_equality => "`crate at c` is already a condition",
            (T::Bool, T::Int) if is_equality => {
                "a truth value is a condition by itself: write `lit`, or `not lit`; to compare a count, bracket it: `(count c in cell: c.lit) == 3`"
            }
            (T::Bool, T::Int) if is_order => {
                "to compare a count, bracket it: `(count c in cell: c.lit) > 3`; to make a number of a truth value, write `if condition then 1 else 0`"
            }
            (T::Bool, T::Bool) if !is_comparison => {
                "join conditions with `and` and `or`; to count them, write `if condition then 1 else 0`"
            }
            (T::Bool, T::Int | T::Bool) | (T::Int, T::Bool) => {
                "a truth value is not a number; write `if condition then 1 else 0`"
            }
            (T::Enum(id), _) | (_, T::Enum(id)) => return self.enum_help(id, is_comparison),
            (T::Symbol, T::Int) | (T::Int, T::Symbol) => {
                "`.number` gives the number that a symbol spells"
            }
            (T::Nothing, _) | (_, T::Nothing) => {
                "only a cell or a piece can be `none`; let a value of the range stand for it, or keep a `flag` beside it"
            }
            (T::Cell | T::Piece(_), T::Symbol) | (T::Symbol, T::Cell | T::Piece(_)) => {
                "`c.symbol` is the symbol of a cell's tile or of a piece, and `c on wall` tests for a tile"
            }
            (T::Cell | T::Piece(_), T::Int) | (T::Int, T::Cell | T::Piece(_)) if is_comparison => {
                "`c.x` and `c.y` are a cell's coordinates, and `c.number` is the number written there"
            }
            (T::Cell | T::Piece(_), T::Int) => {
                "add a direction, as in `c + east * 2`, or use `c.x` and `c.y`"
            }
            (T::Int, T::Cell | T::Piece(_)) => {
                "`c.number` is the number written in a cell, and `c.x` and `c.y` are its coordinates"
            }
            (T::Cell | T::Piece(_), T::Cell | T::Piece(_)) if is_order => {
                "compare their coordinates, as in `a.y < b.y`"
            }
            (T::Cell | T::Piece(_), T::Cell | T::Piece(_)) => {
                "`b - a` is the direction from one cell to another, and can be added to a cell"
            }
            (T::Direction, T::Cell | T::Piece(_)) if operator == O::Add => {
                "put the cell first, as in `c + d`"
            }
            (T::Direction, T::Cell | T::Piece(_)) | (T::Cell | T::Piece(_), T::Direction) => {
                "`c + d` is the next cell in a direction, and `b - a` the direction between two cells"
            }
            (T::Direction, T::Symbol) | (T::Symbol, T::Direction) => {
                "name the direction, as in `d == north`; `.arrow` gives the direction that a symbol such as '^' points in"
            }
            (T::Direction, T::Int) if matches!(operator, O::Add | O::Subtract) => {
                "`d.left` and `d.right` turn a direction, `-d` reverses it, and `d * 2` doubles it"
            }
            (T::Direction, _) | (_, T::Direction) => {
                "a direction is equal to another or not; `d.x` and `d.y` are its parts, as numbers"
            }
            (T::Decimal, _) | (_, T::Decimal) if operator == O::Divide => {
                "decimals stay exact, so only whole numbers divide; count in a unit that every divisor goes into, as in `cost 60 * km / speed`, and scale back in output: `{cost * 1000000 / 60 * 0.000001 | places 3}`"
            }
            (T::Decimal, _) | (_, T::Decimal) => {
                "decimals stay exact, so they can only be added, compared and multiplied by whole numbers"
            }
            (T::Symbol, T::Symbol) => {
                "`.number` gives the number that a symbol spells, and `b - a` how far one symbol comes after another"
            }
            _ => "test the one side by itself, and join the conditions with `and` or `or`",
        };
        help.into()
    }

    /// What to write for `name(…)`, where `name` is no function.
    pub fn instead_of_call(&self, name: &str) -> String {
        match self.sort_of(name) {
            Some(Sort::Tile) if name == "floor" => "test for the tile with `c on floor`; `/` rounds down by itself".into(),
            Some(Sort::Tile) => format!("test for the tile with `c on {name}`"),
            Some(Sort::Piece | Sort::Pieces) => format!("write `{name} at c`, which holds if one is on that cell"),
            None if name == "int" => "write `if condition then 1 else 0` for a truth value, and `.number` for a symbol or a cell".into(),
            _ => "an array is indexed with square brackets, and a plain value takes none".into(),
        }
    }

    fn enum_help(&self, id: usize, is_comparison: bool) -> String {
        let first = &self.rules.enums[id].members[0];
        let name = &self.rules.enums[id].name;
        match is_comparison {
            true => format!(
                "compare it with a member of `{name}` by its name, with no quotes, as in `== {first}`"
            ),
            false => format!(
                "`x + 1` is the next member of `{name}`, and `x - {first}` is the number of `x`, from 0; to go round, write `{first} + (x - {first} + 1) % {name}.size`"
            ),
        }
    }
}

/// What to write where the array or table `name` has `given` indices, and needs more.
pub fn missing_indices(name: &str, given: usize, wanted: usize) -> String {
    let indices = ["i", "j", "k", "…"][..wanted.min(4)].join(", ");
    let element = format!("{name}[{indices}]");
    match given {
        0 => format!(
            "use one element at a time, `{element}`: go through them with `for`, `all`, `any` or `sum`, as in `all i in 0..2: {name}[i] == [4, 1, 7][i]`; to print or search them, list them: `[{name}[i] for i in 0..2]`; for their number, name the set of indices with a `def`, and take its `.size`"
        ),
        _ => format!(
            "put all the indices in one pair of brackets: `{element}`; a whole row is a list, as in `[{name}[i, j] for j in columns]`, where `columns` is the range of that index"
        ),
    }
}
