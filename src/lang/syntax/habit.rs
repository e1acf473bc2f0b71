//! Slips that have a name: spellings from other languages, and near misses of keywords.
//!
//! A guess that depends on its place is offered only if the declaration parses further with it.

use super::recovery::{Broken, Failure, indent};
use super::synonym;
use super::token::{Token, TokenKind};
use super::vocabulary::keywords;
use crate::diagnostic::{Code, Diagnostic, Span, near_misses, nearest, quoted};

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
    let known = synonym::find("sign", token.text).next()?;
    let (right, help) = known.replacement.zip(known.help)?;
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
    nearest(
        first.text,
        ["color", "shape", "text", "expect", "on", "and", "or"],
    )
    .map(|keyword| misspelt(first, keyword))
}

/// A slip in the first word of a line that goes on from the head of a move.
pub(super) fn clause_of_move(first: &Token, failure: &Failure) -> Option<Diagnostic> {
    let clauses = ["when", "cost", "as", "key"].into_iter();
    let keyword = nearest(first.text, clauses.filter(|word| failure.expects(word)))?;
    (first.kind == TokenKind::Word && first.text.len() > 2).then(|| misspelt(first, keyword))
}

fn foreign(token: &Token) -> Option<Diagnostic> {
    let help = synonym::advice("foreign", token.text)?;
    let error = Diagnostic::new(Code::Habit, format!("Daedal has no `{}`", token.text));
    Some(
        error
            .label(token.span, "this is from another language")
            .help(help),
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
        && !previous.contains(" expect ")
        && !rest.starts_with("# ")
        && !reads_as_words(rest)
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

/// Whether a line begins like a declaration, with a word and a blank or a bracket, and not like a row of a grid.
fn reads_as_words(line: &str) -> bool {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
    line.len() - rest.len() > 2 && rest.starts_with([' ', '('])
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
    let known = synonym::find("swap", token.text);
    let known = known.filter_map(|known| known.replacement.zip(known.help));
    known.map(|(right, help)| instead(token.span, token.text, right, help))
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
        let mut signs = synonym::all("sign")
            .flat_map(|known| known.words())
            .chain(["= "]);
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
