//! A run of moves from the start, with all that it did.

use super::{Event, Halt, Instance, Machine, Refusal, State};
use crate::allowance;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::rules::{NONE, Number, Rules, Value};

#[derive(Clone, Debug)]
pub(crate) struct Replay {
    pub actions: Vec<usize>,
    pub labels: Vec<String>,
    pub start: State,
    pub end: State,
    /// Each counter's total. A decimal counter counts billionths.
    pub totals: Vec<Value>,
    /// The value of the first objective, once [`Replay::wins`] has said yes.
    pub optimum: Value,
    /// Sorting renumbers pieces that are alike. This gives, for each piece of `end`, its first number.
    pub identities: Vec<usize>,
    /// What happened, with pieces by their first numbers, and where each move's part ends.
    events: Vec<Event>,
    ends: Vec<usize>,
}

impl Replay {
    pub fn new(instance: &Instance) -> Self {
        Self {
            actions: Vec::new(),
            labels: Vec::new(),
            start: instance.start.clone(),
            end: instance.start.clone(),
            totals: vec![0; instance.rules.counters.len()],
            optimum: 0,
            identities: (0..instance.pieces.len()).collect(),
            events: Vec::new(),
            ends: Vec::new(),
        }
    }

    /// Makes room for so many more moves.
    pub fn reserve(&mut self, moves: usize) {
        self.actions.reserve(moves);
        self.labels.reserve(moves);
        self.events.reserve(moves);
        self.ends.reserve(moves);
    }

    /// Makes one more move, unless it is refused. An error says how play got there.
    pub fn push(
        &mut self,
        machine: &mut Machine,
        action: usize,
    ) -> Result<Result<(), Refusal>, Diagnostic> {
        let instance = machine.instance;
        machine.load(&self.end);
        let label = machine.label(action);
        machine.begin();
        match machine.turn(action) {
            Ok(()) => {}
            Err(Halt::Blocked) => return Ok(Err(machine.refusal)),
            Err(Halt::Fault) => {
                return Err(self.locate(machine.take_fault(), instance, label.ok()));
            }
        }
        let label = label.map_err(|fault| self.locate(fault, instance, None))?;
        for (total, amount) in self.totals.iter_mut().zip(&machine.tally) {
            *total = total
                .checked_add(*amount)
                .ok_or_else(|| instance.cost_overflow())?;
        }
        self.events
            .extend(machine.events.iter().map(|&event| match event {
                Event::Moved {
                    piece,
                    from,
                    to,
                    heading,
                } => Event::Moved {
                    piece: self.identities[piece],
                    from,
                    to,
                    heading,
                },
                other => other,
            }));
        self.end.copy_from_slice(&machine.slots);
        instance.sort_groups(&mut self.end, |a, b| self.identities.swap(a, b));
        self.ends.push(self.events.len());
        self.actions.push(action);
        self.labels.push(label);

        Ok(Ok(()))
    }

    /// Whether the moves so far end on a goal.
    pub fn wins(&mut self, machine: &mut Machine) -> Result<bool, Diagnostic> {
        let rules = &machine.instance.rules;
        machine.load(&self.end);
        let score = machine
            .score()
            .map_err(|fault| self.locate(fault, machine.instance, None))?;
        self.optimum = score
            .filter(|_| rules.maximize.is_some())
            .unwrap_or(self.totals[rules.objectives[0]]);
        Ok(score.is_some())
    }

    /// What happened in one move, counted from 0.
    pub fn events(&self, turn: usize) -> &[Event] {
        &self.events[turn.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[turn]]
    }

    /// The steps of the piece that ends as `piece`, with a wait for each move that it sits out on the grid.
    pub fn route(&self, piece: usize) -> Vec<Value> {
        let who = self.identities[piece];
        let (mut headings, mut is_present) = (Vec::new(), self.start[who] != NONE);
        for turn in 0..self.actions.len() {
            let (before, was_present) = (headings.len(), is_present);
            for (to, heading) in motions(self.events(turn), who) {
                headings.extend(heading);
                is_present = to != NONE;
            }
            if was_present && headings.len() == before {
                headings.push(0);
            }
        }
        headings
    }

    /// The cell where the piece that ends as `piece` starts, and each that it steps or is placed on.
    pub fn trail(&self, piece: usize) -> Vec<Value> {
        let who = self.identities[piece];
        let later = motions(&self.events, who).map(|(to, _)| to);
        let cells = std::iter::once(self.start[who]).chain(later);
        cells.filter(|&cell| cell != NONE).collect()
    }

    pub fn total(&self, rules: &Rules, counter: usize) -> Number {
        Number::new(self.totals[counter], rules.counters[counter].is_decimal)
    }

    pub fn value(&self, rules: &Rules) -> Number {
        Number::new(self.optimum, rules.optimum_is_decimal())
    }

    /// Finds the error that lies one move beyond these, or in testing their end for the goal.
    pub fn find_fault(&mut self, machine: &mut Machine) -> Diagnostic {
        let instance = machine.instance;
        let in_move = |action| machine.play(&self.end, action).is_err();
        let action = (0..instance.actions.len()).position(in_move);
        let fault = self
            .wins(machine)
            .err()
            .or_else(|| self.push(machine, action?).err());
        fault.unwrap_or_else(|| {
            instance.internal_error("the search met an error that the rules do not make")
        })
    }

    /// Adds to an error the moves that led to it, and the board at that point.
    fn locate(&self, fault: Diagnostic, instance: &Instance, during: Option<String>) -> Diagnostic {
        let way = match self.labels.len() {
            0 => "at the start".into(),
            count @ 201.. => format!(
                "after {count} moves, ending {}",
                self.labels[count - 200..].join(" ")
            ),
            _ => format!("after the moves {}", self.labels.join(" ")),
        };
        let during = during
            .map(|label| format!(", in the move {label}"))
            .unwrap_or_default();
        let picture = instance.picture(&self.end);
        fault.note(
            format!(
                "in level `{}`, {way}{during}\n{picture}",
                instance.level.name
            )
            .trim_end(),
        )
    }
}

/// Where each of `events` takes the piece `who`, and by what step if it is one.
fn motions(events: &[Event], who: usize) -> impl Iterator<Item = (Value, Option<Value>)> {
    events.iter().filter_map(move |event| match *event {
        Event::Moved {
            piece, to, heading, ..
        } if piece == who => Some((to, heading)),
        _ => None,
    })
}

impl Instance {
    pub fn internal_error(&self, what: &str) -> Diagnostic {
        // A move that a limit cut short may go through when it is made again. That is no bug.
        if let Some(limit) = allowance::current().and_then(|allowance| allowance.passed()) {
            return limit.report().label(self.level.span, "in this level");
        }
        Diagnostic::new(Code::Internal, what)
            .label(self.level.span, "in this level")
            .help(
                "this is a bug in Daedal; please report it, and meanwhile try `--engine reference`",
            )
    }

    pub fn cost_overflow(&self) -> Diagnostic {
        Diagnostic::new(
            Code::Overflow,
            "the costs in this level grow too large to add up",
        )
        .label(self.level.span, "in this level")
        .help("scale the costs down, or rank fewer objectives")
    }
}
