//! A level's whole graph by the reference evaluator, which the fast paths are compared with.

use crate::ir::abstraction::top_score;
use crate::model::rules::Value;
use crate::model::state::Layout;
use crate::reference::engine::{self, Finding};
use crate::reference::{Instance, Machine, Replay, State};
use crate::search::Cost;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Levels with more states than this, or whose loops take more turns in all, are passed over.
const MOST_STATES: usize = 4000;
const MOST_TURNS: u64 = 1 << 20;

/// What the reference evaluator says of one state: its score, and each move that changes it.
/// `None` stands for an error.
pub struct Truth {
    pub score: Option<Option<Value>>,
    pub moves: Option<Vec<(usize, State, Cost)>>,
}

/// The whole graph, as the reference evaluator has it.
pub struct Oracle {
    pub states: FxHashMap<State, Truth>,
    /// The true cost to a goal, for the states that have one.
    pub distances: FxHashMap<State, Cost>,
    /// The reference engine's best score and cost; `None` if it gives an error.
    pub optimum: Option<Option<(Value, Cost)>>,
}

impl Oracle {
    pub fn new(instance: &Arc<Instance>) -> Option<Self> {
        let (costs, mut machine) = (
            crate::model::state::CostScale::new(instance),
            Machine::new(instance),
        );
        let (mut states, mut pending) = (FxHashMap::default(), vec![instance.start.clone()]);
        let mut turns = 0;
        while let Some(state) = pending.pop() {
            if states.contains_key(&state) {
                continue;
            } else if states.len() == MOST_STATES || turns > MOST_TURNS {
                return None;
            }
            machine.load(&state);
            let score = machine.score().ok();
            let mut play = |action| {
                let played = machine.play(&state, action);
                turns += crate::limits::FUEL - machine.fuel;
                Some(
                    played
                        .ok()?
                        .ok()
                        .map(|next| (action, next, costs.pack(&machine.tally))),
                )
            };
            let moves: Option<Vec<_>> = (0..instance.actions.len()).map(&mut play).collect();
            let moves = moves.map(|moves| {
                moves
                    .into_iter()
                    .flatten()
                    .filter(|(_, next, _)| *next != state)
                    .collect::<Vec<_>>()
            });
            pending.extend(moves.iter().flatten().map(|(_, next, _)| next.clone()));
            states.insert(state, Truth { score, moves });
        }
        if turns > MOST_TURNS {
            return None;
        }
        // Bellman and Ford's method, for its plainness.
        let goals = states
            .iter()
            .filter(|(_, truth)| matches!(truth.score, Some(Some(_))));
        let mut distances: FxHashMap<State, Cost> =
            goals.map(|(state, _)| (state.clone(), 0)).collect();
        let mut improve = |(state, truth): (&State, &Truth)| {
            let best = truth
                .moves
                .iter()
                .flatten()
                .filter_map(|(_, next, cost)| Some(distances.get(next)? + cost))
                .min();
            best.filter(|best| distances.get(state).is_none_or(|known| best < known))
                .map(|best| distances.insert(state.clone(), best))
        };
        while states.iter().filter_map(&mut improve).count() > 0 {}
        let optimum = match engine::solve(
            instance,
            top_score(instance, &Layout::of_slots(instance)),
            |_, _| Ok::<(), ()>(()),
        )
        .0
        {
            Finding::Best(actions) => Some(Some(result_of(instance, actions.len(), |turn, _| {
                actions[turn]
            }))),
            Finding::NoSolution => Some(None),
            _ => None,
        };
        Some(Self {
            states,
            distances,
            optimum,
        })
    }

    /// Whether the rules are in error in any state, even one beyond a goal.
    pub fn has_faults(&self) -> bool {
        self.states
            .values()
            .any(|truth| truth.score.is_none() || truth.moves.is_none())
    }
}

/// The score and the cost of some moves, which must be legal and must win.
pub fn result_of(
    instance: &Instance,
    length: usize,
    action: impl Fn(usize, &[Value]) -> usize,
) -> (Value, Cost) {
    let (mut replay, mut machine) = (Replay::new(instance), Machine::new(instance));
    for turn in 0..length {
        let action = action(turn, &replay.end);
        replay.push(&mut machine, action).unwrap().unwrap();
    }
    assert!(replay.wins(&mut machine).unwrap());
    (
        replay.optimum,
        crate::model::state::CostScale::new(instance).pack(&replay.totals),
    )
}
