//! Where the piece of a local task may be in a goal, so that most states need no other test.

use crate::ground::{Formula, Task};
use crate::level::Board;
use crate::reference::{Flow, Instance, Machine, Oracle, UNKNOWN};
use crate::rules::Value;
use crate::state::Source;
use std::ops::Range;

/// A range of indices of the padded `board`, whose entries are `cells`, that holds every goal.
pub(crate) fn goal_places(
    instance: &Instance,
    task: &Task,
    formula: &Formula,
    board: &Board,
    cells: &[u8],
) -> Range<usize> {
    if let (Some(named), Source::Anchor(margin)) =
        (named_cells(instance), task.layout.variables[0].source)
    {
        let indices = named
            .iter()
            .filter(|&&cell| cell >= 0)
            .filter_map(|&cell| board.index(cell + margin));
        return indices.clone().min().unwrap_or(0)..indices.max().map_or(0, |last| last + 1);
    }
    let own = task.layout.variables.len()
        + task
            .sensors
            .iter()
            .take_while(|&&offset| offset != 0)
            .count();
    let allowed = formula.allowed(own as u32, 256);
    let has_any = |cells: &[u8]| {
        cells.iter().fold(false, |any, &entry| {
            any | allowed[..256][usize::from(entry)]
        })
    };
    let first = cells
        .chunks(64)
        .position(has_any)
        .map_or(cells.len(), |chunk| chunk * 64);
    first
        ..cells[first..]
            .chunks(64)
            .rposition(has_any)
            .map_or(first, |chunk| first + chunk * 64 + 64)
}

/// The cells that the goal asks whether the piece is at, if it fails on being told "no" for each.
/// With the piece anywhere else, it is asked the same questions and fails in the same way.
fn named_cells(instance: &Instance) -> Option<Vec<Value>> {
    struct Denial(Vec<(usize, Value)>);
    impl Oracle for Denial {
        fn equals(&mut self, slot: usize, value: Value) -> Flow<bool> {
            self.0.push((slot, value));
            Ok(false)
        }

        fn occupant(&mut self, _: usize, cell: Value, _: &[Value]) -> Flow<Option<(usize, Value)>> {
            self.equals(0, cell).map(|_| None)
        }
    }
    let mut machine = Machine::with_oracle(
        instance,
        Denial(Vec::new()),
        vec![UNKNOWN; instance.start.len()],
    );
    let fails = instance
        .rules
        .goal
        .iter()
        .map(|part| machine.test(part))
        .find(|holds| *holds != Ok(true))?
        .is_ok();
    machine
        .oracle
        .0
        .into_iter()
        .map(|(slot, cell)| (slot == 0).then_some(cell))
        .collect::<Option<_>>()
        .filter(|_| fails)
}
