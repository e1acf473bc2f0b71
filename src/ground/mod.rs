//! Turns a level's moves into operators, by running the evaluator on states that it knows nothing
//! about and answering each of its questions in every possible way.
//!
//! Each run follows one path through a tree of questions, and ends blocked, in error, or with some
//! writes. Its answers are an operator's conditions and its writes are the effects, so an operator
//! means just what the evaluator would have done. Only values that some operator writes, or some
//! start holds, are offered as answers; a question waits in the tree for values found later. So
//! the work and the bits both follow what is reachable, ignoring how values depend on each other.

mod assemble;
mod formula;
pub(crate) mod ignorance;
mod inquiry;
mod reached;
mod survey;
mod task;
mod total;

pub(crate) use ignorance::Ignorant;
pub(crate) use task::{Formula, Literal, Operator, Task, allow, fixed};

use crate::reference::{Flow, Halt, Instance, Machine, State, UNKNOWN};
use crate::rules::{NONE, Type, Value};
use crate::search::{Cost, Progress, Stop, Watch};
use crate::state::CostScale;
use assemble::Assembler;
use inquiry::{Fact, Inquiry};
use reached::Reached;
use std::ops::Range;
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
        let pieces_in = |parameters: &[crate::rules::Parameter]| {
            parameters
                .iter()
                .filter(|parameter| matches!(parameter.of, Type::Piece(_)))
                .count()
        };
        let order_is_free = || {
            let is_simple = |rule: &crate::rules::Move| {
                rule.choices.is_none() && pieces_in(&rule.parameters) <= 1
            };
            moves_ignore_order(instance) && rules.moves.iter().all(is_simple)
        };
        match self {
            Self::Sorted => true,
            Self::Occupancy => {
                order_is_free() && (0..rules.kinds.len()).any(|kind| makes_a_crowd(instance, kind))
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
                    && !rules.dynamics.absolute
                    && !rules.grid.wrap
                    && rules.links.is_empty()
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
fn makes_a_crowd(instance: &Instance, kind: usize) -> bool {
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
        && open() <= (members.len() * 48).clamp(512, 2048)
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
    /// It would take more work than was allowed.
    TooLarge,
    /// The rules ask something that this mode cannot answer.
    Unsupported,
    Stopped(Stop),
}

/// A task, and what is needed to put goals in its terms.
pub(crate) struct Grounded {
    pub task: Task,
    pub mode: Mode,
    /// Some faulty operators of a local task only stand for what it cannot express, such as a teleporter.
    pub has_gaps: bool,
    reached: Arc<Reached>,
}

/// One finished run.
struct Run {
    root: usize,
    facts: Range<usize>,
    cost: Cost,
    is_faulty: bool,
}

/// Loop turns allowed in one run. A longer move is left to the interpreter.
const FUEL: u64 = 1 << 17;
/// The most values of one variable that a local task with gaps allows for.
const MOST_VALUES: u64 = 256;

/// Grounds the moves of `instance` for every state that can follow one of `starts`.
/// `budget` limits the work, in runs of the evaluator.
pub(crate) fn ground(
    instance: &Instance,
    starts: &[State],
    Form { mode, defers_never }: Form,
    budget: usize,
    watch: &mut dyn Watch,
) -> Result<Grounded, Failure> {
    let costs = CostScale::new(instance);
    let crowds = (0..instance.kinds.len())
        .map(|kind| mode == Mode::Occupancy && makes_a_crowd(instance, kind));
    let mut inquiry = Inquiry::new(
        instance,
        Arc::new(Reached::new(instance, mode, crowds.collect())),
        true,
    );
    for start in starts {
        start
            .iter()
            .enumerate()
            .for_each(|(slot, &value)| inquiry.publish(slot, value));
    }
    // Any member of a crowd stands for them all.
    let is_spare = |(parameter, &value): (&crate::rules::Parameter, &Value)| {
        let kind = instance
            .pieces
            .get(value as usize)
            .filter(|_| matches!(parameter.of, Type::Piece(_)))
            .map(|piece| piece.kind);
        kind.is_some_and(|kind| {
            inquiry.reached.crowds[kind] && value as usize != instance.kinds[kind].start
        })
    };
    let is_root = |&action: &usize| {
        let (rule, arguments) = instance.action(action);
        !rule.parameters.iter().zip(arguments).any(is_spare)
    };
    let roots: Vec<usize> = (0..instance.actions.len()).filter(is_root).collect();
    let mut explorer = Explorer::new(instance, inquiry, budget);
    let (mut runs, mut facts, mut has_gaps) = (Vec::new(), Vec::new(), false);
    explorer.explore(roots, watch, |machine, root| {
        // The evaluator may know the piece by another number, so the operator must name its cell.
        if mode == Mode::Labelled
            && let Some((_, piece)) = piece_argument(instance, root)
        {
            machine.get(piece)?;
        }
        let is_faulty = match if defers_never {
            machine.advance(root)
        } else {
            machine.turn(root)
        } {
            Err(Halt::Fault) => true,
            Err(Halt::Unsupported) if mode == Mode::Local => {
                if !std::mem::replace(&mut has_gaps, true) {
                    publish_all(instance, &mut machine.oracle)?;
                }
                true
            }
            other => other.map(|()| false)?,
        };
        let first = facts.len();
        facts.extend(&machine.oracle.facts);
        let written = facts.len();
        for &(slot, _) in machine.trail.iter().filter(|_| !is_faulty) {
            let write = Fact::Becomes(slot, machine.slots[slot]);
            if !facts[written..].contains(&write) {
                facts.push(write);
                machine.oracle.publish(slot, machine.slots[slot]);
            }
        }
        runs.push(Run {
            root,
            facts: first..facts.len(),
            cost: costs.pack(&machine.tally),
            is_faulty,
        });
        Ok(())
    })?;
    let reached = explorer.machine.oracle.reached;
    let task = Assembler::task(instance, &reached, &runs, &facts, budget)?;
    Ok(Grounded {
        task,
        mode,
        has_gaps,
        reached,
    })
}

/// Allows for a move that may give any value to any variable of a local task.
fn publish_all(instance: &Instance, inquiry: &mut Inquiry) -> Flow<()> {
    for (slot, domain) in instance.domains.iter().enumerate().skip(1) {
        if domain.size() > MOST_VALUES {
            return Err(Halt::Unsupported);
        }
        domain
            .values()
            .for_each(|value| inquiry.publish(slot, value));
    }
    Ok(())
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

/// MacroMoves the tree of questions.
struct Explorer<'a> {
    machine: Machine<'a, Inquiry<'a>>,
    budget: usize,
}

impl<'a> Explorer<'a> {
    fn new(instance: &'a Instance, inquiry: Inquiry<'a>, budget: usize) -> Self {
        Self {
            machine: Machine::with_oracle(instance, inquiry, vec![UNKNOWN; instance.start.len()]),
            budget,
        }
    }

    /// Calls `run` once for each path from each root.
    fn explore(
        &mut self,
        roots: impl IntoIterator<Item = usize>,
        watch: &mut dyn Watch,
        mut run: impl FnMut(&mut Machine<'a, Inquiry<'a>>, usize) -> Flow<()>,
    ) -> Result<(), Failure> {
        let machine = &mut self.machine;
        machine.oracle.plant(roots);
        let (mut effort, mut next_check) = (0, 4096);
        while let Some(root) = machine.oracle.next_path() {
            machine.begin();
            machine.fuel = FUEL;
            let result = run(machine, root);
            machine.rewind(0);
            for fact in &machine.oracle.facts {
                if let Fact::Is(slot, _) = *fact {
                    machine.slots[slot] = UNKNOWN;
                }
            }
            if machine.oracle.reached.mode == Mode::Local {
                machine.slots[0] = UNKNOWN;
            }
            // A long run counts as several.
            effort += (FUEL - machine.fuel) as usize / 16 + machine.oracle.facts.len() / 16;
            let work = effort + machine.oracle.size();
            if result == Err(Halt::Unsupported) {
                return Err(Failure::Unsupported);
            } else if work > self.budget {
                return Err(Failure::TooLarge);
            }
            next_check -= 1;
            if next_check == 0 {
                next_check = 4096;
                watch
                    .check(&Progress {
                        bytes: work * 200,
                        ..Progress::default()
                    })
                    .map_err(Failure::Stopped)?;
            }
        }
        Ok(())
    }
}
