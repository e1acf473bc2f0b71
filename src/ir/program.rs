//! A register program, and how it is printed.

use super::Function;
use super::table::{Table, TableId};
use crate::diagnostic::Span;
use crate::reference::{Instance, Reason};
use arrayvec::ArrayVec;
use std::fmt;
use std::sync::Arc;

/// Some rules, specialised to one level. It starts at its first instruction, reads `input`, and
/// appends to `output`.
pub(crate) struct Program {
    pub instance: Arc<Instance>,
    pub code: Vec<Instruction>,
    /// For each instruction, the statement or the rule that it came from.
    pub spans: Vec<Span>,
    pub tables: Vec<Table>,
    /// How many registers there are, those of arrays included.
    pub registers: usize,
    /// The registers that are never written, with their values.
    pub constants: Vec<(Register, i64)>,
    /// An array that starts as a copy of a table. A run that ends as `Done` leaves it so, and
    /// a load of its first element always finds the table's.
    pub preset: Option<(Array, TableId)>,
    /// The words of the state, as the moves change them. Each run begins by filling it.
    #[allow(
        dead_code,
        reason = "only machine code needs it, which some builds lack"
    )]
    pub state: Array,
    pub input: Array,
    pub output: Array,
    /// Its one element says how much of `output` was written.
    pub written: Array,
    /// The places at which a traced program can refuse a move.
    pub refusals: Vec<(Reason, Span)>,
    pub shortcuts: Shortcuts,
}

/// The short cuts that a program takes. A listing names them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shortcuts {
    pub looks_up: bool,
    pub looks_up_in_order: bool,
    pub skips_idle: bool,
    pub tests_moves_together: bool,
    pub redraws: bool,
    pub copies_loops: bool,
    pub skips_done: bool,
    pub has_bitboard: bool,
    pub tests_words: bool,
    pub skips_loops: bool,
    pub skips_rounds: bool,
    pub has_rows: bool,
    /// Like pieces are in order in its output.
    pub sorts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Register(pub u32);

/// Where to jump. In a finished program it is the index of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Label(pub u32);

/// A run of registers that can be picked by a computed index. An index outside it ends the run
/// with [`Exit::Defer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Array {
    pub first: u32,
    pub length: u32,
}

/// How a run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Done,
    /// The move does not exist, or the state is not allowed.
    Refused,
    /// The rules are in error. The reference words the report.
    Fault,
    /// The program cannot tell, as the move is very long or needs very much room.
    Defer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtLeast,
}

/// A run of bits in a word: `mask` has as many low bits as the run is wide.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits {
    pub word: Register,
    pub shift: Register,
    pub mask: Register,
}

#[derive(Clone, Debug)]
pub(crate) enum Instruction {
    Move {
        to: Register,
        from: Register,
    },
    /// It is a fault if the function has no value, which cannot happen unless `may_fault`.
    Compute {
        to: Register,
        function: Function,
        left: Register,
        right: Register,
        may_fault: bool,
    },
    Lookup {
        to: Register,
        table: TableId,
        index: Register,
    },
    Extract {
        to: Register,
        bits: Bits,
    },
    Insert {
        bits: Bits,
        from: Register,
    },
    Load {
        to: Register,
        array: Array,
        index: Register,
    },
    Store {
        array: Array,
        index: Register,
        from: Register,
    },
    /// Stores at `length`, and adds 1 to that.
    Push {
        array: Array,
        length: Register,
        from: Register,
    },
    Branch {
        comparison: Comparison,
        left: Register,
        right: Register,
        target: Label,
    },
    Jump(Label),
    Switch {
        index: Register,
        targets: Box<[Label]>,
    },
    Stop(Exit),
    Ask(Question),
    /// Marks a place while a program is being built. A finished program has none.
    Mark(Label),
}

/// How a program for symbolic execution gets at the state, which is only partly known.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Question {
    Read {
        to: Register,
        slot: Register,
    },
    Write {
        slot: Register,
        from: Register,
    },
    /// The piece of a solid kind that covers a cell.
    Occupant {
        to: Register,
        kind: u32,
        cell: Register,
    },
    /// Refuses the move unless the piece fits with its first cell at `position`, which is open: its
    /// other cells are open too, and if it is solid, no other solid piece covers any.
    RequireRoom {
        piece: Register,
        position: Register,
    },
    /// Gives a piece of the kind that is on the cell, or is supposed to be until `Retract`.
    Suppose {
        to: Register,
        kind: u32,
        cell: Register,
    },
    Retract,
    /// Gives a mark, to which the state can be restored or with which it can be compared.
    Save {
        to: Register,
    },
    Restore {
        mark: Register,
    },
    HasChanged {
        to: Register,
        mark: Register,
    },
}

impl Array {
    pub fn element(self, index: usize) -> Register {
        debug_assert!(index < self.length as usize);
        Register(self.first + index as u32)
    }

    pub fn holds(self, register: Register) -> bool {
        self.range().contains(&(register.0 as usize))
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.first as usize..(self.first + self.length) as usize
    }
}

impl Comparison {
    const ALL: [Self; 4] = [Self::Equal, Self::Unequal, Self::Less, Self::AtLeast];

    /// The function that gives 1 where it holds, and otherwise 0.
    pub(super) fn function(self) -> Function {
        match self {
            Self::Equal => Function::Equal,
            Self::Unequal => Function::Unequal,
            Self::Less => Function::Less,
            Self::AtLeast => Function::AtLeast,
        }
    }

    pub(super) fn of(function: Function) -> Option<Self> {
        let mut all = Self::ALL.into_iter();
        all.find(|comparison| comparison.function() == function)
    }

    pub fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Less => left < right,
            Self::AtLeast => left >= right,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
        }
    }
}

impl Instruction {
    /// The registers that it reads by name. Those of a question are left out.
    pub(super) fn operands(&self) -> ArrayVec<Register, 4> {
        match *self {
            Self::Move { from, .. } => ArrayVec::from_iter([from]),
            Self::Compute { left, right, .. } | Self::Branch { left, right, .. } => {
                ArrayVec::from_iter([left, right])
            }
            Self::Lookup { index, .. } | Self::Load { index, .. } | Self::Switch { index, .. } => {
                ArrayVec::from_iter([index])
            }
            Self::Extract { bits, .. } => ArrayVec::from_iter([bits.word, bits.shift, bits.mask]),
            Self::Insert { bits, from } => {
                ArrayVec::from_iter([bits.word, bits.shift, bits.mask, from])
            }
            Self::Store { index, from, .. } => ArrayVec::from_iter([index, from]),
            Self::Push { length, from, .. } => ArrayVec::from_iter([length, from]),
            Self::Jump(_) | Self::Stop(_) | Self::Ask(_) | Self::Mark(_) => ArrayVec::new(),
        }
    }

    /// Those of its operands that it does not write too.
    pub(super) fn inputs_mut(&mut self) -> ArrayVec<&mut Register, 4> {
        match self {
            Self::Move { from, .. } | Self::Push { from, .. } => ArrayVec::from_iter([from]),
            Self::Compute { left, right, .. } | Self::Branch { left, right, .. } => {
                ArrayVec::from_iter([left, right])
            }
            Self::Lookup { index, .. } | Self::Load { index, .. } | Self::Switch { index, .. } => {
                ArrayVec::from_iter([index])
            }
            Self::Extract { bits, .. } => {
                ArrayVec::from_iter([&mut bits.word, &mut bits.shift, &mut bits.mask])
            }
            Self::Insert { bits, from } => {
                ArrayVec::from_iter([&mut bits.shift, &mut bits.mask, from])
            }
            Self::Store { index, from, .. } => ArrayVec::from_iter([index, from]),
            Self::Jump(_) | Self::Stop(_) | Self::Ask(_) | Self::Mark(_) => ArrayVec::new(),
        }
    }

    /// Sends its result to another register, if it is of a sort that can. Says whether it is.
    pub(super) fn redirect(&mut self, register: Register) -> bool {
        match self {
            Self::Move { to, .. }
            | Self::Compute { to, .. }
            | Self::Lookup { to, .. }
            | Self::Extract { to, .. }
            | Self::Load { to, .. } => *to = register,
            _ => return false,
        }
        true
    }

    /// The register that it writes by name. That of a question is left out.
    pub(super) fn destination(&self) -> Option<Register> {
        match *self {
            Self::Move { to, .. }
            | Self::Compute { to, .. }
            | Self::Lookup { to, .. }
            | Self::Extract { to, .. }
            | Self::Load { to, .. } => Some(to),
            Self::Insert { bits, .. } => Some(bits.word),
            Self::Push { length, .. } => Some(length),
            _ => None,
        }
    }

    /// Where it may jump.
    pub fn targets(&self) -> &[Label] {
        match self {
            Self::Branch { target, .. } | Self::Jump(target) => std::slice::from_ref(target),
            Self::Switch { targets, .. } => targets,
            _ => &[],
        }
    }

    pub(super) fn targets_mut(&mut self) -> &mut [Label] {
        match self {
            Self::Branch { target, .. } | Self::Jump(target) => std::slice::from_mut(target),
            Self::Switch { targets, .. } => targets,
            _ => &mut [],
        }
    }
}

impl Program {
    /// The registers as they are before the first run.
    pub fn memory(&self) -> Vec<i64> {
        let mut memory = vec![0; self.registers];
        for &(register, value) in &self.constants {
            memory[register.0 as usize] = value;
        }
        self.reset(&mut memory);
        memory
    }

    /// Makes the registers fit for use again, after a run that was cut short.
    pub fn reset(&self, memory: &mut [i64]) {
        if let Some((array, table)) = self.preset {
            memory[array.range()].copy_from_slice(&self.tables[table.index()].values);
        }
    }

    /// Whether a register is one of the [preset](Self::preset) array.
    pub(super) fn is_preset(&self, register: Register) -> bool {
        self.preset.is_some_and(|(array, _)| array.holds(register))
    }

    /// The arrays that an index or the caller can get at.
    pub fn exposed_arrays(&self) -> Vec<Array> {
        let mut arrays = vec![self.input, self.output, self.written];
        arrays.extend(self.preset.map(|(array, _)| array));
        for instruction in &self.code {
            if let Instruction::Load { array, .. }
            | Instruction::Store { array, .. }
            | Instruction::Push { array, .. } = instruction
                && !arrays.contains(array)
            {
                arrays.push(*array);
            }
        }
        arrays
    }

    /// For each instruction, and for the end of the code, whether any jumps there.
    pub(super) fn jump_targets(&self) -> Vec<bool> {
        let mut is_target = vec![false; self.code.len() + 1];
        for target in self.code.iter().flat_map(Instruction::targets) {
            is_target[target.0 as usize] = true;
        }
        is_target
    }

    /// Whether lowering gave up, so that every state is left to the reference.
    pub fn defers_all(&self) -> bool {
        matches!(self.code[..], [Instruction::Stop(Exit::Defer)])
    }

    /// False only if no run can find the rules in error.
    pub fn may_fault(&self) -> bool {
        self.code.iter().any(|instruction| match instruction {
            Instruction::Compute { may_fault, .. } => *may_fault,
            Instruction::Stop(exit) => matches!(exit, Exit::Fault | Exit::Defer),
            _ => false,
        })
    }

    /// The memory of its code and its tables.
    pub fn bytes(&self) -> usize {
        let entries: usize = self.tables.iter().map(|table| table.values.len()).sum();
        size_of_val(&self.code[..]) + entries * size_of::<i64>()
    }
}

impl fmt::Display for Program {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = |register: Register| {
            let constant = self
                .constants
                .iter()
                .find(|(holder, _)| *holder == register);
            constant.map_or(format!("r{}", register.0), |(_, value)| value.to_string())
        };
        let run = |bits: Bits| {
            let (word, shift, mask) = (name(bits.word), name(bits.shift), name(bits.mask));
            format!("({word} >> {shift} & {mask})")
        };
        let element = |array: Array, index| format!("r{}[{}]", array.first, name(index));
        let shortcuts = [
            (self.shortcuts.looks_up, "looks up pieces in any order"),
            (self.shortcuts.looks_up_in_order, "looks up pieces in order"),
            (self.shortcuts.skips_idle, "skips idle pieces"),
            (self.shortcuts.tests_moves_together, "tests moves together"),
            (self.shortcuts.redraws, "redraws the map"),
            (self.shortcuts.copies_loops, "copies a loop for each length"),
            (self.shortcuts.skips_done, "skips what is done"),
            (self.shortcuts.has_bitboard, "keeps a bitboard"),
            (self.shortcuts.tests_words, "tests whole words"),
            (self.shortcuts.skips_loops, "skips idle loops"),
            (self.shortcuts.skips_rounds, "skips the last round"),
            (self.shortcuts.has_rows, "keeps lists in registers"),
            (self.shortcuts.sorts, "sorts like pieces"),
        ];
        for (_, name) in shortcuts.iter().filter(|(is_used, _)| *is_used) {
            writeln!(out, "; {name}")?;
        }
        for (index, instruction) in self.code.iter().enumerate() {
            let text = match *instruction {
                Instruction::Move { to, from } => format!("{} = {}", name(to), name(from)),
                Instruction::Compute {
                    to,
                    function,
                    left,
                    right,
                    ..
                } => {
                    format!(
                        "{} = {function:?}({}, {})",
                        name(to),
                        name(left),
                        name(right)
                    )
                }
                Instruction::Lookup { to, table, index } => {
                    format!("{} = table{}[{}]", name(to), table.index(), name(index))
                }
                Instruction::Extract { to, bits } => format!("{} = {}", name(to), run(bits)),
                Instruction::Insert { bits, from } => format!("{} = {}", run(bits), name(from)),
                Instruction::Load { to, array, index } => {
                    format!("{} = {}", name(to), element(array, index))
                }
                Instruction::Store { array, index, from } => {
                    format!("{} = {}", element(array, index), name(from))
                }
                Instruction::Push {
                    array,
                    length,
                    from,
                } => {
                    format!("push {} = {}", element(array, length), name(from))
                }
                Instruction::Branch {
                    comparison,
                    left,
                    right,
                    target,
                } => {
                    let (left, right) = (name(left), name(right));
                    format!("if {comparison:?}({left}, {right}) go to {}", target.0)
                }
                Instruction::Jump(target) => format!("go to {}", target.0),
                ref other => format!("{other:?}"),
            };
            writeln!(out, "{index:4}  {text}")?;
        }
        Ok(())
    }
}
