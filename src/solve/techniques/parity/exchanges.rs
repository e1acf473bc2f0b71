//! Variables whose values are only ever rearranged, as the cells of sliding tiles are.
//!
//! The values differ at the start. Every operator either passes them round among the variables,
//! or moves one variable to the only value that none of them has: the **hole**. So they differ in
//! every state, and each operator is an odd or an even permutation, whatever state it meets.

use crate::model::rules::{NONE, Value};
use crate::task::Problem;
use crate::task::{Operator, Task, allow, fixed};

pub(super) struct Permuted<'a> {
    task: &'a Task,
    /// Sorted.
    pub members: Vec<u32>,
    /// Every value that a member can have, sorted.
    pub values: Vec<Value>,
}

/// How one arrangement becomes another.
pub(super) struct Change {
    pub is_odd: bool,
    /// If the hole moves: its places before and after, as indices of `values`.
    pub hole: Option<[usize; 2]>,
}

impl<'a> Permuted<'a> {
    /// Nothing unless the members start with different values, and at most one value is spare.
    pub fn new(problem: &Problem<'a>, mut members: Vec<u32>) -> Option<Self> {
        let task = problem.task;
        members.retain(|&member| task.size(member) > 1);
        let domain = |&member: &u32| task.layout.variables[member as usize].domain.values();
        let mut values: Vec<Value> = members.iter().flat_map(domain).collect();
        values.sort_unstable();
        values.dedup();
        let at_start = |&member: &u32| task.value(member, problem.start[member as usize]);
        let suits = members.len() > 1
            && values.len() <= members.len() + 1
            && !values.contains(&NONE)
            && !members.iter().any(|&member| task.is_grouped(member))
            && !has_repeat(members.iter().map(at_start).collect());
        suits.then_some(Self {
            task,
            members,
            values,
        })
    }

    fn is_member(&self, variable: u32) -> bool {
        self.members.binary_search(&variable).is_ok()
    }

    /// Whether an operator asks for one value in two members, and so never applies.
    pub fn rules_out(&self, operator: &Operator) -> bool {
        let conditions = self.task.conditions(operator).iter();
        let asked = conditions.filter(|literal| literal.equal && self.is_member(literal.variable));
        let values = asked.map(|literal| self.task.value(literal.variable, literal.code));
        has_repeat(values.collect())
    }

    /// What an operator does. Nothing if it might do more than rearrange the values.
    pub fn change_by(&self, operator: &Operator) -> Option<Change> {
        let task = self.task;
        let (conditions, effects) = (task.conditions(operator), task.effects(operator));
        let mut steps = Vec::new();
        for effect in effects {
            if self.is_member(effect.variable) {
                let before = fixed(conditions, effect.variable)?;
                steps.push([before, effect.code].map(|code| task.value(effect.variable, code)));
            }
        }
        let change = self.change(steps)?;
        let Some([entered, _]) = change.hole else {
            return Some(change);
        };
        // The value that is newly taken must really have been the hole.
        let is_solid = |&member: &u32| task.exclusive[member as usize];
        let is_elsewhere = |&member: &u32| {
            let domain = &task.layout.variables[member as usize].domain;
            let code = domain.code(self.values[entered]);
            code.is_none_or(|code| !allow(conditions, member, code as u32))
        };
        (self.members.iter().all(is_solid) || self.members.iter().all(is_elsewhere))
            .then_some(change)
    }

    /// The change from the start to the goal, if that allows just one arrangement. `allowed` holds
    /// the codes that a goal may give each variable, and is narrowed to that arrangement.
    pub fn change_to_goal(&self, start: &[u32], allowed: &mut [Vec<u32>]) -> Option<Change> {
        let mut steps: Vec<[Value; 2]> = Vec::new();
        let mut unsettled = self.members.clone();
        while !unsettled.is_empty() {
            let is_settled = |&member: &u32| allowed[member as usize].len() == 1;
            let member = unsettled.swap_remove(unsettled.iter().position(is_settled)?);
            let codes = [start[member as usize], allowed[member as usize][0]];
            let step = codes.map(|code| self.task.value(member, code));
            for &other in &unsettled {
                allowed[other as usize].retain(|&code| self.task.value(other, code) != step[1]);
            }
            steps.push(step);
        }
        self.change(steps)
    }

    /// The change in which each step takes a member from one value to another.
    fn change(&self, mut steps: Vec<[Value; 2]>) -> Option<Change> {
        let side = |end: usize| steps.iter().map(|step| step[end]).collect::<Vec<_>>();
        let (befores, afters) = (side(0), side(1));
        let mut left = befores.iter().filter(|value| !afters.contains(value));
        let mut entered = afters.iter().filter(|value| !befores.contains(value));
        let hole = match (entered.next(), left.next(), left.next()) {
            (None, None, _) => None,
            (Some(&entered), Some(&left), None) => Some([entered, left]),
            _ => return None,
        };
        steps.extend(hole);
        if has_repeat(befores) || has_repeat(afters) {
            return None;
        }
        let index = |value| self.values.partition_point(|&other| other < value);
        Some(Change {
            is_odd: is_odd(steps),
            hole: hole.map(|places| places.map(index)),
        })
    }
}

fn has_repeat(mut values: Vec<Value>) -> bool {
    values.sort_unstable();
    values.windows(2).any(|pair| pair[0] == pair[1])
}

/// Whether a permutation takes an odd number of exchanges. Each exchange cuts one value out of its cycle.
fn is_odd(mut steps: Vec<[Value; 2]>) -> bool {
    let mut is_odd = false;
    while let Some([from, to]) = steps.pop() {
        if let Some(into) = steps.iter_mut().find(|step| step[1] == from) {
            into[1] = to;
            is_odd = !is_odd;
        }
    }
    is_odd
}
