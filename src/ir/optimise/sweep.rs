//! Drops the instructions whose results are never read, and the jumps that lead nowhere else.

use super::liveness::Liveness;
use super::{Rewrite, Variables};
use crate::ir::program::{Instruction, Label, Program};

pub(super) fn drop_unused(program: &mut Program, variables: &Variables) {
    let (code, mut rewrite) = (&program.code, Rewrite::default());
    let liveness = Liveness::new(code, variables);
    let is_target = program.jump_targets();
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
