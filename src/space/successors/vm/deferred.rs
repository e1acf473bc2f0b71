//! A state that a program has deferred, worked out by the reference and written as the program
//! would have written it.

use super::Vm;
use super::routine::Job;
use crate::diagnostic::Span;
use crate::ir::{Trace, encode};
use crate::model::rules::{NONE, Type};
use crate::reference::{Event, Halt, Machine, Reason};
use crate::search::Fault;

#[derive(Default)]
pub(super) struct Records {
    pub values: Vec<i64>,
    pub refusals: Vec<(Reason, Span)>,
}

pub(super) fn records(vm: &Vm, job: Job, words: &[u64]) -> Result<Records, Fault> {
    let (mut machine, mut records) = (Machine::new(&vm.instance), Records::default());
    let mut state = vm.instance.start.clone();
    vm.layout.unpack_words(&vm.instance, words, &mut state);
    machine.load(&state);
    match job {
        Job::Score => records.values.extend(machine.score().map_err(|_| Fault)?),
        Job::Permit => match machine.check_never() {
            Ok(()) => records.values.push(1),
            Err(Halt::Blocked) => {}
            Err(_) => return Err(Fault),
        },
        Job::Moves(trace) => {
            for action in 0..vm.instance.actions.len() {
                records.add_turn(vm, &mut machine, (&state, action), trace)?;
            }
        }
    }
    Ok(records)
}

impl Records {
    fn add_turn(
        &mut self,
        vm: &Vm,
        machine: &mut Machine,
        (state, action): (&[i64], usize),
        trace: Trace,
    ) -> Result<(), Fault> {
        let (instance, board) = (&*vm.instance, vm.instance.board());
        let next = match machine.play(state, action).map_err(|_| Fault)? {
            Ok(next) => next,
            Err(refusal) if trace == Trace::Refusals => {
                let cell = encode(board, refusal.cell, Type::Cell);
                self.values
                    .extend([-1 - action as i64, self.refusals.len() as i64, cell, 0]);
                self.refusals.push((refusal.reason, refusal.span));
                return Ok(());
            }
            Err(_) => return Ok(()),
        };
        let mut words = vec![0; vm.layout.words()];
        vm.layout
            .pack_words(instance, &next, &mut words)
            .ok_or(Fault)?;
        self.values.push(action as i64);
        self.values
            .extend(vm.charged.iter().map(|&counter| machine.tally[counter]));
        self.values.extend(words.iter().map(|&word| word as i64));
        if trace == Trace::Nothing {
            return Ok(());
        }
        let mut events = Vec::new();
        for &event in &machine.events {
            match event {
                Event::Hook { tile } => events.push(-1 - tile as i64),
                Event::Moved { to: NONE, .. } => {}
                Event::Moved {
                    piece, from, to, ..
                } => {
                    let is_new = |&cell: &i64| !instance.covers(piece, from, cell);
                    let entered = instance.footprint(piece, to).filter(is_new);
                    events.extend(entered.map(|cell| encode(board, cell, Type::Cell)));
                }
            }
        }
        self.values.push(events.len() as i64);
        self.values.extend(events);
        Ok(())
    }
}
