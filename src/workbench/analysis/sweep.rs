//! A breadth-first pass over a level's states on the VM, which notes what refuses moves.
//!
//! It stores the packed states and no edges, so it goes much further than [`Explored`](super::Explored).

use crate::allowance;
use crate::ir::Trace;
use crate::model::rules::Value;
use crate::model::state::with_width;
use crate::reference::{Instance, Refusal};
use crate::search::{Progress, Stop, Table, Watch};
use crate::space::successors::{Event, Turn};
use crate::space::{CompiledLevel, StateGraph};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::ControlFlow;

/// The most states that are looked at, where each has few moves to try.
const MOST_STATES: usize = 5_000_000;
/// The most moves that are tried, unless that would leave fewer than [`FEWEST_STATES`].
const MOST_MOVES: usize = 400_000_000;
const FEWEST_STATES: usize = 10_000;
/// A move counts once for every so many values in the state.
const SLOTS_PER_MOVE: usize = 64;
/// Moves tried between two looks at the limits.
const BATCH: usize = 1 << 11;
/// The memory for each refusal and each entered cell, with what is later derived from them.
const BYTES_PER_NOTE: usize = 192;

/// What was seen of the states nearest the start.
pub(super) struct Sweep {
    /// How many states were looked at. The start always is.
    pub states: usize,
    pub end: End,
    /// How many moves each rule refused, at each cell.
    pub refusals: FxHashMap<Refusal, usize>,
    /// The cells that some legal move takes a piece onto, if only in passing.
    pub entered: FxHashSet<Value>,
}

/// Why a sweep went no further.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    /// Play can reach no other state.
    Exhausted,
    /// The visitor had seen enough.
    Broken,
    /// The rules are in error in the last state.
    Faulted,
    /// With [`Stop::Budget`], there are more states than it was allowed.
    Stopped(Stop),
}

/// Is shown the words of each state, before its moves are tried.
pub(super) type Visitor<'a> = &'a mut dyn FnMut(&[u64]) -> ControlFlow<()>;

/// How many states of a level can be looked at in some seconds. A solver may prove in a moment
/// what has far too many to look through.
pub(super) fn affordable_states(instance: &Instance) -> usize {
    let moves = instance.actions.len() * instance.start.len().div_ceil(SLOTS_PER_MOVE);
    (MOST_MOVES / moves.max(1)).clamp(FEWEST_STATES, MOST_STATES)
}

impl Sweep {
    /// Looks at up to `most_states`. The program must be a general one.
    pub fn new(
        program: &CompiledLevel,
        most_states: usize,
        watch: &mut dyn Watch,
        visit: Visitor,
    ) -> Self {
        let mut sweep = Self {
            states: 0,
            end: End::Exhausted,
            refusals: FxHashMap::default(),
            entered: FxHashSet::default(),
        };
        let end = with_width!(program.layout().words(), W => {
            sweep.run(StateGraph::<W>(program), most_states, watch, visit)
        });
        // A limit that cuts one long move short looks like an error in the rules.
        let passed = allowance::current().and_then(|allowance| allowance.passed());
        sweep.end = passed.map_or(end, |limit| End::Stopped(limit.into()));
        sweep
    }

    fn run<const W: usize>(
        &mut self,
        graph: StateGraph<W>,
        most_states: usize,
        watch: &mut dyn Watch,
        visit: Visitor,
    ) -> End {
        let program = graph.0;
        let mut processor = program.vm.processor();
        let batch = (BATCH / program.instance.actions.len().max(1)).max(1);
        let mut table = Table::new();
        let mut targets = Vec::new();
        let mut has_more = false;
        table.insert(graph.start());
        loop {
            for state in table.nodes[self.states..].iter().take(batch) {
                self.states += 1;
                if visit(&state.0).is_break() {
                    return End::Broken;
                }
                let note = |turn: Result<Turn<W>, Refusal>| match turn {
                    Ok(turn) => {
                        self.note_entered(&turn);
                        table.warm(&turn.target);
                        targets.push(turn.target);
                    }
                    Err(refusal) => *self.refusals.entry(refusal).or_default() += 1,
                };
                if processor.each_turn(state, Trace::Refusals, note).is_err() {
                    return End::Faulted;
                }
            }
            for target in targets.drain(..) {
                if table.nodes.len() < most_states {
                    table.insert(target);
                } else if !has_more {
                    has_more = table.find(&target).is_none();
                }
            }
            if self.states == table.nodes.len() {
                return match has_more {
                    true => End::Stopped(Stop::Budget),
                    false => End::Exhausted,
                };
            }
            let notes = self.refusals.len() + self.entered.len();
            // A list that grows is copied, and the process then holds it twice.
            let copy = size_of_val(&table.nodes[..]);
            let progress = Progress {
                expanded: self.states as u64,
                stored: table.nodes.len() as u64,
                bytes: table.bytes() + copy + program.bytes() + notes * BYTES_PER_NOTE,
                ..Progress::default()
            };
            if let Err(stop) = watch.check(&progress) {
                return End::Stopped(stop);
            }
        }
    }

    fn note_entered<const W: usize>(&mut self, turn: &Turn<W>) {
        for event in turn.events() {
            if let Event::Entered(cell) = event {
                self.entered.insert(cell);
            }
        }
    }
}
