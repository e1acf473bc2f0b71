//! Slips that have a name: spellings from other languages, and near misses of keywords.
//!
//! A guess that depends on its place is offered only if the declaration parses further with it.

use super::recovery::{Broken, Failure, indent};
use super::token::{Token, TokenKind};
use super::vocabulary::keywords;
use crate::diagnostic::{Code, Diagnostic, Span, near_misses, nearest, quoted};

/// Signs that are never right, with what to write in their place and why.
const SIGNS: &[(&[&str], &str, &str)] = &[
    (&["==="], "==", "there is one kind of equality"),
    (
        &["!==", "<>", "≠"],
        "!=",
        "that is how to say \"not equal\"",
    ),
    (&["≤"], "<=", "operators are plain ASCII"),
    (&["≥"], ">=", "operators are plain ASCII"),
    (
        &["−", "–", "—"],
        "-",
        "an editor may have changed this dash",
    ),
    (&[":="], "=", "`=` assigns, and `==` compares"),
    (
        &["&&", "&"],
        "and",
        "conditions are joined by words: `and`, `or`, `not`",
    ),
    (
        &["||", "|"],
        "or",
        "conditions are joined by words: `and`, `or`, `not`",
    ),
    (
        &["!"],
        "not",
        "conditions are joined by words: `and`, `or`, `not`",
    ),
    (&["++"], "+= 1", "there is no sign for adding one"),
    (
        &["..=", "...", "…"],
        "..",
        "a range has two dots, and includes both ends",
    ),
];

/// Spellings that have no direct counterpart, with what to do instead.
const FOREIGN: &[(&[&str], &str)] = &[
    (&["*=", "/="], "write it out, as in `n = n * 2`"),
    (
        &["**", "^"],
        "write `power(a, b)` for a power, and `bit_xor(a, b)` for an exclusive or",
    ),
    (&["?"], "write `if a then b else c`"),
    (
        &["break", "continue"],
        "put the test in a `while`'s condition; `where` skips single turns of a `for`, and a `def` can `return` from a loop",
    ),
];

/// Words and signs that are right in some places, with what to try in their place and why.
const SWAPS: &[(&[&str], &str, &str)] = &[
    (&["=", "is"], "==", "`=` assigns, and `==` compares"),
    (&["=="], "=", "`=` assigns, and `==` compares"),
    (
        &["if", "where", "require", "requires"],
        "when",
        "the condition of a move or a link begins with `when`",
    ),
    (
        &["if", "when"],
        "where",
        "the filter of a loop begins with `where`",
    ),
    (&["in"], ":", "a parameter is written `name: set`"),
    (&[":"], "in", "a loop runs through `name in set`"),
    (&["x", "×"], "by", "a size is written `8 by 8`"),
    (&["to"], "..", "a range is written `1..9`"),
    (&["mod"], "%", "that gives the remainder"),
    (
        &["=>", "->"],
        ":",
        "an arm of `match` is written `value: result`",
    ),
    (&["elif", "elsif", "elseif"], "else if", "it is two words"),
    (
        &["var", "const"],
        "let",
        "that names a value inside a block",
    ),
    (
        &["let", "const"],
        "param",
        "`param` and `def` name fixed values, and `var` a changing one",
    ),
    (
        &["fn", "func", "function"],
        "def",
        "`def` names a value, and `action` a block of statements",
    ),
    (
        &["fn", "func", "function", "def"],
        "action",
        "`def` names a value, and `action` a block of statements",
    ),
    (
        &["import", "include", "extends", "extend"],
        "use",
        "that builds on another puzzle",
    ),
    (
        &["override", "redefine"],
        "replace",
        "that changes an inherited declaration",
    ),
    (
        &["init", "setup", "initial", "initially"],
        "start",
        "that runs once, before the first move",
    ),
    (&["title", "name"], "puzzle", "that gives the title"),
    (
        &["assert", "ensure", "check", "when", "guard"],
        "require",
        "that blocks the move unless the condition holds",
    ),
    (
        &["catch", "except", "otherwise"],
        "else",
        "as in `try { … } else { … }`",
    ),
    (&["foreach"], "for", "as in `for c in crate { … }`"),
    (&["bool"], "flag", "that declares a truth value"),
    (&["win"], "goal", "that says what wins"),
    (
        &["move"],
        "step",
        "`step` moves a piece, and `move` declares a kind of turn",
    ),
    (
        &["forall", "every", "each"],
        "all",
        "as in `all c in crate: c on target`",
    ),
    (
        &["exists", "some"],
        "any",
        "as in `any c in crate: c on target`",
    ),
    (
        &["no"],
        "not any",
        "as in `not any c in crate: c on target`",
    ),
    (&["enter"], "on enter", "a hook is written `on enter { … }`"),
    (&["leave"], "on leave", "a hook is written `on leave { … }`"),
    (&["exit"], "leave", "a hook is written `on leave { … }`"),
    (
        &["after"],
        "after move",
        "a consequence is written `after move { … }`",
    ),
    (
        &[":", "=", "is", "mut", "set", "then", "do", "times", "each"],
        "",
        "delete it",
    ),
];

/// The report for a known slip at or just before the token `at`.
pub(super) fn recognise(broken: &Broken, at: usize, failure: &Failure) -> Option<Diagnostic> {
    let line = broken.line(at);
    let (tokens, reach) = (broken.tokens, line.end.min(at + 1));
    let is_open = |token: &&Token| token.span.start() >= broken.settled;
    let recent: Vec<&Token> = tokens[line.start..reach]
        .iter()
        .rev()
        .take(12)
        .filter(is_open)
        .collect();
    // The grammar may have taken the first half of a sign such as `..=`.
    let touching = recent
        .iter()
        .take(2)
        .filter(|token| token.span.end() >= tokens.get(at).map_or(0, |at| at.span.start()));
    let touching: Vec<&Token> = touching.copied().collect();
    let mut guesses = recent
        .first()
        .filter(|_| at < line.end)
        .map_or(Vec::new(), |token| quoting(token, failure));
    guesses.extend(recent.iter().take(4).flat_map(|token| swaps(token)));
    // A keyword that the grammar took is what the author meant.
    let is_doubtful = |token: &&&Token| {
        tokens.get(at).is_some_and(|found| found.span == token.span)
            || !keywords().any(|word| word == token.text)
    };
    guesses.extend(misspellings(
        &recent
            .iter()
            .filter(is_doubtful)
            .copied()
            .collect::<Vec<_>>(),
    ));
    touching
        .iter()
        .find_map(|token| sign(broken.file, token))
        .or_else(|| best(broken, at, guesses))
        .or_else(|| continuation(broken, at))
        .or_else(|| layout(broken, at, failure))
        .or_else(|| recent.iter().take(2).find_map(|token| foreign(token)))
}

fn instead(span: Span, found: &str, right: &str, help: &str) -> Diagnostic {
    let (message, label) = match right {
        "" => (
            format!("no {} is needed here", quoted(found)),
            "one too many".into(),
        ),
        _ => (
            format!(
                "Daedal writes {} here, not {}",
                quoted(right),
                quoted(found)
            ),
            format!("write {}", quoted(right)),
        ),
    };
    Diagnostic::new(Code::Habit, message)
        .label(span, label)
        .help(help)
        .fix(span, right)
}

fn sign(file: &str, token: &Token) -> Option<Diagnostic> {
    let (before, after) = (&file[..token.span.start()], &file[token.span.start()..]);
    let first = after
        .chars()
        .next()
        .filter(|_| token.kind == TokenKind::Sign)?;
    let straight = |character| match character {
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        other => other,
    };
    if straight(first) != first {
        let line = after.split('\n').next().unwrap_or(after);
        let end = line
            .rmatch_indices(|character| straight(character) != character)
            .next()
            .map_or(0, |(at, _)| at + 3);
        let error = Diagnostic::new(Code::Habit, "this quote is curly")
            .label(token.span, "expected a straight quote");
        let error = error.help("turn off smart quotes in the editor, and type ' or \" again");
        return Some(error.fix(
            token.span.part(0, end),
            line[..end].chars().map(straight).collect::<String>(),
        ));
    } else if first.is_whitespace() || matches!(first, '\u{200B}' | '\u{FEFF}') {
        let error = Diagnostic::new(
            Code::Habit,
            format!("this blank is U+{:04X}, and not a space", first as u32),
        );
        let help =
            "copying from a web page can bring these in; replace each with an ordinary space";
        return Some(
            error
                .label(token.span, "an unusual blank")
                .help(help)
                .fix(token.span, " "),
        );
    }
    let (_, right, help) = SIGNS
        .iter()
        .find(|(signs, ..)| signs.contains(&token.text))?;
    let pad = |neighbour: Option<char>| match neighbour {
        Some(other) if other.is_alphanumeric() && right.contains(char::is_alphanumeric) => " ",
        _ => "",
    };
    let padded = [
        pad(before.chars().next_back()),
        right,
        pad(after[token.text.len()..].chars().next()),
    ]
    .concat();
    Some(instead(token.span, token.text, right, help).fix(token.span, padded))
}

/// A slip in the first word of a line that goes on from a declaration which is whole without it.
fn continuation(broken: &Broken, at: usize) -> Option<Diagnostic> {
    let first = &broken.tokens[0];
    if at > 0 || indent(broken.file, first) == 0 {
        return None;
    }
    nearest(first.text, ["color", "shape", "text", "expect", "on"])
        .map(|keyword| misspelt(first, keyword))
}

fn foreign(token: &Token) -> Option<Diagnostic> {
    let (_, help) = FOREIGN
        .iter()
        .find(|(words, _)| words.contains(&token.text))?;
    let error = Diagnostic::new(Code::Habit, format!("Daedal has no `{}`", token.text));
    Some(
        error
            .label(token.span, "this is from another language")
            .help(*help),
    )
}

/// Comments, grids, pairs and braces, as other languages lay them out.
fn layout(broken: &Broken, at: usize, failure: &Failure) -> Option<Diagnostic> {
    let (line, token) = (broken.line(at), broken.tokens.get(at)?);
    let (before, after) = (
        &broken.file[..token.span.start()],
        &broken.file[token.span.start()..],
    );
    let rest = after.split('\n').next().unwrap_or(after);
    let report = |message, span, label, help| {
        Diagnostic::new(Code::Habit, message)
            .label(span, label)
            .help(help)
    };
    let previous = before
        .trim_end()
        .rsplit('\n')
        .next()
        .unwrap_or_default()
        .trim_start();
    if at == 0
        && previous.split(' ').next() == Some("level")
        && !previous.contains("\"\"\"")
        && !rest.starts_with("# ")
    {
        let help = "put `\"\"\"` at the end of the `level` line, and again after the last row";
        return Some(report(
            "a level's grid goes between `\"\"\"` marks",
            token.span,
            "it begins here",
            help,
        ));
    } else if let Some(mark) = ["#", "/*", "--"]
        .iter()
        .find(|mark| rest.starts_with(**mark))
    {
        let span = token.span.part(0, mark.len());
        // The lines that go on with the comment get no report of their own, so the fix takes them in.
        let further = after
            .split('\n')
            .skip(1)
            .take_while(|line| line.trim_start().starts_with(*mark));
        let comment = match further.map(|line| line.len() + 1).sum::<usize>() {
            0 => mark,
            length => &after[..rest.len() + length],
        };
        return Some(
            match rest.split([';', '}']).next().unwrap_or(rest).trim_end() {
                "--" if at > 0 => {
                    instead(span, "--", "-= 1", "there is no sign for taking one away")
                }
                _ if *mark == "/*" => report(
                    "comments begin with `//`",
                    span,
                    "not a comment",
                    "put `//` before each line",
                ),
                _ => report(
                    "comments begin with `//`",
                    span,
                    "not a comment",
                    "a comment runs from `//` to the end of its line",
                )
                .fix(
                    span.part(0, comment.len()),
                    comment
                        .split('\n')
                        .map(|line| line.replacen(mark, "//", 1))
                        .collect::<Vec<_>>()
                        .join("\n"),
                ),
            },
        );
    } else if at == 0
        && matches!(
            token.text,
            "+" | "-" | "*" | "/" | "==" | "!=" | "<" | ">" | "<=" | ">="
        )
        && indent(broken.file, token) > 0
    {
        let help = "move it to the end of the line before; only `and` and `or` can begin a line";
        return Some(report(
            "a line cannot begin with this operator",
            token.span,
            "the line before has ended",
            help,
        ));
    } else if token.text == "{" && at == line.start && at > 0 {
        return Some(report(
            "a block begins on the line that it belongs to",
            token.span,
            "on a line of its own",
            "move it up",
        ));
    }
    let open = broken.tokens[line.start..at]
        .iter()
        .rfind(|token| token.nesting() != 0);
    let pair = open.filter(|open| open.text == "(" && token.text == "," && failure.expects(")"))?;
    let help =
        "write `cell(x, y)` for a cell, `offset(x, y)` for a direction, and `[a, b]` for a list";
    Some(report(
        "round brackets hold one value",
        pair.span.to(token.span),
        "this begins a pair",
        help,
    ))
}

/// The token in the quotes that its place wants.
fn quoting(token: &Token, failure: &Failure) -> Vec<Diagnostic> {
    let is_quoted = matches!(token.kind, TokenKind::String | TokenKind::Symbol);
    let inside = if is_quoted {
        &token.text[1..token.text.len() - 1]
    } else {
        token.text
    };
    let is_bare = !is_quoted && !failure.expects("true");
    let (right, help) = match (inside.chars().count(), token.kind) {
        (1, _) if failure.expects("'") && (is_quoted || is_bare) => {
            (format!("'{inside}'"), "a symbol goes in single quotes")
        }
        (_, TokenKind::Word) if is_bare && failure.expects("\"") => {
            (format!("\"{inside}\""), "text goes in double quotes")
        }
        (length, TokenKind::Symbol) if length > 2 || !failure.expects("'") => {
            (format!("\"{inside}\""), "text goes in double quotes")
        }
        _ => return Vec::new(),
    };
    // A near miss of a keyword is more likely that keyword than text.
    let is_slip = token.kind == TokenKind::Word
        && inside.len() > 3
        && !near_misses(inside, keywords().filter(|word| failure.expects(word))).is_empty();
    if is_slip {
        Vec::new()
    } else {
        vec![instead(token.span, token.text, &right, help)]
    }
}

fn swaps(token: &Token) -> impl Iterator<Item = Diagnostic> {
    let known = SWAPS
        .iter()
        .filter(|(words, ..)| words.contains(&token.text));
    known.map(|(_, right, help)| instead(token.span, token.text, right, help))
}

/// Each keyword that one of `tokens` may be a slip for, the closest first.
fn misspellings(tokens: &[&Token]) -> Vec<Diagnostic> {
    let words = tokens.iter().filter(|token| {
        matches!(token.kind, TokenKind::Word | TokenKind::Number) && token.text.len() > 1
            // These are near `on` and `in`, and are meant as they stand.
            && !matches!(token.text, "of" | "int")
    });
    let mut guesses: Vec<_> = words
        .flat_map(|token| {
            near_misses(token.text, keywords())
                .into_iter()
                .map(move |miss| (miss, token))
        })
        .collect();
    // A word that is a keyword as it stands is the last to be doubted.
    guesses.sort_by_cached_key(|((distance, _), token)| {
        (keywords().any(|word| word == token.text), *distance)
    });
    let reports = guesses.into_iter();
    reports
        .map(|((_, keyword), token)| misspelt(token, keyword))
        .collect()
}

fn misspelt(token: &Token, keyword: &str) -> Diagnostic {
    let message = format!("{} has no meaning here", quoted(token.text));
    Diagnostic::new(Code::Syntax, message)
        .label(token.span, "expected a keyword")
        .suggest(token.span, Some(keyword))
}

/// The guess whose fix takes the grammar furthest, if that is well past the token `at`.
fn best(broken: &Broken, at: usize, guesses: Vec<Diagnostic>) -> Option<Diagnostic> {
    let (tokens, line) = (broken.tokens, broken.line(at));
    let last = &tokens[line.end.min(at + 1).max(1) - 1];
    // Short of the end, a guess must carry three more tokens of this line, or one of the next: the
    // grammar looks past any line end for `and`.
    let next_line = tokens[line.end..]
        .iter()
        .find(|token| token.kind != TokenKind::Newline);
    let ends_line = tokens[line.end.max(1) - 1].span.end()
        ..=next_line.map_or(usize::MAX, |token| token.span.end());
    let mut furthest = (tokens[line.end.min(at + 3).max(1) - 1].span.end(), None);
    let is_known = |offset: usize| {
        let mut signs = SIGNS
            .iter()
            .flat_map(|(signs, ..)| signs.iter())
            .chain(&["= "]);
        signs.any(|sign| {
            broken
                .file
                .get(offset..)
                .is_some_and(|rest| rest.starts_with(sign))
        })
    };
    for guess in guesses {
        let fix = guess.fix.as_ref()?;
        match broken.attempt(fix.span, &fix.text) {
            Ok(end) if end >= last.span.end() => return Some(guess),
            // What stops the grammar next is a known mistake of its own.
            Err(next)
                if next.offset > last.span.end()
                    && guess.code == Code::Habit
                    && is_known(next.offset)
                    && furthest.1.is_none() =>
            {
                furthest.1 = Some(guess)
            }
            Err(next) if next.offset > furthest.0 && !ends_line.contains(&next.offset) => {
                furthest = (next.offset, Some(guess));
            }
            _ => {}
        }
    }
    furthest.1
}
