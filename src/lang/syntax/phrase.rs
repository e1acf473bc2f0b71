//! `match` used as a statement and `for` used as a value, which only the brackets round them show.

use super::recovery::Broken;
use super::token::{Token, TokenKind};
use crate::diagnostic::{Code, Diagnostic};

const FOLDS: &[&str] = &["all", "any", "count", "sum", "min", "max", "first"];
/// What an expression follows.
const BEFORE_VALUE: &[&str] = &[
    "=", "goal", "never", "check", "when", "require", "and", "or", "not", "if", "while",
];

/// The report for a known phrase that the grammar stopped in, at the token `at`.
pub(super) fn recognise(broken: &Broken, at: usize) -> Option<Diagnostic> {
    let (tokens, line) = (broken.tokens, broken.line(at));
    let reach = line.end.min(at + 1);
    let start = tokens[line.start..at]
        .iter()
        .rposition(|token| matches!(token.text, "{" | "}" | ";"));
    // The statement or declaration, up to and including the token at which it went wrong.
    let phrase = &tokens[start.map_or(line.start, |index| line.start + index + 1)..reach];
    let phrase = &phrase[phrase.partition_point(|token| token.span.start() < broken.settled)..];
    match statement_match(tokens, at) {
        Some(word) => report(
            &tokens[word],
            "`match` chooses a value, and cannot run statements",
            "write `if x == a { … } else if x == b { … } else { … }`",
        ),
        None => loop_as_value(phrase),
    }
}

/// Whether the token `at` is directly between the braces of a `match`.
pub(super) fn is_in_match(tokens: &[Token], at: usize) -> bool {
    let owner = open_brace(&tokens[..at]).and_then(|opener| owner(&tokens[..opener]));
    owner.is_some_and(|owner| tokens[owner].text == "match")
}

/// The innermost `{` that is still open at the end of `tokens`.
pub(super) fn open_brace(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().rposition(|token| {
        depth += isize::from(token.text == "}") - isize::from(token.text == "{");
        depth < 0
    })
}

/// The `match` or other token that the `{` after `tokens` belongs to.
fn owner(tokens: &[Token]) -> Option<usize> {
    tokens
        .iter()
        .rposition(|token| matches!(token.text, "match" | "{" | "}" | ";" | "\n"))
}

fn report(token: &Token, message: &str, help: &str) -> Option<Diagnostic> {
    Some(
        Diagnostic::new(Code::Syntax, message)
            .label(token.span, "written here")
            .help(help),
    )
}

/// The `match` whose braces the token `at` is directly between, if that begins a statement.
pub(super) fn statement_match(tokens: &[Token], at: usize) -> Option<usize> {
    let opener = open_brace(&tokens[..at])?;
    let word = owner(&tokens[..opener]).filter(|&owner| tokens[owner].text == "match")?;
    let before = tokens[..word]
        .last()
        .filter(|token| matches!(token.text, "{" | ";" | "\n"));
    let continues = tokens[..word]
        .iter()
        .rfind(|token| token.kind != TokenKind::Newline);
    before.filter(|_| {
        continues
            .is_some_and(|token| !matches!(token.text, "=" | "else" | "then" | ":" | "(" | ","))
    })?;
    Some(word)
}

fn loop_as_value(phrase: &[Token]) -> Option<Diagnostic> {
    let at = phrase.iter().rposition(|token| token.text == "for")?;
    let before = &phrase[..at];
    let mut depth = 0;
    let bracket = before.iter().rposition(|token| {
        depth -= token.nesting();
        depth < 0
    });
    match bracket.map(|bracket| (&before[..bracket], before[bracket].text)) {
        Some(([.., fold], "(")) if FOLDS.contains(&fold.text) => report(
            fold,
            &format!("`{}` names its members first", fold.text),
            &format!(
                "write `{} x in set: …`, with no brackets and no `for`",
                fold.text
            ),
        ),
        _ if BEFORE_VALUE.contains(&before.last()?.text) => report(
            &phrase[at],
            "`for` runs statements, and gives no value",
            "write `all c in crate: …` or `any …` for a condition, `sum …` for a number, and `[c.x for c in crate]` for a list",
        ),
        _ => None,
    }
}
