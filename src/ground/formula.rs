//! Conditions on one state, such as the goal, in a task's terms.

use super::Formula;
use super::survey::{Cube, Gap, Surveyor};
use super::{Grounded, Mode, total};
use crate::reference::Instance;
use crate::rules::{Expr, Fold, Op};
use crate::search::Watch;

impl Grounded {
    /// The goal of `instance`, which must be a level that the task was made for.
    pub fn goal(&self, instance: &Instance, watch: &mut dyn Watch) -> Formula {
        let rules = &instance.rules;
        if self.mode == Mode::Local && rules.goal_needs.absolute {
            return Formula {
                clauses: Vec::new(),
                is_partial: true,
            };
        }
        let formula = self.formula(instance, &rules.goal, true, watch);
        Formula {
            is_partial: formula.is_partial || rules.maximize.is_some(),
            ..formula
        }
    }

    /// That each of `parts` has the truth value `wanted`. A part that is not cheap to express is left out.
    pub fn formula(
        &self,
        instance: &Instance,
        parts: &[Expr],
        wanted: bool,
        watch: &mut dyn Watch,
    ) -> Formula {
        let (mut surveyor, mut clauses, mut failures) =
            (Surveyor::new(self, instance, watch), Vec::new(), 0);
        'parts: for part in parts {
            if let Some(own) = wanted
                .then(|| total::at_extreme(&mut surveyor, part))
                .flatten()
            {
                clauses.extend(own);
                continue;
            }
            // If it asks the same of every member of some fixed sets, it is one case for each: their
            // possibilities then add up instead of multiplying.
            let split = match &part.op {
                Op::Fold(fold, binders, body)
                    if *fold == if wanted { Fold::All } else { Fold::Any } =>
                {
                    surveyor.cases(binders).map(|cases| (cases, &**body))
                }
                _ => None,
            };
            let (cases, condition) = split.unwrap_or_else(|| (vec![Default::default()], part));
            for case in cases {
                let clause = surveyor.clause(&case, condition, wanted);
                failures += usize::from(clause.is_err());
                match clause {
                    Ok(cubes) => clauses.push(cubes),
                    // Later cases must not hide this one's errors, and are not worth many more failures.
                    Err(gap) if gap == Gap::MayFault || failures > 8 => break 'parts,
                    Err(_) => {}
                }
            }
        }
        clauses.retain(|cubes: &Vec<Cube>| !cubes.iter().any(Vec::is_empty));
        clauses.iter_mut().for_each(|cubes| cubes.sort());
        Formula {
            clauses,
            is_partial: failures > 0,
        }
    }
}
