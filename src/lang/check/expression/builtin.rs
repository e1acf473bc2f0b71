//! The names, functions and attributes that every puzzle has. An author's own names hide them.

use crate::diagnostic::{Code, Span, quoted};
use crate::lang::check::desugar::build::Build;
use crate::lang::check::resolve::scope::{Phase, Role};
use crate::lang::check::{Checked, Checker, Reported, every};
use crate::lang::syntax::synonym::advice;
use crate::lang::syntax::tree::{self, Name};
use crate::model::rules::*;

/// Each built-in name, and what it is.
pub(crate) const BUILT_INS: &[(&str, &str)] = &[
    ("direction", "the set of the puzzle's directions"),
    (
        "cell",
        "the set of all cells; `cell(x, y)` is one of them, or `none`",
    ),
    ("piece", "the set of all pieces"),
    ("bool", "the set of `false` and `true`"),
    ("int", "the type of whole numbers"),
    ("decimal", "the type of exact decimals"),
    ("symbol", "the type of symbols"),
    ("width", "the number of columns"),
    ("height", "the number of rows"),
    ("depth", "the number of layers"),
    ("north", "one row up the page"),
    ("south", "one row down the page"),
    ("east", "one column right"),
    ("west", "one column left"),
    ("up", "to the next layer"),
    ("down", "to the layer before"),
    ("northeast", "north and east"),
    ("northwest", "north and west"),
    ("southeast", "south and east"),
    ("southwest", "south and west"),
    ("stay", "the direction that goes nowhere"),
    ("cost", "the total cost of the moves"),
    ("moves", "the number of moves"),
    ("value", "the optimum of the first objective"),
    ("level", "in output, the number of the level, from 1"),
    (
        "path",
        "the solution's moves: print it, or go through it with `for`",
    ),
    (
        "route",
        "`route(p)`: the steps of one piece along the solution",
    ),
    (
        "trail",
        "`trail(p)`: the cells that one piece comes to along the solution",
    ),
    ("offset", "`offset(x, y)`: a direction of any length"),
    (
        "open",
        "`open(c)`: the cell is on the grid and its tile is not solid",
    ),
    (
        "free",
        "`free(c)`: the cell is open and no solid piece covers it",
    ),
    (
        "neighbours",
        "`neighbours(c)`: the cells one direction away",
    ),
    (
        "distance",
        "`distance(a, b)`: the Manhattan distance between two cells",
    ),
    ("abs", "`abs(n)`: the size of a number"),
    ("sign", "`sign(n)`: -1, 0 or 1"),
    ("min", "`min(a, b)`: the least of its arguments"),
    ("max", "`max(a, b)`: the greatest of its arguments"),
    ("gcd", "`gcd(a, b)`: the greatest common divisor"),
    ("lcm", "`lcm(a, b)`: the least common multiple"),
    ("power", "`power(a, b)`: `a` to the power of `b`"),
    (
        "bit_and",
        "`bit_and(a, b)`: the bits that are in both numbers",
    ),
    (
        "bit_or",
        "`bit_or(a, b)`: the bits that are in either number",
    ),
    (
        "bit_xor",
        "`bit_xor(a, b)`: the bits that are in just one of the numbers",
    ),
    (
        "bit_count",
        "`bit_count(n)`: how many bits of a number are 1",
    ),
];

pub fn is_built_in(name: &str) -> bool {
    BUILT_INS.iter().any(|(word, _)| *word == name)
}

/// Whether a file may leave this built-in name for its variants to declare, as with any other name.
/// These were added to the language after such files could be written.
pub fn may_be_supplied(name: &str) -> bool {
    matches!(name, "power" | "start" | "first" | "last" | "upper") || name.starts_with("bit_")
}

pub const EXTENTS: [&str; 3] = ["width", "height", "depth"];

impl Checker<'_> {
    pub fn built_in(&mut self, name: &str, span: Span) -> Checked<Term> {
        let value = |op: Op, of| Term::Value(op.at(span), of);
        let set = |op, of| Term::Set(Set { op, span }, of);
        if let Some((.., offset)) = COMPASS.iter().find(|(word, ..)| *word == name) {
            return Ok(value(
                Op::Literal(self.compass(name, *offset, span)?),
                Type::Direction,
            ));
        }
        let (phase, term) = match (name, EXTENTS.iter().position(|word| *word == name)) {
            (_, Some(axis)) => (Phase::Grid, value(Op::Extent(axis), Type::Int)),
            ("direction", _) => (Phase::Literal, set(SetOp::Directions, Type::Direction)),
            ("bool", _) => (
                Phase::Literal,
                Term::Set(Set::numbers(0, 1, span), Type::Bool),
            ),
            ("cell", _) => (Phase::Grid, set(SetOp::Cells, Type::Cell)),
            ("piece", _) => {
                self.needs.lists_pieces = true;
                (
                    Phase::Level,
                    Term::Set(self.all_pieces(Build(span)), Type::Piece(None)),
                )
            }
            ("moves", _) => (Phase::Answer, self.total(MOVES, span)),
            ("cost", _) => (Phase::Answer, self.total(COST, span)),
            ("value", _) => {
                let of = if self.rules.optimum_is_decimal() {
                    Type::Decimal
                } else {
                    Type::Int
                };
                (Phase::Answer, value(Op::Optimum, of))
            }
            ("level", _) => (Phase::Output, value(Op::LevelNumber, Type::Int)),
            ("path", _) => (Phase::Answer, Term::Text(Text::List(Items::Path, " "))),
            ("int" | "decimal" | "symbol", _) => {
                let help = match name {
                    "symbol" if self.is_declared("here") => {
                        "`here.symbol` is the symbol of this cell, and `here.number` the number that it spells"
                    }
                    _ if self.context.place == crate::lang::check::input::PLACE => {
                        "a type stands only in a field, as in `read n: int` or `read sizes: n of int`; for a grid of numbers, declare `tile spot 0..99`"
                    }
                    _ => "give the values that it may take, as in `0..99` or `'a'..'z'`",
                };
                return self.error(
                    Code::WrongType,
                    format!("`{name}` has no end"),
                    span,
                    "expected a finite set",
                    help,
                );
            }
            _ => match BUILT_INS.iter().find(|(word, _)| *word == name) {
                Some(_) if self.names.doubtful.contains(name) => return Err(Reported),
                Some((_, usage)) => {
                    return self.error(
                        Code::WrongArguments,
                        format!("`{name}` needs arguments"),
                        span,
                        "a function",
                        usage,
                    );
                }
                None => return self.unknown(name, span),
            },
        };
        self.uses(phase, name, span)?;
        Ok(term)
    }

    pub fn function(&mut self, name: &Name, given: &[&tree::Expr], span: Span) -> Checked<Term> {
        let word = name.text.as_str();
        if let Some(result) = self.whole_function(word, given, span) {
            return result;
        }
        let (phase, wanted): (_, &[Type]) = match word {
            "min" | "max" | "abs" | "sign" => return self.numeric_function(word, given, span),
            "cell" | "offset" => {
                let parts = if self.rules.grid.layered && (word == "cell" || given.len() == 3) {
                    3
                } else {
                    2
                };
                (
                    if word == "cell" {
                        Phase::Grid
                    } else {
                        Phase::Literal
                    },
                    &[Type::Int; 3][..parts],
                )
            }
            "open" | "neighbours" => (Phase::Grid, &[Type::Cell]),
            "free" => (Phase::State, &[Type::Cell]),
            "distance" => (Phase::Level, &[Type::Cell; 2]),

            "route" | "trail" if self.locals.iter().any(|local| local.role == Role::Turn) => {
                let message = format!("`{word}` cannot be used in a loop over `path`");
                let help = "name it with `let` before the loop; inside, `p.cell` is where a piece is after that move";
                return self.error(
                    Code::Misplaced,
                    message,
                    span,
                    "it is about the whole solution",
                    help,
                );
            }
            "route" | "trail" => (Phase::Answer, &[Type::Piece(None)]),
            "steps" | "reach" if !self.is_declared(word) => {
                let help = "write `(steps from a to b)`, or `(reach c from a)`";
                let message = format!("`{word}` is not a function");
                return self.error(Code::UnknownName, message, name.span, "called here", help);
            }
            _ if self.is_declared(word) || is_built_in(word) => {
                let help = &self.instead_of_call(word);
                return self.error(
                    Code::WrongType,
                    format!("{} is not a function", quoted(word)),
                    name.span,
                    "called here",
                    help,
                );
            }
            _ => {
                let unknown = self.unknown(word, name.span);
                // What is given to `sum` or `len` may well be a whole array.
                if advice("name", word).is_none() {
                    every(given.iter().map(|argument| self.term(argument)))?;
                }
                return unknown;
            }
        };
        let mut arguments = self.arguments(word, "argument", wanted, given, span)?;
        self.uses(phase, word, name.span)?;
        let (op, of) = match word {
            "distance" if self.rules.grid.hex => {
                let (a, b) = (arguments.remove(0), arguments.remove(0));
                (self.hex_distance(a, b, Build(span)).op, Type::Int)
            }
            "distance" => {
                let cells = Box::new([arguments.remove(0), arguments.remove(0)]);
                (Op::Binary(Binary::Distance, cells), Type::Int)
            }

            "cell" => (Op::Cell(arguments), Type::Cell),
            "offset" => (Op::Offset(arguments), Type::Direction),
            "open" => (
                self.is_clear(arguments.remove(0), Unary::Open)?.op,
                Type::Bool,
            ),
            "free" => (
                self.is_clear(arguments.remove(0), Unary::Free)?.op,
                Type::Bool,
            ),
            _ => {
                let argument = arguments.remove(0);
                let (op, of) = match word {
                    "route" => (SetOp::Route(argument), Type::Direction),
                    "trail" => (SetOp::Trail(argument), Type::Cell),
                    _ => (SetOp::Neighbours(argument), Type::Cell),
                };
                return Ok(Term::Set(Set { op, span }, of));
            }
        };
        Ok(Term::Value(op.at(span), of))
    }

    fn numeric_function(&mut self, word: &str, given: &[&tree::Expr], span: Span) -> Checked<Term> {
        let count = if matches!(word, "min" | "max") {
            given.len().clamp(2, 16)
        } else {
            1
        };
        if given.len() == 1 && count == 2 {
            let message = format!("`{word}` takes 2 arguments, but has 1");
            let help = format!(
                "write `{word}(a, b)` for two numbers, `{word} x in s: x` for a set, or `{word} i in 0..3: a[i]` for an array"
            );
            return self.error(Code::WrongArguments, message, span, "used here", &help);
        }
        let typed = every(given.iter().map(|argument| self.number(argument)))?;
        let of = if typed.iter().any(|(_, of)| *of == Type::Decimal) {
            Type::Decimal
        } else {
            Type::Int
        };
        if count != given.len() {
            self.arguments(word, "argument", &vec![of; count], given, span)?;
        }
        let mut numbers = every(
            typed
                .into_iter()
                .map(|(number, from)| self.fit(Term::Value(number, from), span, of)),
        )?;
        let first = numbers.remove(0);
        let function = if word == "min" {
            Binary::Min
        } else {
            Binary::Max
        };
        let (result, of) = match word {
            "abs" => (first.apply(Unary::Abs), of),
            "sign" => (first.apply(Unary::Sign), Type::Int),
            _ => (
                numbers.into_iter().fold(first, |a, b| {
                    Op::Binary(function, Box::new([a, b])).at(span)
                }),
                of,
            ),
        };
        Ok(Term::Value(Expr { span, ..result }, of))
    }
}
