//! The loops of a format, and how they find the next level after a mistake.

use super::cursor::Text;
use super::reader::{Read, Reader, leftover};
use super::rows::{SKIP_IT, is_numbers};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits;
use crate::rules::*;

impl Reader<'_> {
    pub(super) fn repeat(
        &mut self,
        count: Option<&Expr>,
        until: Option<&str>,
        by_line: bool,
        body: &[FormatStep],
        declared: Option<Span>,
    ) -> Read<()> {
        let (promised, read_at) =
            (count.map(|count| self.count(count)).transpose()?, count.and_then(|count| self.origin(count)));
        let makes_levels = any_step(body, |reading| matches!(reading, Reading::Level));
        // Where levels are a few numbers, a word among them is more likely a slip than a title.
        let has_grid = any_step(body, |reading| matches!(reading, Reading::Grid(_)));
        let has_titles = makes_levels && !by_line && has_grid;
        let adds_to_grid = !has_grid && any_step(body, |reading| matches!(reading, Reading::Put(..)));
        let (mut done, mut was_lost, pending) = (0, false, self.pending.len());
        while promised.map_or_else(|| self.cursor.content().is_some(), |times| done < times) {
            if until.is_some_and(|until| self.literal(until)) {
                self.is_closed = true;
                break;
            } else if by_line && self.cursor.content().is_some_and(|line| self.is_padding(line)) {
                self.cursor.next_line();
                continue;
            } else if has_titles {
                self.skip_titles(body);
            }
            let (start, first) = (self.cursor.position, self.levels.entries.len());
            let (line, last, here) = (self.cursor.content(), self.cursor.last(), self.cursor.position);
            if makes_levels {
                self.opening = None;
                self.empty_lists(body);
                self.drop_pending(pending);
            }
            match if by_line { self.line(body, declared) } else { self.steps(body) } {
                Ok(()) if self.cursor.position == here && done >= limits::LEVELS as Value && promised.is_some() => {
                    let error =
                        Diagnostic::new(Code::TooLarge, format!("this repeats more than {done} times without reading"));
                    return Err(error
                        .label(read_at.or(declared).unwrap_or(last), "the count is here")
                        .help("repeat it fewer times"));
                }
                Ok(()) if self.cursor.position == here && promised.is_none() => {
                    // It took nothing, and never will; what is left over is reported by the caller.
                    self.cursor.position = start;
                    self.levels.entries.truncate(first);
                    break;
                }
                Ok(()) => {}
                Err(error) if self.levels.entries.len() >= limits::LEVELS => return Err(error),
                // Finding the place again may have passed over a level.
                Err(_) if line.is_none() && was_lost => break,
                Err(error) if line.is_none() => {
                    return Err(promised.map_or(error, |times| too_few(done, times, last, read_at, declared)));
                }

                Err(error) if by_line => {
                    // What is wrong with the line's grid often explains what is left over after it.
                    let earlier = self
                        .levels
                        .entries
                        .split_off(first)
                        .into_iter()
                        .find_map(|entry| entry.err()?.into_iter().next());
                    let error = earlier.filter(|earlier| earlier.code == Code::UnknownSymbol).unwrap_or(error);
                    if adds_to_grid && makes_levels && !line.is_some_and(|line| self.is_prose(line)) {
                        self.spoil_draft(&error);
                    }
                    self.bad_line(
                        error,
                        line.filter(|_| self.levels.entries.is_empty() || !makes_levels),
                        makes_levels,
                    );
                }
                Err(error) if !makes_levels || self.cursor.confined => return Err(error),
                // The line of the count holds something else too, so the count is in doubt.
                Err(error) if done == 0 && here.1 > 0 && self.cursor.position == here => return Err(error),
                Err(_) if self.cursor.position == here && self.take_surplus() => continue,
                Err(error) => {
                    if self.cursor.position.1 > 0 || self.cursor.position == here {
                        self.cursor.next_line();
                    }
                    // After the last of its levels, what comes next is for the format around this loop.
                    let is_last = promised == Some(done + 1) && !has_grid;
                    let is_lost = !is_last && self.find_next(body, has_grid);
                    self.abandon_level(match is_lost {
                        true => error.note("no later level could be found with certainty, so the rest was not read"),
                        false => error,
                    });
                    was_lost = true;
                }
            }
            done += 1;
        }
        if makes_levels {
            self.drop_pending(pending);
        }
        self.is_closed |= makes_levels && promised.is_some();
        self.promise = read_at;
        Ok(())
    }

    /// Reads one line with `body`, which must use all of it.
    fn line(&mut self, body: &[FormatStep], declared: Option<Span>) -> Read<()> {
        let outer = std::mem::replace(&mut self.cursor.confined, true);
        let result =
            self.steps(body).and_then(|()| match self.cursor.content().filter(|rest| !self.is_padding(*rest)) {
                Some(rest) => Err(leftover(rest.trimmed(), "this line", declared)),
                None => Ok(()),
            });
        self.cursor.confined = outer;
        self.cursor.next_line();
        result
    }

    /// Whether `text` is only the commas with which a spreadsheet saves empty cells.
    fn is_padding(&self, text: Text) -> bool {
        text.text.bytes().all(|byte| matches!(byte, b',' | b' ' | b'\t')) && self.rules.spelling(',' as Value).is_none()
    }

    /// Records the mistake in one line of a list. `first` is that line, if it may be a heading.
    fn bad_line(&mut self, error: Diagnostic, first: Option<Text>, is_level: bool) {
        let is_wordy = |line: &Text| {
            let is_word = |word: &Text| word.text.starts_with(|first: char| !first.is_ascii_digit() && first != '-');
            line.words().take(2).all(|word| is_word(&word))
                || line.words().next().is_some_and(|word| word.text.ends_with(':'))
        };
        match first.filter(|line| self.is_prose(*line) && is_wordy(line)) {
            Some(line) if is_level => self.levels.errors.push(title(line, error)),
            _ if !is_level && self.pending.len() >= limits::ERRORS => {}
            Some(line) => self.pending.push(title(line, error)),
            None if is_level => self.abandon_level(error),
            None => self.pending.push(error),
        }
    }

    /// Whether the fields that `steps` begin with come next, if they begin with any. Reads nothing.
    fn fits(&mut self, steps: &[FormatStep]) -> Option<Read<()>> {
        let Reading::Fields { optional: false, fields } = &steps.first()?.reading else { return None };
        let before = (self.cursor.position, self.last_value);
        let result = fields.iter().try_for_each(|field| self.field(field));
        (self.cursor.position, self.last_value) = before;
        Some(result)
    }

    /// Reports and passes lines of words that stand above the fields which `steps` begin with.
    pub(super) fn skip_titles(&mut self, steps: &[FormatStep]) {
        let start = self.cursor.position;
        let is_title = |reader: &Self, line: &Text| {
            reader.cursor.position.1 == 0
                && !line.trimmed().text.starts_with(|first: char| first.is_ascii_digit())
                && reader.is_prose(*line)
        };
        let mut first = None;
        while !self.cursor.confined
            && let Some(line) = self.cursor.content()
        {
            let is_title = is_title(self, &line);
            match (is_title || first.is_some()).then(|| self.fits(steps)).flatten() {
                Some(Ok(())) if first.is_some() => return self.levels.errors.extend(first),
                Some(Err(error)) if is_title => first = first.or_else(|| Some(title(line, error))),
                _ => break,
            }
            self.cursor.next_line();
        }
        self.cursor.position = start;
    }

    /// Goes on to the next line that reads as the beginning of `body`, or else to the end. Says
    /// whether it got to the end past something other than rows.
    fn find_next(&mut self, body: &[FormatStep], has_grid: bool) -> bool {
        let (mut has_skipped, mut is_hopeless) = (false, false);
        while let Some(line) = self.cursor.content() {
            let is_row = self.rules.has_grid() && self.is_row(line);
            // Lines past a grid that is not the body's own belong to that grid.
            is_hopeless |= is_row && !has_grid && !is_numbers(line);
            if !(is_hopeless || is_row && has_grid) && self.begins(body) {
                return false;
            }
            has_skipped |= !is_row;
            self.cursor.next_line();
        }
        has_skipped
    }

    /// Whether the present line holds just what the first `read` steps of `body` take.
    fn begins(&mut self, body: &[FormatStep]) -> bool {
        let (start, mut fits) = (self.cursor.position, false);
        self.cursor.confined = true;
        for step in body {
            let Reading::Fields { fields, .. } = &step.reading else { break };
            let is_named = matches!(&fields[0].kind, FieldKind::Literal(word) if self.cursor.position == start && self.literal(word));
            let is_read = is_named || fields.iter().all(|field| self.field(field).is_ok());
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
    pub(super) fn take_surplus(&mut self) -> bool {
        let (start, mut rows) = (self.cursor.position, Vec::new());
        let Some(end) = self.grid_end.filter(|end| self.cursor.is_blank_since(*end)) else { return false };
        while let Some(row) = self.cursor.content().filter(|line| self.is_row(*line)) {
            rows.push(row.trimmed());
            self.cursor.next_line();
        }
        let is_piece =
            |character| self.rules.spelling(character as Value).is_some_and(|spelling| spelling.piece.is_some());
        let has_pieces = rows.iter().any(|row| row.text.chars().any(is_piece));
        let is_joined = end == start || self.rules.grid.layered;
        let is_miscounted = |errors: &[Diagnostic]| errors.iter().all(|error| error.code == Code::WrongCount);
        match (rows.first(), self.levels.entries.last_mut()) {
            (Some(_), Some(Err(errors))) if !is_miscounted(errors) => {}
            (Some(row), Some(last)) if last.is_err() || is_joined && !has_pieces => {
                let what = if self.rules.grid.layered { "layers or rows" } else { "rows" };
                let error = Diagnostic::new(Code::GridShape, format!("this grid has more {what} than its size says"))
                    .label(row.span, "it should have ended before this")
                    .help("mend the size, or delete what is extra");
                *last = Err(vec![
                    self.last_value.into_iter().fold(error, |error, size| error.label(size, "the size is given here")),
                ]);
            }
            _ => {
                self.cursor.position = start;
                return false;
            }
        }
        true
    }
}

/// The mistake in `line`, put down to its being a title.
fn title(line: Text, error: Diagnostic) -> Diagnostic {
    let report = Diagnostic::new(Code::UnexpectedInput, "this line is no part of the input's format")
        .label(line.trimmed().span, "it looks like a title or a heading")
        .help(SKIP_IT);
    error.labels.get(1).into_iter().fold(report, |report, rule| report.label(rule.span, "this comes first"))
}

fn too_few(done: Value, promised: Value, last: Span, read_at: Option<Span>, declared: Option<Span>) -> Diagnostic {
    let message = format!("the input ends after {done} of the {promised} that it promises");
    let error = Diagnostic::new(Code::InputEndsEarly, message).label(last, "it ends here");
    let others = [(read_at, "the count is here"), (declared, "repeated here")];
    let others = others.into_iter().filter_map(|(span, text)| Some((span?, text)));
    others.fold(error, |error, (span, text)| error.label(span, text)).help("mend the count, or add what is missing")
}
