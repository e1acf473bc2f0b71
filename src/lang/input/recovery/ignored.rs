//! Ignored lines that touch a grid, and may be rows of it.

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::lang::input::format::Reader;
use crate::lang::input::grid::builder::BoardBuilder;
use crate::lang::input::text::Text;
use crate::lang::input::text::lines::Role;
use std::ops::Range;

/// What a comment begins with in many formats.
const COMMENT_MARKS: [char; 5] = [';', '/', '%', '#', '!'];

impl<'a> Reader<'a> {
    /// Reports each ignored line that looks like a row, among or beside `lines`, where a grid was read.
    ///
    /// It spoils the grid, unless the format's `height` shows that no row is missing, or the line is
    /// marked as a comment or could not fit. Then it only gets a warning.
    pub(crate) fn check_ignored(
        &mut self,
        lines: Range<usize>,
        has_height: bool,
        builder: &mut BoardBuilder,
    ) {
        if self.format.line_rules.is_empty() && self.format.ignores_notes.is_none() {
            return;
        }
        let has_content = |reader: &mut Self, number: Option<usize>| {
            let line = number
                .filter(|number| lines.contains(number))
                .and_then(|number| reader.cursor.fetch(number));
            line.is_some_and(|line| !line.content().text.is_empty())
        };
        for number in lines.start.saturating_sub(1)..=lines.end {
            let Some(line) = self.cursor.fetch(number) else {
                continue;
            };
            let (Role::Ignored(rule) | Role::Note(rule)) = line.role else {
                continue;
            };
            let touches =
                has_content(self, number.checked_sub(1)) || has_content(self, Some(number + 1));
            let line = line.text.trimmed();
            let width = builder.board.size[0];
            if !touches || !self.may_be_row(line, width) {
                continue;
            }
            if has_height || self.is_comment(line) || !self.may_fit(line, width) {
                self.levels().warn(
                    report(Code::DoubtfulInput, line, rule)
                        .help("if it is no row, put a blank line between it and the grid"),
                );
            } else if builder.errors.is_empty() {
                builder.errors.push(self.missing_row(line, rule));
            }
        }
    }

    fn may_be_row(&self, line: Text, width: usize) -> bool {
        let length = line.cells(self.rules).count();
        let is_pure = line
            .text
            .chars()
            .all(|character| self.symbols().has(character));
        // A comment mark and one symbol over and over is a rule between levels.
        let mut after_mark = line
            .text
            .chars()
            .skip(1)
            .filter(|character| *character != ' ');
        let is_rule = self.is_comment(line)
            && after_mark
                .next()
                .is_none_or(|first| after_mark.all(|next| next == first));
        is_pure && length == width
            || length > 1 && !is_rule && self.symbols().resemble_row(line.text)
    }

    fn is_comment(&self, line: Text) -> bool {
        line.text
            .starts_with(|first| COMMENT_MARKS.contains(&first) && !self.symbols().has(first))
    }

    /// Whether the line, or its first word, is about as long as the rows of a grid must be.
    fn may_fit(&self, line: Text, width: usize) -> bool {
        let first_word = line.run(|character| character != ' ');
        let fits = |part: Text| part.cells(self.rules).count().abs_diff(width) <= 1;
        self.rules.grid.ragged
            || self.rules.space_is_tile()
            || fits(first_word)
            || self.rules.grid.spaced && fits(line)
    }

    fn missing_row(&self, line: Text, rule: Span) -> Diagnostic {
        let error = report(Code::UnexpectedInput, line, rule);
        let is_foreign = |cell: &Text| match self.rules.grid.spaced {
            true => self.rules.symbol_written(cell.text).is_none(),
            false => !cell
                .text
                .chars()
                .all(|character| self.symbols().has(character)),
        };
        match line.cells(self.rules).find(is_foreign) {
            Some(cell) => error
                .label(cell.span, "this is not a symbol of the puzzle")
                .help("if it is a row, mend it; if not, put a blank line between it and the grid"),
            None => error.help("if it is a row, make `ignore` keep it; if not, put a blank line between it and the grid"),
        }
    }
}

fn report(code: Code, line: Text, rule: Span) -> Diagnostic {
    Diagnostic::new(
        code,
        "this line is ignored, but it touches a grid and looks like a row",
    )
    .label(line.span, "the grid was read without this")
    .label(rule, "ignored by this")
}
