//! The reference evaluator's side of an audit.

use super::{Checked, Failure, require};
use crate::limits;
use crate::model::rules::Value;
use crate::model::state::CostScale;
use crate::reference::{Halt, Instance, Machine, State};
use crate::search::Cost;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Where each of some moves leads, and its cost.
pub(super) type Moves = Vec<(State, Cost)>;

pub(super) struct Reference<'a> {
    machine: Machine<'a>,
    costs: &'a CostScale,
    /// The moves and rounds of loops that it has made.
    pub work: u64,
}

impl<'a> Reference<'a> {
    pub fn new(instance: &'a Instance, costs: &'a CostScale) -> Self {
        Self {
            machine: Machine::new(instance),
            costs,
            work: 0,
        }
    }

    /// What [`Machine::score`] says; nothing if the rules are in error.
    pub fn score(&mut self, state: &[Value]) -> Option<Option<Value>> {
        self.machine.load(state);
        self.machine.score().ok()
    }

    /// The legal moves, with the pieces numbered as in `state`; nothing if the rules are in error.
    fn moves(&mut self, state: &[Value]) -> Option<Moves> {
        let machine = &mut self.machine;
        let mut moves = Vec::new();
        for action in 0..machine.instance.actions.len() {
            machine.load(state);
            match machine.turn(action) {
                Ok(()) => moves.push((machine.slots.clone(), self.costs.pack(&machine.tally))),
                Err(Halt::Blocked) => {}
                Err(_) => return None,
            }
            self.work += 1 + limits::FUEL - machine.fuel;
        }
        Some(moves)
    }

    fn canonical(&self, mut state: State) -> State {
        self.machine.instance.canonicalize(&mut state);
        state
    }

    /// The cheapest move to each state other than `from`, in order of the states.
    fn cheapest(&self, from: &[Value], mut moves: Moves) -> Moves {
        let instance = self.machine.instance;
        let from = self.canonical(from.to_vec());
        for (state, _) in &mut moves {
            instance.canonicalize(state);
        }
        moves.retain(|(state, _)| *state != from);
        moves.sort_unstable();
        moves.dedup_by(|later, earlier| later.0 == earlier.0);
        moves
    }

    /// Checks that `claimed` are the moves from `state`.
    pub fn check_moves(&mut self, state: &[Value], claimed: Moves) -> Checked {
        let hidden = Failure::Disagreement("the compiled moves hide an error in the rules");
        let moves = self.moves(state).ok_or(hidden)?;
        let is_same = self.cheapest(state, moves) == self.cheapest(state, claimed);
        require(is_same, "the compiled moves differ from the rules")
    }

    /// Checks that `claimed` has every macro move of the walker in `slot`, at no greater cost:
    /// each walk to a move that changes something else, and each walk to a goal.
    ///
    /// Among other walkers, it answers only for the moves in which it takes part, and the goal does
    /// not depend on where it stops.
    pub fn check_walks(
        &mut self,
        state: &[Value],
        slot: usize,
        is_alone: bool,
        claimed: Moves,
    ) -> Checked {
        let mut ends = Moves::new();
        let mut visited = FxHashSet::default();
        let mut open = BinaryHeap::from([Reverse((0, state[slot]))]);
        let mut here = state.to_vec();
        while let Some(Reverse((cost, place))) = open.pop() {
            if !visited.insert(place) {
                continue;
            }
            here[slot] = place;
            // A walk also ends where the rules are in error, for the search to meet that.
            let is_open = self.score(&here) == Some(None);
            let Some(moves) = is_open.then(|| self.moves(&here)).flatten() else {
                ends.extend(is_alone.then(|| (here.clone(), cost)));
                continue;
            };
            for (next, step) in moves {
                let total = Cost::saturating_add(cost, step);
                let mut back = next.clone();
                back[slot] = place;
                if self.canonical(back) == self.canonical(here.clone()) {
                    open.push(Reverse((total, next[slot])));
                } else if is_alone || next[slot] != place {
                    ends.push((next, total));
                }
            }
        }
        let claimed = self.cheapest(state, claimed);
        let is_claimed = |(end, cost): &(State, Cost)| {
            let found = claimed.binary_search_by(|(other, _)| other.cmp(end));
            found.is_ok_and(|index| claimed[index].1 <= *cost)
        };
        let is_complete = self.cheapest(state, ends).iter().all(is_claimed);
        require(is_complete, "the macro moves leave out a walk")
    }
}
