//! The puzzle as a whole: its goal and objectives, and the order in which all is checked.

mod advice;
mod appearance;
mod board;
mod geometry;
mod legend;
mod level;
mod look;
mod moves;
mod sprite;
pub mod table;
mod variable;

use super::resolve::scope::{INVALID, Meaning, Phase, Progress, Role};
use super::statement::START;
use super::{Checked, Checker, Reported, every};
use crate::diagnostic::{Code, Diagnostic, Span, nearest, quoted};
use crate::lang::syntax::tree::{self, Declaration, Item, Name, Sort};
use crate::limits;
use crate::model::rules::*;

impl<'a> Checker<'a> {
    pub fn puzzle(&mut self, items: &'a [Item]) {
        self.collect(items);
        self.declare_fields();
        if self.names.is_overwhelmed {
            return;
        }
        self.singular(items);
        self.preamble(items);
        self.declare_bodies(items);
        self.declare_pools(items);
        self.declare_terrain(items);
        // A `def` that a table calls may read that table, so tables are begun first.
        self.resolve_all(|sort| sort == Sort::Table);
        let (mut tiles, mut kinds) = (0.., 0..);
        for item in items {
            self.context.extent = item.span;
            // A mistake has been reported, and the rules will not be used.
            let _ = self.scoped(|checker| match &item.declaration {
                Declaration::Tile(tile) => tiles
                    .next()
                    .map(|id| checker.hooks(id, tile))
                    .ok_or(Reported),
                Declaration::Piece(piece) => {
                    let id = kinds.next().ok_or(Reported)?;
                    checker.placement(id, piece, items)?;
                    checker.fits_lattice(piece)?;
                    checker.body(id, piece)?;
                    checker.spares(id, piece)
                }
                _ => checker.rule(item),
            });
        }
        self.resolve_all(|sort| sort != Sort::Def);
        for id in 0..self.variables.len() {
            // A first value is part of the start, and not of how things move.
            let _ = self.apart(|checker| checker.initial_value(id));
        }
        self.dispatch_hooks();
        self.gather_hooks();
        let needs = std::mem::take(&mut self.needs);
        self.rules.dynamics.absorb(&needs);
        if !self.pools.is_empty() || self.may_have_body(None) {
            // Such pieces are picked by their numbers, and how many there are may depend on any value.
            self.rules.dynamics.ordered = true;
            self.rules.dynamics.constants = (0..self.rules.constants.len()).collect();
        }
        // What follows can read counters, whose types are known only now.
        for item in items {
            self.context.extent = item.span;
            let _ = self.scoped(|checker| checker.frame(item));
        }
        self.resolve_all(|_| true);
        self.complete_pools();
        self.complete(items);
        if !self.diagnostics.iter().any(Diagnostic::is_error) {
            self.refuse_claims_on_other_levels();
        }
        self.rules.variables = self
            .variables
            .iter_mut()
            .filter_map(|(_, variable)| variable.take())
            .collect();
    }

    fn resolve_all(&mut self, wanted: fn(Sort) -> bool) {
        for id in 0..self.names.globals.len() {
            if wanted(self.names.sort(id)) {
                let _ = self.resolve(id);
            }
        }
    }

    /// Reports a second declaration of what a puzzle has only one of.
    fn singular(&mut self, items: &[Item]) {
        let mut seen: Vec<(Sort, Span)> = Vec::new();
        for item in items {
            let (sort, None) = item.declaration.identity() else {
                continue;
            };
            if item.declaration.may_repeat() {
                continue;
            }
            match seen.iter().find(|(other, _)| *other == sort) {
                Some(&(_, first)) => self.duplicate(&quoted(sort.words()), item.head, first),
                None => seen.push((sort, item.head)),
            }
        }
    }

    /// Takes in what the checking of expressions depends on.
    fn preamble(&mut self, items: &'a [Item]) {
        self.rules.objectives = vec![COST];
        self.rules.grid.layered = self.names.doubtful.contains("3d");
        for item in items {
            match &item.declaration {
                Declaration::Title(title) => self.rules.title = Some(title.text.clone()),
                Declaration::Grid(grid) => {
                    let options = &mut self.rules.grid;
                    (options.layered, options.wrap, options.ragged) =
                        (grid.layered, grid.wrap, grid.ragged);
                    options.spaced |= grid.spaced;
                    (options.hex, options.edges) = (grid.hex, grid.edges);
                }
                Declaration::Minimize(names) => {
                    self.rules.objectives = self.objectives(names, item.span).unwrap_or(vec![COST]);
                }
                _ => {}
            }
        }
        self.rules.directions = self.rules.sides();
    }

    /// The counters that `minimize` names. A new name declares one.
    fn objectives(&mut self, names: &'a [Name], extent: Span) -> Checked<Vec<usize>> {
        if let Some(extra) = names.get(limits::OBJECTIVES) {
            let label = format!("at most {} can be ranked", limits::OBJECTIVES);
            let _: Checked<()> = self.error(
                Code::TooLarge,
                "too many objectives".into(),
                extra.span,
                &label,
                "drop the last ones",
            );
        }
        self.distinct(names);
        every(names.iter().map(|name| {
            if !self.names.has(&name.text) {
                match name.text.as_str() {
                    "moves" => return Ok(MOVES),
                    "cost" => return Ok(COST),
                    _ => {
                        let meaning = self.add_counter(name, false);
                        self.declare(name, Sort::Minimize, extent, Progress::Done(Ok(meaning)));
                    }
                }
            }
            match self.global(&name.text, name.span).ok_or(Reported)?? {
                Meaning::Counter(id) => Ok(id),
                _ => {
                    let help = "`minimize` ranks totals that moves add to, such as `pushes += 1`; \
                                for the least final value of `x`, write `maximize -x`";
                    let message = format!("{} is not a counter", quoted(&name.text));
                    self.error(
                        Code::WrongType,
                        message,
                        name.span,
                        "expected a counter",
                        help,
                    )
                }
            }
        }))
    }

    /// Checks a declaration that bears on play.
    fn rule(&mut self, item: &Item) -> Checked<()> {
        (self.context.allowed, self.context.place) = (Phase::State, "a rule");
        match &item.declaration {
            Declaration::Grid(grid) => self.lattice(grid, item.span).and(self.grid(grid))?,
            Declaration::Directions(directions) => self.directions(directions)?,
            Declaration::Link(link) => {
                let link = self.within(Phase::Level, "a link", |checker| {
                    checker.link(link, item.head)
                })?;
                self.rules.links.push(link);
            }
            Declaration::Move(written) => {
                let rule = self.move_rule(written)?;
                self.rules.moves.push(rule);
            }
            Declaration::After(body) => {
                let body = self.block(body)?;
                self.rules.after.push(body);
            }
            Declaration::Start(body) => {
                let body = self
                    .apart(|checker| {
                        checker.within(Phase::State, START, |checker| checker.block(body))
                    })
                    .0?;
                self.rules.start.push(body);
            }
            Declaration::Never(condition) => {
                let condition = self.outright(condition)?;
                self.rules.never.push(condition);
            }
            Declaration::Check(condition, message) => {
                let condition = self.apart(|checker| checker.condition(condition)).0?;
                self.rules.checks.push((condition, message.text.clone()));
            }
            Declaration::Goal(condition, _) => {
                let (condition, needs) = self.apart(|checker| checker.outright(condition));
                self.rules.goal_needs.absorb(&needs);
                split_conjunction(condition?, &mut self.rules.goal);
            }
            Declaration::Maximize(value) => {
                // Even after a mistake, `value` is a number for the output to print.
                self.rules.maximize = Some((Expr::constant(0, value.span), Type::Int));
                let allowed = if self.names_total(value) {
                    Phase::Answer
                } else {
                    self.context.allowed
                };
                let place = self.context.place;
                let (value, needs) = self.apart(|checker| {
                    checker.within(allowed, place, |checker| checker.number(value))
                });
                self.needs.ordered |= needs.ordered;
                self.rules.goal_needs.constants.extend(&needs.constants);
                self.rules.maximize = Some(value?);
            }
            _ => {}
        }
        Ok(())
    }

    /// Checks a declaration that does not bear on play: input, output, pictures and advice.
    fn frame(&mut self, item: &Item) -> Checked<()> {
        match &item.declaration {
            Declaration::Input(steps) => {
                let (format, needs) = self.apart(|checker| checker.format(steps, item.head));
                self.usage.input_constants = needs.constants;
                self.rules.format = Some(format?);
            }
            Declaration::Output(verdict, body) => {
                let (phase, place) = match verdict {
                    tree::Verdict::Solved => (Phase::Answer, "`when solved`"),
                    _ => (Phase::Output, "the output for a level with no answer"),
                };
                self.rules.outputs[*verdict as usize] =
                    Some(self.within(phase, place, |checker| checker.output(body))?);
            }
            Declaration::InvalidOutput(body) => {
                // Such a level has no values and no state, so `level` is all that can be printed of it.
                let number = self.bind(None, Ok(Type::Int), Role::Fixed);
                if let (false, Some(local)) = (self.is_declared("level"), self.locals.last_mut()) {
                    local.name = "level".into();
                }
                let body = self.within(Phase::Literal, INVALID, |checker| checker.output(body))?;
                self.rules.invalid_output = Some(InvalidOutput { number, body });
            }
            Declaration::ClosingOutput(body) => self.closing_output(body)?,
            Declaration::Query(query) => self.rules.query = Some(self.query(query)?),
            Declaration::Ties => self.rules.wants_first = true,
            Declaration::Level(level) => {
                let level = self.level(level, item.head)?;
                self.rules.levels.push(level);
            }
            Declaration::Draw(draw) => self.draw(draw)?,
            Declaration::Legend(legend) => self.legend(legend)?,
            Declaration::Hide(names) => self.hide(names)?,
            Declaration::Guide(estimate) => self.guide(estimate)?,
            Declaration::Bound(bound) => self.bound(bound, item.span)?,
            Declaration::Prefer(is_more, names) => {
                every(names.iter().map(|name| self.prefer(*is_more, name)))?;
            }
            Declaration::Alike(name) => self.alike(name, item.span)?,
            _ => {}
        }
        Ok(())
    }

    /// Reports what the puzzle lacks.
    fn complete(&mut self, items: &[Item]) {
        let labels = self
            .rules
            .compass()
            .map(|(_, label, offset)| (offset, label.to_owned()));
        self.rules.direction_labels.extend(labels);
        if !self.names.doubtful.is_empty() {
            return;
        }
        let has = |wanted: Sort| {
            items
                .iter()
                .any(|item| item.declaration.identity().0 == wanted)
        };
        let gridded = items.iter().any(|item| {
            matches!(
                item.declaration,
                Declaration::Grid(_) | Declaration::Piece(_)
            )
        });
        let needed = [
            (
                Sort::Move,
                true,
                "say how the state changes, as in `move walk(d: direction) { step player d }`",
            ),
            (
                Sort::Goal,
                true,
                "say what wins, as in `goal player on exit`; under `maximize`, `goal true` lets play stop anywhere",
            ),
            (
                Sort::Tile,
                gridded && self.diagnostics.is_empty(),
                "say what the grid is made of, as in `tile floor '.'`",
            ),
        ];
        let last = items
            .iter()
            .map(|item| item.head)
            .filter(|head| head.file == self.rules.span.file)
            .max();
        for (sort, _, help) in needed
            .into_iter()
            .filter(|(sort, is_needed, _)| *is_needed && !has(*sort))
        {
            let error = Diagnostic::new(Code::Incomplete, format!("this puzzle has no `{sort}`"))
                .help(help);
            self.report(error.label(
                last.unwrap_or(self.rules.span),
                "expected one before the end of the file",
            ));
        }
        // A mistake may have hidden the statement that adds to a counter.
        if self
            .diagnostics
            .iter()
            .any(|report| matches!(report.code, Code::UnknownName | Code::Duplicate))
        {
            return;
        }
        let counters = [
            self.names.with_sort(|sort| sort == Sort::Counter),
            vec!["moves".into(), "cost".into()],
        ]
        .concat();
        for global in self
            .names
            .globals
            .iter()
            .filter(|global| !global.is_written)
        {
            let entry = &self.names.index.entries[global.entry];
            let is_ranked = matches!(global.progress, Progress::Done(Ok(Meaning::Counter(id))) if self.rules.objectives.contains(&id));
            if is_ranked {
                self.diagnostics.push(
                    Diagnostic::new(
                        Code::IdleCounter,
                        format!("nothing adds to {}", quoted(&entry.name)),
                    )
                    .label(entry.declared, "this would always be 0")
                    .help(format!("write `{} += 1` in a move or a hook", entry.name))
                    .suggest(
                        entry.declared,
                        nearest(&entry.name, counters.iter().map(String::as_str)),
                    ),
                );
            }
        }
    }
}

/// Adds the operands of a chain of `and` to `parts`, in order.
pub fn split_conjunction(condition: Expr, parts: &mut Vec<Expr>) {
    match condition.op {
        Op::And(sides) => sides
            .into_iter()
            .for_each(|side| split_conjunction(side, parts)),
        _ => parts.push(condition),
    }
}
