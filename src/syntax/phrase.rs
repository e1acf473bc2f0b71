//! Whole phrases that a first draft often has, and that no one word mends.

use super::recovery::Broken;
use super::token::{Token, TokenKind};
use crate::diagnostic::{Code, Diagnostic};

const FOLDS: &[&str] = &["all", "any", "count", "sum", "min", "max", "first"];
/// What an expression follows.
const BEFORE_VALUE: &[&str] = &[
    "=", "goal", "never", "check", "when", "require", "and", "or", "not", "if", "while",
];

/// Words that authors begin a statement with, and what Daedal has in their place.
const STATEMENTS: &[(&[&str], &str)] = &[
    (
        &["swap"],
        "swap values with `together { a = b; b = a }`, and pieces with `together swapping { step a d; step b -d }`",
    ),
    (
        &["win"],
        "only the `goal` wins; set a `flag` here, and test it there",
    ),
    (
        &["lose", "fail", "die", "reject", "abort"],
        "`require false` blocks this move, and `never …` forbids a state",
    ),
    (
        &["destroy", "delete", "kill", "capture"],
        "`remove p` takes a piece off the grid",
    ),
    (
        &["teleport", "goto", "put"],
        "`place p at c` puts a piece on a cell",
    ),
    (
        &["push", "slide"],
        "`step p d` moves one piece; to push, step the other first: `step (crate at p + d) d; step p d`",
    ),
    (&["toggle", "flip"], "write `x = not x`"),
    (&["append", "insert"], "`add x to s` adds to a set"),
    (
        &["loop", "until"],
        "`while condition { … }` repeats, and `settle { … }` repeats until nothing changes",
    ),
];

/// The report for a known phrase that the grammar stopped in, at the token `at`.
pub(super) fn recognise(broken: &Broken, at: usize) -> Option<Diagnostic> {
    let (tokens, line) = (broken.tokens, broken.line(at));
    let reach = line.end.min(at + 1);
    let opener = open_brace(&tokens[..at]);
    let start = tokens[line.start..at]
        .iter()
        .rposition(|token| matches!(token.text, "{" | "}" | ";"));
    // The statement or declaration, up to and including the token at which it went wrong.
    let phrase = &tokens[start.map_or(line.start, |index| line.start + index + 1)..reach];
    let phrase = &phrase[phrase.partition_point(|token| token.span.start() < broken.settled)..];
    let is_format =
        tokens.iter().take(2).any(|token| token.text == "input") && tokens[0].text != "level";
    let in_context = match opener {
        Some(opener) => match owner(&tokens[..opener]) {
            Some(owner) if tokens[owner].text == "match" => statement_match(tokens, owner),
            _ if tokens[0].text == "enum" => None,
            _ if is_format => input_step(phrase),
            _ => statement(phrase, &tokens[line.clone()]),
        },
        None => declaration(phrase),
    };
    in_context.or_else(|| expression(phrase))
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

fn report(token: &Token, message: &str, help: &str) -> Option<Diagnostic> {
    Some(
        Diagnostic::new(Code::Syntax, message)
            .label(token.span, "written here")
            .help(help),
    )
}

fn statement_match(tokens: &[Token], word: usize) -> Option<Diagnostic> {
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
    report(
        &tokens[word],
        "`match` chooses a value, and cannot run statements",
        "write `if x == a { … } else if x == b { … } else { … }`",
    )
}

fn statement(phrase: &[Token], line: &[Token]) -> Option<Diagnostic> {
    let (first, rest) = phrase.split_first()?;
    let has = |word| rest.iter().any(|token| token.text == word);
    let is_changed = rest.first().is_some_and(|next| {
        matches!(
            next.text,
            "=" | "+=" | "-=" | "[" | "." | "==" | ":=" | "++" | "*="
        )
    });
    if let Some((_, help)) = STATEMENTS
        .iter()
        .find(|(words, _)| words.contains(&first.text) && !is_changed)
    {
        return report(
            first,
            &format!("there is no `{}` statement", first.text),
            help,
        );
    }
    let has_block_after_then = line
        .windows(2)
        .any(|pair| pair[0].text == "then" && pair[1].text == "{");
    match first.text {
        "if" if has("then") && !has_block_after_then => report(
            first,
            "`if … then … else …` chooses a value, and cannot run statements",
            "put the statements in braces, with no `then`: `if condition { … } else { … }`",
        ),
        "step" if has("at") && rest[0].text != "(" => report(
            &rest[0],
            "the piece in `step` is a single term",
            "bracket it, as in `step (crate at player + d) d`",
        ),
        "step" if rest.len() == 2 && rest[1].text == "+" => report(
            &rest[1],
            "`step` takes a piece and a direction",
            "leave out the `+`, as in `step p d`",
        ),
        "set"
            if rest.len() == 1
                && rest[0].kind == TokenKind::Word
                && !line.iter().any(|token| token.text == "=") =>
        {
            report(
                first,
                "there is no `set` statement",
                &format!("write `{} = true`, or give it another value", rest[0].text),
            )
        }
        _ if matches!(rest, [dot, method, ..] if dot.text == "." && matches!(method.text, "add" | "insert" | "push" | "append" | "remove")) => {
            report(
                &rest[1],
                "a set has no methods",
                "write `add x to s`, or `remove x from s`",
            )
        }
        "step" | "place" if has("to") => report(
            first,
            "a piece steps in a direction, or is placed at a cell",
            "write `step p north`, or `place p at c`",
        ),
        _ => None,
    }
}

fn input_step(phrase: &[Token]) -> Option<Diagnostic> {
    let first = phrase.first()?;
    let has_at = phrase.iter().any(|token| token.text == "at");
    match first.text {
        "while" => report(
            first,
            "`input` has no `while`",
            "`repeat { … }` goes on to the end of the input, and `repeat until \"0 0\" { … }` up to that text",
        ),
        "skip" => report(
            first,
            "`input` has no `skip`",
            "a field with no name is skipped, as in `read line` or `read int`",
        ),
        "print" => report(
            first,
            "`input` cannot print",
            "print in `when solved`, which can use every name that is read",
        ),
        "var" => report(
            first,
            "`input` has no `var`",
            "write `let n = 0`, with no range; `n += 1` then changes it",
        ),
        "put"
            if !has_at
                && phrase.len() > 2
                && phrase[2].kind == TokenKind::Sign
                && phrase[2].text != "," =>
        {
            report(
                &phrase[1],
                "the symbol in `put` is a single term",
                "bracket it, as in `put (n + 1) at x, y`",
            )
        }
        _ => None,
    }
}

fn declaration(phrase: &[Token]) -> Option<Diagnostic> {
    let words: Vec<&str> = phrase.iter().map(|token| token.text).collect();
    let last = phrase.last()?;
    match words[..] {
        [.., ":", "list" | "array", "of"] => report(
            &phrase[phrase.len() - 2],
            "a variable cannot hold a list",
            "use an array, as in `var a[0..4]: 0..9`, or a set, as in `var s: set of 0..9`",
        ),
        [.., "on", "enter" | "leave", "when" | "if"] => report(
            last,
            "a hook has no guard",
            "test inside its braces: `require condition` blocks the move, and `if condition { … }` does not",
        ),
        ["tile", .., "solid", "when" | "if" | "unless" | "until"] => report(
            last,
            "a tile is solid or not, whatever the state",
            "leave out `solid`, and write `on enter { require condition }`",
        ),
        ["piece" | "pieces", .., "on", "enter" | "leave"]
        | ["piece" | "pieces", .., "on", _, "on"] => report(
            last,
            "a piece has no hooks",
            "only a tile has them; test for a meeting in `after move`, as in `if coin at player { … }`",
        ),
        [.., "at", _, ","] if !matches!(words[0], "tile" | "pieces") => {
            report(last, "a cell is one value", "write `cell(x, y)`")
        }
        ["after", "each" | "every"] => {
            report(last, "this word is not needed", "write `after move { … }`")
        }
        [.., "print", _, ","] => report(
            last,
            "`print` takes one text",
            "put the values in it, as in `print \"{cost} {path}\"`",
        ),
        _ => None,
    }
}

fn expression(phrase: &[Token]) -> Option<Diagnostic> {
    if let [.., _, last] = phrase
        && last.text == "is"
    {
        return report(
            last,
            "Daedal has no `is`",
            "test for a tile with `c on wall`, and compare two values with `==`",
        );
    }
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
