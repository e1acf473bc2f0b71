//! Counts the clauses of a formula that a state does not meet. It is the goal distance of a derived task.

use crate::model::state::Field;
use crate::task::{Literal, Problem};

pub(super) struct Unmet {
    /// For each word: the variables of one bit that have a clause to themselves, and the bits that they need.
    bits: Vec<(u64, u64)>,
    /// The other clauses.
    clauses: Vec<Vec<Vec<(Field, Literal)>>>,
}

impl Unmet {
    pub fn new(Problem { task, goal, .. }: &Problem) -> Self {
        let placed = |literal: &Literal| {
            (
                task.layout.variables[literal.variable as usize].field,
                *literal,
            )
        };
        let mut unmet = Self {
            bits: vec![(0, 0); task.layout.words()],
            clauses: Vec::new(),
        };
        for cubes in &goal.clauses {
            let cubes: Vec<Vec<_>> = cubes
                .iter()
                .map(|cube| cube.iter().map(placed).collect())
                .collect();
            match cubes.concat()[..] {
                [(field, literal)] if field.mask == 1 => {
                    let (mask, wanted) = &mut unmet.bits[usize::from(field.word)];
                    *mask |= 1 << field.shift;
                    *wanted |= u64::from(literal.admits(1)) << field.shift;
                }
                _ => unmet.clauses.push(cubes),
            }
        }
        unmet
    }

    pub fn count(&self, state: &[u64]) -> u64 {
        let wrong = self
            .bits
            .iter()
            .zip(state)
            .map(|((mask, wanted), word)| ((word ^ wanted) & mask).count_ones());
        let holds = |cube: &Vec<(Field, Literal)>| {
            cube.iter()
                .all(|(field, literal)| literal.admits(field.read(state) as u32))
        };
        let unmet = self.clauses.iter().filter(|cubes| !cubes.iter().any(holds));
        u64::from(wrong.sum::<u32>()) + unmet.count() as u64
    }
}
