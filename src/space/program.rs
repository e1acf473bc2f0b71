//! Everything that a state graph needs, whatever the width of its states.

use crate::diagnostic::{Diagnostic, Span};
use crate::model::rules::{NONE, Value};
use crate::model::state::{CostScale, Field, Layout};
use crate::reference::{Instance, State};
use crate::search::Watch;
use crate::space::successors::{Local, MacroMoves, StateTest, Tables, Vm, macro_moves};
use crate::task::{self, Failure, Form, Formula, Grounded, Mode, Task};
use std::sync::{Arc, atomic::AtomicBool};

/// The work allowed for grounding the moves of one piece around any cell.
const LOCAL_WORK: usize = 20_000;

/// A level's moves as tables. Levels that differ only in their starts and goals can share one.
pub(crate) struct Compiled {
    pub(super) grounded: Grounded,
    pub(super) tables: Tables,
    /// If `never` was deferred: a test that it allows a state, and whether the VM must be asked too.
    pub(super) permit: Option<(StateTest, bool)>,
}

impl Compiled {
    /// Compiles for every state that can follow one of `starts`, with at most `budget` work.
    pub fn new(
        instance: &Arc<Instance>,
        starts: &[State],
        form: Form,
        budget: usize,
        watch: &mut dyn Watch,
    ) -> Result<Self, Failure> {
        let grounded = task::ground(instance, starts, form, budget, watch)?;
        let permitted = form.defers_never.then(|| {
            grounded
                .formula(instance, &instance.rules.never, false, watch)
                .0
        });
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
        let layout = &self.task().layout;
        let mut words = vec![0; layout.words()];
        layout
            .pack_words(instance, &instance.start, &mut words)
            .is_some()
    }
}

/// How the moves from a state are found.
pub(super) enum Moves {
    /// By the virtual machine.
    General,
    Tables(Arc<Compiled>, StateTest),
    Local(Box<Grounded>, Local),
}

/// One level, compiled.
pub(crate) struct Program {
    pub instance: Arc<Instance>,
    pub costs: CostScale,
    /// It also judges the goal and `never`, where a formula is only part of those.
    pub vm: Arc<Vm>,
    pub(super) moves: Moves,
    /// The first state, in as many words as the layout needs.
    pub start: Vec<u64>,
    pub formula: Formula,
    /// The first part of the goal that the formula does not wholly express.
    pub goal_gap: Option<Span>,
    /// If not empty, edges are whole walks.
    pub walks: Vec<MacroMoves>,
    /// States of at most this many bits are kept in a flat table.
    pub dense_bits: usize,
    /// Whether one of petgraph's algorithms has come to an error in the rules.
    pub(super) has_met_error: AtomicBool,
}

impl Program {
    /// An error says that the first state is outside the layout, which is a bug.
    fn new(vm: &Arc<Vm>, moves: Moves, formula: Formula) -> Result<Self, Diagnostic> {
        let instance = &vm.instance;
        let mut program = Self {
            instance: Arc::clone(instance),
            costs: CostScale::new(instance),
            vm: Arc::clone(vm),
            moves,
            start: Vec::new(),
            formula,
            goal_gap: None,
            walks: Vec::new(),
            dense_bits: 0,
            has_met_error: false.into(),
        };
        let mut start = vec![0; program.layout().words()];
        let packed = program
            .layout()
            .pack_words(instance, &instance.start, &mut start);
        packed.ok_or_else(|| instance.internal_error("a value of the first state has no code"))?;
        program.start = start;
        Ok(program)
    }

    /// Runs the moves on the VM, which serves any rules and keeps moves that change nothing.
    pub fn general(instance: &Arc<Instance>) -> Result<Self, Diagnostic> {
        Self::on(&Arc::new(Vm::new(instance)?))
    }

    pub fn on(vm: &Arc<Vm>) -> Result<Self, Diagnostic> {
        Self::new(
            vm,
            Moves::General,
            Formula {
                clauses: Vec::new(),
                is_partial: true,
            },
        )
    }

    /// The same level with tables of moves. `compiled` must cover its start.
    pub fn tabled(
        &self,
        compiled: Arc<Compiled>,
        watch: &mut dyn Watch,
    ) -> Result<Self, Diagnostic> {
        let (formula, goal_gap) = compiled.grounded.goal(&self.instance, watch);
        let goal = StateTest::new(&compiled.task().layout, &formula);
        let program = Self::new(&self.vm, Moves::Tables(compiled, goal), formula)?;
        Ok(Self {
            goal_gap,
            ..program
        })
    }

    /// The same level with one table for every cell, if the rules allow it.
    pub fn local(&self, watch: &mut dyn Watch) -> Result<Option<Self>, Diagnostic> {
        let (instance, form) = (&self.instance, Form::from(Mode::Local));
        let starts = std::slice::from_ref(&instance.start);
        let grounded = form
            .suits(instance)
            .then(|| task::ground(instance, starts, form, LOCAL_WORK, watch));
        let Some(Ok(grounded)) = grounded else {
            return Ok(None);
        };
        let (formula, _) = grounded.goal(instance, watch);
        let Some(local) = Local::new(instance, &grounded.task, &formula) else {
            return Ok(None);
        };
        Self::new(&self.vm, Moves::Local(Box::new(grounded), local), formula).map(Some)
    }

    pub fn is_general(&self) -> bool {
        matches!(self.moves, Moves::General)
    }

    pub fn layout(&self) -> &Layout {
        match &self.moves {
            Moves::General => &self.vm.layout,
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

    /// Whether the state is little more than one piece's place, so that most states are reachable.
    pub fn is_mostly_place(&self) -> bool {
        // The VM's fields are as wide as they are declared, however few values play reaches.
        let count = if self.is_general() {
            self.instance.pieces.len()
        } else {
            usize::MAX
        };
        let variables = self.layout().variables.iter().take(count);
        let widest = variables
            .map(|variable| variable.field.mask.count_ones())
            .max();
        self.layout().bits <= widest.unwrap_or(0) as usize + 6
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
        let start = |field: Field| field.read(&self.start) as u32;
        macro_moves::collapse(task, &self.formula, self.costs.overflow_bits, start)
    }

    /// Makes whole walks into single edges, if that is safe and worth it. Says whether it did.
    pub fn collapse(&mut self) -> bool {
        self.walks = self.macro_moves();
        !self.walks.is_empty()
    }

    /// The reference's action for the label of an edge that is not a walk, made from `state`.
    pub fn action(&self, label: u32, state: &[Value]) -> Option<usize> {
        let operator = match &self.moves {
            Moves::General => return Some(label as usize),
            Moves::Tables(compiled, _) => &compiled.task().operators[label as usize],
            Moves::Local(grounded, _) => &grounded.task.operators[label as usize],
        };
        let (instance, action) = (&self.instance, operator.action as usize);
        if operator.subject == NONE {
            return Some(action);
        }
        // The operator names its piece by cell; the reference may know that one by another number.
        let (place, named) = task::piece_argument(instance, action)?;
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
            Moves::General => self.vm.bytes(),
            Moves::Tables(compiled, _) => compiled.task().bytes(),
            Moves::Local(_, local) => local.bytes(),
        }
    }

    /// How moves are found, in a word or two.
    pub fn describe_moves(&self) -> &'static str {
        match self.moves {
            Moves::General if self.vm.deferred() > 0 => "partly interpreted",
            Moves::General if self.vm.is_native() => "native",
            Moves::General => "bytecode",
            Moves::Tables(..) if self.walks.is_empty() => "tabled",
            Moves::Tables(..) => "collapsed",
            Moves::Local(..) => "local",
        }
    }
}
