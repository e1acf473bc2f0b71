//! Turns a level's moves into operators by symbolic execution: it runs their program on a state
//! that it knows nothing about, and answers each question about that in every possible way.
//!
//! Each run follows one path through a tree of questions, and ends blocked, in error, or with some
//! writes. Its answers are an operator's conditions and its writes are the effects, so an operator
//! means just what the program would have done. Only values that some operator writes, or some
//! start holds, are offered as answers; a question waits in the tree for values found later. So
//! the work and the bits both follow what is reachable, ignoring how values depend on each other.

mod assemble;
mod derived;
mod executor;
mod explorer;
mod formula;
mod goal_states;
mod operators;
mod oracle;
mod outcomes;
mod partial;
mod problem;
mod questions;
mod reached;
mod reversal;
mod series;
pub(crate) mod symmetry;
mod total;

pub(crate) use operators::{Formula, Literal, Operator, Task, allow, fixed, normalise};
pub(crate) use partial::{PartialGoal, named_cells};
pub(crate) use problem::Problem;
pub(crate) use reversal::Reversal;
pub(crate) use symmetry::Mapping;

use crate::diagnostic::Span;
use crate::ir::{Effort, Exit, Storage, Target, tally};
use crate::model::rules::{NONE, Parameter, Type};
use crate::model::state::CostScale;
use crate::reference::{Instance, State};
use crate::search::{Cost, Stop, Watch};
use assemble::Assembler;
use explorer::Explorer;
use questions::{Fact, QuestionTree};
use reached::Reached;
use series::Series;
use std::sync::Arc;

/// How the pieces are to be represented.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Interchangeable pieces are one bit for each cell where that suits, and else are sorted.
    Occupancy,
    /// Interchangeable pieces are sorted after each move.
    Sorted,
    /// Interchangeable pieces keep their numbers. States that differ only in those are not merged.
    Labelled,
    /// There is one piece, and operators speak of the cells around it, wherever it is.
    Local,
}

impl Mode {
    /// Whether the rules mean the same in this mode, and it differs from `Sorted`.
    fn suits(self, instance: &Instance) -> bool {
        let rules = &instance.rules;
        let pieces_in = |parameters: &[Parameter]| {
            parameters
                .iter()
                .filter(|parameter| matches!(parameter.of, Type::Piece(_)))
                .count()
        };
        let order_is_free = || {
            let is_simple = |rule: &crate::model::rules::Move| {
                rule.choices.is_none() && pieces_in(&rule.parameters) <= 1
            };
            moves_ignore_order(instance) && rules.moves.iter().all(is_simple)
        };
        match self {
            Self::Sorted => true,
            Self::Occupancy => {
                order_is_free() && (0..rules.kinds.len()).any(|kind| suits_a_bitset(instance, kind))
            }
            Self::Labelled => {
                let is_bare = |group: &Vec<Vec<usize>>| group[0].len() == 1;
                order_is_free()
                    && !rules.goal_needs.ordered
                    && !instance.groups.is_empty()
                    && instance.groups.iter().all(is_bare)
            }
            Self::Local => {
                let is_lone = matches!(&instance.pieces[..], [only] if only.limbs.is_empty() && !rules.kinds[only.kind].removable);
                is_lone
                    && instance.start[0] != NONE
                    && !rules.grid.wrap
                    && instance.links.is_empty()
                    && instance.board().legend.len() <= 256
            }
        }
    }
}

/// Whether no move can tell the order of interchangeable pieces, unless by an error.
fn moves_ignore_order(instance: &Instance) -> bool {
    // Of the pieces that share a cell, `at` gives the first.
    let can_overlap =
        |group: &Vec<Vec<usize>>| !instance.rules.kinds[instance.pieces[group[0][0]].kind].solid;
    !instance.rules.dynamics.ordered && !instance.groups.iter().any(can_overlap)
}

/// Whether a kind's pieces are all alike, and the board is small enough for a bit a cell.
fn suits_a_bitset(instance: &Instance, kind: usize) -> bool {
    let members = &instance.kinds[kind];
    let is_whole_kind =
        |group: &Vec<Vec<usize>>| group.len() == members.len() && group[0] == [members.start];
    let board = instance.board();
    let open = || {
        (0..board.volume())
            .filter(|&index| !board.legend[board.entry_at(index) as usize].solid)
            .count()
    };
    instance.rules.kinds[kind].solid
        && instance.groups.iter().any(is_whole_kind)
        && instance.pieces[members.start].limbs.is_empty()
        && board.volume() <= 1 << 16
        && open() <= (members.len() * 48).clamp(960, 2048)
}

/// How a level is to be grounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    pub mode: Mode,
    /// Operators take no notice of `never`, which is tested on their results instead. One that
    /// looks at many variables would split each operator into a great many.
    pub defers_never: bool,
}

impl Form {
    pub fn suits(self, instance: &Instance) -> bool {
        // A deferred `never` sees the pieces once they are sorted, and not in the order that the move did.
        let can_defer = !instance.rules.never.is_empty()
            && moves_ignore_order(instance)
            && self.mode != Mode::Local;
        self.mode.suits(instance) && (can_defer || !self.defers_never)
    }
}

impl From<Mode> for Form {
    fn from(mode: Mode) -> Self {
        Self {
            mode,
            defers_never: false,
        }
    }
}

/// Why there is no task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// It would take more work than was allowed, and likely `least` or more. `cause` is the rule
    /// that looks at the most.
    TooLarge {
        cause: Span,
        least: u64,
    },
    /// This rule asks something that the mode cannot answer.
    Unsupported(Span),
    Stopped(Stop),
}

/// A task, and what is needed to put goals in its terms.
pub(crate) struct Grounded {
    pub task: Task,
    pub mode: Mode,
    reached: Arc<Reached>,
}

/// One finished run.
struct Run {
    action: u32,
    /// How many of the facts are its own. They follow those of the run before.
    facts: u32,
    cost: Cost,
    is_faulty: bool,
}

/// What to lower for, to run symbolically in a mode.
fn symbolic<'a>(instance: &'a Arc<Instance>, mode: Mode, bitsets: &'a [bool]) -> Target<'a> {
    let storage = Storage::Symbolic {
        bitsets,
        is_relative: mode == Mode::Local,
        tests_limbs: false,
    };
    Target {
        instance,
        storage,
        effort: Effort::SYMBOLIC,
    }
}

/// Grounds the moves of `instance` for every state that can follow one of `starts`.
/// `budget` limits the work, in short runs of the program.
pub(crate) fn ground(
    instance: &Arc<Instance>,
    starts: &[State],
    Form { mode, defers_never }: Form,
    budget: usize,
    watch: &mut dyn Watch,
) -> Result<Grounded, Failure> {
    let is_bitset = |kind| mode == Mode::Occupancy && suits_a_bitset(instance, kind);
    let bitsets: Vec<bool> = (0..instance.kinds.len()).map(is_bitset).collect();
    let roots: Vec<usize> = (0..instance.actions.len())
        .filter(|&action| is_root(instance, &bitsets, action))
        .collect();
    if roots.len() > budget {
        let rule = instance.actions[roots[roots.len() / 2]].rule;
        return Err(Failure::TooLarge {
            cause: instance.rules.moves[rule].span,
            least: roots.len() as u64,
        });
    }
    let program = symbolic(instance, mode, &bitsets).one_of_series(!defers_never);
    let series = Series::all(instance, &roots);
    let mut tree = QuestionTree::new(
        instance,
        Arc::new(Reached::new(instance, mode, bitsets.clone())),
        true,
    );
    for (slot, &value) in starts.iter().flat_map(|start| start.iter().enumerate()) {
        tree.publish(slot, value);
    }
    // A clock will take all its values. With those known now, too large a task is seen at once.
    let variables = instance.rules.variables.iter().zip(&instance.arrays);
    for (_, clock) in variables.filter(|(variable, _)| variable.is_clock) {
        let times = instance.domains[clock.slots.start].values().take(budget);
        times.for_each(|time| tree.publish(clock.slots.start, time));
    }

    let costs = CostScale::new(instance);
    let mut runs = Vec::with_capacity(roots.len() * 8);
    let (mut facts, mut output) = (Vec::with_capacity(roots.len() * 32), Vec::new());
    let (mut charges, mut price) = (None, 0);
    let mut explorer = Explorer::new(instance, tree, budget);
    explorer.explore(&program, 0..series.len(), watch, |executor, root| {
        let series = series[root];
        // The reference may know this piece by another number, so the operator must name its cell.
        if matches!(mode, Mode::Labelled | Mode::Occupancy)
            && let Some((_, piece)) = piece_argument(instance, series.first_action)
            && (mode == Mode::Labelled || bitsets[instance.pieces[piece].kind])
        {
            executor.initial(piece)?;
        }
        output.clear();
        executor.leave_open(program.input.element(1), series.numbers);
        let is_faulty = match executor.run(&program, &[series.first_action as i64], &mut output) {
            Err(Exit::Fault) => true,
            other => other.map(|()| false)?,
        };
        let action = series.action(executor.argument()?);
        let first = facts.len();
        facts.extend(&executor.oracle.facts);
        let written = facts.len();
        for &(slot, _) in executor.trail.iter().filter(|_| !is_faulty) {
            let write = Fact::Becomes(slot, executor.slots[slot]);
            if !facts[written..].contains(&write) {
                facts.push(write);
                executor.oracle.publish(slot, executor.slots[slot]);
            }
        }
        // The output is the action and its charges, which are most often those of the run before.
        let is_as_before = |before: &Vec<i64>| before.iter().eq(output.iter().skip(1));
        if !is_faulty && !charges.as_ref().is_some_and(is_as_before) {
            charges = output.get(1..).map(<[i64]>::to_vec);
            price = costs.pack(&tally(instance, &output));
        }
        let cost = if is_faulty { 0 } else { price };
        runs.push(Run {
            action: action as u32,
            facts: (facts.len() - first) as u32,
            cost,
            is_faulty,
        });
        Ok(())
    })?;
    let reached = Arc::clone(&explorer.executor.oracle.reached);
    drop(explorer);
    let task = Assembler::task(instance, &reached, runs, facts, budget)?;
    Ok(Grounded {
        task,
        mode,
        reached,
    })
}

/// Whether an action needs operators of its own. The first piece of a bitset stands for them all.
fn is_root(instance: &Instance, bitsets: &[bool], action: usize) -> bool {
    piece_argument(instance, action).is_none_or(|(_, piece)| {
        let kind = instance.pieces[piece].kind;
        !bitsets[kind] || piece == instance.kinds[kind].start
    })
}

/// The place among an action's arguments of the first that is a piece, and that piece.
pub(super) fn piece_argument(instance: &Instance, action: usize) -> Option<(usize, usize)> {
    let (rule, arguments) = instance.action(action);
    let place = rule
        .parameters
        .iter()
        .position(|parameter| matches!(parameter.of, Type::Piece(_)))?;
    Some((place, usize::try_from(arguments[place]).ok()?))
}
