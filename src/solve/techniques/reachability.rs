//! Proves a level unsolvable if its goal could not be met even if no move undid anything.
//!
//! Let each variable keep every value that it has ever had. Whatever play can bring about then comes
//! about too. Four crates in a square never move in that task either, since each waits for another.

use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::task::{Literal, Problem, Task};

/// The most codes of one variable.
const MOST_CODES: u64 = 1 << 20;
const NO_OPERATOR: u32 = u32::MAX;

pub(super) struct Reachability;

impl Technique for Reachability {
    fn name(&self) -> &'static str {
        "relaxed reachability"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::Forward,
            Property::Grounded,
            Property::ErrorFree,
            Property::MayBeGuided,
        ]
    }

    /// Sorting changes like pieces in ways that no operator shows.
    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        let is_sorted = !plan.level().compiled()?.task().groups.is_empty();
        let mut variables = plan.level().layout().variables.iter();
        let is_small = variables.all(|variable| variable.domain.size() <= MOST_CODES);
        (!is_sorted && is_small && plan.level().layout().varying() > 1)
            .then(|| situation.patience(plan))
    }

    fn apply(&mut self, plan: &Plan, _: &mut Context) -> Result<Improvement, Setback> {
        Ok(
            match plan
                .problem()
                .is_some_and(|problem| is_out_of_reach(&problem))
            {
                true => Improvement::Refuted(None),
                false => Improvement::None,
            },
        )
    }
}

/// The codes that each variable has come to have, and the operators that wait for more.
struct Exploration<'a> {
    task: &'a Task,
    /// For each variable, its first fact. It has one for each code, and then one for having had two codes.
    firsts: Vec<usize>,
    is_reached: Vec<bool>,
    /// For each fact, an operator that waits for it; and for each operator, the next that waits with it.
    first_waiting: Vec<u32>,
    next_waiting: Vec<u32>,
    ready: Vec<u32>,
}

impl Exploration<'_> {
    /// The fact that a literal still waits for, if any.
    fn awaited(
        &self,
        &Literal {
            variable,
            code,
            equal,
        }: &Literal,
    ) -> Option<usize> {
        let fact = self.firsts[variable as usize] + code as usize;
        let has_had_two = self.firsts[variable as usize + 1] - 1;
        match equal {
            true => (!self.is_reached[fact]).then_some(fact),
            false => {
                (self.is_reached[fact] && !self.is_reached[has_had_two]).then_some(has_had_two)
            }
        }
    }

    /// A variable comes to have a code. It has had one since the start.
    fn reach(&mut self, &Literal { variable, code, .. }: &Literal) {
        let fact = self.firsts[variable as usize] + code as usize;
        if self.is_reached[fact] {
            return;
        }
        for fact in [fact, self.firsts[variable as usize + 1] - 1] {
            self.is_reached[fact] = true;
            let mut operator = std::mem::replace(&mut self.first_waiting[fact], NO_OPERATOR);
            while operator != NO_OPERATOR {
                self.ready.push(operator);
                operator = self.next_waiting[operator as usize];
            }
        }
    }

    fn run(&mut self) {
        while let Some(index) = self.ready.pop() {
            let (task, operator) = (self.task, &self.task.operators[index as usize]);
            match task
                .conditions(operator)
                .iter()
                .find_map(|literal| self.awaited(literal))
            {
                Some(fact) => {
                    self.next_waiting[index as usize] =
                        std::mem::replace(&mut self.first_waiting[fact], index)
                }
                None => task
                    .effects(operator)
                    .iter()
                    .for_each(|effect| self.reach(effect)),
            }
        }
    }
}

fn is_out_of_reach(
    Problem {
        task, goal, start, ..
    }: &Problem,
) -> bool {
    let (mut firsts, mut is_reached) = (vec![0], Vec::new());
    for (variable, &code) in (0..).zip(start) {
        is_reached.extend((0..=task.size(variable)).map(|fact| fact == code));
        firsts.push(is_reached.len());
    }
    let mut exploration = Exploration {
        task,
        firsts,
        first_waiting: vec![NO_OPERATOR; is_reached.len()],
        is_reached,
        next_waiting: vec![NO_OPERATOR; task.operators.len()],
        ready: (0..task.operators.len() as u32).collect(),
    };
    exploration.run();
    let is_met = |cube: &Vec<Literal>| {
        cube.iter()
            .all(|literal| exploration.awaited(literal).is_none())
    };
    !goal.clauses.iter().all(|cubes| cubes.iter().any(is_met))
}
