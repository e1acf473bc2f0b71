//! Lowering: a partial evaluator that leaves, as instructions, whatever depends on the state.
//!
//! Definitions and actions are inlined, short loops are unrolled, and constants are folded. Where
//! there is a quick form and a general one, the quick one is [attempted](Lowering::attempt), and
//! rolled back if it does not apply or grows too long.

mod actions;
mod bitboard;
mod call;
mod cases;
mod clauses;
mod compute;
mod condition;
mod decision;
mod entry;
mod expression;
mod fields;
mod fold;
mod fragment;
mod gather;
mod idle;
mod list;
mod local;
mod located;
mod loops;
mod motion;
mod nearby;
mod occupancy;
mod operand;
mod parts;
mod promising;
mod query;
mod refusal;
mod restless;
mod row;
mod search;
mod set;
mod settle;
mod sorting;
mod statement;
mod storage;
mod subroutine;
mod target;
mod together;
mod trail;
mod turn;
mod words;

pub(crate) use query::Term;
pub(crate) use target::{Effort, Storage, Target, Trace};

use super::Function;
use super::builder::Builder;
use super::program::{Array, Comparison, Exit, Instruction, Label, Register, Shortcuts};
use super::table::{Table, TableId};
use crate::diagnostic::Span;
use crate::model::rules::{NONE, Rules};
use crate::reference::{Instance, Reason};
use crate::{allowance, limits};
use compute::{Shape, Tabulation};
use operand::{Interval, Operand};
use rustc_hash::FxHashMap;
use std::time::Duration;
use target::Ports;

/// The work between two looks at the limits of time and memory.
const WORK_BETWEEN_CHECKS: u64 = 1 << 12;
/// More work than any effort allows.
const ALL_WORK: u64 = u64::MAX / 2;

/// What a local name stands for.
#[derive(Clone, Copy)]
enum Binding {
    Unbound,
    Value(Operand),
    Variable(local::Variable),
}

#[derive(Clone, Copy)]
struct Exits {
    fault: Label,
    defer: Label,
}

/// How deep in loops and in `try` some code is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Nesting {
    /// Unrolled loops do not count.
    loops: u32,
    tries: u32,
}

/// Counts of what has been lowered, by which a construct can tell what its body does.
#[derive(Clone, Copy, Default)]
struct Effects {
    /// Anything that a failed `try` would have to take back.
    writes: u64,
    /// Anything that may put a piece on the grid or take one off.
    placements: u64,
    /// Anything that may change where a piece is.
    relocations: u64,
    /// Calls of subroutines, which may do anything.
    calls: u64,
    /// The pieces that may have moved in this turn.
    moved: Option<Interval>,
    shortcuts: Shortcuts,
}

struct Lowering<'a> {
    instance: &'a Instance,
    rules: &'a Rules,
    storage: Storage<'a>,
    effort: Effort,
    trace: Trace,
    builder: Builder,
    exits: Exits,
    work: u64,
    /// The work after which the limits are next looked at.
    next_check: u64,
    /// The instructions that the next loop may take if it is unrolled.
    room: usize,
    nesting: Nesting,
    /// In code that is only on trial, a short loop that is less deep than this burns no fuel.
    unmetered_depth: u32,
    effects: Effects,

    tables: Vec<Table>,
    table_room: u64,
    interned: FxHashMap<u64, TableId>,
    tabulated: FxHashMap<(Function, Shape, Shape, Interval), Tabulation>,
    calls: call::Memory,
    domains: storage::Domains,

    locals: Vec<Binding>,
    /// What each variable has been given so far. Unlike `locals`, this is never put back, as a
    /// `return` in an inner block assigns to names from further out.
    assigned: FxHashMap<Register, Interval>,
    lists: Vec<list::ListBinding>,
    /// How many assignments to lists have been lowered, those inside definitions included.
    list_writes: u64,
    /// The variables in scope, whose values a failed `try` puts back.
    restorable: Vec<Register>,
    /// What the move in hand chooses for each member of a set.
    choices: Option<actions::Choices>,
    gathering: gather::Gathering,
    held: Option<together::Held>,
    refuge: refusal::Refuge,
    refusals: Vec<(Reason, Span)>,
    subroutines: subroutine::Subroutines<'a>,
    occupancy: occupancy::Occupancy,
    undoing: trail::Undoing,
    located: located::Located,
    candidates: nearby::Memory,
    watches: restless::Watches,
    clauses: clauses::Memory,
    /// Whether the code in hand will be read, to see what it does. It then takes no short cuts that
    /// would hide that.
    is_probing: bool,
    rows: Vec<row::Members>,

    /// What a cell can be, `none` included.
    cells: Interval,
    /// Whether two steps from one cell, or a step and `stay`, may lead to the same cell.
    may_steps_coincide: bool,
    /// The words of the packed state, as the move changes them.
    state: Array,
    frame: turn::Frame,
    fuel: Register,
}

impl<'a> Lowering<'a> {
    fn new(target: Target<'a>, trace: Trace) -> Self {
        let Target {
            instance,
            storage,
            effort,
        } = target;
        let rules = &*instance.rules;
        let mut builder = Builder::new(rules.span);
        let (words, last_cell) = match storage {
            Storage::Packed(layout) => (layout.words(), instance.board().volume() as i64),
            Storage::Symbolic {
                is_relative: true, ..
            } => (0, i64::MAX),
            Storage::Symbolic { .. } => (0, instance.board().volume() as i64),
        };
        Self {
            instance,
            rules,
            storage,
            effort,
            trace,
            exits: Exits {
                fault: builder.label(),
                defer: builder.label(),
            },
            work: 0,
            next_check: WORK_BETWEEN_CHECKS,
            room: effort.unrolled,
            nesting: Nesting::default(),
            unmetered_depth: 0,
            effects: Effects::default(),
            tables: Vec::new(),
            table_room: effort.table_room,
            interned: FxHashMap::default(),
            tabulated: FxHashMap::default(),
            calls: Default::default(),
            domains: Default::default(),
            locals: vec![Binding::Unbound; rules.locals],
            assigned: FxHashMap::default(),
            lists: vec![list::ListBinding::Unbound; rules.lists],
            list_writes: 0,
            restorable: Vec::new(),
            choices: None,
            gathering: Default::default(),
            held: None,
            refuge: refusal::Refuge::new(&mut builder, 0),
            refusals: Vec::new(),
            subroutines: Default::default(),
            occupancy: Default::default(),
            undoing: Default::default(),
            located: Default::default(),
            candidates: Default::default(),
            watches: Default::default(),
            clauses: Default::default(),
            is_probing: false,
            rows: Vec::new(),
            cells: Interval::new(0, last_cell),
            may_steps_coincide: instance.board().wrap
                || instance.links.values().any(|&to| to != NONE),
            state: builder.array(words),
            frame: turn::Frame::new(&mut builder, rules),
            fuel: builder.register(),
            builder,
        }
    }

    /// The main code, which ends in a stop, then its subroutines and its ways out.
    fn lower_all(&mut self, lower: &impl Fn(&mut Self) -> Ports) -> Ports {
        self.assign(self.fuel, Operand::Constant(self.effort.fuel));
        self.prepare_stack();
        let ports = lower(self);
        self.lower_subroutines();
        // A last jump is written out, as its span says which rule led to the stop.
        self.builder.flush();
        self.stop_at(self.exits.fault, Exit::Fault);
        self.stop_at(self.exits.defer, Exit::Defer);
        self.begin_restless();
        ports
    }

    fn stop_at(&mut self, label: Label, exit: Exit) {
        self.builder.bind(label);
        self.builder.emit(Instruction::Stop(exit));
    }

    fn is_symbolic(&self) -> bool {
        matches!(self.storage, Storage::Symbolic { .. })
    }

    /// Whether the program is for a long search, and is worth every short cut.
    fn is_optimised(&self) -> bool {
        self.effort.is_thorough && !self.is_symbolic()
    }

    /// Lowers one expression, set or statement, unless it can never be reached.
    fn node<T>(&mut self, unreached: T, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.work += 1;
        if self.work >= self.next_check {
            self.check_limits();
        }
        if self.work > 2 * self.effort.work + (1 << 20) || self.occupancy.is_wanted() {
            self.builder.abandon();
        }
        if !self.builder.is_reachable() {
            return unreached;
        }
        limits::with_stack(|| lower(self))
    }

    #[cold]
    fn check_limits(&mut self) {
        if !allowance::affords(Duration::ZERO, self.builder.bytes()) {
            self.work = self.work.max(ALL_WORK);
        }
        self.next_check = self.work + WORK_BETWEEN_CHECKS;
    }

    fn is_out_of_work(&self) -> bool {
        self.work > self.effort.work
    }

    /// Keeps what `lower` emits only if it gives a result and takes at most `room` instructions.
    fn attempt<T>(&mut self, room: usize, lower: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let checkpoint = self.builder.checkpoint(room);
        let (effects, gathered) = (self.effects, self.gathering.checkpoint());
        let result = lower(self).filter(|_| !self.builder.is_abandoned());
        if result.is_some() {
            self.builder.keep(checkpoint);
        } else {
            self.builder.roll_back(checkpoint);
            self.gathering.roll_back(gathered);
            self.effects = effects;
        }
        result
    }

    /// Lowers some code that will be read, to see what it does.
    fn probing<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_probing, true);
        let result = lower(self);
        self.is_probing = outer;
        result
    }

    /// Frees, after `lower`, the registers and arrays that it took.
    fn scope(&mut self, lower: impl FnOnce(&mut Self)) {
        let temporaries = self.builder.temporaries_in_use().len();
        let (arrays, restorable) = (self.gathering.arrays_in_use, self.restorable.len());
        lower(self);
        let in_use = self.builder.temporaries_in_use().len();
        self.builder
            .release(temporaries.max(self.gathering.floor).min(in_use));
        self.gathering.arrays_in_use = arrays;
        self.restorable.truncate(restorable);
    }

    /// Lowers `body` with a local name standing for `value`.
    fn with_local<T>(
        &mut self,
        local: usize,
        value: Operand,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.locals[local], Binding::Value(value));
        let result = body(self);
        self.locals[local] = outer;
        result
    }

    /// The rules are in error here. The result is never used.
    fn fault(&mut self) -> Operand {
        self.builder.jump(self.exits.fault);
        Operand::ZERO
    }

    /// Leaves this state to the reference. The result is never used.
    fn defer(&mut self) -> Operand {
        self.builder.jump(self.exits.defer);
        Operand::ZERO
    }

    /// Counts turns of a loop. A move that takes very many is left to the reference, which can be
    /// interrupted and can tell an endless loop from a long one.
    fn burn(&mut self, turns: Operand) {
        let most = self.effort.fuel;
        if most == Effort::UNMETERED.fuel {
            return;
        }
        let turns = self.confine(turns, Interval::new(0, most), self.exits.defer);
        self.update(self.fuel, Interval::new(0, most), Function::Subtract, turns);
        let left = Operand::Held(self.fuel, Interval::ALL);
        self.jump_if(left, Comparison::Less, Operand::ZERO, self.exits.defer);
    }
}
