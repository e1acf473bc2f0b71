//! Says in words what a term is, and why it does not fit its place.

use crate::diagnostic::{Code, Span, with_article};
use crate::lang::check::{Checked, Checker};
use crate::model::rules::*;

/// The help for a symbol that is meant to name a piece or a cell.
pub const BY_SYMBOL: &str = "find it by its symbol, as in `first r in robot: r.symbol == 'a'`; or declare it by itself, with `piece` or `tile`";

/// The help for text where a value or a set is needed.
pub const TEXT_HINT: &str = "text can only be printed, or named by a `def`; compare symbols in single quotes, such as 'a', declare names with `enum`, and keep words letter by letter, as in `table word[0..1, 0..2] = [['c', 'a', 't'], ['d', 'o', 'g']]`";

impl Checker<'_> {
    pub fn mismatch<T>(&mut self, found: &Term, span: Span, wanted: &str) -> Checked<T> {
        self.wrong_type(wanted, &self.describe_term(found), span, &self.hint(found))
    }

    /// What was probably meant by a set or by text where one value is needed.
    pub fn hint(&self, term: &Term) -> String {
        match term {
            Term::Value(..) => String::new(),
            Term::Set(Set { op: SetOp::Tile(id), .. }, _) => {
                let name = &self.rules.tiles[*id].name;
                format!(
                    "a tile's name stands for all of its cells; to test for it, write `p on {name}`, and for its first cell, `{name}[0]`"
                )
            }
            Term::Set(Set { op: SetOp::Pieces(Some(kind)), .. }, _) => {
                let name = &self.rules.kinds[*kind].name;
                format!(
                    "there may be many; pick one with a parameter `p: {name}` or `{name} at c`, or go through them with `for p in {name} {{ … }}` or `any p in {name}: …`"
                )
            }
            Term::Set(..) => "pick one member, as in `s[0]` or `first x in s: …`, or go through them all, as in `any x in s: …`".into(),
            Term::Text(_) => TEXT_HINT.into(),
        }
    }

    pub fn wrong_type<T>(
        &mut self,
        wanted: &str,
        found: &str,
        span: Span,
        help: &str,
    ) -> Checked<T> {
        let help = if help.is_empty() {
            format!("put {wanted} here")
        } else {
            help.into()
        };
        self.error(
            Code::WrongType,
            format!("expected {wanted}, but this is {found}"),
            span,
            &format!("this is {found}"),
            &help,
        )
    }

    fn noun(&self, of: Type) -> String {
        match of {
            Type::Bool => "truth value".into(),
            Type::Int => "whole number".into(),
            Type::Decimal => "decimal".into(),
            Type::Symbol => "symbol".into(),
            Type::Cell => "cell".into(),
            Type::Direction => "direction".into(),
            Type::Piece(Some(kind)) => format!("`{}` piece", self.rules.kinds[kind].name),
            Type::Piece(None) => "piece".into(),
            Type::Enum(id) => format!("`{}` value", self.rules.enums[id].name),
            Type::Nothing => "`none`".into(),
        }
    }

    pub fn describe(&self, of: Type) -> String {
        if of == Type::Nothing {
            self.noun(of)
        } else {
            with_article(&self.noun(of))
        }
    }

    pub fn describe_set(&self, of: Type) -> String {
        if of == Type::Nothing {
            "a set of nothing".into()
        } else {
            format!("a set of {}s", self.noun(of))
        }
    }

    pub fn describe_term(&self, term: &Term) -> String {
        match term {
            Term::Value(_, of) => self.describe(*of),
            Term::Set(_, of) => self.describe_set(*of),
            Term::Text(_) => "text".into(),
        }
    }
}
