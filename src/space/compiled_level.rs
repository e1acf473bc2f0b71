//! Everything that a state graph needs, whatever the width of its states.

use super::{StateGraph, Visitor, explore};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::abstraction::top_score;
use crate::model::rules::{NONE, Value};
use crate::model::state::{CostScale, Field, Layout, with_width};
use crate::reference::{Instance, State};
use crate::search::{Watch, prefetch};
use crate::space::successors::{Local, MacroMoves, StateTest, Tables, Vm, macro_moves};
use crate::task::{self, Failure, Form, Formula, Grounded, Mode, Problem, Task};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The work allowed for grounding the moves of one piece around any cell.
const LOCAL_WORK: usize = 20_000;

/// A level's moves as tables. Levels that differ only in their starts and goals can share one.
pub(crate) struct Compiled {
    pub(super) grounded: Grounded,
    pub(super) tables: Tables,
    /// If `never` was deferred: a test that it allows a state, and whether the VM must be asked too.
    pub(super) permit: Option<(StateTest, bool)>,
    permitted: Option<Formula>,
    /// Whether it was made for all the levels on one map.
    pub is_shared: bool,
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
        let permit = permitted.as_ref().map(|formula| {
            (
                StateTest::new(&grounded.task.layout, formula),
                formula.is_partial,
            )
        });
        Ok(Self {
            tables: Tables::new(&grounded.task),
            permit,
            permitted,
            is_shared: false,
            grounded,
        })
    }

    pub fn task(&self) -> &Task {
        &self.grounded.task
    }

    /// If `never` was deferred: the states that it allows.
    pub fn permitted(&self) -> Option<&Formula> {
        self.permitted.as_ref()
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
#[derive(Clone)]
pub(super) enum Moves {
    /// By the virtual machine.
    General,
    Tables(Arc<Compiled>, Arc<StateTest>),
    Local(Arc<Grounded>, Arc<Local>),
}

/// One level, compiled.
#[derive(Clone)]
pub(crate) struct CompiledLevel {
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
    pub walks: Arc<[MacroMoves]>,
    /// States of at most this many bits are kept in a flat table.
    pub dense_bits: usize,
    /// Whether one of petgraph's algorithms has come to an error in the rules.
    pub(super) has_met_error: Arc<AtomicBool>,
    /// Whether it has been shown that no reachable state is in error. Every form of a level shares it.
    is_error_free: Arc<AtomicBool>,
    looks_promising: bool,
    top_score: i64,
}

impl CompiledLevel {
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
            walks: Arc::new([]),
            dense_bits: 0,
            has_met_error: Arc::default(),
            is_error_free: Arc::default(),
            looks_promising: false,
            top_score: top_score(instance, &vm.layout),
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
        let goal = Arc::new(StateTest::new(&compiled.task().layout, &formula));
        let looks_promising = looks_promising(&self.instance, compiled.task(), &formula);
        let program = Self::new(&self.vm, Moves::Tables(compiled, goal), formula)?;
        Ok(Self {
            goal_gap,
            looks_promising,
            is_error_free: Arc::clone(&self.is_error_free),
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
        Self::new(
            &self.vm,
            Moves::Local(Arc::new(grounded), Arc::new(local)),
            formula,
        )
        .map(Some)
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

    /// How many operators its moves are, or 0 if they are not grounded.
    pub fn operator_count(&self) -> u64 {
        self.compiled()
            .map_or(0, |compiled| compiled.task().operators.len() as u64)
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
        let is_in_tables = self
            .compiled()
            .is_some_and(|compiled| !compiled.task().may_fault);
        let is_evident = is_in_tables && !self.formula.is_partial && !self.asks_vm_to_permit();
        !is_evident && !self.is_error_free.load(Relaxed)
    }

    /// Records a proof that no reachable state is in error.
    pub fn rule_out_errors(&self) {
        self.is_error_free.store(true, Relaxed);
    }

    /// Whether some `never` is neither among the operators nor a formula.
    pub fn asks_vm_to_permit(&self) -> bool {
        self.compiled()
            .is_some_and(|compiled| matches!(compiled.permit, Some((_, true))))
    }

    /// Whether the task's operators and the formula are the whole of the rules: no `never` is
    /// tested apart from them, and none of them is faulty.
    pub fn is_wholly_grounded(&self) -> bool {
        let is_whole =
            |compiled: &Arc<Compiled>| compiled.permit.is_none() && !compiled.task().may_fault;
        self.compiled().is_some_and(is_whole) && !self.formula.is_partial
    }

    /// Whether the moves are grounded, and every goal is as good as another.
    pub fn has_problem(&self) -> bool {
        self.compiled().is_some() && self.instance.rules.maximize.is_none()
    }

    pub fn problem(&self) -> Option<Problem<'_>> {
        let task = self.compiled().filter(|_| self.has_problem())?.task();
        let variables = task.layout.variables.iter();
        Some(Problem {
            task,
            goal: &self.formula,
            start: variables
                .map(|variable| variable.field.read(&self.start) as u32)
                .collect(),
            costs: &self.costs,
        })
    }

    /// No goal scores more. With no `maximize`, every goal scores 0.
    pub fn top_score(&self) -> i64 {
        self.top_score
    }

    /// A quick guess at whether macro moves or heuristics from its operators would save much.
    pub fn looks_promising(&self) -> bool {
        self.looks_promising
    }

    /// The same level with whole walks as single edges, if that is safe and worth it.
    pub fn collapsed(&self) -> Option<Self> {
        let compiled = self
            .compiled()
            .filter(|compiled| self.has_problem() && compiled.permit.is_none())?;
        let start = |field: Field| field.read(&self.start) as u32;
        let walks = macro_moves::collapse(
            compiled.task(),
            &self.formula,
            self.costs.overflow_bits,
            start,
        );
        (!walks.is_empty()).then(|| Self {
            walks: walks.into(),
            ..self.clone()
        })
    }

    pub fn without_walks(&self) -> Self {
        Self {
            walks: Arc::new([]),
            ..self.clone()
        }
    }

    pub fn explore(&self, visit: &mut Visitor) {
        let words = self.layout().words();
        with_width!(words, W => {
            let graph = StateGraph::<W>(self);
            explore(&graph, words, |path| graph.moves(path), visit);
        });
    }

    /// Starts loading what [`Self::action`] will read for a label.
    pub fn warm(&self, label: u32) {
        if let Some(compiled) = self.compiled() {
            prefetch(&compiled.task().operators[label as usize].action);
        }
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

fn looks_promising(instance: &Instance, task: &Task, goal: &Formula) -> bool {
    let literals = goal.clauses.iter().flatten().flatten();
    let mut wanted = literals.map(|literal| literal.variable);
    let first = wanted.next();
    let wants_several = wanted.any(|other| Some(other) != first);
    let can_follow_all = task.groups.is_empty() || task.order_is_free;
    let has_walker = task.pivot.is_some() || Form::from(Mode::Labelled).suits(instance);
    wants_several && can_follow_all || has_walker
}
