//! Proves that no reachable state is in error, so that searches may leave states out.
//!
//! A heuristic knows nothing of errors. It would steer round one, and the verdict would then depend
//! on the method. So every technique that leaves states out waits for this proof, unless the
//! operators make it evident. Without it, every state that is cheaper than the optimum is visited.

use crate::diagnostic::Span;
use crate::ir::abstraction::{Part, prove_error_free};
use crate::search::Table;
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::CompiledLevel;
use crate::task::{Literal, Operator, Task};
use std::collections::BTreeSet;

/// The tests of an operator in a state that a projection may take.
const MOST_WORK: usize = 1 << 24;

pub(super) struct ErrorProof;

impl Technique for ErrorProof {
    fn name(&self) -> &'static str {
        "error proof"
    }

    fn requires(&self) -> &'static [Property] {
        &[Property::OwnStates]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        let price = situation.work_of(situation.tuning.moves_before_error_proof);
        plan.level()
            .may_fault()
            .then(|| price.min(situation.patience(plan)))
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        if let Err(suspect) = prove(plan.level()) {
            context.obstacles.to_bounds = context.obstacles.to_bounds.or(suspect);
            return Ok(Improvement::None);
        }
        plan.level().rule_out_errors();
        Ok(Improvement::Fact)
    }
}

/// A failure gives the rule that might be in error, if one is to blame.
fn prove(level: &CompiledLevel) -> Result<(), Option<Span>> {
    let prove_part = |part| prove_error_free(&level.instance, &level.vm.layout, part);
    let are_operators_sound = level.compiled().is_some_and(|compiled| {
        let task = compiled.task();
        (!task.may_fault || never_meets_faulty_operator(task, &level.start))
            && (!level.asks_vm_to_permit() || prove_part(Part::Never).is_ok())
    });
    if !are_operators_sound {
        prove_part(Part::Moves)?;
    }
    if level.formula.is_partial {
        prove_part(Part::Goal)
    } else {
        Ok(())
    }
}

/// An operator as a projection sees it: the bits that it tests and sets in one word.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Projected {
    is_faulty: bool,
    /// A field's mask, a code in place, and whether the two are to be equal.
    tests: Vec<(u64, u64, bool)>,
    written: u64,
    value: u64,
}

/// Whether no faulty operator applies in any state that a projection can reach. A count of keys, say,
/// cannot pass its range while each key can be taken only once.
///
/// The projection keeps the variables that those operators test, and those that change along with
/// them, but no piece's place. Every real path is one of its paths.
fn never_meets_faulty_operator(task: &Task, start: &[u64]) -> bool {
    let can_keep = |variable: &u32| {
        !task.exclusive[*variable as usize]
            && task.pivot != Some(*variable)
            && !task.is_grouped(*variable)
    };
    let variables = |literals: &[Literal]| {
        literals
            .iter()
            .map(|literal| literal.variable)
            .filter(can_keep)
            .collect::<Vec<_>>()
    };
    let faulty = task.operators.iter().filter(|operator| operator.is_faulty);
    let tested: BTreeSet<u32> = faulty
        .flat_map(|operator| variables(task.conditions(operator)))
        .collect();
    let changed = task
        .operators
        .iter()
        .map(|operator| variables(task.effects(operator)));
    let partners = changed
        .filter(|changed| changed.iter().any(|variable| tested.contains(variable)))
        .flatten();
    let kept: BTreeSet<u32> = partners.chain(tested.iter().copied()).collect();

    let (mut shifts, mut bits, mut first) = (vec![None; task.exclusive.len()], 0, 0);
    for &variable in &kept {
        let field = task.layout.variables[variable as usize].field;
        if bits + field.mask.count_ones() >= u64::BITS {
            return false;
        }
        shifts[variable as usize] = Some((bits, field.mask));
        first |= field.read(start) << bits;
        bits += field.mask.count_ones();
    }
    let place = |literal: &Literal| {
        let (shift, mask) = shifts[literal.variable as usize]?;
        Some((
            mask << shift,
            u64::from(literal.code) << shift,
            literal.equal,
        ))
    };
    let project = |operator: &Operator| {
        let effects = task.effects(operator).iter().filter_map(place);
        let (written, value) = effects.fold((0, 0), |(written, value), (mask, code, _)| {
            (written | mask, value | code)
        });
        (operator.is_faulty || written != 0).then(|| Projected {
            is_faulty: operator.is_faulty,
            tests: task.conditions(operator).iter().filter_map(place).collect(),
            written,
            value,
        })
    };
    let operators: BTreeSet<Projected> = task.operators.iter().filter_map(project).collect();

    let mut reached = Table::new();
    reached.insert(first);
    for index in 0..MOST_WORK / operators.len().max(1) {
        let Some(&state) = reached.nodes.get(index) else {
            return true;
        };
        let applies = |operator: &&Projected| {
            operator
                .tests
                .iter()
                .all(|&(mask, code, equal)| (state & mask == code) == equal)
        };
        for operator in operators.iter().filter(applies) {
            if operator.is_faulty {
                return false;
            }
            reached.insert(state & !operator.written | operator.value);
        }
    }
    false
}
