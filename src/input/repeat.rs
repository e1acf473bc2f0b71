//! The loops of a format, and what a mistake in one turn costs.

use super::reader::{Read, Reader, leftover};
use super::text::Text;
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
        let (promised, read_at) = (
            count.map(|count| self.count(count)).transpose()?,
            count.and_then(|count| self.origin(count)),
        );
        let makes_levels = any_step(body, |reading| matches!(reading, Reading::Level));
        // Where levels are a few numbers, a word among them is more likely a slip than a title.
        let has_grid = any_step(body, |reading| matches!(reading, Reading::Grid(_)));
        let has_titles = makes_levels && !by_line && has_grid;
        let pending = self.pending.len();
        // What one turn reads may be needed by the levels of later turns.
        let puts = !has_grid && any_step(body, |reading| matches!(reading, Reading::Put(..)));
        let lasts = puts && self.builder.is_some() || reads_for_later(body);
        let (mut done, mut was_lost) = (0, false);
        while promised.map_or_else(|| self.cursor.content().is_some(), |times| done < times) {
            if until.is_some_and(|until| self.literal(until)) {
                self.is_closed = true;
                break;
            } else if by_line
                && self
                    .cursor
                    .content()
                    .is_some_and(|line| self.is_padding(line))
            {
                self.cursor.next_line();
                continue;
            } else if has_titles {
                self.skip_titles(body);
            }
            let (start, first) = (self.cursor.position, self.levels.entries.len());
            let (line, last, here) = (
                self.cursor.content(),
                self.cursor.last(),
                self.cursor.position,
            );
            if makes_levels {
                self.opening = None;
                self.empty_lists(body);
            }
            let (had_draft, mut reached) = (self.builder.is_some(), 0);
            let result = match by_line {
                true => self.line(body, declared),
                false => body.iter().try_for_each(|step| {
                    self.steps(std::slice::from_ref(step))
                        .map(|()| reached += 1)
                }),
            };
            match result {
                Ok(())
                    if self.cursor.position == here
                        && done >= limits::LEVELS as Value
                        && promised.is_some() =>
                {
                    let error = Diagnostic::new(
                        Code::TooLarge,
                        format!("this repeats more than {done} times without reading"),
                    );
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
                    return Err(promised
                        .map_or(error, |times| too_few(done, times, last, read_at, declared)));
                }

                Err(error) if by_line => {
                    // What is wrong with the line's grid often explains what is left over after it.
                    let earlier = self
                        .levels
                        .entries
                        .split_off(first)
                        .into_iter()
                        .find_map(|entry| entry.err()?.into_iter().next());
                    let error = earlier
                        .filter(|earlier| earlier.code == Code::UnknownSymbol)
                        .unwrap_or(error);
                    let first = line.filter(|_| self.levels.entries.is_empty() || !makes_levels);
                    self.bad_line(error, first, makes_levels, lasts);
                }
                Err(error) if !makes_levels || self.cursor.confined => return Err(error),
                // The line of the count holds something else too, so the count is in doubt.
                Err(error) if done == 0 && here.1 > 0 && self.cursor.position == here => {
                    return Err(error);
                }
                Err(_) if self.cursor.position == here && self.take_surplus() => continue,
                Err(error) => {
                    let is_in_heading = self.cursor.position.0 == here.0;
                    if self.cursor.position.1 > 0 || self.cursor.position == here {
                        self.cursor.next_line();
                    }
                    // After the last of its levels, what comes next is for the format around this loop.
                    let is_last = promised == Some(done + 1) && !has_grid;
                    let is_lost =
                        !is_last && self.find_next(body, reached, has_grid, is_in_heading);
                    self.abandon_level(
                        match is_lost {
                            true => {
                                error.note("no later level could be found with certainty, so the rest was not read")
                            }
                            false => error,
                        },
                        lasts,
                    );
                    was_lost = true;
                }
            }
            done += 1;
            if makes_levels && !lasts {
                self.drop_pending(pending);
            }
            if self.is_implied && !had_draft && self.levels.entries.len() > first {
                self.drop_draft();
            }
        }
        self.is_closed |= makes_levels && promised.is_some();
        self.promise = read_at;
        Ok(())
    }

    /// Reads one line with `body`, which must use all of it.
    fn line(&mut self, body: &[FormatStep], declared: Option<Span>) -> Read<()> {
        let outer = std::mem::replace(&mut self.cursor.confined, true);
        let result = self.steps(body).and_then(|()| {
            match self.cursor.content().filter(|rest| !self.is_padding(*rest)) {
                Some(rest) => Err(leftover(rest.trimmed(), "this line", declared)),
                None => Ok(()),
            }
        });
        self.cursor.confined = outer;
        self.cursor.next_line();
        result
    }

    /// Whether `text` is only the commas with which a spreadsheet saves empty cells.
    fn is_padding(&self, text: Text) -> bool {
        text.text
            .bytes()
            .all(|byte| matches!(byte, b',' | b' ' | b'\t'))
            && self.rules.spelling(',' as Value).is_none()
    }
}

/// Whether some turns of a loop make no level, and read what the levels of later ones use.
fn reads_for_later(body: &[FormatStep]) -> bool {
    let makes_levels =
        |steps: &[FormatStep]| any_step(steps, |reading| matches!(reading, Reading::Level));
    let is_kept = |reading: &Reading| match reading {
        Reading::Fields { fields, .. } => fields.iter().any(|field| field.given.is_some()),
        other => matches!(other, Reading::Grid(_) | Reading::Put(..)),
    };
    let puts = body
        .iter()
        .any(|step| matches!(step.reading, Reading::Put(..)));
    body.iter().any(|step| match &step.reading {
        Reading::If(_, then, otherwise) => {
            [(then, otherwise), (otherwise, then)]
                .into_iter()
                .any(|(one, other)| {
                    reads_for_later(one)
                        || makes_levels(other)
                            && !makes_levels(one)
                            && (puts || any_step(one, is_kept))
                })
        }
        _ => false,
    })
}

fn too_few(
    done: Value,
    promised: Value,
    last: Span,
    read_at: Option<Span>,
    declared: Option<Span>,
) -> Diagnostic {
    let message = format!("the input ends after {done} of the {promised} that it promises");
    let error = Diagnostic::new(Code::InputEndsEarly, message).label(last, "it ends here");
    let others = [(read_at, "the count is here"), (declared, "repeated here")];
    let others = others
        .into_iter()
        .filter_map(|(span, text)| Some((span?, text)));
    others
        .fold(error, |error, (span, text)| error.label(span, text))
        .help("mend the count, or add what is missing")
}
