//! What statements do.

use super::motion::Held;
use super::{Flow, Halt, Machine, Reason};
use crate::diagnostic::{Code, Span};
use crate::limits;
use crate::model::rules::*;

impl Machine<'_> {
    pub(super) fn run(&mut self, block: &Block) -> Flow<()> {
        block
            .iter()
            .try_for_each(|statement| self.execute(statement))
    }

    fn execute(&mut self, statement: &Statement) -> Flow<()> {
        let span = statement.span;
        match &statement.effect {
            Effect::Assign(place, value) | Effect::Update(place, value) => {
                let (slot, value) = (self.slot(place)?, self.eval(value)?);
                self.check_range(place.variable, slot, value, span)?;
                self.tell_write(place.variable, slot, value, span);
                if matches!(statement.effect, Effect::Assign(..)) {
                    self.assign(slot, value)
                } else {
                    self.set(slot, value)
                }
            }
            Effect::Fill(variable, set) => self.fill(*variable, set)?,
            Effect::Charge(charge) => self.charge(charge)?,
            Effect::Let(local, value) => self.locals[*local] = self.eval(value)?,
            Effect::LetList(list, set) => {
                let first = self.list(set)?;
                self.lists[*list] = self.stack.drain(first..).collect();
            }
            Effect::Step(piece, heading) => {
                let (piece, heading) = (self.eval(piece)?, self.eval(heading)?);
                self.step(piece, heading, span)?;
            }
            Effect::Place(piece, cell) => {
                let (piece, cell) = (self.eval(piece)?, self.eval(cell)?);
                self.place(piece, cell, span)?;
            }
            Effect::Remove(piece) => {
                let piece = self.eval(piece)?;
                self.remove(piece, span)?;
            }
            Effect::Require(condition) => {
                if let Some(part) = self.refusing_part(condition, Joint::And, span)? {
                    return self.refuse(Reason::Require, part, self.here);
                }
            }
            Effect::If(arms, otherwise) => {
                for (condition, block) in arms {
                    if self.test(condition)? {
                        return self.run(block);
                    }
                }
                self.run(otherwise)?;
            }
            Effect::For(binders, body) => {
                self.each(&binders.bound, binders.filter.as_ref(), &mut |machine| {
                    machine.run(body).map(|()| true)
                })?;
            }
            Effect::While(condition, body) => {
                self.until_done(span, |machine| {
                    Ok(machine.test(condition)? && machine.run(body).map(|()| true)?)
                })?;
            }
            Effect::Repeat(count, body) => {
                for _ in 0..self.eval(count)? {
                    self.burn(1, span)?;
                    self.run(body)?;
                }
            }
            Effect::Settle(body) => self.until_done(span, |machine| machine.changes(body))?,
            Effect::Try(body, otherwise) => {
                if !self.attempt(body)? {
                    self.run(otherwise)?;
                }
            }
            Effect::Together { swapping, .. } if self.together == Some(!swapping) => {
                let help = "their steps are made as one, so write `swapping` on both or on neither";
                return self.fail(
                    Code::Misplaced,
                    "this `together` is inside one of the other sort",
                    span,
                    help,
                );
            }
            Effect::Together { body, .. } if self.together.is_some() => self.run(body)?,
            Effect::Together { swapping, body } => {
                self.held.clear();
                self.together = Some(*swapping);
                let result = self.run(body);
                self.together = None;
                result.and_then(|()| self.release(*swapping))?;
            }
            Effect::Perform(call) => {
                let body = self.enter(call, &self.rules.actions, span)?;
                limits::with_stack(|| self.run(body))?;
            }
            Effect::Fail { message, help } => {
                return self.fail(Code::OutOfRange, message, span, help);
            }
            Effect::Print(text) => {
                let mut printed = std::mem::take(&mut self.printed);
                self.write(text, &mut printed, span)?;
                self.printed = printed + "\n";
            }
        }
        Ok(())
    }

    /// Writes a slot, or inside `together` holds the write back.
    fn assign(&mut self, slot: usize, value: Value) {
        match self.together {
            Some(_) => self.held.push(Held::Assign { slot, value }),
            None => self.set(slot, value),
        }
    }

    fn fill(&mut self, variable: usize, set: &Set) -> Flow<()> {
        let first = self.list(set)?;
        let slots = self.instance.arrays[variable].slots.clone();
        self.burn(slots.len() as u64 / 4, set.span)?;
        self.tell(set.span, |machine| {
            let Variable { name, axes, .. } = &machine.rules.variables[variable];
            let show = |&member: &Value| machine.instance.show(member, axes[0].2, &machine.slots);
            let members: Vec<String> = machine.stack[first..].iter().map(show).collect();
            format!("{name} = [{}]", members.join(", "))
        });
        slots.for_each(|slot| self.assign(slot, 0));
        let mut member = Place {
            variable,
            indices: vec![Expr::constant(NONE, set.span)],
        };
        for index in first..self.stack.len() {
            member.indices[0].op = Op::Literal(self.stack[index]);
            let slot = self.slot(&member)?;
            self.assign(slot, 1);
        }
        self.stack.truncate(first);
        Ok(())
    }

    pub(super) fn check_range(
        &mut self,
        variable: usize,
        slot: usize,
        value: Value,
        span: Span,
    ) -> Flow<()> {
        let (domain, variable) = (
            &self.instance.domains[slot],
            &self.rules.variables[variable],
        );
        if domain.code(value).is_some() {
            return Ok(());
        }
        self.outside(
            format!("is outside the range of `{}`", variable.name),
            (value, variable.of),
            domain,
            span,
            variable.span,
        )
    }

    pub(super) fn charge(&mut self, charge: &Charge) -> Flow<()> {
        let (amount, span) = (self.eval(&charge.amount)?, charge.amount.span);
        if amount < 0 {
            let message = format!(
                "a cost of {} is negative",
                Number::new(amount, charge.is_decimal)
            );
            return self.fail(
                Code::NegativeCost,
                message,
                span,
                "costs only grow; to reward something, count it in a `var` and `maximize` that",
            );
        }
        self.tell_charge(charge, amount);
        self.add_to(charge.counter, amount, charge.is_decimal, span)
    }

    pub(super) fn add_to(
        &mut self,
        counter: usize,
        amount: Value,
        is_decimal: bool,
        span: Span,
    ) -> Flow<()> {
        let unit = if self.rules.counters[counter].is_decimal && !is_decimal {
            DECIMAL_ONE
        } else {
            1
        };
        self.tally[counter] = self.fits(
            amount
                .checked_mul(unit)
                .and_then(|amount| amount.checked_add(self.tally[counter])),
            span,
        )?;
        Ok(())
    }

    /// Runs `body`, and takes it all back if it is blocked. Says whether it ran through.
    fn attempt(&mut self, body: &Block) -> Flow<bool> {
        let kept = self.keep_locals();
        let tally = self.stack.len()..self.stack.len() + self.tally.len();
        self.stack.extend_from_slice(&self.tally);
        let (events, held, told) = (self.events.len(), self.held.len(), self.told());
        let outer = self.trail.open();
        let result = self.run(body);
        if result == Err(Halt::Blocked) {
            self.tell_retreat(told);
            self.trail.rewind(&mut self.slots);
            self.events.truncate(events);
            self.held.truncate(held);
            self.tally.copy_from_slice(&self.stack[tally]);
            self.restore_locals(&kept);
        }
        self.trail.close(outer, &self.slots);
        self.drop_kept(kept);
        match result {
            Err(Halt::Blocked) => Ok(false),
            other => other.map(|()| true),
        }
    }

    /// Runs `body`, and says whether the state is now different.
    fn changes(&mut self, body: &Block) -> Flow<bool> {
        let outer = self.trail.open();
        let result = self.run(body).map(|()| self.trail.has_changed(&self.slots));
        self.trail.close(outer, &self.slots);
        result
    }

    /// Repeats `round` while it says to. Meeting a state again is an error; Brent's method finds that.
    fn until_done(
        &mut self,
        span: Span,
        mut round: impl FnMut(&mut Self) -> Flow<bool>,
    ) -> Flow<()> {
        let (mut rounds, mut marker) = (0_u64, None);
        while round(self)? {
            self.burn(8, span)?;
            rounds += 1;
            if marker.as_ref().is_some_and(|(slots, locals, lists)| {
                self.slots == *slots && self.locals == *locals && self.lists == *lists
            }) {
                let help = "it came back to a state that it had been in; give it a way to stop";
                return self.fail(Code::EndlessLoop, "this loop never ends", span, help);
            } else if rounds >= 32 && rounds.is_power_of_two() {
                marker = Some((self.slots.clone(), self.locals.clone(), self.lists.clone()));
            }
        }
        Ok(())
    }
}
