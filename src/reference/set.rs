//! The members of sets, and folds over them.

use super::{Flow, Halt, Machine};
use crate::diagnostic::{Code, Span};
use crate::limits;
use crate::model::rules::*;

/// Called for each member in turn; it says whether to go on.
type Visit<'v, M> = &'v mut dyn FnMut(&mut M) -> Flow<bool>;

/// A longer range is listed only if the memory limit has room for it.
const LONG_RANGE: Value = 1 << 13;

impl Machine<'_> {
    /// Pushes the members of `set` on the stack, and returns where they begin.
    pub(super) fn list(&mut self, set: &Set) -> Flow<usize> {
        let (instance, first) = (self.instance, self.stack.len());
        match &set.op {
            SetOp::One(member) => {
                let member = self.eval(member)?;
                self.stack.push(member);
            }
            SetOp::Join(parts) => parts
                .iter()
                .try_for_each(|part| self.list(part).map(drop))?,
            SetOp::Map(binders, member) => {
                // The loop has its sets on the stack, so the members wait elsewhere.
                let outer = self.gathered.len();
                self.each(&binders.bound, binders.filter.as_ref(), &mut |machine| {
                    let member = machine.eval(member)?;
                    machine.gathered.push(member);
                    Ok(true)
                })?;
                self.stack.extend(self.gathered.drain(outer..));
            }
            SetOp::Range(low, high) => {
                let (low, high) = (self.eval(low)?, self.eval(high)?);
                if high > low && high.abs_diff(low) >= limits::MEMBERS as u64 {
                    let message = format!("this set has more than {} members", limits::MEMBERS);
                    return self.fail(Code::TooLarge, message, set.span, "use a smaller range");
                }
                if high > low && high - low > LONG_RANGE {
                    self.check_limits((high - low) as usize, set.span)?;
                }
                self.stack.extend(low..=high);
            }
            SetOp::Constant(id) => {
                let members = self.constant(*id, set.span)?.values();
                self.stack.extend(members);
            }
            SetOp::Variable(id) => {
                let first_slot = self.slot(&Place {
                    variable: *id,
                    indices: Vec::new(),
                })?;
                for (slot, member) in (first_slot..).zip(instance.arrays[*id].axes[0].values()) {
                    if self.slots[slot] != 0 {
                        self.stack.push(member);
                    }
                }
            }
            SetOp::Cells => self.stack.extend(instance.board().cells_of(None)),
            SetOp::Tile(tile) => self.stack.extend(instance.board().cells_of(Some(*tile))),
            SetOp::Pieces(kind) => {
                for piece in kind.map_or(0..instance.pieces.len(), |kind| {
                    instance.kinds[kind].clone()
                }) {
                    if self.is_present(piece) {
                        self.stack.push(piece as Value);
                    }
                }
            }
            SetOp::Roster(kind) => {
                let pieces = instance.kinds[*kind].clone();
                self.stack.extend(pieces.map(|piece| piece as Value));
            }
            SetOp::Parts(piece) => {
                let piece = self.eval(piece)?;
                if piece != NONE {
                    let parts = instance.parts(piece as usize);
                    self.stack.extend(parts.map(|part| part as Value));
                }
            }
            SetOp::Directions => self.stack.extend(&self.rules.directions),
            SetOp::Neighbours(cell) => {
                let cell = self.eval(cell)?;
                for &direction in &self.rules.directions {
                    let next = self.shift(cell, direction);
                    if next != NONE && next != cell && !self.stack[first..].contains(&next) {
                        self.stack.push(next);
                    }
                }
            }
            SetOp::Covered(piece) => {
                let piece = self.eval(piece)?;
                let parts = (piece != NONE).then(|| instance.parts(piece as usize));
                for part in parts.into_iter().flatten() {
                    if self.slots[part] != NONE {
                        self.stack
                            .extend(instance.footprint(part, self.slots[part]));
                    }
                }
            }
            SetOp::Entry(lookup) => self.push_entry(lookup, set.span)?,
            SetOp::Local(list) => self.stack.extend_from_slice(&self.lists[*list]),
            SetOp::States(cost) => self.list_states(cost.as_ref(), set.span)?,
            SetOp::Turns => self.stack.extend(
                1..=self
                    .solution
                    .map_or(0, |solution| solution.actions.len() as Value),
            ),
            SetOp::Route(piece) | SetOp::Trail(piece) => {
                let piece = self.eval(piece)?;
                let piece = self.present(piece, "`none` has no route", set.span)? as usize;
                let members = self.solution.map(|solution| match set.op {
                    SetOp::Route(_) => solution.route(piece),
                    _ => solution.trail(piece),
                });
                self.stack.extend(members.unwrap_or_default());
            }
            SetOp::Reach(search) => self.reach(search, set.span)?,
            SetOp::Select(_) | SetOp::Call(_) | SetOp::After(..) => {
                let set = self.chosen(set)?;
                limits::with_stack(|| self.list(set))?;
            }
        }
        self.burn((self.stack.len() - first) as u64 / 4, set.span)?;
        Ok(first)
    }

    /// The set that a `match` or a definition stands for here.
    pub(super) fn chosen<'s>(&mut self, mut set: &'s Set) -> Flow<&'s Set>
    where
        Self: 's,
    {
        loop {
            set = match &set.op {
                SetOp::Select(select) => self.select(select)?,
                SetOp::Call(call) => match self.enter(call, &self.rules.definitions, set.span)? {
                    Term::Set(body, _) => body,
                    _ => return Err(Halt::Fault),
                },
                SetOp::After(block, inner) => self.run(block).map(|()| &**inner)?,
                _ => return Ok(set),
            }
        }
    }

    pub(super) fn contains(&mut self, set: &Set, value: Value) -> Flow<bool> {
        let instance = self.instance;
        let set = self.chosen(set)?;
        Ok(match &set.op {
            SetOp::Local(list) => self.lists[*list].contains(&value),
            SetOp::Range(low, high) => self.eval(low)? <= value && value <= self.eval(high)?,
            SetOp::Cells => instance.board().square(value).is_some() && value != NONE,
            SetOp::Tile(tile) => self.square(value).tile == *tile,
            SetOp::Variable(id) => {
                let first_slot = self.slot(&Place {
                    variable: *id,
                    indices: Vec::new(),
                })?;
                match instance.arrays[*id].axes[0].code(value) {
                    Some(code) => self.slots[first_slot + code as usize] != 0,
                    None => false,
                }
            }
            SetOp::Pieces(kind) => match instance.pieces.get(value as usize) {
                Some(piece) => {
                    kind.is_none_or(|kind| kind == piece.kind) && self.is_present(value as usize)
                }
                None => false,
            },
            SetOp::Join(parts) => {
                for part in parts {
                    if limits::with_stack(|| self.contains(part, value))? {
                        return Ok(true);
                    }
                }
                false
            }
            _ => {
                let first = self.list(set)?;
                self.stack.drain(first..).any(|member| member == value)
            }
        })
    }

    pub(super) fn size(&mut self, set: &Set) -> Flow<Value> {
        Ok(match set.op {
            SetOp::Constant(id) => self.constant(id, set.span)?.values().len(),
            SetOp::Local(list) => self.lists[list].len(),
            _ => self
                .list(set)
                .map(|first| self.stack.drain(first..).len())?,
        } as Value)
    }

    pub(super) fn nth(&mut self, set: &Set, index: &Expr) -> Flow<Value> {
        let (position, first) = (self.eval(index)?, self.stack.len());
        let members = match set.op {
            SetOp::Constant(id) => self.constant(id, set.span)?.values(),
            SetOp::Local(list) => &self.lists[list],
            _ => self.list(set).map(|_| &self.stack[first..])?,
        };
        let (found, count) = (
            usize::try_from(position)
                .ok()
                .and_then(|at| members.get(at))
                .copied(),
            members.len(),
        );
        self.stack.truncate(first);
        found.ok_or(()).or_else(|()| {
            let message = format!("a list of {count} has no member number {position}");
            self.fail(
                Code::OutOfRange,
                message,
                index.span,
                "members are numbered from 0, and `s.last` is the last",
            )
        })
    }

    pub fn passes(&mut self, filter: Option<&Expr>) -> Flow<bool> {
        filter.map_or(Ok(true), |filter| self.test(filter))
    }

    /// Runs `visit` for each choice of the binders that passes `filter`. Says whether it got to the end.
    pub fn each(
        &mut self,
        bound: &[(usize, Set)],
        filter: Option<&Expr>,
        visit: Visit<Self>,
    ) -> Flow<bool> {
        let [(local, set), inner @ ..] = bound else {
            return if self.passes(filter)? {
                visit(self)
            } else {
                Ok(true)
            };
        };
        if let SetOp::Turns = set.op {
            return self.each_turn(*local, set.span, &mut |machine| {
                machine.each(inner, filter, visit)
            });
        }
        let first = self.list(set)?;
        let mut going = true;
        for index in first..self.stack.len() {
            self.burn(1, set.span)?;
            self.locals[*local] = self.stack[index];
            going = if inner.is_empty() && filter.is_none() {
                visit(self)?
            } else {
                self.each(inner, filter, visit)?
            };
            if !going {
                break;
            }
        }
        self.stack.truncate(first);
        Ok(going)
    }

    /// Runs `visit` on the state after each move of the solution, with that move's number in `local`.
    fn each_turn(&mut self, local: usize, span: Span, visit: Visit<Self>) -> Flow<bool> {
        let Some(solution) = self.solution else {
            return Ok(true);
        };
        let outer = std::mem::replace(&mut self.slots, solution.start.clone());
        let (mut player, mut going) = (Machine::new(self.instance), true);
        for (number, &action) in (1..).zip(&solution.actions) {
            self.burn(1, span)?;
            self.slots = match player.play(&self.slots, action) {
                Ok(Ok(next)) => next,
                // The moves have been made before, so only a limit can stop them.
                stopped => {
                    self.fault = stopped.err();
                    return Err(Halt::Fault);
                }
            };
            self.locals[local] = number;
            going = visit(self)?;
            if !going {
                break;
            }
        }
        self.slots = outer;
        Ok(going)
    }

    /// `first`, `min` and `max` give `NONE` if there is no member.
    pub(super) fn fold(
        &mut self,
        fold: Fold,
        binders: &Binders,
        body: &Expr,
        span: Span,
    ) -> Flow<Value> {
        let (local, _) = &binders.bound[0];
        let neutral = match fold {
            Fold::All => 1,
            Fold::Any | Fold::Count | Fold::Sum => 0,
            Fold::Min | Fold::Max | Fold::First => NONE,
        };
        let mut result = neutral;
        let mut visit = |machine: &mut Self| {
            let value = machine.eval(body)?;
            result = match fold {
                Fold::All | Fold::Any => value,
                Fold::Count | Fold::Sum => machine.fits(result.checked_add(value), span)?,
                Fold::Min if result != NONE => result.min(value),
                Fold::Min | Fold::Max => result.max(value),
                Fold::First if value != 0 => machine.locals[*local],
                Fold::First => NONE,
            };
            Ok(match fold {
                Fold::All | Fold::Any => result == neutral,
                Fold::First => value == 0,
                _ => true,
            })
        };
        self.each(&binders.bound, binders.filter.as_ref(), &mut visit)?;
        Ok(result)
    }
}
