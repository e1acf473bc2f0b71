//! Conditions on one state, such as the goal, in a task's terms.

use super::outcomes::{Cases, Cube, Enumerator, Gap};
use super::{Formula, Grounded, total};
use crate::diagnostic::Span;
use crate::model::rules::{Expr, Fold, Op, Rules, Term};
use crate::reference::Instance;
use crate::search::Watch;
use std::sync::Arc;

/// After so many clauses that are too hard, no more are tried.
const MOST_FAILURES: usize = 8;
/// The most cubes that the cases of an `any` may add up to.
const MOST_CUBES: usize = 1 << 14;

impl Grounded {
    /// The goal of `instance`, which must be a level that the task was made for.
    /// Also gives the first part that the formula does not wholly express.
    pub fn goal(&self, instance: &Arc<Instance>, watch: &mut dyn Watch) -> (Formula, Option<Span>) {
        let rules = &instance.rules;
        let (mut formula, gap) = self.formula(instance, &rules.goal, true, watch);
        formula.is_partial |= rules.maximize.is_some();
        (formula, gap)
    }

    /// That each of `parts` has the truth value `wanted`.
    ///
    /// A clause that is not cheap to express is left out. So is all that follows one which may be
    /// in error, as a state that fails a later clause would never be asked about that one.
    pub fn formula(
        &self,
        instance: &Arc<Instance>,
        parts: &[Expr],
        wanted: bool,
        watch: &mut dyn Watch,
    ) -> (Formula, Option<Span>) {
        let mut enumerator = Enumerator::new(self, instance, watch);
        let (mut clauses, mut failures, mut first_gap) = (Vec::new(), 0, None);
        let mut pending: Vec<(&Expr, bool)> =
            parts.iter().rev().map(|part| (part, wanted)).collect();
        while let Some((part, wanted)) = pending.pop() {
            if let Some(inner) = inner_parts(&instance.rules, part, wanted) {
                pending.extend(inner.into_iter().rev());
                continue;
            }
            let is_safe = add_clauses(
                &mut enumerator,
                (part, wanted),
                &mut |clause| match clause {
                    Ok(cubes) => {
                        clauses.push(cubes);
                        true
                    }
                    Err(gap) => {
                        failures += 1;
                        first_gap.get_or_insert(part.span);
                        gap == Gap::TooHard && failures <= MOST_FAILURES
                    }
                },
            );
            if !is_safe {
                break;
            }
        }
        clauses.retain(|cubes: &Vec<Cube>| !cubes.iter().any(Vec::is_empty));
        for cubes in &mut clauses {
            cubes.sort();
            cubes.dedup();
        }
        let is_partial = failures > 0;
        (
            Formula {
                clauses,
                is_partial,
            },
            first_gap,
        )
    }
}

/// The conditions that must each have some truth value, in order, for `part` to have `wanted`.
fn inner_parts<'r>(
    rules: &'r Rules,
    part: &'r Expr,
    wanted: bool,
) -> Option<Vec<(&'r Expr, bool)>> {
    match (&part.op, wanted) {
        (Op::Not(operand), _) => Some(vec![(operand, !wanted)]),
        (Op::And(sides), true) | (Op::Or(sides), false) => {
            Some(sides.iter().map(|side| (side, wanted)).collect())
        }
        (Op::Call(call), _) if call.arguments.is_empty() => {
            match &rules.definitions[call.callee].body {
                Term::Value(body, _) => Some(vec![(body, wanted)]),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Gives `add` each clause of one part, for as long as it says to go on, and says the same.
fn add_clauses(
    enumerator: &mut Enumerator,
    (part, wanted): (&Expr, bool),
    add: &mut dyn FnMut(Result<Vec<Cube>, Gap>) -> bool,
) -> bool {
    if let Some(clauses) = wanted
        .then(|| total::at_extreme(enumerator, part))
        .flatten()
    {
        return clauses.into_iter().all(|clause| add(Ok(clause)));
    }
    // A fold over fixed sets is one case for each member. Their possibilities then add up, where
    // those of the whole would multiply.
    if let Op::Fold(fold @ (Fold::All | Fold::Any), binders, body) = &part.op
        && let Some(cases) = enumerator.split(binders, body, (*fold == Fold::All).into())
    {
        if (*fold == Fold::All) == wanted {
            let mut inputs = cases.inputs.iter();
            return inputs.all(|input| add(enumerator.clause(&cases.program, input, wanted)));
        } else if let Some(cubes) = union(enumerator, &cases, wanted) {
            return add(Ok(cubes));
        }
    }
    let whole = enumerator.whole(part);
    add(enumerator.clause(&whole.program, &[], wanted))
}

/// The states in which some case has the truth value `wanted`, if none can be in error.
fn union(enumerator: &mut Enumerator, cases: &Cases, wanted: bool) -> Option<Vec<Cube>> {
    let mut cubes = Vec::new();
    for input in &cases.inputs {
        cubes.extend(enumerator.clause(&cases.program, input, wanted).ok()?);
        if cubes.len() > MOST_CUBES {
            return None;
        }
    }
    Some(cubes)
}
