//! Drops the tests for `none` that the code after them makes needless.
//!
//! A loop skips a piece that is off the grid. But if its turn would only look up `none` in a table or
//! two, and then do nothing, it need not be skipped.

use super::Variables;
use super::liveness::Liveness;
use crate::ir::program::{Comparison, Instruction, Label, Program, Register};
use crate::ir::table::TableId;
use crate::ir::{Function, Interval, Table};

/// The most instructions that are run in place of a jump, and the most entries of a table that one
/// may look at.
const MOST_STEPS: usize = 24;
const MOST_ENTRIES: u64 = 256;

/// A run of some code, from a test for `none` that is ignored.
struct Run<'a> {
    program: &'a Program,
    /// What the registers are known to hold, oldest first. All but the first were written.
    known: Vec<(Register, Interval)>,
    /// The tables that would need an entry for `none`. No other run can ask for that, so it may be 0.
    extended: Vec<TableId>,
}

pub(super) fn drop_tests(program: &mut Program, variables: &Variables) {
    let Some(&(zero, _)) = program.constants.iter().find(|&&(_, value)| value == 0) else {
        return;
    };
    let liveness = Liveness::new(&program.code, variables);
    for at in (0..program.code.len()).rev() {
        let Instruction::Branch {
            comparison: Comparison::Equal,
            left,
            right,
            target,
        } = program.code[at]
        else {
            continue;
        };
        let mut run = Run {
            program,
            known: vec![(left, Interval::new(0, 0))],
            extended: Vec::new(),
        };
        let target = target.0 as usize;
        // What a table gives is most often 0, and that test is worth having.
        let is_entry =
            at > 0 && matches!(program.code[at - 1], Instruction::Lookup { to, .. } if to == left);
        let is_needless = right == zero
            && !is_entry
            && run.reaches(at + 1, target).is_some()
            && run.known[1..]
                .iter()
                .all(|&(written, _)| liveness.is_dead(written, target));
        if is_needless {
            for id in run.extended {
                let table = &mut program.tables[id.index()];
                if table.first == 1 {
                    *table = Table::new(0, [&[0], &table.values[..]].concat());
                }
            }
            program.code[at] = Instruction::Jump(Label(at as u32 + 1));
        }
    }
}

impl Run<'_> {
    /// Something if the code surely goes from one place to the other, and only writes registers.
    fn reaches(&mut self, mut at: usize, target: usize) -> Option<()> {
        for _ in 0..MOST_STEPS {
            if at == target {
                return Some(());
            }
            let instruction = &self.program.code[at];
            let next = match *instruction {
                Instruction::Jump(target) => target.0 as usize,
                Instruction::Branch {
                    comparison,
                    left,
                    right,
                    target,
                } => match comparison.holds(self.value(left).only()?, self.value(right).only()?) {
                    true => target.0 as usize,
                    false => at + 1,
                },
                _ => {
                    let result = self.result(instruction)?;
                    self.known.push((instruction.destination()?, result));
                    at + 1
                }
            };
            at = Some(next).filter(|&next| next > at && next <= target)?;
        }
        None
    }

    fn value(&self, register: Register) -> Interval {
        let known = self
            .known
            .iter()
            .rev()
            .find(|&&(other, _)| other == register);
        let constant = || {
            let mut constants = self.program.constants.iter();
            let found = constants.find(|&&(other, _)| other == register);
            found.map_or(Interval::ALL, |&(_, value)| Interval::new(value, value))
        };
        known.map_or_else(constant, |&(_, interval)| interval)
    }

    /// Nothing for an instruction that may fail here, or does more than write a register.
    fn result(&mut self, instruction: &Instruction) -> Option<Interval> {
        let (program, exactly) = (self.program, |value| Interval::new(value, value));
        Some(match *instruction {
            Instruction::Move { from, .. } => self.value(from),
            Instruction::Extract { bits, .. } => match self.value(bits.mask).only()? {
                mask @ 0.. => Interval::new(0, mask),
                _ => Interval::ALL,
            },
            Instruction::Compute {
                function,
                left,
                right,
                ..
            } if function.is_primitive() => {
                let sides = [self.value(left), self.value(right)];
                match (function, sides.map(Interval::only)) {
                    (_, [Some(a), Some(b)]) => exactly(program.apply(function, a, b)?),
                    (Function::And, [Some(0), _] | [_, Some(0)]) => exactly(0),
                    _ => {
                        let board = program.instance.board();
                        let (values, may_fault) =
                            function.outcome(sides, Interval::ALL, board, &program.tables);
                        (!may_fault).then_some(values)?
                    }
                }
            }
            Instruction::Lookup {
                table: id, index, ..
            } => {
                let (table, keys) = (&program.tables[id.index()], self.value(index));
                if table.first == 1 && keys == exactly(0) {
                    self.extended.push(id);
                    return Some(exactly(0));
                }
                (keys.size() <= MOST_ENTRIES).then_some(())?;
                let first = exactly(table.get(keys.low)?);
                (keys.low..=keys.high)
                    .try_fold(first, |hull, key| Some(hull.hull(exactly(table.get(key)?))))?
            }
            Instruction::Load { array, index, .. } => {
                let (_, entries) = program.preset.filter(|&(preset, _)| preset == array)?;
                (self.value(index) == exactly(0)).then_some(())?;
                exactly(program.tables[entries.index()].values[0])
            }
            _ => return None,
        })
    }
}
