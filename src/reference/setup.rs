//! Builds an [`Instance`]: places the pieces, lays out the variables, and lists the moves.

use super::instance::{Action, Array, Group};
use super::legend::Presets;
use super::{Domain, Flow, Halt, Instance, Machine};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::lang::syntax::tree::Symbol;
use crate::limits;
use crate::model::level::{Level, Piece};
use crate::model::rules::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

type Setup<T = ()> = Result<T, Diagnostic>;

impl Instance {
    /// Applies the rules to a level. An error points at the level, and at the rule that it breaks.
    pub fn new(rules: Arc<Rules>, level: Level) -> Setup<Self> {
        let span = level.span;
        let mut instance = Self::bare(rules, level);
        let stages = [
            Self::list_pieces,
            Self::list_segments,
            Self::link,
            Self::fill_tables,
            Self::lay_out,
            Self::list_actions,
            Self::begin_play,
        ];
        stages
            .iter()
            .try_for_each(|stage| stage(&mut instance))
            .map_err(|error| error.lead(span, "in this level"))?;
        Ok(instance)
    }

    fn list_pieces(&mut self) -> Setup {
        let rules = Arc::clone(&self.rules);
        // The pieces that a rule places: each one, its cell, and where the rule says so.
        let mut placed: Vec<(usize, Value, Span)> = Vec::new();
        for (id, kind) in rules.kinds.iter().enumerate() {
            let first = self.pieces.len();
            self.pieces.extend(
                self.level
                    .pieces
                    .iter()
                    .filter(|piece| piece.kind == id)
                    .cloned(),
            );
            if kind.position.is_some() {
                self.pieces.push(Piece {
                    kind: id,
                    symbol: NONE,
                    glyph: NONE,
                    cell: NONE,
                    limbs: Vec::new(),
                });
            }
            if let Some(cells) = &kind.positions {
                let listed = Machine::new(self).members(cells)?;
                for (number, cell) in (0..).zip(listed).take(limits::SLOTS + 1) {
                    let symbol = if kind.alike {
                        NONE
                    } else {
                        symbol_value(Symbol::Number(number))
                    };
                    placed.push((self.pieces.len(), cell, cells.span));
                    self.pieces.push(Piece {
                        kind: id,
                        symbol,
                        glyph: symbol,
                        cell: NONE,
                        limbs: Vec::new(),
                    });
                }
            }
            if let Some((count, symbol)) = &kind.spares {
                let spare = Piece {
                    kind: id,
                    symbol: *symbol,
                    glyph: *symbol,
                    cell: NONE,
                    limbs: Vec::new(),
                };
                // A piece that has been removed is spawned again, and must then look new.
                let drawn = self.pieces[first..]
                    .iter_mut()
                    .filter(|piece| rules.legend(piece.glyph).is_none());
                drawn.for_each(|piece| piece.glyph = *symbol);
                let count = self.extra_pieces(Some(count))?;
                self.pieces.extend(std::iter::repeat_n(spare, count));
            }
            self.kinds.push(first..self.pieces.len());
            if self.pieces.len() > limits::SLOTS {
                return Err(too_many(
                    "pieces",
                    limits::SLOTS,
                    kind.span,
                    "use tiles for what never moves",
                ));
            }
        }
        self.start = self.pieces.iter().map(|piece| piece.cell).collect();

        for (kind, members) in rules.kinds.iter().zip(self.kinds.clone()) {
            let Some(position) = kind
                .position
                .as_ref()
                .filter(|position| !matches!(position.op, Op::Literal(NONE)))
            else {
                continue;
            };
            let cell = Machine::new(self).evaluate(position)?;
            placed.push((members.start, cell, position.span));
        }
        let mut machine = Machine::new(self);
        for (piece, cell, span) in placed {
            let landed = machine.land(piece, NONE, cell, span);
            machine.impossible_start(landed)?;
        }
        self.start = machine.slots;
        Ok(())
    }

    /// Links are worked out on the plain grid, so that one does not depend on another.
    fn link(&mut self) -> Setup {
        let walls = self.board().walls.iter();
        let mut links: FxHashMap<_, _> = walls.map(|wall| ((wall.cell, wall.side), NONE)).collect();
        for link in &self.rules.links {
            let Binders { bound, filter } = &link.binders;
            let mut record = |machine: &mut Machine| {
                let key = (machine.locals[bound[0].0], machine.locals[bound[1].0]);
                links.insert(key, machine.eval(&link.target)?);
                Ok(true)
            };
            Machine::new(self)
                .finish(|machine| machine.each(bound, filter.as_ref(), &mut record))?;
        }
        self.links = links;
        Ok(())
    }

    fn lay_out(&mut self) -> Setup {
        let rules = Arc::clone(&self.rules);
        let anywhere = Arc::new(Domain::Places(Arc::clone(&self.level.board)));
        self.domains = vec![anywhere; self.pieces.len()];
        let presets = Presets::take(&rules, &mut self.pieces);
        for (id, variable) in rules.variables.iter().enumerate() {
            let mut machine = Machine::new(self);
            let axes = variable
                .axes
                .iter()
                .map(|(_, set, _)| machine.finish(|machine| machine.domain(set, false)));
            let axes = axes.collect::<Setup<Vec<_>>>()?;
            let count = axes
                .iter()
                .fold(1_u64, |count, axis| count.saturating_mul(axis.size()));
            if count > (limits::SLOTS - self.start.len()) as u64 {
                let help = "index it by fewer things, such as one tile in place of `cell`";
                return Err(too_many(
                    "values in the state",
                    limits::SLOTS,
                    variable.span,
                    help,
                ));
            }
            let array = Array {
                slots: self.start.len()..self.start.len() + count as usize,
                axes,
            };
            let (mut domains, mut values): (Vec<Arc<Domain>>, Vec<Value>) =
                (Vec::new(), Vec::new());
            for slot in array.slots.clone() {
                variable
                    .axes
                    .iter()
                    .zip(array.indices(slot))
                    .for_each(|((local, ..), index)| machine.bind(*local, index));
                let may_be_none = matches!(variable.of, Type::Cell | Type::Piece(_));
                let domain = match (&variable.domain.op, domains.last()) {
                    (SetOp::Cells | SetOp::Tile(_), Some(same)) => Arc::clone(same),
                    _ => Arc::new(
                        machine.finish(|machine| machine.domain(&variable.domain, may_be_none))?,
                    ),
                };
                if domain.size() == 0 {
                    return Err(Diagnostic::new(Code::BadStart, format!("`{}` has no possible value", variable.name))
                        .label(variable.domain.span, "this is empty")
                        .help("a range runs from its lower end to its upper, and a clock's period is at least 1"));
                }
                let initial = presets
                    .of(id, &array.indices(slot))
                    .or(variable.initial.as_ref());
                values.push(
                    initial.map_or(Ok(domain.value(0)), |initial| machine.evaluate(initial))?,
                );
                domains.push(domain);
            }
            self.domains.extend(domains);
            self.start.extend(&values);
            let mut machine = Machine::new(self);
            let span = variable
                .initial
                .as_ref()
                .map_or(variable.span, |initial| initial.span);
            for (slot, value) in array.slots.clone().zip(values) {
                machine.finish(|machine| machine.check_range(id, slot, value, span))?;
            }
            self.arrays.push(array);
            // A set's first value is tested for each possible member, which would miss any other.
            if let Some(Expr {
                op: Op::Member(_, members),
                ..
            }) = variable.initial.as_ref().filter(|_| variable.is_set)
            {
                let mut machine = Machine::new(self);
                for member in machine.members(members)? {
                    let place = Place {
                        variable: id,
                        indices: vec![Expr::constant(member, members.span)],
                    };
                    machine.finish(|machine| machine.slot(&place))?;
                }
            }
        }
        self.groups = self.interchangeable();
        Ok(())
    }

    /// The groups of pieces that differ in nothing but their cells and the values of their fields.
    /// Sorting swaps those values, so the fields must have the very same domains.
    fn interchangeable(&self) -> Vec<Group> {
        let mut slots: Vec<Option<Vec<usize>>> = (0..self.pieces.len())
            .map(|piece| (!self.is_in_body(piece)).then(|| vec![piece]))
            .collect();
        let mut fields = vec![Vec::new(); self.pieces.len()];
        let is_piece = |of: &Type| matches!(of, Type::Piece(_));
        for (id, (variable, array)) in self.rules.variables.iter().zip(&self.arrays).enumerate() {
            if !is_piece(&variable.of) && !variable.axes.iter().any(|(.., of)| is_piece(of)) {
                continue;
            }
            for slot in array.slots.clone() {
                let indices = array.indices(slot).into_iter().zip(&variable.axes);
                let mut named: Vec<Value> = indices
                    .filter(|(_, (.., of))| is_piece(of))
                    .map(|(piece, _)| piece)
                    .collect();
                if let (&[piece], 1, false) = (
                    &named[..],
                    array.axes.len(),
                    is_piece(&variable.of) || named == [NONE],
                ) {
                    slots[piece as usize]
                        .iter_mut()
                        .for_each(|slots| slots.push(slot));
                    fields[piece as usize].push((id, &self.domains[slot]));
                    continue;
                }
                // The state refers to these pieces by number, so they keep their numbers.
                named.extend(
                    is_piece(&variable.of)
                        .then(|| self.domains[slot].values())
                        .into_iter()
                        .flatten(),
                );
                named
                    .into_iter()
                    .filter(|&piece| piece != NONE)
                    .for_each(|piece| slots[piece as usize] = None);
            }
        }
        // A table would not follow pieces that changed their numbers.
        for piece in self.pieces_in_tables() {
            slots[piece] = None;
        }
        let (mut groups, mut known): (Vec<Group>, _) = (Vec::new(), FxHashMap::default());
        for ((piece, slots), fields) in self.pieces.iter().zip(slots).zip(&fields) {
            let group = *known
                .entry((piece.kind, piece.symbol, &piece.limbs, fields))
                .or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].extend(slots);
        }
        groups.retain(|group| group.len() > 1);
        groups
    }

    fn list_actions(&mut self) -> Setup {
        let (mut actions, mut arguments, mut choosers) = (Vec::new(), Vec::new(), Vec::new());
        let mut machine = Machine::new(self);
        for (index, rule) in self.rules.moves.iter().enumerate() {
            let members = rule
                .choices
                .as_ref()
                .map(|(set, _)| machine.finish(|machine| machine.domain(set, false)))
                .transpose()?;
            choosers.push(members.unwrap_or(Domain::Range(0, 0)));
            let count = choosers[index].size().min(limits::SLOTS as u64) as usize;
            let choices = rule
                .choices
                .iter()
                .flat_map(|(_, parameter)| std::iter::repeat_n(parameter, count));
            let parameters: Vec<&Parameter> = rule.parameters.iter().chain(choices).collect();
            let mut record = |chosen: &[Value]| {
                actions.push(Action {
                    rule: index,
                    arguments: arguments.len()..arguments.len() + chosen.len(),
                });
                arguments.extend(chosen);
                actions.len() <= limits::MOVE_INSTANCES
            };
            let within_limit = parameters.len() <= 2 * limits::CHAIN
                && machine.finish(|machine| {
                    machine.each_choice(&parameters, &mut Vec::new(), &mut record)
                })?;
            if !within_limit {
                let help = "give its parameters smaller sets, or split it into moves made one after another";
                return Err(too_many(
                    "ways to move",
                    limits::MOVE_INSTANCES,
                    rule.span,
                    help,
                ));
            }
        }
        (self.actions, self.arguments, self.choosers) = (actions, arguments, choosers);
        Ok(())
    }

    /// Tests each `check`, runs `start`, and tests each `never`.
    fn begin_play(&mut self) -> Setup {
        let mut machine = Machine::new(self);
        for (condition, message) in &self.rules.checks {
            if machine.evaluate(condition)? == 0 {
                return Err(Diagnostic::new(Code::CheckFailed, message)
                    .label(condition.span, "this does not hold")
                    .help("mend the level, or relax the check"));
            }
        }
        let started = self
            .rules
            .start
            .iter()
            .try_for_each(|block| machine.run(block))
            .and_then(|()| machine.check_never());
        machine.impossible_start(started)?;
        let mut start = machine.slots;
        self.canonicalize(&mut start);
        self.start = start;
        Ok(())
    }
}

impl Machine<'_> {
    /// The members of a set that is fixed for the level. Pieces count even while off the grid.
    pub(super) fn domain(&mut self, set: &Set, with_none: bool) -> Flow<Domain> {
        let instance = self.instance;
        let set = self.chosen(set)?;
        let members = match &set.op {
            SetOp::Range(low, high) => {
                let (low, high) = (self.eval(low)?, self.eval(high)?);
                return Ok(Domain::Range(
                    low,
                    if low > high {
                        0
                    } else {
                        high.abs_diff(low) + 1
                    },
                ));
            }
            SetOp::Cells if with_none => {
                return Ok(Domain::Places(Arc::clone(&instance.level.board)));
            }
            _ => {
                self.counts_absent = true;
                let listed = self.list(set);
                self.counts_absent = false;
                self.stack.split_off(listed?)
            }
        };
        Ok(Domain::list(
            with_none.then_some(NONE).into_iter().chain(members),
        ))
    }

    /// Calls `record` with each way to choose the parameters, until it says to stop.
    fn each_choice(
        &mut self,
        parameters: &[&Parameter],
        chosen: &mut Vec<Value>,
        record: &mut dyn FnMut(&[Value]) -> bool,
    ) -> Flow<bool> {
        let [parameter, later @ ..] = parameters else {
            return Ok(record(chosen));
        };
        for value in self.domain(&parameter.domain, false)?.values() {
            self.burn(1, parameter.domain.span)?;
            self.locals[parameter.local] = value;
            chosen.push(value);
            if !self.each_choice(later, chosen, record)? {
                return Ok(false);
            }
            chosen.pop();
        }
        Ok(true)
    }

    fn impossible_start(&mut self, result: Flow<()>) -> Setup {
        result.map_err(|halt| match halt {
            Halt::Blocked => Diagnostic::new(Code::BadStart, "this level cannot start")
                .label(
                    self.refusal.span,
                    self.instance.explain(self.refusal.reason),
                )
                .help("change the level, so that its first state is one that the rules allow"),
            _ => self.take_fault(),
        })
    }
}

fn too_many(what: &str, limit: usize, span: Span, help: &str) -> Diagnostic {
    Diagnostic::new(Code::TooLarge, format!("this level has too many {what}"))
        .label(span, format!("the limit of {limit} is passed here"))
        .help(help)
}
