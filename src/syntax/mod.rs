//! Text to syntax tree. Parsing always yields a tree; what does not parse is reported and skipped.

mod declaration;
mod expression;
mod literal;
mod mistake;
mod node;
pub(crate) mod role;
mod statement;
pub(crate) mod token;
pub(crate) mod tree;

pub(crate) use literal::{DECIMAL_ONE, parse_decimal};

use crate::diagnostic::{Code, Diagnostic, FileId, Span};
use crate::limits;
use node::{Context, Node};
use pest::Parser;
use token::{Token, TokenKind};

#[allow(clippy::upper_case_acronyms, reason = "keywords are written in capitals")]
mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/daedal.pest"]
    pub(super) struct Grammar;
}
use grammar::{Grammar, Rule};

/// The words that can begin a declaration.
pub(crate) const DECLARATION_WORDS: &[&str] = &[
    "puzzle",
    "use",
    "replace",
    "remove",
    "param",
    "grid",
    "directions",
    "link",
    "tile",
    "piece",
    "pieces",
    "flag",
    "var",
    "enum",
    "clock",
    "counter",
    "def",
    "action",
    "move",
    "after",
    "start",
    "never",
    "check",
    "goal",
    "minimize",
    "maximize",
    "input",
    "when",
    "level",
];

/// Parses a whole file, adding its mistakes to `errors`.
pub(crate) fn parse(file: FileId, text: &str, errors: &mut Vec<Diagnostic>) -> tree::File {
    let mut tree = tree::File::default();
    let mut tokens = match token::scan(file, text) {
        Ok(tokens) => tokens,
        Err(error) => {
            errors.push(error);
            tree.abandoned = true;
            return tree;
        }
    };
    tokens.retain(|token| token.kind != TokenKind::Comment);
    pest::set_error_detail(true);
    let (mut next, before) = (0, errors.len());
    while let Some(token) = tokens.get(next) {
        if matches!(token.text, "\n" | ";") {
            next += 1;
            continue;
        }
        let rest = &tokens[next..];
        let start = token.span.start();
        next += match parse_item(&text[start..], start, rest) {
            Ok((end, Ok(item))) => {
                tree.items.push(item);
                count_before(rest, end)
            }
            Ok((end, Err(error))) => {
                errors.push(error);
                doubt(&mut tree, &rest[..count_before(rest, end)])
            }
            Err(failure) => {
                let chunk = &rest[..mistake::extent(text, rest)];
                report(text, chunk, failure, errors);
                doubt(&mut tree, chunk)
            }
        };
        if errors.len() - before >= limits::ERRORS {
            tree.abandoned = true;
            break;
        }
    }
    tree
}

/// Parses the value of a `--set`.
pub(crate) fn parse_expression(text: &str) -> Option<tree::Expr> {
    let tokens = token::scan(FileId::default(), text).ok()?;
    let pair = Grammar::parse(Rule::expr, text).ok()?.next()?;
    let whole = pair.as_span().end() == text.len();
    let context = Context { base: 0, tokens: &tokens };
    whole.then(|| expression::expr(Node::new(pair, &context)).ok())?
}

/// Where the grammar gave up, and the words and signs that it would have taken there.
struct Failure {
    offset: usize,
    expected: Vec<String>,
    too_deep: bool,
}

/// Parses the item that begins `text`, which lies at `base` in its file. Also returns its end.
fn parse_item(text: &str, base: usize, tokens: &[Token]) -> Result<(usize, node::Built<tree::Item>), Failure> {
    let failure = |offset, expected, too_deep| Failure { offset: base + offset, expected, too_deep };
    let mut pairs = Grammar::parse(Rule::item, text).map_err(|error| {
        let too_deep = matches!(error.variant, pest::error::ErrorVariant::CustomError { .. });
        match error.parse_attempts() {
            Some(attempts) => {
                let expected = attempts.expected_tokens().iter().map(ToString::to_string).collect();
                failure(attempts.max_position, expected, too_deep)
            }
            None => failure(0, Vec::new(), too_deep),
        }
    })?;
    let pair = pairs.next().ok_or_else(|| failure(0, Vec::new(), false))?;
    let end = base + pair.as_span().end();
    Ok((end, declaration::item(Node::new(pair, &Context { base, tokens }))))
}

/// Reports a declaration's first mistake, then blanks that line and looks for the next.
fn report(text: &str, chunk: &[Token], mut failure: Failure, errors: &mut Vec<Diagnostic>) {
    let whole = chunk[0].span.to(chunk[chunk.len() - 1].span);
    if failure.too_deep {
        return errors.push(too_deep(chunk[0].span));
    }
    let mut mended = text[whole.range()].to_owned();
    let mut chunk = chunk.to_vec();
    for _ in 0..limits::ERRORS / 5 {
        let error = mistake::explain(text, &chunk, &failure);
        let line = error.span().and_then(|span| mistake::removable_line(&chunk, span));
        errors.push(error);
        let Some(line) = line else { return };
        let span = chunk[line.start].span.to(chunk[line.end - 1].span);
        let blank = " ".repeat(span.range().len());
        mended.replace_range(span.start() - whole.start()..span.end() - whole.start(), &blank);
        chunk.drain(line);
        match parse_item(&mended, whole.start(), &chunk) {
            Err(next) if next.offset > span.end() => failure = next,
            _ => return,
        }
    }
}

fn count_before(tokens: &[Token], end: usize) -> usize {
    tokens.partition_point(|token| token.span.start() < end).max(1)
}

/// Notes the words of a skipped declaration, and returns how many tokens it has.
fn doubt(tree: &mut tree::File, skipped: &[Token]) -> usize {
    tree.doubtful.extend(skipped.iter().map(|token| token.text.to_owned()));
    skipped.len()
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(Code::TooLarge, "this is nested too deeply, or its chain of operators is too long")
        .label(span, format!("more than {} levels", limits::DEPTH))
        .help("name its parts with `def`, or use `sum`, `all` or `any` in place of a long chain")
}
