//! A **series** is some consecutive actions that differ only in a number that comes last, such as the
//! slides of one car by 1, 2 and 3 cells. They are grounded together.

use super::executor::Argument;
use crate::reference::Instance;

#[derive(Clone, Copy)]
pub(super) struct Series {
    pub first_action: usize,
    pub numbers: Argument,
}

impl Series {
    /// Divides some actions, which are in order, into series. Many are series of one.
    pub fn all(instance: &Instance, actions: &[usize]) -> Vec<Self> {
        let split = |action: usize| {
            let (rule, arguments) = instance.action(action);
            let (&number, others) = arguments.split_last().filter(|_| rule.ends_in_number())?;
            Some((number, (instance.actions[action].rule, others)))
        };
        let follows = |&earlier: &usize, &later: &usize| match (split(earlier), split(later)) {
            (Some((number, rest)), Some((next, same))) => {
                later == earlier + 1 && number.checked_add(1) == Some(next) && rest == same
            }
            _ => false,
        };
        let series = |actions: &[usize]| Self {
            first_action: actions[0],
            numbers: Argument {
                least: split(actions[0]).map_or(0, |(number, _)| number),
                count: actions.len(),
            },
        };
        actions.chunk_by(follows).map(series).collect()
    }

    /// The action that has this number.
    pub fn action(self, number: i64) -> usize {
        self.first_action + (number - self.numbers.least) as usize
    }
}
