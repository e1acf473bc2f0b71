//! The patterns of `idioms.txt`, whose opening comment gives their notation.

use super::recovery::Failure;
use super::token::{Token, TokenKind};
use super::vocabulary::RESERVED;

/// A capture longer than this, in bytes, is shown as `…`.
const LONGEST_CAPTURE: usize = 40;

/// A declaration or a statement, divided where the grammar stopped. It has no line ends.
pub(super) struct Phrase<'a> {
    pub file: &'a str,
    pub before: Vec<Token<'a>>,
    pub after: Vec<Token<'a>>,
    /// What the grammar would have taken there.
    pub failure: &'a Failure,
}

/// The text that each `$name` of a pattern stands for.
pub(super) struct Captures<'a>(Vec<(&'static str, &'a str)>);

impl Captures<'_> {
    pub fn fill(&self, wording: &str) -> String {
        let mut filled = wording.to_owned();
        for (name, text) in &self.0 {
            let is_short = text.len() <= LONGEST_CAPTURE && !text.contains('\n');
            filled = filled.replace(name, if is_short { text } else { "…" });
        }
        filled
    }
}

impl<'a> Phrase<'a> {
    pub fn fits(&self, pattern: &'static str) -> Option<Captures<'a>> {
        let (before, after) = pattern.split_once('^')?;
        let (wanted, after) = after.split_once(' ').unwrap_or((after, ""));
        let is_wanted = match wanted {
            "" => true,
            "value" => self.failure.expects("true"),
            sign => self.failure.expects(sign),
        };
        if !is_wanted {
            return None;
        }
        let before: Vec<_> = before.split_whitespace().collect();
        let after: Vec<_> = after.split_whitespace().chain(["..."]).collect();
        let mut captures = Captures(Vec::new());
        let fits = self.take(&after, &self.after, &mut captures)
            && self.take(&before, &self.before, &mut captures);
        fits.then_some(captures)
    }

    /// Whether `parts` account for all of `tokens`. Captures are kept only if they do.
    fn take(&self, parts: &[&'static str], tokens: &[Token], captures: &mut Captures<'a>) -> bool {
        let Some((&part, later)) = parts.split_first() else {
            return tokens.is_empty();
        };
        let next = tokens.first();
        let lengths = match (part, part.strip_prefix("NOT:")) {
            ("...", _) => 0..=tokens.len(),
            (_, None) if next.is_none() && part.split('|').any(|choice| choice == "END") => 0..=0,
            (_, Some(barred)) if !next.is_some_and(|token| is_one_of(barred, token)) => 0..=0,
            (_, Some(_)) => return false,
            _ if part.ends_with("...") => 1..=tokens.len(),
            _ if next.is_some_and(|token| is_one_of(part, token)) => 1..=1,
            _ => return false,
        };
        for length in lengths {
            if self.take(later, &tokens[length..], captures) {
                if part.starts_with('$') && !part.contains('|') {
                    let span = tokens[0].span.to(tokens[length - 1].span);
                    let name = part.trim_end_matches('.');
                    captures.0.push((name, &self.file[span.range()]));
                }
                return true;
            }
        }
        false
    }
}

fn is_one_of(choices: &str, token: &Token) -> bool {
    choices.split('|').any(|choice| match choice {
        "ANY" => true,
        "BAR" => token.text == "|",
        "CHANGE" => matches!(
            token.text,
            "=" | "+=" | "-=" | "==" | ":=" | "++" | "*=" | "-"
        ),
        "GRID" => token.kind == TokenKind::BlockText,
        "NUMBER" => token.kind == TokenKind::Number,
        "SYMBOL" => token.kind == TokenKind::Symbol,
        "TEXT" => token.kind == TokenKind::String,
        _ if choice.starts_with('$') => {
            matches!(token.kind, TokenKind::Word | TokenKind::Number)
                && !RESERVED.contains(&token.text)
        }
        _ => choice == token.text,
    })
}
