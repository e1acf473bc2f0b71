//! The values of numbers, symbols and strings.

use super::Rule;
use super::node::{Built, Node};
use super::tree::{Name, Symbol, SymbolRange};
use crate::diagnostic::{Code, Diagnostic};

/// Decimals are held exactly, in billionths.
pub(crate) const DECIMAL_ONE: i64 = 1_000_000_000;

/// Reads digits with an optional sign and fraction, if they can be held exactly.
pub(crate) fn parse_decimal(text: &str) -> Option<i64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let fraction = fraction.trim_end_matches('0');
    let digits = fraction.len() <= 9 && fraction.bytes().all(|byte| byte.is_ascii_digit());
    whole.parse::<i64>().ok().filter(|_| digits)?;
    format!("{whole}{fraction:0<9}")
        .parse()
        .ok()
        .filter(|&value: &i64| value > -i64::MAX)
}

fn bad(node: &Node, message: &str, help: &str) -> Diagnostic {
    Diagnostic::new(Code::BadLiteral, message)
        .label(node.span(), "written here")
        .help(help)
}

pub(super) fn integer<T: TryFrom<u64>>(node: &Node) -> Built<T> {
    let help = "whole numbers go up to about 9 × 10¹⁸, and those in a grid to about 2 × 10⁹";
    let size = match node.text().strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => node.text().parse(),
    };
    let fitting = size.ok().and_then(|size| size.try_into().ok());
    fitting.ok_or_else(|| bad(node, "this number is too large", help))
}

pub(super) fn decimal(node: &Node) -> Built<i64> {
    let help = "a decimal has at most nine digits on each side of the point";
    parse_decimal(node.text()).ok_or_else(|| bad(node, "this decimal cannot be held exactly", help))
}

pub(super) fn character(node: &Node) -> Built<char> {
    let inside = &node.text()[1..node.text().len() - 1];
    match inside.trim_end_matches('\u{FE0F}').chars().next_back() {
        Some(character) if !character.is_control() => Ok(character),
        _ => Err(bad(
            node,
            "an invisible character cannot be a symbol",
            "choose one that can be seen, or a space",
        )),
    }
}

/// A `symbol`, or a `signed` number that serves as one.
pub(super) fn symbol(node: &Node) -> Built<Symbol> {
    if node.rule() != Rule::signed {
        return character(node).map(Symbol::Character);
    }
    let size: i32 = integer(&node.get(Rule::integer)?)?;
    Ok(Symbol::Number(if node.has(Rule::minus) {
        -size
    } else {
        size
    }))
}

/// A `symbol_range`, or a lone `symbol`.
pub(super) fn symbol_range(node: &Node) -> Built<SymbolRange> {
    let read = |part: Option<Node>| symbol(part.as_ref().unwrap_or(node));
    let (first, last) = (read(node.parts().next())?, read(node.parts().next_back())?);
    if first > last {
        return Err(bad(
            node,
            "this range runs backwards",
            "write the lower symbol first, as in 'a'..'z'",
        ));
    }
    Ok(SymbolRange {
        first,
        last,
        span: node.span(),
    })
}

/// A string with its backslashes kept, as a pattern needs them.
pub(super) fn raw_string(node: &Node) -> Name {
    let inside = &node.text()[1..node.text().len() - 1];
    Name {
        text: inside.replace("\\\"", "\""),
        span: node.span(),
    }
}

pub(super) fn string(node: &Node) -> Built<Name> {
    Ok(Name {
        text: unescape(node, &node.text()[1..node.text().len() - 1])?,
        span: node.span(),
    })
}

/// A string that is printed as it stands, though it looks like one that may hold values.
pub(super) fn message(node: &Node) -> Built<Name> {
    match node.text().replace("\\{", "").contains('{') {
        true => Err(bad(
            node,
            "this message cannot hold values",
            "leave the braces out, or write `\\{` for a plain one",
        )),
        false => string(node),
    }
}

/// A string to look for in the input.
pub(super) fn words(node: &Node) -> Built<Name> {
    let words = string(node)?;
    match words.text.trim() {
        "" => Err(bad(
            node,
            "there is nothing in this string to read",
            "blanks and blank lines are skipped anyway",
        )),
        _ => Ok(words),
    }
}

pub(super) fn unescape(node: &Node, text: &str) -> Built<String> {
    let (mut result, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        result.push(match character {
            '\\' => match characters.next() {
                Some('n') => '\n',
                Some('t') => '\t',
                Some(plain @ ('\\' | '"' | '{' | '}')) => plain,
                _ => {
                    let help = r#"the escapes are \n, \t, \", \{, \} and \\"#;
                    return Err(bad(node, "this string has an unknown escape", help));
                }
            },
            _ => character,
        });
    }
    Ok(result)
}
