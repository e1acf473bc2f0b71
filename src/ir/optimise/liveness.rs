//! Which registers may still be read at each place in a program.

use super::Variables;
use crate::ir::program::{Instruction, Register};
use arrayvec::ArrayVec;

/// For each instruction, a bit for each variable that may be read from there on before it is written.
pub(super) struct Liveness<'a> {
    variables: &'a Variables,
    words: usize,
    bits: Vec<u64>,
}

impl<'a> Liveness<'a> {
    pub fn new(code: &[Instruction], variables: &'a Variables) -> Self {
        let words = variables.all.len().div_ceil(64);
        let bits = vec![0; (code.len() + 1) * words];
        let mut liveness = Self {
            variables,
            words,
            bits,
        };
        let number = |register| variables.number(register);
        let reads = |instruction: &Instruction| {
            instruction
                .operands()
                .into_iter()
                .filter_map(number)
                .collect()
        };
        let reads: Vec<ArrayVec<usize, 4>> = code.iter().map(reads).collect();
        let (mut live, mut has_grown) = (vec![0; words], true);
        while std::mem::take(&mut has_grown) {
            for (at, instruction) in code.iter().enumerate().rev() {
                let next = match instruction {
                    // Registers last from one run to the next.
                    Instruction::Stop(_) => 0,
                    Instruction::Jump(_) | Instruction::Switch { .. } => code.len(),
                    _ => at + 1,
                };
                live.copy_from_slice(liveness.at(next));
                for target in instruction.targets() {
                    let there = liveness.at(target.0 as usize);
                    live.iter_mut()
                        .zip(there)
                        .for_each(|(word, more)| *word |= more);
                }
                if !liveness.is_unused(instruction, at) {
                    if let Some(written) = instruction.destination().and_then(number) {
                        live[written / 64] &= !(1 << (written % 64));
                    }
                    reads[at]
                        .iter()
                        .for_each(|read| live[read / 64] |= 1 << (read % 64));
                }
                has_grown |= live != liveness.at(at);
                liveness.bits[at * words..][..words].copy_from_slice(&live);
            }
        }
        liveness
    }

    fn at(&self, at: usize) -> &[u64] {
        &self.bits[at * self.words..][..self.words]
    }

    pub fn is_dead(&self, register: Register, at: usize) -> bool {
        self.variables.number(register).is_some_and(|variable| {
            !self.variables.is_exposed[variable]
                && self.at(at)[variable / 64] >> (variable % 64) & 1 == 0
        })
    }

    pub fn is_unused(&self, instruction: &Instruction, at: usize) -> bool {
        !matches!(
            instruction,
            Instruction::Push { .. }
                | Instruction::Compute {
                    may_fault: true,
                    ..
                }
        ) && instruction
            .destination()
            .is_some_and(|register| self.is_dead(register, at + 1))
    }
}
