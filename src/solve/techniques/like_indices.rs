//! Stores one state for each way of exchanging like indices, such as the tubes of a sorting puzzle.
//!
//! The elements at one index are a **block**. If exchanging two blocks maps moves to moves of the same
//! cost, and goals to goals, then a state and its image are equally far from the goal. So the blocks
//! are kept sorted. Either the rules [treat the indices as opaque](Exchange), or the exchange is tried
//! on the operators, which also finds runs of neighbouring elements that go together.

use super::symmetry::Orbits;
use crate::ir::abstraction::{Part, is_error_free};
use crate::model::rules::{Exchange, Set};
use crate::model::state::{Field, Source};
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::CompiledLevel;
use crate::task::{Formula, Literal, Task};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// The most neighbouring elements that are tried as a block.
const LONGEST_RUN: usize = 3;
/// The most literals that are compared in trying exchanges on the operators.
const MOST_WORK: usize = 1 << 24;

pub(super) struct LikeIndices;

/// Some blocks that may be put in any order.
pub(crate) struct Blocks {
    blocks: Vec<Vec<Field>>,
    /// Each variable that names a block, with its code for each.
    holders: Vec<(Field, Vec<u64>)>,
}

impl Technique for LikeIndices {
    fn name(&self) -> &'static str {
        "like indices"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::Forward,
            Property::SingleMoves,
            Property::MayBeGuided,
        ]
    }

    fn price(&self, _: &Plan, situation: &Situation) -> Option<Work> {
        let has_arrays = situation
            .instance
            .arrays
            .iter()
            .any(|array| array.slots.len() > 1);
        has_arrays.then(|| situation.work_of(situation.tuning.moves_before_like_indices))
    }

    fn apply(&mut self, plan: &Plan, _: &mut Context) -> Result<Improvement, Setback> {
        let level = plan.level();
        let variables = level.layout().variables.iter().enumerate();
        let by_slot = variables.filter_map(|(index, variable)| match variable.source {
            Source::Slot(slot) => Some((slot, index)),
            _ => None,
        });
        let mut by_slot: FxHashMap<usize, usize> = by_slot.collect();
        level
            .instance
            .groups
            .iter()
            .flatten()
            .flatten()
            .for_each(|slot| _ = by_slot.remove(slot));
        let mut families = from_rules(level, &by_slot);
        if families.is_empty() {
            families = from_operators(level, &by_slot);
        }
        Ok(match families.is_empty() {
            true => Improvement::None,
            false => Improvement::Refinement(plan.with_orbits(Orbits::Indices(families))),
        })
    }
}

impl Blocks {
    /// Nothing unless the variables at one place of every block have the same codes.
    fn new(
        level: &CompiledLevel,
        blocks: &[Vec<usize>],
        holders: Vec<(Field, Vec<u64>)>,
    ) -> Option<Self> {
        let variables = &level.layout().variables;
        let is_like_first = |block: &Vec<usize>| {
            block
                .iter()
                .zip(&blocks[0])
                .all(|(&a, &b)| variables[a].domain == variables[b].domain)
        };
        let fields =
            |block: &Vec<usize>| block.iter().map(|&index| variables[index].field).collect();
        (blocks.len() > 1 && blocks.iter().all(is_like_first)).then(|| Self {
            blocks: blocks.iter().map(fields).collect(),
            holders,
        })
    }

    /// An insertion sort, since a move seldom displaces more than two blocks.
    pub fn sort(&self, state: &mut [u64]) {
        for last in 1..self.blocks.len() {
            for index in (0..last).rev() {
                if self.key(state, index).le(self.key(state, index + 1)) {
                    break;
                }
                for (a, b) in self.blocks[index].iter().zip(&self.blocks[index + 1]) {
                    let (first, second) = (a.read(state), b.read(state));
                    a.write(state, second);
                    b.write(state, first);
                }
                for (field, codes) in &self.holders {
                    let pair = [codes[index], codes[index + 1]];
                    if let Some(side) = pair.iter().position(|&code| code == field.read(state)) {
                        field.write(state, pair[1 - side]);
                    }
                }
            }
        }
    }

    fn key(&self, state: &[u64], index: usize) -> impl Iterator<Item = u64> {
        let is_named = self
            .holders
            .iter()
            .map(move |(field, codes)| u64::from(field.read(state) == codes[index]));
        self.blocks[index]
            .iter()
            .map(|field| field.read(state))
            .chain(is_named)
    }

    pub fn count(&self) -> usize {
        self.blocks.len()
    }
}

/// `by_slot` gives the layout's variable for each slot that sorting pieces leaves alone.
fn from_rules(level: &CompiledLevel, by_slot: &FxHashMap<usize, usize>) -> Vec<Blocks> {
    let (instance, rules) = (&level.instance, &level.instance.rules);
    let mut sets: Vec<&Set> = Vec::new();
    for (_, set, _) in rules.variables.iter().flat_map(|variable| &variable.axes) {
        if set.is_same_as(set) && !sets.iter().any(|known| known.is_same_as(set)) {
            sets.push(set);
        }
    }
    let family = |set: &&Set| {
        let exchange = Exchange::of(rules, set).ok()?;
        let is_sound = |stops_early: bool, part| {
            !stops_early || !level.may_fault() || is_error_free(instance, &level.vm.layout, part)
        };
        (is_sound(exchange.stops_early_in_moves, Part::Moves)
            && is_sound(exchange.stops_early_in_goal, Part::Goal))
        .then_some(())?;
        let &(first, axis) = exchange.axes.first()?;
        let members = &instance.arrays[first].axes[axis];
        let mut blocks = vec![Vec::new(); members.size() as usize];
        for &(variable, axis) in &exchange.axes {
            let array = &instance.arrays[variable];
            for slot in array.slots.clone() {
                blocks[members.code(array.indices(slot)[axis])? as usize]
                    .push(*by_slot.get(&slot)?);
            }
        }
        let holder = |slot: usize| {
            let variable = &level.layout().variables[*by_slot.get(&slot)?];
            let codes: Option<Vec<u64>> = members
                .values()
                .map(|member| variable.domain.code(member))
                .collect();
            Some((variable.field, codes?))
        };
        let slots = exchange
            .holders
            .iter()
            .flat_map(|&variable| instance.arrays[variable].slots.clone());
        Blocks::new(level, &blocks, slots.map(holder).collect::<Option<_>>()?)
    };
    sets.iter().filter_map(family).collect()
}

fn from_operators(level: &CompiledLevel, by_slot: &FxHashMap<usize, usize>) -> Vec<Blocks> {
    let Some(compiled) = level.compiled() else {
        return Vec::new();
    };
    let (task, formulas) = (
        compiled.task(),
        Vec::from_iter([&level.formula].into_iter().chain(compiled.permitted())),
    );
    if formulas.iter().any(|formula| formula.is_partial) {
        return Vec::new();
    }
    let (unchanged, mut work) = (Image::new(task, &formulas, &FxHashMap::default()), 0);
    let mut are_alike = |a: &Vec<usize>, b: &Vec<usize>| {
        work += task.literals.len();
        let pairs = a
            .iter()
            .zip(b)
            .flat_map(|(&a, &b)| [(a as u32, b as u32), (b as u32, a as u32)]);
        work < MOST_WORK && Image::new(task, &formulas, &pairs.collect()) == unchanged
    };
    let mut families = Vec::new();
    for array in &level.instance.arrays {
        let elements: Option<Vec<usize>> = array
            .slots
            .clone()
            .map(|slot| by_slot.get(&slot).copied())
            .collect();
        let elements = elements.unwrap_or_default();
        let runs = (1..=LONGEST_RUN).chain(
            array
                .axes
                .get(1..)
                .map(|inner| inner.iter().map(|axis| axis.size() as usize).product()),
        );
        for run in runs.filter(|&run| run > 0 && elements.len().is_multiple_of(run)) {
            let blocks: Vec<Vec<usize>> = elements.chunks(run).map(<[usize]>::to_vec).collect();
            let before = families.len();
            families.extend(
                blocks
                    .chunk_by(&mut are_alike)
                    .filter_map(|alike| Blocks::new(level, alike, Vec::new())),
            );
            if families.len() > before {
                break;
            }
        }
    }
    families
}

/// The operators and the formulas of a task with some variables renamed, in no order.
#[derive(PartialEq)]
struct Image {
    operators: FxHashSet<(u64, bool, Vec<Literal>, Vec<Literal>)>,
    formulas: Vec<BTreeSet<BTreeSet<Vec<Literal>>>>,
}

impl Image {
    fn new(task: &Task, formulas: &[&Formula], names: &FxHashMap<u32, u32>) -> Self {
        let rename = |literals: &[Literal]| {
            let renamed = |literal: &Literal| Literal {
                variable: *names.get(&literal.variable).unwrap_or(&literal.variable),
                ..*literal
            };
            let mut literals: Vec<Literal> = literals.iter().map(renamed).collect();
            literals.sort_unstable();
            literals
        };
        let clause = |cubes: &Vec<Vec<Literal>>| cubes.iter().map(|cube| rename(cube)).collect();
        let operators = task.operators.iter();
        Self {
            operators: operators
                .map(|operator| {
                    (
                        operator.cost,
                        operator.is_faulty,
                        rename(task.conditions(operator)),
                        rename(task.effects(operator)),
                    )
                })
                .collect(),
            formulas: formulas
                .iter()
                .map(|formula| formula.clauses.iter().map(clause).collect())
                .collect(),
        }
    }
}
