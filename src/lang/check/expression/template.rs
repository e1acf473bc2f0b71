//! The parts of a text: its wording, and its values with their filters.

use crate::diagnostic::{Code, Span};
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree::{Fragment, Name};
use crate::model::rules::{Padding, Text, Type};

const FILTERS: [&str; 10] = [
    "upper",
    "lower",
    "joined",
    "commas",
    "lines",
    "places",
    "hex",
    "pad",
    "pad_right",
    "zeros",
];
const PADDINGS: [(&str, Padding); 3] = [
    ("pad", Padding::BlanksBefore),
    ("pad_right", Padding::BlanksAfter),
    ("zeros", Padding::Zeros),
];
/// The most columns that a text can be padded to.
const WIDEST: u64 = 1000;
const SEPARATORS: [(&str, &str); 3] = [("joined", ""), ("commas", ", "), ("lines", "\n")];

impl Checker<'_> {
    pub fn fragment(&mut self, fragment: &Fragment) -> Checked<Text> {
        match fragment {
            Fragment::Wording(wording) => Ok(Text::Wording(wording.clone())),
            Fragment::Hole(value, filters) => {
                let text = self.text(value)?;
                filters.iter().try_fold(text, |text, (name, number)| {
                    self.filter(text, value.span, name, *number)
                })
            }
        }
    }

    /// Applies one filter to the `text` of the value at `span`.
    fn filter(
        &mut self,
        text: Text,
        span: Span,
        name: &Name,
        number: Option<u64>,
    ) -> Checked<Text> {
        let word = name.text.as_str();
        if !FILTERS.contains(&word) {
            let help = "the filters are upper, lower, joined, commas, lines, places, hex, pad, pad_right and zeros";
            return self.unknown_among(
                "filter",
                word,
                name.span,
                &FILTERS.map(str::to_owned),
                help,
            );
        }
        if let Some(&(_, padding)) = PADDINGS.iter().find(|(known, _)| *known == word) {
            let Some(columns @ 1..=WIDEST) = number else {
                let message = format!("`{word}` takes a number from 1 to {WIDEST}");
                let help = format!("write `{{cost | {word} 3}}`");
                return self.error(Code::WrongArguments, message, name.span, "how wide?", &help);
            };
            return Ok(Text::Padded(Box::new(text), padding, columns as usize));
        }
        let separator = SEPARATORS
            .iter()
            .find(|(known, _)| *known == word)
            .map(|(_, separator)| *separator);
        match (word, number, separator, text) {
            (
                "places",
                Some(places @ 0..=9),
                _,
                Text::Value(expr, of @ (Type::Int | Type::Decimal)),
            ) => Ok(Text::Places(expr, of == Type::Decimal, places as u32)),
            ("places", Some(0..=9), ..) => self.wrong_type(
                "a number",
                "something else",
                span,
                "put `places` first, on one number",
            ),
            ("places", ..) => {
                let message = "`places` takes a number from 0 to 9".into();
                self.error(
                    Code::WrongArguments,
                    message,
                    name.span,
                    "how many?",
                    "write `{cost | places 2}`",
                )
            }
            (_, Some(_), ..) => {
                let message = format!("`{word}` takes no number");
                self.error(
                    Code::WrongArguments,
                    message,
                    name.span,
                    "a number follows this",
                    "delete the number",
                )
            }
            ("hex", _, _, Text::Value(number, Type::Int)) => Ok(Text::Hexadecimal(number)),
            ("hex", ..) => self.wrong_type(
                "a whole number",
                "something else",
                span,
                "put `hex` first, on one number",
            ),
            ("upper", _, _, text) => Ok(Text::Upper(Box::new(text))),
            ("lower", _, _, text) => Ok(Text::Lower(Box::new(text))),
            (_, _, Some(separator), Text::List(items, _)) => Ok(Text::List(items, separator)),
            _ => self.wrong_type(
                "a set or `path`",
                "one piece of text",
                span,
                "put this filter first, on a list",
            ),
        }
    }
}
