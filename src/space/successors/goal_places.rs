//! Where the piece of a local task may be in a goal, so that most states need no other test.

use crate::model::level::Board;
use crate::model::state::Source;
use crate::reference::Instance;
use crate::task::{Formula, Task, named_cells};
use std::ops::Range;
use std::sync::Arc;

/// A range of indices of the padded `board`, whose entries are `cells`, that holds every goal.
pub(crate) fn goal_places(
    instance: &Arc<Instance>,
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
    let sensor = task.layout.variables.len()
        + task
            .sensors
            .iter()
            .take_while(|&&offset| offset != 0)
            .count();
    let allowed = formula.allowed(sensor as u32, 256);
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
