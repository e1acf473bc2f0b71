//! Reports of names that mean nothing where they are, with what was probably meant.

use super::{BUILT_INS, Checked, Checker, Entry, Reported};
use crate::diagnostic::{Code, Diagnostic, Span, nearest, quoted, with_article};
use crate::limits;
use crate::syntax::tree::Sort;

impl Checker<'_> {
    /// Reports a name that means nothing here, with the nearest one that would.
    pub(super) fn unknown<T>(&mut self, name: &str, span: Span) -> Checked<T> {
        let locals = self.locals.iter().rev().map(|local| local.name.clone());
        let words = BUILT_INS
            .iter()
            .map(|(word, _)| *word)
            .chain(["true", "false", "none"]);
        // Keywords that a slip turns into something that parses as a name.
        let words = words.chain(["not", "any"].into_iter().filter(|word| *word != name));
        let known: Vec<String> = locals
            .chain(self.names_where(|_| true))
            .chain(words.map(str::to_owned))
            .collect();
        let help = match self.move_names.contains_key(name) {
            true => "that is a move; put what moves share in an `action`",
            false => "declare it with `tile`, `piece`, `flag`, `var`, `param` or `def`",
        };
        self.unknown_among("name", name, span, &known, help)
    }

    pub(super) fn unknown_among<T>(
        &mut self,
        sort: &str,
        name: &str,
        span: Span,
        known: &[String],
        help: &str,
    ) -> Checked<T> {
        if self.doubtful.contains(name)
            || self.is_overwhelmed
            || self.diagnostics.len() > 2 * limits::ERRORS
        {
            return Err(Reported);
        }
        if let Some(&removal) = self
            .superseded
            .get(name)
            .filter(|_| !self.names.contains_key(name))
        {
            // The broken declaration may be the one that replaces this use.
            if removal.file != span.file && !self.doubtful.is_empty() {
                return Err(Reported);
            }
            let error = Diagnostic::new(
                Code::UnknownName,
                format!("{} has been removed, but is still used", quoted(name)),
            );
            let error = error
                .label(span, "used here")
                .label(removal, "removed here");
            return Err(
                self.report(error.help("keep it, or `replace` or `remove` what uses it too"))
            );
        } else if let Some(&other) = self.names.get(name) {
            let Entry {
                sort: other,
                declared,
                ..
            } = &self.index.entries[self.globals[other].entry];
            let error = Diagnostic::new(
                Code::WrongType,
                format!("{} is not {}", quoted(name), with_article(sort)),
            );
            let error = error
                .label(span, "used here")
                .label(*declared, format!("declared by `{other}` here"));
            return Err(self.report(error.help(help)));
        }
        let near = nearest(
            name,
            known
                .iter()
                .map(String::as_str)
                .filter(|known| !known.is_empty()),
        );
        let error = Diagnostic::new(
            Code::UnknownName,
            format!("there is no {sort} {}", quoted(name)),
        );
        let error = error
            .label(span, "not declared")
            .help(help)
            .suggest(span, near);
        Err(self.report(match (expectation(name), near) {
            (Some(expected), Some(near)) => {
                error.help(format!("{expected}; or did you mean `{near}`?"))
            }
            (Some(expected), None) => error.help(expected),
            (None, _) => error,
        }))
    }

    /// The global names whose sort passes `test`, in declared order.
    pub(super) fn names_where(&self, test: impl Fn(Sort) -> bool) -> Vec<String> {
        let entries = self
            .globals
            .iter()
            .map(|global| &self.index.entries[global.entry]);
        entries
            .filter(|entry| test(entry.sort))
            .map(|entry| entry.name.clone())
            .collect()
    }
}

/// What Daedal has in place of a name that authors expect it to have.
fn expectation(name: &str) -> Option<&'static str> {
    Some(match name {
        "it" | "here" | "heading" => "this name exists only inside `on enter` and `on leave`",
        "null" | "nil" => "write `none`",
        "_" => "the arm of a `match` for all other values is `else: …`",
        "left" | "right" => {
            "across the page is `west` and `east`; `d.left` and `d.right` turn a direction"
        }
        "range" => "a range is written `1..3`, and includes both ends",
        "len" | "length" => "`s.size` is the number of members of a set",
        "count" | "sum" | "all" | "any" | "first" => {
            "this takes no brackets: write `count c in crate: c on target`"
        }
        "position" | "pos" | "location" => {
            "`p.cell` is where a piece is, and `p.x` and `p.y` are its coordinates"
        }
        "tile" => {
            "test a cell with `c on wall`; tiles never change, so keep what does in `var broken: set of wall`"
        }
        _ => return None,
    })
}
