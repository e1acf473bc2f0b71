//! Moves that only permute **facts**, as the turns of a cube do.
//!
//! A fact is that a slot has a code, and a state is one fact for each slot. Suppose that a move is
//! always allowed, always costs the same, and fills each slot from just one other, perhaps changing
//! the value in a way that can be undone. Then it takes each fact to another, whatever the rest of
//! the state is. That is proved here by [running it on all states](super::unary).

use super::by_slots;
use super::unary::{CodeBox, Evaluator, Unary};
use crate::bits::set_bits;
use crate::ir::{Effort, Program, encode, tally};
use crate::model::state::{CostScale, Layout, Variable};
use crate::reference::Instance;
use crate::search::Cost;
use std::sync::Arc;

const MOST_SLOTS: usize = 256;
const MOST_CODES: u64 = 64;
const MOST_ACTIONS: usize = 128;
const MOST_GOALS: usize = 256;
/// The instructions that may be run in all.
const WORK: u64 = 1 << 22;

/// One action.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Permutation {
    pub action: u32,
    pub cost: Cost,
    /// What each fact becomes.
    pub images: Vec<u16>,
}

/// All the moves of a level, and its goal.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Permutations {
    /// The slot and the code of each fact, in order.
    pub facts: Vec<(usize, usize)>,
    pub moves: Vec<Permutation>,
    /// A state is a goal if it lies in one of these: for each slot, a bit for each code.
    pub goals: Vec<Vec<u64>>,
}

/// A guess that a slot is filled from `source`, and with what number for each code of that.
#[derive(Clone)]
struct Filling {
    source: usize,
    numbers: Vec<Option<i64>>,
}

impl Permutations {
    /// False if a level surely has none.
    pub fn may_suit(instance: &Instance, layout: &Layout) -> bool {
        let mut variables = layout.variables.iter();
        instance.pieces.is_empty()
            && instance.groups.is_empty()
            && instance.rules.maximize.is_none()
            && instance.actions.len() <= MOST_ACTIONS
            && variables.len() <= MOST_SLOTS
            && variables.all(|variable| variable.domain.size() <= MOST_CODES)
    }

    /// `layout` has one variable for each slot.
    pub fn new(instance: &Arc<Instance>, layout: &Layout) -> Option<Self> {
        if !Self::may_suit(instance, layout) {
            return None;
        }
        let mut numbers: Vec<Vec<i64>> = Vec::new();
        let mut facts = Vec::new();
        for (variable, of) in layout.variables.iter().zip(instance.slot_types()) {
            let values = variable.domain.values();
            facts.extend((0..variable.domain.size() as usize).map(|code| (numbers.len(), code)));
            numbers.push(
                values
                    .map(|value| encode(instance.board(), value, of))
                    .collect(),
            );
        }
        let mut evaluator = Evaluator::new(&numbers, WORK);
        let target = || by_slots(instance, Effort::SYMBOLIC);
        let (program, costs) = (target().one_move(true), CostScale::new(instance));
        let mut moves = Vec::new();
        for action in 0..instance.actions.len() as u32 {
            if let Some((output, fillings)) = effect(&mut evaluator, &program, action, &numbers)? {
                moves.push(Permutation {
                    action,
                    cost: costs.pack(&tally(instance, &output)),
                    images: images(&fillings, &numbers, &facts)?,
                });
            }
        }
        let mut goals: Vec<CodeBox> = Vec::new();
        evaluator.cover(&target().score(), &[], |run, output| {
            goals.extend((!output?.is_empty()).then(|| run.covered.clone()));
            (goals.len() <= MOST_GOALS).then_some(())
        })?;
        Some(Self {
            facts,
            moves,
            goals,
        })
    }

    /// The facts of a packed state, in order.
    pub fn facts_of(&self, layout: &Layout, state: &[u64]) -> Vec<u16> {
        let fact = |first: &mut u64, variable: &Variable| {
            let first = std::mem::replace(first, *first + variable.domain.size());
            Some((first + variable.field.read(state)) as u16)
        };
        layout.variables.iter().scan(0, fact).collect()
    }

    /// Whether one of the goals allows a fact.
    pub fn allows(&self, goal: &[u64], fact: u16) -> bool {
        let (slot, code) = self.facts[usize::from(fact)];
        goal[slot] >> code & 1 == 1
    }

    pub fn is_goal(&self, state: &[u16]) -> bool {
        let is_met = |goal: &Vec<u64>| state.iter().all(|&fact| self.allows(goal, fact));
        self.goals.iter().any(is_met)
    }
}

impl Permutation {
    /// What some facts become, in order.
    pub fn apply(&self, facts: &[u16]) -> Vec<u16> {
        let images = facts.iter().map(|&fact| self.images[usize::from(fact)]);
        let mut images: Vec<u16> = images.collect();
        images.sort_unstable();
        images
    }
}

/// The output of an action and how it fills each slot, or `Some(None)` if it is never allowed.
/// Nothing if the first depends on the state, or a slot on more than one other.
fn effect(
    evaluator: &mut Evaluator,
    program: &Program,
    action: u32,
    numbers: &[Vec<i64>],
) -> Option<Option<(Vec<i64>, Vec<Filling>)>> {
    let blank = |source: usize| Filling {
        source,
        numbers: vec![None; numbers[source].len()],
    };
    // For each slot, the guesses that all runs so far bear out.
    let mut guesses: Vec<Option<Vec<Filling>>> = vec![None; numbers.len()];
    let mut usual: Option<Option<Vec<i64>>> = None;
    evaluator.cover(program, &[action.into()], |run, output| {
        if usual
            .get_or_insert_with(|| output.map(Vec::from))
            .as_deref()
            != output
        {
            return None;
        }
        for (slot, guesses) in guesses.iter_mut().enumerate().filter(|_| output.is_some()) {
            let filled = run.simplified(run.slots[slot]);
            let guesses = guesses.get_or_insert_with(|| match filled {
                Unary::Of { slot: source, .. } => vec![blank(source)],
                Unary::Number(_) if numbers[slot].len() == 1 => vec![blank(slot)],
                Unary::Number(_) => (0..numbers.len()).map(blank).collect(),
            });
            guesses.retain_mut(|Filling { source, numbers }| {
                let is_borne_out = |code: usize| {
                    let number = run.value(filled, code);
                    *numbers[code].get_or_insert(number) == number
                };
                !matches!(filled, Unary::Of { slot, .. } if slot != *source)
                    && set_bits(run.covered[*source]).all(is_borne_out)
            });
            guesses.first()?;
        }
        Some(())
    })?;
    let Some(output) = usual? else {
        return Some(None);
    };
    let fillings = guesses.into_iter().map(|guesses| guesses?.pop());
    Some(Some((output, fillings.collect::<Option<_>>()?)))
}

/// What each fact becomes. Nothing unless every fact comes from just one.
fn images(
    fillings: &[Filling],
    numbers: &[Vec<i64>],
    facts: &[(usize, usize)],
) -> Option<Vec<u16>> {
    let fact = |slot, code| facts.binary_search(&(slot, code)).ok();
    let mut images = vec![None; facts.len()];
    for (slot, filling) in fillings.iter().enumerate() {
        for (code, &number) in numbers[slot].iter().enumerate() {
            let before = filling
                .numbers
                .iter()
                .position(|&filled| filled == Some(number))?;
            images[fact(filling.source, before)?] = Some(fact(slot, code)? as u16);
        }
    }
    // There are as many images as facts, so if each fact has one, none has two.
    images.into_iter().collect()
}
