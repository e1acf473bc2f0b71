//! Turns and reflections of the board that leave a task as it is.
//!
//! A state and its image under such a symmetry cost the same to solve. So an estimate for one
//! serves the other, and a search need store only one of them. A candidate maps cells by geometry,
//! and each piece to the one whose goal is the image of its own. It is kept only if it maps the
//! operators, with their costs, and the goal exactly onto themselves.

use crate::model::rules::{NONE, Value, coordinates, point};
use crate::model::state::Source;
use crate::task::{Formula, Literal, Task};
use rustc_hash::FxHashMap;

/// The most operators that are compared.
const MOST_OPERATORS: usize = 1 << 16;

/// For each variable, the variable that it becomes and what each code becomes.
pub(crate) type Mapping = Vec<(u32, Vec<u32>)>;

/// The mapping that changes nothing.
pub(crate) fn identity(task: &Task) -> Mapping {
    (0..task.exclusive.len() as u32)
        .map(|variable| (variable, (0..task.size(variable)).collect()))
        .collect()
}

/// The symmetries other than the identity. With it, they form a group.
pub(crate) fn symmetries(task: &Task, formula: &Formula) -> Vec<Mapping> {
    if task.operators.len() > MOST_OPERATORS || !task.groups.is_empty() {
        return Vec::new();
    }
    let Some(frame) = Frame::around(task) else {
        return Vec::new();
    };
    let anchors = anchors(task, formula);
    let mut found = vec![identity(task)];
    let original = std::cell::LazyCell::new(|| shape(task, formula, &identity(task)));
    for flips in 1..8 {
        if let Some(mapping) = mapping(task, &anchors, |cell| frame.turn(cell, flips))
            && !found.contains(&mapping)
            && shape(task, formula, &mapping) == *original
        {
            found.push(mapping);
        }
    }
    found.split_off(1)
}

/// The least rectangle round the cells that solid pieces can be on.
struct Frame {
    left: i64,
    right: i64,
    top: i64,
    bottom: i64,
}

impl Frame {
    fn around(task: &Task) -> Option<Self> {
        let mut cells = Vec::new();
        for (variable, &is_solid) in task.layout.variables.iter().zip(&task.exclusive) {
            match variable.source {
                Source::Occupancy(_, cell) => cells.push(cell),
                _ if is_solid => cells.extend(variable.domain.values()),
                _ => {}
            }
        }
        cells.retain(|&cell| cell != NONE);
        let along = |axis: usize| cells.iter().map(move |&cell| coordinates(cell)[axis]);
        Some(Self {
            left: along(0).min()?,
            right: along(0).max()?,
            top: along(1).min()?,
            bottom: along(1).max()?,
        })
    }

    /// The three bits of `flips` say whether to reflect x, to reflect y, and to exchange the two.
    fn turn(&self, cell: Value, flips: u8) -> Value {
        let [x, y, z] = coordinates(cell);
        let x = if flips & 1 == 0 {
            x - self.left
        } else {
            self.right - x
        };
        let y = if flips & 2 == 0 {
            y - self.top
        } else {
            self.bottom - y
        };
        match flips & 4 {
            0 => point(self.left + x, self.top + y, z),
            _ => point(self.left + y, self.top + x, z),
        }
    }
}

/// The cell that ties a variable to the board, so that it must turn with the board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Anchor {
    /// The kind of an occupancy bit. Nothing for a solid piece, whose cell is its only goal.
    kind: Option<usize>,
    cell: Value,
}

fn anchors(task: &Task, formula: &Formula) -> Vec<Option<Anchor>> {
    let anchor = |variable: u32| {
        if let Source::Occupancy(kind, cell) = task.layout.variables[variable as usize].source {
            return Some(Anchor {
                kind: Some(kind),
                cell,
            });
        } else if !task.exclusive[variable as usize] {
            return None;
        }
        let allowed = formula.allowed(variable, task.size(variable));
        let mut homes = (0..).zip(allowed).filter(|&(_, is_allowed)| is_allowed);
        let cell = task.value(variable, homes.next()?.0);
        (cell != NONE && homes.next().is_none()).then_some(Anchor { kind: None, cell })
    };
    (0..task.exclusive.len() as u32).map(anchor).collect()
}

/// What `turn` would do to the variables, if it gives each a different image of the same size.
fn mapping(
    task: &Task,
    anchors: &[Option<Anchor>],
    turn: impl Fn(Value) -> Value,
) -> Option<Mapping> {
    let mut untaken: FxHashMap<Anchor, u32> = (0..)
        .zip(anchors)
        .filter_map(|(variable, anchor)| Some(((*anchor)?, variable)))
        .collect();
    let mut mapping = Mapping::new();
    for (variable, anchor) in (0..).zip(anchors) {
        let image = match *anchor {
            Some(Anchor { kind, cell }) => untaken.remove(&Anchor {
                kind,
                cell: turn(cell),
            })?,
            None => variable,
        };
        if task.size(image) != task.size(variable) {
            return None;
        }
        let domain = &task.layout.variables[image as usize].domain;
        let code = |code: u32| match task.value(variable, code) {
            _ if !task.exclusive[variable as usize] => Some(code),
            NONE => Some(domain.code(NONE)? as u32),
            cell => Some(domain.code(turn(cell))? as u32),
        };
        let codes: Option<Vec<u32>> = (0..task.size(variable)).map(code).collect();
        mapping.push((image, codes?));
    }
    Some(mapping)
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
