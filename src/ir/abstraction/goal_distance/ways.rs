//! Tables of how many steps each cell is from some others, round the walls and with no piece in the way.

use crate::model::rules::{Entries, Expr, Lookup, NONE, Op, Rules, Set, SetOp, Table, Type, Value};
use crate::reference::{Axis, Instance, TableData};
use std::collections::VecDeque;
use std::sync::Arc;

/// The steps from `cell`, which is not `none`, to the nearest of `targets`. It adds a table for them
/// to the rules and to `tables`. A cell with no way there is further than any other.
pub(super) fn steps_to(
    instance: &Instance,
    targets: &[Value],
    cell: Expr,
    rules: &mut Rules,
    tables: &mut Vec<TableData>,
) -> Expr {
    let (board, span) = (instance.board(), cell.span);
    let mut steps = vec![Value::MAX; board.volume()];
    let mut queue: VecDeque<(Value, Value)> = targets.iter().map(|&target| (target, 0)).collect();
    let (sides, mut furthest) = (rules.sides(), 0);
    while let Some((here, so_far)) = queue.pop_front() {
        let is_open = here != NONE
            && board
                .square(here)
                .is_some_and(|square| !rules.tiles[square.tile].is_always_solid());
        if let Some(index) = board
            .index(here)
            .filter(|&index| is_open && steps[index] == Value::MAX)
        {
            (steps[index], furthest) = (so_far, so_far);
            let next = |&side: &Value| {
                *instance
                    .links
                    .get(&(here, side))
                    .unwrap_or(&board.displace(here, side))
            };
            queue.extend(sides.iter().map(|side| (next(side), so_far + 1)));
        }
    }
    tables.push(TableData {
        axes: vec![Axis::Cells(Arc::clone(&instance.level.board))],
        values: steps
            .into_iter()
            .map(|steps| steps.min(furthest + 1))
            .collect(),
        ends: Vec::new(),
    });
    rules.tables.push(Table {
        name: String::new(),
        span,
        axes: vec![(
            0,
            Set {
                op: SetOp::Cells,
                span,
            },
            Type::Cell,
        )],
        of: Type::Int,
        entries: Entries::Value(Expr::constant(0, span)),
    });
    let (table, indices) = (rules.tables.len() - 1, vec![cell]);
    Op::Entry(Lookup { table, indices }).at(span)
}
