//! The moves of one piece on a large board, the same at every cell.
//!
//! A table for each cell would take as long to fill as the search takes. But where rules only
//! look at the cells around the piece, one small table serves the whole board. The state is one
//! word, whose lowest bits are the piece's place on a copy of the board with a void margin.

use super::{OpenGround, fill_table, goal_places, imprint};
use crate::model::level::{Board, Cells};
use crate::model::rules::{Value, coordinates};
use crate::model::state::{Field, Layout};
use crate::reference::{Domain, Instance};
use crate::search::{Cost, Fault, prefetch};
use crate::task::{Formula, Literal, Task};
use std::{ops::Range, sync::Arc};

/// The most operators that are worth testing in every state.
const MOST_OPERATORS: usize = 1024;

/// The most outcomes that are worth writing out in every state.
pub(crate) const MOST_FAN_OUT: usize = 16;

pub(crate) struct Local {
    board: Arc<Board>,
    place_mask: u64,
    moves: Vec<Moves>,
    /// For each clause of the goal, its cubes.
    goal: Vec<Vec<Conjunctions>>,
    /// No goal is on a cell whose index is outside these.
    goal_places: Range<usize>,
    pub(crate) ground: Option<Box<OpenGround>>,
}

/// Up to 64 conjunctions.
struct Conjunctions {
    all: u64,
    /// What to add to the code of the piece's place to find a cell, and what each entry there allows.
    senses: Vec<(usize, [u64; 256])>,
    lookups: Vec<(Field, Vec<u64>)>,
}

struct Moves {
    block: Conjunctions,
    faulty: u64,
    /// What the operators do. Neighbours that do the same are merged.
    outcomes: Vec<Change>,
    /// For each operator, its outcome.
    outcome_of: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
struct Change {
    operators: u64,
    keep: u64,
    /// The bits to set, plus the change of place.
    add: u64,
    cost: Cost,
    first: u32,
}

impl Conjunctions {
    fn new<'a>(
        task: &Task,
        board: &Board,
        conjunctions: impl Iterator<Item = &'a [Literal]>,
    ) -> Self {
        let (mut tests, mut all) = (Vec::new(), 0);
        for (bit, literals) in conjunctions.enumerate() {
            tests.extend(literals.iter().map(|&literal| (literal, 1 << bit)));
            all |= 1 << bit;
        }
        tests.sort_unstable();
        let mut block = Self {
            all,
            senses: Vec::new(),
            lookups: Vec::new(),
        };
        for same in tests.chunk_by(|a, b| a.0.variable == b.0.variable) {
            let variable = same[0].0.variable as usize;
            if let Some(tested) = task.layout.variables.get(variable) {
                let mut table = vec![0; tested.domain.size() as usize];
                fill_table(&mut table, same);
                block.lookups.push((tested.field, table));
            } else {
                let mut table = [0; 256];
                fill_table(&mut table, same);
                // A place's code is its index plus 1.
                block.senses.push((
                    stride(board, task.sensors[variable - task.layout.variables.len()])
                        .wrapping_sub(1) as usize,
                    table,
                ));
            }
        }
        block
    }

    #[inline(always)]
    fn holding(&self, cells: &[u8], place: usize, state: u64) -> u64 {
        self.holding_by(&self.senses, cells, place, state)
    }

    /// `senses` are its own; a caller that knows how many there are gets the loop unrolled.
    #[inline(always)]
    fn holding_by(
        &self,
        senses: &[(usize, [u64; 256])],
        cells: &[u8],
        place: usize,
        state: u64,
    ) -> u64 {
        let sensed = senses.iter().fold(self.all, |held, (offset, table)| {
            held & table[usize::from(cells[place.wrapping_add(*offset)])]
        });
        self.lookups.iter().fold(sensed, |held, (field, table)| {
            held & table[(state >> field.shift & field.mask) as usize]
        })
    }
}

/// How much an offset changes a cell's index, modulo 2⁶⁴.
fn stride(board: &Board, offset: Value) -> u64 {
    let ([x, y, z], [width, height, _]) = (coordinates(offset), board.size.map(|side| side as i64));
    ((z * height + y) * width + x) as u64
}

fn narrow_cells(board: &Board) -> &[u8] {
    match &board.cells {
        Cells::Narrow(cells) => cells,
        Cells::Wide(_) => &[],
    }
}

impl Local {
    /// Nothing if the task has too many operators or bits.
    pub fn new(instance: &Arc<Instance>, task: &Task, formula: &Formula) -> Option<Self> {
        let layout: &Layout = &task.layout;
        let Domain::Places(board) = &*layout.variables[0].domain else {
            return None;
        };
        let cubes: usize = formula.clauses.iter().map(Vec::len).sum();
        if layout.words() > 1 || task.operators.len() + cubes > MOST_OPERATORS {
            return None;
        }
        let moves = task
            .operators
            .chunks(64)
            .zip((0..).step_by(64))
            .map(|(operators, first)| {
                let block = Conjunctions::new(
                    task,
                    board,
                    operators.iter().map(|operator| task.conditions(operator)),
                );
                let mut moves = Moves {
                    block,
                    faulty: 0,
                    outcomes: Vec::new(),
                    outcome_of: Vec::new(),
                };
                for (bit, operator) in (0..).zip(operators) {
                    let (mut changed, mut set) = ([0], [0]);
                    imprint(layout, task.effects(operator), &mut changed, &mut set);
                    let add = set[0].wrapping_add(stride(board, operator.drift));
                    let outcome = Change {
                        operators: 1 << bit,
                        keep: !changed[0],
                        add,
                        cost: operator.cost,
                        first: first + bit,
                    };
                    let is_same = |last: &&mut Change| {
                        (
                            last.keep,
                            last.add,
                            last.cost,
                            task.operators[last.first as usize].action,
                        ) == (outcome.keep, add, outcome.cost, operator.action)
                    };
                    match moves.outcomes.last_mut().filter(is_same) {
                        Some(last) => last.operators |= outcome.operators,
                        None => moves.outcomes.push(outcome),
                    }
                    moves.outcome_of.push(moves.outcomes.len() as u8 - 1);
                    moves.faulty |= u64::from(operator.is_faulty) << bit;
                }
                moves
            });
        let clause = |cubes: &Vec<Vec<Literal>>| {
            cubes
                .chunks(64)
                .map(|cubes| Conjunctions::new(task, board, cubes.iter().map(Vec::as_slice)))
                .collect()
        };
        Some(Self {
            moves: moves.collect(),
            goal_places: goal_places(instance, task, formula, board, narrow_cells(board)),
            ground: OpenGround::new(task, |offset| stride(board, offset)).map(Box::new),
            goal: formula.clauses.iter().map(clause).collect(),
            place_mask: layout.variables[0].field.mask,
            board: Arc::clone(board),
        })
    }

    pub(crate) fn cells(&self) -> &[u8] {
        narrow_cells(&self.board)
    }

    pub fn bytes(&self) -> usize {
        self.cells().len()
    }

    /// Calls `visit` with the result, the cost and an operator of each move that applies, in order.
    #[inline(always)]
    pub fn each_move(
        &self,
        state: u64,
        mut visit: impl FnMut(u64, Cost, u32),
    ) -> Result<(), Fault> {
        for moves in &self.moves {
            let mut held =
                moves
                    .block
                    .holding(self.cells(), (state & self.place_mask) as usize, state);
            if held & moves.faulty != 0 {
                return Err(Fault);
            }
            while held != 0 {
                let outcome =
                    &moves.outcomes[usize::from(moves.outcome_of[held.trailing_zeros() as usize])];
                visit(
                    (state & outcome.keep).wrapping_add(outcome.add),
                    outcome.cost,
                    outcome.first,
                );
                held &= held - 1;
            }
        }
        Ok(())
    }

    /// The most moves that `fill` can find from one state, if it suits these moves.
    pub fn fan_out(&self) -> Option<usize> {
        match &self.moves[..] {
            [only] if only.faulty == 0 && only.outcomes.len() <= MOST_FAN_OUT => {
                Some(only.outcomes.len())
            }
            _ => None,
        }
    }

    /// Writes the results of the moves from all `states` into `targets`, which has room for the
    /// fan-out of each and `MOST_FAN_OUT` more, and returns how many there are. Which moves apply cannot be predicted, so
    /// every result is written, and only those that apply are kept.
    #[inline(always)]
    pub fn fill<N>(
        &self,
        states: impl Iterator<Item = u64> + Clone,
        targets: &mut [N],
        node: impl Fn(u64) -> N,
    ) -> usize {
        let Moves {
            block, outcomes, ..
        } = &self.moves[0];
        match (block.senses.len(), outcomes.len()) {
            (4, 4) => self.fill_by(&block.senses[..4], &outcomes[..4], states, targets, node),
            (6, 6) => self.fill_by(&block.senses[..6], &outcomes[..6], states, targets, node),
            _ => self.fill_by(&block.senses, outcomes, states, targets, node),
        }
    }

    #[inline(always)]
    fn fill_by<N>(
        &self,
        senses: &[(usize, [u64; 256])],
        outcomes: &[Change],
        states: impl Iterator<Item = u64> + Clone,
        targets: &mut [N],
        node: impl Fn(u64) -> N,
    ) -> usize {
        let (block, cells, mut count) = (&self.moves[0].block, self.cells(), 0);
        let mut ahead = states.clone().skip(12);
        for state in states {
            if let Some(later) = ahead.next() {
                let place = (later & self.place_mask) as usize;
                senses
                    .iter()
                    .for_each(|(offset, _)| prefetch(&cells[place.wrapping_add(*offset)]));
            }
            let held = block.holding_by(senses, cells, (state & self.place_mask) as usize, state);
            let (room, mut kept) = (&mut targets[count..count + MOST_FAN_OUT], 0);
            for outcome in outcomes {
                room[kept % MOST_FAN_OUT] = node((state & outcome.keep).wrapping_add(outcome.add));
                kept += usize::from(held & outcome.operators != 0);
            }
            count += kept;
        }
        count
    }

    /// False only if none of `states` is a goal.
    #[inline(always)]
    pub fn may_hold_goal(&self, states: impl Iterator<Item = u64> + Clone) -> bool {
        let cells = self.cells();
        let held_by = |block: &Conjunctions, senses| {
            states.clone().fold(0, |held, state| {
                held | block.holding_by(senses, cells, (state & self.place_mask) as usize, state)
            })
        };
        states.clone().any(|state| {
            self.goal_places
                .contains(&((state & self.place_mask) as usize - 1))
        }) && self.goal.iter().all(|clause| {
            clause.iter().any(|block| {
                0 != if block.senses.len() == 1 {
                    held_by(block, &block.senses[..1])
                } else {
                    held_by(block, &block.senses)
                }
            })
        })
    }

    #[inline(always)]
    pub fn may_be_goal(&self, state: u64) -> bool {
        let (cells, place) = (self.cells(), (state & self.place_mask) as usize);
        self.goal_places.contains(&(place - 1))
            && self.goal.iter().all(|clause| {
                clause
                    .iter()
                    .any(|block| block.holding(cells, place, state) != 0)
            })
    }
}
