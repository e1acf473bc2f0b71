//! The VM against the reference: every edge, event, refusal and error, in each form of its programs.

use crate::ir::Trace;
use crate::reference::{self, Halt, Instance, Machine, Refusal, State};
use crate::rules::NONE;
use crate::search::Cost;
use crate::state::{CostScale, Packed, with_width};
use crate::successors::{Event, Tier, Vm};
use std::sync::Arc;

/// What becomes of each action in one state; nothing if the rules are in error there.
type Turns = Option<Vec<Result<(usize, State, Cost, Vec<Event>), Refusal>>>;

/// Machine code is slow to make in a debug build, so only every so many levels get it.
const NATIVE_EVERY: usize = if cfg!(debug_assertions) { 16 } else { 1 };

fn by_reference(machine: &mut Machine, state: &State) -> Turns {
    let instance = machine.instance;
    let costs = CostScale::new(instance);
    let mut turns = Vec::new();
    for action in 0..instance.actions.len() {
        let played = machine.play(state, action).ok()?;
        let mut events = Vec::new();
        for &event in &machine.events {
            match event {
                reference::Event::Hook { tile } => events.push(Event::Hook { tile }),
                reference::Event::Moved { to: NONE, .. } => {}
                reference::Event::Moved {
                    piece, from, to, ..
                } => {
                    let cells = instance.footprint(piece, to);
                    events.extend(
                        cells
                            .filter(|&cell| !instance.covers(piece, from, cell))
                            .map(Event::Entered),
                    );
                }
            }
        }
        turns.push(played.map(|next| (action, next, costs.pack(&machine.tally), events)));
    }
    Some(turns)
}

fn assert_state<const W: usize>(
    vm: &Vm,
    tier: Tier,
    machine: &mut Machine,
    state: &State,
    truth: &Turns,
) {
    let instance = machine.instance;
    let (packed, mut processor) = (
        vm.layout.pack::<W>(instance, state).unwrap(),
        vm.processor(),
    );
    let unpack = |packed: Packed<W>| {
        let mut state = instance.start.clone();
        vm.layout.unpack(instance, &packed, &mut state);
        state
    };
    for trace in [Trace::Nothing, Trace::Events, Trace::Refusals] {
        let mut turns = Vec::new();
        let ran = match trace {
            Trace::Nothing => processor.each_move(&packed, |target, cost, action| {
                turns.push(Ok((action as usize, unpack(target), cost, Vec::new())));
            }),
            _ => processor.each_turn(&packed, trace, |turn| {
                turns.push(turn.map(|turn| {
                    (
                        turn.action,
                        unpack(turn.target),
                        turn.cost,
                        turn.events().collect(),
                    )
                }));
            }),
        };
        let mut expected = truth.clone();
        if let Some(expected) = &mut expected {
            expected.retain(|turn| turn.is_ok() || trace == Trace::Refusals);
            let events = expected
                .iter_mut()
                .flatten()
                .filter(|_| trace == Trace::Nothing);
            events.for_each(|(.., events)| events.clear());
        }
        let found = ran.ok().map(|()| turns);
        assert_eq!(
            found,
            expected,
            "{tier:?}, {trace:?}, from {state:?}\n{}",
            vm.listing(tier, trace)
        );
    }
    machine.load(state);
    assert_eq!(
        processor.score(&packed.0).ok(),
        machine.score().ok(),
        "{tier:?}: the score of {state:?}"
    );
    machine.load(state);
    let is_allowed = match machine.check_never() {
        Ok(()) => Some(true),
        Err(halt) => (halt == Halt::Blocked).then_some(false),
    };
    assert_eq!(
        processor.allows(&packed.0).ok(),
        is_allowed,
        "{tier:?}: `never` in {state:?}"
    );
}

/// `count` is told which forms were tried, and whether any state was left to the reference.
pub fn assert_agreement<'s>(
    instance: &Arc<Instance>,
    states: impl ExactSizeIterator<Item = &'s State>,
    count: &mut dyn FnMut(&str),
) {
    let mut tiers = vec![Tier::Quick, Tier::Full];
    tiers.extend(
        (states.len() + instance.actions.len())
            .is_multiple_of(NATIVE_EVERY)
            .then_some(Tier::Native),
    );
    let pinned = |tier: Tier| {
        let mut vm = Vm::new(instance).unwrap();
        vm.pin(tier);
        (tier, vm)
    };
    let vms: Vec<(Tier, Vm)> = tiers.into_iter().map(pinned).collect();
    let mut machine = Machine::new(instance);
    for state in states {
        let truth = by_reference(&mut machine, state);
        for (tier, vm) in &vms {
            let deferred = vm.deferred();
            with_width!(vm.layout.words(), W => assert_state::<W>(vm, *tier, &mut machine, state, &truth));
            // Only the reference can tell that a loop is endless. A sound state needs no help.
            if truth.is_some() && vm.deferred() > deferred {
                count("deferred states");
            }
        }
        count("states on the VM");
    }
    if vms.iter().any(|(_, vm)| vm.is_native()) {
        count("native code");
    }
}
