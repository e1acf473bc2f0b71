//! `reach` and `steps`: breadth-first search over the values of an expression.

use super::{Flow, Machine};
use crate::diagnostic::{Code, Span};
use crate::limits;
use crate::model::level::Board;
use crate::model::rules::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How far a search has got.
#[derive(Default)]
pub(super) struct Frontier {
    /// The values of the locals that it depends on.
    inputs: Vec<Value>,
    /// Each value in the order found. The first `expanded` have been led on from.
    found: Vec<Value>,
    expanded: usize,
    /// The distance of the values that are being found, and how many are nearer than that.
    depth: Value,
    nearer: usize,
    distances: Distances,
}

/// The distance to each value that has been found.
#[derive(Default)]
struct Distances {
    hashed: FxHashMap<Value, Value>,
    /// Once a search has found a fair part of a board's cells, this takes over for those: one more
    /// than the distance to each, or 0.
    by_cell: Option<(Arc<Board>, Vec<u32>)>,
}

impl Distances {
    #[inline]
    fn get(&self, value: Value) -> Option<Value> {
        if let Some((board, distances)) = &self.by_cell
            && let Some(index) = (value != NONE).then(|| board.index(value)).flatten()
        {
            return distances[index].checked_sub(1).map(Value::from);
        }
        self.hashed.get(&value).copied()
    }

    fn set(&mut self, value: Value, distance: Value) {
        if let Some((board, distances)) = &mut self.by_cell
            && let Some(index) = board.index(value)
        {
            distances[index] = distance as u32 + 1;
        } else {
            self.hashed.insert(value, distance);
        }
    }

    fn index_by_cell(&mut self, board: &Arc<Board>) {
        if self.by_cell.is_none() && self.hashed.len() > board.volume() / 64 {
            self.by_cell = Some((Arc::clone(board), vec![0; board.volume()]));
            for (cell, distance) in std::mem::take(&mut self.hashed) {
                self.set(cell, distance);
            }
        }
    }
}

impl Frontier {
    fn discover(&mut self, value: Value) {
        self.distances.set(value, self.depth);
        self.found.push(value);
    }

    fn is_new(&self, value: Value) -> bool {
        value != NONE && self.distances.get(value).is_none()
    }

    fn is_exhausted(&self) -> bool {
        self.expanded == self.found.len()
    }
}

impl Machine<'_> {
    /// Pushes every value that the search finds on the stack, nearest first.
    pub(super) fn reach(&mut self, search: &Search, span: Span) -> Flow<()> {
        let mut frontier = self.resume(search)?;
        while !frontier.is_exhausted() {
            self.expand(search, &mut frontier, span)?;
        }
        self.stack.extend(&frontier.found);
        self.suspend(search, frontier);
        Ok(())
    }

    /// The distance to the nearest target. The search goes no further than it must.
    pub(super) fn steps(&mut self, steps: &Steps, span: Span) -> Flow<Value> {
        let search = &steps.search;
        let mut frontier = self.resume(search)?;
        let first = self.list(&steps.targets)?;
        let known = self.stack[first..]
            .iter()
            .filter_map(|&target| frontier.distances.get(target));
        let mut nearest = known.min();
        self.stack[first..].sort_unstable();
        while nearest.is_none() && !frontier.is_exhausted() {
            let before = frontier.found.len();
            self.expand(search, &mut frontier, span)?;
            let targets = &self.stack[first..];
            nearest = frontier.found[before..]
                .iter()
                .find(|value| targets.binary_search(value).is_ok())
                .and_then(|&value| frontier.distances.get(value));
        }
        let target = self.stack.get(first).copied().unwrap_or(NONE);
        self.stack.truncate(first);
        self.suspend(search, frontier);
        match (nearest, &steps.otherwise) {
            (Some(distance), _) => Ok(distance),
            (None, Some(otherwise)) => self.eval(otherwise),
            (None, None) => {
                let target = self.instance.show(target, search.of, &[]);
                let help = "say what that counts as, as in `steps from a to b otherwise 999`";
                let message = format!("there is no way to {target}");
                self.fail(Code::NoValue, message, span, help)
            }
        }
    }

    /// Goes on with the last run of this search if it is sure to be the same, or else begins one.
    fn resume(&mut self, search: &Search) -> Flow<Box<Frontier>> {
        let inputs = search.inputs.iter().flatten();
        let inputs = inputs.map(|&local| self.locals[local]);
        let last = self.frontiers.get_mut(search.local).and_then(Option::take);
        if let Some(last) = last
            && last.inputs.iter().copied().eq(inputs.clone())
        {
            return Ok(last);
        }
        let mut frontier = Box::new(Frontier {
            inputs: inputs.collect(),
            ..Frontier::default()
        });
        let first = self.list(&search.starts)?;
        for start in self.stack.drain(first..) {
            if frontier.is_new(start) {
                frontier.discover(start);
            }
        }
        Ok(frontier)
    }

    /// Keeps a search that does not look at the state, so that a table of distances needs only one.
    fn suspend(&mut self, search: &Search, frontier: Box<Frontier>) {
        if search.inputs.is_some() {
            self.frontiers.resize_with(self.locals.len(), || None);
            self.frontiers[search.local] = Some(frontier);
        }
    }

    /// Leads on from the nearest value that has not been led on from.
    fn expand(&mut self, search: &Search, frontier: &mut Frontier, span: Span) -> Flow<()> {
        self.burn(1, span)?;
        if frontier.found.len() > limits::MEMBERS {
            let message = format!("this finds more than {} values", limits::MEMBERS);
            return self.fail(Code::TooLarge, message, span, "bound it with `where`");
        }
        if search.of == Type::Cell {
            frontier.distances.index_by_cell(&self.instance.level.board);
        }
        let from = frontier.found[frontier.expanded];
        if frontier.expanded == frontier.nearer {
            frontier.depth += 1;
            frontier.nearer = frontier.found.len();
        }
        frontier.expanded += 1;
        self.locals[search.local] = from;
        let first = self.list(&search.next)?;
        for index in first..self.stack.len() {
            let next = self.stack[index];
            self.locals[search.local] = next;
            if frontier.is_new(next) && self.passes(search.filter.as_ref())? {
                frontier.discover(next);
            }
        }
        self.stack.truncate(first);
        Ok(())
    }
}
