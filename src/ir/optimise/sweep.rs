//! Drops the instructions whose results are never read, and the jumps that lead nowhere else.

use super::{Rewrite, Variables};
use crate::ir::program::{Instruction, Label, Program, Register};

/// For each instruction, a bit for each variable that may be read from there on before it is written.
struct Liveness<'a> {
    variables: &'a Variables,
    words: usize,
    bits: Vec<u64>,
}

impl<'a> Liveness<'a> {
    fn new(code: &[Instruction], variables: &'a Variables) -> Self {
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
        let reads: Vec<Vec<usize>> = code.iter().map(reads).collect();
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

    fn is_dead(&self, register: Register, at: usize) -> bool {
        self.variables.number(register).is_some_and(|variable| {
            !self.variables.is_exposed[variable]
                && self.at(at)[variable / 64] >> (variable % 64) & 1 == 0
        })
    }

    fn is_unused(&self, instruction: &Instruction, at: usize) -> bool {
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

pub(super) fn drop_unused(program: &mut Program, variables: &Variables) {
    let (code, mut rewrite) = (&program.code, Rewrite::default());
    let liveness = Liveness::new(code, variables);
    let mut is_target = vec![false; code.len() + 1];
    for target in code.iter().flat_map(Instruction::targets) {
        is_target[target.0 as usize] = true;
    }
    let mut is_absorbed = false;
    for (at, instruction) in code.iter().enumerate() {
        rewrite.begin_instruction();
        let leads_on = matches!(instruction, Instruction::Jump(target) | Instruction::Branch { target, .. } if target.0 as usize == at + 1);
        if std::mem::take(&mut is_absorbed) || leads_on || liveness.is_unused(instruction, at) {
            continue;
        }
        let (mut instruction, mut span) = (instruction.clone(), program.spans[at]);
        match (
            &mut instruction,
            code.get(at + 1).filter(|_| !is_target[at + 1]),
        ) {
            // A branch over a jump is turned round.
            (
                Instruction::Branch {
                    comparison, target, ..
                },
                Some(&Instruction::Jump(onward)),
            ) if *target == Label(at as u32 + 2) => {
                (*comparison, *target, span) =
                    (comparison.negated(), onward, program.spans[at + 1]);
                is_absorbed = true;
            }
            // A result that is only copied goes straight to its place.
            (instruction, Some(&Instruction::Move { to, from }))
                if instruction.destination() == Some(from) && liveness.is_dead(from, at + 2) =>
            {
                is_absorbed = instruction.redirect(to);
            }
            _ => {}
        }
        rewrite.emit(instruction, span);
    }
    rewrite.replace_code_of(program);
}
