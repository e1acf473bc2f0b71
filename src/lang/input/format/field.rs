//! Reads words and numbers.

use super::value::{is_in_name, parse, parse_start};
use super::{Read, Reader};
use crate::diagnostic::{Code, Diagnostic, either, quoted};
use crate::lang::input::text::Text;
use crate::model::level::Datum;
use crate::model::rules::*;

impl<'a> Reader<'a> {
    /// Reads the fields of one `read`.
    pub(crate) fn all_fields(&mut self, fields: &[Field]) -> Read<()> {
        let mut greedy: Option<&Field> = None;
        for (index, field) in fields.iter().enumerate() {
            self.field(field, fields.get(index + 1)).map_err(|error| {
                match greedy {
                Some(list) => error.label(list.span, "this took the rest of its line").help(
                    "`letters` stops at a blank, and `n of symbol` or `n of int` after `n` values",
                ),
                None => error,
            }
            })?;
            let took_all = matches!(field.quantity, Quantity::RestOfLine { .. })
                && self.cursor.line().is_none_or(|rest| rest.text.is_empty());
            greedy = took_all.then_some(field);
        }
        Ok(())
    }

    fn field(&mut self, field: &Field, next: Option<&Field>) -> Read<()> {
        let datum = match &field.quantity {
            Quantity::One => Datum::One(self.item_before(field, next)?),
            Quantity::Exactly(count) => Datum::Many(self.exactly(field, count)?.into()),
            Quantity::RestOfWord => {
                let mut values = vec![self.item(field)?];
                let goes_on =
                    |rest: Text| !rest.text.is_empty() && !rest.text.starts_with([' ', '\t', ',']);
                while self.cursor.line().is_some_and(goes_on) {
                    values.push(self.item(field)?);
                }
                Datum::Many(values.into())
            }
            Quantity::RestOfLine { is_followed } => {
                Datum::Many(self.many(field, *is_followed)?.into())
            }
        };
        if matches!(field.quantity, Quantity::Exactly(_)) {
            self.trail.list_end = Some(self.cursor.position);
        }
        if let Some(id) = field.given {
            self.scope.keep(id, datum, self.trail.last_value);
        }
        Ok(())
    }

    fn exactly(&mut self, field: &Field, count: &Expr) -> Read<Vec<Value>> {
        let count = self.count(count)?;
        let of_numbers = matches!(field.kind, FieldKind::Value(Type::Int, _));
        let rest = (of_numbers && count > 1)
            .then(|| self.cursor.content())
            .flatten();
        let first = rest.and_then(|rest| rest.words().next());
        let values: Read<Vec<Value>> = (0..count).map(|_| self.item(field)).collect();
        let is_run = |word: Text| {
            word.text.len() as Value == count && word.text.bytes().all(|byte| byte.is_ascii_digit())
        };
        values.map_err(|error| match first.is_some_and(is_run) {
            true => error.help("digits with no blanks between them are one number; read them as `letters`, and take each one's `.number`"),
            false => error,
        })
    }

    fn many(&mut self, field: &Field, is_followed: bool) -> Read<Vec<Value>> {
        let of_numbers = matches!(field.kind, FieldKind::Value(Type::Int | Type::Decimal, _));
        let mut values = vec![self.item(field)?];
        while let Some(rest) = self
            .cursor
            .line()
            .filter(|rest| !matches!(rest.text, "" | ","))
        {
            let (before, next) = (self.cursor.position, rest.trimmed().text);
            // A bad number among numbers, or a bad symbol inside a word, is a mistake and no end.
            let may_end = match of_numbers {
                true => !next
                    .trim_start_matches([',', ' ', '-', '+'])
                    .starts_with(char::is_numeric),
                false => {
                    rest.indent() > 0
                        || next.starts_with(|first: char| first.is_ascii_punctuation())
                }
            };
            match self.item(field) {
                Ok(value) => values.push(value),
                Err(_) if is_followed && may_end => {
                    self.cursor.position = before;
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(values)
    }

    /// Passes the text that ends a loop, if it comes next and is not the start of a longer name.
    pub(crate) fn terminator(&mut self, text: &str) -> bool {
        let start = self.cursor.position;
        let goes_on = |rest: Text| text.ends_with(is_in_name) && rest.text.starts_with(is_in_name);
        let is_found = self.literal(text) && !self.cursor.line().is_some_and(goes_on);
        if !is_found {
            self.cursor.position = start;
        }
        is_found
    }

    /// Passes `literal` if it comes next. Any run of blanks in it stands for any other.
    pub(crate) fn literal(&mut self, literal: &str) -> bool {
        let start = self.cursor.position;
        let matched = literal.split_whitespace().all(|word| {
            let Some(rest) = self.cursor.content().map(Text::trimmed) else {
                return false;
            };
            let same_run = |a: char, b: char| {
                a.is_alphabetic() && b.is_alphabetic() || a.is_numeric() && b.is_numeric()
            };
            let is_cut = |after: &str| {
                word.chars()
                    .next_back()
                    .zip(after.chars().next())
                    .is_some_and(|(a, b)| same_run(a, b))
            };
            let found = rest
                .text
                .strip_prefix(word)
                .is_some_and(|after| !is_cut(after));
            if found {
                self.cursor.pass(rest.slice(0..word.len()));
            }
            found
        });
        if !matched {
            self.cursor.position = start;
        }
        matched
    }

    fn item(&mut self, field: &Field) -> Read<Value> {
        self.item_before(field, None)
    }

    /// Reads one value, which the `next` field may follow with no blank between.
    fn item_before(&mut self, field: &Field, next: Option<&Field>) -> Read<Value> {
        if let FieldKind::Literal(literal) = &field.kind
            && self.literal(literal)
        {
            return Ok(0);
        }
        let comma = ',' as Value;
        let is_symbol = match &field.kind {
            FieldKind::Value(Type::Symbol, Some(allowed)) => {
                self.scope.machine().includes(allowed, comma)?
            }
            FieldKind::Value(Type::Symbol, None) => self.rules.spelling(comma).is_some(),
            _ => false,
        };
        if let Some(rest) = self.cursor.content().map(Text::trimmed)
            && self.cursor.position.1 > 0
            && rest.text.starts_with(',')
            && !is_symbol
        {
            self.cursor.pass(rest.slice(0..1));
            if matches!(&field.kind, FieldKind::Literal(literal) if self.literal(literal)) {
                return Ok(0);
            }
        }
        let Some(rest) = self.cursor.content().map(Text::trimmed) else {
            return Err(self.ends_early(&self.wanted(field), Some(field.span)));
        };
        let word = rest.run(|character| !matches!(character, ' ' | '\t'));
        let (taken, value) = match &field.kind {
            FieldKind::Literal(_) => (word, None),
            FieldKind::Word if field.given.is_some() => {
                let name = word.run(is_in_name);
                (name, word_symbol(name.text))
            }
            FieldKind::Word => (word, Some(0)),
            FieldKind::Line => (rest, Some(0)),
            FieldKind::Hexadecimal => {
                let number = word.run(is_in_name);
                let digits = number.text.strip_prefix("0x").unwrap_or(number.text);
                (number, Value::from_str_radix(digits, 16).ok())
            }
            FieldKind::Value(of, _) => match parse(self.rules, word, *of, field.given.is_some()) {
                (taken, None) => next
                    .and_then(|next| parse_start(self.rules, word, *of, &next.kind))
                    .map_or((taken, None), |(start, value)| (start, Some(value))),
                whole => whole,
            },
        };
        // `1-3` is not 1 and then -3.
        let touches = self.trail.value_end == Some(self.cursor.position)
            && self.cursor.line().is_some_and(|rest| rest.indent() == 0);
        let is_number = matches!(field.kind, FieldKind::Value(Type::Int | Type::Decimal, _));
        let is_cut =
            is_number && touches && word.text.starts_with(['-', '+']) && self.follows_digit();
        let Some(value) = value.filter(|_| !is_cut) else {
            return Err(self.unexpected(word, field));
        };
        if is_number {
            self.check_grouping(word, field)?;
        }
        if let FieldKind::Value(of, Some(allowed)) = &field.kind
            && !self.scope.machine().includes(allowed, value)?
        {
            return Err(Diagnostic::new(
                Code::UnexpectedInput,
                format!("{} is not allowed here", quoted(taken.text)),
            )
            .label(
                taken.span,
                self.allowance(allowed, *of)
                    .unwrap_or("out of range".into()),
            )
            .label(allowed.span, "what is allowed")
            .help("mend the input, or widen what the puzzle allows"));
        }
        self.cursor.pass(taken);
        self.trail.last_value = Some(taken.span);
        self.trail.value_end = Some(self.cursor.position);
        Ok(value)
    }

    /// What a set of whole numbers allows, if that can be put shortly.
    fn allowance(&self, allowed: &Set, of: Type) -> Option<String> {
        let mut machine = (of == Type::Int).then(|| self.scope.machine())?;
        if let SetOp::Range(low, high) = &allowed.op {
            return Some(format!(
                "it must be in {}..{}",
                machine.evaluate(low).ok()?,
                machine.evaluate(high).ok()?
            ));
        }
        let members = machine
            .members(allowed)
            .ok()
            .filter(|members| (1..=5).contains(&members.len()))?;
        Some(format!(
            "it must be {}",
            either(&members.iter().map(Value::to_string).collect::<Vec<_>>())
        ))
    }

    fn follows_digit(&self) -> bool {
        self.cursor
            .passed()
            .ends_with(|last: char| last.is_ascii_digit())
    }

    fn wanted(&self, field: &Field) -> String {
        let noun = match &field.kind {
            FieldKind::Literal(literal) => return quoted(literal),
            FieldKind::Word if field.given.is_some() => {
                format!("a word of up to {LONGEST_WORD} ASCII letters and digits")
            }
            FieldKind::Word => "a word".into(),
            FieldKind::Line => "a line".into(),
            FieldKind::Hexadecimal => "a hexadecimal number".into(),
            FieldKind::Value(Type::Int, _) => "a whole number".into(),
            FieldKind::Value(Type::Decimal, _) => {
                "a number with at most nine decimal places".into()
            }
            FieldKind::Value(Type::Symbol, _) => "a symbol".into(),
            FieldKind::Value(Type::Bool, _) => "`true` or `false`".into(),
            FieldKind::Value(Type::Enum(id), _) => either(
                &self.rules.enums[*id]
                    .members
                    .iter()
                    .map(|member| quoted(member))
                    .collect::<Vec<_>>(),
            ),
            FieldKind::Value(..) => "a direction".into(),
        };
        field.given.map_or(noun.clone(), |id| {
            format!("{noun} for `{}`", self.rules.constants[id].name)
        })
    }

    fn unexpected(&self, found: Text<'a>, field: &Field) -> Diagnostic {
        let wanted = self.wanted(field);
        let begins_line = self.cursor.position.1 == 0;
        let is_row = self
            .cursor
            .whole_line()
            .is_some_and(|line| self.layout.is_row(line.after(self.cursor.position.1)));
        let digits = found.text.trim_start_matches(['-', '+']);
        // What stands before a number, as in `:30`, `(1` or the second half of `1-2`.
        let sign = found
            .run(|character| {
                character.is_ascii_punctuation() && !matches!(character, '"' | '\\' | '.')
            })
            .text;
        let is_signed = matches!(sign, "-" | "+")
            && self
                .cursor
                .passed()
                .ends_with(|last: char| !last.is_ascii_digit());
        let sign = if is_signed || begins_line && matches!(sign, "-" | "+") {
            ""
        } else {
            sign
        };
        let help = match &field.kind {
            FieldKind::Literal(literal) if literal.to_lowercase() == found.text.to_lowercase() => {
                "upper and lower case differ"
            }
            FieldKind::Value(Type::Int, _)
                if digits.len() > 18 && digits.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                "whole numbers go up to about 9 × 10¹⁸"
            }
            _ if found.text.starts_with(';') && !begins_line => {
                "separate values with blanks or commas, not semicolons"
            }
            _ if found.text.starts_with(',') => "a value is missing before this comma",
            FieldKind::Value(Type::Int | Type::Decimal, _) if !sign.is_empty() && !is_row => {
                &format!(
                    "if {} belongs to the format, name it between the fields, as in `read a: int, \"{sign}\", b: int`",
                    quoted(sign)
                )
            }
            FieldKind::Word if found.text.len() > LONGEST_WORD => {
                "read a longer one as `letters`, or leave out the name to skip it"
            }
            FieldKind::Value(Type::Direction, _) if !is_row => {
                "a direction is read by its name or its label, which `directions north as \"U\", east as \"R\", …` sets"
            }
            FieldKind::Value(Type::Bool, _) if !is_row => {
                "`0` and `1` serve too; for other words, read a member of an enum, as in `enum reply { no, yes }`"
            }
            FieldKind::Value(Type::Int, _) if digits.starts_with(char::is_numeric) && !is_row => {
                "write it in the digits 0 to 9, with no point, exponent or unit"
            }
            _ if found.text.starts_with('"') => "write values without quotes",
            _ if !begins_line && self.cursor.is_first() => {
                "if this line is a title, delete it; otherwise it may hold only what the puzzle's `input` block reads"
            }
            _ if !begins_line => "the puzzle's `input` block says what this line must hold",
            _ if is_row => {
                "this looks like a row of a grid; check that no number is missing before it, and that the last size was right"
            }
            _ => {
                "the puzzle's `input` block says what must come here; several files are read in the order given"
            }
        };
        Diagnostic::new(
            Code::UnexpectedInput,
            format!("expected {wanted}, but found {}", quoted(found.text)),
        )
        .label(found.span, format!("expected {wanted}"))
        .label(field.span, "read here")
        .help(help)
    }
}
