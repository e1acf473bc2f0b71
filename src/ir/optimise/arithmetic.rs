//! The values that instructions give, worked out as far as what is known allows.

use super::knowledge::{Expression, Knowledge, Value, Values};
use crate::ir::program::{Comparison, Instruction, Program, Register};
use crate::ir::{Function, Interval};

/// The value that an instruction gives, if that follows from the values that it reads. One that is
/// seen to be in no error is marked so.
pub(super) fn result(
    program: &Program,
    instruction: &mut Instruction,
    read: &[Value],
    (known, values): (&Knowledge, &mut Values),
) -> Option<Value> {
    Some(match instruction {
        Instruction::Move { .. } => read[0],
        Instruction::Compute {
            function,
            may_fault,
            ..
        } if function.is_primitive() => {
            let sides = [read[0], read[1]];
            let here = sides.map(|side| known.interval(side, values));
            *may_fault &= outcome(program, *function, here).1;
            let shortcut = match (here.map(Interval::only), Comparison::of(*function)) {
                ([Some(a), Some(b)], _) => program.apply(*function, a, b),
                (_, Some(comparison)) => known.decide(comparison, sides, values).map(i64::from),
                _ => None,
            };
            match shortcut {
                Some(number) => values.constant(number),
                None if !*may_fault && leaves_alone(*function, here[0], here[1]) => sides[0],
                None if !*may_fault && *function == Function::Add && here[0].only() == Some(0) => {
                    sides[1]
                }
                None => {
                    let anywhere = sides.map(|side| values.interval(side));
                    // One that may overflow must be worked out, even if it has only one other value.
                    let interval = match outcome(program, *function, anywhere) {
                        (_, true) => Interval::ALL,
                        (interval, false) => interval,
                    };
                    values.computed(*function, sides, interval)
                }
            }
        }
        Instruction::Compute { function, .. } => values.of(
            Expression::Compute(*function, read[0], read[1]),
            Interval::ALL,
        ),
        Instruction::Lookup { table, .. } => {
            let entries = &program.tables[table.index()];
            let index = known.interval(read[0], values).only();
            match index.and_then(|index| entries.get(index)) {
                Some(entry) => values.constant(entry),
                None => values.of(
                    Expression::Lookup(*table, read[0]),
                    Interval::new(entries.low, entries.high),
                ),
            }
        }
        Instruction::Extract { .. } => values.extracted([read[0], read[1], read[2]]),
        Instruction::Load { array, .. } if program.is_preset(Register(array.first)) => {
            values.of(Expression::Load(known.preset, read[0]), Interval::ALL)
        }
        _ => return None,
    })
}

/// The interval of a primitive function's values, and whether it may have none.
fn outcome(program: &Program, function: Function, sides: [Interval; 2]) -> (Interval, bool) {
    let board = program.instance.board();
    function.outcome(sides, Interval::ALL, board, &program.tables)
}

/// Whether a function of values in these intervals is always the first of them.
fn leaves_alone(function: Function, a: Interval, b: Interval) -> bool {
    match (function, b.only()) {
        (Function::Add | Function::Subtract | Function::Or | Function::Xor, Some(0)) => true,
        (Function::Unequal, Some(0)) => a == Interval::TRUTH,
        (Function::And, Some(mask)) => {
            a.low >= 0 && a.high <= mask && mask & mask.wrapping_add(1) == 0
        }
        _ => false,
    }
}
