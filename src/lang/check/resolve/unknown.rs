//! Reports of names that mean nothing where they are, with what was probably meant.

use super::dedup::NOT_DECLARED;
use crate::diagnostic::{Code, Diagnostic, Span, nearest, quoted, with_article};
use crate::lang::check::{BUILT_INS, Checked, Checker, Entry, Reported};
use crate::lang::syntax::synonym::{advice, counterpart};
use crate::limits;
use crate::model::rules::Type;

impl Checker<'_> {
    /// Reports a name that means nothing here, with the nearest one that would.
    pub fn unknown<T>(&mut self, name: &str, span: Span) -> Checked<T> {
        let locals = self.locals.iter().rev().map(|local| local.name.clone());
        let words = BUILT_INS
            .iter()
            .map(|(word, _)| *word)
            .chain(["true", "false", "none"]);
        // Keywords that a slip turns into something that parses as a name.
        let words = words.chain(["not", "any"].into_iter().filter(|word| *word != name));
        let known: Vec<String> = locals
            .chain(self.names.with_sort(|_| true))
            .chain(words.map(str::to_owned))
            .collect();
        let help = match name {
            "d" => {
                "name the direction as a parameter, as in `move walk(d: direction)`; `after move` cannot see it, so keep it in a `var` for that"
            }
            _ if self.fields.bare_words.contains(&name) => {
                "each name in a `read` has a type of its own, as in `read a: int, b: int`"
            }
            _ if self.names.moves.contains_key(name) => {
                "that is a move; put what moves share in an `action`"
            }
            _ => "declare it with `tile`, `piece`, `flag`, `var`, `param` or `def`",
        };
        self.unknown_among("name", name, span, &known, help)
    }

    pub fn unknown_among<T>(
        &mut self,
        sort: &str,
        name: &str,
        span: Span,
        known: &[String],
        help: &str,
    ) -> Checked<T> {
        if self.names.doubtful.contains(name)
            || self.names.is_overwhelmed
            || self.diagnostics.len() > 2 * limits::ERRORS
        {
            return Err(Reported);
        }
        if let Some(&removal) = self
            .names
            .superseded
            .get(name)
            .filter(|_| !self.names.has(name))
        {
            // The broken declaration may be the one that replaces this use.
            if removal.file != span.file && !self.names.doubtful.is_empty() {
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
        } else if let Some(&other) = self.names.ids.get(name) {
            let Entry {
                sort: other,
                declared,
                ..
            } = self.names.entry(other);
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
        let in_hand = self
            .direction_in_hand()
            .filter(|_| matches!(name, "d" | "dir"));
        let counterpart = in_hand.or(counterpart(sort, name)).filter(is_known);
        let advice = advice(sort, name);
        // Every letter is one slip from every other.
        let is_comparable = |known: &&str| match (known.chars().count(), name.chars().count()) {
            (0, _) => false,
            (1, 1) => known.eq_ignore_ascii_case(name),
            _ => true,
        };
        let near = nearest(name, known.iter().map(String::as_str).filter(is_comparable));
        // A word with a meaning of its own is a slip only for a name of the author's that begins alike.
        let declared = near.filter(|near| {
            let initial = |word: &str| word.chars().next().map(|first| first.to_ascii_lowercase());
            self.is_declared(near) && initial(near) == initial(name)
        });
        let error = match (advice, counterpart, declared) {
            (_, Some(word), None)
                if self.is_declared(word) && !matches!(word, "heading" | "it") =>
            {
                error.suggest(span, Some(word))
            }
            (_, Some(word), None) => error
                .help(format!("Daedal calls this `{word}`"))
                .fix(span, word),
            (Some(advice), _, Some(declared)) => error
                .fix(span, declared)
                .help(format!("did you mean `{declared}`? If not, {advice}")),
            (Some(advice), _, None) if sort == "name" => error
                .help(advice)
                .note("a name of your own is declared with `var`, `param` or `def`"),
            (Some(advice), _, None) => error.help(advice),
            (None, ..) => error.help(help).suggest(span, near),
        };
        Err(self.report(error))
    }

    /// The innermost local that is a direction.
    fn direction_in_hand(&self) -> Option<&str> {
        let mut named = self.locals.iter().filter(|local| !local.name.is_empty());
        let local = named.rfind(|local| matches!(local.of, Ok(Type::Direction)))?;
        Some(&local.name)
    }

    /// Whether something that seems to be missing may be in a declaration that has a mistake.
    pub fn may_have_lost_declarations(&self) -> bool {
        let mut reports = self.diagnostics.iter().take(limits::ERRORS);
        !self.names.doubtful.is_empty() || reports.any(|report| report.code == Code::UnknownName)
    }
}
