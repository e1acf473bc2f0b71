//! Finds the next level after a mistake, and tells titles and surplus rows from data.

mod ignored;
pub(super) mod invalid;
pub(super) mod size_check;
pub(super) mod trivial_goal;

use crate::diagnostic::{Code, Diagnostic};
use crate::lang::input::format::{Read, Reader};
use crate::lang::input::grid::rows::{SKIP_IT, is_numbers};
use crate::lang::input::text::Text;
use crate::limits;
use crate::model::rules::*;

impl Reader<'_> {
    /// Records the mistake in one line of a list. `first` is that line, if it may be a heading.
    pub(crate) fn bad_line(
        &mut self,
        error: Diagnostic,
        first: Option<Text>,
        body: &[FormatStep],
        lasts: bool,
    ) {
        let is_level = makes_levels(body);
        match first.filter(|line| self.is_heading(*line, body)) {
            Some(line) if is_level => self.levels().errors.push(title(line, error)),
            _ if !is_level && self.draft.pending.len() >= limits::ERRORS => {}
            Some(line) => self.draft.pending.push(title(line, error)),
            None if is_level => self.abandon_level(error, lasts),
            None => self.draft.pending.push(error),
        }
    }

    /// Whether `line` is several words, of which none could be meant for `body`. A heading takes no
    /// number among the levels, so any line that may be a level with a slip in it is not one.
    fn is_heading(&self, line: Text, body: &[FormatStep]) -> bool {
        let reads_letters = any_step(body, |reading| {
            let is_lettered = |field: &Field| match &field.kind {
                FieldKind::Value(Type::Int | Type::Decimal, _) => false,
                FieldKind::Literal(text) => text.contains(char::is_alphabetic),
                _ => true,
            };
            matches!(reading, Reading::Fields { fields, .. } if fields.iter().any(is_lettered))
        });
        let is_word = |word: Text| {
            !word
                .text
                .starts_with(|first: char| first.is_ascii_digit() || first == '-')
        };
        !reads_letters
            && line.words().count() > 1
            && line.words().all(is_word)
            && self.layout.is_prose(line)
            && !self.symbols().resemble_row(line.text)
    }

    /// Whether the fields that `steps` begin with come next, if they begin with any. Reads nothing.
    fn fits(&mut self, steps: &[FormatStep]) -> Option<Read<()>> {
        let Reading::Fields {
            optional: false,
            fields,
        } = &steps.first()?.reading
        else {
            return None;
        };
        let before = (self.cursor.position, self.trail.last_value);
        let result = self.all_fields(fields);
        (self.cursor.position, self.trail.last_value) = before;
        Some(result)
    }

    /// Reports and passes lines of words that stand above the fields which `steps` begin with.
    pub(crate) fn skip_titles(&mut self, steps: &[FormatStep]) {
        let start = self.cursor.position;
        let is_title = |reader: &Self, line: &Text| {
            reader.cursor.position.1 == 0
                && !line
                    .trimmed()
                    .text
                    .starts_with(|first: char| first.is_ascii_digit())
                && reader.layout.is_prose(*line)
        };
        let mut first = None;
        while !self.cursor.confined
            && let Some(line) = self.cursor.content()
        {
            let is_title = is_title(self, &line);
            match (is_title || first.is_some())
                .then(|| self.fits(steps))
                .flatten()
            {
                Some(Ok(())) if first.is_some() => return self.levels().errors.extend(first),
                Some(Err(error)) if is_title => first = first.or_else(|| Some(title(line, error))),
                _ => break,
            }
            self.cursor.next_line();
        }
        self.cursor.position = start;
    }

    /// Goes on to the next line that reads as the beginning of `body`, or else to the end. Says
    /// whether it got to the end past something other than rows. Step number `failed` had the mistake.
    pub(crate) fn find_next(
        &mut self,
        body: &[FormatStep],
        failed: usize,
        has_grid: bool,
        after_heading: bool,
    ) -> bool {
        let (mut has_skipped, mut is_hopeless) = (false, false);
        while let Some(line) = self.cursor.content() {
            let is_row = self.rules.has_grid() && self.layout.is_row(line);
            // Lines past a grid that is not the body's own belong to that grid.
            is_hopeless |= is_row && !has_grid && !is_numbers(line);
            if !(is_hopeless || is_row && has_grid) && self.begins(body) {
                // The line under a heading may be that level's list, however long it was meant to be.
                let may_be_list = after_heading
                    && !has_skipped
                    && body[1..].iter().any(reads_list)
                    && self.begins(&body[..1]);
                is_hopeless = may_be_list || self.continues(&body[failed..]);
                if !is_hopeless {
                    return false;
                }
            }
            has_skipped |= !is_row;
            self.cursor.next_line();
        }
        has_skipped
    }

    /// Whether the present line could also be one from further on in `body`.
    fn continues(&mut self, body: &[FormatStep]) -> bool {
        body.iter()
            .enumerate()
            .any(|(index, step)| match &step.reading {
                Reading::Fields {
                    optional: false, ..
                } => index > 0 && !reads_list(step) && self.begins(&body[index..]),
                other => other
                    .blocks()
                    .into_iter()
                    .any(|body| self.begins(body) || self.continues(body)),
            })
    }

    /// Whether the present line holds just what the first `read` steps of `body` take.
    fn begins(&mut self, body: &[FormatStep]) -> bool {
        let (start, mut fits) = (self.cursor.position, false);
        self.cursor.confined = true;
        for step in body {
            let Reading::Fields { fields, .. } = &step.reading else {
                break;
            };
            let is_named = matches!(&fields[0].kind, FieldKind::Literal(word) if self.cursor.position == start && self.literal(word));
            let is_read = is_named || self.all_fields(fields).is_ok();
            fits = is_named || is_read && self.cursor.content().is_none();
            if fits || !is_read {
                break;
            }
        }
        (self.cursor.position, self.cursor.confined) = (start, false);
        fits
    }

    /// Passes rows that stand where something else should, if they belong to the last level, which
    /// they then spoil. Rows with pieces of their own are a level that lacks its heading.
    pub(crate) fn take_surplus(&mut self) -> bool {
        let (start, mut rows) = (self.cursor.position, Vec::new());
        let Some(end) = self
            .trail
            .grid_end
            .filter(|end| self.cursor.is_blank_since(*end))
        else {
            return false;
        };
        while let Some(row) = self
            .cursor
            .content()
            .filter(|line| self.layout.is_row(*line))
        {
            rows.push(row.trimmed());
            self.cursor.next_line();
        }
        let is_piece = |character| {
            self.rules
                .spelling(character as Value)
                .is_some_and(|spelling| spelling.piece.is_some())
        };
        let has_pieces = rows.iter().any(|row| row.text.chars().any(is_piece));
        let is_joined = end == start || self.rules.grid.layered;
        let is_miscounted =
            |errors: &[Diagnostic]| errors.iter().all(|error| error.code == Code::WrongCount);
        let last = self
            .level_count()
            .checked_sub(1)
            .map(|last| self.levels().entries.get(last));
        let row = match (rows.first(), last) {
            (Some(_), Some(Err(errors))) if !is_miscounted(&errors) => return true,
            (Some(row), Some(last)) if last.is_err() || is_joined && !has_pieces => row,
            _ => {
                self.cursor.position = start;
                return false;
            }
        };
        let what = if self.rules.grid.layered {
            "layers or rows"
        } else {
            "rows"
        };
        let mut error = Diagnostic::new(
            Code::GridShape,
            format!("this grid has more {what} than its size says"),
        )
        .label(row.span, "it should have ended before this")
        .help("mend the size, or delete what is extra");
        if let Some(size) = self.trail.last_value {
            error = error.label(size, "the size is given here");
        }
        // The missing rows explain any count that was wrong.
        if let Some(Err(errors)) = self.levels().entries.last_mut() {
            errors.clear();
        }
        self.spoil_last(error);
        true
    }
}

fn reads_list(step: &FormatStep) -> bool {
    matches!(&step.reading, Reading::Fields { fields, .. } if !matches!(fields[0].quantity, Quantity::One))
}

/// The mistake in `line`, put down to its being a title.
fn title(line: Text, error: Diagnostic) -> Diagnostic {
    let report = Diagnostic::new(
        Code::UnexpectedInput,
        "this line is no part of the input's format",
    )
    .label(line.trimmed().span, "it looks like a title or a heading")
    .help(SKIP_IT);
    error
        .labels
        .get(1)
        .into_iter()
        .fold(report, |report, rule| {
            report.label(rule.span, "this comes first")
        })
}
