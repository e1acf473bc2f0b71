//! Why a level cannot be solved: what of the goal is never met, where the pieces get to, and what stops them.

use super::Explored;
use super::diagnosis::Limits;
use super::goal_progress::{Part, Probes};
use super::sweep::{End, Sweep};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::rules::{NONE, Value};
use crate::model::state::Layout;
use crate::reference::{Instance, Reason};
use crate::search::Stop;
use crate::space::CompiledLevel;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::Arc;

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
    /// Looks at up to `most_states` of an unsolvable level, and gives that sweep too.
    pub(super) fn new(
        instance: &Arc<Instance>,
        most_states: usize,
        limits: &mut Limits,
    ) -> Result<(Self, Sweep), Diagnostic> {
        let program = CompiledLevel::general(instance)?;
        let probes = Probes::new(instance)?;
        let mut progress = probes.progress(&instance.rules);
        let mut reach = Reach::new(instance, program.layout());
        let sweep = Sweep::new(&program, most_states, limits, &mut |words| {
            progress.visit(words);
            reach.visit(words);
            ControlFlow::Continue(())
        });
        let stop = match sweep.end {
            End::Exhausted | End::Broken => None,
            End::Stopped(stop) => Some(stop),
            // Only the graph has the way to the error, which its report needs.
            End::Faulted => {
                let stop = Explored::new(limits.session, instance, usize::MAX)?.stop;
                Some(stop.ok_or_else(|| instance.internal_error("an error was met only once"))?)
            }
        };
        let mut found = Self {
            states: sweep.states,
            stop,
            parts: progress.parts,
            reach: reach.cells,
            blocks: Vec::new(),
        };
        found.rank(&sweep);
        Ok((found, sweep))
    }

    fn rank(&mut self, sweep: &Sweep) {
        let mut rules: FxHashMap<(Reason, Span), (usize, Vec<Value>)> = FxHashMap::default();
        for (refusal, count) in &sweep.refusals {
            let (times, cells) = rules.entry((refusal.reason, refusal.span)).or_default();
            *times += count;
            cells.extend(Some(refusal.cell).filter(|&cell| cell != NONE));
        }
        let is_unreached = |cell: &Value| {
            self.reach
                .iter()
                .chain([&sweep.entered])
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

/// Gathers the cells that each kind of piece covers, from packed states.
struct Reach<'a> {
    instance: &'a Instance,
    layout: &'a Layout,
    /// Each piece's code in the last state. Most pieces have not moved from one state to the next.
    latest: Vec<Option<u64>>,
    cells: Vec<FxHashSet<Value>>,
}

impl<'a> Reach<'a> {
    /// The layout must have a field for each slot.
    fn new(instance: &'a Instance, layout: &'a Layout) -> Self {
        Self {
            instance,
            layout,
            latest: vec![None; instance.pieces.len()],
            cells: vec![FxHashSet::default(); instance.rules.kinds.len()],
        }
    }

    fn visit(&mut self, words: &[u64]) {
        for (piece, latest) in self.latest.iter_mut().enumerate() {
            let variable = &self.layout.variables[piece];
            let code = variable.field.read(words);
            if latest.replace(code) == Some(code) {
                continue;
            }
            let cell = variable.domain.value(code);
            if cell != NONE {
                let kind = self.instance.pieces[piece].kind;
                self.cells[kind].extend(self.instance.footprint(piece, cell));
            }
        }
    }
}
