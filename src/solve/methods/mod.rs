//! The methods that the strategy chooses among. Each is derived from a level's rules, and begins
//! with the reason why it is sound.

mod guided;

pub(crate) use guided::{Guidance, Guided};

use crate::graph::Program;
use crate::heuristics::Problem;
use crate::state::with_width;

/// The problem that methods are derived from. There is none unless the moves are grounded, and
/// every goal is as good as another.
pub(crate) fn problem(program: &Program) -> Option<Problem<'_>> {
    let instance = &program.instance;
    if instance.rules.maximize.is_some() {
        return None;
    }
    let task = program.compiled()?.task();
    let start = with_width!(task.layout.words(), W => {
        let packed = task.layout.pack::<W>(instance, &instance.start);
        let variables = task.layout.variables.iter();
        variables.map(|variable| variable.field.get(&packed) as u32).collect()
    });
    Some(Problem {
        task,
        goal: &program.formula,
        start,
        costs: &program.costs,
    })
}
