//! What a program is lowered for, and the passes that make it.

use super::{Lowering, occupancy};
use crate::ir::Function;
use crate::ir::optimise::optimise;
use crate::ir::program::{Array, Exit, Instruction, Program};
use crate::ir::table::{Table, TableId};
use crate::model::state::Layout;
use crate::reference::Instance;
use std::sync::Arc;

/// What to lower for: a level, a form of its states, and how hard to try.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub instance: &'a Arc<Instance>,
    pub storage: Storage<'a>,
    pub effort: Effort,
}

/// How a program gets at the state.
#[derive(Clone, Copy)]
pub(crate) enum Storage<'a> {
    /// Its input is the words of a state, with one field for each slot.
    Packed(&'a Layout),
    /// It asks [questions](crate::ir::Question).
    Symbolic {
        /// For each kind, whether its pieces are known only by the cells that they cover.
        bitsets: &'a [bool],
        /// Whether cells are known only by where they lie from the one piece.
        is_relative: bool,
        /// Whether the program tests every cell of a piece for walls, and leaves none to a question.
        tests_limbs: bool,
    },
}

/// What a program of moves reports, besides where they lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trace {
    Nothing,
    /// The cells that pieces enter, and the hooks that fire.
    Events,
    /// Those, and why each other move is refused.
    Refusals,
}

/// How much may be spent on specialising.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The instructions that unrolling may make for one move.
    pub unrolled: usize,
    /// The expressions and statements that may be lowered before unrolling stops.
    pub work: u64,
    /// The entries of one table, and of all.
    pub table_size: u64,
    pub table_room: u64,
    /// The turns of loops, and the calls, that one run may make before it defers.
    pub fuel: i64,
    /// Whether code is lowered on trial, to find the turns and tests that can be left out, and is
    /// optimised afterwards.
    pub is_thorough: bool,
}

impl Effort {
    /// For a search that may be over at once.
    pub const QUICK: Self = Self {
        unrolled: 128,
        work: 1 << 12,
        table_size: 1 << 9,
        table_room: 1 << 16,
        fuel: 1 << 20,
        is_thorough: false,
    };
    pub const FULL: Self = Self {
        unrolled: 4096,
        work: 1 << 21,
        table_size: 1 << 21,
        table_room: 1 << 23,
        is_thorough: true,
        ..Self::QUICK
    };
    /// For symbolic execution, in which each instruction is run only a few times.
    pub const SYMBOLIC: Self = Self {
        unrolled: 64,
        work: 1 << 16,
        table_size: 64,
        fuel: 1 << 15,
        ..Self::QUICK
    };
    /// For abstract interpretation, which ends its loops by widening and needs no fuel.
    pub const UNMETERED: Self = Self {
        fuel: i64::MAX,
        ..Self::SYMBOLIC
    };
}

/// The arrays through which a program is used.
pub(super) struct Ports {
    pub input: Array,
    pub output: Array,
    pub written: Array,
}

impl<'a> Target<'a> {
    /// Makes a program of what `lower` emits. If that is far too much work, or would pass a limit,
    /// the program defers every state.
    pub(super) fn build(self, trace: Trace, lower: impl Fn(&mut Lowering<'a>) -> Ports) -> Program {
        let mut lowering = Lowering::new(self, trace);
        let mut ports = lowering.lower_all(&lower);
        while let Some(form) = lowering.wanted_occupancy() {
            lowering = Lowering::new(self, trace);
            lowering.keep_occupancy(form);
            ports = lowering.lower_all(&lower);
        }
        let watches = lowering.wanted_watches();
        if !watches.is_empty() {
            lowering = Lowering::new(self, trace);
            lowering.keep_occupancy(occupancy::Form::Map);
            lowering.keep_watches(watches);
            ports = lowering.lower_all(&lower);
        }
        let is_abandoned = lowering.builder.is_abandoned();
        let mut built = lowering.builder.finish();
        if is_abandoned {
            built.code = vec![Instruction::Stop(Exit::Defer)];
            built.spans = vec![self.instance.rules.span];
        }
        let preset = lowering.occupancy.preset();
        let mut program = Program {
            instance: Arc::clone(self.instance),
            tables: tables_in_use(lowering.tables, &built.code, preset.map(|(_, table)| table)),
            code: built.code,
            spans: built.spans,
            registers: built.registers,
            constants: built.constants,
            preset,
            state: lowering.state,
            input: ports.input,
            output: ports.output,
            written: ports.written,
            refusals: lowering.refusals,
            shortcuts: lowering.effects.shortcuts,
        };
        if self.effort.is_thorough && matches!(self.storage, Storage::Packed(_)) {
            optimise(&mut program);
        }
        program
    }
}

/// Empties the tables that only served to make others.
fn tables_in_use(
    mut tables: Vec<Table>,
    code: &[Instruction],
    preset: Option<TableId>,
) -> Vec<Table> {
    let used = code.iter().filter_map(|instruction| match *instruction {
        Instruction::Lookup { table, .. } => Some(table),
        Instruction::Compute {
            function: Function::Contains(table) | Function::Position(table),
            ..
        } => Some(table),
        _ => None,
    });
    let mut is_used = vec![false; tables.len()];
    for table in used.chain(preset) {
        is_used[table.index()] = true;
    }
    for (table, _) in tables
        .iter_mut()
        .zip(is_used)
        .filter(|(_, is_used)| !is_used)
    {
        *table = Table::default();
    }
    tables
}
