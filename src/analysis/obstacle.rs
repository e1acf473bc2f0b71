//! Why a level cannot be solved: what of the goal is never met, where the pieces get to, and what stops them.

use super::Explored;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::Trace;
use crate::reference::{Instance, Machine, Reason, Refusal};
use crate::rules::{Expr, Fold, NONE, Op, Value};
use crate::search::{Progress, Stop, Watch};
use crate::solve::Session;
use crate::state::{Packed, with_width};
use crate::successors::{Event, Processor, Turn};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::sync::Arc;

/// A solver may prove in a moment what has far too many states to look through.
const MOST_STATES: usize = 250_000;

pub(crate) struct Obstacles {
    /// The states that were looked at.
    pub states: usize,
    /// Why that is not all of them.
    pub stop: Option<Stop>,
    /// The parts of the goal, in order.
    pub parts: Vec<Part>,
    /// For each kind of piece, the cells that one of them covers between moves.
    pub reach: Vec<FxHashSet<Value>>,
    /// The most telling first.
    pub blocks: Vec<Obstruction>,
    /// The cells that some legal move takes a piece onto, if only in passing.
    entered: FxHashSet<Value>,
}

/// One of the conditions that `and` joins in the goal.
pub(crate) struct Part {
    pub span: Span,
    pub is_ever_met: bool,
    /// For an `all`: the most members that pass at once, and how many there are then.
    pub nearest: Option<(usize, usize)>,
}

/// A rule that refuses moves.
pub(crate) struct Obstruction {
    pub reason: Reason,
    pub span: Span,
    pub times: usize,
    /// The cells at which it refuses, in reading order; only those that no piece ever gets to, if there are any.
    pub cells: Vec<Value>,
    /// Whether it keeps every piece out of a cell that is not solid.
    pub seals: bool,
}

impl Obstacles {
    pub fn new(session: &Session, instance: &Arc<Instance>) -> Result<Self, Diagnostic> {
        let (explored, rules) = (
            Explored::new(session, instance, MOST_STATES)?,
            &instance.rules,
        );
        let part = |part: &Expr| Part {
            span: part.span,
            is_ever_met: false,
            nearest: None,
        };
        let mut found = Self {
            states: 0,
            stop: explored.stop,
            parts: rules.goal.iter().map(part).collect(),
            reach: vec![FxHashSet::default(); rules.kinds.len()],
            blocks: Vec::new(),
            entered: FxHashSet::default(),
        };
        let (mut machine, mut refusals) = (Machine::new(instance), FxHashMap::default());
        let mut processor = explored.vm.processor();
        let mut monitor = session.monitor(&instance.level.name);
        for node in explored.graph.node_indices().take(explored.expanded.max(1)) {
            found.visit(&mut machine, &explored.state(node));
            let words = explored.words_of(node);
            with_width!(words.len(), W => found.try_moves::<W>(&mut processor, words, &mut refusals));
            if let Err(stop) = monitor.check(&Progress::default())
                && found.states < explored.expanded
            {
                found.stop = Some(stop);
                break;
            }
        }
        found.rank(refusals);
        Ok(found)
    }

    fn visit(&mut self, machine: &mut Machine, state: &[Value]) {
        let instance = machine.instance;
        self.states += 1;
        machine.load(state);
        for (part, condition) in self
            .parts
            .iter_mut()
            .zip(&instance.rules.goal)
            .filter(|(part, _)| !part.is_ever_met)
        {
            // A part may have no value unless those before it hold, and is then not met.
            part.is_ever_met = machine.evaluate(condition).is_ok_and(|value| value != 0);
            part.nearest = part.nearest.max(passing(machine, condition));
        }
        for (index, piece) in instance
            .pieces
            .iter()
            .enumerate()
            .filter(|&(index, _)| state[index] != NONE)
        {
            self.reach[piece.kind].extend(instance.footprint(index, state[index]));
        }
    }

    /// Notes where the moves from a state take pieces, and why the others are refused.
    fn try_moves<const W: usize>(
        &mut self,
        processor: &mut Processor,
        words: &[u64],
        refusals: &mut FxHashMap<Refusal, usize>,
    ) {
        let note = |turn: Result<Turn<W>, Refusal>| match turn {
            Ok(turn) => self
                .entered
                .extend(turn.events().filter_map(|event| match event {
                    Event::Entered(cell) => Some(cell),
                    Event::Hook { .. } => None,
                })),
            Err(refusal) => *refusals.entry(refusal).or_default() += 1,
        };
        // The rules are in error in no state that has been expanded.
        let _ = processor.each_turn(&Packed::from_words(words), Trace::Refusals, note);
    }

    fn rank(&mut self, refusals: FxHashMap<Refusal, usize>) {
        let mut rules: FxHashMap<(Reason, Span), (usize, Vec<Value>)> = FxHashMap::default();
        for (refusal, count) in refusals {
            let (times, cells) = rules.entry((refusal.reason, refusal.span)).or_default();
            *times += count;
            cells.extend(Some(refusal.cell).filter(|&cell| cell != NONE));
        }
        let is_unreached = |cell: &Value| {
            self.reach
                .iter()
                .chain([&self.entered])
                .all(|cells| !cells.contains(cell))
        };
        for ((reason, span), (times, mut cells)) in rules {
            let seals = reason == Reason::Require && cells.iter().any(is_unreached);
            cells.retain(|cell| !seals || is_unreached(cell));
            cells.sort_unstable();
            self.blocks.push(Obstruction {
                reason,
                span,
                times,
                cells,
                seals,
            });
        }
        // Walls and edges stop moves in every level, so they say least about this one.
        let interest = |block: &Obstruction| match block.reason {
            Reason::Require if block.seals => (0, 0),
            Reason::Require => (1, 0),
            Reason::Never => (1, 1),
            Reason::Guard => (1, 2),
            Reason::Swap => (2, 0),
            Reason::Occupied { kind } => (2, 1 + kind),
            Reason::Solid { tile } => (2, (1 << 20) + tile),
            Reason::Edge => (3, 0),
            Reason::Absent => (4, 0),
        };
        self.blocks.sort_by_key(|block| {
            (
                interest(block).0,
                Reverse(block.times),
                block.span,
                interest(block).1,
            )
        });
        let enough = self
            .blocks
            .first()
            .map_or(0, |first| [1, 2, 2, 3, 4][interest(first).0]);
        self.blocks.retain(|block| interest(block).0 <= enough);
    }
}

/// For an `all` over one set: how many of its members pass in the loaded state, and how many there are.
fn passing(machine: &mut Machine, condition: &Expr) -> Option<(usize, usize)> {
    let Op::Fold(Fold::All, binders, body) = &condition.op else {
        return None;
    };
    let [(local, set)] = &binders.bound[..] else {
        return None;
    };
    let (mut passed, mut count) = (0, 0);
    for member in machine.members(set).ok()? {
        machine.bind(*local, member);
        if binders
            .filter
            .as_ref()
            .map_or(Ok(1), |filter| machine.evaluate(filter))
            .ok()?
            != 0
        {
            count += 1;
            passed += usize::from(machine.evaluate(body).ok()? != 0);
        }
    }
    Some((passed, count))
}
