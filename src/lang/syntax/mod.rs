//! Text to syntax tree. Parsing always yields a tree; what does not parse is reported and skipped.

pub(crate) mod appearance;
mod declaration;
mod expression;
mod expression_tree;
mod habit;
mod idiom;
mod input;
pub(crate) mod input_tree;
mod level;
mod literal;
mod mistake;
mod node;
mod pattern;
mod recovery;
pub(crate) mod role;
mod sort;
mod statement;
pub(crate) mod synonym;
pub(crate) mod token;
pub(crate) mod tree;
mod vocabulary;

pub(crate) use literal::{DECIMAL_ONE, parse_decimal};
pub(crate) use vocabulary::{DECLARATION_WORDS, keywords};

use crate::diagnostic::{Code, Diagnostic, FileId, Span};
use crate::limits;
use node::{Context, Node};
use pest::Parser;
use recovery::Broken;
use std::cell::Cell;
use token::{Token, TokenKind};

#[allow(
    clippy::upper_case_acronyms,
    reason = "keywords are written in capitals"
)]
mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/daedal.pest"]
    #[grammar = "../grammar/input.pest"]
    pub(super) struct Grammar;
}
use grammar::{Grammar, Rule};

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
    let (mut next, before, patience) = (0, errors.len(), Cell::new(recovery::PATIENCE));
    while let Some(token) = tokens.get(next) {
        if matches!(token.text, "\n" | ";") {
            next += 1;
            continue;
        }
        let (rest, start) = (&tokens[next..], token.span.start());
        let parsed = parse_item(&text[start..], rest);
        let rejoined = parsed
            .as_ref()
            .and_then(|(length, _)| recovery::rejoin(text, rest, *length));
        let (length, built) = parsed.filter(|_| rejoined.is_none()).map_or_else(
            || {
                let text = rejoined.as_deref().unwrap_or(text);
                let mut failure = recovery::examine(&text[start..]).err().unwrap_or_default();
                failure.offset += start;
                let earlier = errors.len();
                let mut salvage =
                    Broken::new(text, rest, failure.offset, &patience).report(failure, errors);
                if repeats_a_keyword(&errors[before..earlier], &errors[earlier], text) {
                    errors.truncate(earlier);
                    salvage.give_up(rest);
                }
                // With a whole file left out, no name can be trusted to be unknown.
                let meant = errors
                    .last()
                    .and_then(|error| error.fix.as_ref())
                    .map(|fix| fix.text.as_str());
                tree.abandoned |=
                    matches!(token.text, "use" | "import" | "include") || meant == Some("use");
                tree.doubtful.extend(salvage.doubtful);
                (
                    salvage.length,
                    salvage
                        .remainder
                        .and_then(|text| parse_item(&text, rest))
                        .map(|(_, built)| built),
                )
            },
            |(length, built)| (length, Some(built)),
        );
        match built {
            Some(Ok(item)) => tree.items.push(item),
            Some(Err(error)) => {
                errors.push(error);
                tree.abandoned |= token.text == "use";
                tree.doubtful
                    .extend(rest[..length].iter().map(|token| token.text.to_owned()));
            }
            None => {}
        }
        next += length;
        if errors.len() - before >= limits::ERRORS {
            tree.abandoned = true;
            break;
        }
    }
    if let (Some(first), true) = (
        errors.get_mut(before),
        tree.items.is_empty() && tokens.len() > 1,
    ) && !tokens
        .iter()
        .any(|token| DECLARATION_WORDS.contains(&token.text))
    {
        *first = mistake::not_a_puzzle(first.span().unwrap_or(tokens[0].span));
    }
    if let Some(report) = mistake::puzzlescript_file(&tokens).filter(|_| errors.len() > before) {
        errors.splice(before.., [report]);
        tree.abandoned = true;
    }
    tree
}

/// Whether `report` is on a use of a keyword that an earlier one has refused as a name.
fn repeats_a_keyword(earlier: &[Diagnostic], report: &Diagnostic, text: &str) -> bool {
    let culprit = report.span().and_then(|span| text.get(span.range()));
    let mut refused = earlier
        .iter()
        .filter_map(|error| mistake::keyword_as_name(error, text));
    refused.any(|word| Some(word) == culprit)
}

/// Parses a text that is one expression, such as the value of a `--set`.
pub(crate) fn parse_expression(file: FileId, text: &str) -> Result<tree::Expr, Diagnostic> {
    let tokens = token::scan(file, text)?;
    let start = text.len() - text.trim_start().len();
    let pair = Grammar::parse(Rule::expr, &text[start..])
        .ok()
        .and_then(|mut pairs| pairs.next());
    let end = start + pair.as_ref().map_or(0, |pair| pair.as_span().end());
    let context = Context {
        base: start,
        tokens: &tokens,
    };
    match pair {
        Some(pair) if text[end..].trim().is_empty() => expression::expr(Node::new(pair, &context)),
        _ => Err(Diagnostic::new(Code::Syntax, "this is not an expression")
            .label(Span::new(file, end, text.len()), "this part cannot be read")
            .help("write it as in a rule, as in `count c in crate: c on target`")),
    }
}

/// Parses the item that begins both `text` and `tokens`, and says how many tokens it has.
fn parse_item(text: &str, tokens: &[Token]) -> Option<(usize, node::Built<tree::Item>)> {
    let (base, pair) = (
        tokens[0].span.start(),
        Grammar::parse(Rule::item, text).ok()?.next()?,
    );
    let length = tokens
        .partition_point(|token| token.span.start() < base + pair.as_span().end())
        .max(1);
    // The grammar lets the quotes that open the next level's text close this one's.
    let is_runaway =
        |token: &Token| token.kind == TokenKind::Unclosed && token.text.starts_with("\"\"\"");
    if let Some(at) = tokens[..length].iter().position(is_runaway) {
        return Some((at + 1, Err(mistake::unclosed_quote(&tokens[at])?)));
    }
    Some((
        length,
        declaration::item(Node::new(pair, &Context { base, tokens })),
    ))
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(
        Code::TooLarge,
        "this is nested too deeply, or its chain of operators is too long",
    )
    .label(span, format!("more than {} levels", limits::DEPTH))
    .help("name its parts with `def`, or use `sum`, `all` or `any` in place of a long chain")
}
