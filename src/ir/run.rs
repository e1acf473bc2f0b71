//! Runs a program, on whole states or on partly known ones.

use super::program::{Array, Comparison, Exit, Instruction, Program, Question, Register};
use super::{Function, Table};

/// What a program runs on. An `Err` ends the run.
pub(crate) trait Registers {
    fn get(&mut self, register: Register) -> Result<i64, Exit>;

    fn set(&mut self, register: Register, value: i64);

    /// A copy need not know what it copies.
    #[inline(always)]
    fn copy(&mut self, to: Register, from: Register) -> Result<(), Exit> {
        self.get(from).map(|value| self.set(to, value))
    }

    /// This may be known when the values are not.
    #[inline(always)]
    fn are_equal(&mut self, left: Register, right: Register) -> Result<bool, Exit> {
        Ok(self.get(left)? == self.get(right)?)
    }

    /// This too.
    #[inline(always)]
    fn is_less(&mut self, left: Register, right: Register) -> Result<bool, Exit> {
        Ok(self.get(left)? < self.get(right)?)
    }

    /// The same as `are_equal`, for a branch that goes on at `_if_equal` when they are.
    #[inline(always)]
    fn branches_equal(
        &mut self,
        _program: &Program,
        [left, right]: [Register; 2],
        _if_equal: usize,
    ) -> Result<bool, Exit> {
        self.are_equal(left, right)
    }

    #[inline(always)]
    fn compute(
        &mut self,
        program: &Program,
        function: Function,
        [to, left, right]: [Register; 3],
    ) -> Result<(), Exit> {
        let value = program.apply(function, self.get(left)?, self.get(right)?);
        self.set(to, value.ok_or(Exit::Fault)?);
        Ok(())
    }

    /// The same, for `Equal` or `Unequal`.
    #[inline(always)]
    fn compare(
        &mut self,
        function: Function,
        [to, left, right]: [Register; 3],
    ) -> Result<(), Exit> {
        let are_equal = self.are_equal(left, right)?;
        self.set(to, (are_equal == (function == Function::Equal)).into());
        Ok(())
    }

    #[inline(always)]
    fn look_up(&mut self, table: &Table, [to, index]: [Register; 2]) -> Result<(), Exit> {
        let entry = table.get(self.get(index)?);
        debug_assert!(entry.is_some(), "an index missed its table");
        self.set(to, entry.ok_or(Exit::Defer)?);
        Ok(())
    }

    fn ask(&mut self, _question: Question) -> Result<(), Exit> {
        Err(Exit::Defer)
    }

    /// Called before each instruction, with its index.
    #[inline(always)]
    fn tick(&mut self, _at: usize) {}
}

impl Program {
    #[inline(always)]
    pub fn apply(&self, function: Function, a: i64, b: i64) -> Option<i64> {
        function.apply(a, b, &self.instance, &self.tables)
    }

    pub fn run<R: Registers>(&self, registers: &mut R) -> Exit {
        let Err(exit) = self.run_to_exit(registers);
        exit
    }

    fn run_to_exit<R: Registers>(
        &self,
        registers: &mut R,
    ) -> Result<std::convert::Infallible, Exit> {
        let mut next = 0;
        loop {
            registers.tick(next);
            let instruction = &self.code[next];
            next += 1;
            match *instruction {
                Instruction::Move { to, from } => registers.copy(to, from)?,
                Instruction::Compute {
                    to,
                    function,
                    left,
                    right,
                    ..
                } => match function {
                    Function::Equal | Function::Unequal => {
                        registers.compare(function, [to, left, right])?
                    }
                    _ => registers.compute(self, function, [to, left, right])?,
                },
                Instruction::Lookup { to, table, index } => {
                    registers.look_up(&self.tables[table.index()], [to, index])?
                }
                Instruction::Extract { to, bits } => {
                    let word = registers.get(bits.word)? as u64;
                    let shifted = word.wrapping_shr(registers.get(bits.shift)? as u32);
                    let value = shifted as i64 & registers.get(bits.mask)?;
                    registers.set(to, value);
                }
                Instruction::Insert { bits, from } => {
                    let shift = registers.get(bits.shift)? as u32;
                    let cleared = !registers.get(bits.mask)?.wrapping_shl(shift);
                    let kept = registers.get(bits.word)? & cleared;
                    let value = kept | registers.get(from)?.wrapping_shl(shift);
                    registers.set(bits.word, value);
                }
                Instruction::Load { to, array, index } => {
                    let from = element(array, registers.get(index)?)?;
                    registers.copy(to, from)?;
                }
                Instruction::Store { array, index, from } => {
                    let to = element(array, registers.get(index)?)?;
                    registers.copy(to, from)?;
                }
                Instruction::Push {
                    array,
                    length,
                    from,
                } => {
                    let index = registers.get(length)?;
                    registers.copy(element(array, index)?, from)?;
                    registers.set(length, index + 1);
                }
                Instruction::Branch {
                    comparison,
                    left,
                    right,
                    target,
                } => {
                    let holds = match comparison {
                        Comparison::Equal => {
                            registers.branches_equal(self, [left, right], target.0 as usize)?
                        }
                        Comparison::Unequal => {
                            !registers.branches_equal(self, [left, right], next)?
                        }
                        Comparison::Less => registers.is_less(left, right)?,
                        Comparison::AtLeast => !registers.is_less(left, right)?,
                    };
                    if holds {
                        next = target.0 as usize;
                    }
                }
                Instruction::Jump(target) => next = target.0 as usize,
                Instruction::Switch { index, ref targets } => {
                    next = targets[registers.get(index)? as usize].0 as usize;
                }
                Instruction::Stop(exit) => return Err(exit),
                Instruction::Ask(question) => registers.ask(question)?,
                Instruction::Mark(_) => {}
            }
        }
    }
}

#[inline(always)]
fn element(array: Array, index: i64) -> Result<Register, Exit> {
    match (index as u64) < array.length.into() {
        true => Ok(Register(array.first + index as u32)),
        false => Err(Exit::Defer),
    }
}
