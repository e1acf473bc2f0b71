//! One turn told as it happened, for an author who is looking for a mistake in the rules.

use super::{Instance, Machine, Reason};
use crate::diagnostic::Span;
use crate::model::rules::*;

/// The most happenings that are kept of one turn.
const MOST_HAPPENINGS: usize = 2000;

/// One thing that a statement did.
pub(crate) struct Happening {
    /// The statement, or the declaration, that did it.
    pub span: Span,
    /// How many hooks it is inside.
    pub depth: u32,
    pub text: String,
    /// A `try` has undone it.
    pub is_taken_back: bool,
}

#[derive(Default)]
pub(crate) struct Trace {
    pub happenings: Vec<Happening>,
    /// How many more there were.
    pub left_out: usize,
    /// The first `require` of a hook that failed inside a `try`.
    pub caught: Option<Span>,
}

impl Instance {
    /// Makes a move from `state`, and tells what happened, up to a refusal or an error if there is one.
    pub fn trace(&self, state: &[Value], action: usize) -> Trace {
        let mut machine = Machine::new(self);
        machine.trace = Some(Trace::default());
        match machine.play(state, action) {
            Ok(Ok(_)) => {}
            Ok(Err(refusal)) => machine.tell_end(
                refusal.span,
                format!(
                    "the move is not allowed: {}",
                    self.explain_refusal(&refusal)
                ),
            ),
            Err(fault) => machine.tell_end(
                fault.span().unwrap_or(self.rules.span),
                format!("error: {}", fault.message),
            ),
        }
        machine.trace.unwrap_or_default()
    }

    /// The first move, counted from 1, in which a `try` catches the `require` of a hook; and that `require`.
    pub fn caught_requirement(&self, actions: &[usize]) -> Option<(usize, Span)> {
        let (mut machine, mut state) = (Machine::new(self), self.start.clone());
        for (number, &action) in (1..).zip(actions) {
            machine.trace = Some(Trace::default());
            state = machine.play(&state, action).ok()?.ok()?;
            if let Some(span) = machine.trace.take()?.caught {
                return Some((number, span));
            }
        }
        None
    }

    /// A piece by its kind, and by its symbol if that tells it from others.
    fn piece_name(&self, piece: usize) -> String {
        let (kind, symbol) = (self.pieces[piece].kind, self.pieces[piece].symbol);
        let name = &self.rules.kinds[kind].name;
        match self.pieces[self.kinds[kind].clone()]
            .iter()
            .all(|other| other.symbol == symbol)
        {
            true => name.clone(),
            false => format!("{name} {}", symbol_text(symbol)),
        }
    }
}

impl Machine<'_> {
    /// Records a happening, if a trace is being kept.
    #[inline]
    pub(super) fn tell(&mut self, span: Span, text: impl FnOnce(&Self) -> String) {
        let Some(trace) = &mut self.trace else { return };
        if trace.happenings.len() == MOST_HAPPENINGS {
            trace.left_out += 1;
            return;
        }
        let happening = Happening {
            span,
            depth: self.hooks,
            text: text(self),
            is_taken_back: false,
        };
        if let Some(trace) = &mut self.trace {
            trace.happenings.push(happening);
        }
    }

    /// Tells what stopped the move, however much came before.
    fn tell_end(&mut self, span: Span, text: String) {
        if let Some(trace) = &mut self.trace {
            trace.happenings.push(Happening {
                span,
                depth: 0,
                text,
                is_taken_back: false,
            });
        }
    }

    /// Tells of a write to an element of a variable, before it is made. One that changes nothing is left out.
    pub(super) fn tell_write(&mut self, variable: usize, slot: usize, value: Value, span: Span) {
        if self.trace.is_none() || self.slots[slot] == value {
            return;
        }
        // A place beyond the end of a list holds no member.
        if let Some(length) = self.rules.variables[variable].length {
            let [places, lengths] = [variable, length].map(|id| &self.instance.arrays[id].slots);
            let (offset, capacity) = (slot - places.start, places.len() / lengths.len());
            if (offset % capacity) as Value >= self.slots[lengths.start + offset / capacity] {
                return;
            }
        }
        self.tell(span, |machine| {
            let (instance, slots) = (machine.instance, &machine.slots);
            let Variable {
                name,
                of,
                axes,
                is_set,
                ..
            } = &instance.rules.variables[variable];
            let indices = instance.arrays[variable]
                .indices(slot)
                .into_iter()
                .zip(axes);
            let indices: Vec<String> = indices
                .map(|(index, (.., of))| instance.show(index, *of, slots))
                .collect();
            let [old, new] = [slots[slot], value].map(|value| instance.show(value, *of, slots));
            match indices.join(", ") {
                member if *is_set && value == 0 => format!("{member} leaves {name}"),
                member if *is_set => format!("{member} joins {name}"),
                _ if axes.is_empty() => format!("{name} = {new}, was {old}"),
                indices => format!("{name}[{indices}] = {new}, was {old}"),
            }
        });
    }

    pub(super) fn tell_charge(&mut self, charge: &Charge, amount: Value) {
        self.tell(charge.amount.span, |machine| {
            match &machine.rules.counters[charge.counter] {
                event if event.is_event => format!("{} is noted", event.name),
                counter => format!(
                    "{} += {}",
                    counter.name,
                    Number::new(amount, charge.is_decimal)
                ),
            }
        });
    }

    /// Tells that a piece has gone from one cell to another, either of which may be `NONE`.
    pub(super) fn tell_motion(
        &mut self,
        piece: usize,
        [from, to]: [Value; 2],
        verb: &str,
        span: Span,
    ) {
        self.tell(span, |machine| {
            let name = machine.instance.piece_name(piece);
            let [first, second] =
                [from, to].map(|cell| machine.instance.show(cell, Type::Cell, &[]));
            match (from, to) {
                (_, NONE) => format!("{name} {verb} from {first}"),
                (NONE, _) => format!("{name} {verb} at {second}"),
                _ => format!("{name} {verb} from {first} to {second}"),
            }
        });
    }

    /// How many happenings there have been, for [`Self::tell_retreat`].
    pub(super) fn told(&self) -> usize {
        self.trace
            .as_ref()
            .map_or(0, |trace| trace.happenings.len())
    }

    /// Tells that a `try` has been refused, and has taken back all that happened after the first `kept`.
    pub(super) fn tell_retreat(&mut self, kept: usize) {
        for happening in self
            .trace
            .iter_mut()
            .flat_map(|trace| &mut trace.happenings[kept..])
        {
            happening.is_taken_back = true;
        }
        let refusal = self.refusal;
        if let Some(trace) = &mut self.trace
            && refusal.reason == Reason::Require
            && refusal.cell != NONE
            // A hook that the author has not written keeps pieces off a tile that has become solid.
            && self.instance.square_in(&self.slots, refusal.cell).is_some_and(|square| !square.solid)
        {
            trace.caught.get_or_insert(refusal.span);
        }
        self.tell(refusal.span, |machine| {
            format!(
                "a `try` gives up: {}",
                machine.instance.explain_refusal(&refusal)
            )
        });
    }
}
