//! What follows a dot: a built-in attribute, or the author's array, table or definition.

use super::builtin::{EXTENTS, may_be_supplied};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::lang::check::desugar::build::Build;
use crate::lang::check::resolve::scope::Phase;
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree::{self, End, Name, Sort};
use crate::model::rules::*;

/// Each name that may follow a dot, and what it gives.
pub(crate) const ATTRIBUTES: &[(&str, &str)] = &[
    (
        "x",
        "the column of a cell or piece, from 0; the eastward part of a direction",
    ),
    (
        "y",
        "the row of a cell or piece, from 0; the southward part of a direction",
    ),
    (
        "z",
        "the layer of a cell or piece, from 0; the upward part of a direction",
    ),
    (
        "symbol",
        "the symbol of a cell's tile, or the one that a piece is written with",
    ),
    ("number", "the number that a symbol spells"),
    ("letter", "a symbol in lower case"),
    ("upper", "a symbol in upper case"),
    ("arrow", "the direction in which a symbol points, or `stay`"),
    ("left", "a direction turned a quarter anticlockwise"),
    ("right", "a direction turned a quarter clockwise"),
    ("cell", "the first cell of a piece"),
    ("start", "the cell on which a piece began"),
    ("cells", "the set of cells that a piece covers"),
    ("width", "the columns that a piece spans"),
    ("height", "the rows that a piece spans"),
    ("depth", "the layers that a piece spans"),
    ("size", "the number of members of a set"),
    ("first", "the first member of a set"),
    ("last", "the last member of a set"),
];

impl Checker<'_> {
    /// Whether `name` after a dot means the author's own array or definition of one argument.
    pub fn is_declared_attribute(&self, name: &Name) -> bool {
        let word = name.text.as_str();
        let Some(&id) = self.names.ids.get(word) else {
            return false;
        };
        match ATTRIBUTES.iter().any(|(known, _)| *known == word) {
            true => {
                self.names.unary.contains(word)
                    && (may_be_supplied(word) || !self.names.is_out_of_sight(id, name.span))
            }
            false => {
                self.names.unary.contains(word)
                    || matches!(self.names.sort(id), Sort::Var | Sort::Table | Sort::Def)
            }
        }
    }

    /// `subject.name`, where the author has declared `name`.
    fn declared_attribute(
        &mut self,
        subject: &tree::Expr,
        name: &Name,
        span: Span,
    ) -> Checked<Term> {
        let (word, earlier) = (name.text.as_str(), self.diagnostics.len());
        let term = match self.names.sort(self.names.ids[word]) {
            Sort::Var => self.element(word, name.span, &[subject], span),
            Sort::Table => self.entry(word, name.span, &[subject], span),
            _ => self.call(name, &[subject], span),
        };
        if ATTRIBUTES.iter().any(|(known, _)| *known == word)
            && let Some(error) = self.diagnostics[earlier..].last_mut()
            && (error.code, error.span()) == (Code::WrongType, Some(subject.span))
        {
            let help =
                format!("your own `{word}` hides the built-in `.{word}`; give yours another name");
            *error = Diagnostic::new(error.code, &error.message)
                .label(subject.span, "used here")
                .help(help);
        }
        term
    }

    /// `subject.name`: an element of the author's array, a call of their `def`, or an attribute.
    pub fn member(&mut self, subject: &tree::Expr, name: &Name, span: Span) -> Checked<Term> {
        let word = name.text.as_str();
        if self.is_declared_attribute(name) && !self.fields.parts.contains_key(word) {
            return self.declared_attribute(subject, name, span);
        }
        let term = match self.term(subject) {
            Ok(Term::Text(Text::Label(turn))) if word == "number" => {
                return Ok(Term::Value(Build(span).local(turn), Type::Int));
            }
            Ok(Term::Value(tuple, Type::Int)) if self.fields.parts.contains_key(word) => {
                return self.tuple_part(tuple, name, span);
            }
            other => other,
        };
        if !ATTRIBUTES.iter().any(|(known, _)| *known == word) {
            let declared = self
                .names
                .with_sort(|_| true)
                .into_iter()
                .filter(|name| self.names.unary.contains(name.as_str()));
            let known: Vec<String> = declared
                .chain(ATTRIBUTES.iter().map(|(word, _)| (*word).to_owned()))
                .collect();
            let help = match self.sort_of(word) {
                _ if self.fields.parts.contains_key(word) => {
                    let (found, list) = (self.describe_term(&term?), self.fields.parts[word].list);
                    let help = format!("name one, as in `for t in {list}`, and write `t.{word}`");
                    return self.wrong_type(
                        &format!("a member of `{list}`"),
                        &found,
                        subject.span,
                        &help,
                    );
                }
                Some(Sort::Member) => {
                    format!("a member of an enum stands alone: write just `{word}`")
                }
                _ => format!(
                    "declare it, as in `var {word}[robot]: 0..9` or `def {word}(c: cell) = …`"
                ),
            };
            return self.unknown_among("attribute", word, name.span, &known, &help);
        }
        let (expr, of) = match term? {
            Term::Set(set, _) if word == "size" => {
                return Ok(Term::Value(Op::Size(Box::new(set)).at(span), Type::Int));
            }
            Term::Set(set, of) if word == "first" => return self.end_of(set, of, End::First, span),
            Term::Set(set, of) if word == "last" => return self.end_of(set, of, End::Last, span),
            Term::Value(expr, of) => (Expr { span, ..expr }, of),
            other => return self.no_attribute(&other, name),
        };
        let axis = ["x", "y", "z"].iter().position(|known| *known == word);
        let extent = EXTENTS.iter().position(|known| *known == word);
        let position = |expr| Op::Position(Box::new(expr)).at(span);
        if matches!(of, Type::Piece(_)) && (axis.is_some() || word.starts_with("cell")) {
            self.uses(Phase::State, word, name.span)?;
        }
        let (result, of) = match (word, of, axis, extent) {
            (_, Type::Direction, Some(axis), _) => (expr.apply(Unary::Component(axis)), Type::Int),
            (_, Type::Cell, Some(axis), _) => (expr.apply(Unary::Coordinate(axis)), Type::Int),
            (_, Type::Piece(_), Some(axis), _) => {
                (position(expr).apply(Unary::Coordinate(axis)), Type::Int)
            }
            (_, Type::Piece(kind), _, Some(axis)) => (self.extent(expr, kind, axis)?, Type::Int),
            ("cell", Type::Piece(_), ..) => (position(expr), Type::Cell),
            ("start", Type::Piece(kind), ..) => (self.starting_cell(expr, kind)?, Type::Cell),
            ("cells", Type::Piece(_), ..) => {
                return Ok(Term::Set(Build(span).covered(expr), Type::Cell));
            }
            ("left", Type::Direction, ..) => (self.turned(expr, Unary::Left), of),
            ("right", Type::Direction, ..) => (self.turned(expr, Unary::Right), of),
            ("arrow", ..) if self.rules.grid.hex => return self.no_such_side(".arrow", name.span),
            (_, Type::Piece(Some(kind)), ..)
                if !self.rules.kinds[kind].many
                    && matches!(word, "number" | "arrow" | "letter" | "upper") =>
            {
                let message = format!(
                    "`.{word}` of a piece is read from its own symbol, not from the tile under it"
                );
                let help =
                    format!("write `.cell.{word}` for the tile, or `.symbol.{word}` for the piece");
                return self.error(
                    Code::WrongType,
                    message,
                    name.span,
                    "which is meant?",
                    &help,
                );
            }
            (
                "symbol" | "number" | "letter" | "upper" | "arrow",
                Type::Cell | Type::Piece(_) | Type::Symbol,
                ..,
            ) => {
                self.usage.reads_symbols |= of == Type::Cell;
                let symbol = match of {
                    Type::Cell => self.present_symbol(expr, word)?,
                    Type::Piece(_) => expr.apply(Unary::PieceSymbol),
                    _ => expr,
                };
                match word {
                    "number" => (symbol.apply(Unary::Number), Type::Int),
                    "letter" => (symbol.apply(Unary::Letter), Type::Symbol),
                    "upper" => (symbol.apply(Unary::Upper), Type::Symbol),
                    "arrow" => (symbol.apply(Unary::Arrow), Type::Direction),
                    _ => (symbol, Type::Symbol),
                }
            }
            _ => return self.no_attribute(&Term::Value(expr, of), name),
        };
        Ok(Term::Value(result, of))
    }

    fn no_attribute<T>(&mut self, subject: &Term, name: &Name) -> Checked<T> {
        let meaning = ATTRIBUTES
            .iter()
            .find(|(word, _)| *word == name.text)
            .map_or("", |(_, meaning)| meaning);
        let message = format!("{} has no `.{}`", self.describe_term(subject), name.text);
        let help = match subject {
            Term::Text(Text::List(Items::Path, _)) => {
                "`moves` is the number of moves in `path`".into()
            }
            Term::Value(_, Type::Symbol) if name.text == "size" => {
                "a symbol or a word is one value; to keep its letters, read it as `letters`".into()
            }
            Term::Value(_, Type::Cell) if name.text == "cell" => {
                "it is a cell already; leave this out".into()
            }
            Term::Set(..) => format!(
                "`.{}` belongs to one member; {}",
                name.text,
                self.hint(subject)
            ),
            _ => format!("`.{}` is {meaning}", name.text),
        };
        self.error(Code::WrongType, message, name.span, "asked for here", &help)
    }
}
