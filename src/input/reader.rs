//! Follows the steps of a format through the input.

use super::Levels;
use super::cursor::{Cursor, Position};
use super::draft::Draft;
use crate::diagnostic::{Code, Diagnostic, Span, plural, quoted};
use crate::level::{Board, Datum, Level};
use crate::limits;
use crate::reference::{Instance, Machine};
use crate::rules::*;
use std::sync::Arc;

pub(super) type Read<T> = Result<T, Diagnostic>;

pub(super) struct Reader<'a> {
    pub rules: &'a Rules,
    pub cursor: Cursor<'a>,
    /// Holds the values read so far, and evaluates the format's expressions.
    pub instance: Instance,
    /// Where the last number or word was, and where the last rows ended.
    pub last_value: Option<Span>,
    pub grid_end: Option<Position>,
    draft: Option<Draft<'a>>,
    /// Whether the draft has not yet been part of a level.
    is_fresh: bool,
    /// Whether the draft is the puzzle's declared grid, which lasts for one level.
    is_implied: bool,
    /// Where the text of the next level began.
    opening: Option<Span>,
    levels: Levels,
}

impl<'a> Reader<'a> {
    pub fn read<'s>(
        rules: &'a Arc<Rules>,
        settings: impl Iterator<Item = &'s (usize, Term)> + Clone,
        cursor: Cursor<'a>,
        steps: &[FormatStep],
        declared: Option<Span>,
    ) -> Levels {
        let board = Arc::new(Board::empty(rules.tiles.len(), false));
        let level = Level {
            name: String::new(),
            span: rules.span,
            board,
            pieces: Arc::new([]),
            givens: vec![None; rules.givens.len()],
        };
        let instance = Instance::bare(Arc::clone(rules), level);
        let levels = Levels::default();
        let mut reader = Reader {
            rules,
            cursor,
            instance,
            last_value: None,
            grid_end: None,
            draft: None,
            is_fresh: false,
            is_implied: false,
            opening: None,
            levels,
        };
        let result = reader
            .set_parameters(settings)
            .and_then(|()| reader.steps(steps))
            .and_then(|()| reader.expect_end(declared));
        reader.levels.errors.extend(result.err());
        reader.levels
    }

    /// Gives each parameter its last setting, or else its default.
    fn set_parameters<'s>(&mut self, settings: impl Iterator<Item = &'s (usize, Term)> + Clone) -> Read<()> {
        for (id, given) in self.rules.givens.iter().enumerate() {
            let setting = settings.clone().filter(|(other, _)| *other == id).last().map(|(_, term)| term);
            let mut machine = Machine::new(&self.instance);
            self.instance.level.givens[id] = match setting.or(given.default.as_ref()) {
                Some(Term::Value(value, _)) => Some(Datum::One(machine.evaluate(value)?)),
                Some(Term::Set(set, _)) => Some(Datum::Many(machine.members(set)?.into())),
                _ => None,
            };
        }
        Ok(())
    }

    pub fn evaluate(&self, expr: &Expr) -> Read<Value> {
        Machine::new(&self.instance)
            .evaluate(expr)
            .map_err(|error| error.lead(self.cursor.last(), "with the input read up to here"))
    }

    pub fn count(&self, expr: &Expr) -> Read<Value> {
        match self.evaluate(expr)? {
            count @ 0.. => Ok(count),
            count => Err(Diagnostic::new(Code::UnexpectedInput, format!("a count cannot be {count}"))
                .label(self.last_value.unwrap_or(self.cursor.last()), "read from here")
                .label(expr.span, "used as a count here")
                .help("a count is 0 or more")),
        }
    }

    fn steps(&mut self, steps: &[FormatStep]) -> Read<()> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    fn step(&mut self, step: &FormatStep) -> Read<()> {
        if self.opening.is_none() && matches!(step.reading, Reading::Fields { .. }) {
            self.opening = self.cursor.content().map(|line| line.trimmed().span);
        }
        match &step.reading {
            Reading::Fields { optional, fields } => {
                let before = optional.then(|| (self.cursor.position, self.instance.level.givens.clone()));
                match (fields.iter().try_for_each(|field| self.field(field)), before) {
                    (Err(_), Some(before)) => (self.cursor.position, self.instance.level.givens) = before,
                    (result, _) => result?,
                }
            }
            Reading::Repeat { count, until, by_line, body } => {
                self.repeat(count.as_ref(), until.as_deref(), *by_line, body, step.span)?
            }
            Reading::Grid(format) => (self.draft, self.is_fresh) = (Some(self.grid(format, step.span)?), true),
            Reading::Put(symbol, place) => self.put(*symbol, place, step.span)?,
            Reading::If(condition, then, otherwise) => {
                self.steps(if self.evaluate(condition)? != 0 { then } else { otherwise })?
            }
            Reading::Level => self.level(step.span)?,
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        count: Option<&Expr>,
        until: Option<&str>,
        by_line: bool,
        body: &[FormatStep],
        declared: Option<Span>,
    ) -> Read<()> {
        let promised = count.map(|count| self.count(count).map(|times| (times, self.last_value))).transpose()?;
        let mut done = 0;
        while promised.map_or_else(|| self.cursor.content().is_some(), |(times, _)| done < times) {
            if until.is_some_and(|until| self.literal(until)) {
                break;
            }
            let (start, first) = (self.cursor.position, self.levels.entries.len());
            let (was_over, last) = (self.cursor.content().is_none(), self.cursor.last());
            let (here, follows_grid) = (self.cursor.position, self.grid_end == Some(self.cursor.position));
            self.opening = self.opening.filter(|_| !makes_levels(body));
            match if by_line { self.line(body, declared) } else { self.steps(body) } {
                Ok(()) if self.cursor.position == here && (promised.is_none() || done >= limits::LEVELS as Value) => {
                    // It took nothing, and never will; what is left over is reported by the caller.
                    self.cursor.position = start;
                    self.levels.entries.truncate(first);
                    break;
                }
                Ok(()) => {}
                Err(error) if was_over => {
                    return Err(promised.map_or(error, |promise| too_few(promise, done, last, declared)));
                }
                Err(error) if !makes_levels(body) || error.code == Code::TooLarge => return Err(error),
                Err(error) if by_line => {
                    self.levels.entries.truncate(first);
                    self.levels.entries.push(Err(vec![error]));
                }
                Err(error) => {
                    // A row where the next level should begin belongs to the last one.
                    let is_extra_row = follows_grid
                        && self.cursor.position == here
                        && self.cursor.line().is_some_and(|line| self.is_row(line));
                    if !self.find_next(body) && !is_extra_row {
                        return Err(error);
                    } else if is_extra_row && let Some(last) = self.levels.entries.last_mut() {
                        *last = Err(last.clone().err().unwrap_or(vec![error]));
                        continue;
                    }
                    self.levels.entries.push(Err(vec![error]));
                }
            }
            done += 1;
        }
        Ok(())
    }

    /// Reads one line with `body`, which must use all of it.
    fn line(&mut self, body: &[FormatStep], declared: Option<Span>) -> Read<()> {
        let outer = std::mem::replace(&mut self.cursor.confined, true);
        let result = self.steps(body).and_then(|()| match self.cursor.content() {
            Some(rest) => Err(leftover(rest.trimmed().text, rest.trimmed().span, "this line", declared)),
            None => Ok(()),
        });
        self.cursor.confined = outer;
        self.cursor.next_line();
        result
    }

    /// After a mistake, goes on to the next line that reads as the beginning of `body`.
    fn find_next(&mut self, body: &[FormatStep]) -> bool {
        let Some(FormatStep { reading: Reading::Fields { optional: false, fields }, .. }) = body.first() else {
            return false;
        };
        while !self.cursor.confined {
            self.cursor.next_line();
            let Some(line) = self.cursor.content() else { break };
            let start = self.cursor.position;
            let fits = !self.is_row(line) && fields.iter().all(|field| self.field(field).is_ok());
            self.cursor.position = start;
            if fits {
                return true;
            }
        }
        false
    }

    /// The grid in hand: the last one read, or else the one that the puzzle declares.
    fn draft(&mut self, declared: Option<Span>) -> Read<&mut Draft<'a>> {
        let (rules, span) = (self.rules, self.opening.unwrap_or(self.cursor.last()));
        if let Some(draft) = self.draft.take() {
            return Ok(self.draft.insert(draft));
        } else if rules.grid.size.is_empty() {
            return Err(Diagnostic::new(Code::MissingValue, "there is no grid yet")
                .label(span, "with the input read up to here")
                .label(declared.unwrap_or(rules.span), "this needs one")
                .help("read or make a grid first, as in `grid 8 by 8 of '.'`"));
        }
        let size =
            self.extents(rules.grid.size.iter().map(Some), span)?.map(|side| side.map_or(1, |(length, _)| length));
        let floor = rules.tiles.iter().position(|tile| !tile.solid).unwrap_or(0);
        let mut draft = Draft::new(rules, size, span);
        draft.fill_with(floor);
        self.is_implied = true;
        Ok(self.draft.insert(draft))
    }

    fn put(&mut self, symbol: Value, place: &[Expr], declared: Option<Span>) -> Read<()> {
        let mut parts = [0; 3];
        for (part, expr) in parts.iter_mut().zip(place) {
            *part = self.evaluate(expr)?;
        }
        let span = self.cursor.last();
        let draft = self.draft(declared)?;
        let [x, y, z] = parts.map(|part| part.clamp(-1, limits::SIDE));
        match draft.board.index(point(x, y, z)) {
            Some(index) => _ = draft.put(index, symbol, span),
            None if draft.errors.is_empty() => {
                let [width, height, _] = draft.board.size;
                let error =
                    Diagnostic::new(Code::UnexpectedInput, format!("({}, {}) is outside the grid", parts[0], parts[1]))
                        .label(span, "read from here")
                        .help(format!("the grid is {width} by {height}, and coordinates count from 0"));
                draft.errors.push(declared.into_iter().fold(error, |error, span| error.label(span, "placed here")));
            }
            None => {}
        }
        Ok(())
    }

    fn level(&mut self, declared: Option<Span>) -> Read<()> {
        let mut level = self.instance.level.clone();
        level.name = (self.levels.entries.len() + 1).to_string();
        level.span = self.opening.unwrap_or(self.cursor.last());
        if self.levels.entries.len() >= limits::LEVELS {
            let error = Diagnostic::new(Code::TooLarge, format!("this input has more than {} levels", limits::LEVELS));
            return Err(error.label(level.span, "the limit is passed here").help("split the input"));
        }
        let is_fresh = std::mem::take(&mut self.is_fresh);
        let entry = match self.rules.has_grid().then(|| self.draft(declared)).transpose()? {
            None => Ok(level),
            Some(draft) => {
                let (board, span) = (Arc::clone(&draft.board), if is_fresh { draft.span } else { level.span });
                draft.pieces().map(|pieces| Level { board, pieces, span, ..level })
            }
        };
        // A grid that many levels share has its mistakes reported once.
        let is_repeat = !is_fresh && self.draft.as_ref().is_some_and(|draft| draft.is_reported);
        self.draft.iter_mut().for_each(|draft| draft.is_reported = entry.is_err());
        self.levels.entries.push(entry.map_err(|errors| if is_repeat { Vec::new() } else { errors }));
        self.opening = None;
        // The declared grid's size may depend on what is read next.
        if std::mem::take(&mut self.is_implied) {
            self.draft = None;
        }
        Ok(())
    }

    fn expect_end(&mut self, declared: Option<Span>) -> Read<()> {
        match self.cursor.content() {
            Some(rest) => Err(leftover(rest.trimmed().text, rest.trimmed().span, "the input", declared)),
            None if self.levels.entries.is_empty() && self.last_value.is_none() => {
                Err(self.ends_early("a level", declared))
            }
            None => Ok(()),
        }
    }

    pub fn ends_early(&self, wanted: &str, declared: Option<Span>) -> Diagnostic {
        let last = self.cursor.last();
        let (message, help) = match (last.range().is_empty(), self.cursor.confined) {
            (true, _) => {
                ("the input is empty", "check the path, and that its lines are of the kind that this puzzle reads")
            }
            (false, true) => ("this line ends too soon", "the puzzle's `input` block says what a line must hold"),
            (false, false) => {
                ("the input ends too soon", "check that the file is whole, and that every file it needs is given")
            }
        };
        let label = if last.range().is_empty() {
            format!("expected {wanted}")
        } else {
            format!("expected {wanted} after this")
        };
        let error = Diagnostic::new(Code::InputEndsEarly, message).label(last, label).help(help);
        declared.into_iter().fold(error, |error, span| error.label(span, "read here"))
    }
}

fn makes_levels(steps: &[FormatStep]) -> bool {
    steps.iter().any(|step| match &step.reading {
        Reading::Level => true,
        Reading::If(_, then, otherwise) => makes_levels(then) || makes_levels(otherwise),
        _ => false,
    })
}

fn too_few((promised, read_at): (Value, Option<Span>), done: Value, last: Span, declared: Option<Span>) -> Diagnostic {
    let error = Diagnostic::new(
        Code::InputEndsEarly,
        format!("the input ends after {done} of the {promised} that it promises"),
    )
    .label(last, "it ends here")
    .help("mend the count, or add what is missing");
    let others = [(read_at, "the count is here"), (declared, "repeated here")];
    others
        .into_iter()
        .filter_map(|(span, text)| Some((span?, text)))
        .fold(error, |error, (span, text)| error.label(span, text))
}

fn leftover(text: &str, span: Span, what: &str, declared: Option<Span>) -> Diagnostic {
    let error = Diagnostic::new(
        Code::LeftoverInput,
        format!("{what} goes on with {} after its format has ended", quoted(text)),
    )
    .label(span, "this is left over")
    .help("if it belongs there, check the counts and sizes before it; otherwise delete it");
    declared.into_iter().fold(error, |error, span| error.label(span, "the format is here"))
}

pub(super) fn not_one_level(span: Span, count: usize) -> Diagnostic {
    Diagnostic::new(Code::LeftoverInput, format!("the text of this `level` holds {}", plural(count, "level")))
        .label(span, "expected exactly one")
        .help("write one `level` for each, or put them in an input file")
}
