//! A forgiving split of the text into tokens, comments included.
//!
//! The grammar decides what a file means. Tokens serve what must also work on broken files: the
//! guard against deep nesting, the wording of syntax errors, the formatter and the editor.

use super::DECLARATION_WORDS;
use crate::diagnostic::{Code, Diagnostic, FileId, Span};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Number,
    Symbol,
    String,
    BlockText,
    /// A string, symbol or level text that lacks its closing quote.
    Unclosed,
    Comment,
    Newline,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

impl Token<'_> {
    /// 1 for an opening bracket, -1 for a closing one, else 0.
    pub fn nesting(&self) -> isize {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

/// Splits `text`. It fails only on a file that passes a limit.
pub(crate) fn scan(file: FileId, text: &str) -> Result<Vec<Token<'_>>, Diagnostic> {
    let (mut tokens, mut rest, mut depth, mut count) = (Vec::new(), text, 0usize, 0);
    loop {
        rest = rest.trim_start_matches([' ', '\t']);
        let Some(first) = rest.chars().next() else {
            return Ok(tokens);
        };
        let (kind, length) = measure(first, rest);
        let start = text.len() - rest.len();
        let token = Token {
            kind,
            text: &rest[..length],
            span: Span::new(file, start, start + length),
        };
        depth = depth.saturating_add_signed(token.nesting());
        if depth > limits::BRACKETS {
            return Err(
                Diagnostic::new(Code::TooLarge, "brackets are nested too deeply")
                    .label(
                        token.span,
                        format!("more than {} are open here", limits::BRACKETS),
                    )
                    .help("name the inner parts with `def` or `action`"),
            );
        }
        // Holes in a string are expressions too.
        let holes = token
            .text
            .split_once('{')
            .filter(|_| matches!(first, '"') && !rest.starts_with("\"\"\""));
        count += 1 + holes.map_or(0, |(_, holes)| holes.len());
        if count > limits::TOKENS {
            return Err(Diagnostic::new(Code::TooLarge, "this file has too many words and signs")
                .label(token.span, format!("the limit of {} is passed here", limits::TOKENS))
                .help("use `sum`, `all` or `any` in place of a long chain, and put data in an input file"));
        }
        tokens.push(token);
        rest = &rest[length..];
    }
}

const SIGNS: &[&str] = &[
    "===", "!==", "..=", "...", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "..", "&&", "||",
    "++", "->", "=>", ":=", "<>", "/*", "**",
];

/// The kind and the length of the token that `rest` begins with.
fn measure(first: char, rest: &str) -> (TokenKind, usize) {
    let run =
        |text: &str, belongs: fn(char) -> bool| text.find(|c| !belongs(c)).unwrap_or(text.len());
    let line = || run(rest, |c| c != '\n');
    let word = |text| run(text, pest::unicode::XID_CONTINUE);
    match first {
        '\n' => (TokenKind::Newline, 1),
        '/' if rest.starts_with("//") => (TokenKind::Comment, line()),
        '"' if rest.starts_with("\"\"\"") => block_text(rest),
        '"' => match string(rest, true).or_else(|| string(rest, false)) {
            Some(length) => (TokenKind::String, length),
            None => (TokenKind::Unclosed, line()),
        },
        '\'' => {
            let escaped = rest.starts_with("'\\''") || rest.starts_with("'\\\\'");
            let inside = rest
                .char_indices()
                .skip(1)
                .take(40)
                .take_while(|&(_, c)| c != '\n');
            match inside
                .skip(1 + usize::from(escaped))
                .find(|&(_, c)| c == '\'')
            {
                Some((at, _)) => (TokenKind::Symbol, at + 1),
                None => (TokenKind::Unclosed, 1),
            }
        }
        '0'..='9' => {
            let whole = word(rest);
            let fraction = rest[whole..]
                .strip_prefix('.')
                .filter(|r| r.starts_with(|c: char| c.is_ascii_digit()));
            (
                TokenKind::Number,
                whole + fraction.map_or(0, |digits| 1 + word(digits)),
            )
        }
        _ if first == '_' || pest::unicode::XID_START(first) => (TokenKind::Word, word(rest)),
        _ => {
            let long = SIGNS.iter().find(|sign| rest.starts_with(**sign));
            (
                TokenKind::Sign,
                long.map_or(first.len_utf8(), |sign| sign.len()),
            )
        }
    }
}

/// The level text that `rest` begins with. Quotes that open the next level's do not close it.
fn block_text(rest: &str) -> (TokenKind, usize) {
    let opens_next = |length: &usize| {
        let (line, after) = (
            rest[..length + 3].rsplit('\n').next().unwrap_or_default(),
            &rest[length + 6..],
        );
        line.trim_start().starts_with("level ") && line.ends_with(' ') && after.starts_with('\n')
    };
    if let Some(length) = rest[3..]
        .find("\"\"\"")
        .filter(|length| !opens_next(length))
    {
        return (TokenKind::BlockText, length + 6);
    }
    let declares = |at: &usize| {
        let line = rest[at + 1..].trim_start_matches([' ', '\t']);
        DECLARATION_WORDS.iter().any(|word| {
            line.strip_prefix(word)
                .is_some_and(|after| after.starts_with(' '))
        })
    };
    (
        TokenKind::Unclosed,
        rest.match_indices('\n')
            .map(|(at, _)| at)
            .find(declares)
            .unwrap_or(rest.len()),
    )
}

/// The length of the string that `text` begins with. With `holes`, quotes in braces do not end it.
fn string(text: &str, holes: bool) -> Option<usize> {
    let (mut depth, mut bytes) = (0usize, text.bytes().enumerate().skip(1));
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\n' => break,
            b'\\' if bytes.next()?.1 == b'\n' => break,
            b'{' if holes && depth == limits::BRACKETS => break,
            b'{' if holes => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            b'"' if depth == 0 => return Some(at + 1),
            _ => {}
        }
    }
    None
}
