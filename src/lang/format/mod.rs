//! The formatter: one style of spacing and indentation.
//!
//! It changes only the blanks between tokens. The author's line breaks stay, and so does every
//! character of a comment, a string and a level's text.

mod layout;
mod saved;

pub(crate) use saved::save_like;

use crate::diagnostic::{Code, Diagnostic, FileId, Sources, Span};
use crate::lang::syntax::role::{Role, roles};
use crate::lang::syntax::{self, token, token::TokenKind};

/// A token, without its place but with all that the grammar makes of it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Atom<'a> {
    kind: TokenKind,
    text: &'a str,
    nesting: isize,
    opens_block: bool,
    begins: bool,
    is_prefix: bool,
}

/// The atoms of one line. A level's text is one atom, whatever lines it takes.
type Line<'a> = Vec<Atom<'a>>;

/// The text of `file` in the one style, or else its syntax errors.
pub(crate) fn format(file: FileId, sources: &Sources) -> Result<String, Vec<Diagnostic>> {
    // What was not text could not be written back.
    if let Some(error) = sources.undecoded(sources.whole(file)) {
        return Err(vec![error]);
    }
    let before = lines(file, &sources.get(file).text)?;
    let formatted = layout::lay_out(&before);
    let is_filled = |line: &&Line| !line.is_empty();
    let is_same = |after: Vec<Line>| {
        after
            .iter()
            .filter(is_filled)
            .eq(before.iter().filter(is_filled))
    };
    if lines(file, &formatted).is_ok_and(is_same) {
        return Ok(formatted);
    }
    Err(vec![
        Diagnostic::new(
            Code::Internal,
            "formatting would change the meaning of this file",
        )
        .label(Span::new(file, 0, 0), "so it is left alone")
        .help("this is a bug in Daedal; please report it, with the file"),
    ])
}

fn lines(file: FileId, text: &str) -> Result<Vec<Line<'_>>, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let tree = syntax::parse(file, text, &mut errors);
    if errors.iter().any(Diagnostic::is_error) {
        return Err(errors);
    }
    let mut roles: Vec<_> = tree
        .items
        .iter()
        .flat_map(|item| roles(text, item))
        .collect();
    roles.sort_by_key(|(offset, _)| *offset);
    let atom = |token: &token::Token<'_>| {
        let here = &roles[roles.partition_point(|(offset, _)| *offset < token.span.start())..];
        let has = |role| {
            here.iter()
                .take(2)
                .any(|found| *found == (token.span.start(), role))
        };
        Atom {
            kind: token.kind,
            text: text[token.span.range()].trim_end_matches([' ', '\t']),
            nesting: token.nesting(),
            opens_block: has(Role::Block),
            begins: has(Role::Beginning),
            is_prefix: has(Role::Prefix),
        }
    };
    let tokens = token::scan(file, text).map_err(|error| vec![error])?;
    Ok(tokens
        .split(|token| token.kind == TokenKind::Newline)
        .map(|line| line.iter().map(atom).collect())
        .collect())
}
