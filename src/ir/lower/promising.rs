//! Many short moves that are often blocked, such as a step for each of a dozen pieces.
//!
//! A processor cannot predict which of them are blocked, and each wrong guess costs more than the
//! test. So the tests that each action begins with are all made first, with no branch, and give a
//! bit for each action that is *promising*. Then only those are made, each with all its tests again.

use super::actions::{Checked, Turn};
use super::operand::{Interval, Operand};
use super::set::Part;
use super::{Lowering, Trace};
use crate::ir::Function;
use crate::ir::program::{Comparison, Instruction, Label, Register};
use rustc_hash::FxHashMap;
use std::ops::{Range, RangeInclusive};

/// How many actions a move may have, and the most instructions of one, the end of the turn aside.
const ACTIONS: RangeInclusive<usize> = 16..=256;
const LONGEST_MOVE: usize = 96;

/// What is known of the first instructions of an action.
struct Opening {
    /// What each register that they write holds, supposing that every test so far has passed.
    values: FxHashMap<Register, Operand>,
    /// 0 if some test fails.
    passes: Operand,
    /// Whether any test may have looked at which cells are occupied.
    is_telling: bool,
    has_read_map: bool,
    /// The last register that a field of the state was read into.
    field: Option<Register>,
}

impl<'a> Lowering<'a> {
    /// Lowers `turn` for those actions of a move that are promising, if that is worth it.
    pub fn each_promising(
        &mut self,
        index: usize,
        actions: &Range<usize>,
        turn: Turn<'_, 'a>,
    ) -> Option<()> {
        let rule = &self.rules.moves[index];
        let suits = self.is_optimised()
            && self.trace < Trace::Refusals
            && self.frame.is_end_shared
            && self.occupancy.is_kept()
            && ACTIONS.contains(&actions.len());
        suits.then_some(())?;
        let numbers = Interval::new(actions.start as i64, actions.end as i64 - 1);
        for numbers in numbers.in_words() {
            let bits = self.variable(Operand::ZERO);
            // A step is then looked up by its cell and its action.
            let [cell, action] = [self.cells, numbers].map(|values| Operand::Held(bits, values));
            self.pairs_fit(cell, action).then_some(())?;
            for number in numbers.low..=numbers.high {
                let mut passes = None;
                self.scope(|lowering| {
                    passes = lowering.opening(index, number as usize).map(|passes| {
                        let bit = 1 << (number - numbers.low);
                        let bit = lowering.compute_with(Function::Multiply, passes, bit);
                        lowering.update(bits, Interval::ALL, Function::Or, bit);
                    });
                });
                passes?;
            }
            let bits = self.final_value(bits, Interval::ALL);
            let members = self.intern(0, (numbers.low..=numbers.high).collect());
            self.each_in_loop(&[Part::Bits { bits, members }], &mut |lowering, action| {
                lowering.with_action(index, actions, action, |lowering| {
                    turn(lowering, rule, action, Checked::default());
                });
            });
        }
        self.effects.shortcuts.tests_moves_together = true;
        Some(())
    }

    /// 1 if an action passes its first tests, and otherwise 0. Nothing if it is long, or if those
    /// tests do not look at other pieces.
    fn opening(&mut self, index: usize, action: usize) -> Option<Operand> {
        let (rule, mut trial) = (&self.rules.moves[index], None);
        self.builder.flush();
        self.attempt::<()>(LONGEST_MOVE, |lowering| {
            let (start, only) = (lowering.builder.code.len(), action..action + 1);
            let refuge = lowering.with_refuge(true, |lowering| {
                lowering.with_action(index, &only, Operand::count(action), |lowering| {
                    lowering.begin_turn(rule, Checked::default());
                });
            });
            if !lowering.builder.is_abandoned() {
                trial = Some((lowering.builder.code[start..].to_vec(), refuge.clean));
            }
            None
        });
        let (code, refused) = trial?;
        let mut opening = Opening {
            values: FxHashMap::default(),
            passes: Operand::ONE,
            is_telling: false,
            has_read_map: false,
            field: None,
        };
        if let Some(board) = self.occupancy.bitboard() {
            opening
                .values
                .insert(board.vacant, Operand::Held(board.vacant, Interval::ALL));
        }
        let mut instructions = code.iter();
        instructions.try_for_each(|instruction| self.speculate(instruction, refused, &mut opening));
        opening.is_telling.then_some(opening.passes)
    }

    /// Does the work of an instruction in a way that is safe even if an earlier test has failed.
    /// Nothing for one that cannot be done so.
    fn speculate(
        &mut self,
        instruction: &Instruction,
        refused: Label,
        opening: &mut Opening,
    ) -> Option<()> {
        let value_of = |register: &Register| match self.builder.constant_in(*register) {
            Some(value) => Some(Operand::Constant(value)),
            None => opening.values.get(register).copied(),
        };
        let read: Vec<_> = instruction.operands().iter().map(value_of).collect();
        let value = match *instruction {
            Instruction::Move { .. } => read[0]?,
            Instruction::Extract { to, bits } if self.state.holds(bits.word) => {
                opening.field = (read[2] != Some(Operand::ONE)).then_some(to);
                self.extract(bits.word, read[1]?.constant()?, read[2]?.constant()?)
            }
            Instruction::Compute { function, .. } if Comparison::of(function).is_some() => {
                self.compute(function, read[0]?, read[1]?)
            }
            Instruction::Compute {
                function: function @ (Function::And | Function::Or),
                to,
                left,
                ..
            } if to != left => {
                opening.has_read_map |= self
                    .occupancy
                    .bitboard()
                    .is_some_and(|board| board.vacant == left);
                self.compute(function, read[0]?, read[1]?)
            }
            // A piece that is off the grid fails the next test too.
            Instruction::Branch {
                comparison: Comparison::Equal,
                left,
                target,
                ..
            } if target == refused
                && opening.field == Some(left)
                && read[1] == Some(Operand::ZERO)
                && !opening.has_read_map =>
            {
                return Some(());
            }
            Instruction::Lookup { table, .. } => {
                let (keys, table) = (self.interval(read[0]?), &self.tables[table.index()]);
                (keys.size() <= 2 * self.cells.size()).then_some(())?;
                let entries =
                    (keys.low..=keys.high).map(|key| table.get(key).unwrap_or(table.low.min(0)));
                let widened = self.intern(keys.low, entries.collect());
                self.compute_with(Function::Table(widened), read[0]?, 0)
            }
            Instruction::Load { array, .. } if self.occupancy.is_in(array) => {
                let cells = self.interval(read[0]?);
                (cells.hull(self.cells) == self.cells).then_some(())?;
                opening.has_read_map = true;
                self.mapped(read[0]?)?
            }
            Instruction::Branch {
                comparison, target, ..
            } if target == refused => {
                let goes_on = self.compute(comparison.negated().function(), read[0]?, read[1]?);
                opening.passes = self.compute(Function::And, goes_on, opening.passes);
                opening.is_telling = opening.has_read_map;
                return Some(());
            }
            _ => return None,
        };
        opening.values.insert(instruction.destination()?, value);
        Some(())
    }
}
