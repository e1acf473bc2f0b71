//! The order in which the facts of a goal are best made true (Koehler and Hoffmann, 2000).
//!
//! One fact comes before another if every operator that makes it true needs the other to be false, or
//! leaves it so. A tower is built from its foot for that reason, and a corridor is filled from its end.

use crate::bits::set_bits;
use crate::model::state::{Field, Source};
use crate::task::{Literal, Operator, Problem, Task, allow};

/// A bit for each fact.
type Facts = u64;

pub(crate) struct GoalOrder {
    /// Each fact as a field and its code, with all the facts that come before it.
    facts: Vec<(Field, u64, Facts)>,
}

impl GoalOrder {
    /// Nothing unless some fact comes before another.
    pub fn new(problem: &Problem) -> Option<Self> {
        let (task, facts) = (problem.task, facts_of(problem));
        let later = later_facts(task, &facts);
        // Facts that wait for each other are in no order.
        let comes_before = |a: usize, b: usize| later[a] >> b & 1 == 1 && later[b] >> a & 1 == 0;
        let place = |(index, fact): (usize, &Literal)| {
            let earlier = (0..facts.len()).filter(|&other| comes_before(other, index));
            (
                task.layout.variables[fact.variable as usize].field,
                u64::from(fact.code),
                earlier.map(|other| 1 << other).sum(),
            )
        };
        let facts: Vec<_> = facts.iter().enumerate().map(place).collect();
        let is_ordered = facts.iter().any(|&(.., earlier)| earlier != 0);
        is_ordered.then_some(Self { facts })
    }

    pub fn size(&self) -> usize {
        self.facts.len()
    }

    /// One for each fact that is false, and two for each that is true too soon and has to be undone.
    pub fn distance(&self, state: &[u64]) -> u64 {
        let facts = || self.facts.iter().zip(0..);
        let unmet: Facts = facts()
            .map(|((field, code, _), index)| Facts::from(field.read(state) != *code) << index)
            .sum();
        let too_soon = facts()
            .filter(|((.., earlier), index)| unmet >> index & 1 == 0 && unmet & earlier != 0);
        u64::from(unmet.count_ones()) + 2 * too_soon.count() as u64
    }
}

/// The equalities that every goal meets. That a cell is empty follows from where the pieces are.
fn facts_of(Problem { task, goal, .. }: &Problem) -> Vec<Literal> {
    let is_vacancy = |literal: &Literal| {
        let source = task.layout.variables[literal.variable as usize].source;
        matches!(source, Source::Occupancy(..)) && literal.code == 0
    };
    let certain = goal.clauses.iter().filter(|cubes| cubes.len() == 1);
    let literals = certain.flatten().flatten().copied();
    let facts = literals.filter(|literal| literal.equal && !is_vacancy(literal));
    facts.take(Facts::BITS as usize).collect()
}

/// For each fact, those that it comes before, directly or by way of others.
fn later_facts(task: &Task, facts: &[Literal]) -> Vec<Facts> {
    let ruled_out = |operator: &Operator, among: Facts| -> Facts {
        let is_ruled_out = |&index: &usize| {
            let Literal { variable, code, .. } = facts[index];
            !allow(task.conditions(operator), variable, code)
                || !allow(task.effects(operator), variable, code)
        };
        let indices = set_bits(among).filter(is_ruled_out);
        indices.map(|index| 1 << index).sum()
    };
    let all: Facts = (0..facts.len()).map(|index| 1 << index).sum();
    let mut later = vec![None; facts.len()];
    for operator in &task.operators {
        for effect in task.effects(operator) {
            if let Some(index) = facts.iter().position(|fact| fact == effect) {
                later[index] = Some(ruled_out(operator, later[index].unwrap_or(all)));
            }
        }
    }
    let mut later: Vec<Facts> = later.into_iter().map(Option::unwrap_or_default).collect();
    for middle in 0..later.len() {
        for first in 0..later.len() {
            if later[first] >> middle & 1 == 1 {
                later[first] |= later[middle];
            }
        }
    }
    later
}
