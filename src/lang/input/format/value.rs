//! What a word of the input spells.

use super::{Read, Reader};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::lang::input::text::Text;
use crate::lang::syntax::parse_decimal;
use crate::model::rules::*;

/// No number and no name of a direction has more bytes than this.
const LONGEST_START: usize = 32;

/// The value that `word` begins with, and the text that spells it.
pub(super) fn parse<'a>(
    rules: &Rules,
    word: Text<'a>,
    of: Type,
    is_kept: bool,
) -> (Text<'a>, Option<Value>) {
    let name = word.run(is_in_name);
    let sign = usize::from(word.text.starts_with(['-', '+']));
    let number = word.slice(
        0..sign
            + word
                .after(sign)
                .run(|character| character.is_ascii_digit() || character == '.')
                .text
                .len(),
    );
    let is_whole = !word.text[number.text.len()..].starts_with(char::is_alphabetic)
        || word.text[number.text.len()..].starts_with('x')
            && word.text.ends_with(|last: char| last.is_ascii_digit());
    let first = word.characters().next().unwrap_or(word);
    match of {
        Type::Int => {
            // A full stop that no digit follows ends a sentence.
            let number = number.slice(0..number.text.trim_end_matches('.').len());
            let value = number.text.parse().ok();
            (number, value.filter(|&value| is_whole && value > NONE + 1))
        }
        Type::Decimal if is_kept => (number, parse_decimal(number.text).filter(|_| is_whole)),
        // One that is skipped need not be exact.
        Type::Decimal => {
            let number = word.run(|character| character != ',');
            (
                number,
                number
                    .text
                    .parse::<f64>()
                    .ok()
                    .map(|_| parse_decimal(number.text).unwrap_or(0)),
            )
        }
        Type::Symbol => (
            first,
            first
                .text
                .chars()
                .next()
                .filter(|character| *character != char::REPLACEMENT_CHARACTER || !is_kept)
                .map(|character| character as Value),
        ),
        Type::Bool => (
            name,
            ["false", "true", "0", "1"]
                .iter()
                .position(|known| *known == name.text)
                .map(|index| index as Value % 2),
        ),
        Type::Enum(id) => (
            name,
            rules.enums[id]
                .members
                .iter()
                .position(|member| member == name.text)
                .map(|index| index as Value),
        ),
        _ => {
            let labels = rules
                .direction_labels
                .iter()
                .map(|(offset, label)| (label.as_str(), *offset));
            let known = labels.chain(rules.compass().map(|(word, _, offset)| (word, offset)));
            // Labels such as `^` need nothing between them.
            let fits = |(label, _): &(&str, Value)| {
                !label.is_empty() && word.text.starts_with(label) && label.len() >= name.text.len()
            };
            match known
                .filter(fits)
                .min_by_key(|(label, _)| std::cmp::Reverse(label.len()))
            {
                Some((label, offset)) => (word.slice(0..label.len()), Some(offset)),
                None => (name, None),
            }
        }
    }
}

/// A number or a direction at the start of a longer word, as in `5T3` or `R75`, if what is left of
/// the word may be the `next` field.
pub(super) fn parse_start<'a>(
    rules: &Rules,
    word: Text<'a>,
    of: Type,
    next: &FieldKind,
) -> Option<(Text<'a>, Value)> {
    let is_followed = |start: &Text| match next {
        FieldKind::Literal(text) => text
            .split_whitespace()
            .next()
            .is_some_and(|first| word.text[start.text.len()..].starts_with(first)),
        FieldKind::Value(Type::Int | Type::Decimal, _) => {
            word.text[start.text.len()..].starts_with(|first: char| first.is_ascii_digit())
        }
        FieldKind::Value(..) => true,
        FieldKind::Word | FieldKind::Line | FieldKind::Hexadecimal => false,
    };
    let longest = match of {
        Type::Int | Type::Decimal | Type::Direction => word.text.len().min(LONGEST_START),
        _ => return None,
    };
    let ends = (1..=longest)
        .rev()
        .filter(|&end| word.text.is_char_boundary(end));
    let mut starts = ends.filter_map(|end| match parse(rules, word.slice(0..end), of, true) {
        (start, Some(value)) if start.text.len() == end => Some((start, value)),
        _ => None,
    });
    // `NE` is north and then `E`, in a puzzle that has no diagonals.
    let is_usual = |value| of != Type::Direction || rules.directions.contains(&value);
    let (start, value) = starts.find(|&(_, value)| is_usual(value))?;
    let cuts_number = of != Type::Direction
        && word.text[start.text.len()..].starts_with(|first: char| !first.is_alphabetic());
    (is_followed(&start) && !cuts_number).then_some((start, value))
}

impl<'a> Reader<'a> {
    /// Refuses a number such as `1,000`. One such as `1,500` may be two values, and is only noted.
    pub(crate) fn check_grouping(&mut self, word: Text<'a>, field: &Field) -> Read<()> {
        let digits = word.text.trim_start_matches(['-', '+']);
        let whole = digits.split('.').next().unwrap_or(digits);
        let Some((first, groups)) = whole.split_once(',') else {
            return Ok(());
        };
        let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups
                .split(',')
                .all(|group| group.len() == 3 && is_number(group))
            && !self.cursor.passed().ends_with(',');
        if !is_grouped {
            return Ok(());
        }
        // Values that are padded with zeros would all have three digits.
        if first.len() < 3 && groups.split(',').any(|group| group.starts_with('0')) {
            let plain = word.text.replace(',', "");
            let message = format!("{} has a thousands separator", quoted(word.text));
            return Err(Diagnostic::new(Code::UnexpectedInput, message)
                .label(word.span, "a comma separates two values")
                .label(field.span, "read here")
                .help(format!(
                    "write {}, or put a blank after the comma if these are two values",
                    quoted(&plain)
                )));
        }
        self.trail.grouped = Some(word);
        Ok(())
    }

    /// Adds to `error` that a number with a thousands separator may have caused it.
    pub(crate) fn blame_grouping(&mut self, error: Diagnostic) -> Diagnostic {
        match self.trail.grouped.take() {
            Some(word) => error.note(format!(
                "{} was read as separate values; if it is one number, leave out the thousands separator",
                quoted(word.text)
            )),
            None => error,
        }
    }
}

/// Whether a character goes on a name. So does one that could not be decoded, which cannot end it.
pub(crate) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | char::REPLACEMENT_CHARACTER)
}
