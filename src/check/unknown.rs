//! Reports of names that mean nothing where they are, with what was probably meant.

use super::repeats::NOT_DECLARED;
use super::synonym::{advice, attribute_counterpart, counterpart};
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
        let error = Diagnostic::new(
            Code::UnknownName,
            format!("there is no {sort} {}", quoted(name)),
        )
        .label(span, NOT_DECLARED);
        let is_known = |word: &&str| known.iter().any(|known| known == word);
        let is_direction = matches!(name, "d" | "dir");
        let counterpart = match sort {
            "attribute" => attribute_counterpart(name),
            _ => counterpart(name).or(is_direction.then_some("heading")),
        };
        let counterpart = counterpart.filter(is_known);
        // Every letter is one slip from every other.
        let is_comparable = |known: &&str| match (known.chars().count(), name.chars().count()) {
            (0, _) => false,
            (1, 1) => known.eq_ignore_ascii_case(name),
            _ => true,
        };
        let near = nearest(name, known.iter().map(String::as_str).filter(is_comparable));
        let is_own = |near: &str| self.is_declared(near);
        Err(self.report(match (advice(name), counterpart, near) {
            (_, Some(word), _) if !near.is_some_and(is_own) => error
                .help(format!("Daedal calls this `{word}`"))
                .fix(span, word),
            (Some(advice), _, Some(near)) if is_own(near) => error
                .fix(span, near)
                .help(format!("did you mean `{near}`? If not, {advice}")),
            (Some(advice), _, Some(near)) => {
                error.help(format!("{advice}; or did you mean `{near}`?"))
            }
            (Some(advice), _, None) => error.help(advice),
            (None, ..) => error.help(help).suggest(span, near),
        }))
    }

    /// Whether something that seems to be missing may be in a declaration that has a mistake.
    pub(super) fn may_have_lost_declarations(&self) -> bool {
        let mut reports = self.diagnostics.iter().take(limits::ERRORS);
        !self.doubtful.is_empty() || reports.any(|report| report.code == Code::UnknownName)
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
