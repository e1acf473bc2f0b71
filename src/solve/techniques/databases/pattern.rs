//! A pattern database: the exact cost to go when all but a few variables are ignored.

use super::entries::Entries;
use super::fill;
use super::regression::{Regression, Reverse};
use crate::model::rules::NONE;
use crate::model::state::{Layout, Packed};
use crate::search::{Stop, Watch};
use crate::task::{Formula, Literal, Operator, Task, allow, fixed, normalise};

/// An entry, its marks, and its share of those that wait to be settled.
const BYTES_TO_FILL_AN_ENTRY: usize = 8;

pub(super) struct PatternDatabase {
    /// Each of its variables, with where its code lies in an index of the table.
    pub variables: Vec<(u32, u8)>,
    pub table: Entries,
}

/// The task as seen through a pattern, whose variables are numbered from 0.
struct Projection<'a> {
    task: &'a Task,
    variables: &'a [u32],
    /// For each of the task's variables, its number in the pattern.
    numbers: Vec<Option<u32>>,
}

impl Projection<'_> {
    fn literals(&self, literals: &[Literal]) -> Vec<Literal> {
        let project = |literal: &Literal| {
            Some(Literal {
                variable: self.numbers[literal.variable as usize]?,
                ..*literal
            })
        };
        literals.iter().filter_map(project).collect()
    }

    /// What `literal` rules out for the other variables: two solid pieces are never on one cell.
    fn exclusions(&self, literal: Literal) -> impl Iterator<Item = Literal> {
        let variable = self.variables[literal.variable as usize];
        let cell = self.task.value(variable, literal.code);
        (0..)
            .zip(self.variables)
            .filter_map(move |(index, &other)| {
                let both_solid = other != variable
                    && cell != NONE
                    && self.task.exclusive[variable as usize]
                    && self.task.exclusive[other as usize];
                let code = both_solid
                    .then(|| self.task.layout.variables[other as usize].domain.code(cell))??;
                Some(Literal {
                    equal: false,
                    ..Literal::is(index, code)
                })
            })
    }

    fn reverse(&self, operator: &Operator, cost: u8, reverses: &mut Vec<Reverse>) {
        let effects = self.literals(self.task.effects(operator));
        if effects.is_empty() {
            return;
        }
        let conditions = self.literals(self.task.conditions(operator));
        let is_changed = |literal: &Literal| fixed(&effects, literal.variable).is_some();
        // What the operator leaves open of a changed variable could have been anything.
        let known = |effect: &Literal| Literal {
            code: fixed(&conditions, effect.variable).unwrap_or(0),
            ..*effect
        };
        let mut befores: Vec<Vec<Literal>> = vec![effects.iter().map(known).collect()];
        for (place, &Literal { variable, .. }) in effects.iter().enumerate() {
            if fixed(&conditions, variable).is_some() {
                continue;
            }
            let codes = 0..self.task.size(self.variables[variable as usize]);
            let with = |code, before: &Vec<Literal>| {
                let mut before = before.clone();
                before[place].code = code;
                before
            };
            befores = codes
                .filter(|&code| allow(&conditions, variable, code))
                .flat_map(|code| befores.iter().map(move |before| with(code, before)))
                .collect();
        }
        for before in befores {
            let mut after = Vec::with_capacity(conditions.len() + self.variables.len());
            after.extend(&conditions);
            before
                .iter()
                .for_each(|&literal| after.extend(self.exclusions(literal)));
            after.retain(|literal| !is_changed(literal));
            after.extend(&effects);
            if normalise(&mut after, 0) {
                reverses.push(Reverse {
                    after,
                    before,
                    cost,
                });
            }
        }
    }

    /// Every choice of codes that a goal might have and that puts no two solid pieces on one cell.
    fn goals(&self, layout: &Layout, formula: &Formula) -> Vec<u32> {
        let mut states = vec![Packed([0])];
        for (index, &variable) in self.variables.iter().enumerate() {
            let allowed = formula.allowed(variable, self.task.size(variable));
            let earlier = std::mem::take(&mut states);
            for code in (0..)
                .zip(allowed)
                .filter_map(|(code, is_allowed)| is_allowed.then_some(code))
            {
                let ruled_out: Vec<Literal> = self
                    .exclusions(Literal::is(index, code))
                    .filter(|other| (other.variable as usize) < index)
                    .collect();
                let fits = |state: &&Packed<1>| {
                    ruled_out.iter().all(|other| {
                        other.admits(
                            layout.variables[other.variable as usize].field.get(state) as u32
                        )
                    })
                };
                states.extend(earlier.iter().filter(fits).map(|state| {
                    Packed([state.0[0] | code << layout.variables[index].field.shift])
                }));
            }
        }
        states.into_iter().map(|state| state.0[0] as u32).collect()
    }
}

impl PatternDatabase {
    /// About the most memory that filling one takes.
    pub fn most_bytes(task: &Task, variables: &[u32]) -> usize {
        let codes = |&variable: &u32| task.size(variable).next_power_of_two() as usize;
        variables
            .iter()
            .map(codes)
            .fold(BYTES_TO_FILL_AN_ENTRY, usize::saturating_mul)
    }

    /// `variables` need at most 32 bits. `cost` gives this table's share of an operator's.
    pub fn new(
        task: &Task,
        formula: &Formula,
        variables: &[u32],
        cost: impl Fn(&Operator) -> u8,
        watch: &mut dyn Watch,
    ) -> Result<Self, Stop> {
        let originals = variables
            .iter()
            .map(|&variable| &task.layout.variables[variable as usize]);
        let layout =
            Layout::new(originals.map(|variable| (variable.source, variable.domain.clone())));
        let mut numbers = vec![None; task.layout.variables.len()];
        (0..)
            .zip(variables)
            .for_each(|(number, &variable)| numbers[variable as usize] = Some(number));
        let projection = Projection {
            task,
            variables,
            numbers,
        };
        let mut reverses = Vec::new();
        task.operators
            .iter()
            .filter(|operator| !operator.is_faulty)
            .for_each(|operator| projection.reverse(operator, cost(operator), &mut reverses));
        reverses.sort_unstable();
        reverses.dedup_by(|later, cheapest| {
            (&later.after, &later.before) == (&cheapest.after, &cheapest.before)
        });
        let (mut regression, goals) = (
            Regression::new(&layout, &reverses),
            projection.goals(&layout, formula),
        );
        let table = fill::fill(1 << layout.bits, goals, watch, |state, settled, steps| {
            regression.predecessors(state, settled, steps)
        })?;
        Ok(Self {
            variables: variables
                .iter()
                .zip(&layout.variables)
                .map(|(&variable, kept)| (variable, kept.field.shift))
                .collect(),
            table,
        })
    }
}
