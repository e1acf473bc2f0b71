//! Follows the steps of a format through the input.

mod constants;
mod drawing;
mod emit;
mod field;
mod repeat;
mod value;

use crate::diagnostic::{Code, Diagnostic, Span, plural, quoted};
use crate::lang::input;
use crate::lang::input::Levels;
use crate::lang::input::grid::builder::BoardBuilder;
use crate::lang::input::text::Text;
use crate::lang::input::text::cursor::{Cursor, Position};
use crate::lang::input::text::lines::{Lines, Supply};
use crate::lang::input::text::notes::Symbols;
use crate::model::level::{Board, Datum};
use crate::model::rules::*;
use crate::reference::{Instance, Machine};
use bumpalo::Bump;
use std::cell::{RefCell, RefMut};
use std::sync::Arc;

pub(crate) type Read<T> = Result<T, Diagnostic>;

pub(crate) struct Reader<'a> {
    pub rules: &'a Rules,
    pub format: &'a Format,
    pub cursor: Cursor<'a>,
    /// Holds the values read so far, and evaluates the format's expressions.
    pub instance: Instance,
    /// The board that `instance` has while no step is looking at the grid.
    pub no_board: Arc<Board>,
    /// Whether any step has looked at the grid.
    pub has_seen_grid: bool,
    /// The local of each `for` that is running, with its value.
    pub binders: Vec<(usize, Value)>,
    /// How many turns of loops have gone by since one of them read anything.
    pub idle_turns: u64,
    /// Where the last number or word was.
    pub last_value: Option<Span>,
    /// Where the last number or word, the last rows and the last list of any length ended.
    pub value_end: Option<Position>,
    pub grid_end: Option<Position>,
    pub list_end: Option<Position>,
    /// The last text such as `1,500` that was read as several values.
    pub grouped: Option<Text<'a>>,
    /// Where each constant was last read.
    pub origins: Vec<Option<Span>>,
    /// Whether the format reads words or numbers anywhere, and not only grids.
    pub reads_fields: bool,
    /// Mistakes in lists, past which reading went on. They spoil each later level that may depend on them.
    pub pending: Vec<Diagnostic>,
    /// How many of those a level has been given.
    pub pending_given: usize,
    /// Where the count of the last finished `repeat` was read.
    pub promise: Option<Span>,
    /// Whether a count or an `until` has said that there are no more levels.
    pub is_closed: bool,
    /// Whether the input has too many levels, so that none is answered.
    pub is_refused: bool,
    /// The grid in hand.
    pub builder: Option<BoardBuilder<'a>>,
    /// Whether the builder has not yet been part of a level.
    pub is_fresh: bool,
    /// Whether the builder is the puzzle's declared grid.
    pub is_implied: bool,
    /// The parameters that nothing outside the input sets.
    pub defaulted: Vec<usize>,
    /// Where the first values of the next level are.
    pub opening: Option<Span>,
    /// The number of the first line of the next level.
    pub first_line: Option<usize>,
    levels: &'a RefCell<Levels>,
}

impl<'a> Reader<'a> {
    pub fn new(
        rules: &'a Arc<Rules>,
        format: &'a Format,
        supply: Supply<'a>,
        arena: &'a Bump,
        levels: &'a RefCell<Levels>,
    ) -> Self {
        let level = input::blank_level(rules);
        let no_board = Arc::clone(&level.board);
        Self {
            rules,
            format,
            cursor: Cursor::new(Lines::new(supply, format, Symbols(rules), arena), levels),
            instance: Instance::bare(Arc::clone(rules), level),
            no_board,
            has_seen_grid: false,
            binders: Vec::new(),
            idle_turns: 0,
            last_value: None,
            value_end: None,
            grid_end: None,
            list_end: None,
            grouped: None,
            origins: vec![None; rules.constants.len()],
            reads_fields: any_step(&format.steps, |reading| {
                matches!(reading, Reading::Fields { .. })
            }),
            pending: Vec::new(),
            pending_given: 0,
            promise: None,
            is_closed: false,
            is_refused: false,
            builder: None,
            is_fresh: false,
            is_implied: false,
            defaulted: Vec::new(),
            opening: None,
            first_line: None,
            levels,
        }
    }

    /// Reads the whole input.
    pub fn read<'s>(mut self, settings: impl Iterator<Item = &'s (usize, Term)> + Clone) {
        let steps = &self.format.steps;
        self.cursor.fetch(0);
        let result = self.set_parameters(settings).and_then(|()| {
            self.skip_titles(steps);
            self.empty_lists(steps);
            self.steps(steps)?;
            self.expect_end()
        });
        // What was read last may never have become a level.
        self.drop_draft();
        self.drop_pending(0);
        let error = result.err().map(|error| self.blame_grouping(error));
        let error = self.cursor.failure.take().or(error);
        let mut levels = self.levels();
        if self.is_refused {
            let settled = levels.settled;
            levels.entries.truncate(settled);
            levels.errors.clear();
            levels.warnings.clear();
        }
        levels.errors.extend(error);
    }

    /// What has been read. It must not be held while the cursor moves.
    pub fn levels(&self) -> RefMut<'a, Levels> {
        self.levels.borrow_mut()
    }

    pub fn level_count(&self) -> usize {
        self.levels().entries.len()
    }

    pub fn symbols(&self) -> Symbols<'a> {
        Symbols(self.rules)
    }

    /// An evaluator that knows all the values so far.
    pub fn machine(&self) -> Machine<'_> {
        let mut machine = Machine::new(&self.instance);
        for &(local, value) in &self.binders {
            machine.bind(local, value);
        }
        machine
    }

    pub fn evaluate(&self, expr: &Expr) -> Read<Value> {
        // Most sizes and counts are a number or a name, and need no evaluator to be set up.
        let constants = &self.instance.level.constants;
        match expr.op {
            Op::Literal(value) => return Ok(value),
            Op::Constant(id) if let Some(Datum::One(value)) = constants[id] => return Ok(value),
            _ => {}
        }
        self.machine()
            .evaluate(expr)
            .map_err(|error| self.so_far(error))
    }

    pub fn members(&self, set: &Set) -> Read<Vec<Value>> {
        self.machine()
            .members(set)
            .map_err(|error| self.so_far(error))
    }

    /// Says where in the input an expression of the format went wrong.
    pub fn so_far(&self, error: Diagnostic) -> Diagnostic {
        error.lead(self.cursor.last(), "with the input read up to here")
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
        for (index, step) in steps.iter().enumerate() {
            if !self.would_rob_grid(step, steps.get(index + 1)) {
                self.step(step)?;
            }
        }
        Ok(())
    }

    pub fn step(&mut self, step: &FormatStep) -> Read<()> {
        if step.sees_grid && !self.show_grid(step.span)? {
            return Ok(());
        }
        // A cell that an earlier step has picked can be looked at too.
        if let Some(builder) = self.builder.as_ref().filter(|_| self.has_seen_grid) {
            self.instance.level.board = Arc::clone(&builder.board);
        }
        match &step.reading {
            Reading::Fields { optional, fields } => self.fields(fields, *optional)?,
            Reading::Repeat {
                count,
                until,
                by_line,
                body,
            } => {
                let repetition = repeat::Loop {
                    count: count.as_ref(),
                    until: until.as_deref(),
                    by_line: *by_line,
                    body,
                    declared: step.span,
                };
                self.repeat(&repetition)?
            }
            Reading::For(local, set, body) => self.for_each(*local, set, body)?,
            Reading::Grid(format) => {
                let builder = self.grid(format, step.span)?;
                self.drop_draft();
                self.builder = Some(builder);
                self.is_fresh = true;
            }
            Reading::RepeatGrid(counts) => self.repeat_grid(counts, step.span)?,
            Reading::Put(symbol, place) => self.put(symbol, place, step.span)?,
            Reading::If(condition, then, otherwise) => match self.evaluate(condition)? {
                0 => self.steps(otherwise)?,
                _ => self.steps(then)?,
            },
            Reading::Gather(added, id) => self.gather(added, *id)?,
            Reading::Let(id, value) | Reading::Assign(id, value) => self.assign(*id, value)?,
            Reading::Level => self.level(step.span)?,
        }
        Ok(())
    }

    /// Reads all of `fields`. If they are `optional` and one does not fit, it reads none.
    fn fields(&mut self, fields: &[Field], optional: bool) -> Read<()> {
        if self.opening.is_none() {
            self.opening = self.cursor.content().map(|line| line.trimmed().span);
            self.first_line.get_or_insert(self.cursor.position.0);
        }
        if !optional {
            return self.all_fields(fields);
        }
        let position = self.cursor.position;
        let constants = self.instance.level.constants.clone();
        let origins = self.origins.clone();
        if fields.iter().any(|field| self.field(field).is_err()) {
            self.cursor.position = position;
            self.instance.level.constants = constants;
            self.origins = origins;
        }
        Ok(())
    }

    fn expect_end(&mut self) -> Read<()> {
        self.take_surplus();
        let is_in_line = self.cursor.line().is_some_and(|rest| !rest.text.is_empty())
            && self.cursor.position.1 > 0;
        let Some(rest) = self.cursor.content() else {
            let has_errors = !self.levels().errors.is_empty();
            return match self.level_count() == 0 && !has_errors && !self.is_closed {
                true => Err(self.ends_early("a level", self.format.span)),
                false => Ok(()),
            };
        };
        let mut error = leftover(rest.trimmed(), "the input", self.format.span);
        let repeats_levels = any_step(
            &self.format.steps,
            |reading| matches!(reading, Reading::Repeat { body, .. } if makes_levels(body)),
        );
        let follows_list = self
            .list_end
            .is_some_and(|end| self.cursor.last_read() <= end.0);
        if !repeats_levels && !follows_list && !is_in_line {
            error = error.help(
                "check the sizes before it; to read many levels, put the steps in `repeat { … }`",
            );
        }
        if let Some(count) = self.promise {
            error = error.label(count, "the count is here");
        }
        // What is left may well be part of the last level, which then has not been read in full.
        if is_in_line || follows_list && !repeats_levels {
            let error = self.blame_grouping(error);
            self.spoil_last(error);
            return Ok(());
        }
        Err(error)
    }

    pub fn ends_early(&mut self, wanted: &str, declared: Option<Span>) -> Diagnostic {
        let (message, help) = match self.cursor.confined {
            true => (
                "this line ends too soon",
                "add what is missing; if a level takes several lines, the puzzle needs `repeat { … }` in place of `each line { … }`",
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

pub(crate) fn leftover(rest: Text, what: &str, declared: Option<Span>) -> Diagnostic {
    let error = Diagnostic::new(
        Code::LeftoverInput,
        format!(
            "{what} goes on with {} after its format has ended",
            quoted(rest.text)
        ),
    )
    .label(rest.span, "this is left over")
    .help("if it is part of the level, check the counts and sizes before it, or add a step to `input` that reads it");
    declared
        .into_iter()
        .fold(error, |error, span| error.label(span, "the format is here"))
}

pub(crate) fn not_one_level(span: Span, count: usize) -> Diagnostic {
    Diagnostic::new(
        Code::LeftoverInput,
        format!("the text of this `level` holds {}", plural(count, "level")),
    )
    .label(span, "expected exactly one")
    .help("write one `level` for each, or put them in an input file")
}
