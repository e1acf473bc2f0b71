//! What may be typed at the cursor. It goes by tokens, since the text there is seldom complete.

use super::Analysis;
use super::vocabulary::{self, HOOK_NAMES, Kind};
use crate::diagnostic::Span;
use crate::lang::check::{ATTRIBUTES, BUILT_INS};
use crate::lang::syntax::DECLARATION_WORDS;
use crate::lang::syntax::token::{Token, TokenKind};
use crate::lang::syntax::tree::{Declaration, Sort};
use crate::shipped;
use std::collections::BTreeSet;

/// A word, its kind and a few words about it.
type Offer = (String, Kind, Option<String>);

/// A word that may be typed.
pub(crate) struct Suggestion {
    pub word: String,
    pub kind: Kind,
    pub detail: String,
}

/// The text before the cursor that a suggestion replaces, and the suggestions, the likeliest first.
/// `neighbours` names the puzzles beside this one, which it may `use`.
pub(crate) fn complete(
    analysis: &Analysis,
    cursor: usize,
    neighbours: impl FnOnce() -> Vec<String>,
) -> (Span, Vec<Suggestion>) {
    let mut tokens = analysis.tokens();
    tokens.retain(|token| token.span.start() < cursor);
    let text = &analysis.source().text[..cursor];
    let mut start = text.trim_end_matches(pest::unicode::XID_CONTINUE).len();
    let is_member = text[..start].ends_with('.') && !text[..start].ends_with("..");
    // The token that is being typed is no part of the context.
    let present = tokens.pop_if(|token| match token.kind {
        TokenKind::Newline | TokenKind::Sign => false,
        TokenKind::String | TokenKind::BlockText | TokenKind::Symbol => cursor < token.span.end(),
        _ => cursor <= token.span.end(),
    });
    let context = declaration(&tokens, text[..start].ends_with([' ', '\t']));
    let offers = match present.filter(|token| token.kind != TokenKind::Word) {
        Some(path)
            if path.text.starts_with('"') && matches!(context, [only] if only.text == "use") =>
        {
            start = path.span.start() + 1;
            puzzles(neighbours())
        }
        Some(other) if !is_in_hole(&text[other.span.start()..]) => Vec::new(),
        None if text.ends_with('"') => Vec::new(),
        _ if is_member => members(analysis),
        _ if matches!(
            context,
            [] | [Token {
                text: "replace" | "remove",
                ..
            }]
        ) =>
        {
            keywords(DECLARATION_WORDS.iter().copied())
        }
        _ => names(analysis, context),
    };
    let mut seen = BTreeSet::new();
    let distinct = offers
        .into_iter()
        .filter(|(word, ..)| seen.insert(word.clone()));
    let suggestions = distinct.map(|(word, kind, detail)| Suggestion {
        word,
        kind,
        detail: detail.unwrap_or_else(|| kind.words().into()),
    });
    (
        Span::new(analysis.root, start, cursor),
        suggestions.collect(),
    )
}

/// Whether the start of a token is a string that ends inside `{…}`.
fn is_in_hole(start: &str) -> bool {
    let plain = start.replace("\\\\", "").replace("\\{", "");
    plain.starts_with('"') && !plain.starts_with("\"\"\"") && plain.rfind('{') > plain.rfind('}')
}

/// The tokens so far of the declaration that the next word belongs to. If that word begins its
/// line, it continues the declaration above when it is indented.
fn declaration<'a>(tokens: &'a [Token<'a>], is_indented: bool) -> &'a [Token<'a>] {
    let (mut start, mut depth) = (0, 0_usize);
    for (index, token) in tokens.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| &tokens[before]);
        // A bracket left open does not swallow the declarations at the margin after it.
        let is_at_margin = before
            .is_some_and(|before| before.text == "\n" && before.span.end() == token.span.start());
        if is_at_margin && DECLARATION_WORDS.contains(&token.text) {
            (start, depth) = (index, 0);
        }
        depth = depth.saturating_add_signed(token.nesting());
    }
    let is_over = depth == 0
        && tokens
            .last()
            .is_some_and(|last| last.text == ";" || last.text == "\n" && !is_indented);
    if is_over { &[] } else { &tokens[start..] }
}

fn names(analysis: &Analysis, context: &[Token]) -> Vec<Offer> {
    let bound =
        context
            .windows(3)
            .filter_map(|three| match [0, 1, 2].map(|index| three[index].text) {
                ["let", name, _]
                | ["reach" | "steps", name, "from"]
                | ["(" | "," | "\n", name, ":"] => Some(name),
                [
                    "for" | "all" | "any" | "count" | "sum" | "min" | "max" | "first" | "," | "[",
                    name,
                    "in",
                ] => Some(name),
                _ => None,
            });
    let locals = bound
        .rev()
        .filter(|name| name.starts_with(pest::unicode::XID_START));
    let mut offers: Vec<Offer> = locals
        .map(|name| (name.into(), Sort::Local.into(), None))
        .collect();
    if context
        .windows(2)
        .any(|pair| pair[0].text == "on" && matches!(pair[1].text, "enter" | "leave"))
    {
        offers.extend(described(HOOK_NAMES, Sort::Local.into()));
    }
    let wants_move = context
        .last()
        .is_some_and(|last| matches!(last.text, "needs" | "move"));
    let entries = analysis.index.entries.iter().filter(|entry| {
        !matches!(entry.sort, Sort::Local | Sort::Field) && (wants_move || entry.sort != Sort::Move)
    });
    offers.extend(entries.map(|entry| {
        let detail = entry
            .detail
            .as_ref()
            .map(|detail| format!("{}: {detail}", entry.sort));
        (entry.name.clone(), entry.sort.into(), detail)
    }));
    offers.extend(described(BUILT_INS, Kind::BuiltIn));
    offers.extend(keywords(crate::lang::syntax::keywords()));
    offers
}

/// What may follow a dot: an attribute, an array with one index, or a definition with one parameter.
fn members(analysis: &Analysis) -> Vec<Offer> {
    let declared = analysis
        .items
        .iter()
        .filter_map(|item| match &item.declaration {
            Declaration::Variable(variable) if variable.axes.len() == 1 => {
                Some((&variable.name, Sort::Var))
            }
            Declaration::Table(table) if table.axes.len() == 1 => Some((&table.name, Sort::Table)),
            Declaration::Definition(name, parameters, _) if parameters.len() == 1 => {
                Some((name, Sort::Def))
            }
            _ => None,
        });
    declared
        .map(|(name, sort)| (name.text.clone(), sort.into(), None))
        .chain(described(ATTRIBUTES, Kind::Attribute))
        .collect()
}

/// What a `use` may name.
fn puzzles(neighbours: Vec<String>) -> Vec<Offer> {
    let beside = neighbours
        .iter()
        .map(|name| (name.as_str(), "a file beside this one"));
    let all = beside.chain(shipped::names().map(|name| (name, "a shipped puzzle")));
    all.map(|(name, detail)| (name.into(), Sort::Puzzle.into(), Some(detail.into())))
        .collect()
}

fn keywords<'a>(words: impl Iterator<Item = &'a str>) -> Vec<Offer> {
    words
        .map(|word| {
            (
                word.into(),
                Kind::Keyword,
                vocabulary::meaning(word).map(Into::into),
            )
        })
        .collect()
}

fn described(table: &[(&str, &str)], kind: Kind) -> Vec<Offer> {
    table
        .iter()
        .map(|&(word, meaning)| (word.into(), kind, Some(meaning.into())))
        .collect()
}
