//! Turns and reflections of the board that leave a task as it is.
//!
//! A state and its image under such a symmetry cost the same to solve, so a bound for one is a
//! bound for the other, and the same tables give a second opinion for nothing. A candidate maps
//! cells by geometry, and each piece to the one whose goal is the image of its own. It is kept
//! only if it maps the operators, with their costs, and the goal exactly onto themselves.

use crate::ground::{Formula, Literal, Task};
use crate::rules::{NONE, Value, coordinates, point};

/// The most symmetries that are worth their lookups, and the most operators that are compared.
const MOST_SYMMETRIES: usize = 3;
const MOST_OPERATORS: usize = 1 << 16;

/// For each variable, the variable that it becomes and what each code becomes.
pub(super) type Mapping = Vec<(u32, Vec<u32>)>;

/// The mapping that changes nothing.
pub(super) fn identity(task: &Task) -> Mapping {
    (0..task.exclusive.len() as u32)
        .map(|variable| (variable, (0..task.size(variable)).collect()))
        .collect()
}

/// Some symmetries other than the identity.
pub(super) fn find(task: &Task, formula: &Formula) -> Vec<Mapping> {
    let places =
        || (0..task.exclusive.len() as u32).filter(|&variable| task.exclusive[variable as usize]);
    let cells = places()
        .flat_map(|variable| task.layout.variables[variable as usize].domain.values())
        .filter(|&cell| cell != NONE);
    let ends = |axis: usize| {
        cells
            .clone()
            .map(|cell| coordinates(cell)[axis])
            .fold((i64::MAX, 0), |(low, high), at| (at.min(low), at.max(high)))
    };
    if task.operators.len() > MOST_OPERATORS
        || !task.groups.is_empty()
        || cells.clone().next().is_none()
    {
        return Vec::new();
    }
    let ((left, right), (top, bottom)) = (ends(0), ends(1));
    let identity = identity(task);
    let original = shape(task, formula, &identity);
    let candidates = (1..8).filter_map(|flips| {
        mapping(task, formula, |cell| {
            let [x, y, z] = coordinates(cell);
            let (x, y) = (
                if flips & 1 == 0 { x - left } else { right - x },
                if flips & 2 == 0 { y - top } else { bottom - y },
            );
            if flips & 4 == 0 {
                point(left + x, top + y, z)
            } else {
                point(left + y, top + x, z)
            }
        })
    });
    candidates
        .filter(|mapping| *mapping != identity && shape(task, formula, mapping) == original)
        .take(MOST_SYMMETRIES)
        .collect()
}

/// What `turn` would do to the variables, if it gives each a different image of the same size.
fn mapping(task: &Task, formula: &Formula, turn: impl Fn(Value) -> Value) -> Option<Mapping> {
    let variables = || 0..task.exclusive.len() as u32;
    let home = |variable: u32| {
        let mut allowed = (0..)
            .zip(formula.allowed(variable, task.size(variable)))
            .filter(|(_, is_allowed)| *is_allowed);
        let only = allowed
            .next()
            .filter(|_| task.exclusive[variable as usize] && allowed.next().is_none())?;
        Some(task.value(variable, only.0)).filter(|&cell| cell != NONE)
    };
    let homes: Vec<Option<Value>> = variables().map(home).collect();
    let mut is_taken = vec![false; homes.len()];
    let image = |variable: u32| {
        let image = homes[variable as usize].map_or(Some(variable as usize), |cell| {
            homes.iter().position(|&other| other == Some(turn(cell)))
        })?;
        let code = |code: u32| match task.value(variable, code) {
            cell if task.exclusive[variable as usize] => task.layout.variables[image]
                .domain
                .code(if cell == NONE { NONE } else { turn(cell) })
                .map(|code| code as u32),
            _ => Some(code),
        };
        let is_sound = !std::mem::replace(&mut is_taken[image], true)
            && task.size(image as u32) == task.size(variable);
        Some((
            image as u32,
            (0..task.size(variable))
                .map(code)
                .collect::<Option<_>>()
                .filter(|_| is_sound)?,
        ))
    };
    variables().map(image).collect()
}

/// The operators and the goal under a mapping, in a form that ignores their order.
fn shape(task: &Task, formula: &Formula, mapping: &Mapping) -> impl Eq + use<> {
    fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.collect();
        items.sort_unstable();
        items.dedup();
        items
    }
    let map = |literals: &[Literal]| {
        sorted(literals.iter().map(|literal| {
            let (variable, codes) = &mapping[literal.variable as usize];
            Literal {
                variable: *variable,
                code: codes[literal.code as usize],
                equal: literal.equal,
            }
        }))
    };
    let operators = task.operators.iter().map(|operator| {
        (
            map(task.conditions(operator)),
            map(task.effects(operator)),
            operator.cost,
            operator.is_faulty,
        )
    });
    (
        sorted(operators),
        sorted(
            formula
                .clauses
                .iter()
                .map(|clause| sorted(clause.iter().map(|cube| map(cube)))),
        ),
    )
}
