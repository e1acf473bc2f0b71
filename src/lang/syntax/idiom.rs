//! Looks a broken declaration or statement up in `idioms.txt`.

use super::pattern::Phrase;
use super::recovery::{Broken, Failure};
use super::token::{Token, TokenKind};
use crate::diagnostic::{Code, Diagnostic};
use std::sync::LazyLock;

/// How many tokens are compared at the start of a phrase, and on each side of the mistake.
const WINDOW: usize = 40;

/// One entry of the file.
#[derive(Default)]
struct Idiom {
    place: &'static str,
    patterns: Vec<&'static str>,
    message: &'static str,
    help: &'static str,
    is_last_resort: bool,
}

static IDIOMS: LazyLock<Vec<Idiom>> = LazyLock::new(|| {
    let (mut idioms, mut next, mut place) = (Vec::new(), Idiom::default(), "");
    for line in include_str!("idioms.txt").lines() {
        match line.split_once(": ") {
            Some(("place", name)) => place = name,
            Some(("if", pattern)) => next.patterns.push(pattern),
            Some(("else if", pattern)) => {
                next.patterns.push(pattern);
                next.is_last_resort = true;
            }
            Some(("  error", message)) => next.message = message,
            Some(("  help", help)) => {
                next.place = place;
                next.help = help;
                idioms.push(std::mem::take(&mut next));
            }
            _ => {}
        }
    }
    idioms
});

/// The report for a known idiom that the grammar stopped in, at the token `at`.
pub(super) fn recognise(broken: &Broken, at: usize, failure: &Failure) -> Option<Diagnostic> {
    look_up(broken, at, failure, false)
}

/// The same, among the entries that are too broad to come before a misspelling.
pub(super) fn last_resort(broken: &Broken, at: usize, failure: &Failure) -> Option<Diagnostic> {
    look_up(broken, at, failure, true)
}

fn look_up(
    broken: &Broken,
    at: usize,
    failure: &Failure,
    is_last_resort: bool,
) -> Option<Diagnostic> {
    let tokens = broken.tokens;
    let first = usize::from(tokens[0].text == "replace" && at > 0);
    let word = tokens.get(first)?.text;
    let (place, start) = match open_brace(&tokens[..at]).filter(|_| word != "enum") {
        None => ("declaration", first),
        Some(_) if let Some(word) = statement_match(tokens, at) => ("match as a statement", word),
        Some(_) if is_in_match(tokens, at) => ("match", statement_start(&tokens[..at])),
        Some(_) if word == "input" => ("input", statement_start(&tokens[..at])),
        Some(_) => ("statement", statement_start(&tokens[..at])),
    };
    let is_call = place == "statement" && start < at && names_action(broken.file, &tokens[start]);
    let place = if is_call { "call" } else { place };
    let mut before = outline(&tokens[start..at]);
    if before.len() > 2 * WINDOW {
        before.drain(WINDOW..before.len() - WINDOW);
    }
    let phrase = Phrase {
        file: broken.file,
        before,
        after: rest_of_statement(&tokens[at..]),
        failure,
    };
    let culprit = phrase.after.first().or(phrase.before.last())?;
    let mut idioms = IDIOMS.iter().filter(|idiom| {
        idiom.is_last_resort == is_last_resort && [place, "anywhere"].contains(&idiom.place)
    });
    idioms.find_map(|idiom| {
        let mut patterns = idiom.patterns.iter();
        let captures = patterns.find_map(|pattern| phrase.fits(pattern))?;
        let error = Diagnostic::new(Code::Syntax, captures.fill(idiom.message));
        Some(
            error
                .label(culprit.span, "written here")
                .help(captures.fill(idiom.help)),
        )
    })
}

/// `tokens` without their line ends, and with nothing between braces that have been closed.
fn outline<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut kept, mut open) = (Vec::new(), Vec::new());
    for token in tokens
        .iter()
        .filter(|token| token.kind != TokenKind::Newline)
    {
        match token.text {
            "{" => open.push(kept.len() + 1),
            "}" => kept.truncate(open.pop().unwrap_or(kept.len())),
            _ => {}
        }
        kept.push(*token);
    }
    kept
}

/// Whether `file` declares an action with this name.
fn names_action(file: &str, name: &Token) -> bool {
    let mut declared = file.lines().filter_map(|line| line.strip_prefix("action "));
    declared.any(|rest| rest.split(['(', '{', ' ']).next() == Some(name.text))
}

/// Where the statement that `tokens` end in begins.
fn statement_start(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let boundary = (0..tokens.len()).rfind(|&index| {
        let token = &tokens[index];
        let goes_on = index > 0
            && matches!(
                tokens[index - 1].text,
                "=" | "," | "(" | "then" | "else" | "and" | "or"
            );
        depth += isize::from(token.text == "}") - isize::from(token.text == "{");
        depth < 0 || depth == 0 && (token.text == ";" || token.text == "\n" && !goes_on)
    });
    boundary.map_or(0, |index| index + 1)
}

/// The first of `tokens`, up to the end of their line, statement or block.
fn rest_of_statement<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut depth = 0;
    let goes_on = |token: &&Token| {
        depth += isize::from(token.text == "{") - isize::from(token.text == "}");
        depth >= 0 && token.kind != TokenKind::Newline && (depth > 0 || token.text != ";")
    };
    tokens
        .iter()
        .take(WINDOW)
        .take_while(goes_on)
        .copied()
        .collect()
}

/// Whether the token `at` is directly between the braces of a `match`.
pub(super) fn is_in_match(tokens: &[Token], at: usize) -> bool {
    let owner = open_brace(&tokens[..at]).and_then(|opener| owner(&tokens[..opener]));
    owner.is_some_and(|owner| tokens[owner].text == "match")
}

/// The innermost `{` that is still open at the end of `tokens`.
fn open_brace(tokens: &[Token]) -> Option<usize> {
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
