//! The VM against the reference: every edge, event, refusal and error, in each form of its programs.

use super::{
    Blame, Tally, bodies, crowds, freeform, instance, operators, random, rows, seeds, small_boards,
};
use crate::ir::Trace;
use crate::model::rules::NONE;
use crate::model::state::{CostScale, Packed, with_width};
use crate::reference::{self, Halt, Instance, Machine, Refusal, State};
use crate::search::Cost;
use crate::space::successors::{Event, Tier, Vm};
use std::sync::Arc;

/// What becomes of each action in one state; nothing if the rules are in error there.
type Turns = Option<Vec<Result<(usize, State, Cost, Vec<Event>), Refusal>>>;

/// Machine code is slow to make in a debug build, so there only every so many levels get it.
const NATIVE_EVERY: u64 = if cfg!(debug_assertions) { 32 } else { 4 };
/// The states of one level that are compared, and the loop turns that they may take in all.
const MOST_STATES: usize = 40;
const MOST_TURNS: u64 = 1 << 18;
/// The runs that one form may leave to the reference in one level. Each first uses up its fuel.
const MOST_DEFERRED: u64 = 3;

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
    let mut targets = Vec::new();
    let ran = processor.targets(&[packed], &mut targets);
    let found = ran.ok().map(|()| targets.into_iter().map(unpack).collect());
    let next_states = |turns: Vec<Result<(_, State, _, _), _>>| -> Vec<State> {
        let states = turns.into_iter().flatten().map(|turn| turn.1);
        states.filter(|next| next != state).collect()
    };
    assert_eq!(found, truth.clone().map(next_states), "{tier:?}: {state:?}");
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

/// Compares some states of a level, picked by a random walk so that not all are near its start.
fn assert_agreement(instance: &Arc<Instance>, seed: u64, count: &mut dyn FnMut(&str)) {
    let mut tiers = vec![Tier::Quick, Tier::Full];
    tiers.extend((seed % NATIVE_EVERY == 1).then_some(Tier::Native));
    let pinned = |tier: Tier| {
        let mut vm = Vm::new(instance).unwrap();
        vm.pin(tier);
        (tier, vm)
    };
    let vms: Vec<(Tier, Vm)> = tiers.into_iter().map(pinned).collect();
    let (mut machine, mut rng) = (Machine::new(instance), fastrand::Rng::with_seed(seed));
    let (mut found, mut compared) = (vec![instance.start.clone()], 0);
    while compared < found.len().min(MOST_STATES)
        && vms.iter().all(|(_, vm)| vm.deferred() < MOST_DEFERRED)
    {
        let next = rng.usize(compared.max(found.len().saturating_sub(8))..found.len());
        found.swap(compared, next);
        let state = &found[compared].clone();
        let truth = by_reference(&mut machine, state);
        if crate::limits::FUEL - machine.fuel > MOST_TURNS {
            return count("long moves");
        }
        for (tier, vm) in &vms {
            let deferred = vm.deferred();
            with_width!(vm.layout.words(), W => assert_state::<W>(vm, *tier, &mut machine, state, &truth));
            // Only the reference can tell that a loop is endless. A sound state needs no help.
            if truth.is_some() && vm.deferred() > deferred {
                count("deferred");
                // One run's fuel is for all its moves, which with more pieces can rightly use it up.
                if instance.pieces.len() < 32 {
                    count("deferred with few pieces");
                }
            }
        }
        count(if truth.is_some() {
            "sound states"
        } else {
            "faulty states"
        });
        for turn in truth.into_iter().flatten() {
            count(if turn.is_ok() { "edges" } else { "refusals" });
            found.extend(
                turn.ok()
                    .map(|(_, next, ..)| next)
                    .filter(|next| !found.contains(next)),
            );
        }
        compared += 1;
    }
    if vms.iter().any(|(_, vm)| vm.is_native()) {
        count("native code");
    }
    let listing = vms[1].1.listing(Tier::Full, Trace::Nothing);
    listing
        .lines()
        .map_while(|line| line.strip_prefix("; "))
        .for_each(count);
}

fn assert_agreement_on(puzzle: fn(u64) -> String, levels: u64) -> Tally {
    let mut tally = Tally::new();
    let mut count = |what: &str| *tally.entry(what.into()).or_default() += 1;
    for seed in 0..levels {
        let text = puzzle(seed);
        let _blame = Blame(&text);
        if let Some(instance) = instance(&text) {
            count("levels");
            assert_agreement(&instance, seed, &mut count);
        }
    }
    println!("{tally:?}");
    let times = |what: &str| tally.get(what).copied().unwrap_or(0);
    for what in ["faulty states", "edges", "refusals"] {
        assert!(times(what) > 0, "no case of {what}: {tally:?}");
    }
    assert!(
        times("deferred") * 20 < times("sound states"),
        "too much was deferred: {tally:?}"
    );
    if cfg!(all(
        feature = "native",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )) {
        assert!(times("native code") > 0, "no machine code was made");
    }
    tally
}

#[test]
fn the_vm_agrees_with_the_reference_on_every_operator() {
    assert_agreement_on(operators::puzzle, seeds(500).end / 3);
}

#[test]
fn the_vm_agrees_with_the_reference_on_freeform_rules() {
    assert_agreement_on(freeform::puzzle, seeds(500).end / 3);
}

#[test]
fn the_vm_agrees_with_the_reference_on_usual_rules() {
    assert_agreement_on(random::puzzle, seeds(500).end / 3);
}

fn assert_taken(tally: &Tally, shortcuts: &[&str]) {
    for &shortcut in shortcuts {
        assert!(
            tally.get(shortcut) >= Some(&5),
            "hardly ever {shortcut}: {tally:?}"
        );
    }
}

#[test]
fn the_vm_agrees_with_the_reference_on_crowds_of_pieces() {
    let tally = assert_agreement_on(crowds::puzzle, seeds(500).end / 5);
    assert_taken(
        &tally,
        &[
            "looks up pieces in any order",
            "looks up pieces in order",
            "skips idle pieces",
            "tests moves together",
            "redraws the map",
        ],
    );
    assert!(!tally.contains_key("deferred with few pieces"), "{tally:?}");
}

#[test]
fn the_vm_agrees_with_the_reference_on_rows_and_lists() {
    let tally = assert_agreement_on(rows::puzzle, seeds(500).end / 4);
    assert_taken(
        &tally,
        &["copies a loop for each length", "skips what is done"],
    );
}

#[test]
fn the_vm_agrees_with_the_reference_on_small_boards() {
    let tally = assert_agreement_on(small_boards::puzzle, seeds(500).end * 2 / 3);
    assert_taken(
        &tally,
        &[
            "keeps a bitboard",
            "tests whole words",
            "skips idle loops",
            "skips the last round",
            "sorts like pieces",
        ],
    );
}

#[test]
fn the_vm_agrees_with_the_reference_on_bodies() {
    let tally = assert_agreement_on(bodies::puzzle, seeds(500).end / 8);
    assert_taken(&tally, &["keeps lists in registers", "tests whole words"]);
}

#[test]
fn levels_that_differ_only_in_their_tables_keep_their_moves_in_machine_code() {
    let rules = "tile wall '#' solid\ntile floor '.'\npiece hero '@' on floor\n\
                 move walk(d: direction) { step hero d }\ngoal hero.x == 2\nlevel";
    for rows in ["@#.\n...", "@..\n#..", "@..\n.#."] {
        let instance = instance(&format!("{rules} \"\"\"\n{rows}\n\"\"\"")).unwrap();
        assert_agreement(&instance, 1, &mut |_| {});
    }
}

#[test]
fn a_sum_that_has_one_value_unless_it_overflows_is_still_checked() {
    let text =
        "var n: 0..3\nmove up when 9223372036854775807 + n > 5 { n += 1 }\ngoal n == 3\nlevel";
    let mut faulty = 0;
    assert_agreement(&instance(text).unwrap(), 1, &mut |what| {
        faulty += usize::from(what == "faulty states")
    });
    assert_eq!(faulty, 1);
}

#[test]
fn a_value_that_is_returned_from_a_loop_is_kept() {
    let text = "var n: 0..9\n\
                def ahead {\n for i in 1..3 { if (n + i) % 3 == 0 { return n + i } }\n return 0\n}\n\
                move up when n < 7 { n = ahead }\nmove more when n < 9 { n += 1 }\ngoal n == 9\nlevel";
    assert_agreement(&instance(text).unwrap(), 1, &mut |_| {});
}

#[test]
fn a_variable_that_only_start_writes_takes_no_bits() {
    let text = "var far: 0..1000\nflag lit\nstart { far = 700 }\n\
                move flip when far == 700 { lit = true }\ngoal lit\nlevel";
    assert_eq!(Vm::new(&instance(text).unwrap()).unwrap().layout.bits, 1);
}

#[test]
fn a_fixed_definition_leaves_no_code() {
    let listing = |limit: &str| {
        let text = format!(
            "grid 40 by 40\ntile floor\nvar n: 0..999\ndef edge = count c in cell: c.x == 0\n\
             move up when n < {limit} {{ n += 1 }}\ngoal n == 40\nlevel"
        );
        Vm::new(&instance(&text).unwrap())
            .unwrap()
            .listing(Tier::Full, Trace::Nothing)
    };
    assert_eq!(
        listing("edge").lines().count(),
        listing("40").lines().count()
    );
}

#[test]
fn a_value_outside_its_domain_is_not_packed() {
    let instance = instance("var n: 1..3\nmove up { n = 2 }\ngoal n == 2\nlevel").unwrap();
    let layout = Vm::new(&instance).unwrap().layout;
    assert_eq!(layout.pack::<1>(&instance, &[3]), Some(Packed([2])));
    assert_eq!(layout.pack::<1>(&instance, &[4]), None);
}

#[test]
fn a_while_does_not_keep_later_loops_from_being_unrolled() {
    let length = |turns: u32| {
        let text = format!(
            "var n: 0..9\nvar lamp[0..7]: bool\ngoal n == 9\n\
             move up {{ while any i in 0..7: lamp[i] {{ n += 1 }}; for i in 0..{turns} {{ lamp[i] = n == i }} }}\nlevel"
        );
        let vm = Vm::new(&instance(&text).unwrap()).unwrap();
        vm.listing(Tier::Full, Trace::Nothing).lines().count()
    };
    assert!(length(7) > length(3));
}
