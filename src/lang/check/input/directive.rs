//! The parts of an `input` block that apply to the whole input.

use crate::diagnostic::{Code, Span, quoted};
use crate::lang::check::{Checked, Checker, every};
use crate::lang::syntax::input_tree::Directive;
use crate::lang::syntax::tree::{Name, SymbolRange};
use crate::model::rules::*;
use regex_lite::Regex;

impl Checker<'_> {
    /// Adds a directive to a format whose steps have been checked.
    pub fn directive(
        &mut self,
        written: &Directive,
        span: Span,
        format: &mut Format,
    ) -> Checked<()> {
        let action = match written {
            Directive::Ignore { unless, pattern } => LineAction::Ignore {
                pattern: self.regex(pattern)?,
                unless: *unless,
            },
            Directive::Rewrite {
                pattern,
                replacement,
            } => {
                let pattern = self.regex(pattern)?;
                self.check_groups(&pattern, replacement)?;
                LineAction::Rewrite {
                    pattern,
                    replacement: replacement.text.clone(),
                }
            }
            Directive::Title { side, pattern } => LineAction::Title {
                pattern: self.regex(pattern)?,
                side: *side,
            },
            Directive::ExpandRuns => {
                self.needs_tiles(span)?;
                LineAction::ExpandRuns
            }
            Directive::IgnoreNotes => {
                self.needs_tiles(span)?;
                if any_step(&format.steps, |reading| {
                    matches!(reading, Reading::Fields { .. })
                }) {
                    return self.error(
                        Code::Misplaced,
                        "`ignore notes` would skip the lines that `read` needs".into(),
                        span,
                        "this keeps only the rows of grids",
                        "say which lines to skip with a pattern, as in `ignore \"^;\"`",
                    );
                }
                format.ignores_notes = Some(span);
                return Ok(());
            }
            Directive::Accept(aliases) => {
                self.needs_tiles(span)?;
                every(
                    aliases
                        .iter()
                        .map(|(other, symbol)| self.alias(other, symbol, format)),
                )?;
                return Ok(());
            }
        };
        format.line_rules.push(LineRule { action, span });
        Ok(())
    }

    fn regex(&mut self, written: &Name) -> Checked<Regex> {
        Regex::new(&written.text).or_else(|error| {
            self.error(
                Code::BadLiteral,
                "this is not a valid pattern".into(),
                written.span,
                &error.to_string(),
                "write a regular expression, such as \"^;\" for lines that begin with a semicolon",
            )
        })
    }

    /// Refuses a `$name` that is no group of the pattern, since it would stand for nothing.
    fn check_groups(&mut self, pattern: &Regex, replacement: &Name) -> Checked<()> {
        let is_group = |name: &str| match name.parse::<usize>() {
            Ok(number) => number < pattern.captures_len(),
            Err(_) => pattern.capture_names().any(|known| known == Some(name)),
        };
        let without_escapes = replacement.text.replace("$$", " ");
        let missing = without_escapes
            .split('$')
            .skip(1)
            .map(group_name)
            .find(|name| !name.is_empty() && !is_group(name));
        match missing {
            None => Ok(()),
            Some(name) => self.error(
                Code::BadLiteral,
                format!("the pattern has no group {}", quoted(name)),
                replacement.span,
                "used here",
                "`$1` is what the first brackets match; write `${1}` before a letter or a digit, and `$$` for a plain `$`",
            ),
        }
    }

    fn alias(
        &mut self,
        other: &SymbolRange,
        symbol: &SymbolRange,
        format: &mut Format,
    ) -> Checked<()> {
        // A variant may have replaced the piece or the tile that an inherited alias stands for.
        let is_inherited = symbol.span.file != self.rules.span.file;
        if is_inherited && self.rules.spelling(symbol_value(symbol.first)).is_none() {
            return Ok(());
        }
        let alias = Alias {
            written: symbol_value(other.first),
            symbol: self.known_symbol(symbol_value(symbol.first), symbol.span)?,
        };
        if format
            .aliases
            .iter()
            .any(|known| known.written == alias.written)
        {
            return self.error(
                Code::SymbolClash,
                format!("{} is accepted twice", quoted(&symbol_text(alias.written))),
                other.span,
                "again here",
                "keep one of them",
            );
        }
        format.aliases.push(alias);
        Ok(())
    }
}

/// The name of the group that the text after a `$` begins with.
fn group_name(text: &str) -> &str {
    match text.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
        Some((name, _)) => name,
        None => text
            .split(|character: char| !character.is_ascii_alphanumeric() && character != '_')
            .next()
            .unwrap_or_default(),
    }
}
