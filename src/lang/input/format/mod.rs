//! Follows the steps of a format through the input.

mod drawing;
mod emit;
mod field;
mod repeat;
mod scope;
mod value;

use crate::allowance;
use crate::diagnostic::{Code, Diagnostic, Span, plural, quoted};
use crate::lang::input::Levels;
use crate::lang::input::grid::layout::Layout;
use crate::lang::input::text::Text;
use crate::lang::input::text::cursor::{Cursor, Position};
use crate::lang::input::text::lines::{Lines, Supply};
use crate::lang::input::text::notes::Symbols;
use crate::limits;
use crate::model::level::Datum;
use crate::model::rules::*;
use bumpalo::Bump;
use emit::Draft;
use repeat::Loops;
use scope::Scope;
use std::cell::{RefCell, RefMut};
use std::sync::Arc;

pub(crate) type Read<T> = Result<T, Diagnostic>;

pub(crate) struct Reader<'a> {
    pub rules: &'a Rules,
    pub format: &'a Format,
    pub cursor: Cursor<'a>,
    pub scope: Scope<'a>,
    pub layout: Layout<'a>,
    pub trail: Trail<'a>,
    pub loops: Loops,
    pub draft: Draft<'a>,
    /// Whether the format reads words or numbers anywhere, and not only grids.
    pub reads_fields: bool,
    levels: &'a RefCell<Levels>,
}

/// Where things were last read, for telling what caused a mistake.
#[derive(Default)]
pub(crate) struct Trail<'a> {
    /// The last number or word.
    pub last_value: Option<Span>,
    /// Where the last number or word, the last rows and the last list of any length ended.
    pub value_end: Option<Position>,
    pub grid_end: Option<Position>,
    pub list_end: Option<Position>,
    /// The last text such as `1,500` that was read as several values.
    pub grouped: Option<Text<'a>>,
    /// The count of the last finished `repeat`.
    pub promise: Option<Span>,
}

impl<'a> Reader<'a> {
    pub fn new(
        rules: &'a Arc<Rules>,
        format: &'a Format,
        supply: Supply<'a>,
        arena: &'a Bump,
        levels: &'a RefCell<Levels>,
    ) -> Self {
        let is_title = |rule: &LineRule| matches!(rule.action, LineAction::Title { .. });
        levels.borrow_mut().titles.names_by_notes = format.line_rules.iter().any(is_title);
        Self {
            rules,
            format,
            cursor: Cursor::new(Lines::new(supply, format, Symbols(rules), arena), levels),
            scope: Scope::new(rules),
            layout: Layout { rules },
            trail: Trail::default(),
            loops: Loops::default(),
            draft: Draft::default(),
            reads_fields: any_step(&format.steps, |reading| {
                matches!(reading, Reading::Fields { .. })
            }),
            levels,
        }
    }

    /// Reads the whole input.
    pub fn read<'s>(mut self, settings: impl Iterator<Item = &'s (usize, Term)> + Clone) {
        let steps = &self.format.steps;
        self.cursor.fetch(0);
        let result = self.scope.set_parameters(settings).and_then(|()| {
            self.skip_titles(steps);
            self.scope.empty_lists(steps);
            self.steps(steps)?;
            self.expect_end()
        });
        // What was read last may never have become a level.
        self.drop_draft();
        self.drop_pending(0);
        let error = result.err().map(|error| self.blame_grouping(error));
        let error = self.cursor.failure.take().or(error);
        let mut levels = self.levels();
        if self.loops.is_refused {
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

    pub fn evaluate(&self, expr: &Expr) -> Read<Value> {
        // Most sizes and counts are a number or a name, and need no evaluator to be set up.
        let constants = &self.scope.instance.level.constants;
        match expr.op {
            Op::Literal(value) => return Ok(value),
            Op::Constant(id) if let Some(Datum::One(value)) = constants[id] => return Ok(value),
            _ => {}
        }
        self.scope
            .machine()
            .evaluate(expr)
            .map_err(|error| self.so_far(error))
    }

    pub fn members(&self, set: &Set) -> Read<Vec<Value>> {
        self.scope
            .machine()
            .members(set)
            .map_err(|error| self.so_far(error))
    }

    /// Says where in the input an expression of the format went wrong.
    pub fn so_far(&self, error: Diagnostic) -> Diagnostic {
        error.lead(self.cursor.last(), "with the input read up to here")
    }

    pub fn count(&self, expr: &Expr) -> Read<Value> {
        match self.evaluate(expr)? {
            count @ 0.. => Ok(count),
            count => Err(Diagnostic::new(
                Code::UnexpectedInput,
                format!("a count cannot be {count}"),
            )
            .label(
                self.scope.origin(expr).unwrap_or(self.cursor.last()),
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

    /// Ends the reading if a limit has been reached, or would be by taking `bytes`.
    pub fn keep_to_limits(&mut self, bytes: usize) -> Read<()> {
        allowance::check(bytes).map_err(|limit| {
            let report = self.so_far(limit.report());
            self.cursor.failure.insert(report).clone()
        })
    }

    pub fn step(&mut self, step: &FormatStep) -> Read<()> {
        if step.sees_grid && !self.show_grid(step.span)? {
            return Ok(());
        }
        // A cell that an earlier step has picked can be looked at too.
        if let Some(builder) = self
            .draft
            .builder
            .as_ref()
            .filter(|_| self.scope.has_seen_grid)
        {
            self.scope.instance.level.board = Arc::clone(&builder.board);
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
                self.draft.builder = Some(builder);
                self.draft.is_fresh = true;
            }
            Reading::RepeatGrid(counts) => self.repeat_grid(counts, step.span)?,
            Reading::Put(symbol, place) => self.put(symbol, place, step.span)?,
            Reading::If(condition, then, otherwise) => match self.evaluate(condition)? {
                0 => self.steps(otherwise)?,
                _ => self.steps(then)?,
            },
            Reading::Gather(added, id) => self.gather(added, *id)?,
            Reading::Let(id, value) | Reading::Assign(id, value) => self.assign(*id, value)?,
            Reading::Store(id, number, value) => self.store(*id, number, value)?,
            Reading::Level => self.level(step.span)?,
        }
        Ok(())
    }

    fn assign(&mut self, id: usize, value: &Term) -> Read<()> {
        let datum = self
            .scope
            .datum(value)
            .map_err(|error| self.so_far(error))?;
        self.scope.keep(id, datum, Some(self.cursor.last()));
        Ok(())
    }

    fn store(&mut self, id: usize, number: &Expr, value: &Expr) -> Read<()> {
        let (number, value) = (self.evaluate(number)?, self.evaluate(value)?);
        if let Some(Datum::Many(list)) = &mut self.scope.instance.level.constants[id] {
            Arc::make_mut(list)[number as usize] = value;
        }
        Ok(())
    }

    /// Adds a value, or each member of a set, to the end of a list.
    fn gather(&mut self, added: &Term, id: usize) -> Read<()> {
        let added = self
            .scope
            .datum(added)
            .map_err(|error| self.so_far(error))?;
        if let Some(Datum::Many(list)) = &mut self.scope.instance.level.constants[id] {
            if list.len() + added.values().len() > limits::MEMBERS {
                let message = format!("a list has more than {} members", limits::MEMBERS);
                return Err(Diagnostic::new(Code::TooLarge, message)
                    .label(self.cursor.last(), "the limit is passed here")
                    .help("read less into it"));
            }
            Arc::make_mut(list).extend(added.values());
        }
        Ok(())
    }

    /// Reads all of `fields`. If they are `optional` and one does not fit, it reads none.
    fn fields(&mut self, fields: &[Field], optional: bool) -> Read<()> {
        if self.draft.opening.is_none() {
            self.draft.opening = self.cursor.content().map(|line| line.trimmed().span);
            self.draft.first_line.get_or_insert(self.cursor.position.0);
        }
        if !optional {
            return self.all_fields(fields);
        }
        let position = self.cursor.position;
        let constants = self.scope.instance.level.constants.clone();
        let origins = self.scope.origins.clone();
        if self.all_fields(fields).is_err() {
            self.cursor.position = position;
            self.scope.instance.level.constants = constants;
            self.scope.origins = origins;
        }
        Ok(())
    }

    fn expect_end(&mut self) -> Read<()> {
        self.take_surplus();
        let is_in_line = self.cursor.line().is_some_and(|rest| !rest.text.is_empty())
            && self.cursor.position.1 > 0;
        let Some(rest) = self.cursor.content() else {
            let has_errors = !self.levels().errors.is_empty();
            return match self.level_count() == 0 && !has_errors && !self.loops.is_closed {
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
            .trail
            .list_end
            .is_some_and(|end| self.cursor.last_read() <= end.0);
        if !repeats_levels && !follows_list && !is_in_line {
            error = error.help(
                "check the sizes before it; to read many levels, put the steps in `repeat { … }`",
            );
        }
        if let Some(count) = self.trail.promise {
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
