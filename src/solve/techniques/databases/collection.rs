//! Chooses the variables of each pattern database, and shares out the costs.

use super::occupancy::{Followed, bitset_kind};
use crate::model::rules::{NONE, Value, coordinates};
use crate::model::state::Source;
use crate::task::{Formula, Operator, Task, fixed};

const MOST_PATTERNS: usize = 12;
/// More variables than all the patterns have room for. Grouping them takes quadratic time.
const MOST_WANTED: usize = 512;
/// The most operators, once run backwards, that a pattern may have.
const MOST_REVERSES: u64 = 1 << 21;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct PatternCollection {
    /// Only the pivot is in more than one, and it comes first. The rest are sorted.
    pub patterns: Vec<Vec<u32>>,
    pub is_additive: bool,
    pivot: Option<u32>,
}

impl PatternCollection {
    /// Groups the variables that the goal restricts, leaving out the bits of the `followed` bitsets.
    pub fn new(task: &Task, formula: &Formula, followed: &[Followed], entries: usize) -> Self {
        let variables = &task.layout.variables;
        let bits = |variable: u32| variables[variable as usize].field.mask.count_ones();
        let is_eligible = |&variable: &u32| {
            let kind = bitset_kind(&variables[variable as usize]);
            let is_followed = followed.iter().any(|bitset| Some(bitset.kind) == kind);
            bits(variable) > 0 && !is_followed && task.can_follow(variable)
        };
        let eligible: Vec<u32> = (0..variables.len() as u32).filter(is_eligible).collect();
        // Each variable that the goal restricts, with a cell that it has to do with, if any.
        let home = |&variable: &u32| {
            let allowed = formula.allowed(variable, task.size(variable));
            let cell = match (
                variables[variable as usize].source,
                allowed.iter().position(|&is_allowed| is_allowed),
            ) {
                (Source::Occupancy(_, cell), _) => cell,
                (_, Some(code)) if task.exclusive[variable as usize] => {
                    task.value(variable, code as u32)
                }
                _ => NONE,
            };
            allowed.contains(&false).then_some((variable, cell))
        };
        let mut wanted: Vec<(u32, Value)> = eligible
            .iter()
            .filter(|&&variable| formula.mentions(variable))
            .filter_map(home)
            .take(MOST_WANTED)
            .collect();
        let room = entries.ilog2();
        let pivot = task.pivot.filter(|&pivot| bits(pivot) <= room);
        let pivot_is_wanted = wanted.iter().any(|(variable, _)| Some(*variable) == pivot);
        wanted.retain(|(variable, _)| {
            Some(*variable) != pivot && bits(*variable) + pivot.map_or(0, bits) <= room
        });

        let fits = |pattern: &[u32], extra: u32| {
            pattern
                .iter()
                .chain([&extra])
                .map(|&variable| bits(variable))
                .sum::<u32>()
                <= room
        };
        let mut patterns: Vec<Vec<u32>> = Vec::new();
        while !wanted.is_empty() && patterns.len() < MOST_PATTERNS {
            patterns.push(cluster(&mut wanted, pivot.into_iter().collect(), fits));
        }
        if patterns.is_empty() && pivot_is_wanted && followed.is_empty() {
            patterns.extend(pivot.map(|pivot| vec![pivot]));
        }
        if let [only] = &mut patterns[..] {
            widen(task, only, &eligible, fits);
        }
        patterns.iter_mut().for_each(|pattern| {
            pattern.sort_unstable_by_key(|&variable| (Some(variable) != pivot, variable))
        });
        patterns.retain(|pattern| reverses(task, pattern) <= MOST_REVERSES);

        // Where most moves only walk, whichever pattern got those costs would be the only one of use.
        let only_walks = |operator: &&Operator| {
            task.effects(operator)
                .iter()
                .all(|effect| Some(effect.variable) == pivot)
        };
        let is_additive =
            task.operators.iter().filter(only_walks).count() * 2 < task.operators.len();
        Self {
            patterns,
            is_additive,
            pivot,
        }
    }

    /// Whether a pattern bears an operator's cost. If the patterns add up, just one does: the first
    /// in which it changes something other than the pivot.
    pub fn pays(&self, task: &Task, operator: &Operator, pattern: usize) -> bool {
        let changes = |variables: &Vec<u32>| {
            task.effects(operator).iter().any(|effect| {
                Some(effect.variable) != self.pivot && variables.contains(&effect.variable)
            })
        };
        !self.is_additive || self.patterns.iter().position(changes).unwrap_or(0) == pattern
    }
}

fn distance(a: Value, b: Value) -> i64 {
    if a.min(b) == NONE {
        0
    } else {
        coordinates(a - b).iter().map(|part| part.abs()).sum()
    }
}

/// Takes from `wanted` the most outlying variable, then those whose cells are nearest to the ones
/// taken, while they fit. Pieces that end close together get in each other's way the most.
fn cluster(
    wanted: &mut Vec<(u32, Value)>,
    mut pattern: Vec<u32>,
    fits: impl Fn(&[u32], u32) -> bool,
) -> Vec<u32> {
    // For each: how far it is in all from those taken, and from those left.
    let from_all = |&(_, cell): &(u32, Value)| {
        (
            0,
            wanted.iter().map(|&(_, other)| distance(cell, other)).sum(),
        )
    };
    let mut apart: Vec<(i64, i64)> = wanted.iter().map(from_all).collect();
    let mut next = (0..wanted.len()).max_by_key(|&index| apart[index].1);
    while let Some(index) = next {
        let ((variable, taken), _) = (wanted.remove(index), apart.remove(index));
        pattern.push(variable);
        for (&(_, cell), (from_taken, from_left)) in wanted.iter().zip(&mut apart) {
            *from_taken += distance(cell, taken);
            *from_left -= distance(cell, taken);
        }
        let candidates = (0..wanted.len())
            .rev()
            .filter(|&index| fits(&pattern, wanted[index].0));
        next = candidates.min_by_key(|&index| (apart[index].0, -apart[index].1));
    }
    pattern
}

/// Adds the variables that the pattern's changes most often depend on, while they fit.
fn widen(
    task: &Task,
    pattern: &mut Vec<u32>,
    eligible: &[u32],
    fits: impl Fn(&[u32], u32) -> bool,
) {
    loop {
        let mut uses = vec![0_usize; task.layout.variables.len()];
        for operator in task.operators.iter().filter(|operator| {
            task.effects(operator)
                .iter()
                .any(|effect| pattern.contains(&effect.variable))
        }) {
            task.conditions(operator)
                .iter()
                .for_each(|literal| uses[literal.variable as usize] += 1);
        }
        // A pattern of every variable would be the search itself.
        let candidates = eligible.iter().filter(|variable| {
            uses[**variable as usize] > 0
                && !pattern.contains(variable)
                && fits(pattern, **variable)
        });
        match candidates
            .max_by_key(|variable| uses[**variable as usize])
            .filter(|_| pattern.len() + 1 < eligible.len())
        {
            Some(&variable) => pattern.push(variable),
            None => return,
        }
    }
}

/// How many operators a pattern's table needs: a variable that is set without being read could
/// have had any code before.
fn reverses(task: &Task, pattern: &[u32]) -> u64 {
    let count = |operator: &Operator| {
        let unread = task.effects(operator).iter().filter(|effect| {
            pattern.contains(&effect.variable)
                && fixed(task.conditions(operator), effect.variable).is_none()
        });
        unread.fold(1_u64, |count, effect| {
            count.saturating_mul(task.size(effect.variable).into())
        })
    };
    task.operators
        .iter()
        .map(count)
        .fold(0, u64::saturating_add)
}
