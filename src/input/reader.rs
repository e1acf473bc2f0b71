//! Follows the steps of a format through the input.

use super::Levels;
use super::builder::BoardBuilder;
use super::cursor::{Cursor, Position};
use super::grid::lengths;
use super::text::Text;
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
    /// Where each given was last read.
    pub origins: Vec<Option<Span>>,
    /// Whether the format reads words or numbers anywhere, and not only grids.
    pub reads_fields: bool,
    /// Mistakes in lists, past which reading went on. They spoil each later level that may depend on them.
    pub pending: Vec<Diagnostic>,
    /// How many of those a level has been given.
    pending_given: usize,
    /// Where the count of the last finished `repeat` was read.
    pub promise: Option<Span>,
    /// Whether a count or an `until` has said that there are no more levels.
    pub is_closed: bool,
    pub builder: Option<BoardBuilder<'a>>,
    /// Whether the builder has not yet been part of a level.
    is_fresh: bool,
    /// Whether the builder is the puzzle's declared grid.
    pub is_implied: bool,
    /// The parameters that nothing outside the input sets.
    pub defaulted: Vec<usize>,
    /// Where the text of the next level began.
    pub opening: Option<Span>,
    pub levels: Levels,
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
            number: 0,
            name: String::new(),
            span: rules.span,
            board,
            pieces: Arc::new([]),
            constants: vec![None; rules.constants.len()],
        };
        let instance = Instance::bare(Arc::clone(rules), level);
        let levels = Levels::default();
        let mut reader = Reader {
            rules,
            cursor,
            instance,
            last_value: None,
            grid_end: None,
            origins: vec![None; rules.constants.len()],
            reads_fields: any_step(steps, |reading| matches!(reading, Reading::Fields { .. })),
            pending: Vec::new(),
            pending_given: 0,
            promise: None,
            is_closed: false,
            builder: None,
            is_fresh: false,
            is_implied: false,
            defaulted: Vec::new(),
            opening: None,
            levels,
        };
        let result = reader
            .set_parameters(settings)
            .inspect(|()| reader.skip_titles(steps))
            .map(|()| reader.empty_lists(steps))
            .and_then(|()| reader.steps(steps))
            .and_then(|()| reader.expect_end(steps, declared));
        // What was read last may never have become a level.
        reader.drop_draft();
        reader.drop_pending(0);
        reader.levels.errors.extend(result.err());
        reader.levels.in_order()
    }

    pub fn evaluate(&self, expr: &Expr) -> Read<Value> {
        Machine::new(&self.instance)
            .evaluate(expr)
            .map_err(|error| error.lead(self.cursor.last(), "with the input read up to here"))
    }

    /// Where the input gives the value of `expr`, if that is a name which it has read.
    pub fn origin(&self, expr: &Expr) -> Option<Span> {
        if let Op::Constant(id) = expr.op {
            self.origins[id]
        } else {
            None
        }
    }

    pub fn count(&self, expr: &Expr) -> Read<Value> {
        match self.evaluate(expr)? {
            count @ 0.. => Ok(count),
            count => Err(Diagnostic::new(
                Code::UnexpectedInput,
                format!("a count cannot be {count}"),
            )
            .label(
                self.origin(expr).unwrap_or(self.cursor.last()),
                "read from here",
            )
            .label(expr.span, "used as a count here")
            .help("a count is 0 or more")),
        }
    }

    pub fn steps(&mut self, steps: &[FormatStep]) -> Read<()> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    /// Empties the lists that `steps` add to.
    pub fn empty_lists(&mut self, steps: &[FormatStep]) {
        for step in steps {
            match &step.reading {
                Reading::Gather(_, id) => {
                    self.instance.level.constants[*id] = Some(Datum::Many(Arc::default()))
                }
                Reading::Repeat { body, .. } => self.empty_lists(body),
                Reading::If(_, then, otherwise) => [then, otherwise]
                    .into_iter()
                    .for_each(|body| self.empty_lists(body)),
                _ => {}
            }
        }
    }

    fn step(&mut self, step: &FormatStep) -> Read<()> {
        if self.opening.is_none() && matches!(step.reading, Reading::Fields { .. }) {
            self.opening = self.cursor.content().map(|line| line.trimmed().span);
        }
        match &step.reading {
            Reading::Fields { optional, fields } => {
                let before = optional.then(|| {
                    (
                        self.cursor.position,
                        self.instance.level.constants.clone(),
                        self.origins.clone(),
                    )
                });
                match (
                    fields.iter().try_for_each(|field| self.field(field)),
                    before,
                ) {
                    (Err(_), Some(before)) => {
                        (
                            self.cursor.position,
                            self.instance.level.constants,
                            self.origins,
                        ) = before
                    }
                    (result, _) => result?,
                }
            }
            Reading::Repeat {
                count,
                until,
                by_line,
                body,
            } => self.repeat(count.as_ref(), until.as_deref(), *by_line, body, step.span)?,
            Reading::Grid(format) => {
                let builder = self.grid(format, step.span)?;
                self.drop_draft();
                (self.builder, self.is_fresh) = (Some(builder), true);
            }
            Reading::Put(symbol, place) => self.put(*symbol, place, step.span)?,
            Reading::If(condition, then, otherwise) => {
                self.steps(if self.evaluate(condition)? != 0 {
                    then
                } else {
                    otherwise
                })?
            }
            Reading::Gather(member, id) => {
                let member = self.evaluate(member)?;
                if let Some(Datum::Many(list)) = &mut self.instance.level.constants[*id] {
                    if list.len() >= limits::MEMBERS {
                        let error = Diagnostic::new(
                            Code::TooLarge,
                            format!("a list has more than {} members", limits::MEMBERS),
                        );
                        return Err(error
                            .label(self.cursor.last(), "the limit is passed here")
                            .help("read less into it"));
                    }
                    Arc::make_mut(list).push(member);
                }
            }
            Reading::Level => self.level(step.span)?,
        }
        Ok(())
    }

    /// The grid in hand: the last one read, or else the one that the puzzle declares.
    fn builder(&mut self, declared: Option<Span>) -> Read<&mut BoardBuilder<'a>> {
        let (rules, span) = (self.rules, self.opening.unwrap_or(self.cursor.last()));
        if let Some(builder) = self.builder.take() {
            return Ok(self.builder.insert(builder));
        } else if rules.grid.size.is_empty() {
            return Err(Diagnostic::new(Code::MissingValue, "there is no grid yet")
                .label(span, "with the input read up to here")
                .label(declared.unwrap_or(rules.span), "this needs one")
                .help("read or make a grid first, as in `grid 8 by 8 of '.'`"));
        }
        let size = lengths(&self.extents(rules.grid.size.iter().map(Some), span)?);
        let floor = rules.tiles.iter().position(|tile| !tile.solid).unwrap_or(0);
        let mut builder = BoardBuilder::new(rules, size, span);
        builder.fill_with(floor);
        self.is_implied = true;
        Ok(self.builder.insert(builder))
    }

    fn put(&mut self, symbol: Value, place: &[Expr], declared: Option<Span>) -> Read<()> {
        let mut parts = [0; 3];
        for (part, expr) in parts.iter_mut().zip(place) {
            *part = self.evaluate(expr)?;
        }
        let span = self.cursor.last();
        let builder = self.builder(declared)?;
        let [x, y, z] = parts.map(|part| part.clamp(-1, limits::SIDE));
        let is_piece = |spelling: &Spelling| spelling.piece.is_some();
        let error = match builder
            .board
            .index(point(x, y, z))
            .map(|index| (index, builder.marks.get(&index)))
        {
            // A grid that is made full of pieces is there to be written over.
            Some((_, Some(first)))
                if Some(first.symbol) != builder.fill
                    && is_piece(&first.spelling)
                    && builder.rules.spelling(symbol).is_some_and(is_piece) =>
            {
                Diagnostic::new(Code::UnexpectedInput, "two pieces are put on one cell")
                    .label(span, "the second")
                    .label(first.span, "the first")
                    .help("give each piece a cell of its own")
            }
            Some((index, _)) => {
                builder.put(index, symbol, span);
                return Ok(());
            }
            None => {
                let list = |parts: &[String]| parts[..place.len()].to_vec();
                let (cell, size) = (
                    list(&parts.map(|part| part.to_string())),
                    list(&builder.board.size.map(|side| side.to_string())),
                );
                Diagnostic::new(
                    Code::UnexpectedInput,
                    format!("({}) is outside the grid", cell.join(", ")),
                )
                .label(span, "read from here")
                .help(format!(
                    "the grid is {}, and coordinates count from 0",
                    size.join(" by ")
                ))
            }
        };
        // A grid that could not be read has no size to be outside of.
        if builder.board.volume() > 0 && builder.errors.len() < limits::ERRORS {
            builder.errors.push(
                declared
                    .into_iter()
                    .fold(error, |error, span| error.label(span, "placed here")),
            );
        }
        Ok(())
    }

    fn level(&mut self, declared: Option<Span>) -> Read<()> {
        self.follow_defaults()
            .map_err(|error| error.lead(self.cursor.last(), "with the input read up to here"))?;
        let mut level = self.instance.level.clone();
        level.number = self.levels.entries.len() + 1;
        level.name = level.number.to_string();
        level.span = self.opening.unwrap_or(self.cursor.last());
        if self.levels.entries.len() >= limits::LEVELS {
            let error = Diagnostic::new(
                Code::TooLarge,
                format!("this input has more than {} levels", limits::LEVELS),
            );
            return Err(error
                .label(level.span, "the limit is passed here")
                .help("split the input"));
        }
        let (is_fresh, had_draft) = (std::mem::take(&mut self.is_fresh), self.builder.is_some());
        let (mut errors, opening) = (
            hand_out(&self.pending, &mut self.pending_given),
            self.opening,
        );
        let entry = match self
            .rules
            .has_grid()
            .then(|| self.builder(declared))
            .transpose()?
        {
            None if errors.is_empty() => Ok(level),
            None => Err(errors),
            Some(builder) if builder.is_stray => {
                errors.append(&mut builder.errors);
                self.levels.errors.extend(errors);
                return Ok(());
            }
            Some(builder) => {
                errors.extend(hand_out(&builder.errors, &mut builder.given));
                errors.sort_by_key(Diagnostic::span);
                // A level on a shared grid is where its own values are.
                let is_own = is_fresh && opening.is_none_or(|opening| opening <= builder.span);
                let (board, span) = (
                    Arc::clone(&builder.board),
                    if is_own { builder.span } else { level.span },
                );
                if errors.is_empty() {
                    builder.pieces().map(|pieces| Level {
                        board,
                        pieces,
                        span,
                        ..level
                    })
                } else {
                    Err(errors)
                }
            }
        };
        self.levels.entries.push(entry);
        self.opening = None;
        // The declared grid's size may depend on what is read next.
        if !had_draft {
            self.drop_draft();
        }
        Ok(())
    }

    /// Gives the level being read its place among the others, with its mistakes so far. If what was
    /// being read `lasts`, the levels after it are spoiled too.
    pub fn abandon_level(&mut self, mut error: Diagnostic, lasts: bool) {
        let builder = self
            .builder
            .as_mut()
            .filter(|_| std::mem::take(&mut self.is_fresh));
        let mut errors = builder.map_or(Vec::new(), |builder| {
            hand_out(&builder.errors, &mut builder.given)
        });
        errors.extend(hand_out(&self.pending, &mut self.pending_given));
        if lasts && self.pending.is_empty() {
            error = error.note("later levels may depend on this, so they are not answered");
            (self.pending, self.pending_given) = (vec![error.clone()], 1);
        }
        errors.push(error);
        self.levels.entries.push(Err(errors));
    }

    /// Forgets the grid in hand, and reports those of its mistakes that no level has been given.
    pub fn drop_draft(&mut self) {
        self.is_implied = false;
        if let Some(builder) = self.builder.take() {
            self.levels
                .errors
                .extend(builder.errors.into_iter().skip(builder.given));
        }
    }

    /// The same, for the pending mistakes after the first `kept`.
    pub fn drop_pending(&mut self, kept: usize) {
        self.levels.errors.extend(
            self.pending
                .drain(kept..)
                .skip(self.pending_given.saturating_sub(kept)),
        );
        self.pending_given = self.pending_given.min(kept);
    }

    fn expect_end(&mut self, steps: &[FormatStep], declared: Option<Span>) -> Read<()> {
        self.take_surplus();
        match self.cursor.content() {
            Some(rest) => {
                let mut error = leftover(rest.trimmed(), "the input", declared);
                if !steps
                    .iter()
                    .any(|step| matches!(step.reading, Reading::Repeat { .. }))
                {
                    error =
                        error.help("check the sizes before it; to read many levels, put the steps in `repeat { … }`");
                }
                Err(self.promise.into_iter().fold(error, |error, count| {
                    error.label(count, "the count is here")
                }))
            }
            None if self.levels.entries.is_empty()
                && self.levels.errors.is_empty()
                && !self.is_closed =>
            {
                Err(self.ends_early("a level", declared))
            }
            None => Ok(()),
        }
    }

    pub fn ends_early(&self, wanted: &str, declared: Option<Span>) -> Diagnostic {
        let (message, help) = match self.cursor.confined {
            true => (
                "this line ends too soon",
                "the puzzle's `input` block says what a line must hold",
            ),
            false => (
                "the input ends too soon",
                "check that the file is whole, and that every file it needs is given",
            ),
        };
        self.cursor.emptiness(declared).unwrap_or_else(|| {
            let error = Diagnostic::new(Code::InputEndsEarly, message)
                .label(self.cursor.last(), format!("expected {wanted} after this"));
            declared.into_iter().fold(error.help(help), |error, span| {
                error.label(span, "read here")
            })
        })
    }
}

/// The mistakes for one level: those that no level has been `given` yet, or else the last again.
fn hand_out(errors: &[Diagnostic], given: &mut usize) -> Vec<Diagnostic> {
    errors[std::mem::replace(given, errors.len()).min(errors.len().saturating_sub(1))..].to_vec()
}

pub(super) fn leftover(rest: Text, what: &str, declared: Option<Span>) -> Diagnostic {
    let error = Diagnostic::new(
        Code::LeftoverInput,
        format!(
            "{what} goes on with {} after its format has ended",
            quoted(rest.text)
        ),
    )
    .label(rest.span, "this is left over")
    .help("if it belongs there, check the counts and sizes before it; otherwise delete it");
    declared
        .into_iter()
        .fold(error, |error, span| error.label(span, "the format is here"))
}

pub(super) fn not_one_level(span: Span, count: usize) -> Diagnostic {
    Diagnostic::new(
        Code::LeftoverInput,
        format!("the text of this `level` holds {}", plural(count, "level")),
    )
    .label(span, "expected exactly one")
    .help("write one `level` for each, or put them in an input file")
}
