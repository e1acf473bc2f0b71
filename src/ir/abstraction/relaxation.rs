//! The moves of each slot that the goal restricts, if all the rest could be whatever suits it.
//!
//! A robot that slides can then stop anywhere, as something may be in its way. Every real move is
//! one of these for each slot that it changes, and costs no less. Slots of pieces that are kept
//! sorted are relaxed together, so it does not matter which of them a piece is in.

use super::tracker::{Lost, Tracker};
use super::{Homes, MOST_VALUES, by_slots, possible_values};
use crate::ir::{Effort, decode, encode, tally};
use crate::model::rules::{NONE, Type};
use crate::model::state::{CostScale, Layout};
use crate::reference::Instance;
use crate::search::Cost;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// The values of a slot that the goal is tried with, to see whether it restricts that slot.
const SAMPLE: u64 = 8;

/// Some slots with one domain, and the moves of any one of them.
pub(crate) struct Relaxation {
    pub slots: Vec<usize>,
    /// The codes that they might come to have, and that a goal might give one.
    pub homes: Vec<u32>,
    pub arcs: Vec<RelaxedMove>,
}

/// A way in which an action might change the code of a slot.
#[derive(Clone, Copy)]
pub(crate) struct RelaxedMove {
    pub slot: u32,
    pub action: u32,
    pub from: u32,
    pub to: u32,
    /// The least that it adds to each objective.
    pub cost: Cost,
}

/// The moves that have been found from each slot and code. They serve any level with the same moves and
/// layout. Each level counts their work as its own, so it fares the same whichever found them.
#[derive(Clone, Default)]
pub(crate) struct KnownMoves(Arc<Mutex<FxHashMap<Origin, Arc<Departures>>>>);

/// A slot, and one of its codes.
type Origin = (usize, u32);

struct Departures {
    /// Nothing if the slot could then be one of many things.
    arcs: Option<Vec<RelaxedMove>>,
    work: u64,
}

/// A relaxation that is being explored from the start.
struct Exploration {
    found: Relaxation,
    is_reached: Vec<bool>,
    /// The codes whose moves are yet to be found.
    frontier: Vec<u32>,
}

/// Works out the relaxations of a level, a little at a time.
pub(crate) struct Relaxer<'a> {
    instance: &'a Arc<Instance>,
    layout: &'a Layout,
    costs: CostScale,
    types: Vec<Type>,
    moves: Tracker,
    known: KnownMoves,
    homes: Homes<'a>,
    /// The sets of slots that have not been looked at.
    unseen: Vec<Vec<usize>>,
    /// For each slot, the actions that may write it, among the first `surveyed`.
    writers: Vec<Vec<u32>>,
    surveyed: usize,
    exploring: Option<Exploration>,
    finished: Vec<Relaxation>,
}

impl<'a> Relaxer<'a> {
    /// `layout` has one variable for each slot.
    pub fn new(instance: &'a Arc<Instance>, layout: &'a Layout, known: KnownMoves) -> Self {
        let (types, slots) = (instance.slot_types(), possible_values(instance, layout));
        let mut unseen = alike_slots(instance);
        unseen.retain(|slots| {
            let domain = |&slot: &usize| &layout.variables[slot].domain;
            (2..=MOST_VALUES).contains(&domain(&slots[0]).size())
                && slots.iter().all(|slot| domain(slot) == domain(&slots[0]))
        });
        unseen.reverse();
        Self {
            instance,
            layout,
            costs: CostScale::new(instance),
            moves: Tracker::new(
                by_slots(instance, Effort::UNMETERED).one_move(false),
                &slots,
            ),
            known,
            homes: Homes::new(instance, layout),
            writers: vec![Vec::new(); types.len()],
            types,
            unseen,
            surveyed: 0,
            exploring: None,
            finished: Vec::new(),
        }
    }

    /// The work done so far, in instructions.
    pub fn work(&self) -> u64 {
        self.moves.work + self.homes.work()
    }

    /// Does a little more, and gives the relaxations once all are found. There may be none.
    pub fn advance(&mut self) -> Option<Vec<Relaxation>> {
        let Some(mut exploration) = self.exploring.take() else {
            let Some(slots) = self.unseen.pop() else {
                return Some(std::mem::take(&mut self.finished));
            };
            self.exploring = self.is_restricted(slots[0]).then(|| self.begin(slots));
            return None;
        };
        if self.surveyed < self.instance.actions.len() {
            self.exploring = Some(exploration);
            return self.survey_action().err().map(|Lost| Vec::new());
        }
        match exploration.frontier.pop() {
            Some(code) => {
                let explored = self.explore(&mut exploration, code);
                self.exploring = explored.ok().map(|()| exploration);
            }
            None => self.finished.push(exploration.found),
        }
        None
    }

    /// A slot's code, as the program writes it.
    fn number(&self, slot: usize, code: u64) -> i64 {
        let value = self.layout.variables[slot].domain.value(code);
        encode(self.instance.board(), value, self.types[slot])
    }

    fn code_at_start(&self, slot: usize) -> Option<u64> {
        let domain = &self.layout.variables[slot].domain;
        domain.code(self.instance.start[slot])
    }

    fn is_restricted(&mut self, slot: usize) -> bool {
        let domain = &self.layout.variables[slot].domain;
        let spread = (0..domain.size()).step_by(domain.size().div_ceil(SAMPLE) as usize);
        let spread = spread.filter(|&code| domain.value(code) != NONE);
        let mut sample = self.code_at_start(slot).into_iter().chain(spread);
        sample.any(|code| !self.homes.may_hold(slot, code))
    }

    fn begin(&self, slots: Vec<usize>) -> Exploration {
        let size = self.layout.variables[slots[0]].domain.size();
        let starts = slots.iter().filter_map(|&slot| self.code_at_start(slot));
        let starts: Vec<u64> = starts.collect();
        let mut exploration = Exploration {
            found: Relaxation {
                slots,
                homes: Vec::new(),
                arcs: Vec::new(),
            },
            is_reached: vec![false; size as usize],
            frontier: Vec::new(),
        };
        starts
            .into_iter()
            .for_each(|code| exploration.reach(code as u32));
        exploration
    }

    /// Notes which slots the next action may write.
    fn survey_action(&mut self) -> Result<(), Lost> {
        let action = self.surveyed as u32;
        self.surveyed += 1;
        self.moves.run(&[action.into()], None)?;
        for slot in self.moves.written.iter().cloned().flatten() {
            if self.writers[slot].last() != Some(&action) {
                self.writers[slot].push(action);
            }
        }
        Ok(())
    }

    /// Finds the moves from one code. It is lost if a slot could then be one of many things.
    fn explore(&mut self, exploration: &mut Exploration, from: u32) -> Result<(), Lost> {
        let slots = exploration.found.slots.clone();
        if slots
            .iter()
            .any(|&slot| self.homes.may_hold(slot, from.into()))
        {
            exploration.found.homes.push(from);
        }
        for slot in slots {
            let departures = self.departures(slot, from);
            for &arc in departures.arcs.as_ref().ok_or(Lost)? {
                exploration.reach(arc.to);
                exploration.found.arcs.push(arc);
            }
        }
        Ok(())
    }

    fn departures(&mut self, slot: usize, from: u32) -> Arc<Departures> {
        let KnownMoves(known) = self.known.clone();
        let known = || known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(departures) = known().get(&(slot, from)) {
            self.moves.work += departures.work;
            return Arc::clone(departures);
        }
        let before = self.moves.work;
        let departures = Arc::new(Departures {
            arcs: self.arcs_from(slot, from).ok(),
            work: self.moves.work - before,
        });
        known().insert((slot, from), Arc::clone(&departures));
        departures
    }

    fn arcs_from(&mut self, slot: usize, from: u32) -> Result<Vec<RelaxedMove>, Lost> {
        let (known, mut arcs) = (Some((slot, self.number(slot, from.into()))), Vec::new());
        for &action in &self.writers[slot] {
            for ending in self.moves.run(&[action.into()], known)? {
                let number = ending.tracked.number().ok_or(Lost)?;
                let value = decode(self.instance.board(), number, self.types[slot]);
                let to = self.layout.variables[slot].domain.code(value).ok_or(Lost)? as u32;
                if to == from {
                    continue;
                }
                let least: Vec<i64> = ending.output.iter().map(|known| known.low.max(0)).collect();
                arcs.push(RelaxedMove {
                    slot: slot as u32,
                    action,
                    from,
                    to,
                    cost: self.costs.pack(&tally(self.instance, &least)),
                });
            }
        }
        Ok(arcs)
    }
}

impl Exploration {
    fn reach(&mut self, code: u32) {
        if !std::mem::replace(&mut self.is_reached[code as usize], true) {
            self.frontier.push(code);
        }
    }
}

/// All the slots, in sets among which sorting may move a value.
fn alike_slots(instance: &Instance) -> Vec<Vec<usize>> {
    let mut sets: Vec<Vec<usize>> = (0..instance.start.len()).map(|slot| vec![slot]).collect();
    for group in &instance.groups {
        for member in &group[1..] {
            for (&first, &slot) in group[0].iter().zip(member) {
                sets[slot].clear();
                sets[first].push(slot);
            }
        }
    }
    sets.retain(|slots| !slots.is_empty());
    sets
}
