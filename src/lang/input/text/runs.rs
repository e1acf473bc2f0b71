//! Run-length encoding: a count repeats the character or the bracketed group after it.

use super::notes::Symbols;
use crate::limits;

/// The expansion would be longer than [`limits::RUN_BYTES`].
pub(crate) struct TooLong;

/// The rows that a line spells, with a line end for each `|`, if it is a run-length encoded row.
pub(crate) fn expand(line: &str, symbols: Symbols) -> Result<Option<String>, TooLong> {
    let is_sign = |character: char| is_notation(character) && !symbols.has(character);
    if !line.contains(|character: char| is_sign(character) && !matches!(character, '(' | ')')) {
        return Ok(None);
    }
    if !symbols.resemble_row(&line.replace(is_sign, "")) {
        return Ok(None);
    }
    // A line that is not well formed is still cut into rows, so that the mistake is found in one.
    let rows = decode(line, is_sign)?.unwrap_or_else(|| line.into());
    Ok(Some(match is_sign('|') {
        true => rows.trim_end_matches('|').replace('|', "\n"),
        false => rows,
    }))
}

pub(crate) fn is_notation(character: char) -> bool {
    matches!(character, '0'..='9' | '(' | ')' | '|')
}

/// `text` with its runs written out, if it is well formed. Only a digit or a bracket for which
/// `is_sign` holds has a meaning.
pub(crate) fn decode(
    text: &str,
    is_sign: impl Fn(char) -> bool,
) -> Result<Option<String>, TooLong> {
    let mut decoded = String::new();
    // For each open bracket: where its group begins in `decoded`, and its count.
    let mut groups = Vec::new();
    let mut count: Option<usize> = None;
    for character in text.chars() {
        let (start, times) = match character {
            '0' if is_sign(character) && count.is_none() => return Ok(None),
            '0'..='9' if is_sign(character) => {
                let digit = character as usize - '0' as usize;
                count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit));
                continue;
            }
            '(' if is_sign(character) => {
                groups.push((decoded.len(), count.take().unwrap_or(1)));
                continue;
            }
            ')' if is_sign(character) => match groups.pop().filter(|_| count.is_none()) {
                Some(group) => group,
                None => return Ok(None),
            },
            _ => {
                let start = decoded.len();
                decoded.push(character);
                (start, count.take().unwrap_or(1))
            }
        };
        if times > 1 {
            if (decoded.len() - start).saturating_mul(times)
                > limits::RUN_BYTES.saturating_sub(start)
            {
                return Err(TooLong);
            }
            decoded += &decoded[start..].repeat(times - 1);
        }
    }
    Ok((groups.is_empty() && count.is_none()).then_some(decoded))
}
