//! Everything that a state graph needs, whatever the width of its states.

use crate::diagnostic::Diagnostic;
use crate::ground::{self, Failure, Form, Formula, Grounded, Mode, Task};
use crate::reference::{Instance, State};
use crate::rules::{NONE, Value};
use crate::search::Watch;
use crate::state::{CostScale, Layout, slot_layout, with_width};
use crate::successors::{Local, MacroMoves, StateTest, Tables, macro_moves};
use std::sync::{Arc, atomic::AtomicBool};

/// A level's moves as tables. Levels that differ only in their starts and goals can share one.
pub(crate) struct Compiled {
    pub(super) grounded: Grounded,
    pub(super) tables: Tables,
    /// If `never` was deferred: a test that it allows a state, and whether the evaluator must be asked too.
    pub(super) permit: Option<(StateTest, bool)>,
}

impl Compiled {
    /// Compiles for every state that can follow one of `starts`, with at most `budget` work.
    pub fn new(
        instance: &Instance,
        starts: &[State],
        form: Form,
        budget: usize,
        watch: &mut dyn Watch,
    ) -> Result<Self, Failure> {
        let grounded = ground::ground(instance, starts, form, budget, watch)?;
        let permitted = form
            .defers_never
            .then(|| grounded.formula(instance, &instance.rules.never, false, watch));
        let permit = permitted.map(|formula| {
            (
                StateTest::new(&grounded.task.layout, &formula),
                formula.is_partial,
            )
        });
        Ok(Self {
            tables: Tables::new(&grounded.task),
            permit,
            grounded,
        })
    }

    pub fn task(&self) -> &Task {
        &self.grounded.task
    }

    /// Whether every value at the start of `instance` is one that this was compiled for.
    pub fn covers(&self, instance: &Instance) -> bool {
        let (layout, mut state) = (&self.task().layout, instance.start.clone());
        with_width!(layout.words(), W => layout.unpack(instance, &layout.pack::<W>(instance, &instance.start), &mut state));
        state == instance.start
    }
}

/// How the moves from a state are found.
pub(super) enum Moves {
    Interpreted(Layout),
    Tables(Arc<Compiled>, StateTest),
    /// Labels past those of the operators are actions, which the interpreter made.
    Local(Box<Grounded>, Local),
}

/// One level, compiled.
pub(crate) struct Program {
    pub instance: Arc<Instance>,
    pub costs: CostScale,
    pub(super) moves: Moves,
    pub formula: Formula,
    /// If not empty, edges are whole walks.
    pub walks: Vec<MacroMoves>,
    /// States of at most this many bits are kept in a flat table.
    pub dense_bits: usize,
    /// Whether one of petgraph's algorithms has come to an error in the rules.
    pub(super) has_met_error: AtomicBool,
}

impl Program {
    fn new(instance: &Arc<Instance>, moves: Moves, formula: Formula) -> Self {
        let (instance, costs) = (Arc::clone(instance), CostScale::new(instance));
        Self {
            instance,
            costs,
            moves,
            formula,
            walks: Vec::new(),
            dense_bits: 0,
            has_met_error: false.into(),
        }
    }

    /// Runs the evaluator for each move. It needs no preparation, and keeps moves that change nothing.
    pub fn interpreted(instance: &Arc<Instance>) -> Result<Self, Diagnostic> {
        Ok(Self::new(
            instance,
            Moves::Interpreted(slot_layout(instance)?),
            Formula {
                clauses: Vec::new(),
                is_partial: true,
            },
        ))
    }

    /// `compiled` must cover the start of `instance`.
    pub fn tabled(
        instance: &Arc<Instance>,
        compiled: Arc<Compiled>,
        watch: &mut dyn Watch,
    ) -> Self {
        let formula = compiled.grounded.goal(instance, watch);
        let goal = StateTest::new(&compiled.task().layout, &formula);
        Self::new(instance, Moves::Tables(compiled, goal), formula)
    }

    /// One table for every cell, if the rules allow it.
    pub fn local(instance: &Arc<Instance>, watch: &mut dyn Watch) -> Option<Self> {
        let starts = std::slice::from_ref(&instance.start);
        let grounded = Form::from(Mode::Local)
            .suits(instance)
            .then(|| ground::ground(instance, starts, Mode::Local.into(), 20_000, watch).ok())??;
        let formula = grounded.goal(instance, watch);
        let local = Local::new(instance, &grounded.task, &formula)?;
        Some(Self::new(
            instance,
            Moves::Local(Box::new(grounded), local),
            formula,
        ))
    }

    pub fn layout(&self) -> &Layout {
        match &self.moves {
            Moves::Interpreted(layout) => layout,
            Moves::Tables(compiled, _) => &compiled.task().layout,
            Moves::Local(grounded, _) => &grounded.task.layout,
        }
    }

    pub fn compiled(&self) -> Option<&Arc<Compiled>> {
        match &self.moves {
            Moves::Tables(compiled, _) => Some(compiled),
            _ => None,
        }
    }

    /// Whether it is a local table that leaves some states to the interpreter.
    pub fn has_gaps(&self) -> bool {
        matches!(&self.moves, Moves::Local(grounded, _) if grounded.has_gaps)
    }

    /// Whether the state is little more than one piece's place, so that most states are reachable.
    pub fn is_mostly_place(&self) -> bool {
        let widest = self
            .layout()
            .variables
            .iter()
            .map(|variable| variable.field.mask.count_ones())
            .max();
        !matches!(self.moves, Moves::Interpreted(_))
            && self.layout().bits <= widest.unwrap_or(0) as usize + 6
    }

    /// Whether no two pieces can ever be on the same cell, even at different times.
    pub fn has_separate_pieces(&self) -> bool {
        let places = self
            .layout()
            .variables
            .iter()
            .take(self.instance.pieces.len());
        let mut cells = rustc_hash::FxHashSet::default();
        places
            .flat_map(|variable| variable.domain.values())
            .all(|cell| cells.insert(cell))
    }

    /// False only if the rules are in error in no state that can be reached.
    pub fn may_fault(&self) -> bool {
        self.formula.is_partial
            || self.compiled().is_none_or(|compiled| {
                compiled.task().may_fault || matches!(compiled.permit, Some((_, true)))
            })
    }

    /// Whether `never` is tested on the results of the operators, and is no part of them.
    pub fn defers_never(&self) -> bool {
        self.compiled().is_some_and(|own| own.permit.is_some())
    }

    /// The macro moves that could be its `walks`. There are none unless they are safe and worth it.
    pub fn macro_moves(&self) -> Vec<MacroMoves> {
        let Some(task) = self
            .compiled()
            .filter(|compiled| self.instance.rules.maximize.is_none() && compiled.permit.is_none())
            .map(|compiled| compiled.task())
        else {
            return Vec::new();
        };
        with_width!(task.layout.words(), W => {
            let start = task.layout.pack::<W>(&self.instance, &self.instance.start);
            macro_moves::collapse(task, &self.formula, self.costs.overflow_bits, |field| field.get(&start) as u32)
        })
    }

    /// Makes whole walks into single edges, if that is safe and worth it. Says whether it did.
    pub fn collapse(&mut self) -> bool {
        self.walks = self.macro_moves();
        !self.walks.is_empty()
    }

    /// The evaluator's action for the label of an edge that is not a walk, made from `state`.
    pub fn action(&self, label: u32, state: &[Value]) -> Option<usize> {
        let operator = match &self.moves {
            Moves::Interpreted(_) => return Some(label as usize),
            Moves::Tables(compiled, _) => &compiled.task().operators[label as usize],
            Moves::Local(grounded, _) => {
                match (label as usize).checked_sub(grounded.task.operators.len()) {
                    Some(action) => return Some(action),
                    None => &grounded.task.operators[label as usize],
                }
            }
        };
        let (instance, action) = (&self.instance, operator.action as usize);
        if operator.subject == NONE {
            return Some(action);
        }
        // The operator names its piece by cell; the evaluator may know that one by another number.
        let (place, named) = ground::piece_argument(instance, action)?;
        let group = instance
            .groups
            .iter()
            .find(|group| group.iter().any(|member| member[0] == named));
        let piece = group.map_or(Some(named), |group| {
            group
                .iter()
                .map(|member| member[0])
                .find(|&piece| state[piece] == operator.subject)
        })?;
        let mut wanted = instance.action(action).1.to_vec();
        wanted[place] = piece as Value;
        (0..instance.actions.len()).find(|&other| {
            instance.actions[other].rule == instance.actions[action].rule
                && instance.action(other).1 == wanted
        })
    }

    /// The memory that its tables take.
    pub fn bytes(&self) -> usize {
        match &self.moves {
            Moves::Interpreted(_) => 0,
            Moves::Tables(compiled, _) => compiled.task().bytes(),
            Moves::Local(_, local) => local.bytes(),
        }
    }

    /// How moves are found, in a word or two.
    pub fn describe_moves(&self) -> &'static str {
        match self.moves {
            Moves::Interpreted(_) => "interpreted",
            Moves::Tables(..) if self.walks.is_empty() => "tabled",
            Moves::Tables(..) => "collapsed",
            Moves::Local(..) => "local",
        }
    }
}
