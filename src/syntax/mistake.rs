//! Turns "the grammar stopped here" into a report in the author's words.

use super::token::{Token, TokenKind};
use super::{DECLARATION_WORDS, Failure};
use crate::diagnostic::{Code, Diagnostic, Span, either, nearest, quoted};
use std::ops::Range;

/// How each declaration and statement is written, by its first word.
const SHAPES: &[(&str, &str)] = &[
    ("puzzle", "puzzle \"Title\""),
    ("use", "use \"pacman\""),
    ("param", "param size = 4"),
    ("grid", "grid 8 by 8"),
    ("directions", "directions north, south, leap = offset(1, 2)"),
    ("link", "link(c: portal, d: direction) to cell(0, 0)"),
    ("tile", "tile wall '#' solid"),
    ("piece", "piece player '@' on floor"),
    ("pieces", "pieces crate '$' on floor, '*' on target"),
    ("flag", "flag powered"),
    ("var", "var fuel: 0..9 = 9"),
    ("enum", "enum colour { red, green }"),
    ("clock", "clock time period 4"),
    ("counter", "counter pushes"),
    ("def", "def near(c: cell) = distance(player, c) < 3"),
    ("action", "action pay(n: int) { coins -= n }"),
    ("move", "move walk(d: direction) when fuel > 0 { step player d }"),
    ("after", "after move { fuel -= 1 }"),
    ("start", "start { fuel = 9 }"),
    ("never", "never player on lava"),
    ("check", "check width > 2 else \"the grid is too narrow\""),
    ("goal", "goal player on exit"),
    ("minimize", "minimize pushes, moves"),
    ("maximize", "maximize score"),
    ("input", "input { read n: int; level grid n by n }"),
    ("when", "when solved print \"{cost}\""),
    ("level", "level \"name\" \"\"\"…\"\"\" expect cost 6"),
    ("expect", "expect cost 6, unique"),
    ("remove", "remove tile ghost"),
    ("step", "step player north"),
    ("place", "place player at cell(0, 0)"),
    ("require", "require fuel > 0"),
    ("let", "let next = player + d"),
    ("if", "if fuel > 0 { … } else { … }"),
    ("for", "for c in crate { … }"),
    ("while", "while player on ice { … }"),
    ("repeat", "repeat 2 { … }"),
    ("settle", "settle { … }"),
    ("try", "try { … } else { … }"),
    ("together", "together { step a north; step b south }"),
    ("add", "add here to visited"),
    ("print", "print \"{cost}\""),
    ("read", "read n: int"),
    ("each", "each line { … }"),
    ("ignore", "ignore \"^;\""),
    ("put", "put '#' at x, y"),
    ("maybe", "maybe read int"),
];

/// Spellings from other languages: the token, what to say, and what to write in its place.
const HABITS: &[(&str, &str, Option<&str>)] = &[
    ("=", "`=` assigns; to compare, write `==`", Some("==")),
    ("===", "to compare, write `==`", Some("==")),
    ("!==", "\"not equal\" is written `!=`", Some("!=")),
    ("<>", "\"not equal\" is written `!=`", Some("!=")),
    (":=", "to assign, write `=`", Some("=")),
    ("&&", "write `and`", Some("and")),
    ("&", "write `and`", Some("and")),
    ("||", "write `or`", Some("or")),
    ("|", "write `or`", Some("or")),
    ("!", "write `not`", Some("not ")),
    ("#", "comments begin with `//`, and a symbol goes in single quotes: '#'", Some("//")),
    ("/*", "comments begin with `//` and run to the end of the line", None),
    ("++", "write `+= 1`", Some(" += 1")),
    ("*=", "write `x = x * y`", None),
    ("/=", "write `x = x / y`", None),
    ("..=", "`..` already includes both ends", Some("..")),
    ("...", "a range has two dots, and includes both ends", Some("..")),
    ("=>", "an arm of `match` is written `value: result`", Some(":")),
    ("?", "write `if a then b else c`", None),
    ("elif", "write `else if`", Some("else if")),
    ("“", "an editor has curled this quote; use a straight one", Some("\"")),
    ("”", "an editor has curled this quote; use a straight one", Some("\"")),
    ("‘", "an editor has curled this quote; use a straight one", Some("'")),
    ("’", "an editor has curled this quote; use a straight one", Some("'")),
    ("\u{A0}", "this is a no-break space; use an ordinary one", Some(" ")),
];

/// How many of `tokens` belong to the broken declaration that they begin with.
pub(super) fn extent(text: &str, tokens: &[Token]) -> usize {
    let margin = indent(text, &tokens[0]);
    let mut depth = 0;
    let ends = tokens.windows(2).position(|pair| {
        depth += pair[0].nesting();
        let next = &pair[1];
        if pair[0].kind != TokenKind::Newline || next.kind == TokenKind::Newline {
            return false;
        }
        let continues = next.nesting() != 0 || matches!(next.text, "expect" | "else" | "and" | "or" | "on");
        let declares = DECLARATION_WORDS.contains(&next.text);
        let outdented = indent(text, next) <= margin;
        declares && outdented || depth <= 0 && outdented && !continues && next.kind != TokenKind::BlockText
    });
    ends.map_or(tokens.len(), |last| last + 1)
}

fn indent(text: &str, token: &Token) -> usize {
    text[..token.span.start()].bytes().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// The tokens of the line at `span`, if the declaration would be whole without it.
pub(super) fn removable_line(chunk: &[Token], span: Span) -> Option<Range<usize>> {
    let at = chunk.partition_point(|token| token.span.start() < span.start());
    let is_break = |token: &Token| token.kind == TokenKind::Newline;
    let start = chunk[..at].iter().rposition(is_break)? + 1;
    let end = at + chunk[at..].iter().position(is_break)?;
    let balanced = chunk[start..end].iter().map(Token::nesting).sum::<isize>() == 0;
    (balanced && start < end).then_some(start..end)
}

/// Explains why the declaration `chunk` did not parse.
pub(super) fn explain(text: &str, chunk: &[Token], failure: &Failure) -> Diagnostic {
    let last = chunk.iter().rposition(|token| token.kind != TokenKind::Newline).unwrap_or(0);
    let at = chunk.partition_point(|token| token.span.end() <= failure.offset);
    let ended = chunk.get(at).is_none_or(|token| token.kind == TokenKind::Newline);
    let (before, found) = (&chunk[..at.min(last + 1)], chunk.get(at).filter(|_| !ended));
    // The line or statement so far; its first word says what the author was writing.
    let opens = |token: &Token| matches!(token.text, "\n" | ";" | "{" | "replace");
    let phrase = &before[before.iter().rposition(opens).map_or(0, |index| index + 1)..];
    let touching = before.last().filter(|token| token.span.end() == failure.offset);

    found
        .and_then(|token| bad_quote(token, failure.offset))
        .or_else(|| found.and_then(|token| habit(token, phrase, failure)))
        .or_else(|| touching.filter(|token| token.text != "=").and_then(|token| habit(token, phrase, failure)))
        .or_else(|| misspelt_keyword(before, phrase, found, failure))
        .or_else(|| unbalanced(text, chunk, at, failure))
        .unwrap_or_else(|| unexpected(chunk, before, phrase, found, failure))
}

fn bad_quote(token: &Token, offset: usize) -> Option<Diagnostic> {
    let (code, message, span, help) = match token.kind {
        TokenKind::Unclosed if token.text.starts_with("\"\"\"") => {
            (Code::Unclosed, "this level text is never closed", token.span.part(0, 3), "end it with `\"\"\"`")
        }
        TokenKind::Unclosed => {
            (Code::Unclosed, "this quote is never closed", token.span.part(0, 1), "close it on the same line")
        }
        TokenKind::Symbol if token.text.chars().count() > 3 && offset > token.span.start() => (
            Code::BadLiteral,
            "a symbol is one character",
            token.span,
            "list symbols as 'a', 'b' or 'a'..'z'; text goes in double quotes",
        ),
        TokenKind::String if offset > token.span.start() => (
            Code::Syntax,
            "the braces in this text do not hold an expression",
            token.span,
            "write a value as `{cost}` or `{d | upper}`, and a plain brace as `\\{`",
        ),
        _ => return None,
    };
    Some(Diagnostic::new(code, message).label(span, "it begins here").help(help))
}

fn habit(token: &Token, phrase: &[Token], failure: &Failure) -> Option<Diagnostic> {
    let expects = |sign: &str| failure.expected.iter().any(|expected| expected == sign);
    let report = |help: &str| {
        Diagnostic::new(Code::Habit, format!("{} is not how Daedal writes this", quoted(token.text)))
            .label(token.span, "this is from another language")
            .help(help)
    };
    if token.kind == TokenKind::String && token.text.chars().count() == 3 && expects("'") {
        return Some(report("a symbol goes in single quotes").fix(token.span, token.text.replace('"', "'")));
    }
    if token.text == "==" && phrase.len() == 1 && expects("+=") {
        return Some(report("`==` compares; to assign, write `=`").fix(token.span, "="));
    }
    let (_, help, mended) = HABITS.iter().find(|(sign, ..)| *sign == token.text)?;
    let applies = token.text != "=" || expects("==");
    applies.then(|| mended.iter().fold(report(help), |report, mended| report.fix(token.span, *mended)))
}

/// A near miss of a keyword: where the grammar stopped, or earlier, where it passed for a name.
fn misspelt_keyword(
    before: &[Token],
    phrase: &[Token],
    found: Option<&Token>,
    failure: &Failure,
) -> Option<Diagnostic> {
    let is_word = |text: &&str| text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_lowercase());
    let expected = || failure.expected.iter().map(String::as_str).filter(is_word);
    let starters = || SHAPES.iter().map(|(word, _)| *word).chain(["replace"]);
    let known = |token: &&Token| token.kind != TokenKind::Word || starters().any(|word| word == token.text);
    let at_start = phrase.first().or(found).filter(|token| !known(token));
    let top_level = before.len() == phrase.len();
    let fits = |word: &&str| !top_level || DECLARATION_WORDS.contains(word) || *word == "expect";
    let folds = ["all", "any", "count", "sum", "min", "max", "first", "not", "if", "match", "set", "many"];
    let claims = ["solvable", "unsolvable", "unique", "needs", "wins", "fails", "prints"];
    let in_claim = phrase.iter().any(|token| token.text == "expect");
    let previous = phrase.last().filter(|token| token.kind == TokenKind::Word);
    let stopped = found.filter(|token| token.kind == TokenKind::Word);

    let (token, word) = (at_start.filter(|_| phrase.len() <= 1))
        .and_then(|token| Some((token, nearest(token.text, starters().filter(fits))?)))
        .or_else(|| previous.filter(|_| in_claim).and_then(|token| Some((token, nearest(token.text, claims)?))))
        .or_else(|| stopped.and_then(|token| Some((token, nearest(token.text, expected())?))))
        .or_else(|| stopped.and(previous).and_then(|token| Some((token, nearest(token.text, folds)?))))?;
    // A word that is right as it stands was only taken for a slip because it is short.
    (token.text.len() > 1 && !expected().chain(folds).chain(claims).any(|right| right == token.text)).then(|| {
        Diagnostic::new(Code::Syntax, format!("{} has no meaning here", quoted(token.text)))
            .label(token.span, "not a keyword")
            .suggest(token.span, Some(word))
    })
}

/// A bracket that is never closed, if closing it is what the grammar wanted.
fn unbalanced(text: &str, chunk: &[Token], at: usize, failure: &Failure) -> Option<Diagnostic> {
    let closer = |open: &Token| match open.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    };
    let mut open: Vec<&Token> = Vec::new();
    let mut suspect = None;
    for (index, token) in chunk.iter().enumerate() {
        match token.nesting() {
            1 => open.push(token),
            -1 => match open.pop() {
                Some(partner) if closer(partner) != token.text => {
                    open = vec![partner];
                    break;
                }
                // A brace that does not line up with its partner's line closes an outer block.
                Some(partner) if chunk[index - 1].kind == TokenKind::Newline => {
                    let line = text[..partner.span.start()].rsplit('\n').next().unwrap_or_default();
                    if line.len() - line.trim_start().len() > indent(text, token) {
                        suspect = suspect.or(Some(partner));
                    }
                }
                Some(_) => {}
                None => {
                    let stray = Diagnostic::new(Code::Unclosed, format!("this `{}` closes nothing", token.text));
                    let help = "delete it, or add the bracket that it should close";
                    return (index == at).then(|| stray.label(token.span, "no bracket is open here").help(help));
                }
            },
            _ => {}
        }
    }
    let innermost = *open.last()?;
    let opener = suspect.unwrap_or(innermost);
    let wanted = at >= chunk.len() || failure.expected.iter().any(|sign| sign == closer(innermost));
    wanted.then(|| {
        Diagnostic::new(Code::Unclosed, format!("this `{}` is never closed", opener.text))
            .label(opener.span, "opened here")
            .help(format!("add the matching `{}`", closer(opener)))
    })
}

fn unexpected(
    chunk: &[Token],
    before: &[Token],
    phrase: &[Token],
    found: Option<&Token>,
    failure: &Failure,
) -> Diagnostic {
    let expects = |sign: &str| failure.expected.iter().any(|expected| expected == sign);
    let signs = ["{", ":", "=", ")", "]", "then", "else", "to", "by", "period", "print"];
    let mut wanted: Vec<String> = signs.iter().filter(|sign| expects(sign)).map(|sign| format!("`{sign}`")).collect();
    if before.is_empty() {
        wanted = vec!["a declaration, such as `tile`, `piece`, `move` or `goal`".into()];
    } else if expects("require") {
        wanted = vec!["a statement".into()];
    } else if expects("true") {
        wanted = vec!["a value".into()];
    } else if expects("_") && wanted.is_empty() {
        wanted = vec!["a name".into()];
    }
    wanted.truncate(3);
    let label =
        if wanted.is_empty() { "this does not fit here".into() } else { format!("expected {}", either(&wanted)) };
    let last = before.iter().rfind(|token| token.kind != TokenKind::Newline).unwrap_or(&chunk[0]);
    let (message, span) = match found {
        Some(token) => (format!("unexpected {}", quoted(token.text)), token.span),
        None => (format!("something is missing after {}", quoted(last.text)), last.span),
    };
    let shape = |token: &Token| SHAPES.iter().find(|(word, _)| *word == token.text);
    let expectation = phrase.iter().find(|token| token.text == "expect");
    let help = match expectation.into_iter().chain(phrase.first()).chain(chunk.iter().take(2)).find_map(shape) {
        Some((word, example)) if !before.is_empty() => format!("`{word}` is written like this: {example}"),
        _ => "a file is a list of declarations, one to a line; comments begin with `//`".into(),
    };
    Diagnostic::new(Code::Syntax, message).label(span, label).help(help)
}
