//! The loops of a format, and what a mistake in one turn costs.

use super::{Read, Reader, leftover};
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::lang::input::text::Text;
use crate::lang::input::text::cursor::Position;
use crate::limits;
use crate::model::rules::*;

/// A `repeat` or an `each line`.
pub(crate) struct Loop<'f> {
    pub count: Option<&'f Expr>,
    pub until: Option<&'f str>,
    pub by_line: bool,
    pub body: &'f [FormatStep],
    pub declared: Option<Span>,
}

/// What the loops so far have shown.
#[derive(Default)]
pub(crate) struct Loops {
    /// How many turns have gone by since one of them read anything.
    idle_turns: u64,
    /// Whether a count or an `until` has said that there are no more levels.
    pub is_closed: bool,
    /// Whether the input has too many levels, so that none is answered.
    pub is_refused: bool,
}

/// What is known of a loop while it runs.
struct Run {
    /// Its count, and where the input gives that.
    promised: Option<Value>,
    count_origin: Option<Span>,
    makes_levels: bool,
    reads_grid: bool,
    /// What one turn reads may be needed by the levels of later turns.
    lasts: bool,
    /// How many turns have ended.
    done: Value,
    /// Whether the place in the input has been lost, and looked for again.
    was_lost: bool,
}

/// How things stood when a turn began.
struct Turn<'a> {
    /// Its first line, unless the input was over.
    line: Option<Text<'a>>,
    start: Position,
    /// The last thing that had been read.
    last: Span,
    levels: usize,
    /// How many steps of the body went well.
    reached: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn repeat(&mut self, rule: &Loop) -> Read<()> {
        let mut run = self.begin(rule)?;
        let pending = self.draft.pending.len();
        loop {
            if run.promised.map_or_else(
                || self.cursor.content().is_none(),
                |times| run.done >= times,
            ) {
                self.note_missing_end(rule, &run);
                break;
            } else if rule.until.is_some_and(|until| self.terminator(until)) {
                self.loops.is_closed = true;
                break;
            } else if rule.by_line
                && self
                    .cursor
                    .content()
                    .is_some_and(|line| self.is_padding(line))
            {
                self.cursor.next_line();
                continue;
            }
            self.keep_to_limits(0)?;
            self.cursor.forget_passed();
            // Where levels are a few numbers, a word among them is more likely a slip than a title.
            if run.makes_levels && run.reads_grid && !rule.by_line {
                self.skip_titles(rule.body);
            }
            let before_blanks = self.cursor.position;
            let had_draft = self.draft.builder.is_some();
            let (turn, result) = self.turn(rule, &run);
            let is_stuck = self.cursor.position == turn.start;
            match result {
                Ok(()) if is_stuck && run.promised.is_none() => {
                    // It took nothing, and never will; what is left over is for the steps after it.
                    self.levels().entries.truncate(turn.levels);
                    if let Some((until, rest)) = rule.until.zip(turn.line) {
                        return Err(never_ends(until, rest, rule.declared));
                    }
                    self.cursor.position = before_blanks;
                    break;
                }
                Ok(()) if is_stuck => {
                    self.count_idle_turn(run.count_origin.or(rule.declared).unwrap_or(turn.last))?
                }
                Ok(()) => self.loops.idle_turns = 0,
                Err(error) if self.is_hopeless() => return Err(error),
                // Finding the place again may have passed over a level.
                Err(_) if turn.line.is_none() && run.was_lost => break,
                Err(error) => {
                    let error = self.blame_grouping(error);
                    if !self.recover(error, rule, &mut run, &turn)? {
                        continue;
                    }
                }
            }
            run.done += 1;
            if run.makes_levels && !run.lasts {
                self.drop_pending(pending);
            }
            if self.draft.is_implied && !had_draft && self.level_count() > turn.levels {
                self.drop_draft();
            }
        }
        self.loops.is_closed |= run.makes_levels && run.promised.is_some();
        self.trail.promise = run.count_origin;
        if !run.makes_levels && rule.until.is_none() {
            self.trail.list_end = Some((self.cursor.last_read(), 0));
        }
        Ok(())
    }

    fn begin(&mut self, rule: &Loop) -> Read<Run> {
        let body = rule.body;
        let promised = rule.count.map(|count| self.count(count)).transpose()?;
        let count_origin = rule.count.and_then(|count| self.scope.origin(count));
        let always_makes_one = body
            .iter()
            .any(|step| matches!(step.reading, Reading::Level));
        if always_makes_one && promised > Some(limits::LEVELS as Value) {
            let place = count_origin.or(rule.declared).unwrap_or(self.cursor.last());
            return Err(self.refuse(place, "the count is here"));
        }
        let reads_grid = any_step(body, |reading| matches!(reading, Reading::Grid(_)));
        let draws = !reads_grid
            && any_step(body, |reading| {
                matches!(reading, Reading::Put(..) | Reading::RepeatGrid(_))
            });
        Ok(Run {
            promised,
            count_origin,
            makes_levels: makes_levels(body),
            reads_grid,
            lasts: draws && self.draft.builder.is_some()
                || reads_for_later(body)
                || carries_values(body),
            done: 0,
            was_lost: false,
        })
    }

    fn turn(&mut self, rule: &Loop, run: &Run) -> (Turn<'a>, Read<()>) {
        let mut turn = Turn {
            // A loop that reads nothing must not wait for more input.
            line: match run.promised.is_none() || reads_input(rule.body) {
                true => self.cursor.content(),
                false => self.cursor.whole_line(),
            },
            start: self.cursor.position,
            last: self.cursor.last(),
            levels: self.level_count(),
            reached: 0,
        };
        if run.makes_levels {
            self.draft.opening = None;
            self.trail.grouped = None;
            self.scope.empty_lists(rule.body);
        }
        let result = match rule.by_line {
            true => self.line(rule.body, rule.declared),
            false if self.cursor.confined => self.steps(rule.body),
            false => rule
                .body
                .iter()
                .try_for_each(|step| self.step(step).map(|()| turn.reached += 1)),
        };
        (turn, result)
    }

    /// Whether reading cannot go on after a mistake, since a limit was passed or the input has failed.
    fn is_hopeless(&self) -> bool {
        self.loops.is_refused
            || self.cursor.failure.is_some()
            || self.loops.idle_turns > limits::IDLE_TURNS
    }

    /// Reports the mistake in one turn, and finds the next. Says whether the turn counts as one.
    fn recover(
        &mut self,
        error: Diagnostic,
        rule: &Loop,
        run: &mut Run,
        turn: &Turn,
    ) -> Read<bool> {
        let is_stuck = self.cursor.position == turn.start;
        match (turn.line, run.promised) {
            (None, Some(times)) => {
                return Err(too_few(
                    run.done,
                    times,
                    turn.last,
                    run.count_origin,
                    rule.declared,
                ));
            }
            (None, None) => return Err(error),
            _ => {}
        }
        if rule.by_line {
            // What is wrong with the line's grid often explains what is left over after it.
            let made = turn.levels..self.level_count();
            let earlier = made
                .filter_map(|index| self.levels().entries.get(index).err())
                .flatten()
                .next();
            self.levels().entries.truncate(turn.levels);
            let error = earlier
                .filter(|earlier| earlier.code == Code::UnknownSymbol)
                .unwrap_or(error);
            let heading = turn.line.filter(|_| turn.levels == 0 || !run.makes_levels);
            self.bad_line(error, heading, rule.body, run.lasts);
            return Ok(true);
        }
        // If the line of the count holds something else too, the count is in doubt.
        let doubts_count = run.done == 0 && turn.start.1 > 0 && is_stuck;
        if !run.makes_levels || self.cursor.confined || doubts_count {
            return Err(error);
        } else if is_stuck && self.take_surplus() {
            return Ok(false);
        }
        let is_in_heading = self.cursor.position.0 == turn.start.0;
        if self.cursor.position.1 > 0 || is_stuck {
            self.cursor.next_line();
        }
        // After the last of its levels, what comes next is for the format around this loop.
        let is_last = run.promised == Some(run.done + 1) && !run.reads_grid;
        let is_lost =
            !is_last && self.find_next(rule.body, turn.reached, run.reads_grid, is_in_heading);
        let error = match is_lost {
            true => {
                error.note("no later level could be found with certainty, so the rest was not read")
            }
            false => error,
        };
        self.abandon_level(error, run.lasts);
        run.was_lost = true;
        Ok(true)
    }

    /// Warns of a list that stops without the text that should end it, since it may have been cut short.
    fn note_missing_end(&mut self, rule: &Loop, run: &Run) {
        let Some(until) = rule
            .until
            .filter(|_| !run.makes_levels && self.cursor.failure.is_none())
        else {
            return;
        };
        let warning = Diagnostic::new(
            Code::DoubtfulInput,
            format!("this list stops without {}", quoted(until)),
        )
        .label(self.cursor.last(), "it ends here")
        .help(format!(
            "check that none of it is missing, and write {} after it",
            quoted(until)
        ));
        self.levels().warn(
            rule.declared
                .into_iter()
                .fold(warning, |warning, span| warning.label(span, "read here")),
        );
    }

    pub(crate) fn for_each(&mut self, local: usize, set: &Set, body: &[FormatStep]) -> Read<()> {
        for member in self.members(set)? {
            self.keep_to_limits(0)?;
            let start = self.cursor.position;
            self.scope.binders.push((local, member));
            let result = self.steps(body);
            self.scope.binders.pop();
            result?;
            match self.cursor.position == start {
                true => self.count_idle_turn(set.span)?,
                false => self.loops.idle_turns = 0,
            }
        }
        Ok(())
    }

    /// Counts a turn that read nothing. `cause` is what asks for it.
    fn count_idle_turn(&mut self, cause: Span) -> Read<()> {
        self.loops.idle_turns += 1;
        if self.loops.idle_turns <= limits::IDLE_TURNS {
            return Ok(());
        }
        let message = format!(
            "this repeats more than {} times without reading",
            limits::IDLE_TURNS
        );
        Err(Diagnostic::new(Code::TooLarge, message)
            .label(cause, "the count is here")
            .help("repeat it fewer times"))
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
    let is_kept = |reading: &Reading| match reading {
        Reading::Fields { fields, .. } => fields.iter().any(|field| field.given.is_some()),
        other => matches!(
            other,
            Reading::Grid(_)
                | Reading::Put(..)
                | Reading::RepeatGrid(_)
                | Reading::Let(..)
                | Reading::Assign(..)
                | Reading::Store(..)
        ),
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

/// Whether a turn changes a name that it has not first read or set, and so hands a value to the next turn.
fn carries_values(body: &[FormatStep]) -> bool {
    fn changes_other(steps: &[FormatStep], mut fresh: Vec<usize>) -> bool {
        steps.iter().any(|step| match &step.reading {
            Reading::Fields {
                optional: false,
                fields,
            } => {
                fresh.extend(fields.iter().filter_map(|field| field.given));
                false
            }
            Reading::Let(id, _) => {
                fresh.push(*id);
                false
            }
            Reading::Assign(id, _) | Reading::Store(id, ..) => !fresh.contains(id),
            other => other
                .blocks()
                .into_iter()
                .any(|block| changes_other(block, fresh.clone())),
        })
    }
    changes_other(body, Vec::new())
}

fn reads_input(steps: &[FormatStep]) -> bool {
    any_step(steps, |reading| match reading {
        Reading::Grid(format) => format.fill.is_none(),
        Reading::Repeat { count, .. } => count.is_none(),
        other => matches!(other, Reading::Fields { .. }),
    })
}

fn never_ends(until: &str, rest: Text, declared: Option<Span>) -> Diagnostic {
    let rest = rest.trimmed();
    let message = format!(
        "expected {} or more of the list, but found {}",
        quoted(until),
        quoted(rest.text)
    );
    let error = Diagnostic::new(Code::UnexpectedInput, message)
        .label(rest.span, "nothing in the loop reads this")
        .help("mend the input, or add a `maybe read` for this to the loop");
    declared
        .into_iter()
        .fold(error, |error, span| error.label(span, "the loop is here"))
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
