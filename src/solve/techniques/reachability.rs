//! Proves a level unsolvable if its goal could not be met even if no move undid anything.
//!
//! Let each variable keep every value that it has ever had. Whatever play can bring about then comes
//! about too. Four crates in a square never move in that task either, since each waits for another.

use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::task::{Literal, Problem};

/// The tests of an operator that a proof may take.
const MOST_WORK: usize = 1 << 22;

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
        (!is_sorted && plan.level().layout().varying() > 1).then(|| situation.patience(plan))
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

/// The codes that each variable has come to have.
struct Reached {
    codes: Vec<Vec<bool>>,
    counts: Vec<usize>,
}

impl Reached {
    fn add(&mut self, variable: usize, code: u32) {
        let was_reached = std::mem::replace(&mut self.codes[variable][code as usize], true);
        self.counts[variable] += usize::from(!was_reached);
    }

    fn allows(&self, literals: &[Literal]) -> bool {
        literals.iter().all(
            |&Literal {
                 variable,
                 code,
                 equal,
             }| {
                let has_code = self.codes[variable as usize][code as usize];
                if equal {
                    has_code
                } else {
                    self.counts[variable as usize] > usize::from(has_code)
                }
            },
        )
    }
}

fn is_out_of_reach(
    Problem {
        task, goal, start, ..
    }: &Problem,
) -> bool {
    let codes = (0..start.len() as u32).map(|variable| vec![false; task.size(variable) as usize]);
    let mut reached = Reached {
        codes: codes.collect(),
        counts: vec![0; start.len()],
    };
    start
        .iter()
        .enumerate()
        .for_each(|(variable, &code)| reached.add(variable, code));
    let (mut waiting, mut work): (Vec<_>, _) = (task.operators.iter().collect(), 0);
    while work <= MOST_WORK {
        let before = waiting.len();
        waiting.retain(|operator| {
            let applies = reached.allows(task.conditions(operator));
            for effect in task.effects(operator).iter().filter(|_| applies) {
                reached.add(effect.variable as usize, effect.code);
            }
            !applies
        });
        if waiting.len() == before {
            return !goal
                .clauses
                .iter()
                .all(|cubes| cubes.iter().any(|cube| reached.allows(cube)));
        }
        work += before;
    }
    false
}
