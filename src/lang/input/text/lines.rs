//! Applies a format's line rules, so that its steps see only what they are meant to read.

use super::Text;
use super::notes::Symbols;
use super::runs;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::lang::input::format::Read;
use crate::limits;
use crate::model::rules::{Format, LineAction, LineRule, Side};
use bumpalo::Bump;
use std::collections::VecDeque;

/// The lines of an input as they were saved. It may wait for each one.
pub(crate) type Supply<'a> = Box<dyn Iterator<Item = Read<Text<'a>>> + 'a>;

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// With no trailing blanks.
    pub text: Text<'a>,
    pub role: Role<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    Kept,
    /// Skipped by the `ignore` at this place.
    Ignored(Span),
    /// Skipped by the `ignore notes` at this place.
    Note(Span),
    Title {
        name: &'a str,
        side: Side,
    },
}

impl<'a> Line<'a> {
    /// What the steps see of it.
    pub fn content(&self) -> Text<'a> {
        match self.role {
            Role::Kept => self.text,
            _ => self.text.slice(0..0),
        }
    }
}

pub(crate) struct Lines<'a> {
    supply: Supply<'a>,
    format: &'a Format,
    symbols: Symbols<'a>,
    /// Holds the text of rewritten lines.
    arena: &'a Bump,
    ready: VecDeque<Line<'a>>,
    /// Under `ignore notes`: a line that is a row only if a row follows it.
    doubtful: Option<Text<'a>>,
    /// Under `ignore notes`: whether the last line was kept as a row.
    follows_row: bool,
}

impl<'a> Lines<'a> {
    pub fn new(
        supply: Supply<'a>,
        format: &'a Format,
        symbols: Symbols<'a>,
        arena: &'a Bump,
    ) -> Self {
        Self {
            supply,
            format,
            symbols,
            arena,
            ready: VecDeque::new(),
            doubtful: None,
            follows_row: false,
        }
    }

    pub fn next(&mut self) -> Read<Option<Line<'a>>> {
        while self.ready.is_empty() {
            // Each file ends with a blank line, so no line is left in doubt.
            let Some(text) = self.supply.next().transpose()? else {
                return Ok(None);
            };
            let text = self.with_plain_blanks(text);
            self.apply(&self.format.line_rules, text)?;
        }
        Ok(self.ready.pop_front())
    }

    /// Makes a space of each blank of Unicode, and drops those of no width. A symbol stays as it is.
    fn with_plain_blanks(&self, line: Text<'a>) -> Text<'a> {
        let is_invisible = |character| matches!(character, '\u{200B}' | '\u{2060}' | '\u{FEFF}');
        let is_odd = |character: char| {
            !character.is_ascii()
                && (character.is_whitespace() || is_invisible(character))
                && !self.symbols.has(character)
        };
        if line.text.is_ascii() || !line.text.contains(is_odd) {
            return line;
        }
        let plain = line
            .text
            .chars()
            .filter_map(|character| match is_odd(character) {
                true => (!is_invisible(character)).then_some(' '),
                false => Some(character),
            });
        let plain: String = plain.collect();
        line.rewritten(self.arena.alloc_str(plain.trim_end_matches([' ', '\t'])))
    }

    fn apply(&mut self, rules: &'a [LineRule], text: Text<'a>) -> Read<()> {
        let mut role = Role::Kept;
        for (index, rule) in rules.iter().enumerate().filter(|_| !text.text.is_empty()) {
            let rewritten = match &rule.action {
                LineAction::Ignore { pattern, unless }
                    if pattern.is_match(text.text) != *unless =>
                {
                    role = Role::Ignored(rule.span);
                    break;
                }
                LineAction::Ignore { .. } => None,
                LineAction::Title { pattern, side } => {
                    let Some(found) = pattern.captures(text.text) else {
                        continue;
                    };
                    let name = found
                        .get(1)
                        .map_or(text.text, |group| group.as_str())
                        .trim();
                    role = Role::Title { name, side: *side };
                    break;
                }
                LineAction::Rewrite {
                    pattern,
                    replacement,
                } => match pattern.replace_all(text.text, replacement.as_str()) {
                    std::borrow::Cow::Owned(rewritten) => Some(rewritten),
                    std::borrow::Cow::Borrowed(_) => None,
                },
                LineAction::ExpandRuns => runs::expand(text.text, self.symbols)
                    .map_err(|runs::TooLong| too_long(text, rule))?,
            };
            if let Some(rewritten) = rewritten {
                if self.arena.allocated_bytes() + rewritten.len() > limits::REWRITTEN_BYTES {
                    return Err(too_long(text, rule));
                }
                let mut lines = text
                    .rewritten(self.arena.alloc_str(&rewritten))
                    .split_lines();
                return limits::with_stack(|| {
                    lines.try_for_each(|line| self.apply(&rules[index + 1..], line))
                });
            }
        }
        match self.format.ignores_notes {
            Some(rule) => self.sift(Line { text, role }, rule),
            None => self.ready.push_back(Line { text, role }),
        }
        Ok(())
    }

    /// Keeps `line` only if it is a row. One that could be a rule or an ornament must touch a row.
    fn sift(&mut self, mut line: Line<'a>, rule: Span) {
        let is_kept = !line.content().text.is_empty();
        let is_row = is_kept && self.symbols.resemble_row(line.text.text);
        if is_row
            && !self.follows_row
            && self.doubtful.is_none()
            && !self.symbols.prove_row(line.text.text)
        {
            self.doubtful = Some(line.text);
            return;
        }
        let role = if is_row { Role::Kept } else { Role::Note(rule) };
        self.ready
            .extend(self.doubtful.take().map(|text| Line { text, role }));
        if is_kept {
            line.role = role;
        }
        self.ready.push_back(line);
        self.follows_row = is_row;
    }
}

fn too_long(line: Text, rule: &LineRule) -> Diagnostic {
    Diagnostic::new(Code::TooLarge, "this line makes the input too long")
        .label(line.span, "the limit is passed here")
        .label(rule.span, "rewritten here")
        .help("check its counts, or split the input")
}
