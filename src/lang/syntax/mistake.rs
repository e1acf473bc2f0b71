//! Turns "the grammar stopped here" into a report in the author's words.

use super::recovery::{Broken, Failure, indent};
use super::token::{Token, TokenKind};
use super::vocabulary::{self, CLAUSES, DECLARATIONS, INPUT_STEPS, RESERVED, STATEMENTS};
use super::{habit, idiom};
use crate::diagnostic::{Code, Diagnostic, Span, either, quoted};

/// Explains why the grammar does not take the token `at`.
pub(super) fn explain(broken: &Broken, at: usize, failure: &Failure) -> Diagnostic {
    let found = broken.tokens.get(at);
    // The grammar looks past a line end for `and`, `when` and the like. What is missing is before it.
    let is_fresh = ["_", "'", "}", ")", "]"]
        .iter()
        .any(|sign| failure.expects(sign));
    let earlier = if is_fresh {
        None
    } else {
        broken.line_before(at)
    };
    let (gap, wanted) = earlier
        .as_ref()
        .map_or((at, failure), |(at, failure)| (*at, failure));
    found
        .and_then(unclosed_quote)
        .or_else(|| habit::clause_of_move(found.filter(|_| earlier.is_some())?, failure))
        .or_else(|| idiom::recognise(broken, gap, wanted))
        .or_else(|| found.and_then(|token| reserved(token, failure)))
        .or_else(|| habit::recognise(broken, at, failure))
        .or_else(|| found.and_then(|token| bad_word(token, failure)))
        .or_else(|| unbalanced(broken, gap, wanted))
        .or_else(|| idiom::last_resort(broken, gap, wanted))
        .unwrap_or_else(|| unexpected(broken, gap, wanted))
}

pub(super) fn not_a_puzzle(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Syntax, "this file is not a puzzle")
        .label(
            span,
            "expected a declaration, such as `tile`, `piece`, `move` or `goal`",
        )
        .help("if it holds levels, name the puzzle before it: `daedal solve PUZZLE INPUT`")
}

/// The one report for a whole PuzzleScript game, which always has this heading on a line of its own.
pub(super) fn puzzlescript_file(tokens: &[Token]) -> Option<Diagnostic> {
    let mut lines = tokens.split(|token| token.kind == TokenKind::Newline);
    let heading = lines
        .find(|line| matches!(line, [word] if word.text.eq_ignore_ascii_case("collisionlayers")))?;
    Some(
        Diagnostic::new(Code::Habit, "this is a PuzzleScript game")
            .label(heading[0].span, "Daedal has no sections")
            .help("the levels can stay as they are; the manual's page \"Coming from PuzzleScript\" says what to write for each section"),
    )
}

pub(super) fn unclosed_quote(token: &Token) -> Option<Diagnostic> {
    let (message, length, help) = match token.text.as_bytes() {
        _ if token.kind != TokenKind::Unclosed => return None,
        [b'"', b'"', b'"', ..] => ("this level text is never closed", 3, "end it with `\"\"\"`"),
        [b'"', ..] => (
            "this string is never closed",
            1,
            "end it with `\"` on the same line",
        ),
        _ => (
            "this symbol is never closed",
            1,
            "a symbol is one character between single quotes, as in '#' or ' '",
        ),
    };
    Some(
        Diagnostic::new(Code::Unclosed, message)
            .label(token.span.part(0, length), "it begins here")
            .help(help),
    )
}

/// The keyword that `report` says was declared as a name.
pub(super) fn keyword_as_name<'t>(report: &Diagnostic, file: &'t str) -> Option<&'t str> {
    let label = report.labels.first()?;
    let word = file.get(label.span.range())?;
    (label.text == EXPECTED_NAME && RESERVED.contains(&word)).then_some(word)
}

const EXPECTED_NAME: &str = "expected a name";

fn reserved(token: &Token, failure: &Failure) -> Option<Diagnostic> {
    (RESERVED.contains(&token.text) && failure.expects("_") && !failure.expects("true")).then(
        || {
            Diagnostic::new(
                Code::Syntax,
                format!("`{}` is a keyword, and cannot be a name here", token.text),
            )
            .label(token.span, EXPECTED_NAME)
            .help("choose another word, or put the name before it if that is missing")
        },
    )
}

/// A token that is of the right sort for its place, and wrong in itself.
fn bad_word(token: &Token, failure: &Failure) -> Option<Diagnostic> {
    let report = |code, message: &str, span, label, help| {
        Some(Diagnostic::new(code, message).label(span, label).help(help))
    };
    match token.kind {
        TokenKind::Symbol if failure.expects("'") => {
            let help = "list symbols as 'a', 'b' or 'a'..'z'; text goes in double quotes";
            report(
                Code::BadLiteral,
                "a symbol is one character",
                token.span,
                "this is longer",
                help,
            )
        }
        TokenKind::Number
            if failure.expects("0..9")
                && token
                    .text
                    .contains(|c: char| !c.is_ascii_digit() && c != '.') =>
        {
            let help = match token.text.split_once('x') {
                Some((width, _)) if width != "0" => "a size is written `8 by 8`",
                _ => {
                    "write plain digits, with no separators or exponent; to multiply, write `2 * n`"
                }
            };
            report(
                Code::BadLiteral,
                &format!("{} is not a number", quoted(token.text)),
                token.span,
                "written here",
                help,
            )
        }
        TokenKind::String if failure.offset > token.span.start() => {
            let inside = failure.offset - token.span.start();
            let brace = token.text[..inside].rfind('{').unwrap_or(0);
            let help = "write a value as `{cost}`, `{cost | places 2}` or `{path | commas}`, and a plain brace as `\\{`";
            let span = token.span.part(
                brace,
                inside
                    + token.text[inside..]
                        .chars()
                        .next()
                        .map_or(0, char::len_utf8)
                    - brace,
            );
            report(
                Code::Syntax,
                "the braces in this text do not hold a value",
                span,
                "expected a value, then `}`",
                help,
            )
        }
        _ => None,
    }
}

/// A bracket that is never closed, if closing it is what the grammar wanted.
fn unbalanced(broken: &Broken, at: usize, failure: &Failure) -> Option<Diagnostic> {
    let (text, chunk) = (broken.file, broken.tokens);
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
                    let line = text[..partner.span.start()]
                        .rsplit('\n')
                        .next()
                        .unwrap_or_default();
                    if line.len() - line.trim_start().len() > indent(text, token) {
                        suspect = suspect.or(Some(partner));
                    }
                }
                Some(_) => {}
                None => {
                    let stray = Diagnostic::new(
                        Code::Unclosed,
                        format!("this `{}` closes nothing", token.text),
                    );
                    let help = "delete it, or add the bracket that it should close";
                    return (index == at).then(|| {
                        stray
                            .label(token.span, "no bracket is open here")
                            .help(help)
                    });
                }
            },
            _ => {}
        }
    }
    let innermost = *open.last()?;
    let opener = suspect.unwrap_or(innermost);
    let wanted = at >= chunk.len() || failure.expects(closer(innermost));
    let last = chunk[..at]
        .iter()
        .rfind(|token| token.kind != TokenKind::Newline)
        .unwrap_or(opener);
    wanted.then(|| {
        let error = Diagnostic::new(
            Code::Unclosed,
            format!("this `{}` is never closed", opener.text),
        );
        let end = Some(last.span).filter(|span| suspect.is_none() && *span != opener.span);
        end.into_iter()
            .fold(error.label(opener.span, "opened here"), |error, end| {
                error.label(end, "still open after this")
            })
            .help(format!("add the matching `{}`", closer(opener)))
    })
}

fn unexpected(broken: &Broken, at: usize, failure: &Failure) -> Diagnostic {
    let tokens = broken.tokens;
    let found = tokens
        .get(at)
        .filter(|token| token.kind != TokenKind::Newline);
    let before = &tokens[..at];
    // The declaration or statement so far; its first word says what the author was writing.
    let mut depth = 0;
    let opens = |token: &Token| {
        depth -= token.nesting();
        depth < 0 && token.text == "{" || depth == 0 && token.text == ";"
    };
    let in_block = before
        .iter()
        .map(|token| isize::from(token.text == "{") - isize::from(token.text == "}"))
        .sum::<isize>()
        > 0;
    let line = if in_block { broken.line(at).start } else { 0 };
    let phrase = &before[before[line..]
        .iter()
        .rposition(opens)
        .map_or(line, |index| line + index + 1)..];
    let phrase = if phrase.len() > 1 && phrase[0].text == "replace" {
        &phrase[1..]
    } else {
        phrase
    };
    let is_format =
        tokens.iter().take(2).any(|token| token.text == "input") && tokens[0].text != "level";
    let shapes = match (in_block && tokens[0].text != "enum", is_format) {
        (false, _) => DECLARATIONS,
        (true, true) => INPUT_STEPS,
        (true, false) => STATEMENTS,
    };
    let shape = |shapes: &[(&'static str, &'static str)], token: &Token| {
        shapes.iter().copied().find(|(word, _)| *word == token.text)
    };
    let first = if tokens[0].text == "enum" {
        tokens.first()
    } else {
        phrase.first().or(found)
    };
    let clause = phrase
        .iter()
        .skip(1)
        .rev()
        .take(8)
        .find_map(|token| shape(CLAUSES, token));
    let leading = first.and_then(|first| shape(shapes, first));
    let help = match (leading.filter(|(word, _)| *word == "if").or(clause).or(leading), first) {
        _ if idiom::is_in_match(tokens, at) => {
            "`match` is written like this, with a comma or a line end between its arms: match n { 1: north, 2, 3: south, else: stay }".into()
        }
        (Some(("minimize", _)), _) => {
            "`minimize` ranks counters, as in `minimize pushes, moves`; for the least value of `x`, write `maximize -x`"
                .into()
        }
        (Some(("then", example)), _) => format!("a choice between values is written like this: {example}"),
        (Some((word, example)), _) => format!("`{word}` is written like this: {example}"),
        (None, Some(first)) if in_block && shape(DECLARATIONS, first).is_some() => {
            let error = Diagnostic::new(Code::Syntax, format!("`{}` cannot be inside a block", first.text));
            return error.label(first.span, "a declaration").help("move it out, or close the block before it with `}`");
        }
        (None, Some(first))
            if !in_block && [STATEMENTS, INPUT_STEPS].iter().any(|shapes| shape(shapes, first).is_some()) =>
        {
            format!("`{}` belongs between the braces of a rule, or of `input`", first.text)
        }
        _ if in_block && tokens[0].text == "def" => {
            "the block of a `def` gives its value with `return`, as in `return n + 1`; it may also use `let`, `if` and loops".into()
        }
        _ if in_block
            && !is_format
            && phrase.len() == 1
            && found.is_none_or(|token| matches!(token.text, "}" | ";")) =>
        {
            format!(
                "call an action with brackets, as in `{0}()`, and set a flag with `{0} = true`",
                phrase[0].text.chars().take(40).collect::<String>()
            )
        }
        _ if is_format && found.is_some_and(|token| token.text.starts_with('"')) => {
            "`read` lists a line's values and the text between them, as in `read a: int, \"->\", b: int`".into()
        }
        _ if is_format => "an input format is made of `read`, `grid`, `put`, `level` and loops".into(),
        _ if in_block => "a statement is an assignment such as `lit = true`, a call of an action such as `pay(1)`, \
                          or begins with a word such as `step`, `require` or `if`"
            .into(),
        _ => "a file is a list of declarations, one to a line; comments begin with `//`".into(),
    };
    let wanted = match at {
        0 => "a declaration, such as `tile`, `piece`, `move` or `goal`".into(),
        _ => wanted(
            failure,
            phrase.first().is_some_and(|first| first.text == "if"),
        ),
    };
    let (message, span, label) = match (
        found,
        before
            .iter()
            .rfind(|token| token.kind != TokenKind::Newline),
    ) {
        (None, Some(last)) => (
            format!("something is missing after {}", describe(last)),
            last.span,
            " after this",
        ),
        _ => (
            format!("unexpected {}", describe(found.unwrap_or(&tokens[0]))),
            found.unwrap_or(&tokens[0]).span,
            "",
        ),
    };
    Diagnostic::new(Code::Syntax, message)
        .label(span, format!("expected {wanted}{label}"))
        .help(help)
}

fn describe(token: &Token) -> String {
    match token.text.chars().next() {
        _ if token.kind == TokenKind::BlockText => "level text".into(),
        Some(sign) if token.kind == TokenKind::Sign && !sign.is_ascii_graphic() => {
            format!("{} (U+{:04X})", quoted(token.text), sign as u32)
        }
        _ => quoted(token.text),
    }
}

/// The few things that the author most likely left out.
fn wanted(failure: &Failure, in_branch: bool) -> String {
    let kinds = [
        ("require", "a statement"),
        ("read", "a step such as `read` or `level`"),
        ("true", "a value"),
        ("_", "a name"),
    ];
    if let Some((_, kind)) = kinds.iter().find(|(sign, _)| failure.expects(sign)) {
        return (*kind).into();
    }
    // Any value may be followed by an operator, and that is seldom what is missing.
    let is_operator = |word: &&str| {
        failure.expects("==") && RESERVED[..6].contains(word) || in_branch && *word == "then"
    };
    let signs = ["{", ":", "=", ")", "]", "}"]
        .into_iter()
        .filter(|sign| failure.expects(sign));
    let words: Vec<&str> = vocabulary::keywords()
        .filter(|word| failure.expects(word) && !is_operator(word))
        .collect();
    let is_open = !failure.expects(";");
    let mut choices: Vec<String> = signs.map(quoted).collect();
    if is_open
        && [")", "]", "}"].iter().any(|closer| failure.expects(closer))
        && (failure.expects(",") || !failure.expects("=="))
    {
        choices.insert(0, quoted(","));
    }
    let literals = [
        ("'", "a symbol such as '#'"),
        ("\"", "text in double quotes"),
        ("0..9", "a number"),
    ];
    choices.extend(
        literals
            .iter()
            .find(|(sign, _)| failure.expects(sign))
            .map(|(_, kind)| (*kind).to_owned()),
    );
    if choices.is_empty() && is_open && words.len() <= 3 {
        choices.extend(words.iter().copied().map(quoted));
    } else if choices.is_empty() && !words.is_empty() {
        choices.push(format!("a word such as `{}`", words[words.len() - 1]));
    }
    choices.truncate(2 + usize::from(is_open));
    if !is_open || choices.is_empty() {
        choices.push("the end of the line".into());
    }
    either(&choices)
}
