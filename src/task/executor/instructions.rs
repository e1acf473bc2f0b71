//! What each instruction of a program does when it is run symbolically.

use super::{Content, Executor};
use crate::ir::program::Instruction;
use crate::ir::{Exit, Function, Program, Question, Register, Registers};
use crate::model::level::VOID;
use crate::model::rules::Value;
use crate::task::oracle::{Answer, Oracle, UNKNOWN};

/// Whether an instruction refuses the move, or only jumps on to one that does.
fn is_refusal(program: &Program, mut at: usize) -> bool {
    while let Instruction::Jump(target) = program.code[at]
        && target.0 as usize > at
    {
        at = target.0 as usize;
    }
    matches!(program.code[at], Instruction::Stop(Exit::Refused))
}

impl<O: Oracle> Registers for Executor<'_, O> {
    #[inline(always)]
    fn get(&mut self, register: Register) -> Answer<i64> {
        match self.registers[register.0 as usize] {
            Content::Number(number) => Ok(number),
            _ => self.resolve(register),
        }
    }

    #[inline(always)]
    fn set(&mut self, register: Register, value: i64) {
        self.registers[register.0 as usize] = Content::Number(value);
    }

    #[inline(always)]
    fn copy(&mut self, to: Register, from: Register) -> Answer<()> {
        self.registers[to.0 as usize] = self.registers[from.0 as usize];
        Ok(())
    }

    #[inline(always)]
    fn are_equal(&mut self, left: Register, right: Register) -> Answer<bool> {
        match self.numbers([left, right]) {
            Some([left, right]) => Ok(left == right),
            None => self.may_equal([left, right], false),
        }
    }

    #[inline(always)]
    fn is_less(&mut self, left: Register, right: Register) -> Answer<bool> {
        match self.numbers([left, right]) {
            Some([left, right]) => Ok(left < right),
            None => self.may_be_less(left, right),
        }
    }

    #[inline(always)]
    fn branches_equal(
        &mut self,
        program: &Program,
        sides: [Register; 2],
        if_equal: usize,
    ) -> Answer<bool> {
        match self.numbers(sides) {
            Some([left, right]) => Ok(left == right),
            None => self.may_equal(sides, is_refusal(program, if_equal)),
        }
    }

    #[inline(always)]
    fn compute(
        &mut self,
        program: &Program,
        function: Function,
        [to, left, right]: [Register; 3],
    ) -> Answer<()> {
        self.registers[to.0 as usize] = match self.registers[left.0 as usize] {
            Content::Relative(cell) => self.compute_relative(function, cell, right)?,
            _ => {
                let value = program.apply(function, self.get(left)?, self.get(right)?);
                Content::Number(value.ok_or(Exit::Fault)?)
            }
        };
        Ok(())
    }

    fn ask(&mut self, question: Question) -> Answer<()> {
        match question {
            Question::Read { to, slot } => {
                let slot = self.get(slot)? as usize;
                self.registers[to.0 as usize] = self.content_of(slot, self.slots[slot]);
            }
            Question::Write { slot, from } => {
                let slot = self.get(slot)? as usize;
                self.write(slot, from)?;
            }
            Question::Occupant { to, kind, cell } => {
                let cell = self.cell(cell)?;
                let piece = self.occupant(kind as usize, cell)?;
                self.set_piece(to, piece);
            }
            Question::RequireRoom { piece, position } => {
                let (piece, position) = (self.get(piece)? as usize - 1, self.cell(position)?);
                self.require_room(piece, position)?;
            }
            Question::Suppose { to, kind, cell } => {
                let cell = self.cell(cell)?;
                let known = self.known_at(kind as usize, cell);
                let spare = self.spare(kind as usize).filter(|_| known.is_none());
                if let Some(piece) = spare {
                    self.slots[piece] = cell;
                }
                self.supposed.push(spare);
                self.set_piece(to, known.or(spare));
            }
            Question::Retract => {
                if let Some(piece) = self.supposed.pop().flatten() {
                    self.slots[piece] = UNKNOWN;
                }
            }
            Question::Save { to } => self.set(to, self.trail.len() as i64),
            Question::Restore { mark } => {
                let mark = self.get(mark)? as usize;
                for (slot, old) in self.trail.drain(mark..).rev() {
                    self.slots[slot] = if old == UNKNOWN {
                        self.initial[slot]
                    } else {
                        old
                    };
                }
            }
            Question::HasChanged { to, mark } => {
                let mark = self.get(mark)? as usize;
                let has_changed = self.has_changed_since(mark)?;
                self.set(to, has_changed.into());
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn tick(&mut self, at: usize) {
        self.steps += 1;
        self.before = std::mem::replace(&mut self.at, at);
    }
}

impl<O: Oracle> Executor<'_, O> {
    fn has_changed_since(&mut self, mark: usize) -> Answer<bool> {
        for index in mark..self.trail.len() {
            let (slot, old) = self.trail[index];
            if self.trail[mark..index]
                .iter()
                .any(|(earlier, _)| *earlier == slot)
            {
                continue;
            }
            let old = if old == UNKNOWN {
                self.initial(slot)?
            } else {
                old
            };
            if self.slots[slot] != old {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn set_piece(&mut self, to: Register, piece: Option<usize>) {
        self.set(to, piece.map_or(0, |piece| piece as i64 + 1));
    }

    /// A function of a cell that is known only relatively.
    #[inline(never)]
    fn compute_relative(
        &mut self,
        function: Function,
        cell: Value,
        right: Register,
    ) -> Answer<Content> {
        let board = self.instance.board();
        Ok(match (function, self.content(right)) {
            (Function::Entry, _) => Content::Number(self.oracle.entry(board, cell)?.into()),
            (Function::Between, Content::Relative(other)) => Content::Number(cell - other),
            (Function::Step | Function::Displace, _) => {
                let next = cell + self.get(right)?;
                match self.oracle.entry(board, next)? {
                    VOID => Content::Number(0),
                    _ => Content::Relative(next),
                }
            }
            _ => return Err(Exit::Defer),
        })
    }
}
