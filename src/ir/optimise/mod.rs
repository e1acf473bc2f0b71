//! Shortens a finished program of packed states, without changing what any run does.
//!
//! Lowering reads a field or a table anew wherever the rules name it. One pass forwards reuses
//! values and leaves out tests whose outcome is known, and one backwards drops what is then unused.

mod arithmetic;
mod forward;
mod knowledge;
mod liveness;
mod needless;
mod sweep;

use super::program::{Instruction, Label, Program, Register};
use crate::diagnostic::Span;
use rustc_hash::{FxHashMap, FxHashSet};

/// The work grows with the product of these, so a larger program is left as it is.
const MOST_INSTRUCTIONS: usize = 1 << 15;
const MOST_VARIABLES: usize = 1 << 10;
/// The registers that are added to keep recent results, since temporaries are soon used again.
const KEEPERS: usize = 24;

pub(super) fn optimise(program: &mut Program) {
    if program.code.len() > MOST_INSTRUCTIONS {
        return;
    }
    // What the first round drops often stood between a jump and a test that it decides.
    for round in 0..2 {
        let variables = Variables::new(program);
        if variables.all.len() > MOST_VARIABLES {
            return;
        }
        program.registers += KEEPERS;
        if round == 0 {
            needless::drop_tests(program, &variables);
        }
        forward::reuse_values(program, &variables);
        sweep::drop_unused(program, &variables);
        sweep::drop_unused(program, &variables);
    }
}

/// The registers that instructions name, other than constants, numbered from 0. The keepers come first.
struct Variables {
    all: Vec<Register>,
    numbers: FxHashMap<Register, usize>,
    /// Whether an index or the caller can get at each.
    is_exposed: Vec<bool>,
}

impl Variables {
    fn new(program: &Program) -> Self {
        let keepers = (program.registers..)
            .take(KEEPERS)
            .map(|register| Register(register as u32));
        let named = |instruction: &Instruction| {
            instruction
                .operands()
                .into_iter()
                .chain(instruction.destination())
        };
        let mut seen: FxHashSet<Register> = program
            .constants
            .iter()
            .map(|&(register, _)| register)
            .collect();
        let registers = keepers.chain(program.code.iter().flat_map(named));
        let all: Vec<Register> = registers
            .filter(|&register| seen.insert(register))
            .collect();
        let arrays = program.exposed_arrays();
        let is_exposed = |&register: &Register| arrays.iter().any(|array| array.holds(register));
        Self {
            numbers: all.iter().copied().zip(0..).collect(),
            is_exposed: all.iter().map(is_exposed).collect(),
            all,
        }
    }

    /// Nothing for a constant.
    fn number(&self, register: Register) -> Option<usize> {
        self.numbers.get(&register).copied()
    }
}

/// New code whose labels are still the indices of the old.
#[derive(Default)]
struct Rewrite {
    code: Vec<Instruction>,
    spans: Vec<Span>,
    /// For each old instruction so far, where what became of it begins.
    starts: Vec<u32>,
}

impl Rewrite {
    fn begin_instruction(&mut self) {
        self.starts.push(self.code.len() as u32);
    }

    fn emit(&mut self, instruction: Instruction, span: Span) {
        self.code.push(instruction);
        self.spans.push(span);
    }

    fn replace_code_of(mut self, program: &mut Program) {
        for target in self.code.iter_mut().flat_map(Instruction::targets_mut) {
            *target = Label(self.starts[target.0 as usize]);
        }
        (program.code, program.spans) = (self.code, self.spans);
    }
}
