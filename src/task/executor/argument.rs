//! The last argument of a series of actions, which is asked about as the state is.
//!
//! A comparison asks only which side of a bound it is on, and any other use asks for its value. So the
//! actions of a series share their runs for as long as they behave alike.

use super::{Content, Executor};
use crate::ir::{Register, Registers};
use crate::task::oracle::{Answer, Oracle};

/// The values that the argument may still have: `count` of them, from `least` up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Argument {
    pub least: i64,
    pub count: usize,
}

impl<O: Oracle> Executor<'_, O> {
    /// Puts the argument in a register, for the next run.
    pub fn leave_open(&mut self, register: Register, argument: Argument) {
        self.registers[register.0 as usize] = Content::Argument;
        self.argument = argument;
    }

    pub fn argument(&mut self) -> Answer<i64> {
        if self.argument.count > 1 {
            self.argument.least += self.oracle.choose(self.argument.count)? as i64;
            self.argument.count = 1;
        }
        Ok(self.argument.least)
    }

    /// Whether one register is less than another, where one may hold no number.
    #[inline(never)]
    pub(super) fn may_be_less(&mut self, left: Register, right: Register) -> Answer<bool> {
        match [left, right].map(|register| self.registers[register.0 as usize]) {
            [Content::Argument, _] => {
                let bound = self.get(right)?;
                self.is_argument_below(bound.into())
            }
            [_, Content::Argument] => {
                let bound = self.get(left)?;
                Ok(!self.is_argument_below(i128::from(bound) + 1)?)
            }
            _ => Ok(self.get(left)? < self.get(right)?),
        }
    }

    fn is_argument_below(&mut self, bound: i128) -> Answer<bool> {
        let Argument { least, count } = self.argument;
        let below = (bound - i128::from(least)).clamp(0, count as i128) as usize;
        let is_below = below == count || below > 0 && self.oracle.choose(2)? == 0;
        if is_below {
            self.argument.count = below;
        } else {
            self.argument.least += below as i64;
            self.argument.count -= below;
        }
        Ok(is_below)
    }
}
