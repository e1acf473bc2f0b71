//! The order of one turn.

use super::{Flow, Halt, Machine, Reason, Refusal, State};
use crate::diagnostic::Diagnostic;
use crate::model::rules::*;

impl<'a> Machine<'a> {
    /// Makes a move from `state`. After it, `tally` and `events` say what it did.
    pub fn play(
        &mut self,
        state: &[Value],
        action: usize,
    ) -> Result<Result<State, Refusal>, Diagnostic> {
        self.load(state);
        match self.turn(action) {
            Ok(()) => {
                let mut next = self.slots.clone();
                self.instance.canonicalize(&mut next);
                Ok(Ok(next))
            }
            Err(Halt::Blocked) => Ok(Err(self.refusal)),
            Err(_) => Err(self.take_fault()),
        }
    }

    /// One turn: guard, cost, body, clocks, `after`, `never`. The slots are left unsorted.
    #[inline]
    pub fn turn(&mut self, action: usize) -> Flow<()> {
        self.advance(action).and_then(|()| self.check_never())
    }

    /// A turn, up to `never`.
    pub fn advance(&mut self, action: usize) -> Flow<()> {
        let (instance, rules) = (self.instance, self.rules);
        let (rule, arguments) = self.choose(action);
        self.count_work(1, rule.span)?;
        for (parameter, &value) in rule.parameters.iter().zip(arguments) {
            if matches!(parameter.of, Type::Piece(_))
                && value != NONE
                && !self.is_present(value as usize)
            {
                return self.refuse(Reason::Absent, parameter.domain.span, NONE);
            }
        }
        self.check_absent_choices(rule)?;
        if let Some(guard) = &rule.guard
            && let Some(part) = self.refusing_part(guard, Joint::And, guard.span)?
        {
            return self.refuse(Reason::Guard, part, NONE);
        }
        self.tally[MOVES] = 1;
        match &rule.cost {
            Some(charge) => self.charge(charge)?,
            None => self.add_to(COST, 1, false, rule.span)?,
        }
        self.run(&rule.body)?;
        for (id, clock) in rules
            .variables
            .iter()
            .enumerate()
            .filter(|(_, variable)| variable.is_clock)
        {
            let slot = instance.arrays[id].slots.start;
            let time = (self.slots[slot] + 1) % instance.domains[slot].size() as Value;
            self.tell_write(id, slot, time, clock.span);
            self.set(slot, time);
        }
        rules.after.iter().try_for_each(|block| self.run(block))
    }

    /// Gives the parameters of an action's move their values.
    pub(super) fn choose(&mut self, action: usize) -> (&'a Move, &'a [Value]) {
        let (rule, arguments) = self.instance.action(action);
        for (parameter, &value) in rule.parameters.iter().zip(arguments) {
            self.locals[parameter.local] = value;
        }
        if rule.choices.is_some() {
            let choosers = &self.instance.choosers[self.instance.actions[action].rule];
            self.choices = Some((choosers, &arguments[rule.parameters.len()..]));
        }
        (rule, arguments)
    }

    /// A piece that is off the grid has no choice to make, so of the moves that differ only in its
    /// choice, one exists. That is the one with the first value; or with `stay`, if it is offered
    /// and the piece has a name, since a rule may then still step it.
    fn check_absent_choices(&mut self, rule: &Move) -> Flow<()> {
        let (Some((members, parameter)), Some((choosers, choices))) = (&rule.choices, self.choices)
        else {
            return Ok(());
        };
        if !members.holds_pieces() {
            return Ok(());
        }
        for (piece, &choice) in choosers.values().zip(choices) {
            if self.is_present(piece as usize) {
                continue;
            }
            let is_named = !self.rules.kinds[self.instance.pieces[piece as usize].kind].many;
            let first = self.list(&parameter.domain)?;
            let offered = &self.stack[first..];
            let stays = is_named && parameter.of == Type::Direction && offered.contains(&0);
            let idle = if stays { 0 } else { offered[0] };
            self.stack.truncate(first);
            if choice != idle {
                return self.refuse(Reason::Absent, members.span, NONE);
            }
        }
        Ok(())
    }

    pub fn check_never(&mut self) -> Flow<()> {
        for condition in &self.rules.never {
            if let Some(part) = self.refusing_part(condition, Joint::Or, condition.span)? {
                return self.refuse(Reason::Never, part, NONE);
            }
        }
        Ok(())
    }
}
